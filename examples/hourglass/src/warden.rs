use std::f32::consts::TAU;

use ignifx::prelude::*;

use crate::camera::Follow;
use crate::effects::{Spring, leap};
use crate::enemies::{Enemy, aim, fire};
use crate::player::{Player, player_position};

/// The slams in a round, each of which sends a wave. On his last life he adds one.
const SLAMS: u32 = 2;
/// The seconds of sand that he spills with each life.
const SPILL: f32 = 1.0;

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
    fn start(&mut self, cx: &mut Ctx) -> Result {
        cx.require::<Enemy>()?.stomped.clone().connect(cx, Self::on_stomped);
        self.start_coroutine(cx, self.fight());
        Ok(())
    }

    fn on_stomped(&mut self, cx: &mut Ctx, _: &()) -> Result {
        cx.single_mut::<Player>()?.sand += SPILL;
        Ok(())
    }

    coroutine!(
        fn fight(&mut self, cx: &mut Ctx, enemy: &mut Enemy) -> Result {
            let middle = cx.world_position(cx.parent(cx.entity()))?;
            loop {
                enemy.hurts = true;
                let rage = 3_u32.saturating_sub(enemy.lives);
                for _ in 0..SLAMS {
                    (yield self.slam(middle))?;
                }
                if rage == 2 {
                    (yield self.slam(middle))?;
                }
                for volley in 0..rage {
                    for bolt in 0..10 {
                        let angle = (bolt as f32 + volley as f32 / 2.0) * TAU / 10.0;
                        fire(cx, Quat::from_rotation_y(angle) * Vec3::Z)?;
                    }
                    yield wait_seconds(0.8);
                }
                (yield self.reel())?;
                yield leap(middle + (middle - cx.position()).normalize_or(Vec3::Z) * 5.0, 3.0, 0.9);
            }
        }

        /// Comes down where the thief was, and sends a wave across the floor.
        fn slam(&mut self, cx: &mut Ctx, middle: Vec3) -> Result {
            let spot = middle + (player_position(cx)? - middle).with_y(0.0).clamp_length_max(7.0);
            self.body.require(cx)?.stretch = -0.5;
            yield first_of((aim(), wait_seconds(0.6)));
            yield leap(spot, 5.0, 1.1);
            self.body.require(cx)?.stretch = -0.5;
            cx.single_mut::<Follow>()?.shake = 0.3;
            cx.instantiate(scene!("assets/enemies/wave.prefab.json")).at(spot).spawn()?;
            yield wait_seconds(0.6);
            Ok(())
        }

        /// Sinks into the floor, where the thief can land on him.
        fn reel(&mut self, cx: &mut Ctx, enemy: &mut Enemy) -> Result {
            enemy.hurts = false;
            yield tween!(Transform.local_position.y => -1.5, 0.4).ease(Ease::BounceOut);
            enemy.is_soft = true;
            cx.set_active(self.stars, true)?;
            yield first_of((enemy.stomped.next(), wait_seconds(3.5)));
            enemy.is_soft = false;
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
