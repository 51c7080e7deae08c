//! A save from an older build loads by name. Each pair of types is two builds of one.

use ignifx::capture::ChangeKind;
use ignifx::prelude::*;
use ignifx::snapshot::LoadPolicy;
use ignifx_tests::run;

use crate::lifecycle::Diary;

fn saved(component: impl Component) -> Vec<u8> {
    fn builder<T: Component>(_: &T) -> AppBuilder {
        App::builder().register::<T>()
    }
    let mut app = builder(&component).build().unwrap();
    let entity = app.world_mut().spawn("Hero");
    app.world_mut().add(entity, component).unwrap();
    run(&mut app, 1);
    app.save_to_bytes().unwrap()
}

fn load<T: Component>(bytes: &[u8], policy: LoadPolicy) -> Result<(App, Vec<ChangeKind>)> {
    let mut app = App::builder().strict().register::<T>().build()?;
    let report = app.load_from_bytes(bytes, policy)?;
    Ok((app, report.changes.iter().map(|change| change.kind).collect()))
}

#[track_caller]
fn refusal<T: Component>(bytes: &[u8]) -> String {
    load::<T>(bytes, LoadPolicy::default()).err().unwrap().to_string()
}

#[derive(Capture, Default)]
struct OldPack {
    gold: u32,
}

#[component(type_id = "test/Hero", register = false)]
struct OldHero {
    #[field]
    life: u32,
    #[field]
    mood: String,
    steps: u32,
    pack: OldPack,
    leader: u8,
    unused: bool,
}

#[derive(Capture, Default, Debug, PartialEq)]
struct Pack {
    #[init(3)]
    slots: u8,
    #[capture(alias = "gold")]
    coins: u64,
    keys: Vec<String>,
}

#[derive(Field, Clone, Copy, Debug, PartialEq)]
enum Mood {
    Calm,
    #[field(alias = "cross")]
    Angry,
}

#[component(type_id = "test/Champion", old_ids("test/Hero"), register = false)]
struct Hero {
    pack: Pack,
    #[field(default = 9)]
    mana: u32,
    #[field]
    steps: f32,
    #[field]
    mood: Mood,
    #[field(alias = "life")]
    hit_points: i32,
    leader: Option<u8>,
}

fn old_hero() -> Vec<u8> {
    let (mood, pack) = ("cross".into(), OldPack { gold: 5 });
    saved(OldHero { life: 80, mood, steps: 12, pack, leader: 2, unused: true })
}

#[test]
fn fields_may_be_added_moved_renamed_widened_and_dropped() {
    let (app, changes) = load::<Hero>(&old_hero(), LoadPolicy::default()).unwrap();
    let hero = app.world().single::<Hero>().unwrap();
    assert_eq!((hero.hit_points, hero.mana, hero.steps), (80, 9, 12.0));
    assert_eq!((hero.mood, hero.leader), (Mood::Angry, Some(2)));
    assert_eq!(hero.pack, Pack { slots: 3, coins: 5, keys: Vec::new() });
    assert_eq!(changes, [ChangeKind::FieldDropped]);
}

#[component(type_id = "test/Hero", register = false)]
struct Misfit {
    #[field(default = 1.5)]
    mood: f32,
    #[field]
    life: u32,
}

#[test]
fn a_value_that_does_not_fit_refuses_the_load_unless_it_may_be_reset() {
    let expected =
        r#"IGX-2801: Misfit on "Hero": mood: expected a number, but the save has "cross""#;
    assert_eq!(refusal::<Misfit>(&old_hero()), expected);

    let (app, changes) =
        load::<Misfit>(&old_hero(), LoadPolicy::default().reset_mismatched()).unwrap();
    let misfit = app.world().single::<Misfit>().unwrap();
    assert_eq!((misfit.mood, misfit.life, changes[0]), (1.5, 80, ChangeKind::FieldReset));
}

#[component(type_id = "test/Lamp", register = false)]
struct OldLamp {
    #[field]
    percent: u32,
    #[field]
    owner: EntityRef,
    #[init(f32::INFINITY)]
    fuel: f32,
}

#[component(type_id = "test/Lamp", schema_version = 2, migrate = to_share, register = false)]
struct Lamp {
    #[field]
    glow: f32,
    #[field]
    keeper: EntityRef,
    fuel: f32,
}

fn to_share(_: u32, props: &mut Props) -> Result {
    let percent = props.remove("percent").and_then(|it| it.as_f64()).unwrap_or_default();
    props.insert("glow".into(), (percent / 100.0).into());
    props.extend(props.clone().remove("owner").map(|owner| ("keeper".into(), owner)));
    props.remove("owner");
    Ok(())
}

