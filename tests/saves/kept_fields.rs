//! What a build has no place for is kept in its saves, for a later one. The types of each group are
//! builds of one.

use ignifx::capture::ChangeKind::{self, FieldDropped, FieldReset, Recovered, TypeDropped};
use ignifx::host::reload::{commit, hand_over, prepare, tear_down};
use ignifx::prelude::*;
use ignifx::replay::Checks;
use ignifx::snapshot::LoadPolicy;
use ignifx::{ComponentType, RestoreCause, Subsystem};
use ignifx_tests::run;

pub fn build<T: Component>() -> AppBuilder {
    App::builder().strict().register::<T>()
}

pub fn playing<T: Component>(builder: AppBuilder, component: T) -> App {
    let mut app = builder.build().unwrap();
    let entity = app.world_mut().spawn("it");
    app.world_mut().add(entity, component).unwrap();
    run(&mut app, 1);
    app
}

#[track_caller]
fn patched_with(old: &mut App, new: AppBuilder, policy: LoadPolicy) -> (App, Vec<ChangeKind>) {
    let mut app = new.build().unwrap();
    let report = app.load_from_bytes(&old.save_to_bytes().unwrap(), policy).unwrap();
    (app, report.changes.iter().map(|it| it.kind).collect())
}

#[track_caller]
pub fn patched(old: &mut App, new: AppBuilder) -> (App, Vec<ChangeKind>) {
    patched_with(old, new, LoadPolicy::default())
}

/// Takes the steps that `dev` takes between two builds.
pub fn hot_reloaded(old: &mut App, new: AppBuilder) -> App {
    let mut app = new.build().unwrap();
    let prepared = prepare(app.world_mut(), hand_over(old.world_mut()).unwrap()).unwrap();
    let ending = &prepared.ending;
    let later = (!ending.is_empty()).then(|| tear_down(old.world_mut(), ending).unwrap());
    commit(app.world_mut(), prepared, later);
    app
}

pub fn one<T: Component>(app: &App) -> &T {
    app.world().single::<T>().unwrap()
}

fn one_mut<T: Component>(app: &mut App) -> &mut T {
    let entity = app.world().find_by_name("it").unwrap();
    app.world_mut().get_mut(entity).unwrap()
}

macro_rules! builds {
    ($role:ident $id:literal: $($name:ident $(($($options:tt)*))? { $($fields:tt)* })*) => {$(
        #[$role(type_id = $id, register = false, $($($options)*)?)]
        struct $name { $($fields)* }
    )*};
}

