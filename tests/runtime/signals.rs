//! Signals and typed events.

use std::cell::Cell;
use std::rc::Rc;

use ignifx::Source;
use ignifx::prelude::*;
use ignifx_tests::{Log, Probe, run};

fn fixture() -> (App, Log, Signal<i32>) {
    (App::headless(), Log::default(), Signal::new())
}

fn noting(log: &Log, name: &'static str) -> impl Fn(&mut World, &i32) + use<> {
    let log = log.clone();
    move |_, value| log.push(format!("{name} {value}"))
}

fn on_value(probe: &mut Probe, cx: &mut Ctx, value: &i32) {
    probe.note(cx, &format!("got {value}"));
}

#[test]
fn emit_calls_handlers_at_once_in_connection_order() {
    let (mut app, log, signal) = fixture();
    let world = app.world_mut();
    signal.emit(world, 0);
    world.connect(&signal, noting(&log, "a"));
    world.connect(&signal.clone(), noting(&log, "b"));
    world.connect(&Signal::new(), noting(&log, "another signal"));
    signal.emit(world, 1);
    assert_eq!(log.take(), ["a 1", "b 1"]);
}

#[test]
fn connections_can_be_counted_ended_twice_and_cleared() {
    let (mut app, log, signal) = fixture();
    let world = app.world_mut();
    let [a, b, _] = ["a", "b", "c"].map(|name| world.connect(&signal, noting(&log, name)));
    [a, a, Connection::default()].into_iter().for_each(|it| world.disconnect(it));
    assert_eq!(
        (world.connection_count(&signal), world.is_connected(a), world.is_connected(b)),
        (2, false, true)
    );
    signal.emit(world, 1);
    world.disconnect_all(&signal);
    signal.emit(world, 2);
    assert_eq!(
        (log.take(), world.connection_count(&signal)),
        (vec!["b 1".into(), "c 1".into()], 0)
    );
}

#[test]
fn a_handler_connected_twice_runs_twice_and_is_removed_earliest_first() {
    let (mut app, log, signal) = fixture();
    let world = app.world_mut();
    let (_, probe) = log.spawn(world, "p");
    let connect = |this: &mut Probe, cx: &mut Ctx| this.connect(cx, &signal, on_value);
    let [first, second] = [(); 2].map(|()| probe.ask(world, connect).unwrap());
    signal.emit(world, 1);
    probe.ask(world, |this, cx| this.disconnect(cx, &signal, on_value)).unwrap();
    signal.emit(world, 2);
    assert_eq!(log.take()[1..], ["p.got 1", "p.got 1", "p.got 2"]);
    assert!(!world.is_connected(first) && world.is_connected(second));
}

#[test]
fn a_once_connection_gets_one_value() {
    let (mut app, log, signal) = fixture();
    app.world().connect(signal.once(), noting(&log, "a"));
    (1..3).for_each(|value| signal.emit(app.world_mut(), value));
    assert_eq!(log.take(), ["a 1"]);
}

#[test]
fn a_handler_connected_during_an_emit_waits_for_the_next() {
    let (mut app, log, signal) = fixture();
    let (inner_signal, inner_log) = (signal.clone(), log.clone());
    app.world().connect(signal.once(), move |world, _| {
        _ = world.connect(&inner_signal, noting(&inner_log, "new"))
    });
    (1..3).for_each(|value| signal.emit(app.world_mut(), value));
    assert_eq!(log.take(), ["new 2"]);
}

#[test]
fn a_handler_disconnected_before_its_turn_is_not_called() {
    let (mut app, log, signal) = fixture();
    let world = app.world_mut();
    let doomed = Rc::new(Cell::new([Connection::default(); 2]));
    let targets = doomed.clone();
    let itself = world.connect(&signal, move |world, _| {
        targets.get().into_iter().for_each(|it| world.disconnect(it))
    });
    doomed.set([itself, world.connect(&signal, noting(&log, "disconnected"))]);
    world.connect(&signal, noting(&log, "spared"));
    let same = signal.clone();
    world.connect(&signal, move |world, _| world.disconnect_all(&same));
    world.connect(&signal, noting(&log, "cleared"));
    signal.emit(world, 1);
    assert_eq!(log.take(), ["spared 1"]);
}

#[test]
fn an_inner_emit_finishes_before_the_outer_goes_on() {
    let (mut app, log, signal) = fixture();
    let (world, same) = (app.world_mut(), signal.clone());
    world.connect(&signal, noting(&log, "a"));
    world.connect(&signal, move |world, &value| {
        if value == 1 {
            same.emit(world, 2);
        }
    });
    world.connect(&signal, noting(&log, "b"));
    signal.emit(world, 1);
    assert_eq!(log.take(), ["a 1", "a 2", "b 2", "b 1"]);
}

