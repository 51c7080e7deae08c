use std::time::Duration;

use ignifx::driver::Watchdog;
use ignifx::prelude::*;
use ignifx::{Code, Error, ManualClock};

use crate::stage::*;

type Job = Box<dyn FnOnce(&mut World) -> Result>;

/// Does one job a step, last first.
#[resource]
struct Jobs {
    left: Vec<Job>,
    deltas: Vec<f32>,
}

impl FrameDriver for Jobs {
    const NAME: &str = "jobs";

    fn has_work(world: &World) -> bool {
        !world.resource::<Self>().left.is_empty()
    }

    fn step(world: &mut World, dt: f32) -> Result {
        let jobs = world.resource_mut::<Self>();
        jobs.deltas.push(dt);
        jobs.left.pop().unwrap()(world)
    }
}

struct Gameplay;

impl FrameDriver for Gameplay {
    const NAME: &str = "gameplay";
    const GAMEPLAY_CLOCK: bool = true;
    const MAX_STEP: f32 = 0.5;

    fn has_work(world: &World) -> bool {
        Jobs::has_work(world)
    }

    fn step(world: &mut World, dt: f32) -> Result {
        Jobs::step(world, dt)
    }
}

fn add(world: &mut World, job: impl FnOnce(&mut World) -> Result + 'static) {
    world.resource_mut::<Jobs>().left.insert(0, Box::new(job));
}

fn add_idle(world: &mut World, count: usize) {
    (0..count).for_each(|_| add(world, |_| Ok(())));
}

#[test]
fn ensure_starts_a_loop_only_with_work_and_only_once() {
    let mut stage = Stage::new();
    let world = stage.world();
    assert!(!Jobs::ensure(world));
    add_idle(world, 1);
    assert!(!Jobs::is_running(world));
    assert!(Jobs::ensure(world) && !Jobs::ensure(world) && Jobs::is_running(world));
    let stats = Jobs::stats(world);
    assert_eq!((stats.name, stats.running, stats.starts, stats.steps), ("jobs", true, 1, 0));
}

#[test]
fn the_first_frame_without_work_ends_the_loop_until_the_next_ensure() {
    let mut stage = Stage::new();
    add_idle(stage.world(), 2);
    Jobs::ensure(stage.world());
    stage.track(2);
    assert!(Jobs::is_running(stage.world()));
    stage.track(1);
    add_idle(stage.world(), 1);
    stage.track(1);
    assert_eq!((Jobs::is_running(stage.world()), Jobs::stats(stage.world()).steps), (false, 2));
    assert!(Jobs::ensure(stage.world()));
    stage.track(1);
    let stats = Jobs::stats(stage.world());
    assert_eq!((stats.starts, stats.steps), (2, 3));
}

#[test]
fn the_loop_outlives_the_script_that_started_it() {
    #[script]
    struct OneShot;

    #[script]
    impl OneShot {
        fn start(&mut self, cx: &mut Ctx) {
            add_idle(cx, 3);
            Jobs::ensure(cx);
            cx.destroy_entity();
        }
    }

    let mut stage = Stage::new();
    let entity = stage.entity;
    stage.world().add(entity, OneShot).unwrap();
    (0..3).for_each(|_| stage.step(FRAME));
    assert_eq!(Jobs::stats(stage.world()).steps, 3);
}

#[test]
fn drivers_step_after_tweens() {
    let mut stage = Stage::new();
    let (entity, log) = (stage.entity, stage.log.clone());
    add(stage.world(), move |world| world.world_position(entity).map(|at| log.push(at.x)));
    Jobs::ensure(stage.world());
    stage.start(slide(4.0, 0.5));
    stage.track(1);
    assert_eq!(stage.log.take(), ["1"]);
}

#[test]
fn a_step_is_scaled_and_then_capped() {
    let mut stage = Stage::with(|app| app.time_scale(0.5));
    add_idle(stage.world(), 3);
    Jobs::ensure(stage.world());
    stage.step(0.125);
    stage.step(4.0);
    Jobs::cancel(stage.world());
    Gameplay::ensure(stage.world());
    stage.step(4.0);
    assert_eq!(stage.world().resource::<Jobs>().deltas, [0.0625, 0.1, 0.5]);
}

