//! `#[data]` assets.

use std::collections::BTreeMap;

use ignifx::assets::{AnyAsset, AssetRoot, LoadState};
use ignifx::prelude::*;
use ignifx::schema::{Kind, Value};
use ignifx_tests::logged;

use crate::fixture::*;

#[data(extensions("weapon.json", "*.WPN"))]
#[derive(Clone, Debug, Default, Capture)]
struct Weapon {
    #[field(default = 5.0, min = 0.0, alias = "power")]
    damage: f32,
    #[field(rename = "label")]
    name: String,
    max_ammo: u8,
    projectile: Asset<Prefab>,
    upgrades: Vec<Asset<Weapon>>,
    hits: LayerMask,
    weight: Even,
    #[field(skip)]
    shots_fired: u32,
}

#[data(extensions("rack.json"))]
struct Rack {
    slots: BTreeMap<String, Weapon>,
    shelves: Vec<Rack>,
}

#[derive(Clone, Debug, Capture)]
struct Even(u32);

impl Field for Even {
    const KIND: Kind = u32::KIND;

    fn initial() -> Self {
        Self(0)
    }

    fn to_value(&self) -> Value {
        self.0.into()
    }

    fn from_value(value: Value) -> Result<Self> {
        let even = Some(u32::from_value(value)?).filter(|it| it % 2 == 0);
        even.map(Self).ok_or_else(|| Error::new(Code::OUT_OF_RANGE, "it is odd"))
    }
}

#[data(extensions("lamp.json"), name = "lamp", schema_version = 2, migrate = Self::migrate)]
#[derive(Debug)]
struct Lamp {
    #[field(max = 1.0)]
    glow: f32,
    sign: Asset<Text>,
}

impl Lamp {
    fn migrate(_: u32, props: &mut Props) {
        let percent = props.remove("percent").and_then(|it| it.as_f64());
        props.extend(percent.map(|percent| ("glow".to_owned(), (percent / 100.0).into())));
    }
}

/// One type, as two builds have it.
#[data(extensions("torch.json"), name = "torch", register = false)]
struct OldTorch {
    percent: f32,
}

#[data(extensions("torch.json"), name = "torch", register = false, schema_version = 2, migrate = Lamp::migrate)]
struct Torch {
    glow: f32,
}

#[component(type_id = "test/Sconce")]
struct Sconce {
    torch: AnyAsset,
}

#[component(type_id = "test/Holder")]
struct Holder {
    #[field]
    weapon: Asset<Weapon>,
    #[field]
    lamp: Asset<Lamp>,
}

fn holding(address: &str) -> String {
    format!(
        r#"{{"format": "ignifx.scene", "formatVersion": 1, "entities": [{{"components":
        [{{"type": "test/Holder", "props": {{"weapon": {{"$asset": "{address}"}}}}}}]}}]}}"#
    )
}

