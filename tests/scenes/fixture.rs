//! A scratch asset root, the types that scenes in these tests use, and ways to write those scenes.

use std::collections::BTreeMap;
use std::fs;
use std::ops::{Deref, DerefMut};
use std::path::PathBuf;

use ignifx::prelude::*;
use ignifx::scene::{Problem, SceneSource};
use serde::{Deserialize, Serialize};
pub use serde_json::{Value as Json, json};
use tempfile::TempDir;

#[component(type_id = "test/Health", allow_multiple = false)]
pub struct Health {
    #[field(default = 100, min = 0, max = 1000)]
    pub hit_points: i32,
    #[field(default = 1.0)]
    pub armour: f32,
}

#[component(type_id = "test/Link")]
pub struct Link {
    #[field]
    pub target: EntityRef,
    #[field]
    pub health: ComponentRef<Health>,
    #[field]
    pub others: Vec<EntityRef>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Field)]
pub enum Gait {
    #[default]
    Walk,
    #[field(alias = "jog")]
    SlowRun,
}

#[derive(Clone, Debug, PartialEq, Field)]
pub struct Stats {
    #[field(default = 3, min = 0)]
    pub lives: i32,
    #[field(default = 7)]
    pub max_mana: u8,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Loot {
    #[default]
    Nothing,
    Coins(u64),
    Named(std::collections::HashMap<String, f64>),
}

#[asset(name = "note", extensions("txt"))]
pub struct Note(pub String);

impl Load for Note {
    fn load(file: &mut AssetFile) -> Result<Self, LoadError> {
        Ok(Self(file.text()?))
    }
}

/// A field of every kind but the two references.
#[component(type_id = "test/Bag")]
pub struct Bag {
    #[field]
    pub float: f32,
    #[field]
    pub double: f64,
    #[field]
    pub signed: i32,
    #[field]
    pub unsigned: u32,
    #[field]
    pub flag: bool,
    #[field]
    pub text: String,
    #[field]
    pub two: Vec2,
    #[field]
    pub three: Vec3,
    #[field]
    pub four: Vec4,
    #[field]
    pub turn: Quat,
    #[field]
    pub tint: Color,
    #[field]
    pub gait: Gait,
    #[field]
    pub note: Asset<Note>,
    #[field(default = vec![1, 2, 3])]
    pub list: Vec<i32>,
    #[field]
    pub pair: [u8; 2],
    #[field]
    pub stats: Stats,
    #[field]
    pub table: BTreeMap<String, i32>,
    #[field]
    pub maybe: Option<Stats>,
    #[field]
    pub mask: LayerMask,
    #[field]
    pub curve: Curve,
    #[field(serde)]
    pub loot: Loot,
    #[field(transient, default = 9)]
    pub scratch: i32,
}

#[resource]
pub struct Journal {
    pub lines: Vec<String>,
}

pub fn note(cx: &mut Ctx, what: &str) {
    let line = format!("{} {what}", cx.entity_name());
    cx.resource_mut::<Journal>().lines.push(line);
}

/// Writes each of its callbacks in the [`Journal`].
#[script(type_id = "test/Diarist")]
pub struct Diarist;

#[script]
impl Diarist {
    fn on_attach(&mut self, cx: &mut Ctx) {
        note(cx, "attach");
    }

    fn awake(&mut self, cx: &mut Ctx) {
        note(cx, "awake");
    }

    fn on_enable(&mut self, cx: &mut Ctx) {
        note(cx, "enable");
    }

    fn on_scene_loaded(&mut self, cx: &mut Ctx) {
        note(cx, "loaded");
    }

    fn start(&mut self, cx: &mut Ctx) {
        note(cx, "start");
    }

    fn on_scene_unloaded(&mut self, cx: &mut Ctx) {
        note(cx, "unloaded");
    }

    fn on_disable(&mut self, cx: &mut Ctx) {
        note(cx, "disable");
    }

