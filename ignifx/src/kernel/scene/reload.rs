//! Building a loaded scene again from its file.

use ignifx_format::address::fold;
use ignifx_format::{Problems, Source};

use super::LoadOptions;
use super::source::gather;
use crate::platform::files::{read_document, real_path};
use crate::{Code, Error, Result, Scene, World};

impl World {
    /// Puts a scene built from the file's present content in the place of `old`. If the file is
    /// bad, nothing changes.
    pub(in crate::kernel) fn rebuild_scene(&mut self, old: Scene) -> Result<Scene> {
        self.check_scene_open(old)?;
        let source = self.scene_state.files.get(&old).and_then(|record| record.source());
        let source = source.ok_or_else(|| {
            let name = self.scene_name(old).unwrap_or_default();
            let message =
                format!("the scene {name:?} did not come from a file, so it has none to reload");
            Error::new(Code::NO_SCENE_FILE, message)
        })?;
        let options = LoadOptions {
            additive: true,
            active: Some(self.is_active_in_its_state(old)),
            persistent: self.is_persistent(old),
            keep_unknown: (self.scene_warnings(old).iter())
                .any(|warning| warning.code() == Code::UNKNOWN_TYPE),
            replaces: Some(old),
            ..LoadOptions::new()
        };
        self.load_scene_with(source, options)
    }

    /// Whether the file at `address` is the scene's own, or a prefab that it nests.
    pub(in crate::kernel) fn scene_is_built_from(&self, scene: Scene, address: &str) -> bool {
        let Some(path) = self.scene_path(scene) else { return false };
        let root = self.assets().root();
        let own = real_path(&path);
        if root.folders().any(|folder| real_path(&folder.join(address)) == own) {
            return true;
        }
        let (wanted, mut is_nested) = (fold(address), false);
        let mut read = |nested: &str| {
            is_nested |= fold(nested) == wanted;
            root.read(nested).map_err(|error| error.message().to_owned())
        };
        if let Ok(source) = read_document(&path).and_then(|bytes| Source::decode("", &bytes)) {
            gather(source, &mut read, &mut Problems::default());
        }
        is_nested
    }
}
