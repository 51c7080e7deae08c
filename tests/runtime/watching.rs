//! The change feed.

use ignifx::prelude::*;
use ignifx::{ComponentId, Watcher};
use ignifx_tests::code;

use crate::entities::child_of;

#[component]
struct Lamp {
    brightness: f32,
}

fn changed(world: &mut World, watcher: Watcher) -> Vec<ComponentId> {
    let mut changed = Vec::new();
    world.take_changed(watcher, &mut changed);
    changed
}

fn moved(world: &mut World, watcher: Watcher) -> Vec<(Entity, f32)> {
    let mut moved = Vec::new();
    world.take_moved(watcher, |entity, pose| moved.push((entity, pose.position().x)));
    moved
}

#[test]
fn each_way_to_change_a_component_is_reported_once() {
    let mut app = App::headless();
    let world = app.world_mut();
    let parent = world.spawn("Parent");
    let entity = child_of(world, parent, "Lamp");
    let lamp = world.add(entity, Lamp::default()).unwrap();
    let watcher = world.new_watcher().unwrap();
    world.watch_components::<Lamp>(watcher).unwrap();
    assert_eq!(changed(world, watcher), [lamp.id()]);
    let changes: [&dyn Fn(&mut World); 9] = [
        &|world| (0..2).for_each(|_| world.get_mut::<Lamp>(entity).unwrap().brightness += 1.0),
        &|world| _ = world.query_mut::<Lamp>().count(),
        &|world| _ = world.reflect_mut(lamp),
        &|world| _ = world.call::<Lamp>(entity, |_, _| ()),
        &|world| _ = world.set_enabled(lamp, false),
        &|world| _ = world.set_active(parent, false),
        &|world| _ = world.set_layer(entity, 3),
        &|world| _ = world.set_parent(entity, None),
        &|world| _ = world.destroy_immediate(entity),
    ];
    for (index, change) in changes.into_iter().enumerate() {
        assert!(world.get::<Lamp>(entity).is_some() && changed(world, watcher).is_empty());
        change(world);
        assert_eq!(changed(world, watcher), [lamp.id()], "change {index}");
    }
}

#[test]
fn each_watcher_hears_of_its_own_entities_moving() {
    let mut app = App::headless();
    let world = app.world_mut();
    let parent = world.spawn("Parent");
    let child = child_of(world, parent, "Child");
    let [eager, lazy] = [(); 2].map(|()| world.new_watcher().unwrap());
    world.watch_pose(eager, parent, true);
    world.watch_pose(lazy, child, true);
    assert_eq!(
        (moved(world, eager), moved(world, lazy)),
        (vec![(parent, 0.0)], vec![(child, 0.0)])
    );
    for x in [1.0, 2.0] {
        world.transform_mut(parent).unwrap().local_position.x = x;
        assert_eq!((moved(world, eager), moved(world, eager)), (vec![(parent, x)], vec![]));
    }
    assert_eq!(moved(world, lazy), [(child, 2.0)]);
    world.transform_mut(child).unwrap();
    world.destroy_immediate(child).unwrap();
    world.spawn("Takes the slot");
    assert_eq!(moved(world, lazy), []);
}

#[test]
fn a_world_has_a_limited_number_of_watchers() {
    let mut app = App::headless();
    let first_error = (0..9).find_map(|_| app.world_mut().new_watcher().err());
    assert_eq!(code::<()>(Err(first_error.unwrap())), 2007);
}
