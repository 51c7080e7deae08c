//! Destroying entities and components, and references to them.

use std::collections::BTreeMap;

use ignifx::Source;
use ignifx::events::{ComponentRemoved, EntityDestroyed};
use ignifx::prelude::*;
use ignifx_tests::{Log, Probe, code, run};

#[test]
fn destroy_marks_the_whole_subtree_at_once_and_leaves_it_readable_until_the_flush() {
    let (mut app, log) = (App::headless(), Log::default());
    let world = app.world_mut();
    let (root, _) = log.spawn(world, "root");
    let (child, probe) = log.spawn(world, "child");
    world.set_parent(child, Some(root)).unwrap();
    let uid = world.uid(child).unwrap();
    world.destroy(root);
    assert!(!world.is_alive(root) && !world.is_alive(child) && world.is_destroyed(probe));
    assert_eq!((world.find_by_uid(&uid), world.find::<Probe>(child)), (Some(child), Some(probe)));
    assert_eq!((world.name(child), world.query::<Probe>().count()), (Some("child"), 2));
    run(&mut app, 1);
    let world = app.world();
    assert_eq!(
        (world.find_by_uid(&uid), world.name(child), world.query::<Probe>().count()),
        (None, None, 0)
    );
}

#[test]
fn from_destroy_on_a_script_gets_only_its_teardown() {
    let after = |callback: &'static str| {
        let (mut app, log) = (App::headless(), Log::default());
        let inner = log.clone();
        let probe = log.probe("a").on(callback, move |cx| {
            inner.take();
            cx.destroy_entity();
        });
        probe.spawn(app.world_mut());
        run(&mut app, 2);
        log.take()
    };
    assert_eq!(after("awake"), ["a.on_destroy", "a.on_detach"]);
    for callback in ["on_enable", "fixed_update", "start", "update", "late_update"] {
        assert_eq!(after(callback), ["a.on_disable", "a.on_destroy", "a.on_detach"], "{callback}");
    }
}

#[test]
fn a_destroyed_entity_refuses_changes_but_takes_transform_writes() {
    let (mut app, log) = (App::headless(), Log::default());
    let (entity, probe) = log.spawn(app.world_mut(), "doomed");
    let other = app.world_mut().spawn("Other");
    app.world_mut().destroy(entity);
    app.world_mut().transform_mut(entity).unwrap().local_position.x = 1.0;
    for _flushed in [false, true] {
        let world = app.world_mut();
        let scene = world.active_scene();
        let codes = [
            code(world.add(entity, log.probe("late"))),
            code(world.set_parent(entity, Some(other))),
            code(world.set_parent(other, Some(entity))),
            code(world.build_entity().parent(entity).spawn()),
            code(world.set_sibling_index(entity, 0)),
            code(world.move_to_scene(entity, scene)),
            code(world.set_name(entity, "new")),
            code(world.set_active(entity, false)),
            code(world.set_layer(entity, 1)),
            code(world.set_static(entity, true)),
            code(world.set_enabled(probe, false)),
        ];
        assert_eq!(codes, [101; 11]);
        run(&mut app, 1);
    }
}

#[derive(Clone, Default, Field)]
struct Route {
    goal: EntityRef,
}

#[script]
struct Holder {
    #[field]
    direct: EntityRef,
    #[field]
    component: ComponentRef<Probe>,
    #[field]
    nested: BTreeMap<String, Vec<Route>>,
    log: Log,
}

#[script]
impl Holder {
    fn late_update(&self, cx: &Ctx) {
        let nested = self.nested["a"][0].goal.get(cx);
        let filled =
            [self.direct.get(cx).is_some(), self.component.get(cx).is_some(), nested.is_some()];
        self.log.push(format!("{filled:?}"));
    }

    fn on_destroy(&self, cx: &Ctx) {
        self.late_update(cx);
    }
}

#[test]
fn references_at_any_depth_are_empty_from_the_start_of_the_flush() {
    let (mut app, log) = (App::headless(), Log::default());
    let world = app.world_mut();
    let (target, component) = Log::default().spawn(world, "target");
    let [doomed, _survivor] = ["doomed", "survivor"].map(|name| {
        let nested = [("a".into(), vec![Route { goal: target.into() }])].into();
        let entity = world.spawn(name);
        world
            .add(entity, Holder { direct: target.into(), component, nested, log: log.clone() })
            .unwrap();
        entity
    });
    // The holder is torn down first, while its target is still there.
    world.destroy(doomed);
    world.destroy(target);
    run(&mut app, 1);
    Log::default().spawn(app.world_mut(), "takes the slots");
    run(&mut app, 1);
    assert_eq!(
        log.take(),
        ["[true, true, true]", "[false, false, false]", "[false, false, false]"]
    );
}

#[test]
fn teardown_has_on_disable_only_for_a_script_that_was_enabled() {
    let (mut app, log) = (App::headless(), Log::default());
    let (_, off) = log.spawn(app.world_mut(), "off");
    let (_, on) = log.spawn(app.world_mut(), "on");
    run(&mut app, 1);
    app.world_mut().set_enabled(off, false).unwrap();
    app.world_mut().destroy_component(off);
    app.world_mut().destroy_component(on);
    log.take();
    run(&mut app, 1);
    assert_eq!(
        log.take(),
        ["off.on_destroy", "off.on_detach", "on.on_disable", "on.on_destroy", "on.on_detach"]
    );
}

