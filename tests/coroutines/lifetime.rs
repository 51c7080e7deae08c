//! Standing still, stopping and cancelling.

use ignifx::prelude::*;
use ignifx_tests::DT;

use crate::stage::{Actor, Counter, Farewell, NOTHING, Stage};

#[test]
fn on_a_script_that_is_not_live_nothing_runs_until_the_first_update_after() {
    let mut stage = Stage::new();
    stage.set_enabled(false);
    let handle = stage.start(Actor::chatter("a"));
    assert_eq!(stage.run(2), NOTHING);
    assert!(handle.is_running(&stage));
    stage.set_enabled(true);
    assert_eq!(stage.log.take(), NOTHING);
    assert_eq!(stage.run(2), ["a@3", "a@4"]);
}

#[test]
fn timers_stand_still_while_the_script_is_not_live() {
    let switches: [fn(&mut Stage, bool); 4] = [
        Stage::set_enabled,
        |stage, on| stage.app.world_mut().set_active(stage.entity, on).unwrap(),
        |stage, on| stage.app.coroutines().set_paused(stage.actor, !on),
        |stage, on| stage.coroutines().set_all_paused(!on),
    ];
    for switch in switches {
        let mut stage = Stage::new();
        let handle = stage.start(Actor::after(wait_seconds(5.0 * DT)));
        stage.start(Actor::after(wait_seconds_realtime(6.0 * DT)));
        stage.run(3);
        switch(&mut stage, false);
        stage.start(Actor::after(wait_seconds(3.0 * DT)));
        assert_eq!(stage.run(10), NOTHING);
        assert!(handle.info(&stage).unwrap().is_paused);
        switch(&mut stage, true);
        assert_eq!(stage.run(10), ["woke@15", "woke@16", "woke@17"]);
    }
}

#[test]
fn a_coroutine_that_disables_its_script_waits_from_when_it_is_enabled() {
    let mut stage = Stage::new();
    stage.start(coroutine!(|this: &mut Actor, cx| {
        yield;
        cx.disable_self();
        yield wait_seconds(2.0 * DT);
        this.say(cx, "woke");
    }));
    assert_eq!(stage.run(5), NOTHING);
    stage.set_enabled(true);
    assert_eq!(stage.run(5), ["woke@7"]);
}

#[test]
fn an_option_keeps_it_going_while_the_script_is_disabled() {
    let mut stage = Stage::new();
    stage.set_enabled(false);
    stage.start(Actor::chatter("a").even_when_disabled());
    assert_eq!(stage.run(1), ["a@0", "a@1"]);
}

#[test]
fn destroying_the_script_or_its_entity_cancels_at_once_and_drops_in_the_flush() {
    let ways: [fn(&mut Stage); 2] = [
        |stage| stage.app.world_mut().destroy(stage.entity),
        |stage| stage.app.world_mut().destroy_component(stage.actor),
    ];
    for destroy in ways {
        let mut stage = Stage::new();
        let handle = stage.start(Actor::chatter("a").even_when_disabled());
        destroy(&mut stage);
        assert!(handle.is_done(&stage));
        assert_eq!(stage.log.take(), ["a@0"]);
        assert_eq!(stage.run(2), ["a dropped"]);
        let refused = stage.app.coroutines().start_on(stage.actor, Actor::chatter("b"));
        assert_eq!(ignifx_tests::code(refused), 101);
    }
}

#[test]
fn unloading_the_scene_cancels() {
    let mut stage = Stage::new();
    let (scene, entity) = (stage.create_scene("Level"), stage.entity);
    stage.move_to_scene(entity, scene).unwrap();
    stage.start(Actor::chatter("a"));
    stage.unload_scene(scene).unwrap();
    assert_eq!(stage.run(2), ["a@0", "a dropped"]);
}

#[test]
fn shutting_down_cancels_those_of_scripts_and_of_the_app() {
    let mut stage = Stage::new();
    stage.start(Actor::chatter("a"));
    let log = stage.log.clone();
    stage.coroutines().start(coroutine!(move || {
        let _farewell = Farewell(log.clone(), "app");
        yield wait_seconds(9.0);
    }));
    stage.app.shut_down().unwrap();
    assert_eq!(stage.log.take(), ["a@0", "a dropped", "app dropped"]);
}

#[test]
fn stopping_takes_effect_at_once_and_an_old_handle_names_nothing() {
    let mut stage = Stage::new();
    let first = stage.start(Actor::chatter("a"));
    first.stop(&mut stage);
    assert_eq!(stage.log.take(), ["a@0", "a dropped"]);
    let second = stage.start(Actor::chatter("b"));
    first.stop(&mut stage);
    CoroutineHandle::default().stop(&mut stage);
    assert!(first.is_done(&stage) && second.is_running(&stage) && first < second);
    assert_eq!(stage.run(1), ["b@0", "b@1"]);
}

