//! The names in a save folder, which a recording carries so that its replay finds the same slots.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::path::{Component, Path};

use serde::{Deserialize, Serialize};

use super::save_file::SAVE_GAME;
use crate::platform::files;

const MAX_NAMES: usize = 10_000;
/// Enough for settings, and little enough to leave behind after a crash.
const MAX_COPIED_BYTES: u64 = 16 << 20;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::kernel) struct Listing {
    folders: Vec<String>,
    saves: Vec<String>,
    others: Vec<String>,
}

impl Listing {
    /// Breadth first, so that the limit cuts the deepest. It follows no link to a folder. Of the
    /// working folder, which is not the game's own, it has only the saves at the top.
    pub(super) fn of(save_folder: Option<&Path>) -> Self {
        let (mut listing, mut left) = (Self::default(), MAX_NAMES);
        let mut waiting = VecDeque::from([String::new()]);
        while let Some(within) = waiting.pop_front() {
            let entries = files::entries(&save_folder.unwrap_or(".".as_ref()).join(&within));
            for (path, is_folder) in entries.take(left) {
                left -= 1;
                let Some(name) = path.file_name().and_then(|it| it.to_str()) else { continue };
                let name = within.clone() + name;
                if is_save(&path) {
                    listing.saves.push(name);
                } else if save_folder.is_some() && is_folder {
                    waiting.push_back(format!("{name}/"));
                    listing.folders.push(name);
                } else if save_folder.is_some() {
                    listing.others.push(name);
                }
            }
        }
        let Self { folders, saves, others } = &mut listing;
        [folders, saves, others].into_iter().for_each(|names| names.sort_unstable());
        listing
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Whether it keeps to the limit, and to the folder.
    pub fn is_valid(&self) -> bool {
        let is_inside = |name: &String| {
            Path::new(name).components().all(|it| matches!(it, Component::Normal(_)))
        };
        let mut names = self.folders.iter().chain(&self.saves).chain(&self.others);
        names.clone().count() <= MAX_NAMES && names.all(is_inside)
    }

    /// Gives `copy` the same names. Saves are empty, since the recording has what was loaded. Other
    /// files may be private, so no recording has them: they are this machine's, if it has them.
    pub(super) fn recreate(&self, real: Option<&Path>, copy: &Path) -> io::Result<()> {
        self.folders.iter().try_for_each(|name| files::create_folder(&copy.join(name)))?;
        self.saves.iter().try_for_each(|name| files::create_empty(&copy.join(name)))?;
        let Some(real) = real else { return Ok(()) };
        let mut room = MAX_COPIED_BYTES;
        for name in &self.others {
            let (from, to) = (real.join(name), copy.join(name));
            if files::size(&from).is_some_and(|size| size <= room) {
                room = room.saturating_sub(files::copy(&from, &to).unwrap_or(0));
            }
        }
        Ok(())
    }
}

fn is_save(path: &Path) -> bool {
    let mut magic = [0; 8];
    // Opening a pipe would wait for its writer.
    files::size(path).is_some()
        && files::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
        && magic == SAVE_GAME.magic
}
