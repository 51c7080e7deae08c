//! When in a frame, and in which frame, a coroutine goes on.

use ignifx::prelude::*;
use ignifx_tests::{DT, seeded};
use proptest::prelude::*;

use crate::stage::{Actor, NOTHING, Stage};

#[test]
fn a_start_runs_to_the_first_wait_and_a_bare_yield_crosses_a_frame() {
    let mut stage = Stage::new();
    stage.cue(|actor, cx| {
        actor.start_coroutine(cx, Actor::chatter("a"));
        actor.say(cx, "returned");
    });
    assert_eq!(stage.run(3), ["a@1", "returned@1", "a@2", "a@3"]);
}

#[test]
fn resume_points_lie_between_the_scripts_and_the_systems() {
    let mut stage = Stage::with(|mut builder, log| {
        for (phase, order) in
            [Phase::FixedUpdate, Phase::Update].into_iter().flat_map(|it| [(it, -1), (it, 0)])
        {
            let log = log.clone();
            builder = builder.system(phase.order(order), move |_: &mut World, _: f32| {
                log.push(format!("{phase:?}{order}"));
            });
        }
        builder
    });
    stage.start(coroutine!(|this: &mut Actor, cx| {
        yield wait_fixed_update();
        this.say(cx, "fixed");
        yield wait_until(|| true);
        this.say(cx, "update");
    }));
    stage.cue(|actor, cx| actor.say(cx, "script"));
    let expected =
        ["FixedUpdate-1", "FixedUpdate0", "fixed@1", "Update-1", "script@1", "update@1", "Update0"];
    assert_eq!(stage.run(1), expected);
    assert_eq!(stage.frame_stats().coroutines_resumed, 2);
}

#[test]
fn a_timed_wait_ends_on_the_frame_that_reaches_it() {
    for (seconds, frame) in [(1.0, 60), (0.5, 30), (0.501, 31), (0.0, 1), (-1.0, 1)] {
        let mut stage = Stage::new();
        stage.start(Actor::after(wait_seconds(seconds)));
        assert_eq!(stage.run(70), [format!("woke@{frame}")], "{seconds}");
    }
}

#[test]
fn a_timed_wait_is_not_charged_for_the_frame_it_began_in() {
    let mut stage = Stage::new();
    stage.cue(|actor, cx| {
        actor.start_coroutine(cx, Actor::after(wait_seconds(0.0)));
        actor.start_coroutine(cx, Actor::after(wait_seconds(2.0 * DT)));
        actor.start_coroutine(cx, Actor::after(wait_seconds(f32::INFINITY)));
    });
    assert_eq!(stage.run(5), ["woke@2", "woke@3"]);
}

#[test]
fn only_the_realtime_wait_ignores_the_time_scale() {
    let mut stage = Stage::with(|builder, _| builder.time_scale(0.5));
    stage.start(Actor::after(wait_seconds(0.5)));
    stage.start(Actor::after(wait_seconds_realtime(0.5)));
    assert_eq!(stage.run(70), ["woke@30", "woke@60"]);
}

#[test]
fn an_interval_carries_its_overshoot_and_a_timed_wait_does_not() {
    let mut stage = Stage::new();
    stage.start(coroutine!(|this: &mut Actor, cx| {
        let mut beat = cx.every(2.5 * DT);
        for _ in 0..400 {
            yield beat.tick();
        }
        this.say(cx, "interval");
    }));
    stage.start(coroutine!(|this: &mut Actor, cx| {
        for _ in 0..400 {
            yield wait_seconds(2.5 * DT);
        }
        this.say(cx, "timed");
    }));
    let frames = stage.run(1300);
    assert!(["interval@1000", "interval@1001"].contains(&frames[0].as_str()), "{frames:?}");
    assert_eq!(frames[1], "timed@1200");
}

