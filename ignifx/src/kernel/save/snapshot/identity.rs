//! Telling this game's files from another's.

use crate::capture::{Data, is_built_in};
use crate::{Code, Error, Result, World};

impl World {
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
        let components = keys(body.get("world").and_then(|world| world.get("types")));
        let components = components.filter_map(|name| {
            Some((name, self.kinds[self.kind_named(name)?].component_type.value))
        });
        let resources = keys(body.get("resources"));
        let resources = resources.filter_map(|name| Some((name, self.resource_named(name)?)));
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

fn keys(record: Option<&Data>) -> impl Iterator<Item = &str> {
    let fields = match record {
        Some(Data::Record(fields)) => &fields[..],
        _ => &[],
    };
    fields.iter().map(|(key, _)| &**key)
}
