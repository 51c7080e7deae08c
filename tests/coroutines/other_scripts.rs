//! Starting and awaiting the coroutine of another script.

use ignifx::prelude::*;
use ignifx_tests::code;

use crate::stage::*;

#[script]
struct Door {
    swings: u32,
}

#[script]
impl Door {
    coroutine!(
        fn open(&mut self, cx: &mut Ctx, frames: u32) -> String {
            for _ in 0..frames {
                yield;
            }
            self.swings += 1;
            format!("{} opened", cx.entity_name())
        }
    );

    coroutine!(
        fn lift(&mut self) {
            yield tween!(Transform.local_position.y => 2.0, 0.001);
            self.swings += 1;
        }
    );

    coroutine!(
        fn jam(&mut self) -> Result {
            yield;
            Err("jammed")?
        }
    );

    coroutine!(
        fn break_down(&mut self) {
            yield;
            panic!("hinges");
        }
    );

    coroutine!(
        fn call_back(&mut self, cx: &mut Ctx, actor: Entity, frames: u32) {
            for _ in 0..frames {
                yield;
            }
            yield Actor::count(0).on(actor);
        }
    );
}

#[coroutines]
impl Actor {
    coroutine!(
        fn enter(&mut self, cx: &mut Ctx, door: Entity) {
            let news = yield Door::open(2).on(door);
            self.say(cx, news);
        }
    );
}

fn with_door() -> (Stage, Entity, ComponentRef<Door>) {
    let mut stage = Stage::new();
    let gate = stage.spawn("Gate");
    let door = stage.add(gate, Door::default()).unwrap();
    stage.run(1);
    (stage, gate, door)
}

#[test]
fn a_yielded_one_runs_as_its_own_script_and_gives_its_result() {
    let (mut stage, gate, door) = with_door();
    stage.start(Actor::enter(gate));
    assert_eq!(stage.run(3), ["Gate opened@3"]);
    stage.app.coroutines().start(coroutine!(move || yield Door::lift().on(door)));
    stage.start(coroutine!(move |_: &mut Actor, _| yield Door::lift().on(gate)));
    assert_eq!(stage.run(3), NOTHING);
    assert_eq!(door.get(&stage).unwrap().swings, 3);
    assert_eq!([gate, stage.entity].map(|it| stage.world_position(it).unwrap().y), [2.0, 0.0]);
}

#[test]
fn a_yielded_one_stops_with_its_caller_and_a_started_one_goes_on() {
    let (mut stage, gate, door) = with_door();
    stage.start(Actor::enter(gate)).stop(&mut stage);
    let watcher = stage.start(coroutine!(move |_: &mut Actor, cx| -> Result {
        yield cx.start_on::<Door>(gate, Door::lift())?;
        Ok(())
    }));
    watcher.stop(&mut stage);
    stage.start_on(door, Door::lift()).unwrap();
    assert_eq!(stage.run(4), NOTHING);
    assert_eq!(door.get(&stage).unwrap().swings, 2);
    let hero = stage.entity;
    assert_eq!(code(stage.start_on(hero, Door::lift())), 201);
    stage.destroy(gate);
    assert_eq!(code(stage.start_on(gate, Door::lift())), 101);
}

#[test]
fn a_missing_or_destroyed_script_fails_the_caller_unless_another_wait_can_end() {
    let (mut stage, gate, _) = with_door();
    stage.start(Actor::enter(stage.entity));
    stage.start(Actor::enter(gate));
    stage.start(coroutine!(move |this: &mut Actor, cx| {
        let winner = yield first_of((Door::open(1).on(gate), Actor::count(2)));
        this.say(cx, matches!(winner, Winner::Second(2)));
    }));
    stage.destroy(gate);
    let log = stage.run(3);
    let failed = "IGX-2225: Actor::enter on \"Hero\" failed: `Door::open` has no script to run on";
    assert!(log[0].starts_with(failed) && log[0].contains("\"Hero\" has no Door"), "{log:?}");
    assert!(log[1].starts_with(failed), "{log:?}");
    assert_eq!(log[2..], ["counted 2@3", "true@3"]);
}

#[test]
fn its_error_and_its_panic_name_its_script() {
    let (mut stage, gate, _) = with_door();
    stage.start(coroutine!(move |_: &mut Actor, _| {
        let _ = yield all_of((Door::jam().on(gate), wait_next_frame()));
        yield Door::break_down().on(gate);
    }));
    let log = stage.run(3);
    assert_eq!(log[0], "IGX-2000: Door::jam on \"Gate\" failed: jammed");
    assert!(log[1].contains("calling Door on \"Gate\": panicked") && log.len() == 2, "{log:?}");
}

#[test]
fn a_busy_script_is_waited_for_unless_it_waits_for_the_caller() {
    let (mut stage, gate, door) = with_door();
    let hero = stage.entity;
    door.try_ask(&mut stage, |_, cx| cx.start_on(hero, Actor::enter(cx.entity()))).unwrap();
    assert_eq!(stage.run(4), ["Gate opened@4"]);
    for frames in [0, 1] {
        stage.start(coroutine!(
            move |_: &mut Actor, _| yield Door::call_back(hero, frames).on(gate)
        ));
    }
    stage.start(coroutine!(move |_: &mut Actor, _| _ = yield Actor::count(0).on(hero)));
    let log = stage.run(2);
    assert!(log.len() == 3 && log.iter().all(|it| it.starts_with("IGX-2225")), "{log:?}");
}
