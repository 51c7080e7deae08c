//! Look-ups that an index answers in a large world give what a plain walk gives.

use ignifx::prelude::*;
use ignifx_tests::{Step, play_with_restores, steps};
use proptest::prelude::*;

trait Marked {}

#[component(implements(Marked))]
struct Common;

#[component(implements(Marked))]
struct Rare;

#[component]
struct Filler;

impl Marked for Common {}
impl Marked for Rare {}

/// Two parents and their children.
type Families = [(Entity, Vec<Entity>); 2];

fn families() -> (App, Families) {
    let mut app = App::headless();
    let world = app.world_mut();
    let families = [0, 60].map(|first| {
        let parent = world.spawn("Parent");
        let child = |name: i32| world.build_entity().name(name.to_string()).parent(parent).spawn();
        (parent, (first..first + 60).map(child).collect::<Result<_>>().unwrap())
    });
    (app, families)
}

fn change_families(app: &mut App, families: &mut Families, (what, a, b): Step) {
    let (world, name) = (app.world_mut(), (b % 150).to_string());
    let (parent, list) = &mut families[a % 2];
    let at = a / 2 % list.len();
    let child = list[at];
    match what {
        0..5 => {
            let to = b % (list.len() + 2);
            world.set_sibling_index(child, to).unwrap();
            list.remove(at);
            list.insert(to.min(list.len()), child);
        }
        5..7 => list.push(world.build_entity().name(name).parent(*parent).spawn().unwrap()),
        7 => world.destroy_immediate(list.remove(at)).unwrap(),
        8 => {
            list.remove(at);
            let (parent, list) = &mut families[1 - a % 2];
            world.set_parent(child, Some(*parent)).unwrap();
            list.push(child);
        }
        9 => world.set_name(child, name).unwrap(),
        // Enough edits with no question among them for the indexes to be dropped.
        10 if b < 200 => (0..100).for_each(|_| {
            let brief = world.build_entity().name(&name).parent(*parent).spawn().unwrap();
            world.destroy_immediate(brief).unwrap();
        }),
        10..15 => {
            assert_eq!(world.sibling_index(child), Some(at));
            assert!(world.children(*parent).eq(list.iter().copied()));
        }
        _ => {
            let is_named = |it: &Entity| world.name(*it) == Some(&name);
            assert_eq!(world.find_path(*parent, &name), list.iter().copied().find(is_named));
            assert!(world.find_all_by_name(&name).eq(world.entities().filter(is_named)));
        }
    }
}

fn check_components<T: ?Sized + 'static>(world: &World, entity: Entity) {
    let all = || world.components::<T>(entity).map(ComponentRef::id);
    let expected = all().find(|&it| !world.is_destroyed(it)).or(all().next());
    assert_eq!(world.find::<T>(entity).map(ComponentRef::id), expected);
    assert_eq!(world.get::<T>(entity).is_some(), expected.is_some());
}

fn change_components(app: &mut App, entity: &mut Entity, (what, a, _): Step) {
    let (world, entity) = (app.world_mut(), *entity);
    let all = Vec::from_iter(world.component_ids(entity));
    match what {
        0..3 => drop(world.add(entity, Filler).unwrap()),
        3..6 => drop(world.add(entity, Common).unwrap()),
        6 => drop(world.add(entity, Rare).unwrap()),
        7..9 => world.destroy_component(all[a % all.len()]),
        9 => world.destroy_component(all[all.len() - 1]),
        10..13 => {
            let first = world.components::<dyn Marked>(entity).find(|&it| !world.is_destroyed(it));
            assert_eq!(world.remove::<dyn Marked>(entity), first.is_some());
            assert!(first.is_none_or(|it| world.is_destroyed(it)));
        }
        13 => app.step(0.0).unwrap(),
        _ => {
            check_components::<Common>(world, entity);
            check_components::<Rare>(world, entity);
            check_components::<dyn Marked>(world, entity);
        }
    }
}

proptest! {
    #![proptest_config(ignifx_tests::seeded(16))]

    #[test]
    fn positions_and_names_in_long_lists_of_siblings_are_those_of_a_vec(steps in steps(300)) {
        let (app, families) = families();
        play_with_restores(app, families, steps, change_families);
    }

    #[test]
    fn a_search_among_many_components_finds_the_first(steps in steps(300)) {
        let mut app = App::headless();
        let entity = app.world_mut().spawn("Crowded");
        (0..40).for_each(|_| _ = app.world_mut().add(entity, Filler).unwrap());
        play_with_restores(app, entity, steps, change_components);
    }
}

#[test]
fn a_state_is_not_found_by_name_in_a_large_world() {
    #[state]
    struct Menu;

    #[state]
    impl Menu {}

    let (mut app, _) = families();
    app.world_mut().push_state(Menu);
    app.step(0.0).unwrap();
    assert_eq!((app.world().find_by_name("Menu"), app.world().entity_count()), (None, 122));
}
