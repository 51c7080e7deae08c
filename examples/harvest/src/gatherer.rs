use ignifx::prelude::*;

use crate::base::{Base, Delivered};
use crate::crystals::Crystal;

/// How near a gatherer must come to a crystal or its base.
const REACH: f32 = 0.9;

/// Picks up the crystals that it touches, and hands them in at its base.
#[script(type_id = "harvest/Gatherer", allow_multiple = false)]
pub struct Gatherer {
    #[field]
    base: ComponentRef<Base>,
    /// Metres per second.
    #[field(default = 4.0, min = 0.0, max = 20.0)]
    pub speed: f32,
    /// How many crystals it can carry.
    #[field(default = 2, min = 1)]
    capacity: u32,
    pub load: u32,
}

#[script]
impl Gatherer {
    fn late_update(&mut self, cx: &mut Ctx) -> Result {
        if let Some((crystal, place)) = nearest_crystal(cx)
            && self.load < self.capacity
            && place.distance(cx.position()) < REACH
        {
            cx.destroy(crystal);
            self.load += 1;
        }
        if self.load > 0 && self.home(cx)?.distance(cx.position()) < REACH {
            let crystals = std::mem::take(&mut self.load);
            self.base.require(cx)?.score += crystals;
            let by = cx.entity();
            cx.emit(Delivered { base: self.base, by, crystals });
        }
        Ok(())
    }

    fn home(&self, world: &World) -> Result<Vec3> {
        world.world_position(self.base.entity(world))
    }
}

/// Steers a gatherer to the nearest crystal, and home when it is full.
#[script(type_id = "harvest/Autopilot", requires(Gatherer))]
pub struct Autopilot;

#[script]
impl Autopilot {
    fn update(&mut self, cx: &mut Ctx, dt: f32) -> Result {
        let Some(gatherer) = cx.get::<Gatherer>() else { return Ok(()) };
        let goal = match nearest_crystal(cx) {
            Some((_, place)) if gatherer.load < gatherer.capacity => place,
            _ => gatherer.home(cx)?,
        };
        let step = (gatherer.speed * dt).min(goal.distance(cx.position()));
        cx.look_at(goal);
        cx.translate(Vec3::Z * step);
        Ok(())
    }
}

fn nearest_crystal(cx: &Ctx) -> Option<(Entity, Vec3)> {
    let here = cx.position();
    cx.query::<Crystal>()
        .filter(|&(crystal, _)| cx.is_alive(crystal))
        .filter_map(|(crystal, _)| Some((crystal, cx.world_position(crystal).ok()?)))
        .min_by(|a, b| a.1.distance(here).total_cmp(&b.1.distance(here)))
}
