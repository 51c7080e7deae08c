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
        let assets = world.assets();
        let unreadable = |name: &str, error: Error| {
            Problem::in_file(error.code().number(), name, error.message())
        };
        let source = match &self.0 {
            Place::Text(source) => Ok(source.clone()),
            Place::File(path) => read_document(&world.scene_origin(path))
                .and_then(|bytes| Source::decode(&path.display().to_string(), &bytes)),
            Place::Address(address) => (assets.root().read(address))
                .map_err(|error| unreadable(address, error))
                .and_then(|bytes| Source::decode(address, &bytes)),
            Place::Asset(asset) => {
                let prefab = assets.wait(asset).and_then(|()| asset.value());
                let name = asset.address().unwrap_or("a scene");
                let prefab = problems.take(prefab.map_err(|it| unreadable(name, it)))?;
                return Some(prefab.open(problems));
            }
        };
        let mut read =
            |address: &str| assets.root().read(address).map_err(|it| it.message().to_owned());
        gather(problems.take(source)?, &mut read, problems)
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
