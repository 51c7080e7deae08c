//! Reading the files that a game was built from, as they are now.

use std::collections::BTreeSet;
use std::sync::Arc;

use ignifx_format::Source;
use ignifx_format::scene::Bundle;

use super::base::{Files, Text, hash_of};
use crate::platform::files::size;
use crate::scene::problem::with_problems;
use crate::scene::state::SceneRecord;
use crate::scene::{Prefab, Problem};
use crate::{Code, Error, Result, World};

/// Files that have changed, and the warnings that reading them gave.
pub(in crate::kernel::scene) type Latest = Option<(Bundle, Vec<Problem>)>;

/// The address and hash of each file that the frames of a history were built from.
#[derive(Clone, Default, crate::Capture)]
pub(in crate::kernel) struct UsedFiles(pub BTreeSet<(String, u64)>);

impl UsedFiles {
    /// One that is missing or is not text has not.
    pub fn has_changed(&self, world: &World) -> bool {
        self.0.iter().any(|(address, hash)| world.file_hash(address).is_some_and(|it| it != *hash))
    }
}

/// The address of the prefab, if the bundle is that of an instance which code has made.
pub(in crate::kernel::scene) fn instantiated(bundle: &Bundle) -> Option<&str> {
    let address = &bundle.root.instances.first()?.address;
    (bundle.root.json.source().name() == address).then_some(address)
}

impl World {
    fn file_hash(&self, address: &str) -> Option<u64> {
        let bytes = self.assets().root().read(address).ok()?;
        Some(hash_of(Source::decode(address, &bytes).ok()?.text()))
    }

    /// Whether code made the text with `Prefab::from_text`, so that no file has it.
    fn is_made(&self, address: &str, text: &Text) -> bool {
        let has_no_file = || self.assets().root().read(address).is_err();
        text.name != address || self.assets().get::<Prefab>(address).is_some() && has_no_file()
    }

    /// What the game now gives in place of a made prefab, if that differs.
    fn latest_made(&self, address: &str, text: &Text) -> Latest {
        // The numbers of `Assets::add` name other assets in another run.
        let is_numbered =
            address.strip_prefix("memory:").is_some_and(|it| it.parse::<u64>().is_ok());
        let prefab = self.assets().get::<Prefab>(address).filter(|_| !is_numbered)?;
        let source = prefab.bundle.root.json.source();
        (source.name() != address && hash_of(source.text()) != text.hash())
            .then(|| (prefab.bundle.clone(), prefab.warnings.clone()))
    }

    pub(in crate::kernel::scene) fn latest_level(
        &self,
        record: &SceneRecord,
        old: &Files,
    ) -> Result<Latest> {
        match &record.address {
            Some(address) if self.is_made(address, &old.root) => {
                Ok(self.latest_made(address, &old.root))
            }
            _ => self.latest_files(self.level_text(record)?, old),
        }
    }

    pub(in crate::kernel::scene) fn latest_instance(
        &self,
        address: &str,
        old: &Files,
    ) -> Result<Latest> {
        match old.prefabs.get(address) {
            Some(text) if self.is_made(address, text) => Ok(self
                .latest_made(address, text)
                .and_then(|(it, warnings)| Some((it.instance_of(address)?, warnings)))),
            _ => self.latest_files(None, old),
        }
    }

    /// The scene's own file, if it has one.
    pub(super) fn level_text(&self, record: &SceneRecord) -> Result<Option<Arc<Source>>> {
        // A save may name any path, and reading a pipe or a device need never end.
        if let Some(path) = record.file.as_ref().filter(|it| size(&self.scene_origin(it)).is_none())
        {
            let message = format!("there is no file at {}", path.display());
            return Err(Error::new(Code::READ_FAILED, message));
        }
        let text = record.source().map(|it| it.read_text(self)).transpose();
        text.map_err(|problem| Problem(problem).into())
    }

    /// Without a new `root`, only the prefabs can have changed. Nothing is parsed unless one has.
    fn latest_files(&self, root: Option<Arc<Source>>, old: &Files) -> Result<Latest> {
        if root.as_ref().is_none_or(|it| hash_of(it.text()) == old.root.hash())
            && old.prefabs.iter().all(|(address, it)| self.file_hash(address) == Some(it.hash()))
        {
            return Ok(None);
        }
        let root = root.map_or_else(|| old.root.source(), Ok)?;
        with_problems(|problems| self.read_bundle(root, problems)).map(Some)
    }
}
