//! Edits to levels and prefabs reach saved games. Each test saves in one app and loads in another.

mod builds;
mod files;
#[cfg(feature = "physics")]
mod physics;
mod prefabs;
mod random;
mod removal;
mod structure;
mod values;

use std::cell::RefCell;
use std::collections::BTreeMap;

use ignifx::capture::{Change, ChangeKind};
use ignifx::prelude::*;
use ignifx::snapshot::LoadPolicy;
use ignifx_tests::run;
use serde_json::{Value as Json, json};
use tempfile::TempDir;

thread_local! {
    static CALLS: RefCell<Vec<String>> = RefCell::default();
}

#[derive(Field, Clone, Copy, Debug, PartialEq)]
pub struct Armour {
    pub front: i32,
    pub back: i32,
}

#[script(type_id = "patch/Guard", register = false)]
pub struct Guard {
    #[field(default = 1.0)]
    pub speed: f32,
    #[field]
    pub armour: Armour,
    #[field]
    pub route: Vec<i32>,
    #[field]
    pub loot: BTreeMap<String, i32>,
    #[field]
    pub friend: EntityRef,
    #[field]
    pub drops: Asset<Prefab>,
    pub ticks: u32,
    pub target: Option<Entity>,
}

#[script]
impl Guard {
    fn awake(&mut self, cx: &mut Ctx) {
        called(cx, "awake");
    }

    fn on_scene_loaded(&mut self, cx: &mut Ctx) {
        called(cx, "on_scene_loaded");
    }

    fn start(&mut self, cx: &mut Ctx) {
        called(cx, "start");
    }

    fn update(&mut self) {
        self.ticks += 1;
    }

    fn on_restored(&mut self, cx: &mut Ctx) {
        called(cx, &format!("on_restored at {}", self.speed));
    }

    fn on_disable(&mut self, cx: &mut Ctx) {
        called(cx, "on_disable");
    }

    fn on_destroy(&mut self, cx: &mut Ctx) {
        called(cx, "on_destroy");
    }
}

#[component(type_id = "patch/Lamp", register = false, requires(Battery))]
struct Lamp {
    #[field]
    watts: i32,
}

#[component(type_id = "patch/Battery", register = false)]
struct Battery {
    #[field]
    charge: i32,
}

fn called(cx: &Ctx, what: &str) {
    let world: &World = cx;
    CALLS.with_borrow_mut(|it| it.push(format!("{}.{what}", world.name(cx.entity()).unwrap())));
}

/// The callbacks that the entity of this name has had since the last load began.
fn calls(name: &str) -> Vec<String> {
    let own = |call: &String| Some(call.strip_prefix(name)?.strip_prefix('.')?.to_owned());
    CALLS.with_borrow(|all| all.iter().filter_map(own).collect())
}

/// A game's asset folder.
pub struct Game(TempDir);

impl Game {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn write(&self, address: &str, entities: Json) {
        let file = json!({ "format": "ignifx.scene", "formatVersion": 1, "entities": entities });
        std::fs::write(self.0.path().join(address), file.to_string()).unwrap();
    }

    pub fn level(&self, entities: Json) {
        self.write("level.scene.json", entities);
    }

    fn bare(&self) -> AppBuilder {
        App::builder().strict().assets(AssetOptions::new().root(self.0.path()))
    }

    pub fn builder(&self) -> AppBuilder {
        self.bare().layers(["Foes"]).register::<Guard>().register::<Battery>().register::<Lamp>()
    }

    /// The game in this level, two frames on.
    fn start(&self, level: Json) -> App {
        self.level(level);
        let mut app = self.builder().scene("level.scene.json").build().unwrap();
        run(&mut app, 2);
        app
    }

    pub fn load(&self, save: &[u8]) -> (App, Vec<Change>) {
        load_into(self.builder(), save, LoadPolicy::default())
    }

    /// Saves `app`, and loads that into a game that has this level.
    fn patch(&self, app: &mut App, level: Json) -> (App, Vec<Change>) {
        let save = app.save_to_bytes().unwrap();
        self.level(level);
        self.load(&save)
    }
}

fn load_into(builder: AppBuilder, save: &[u8], policy: LoadPolicy) -> (App, Vec<Change>) {
    let mut app = builder.build().unwrap();
    CALLS.take();
    let changes = app.load_from_bytes(save, policy).unwrap().changes;
    (app, changes)
}

/// An entity whose uid is its name.
fn thing(name: &str, more: Json) -> Json {
    let mut entry = json!({ "uid": name, "name": name });
    entry.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
    entry
}

fn part(name: &str, props: Json) -> Json {
    json!({ "type": format!("patch/{name}"), "props": props })
}

pub fn guard(name: &str, props: Json) -> Json {
    thing(name, json!({ "components": [part("Guard", props)] }))
}

fn instance(name: &str, prefab: &str, overrides: Json) -> Json {
    let scene = json!({ "$asset": format!("{prefab}.prefab.json") });
    thing(name, json!({ "instance": { "scene": scene, "overrides": overrides } }))
}

fn at(x: f32) -> Json {
    json!({ "position": [x, 0, 0] })
}

#[track_caller]
pub fn named(app: &App, name: &str) -> Entity {
    let mut all = app.world().entities().filter(|it| app.world().name(*it) == Some(name));
    let found = all.next().unwrap_or_else(|| panic!("no {name} among {:?}", names(app)));
    assert_eq!(all.next(), None, "a second {name}");
    found
}

fn names(app: &App) -> Vec<&str> {
    app.world().entities().filter_map(|it| app.world().name(it)).collect()
}

#[track_caller]
fn the<'a, T: 'static>(app: &'a mut App, name: &str) -> &'a mut T {
    let entity = named(app, name);
    app.world_mut().get_mut(entity).unwrap()
}

fn destroy(app: &mut App, name: &str) {
    let entity = named(app, name);
    app.world_mut().destroy_immediate(entity).unwrap();
}

fn kinds(changes: &[Change]) -> Vec<ChangeKind> {
    changes.iter().map(|it| it.kind).collect()
}

fn messages(changes: &[Change]) -> Vec<&str> {
    changes.iter().map(|it| it.message.as_str()).collect()
}
