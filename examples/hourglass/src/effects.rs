//! Small motions that the rest of the game shares.

use ignifx::prelude::*;

/// Turns for ever.
#[script(type_id = "hourglass/Spin")]
pub struct Spin {
    /// Degrees per second.
    #[field(default = 120.0)]
    speed: f32,
}

#[script]
impl Spin {
    fn update(&mut self, transform: &mut Transform, dt: f32) {
        transform.rotate(Vec3::Y * self.speed * dt);
    }
}

/// Squashes and stretches a body, which then springs back.
#[script(type_id = "hourglass/Spring")]
pub struct Spring {
    /// Above 0 it is tall and thin, and below it short and wide.
    pub stretch: f32,
}

#[script]
impl Spring {
    fn update(&mut self, transform: &mut Transform, dt: f32) {
        self.stretch *= (-6.0 * dt).exp();
        transform.local_scale = Vec3::ONE + Vec3::new(-0.5, 1.0, -0.5) * self.stretch;
    }
}

/// Throws sparks from the entity.
pub fn burst(cx: &mut Ctx, color: Color, sparks: u32) -> Result {
    for _ in 0..sparks {
        let flight = (cx.random().direction() + Vec3::Y * 0.7) * 1.6;
        let spark = scene!("assets/parts/spark.prefab.json").instantiate().at(cx.position());
        let spark = spark.with(|it: &mut MeshRenderer| it.tint = color).spawn(cx)?;
        cx.tween(
            tween!(Transform.position => flight, 0.5).relative().ease(Ease::CubicOut).on(spark),
        )?;
        cx.tween(tween!(Transform.local_scale => Vec3::ZERO, 0.5).ease(Ease::QuadIn).on(spark))?;
        cx.destroy_in(spark, 0.5);
    }
    Ok(())
}

coroutine!(
    /// Carries the entity to a point, in an arc of some height.
    pub fn leap(cx: &mut Ctx, to: Vec3, height: f32, seconds: f32) {
        let from = cx.position();
        let mut t = 0.0_f32;
        while t < 1.0 {
            yield wait_fixed_update();
            t = (t + cx.time().fixed_delta_time() / seconds).min(1.0);
            cx.set_position(from.lerp(to, t) + Vec3::Y * height * 4.0 * t * (1.0 - t));
        }
    }
);
