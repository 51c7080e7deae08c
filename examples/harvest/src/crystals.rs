use ignifx::prelude::*;
use ignifx::scene::Prefab;

/// Waits to be picked up.
#[script(type_id = "harvest/Crystal")]
pub struct Crystal {
    /// Degrees per second.
    #[field(default = 90.0)]
    spin: f32,
}

#[script]
impl Crystal {
    fn update(&mut self, transform: &mut Transform, dt: f32) {
        transform.rotate(Vec3::Y * self.spin * dt);
    }
}

/// Grows crystals at random places around its entity.
#[script(type_id = "harvest/CrystalField")]
pub struct CrystalField {
    #[field]
    crystal: Asset<Prefab>,
    #[field(default = 7.0, min = 0.0)]
    radius: f32,
    /// Seconds between crystals.
    #[field(default = 0.7, min = 0.1)]
    interval: f32,
    /// It stops growing at this many.
    #[field(default = 12)]
    limit: u32,
    until_next: f32,
}

#[script]
impl CrystalField {
    fn update(&mut self, cx: &mut Ctx, dt: f32) -> Result {
        self.until_next -= dt;
        if self.until_next > 0.0 || cx.query::<Crystal>().count() >= self.limit as usize {
            return Ok(());
        }
        self.until_next = self.interval;
        let offset = cx.random().direction_2d() * cx.random().value().sqrt() * self.radius;
        let place = cx.position() + Vec3::new(offset.x, 0.0, offset.y);
        cx.instantiate(&self.crystal).at(place).spawn().map(drop)
    }
}
