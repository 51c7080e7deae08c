//! `active`, `enabled`, and switching during a pass.

use ignifx::Source;
use ignifx::events::ActiveChanged;
use ignifx::prelude::*;
use ignifx_tests::{Log, run};

/// A started chain of probes, outermost first.
fn chain<const N: usize>(app: &mut App, log: &Log, names: [&str; N]) -> [Entity; N] {
    let entities = names.map(|name| log.spawn(app.world_mut(), name).0);
    for pair in entities.windows(2) {
        app.world_mut().set_parent(pair[1], Some(pair[0])).unwrap();
    }
    run(app, 1);
    log.take();
    entities
}

#[test]
fn on_disable_runs_within_the_call_that_causes_it() {
    let (mut app, log) = (App::headless(), Log::default());
    let [entity] = chain(&mut app, &log, ["a"]);
    app.world_mut().set_active(entity, false).unwrap();
    assert_eq!(log.take(), ["a.on_disable"]);
}

#[test]
fn a_script_that_disables_itself_is_told_when_its_callback_returns() {
    let (mut app, log) = (App::headless(), Log::default());
    let inner = log.clone();
    let probe = log.probe("a").on("update", move |cx| {
        inner.take();
        cx.deactivate_entity();
        inner.push("returning");
    });
    probe.spawn(app.world_mut());
    log.spawn(app.world_mut(), "b");
    run(&mut app, 1);
    assert_eq!(log.take(), ["returning", "a.on_disable", "b.update", "b.late_update"]);
}

#[test]
fn a_script_that_switches_itself_off_and_on_gets_both_callbacks() {
    let (mut app, log) = (App::headless(), Log::default());
    let probe = log.probe("a").on("update", |cx| {
        let me = cx.id();
        cx.set_enabled(me, false).and_then(|()| cx.set_enabled(me, true)).unwrap();
    });
    probe.spawn(app.world_mut());
    run(&mut app, 1);
    assert!(log.take().ends_with(
        &["a.update", "a.on_disable", "a.on_enable", "a.late_update"].map(String::from)
    ));
}

#[test]
fn writing_the_present_value_runs_no_callback() {
    let (mut app, log) = (App::headless(), Log::default());
    let [entity] = chain(&mut app, &log, ["a"]);
    let probe = app.world().component_ids(entity).next().unwrap();
    for value in [true, false] {
        for _ in 0..2 {
            app.world_mut().set_enabled(probe, value).unwrap();
            app.world_mut().set_active(entity, value).unwrap();
        }
        run(&mut app, 1);
    }
    assert_eq!(log.take_only(&["able"]), ["a.on_disable"]);
}

#[test]
fn a_script_disabled_or_destroyed_before_its_turn_is_skipped() {
    let (mut app, log) = (App::headless(), Log::default());
    let killer = log.probe("killer").on("update", |cx| {
        let [disabled, destroyed] = ["disabled", "destroyed"].map(|name| cx.find_by_name(name));
        cx.set_active(disabled, false).unwrap();
        cx.destroy(destroyed);
    });
    killer.spawn(app.world_mut());
    for name in ["disabled", "destroyed", "spared"] {
        log.spawn(app.world_mut(), name);
    }
    run(&mut app, 1);
    assert_eq!(log.take_only(&[".update"]), ["killer.update", "spared.update"]);
}

#[test]
fn a_script_that_becomes_live_during_a_pass_joins_the_next_in_its_place() {
    let (mut app, log) = (App::headless(), Log::default());
    let waker = log.probe("waker").on("update", |cx| {
        let sleeper = cx.find_by_name("sleeper");
        cx.set_active(sleeper, true).unwrap();
    });
    waker.spawn(app.world_mut());
    let (sleeper, _) = log.spawn(app.world_mut(), "sleeper");
    log.spawn(app.world_mut(), "last");
    run(&mut app, 1);
    app.world_mut().set_active(sleeper, false).unwrap();
    log.take();
    run(&mut app, 1);
    #[rustfmt::skip]
    assert_eq!(log.take_only(&[".update", "late_update"]), [
        "waker.update", "last.update", "waker.late_update", "sleeper.late_update", "last.late_update",
    ]);
}

#[test]
fn a_script_added_during_a_fixed_step_joins_the_next_step() {
    let (mut app, log) = (App::headless(), Log::default());
    let new = log.probe("new");
    log.probe("host").once("fixed_update", |cx| _ = new.spawn(cx)).spawn(app.world_mut());
    app.step(2.0 / 60.0).unwrap();
    assert_eq!(
        log.take_only(&["fixed_update"]),
        ["host.fixed_update", "host.fixed_update", "new.fixed_update"]
    );
}

#[test]
fn an_ancestor_decides_activity_without_touching_the_flags_beneath() {
    let (mut app, log) = (App::headless(), Log::default());
    let [root, _, leaf] = chain(&mut app, &log, ["root", "middle", "leaf"]);
    app.world_mut().set_active(root, false).unwrap();
    let world = app.world();
    let probe = world.component_ids(leaf).next().unwrap();
    assert!(world.is_active(leaf) && world.is_enabled(probe));
    assert!(!world.is_active_in_hierarchy(leaf) && !world.is_live(probe));
}

#[test]
fn deactivation_goes_parents_first_and_reactivation_starts_nothing_again() {
    let (mut app, log) = (App::headless(), Log::default());
    let [root, ..] = chain(&mut app, &log, ["root", "leaf"]);
    app.world_mut().set_active(root, false).unwrap();
    assert_eq!(log.take(), ["root.on_disable", "leaf.on_disable"]);
    app.world_mut().set_active(root, true).unwrap();
    run(&mut app, 1);
    assert_eq!(log.take_only(&["able", "start", "awake"]), ["root.on_enable", "leaf.on_enable"]);
}

#[test]
fn reparenting_recomputes_activity_at_once() {
    let (mut app, log) = (App::headless(), Log::default());
    let [root, leaf] = chain(&mut app, &log, ["root", "leaf"]);
    let world = app.world_mut();
    let off = world.spawn("Off");
    world.set_active(off, false).unwrap();
    world.set_parent(root, Some(off)).unwrap();
    assert_eq!(log.take(), ["root.on_disable", "leaf.on_disable"]);
    assert!(!world.is_active_in_hierarchy(leaf));
    world.set_parent(leaf, None).unwrap();
    assert!(world.is_active_in_hierarchy(leaf));
}

#[test]
fn active_changed_is_about_the_entitys_own_flag() {
    let (mut app, log) = (App::headless(), Log::default());
    let [root, leaf] = chain(&mut app, &Log::default(), ["root", "leaf"]);
    let (world, seen) = (app.world_mut(), log.clone());
    world.connect(Source::about(leaf), move |_, event: &ActiveChanged| seen.push(event.active));
    world.set_active(root, false).unwrap();
    assert_eq!(log.take(), [""; 0]);
    world.set_active(leaf, false).unwrap();
    assert_eq!(log.take(), ["false"]);
}

#[test]
fn a_change_that_a_callback_undoes_is_not_announced_last() {
    let (mut app, log) = (App::headless(), Log::default());
    let stubborn = Log::default()
        .probe("a")
        .once("on_disable", |cx| cx.set_active(cx.entity(), true).unwrap());
    let (entity, _) = stubborn.spawn(app.world_mut());
    run(&mut app, 1);
    let seen = log.clone();
    app.world().connect(Source::about(entity), move |_, it: &ActiveChanged| seen.push(it.active));
    app.world_mut().set_active(entity, false).unwrap();
    assert_eq!(log.take(), ["true"]);
}
