//! The save games of a replay, which are kept apart from the player's.

use std::cell::OnceCell;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use tempfile::TempDir;
use xxhash_rust::xxh3::xxh3_128;

use super::files::plain_name;
use super::game::SAVE_GAME;
use super::{Container, DiskOutcome, Listing};
use crate::{Code, Error, Result};

/// How many frames had begun, and the name that the game gave.
type Access = (u64, PathBuf);

/// A temporary folder, and not a map in memory, since games look for their slots with `std::fs`.
pub(crate) struct Sandbox {
    /// It is made when the game first needs it.
    folder: OnceCell<Result<TempDir>>,
    real_folder: Option<PathBuf>,
    listing: Listing,
    /// False while the game goes on by itself, past the end of the recording.
    pub(crate) is_active: bool,
    written: FxHashSet<PathBuf>,
    recorded_reads: FxHashMap<Access, Result<Rc<[u8]>>>,
    failed_writes: FxHashMap<Access, Error>,
}

impl Sandbox {
    pub(crate) fn new(
        real_folder: Option<&Path>,
        listing: Listing,
        recorded: impl IntoIterator<Item = (Access, DiskOutcome)>,
    ) -> Self {
        let (mut recorded_reads, mut failed_writes) = (FxHashMap::default(), FxHashMap::default());
        for (access, outcome) in recorded {
            match outcome {
                DiskOutcome::Read(bytes) => _ = recorded_reads.insert(access, Ok(bytes)),
                DiskOutcome::ReadFailed(error) => _ = recorded_reads.insert(access, Err(error)),
                DiskOutcome::WriteFailed(error) => _ = failed_writes.insert(access, error),
            }
        }
        Self {
            folder: OnceCell::new(),
            real_folder: real_folder.map(Path::to_owned),
            listing,
            is_active: true,
            written: FxHashSet::default(),
            recorded_reads,
            failed_writes,
        }
    }

    pub(super) fn folder(&self) -> Result<&Path> {
        let folder = self.folder.get_or_init(|| {
            let made = self.make_folder().map_err(|cause| {
                let message = format!("a replay has no temporary folder for its saves: {cause}");
                Error::new(Code::WRITE_FAILED, message).caused_by(cause)
            });
            made.inspect_err(|error| tracing::error!(target: "ignifx", "{error}"))
        });
        folder.as_ref().map(TempDir::path).map_err(Error::clone)
    }

    pub(super) fn folder_if_made(&self) -> Option<&Path> {
        self.folder.get()?.as_ref().ok().map(TempDir::path)
    }

    /// What it has now.
    pub(super) fn listing(&self) -> Listing {
        self.folder_if_made().map_or_else(|| self.listing.clone(), |it| Listing::of(Some(it)))
    }

    fn make_folder(&self) -> io::Result<TempDir> {
        let mut builder = tempfile::Builder::new();
        // Other users share the folder for temporary files.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix("ignifx-replay-").tempdir()?;
        self.listing.recreate(self.real_folder.as_deref(), folder.path()).map(|()| folder)
    }

    /// After a jump to another frame, the replay's own saves are of the wrong time.
    pub(crate) fn forget_writes(&mut self) {
        self.written.clear();
    }

    pub(super) fn write(&mut self, played: u64, name: &Path, bytes: &[u8]) -> Result {
        if let Some(error) = self.failed_writes.get(&(played, name.to_owned())) {
            return Err(error.clone());
        }
        Container::write(&self.folder()?.join(file_for(name)), bytes)?;
        self.written.insert(file_for(name));
        Ok(())
    }

    /// The replay's own save of that name, or else what the recorded game read.
    pub(super) fn read(&self, played: u64, name: &Path) -> Result<Rc<[u8]>> {
        let file = file_for(name);
        match self.recorded_reads.get(&(played, name.to_owned())) {
            Some(recorded) if !self.written.contains(&file) => recorded.clone(),
            _ => SAVE_GAME.read(&self.folder()?.join(file)).map(Rc::from),
        }
    }
}

/// A game with no save folder may give a path to anywhere.
fn file_for(name: &Path) -> PathBuf {
    let hashed = || format!("{:x}", xxh3_128(name.as_os_str().as_encoded_bytes())).into();
    plain_name(name).unwrap_or_else(hashed)
}