#[test]
fn stopping_all_from_inside_spares_other_scripts_and_ends_at_the_next_yield() {
    let mut stage = Stage::new();
    let entity = stage.entity;
    let counter = stage.add(entity, Counter::default()).unwrap();
    let counting = coroutine!(|counter: &mut Counter, _| loop {
        yield;
        counter.count += 1;
    });
    stage.start(Actor::chatter("a"));
    stage.start(coroutine!(|this: &mut Actor, cx| {
        yield;
        cx.stop_all_coroutines();
        this.say(cx, "rest of the segment");
        yield Actor::chatter("never");
    }));
    stage.start(Actor::chatter("b"));
    stage.coroutines().start_on(counter, counting).unwrap();
    assert_eq!(
        stage.run(3),
        ["a@0", "b@0", "a@1", "a dropped", "b dropped", "rest of the segment@1"]
    );
    assert_eq!(stage.get::<Counter>(entity).unwrap().count, 3);
    stage.coroutines().stop_all();
    assert_eq!(stage.running_coroutines().count(), 0);
}

#[test]
fn a_parent_does_not_go_on_after_its_sub_coroutine_destroys_the_entity() {
    let mut stage = Stage::new();
    stage.start(coroutine!(|this: &mut Actor, cx| {
        yield coroutine!(|cx| {
            yield;
            cx.destroy_entity();
        });
        this.say(cx, "never");
    }));
    assert_eq!(stage.run(3), NOTHING);
}

#[test]
fn a_start_on_a_busy_script_begins_at_the_next_update() {
    let mut stage = Stage::new();
    let script = stage.actor;
    stage.cue(move |actor, cx| {
        cx.coroutines().start_on(script, Actor::chatter("a")).unwrap();
        actor.say(cx, "returned");
    });
    assert_eq!(stage.run(2), ["returned@1", "a@1", "a@2"]);
}

#[test]
fn a_signal_to_its_own_script_arrives_when_the_segment_ends() {
    let mut stage = Stage::new();
    stage.start(coroutine!(|this: &mut Actor, cx| {
        this.connect(cx, &this.hit, |this: &mut Actor, cx: &mut Ctx, damage: &i32| {
            this.say(cx, damage);
        });
        yield;
        this.hit.emit(cx, 5);
        this.say(cx, "emitted");
        yield;
        this.say(cx, "next");
    }));
    assert_eq!(stage.run(2), ["emitted@1", "5@1", "next@2"]);
}

#[test]
fn each_reports_its_name_and_the_line_it_waits_at() {
    const BASE: u32 = line!();
    coroutine!(
        fn patrol() {
            yield;
            yield idle();
        }
    );
    coroutine!(
        fn idle() {
            yield wait_seconds(9.0);
        }
    );
    let mut stage = Stage::new();
    let handle = stage.start(patrol());
    assert_eq!(handle.info(&stage).unwrap().site.line, Some(BASE + 3));
    stage.run(1);
    let [info] = &stage.running_coroutines().collect::<Vec<_>>()[..] else { panic!("one runs") };
    assert_eq!((info.handle, info.script), (handle, Some(stage.actor.id())));
    assert_eq!(info.site.to_string(), format!("patrol ({}:{})", file!(), BASE + 4));
    assert_eq!((info.inner[0].name, info.inner[0].line), ("idle", Some(BASE + 9)));
}

#[test]
fn each_keeps_its_own_script_when_others_of_the_type_come_and_go() {
    let mut stage = Stage::new();
    let start = |stage: &mut Stage, stride: u32| {
        let entity = stage.spawn("Counter");
        let counter = stage.add(entity, Counter::default()).unwrap();
        let counting = coroutine!(move |counter: &mut Counter, _| loop {
            yield;
            counter.count += stride;
        });
        stage.coroutines().start_on(counter, counting).unwrap();
        (entity, stride)
    };
    let mut counters: Vec<_> = (1..=3000).map(|stride| start(&mut stage, stride)).collect();
    stage.run(1);
    counters.drain(..2900).for_each(|(entity, _)| stage.destroy(entity));
    stage.run(2);
    let (newcomer, _) = start(&mut stage, 1);
    stage.run(2);
    for (entity, stride) in counters {
        assert_eq!(stage.get::<Counter>(entity).unwrap().count, 5 * stride);
    }
    assert_eq!(stage.get::<Counter>(newcomer).unwrap().count, 2);
}
