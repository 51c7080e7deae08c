//! Making entities, the hierarchy, look-ups and scenes as containers.

use ignifx::Source;
use ignifx::events::{ChildAdded, ChildRemoved, EntityCreated, ParentChanged};
use ignifx::prelude::*;
use ignifx_tests::{Log, code, run};

pub fn child_of(world: &mut World, parent: Entity, name: &str) -> Entity {
    world.build_entity().name(name).parent(parent).spawn().unwrap()
}

#[test]
fn a_new_entity_has_its_defaults_and_is_announced() {
    let (mut app, log) = (App::headless(), Log::default());
    let (world, seen) = (app.world_mut(), log.clone());
    world.connect(Source::event(), move |world, it: &EntityCreated| {
        seen.push(world.name(it.entity).unwrap())
    });
    let level = world.create_scene("level");
    world.set_active_scene(level).unwrap();
    let entity = world.build_entity().spawn().unwrap();
    assert!(world.is_active(entity) && !world.is_static(entity));
    assert_eq!(
        (world.layer(entity), world.parent(entity), world.scene_of(entity)),
        (Some(0), None, Some(level))
    );
    assert_eq!(world.transform(entity), Some(&Transform::IDENTITY));
    world.set_active_scene(world.default_scene()).unwrap();
    let child = child_of(world, entity, "Entity");
    assert_eq!(world.scene_of(child), Some(level));
    assert_eq!(log.take(), ["Entity", "Entity"]);
}

#[test]
fn a_uid_is_a_lasting_ulid_unless_a_free_one_is_asked_for() {
    let mut app = App::headless();
    let world = app.world_mut();
    let [first, second] = [(); 2].map(|()| world.build_entity().uid("door").spawn().unwrap());
    assert_eq!(world.uid(first).as_deref(), Some("door"));
    let uid = world.uid(second).unwrap();
    assert!(
        uid.len() == 26 && uid.chars().all(|it| "0123456789ABCDEFGHJKMNPQRSTVWXYZ".contains(it)),
        "{uid}"
    );
    assert_eq!((world.uid(second), world.find_by_uid(&uid)), (Some(uid.clone()), Some(second)));
}

#[test]
fn a_generated_uid_gives_way_to_one_from_an_earlier_run() {
    let mut earlier = App::headless();
    let saved = earlier.world_mut().spawn("Saved");
    let uid = earlier.world().uid(saved).unwrap();
    let mut app = App::headless();
    let world = app.world_mut();
    let fresh = world.spawn("Fresh");
    let loaded = world.build_entity().uid(uid.clone()).spawn().unwrap();
    assert_ne!(world.uid(fresh), Some(uid.clone()));
    assert_eq!(world.find_by_uid(&uid), Some(loaded));
}

#[test]
fn an_old_handle_never_names_the_entity_that_takes_its_slot() {
    let mut app = App::headless();
    let world = app.world_mut();
    let (old, probe) = Log::default().spawn(world, "old");
    world.destroy_immediate(old).unwrap();
    let (new, _) = Log::default().spawn(world, "new");
    world.destroy(old);
    world.destroy_component(probe);
    assert!(world.is_alive(new) && !world.is_alive(old) && world.has::<ignifx_tests::Probe>(new));
    assert!(
        world.transform(old).is_none() && world.uid(old).is_none() && probe.get(world).is_none()
    );
    assert_eq!((world.children(old).count(), world.component_ids(old).count()), (0, 0));
    assert_eq!(
        [code(world.pose(old)), code(world.reflect(probe)), code(world.add_tag(old, "x"))],
        [101; 3]
    );
}

#[test]
fn reparenting_appends_and_carries_the_subtree_into_the_parents_scene() {
    let mut app = App::headless();
    let world = app.world_mut();
    let level = world.create_scene("level");
    let parent = world.build_entity().scene(level).spawn().unwrap();
    let elder = child_of(world, parent, "Elder");
    let mover = world.spawn("Mover");
    let luggage = child_of(world, mover, "Luggage");
    world.set_parent(mover, Some(parent)).unwrap();
    world.set_parent(elder, Some(parent)).unwrap();
    assert!(world.children(parent).eq([elder, mover]));
    assert_eq!(world.scene_of(luggage), Some(level));
    world.set_parent(elder, None).unwrap();
    assert!(world.roots(level).eq([parent, elder]));
}