    fn on_destroy(&mut self, cx: &mut Ctx) {
        note(cx, "destroy");
    }
}

type Errand = Box<dyn FnOnce(&mut Ctx) -> Result>;

/// Runs a closure in its first `update`.
#[script]
pub struct Runner {
    errand: Option<Errand>,
}

#[script]
impl Runner {
    fn update(&mut self, cx: &mut Ctx) -> Result {
        self.errand.take().map_or(Ok(()), |errand| errand(cx))
    }
}

/// An app whose asset root is a scratch folder. It dereferences to its world.
pub struct Project {
    pub app: App,
    folder: TempDir,
}

impl Project {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        Self { app: Self::app_in(&folder), folder }
    }

    fn app_in(folder: &TempDir) -> App {
        let assets = AssetOptions::new().root(folder.path());
        App::builder().assets(assets).layers(["Enemies", "Props"]).strict().build().unwrap()
    }

    /// Starts afresh on the same files.
    pub fn restart(&mut self) {
        self.app = Self::app_in(&self.folder);
    }

    pub fn path(&self, address: &str) -> PathBuf {
        self.folder.path().join(address)
    }

    pub fn write(&self, address: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(address).parent().unwrap()).unwrap();
        fs::write(self.path(address), bytes).unwrap();
    }

    /// Writes `NAME.prefab.json`.
    pub fn prefab(&self, name: &str, entities: Json) {
        self.write(&format!("{name}.prefab.json"), file(name, entities));
    }

    pub fn asset(&self, name: &str) -> Asset<Prefab> {
        self.assets().load_now(&format!("{name}.prefab.json")).unwrap()
    }

    pub fn try_load(&mut self, entities: Json) -> Result<Scene> {
        self.load_scene(level(entities))
    }

    /// Loads a level that must give no warning.
    #[track_caller]
    pub fn load(&mut self, entities: Json) -> Scene {
        let (scene, warnings) = self.load_warned(entities);
        assert_eq!(warnings, [0; 0], "{:?}", self.scene_warnings(scene));
        scene
    }

    /// Loads a level, and gives its warnings' codes too.
    #[track_caller]
    pub fn load_warned(&mut self, entities: Json) -> (Scene, Vec<u16>) {
        let scene = self.try_load(entities).unwrap();
        (scene, self.scene_warnings(scene).iter().map(|problem| problem.code().number()).collect())
    }

    pub fn check_text(&self, text: &str) -> Vec<Problem> {
        self.check_scene(SceneSource::text("level.scene.json", text), LoadOptions::new())
    }

    /// The active scene as it would be saved, having checked that this survives a load and a save.
    #[track_caller]
    pub fn saved_text(&self) -> String {
        let text = self.scene_to_text(self.active_scene()).unwrap();
        let mut app = Self::app_in(&self.folder);
        let source = SceneSource::text("saved", &text);
        let scene = app.world_mut().load_scene_with(source, LoadOptions::new().keep_unknown());
        assert_eq!(app.world().scene_to_text(scene.unwrap()).unwrap(), text);
        text
    }

    /// The same, without its comments.
    #[track_caller]
    pub fn saved(&self) -> Json {
        let source = ignifx_format::Source::new("saved", self.saved_text());
        let json = ignifx_format::Json::parse(source, &mut Default::default()).unwrap();
        serde_json::from_str(&ignifx_format::Data::from(json.root()).to_text()).unwrap()
    }

    /// Saves the active scene, and loads it in a new app.
    #[track_caller]
    pub fn reopen(&mut self) -> Scene {
        self.write("saved.scene.json", self.saved_text());
        self.restart();
        self.load_scene_with("saved.scene.json", LoadOptions::new().keep_unknown()).unwrap()
    }

    #[track_caller]
    pub fn named(&self, name: &str) -> Entity {
        self.find_by_name(name).unwrap_or_else(|| panic!("no entity is called {name}"))
    }

    #[track_caller]
    pub fn on<T: Component>(&mut self, name: &str) -> &mut T {
        let entity = self.named(name);
        self.get_mut(entity).unwrap()
    }

    /// The active scene's names, depth first, each after a dot for every ancestor.
    pub fn outline(&self) -> Vec<String> {
        let line = |it| ".".repeat(self.ancestors(it).count()) + self.name(it).unwrap();
        self.scene_entities(self.active_scene()).filter(|it| self.is_alive(*it)).map(line).collect()
    }

    pub fn journal(&mut self) -> Vec<String> {
        std::mem::take(&mut self.resource_mut::<Journal>().lines)
    }

    #[track_caller]
    pub fn step(&mut self) {
        self.app.step(0.01).unwrap();
    }

    /// Steps once, with `errand` run by a script of the default scene.
    #[track_caller]
    pub fn in_callback(&mut self, errand: impl FnOnce(&mut Ctx) -> Result + 'static) {
        let default = self.default_scene();
        let runner = self.build_entity().name("Runner").scene(default).spawn().unwrap();
        self.add(runner, Runner { errand: Some(Box::new(errand)) }).unwrap();
        self.step();
    }
}

