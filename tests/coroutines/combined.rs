//! `first_of` and `all_of`.

use ignifx::prelude::*;
use ignifx_tests::DT;

use crate::stage::{Actor, NOTHING, Stage};

impl Actor {
    coroutine!(
        fn spiral(&mut self, cx: &mut Ctx) {
            yield Self::chatter("spiral");
            self.say(cx, "never");
        }
    );

    coroutine!(
        fn fight(&mut self, cx: &mut Ctx) {
            yield first_of((Self::spiral(), wait_until(|| self.hp < 50)));
            self.say(cx, "enraged");
        }
    );
}

#[test]
fn an_interrupt_cancels_the_loser_before_the_next_line() {
    let mut stage = Stage::new();
    stage.start(Actor::fight());
    assert_eq!(stage.run(1), ["spiral@0", "spiral@1"]);
    stage.script().hp = 10;
    assert_eq!(stage.run(3), ["spiral@2", "spiral dropped", "enraged@2"]);
}

#[test]
fn a_timeout_says_which_wait_won_and_disconnects_the_other() {
    let mut stage = Stage::new();
    let hit = stage.script().hit.clone();
    stage.start(coroutine!(|this: &mut Actor, cx| for _ in 0..2 {
        match yield first_of((this.hit.next(), wait_seconds(5.0 * DT))) {
            Winner::First(damage) => this.say(cx, damage),
            Winner::Second(()) => this.say(cx, "timeout"),
        }
    }));
    assert_eq!(stage.run(2), NOTHING);
    hit.emit(&mut stage, 9);
    assert_eq!(stage.run(10), ["9@3", "timeout@8"]);
    assert_eq!(stage.connection_count(&hit), 0);
}

#[test]
fn a_tie_goes_to_the_earlier_wait_and_an_instant_winner_keeps_later_ones_from_beginning() {
    let mut stage = Stage::new();
    stage.start(coroutine!(|this: &mut Actor, cx| {
        let tie = yield first_of([Actor::count(2), Actor::count(1), Actor::count(1)]);
        this.say(cx, format!("{tie:?}"));
        yield first_of((Actor::count(0), Actor::chatter("late")));
    }));
    assert_eq!(stage.run(3), ["counted 1@1", "(1, 1)@1", "counted 0@1"]);
}

#[test]
fn a_handle_that_loses_is_left_running() {
    let mut stage = Stage::new();
    let other = stage.start(Actor::after(wait_seconds(3.0 * DT)));
    let watcher = stage.start(coroutine!(move || {
        yield first_of((other, wait_next_frame()));
    }));
    stage.run(1);
    assert!(watcher.is_done(&stage));
    assert_eq!(stage.run(3), ["woke@3"]);
}

#[test]
fn all_of_runs_its_waits_side_by_side() {
    let mut stage = Stage::new();
    stage.start(coroutine!(|this: &mut Actor, cx| {
        let (long, (), short) =
            yield all_of((Actor::count(3), wait_seconds(2.0 * DT), Actor::count(1)));
        this.say(cx, long + short);
        let values = yield all_of((0..3).rev().map(Actor::count).collect::<Vec<_>>());
        this.say(cx, format!("{values:?}"));
    }));
    let expected = [
        "counted 1@1",
        "counted 3@3",
        "4@3",
        "counted 0@3",
        "counted 1@4",
        "counted 2@5",
        "[2, 1, 0]@5",
    ];
    assert_eq!(stage.run(6), expected);
}

#[test]
fn fixed_steps_do_not_hurry_the_other_waits_of_a_group() {
    let mut stage = Stage::new();
    stage.start(coroutine!(|this: &mut Actor, cx| {
        let steps = coroutine!(|| for _ in 0..9 {
            yield wait_fixed_update();
        });
        let mut tests = 0;
        yield first_of((
            all_of((steps, wait_while(|| this.hp < 0))),
            Actor::chatter("a"),
            wait_until(|| {
                tests += 1;
                false
            }),
        ));
        this.say(cx, tests);
    }));
    let frames: Vec<_> = (0..3).flat_map(|_| stage.step(3.0)).collect();
    assert_eq!(frames, ["a@0", "a@1", "a@2", "a dropped", "2@3"]);
}

#[test]
fn a_sleeper_still_wakes_after_many_timeouts_have_lost() {
    let mut stage = Stage::new();
    stage.start(Actor::after(wait_seconds(5.0)));
    stage.start(coroutine!(|| loop {
        yield first_of((wait_seconds(DT), wait_seconds_realtime(900.0)));
    }));
    stage.start(Actor::after(wait_seconds_realtime(6.0)));
    assert_eq!(stage.run(400), ["woke@300", "woke@360"]);
}

#[test]
fn an_empty_list_ends_all_of_at_once_and_fails_first_of() {
    let mut stage = Stage::new();
    let handle = stage.start(coroutine!(|this: &mut Actor, cx| {
        let none = Vec::<CoroutineHandle>::new;
        yield all_of(none());
        this.say(cx, "all");
        yield first_of(Vec::<CoroutineHandle>::new());
    }));
    let lines = stage.run(1);
    assert!(lines[0] == "all@0" && lines[1].starts_with("IGX-2223"), "{lines:?}");
    assert!(handle.is_done(&stage));
}

#[test]
fn a_member_that_stops_the_coroutine_is_not_overruled_by_a_later_one() {
    let mut stage = Stage::new();
    stage.start(coroutine!(|this: &mut Actor, cx| {
        let quit = coroutine!(|cx| {
            yield;
            cx.stop_all_coroutines();
        });
        yield first_of((quit, wait_next_frame()));
        this.say(cx, "never");
    }));
    assert_eq!(stage.run(2), NOTHING);
}

coroutine!(
    fn fall() -> Result {
        yield;
        Err(ignifx::Error::new(ignifx::Code::new(9001), "the bridge fell"))
    }
);

#[test]
fn an_error_that_a_cancelled_all_of_was_holding_is_reported() {
    let mut stage = Stage::new();
    let handle = stage.start(coroutine!(|this: &mut Actor, cx| {
        let (fallen, ()) = yield all_of((fall(), wait_seconds(60.0)));
        this.say(cx, fallen.is_err());
    }));
    assert_eq!(stage.run(3), NOTHING);
    handle.stop(&mut stage);
    let reported = stage.run(1);
    assert!(matches!(&reported[..], [only] if only.contains("IGX-9001")), "{reported:?}");
}
