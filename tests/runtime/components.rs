//! Registration, adding, `requires` and look-ups.

use ignifx::events::{ComponentAdded, ComponentRemoved};
use ignifx::prelude::*;
use ignifx::{Inactive, Source};
use ignifx_tests::{Log, code, run};

use crate::entities::child_of;

trait Solid {
    fn hardness(&self) -> i32;
}

#[component(type_id = "components/Health", allow_multiple = false)]
struct Health {
    #[field(default = 100, min = 0)]
    points: i32,
}

#[component(requires(Health), implements(Solid))]
struct Armour {
    #[field]
    plates: Vec<i32>,
    found_health: bool,
}

#[component]
impl Armour {
    fn on_attach(&mut self, cx: &mut Ctx) {
        self.found_health = cx.get::<Health>().is_some();
    }
}

impl Solid for Armour {
    fn hardness(&self) -> i32 {
        self.plates.iter().sum()
    }
}

#[component(requires(Health), implements(Solid))]
struct Shield;

impl Solid for Shield {
    fn hardness(&self) -> i32 {
        -1
    }
}

#[component(requires(Armour, Shield))]
struct Knight;

#[component(type_id = "components/Health", register = false)]
struct Impostor;

#[component]
struct Store<T: Default + 'static> {
    item: T,
}

fn armour(plate: i32) -> Armour {
    Armour { plates: vec![plate], found_health: false }
}

fn ids(app: &App) -> Vec<&str> {
    let all = app.world().registered_types().into_iter().map(|(id, _)| id);
    all.filter(|id| id.starts_with("components/")).collect()
}

#[test]
fn a_type_with_an_id_is_registered_without_a_call_and_again_harmlessly() {
    assert_eq!(ids(&App::headless()), ["components/Health"]);
    assert_eq!(ids(&App::builder().register::<Health>().build().unwrap()), ["components/Health"]);
}

#[test]
fn a_taken_or_malformed_id_fails_the_build_and_names_both_places() {
    let error = App::builder().register::<Impostor>().build().map(drop).unwrap_err().to_string();
    assert!(
        error.starts_with("IGX-0203") && error.contains("Health (") && error.contains("Impostor ("),
        "{error}"
    );
    assert_eq!(error.matches("components.rs:").count(), 2, "{error}");
    assert_eq!(code(App::builder().register_as::<Shield>("Shield").build()), 203);
}

#[test]
fn code_adds_any_type_and_generic_ones_take_an_id_at_registration() {
    let mut app = App::builder().register_as::<Store<u8>>("components/Bytes").build().unwrap();
    assert_eq!(ids(&app), ["components/Bytes", "components/Health"]);
    let world = app.world_mut();
    let entity = world.spawn("Chest");
    world.add(entity, Impostor).unwrap();
    world.add(entity, Store { item: "unregistered" }).unwrap();
    assert_eq!(world.get::<Store<&str>>(entity).unwrap().item, "unregistered");
    assert!(world.get::<Store<u8>>(entity).is_none());
}

#[test]
fn a_new_component_is_enabled_with_its_own_uid_and_defaults() {
    let mut app = App::headless();
    let world = app.world_mut();
    let entity = world.spawn("Hero");
    let first = world.add_with(entity, |it: &mut Armour| it.plates.push(1)).unwrap();
    let second = world.add_with(entity, |_: &mut Armour| ()).unwrap();
    assert!(world.is_enabled(first) && second.get(world).unwrap().plates.is_empty());
    let uid = world.component_uid(first).unwrap();
    assert!(
        Some(&uid) != world.component_uid(second).as_ref()
            && Some(&uid) != world.uid(entity).as_ref()
    );
    assert_eq!(world.find_component_by_uid(&uid), Some(first.id()));
}

#[test]
fn a_value_out_of_range_is_not_added() {
    let mut app = App::headless();
    let entity = app.world_mut().spawn("Hero");
    let error = app.world_mut().add(entity, Health { points: -1 }).unwrap_err().to_string();
    assert!(error.starts_with("IGX-0606: Health") && error.contains("points"), "{error}");
    assert_eq!(app.world().component_ids(entity).count(), 0);
}

