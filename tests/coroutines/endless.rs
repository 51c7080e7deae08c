//! A wait that can never end stops its coroutine.

use ignifx::Source;
use ignifx::events::EntityDestroyed;
use ignifx::prelude::*;
use ignifx_tests::DT;

use crate::stage::{Actor, Farewell, NOTHING, Stage};

#[script]
struct Foe {
    died: Signal<i32>,
    last_words: Option<i32>,
}

#[script]
impl Foe {
    fn on_destroy(&mut self, cx: &mut Ctx) {
        if let Some(words) = self.last_words {
            self.died.emit(cx, words);
        }
    }
}

fn foe(stage: &mut Stage) -> Entity {
    let foe = stage.spawn("Foe");
    stage.add(foe, Foe::default()).unwrap();
    foe
}

fn died(world: &World, foe: Entity) -> &Signal<i32> {
    &world.get::<Foe>(foe).unwrap().died
}

/// The lines of `frames` frames, with each failure cut down to its code and frame.
fn run(stage: &mut Stage, frames: u32) -> Vec<String> {
    let frame = |_| {
        let (lines, frame) = (stage.run(1), stage.time().frame_count());
        let brief = move |line: String| match line.split_once(':') {
            Some((code, _)) => format!("{code}@{frame}"),
            None => line,
        };
        lines.into_iter().map(brief)
    };
    (0..frames).flat_map(frame).collect()
}

impl Actor {
    coroutine!(
        fn mourn(&mut self, cx: &mut Ctx, foe: Entity) {
            let _farewell = Farewell(self.log.clone(), "mourner");
            let words = yield died(cx, foe).next();
            self.say(cx, words);
        }
    );

    coroutine!(
        fn hear(&mut self, cx: &mut Ctx, signal: Signal<i32>) {
            let words = yield signal.next();
            self.say(cx, words);
        }
    );
}

#[test]
fn the_waiter_is_stopped_and_reported_in_the_frame_after_its_emitter_is_torn_down() {
    let mut stage = Stage::new();
    let foe = foe(&mut stage);
    let waiter = stage.start(Actor::mourn(foe));
    assert_eq!(stage.run(3), NOTHING);
    stage.destroy(foe);
    assert_eq!(stage.run(1), NOTHING);
    let lines = stage.run(1);
    let report = "IGX-2224: Actor::mourn on \"Hero\" failed: it waits for a `Signal<i32>`";
    assert!(
        matches!(&lines[..], [a, b] if a == "mourner dropped" && b.starts_with(report)),
        "{lines:?}"
    );
    assert!(waiter.is_done(&stage));
}

#[test]
fn a_value_from_the_emitters_teardown_arrives() {
    let mut stage = Stage::new();
    let foe = foe(&mut stage);
    stage.get_mut::<Foe>(foe).unwrap().last_words = Some(7);
    stage.start(Actor::mourn(foe));
    let deferred = died(&stage, foe).deferred();
    stage.start(coroutine!(move |this: &mut Actor, cx| {
        let words = yield deferred.clone().next();
        this.say(cx, format!("deferred {words}"));
    }));
    stage.destroy(foe);
    assert_eq!(run(&mut stage, 4), ["7@2", "mourner dropped", "deferred 7@2"]);
}

#[test]
fn a_clone_that_is_held_elsewhere_keeps_the_wait_open_until_it_is_dropped() {
    let mut stage = Stage::new();
    let foe = foe(&mut stage);
    let clone = died(&stage, foe).clone();
    stage.start(Actor::mourn(foe));
    stage.destroy(foe);
    assert_eq!(run(&mut stage, 4), NOTHING);
    clone.emit(&mut stage, 3);
    assert_eq!(run(&mut stage, 1), ["3@5", "mourner dropped"]);
    stage.start(Actor::hear(clone.clone()));
    assert_eq!(run(&mut stage, 3), NOTHING);
    drop(clone);
    assert_eq!(run(&mut stage, 3), ["IGX-2224@10"]);
}

