//! A failure is reported, and ends one coroutine.

use ignifx::prelude::*;
use ignifx::{Code, FailureSource};

use crate::stage::{Actor, Farewell, Stage};

coroutine!(
    fn fail(this: &mut Actor, cx: &mut Ctx, way: u32) -> Result {
        let _farewell = Farewell(this.log.clone(), "local");
        assert!(way != 0, "at the start");
        yield;
        match way {
            1 => panic!("in the body"),
            2 => yield wait_until(|| panic!("in a condition")),
            3 => cx.require::<crate::stage::Counter>()?.count += 1,
            4 => yield wait_seconds(f32::NAN),
            _ => yield cx.running_coroutines().nth(1).unwrap().handle,
        }
        this.say(cx, "never");
        Ok(())
    }
);

#[test]
fn every_kind_of_failure_names_its_script_and_spares_the_others() {
    for (way, code) in (0..).zip([2001, 2001, 2001, 201, 2220, 2222]) {
        let mut stage = Stage::new();
        stage.start(Actor::chatter("a"));
        let failing = stage.start(fail(way));
        stage.start(Actor::chatter("b"));
        let (spoken, rest): (Vec<_>, Vec<_>) =
            stage.run(3).into_iter().partition(|line| line.contains('@'));
        assert_eq!(spoken, ["a@0", "b@0", "a@1", "b@1", "a@2", "b@2", "a@3", "b@3"]);
        assert_eq!(rest.len(), 2, "{rest:?}");
        assert_eq!(rest[0], "local dropped");
        let start = format!("{}: Actor::fail on \"Hero\" failed", Code::new(code));
        assert!(rest[1].starts_with(&start), "{rest:?}");
        assert!(failing.is_done(&stage));
    }
}

#[test]
fn failures_are_marked_as_a_coroutines_and_do_not_disable_the_script() {
    let mut stage = Stage::with(|builder, _| {
        builder.on_error(|failure| assert_eq!(failure.source, FailureSource::Coroutine))
    });
    for _ in 0..5 {
        stage.start(fail(1));
    }
    assert_eq!(stage.run(1).iter().filter(|line| line.starts_with("IGX-2001")).count(), 5);
    assert!(stage.is_enabled(stage.actor));
}

#[test]
fn a_destructor_that_panics_on_a_stop_is_reported() {
    struct Bomb;
    impl Drop for Bomb {
        fn drop(&mut self) {
            panic!("boom");
        }
    }
    let mut stage = Stage::new();
    let handle = stage.start(coroutine!(|| {
        let _bomb = Bomb;
        yield;
    }));
    handle.stop(&mut stage);
    let lines = stage.run(1);
    assert!(lines.len() == 1 && lines[0].contains("boom"), "{lines:?}");
}

#[test]
fn coroutines_that_start_one_another_without_end_hit_the_depth_limit() {
    coroutine!(
        fn spawn_more(this: &mut Actor, cx: &mut Ctx) {
            this.start_coroutine(cx, spawn_more().boxed());
        }
    );
    let mut stage = Stage::new();
    stage.start(spawn_more());
    let lines = stage.run(1);
    assert!(lines.len() == 1 && lines[0].starts_with("IGX-2003"), "{lines:?}");
    assert_eq!(stage.running_coroutines().count(), 0);
}

#[test]
fn swapping_the_world_away_fails_the_step_and_nothing_else() {
    let mut stage = Stage::new();
    stage.start(coroutine!(|cx| {
        yield;
        std::mem::swap(cx.world_mut(), App::headless().world_mut());
        yield wait_seconds(1.0);
    }));
    stage.start(Actor::chatter("a"));
    assert_eq!(ignifx_tests::code(stage.app.step(0.1)), 2006);
}
