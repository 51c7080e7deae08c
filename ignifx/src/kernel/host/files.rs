//! Checking, describing and writing a game's files.

use std::error::Error as StdError;
use std::path::Path;

use ignifx_format::Problem;

pub use crate::assets::data::DataType;
use crate::assets::{AssetRoot, AssetType};
pub use crate::kernel::app::builder::build_idle_world;
use crate::scene::{Encoder, FileErrors, LoadOptions, Prefab, SceneSource};
use crate::schema::{self, FieldInfo, Value};
pub use crate::snapshot::save_file::save_contents;
use crate::{App, AppBuilder, Error, Result, Scene, World};

/// The root that the app will have.
pub fn asset_root(builder: &mut AppBuilder) -> &mut AssetRoot {
    &mut builder.asset_options.root
}

/// The `#[data]` types that the app will have, by name.
pub fn data_types(builder: &AppBuilder) -> Vec<DataType> {
    builder.asset_options.data_types()
}

/// As [`App::save_obstacles`].
pub fn save_obstacles(world: &World) -> Vec<Error> {
    world.foreseen_obstacles().into_iter().map(|obstacle| obstacle.error).collect()
}

/// Everything that loading a file would report or log, under the name `name`. The world's assets
/// are replaced by empty ones over `root`.
///
/// The file is loaded from its `address` if the extension is that of an asset. Otherwise it is a
/// scene, and is read from `scene`.
pub fn check_file(
    world: &mut World,
    root: AssetRoot,
    name: &str,
    address: Option<&str>,
    scene: SceneSource,
) -> Vec<Problem> {
    let as_problems = |error: &Error| {
        // A loader's own account has the line and column.
        let mut causes = std::iter::successors(Some(error as &dyn StdError), |&it| it.source());
        let located = causes.find_map(|cause| match cause.downcast_ref() {
            Some(FileErrors(all)) => Some(all.iter().map(|it| it.0.clone()).collect()),
            None => cause.downcast_ref::<Problem>().map(|it| vec![it.clone()]),
        });
        located
            .unwrap_or_else(|| vec![Problem::in_file(error.code().number(), name, error.message())])
    };
    world.assets = world.assets.with_root(root);
    let assets = world.assets();
    let is_asset = |it: &&str| assets.type_name_for(it).is_some_and(|name| name != Prefab::NAME);
    let (problems, warnings, failures) = assets.with_warnings(|| match address.filter(is_asset) {
        None => world.check_scene(scene, LoadOptions::new()).into_iter().map(|it| it.0).collect(),
        Some(address) => {
            let loaded = assets.load_any(address).and_then(|asset| assets.wait(&asset));
            loaded.as_ref().err().map(as_problems).unwrap_or_default()
        }
    });
    let failures = failures.iter().flat_map(as_problems).map(Problem::warning);
    problems.into_iter().chain(warnings).chain(failures).collect()
}

/// A field's value as a scene file would have it, if one can.
pub fn field_to_json(world: &World, field: &FieldInfo, value: &Value) -> Option<serde_json::Value> {
    let mut encoder = Encoder::new(world, &|_| None);
    let data = encoder.value(&field.kind, field.options.range(), value, &schema::Path::Root);
    serde_json::from_str(&data.ok()?.to_text()).ok()
}

/// The active scene, or the level beneath it if that has pushed a state, such as a game-over screen.
pub fn level_scene(world: &World) -> Scene {
    let beneath = world.stack_status.entries[0].active;
    let is_covered_level = world.state_depth() > 0 && world.was_loaded(beneath);
    if is_covered_level { beneath } else { world.active_scene() }
}

/// Saves the game to any `path`, with the last `history` seconds whatever its own setting.
///
/// # Errors
/// As [`App::save_game`].
pub fn save_game(app: &mut App, path: &Path, history: f32) -> Result {
    let bytes = app.between_frames(|world| world.save_bytes_with(history))?;
    crate::platform::atomic::write_save(path, &bytes)
}
