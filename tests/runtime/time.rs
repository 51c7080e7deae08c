//! Clocks, the fixed accumulator and pausing.

use std::time::Duration;

use ignifx::ManualClock;
use ignifx::prelude::*;
use ignifx_tests::{DT, Log, code, run};

fn steps(app: &mut App, dt: f32) -> u32 {
    app.step(dt).unwrap();
    app.world().frame_stats().fixed_steps
}

#[test]
fn settings_have_defaults_and_can_be_preset() {
    let app = App::headless();
    let time = app.time();
    assert_eq!(
        (time.fixed_delta_time(), time.maximum_delta_time(), time.time_scale()),
        (DT, 0.1, 1.0)
    );
    assert!(!time.is_paused());
    let app = App::builder()
        .fixed_delta_time(0.02)
        .maximum_delta_time(0.5)
        .time_scale(2.0)
        .build()
        .unwrap();
    let time = app.time();
    assert_eq!(
        (time.fixed_delta_time(), time.maximum_delta_time(), time.time_scale()),
        (0.02, 0.5, 2.0)
    );
}

#[test]
fn readings_begin_at_zero() {
    let app = App::headless();
    let time = app.time();
    assert_eq!([time.delta_time(), time.unscaled_delta_time(), time.fixed_step_alpha()], [0.0; 3]);
    assert_eq!([time.time(), time.unscaled_time(), time.fixed_time()], [0.0; 3]);
    assert_eq!((time.frame_count(), time.in_fixed_step()), (0, false));
}

#[test]
fn a_frame_caps_then_scales_its_delta() {
    let mut app = App::builder().maximum_delta_time(0.25).time_scale(2.0).build().unwrap();
    app.step(0.125).unwrap();
    app.step(9.0).unwrap();
    let time = app.time();
    assert_eq!((time.unscaled_delta_time(), time.delta_time()), (0.25, 0.5));
    assert_eq!((time.unscaled_time(), time.time(), time.frame_count()), (0.375, 0.75, 2));
}

#[test]
fn time_over_the_cap_is_never_made_up() {
    let mut app = App::headless();
    assert_eq!([5.0, 0.0, DT].map(|dt| steps(&mut app, dt)), [6, 0, 1]);
}

#[test]
fn a_negative_or_non_finite_delta_counts_as_zero() {
    let (mut app, log) = (App::headless(), Log::default());
    log.spawn(app.world_mut(), "a");
    for dt in [f32::NAN, -1.0, f32::INFINITY, f32::NEG_INFINITY] {
        assert_eq!(steps(&mut app, dt), 0);
    }
    assert_eq!((app.time().time(), app.time().frame_count()), (0.0, 4));
    assert_eq!(log.take_only(&[".update"]).len(), 4);
}

#[test]
fn illegal_settings_are_refused_and_change_nothing() {
    let mut app = App::headless();
    let time = app.time_mut();
    for bad in [-1.0, f32::NAN, f32::INFINITY] {
        assert_eq!(code(time.set_time_scale(bad)), 108);
    }
    for bad in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert_eq!(code(time.set_fixed_delta_time(bad)), 108);
        assert_eq!(code(time.set_maximum_delta_time(bad)), 108);
    }
    assert_eq!(
        (time.fixed_delta_time(), time.maximum_delta_time(), time.time_scale()),
        (DT, 0.1, 1.0)
    );
    assert_eq!(code(App::builder().fixed_delta_time(0.0).build()), 108);
}

#[test]
fn a_fixed_delta_written_during_a_frame_waits_for_the_next() {
    let mut app = App::headless();
    app.time_mut().set_fixed_delta_time(0.05).unwrap();
    assert_eq!(app.time().fixed_delta_time(), 0.05);
    let probe = Log::default().probe("a").once("fixed_update", |cx| {
        cx.time_mut().set_fixed_delta_time(0.025).unwrap();
    });
    probe.spawn(app.world_mut());
    assert_eq!((steps(&mut app, 0.1), app.time().fixed_delta_time()), (2, 0.05));
    assert_eq!((steps(&mut app, 0.1), app.time().fixed_delta_time()), (4, 0.025));
}

#[test]
fn the_accumulator_carries_its_remainder_and_alpha_shows_it() {
    let mut app = App::builder().fixed_delta_time(0.0625).build().unwrap();
    let frames = [0.046875; 4].map(|dt| (steps(&mut app, dt), app.time().fixed_step_alpha()));
    assert_eq!(frames, [(0, 0.75), (1, 0.5), (1, 0.25), (1, 0.0)]);
}