#[test]
fn a_migration_runs_on_an_older_version_and_a_newer_one_is_refused() {
    let first_entity = App::headless().world_mut().spawn("Hero");
    let old = saved(OldLamp { percent: 25, owner: first_entity.into(), ..Default::default() });
    let (mut app, changes) = load::<Lamp>(&old, LoadPolicy::default()).unwrap();
    let lamp = app.world().single::<Lamp>().unwrap();
    assert_eq!((lamp.glow, lamp.keeper, lamp.fuel), (0.25, first_entity.into(), f32::INFINITY));
    assert_eq!(changes, []);

    let refusal = refusal::<OldLamp>(&app.save_to_bytes().unwrap());
    assert!(
        refusal.starts_with("IGX-2803") && refusal.contains("version 2 of OldLamp"),
        "{refusal}"
    );
}

#[test]
fn an_unknown_type_refuses_the_load_unless_it_may_be_dropped() {
    let refusal = refusal::<Lamp>(&old_hero());
    assert!(refusal.starts_with("IGX-2804") && refusal.contains("`test/Hero`"), "{refusal}");

    let (mut app, changes) =
        load::<Lamp>(&old_hero(), LoadPolicy::default().drop_unknown()).unwrap();
    let hero = app.world().find_by_name("Hero").unwrap();
    assert_eq!(
        (app.world().component_ids(hero).count(), changes),
        (0, vec![ChangeKind::TypeDropped])
    );
    app.world_mut().add(hero, Lamp::default()).unwrap();
    assert_eq!(app.world().component_ids(hero).count(), 1);
}

#[script(type_id = "test/Guard", register = false)]
struct OldGuard {
    alarm: Signal,
}

#[script]
impl OldGuard {
    fn awake(&mut self, cx: &mut Ctx) {
        self.connect(cx, &self.alarm, Self::shout);
        self.connect(cx, &self.alarm, Self::flee);
    }

    fn shout(&mut self, _: &mut Ctx, (): &()) {}

    fn flee(&mut self, _: &mut Ctx, (): &()) {}
}

#[component]
struct Spear;

#[script(type_id = "test/Guard", requires(Spear), register = false)]
struct Guard {
    alarm: Signal,
}

#[script]
impl Guard {
    fn update(&mut self, cx: &mut Ctx) {
        self.alarm.emit(cx, ());
    }

    fn shout(&mut self, cx: &mut Ctx, (): &()) {
        cx.resource_mut::<Diary>().lines.push("shout".into());
    }
}

#[test]
fn a_script_may_gain_callbacks_and_requirements_and_lose_a_handler() {
    let old = saved(OldGuard::default());
    let refusal = refusal::<Guard>(&old);
    assert!(refusal.starts_with("IGX-2804") && refusal.contains("test/Guard::flee"), "{refusal}");

    let (mut app, changes) = load::<Guard>(&old, LoadPolicy::default().drop_unknown()).unwrap();
    run(&mut app, 1);
    assert_eq!(app.world().resource::<Diary>().lines, ["shout"]);
    assert_eq!(changes, [ChangeKind::FunctionDropped]);
    assert!(app.world().single::<Spear>().is_ok());
}

#[component]
struct Sensor {
    #[field]
    sees: LayerMask,
}

#[test]
fn layers_follow_their_names() {
    let mut app = App::builder().layers(["Walls", "Foes"]).build().unwrap();
    let world = app.world_mut();
    let (foe, sees) = (world.spawn("foe"), world.layers().mask(["Walls"]).unwrap());
    world.set_layer(foe, 9).unwrap();
    world.add(foe, Sensor { sees }).unwrap();

    let loaded = crate::reloaded(&mut app, App::builder().layers(["Foes", "Loot", "Walls"]));
    let world = loaded.world();
    assert_eq!(world.layer(foe), Some(8));
    assert_eq!(world.get::<Sensor>(foe).unwrap().sees, LayerMask::NOTHING.with(10));
}

#[resource]
struct Difficulty {
    #[field(default = 1)]
    level: u32,
}

#[test]
fn a_resource_that_the_save_lacks_keeps_what_the_builder_gave_it() {
    let builder = App::builder().resource(Difficulty { level: 3 });
    let loaded = crate::reloaded(&mut App::headless(), builder);
    assert_eq!(loaded.world().resource::<Difficulty>().level, 3);
}

#[component(type_id = "test/Lamp", schema_version = 2, migrate = unlit, register = false)]
struct TimedLamp {
    fuel: f32,
    #[init(Some(1.0))]
    lit_at: Option<f32>,
}

fn unlit(_: u32, props: &mut Props) -> Result {
    props.insert("litAt".into(), serde_json::Value::Null);
    Ok(())
}

