//! The full order of each operation on the stack.

use ignifx_tests::{DT, Log, code};

use crate::cast::*;

#[test]
fn start_up_goes_from_the_app_systems_inwards_and_out_to_the_application() {
    let log = Log::default();
    let mut app = game(&log);
    assert_eq!(
        log.take(),
        ["App.create_systems", "AppSys.on_init", "App.on_init", "App.push_initial_state"]
    );
    let everyone = ["AppSys", "ASys", "AScript", "A", "App"];
    assert_eq!(
        events(&mut app),
        [inits("A"), each(&everyone, &["on_resumed", "on_foregrounded"])].concat()
    );
    app.step(DT).unwrap();
    assert_eq!(log.take(), each(&everyone, &["fixed_update", "update"]));
}

#[test]
fn shutdown_is_the_reverse_and_ends_covered_states_too() {
    let log = Log::default();
    let mut app = started(&log);
    app.world_mut().push_state(room("B"));
    events(&mut app);
    drop(app);
    let down =
        each(&["App", "B", "BScript", "BSys", "AppSys"], &["on_backgrounded", "on_suspended"]);
    let expected = [
        down,
        vec!["App.on_destroy".into()],
        ends("B"),
        ends("A"),
        vec!["AppSys.on_destroy".into()],
    ];
    assert_eq!(log.take(), expected.concat());
}

#[test]
fn push_then_pop() {
    let log = Log::default();
    let mut app = started(&log);
    app.world_mut().push_state(room("B"));
    assert_eq!((log.take().len(), app.world().state_depth()), (0, 1), "it waits for the frame");
    assert_eq!(events(&mut app), [sinks("A"), inits("B"), rises("B")].concat());
    app.world_mut().pop_state();
    assert_eq!(events(&mut app), [sinks("B"), ends("B"), rises("A")].concat());
    assert_eq!((app.world().entity_count(), app.world().scenes().count()), (1, 2));
}

#[test]
fn change_does_not_wake_the_state_beneath() {
    let mut app = started(&Log::default());
    app.world_mut().push_state(room("B"));
    events(&mut app);
    app.world_mut().change_state(room("C"));
    assert_eq!(events(&mut app), [sinks("B"), ends("B"), inits("C"), rises("C")].concat());
}

#[test]
fn of_several_pushes_those_between_get_only_init_and_are_never_suspended() {
    let mut app = started(&Log::default());
    ["B", "C"].into_iter().for_each(|name| app.world_mut().push_state(room(name)));
    assert_eq!(events(&mut app), [sinks("A"), inits("B"), inits("C"), rises("C")].concat());
    app.world_mut().clear_states();
    assert_eq!(events(&mut app), [sinks("C"), ends("C"), ends("B"), ends("A")].concat());
}

#[test]
fn pop_to_ends_everything_above_the_topmost_state_of_a_type() {
    let mut app = started(&Log::default());
    let world = app.world_mut();
    world.push_state(Lobby);
    world.push_state(room("B"));
    world.push_state(room("C"));
    events(&mut app);
    app.world_mut().pop_to_state::<Lobby>();
    assert_eq!(events(&mut app), [sinks("C"), ends("C"), ends("B")].concat());
    assert!(app.world().is_in_state::<Lobby>() && !app.world().is_in_state::<Room>());
    app.world_mut().pop_to_state::<Lobby>();
    assert_eq!((events(&mut app).len(), app.world().state_depth()), (0, 2));
}

#[test]
fn an_operation_that_cannot_be_applied_is_reported_and_changes_nothing() {
    let mut app = started(&Log::default());
    app.world_mut().pop_to_state::<Lobby>();
    app.world_mut().change_state(Room { size: -1, ..room("B") });
    let reports = events(&mut app);
    assert_eq!(reports[0], "IGX-2500: pop_to_state failed: Lobby is not on the state stack");
    assert!(
        reports.len() == 2 && reports[1].starts_with("IGX-0606: change_state failed: Room"),
        "{reports:?}"
    );
    (0..2).for_each(|_| app.world_mut().pop_state());
    app.world_mut().push_state(room("B"));
    let empty = vec!["IGX-2500: pop_state failed: the state stack is empty".into()];
    assert_eq!(events(&mut app), [sinks("A"), ends("A"), empty, inits("B"), rises("B")].concat());
}

#[test]
fn a_failure_in_any_event_is_reported_and_the_order_stands() {
    let mut app = started(&Log::default());
    hook(&mut app, |_, _, event| assert!(event.ends_with("update"), "broken"));
    app.world_mut().change_state(room("B"));
    let (reports, order): (Vec<_>, Vec<_>) =
        events(&mut app).into_iter().partition(|it| it.starts_with("IGX-2001"));
    assert_eq!(order, [sinks("A"), ends("A"), inits("B"), rises("B")].concat());
    assert_eq!(reports.len(), order.len());
}

#[test]
fn an_operation_from_inside_an_event_follows_in_the_same_frame() {
    let mut app = started(&Log::default());
    hook(&mut app, |cx, name, event| match (name, event) {
        ("B", "on_init") => cx.push_state(room("C")),
        ("C", "on_foregrounded") => cx.pop_state(),
        _ => {}
    });
    app.world_mut().push_state(room("B"));
    let expected =
        [sinks("A"), inits("B"), inits("C"), rises("C"), sinks("C"), ends("C"), rises("B")];
    assert_eq!(events(&mut app), expected.concat());
}

#[test]
fn states_that_change_to_one_another_without_end_do_not_hang() {
    let mut app = started(&Log::default());
    hook(&mut app, |cx, name, event| {
        if (name, event) == ("B", "on_init") {
            cx.change_state(room("B"));
        }
    });
    app.world_mut().push_state(room("B"));
    assert!(events(&mut app).last().unwrap().starts_with("IGX-2504"));
    assert_eq!(app.world().state_depth(), 2);
}

#[test]
fn states_and_systems_are_not_entities_to_be_found_added_or_destroyed() {
    let mut app = started(&Log::default());
    let world = app.world_mut();
    let state = world.single_ref::<Room>().unwrap();
    let (carrier, other) = (state.entity(world).unwrap(), world.spawn("Other"));
    assert!(world.entities().all(|entity| entity != carrier));
    assert_eq!(code(world.add(other, Lobby)), 2503);
    assert_eq!(code(world.create_system(Service::default())), 2501);
    assert_eq!(
        [code(world.set_parent(carrier, Some(other))), code(world.destroy_immediate(carrier))],
        [2502; 2]
    );
    world.destroy(carrier);
    world.destroy_component(state);
    assert!(matches!(&events(&mut app)[..], [a, b] if a.starts_with("IGX-2502") && a == b));
    assert!(app.world().is_in_state::<Room>());
}

#[test]
fn a_script_destroyed_in_a_transition_still_goes_down_in_its_turn() {
    let mut app = started(&Log::default());
    hook(&mut app, |cx, name, event| {
        if (name, event) == ("A", "on_backgrounded") {
            cx.destroy(cx.find_by_name("AScript"));
        }
    });
    app.world_mut().push_state(room("B"));
    assert_eq!(events(&mut app)[..6], sinks("A"));
}
