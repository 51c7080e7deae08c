//! Frame drivers go on running, in their order and with their counts.

use ignifx::prelude::*;
use ignifx_tests::code;

use crate::continues_exactly;

#[resource]
struct Ripples {
    radii: Vec<f32>,
    order: String,
}

impl FrameDriver for Ripples {
    const NAME: &str = "ripples";

    fn has_work(world: &World) -> bool {
        !world.resource::<Self>().radii.is_empty()
    }

    fn step(world: &mut World, dt: f32) -> Result {
        let Self { radii, order } = world.resource_mut();
        radii.iter_mut().for_each(|radius| *radius += dt);
        radii.retain(|&radius| radius < 0.1);
        order.push('r');
        Ok(())
    }
}

struct Wind;

impl FrameDriver for Wind {
    const NAME: &str = "wind";

    fn has_work(_: &World) -> bool {
        true
    }

    fn step(world: &mut World, _: f32) -> Result {
        world.resource_mut::<Ripples>().order.push('w');
        Ok(())
    }
}

pub fn windy() -> AppBuilder {
    App::builder().strict().register_driver::<Wind>().system(Phase::Update, weather)
}

fn weather(world: &mut World, _: f32) {
    match world.time().frame_count() {
        1 => _ = Wind::ensure(world),
        2 | 11 => {
            world.resource_mut::<Ripples>().radii.push(0.0);
            Ripples::ensure(world);
        }
        _ => {}
    }
}

#[test]
fn drivers_continue_exactly() {
    let app = continues_exactly(windy, 13);
    assert!(app.world().resource::<Ripples>().order.starts_with("wwrwr"));
    assert_eq!((Ripples::stats(app.world()).starts, Wind::stats(app.world()).steps), (2, 13));
}

#[test]
fn a_driver_that_nothing_registers_can_be_rewound_but_not_saved() {
    let mut app = App::headless();
    let idle = app.snapshot().unwrap();
    Wind::ensure(app.world_mut());
    let running = app.snapshot().unwrap();
    assert_eq!(code(app.save_to_bytes()), 2851);
    app.restore(&idle).unwrap();
    assert!(!Wind::is_running(app.world()));
    app.restore(&running).unwrap();
    assert!(Wind::is_running(app.world()));
}
