//! Scene files as assets.

use ignifx_format::scene::Bundle;
use ignifx_format::{Problems, Source};

use super::problem::{Problem, with_problems};
use super::source::gather;
use crate::assets::{AssetFile, Load, LoadError};
use crate::{Result, asset};

/// A scene file as an asset, with the prefabs that it nests: something to
/// [`instantiate`](crate::World::instantiate), or a level read ahead of
/// [`load_scene`](crate::World::load_scene). It is delivered together with the assets that it names.
#[asset(name = "scene", extensions("scene.json", "prefab.json"))]
#[derive(Clone, Debug)]
pub struct Prefab {
    pub(super) bundle: Bundle,
    pub(super) warnings: Vec<Problem>,
}

impl Prefab {
    /// A prefab made from text, for [`Assets::add`](crate::assets::Assets::add). It cannot nest
    /// others. Messages call it `name`.
    ///
    /// # Errors
    /// Whatever is wrong with the syntax or the structure. Types are checked when it is first used.
    pub fn from_text(name: &str, text: impl Into<String>) -> Result<Self> {
        let mut refuse =
            |_: &str| Err("a prefab that is made from text cannot nest another".to_owned());
        Self::read(Source::new(name, text), &mut refuse)
    }

    /// The file's `name`.
    pub fn name(&self) -> &str {
        &self.bundle.root.name
    }

    fn read(
        source: std::sync::Arc<Source>,
        read: &mut dyn FnMut(&str) -> Result<Vec<u8>, String>,
    ) -> Result<Self> {
        let (bundle, warnings) = with_problems(|problems| gather(source, read, problems))?;
        Ok(Self { bundle, warnings })
    }

    /// Its files, and the warnings that reading them gave.
    pub(super) fn open(&self, problems: &mut Problems) -> Bundle {
        self.warnings.iter().for_each(|warning| problems.push(warning.0.clone()));
        self.bundle.clone()
    }
}

impl Load for Prefab {
    fn load(file: &mut AssetFile<'_>) -> Result<Self, LoadError> {
        let source = file.source()?;
        let mut read = |address: &str| file.read_other(address).map_err(|why| why.to_string());
        let prefab = Self::read(source, &mut read)?;
        for address in prefab.bundle.asset_addresses() {
            // What is wrong with an address is reported later, with the field that has it.
            file.prefetch(address);
        }
        Ok(prefab)
    }
}
