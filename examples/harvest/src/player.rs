use ignifx::prelude::*;

use crate::gatherer::{Autopilot, Gatherer};

/// Steers a gatherer by the "move" action. Until that is first used, its autopilot plays.
#[script(type_id = "harvest/Player", requires(Gatherer))]
pub struct Player {
    /// How far from the middle it can go, in metres.
    #[field(default = 10.5, min = 0.0)]
    roam: f32,
}

#[script]
impl Player {
    fn update(&mut self, cx: &mut Ctx, dt: f32) -> Result {
        let stick = cx.input().axis2("move");
        if stick == Vec2::ZERO {
            return Ok(());
        }
        if let Some(autopilot) = cx.find::<Autopilot>(cx.entity()) {
            cx.set_enabled(autopilot, false)?;
        }
        let step = Vec3::new(stick.x, 0.0, stick.y) * cx.require::<Gatherer>()?.speed * dt;
        let next = cx.position() + step;
        cx.look_at(next);
        cx.set_position(next.clamp_length_max(self.roam));
        Ok(())
    }
}
