//! The memory that a world holds for each entity with one small script, spare capacity included.

use allocation_counter::measure;
use ignifx::prelude::*;

const COUNT: u32 = 100_000;
const TARGET: f64 = 200.0;

#[script]
struct Mover<const KIND: u32> {
    speed: f32,
}

#[script]
impl<const KIND: u32> Mover<KIND> {
    fn update(&mut self, cx: &mut Ctx, dt: f32) {
        cx.transform_mut().local_position.z += self.speed * dt;
    }
}

fn bytes_each(kinds: u32) -> f64 {
    let mut app = App::headless();
    let held = measure(|| {
        for number in 0..COUNT {
            let world = app.world_mut();
            let entity = world.spawn("Mover");
            match number % kinds {
                0 => world.add(entity, Mover::<0>::default()).map(drop).unwrap(),
                _ => world.add(entity, Mover::<1>::default()).map(drop).unwrap(),
            }
        }
        (0..3).for_each(|_| app.step(0.02).unwrap());
    });
    assert_eq!(app.world().frame_stats().scripts_updated, COUNT);
    held.bytes_current as f64 / f64::from(COUNT)
}

fn main() {
    let bytes = bytes_each(1);
    let verdict = if bytes <= TARGET { "met" } else { "MISSED" };
    println!("an entity with one small script: {bytes:.0} bytes (target {TARGET}: {verdict})");
    println!("where two types with a Ctx alternate: {:.0} bytes", bytes_each(2));
}
