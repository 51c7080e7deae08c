//! Where a scene's text comes from.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignifx_format::scene::{Bundle, SceneFile};
use ignifx_format::{Problem, Problems, Source};

use super::{CheckedScene, Prefab};
use crate::assets::Asset;
use crate::platform::files::read_document;
use crate::{Error, Result, World};

/// A scene to load or check. A string or a [`scene!`](crate::scene!) converts to an address, a
/// `Path` to a file, and an `&Asset<Prefab>` to that asset.
///
/// The addresses inside a scene are always under the asset root.
#[derive(Clone, Debug)]
pub struct SceneSource(Place);

#[derive(Clone, Debug)]
enum Place {
    Address(String),
    File(PathBuf),
    Text(Arc<Source>),
    Asset(Asset<Prefab>),
}

impl SceneSource {
    /// The file at this address under the asset root. It is read afresh.
    pub fn address(address: impl Into<String>) -> Self {
        Self(Place::Address(address.into()))
    }

    /// The file at this path, which may be anywhere.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self(Place::File(path.into()))
    }

    /// Text in memory. Messages call it `name`.
    pub fn text(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self(Place::Text(Source::new(name, text)))
    }

    pub(super) fn file_path(&self) -> Option<&PathBuf> {
        if let Place::File(path) = &self.0 { Some(path) } else { None }
    }

    pub(super) fn asset_address(&self) -> Option<&str> {
        match &self.0 {
            Place::Address(address) => Some(address),
            Place::Asset(asset) => asset.address(),
            Place::File(_) | Place::Text(_) => None,
        }
    }

    /// Reads the scene and its prefabs. `None` comes with at least one error.
    pub(super) fn read(&self, world: &World, problems: &mut Problems) -> Option<Bundle> {
        match &self.0 {
            Place::Asset(asset) => Some(problems.take(wait_for(asset, world))?.open(problems)),
            _ => world.read_bundle(problems.take(self.read_text(world))?, problems),
        }
    }

    /// Reads the scene's own file.
    pub(super) fn read_text(&self, world: &World) -> Result<Arc<Source>, Problem> {
        match &self.0 {
            Place::Text(source) => Ok(source.clone()),
            Place::File(path) => read_document(&world.scene_origin(path))
                .and_then(|bytes| Source::decode(&path.display().to_string(), &bytes)),
            Place::Address(address) => (world.assets().root().read(address))
                .map_err(|error| unreadable(address, &error))
                .and_then(|bytes| Source::decode(address, &bytes)),
            Place::Asset(asset) => Ok(wait_for(asset, world)?.bundle.root.json.source().clone()),
        }
    }
}

fn wait_for(asset: &Asset<Prefab>, world: &World) -> Result<Arc<Prefab>, Problem> {
    let prefab = world.assets().wait(asset).and_then(|()| asset.value());
    prefab.map_err(|error| unreadable(asset.address().unwrap_or("a scene"), &error))
}

fn unreadable(name: &str, error: &Error) -> Problem {
    Problem::in_file(error.code().number(), name, error.message())
}

impl World {
    /// Parses `root`, and the prefabs that it nests as they are under the asset root.
    pub(super) fn read_bundle(&self, root: Arc<Source>, problems: &mut Problems) -> Option<Bundle> {
        let files = self.assets().root();
        gather(root, &mut |at| files.read(at).map_err(|it| it.message().to_owned()), problems)
    }
}

/// Parses `source` and every prefab that it nests, whose bytes `read` gives by address.
pub(super) fn gather(
    source: Arc<Source>,
    read: &mut dyn FnMut(&str) -> Result<Vec<u8>, String>,
    problems: &mut Problems,
) -> Option<Bundle> {
    Bundle::gather(SceneFile::read(source, problems)?, read, problems)
}

macro_rules! conversions {
    ($($type:ty => $convert:expr;)*) => {$(
        impl From<$type> for SceneSource {
            fn from(source: $type) -> Self {
                $convert(source)
            }
        }
    )*};
}

conversions! {
    &str => Self::address;
    &String => Self::address;
    String => Self::address;
    CheckedScene => |scene: CheckedScene| Self::address(scene.address());
    &Path => Self::file;
    &PathBuf => Self::file;
    PathBuf => Self::file;
    &Asset<Prefab> => |asset: &Asset<Prefab>| Self(Place::Asset(asset.clone()));
}
