//! Panics and errors in game code.

use std::cell::RefCell;
use std::rc::Rc;

use ignifx::prelude::*;
use ignifx::{FailureSource, Source};
use ignifx_tests::{DT, Log, logged, run};

#[script]
struct Flaky {
    /// Whether each call fails, last first.
    plan: Vec<bool>,
    log: Log,
}

#[script]
impl Flaky {
    fn update(&mut self) -> Result<(), std::num::ParseIntError> {
        if self.plan.pop().unwrap_or_default() { "x".parse::<u8>().map(drop) } else { Ok(()) }
    }

    fn late_update(&self) {}

    fn on_disable(&self) {
        self.log.push("on_disable");
    }
}

fn flaky(builder: AppBuilder, log: &Log, plan: &str) -> (App, ComponentRef<Flaky>) {
    let mut app = builder.build().unwrap();
    let hero = app.world_mut().spawn("Hero");
    let plan = plan.chars().rev().map(|outcome| outcome == 'x').collect();
    let script = app.world_mut().add(hero, Flaky { plan, log: log.clone() }).unwrap();
    (app, script)
}

#[test]
fn a_failure_is_reported_once_with_type_callback_and_entity() {
    let log = Log::default();
    let (mut app, _) = flaky(log.failures(), &log, "x");
    let lines = logged(|| run(&mut app, 2));
    let expected = r#"IGX-2000: Flaky::update on "Hero" failed: invalid digit found in string"#;
    assert_eq!(log.take(), [expected]);
    assert!(
        matches!(&lines[..], [line] if line.contains("ERROR") && line.ends_with(expected)),
        "{lines:?}"
    );
}

#[test]
fn everything_after_a_failure_still_runs() {
    let (log, reports) = (Log::default(), Rc::new(RefCell::new(Vec::new())));
    let seen = reports.clone();
    let mut app = App::builder()
        .on_error(|_| panic!("a broken listener"))
        .on_error(move |it| seen.borrow_mut().push((it.source, it.phase, it.entity, it.component)))
        .system(Phase::PreUpdate, |_: &mut World, _: f32| Err("a broken system"))
        .build()
        .unwrap();
    let world = app.world_mut();
    world.defer(|_| Err("broken work"));
    log.spawn(world, "before");
    let (entity, probe) = log.probe("broken").on("update", |_| panic!("boom")).spawn(world);
    log.spawn(world, "after");
    run(&mut app, 1);
    #[rustfmt::skip]
    assert_eq!(log.take_only(&[".update", "late_update"]), [
        "before.update", "broken.update", "after.update",
        "before.late_update", "broken.late_update", "after.late_update",
    ]);
    assert_eq!(app.world().frame_stats().scripts_updated, 3);
    #[rustfmt::skip]
    assert_eq!(reports.take(), [
        (FailureSource::Handler, Some(Phase::EndOfFrame), None, None),
        (FailureSource::System, Some(Phase::PreUpdate), None, None),
        (FailureSource::Callback, Some(Phase::Update), Some(entity), Some(probe.id())),
    ]);
}

