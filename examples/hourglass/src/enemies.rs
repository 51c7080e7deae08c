use ignifx::prelude::*;

use crate::effects::{Spring, burst, leap};
use crate::player::{Player, player_position};

/// Anything with a trigger that the thief should keep out of, or land on.
#[script(type_id = "hourglass/Enemy")]
pub struct Enemy {
    /// Whether its touch brings the thief down.
    #[field(default = true)]
    pub hurts: bool,
    /// Whether landing on it takes one of its lives.
    #[field]
    pub is_soft: bool,
    /// At 0 it is destroyed.
    #[field(default = 1, min = 1)]
    pub lives: u32,
    pub(crate) stomped: Signal<()>,
}

#[script]
impl Enemy {
    fn on_trigger_stay(&mut self, cx: &mut Ctx, contact: &Contact) -> Result {
        let Some(player) = cx.world_mut().get_mut::<Player>(contact.other) else { return Ok(()) };
        if !(self.is_soft && player.is_falling()) {
            player.is_down |= self.hurts;
            return Ok(());
        }
        player.jump();
        (self.lives, self.hurts, self.is_soft) = (self.lives - 1, false, false);
        self.stomped.emit(cx, ());
        if self.lives == 0 {
            cx.destroy_entity();
        }
        burst(cx, Color::rgb(1.0, 0.35, 0.45), 14)
    }
}

/// Hops about near its home, and at the thief when that is in reach.
#[script(type_id = "hourglass/Hopper", requires(Enemy))]
pub struct Hopper {
    /// How far from home it goes, in metres.
    #[field(default = 3.0, min = 0.0)]
    range: f32,
    #[field]
    body: ComponentRef<Spring>,
}

#[script]
impl Hopper {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, self.hunt(cx.position()));
    }

    coroutine!(
        fn hunt(&self, cx: &mut Ctx, home: Vec3) -> Result {
            loop {
                let prey = player_position(cx)?.with_y(home.y);
                let goal = home + (prey - home).clamp_length_max(self.range);
                cx.look_at(prey);
                self.body.require(cx)?.stretch = -0.6;
                yield wait_seconds(0.6);
                self.body.require(cx)?.stretch = 0.5;
                yield leap(cx.position().move_towards(goal, 2.0), 0.9, 0.5);
            }
        }
    );
}

/// Takes aim at the thief, and charges in a straight line.
#[script(type_id = "hourglass/Ram", requires(Enemy))]
pub struct Ram {
    /// The middle of the ground that it guards.
    #[field]
    post: EntityRef,
    /// How far from there it goes, in metres.
    #[field(default = 8.0, min = 0.0)]
    range: f32,
    /// Seconds between charges.
    #[field(default = 1.2, min = 0.0)]
    rest: f32,
}

#[script]
impl Ram {
    fn start(&mut self, cx: &mut Ctx) -> Result {
        self.start_coroutine(cx, self.guard(cx.world_position(self.post)?));
        Ok(())
    }

    coroutine!(
        fn guard(&self, cx: &mut Ctx, post: Vec3) -> Result {
            loop {
                yield wait_seconds(self.rest);
                yield wait_until(|| player_position(cx).is_ok_and(|it| it.distance(post) < 9.0));
                yield first_of((aim(), wait_seconds(0.6)));
                yield leap(cx.position(), 0.4, 0.3);
                let goal = cx.position() + cx.forward() * 10.0;
                yield leap(post + (goal - post).clamp_length_max(self.range), 0.0, 0.8);
            }
        }
    );
}

coroutine!(
    /// Keeps turning to face the thief, while there is one.
    pub fn aim(cx: &mut Ctx) {
        while let Ok(prey) = player_position(cx) {
            cx.turn_towards(prey.with_y(cx.position().y), 400.0 * cx.time().delta_time());
            yield;
        }
    }
);

/// Fires volleys straight ahead.
#[script(type_id = "hourglass/Turret")]
pub struct Turret {
    /// Bolts in a volley.
    #[field(default = 3)]
    volley: u32,
    /// Seconds between volleys.
    #[field(default = 1.4, min = 0.1)]
    reload: f32,
    #[field]
    body: ComponentRef<Spring>,
}

#[script]
impl Turret {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, self.guard());
    }

    coroutine!(
        fn guard(&self, cx: &mut Ctx) -> Result {
            loop {
                let post = cx.position();
                yield wait_until(|| player_position(cx).is_ok_and(|it| it.distance(post) < 26.0));
                for _ in 0..self.volley {
                    self.body.require(cx)?.stretch = -0.3;
                    fire(cx, cx.forward())?;
                    yield wait_seconds(0.3);
                }
                yield wait_seconds(self.reload);
            }
        }
    );
}

/// Sends a bolt from the entity.
pub fn fire(cx: &mut Ctx, direction: Vec3) -> Result {
    let muzzle = cx.position() + direction + Vec3::Y * 0.6;
    let bolt = cx.instantiate(scene!("assets/enemies/bolt.prefab.json")).at(muzzle).spawn()?;
    cx.tween(tween!(Transform.position => direction * 18.0, 3.0).relative().on(bolt))?;
    cx.destroy_in(bolt, 3.0);
    Ok(())
}
