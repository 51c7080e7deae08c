//! `awake`, `on_enable` and `start`.

use ignifx::prelude::*;
use ignifx_tests::{Log, run};

#[test]
fn outside_a_callback_waking_waits_for_the_enable_flush() {
    let (mut app, log) = (App::headless(), Log::default());
    let (_, probe) = log.spawn(app.world_mut(), "a");
    assert_eq!(log.take(), ["a.on_attach"]);
    run(&mut app, 1);
    app.world_mut().set_enabled(probe, false).unwrap();
    log.take();
    app.world_mut().set_enabled(probe, true).unwrap();
    assert_eq!(log.take(), [""; 0]);
    run(&mut app, 1);
    assert_eq!(log.take()[0], "a.on_enable");
}

#[test]
fn every_awake_precedes_every_on_enable() {
    let (mut app, log) = (App::headless(), Log::default());
    log.spawn(app.world_mut(), "a");
    log.spawn(app.world_mut(), "b");
    run(&mut app, 1);
    assert_eq!(
        log.take_only(&["awake", "on_enable"]),
        ["a.awake", "b.awake", "a.on_enable", "b.on_enable"]
    );
}

#[test]
fn a_hierarchy_wakes_parents_first_however_it_was_built() {
    let (mut app, log) = (App::headless(), Log::default());
    let world = app.world_mut();
    let [grandchild, first, second, root] =
        ["grandchild", "first", "second", "root"].map(|name| log.spawn(world, name).0);
    world.add(root, log.probe("root again")).unwrap();
    for (child, parent) in [(grandchild, first), (first, root), (second, root)] {
        world.set_parent(child, Some(parent)).unwrap();
    }
    run(&mut app, 1);
    let expected =
        ["root", "root again", "first", "grandchild", "second"].map(|it| format!("{it}.awake"));
    assert_eq!(log.take_only(&["awake"]), expected);
}

#[test]
fn awake_and_start_run_once_and_the_switches_every_time() {
    let (mut app, log) = (App::headless(), Log::default());
    let (_, probe) = log.spawn(app.world_mut(), "a");
    for enabled in [true, false, true, false, true] {
        app.world_mut().set_enabled(probe, enabled).unwrap();
        run(&mut app, 1);
    }
    #[rustfmt::skip]
    assert_eq!(log.take_only(&["awake", "start", "able"]), [
        "a.awake", "a.on_enable", "a.start", "a.on_disable", "a.on_enable", "a.on_disable", "a.on_enable",
    ]);
}

#[test]
fn a_script_that_is_not_live_does_not_wake() {
    let (mut app, log) = (App::headless(), Log::default());
    let (_, disabled) = log.spawn(app.world_mut(), "disabled");
    let (inactive, _) = log.spawn(app.world_mut(), "inactive");
    app.world_mut().set_enabled(disabled, false).unwrap();
    app.world_mut().set_active(inactive, false).unwrap();
    run(&mut app, 2);
    assert_eq!(log.take(), ["disabled.on_attach", "inactive.on_attach"]);
    app.world_mut().set_enabled(disabled, true).unwrap();
    app.world_mut().set_active(inactive, true).unwrap();
    run(&mut app, 1);
    assert_eq!(log.take_only(&["awake"]), ["disabled.awake", "inactive.awake"]);
}

#[test]
fn a_queued_enable_that_is_taken_back_delivers_nothing() {
    let (mut app, log) = (App::headless(), Log::default());
    let (_, probe) = log.spawn(app.world_mut(), "a");
    run(&mut app, 1);
    app.world_mut().set_enabled(probe, false).unwrap();
    log.take();
    app.world_mut().set_enabled(probe, true).unwrap();
    app.world_mut().set_enabled(probe, false).unwrap();
    run(&mut app, 1);
    assert_eq!(log.take(), [""; 0]);
}

#[test]
fn fixed_update_may_precede_start_but_update_never_does() {
    let (mut app, log) = (App::headless(), Log::default());
    log.spawn(app.world_mut(), "a");
    run(&mut app, 1);
    assert_eq!(
        log.take_only(&["update", "start"]),
        ["a.fixed_update", "a.start", "a.update", "a.late_update"]
    );
}

#[test]
fn a_script_that_misses_the_start_flush_keeps_its_claim() {
    let (mut app, log) = (App::headless(), Log::default());
    let (_, probe) =
        log.probe("a").once("fixed_update", |cx| cx.disable_self()).spawn(app.world_mut());
    run(&mut app, 2);
    assert_eq!(log.take_only(&["start"]), [""; 0]);
    app.world_mut().set_enabled(probe, true).unwrap();
    run(&mut app, 2);
    assert_eq!(log.take_only(&["start"]), ["a.start"]);
}

#[test]
fn inside_a_callback_adding_and_enabling_wake_at_once() {
    let (mut app, log) = (App::headless(), Log::default());
    let inner = log.clone();
    let host = log.probe("host").once("update", move |cx| {
        inner.take();
        let (_, probe) = inner.spawn(cx, "new");
        cx.set_enabled(probe, false).unwrap();
        cx.set_enabled(probe, true).unwrap();
        inner.push("returned");
    });
    host.spawn(app.world_mut());
    run(&mut app, 1);
    #[rustfmt::skip]
    assert_eq!(log.take(), [
        "new.on_attach", "new.awake", "new.on_enable", "new.on_disable", "new.on_enable", "returned",
        "host.late_update",
    ]);
}

#[test]
fn a_script_added_in_a_callback_starts_at_the_next_start_flush() {
    let frames = ["awake", "fixed_update", "start", "update", "late_update"].map(|callback| {
        let (mut app, log) = (App::headless(), Log::default());
        let inner = log.clone();
        let new =
            Log::default().probe("new").on("start", move |cx| inner.push(cx.time().frame_count()));
        Log::default().probe("host").once(callback, |cx| _ = new.spawn(cx)).spawn(app.world_mut());
        run(&mut app, 3);
        log.take().concat()
    });
    assert_eq!(frames, ["1", "1", "2", "2", "2"]);
}

#[test]
fn a_script_disabled_in_its_own_awake_gets_nothing_more_until_enabled() {
    let (mut app, log) = (App::headless(), Log::default());
    let (_, probe) = log.probe("a").on("awake", |cx| cx.disable_self()).spawn(app.world_mut());
    run(&mut app, 2);
    assert_eq!(log.take(), ["a.on_attach", "a.awake"]);
    app.world_mut().set_enabled(probe, true).unwrap();
    app.step(0.0).unwrap();
    assert_eq!(log.take(), ["a.on_enable", "a.start", "a.update", "a.late_update"]);
}

#[test]
fn on_attach_runs_during_the_add_even_on_an_inactive_entity() {
    let (mut app, log) = (App::headless(), Log::default());
    let entity = app.world_mut().spawn("Off");
    app.world_mut().set_active(entity, false).unwrap();
    app.world_mut().add(entity, log.probe("a")).unwrap();
    assert_eq!(log.take(), ["a.on_attach"]);
}
