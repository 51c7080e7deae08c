use ignifx::prelude::*;

use crate::effects::Spring;

const GRAVITY: f32 = 28.0;
/// A jump still works for this many seconds after running off an edge.
const GRACE: f32 = 0.12;
/// Nothing comes back from below this height, but by rewinding.
const ABYSS: f32 = -6.0;

/// The thief.
#[script(type_id = "hourglass/Player", requires(CharacterController))]
pub struct Player {
    /// Metres per second.
    #[field(default = 6.5, min = 0.0, max = 20.0)]
    speed: f32,
    /// Metres.
    #[field(default = 2.0, min = 0.0, max = 10.0)]
    jump_height: f32,
    /// All the sand that has been found, in seconds of rewinding.
    #[field(default = 6.0, min = 0.0)]
    pub sand: f32,
    #[field]
    body: ComponentRef<Spring>,
    /// Whether the thief has been hit, or has fallen.
    pub is_down: bool,
    /// Whether a cutscene has taken the controls.
    pub is_watching: bool,
    velocity: Vec3,
    airborne: f32,
}

#[script]
impl Player {
    fn fixed_update(&mut self, cx: &mut Ctx, dt: f32) -> Result {
        let input = cx.input().fixed();
        let stick = if self.is_watching { Vec2::ZERO } else { input.axis2("move") };
        if input.pressed("jump") && self.airborne < GRACE && !self.is_watching {
            self.jump();
            self.body.require(cx)?.stretch = 0.4;
        }
        let heading = Vec3::new(stick.x, 0.0, stick.y);
        let wanted = (heading * self.speed).with_y(self.velocity.y);
        self.velocity = self.velocity.move_towards(wanted, 60.0 * dt) - Vec3::Y * GRAVITY * dt;
        self.airborne += dt;

        cx.turn_towards(cx.position() + heading, 900.0 * dt);
        if cx.move_character(self.velocity * dt)?.grounded && self.velocity.y < 0.0 {
            (self.velocity.y, self.airborne) = (0.0, 0.0);
        }
        self.is_down |= cx.position().y < ABYSS;
        Ok(())
    }

    pub(crate) fn jump(&mut self) {
        self.velocity.y = (2.0 * GRAVITY * self.jump_height).sqrt();
        self.airborne = GRACE;
    }

    pub(crate) fn is_falling(&self) -> bool {
        self.velocity.y < 0.0
    }
}

/// Where the thief's feet are.
pub fn player_position(world: &World) -> Result<Vec3> {
    world.world_position(world.single_entity::<Player>()?)
}