#[test]
fn the_waiters_own_clones_do_not_keep_them_waiting() {
    let mut stage = Stage::new();
    let foes = [foe(&mut stage), foe(&mut stage)];
    let [a, b] = foes.map(|foe| died(&stage, foe).clone());
    stage.start(Actor::hear(a.clone()));
    let (first, both) = (a.clone(), vec![a.clone(), b]);
    stage.start(coroutine!(move || _ = yield first.next()));
    coroutine!(
        fn through_a_sub_coroutine(_this: &mut Actor, _cx: &mut Ctx, signal: Signal<i32>) {
            yield Actor::hear(signal.clone());
        }
    );
    stage.start(through_a_sub_coroutine(a));
    coroutine!(
        fn either(signals: Vec<Signal<i32>>) {
            let waits: Vec<_> = signals.iter().map(Signal::next).collect();
            yield first_of(waits);
        }
    );
    stage.start(either(both));
    // The second foe can still wake the last of them, which could then emit the first signal.
    stage.destroy(foes[0]);
    assert_eq!(run(&mut stage, 4), NOTHING);
    stage.destroy(foes[1]);
    assert_eq!(run(&mut stage, 3), ["IGX-2224@6"; 4]);
}

coroutine!(
    fn cycle(opened: Signal<i32>, closed: Signal<i32>) {
        loop {
            yield opened.next();
            yield closed.next();
        }
    }
);

#[test]
fn nor_do_the_clones_of_those_who_wait_for_another_dead_signal() {
    let mut stage = Stage::new();
    let foes = [foe(&mut stage), foe(&mut stage)];
    let [opened, closed] = foes.map(|foe| died(&stage, foe).clone());
    stage.start(cycle(opened.clone(), closed.clone()));
    opened.emit(&mut stage, 1);
    assert_eq!(run(&mut stage, 1), NOTHING);
    stage.start(cycle(opened, closed));
    // The first can still be woken, and could then emit what the second waits for.
    stage.destroy(foes[0]);
    assert_eq!(run(&mut stage, 3), NOTHING);
    stage.destroy(foes[1]);
    assert_eq!(run(&mut stage, 3), ["IGX-2224@6"; 2]);
}

#[test]
fn a_clone_is_found_inside_other_values() {
    #[derive(Capture)]
    struct Target {
        signals: (u8, [Signal<i32>; 2]),
        plan: Plan,
    }
    #[derive(Capture)]
    enum Plan {
        Idle,
        Watch(std::collections::BTreeMap<u8, Option<Signal<i32>>>),
    }
    coroutine!(
        fn watch(target: Target) {
            for signal in target.signals.1.clone() {
                yield signal.next();
            }
        }
    );
    let mut stage = Stage::new();
    let foe = foe(&mut stage);
    let clone = |stage: &Stage| died(stage, foe).clone();
    for plan in [Plan::Idle, Plan::Watch([(1, Some(clone(&stage)))].into())] {
        let signals = (0, [clone(&stage), clone(&stage)]);
        stage.start(watch(Target { signals, plan }));
    }
    assert_eq!(run(&mut stage, 2), NOTHING);
    stage.destroy(foe);
    assert_eq!(run(&mut stage, 3), ["IGX-2224@4"; 2]);
}

#[test]
fn an_all_of_cannot_emit_its_clone_whatever_else_it_sleeps_on() {
    coroutine!(
        fn both(own: Signal<i32>, other: Source<i32>) {
            yield all_of((own.next(), other.clone().next()));
        }
    );
    let mut stage = Stage::new();
    let foe = foe(&mut stage);
    for other in [Source::event(), Source::from(&stage.script().hit)] {
        let own = died(&stage, foe).clone();
        stage.start(both(own, other));
    }
    assert_eq!(run(&mut stage, 2), NOTHING);
    stage.destroy(foe);
    assert_eq!(run(&mut stage, 3), ["IGX-2224@4"; 2]);
}

