//! Refuses a save that would leave a file that cannot load, or would replace one of its prefabs.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use ignifx_format::Source;
use ignifx_format::address::{file_of, find, fold, normalize};
use rustc_hash::FxHashSet;

use crate::platform::files::real_path;
use crate::scene::problem::with_problems;
use crate::scene::read;
use crate::scene::source::gather;
use crate::{Code, Error, Result, Scene, World};

impl World {
    /// Checks that `text`, the saved form of `scene`, would load from `path`.
    pub(super) fn verify_save(&self, scene: Scene, path: &Path, text: &str) -> Result {
        let (root, target) = (self.assets().root(), real_path(path));
        let is_target = |address: &str| leads_to(root.folders(), address, &target);
        let own_prefab = |address: &str| {
            let message = format!(
                "the scene has an instance of that prefab, `{address}`; save it to another file"
            );
            Error::new(Code::PREFAB_CYCLE, message)
        };
        if let Some(address) = self.prefabs_in(scene).into_iter().find(|it| is_target(it)) {
            return Err(own_prefab(address));
        }

        // The prefabs on disk may have changed since the scene was loaded.
        let mut replaced = None;
        let mut read_prefab = |address: &str| {
            replaced = replaced.take().or_else(|| is_target(address).then(|| own_prefab(address)));
            root.read(address).map_err(|error| error.message().to_owned())
        };
        let source = Source::new(path.display().to_string(), text);
        let compiled = with_problems(|problems| {
            let bundle = gather(source, &mut read_prefab, problems)?;
            Some(read::compile(self, &bundle, true, problems))
        });
        replaced.map_or(Ok(()), Err)?;
        compiled.map(drop).map_err(|error| error.at("the file would not load"))
    }

    /// The addresses of the prefabs that the scene's entities came from, nested ones too.
    fn prefabs_in(&self, scene: Scene) -> Vec<&str> {
        let living = self.scene_entities(scene).filter(|entity| self.is_alive(*entity));
        let instances = living.filter_map(|entity| {
            Some((&self.file_origin(entity)?.build.plan, self.prefab_of(entity)?.address))
        });
        let (mut pending, mut seen) = (Vec::from_iter(instances), FxHashSet::default());
        let mut addresses = Vec::new();
        while let Some((plan, address)) = pending.pop() {
            if seen.insert((Rc::as_ptr(plan), address)) {
                let nested =
                    plan.bundle.prefabs.get(address).into_iter().flat_map(|it| &it.instances);
                pending.extend(nested.map(|instance| (plan, instance.address.as_str())));
                addresses.push(address);
            }
        }
        addresses
    }
}

/// Whether `address` would be read from `target` once there is a file there.
fn leads_to(folders: impl Iterator<Item = PathBuf>, address: &str, target: &Path) -> bool {
    let Ok(address) = normalize(address) else { return false };
    let folded = |path: &Path| fold(&path.to_string_lossy());
    for folder in folders {
        let as_spelled = real_path(&folder.join(file_of(&address)));
        match find(&folder, file_of(&address)) {
            Ok(Some((file, _))) => return as_spelled == target || real_path(&file) == target,
            // The new file would hide the one in a later folder.
            _ if folded(&as_spelled) == folded(target) => return true,
            _ => {}
        }
    }
    false
}
