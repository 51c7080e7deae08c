//! The newest and the previous copy of a slot or a saved resource, and which of them is used.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::file_names::name_of;
use super::game::log_change;
use super::save_file::{self, SAVE_GAME};
use crate::capture::{Bytes, Change, ChangeKind};
use crate::platform::{atomic, files};
use crate::{Code, Error, Result};

const PREVIOUS: &str = ".bak";

/// How much of a file is read.
#[derive(Clone, Copy)]
pub(super) enum Extent<'a> {
    Label,
    /// The label, and the rest is checked unless it has been already.
    CheckedLabel(&'a CheckedFiles),
    Whole,
}

/// What came of checking each file, with a hash of its label and time, so that a menu can list its
/// slots in every frame.
#[derive(Default)]
pub(super) struct CheckedFiles(RefCell<FxHashMap<PathBuf, (u64, Result)>>);

impl CheckedFiles {
    fn check(&self, path: &Path, stamp: u64) -> Result {
        let mut all = self.0.borrow_mut();
        if let Some((_, outcome)) = all.get(path).filter(|it| it.0 == stamp) {
            return outcome.clone();
        }
        // A file that cannot be read now may only be locked, so that is not kept.
        let outcome = save_file::check(&SAVE_GAME.read(path)?).map(drop);
        all.insert(path.to_owned(), (stamp, outcome.clone()));
        outcome
    }

    pub fn forget(&self, path: &Path) {
        self.0.borrow_mut().retain(|it, _| it != path && *it != previous(path));
    }
}

/// What the disk has under one name. Recordings hold it as an array, so its fields keep their order.
#[derive(Serialize, Deserialize)]
pub(super) struct Found {
    pub file: String,
    /// By the file system's clock, for a file with no time in its label.
    pub modified: (u64, u32),
    /// Those of the copy to use, or none if neither can be.
    bytes: Bytes,
    /// Why the newest copy is not used.
    error: Option<(u16, String)>,
}

impl Found {
    pub fn error(&self) -> Option<Error> {
        self.error.as_ref().map(|(code, message)| Error::new(Code::new(*code), message))
    }

    pub fn bytes(&self) -> Result<&[u8]> {
        self.error().filter(|_| self.bytes.0.is_empty()).map_or(Ok(&self.bytes.0), Err)
    }

    /// Logs and adds that it was the previous copy of `what` that has been loaded, if it was.
    pub fn report(&self, what: &str, changes: &mut Vec<Change>) {
        let Some((_, why)) = &self.error else { return };
        let message = format!("{what}: {why}; the previous save is loaded instead");
        changes.insert(0, Change { kind: ChangeKind::PreviousSaveUsed, owner: None, message });
        log_change(&changes[0]);
    }
}

fn previous(path: &Path) -> PathBuf {
    let mut path = path.as_os_str().to_owned();
    path.push(PREVIOUS);
    path.into()
}

/// The labels of all that `folder` has.
pub(super) fn list(folder: &Path, checked: &CheckedFiles) -> Result<Vec<Found>> {
    let names =
        files::names_in(folder).map_err(|it| SAVE_GAME.unreadable(it).at(folder.display()))?;
    let newest = names.iter().map(|name| name.strip_suffix(PREVIOUS).unwrap_or(name));
    let ours = BTreeSet::from_iter(newest.filter(|file| name_of(file).is_some()));
    Ok(ours
        .into_iter()
        .filter_map(|file| find(&folder.join(file), Extent::CheckedLabel(checked)))
        .collect())
}

/// `None` if there is neither copy.
pub(super) fn find(path: &Path, extent: Extent) -> Option<Found> {
    // A later build's file is not damaged, so no older one takes its place.
    let is_sound = |copy: &Found| copy.error().is_none_or(|it| it.code() == Code::SAVE_TOO_NEW);
    let file = path.file_name()?.to_str()?;
    let newest = read(path, file, extent);
    if newest.as_ref().is_some_and(is_sound) {
        return newest;
    }
    match read(&previous(path), file, extent) {
        Some(older) if older.error.is_none() => {
            let missing = (Code::SAVE_UNREADABLE.number(), "the newest save is missing".into());
            Some(Found { error: newest.map_or(Some(missing), |it| it.error), ..older })
        }
        Some(older) if is_sound(&older) => Some(older),
        older => newest.or(older),
    }
}

/// The one copy at `path`.
fn read(path: &Path, file: &str, extent: Extent) -> Option<Found> {
    let (modified, bytes) = match files::size_and_time(path).transpose()? {
        Ok((size, modified)) => (modified, read_bytes(path, size, modified, extent)),
        Err(cause) => (Duration::ZERO, Err(SAVE_GAME.unreadable(cause))),
    };
    Some(Found {
        file: file.to_owned(),
        modified: (modified.as_secs(), modified.subsec_nanos()),
        error: bytes.as_ref().err().map(|it| (it.code().number(), it.message().to_owned())),
        bytes: Bytes(bytes.unwrap_or_default()),
    })
}

fn read_bytes(path: &Path, size: u64, modified: Duration, extent: Extent) -> Result<Vec<u8>> {
    let bytes = match extent {
        Extent::Whole => SAVE_GAME.read(path)?,
        _ => save_file::read_label(path, size)?,
    };
    save_file::label(&bytes)?;
    match extent {
        Extent::Label => {}
        Extent::CheckedLabel(checked) => {
            checked.check(path, xxh3_64_with_seed(&bytes, modified.as_nanos() as u64))?;
        }
        Extent::Whole => _ = save_file::check(&bytes)?,
    }
    Ok(bytes)
}

/// Writes a new newest copy. The one before it becomes the previous, unless it is damaged.
///
/// `may_replace` is given the copy that a load would use.
pub(super) fn write(path: &Path, bytes: &[u8], may_replace: impl Fn(&[u8]) -> Result) -> Result {
    let found = find(path, Extent::Whole);
    check(found.as_ref(), &may_replace)?;
    let previous = found.filter(|it| it.error.is_none()).map(|_| previous(path));
    atomic::write_save_keeping(path, bytes, previous.as_deref())
}

/// The check that [`write`] makes, ahead of it. It reads only the label if `may_replace` takes that.
pub(super) fn check_replaceable(path: &Path, may_replace: impl Fn(&[u8]) -> Result) -> Result {
    let check = |extent| check(find(path, extent).as_ref(), &may_replace);
    check(Extent::Label).or_else(|_| check(Extent::Whole))
}

fn check(found: Option<&Found>, may_replace: impl Fn(&[u8]) -> Result) -> Result {
    match found.map(Found::bytes) {
        Some(Ok(old)) => may_replace(old),
        Some(Err(error)) if error.code() == Code::SAVE_TOO_NEW => Err(error),
        _ => Ok(()),
    }
}

pub(super) fn delete(path: &Path) -> Result {
    // In this order, a kill between the two cannot bring an older save back.
    [&previous(path), path].into_iter().try_for_each(files::remove)
}