#[test]
fn an_owned_connection_ends_at_the_flush_and_a_destroyed_owner_connects_nothing() {
    let (mut app, log, signal) = fixture();
    let world = app.world_mut();
    let (owner, component) = Log::default().spawn(world, "Owner");
    world.connect(signal.owned_by(owner), noting(&log, "entity"));
    world.connect(signal.owned_by(component), noting(&log, "component"));
    world.destroy(owner);
    let late = world.connect(signal.owned_by(owner), noting(&log, "late"));
    assert!(!world.is_connected(late));
    signal.emit(world, 1);
    run(&mut app, 1);
    signal.emit(app.world_mut(), 2);
    assert_eq!(log.take(), ["entity 1", "component 1"]);
    assert_eq!(app.world().connection_count(&signal), 0);
}

#[test]
fn deferred_deliveries_open_the_next_frame_first_in_first_out() {
    let (mut app, log, signal) = fixture();
    let (world, same) = (app.world_mut(), signal.clone());
    world.connect(signal.deferred(), noting(&log, "a"));
    world.connect(signal.deferred().once(), move |world, _| same.emit(world, 3));
    (1..3).for_each(|value| signal.emit(world, value));
    assert_eq!(log.take(), [""; 0]);
    run(&mut app, 1);
    assert_eq!(log.take(), ["a 1", "a 2"]);
    run(&mut app, 1);
    assert_eq!(log.take(), ["a 3"]);
}

#[test]
fn disconnecting_cancels_a_queued_delivery_but_a_deferred_once_arrives() {
    let (mut app, log, signal) = fixture();
    let world = app.world_mut();
    let cancelled = world.connect(signal.deferred(), noting(&log, "cancelled"));
    world.connect(signal.deferred().once(), noting(&log, "once"));
    signal.emit(world, 1);
    world.disconnect(cancelled);
    assert_eq!(world.connection_count(&signal), 0);
    drop(signal);
    run(&mut app, 1);
    assert_eq!(log.take(), ["once 1"]);
}

#[test]
fn a_failing_handler_is_reported_and_later_ones_run() {
    let (log, signal) = (Log::default(), Signal::new());
    let mut app = log.failures().build().unwrap();
    app.world().connect(&signal, |_, _| Err("no"));
    app.world().connect(&signal, noting(&log, "after"));
    signal.emit(app.world_mut(), 1);
    assert_eq!(log.take(), ["IGX-2000: a handler failed: no", "after 1"]);
}

#[test]
fn a_busy_script_gets_its_events_as_soon_as_it_returns() {
    let (mut app, log, _) = fixture();
    let inner = log.clone();
    let emitter = log.probe("a").once("update", move |cx| {
        inner.take();
        (1..3).for_each(|value| cx.emit(value));
        inner.push("returning");
    });
    for (_, probe) in [emitter.spawn(app.world_mut()), log.spawn(app.world_mut(), "b")] {
        probe.ask(app.world_mut(), |this, cx| this.subscribe(cx, on_value)).unwrap();
    }
    run(&mut app, 1);
    assert_eq!(
        log.take()[..6],
        ["b.got 1", "b.got 2", "returning", "a.got 1", "a.got 2", "b.update"]
    );
}

#[test]
fn a_subscription_goes_on_while_disabled_and_ends_with_its_script() {
    let (mut app, log, _) = fixture();
    let world = app.world_mut();
    let (_, probe) = log.spawn(world, "p");
    probe.ask(world, |this, cx| this.subscribe(cx, on_value)).unwrap();
    world.set_enabled(probe, false).unwrap();
    world.emit(1);
    world.emit("another type");
    world.destroy_component(probe);
    world.emit(2);
    run(&mut app, 1);
    assert_eq!(log.take_only(&["1", "2"]), ["p.got 1"]);
    assert_eq!(app.world().connection_count(Source::<i32>::event()), 0);
}

#[test]
fn handlers_of_dropped_signals_do_not_pile_up() {
    let (mut app, captured) = (App::headless(), Rc::new(()));
    for _ in 0..100 {
        let captured = captured.clone();
        app.world().connect(&Signal::<()>::new(), move |_, ()| _ = &captured);
    }
    run(&mut app, 1);
    assert_eq!(Rc::strong_count(&captured), 1);
}

#[test]
fn a_deferred_event_about_an_entity_outlives_it() {
    let (mut app, log, _) = fixture();
    let world = app.world_mut();
    let entity = world.spawn("Doomed");
    world.connect(Source::about(entity).deferred(), noting(&log, "died"));
    world.emit_about(entity, 1);
    world.destroy_immediate(entity).unwrap();
    run(&mut app, 1);
    assert_eq!(log.take(), ["died 1"]);
}

#[test]
fn a_panic_in_dropping_a_handler_does_not_escape_the_frame() {
    struct Brittle;
    impl Drop for Brittle {
        fn drop(&mut self) {
            panic!("in drop");
        }
    }
    let (mut app, _, signal) = fixture();
    let (owner, brittle) = (app.world_mut().spawn("Owner"), Brittle);
    app.world().connect(signal.owned_by(owner), move |_, _| _ = &brittle);
    app.world_mut().destroy(owner);
    let lines = ignifx_tests::logged(|| run(&mut app, 2));
    assert!(matches!(&lines[..], [line] if line.contains("in drop")), "{lines:?}");
}
