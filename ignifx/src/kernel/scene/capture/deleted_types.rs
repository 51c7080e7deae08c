//! Tells a type that a patch has deleted, from the code and the files alike, from one that is missing.

use std::collections::BTreeSet;

use ignifx_format::scene::Bundle;
use rustc_hash::FxHashSet;

use super::SavedScenes;
use super::levels::SavedLevels;
use crate::capture::{Capture, Data, Loader, is_built_in};
use crate::kernel::save::state::SavedBuild;
use crate::scene::SceneState;
use crate::scene::merge::{Files, instantiated};
use crate::{ComponentId, Result, Subsystem};

/// Whether all the `components` of the type `name` came from files that no longer have that type.
/// `parts` are the save's subsystems.
pub(in crate::kernel) fn is_deleted_type(
    name: &str,
    components: FxHashSet<ComponentId>,
    parts: &Data,
    loader: &mut Loader,
) -> bool {
    let scenes = parts.get(SceneState::NAME).filter(|_| loader.tolerance.merges_files);
    scenes.is_some_and(|it| matches!(all_are_lost(name, components, it, loader), Ok(true)))
}

fn all_are_lost(
    name: &str,
    mut components: FxHashSet<ComponentId>,
    scenes: &Data,
    loader: &mut Loader,
) -> Result<bool> {
    let SavedScenes { library, loaded, builds, levels, .. } = SavedScenes::load(scenes, loader)?;
    let (world, manifest) = (loader.world, loader.shared::<SavedBuild>().manifest.clone());
    let is_new = |name: &str| {
        !is_built_in(name) && manifest.iter().flat_map(|it| &it.types).all(|it| it.name != name)
    };
    let mut takes_any =
        |built: &[ComponentId]| built.iter().filter(|it| components.remove(it)).count() > 0;

    let levels = levels.map(SavedLevels::into_levels).transpose()?.unwrap_or_default();
    for file in loaded {
        if let Some(level) = levels.get(&file.scene).filter(|it| takes_any(&it.handles.components))
        {
            let latest = world.latest_level(&file.record()?, &level.files)?;
            let old = level.files.parse()?;
            if !latest.is_some_and(|(new, _)| has_lost(name, [&old, &new], is_new)) {
                return Ok(false);
            }
        }
    }
    let built = builds.iter().filter(|it| takes_any(&it.components));
    for document in BTreeSet::from_iter(built.map(|it| it.document)) {
        let old = library.read(document)?;
        let Some(address) = instantiated(&old) else { return Ok(false) };
        let latest = world.latest_instance(address, &Files::of(&old))?;
        if !latest.is_some_and(|(new, _)| has_lost(name, [&old, &new], is_new)) {
            return Ok(false);
        }
    }
    Ok(components.is_empty())
}

/// A new type that stands where the old one stood may be that one renamed, whose state would be lost.
fn has_lost(name: &str, [old, new]: [&Bundle; 2], is_new: impl Fn(&str) -> bool) -> bool {
    let holders = FxHashSet::from_iter(entries(old).filter(|it| it.1 == name).map(|it| it.0));
    let is_successor = |holder, own| holders.contains(&holder) && is_new(own);
    !holders.is_empty()
        && entries(new).all(|(holder, own)| own != name && !is_successor(holder, own))
}

/// The name of each component's entity, unless an override adds it, and its type.
fn entries(bundle: &Bundle) -> impl Iterator<Item = (Option<&str>, &str)> {
    bundle.prefabs.values().chain([&bundle.root]).flat_map(|file| {
        let text = |node| file.json.node(node).text();
        let mut holders = vec![None; file.components.len()];
        for entity in &file.entities {
            let own = entity.components.start as usize..entity.components.end as usize;
            holders[own].fill(entity.properties.name.map(text));
        }
        holders.into_iter().zip(file.components.iter().map(move |it| text(it.type_id)))
    })
}