#[test]
fn children_are_torn_down_before_their_parent_and_components_in_attach_order() {
    let (mut app, log) = (App::headless(), Log::default());
    let world = app.world_mut();
    let (parent, _) = log.spawn(world, "a");
    world.add(parent, log.probe("b")).unwrap();
    let (child, _) = log.spawn(world, "child");
    world.set_parent(child, Some(parent)).unwrap();
    run(&mut app, 1);
    app.world_mut().destroy(parent);
    log.take();
    run(&mut app, 1);
    #[rustfmt::skip]
    assert_eq!(log.take(), [
        "child.on_disable", "child.on_destroy", "child.on_detach",
        "a.on_disable", "b.on_disable", "a.on_destroy", "b.on_destroy", "b.on_detach", "a.on_detach",
    ]);
}

#[test]
fn a_script_destroyed_before_waking_still_gets_on_destroy() {
    let (mut app, log) = (App::headless(), Log::default());
    let (entity, _) = log.spawn(app.world_mut(), "a");
    app.world_mut().destroy(entity);
    run(&mut app, 1);
    assert_eq!(log.take(), ["a.on_attach", "a.on_destroy", "a.on_detach"]);
}

#[test]
fn destroying_a_component_again_is_harmless_and_its_entity_lives_on() {
    let (mut app, log) = (App::headless(), Log::default());
    let (entity, probe) = log.spawn(app.world_mut(), "a");
    for _ in 0..2 {
        app.world_mut().destroy_component(probe);
        app.world_mut().destroy_component(probe);
        run(&mut app, 1);
    }
    assert_eq!(log.take_only(&["on_destroy"]), ["a.on_destroy"]);
    assert!(app.world().is_alive(entity));
}

#[test]
fn destruction_events_follow_on_destroy() {
    let (mut app, log) = (App::headless(), Log::default());
    let world = app.world_mut();
    let (entity, probe) = log.spawn(world, "a");
    let (removed, destroyed) = (log.clone(), log.clone());
    world.connect(Source::about(probe), move |_, event: &ComponentRemoved| {
        removed.push(format!("removed {}", event.component == probe.id()));
    });
    world.connect(Source::event(), move |world, event: &EntityDestroyed| {
        destroyed.push(format!("destroyed {}", world.name(event.entity).unwrap()));
    });
    world.destroy(entity);
    assert_eq!(log.take(), ["a.on_attach"]);
    run(&mut app, 1);
    assert_eq!(log.take(), ["a.on_destroy", "a.on_detach", "removed true", "destroyed a"]);
}

#[test]
fn destroy_immediate_finishes_one_teardown_and_is_refused_in_a_callback() {
    let (mut app, log) = (App::headless(), Log::default());
    let inner = log.clone();
    let probe = log.probe("now").on("update", move |cx| {
        let me = cx.entity();
        inner.push(code(cx.destroy_immediate(me)));
    });
    let (now, _) = probe.spawn(app.world_mut());
    let (later, _) = log.spawn(app.world_mut(), "later");
    run(&mut app, 1);
    assert!(log.take().contains(&"102".into()));
    app.world_mut().destroy(later);
    app.world_mut().destroy_immediate(now).unwrap();
    assert_eq!(log.take(), ["now.on_disable", "now.on_destroy", "now.on_detach"]);
    assert_eq!((app.world().name(now), app.world().name(later)), (None, Some("later")));
    run(&mut app, 1);
    assert_eq!(app.world().entity_count(), 0);
}

#[test]
fn what_teardown_destroys_goes_in_the_same_flush() {
    let (mut app, log) = (App::headless(), Log::default());
    let mut next = app.world_mut().spawn("End");
    for _ in 0..500 {
        next =
            log.probe("link").on("on_destroy", move |cx| cx.destroy(next)).spawn(app.world_mut()).0;
    }
    app.world_mut().destroy(next);
    run(&mut app, 1);
    assert_eq!(app.world().entity_count(), 0);
}

#[test]
fn dropping_the_app_tears_everything_down_in_reverse() {
    let (mut app, log) = (App::headless(), Log::default());
    let [parent, child, _] =
        ["parent", "child", "last"].map(|name| log.spawn(app.world_mut(), name).0);
    app.world_mut().set_parent(child, Some(parent)).unwrap();
    run(&mut app, 1);
    log.take();
    drop(app);
    let expected = ["last", "child", "parent"]
        .map(|name| ["on_disable", "on_destroy", "on_detach"].map(|it| format!("{name}.{it}")));
    assert_eq!(log.take(), expected.as_flattened());
}

#[test]
fn destroy_after_counts_scaled_time() {
    let mut app = App::builder().time_scale(0.5).build().unwrap();
    let probe = Log::default().probe("a").on("start", |cx| cx.destroy_after(0.5));
    let (entity, _) = probe.spawn(app.world_mut());
    run(&mut app, 60);
    assert!(app.world().is_alive(entity));
    run(&mut app, 1);
    assert_eq!(app.world().name(entity), None);
}

#[test]
fn a_delay_of_nan_is_reported_and_destroys_nothing() {
    let log = Log::default();
    let mut app = log.failures().build().unwrap();
    let probe = Log::default().probe("a").on("start", |cx| cx.destroy_after(f32::NAN));
    let (entity, _) = probe.spawn(app.world_mut());
    app.world_mut().destroy_in(entity, f32::NAN);
    run(&mut app, 2);
    let codes: Vec<_> = log.take().iter().map(|line| line[..8].to_owned()).collect();
    assert_eq!(codes, ["IGX-0108", "IGX-0108"]);
    assert!(app.world().is_alive(entity));
}
