//! Telling this game's files from another's.

use super::save_file::Label;
use crate::capture::{Data, is_built_in};
use crate::{Code, Error, Result, World};

impl World {
    /// The label that says which game, and which versions of its types, wrote `body`.
    pub(super) fn label_for(&self, body: &Data) -> Label {
        let components = entries(body.get("world").and_then(|world| world.get("types")));
        let versions = components.chain(entries(body.get("resources"))).filter_map(|(name, it)| {
            let Some(&Data::Int(version @ 2..)) = it.get("version") else { return None };
            Some((name.to_owned(), version.try_into().ok()?))
        });
        Label {
            game: self.saving.game_id.clone(),
            versions: versions.collect(),
            ..Label::default()
        }
    }

    /// Refuses a file that is another game's, or has a type in a later version than this build's.
    pub(super) fn check_label(&self, label: &Label) -> Result {
        self.check_game_id(label.game.as_deref(), "save game")?;
        label.versions.iter().try_for_each(|(name, &version)| {
            let component = self.kind_named(name).map(|kind| self.kinds[kind].info);
            let info = component.or_else(|| Some(self.resource_named(name)?.info));
            info.map_or(Ok(()), |info| info.check_saved_version(version))
        })
    }

    /// Refuses a file that gives another [`game_id`](crate::AppBuilder::game_id) than this game's.
    pub(in crate::kernel) fn check_game_id(&self, theirs: Option<&str>, noun: &str) -> Result {
        match self.saving.game_id.as_deref().zip(theirs) {
            Some((ours, theirs)) if ours != theirs => {
                let message =
                    format!("this {noun} is of the game {theirs:?}, and this is {ours:?}");
                Err(Error::new(Code::OTHER_GAME, message))
            }
            _ => Ok(()),
        }
    }

    /// For a save with no game id: refuses it if its types match this game's only by their last
    /// names, and all come from other crates.
    pub(super) fn check_types_are_ours(&self, body: &Data) -> Result {
        let mut foreign = None;
        let components = entries(body.get("world").and_then(|world| world.get("types")));
        let components = components.filter_map(|(name, _)| {
            Some((name, self.kinds[self.kind_named(name)?].component_type.value))
        });
        let resources = entries(body.get("resources"));
        let resources = resources.filter_map(|(name, _)| Some((name, self.resource_named(name)?)));
        for (name, found) in components.chain(resources).filter(|it| !is_built_in(it.0)) {
            let (path, info) = ((found.rust_name)(), found.info);
            let has_id = !name.contains("::") || info.old_ids.contains(&name);
            if has_id || name.split("::").next() == path.split("::").next() {
                return Ok(());
            }
            foreign.get_or_insert((name, path));
        }
        foreign.map_or(Ok(()), |(theirs, ours)| {
            let message = format!(
                "this save game seems to be another game's: it has `{theirs}` where this one has \
                 `{ours}`; if the crate has only been renamed, load with `drop_unknown`"
            );
            Err(Error::new(Code::OTHER_GAME, message))
        })
    }
}

fn entries(record: Option<&Data>) -> impl Iterator<Item = (&str, &Data)> {
    let fields = match record {
        Some(Data::Record(fields)) => &fields[..],
        _ => &[],
    };
    fields.iter().map(|(key, value)| (&**key, value))
}
