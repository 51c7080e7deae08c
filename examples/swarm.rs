//! A swarm of local scripts, which are batched by type and, with `--features ignifx/parallel`, spread
//! over the cores.

use std::time::Instant;

use ignifx::LocalSchedule;
use ignifx::prelude::*;

#[script]
struct Moth {
    velocity: Vec3,
}

#[script]
impl Moth {
    // No `cx`: the signature shows that it touches only itself and its own transform.
    fn update(&mut self, transform: &mut Transform, dt: f32) {
        for _ in 0..20 {
            self.velocity -= transform.local_position.normalize_or_zero() * dt / 20.0;
            transform.local_position += self.velocity * dt / 20.0;
        }
    }
}

fn fly(schedule: LocalSchedule) -> Result {
    let mut app = App::builder().local_schedule(schedule).build()?;
    let world = app.world_mut();
    for _ in 0..5000 {
        let (moth, velocity) = (world.spawn("Moth"), world.random().direction());
        world.add(moth, Moth { velocity })?;
    }
    let start = Instant::now();
    (0..60).try_for_each(|_| app.step(1.0 / 60.0))?;
    let (time, world) = (start.elapsed(), app.world());
    let sum: Vec3 = world.query::<Moth>().map(|(_, moth)| moth.velocity).sum();
    println!("{schedule:?}: {time:.0?}, and the velocities add up to {sum}");
    Ok(())
}

fn main() -> Result {
    fly(LocalSchedule::InOrder)?;
    fly(LocalSchedule::Auto)
}
