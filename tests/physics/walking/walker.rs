//! The manual's walker, moved once a frame.

use ignifx::physics::CharacterMove;
use ignifx::prelude::*;

use crate::fixture::*;

pub const GRAVITY: f32 = 9.81;
pub const JUMP: f32 = 5.0;
pub const JUMP_HEIGHT: f32 = JUMP * JUMP / (2.0 * GRAVITY);

/// Frames a second, and the speed at which it is pressed down while grounded.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    pub rate: f32,
    pub press: f32,
}

pub const USUAL: Pace = Pace { rate: 60.0, press: 2.0 };
pub const PACES: [Pace; 3] = [
    Pace { rate: 20.0, press: 20.0 },
    Pace { rate: 60.0, press: 0.0 },
    Pace { rate: 240.0, press: 2.0 },
];

pub struct Walker {
    pub app: App,
    pub entity: Entity,
    pub pace: Pace,
    pub jumps: bool,
    rise: f32,
    /// The highest that its feet have been, and how many of its moves ended in the air.
    pub highest: f32,
    pub airborne: u32,
}

impl Walker {
    pub fn new(app: App, feet: Vec3, pace: Pace) -> Self {
        Self::with(app, feet, pace, CharacterController::default())
    }

    /// Its position is the bottom of its skin, and so the height of a level floor.
    pub fn with(mut app: App, feet: Vec3, pace: Pace, settings: CharacterController) -> Self {
        let center = Vec3::Y * (settings.height / 2.0 + settings.skin_width);
        let entity = place(&mut app, "Walker", feet, CharacterController { center, ..settings });
        Self { app, entity, pace, jumps: false, rise: 0.0, highest: f32::MIN, airborne: 0 }
    }

    pub fn feet(&self) -> Vec3 {
        at(&self.app, self.entity)
    }

    /// One move, with no frame: among static colliders, a frame would change nothing.
    pub fn stride(&mut self, velocity: Vec3) -> CharacterMove {
        let (dt, world) = (self.pace.rate.recip(), self.app.world_mut());
        if world.is_grounded(self.entity) && self.rise <= 0.0 {
            self.rise = if self.jumps { JUMP } else { -self.pace.press };
        }
        self.rise -= GRAVITY * dt;
        let made = world.move_character(self.entity, velocity.with_y(self.rise) * dt).unwrap();
        if made.hit_ceiling {
            self.rise = self.rise.min(0.0);
        }
        self.highest = self.highest.max(self.feet().y);
        self.airborne += u32::from(!made.grounded);
        made
    }

    pub fn frame(&mut self, velocity: Vec3) -> CharacterMove {
        let made = self.stride(velocity);
        self.app.step(self.pace.rate.recip()).unwrap();
        made
    }

    pub fn walk(&mut self, velocity: Vec3, seconds: f32) -> Vec3 {
        (0..(seconds * self.pace.rate).round() as u32).for_each(|_| _ = self.stride(velocity));
        self.feet()
    }

    /// Goes on for some moves, and fails unless it stays exactly where it is.
    #[track_caller]
    pub fn assert_still(&mut self, velocity: Vec3) {
        let start = self.feet();
        for _ in 0..8 {
            assert!(self.stride(velocity).grounded, "in the air at {start}, {:?}", self.pace);
            assert_eq!(self.feet(), start, "{:?}", self.pace);
        }
    }
}