#[test]
fn three_failures_in_a_row_disable_the_script_until_it_is_enabled() {
    let log = Log::default();
    let (mut app, script) = flaky(App::builder(), &log, "xx.xx.xxxxx.xxx");
    run(&mut app, 8);
    assert!(app.world().is_enabled(script));
    let lines = logged(|| run(&mut app, 1));
    assert!(
        lines[1].contains(r#"Flaky on "Hero" is disabled, because `update` failed 3 times"#),
        "{lines:?}"
    );
    assert_eq!(log.take(), ["on_disable"]);
    run(&mut app, 9);
    app.world_mut().set_enabled(script, true).unwrap();
    // Its count starts at nothing again.
    run(&mut app, 5);
    assert!(app.world().is_enabled(script));
    run(&mut app, 1);
    assert_eq!(log.take(), ["on_disable"]);
}

#[test]
fn the_failure_limit_is_an_option() {
    for (limit, enabled) in [(1, false), (5, true), (0, true)] {
        let (mut app, script) = flaky(App::builder().failure_limit(limit), &Log::default(), "xxxx");
        run(&mut app, 6);
        assert_eq!(app.world().is_enabled(script), enabled, "limit {limit}");
    }
}

#[test]
fn a_handler_that_keeps_failing_disables_its_script() {
    let log = Log::default();
    let mut app = log.failures().build().unwrap();
    let (_, probe) = Log::default().spawn(app.world_mut(), "Listener");
    fn on_number(_: &mut ignifx_tests::Probe, _: &mut Ctx, _: &u8) {
        panic!("boom")
    }
    probe.ask(app.world_mut(), |this, cx| this.subscribe(cx, on_number)).unwrap();
    (0..3_u8).for_each(|number| app.world_mut().emit(number));
    assert_eq!(
        log.take(),
        [r#"IGX-2001: Probe::on_number on "Listener" failed: panicked: boom"#; 3]
    );
    assert!(!app.world().is_enabled(probe));
    assert_eq!(app.world().connection_count(Source::<u8>::event()), 1);
}

#[test]
fn a_strict_app_returns_the_first_failure_after_finishing_the_frame() {
    let log = Log::default();
    let (mut app, _) = flaky(App::builder().strict(), &log, "x");
    log.probe("b").once("late_update", |_| panic!("second")).spawn(app.world_mut());
    let error = app.step(DT).unwrap_err();
    assert!(
        error.to_string().starts_with(r#"IGX-2000: Flaky::update on "Hero" failed"#),
        "{error}"
    );
    assert_eq!(log.take_only(&["late_update"]).len(), 1);
    app.step(DT).unwrap();
}

#[test]
fn failures_in_awake_and_on_detach_cut_nothing_short() {
    let (mut app, log) = (App::headless(), Log::default());
    let broken = log.probe("a").on("awake", |_| panic!()).on("on_detach", |_| panic!());
    let entities = [broken.spawn(app.world_mut()).0, log.spawn(app.world_mut(), "b").0];
    run(&mut app, 1);
    assert_eq!(log.take_only(&["on_enable"]), ["a.on_enable", "b.on_enable"]);
    entities.into_iter().for_each(|entity| app.world_mut().destroy(entity));
    run(&mut app, 1);
    assert_eq!(log.take_only(&["on_detach"]), ["a.on_detach", "b.on_detach"]);
    assert_eq!(app.world().entity_count(), 0);
}

#[component]
struct Brittle;

impl Drop for Brittle {
    fn drop(&mut self) {
        panic!("in drop");
    }
}

#[test]
fn a_panic_in_drop_is_reported() {
    let log = Log::default();
    let mut app = log.failures().build().unwrap();
    let vase = app.world_mut().spawn("Vase");
    app.world_mut().add(vase, Brittle).unwrap();
    app.world_mut().destroy_immediate(vase).unwrap();
    assert_eq!(log.take(), [r#"IGX-2001: Brittle::drop on "Vase" failed: panicked: in drop"#]);
}

#[test]
fn each_closure_has_its_own_count_and_a_script_that_is_out_hears_no_more() {
    let log = Log::default();
    let mut app = log.failures().build().unwrap();
    let (_, probe) = Log::default().spawn(app.world_mut(), "Listener");
    let subscribe = |this: &mut ignifx_tests::Probe, cx: &mut Ctx| {
        this.subscribe(cx, |_, _, (): &()| Err("no"));
        this.subscribe(cx, |_, _, (): &()| ());
    };
    probe.ask(app.world_mut(), subscribe).unwrap();
    (0..10).for_each(|_| app.world_mut().emit(()));
    assert_eq!((log.take().len(), app.world().is_enabled(probe)), (3, false));
    app.world_mut().set_enabled(probe, true).unwrap();
    app.world_mut().emit(());
    assert_eq!(log.take().len(), 1);
}