#[test]
fn a_pause_holds_only_the_gameplay_clock() {
    let mut stage = Stage::new();
    add_idle(stage.world(), 2);
    Gameplay::ensure(stage.world());
    Jobs::ensure(stage.world());
    assert!(stage.world().gameplay_clock_running());
    stage.app.pause();
    assert!(!stage.world().gameplay_clock_running());
    (0..4).for_each(|_| stage.step(0.0625));
    assert_eq!(stage.world().resource::<Jobs>().deltas, [0.0625; 2]);
    // It was not even asked whether it has work, so it has not ended.
    let held = Gameplay::stats(stage.world());
    assert_eq!((held.running, held.held, held.steps), (true, 4, 0));

    stage.app.resume();
    add_idle(stage.world(), 1);
    stage.step(0.25);
    assert_eq!(stage.world().resource::<Jobs>().deltas[2..], [0.25]);
}

#[test]
fn in_edit_mode_steps_keep_arriving_through_a_pause() {
    let mut stage = Stage::with(|app| app.mode(ignifx::Mode::Edit));
    stage.app.pause();
    add_idle(stage.world(), 2);
    Gameplay::ensure(stage.world());
    stage.step(0.25);
    assert!(stage.world().gameplay_clock_running());
    assert_eq!(stage.world().resource::<Jobs>().deltas, [0.25]);
}

#[test]
fn a_cancelled_loop_is_replaced_also_from_inside_its_step() {
    let mut stage = Stage::new();
    add(stage.world(), |world| {
        assert!(Jobs::is_running(world) && !Jobs::ensure(world));
        assert!(Jobs::cancel(world) && !Jobs::is_running(world));
        assert!(Jobs::ensure(world));
        Ok(())
    });
    add_idle(stage.world(), 5);
    Jobs::ensure(stage.world());
    stage.track(2);
    assert!(Jobs::cancel(stage.world()) && !Jobs::cancel(stage.world()));
    stage.track(2);
    assert!(Jobs::ensure(stage.world()));
    stage.track(1);
    let stats = Jobs::stats(stage.world());
    assert_eq!((stats.starts, stats.steps, stats.failures), (3, 3, 0));
}

#[test]
fn failures_are_all_counted_and_each_distinct_one_is_reported_once() {
    let mut stage = Stage::new();
    for message in ["dry", "dry", "wet", "dry"] {
        add(stage.world(), move |_| Err(Error::new(Code::new(9000), message)));
    }
    add(stage.world(), |_| panic!("burst"));
    add_idle(stage.world(), 1);
    Jobs::ensure(stage.world());
    let log = ignifx_tests::logged(|| drop(stage.track(6)));
    let stats = Jobs::stats(stage.world());
    assert_eq!((stats.running, stats.steps, stats.failures), (true, 6, 5));
    assert!(stats.last_error.unwrap().contains("burst"));
    let reported = stage.log.take();
    for message in ["dry", "wet", "burst"] {
        assert_eq!(log.iter().filter(|line| line.contains(message)).count(), 1);
        assert_eq!(reported.iter().filter(|line| line.contains(message)).count(), 1);
    }
}

#[test]
fn the_watchdog_is_off_until_set_and_then_halts_overruns_in_a_row() {
    let clock = ManualClock::new();
    let mut stage = Stage::with(|app| app.clock(clock.clone()));
    for millis in [99, 99, 99, 9, 1, 9, 9, 9, 9] {
        let clock = clock.clone();
        add(stage.world(), move |_| {
            clock.advance(Duration::from_millis(millis));
            Ok(())
        });
    }
    Jobs::ensure(stage.world());
    stage.track(3);
    stage.world().set_driver_watchdog(Some(Watchdog::new(Duration::from_millis(5), 2)));
    stage.track(6);
    let stats = Jobs::stats(stage.world());
    assert_eq!((stats.running, stats.steps), (false, 7));
    assert!(stats.last_error.unwrap().starts_with("IGX-2250"));

    assert!(Jobs::ensure(stage.world()));
    stage.track(1);
    assert!(Jobs::is_running(stage.world()));
}