impl Deref for Project {
    type Target = World;

    fn deref(&self) -> &World {
        self.app.world()
    }
}

impl DerefMut for Project {
    fn deref_mut(&mut self) -> &mut World {
        self.app.world_mut()
    }
}

pub fn file(name: &str, entities: Json) -> String {
    let file =
        json!({"format": "ignifx.scene", "formatVersion": 1, "name": name, "entities": entities});
    serde_json::to_string_pretty(&file).unwrap()
}

/// A file whose `entities` are this text, which starts on line 2.
pub fn typed(entities: &str) -> String {
    format!(
        "{{\"format\": \"ignifx.scene\", \"formatVersion\": 1, \"entities\": [\n{entities}\n]}}"
    )
}

pub fn level(entities: Json) -> SceneSource {
    SceneSource::text("level.scene.json", file("Level", entities))
}

/// An entity whose uid is its name in lower case. `rest` adds keys.
pub fn entity(name: &str, rest: Json) -> Json {
    let mut entity = json!({"uid": name.to_lowercase(), "name": name});
    entity.as_object_mut().unwrap().extend(rest.as_object().unwrap().clone());
    entity
}

/// An entity with one component, whose uid is the entity's and `.c`.
pub fn holding(name: &str, type_name: &str, props: Json) -> Json {
    let uid = format!("{}.c", name.to_lowercase());
    entity(name, json!({"components": [part(&uid, type_name, props)]}))
}

pub fn part(uid: &str, type_name: &str, props: Json) -> Json {
    json!({"uid": uid, "type": format!("test/{type_name}"), "props": props})
}

pub fn instance(name: &str, prefab: &str, overrides: Json) -> Json {
    let scene = json!({"$asset": format!("{prefab}.prefab.json")});
    entity(name, json!({"instance": {"scene": scene, "overrides": overrides}}))
}

pub fn under(parent: &str, mut entity: Json) -> Json {
    entity["parent"] = parent.into();
    entity
}

/// `tank`: a `Hull` with health, over a `Turret` that links to it, over a `Barrel` with a bag.
pub fn with_tank() -> Project {
    let project = Project::new();
    let link = json!({"target": {"$entity": "hull"}, "health": {"$component": "hull.c"}});
    project.prefab(
        "tank",
        json!([
            holding("Hull", "Health", json!({"hitPoints": 50})),
            under("hull", holding("Turret", "Link", link)),
            under(
                "turret",
                holding("Barrel", "Bag", json!({"table": {"a": 1}, "stats": {"lives": 5}}))
            ),
        ]),
    );
    project
}

#[track_caller]
pub fn assert_error<T: std::fmt::Debug>(result: Result<T>, code: u16, mentions: &[&str]) -> Error {
    let error = result.unwrap_err();
    assert_eq!(error.code().number(), code, "{error}");
    for mention in mentions {
        assert!(error.message().contains(mention), "no {mention:?} in: {error}");
    }
    error
}

/// Runs `work`, and gives what it logged too.
pub fn logged<R>(work: impl FnOnce() -> R) -> (R, String) {
    let mut result = None;
    let lines = ignifx_tests::logged(|| result = Some(work()));
    (result.unwrap(), lines.join("\n"))
}
