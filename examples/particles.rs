//! Sparks that outlive the firework that threw them, stepped by a frame driver.

use ignifx::prelude::*;

struct Spark {
    position: Vec3,
    velocity: Vec3,
}

#[resource]
struct Sparks {
    live: Vec<Spark>,
}

impl Sparks {
    fn burst(world: &mut World, position: Vec3, count: usize) {
        for _ in 0..count {
            let velocity = Vec3::from([(); 3].map(|()| world.random().range(-6.0..6.0)));
            world.resource_mut::<Self>().live.push(Spark { position, velocity });
        }
        Self::ensure(world);
    }
}

impl FrameDriver for Sparks {
    const NAME: &str = "sparks";
    const GAMEPLAY_CLOCK: bool = true;

    fn has_work(world: &World) -> bool {
        !world.resource::<Self>().live.is_empty()
    }

    fn step(world: &mut World, dt: f32) -> Result {
        world.resource_mut::<Self>().live.retain_mut(|spark| {
            spark.velocity.y -= 9.81 * dt;
            spark.position += spark.velocity * dt;
            spark.position.y > 0.0
        });
        Ok(())
    }
}

#[script]
struct Firework;

#[script]
impl Firework {
    fn start(&mut self, cx: &mut Ctx) {
        Sparks::burst(cx, Vec3::Y * 5.0, 200);
        cx.destroy_entity();
    }
}

fn main() -> Result {
    let mut app = App::headless();
    let firework = app.world_mut().spawn("Firework");
    app.world_mut().add(firework, Firework)?;
    for _ in 0..20 {
        app.step(0.1)?;
        let sparks = app.world().resource::<Sparks>().live.len();
        println!("{:.1} s: {sparks} sparks", app.time().time());
    }
    println!("{:?}", Sparks::stats(app.world()));
    Ok(())
}
