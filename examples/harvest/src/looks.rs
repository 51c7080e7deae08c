//! Scripts that change how the game looks, and nothing about how it plays.

use ignifx::prelude::*;

use crate::gatherer::Gatherer;

/// Makes a gatherer hop as it moves, and shows what it carries.
#[script(type_id = "harvest/Body")]
pub struct Body {
    /// Metres per hop.
    #[field(default = 1.4, min = 0.1)]
    stride: f32,
    walked: f32,
    last_place: Vec3,
}

#[script]
impl Body {
    fn late_update(&mut self, cx: &mut Ctx) -> Result {
        let owner = cx.parent(cx.entity());
        let place = cx.world_position(owner)?;
        let step = place.distance(std::mem::replace(&mut self.last_place, place));
        self.walked = if step > 0.0 { (self.walked + step / self.stride).fract() } else { 0.0 };
        cx.transform_mut().local_position.y = self.walked * (1.0 - self.walked);

        let load = cx.world().get::<Gatherer>(owner).map_or(0, |gatherer| gatherer.load);
        let carried: Vec<Entity> = cx.children(cx.find_path(cx.entity(), "Load")).collect();
        carried.into_iter().zip(0..).try_for_each(|(gem, index)| cx.set_active(gem, index < load))
    }
}

/// Stands copies of a prefab around its entity, each a little different.
#[script(type_id = "harvest/Scatter")]
pub struct Scatter {
    #[field]
    prefab: Asset<Prefab>,
    #[field(default = 10, max = 10_000)]
    count: u32,
    /// How much of the circle they stand on, in degrees, centred on +Z.
    #[field(default = 360.0, min = 0.0, max = 360.0)]
    arc: f32,
    /// The least and the most, in metres.
    #[field(default = Vec2::new(5.0, 10.0))]
    distance: Vec2,
    /// The least and the greatest scale.
    #[field(default = Vec2::ONE)]
    size: Vec2,
}

#[script]
impl Scatter {
    fn start(&mut self, cx: &mut Ctx) -> Result {
        let parent = cx.entity();
        for index in 0..self.count {
            let [along, out, size, turn] = [(); 4].map(|()| cx.random().value());
            let between = |ends: Vec2, share: f32| ends.x + (ends.y - ends.x) * share;
            let angle = ((index as f32 + along) / self.count as f32 - 0.5) * self.arc;
            let heading = Quat::from_rotation_y(angle.to_radians()) * Vec3::Z;
            let transform = Transform {
                local_position: heading * between(self.distance, out),
                local_rotation: Quat::from_rotation_y(turn * std::f32::consts::TAU),
                local_scale: Vec3::splat(between(self.size, size)),
            };
            cx.instantiate(&self.prefab).parent(parent).at(transform).spawn()?;
        }
        Ok(())
    }
}