#[test]
fn a_holder_that_something_can_still_wake_keeps_the_waits_open() {
    coroutine!(
        fn relay(cx: &mut Ctx, from: Source<i32>, to: Signal<i32>) {
            if let Winner::First(value) = yield first_of((from.clone().next(), to.next())) {
                to.emit(cx, value);
            }
        }
    );
    coroutine!(
        fn beside_its_relay(this: &mut Actor, cx: &mut Ctx, own: Signal<i32>) {
            let (value, ()) = yield all_of((own.next(), relay(Source::event(), own.clone())));
            this.say(cx, value);
        }
    );
    coroutine!(
        fn after(cx: &mut Ctx, other: CoroutineHandle, own: Signal<i32>) {
            yield first_of((own.next(), other));
            yield wait_seconds(2.0 * DT);
            own.emit(cx, 6);
        }
    );
    let mut stage = Stage::new();
    stage.start(beside_its_relay(Signal::new()));
    let (signal, other) = (Signal::new(), stage.start(coroutine!(|| yield wait_seconds(2.0 * DT))));
    stage.start(Actor::hear(signal.clone()));
    stage.start(after(other, signal));
    assert_eq!(run(&mut stage, 6), ["6@5"]);
    stage.emit(5_i32);
    assert_eq!(run(&mut stage, 3), ["5@8"]);
}

#[test]
fn a_waiter_that_can_time_out_can_still_emit_its_clone() {
    let mut stage = Stage::new();
    let signal = Signal::new();
    stage.start(Actor::hear(signal.clone()));
    stage.start(coroutine!(move |cx| {
        yield first_of((signal.next(), wait_seconds(5.0 * DT)));
        signal.emit(cx, 4);
    }));
    assert_eq!(run(&mut stage, 8), ["4@6"]);
}

#[test]
fn in_first_of_the_others_go_on_until_none_can_end() {
    let mut stage = Stage::new();
    let [a, b] = [foe(&mut stage), foe(&mut stage)];
    stage.start(coroutine!(move |this: &mut Actor, cx| {
        let both = all_of((died(cx, a).next(), wait_seconds(60.0)));
        match yield first_of((Actor::mourn(a), both, wait_seconds(4.0 * DT))) {
            Winner::Third(()) => this.say(cx, "timeout"),
            _ => this.say(cx, "wrong"),
        }
    }));
    stage.start(coroutine!(move |cx| _ = yield first_of([died(cx, a).next(), died(cx, b).next()])));
    stage.destroy(a);
    assert_eq!(run(&mut stage, 5), ["mourner dropped", "timeout@4"]);
    stage.destroy(b);
    assert_eq!(run(&mut stage, 3), ["IGX-2224@7"]);
}

#[test]
fn all_of_stops_with_its_first_dead_member() {
    let mut stage = Stage::new();
    let foe = foe(&mut stage);
    stage.start(coroutine!(move |cx| _ = yield all_of((died(cx, foe).next(), wait_seconds(60.0)))));
    stage.destroy(foe);
    assert_eq!(run(&mut stage, 3), ["IGX-2224@2"]);
}

#[test]
fn every_way_to_lose_the_connection_ends_the_wait() {
    type Way = fn(&mut Stage, Entity) -> Source<i32>;
    type Loss = fn(&mut Stage, Entity);
    let destroy: Loss = |stage, foe| stage.destroy(foe);
    let of_foe: Way = |stage, foe| died(stage, foe).into();
    let cases: [(Way, Loss, &str); 5] = [
        (|_, foe| Source::about(foe), destroy, "IGX-2224@4"),
        (|stage, foe| stage.script().hit.owned_by(foe), destroy, "IGX-2224@4"),
        (
            of_foe,
            |stage, foe| stage.get_mut::<Foe>(foe).unwrap().died = Signal::new(),
            "IGX-2224@4",
        ),
        (of_foe, |stage, foe| _ = stage.remove::<Foe>(foe), "IGX-2224@4"),
        (of_foe, |stage, foe| stage.disconnect_all(died(stage, foe)), "IGX-2224@3"),
    ];
    for (way, lose, expected) in cases {
        let mut stage = Stage::new();
        let foe = foe(&mut stage);
        let source = way(&mut stage, foe);
        let again = source.clone();
        stage.start(coroutine!(move || _ = yield source.clone().next()));
        assert_eq!(run(&mut stage, 2), NOTHING);
        lose(&mut stage, foe);
        assert_eq!(run(&mut stage, 3), [expected]);

        // So does one that begins too late.
        stage.destroy_immediate(foe).unwrap();
        stage.start(coroutine!(move || _ = yield again.clone().next()));
        assert_eq!(run(&mut stage, 2).len(), 1);
        assert_eq!(stage.running_coroutines().count(), 0);
    }
}