#[test]
fn a_null_that_a_migration_writes_is_not_taken_for_another_fields_infinity() {
    let first_entity = App::headless().world_mut().spawn("Hero");
    let old = saved(OldLamp { owner: first_entity.into(), ..Default::default() });
    let (app, _) = load::<TimedLamp>(&old, LoadPolicy::default()).unwrap();
    let lamp = app.world().single::<TimedLamp>().unwrap();
    assert_eq!((lamp.fuel, lamp.lit_at), (f32::INFINITY, None));
}

#[component(type_id = "test/Lamp", register = false)]
struct WideLamp {
    fuel: f64,
}

#[test]
fn a_float_is_narrowed_only_if_it_fits() {
    let (app, _) = load::<OldLamp>(&saved(WideLamp { fuel: 0.5 }), LoadPolicy::default()).unwrap();
    assert_eq!(app.world().single::<OldLamp>().unwrap().fuel, 0.5);
    assert!(refusal::<OldLamp>(&saved(WideLamp { fuel: 1e300 })).contains("fits `f32`"));
}

mod shop {
    #[ignifx::prelude::component(register = false)]
    pub struct Stats {}
}

mod hud {
    #[ignifx::prelude::component(register = false)]
    pub struct Stats {}
}

mod own {
    #[ignifx::prelude::component(register = false)]
    pub struct Transform {}
}

#[test]
fn a_type_is_followed_to_another_module_but_not_mistaken_for_a_namesake() {
    let (app, changes) = load::<hud::Stats>(&saved(shop::Stats {}), LoadPolicy::default()).unwrap();
    assert!(app.world().single::<hud::Stats>().is_ok() && changes.is_empty());

    let mut app =
        App::builder().register::<shop::Stats>().register::<hud::Stats>().build().unwrap();
    let entity = app.world_mut().spawn("Both");
    app.world_mut().add(entity, shop::Stats {}).unwrap();
    app.world_mut().add(entity, hud::Stats {}).unwrap();
    assert!(refusal::<hud::Stats>(&app.save_to_bytes().unwrap()).contains("shop::Stats"));
    assert!(refusal::<hud::Stats>(&saved(own::Transform {})).contains("own::Transform"));
}

type Counts<K> = std::collections::BTreeMap<K, u32>;

#[component(type_id = "test/Bag", register = false)]
struct OldBag {
    #[init([(1, 5), (2, 6)].into())]
    slots: Counts<u32>,
    #[init([((1, -2), 3)].into())]
    cells: Counts<(i32, i32)>,
    #[init(Counts::from([(4, 4)]).into())]
    foreign: ignifx::capture::Serde<Counts<u8>>,
    spare: Counts<u32>,
    #[init([("7".into(), 1)].into())]
    named: Counts<String>,
    #[init(vec![f32::INFINITY, 0.1, f32::NEG_INFINITY, f32::NAN])]
    limits: Vec<f32>,
}

#[component(type_id = "test/Bag", schema_version = 2, migrate = repack, register = false)]
struct Bag {
    slots: Counts<u32>,
    tiles: Counts<(i32, i32)>,
    foreign: ignifx::capture::Serde<Counts<u8>>,
    spare: Counts<u32>,
    named: Counts<String>,
    limits: Vec<f32>,
}

fn repack(_: u32, props: &mut Props) {
    let cells = props.remove("cells").unwrap();
    props.insert("tiles".into(), cells);
    props["tiles"]["[1,-2]"] = 30.into();
    props["slots"]["1"] = 50.into();
    for map in ["slots", "foreign", "spare", "named"] {
        props[map]["9"] = 90.into();
    }
    let limits = props["limits"].as_array_mut().unwrap();
    limits.insert(0, 3.0.into());
    limits.push(serde_json::json!({"$float": "inf"}));
}

#[test]
fn a_migration_edits_maps_with_any_keys_and_lists_with_any_floats() {
    let (app, changes) = load::<Bag>(&saved(OldBag::default()), LoadPolicy::default()).unwrap();
    let bag = app.world().single::<Bag>().unwrap();
    assert_eq!(changes, []);
    assert_eq!(bag.slots, [(1, 50), (2, 6), (9, 90)].into());
    assert_eq!(bag.tiles, [((1, -2), 30)].into());
    assert_eq!(bag.foreign.0, [(4, 4), (9, 90)].into());
    assert_eq!(bag.spare, [(9, 90)].into());
    assert_eq!(bag.named, [("7".into(), 1), ("9".into(), 90)].into());
    assert_eq!(format!("{:?}", bag.limits), "[3.0, inf, 0.1, -inf, NaN, inf]");
}
