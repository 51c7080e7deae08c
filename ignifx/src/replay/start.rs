//! What the first frame of a recording begins from.

use std::collections::VecDeque;
use std::path::{Component, Path};

use serde::{Deserialize, Serialize};

use crate::capture::Bytes;
use crate::input::{PlayerSetup, Screen};
use crate::{Result, World};

/// How many names from the save folder a recording has at most.
const MOST_LISTED: usize = 10_000;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Start {
    pub(super) game: Option<String>,
    /// A save game. Without one, it is the app as it was built.
    pub(crate) save: Option<Bytes>,
    pub(crate) seed: u64,
    /// Whether scripts waited for the first frame to wake, as in an app that can be edited.
    pub(crate) holds_scripts: bool,
    pub(super) screen: Screen,
    pub(crate) opening: Opening,
    #[serde(default)]
    pub(super) players: Vec<PlayerSetup>,
    /// The names in the save folder. A folder's ends in `/`, and comes before those in it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) save_folder: Vec<String>,
}

/// What the command line chose, for it to choose again.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Opening {
    pub(crate) scene: Option<String>,
    pub(crate) keep_unknown: bool,
}

impl Start {
    pub(crate) fn of(world: &mut World, opening: Opening) -> Result<Self> {
        let is_as_built = world.time().frame_count() == 0 && world.saving.replacements == 0;
        let save = (!is_as_built).then(|| world.save_bytes_with(f32::INFINITY)).transpose()?;
        Ok(Self {
            game: world.saving.game_id.clone(),
            save: save.map(Bytes),
            seed: world.seed(),
            holds_scripts: world.standing.holds_scripts,
            screen: world.screen(),
            opening,
            players: world.player_setups(),
            save_folder: list(world.save_folder()),
        })
    }

    pub(super) fn is_sound(&self) -> bool {
        let is_inside = |name: &String| {
            Path::new(name).components().all(|it| matches!(it, Component::Normal(_)))
        };
        self.screen.is_usable()
            && self.save_folder.len() <= MOST_LISTED
            && self.save_folder.iter().all(is_inside)
    }
}

/// Breadth first, so that the limit cuts the deepest. It follows no link to a folder.
fn list(folder: &Path) -> Vec<String> {
    let (mut names, mut waiting) = (Vec::new(), VecDeque::new());
    waiting.extend((folder != "").then(String::new));
    while let Some(within) = waiting.pop_front() {
        let entries = std::fs::read_dir(folder.join(&within)).into_iter().flatten().flatten();
        for entry in entries.take(MOST_LISTED - names.len()) {
            let Ok(name) = entry.file_name().into_string() else { continue };
            let is_folder = entry.file_type().is_ok_and(|it| it.is_dir());
            let name = format!("{within}{name}{}", if is_folder { "/" } else { "" });
            waiting.extend(is_folder.then(|| name.clone()));
            names.push(name);
        }
    }
    names.sort_unstable();
    names
}