fn upgrading_to(address: &str) -> String {
    format!(r#"{{"upgrades": [{{"$asset": "{address}"}}]}}"#)
}

/// With no workers, so that this thread's log has the warnings.
fn project(files: &[(&str, &str)]) -> Project {
    Project::with(files, |options| options.workers(0))
}

fn refusal(text: &str) -> Error {
    project(&[("a.weapon.json", text)]).load_now::<Weapon>("a.weapon.json").unwrap_err()
}

#[test]
fn a_file_gives_some_fields_and_the_rest_have_their_defaults() {
    let text = "\u{feff}// A note\r\n{\"$schema\": \"x\", \"label\": \"Bow\", \"max_ammo\": 9.0,}";
    let project = project(&[("a.weapon.json", text), ("b.wpn", r#"{"power": 7}"#)]);
    let log = logged(|| {
        let bow = project.load_now::<Weapon>("a.weapon.json").unwrap().value().unwrap();
        assert_eq!((&*bow.name, bow.max_ammo, bow.damage), ("Bow", 9, 5.0));
        assert_eq!(bow.field("maxAmmo"), Some(9_u8.into()));
        assert_eq!(project.load_now::<Weapon>("b.wpn").unwrap().value().unwrap().damage, 7.0);
    });
    assert_eq!(log, [""; 0]);
    assert_eq!(Weapon::default().damage, 5.0);
}

#[test]
fn every_error_is_given_with_its_place() {
    let error = refusal("{\n  \"damage\": -1,\n  \"maxAmmo\": \"3\",\n  \"weight\": 3\n}");
    assert_eq!((error.code(), cause_code(&error)), (Code::LOAD_FAILED, Some(Code::OUT_OF_RANGE)));
    assert_says(&error, "a.weapon.json:2:13: `Weapon.damage` must be at least 0, not -1");
    assert_says(&error, "IGX-0605: a.weapon.json:3:14: `Weapon.maxAmmo` must be a whole number");
    assert_says(&error, "IGX-0606: a.weapon.json:4:13: `Weapon.weight`: it is odd");
    for (text, code) in [
        ("", Code::SYNTAX),
        ("[]", Code::WRONG_TYPE),
        (r#"{"damage": 1, "power": 2}"#, Code::REPEATED_KEY),
        (r#"{"schemaVersion": 2}"#, Code::UNSUPPORTED_VERSION),
        (r#"{"schemaVersion": "1"}"#, Code::BAD_STRUCTURE),
        (r#"{"projectile": {"$entity": "a"}}"#, Code::WRONG_TYPE),
    ] {
        assert_eq!(cause_code(&refusal(text)), Some(code), "{text}");
    }
}

#[test]
fn a_key_with_no_effect_is_a_warning() {
    let project = project(&[("a.weapon.json", r#"{"damge": 1, "shotsFired": 2}"#)]);
    let log = logged(|| {
        let weapon = project.load_now::<Weapon>("a.weapon.json").unwrap().value().unwrap();
        assert_eq!((weapon.damage, weapon.shots_fired), (5.0, 0));
    });
    assert!(log[0].contains("a.weapon.json:1:2: `Weapon` has no `damge`"), "{log:?}");
    assert!(log[0].contains("did you mean `damage`?") && log[1].contains("`shotsFired`"));
}

#[test]
fn a_file_of_another_type_is_refused() {
    let project = project(&[("a.lamp.json", "{}"), ("a.json", "{}")]);
    for address in ["a.lamp.json", "a.json"] {
        let error = project.load_now::<Weapon>(address).unwrap_err();
        assert_eq!(cause_code(&error), Some(Code::WRONG_EXTENSION));
        assert_says(&error, "must end in `.weapon.json` or `.wpn`");
    }
}

#[test]
fn a_data_type_can_be_written_in_place_and_can_contain_itself() {
    let text = r#"{"shelves": [{"slots": {"top": {"label": "Axe"}}}]}"#;
    let project = project(&[("a.rack.json", text)]);
    let rack = project.load_now::<Rack>("a.rack.json").unwrap().value().unwrap();
    let axe = &rack.shelves[0].slots["top"];
    assert_eq!((&*axe.name, axe.damage), ("Axe", 5.0));
}

#[derive(Field)]
enum Reward {
    Gold(u64),
    Item { weapon: Asset<Weapon>, count: (u8, u8) },
}

#[data(extensions("rewards.json"))]
struct Rewards {
    by_level: BTreeMap<u8, Reward>,
}

#[test]
fn a_variant_can_hold_a_dependency_which_unloads_with_the_file() {
    let text = r#"{"byLevel": {"1": {"gold": 18446744073709551615},
        "2": {"item": {"weapon": {"$asset": "a.weapon.json"}, "count": [1, 3]}}}}"#;
    let project = project(&[("a.rewards.json", text), ("a.weapon.json", "{}")]);
    let rewards = project.load_now::<Rewards>("a.rewards.json").unwrap().value().unwrap();
    assert!(matches!(rewards.by_level[&1], Reward::Gold(u64::MAX)));
    assert!(
        matches!(&rewards.by_level[&2], Reward::Item { weapon, count: (1, 3) } if weapon.is_loaded())
    );
    assert_eq!(project.unload_unused(), 2);
}

#[test]
fn layers_go_by_the_apps_names() {
    let root = AssetRoot::embedded(&[("a.weapon.json", br#"{"hits": ["Water", "Foes"]}"#)]);
    let app = App::builder().layers(["Foes"]).assets(AssetOptions::new().root(root)).build();
    let app = app.unwrap();
    let weapon = app.world().assets().load_now::<Weapon>("a.weapon.json").unwrap();
    assert_eq!(weapon.value().unwrap().hits, LayerMask::NOTHING.with(3).with(8));
}

#[test]
fn a_cycle_through_data_and_prefabs_loads_and_unloads_as_one() {
    let a = r#"{"upgrades": [{"$asset": "b.weapon.json"}, {"$asset": "a.weapon.json"}]}"#;
    let b = r#"{"projectile": {"$asset": "bolt.prefab.json"}}"#;
    let bolt = holding("a.weapon.json");
    let mut project =
        Project::new(&[("a.weapon.json", a), ("b.weapon.json", b), ("bolt.prefab.json", &bolt)]);
    let first = project.load::<Weapon>("a.weapon.json");
    project.settle();
    let upgrades = first.value().unwrap().upgrades.clone();
    assert_eq!(upgrades[1], first);
    assert!(upgrades[0].value().unwrap().projectile.is_loaded());
    assert_eq!(project.unload_unused(), 0);
    drop((first, upgrades));
    assert_eq!(project.unload_unused(), 3);
}

#[test]
fn a_scene_has_its_data_and_what_that_names_when_it_loads() {
    let bow = r#"{"projectile": {"$asset": "bolt.prefab.json"}}"#;
    let folder = Folder::new(&[("bow.weapon.json", bow)]);
    folder.write("bolt.prefab.json", holding("bow.weapon.json"));
    folder.write("a.scene.json", holding("bow.weapon.json"));
    let mut app = App::builder().assets(folder.options()).scene("a.scene.json").build().unwrap();
    let world = app.world_mut();
    let weapon = world.single::<Holder>().unwrap().weapon.clone();
    let bolt = world.instantiate(&weapon.value().unwrap().projectile).spawn().unwrap();
    assert_eq!(world.get::<Holder>(bolt).unwrap().weapon, weapon);
}

#[test]
fn a_broken_dependency_is_a_warning_and_mending_it_reloads_what_names_it() {
    let files = [("a.weapon.json", &*upgrading_to("b.weapon.json")), ("b.weapon.json", "{")];
    let mut project = project(&files);
    let weapon = project.load::<Weapon>("a.weapon.json");
    let log = logged(|| drop(project.settle()));
    assert_eq!(log.len(), 1, "{log:?}");
    assert!(log[0].contains("IGX-0602: a.weapon.json:1:15: `Weapon.upgrades[0]` has no asset"));
    assert!(log[0].contains("b.weapon.json:1:2"), "{log:?}");
    assert_eq!(weapon.value().unwrap().upgrades[0].state(), LoadState::Failed);

    project.folder.write("b.weapon.json", r#"{"damage": 8}"#);
    assert!(project.reload("b.weapon.json"));
    project.settle();
    assert_eq!(weapon.value().unwrap().upgrades[0].value().unwrap().damage, 8.0);
}

#[test]
fn a_reload_starts_from_the_defaults_and_a_bad_file_leaves_the_last_good_value() {
    let mut project = project(&[("a.weapon.json", r#"{"damage": 1}"#), ("b.weapon.json", "{}")]);
    let weapon = project.load_now::<Weapon>("a.weapon.json").unwrap();
    project.folder.write("a.weapon.json", r#"{"damage": -1}"#);
    project.reload("a.weapon.json");
    assert_says(&project.settle().errors[0], "a.weapon.json:1:12");
    assert_eq!(weapon.value().unwrap().damage, 1.0);

    project.folder.write("a.weapon.json", upgrading_to("b.weapon.json"));
    project.reload("a.weapon.json");
    assert_eq!(project.settle().replaced, [weapon.clone().into()]);
    let value = weapon.value().unwrap();
    assert_eq!((value.damage, value.upgrades[0].is_loaded()), (5.0, true));
}

#[test]
fn older_files_are_migrated() {
    let project = project(&[
        ("none.lamp.json", r#"{"percent": 50, "sign": {"$asset": "a.txt"}}"#),
        ("one.lamp.json", r#"{"schemaVersion": 1, "percent": 25}"#),
        ("two.lamp.json", r#"{"schemaVersion": 2, "glow": 0.75}"#),
        ("bad.lamp.json", r#"{"percent": 200, "schemaVersion": 1}"#),
        ("a.txt", "Open"),
    ]);
    let load = |name: &str| project.load_now::<Lamp>(&format!("{name}.lamp.json"))?.value();
    let log = logged(|| {
        assert_eq!(["none", "one", "two"].map(|it| load(it).unwrap().glow), [0.5, 0.25, 0.75]);
    });
    assert_eq!(log, [""; 0]);
    assert_eq!(text(&load("none").unwrap().sign), "Open");
    assert_says(&load("bad").unwrap_err(), "bad.lamp.json:1:35: after migration, `Lamp.glow`");
}

fn saved_and_loaded(folder: &Folder, fill: impl FnOnce(&mut App)) -> App {
    let [mut saving, mut loading] = [(); 2].map(|()| app_with(folder.options()).unwrap());
    fill(&mut saving);
    let bytes = saving.save_to_bytes().unwrap();
    folder.write("a.weapon.json", r#"{"damage": 2}"#);
    let report = loading.load_from_bytes(&bytes, Default::default()).unwrap();
    assert!(report.changes.is_empty(), "{report:?}");
    loading
}

#[test]
fn a_file_is_saved_by_address_and_a_made_asset_by_value() {
    let folder = Folder::new(&[("a.weapon.json", r#"{"damage": 1}"#)]);
    let app = saved_and_loaded(&folder, |app| {
        let world = app.world_mut();
        let upgrades = vec![world.assets().load_now("a.weapon.json").unwrap()];
        let weapon = world.assets().add(Weapon { upgrades, shots_fired: 3, ..Weapon::default() });
        let lamp = world.assets().add(Lamp { glow: 0.5, ..Lamp::default() });
        let hero = world.spawn("Hero");
        world.add(hero, Holder { weapon, lamp }).unwrap();
    });
    let holder = app.world().single::<Holder>().unwrap();
    let made = holder.weapon.value().unwrap();
    assert_eq!((made.shots_fired, made.upgrades[0].value().unwrap().damage), (3, 2.0));
    assert_eq!(holder.lamp.value().unwrap().glow, 0.5);
}

#[script(type_id = "test/Archer")]
struct Archer {
    bow: Asset<Weapon>,
    dealt: f32,
}

#[script]
impl Archer {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::shoot());
    }

    coroutine!(
        fn shoot(&mut self) -> Result {
            let bow = self.bow.value()?;
            yield wait_seconds(0.15);
            self.dealt = bow.damage;
            Ok(())
        }
    );
}

#[test]
fn a_value_that_is_held_across_a_yield_is_saved_as_it_was() {
    let folder = Folder::new(&[("a.weapon.json", r#"{"damage": 1}"#)]);
    let mut app = saved_and_loaded(&folder, |app| {
        let world = app.world_mut();
        let (hero, bow) = (world.spawn("Hero"), world.assets().load_now("a.weapon.json").unwrap());
        world.add(hero, Archer { bow, dealt: 0.0 }).unwrap();
        app.step(0.01).unwrap();
    });
    assert_eq!(app.world().single::<Archer>().unwrap().dealt, 0.0);
    (0..3).for_each(|_| app.step(0.1).unwrap());
    let archer = app.world().single::<Archer>().unwrap();
    assert_eq!((archer.dealt, archer.bow.value().unwrap().damage), (1.0, 2.0));
}

#[test]
fn a_made_asset_in_a_save_is_migrated_and_a_newer_one_refused() {
    let mut old = app_with(AssetOptions::new().register::<OldTorch>()).unwrap();
    let mut new = app_with(AssetOptions::new().register::<Torch>()).unwrap();
    let torch = old.world().assets().add(OldTorch { percent: 50.0 }).into();
    let wall = old.world_mut().spawn("Wall");
    old.world_mut().add(wall, Sconce { torch }).unwrap();

    new.load_from_bytes(&old.save_to_bytes().unwrap(), Default::default()).unwrap();
    let torch = new.world().single::<Sconce>().unwrap().torch.downcast::<Torch>().unwrap();
    assert_eq!(torch.value().unwrap().glow, 0.5);
    let error = old.load_from_bytes(&new.save_to_bytes().unwrap(), Default::default()).unwrap_err();
    assert_eq!(error.code(), Code::SAVE_TOO_NEW);
}

#[data(extensions("txt"), register = false)]
struct Rival;

#[test]
fn a_shared_extension_is_refused() {
    let error = app_with(AssetOptions::new().register::<Rival>()).unwrap_err();
    assert_eq!(error.code(), Code::DUPLICATE_ASSET_TYPE);
    assert_says(&error, "the extension \"txt\", at ");
    assert_says(&error, "data.rs");
}