#[test]
fn an_interval_makes_up_missed_beats_one_a_frame_but_not_those_of_a_standstill() {
    let mut stage = Stage::new();
    stage.start(coroutine!(|this: &mut Actor, cx| {
        let mut beat = cx.every(2.0 * DT);
        loop {
            yield beat.tick();
            this.say(cx, "beat");
        }
    }));
    assert_eq!(stage.step(5.5), ["beat@1"]);
    assert_eq!(stage.run(3), ["beat@2", "beat@3", "beat@4"]);
    stage.set_enabled(false);
    stage.run(20);
    stage.set_enabled(true);
    assert_eq!(stage.run(4), ["beat@26", "beat@28"]);
}

#[test]
fn an_interval_keeps_its_beat_when_its_ticks_are_interrupted() {
    let mut stage = Stage::new();
    stage.start(coroutine!(|this: &mut Actor, cx| {
        let mut beat = cx.every(10.0 * DT);
        loop {
            if let Winner::First(()) = yield first_of((beat.tick(), wait_seconds(3.0 * DT))) {
                this.say(cx, "beat");
            }
        }
    }));
    assert_eq!(stage.run(35), ["beat@10", "beat@20", "beat@30"]);
}

#[test]
fn a_fixed_wait_resumes_once_for_each_step_of_a_frame() {
    let mut stage = Stage::new();
    stage.start(coroutine!(|this: &mut Actor, cx| loop {
        yield wait_fixed_update();
        this.say(cx, "step");
    }));
    assert_eq!(stage.step(3.0), ["step@1"; 3]);
    assert_eq!(stage.step(0.25), NOTHING);
    stage.set_enabled(false);
    assert_eq!(stage.step(1.0), NOTHING);
    stage.set_enabled(true);
    assert_eq!(stage.step(1.0), ["step@4"]);
}

#[test]
fn a_paused_app_runs_only_the_coroutines_that_opted_in() {
    #[script(update_when_paused)]
    struct Menu;
    #[script]
    impl Menu {}

    let mut stage = Stage::new();
    let entity = stage.entity;
    let menu = stage.add(entity, Menu).unwrap();
    let log = stage.log.clone();
    let in_menu = coroutine!(move |cx| {
        yield wait_seconds_realtime(3.0 * DT);
        log.push(format!("menu@{}", cx.time().frame_count()));
    });
    stage.coroutines().start_on(menu, in_menu).unwrap();
    stage.start(Actor::after(wait_seconds_realtime(2.0 * DT)));
    stage.start(Actor::after(wait_seconds_realtime(4.0 * DT)).even_when_paused());
    stage.start(Actor::after(wait_seconds(DT)).even_when_paused());
    stage.start(Actor::chatter("a"));
    stage.app.pause();
    assert_eq!(stage.run(10), ["a@0", "menu@3", "woke@4"]);
    stage.app.resume();
    assert_eq!(stage.run(2), ["woke@11", "a@11", "woke@12", "a@12"]);
}

#[test]
fn the_frame_counts_only_coroutines_that_went_on() {
    let mut stage = Stage::new();
    stage.start(Actor::chatter("a"));
    stage.start(Actor::after(wait_seconds(9.0)));
    stage.start(coroutine!(|| {
        yield wait_until(|| false);
    }));
    stage.run(2);
    assert_eq!(stage.frame_stats().coroutines_resumed, 1);
}

proptest! {
    #![proptest_config(seeded(64))]

    /// Each coroutine has a list of delays in frames, where 1 is a bare yield.
    #[test]
    fn coroutines_resume_in_start_order_whatever_they_waited_for(
        plans in prop::collection::vec(prop::collection::vec(1..5_u8, 0..6), 1..12),
    ) {
        let mut stage = Stage::new();
        let mut expected = Vec::new();
        for (index, plan) in plans.into_iter().enumerate() {
            let mut frame = 0;
            for delay in &plan {
                frame += delay;
                expected.push((frame, index));
            }
            stage.start(coroutine!(move |this: &mut Actor, cx| {
                for delay in plan.clone() {
                    if delay == 1 {
                        yield;
                    } else {
                        yield wait_seconds(f32::from(delay) * DT);
                    }
                    this.say(cx, index);
                }
            }));
        }
        expected.sort_unstable();
        let expected: Vec<_> = expected.iter().map(|(frame, index)| format!("{index}@{frame}")).collect();
        prop_assert_eq!(stage.run(25), expected);
    }
}
