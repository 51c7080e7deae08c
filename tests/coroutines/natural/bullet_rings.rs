//! Fires rings of bullets, each turned a little from the last.
use ignifx::prelude::*;
use std::f32::consts::TAU;

#[script]
pub struct Bullet {
    velocity: Vec3,
}

#[script]
impl Bullet {
    fn update(&mut self, transform: &mut Transform, dt: f32) {
        transform.translate(self.velocity * dt);
    }
}

#[script]
pub struct Emitter {
    #[field(default = 6)]
    per_ring: u32,
}

#[script]
impl Emitter {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::fire());
    }

    coroutine!(
        fn fire(&mut self, cx: &mut Ctx) -> Result {
            let step = TAU / self.per_ring as f32;
            let direction = |angle: f32| Vec3::new(angle.cos(), 0.0, angle.sin());
            let mut timer = cx.every(0.25);
            for ring in 0..5 {
                for i in 0..self.per_ring {
                    let bullet = cx.build_child().name("Bullet").spawn()?;
                    let velocity = direction(i as f32 * step + ring as f32 * 0.2) * 4.0;
                    cx.add(bullet, Bullet { velocity })?;
                    cx.destroy_in(bullet, 0.6);
                }
                println!("ring {ring}: {} bullets alive", cx.query::<Bullet>().count());
                yield timer.tick();
            }
            Ok(())
        }
    );
}

pub fn setup(world: &mut World) {
    let entity = world.spawn("Emitter");
    world.add(entity, Emitter::default()).unwrap();
}