builds! { component "kept/Purse":
    Purse1 { #[field] gold: u32, steps: u32 }
    Purse2 { #[field] coins: u32, steps: u32 }
    Purse3 { #[field(alias = "gold")] coins: u32, steps: u32 }
    Worded { gold: String, steps: u32 }
    Doubled(schema_version = 2, migrate = double) { #[field(alias = "gold")] coins: u32, steps: u32 }
    Purged(schema_version = 2, migrate = purge) { steps: u32 }
    Returned(schema_version = 2) { gold: u32, steps: u32 }
}

fn double(_: u32, props: &mut Props) {
    for key in ["gold", "coins"] {
        props.entry(key).and_modify(|it| *it = (it.as_u64().unwrap() * 2).into());
    }
}

fn purge(_: u32, props: &mut Props) {
    props.retain(|key, _| key == "steps");
}

fn released() -> App {
    playing(build::<Purse1>(), Purse1 { gold: 50, steps: 1 })
}

fn without_gold(builder: AppBuilder) -> App {
    let (app, changes) = patched(&mut released(), builder.register::<Purse2>());
    assert_eq!((one::<Purse2>(&app).coins, changes), (0, vec![FieldDropped]));
    app
}

#[test]
fn an_alias_or_the_fields_return_recovers_it_after_any_number_of_saves() {
    let mut second = without_gold(App::builder());
    for _ in 0..2 {
        one_mut::<Purse2>(&mut second).steps += 1;
        run(&mut second, 1);
        let (again, changes) = patched(&mut second, build::<Purse2>());
        assert_eq!(changes, []);
        second = again;
    }
    let (mut third, changes) = patched(&mut second, build::<Purse3>());
    let purse = one::<Purse3>(&third);
    assert_eq!((purse.coins, purse.steps, changes), (50, 3, vec![Recovered]));
    assert_eq!(one::<Purse1>(&patched(&mut second, build::<Purse1>()).0).gold, 50);

    // It is recovered once.
    one_mut::<Purse3>(&mut third).coins = 0;
    let (fourth, changes) = patched(&mut third, build::<Purse3>());
    assert_eq!((one::<Purse3>(&fourth).coins, changes), (0, vec![]));
}

#[test]
fn a_field_that_has_got_its_own_value_keeps_that() {
    let mut second = without_gold(App::builder());
    one_mut::<Purse2>(&mut second).coins = 5;
    let (mut third, changes) = patched(&mut second, build::<Purse3>());
    assert_eq!((one::<Purse3>(&third).coins, changes), (5, vec![]));
    one_mut::<Purse3>(&mut third).coins = 0;
    assert_eq!(one::<Purse3>(&patched(&mut third, build::<Purse3>()).0).coins, 0);
}

#[test]
fn a_kept_value_never_refuses_a_load() {
    let (mut worded, changes) = patched(&mut without_gold(App::builder()), build::<Worded>());
    assert_eq!((one::<Worded>(&worded).gold.as_str(), changes), ("", vec![]));
    assert_eq!(one::<Purse1>(&patched(&mut worded, build::<Purse1>()).0).gold, 50);
}

#[test]
fn a_value_that_was_reset_is_kept_until_the_field_has_another() {
    let policy = LoadPolicy::default().reset_mismatched();
    let (mut second, changes) = patched_with(&mut released(), build::<Worded>(), policy);
    assert_eq!(changes, [FieldReset]);
    let (mut again, changes) = patched(&mut second, build::<Worded>());
    assert_eq!(changes, []);
    assert_eq!(one::<Purse1>(&patched(&mut again, build::<Purse1>()).0).gold, 50);

    one_mut::<Worded>(&mut again).gold = "plenty".into();
    assert_eq!(one::<Purse1>(&patched_with(&mut again, build::<Purse1>(), policy).0).gold, 0);
}

#[test]
fn a_migration_converts_or_removes_a_kept_field_as_any_other() {
    let mut second = without_gold(App::builder());
    assert_eq!(one::<Doubled>(&patched(&mut second, build::<Doubled>()).0).coins, 100);
    for mut old in [released(), second] {
        let (mut purged, changes) = patched(&mut old, build::<Purged>());
        assert_eq!(changes, []);
        assert_eq!(one::<Returned>(&patched(&mut purged, build::<Returned>()).0).gold, 0);
    }
}

#[test]
fn it_is_in_snapshots_the_history_and_recordings_and_ends_with_its_component() {
    let coins = |app: &mut App| one::<Purse3>(&patched(app, build::<Purse3>()).0).coins;
    let mut second = without_gold(App::builder().keep_history(1.0));
    second.start_recording(Checks::default()).unwrap();
    run(&mut second, 3);
    let recording = second.stop_recording().unwrap();
    let mut replayed = build::<Purse2>().keep_history(1.0).replay(recording).build().unwrap();
    replayed.finish_replay().unwrap();
    assert_eq!(coins(&mut replayed), 50);

    let (snapshot, entity) =
        (second.snapshot().unwrap(), second.world().find_by_name("it").unwrap());
    second.world_mut().destroy(entity);
    run(&mut second, 1);
    let entity = second.world_mut().spawn("it");
    second.world_mut().add(entity, Purse2::default()).unwrap();
    run(&mut second, 1);
    assert_eq!(coins(&mut second), 0);

    let mut loaded = patched(&mut second, build::<Purse2>().keep_history(1.0)).0;
    for app in [&mut loaded, &mut second] {
        app.rewind(3).unwrap();
        assert_eq!(coins(app), 50);
    }
    second
        .load_from_bytes(&App::headless().save_to_bytes().unwrap(), LoadPolicy::default())
        .unwrap();
    second.restore(&snapshot).unwrap();
    assert_eq!(coins(&mut second), 50);
}

#[test]
fn it_is_no_part_of_the_state_hash() {
    let mut plain = playing(build::<Purse2>(), Purse2 { coins: 0, steps: 1 });
    assert_eq!(without_gold(App::builder()).state_hash().unwrap(), plain.state_hash().unwrap());
}

#[test]
fn a_hot_reload_gives_a_deleted_field_its_value_back() {
    let mut second = hot_reloaded(&mut released(), build::<Purse2>());
    let mut second = hot_reloaded(&mut second, build::<Purse2>());
    assert_eq!(one::<Purse1>(&hot_reloaded(&mut second, build::<Purse1>())).gold, 50);

    let mut app = released();
    for next in [ComponentType::of::<Purse2>(), ComponentType::of::<Purse3>()] {
        assert!(app.world_mut().replace_types([next]).unwrap().errors.is_empty());
        run(&mut app, 1);
    }
    assert_eq!(one::<Purse3>(&app).coins, 50);
}

#[derive(Capture, Default, Clone, PartialEq, Eq, PartialOrd, Ord, Debug)]
struct Item1 {
    wear: u32,
    name: String,
}

#[derive(Capture, Default, Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Item2 {
    name: String,
}

#[derive(Capture, Default)]
struct Gear<T> {
    worn: T,
    spare: Option<T>,
    bag: Vec<T>,
    slots: std::collections::BTreeMap<u8, T>,
}

builds! { component "kept/Hero":
    Hero1 { gear: Gear<Item1> }
    Hero2 { #[capture(alias = "gear")] kit: Gear<Item2> }
    Hero3 { kit: Gear<Item1> }
    Sorted1 { set: std::collections::BTreeSet<Item1> }
    Sorted2 { set: std::collections::BTreeSet<Item2> }
}

fn item(name: &str, wear: u32) -> Item1 {
    Item1 { wear, name: name.into() }
}

#[test]
fn a_field_in_a_record_follows_its_key_or_its_item() {
    let gear = Gear {
        worn: item("cap", 1),
        spare: Some(item("hood", 2)),
        bag: [("axe", 3), ("bow", 4), ("dart", 5), ("dart", 6), ("egg", 7), ("egg", 8)]
            .map(|(name, wear)| item(name, wear))
            .into(),
        slots: [(4, item("ring", 9)), (7, item("belt", 10))].into(),
    };
    let mut second = patched(&mut playing(build::<Hero1>(), Hero1 { gear }), build::<Hero2>()).0;
    let kit = &mut one_mut::<Hero2>(&mut second).kit;
    kit.bag.pop();
    kit.bag.remove(0);
    kit.bag.push(Item2 { name: "net".into() });
    kit.slots.remove(&4);
    let mut second = patched(&mut second, build::<Hero2>()).0;
    let third = patched(&mut second, build::<Hero3>()).0;
    let Gear { worn, spare, bag, slots } = &one::<Hero3>(&third).kit;
    assert_eq!([worn.wear, spare.as_ref().unwrap().wear, slots[&7].wear], [1, 2, 10]);
    // Nothing tells which egg is left.
    assert_eq!(Vec::from_iter(bag.iter().map(|it| it.wear)), [4, 5, 6, 0, 0]);
}

#[test]
fn no_item_of_a_set_gets_the_field_of_another() {
    let set = [item("b", 1), item("a", 2)].into();
    let mut second =
        patched(&mut playing(build::<Sorted1>(), Sorted1 { set }), build::<Sorted2>()).0;
    let third = patched(&mut second, build::<Sorted1>()).0;
    assert_eq!(one::<Sorted1>(&third).set, [item("a", 0), item("b", 0)].into());
}

#[asset]
#[derive(Capture, Debug, PartialEq)]
struct Rune(u32);

#[resource]
struct Tower {
    bells: Vec<Signal>,
    runes: Vec<Asset<Rune>>,
    rung: u32,
}

builds! { script "kept/Guard":
    Guard1 { alarm: Signal, shared: Signal, rune: Asset<Rune>, post: Entity, sees: LayerMask }
    Guard2 { bell: Signal, charm: Asset<Rune> }
}

#[script]
impl Guard1 {
    fn awake(&mut self, cx: &mut Ctx) {
        self.connect(cx, &self.alarm, Self::hear);
    }

    fn hear(&mut self, cx: &mut Ctx, (): &()) {
        cx.resource_mut::<Tower>().rung += 1;
    }
}

#[script]
impl Guard2 {}

#[test]
fn kept_signals_assets_handles_and_layers_mean_what_they_did() {
    let mut first = playing(build::<Guard1>().layers(["Walls", "Foes"]), Guard1::default());
    let world = first.world_mut();
    let (post, rune) = (world.spawn("post"), world.assets().add(Rune(7)));
    let (sees, shared) = (world.layers().mask(["Foes"]).unwrap(), Signal::default());
    world.resource_mut::<Tower>().bells.push(shared.clone());
    let guard = one_mut::<Guard1>(&mut first);
    (guard.post, guard.rune, guard.sees, guard.shared) = (post, rune, sees, shared);

    // Other signals and assets come first in this build's saves, and its layers have other numbers.
    let second = || build::<Guard2>().layers(["Foes", "Walls"]);
    let mut app = patched(&mut first, second()).0;
    let charm = app.world().assets().add(Rune(1));
    *one_mut(&mut app) = Guard2 { bell: Signal::default().clone(), charm };
    run(&mut app, 2);
    let mut app = patched(&mut app, second()).0;

    let (mut app, changes) = patched(&mut app, build::<Guard1>().layers(["Walls", "Loot", "Foes"]));
    assert_eq!(changes.iter().filter(|it| **it == Recovered).count(), 5);
    let (guard, world) = (one::<Guard1>(&app), app.world());
    assert_eq!((guard.post, guard.sees), (post, world.layers().mask(["Foes"]).unwrap()));
    assert_eq!(guard.rune.get().as_deref(), Some(&Rune(7)));
    let [alarm, shared, bell] =
        [&guard.alarm, &guard.shared, &world.resource::<Tower>().bells[0]].map(Signal::clone);
    app.world_mut().connect(&shared, ring_ten_times);
    alarm.emit(app.world_mut(), ());
    bell.emit(app.world_mut(), ());
    assert_eq!(app.world().resource::<Tower>().rung, 11);
}

#[saved]
fn ring_ten_times(world: &mut World, (): &()) {
    world.resource_mut::<Tower>().rung += 10;
}

builds! { resource "kept/Bank":
    Bank1 { gold: u32 }
    Bank2 { coins: u32 }
    Bank3 { #[capture(alias = "gold")] coins: u32 }
}

builds! { game_system "kept/Quests":
    Quests1 { done: u32 }
    Quests2 {}
}

#[game_system]
impl Quests1 {}

#[game_system]
impl Quests2 {}

#[test]
fn resources_and_systems_keep_theirs_too() {
    let first = App::builder().resource(Bank1 { gold: 50 }).game_system(Quests1 { done: 3 });
    let second = App::builder().resource(Bank2::default()).game_system(Quests2 {});
    let third = App::builder().resource(Bank3::default()).game_system(Quests1::default());
    let mut app = first.build().unwrap();
    run(&mut app, 1);
    let app = patched(&mut patched(&mut app, second).0, third).0;
    assert_eq!(app.world().resource::<Bank3>().coins, 50);
    assert_eq!(one::<Quests1>(&app).done, 3);
}

#[derive(Clone, Default)]
struct Radio(std::rc::Rc<std::cell::Cell<u32>>);

impl Subsystem for Radio {
    const NAME: &str = "kept/radio";
    type State = u32;

    fn capture(world: &mut World, _: &mut ignifx::CaptureReport) -> Result<u32> {
        Ok(world.subsystem::<Self>()?.0.get())
    }

    fn restore(station: u32, world: &mut World, _: RestoreCause) -> Result {
        world.subsystem::<Self>()?.0.set(station);
        Ok(())
    }
}

#[test]
fn a_resource_or_a_subsystem_that_is_gone_comes_back_whole() {
    let whole =
        |gold, radio: &Radio| App::builder().resource(Bank1 { gold }).subsystem(radio.clone());
    let mut first = whole(50, &Radio(std::rc::Rc::new(98.into()))).build().unwrap();
    let (mut second, changes) =
        patched_with(&mut first, App::builder(), LoadPolicy::default().drop_unknown());
    assert_eq!(changes, [TypeDropped; 2]);
    let (mut second, changes) = patched(&mut second, App::builder());
    assert_eq!(changes, []);

    let radio = Radio::default();
    let (third, changes) = patched(&mut second, whole(0, &radio));
    assert_eq!((third.world().resource::<Bank1>().gold, radio.0.get()), (50, 98));
    assert_eq!(changes, [Recovered; 2]);
}