#[test]
fn a_parent_cycle_is_refused() {
    let mut app = App::headless();
    let world = app.world_mut();
    let root = world.spawn("Root");
    let child = child_of(world, root, "Child");
    let leaf = child_of(world, child, "Leaf");
    assert_eq!(code(world.set_parent(root, Some(root))), 306);
    let error = world.set_parent(root, Some(leaf)).unwrap_err();
    assert_eq!(
        error.to_string(),
        r#"IGX-0306: "Root" cannot be a child of "Leaf", which lies beneath it"#
    );
    assert!(world.ancestors(leaf).eq([child, root]));
}

#[test]
fn reparenting_signals_removed_then_added_then_changed() {
    let (mut app, log) = (App::headless(), Log::default());
    let world = app.world_mut();
    let [old, new] = ["Old", "New"].map(|name| world.spawn(name));
    let child = child_of(world, old, "Child");
    let [changed, added, removed] = [(); 3].map(|()| log.clone());
    world.connect(Source::about(child), move |_, _: &ParentChanged| changed.push("changed"));
    world.connect(Source::about(new), move |_, _: &ChildAdded| added.push("added"));
    world.connect(Source::about(old), move |_, _: &ChildRemoved| removed.push("removed"));
    world.set_parent(child, Some(new)).unwrap();
    world.set_parent(child, Some(new)).unwrap();
    assert_eq!(log.take(), ["removed", "added", "changed"]);
}

#[test]
fn a_sibling_index_is_the_final_position_and_is_clamped() {
    let mut app = App::headless();
    let world = app.world_mut();
    let [a, b, c] = ["a", "b", "c"].map(|name| world.spawn(name));
    for (entity, index, expected) in
        [(a, 1, [b, a, c]), (c, 0, [c, b, a]), (c, 99, [b, a, c]), (a, 1, [b, a, c])]
    {
        world.set_sibling_index(entity, index).unwrap();
        assert!(world.roots(world.default_scene()).eq(expected));
        assert_eq!(world.sibling_index(entity), Some(index.min(2)));
    }
}

#[test]
fn static_is_fixed_once_a_script_has_woken() {
    let mut app = App::headless();
    let (entity, _) = Log::default().spawn(app.world_mut(), "Rock");
    app.world_mut().set_static(entity, true).unwrap();
    run(&mut app, 1);
    assert_eq!(code(app.world_mut().set_static(entity, false)), 101);
    assert!(app.world().is_static(entity));
}

#[test]
fn paths_follow_names() {
    let mut app = App::headless();
    let world = app.world_mut();
    let [body, other] = ["Body", "Other"].map(|name| world.spawn(name));
    let arm = child_of(world, body, "Arm");
    let hand = child_of(world, arm, "Hand");
    let found = [
        (body, "Arm/Hand", hand),
        (hand, "../..", body),
        (body, "./Arm//Hand/", hand),
        (hand, "/Other", other),
        (arm, ".", arm),
    ];
    for (from, path, expected) in found {
        assert_eq!(world.find_path(from, path), Some(expected), "{path}");
    }
    for path in ["", "/", "Leg", "..", "../Other", "/.."] {
        assert_eq!(world.find_path(body, path), None, "{path}");
    }
}

#[test]
fn names_are_searched_depth_first() {
    let mut app = App::headless();
    let world = app.world_mut();
    let [root, shallow] = ["Root", "Coin"].map(|name| world.spawn(name));
    let bag = child_of(world, root, "Bag");
    let deep = child_of(world, bag, "Coin");
    assert_eq!((world.find_by_name("Coin"), world.find_by_name("Gem")), (Some(deep), None));
    assert!(world.find_all_by_name("Coin").eq([deep, shallow]));
    let is_coin = |&entity: &Entity| world.name(entity) == Some("Coin");
    assert_eq!(
        (world.descendants(root).find(is_coin), world.children(root).find(is_coin)),
        (Some(deep), None)
    );
}
