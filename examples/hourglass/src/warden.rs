use std::f32::consts::TAU;

use ignifx::prelude::*;

use crate::camera::Follow;
use crate::effects::{Spring, leap};
use crate::enemies::{Enemy, aim, fire};
use crate::player::{Player, player_position};

/// The keeper of the Hourglass, who gets angrier with each life that he loses.
#[script(type_id = "hourglass/Warden", requires(Enemy))]
pub struct Warden {
    #[field]
    body: ComponentRef<Spring>,
    /// What circles his head while he is dazed.
    #[field]
    stars: EntityRef,
}

#[script]
impl Warden {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::fight());
    }

    coroutine!(
        fn fight(&mut self, cx: &mut Ctx) -> Result {
            let middle = cx.world_position(cx.parent(cx.entity()))?;
            loop {
                cx.require::<Enemy>()?.hurts = true;
                let rage = 3_u32.saturating_sub(cx.require::<Enemy>()?.lives);
                for _ in 0..2 + rage / 2 {
                    let prey = (player_position(cx)? - middle).with_y(0.0);
                    (yield Self::slam(middle + prey.clamp_length_max(7.0)))?;
                }
                for volley in 0..rage {
                    for bolt in 0..10 {
                        let angle = (bolt as f32 + volley as f32 / 2.0) * TAU / 10.0;
                        fire(cx, Quat::from_rotation_y(angle) * Vec3::Z)?;
                    }
                    yield wait_seconds(0.8);
                }
                (yield Self::reel())?;
                yield leap(middle + (middle - cx.position()).normalize_or(Vec3::Z) * 5.0, 3.0, 0.9);
            }
        }
    );

    coroutine!(
        /// Comes down on a spot, and sends a wave across the floor.
        fn slam(&mut self, cx: &mut Ctx, spot: Vec3) -> Result {
            self.body.require(cx)?.stretch = -0.5;
            yield first_of((aim(), wait_seconds(0.6)));
            yield leap(spot, 5.0, 1.1);
            self.body.require(cx)?.stretch = -0.5;
            cx.single_mut::<Follow>()?.shake = 0.3;
            cx.instantiate(scene!("assets/enemies/wave.prefab.json")).at(spot).spawn()?;
            yield wait_seconds(0.6);
            Ok(())
        }
    );

    coroutine!(
        /// Sinks into the floor, where the thief can land on him.
        fn reel(&mut self, cx: &mut Ctx) -> Result {
            cx.require::<Enemy>()?.hurts = false;
            yield tween!(Transform.local_position.y => -1.5, 0.4).ease(Ease::BounceOut);
            cx.require::<Enemy>()?.is_soft = true;
            cx.set_active(self.stars, true)?;
            yield first_of((cx.require::<Enemy>()?.stomped.next(), wait_seconds(3.5)));
            cx.require::<Enemy>()?.is_soft = false;
            cx.set_active(self.stars, false)
        }
    );
}

/// A ring that spreads over the floor, and has to be jumped.
#[script(type_id = "hourglass/Wave")]
pub struct Wave {
    /// Metres per second.
    #[field(default = 7.0, min = 0.1)]
    speed: f32,
    #[init(1.0)]
    radius: f32,
}

#[script]
impl Wave {
    fn fixed_update(&mut self, cx: &mut Ctx, dt: f32) -> Result {
        self.radius += self.speed * dt;
        cx.transform_mut().local_scale = Vec3::new(self.radius, 8.0, self.radius);
        let thief = player_position(cx)? - cx.position();
        if thief.y < 0.3 && (thief.length() - self.radius).abs() < 0.3 {
            cx.single_mut::<Player>()?.is_down = true;
        }
        if self.radius > 12.0 {
            cx.destroy_entity();
        }
        Ok(())
    }
}