#[test]
fn the_last_event_about_an_entity_arrives() {
    let mut stage = Stage::new();
    let foe = foe(&mut stage);
    stage.start(coroutine!(move |this: &mut Actor, cx| {
        yield Source::<EntityDestroyed>::about(foe).next();
        this.say(cx, "gone");
    }));
    stage.destroy(foe);
    assert_eq!(run(&mut stage, 3), ["gone@2"]);
}

#[test]
fn the_completion_of_a_stopped_tween_never_comes() {
    let mut stage = Stage::new();
    let entity = stage.entity;
    let tween = stage.tween(tween!(Transform.local_position.x => 1.0, 9.0).on(entity)).unwrap();
    stage.start(coroutine!(move |cx| _ = yield tween.completed(cx).next()));
    assert_eq!(run(&mut stage, 2), NOTHING);
    tween.stop(&mut stage);
    assert_eq!(run(&mut stage, 3), ["IGX-2224@4"]);
}

#[test]
fn connections_end_with_their_signal_whatever_snapshots_hold_it() {
    let mut app = App::builder().keep_history(10.0).build().unwrap();
    let foe = app.world_mut().spawn("Foe");
    app.world_mut().add(foe, Foe::default()).unwrap();
    let inner = Signal::<()>::new();
    let last = app.world().connect(inner.transient(), |_, ()| {});
    let first = app
        .world()
        .connect(died(app.world(), foe).transient(), move |world, _| inner.emit(world, ()));
    ignifx_tests::run(&mut app, 2);
    assert!(app.world().is_connected(first) && app.world().is_connected(last));
    app.world_mut().destroy(foe);
    ignifx_tests::run(&mut app, 1);
    assert!(!app.world().is_connected(first) && !app.world().is_connected(last));
}

#[test]
fn coroutines_that_wait_for_one_another_are_reported_unless_one_can_time_out() {
    coroutine!(
        fn wait_for_next(this: &mut Actor, cx: &mut Ctx, next: usize, times_out: bool) {
            yield;
            let next = cx.running_coroutines().nth(next).unwrap().handle;
            if times_out {
                yield first_of((next, wait_seconds(3.0 * DT)));
            } else {
                yield next;
            }
            this.say(cx, "on");
        }
    );
    for (times_out, expected) in [(false, ["IGX-2222@2", "on@2", "on@2"]), (true, ["on@4"; 3])] {
        let mut stage = Stage::new();
        (1..=3).for_each(|next| _ = stage.start(wait_for_next(next % 3, times_out && next == 2)));
        assert_eq!(run(&mut stage, 6), expected);
    }
}

#[test]
fn a_long_ring_is_found_among_many_watchers_and_a_long_queue_is_none() {
    coroutine!(
        fn join(cx: &mut Ctx, previous: usize) {
            yield;
            let previous = cx.running_coroutines().nth(previous).unwrap().handle;
            yield previous;
        }
    );
    for (head_waits_for, expected, left) in [(40, &["IGX-2222@2"][..], 1), (0, &[], 82)] {
        let mut stage = Stage::new();
        stage.start(coroutine!(|| yield wait_seconds(60.0)));
        let mut all = vec![stage.start(join(head_waits_for))];
        all.extend((1..40).map(|previous| stage.start(join(previous))));
        for handle in all.clone() {
            stage.start(coroutine!(move || yield handle));
        }
        stage.start(coroutine!(move || _ = yield all_of(all.clone())));
        assert_eq!(run(&mut stage, 4), expected);
        assert_eq!(stage.running_coroutines().count(), left);
    }
}