#[test]
fn a_second_of_a_one_per_entity_type_is_refused_unless_the_first_is_destroyed() {
    let mut app = App::headless();
    let world = app.world_mut();
    let entity = world.spawn("Hero");
    world.add(entity, Health::default()).unwrap();
    assert_eq!(code(world.add(entity, Health::default())), 202);
    assert!(world.remove::<Health>(entity));
    world.add(entity, Health { points: 1 }).unwrap();
    assert_eq!(world.get::<Health>(entity).unwrap().points, 1);
}

#[test]
fn requirements_are_added_first_and_a_shared_one_once() {
    let mut app = App::headless();
    let world = app.world_mut();
    let entity = world.spawn("Hero");
    world.add(entity, Knight).unwrap();
    let names = world.component_ids(entity).map(|id| world.type_info(id).unwrap().name);
    assert!(names.eq(["Health", "Armour", "Shield", "Knight"]));
    assert!(world.get::<Armour>(entity).unwrap().found_health);
    world.add(entity, Knight).unwrap();
    assert_eq!(world.component_ids(entity).count(), 5);
}

#[test]
fn lookups_go_in_attach_order_by_type_or_by_trait() {
    let mut app = App::headless();
    let world = app.world_mut();
    let entity = world.spawn("Hero");
    assert!(world.get::<dyn Solid>(entity).is_none());
    let error = world.require::<Shield>(entity).map(drop).unwrap_err().to_string();
    assert!(error.starts_with(r#"IGX-0201: "Hero" has no Shield"#), "{error}");
    world.add(entity, armour(1)).unwrap();
    world.add(entity, Shield).unwrap();
    world.add(entity, armour(2)).unwrap();
    assert_eq!(world.get::<Armour>(entity).unwrap().plates, [1]);
    assert!(
        world
            .components::<dyn Solid>(entity)
            .map(|it| it.get(world).unwrap().hardness())
            .eq([1, -1, 2])
    );
    let error = world.require::<String>(entity).unwrap_err().to_string();
    assert!(error.contains("no known component is that type"), "{error}");
}

#[test]
fn searches_in_children_skip_inactive_ones_and_those_in_parents_start_at_home() {
    let mut app = App::headless();
    let world = app.world_mut();
    let root = world.spawn("Root");
    let [off, on] = ["Off", "On"].map(|name| child_of(world, root, name));
    let hidden = child_of(world, off, "Hidden");
    let [at_root, at_hidden, at_on] =
        [root, hidden, on].map(|it| world.add(it, Health::default()).unwrap());
    world.set_active(off, false).unwrap();
    assert!(world.components_in_children(root, Inactive::Skip).eq([at_root, at_on]));
    assert!(world.components_in_children(root, Inactive::Include).eq([at_root, at_hidden, at_on]));
    assert!(world.components_in_parents(hidden).eq([at_hidden, at_root]));
}

#[test]
fn a_query_gains_at_the_add_and_loses_at_the_flush() {
    let mut app = App::headless();
    let world = app.world_mut();
    let [a, b] = ["a", "b"].map(|name| world.spawn(name));
    world.add(a, armour(1)).unwrap();
    world.add(b, Shield).unwrap();
    world.query_mut::<Armour>().for_each(|(_, armour)| armour.plates.push(4));
    assert_eq!([world.remove::<Shield>(a), world.remove::<Shield>(b)], [false, true]);
    let solids = |world: &World| {
        world.query::<dyn Solid>().map(|(at, it)| (at, it.hardness())).collect::<Vec<_>>()
    };
    assert_eq!(solids(world), [(a, 5), (b, -1)]);
    run(&mut app, 1);
    assert_eq!(solids(app.world()), [(a, 5)]);
}

#[test]
fn added_fires_with_the_component_listed_and_removed_with_it_unlisted() {
    let (mut app, log) = (App::headless(), Log::default());
    let world = app.world_mut();
    let entity = world.spawn("Hero");
    let (added, removed) = (log.clone(), log.clone());
    world.connect(Source::about(entity), move |world, it: &ComponentAdded| {
        added.push(format!(
            "added, listed: {}",
            world.component_ids(it.entity).any(|id| id == it.component)
        ));
    });
    world.connect(Source::about(entity), move |world, it: &ComponentRemoved| {
        removed.push(format!(
            "removed, listed: {}",
            world.component_ids(it.entity).any(|id| id == it.component)
        ));
    });
    world.add(entity, Shield).unwrap();
    world.destroy(entity);
    assert_eq!(log.take(), ["added, listed: true"; 2]);
    run(&mut app, 1);
    assert_eq!(log.take(), ["removed, listed: false"; 2]);
}

#[test]
fn an_empty_reference_names_nothing() {
    let mut app = App::headless();
    let (world, empty) = (app.world_mut(), ComponentRef::<Health>::default());
    assert!(
        empty.get(world).is_none()
            && empty.entity(world).is_none()
            && world.component_uid(empty).is_none()
    );
    assert_eq!([code(empty.require(world)), code(world.set_enabled(empty, true))], [201, 101]);
    let error = world.world_position(EntityRef::NONE).unwrap_err();
    assert!(error.message().contains("reference is empty"), "{error}");
}

#[test]
fn a_singleton_lookup_wants_exactly_one() {
    let mut app = App::headless();
    let world = app.world_mut();
    assert_eq!(code(world.single::<Health>()), 201);
    let [a, b] = ["a", "b"].map(|name| world.spawn(name));
    world.add(a, Health::default()).unwrap();
    world.add(b, Health::default()).unwrap();
    let error = world.single::<Health>().map(drop).unwrap_err();
    assert_eq!(
        error.to_string(),
        r#"IGX-2005: there is more than one Health: Health on "a" and Health on "b""#
    );
    assert_eq!(code(world.single_entity::<Health>()), 2005);
    world.destroy(a);
    world.single_mut::<Health>().unwrap().points = 7;
    assert_eq!(world.get::<Health>(b).unwrap().points, 7);
}

#[component(requires(Egg<T>))]
struct Hen<T: Default + 'static>(T);

#[component(requires(Hen<T>))]
struct Egg<T: Default + 'static>(T);

#[test]
fn a_cycle_that_the_compiler_cannot_see_fails_registration_and_adding() {
    let error =
        App::builder().register_as::<Hen<u8>>("components/Hen").build().map(drop).unwrap_err();
    assert!(error.to_string().starts_with("IGX-0209"), "{error}");
    assert!(error.message().contains("Hen requires Egg requires Hen"), "{error}");
    let mut app = App::headless();
    let entity = app.world_mut().spawn("Coop");
    assert_eq!(code(app.world_mut().add(entity, Egg(0_u8))), 209);
}

#[component]
struct Overdrawn {
    #[field(default = "-5".parse().unwrap(), min = 0)]
    balance: i32,
}

#[component(requires(Health, Overdrawn))]
struct Customer;

#[test]
fn a_requirement_with_a_bad_default_fails_the_add_and_leaves_nothing() {
    let mut app = App::headless();
    let entity = app.world_mut().spawn("Ann");
    assert_eq!(code(app.world_mut().add(entity, Customer)), 606);
    assert_eq!(app.world().component_ids(entity).count(), 0);
}

#[test]
fn an_unregistered_type_is_not_saved_under_its_id() {
    let mut app = App::headless();
    let entity = app.world_mut().spawn("Hero");
    let impostor = app.world_mut().add(entity, Impostor).unwrap();
    assert_eq!(code(app.world().component_to_text(impostor)), 204);
}

#[component]
struct Bead;

#[test]
fn a_long_list_of_components_keeps_its_order_through_removals_and_restores() {
    let mut app = App::headless();
    let random = ignifx::Random::new(7);
    let strings = ["A", "B"].map(|name| app.world_mut().spawn(name));
    let mut expected = [Vec::new(), Vec::new()];
    let mut kept = (app.snapshot().unwrap(), expected.clone());
    for round in 1..=60 {
        for (&string, beads) in strings.iter().zip(&mut expected) {
            for _ in 0..random.range(0..30) {
                beads.push(app.world_mut().add(string, Bead).unwrap().id());
            }
            for _ in 0..random.range(0..20_usize).min(beads.len()) {
                let position =
                    if random.chance(0.3) { beads.len() - 1 } else { random.range(0..beads.len()) };
                app.world_mut().destroy_component(beads.remove(position));
            }
        }
        run(&mut app, 1);
        if round % 7 == 0 {
            kept = (app.snapshot().unwrap(), expected.clone());
        } else if round % 5 == 0 {
            app.restore(&kept.0).unwrap();
            expected.clone_from(&kept.1);
        }
        assert_eq!(strings.map(|it| Vec::from_iter(app.world().component_ids(it))), expected);
    }
    assert!(expected.iter().all(|beads| beads.len() > 50));
}
