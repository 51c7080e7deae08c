//! Conditions, other coroutines, promises, signals, and waits of a game's own.

use ignifx::Source;
use ignifx::coroutine::{Progress, Wait, WaitCtx};
use ignifx::prelude::*;
use ignifx_tests::Log;

use crate::stage::{Actor, NOTHING, Stage};

#[test]
fn a_condition_is_tested_once_per_update_with_the_script_and_the_locals() {
    let mut stage = Stage::new();
    stage.start(coroutine!(|this: &mut Actor, cx| {
        let (limit, mut tests) = (String::from("50"), 0);
        yield wait_until(|| {
            tests += 1;
            this.hp.to_string() == limit
        });
        this.say(cx, format!("until {tests}"));
        yield wait_while(|| cx.time().frame_count() < 7);
        this.say(cx, "while");
        yield wait_until(|| true);
        this.say(cx, "already");
    }));
    assert_eq!(stage.run(3), NOTHING);
    stage.script().hp = 50;
    assert_eq!(stage.run(6), ["until 4@4", "while@7", "already@8"]);
}

#[test]
fn waiting_on_a_handle_ends_in_the_same_update_whichever_started_first() {
    coroutine!(
        fn follow(this: &mut Actor, cx: &mut Ctx, name: &'static str, other: CoroutineHandle) {
            yield other;
            this.say(cx, name);
        }
    );
    let mut stage = Stage::new();
    let parent = stage.start(coroutine!(|this: &mut Actor, cx| {
        let child = this.start_coroutine(cx, Actor::after(wait_seconds(0.05)));
        yield child;
        this.say(cx, "earlier");
    }));
    let later = stage.start(follow("later", parent));
    stage.start(follow("last", later));
    assert_eq!(stage.run(5), ["woke@3", "earlier@3", "later@3", "last@3"]);

    stage.start(follow("done already", parent));
    let stopped = stage.start(Actor::after(wait_seconds(9.0)));
    stage.start(follow("stopped", stopped));
    assert_eq!(stage.run(3), ["done already@6"]);
    stopped.stop(&mut stage);
    assert_eq!(stage.run(1), ["stopped@9"]);
}

#[test]
fn a_sub_coroutine_costs_no_frame_and_gives_its_value() {
    let mut stage = Stage::new();
    stage.start(coroutine!(|this: &mut Actor, cx| {
        let sum = (yield Actor::count(0)) + (yield Actor::count(2));
        this.say(cx, sum);
    }));
    assert_eq!(stage.run(3), ["counted 0@0", "counted 2@2", "2@2"]);
}

#[test]
fn a_promise_delivers_at_the_next_update_from_any_thread() {
    let mut stage = Stage::new();
    let mut resolvers = Vec::new();
    for _ in 0..3 {
        let (pending, resolver) = promise::<u32>();
        stage.start(report(pending));
        resolvers.push(resolver);
    }
    assert_eq!(stage.run(2), NOTHING);
    let settle = move || {
        resolvers.remove(0).resolve(7);
        resolvers.remove(0).reject("no route");
    };
    std::thread::spawn(settle).join().unwrap();
    assert_eq!(stage.log.take(), NOTHING);
    assert_eq!(stage.run(1), ["Ok(7)@3", "Err(IGX-2000)@3", "Err(IGX-2221)@3"]);
}

coroutine!(
    fn report(this: &mut Actor, cx: &mut Ctx, pending: ignifx::coroutine::Promise<u32>) {
        let result = yield pending;
        this.say(cx, format!("{:?}", result.map_err(|error| error.code())));
    }
);

#[test]
fn a_result_that_comes_after_the_script_is_gone_is_discarded() {
    let mut stage = Stage::new();
    let (pending, resolver) = promise();
    stage.start(report(pending));
    let entity = stage.entity;
    stage.destroy(entity);
    stage.run(1);
    resolver.resolve(1);
    assert_eq!(stage.run(2), NOTHING);
}

#[test]
fn a_signal_gives_the_first_value_after_the_yield() {
    let mut stage = Stage::new();
    let hit = stage.script().hit.clone();
    hit.emit(&mut stage, 1);
    let waiter = stage.start(coroutine!(|this: &mut Actor, cx| loop {
        let damage = yield this.hit.next();
        this.say(cx, damage);
    }));
    assert_eq!(stage.run(2), NOTHING);
    stage.cue(|actor, cx| [2, 3].into_iter().for_each(|damage| actor.hit.emit(cx, damage)));
    assert_eq!(stage.run(3), ["2@3"]);
    assert_eq!(stage.connection_count(&hit), 1);
    waiter.stop(&mut stage);
    assert_eq!(stage.connection_count(&hit), 0);
}

#[test]
fn an_event_that_comes_during_a_standstill_is_kept() {
    #[derive(Clone)]
    struct Bell(u8);
    let mut stage = Stage::new();
    stage.start(coroutine!(|this: &mut Actor, cx| {
        let Bell(strokes) = yield Source::event().next();
        this.say(cx, strokes);
    }));
    stage.set_enabled(false);
    stage.emit(Bell(12));
    assert_eq!(stage.run(2), NOTHING);
    stage.set_enabled(true);
    assert_eq!(stage.run(1), ["12@3"]);
}

#[test]
fn a_wait_that_sleeps_is_asked_again_only_when_woken() {
    struct Sleeper(Log);
    impl Wait for Sleeper {
        type Output = ();

        fn begin(&mut self, _: &mut WaitCtx) {
            self.0.push("begin");
        }

        fn poll(&mut self, cx: &mut WaitCtx) -> Progress<()> {
            self.0.push(format!("poll@{}", cx.time().frame_count()));
            Progress::Asleep
        }

        fn cancel(&mut self, _: &mut World) {
            self.0.push("cancel");
        }
    }
    let mut stage = Stage::new();
    let sleeper = stage.start(coroutine!(|this: &mut Actor, _| yield Sleeper(this.log.clone())));
    assert_eq!(stage.run(5), ["begin", "poll@1"]);
    stage.wake_coroutine(sleeper);
    stage.wake_coroutine(sleeper);
    assert_eq!(stage.run(5), ["poll@6"]);
    sleeper.stop(&mut stage);
    assert_eq!(stage.run(1), ["cancel"]);
}