#[test]
fn stepping_by_the_fixed_delta_never_drifts() {
    for step in [DT, 0.02, 1.0 / 144.0] {
        let mut app = App::builder().fixed_delta_time(step).build().unwrap();
        // One unit in the last place short, as a delta computed another way may be.
        assert!((0..10_000).all(|_| steps(&mut app, step.next_down()) == 1));
    }
}

#[script]
struct Stepper {
    seen: Vec<(bool, f64, f32)>,
}

#[script]
impl Stepper {
    fn fixed_update(&mut self, cx: &mut Ctx, dt: f32) {
        self.seen.push((cx.time().in_fixed_step(), cx.time().fixed_time(), dt));
    }

    fn update(&mut self, cx: &mut Ctx, dt: f32) {
        self.fixed_update(cx, dt);
    }
}

#[test]
fn a_fixed_step_sees_its_own_time_and_delta() {
    let mut app = App::builder().fixed_delta_time(0.03125).build().unwrap();
    let entity = app.world_mut().spawn("Stepper");
    app.world_mut().add(entity, Stepper::default()).unwrap();
    app.step(0.07).unwrap();
    let seen = &app.world().get::<Stepper>(entity).unwrap().seen;
    assert_eq!(*seen, [(true, 0.03125, 0.03125), (true, 0.0625, 0.03125), (false, 0.0625, 0.07)]);
}

#[test]
fn a_time_scale_of_zero_stops_scaled_time_only() {
    let mut app = App::builder().time_scale(0.0).build().unwrap();
    assert_eq!(steps(&mut app, 0.0625), 0);
    assert_eq!((app.time().time(), app.time().unscaled_time()), (0.0, 0.0625));
}

#[test]
fn an_absurd_time_scale_does_not_hang() {
    let mut app = App::builder().time_scale(1e30).build().unwrap();
    assert_eq!(steps(&mut app, DT), 10_000);
    app.time_mut().set_time_scale(1.0).unwrap();
    assert_eq!(steps(&mut app, DT), 1);
}

#[test]
fn paused_time_has_no_fixed_steps_and_is_not_owed() {
    let mut app = App::headless();
    app.pause();
    assert_eq!([0.1; 3].map(|dt| steps(&mut app, dt)), [0; 3]);
    app.resume();
    assert_eq!(steps(&mut app, DT), 1);
}

#[script(update_when_paused)]
struct Menu {
    log: Log,
}

impl Menu {
    fn note(&self, _: &Ctx, what: &str) {
        self.log.push(format!("menu.{what}"));
    }
}

ignifx_tests::noting!(#[script] Menu: fixed_update update late_update);

#[test]
fn while_paused_only_what_opted_in_updates_and_other_phases_go_on() {
    let log = Log::default();
    let noting = |line: &'static str| {
        let log = log.clone();
        move |_: &mut World, _: f32| log.push(line)
    };
    let mut app = App::builder()
        .system(Phase::PreUpdate, noting("PreUpdate"))
        .system(Phase::FixedUpdate.when_paused(), noting("FixedUpdate"))
        .system(Phase::Update, noting("Update"))
        .system(Phase::Update.when_paused(), noting("opted in"))
        .system(Phase::PostUpdate, noting("PostUpdate"))
        .build()
        .unwrap();
    let (entity, _) = log.probe("a").on("start", |cx| cx.destroy_self()).spawn(app.world_mut());
    log.spawn(app.world_mut(), "b");
    app.world_mut().add(entity, Menu { log: log.clone() }).unwrap();
    log.take();
    app.pause();
    run(&mut app, 1);
    #[rustfmt::skip]
    assert_eq!(log.take(), [
        "PreUpdate", "a.awake", "b.awake", "a.on_enable", "b.on_enable", "a.start", "b.start",
        "menu.update", "opted in", "PostUpdate", "menu.late_update",
        "a.on_disable", "a.on_destroy", "a.on_detach",
    ]);
    assert_eq!((app.time().time(), app.time().unscaled_time()), (0.0, f64::from(DT)));
}

#[test]
fn real_time_follows_the_injected_clock_alone() {
    let clock = ManualClock::new();
    clock.advance(Duration::from_secs(100));
    let mut app = App::builder().clock(clock.clone()).time_scale(3.0).build().unwrap();
    run(&mut app, 5);
    app.pause();
    clock.advance(Duration::from_millis(2500));
    assert_eq!(app.time().realtime_since_startup(), 2.5);
}
