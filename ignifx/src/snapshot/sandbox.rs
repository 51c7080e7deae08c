//! The save games of a replay, which are kept apart from the player's.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use tempfile::TempDir;
use xxhash_rust::xxh3::xxh3_128;

use super::game::SAVE_GAME;
use super::{Container, DiskOutcome};
use crate::{Code, Error, Result};

/// How many frames had begun, and the name that the game gave.
type Access = (u64, PathBuf);

/// A temporary folder, and not a map in memory, since games look for their slots with `std::fs`.
pub(crate) struct Sandbox {
    folder: TempDir,
    /// Whether names are paths within a save folder, and not paths to anywhere.
    mirrors_save_folder: bool,
    /// False while the game goes on by itself, past the end of the recording.
    pub(crate) is_active: bool,
    written: FxHashSet<PathBuf>,
    recorded_reads: FxHashMap<Access, Result<Rc<[u8]>>>,
    failed_writes: FxHashMap<Access, Error>,
}

impl Sandbox {
    /// `listed` are the files that the save folder had as the recording began. Each is copied from
    /// `save_folder`, or is empty if it is not there now.
    pub(crate) fn new(
        save_folder: Option<&Path>,
        listed: &[String],
        recorded: impl IntoIterator<Item = (Access, DiskOutcome)>,
    ) -> Result<Self> {
        let folder = mirror(save_folder, listed).map_err(|cause| {
            let message = format!("cannot make a temporary folder for a replay's saves: {cause}");
            Error::new(Code::WRITE_FAILED, message).caused_by(cause)
        })?;
        let (mut recorded_reads, mut failed_writes) = (FxHashMap::default(), FxHashMap::default());
        for (access, outcome) in recorded {
            match outcome {
                DiskOutcome::Read(bytes) => _ = recorded_reads.insert(access, Ok(bytes)),
                DiskOutcome::ReadFailed(error) => _ = recorded_reads.insert(access, Err(error)),
                DiskOutcome::WriteFailed(error) => _ = failed_writes.insert(access, error),
            }
        }
        let (mirrors_save_folder, written) = (save_folder.is_some(), FxHashSet::default());
        Ok(Self {
            folder,
            mirrors_save_folder,
            is_active: true,
            written,
            recorded_reads,
            failed_writes,
        })
    }

    pub(super) fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// After a jump to another frame, the replay's own saves are of the wrong time.
    pub(crate) fn forget_writes(&mut self) {
        self.written.clear();
    }

    pub(super) fn write(&mut self, played: u64, name: &Path, bytes: &[u8]) -> Result {
        if let Some(error) = self.failed_writes.get(&(played, name.to_owned())) {
            return Err(error.clone());
        }
        let path = self.path_of(name);
        Container::write(&path, bytes).map(|()| _ = self.written.insert(path))
    }

    /// The replay's own save of that name, or else what the recorded game read.
    pub(super) fn read(&self, played: u64, name: &Path) -> Result<Rc<[u8]>> {
        let path = self.path_of(name);
        match self.recorded_reads.get(&(played, name.to_owned())) {
            Some(recorded) if !self.written.contains(&path) => recorded.clone(),
            _ => SAVE_GAME.read(&path).map(Rc::from),
        }
    }

    fn path_of(&self, name: &Path) -> PathBuf {
        if self.mirrors_save_folder {
            return self.folder().join(name);
        }
        let path = std::path::absolute(name).unwrap_or_else(|_| name.to_owned());
        self.folder().join(format!("{:x}", xxh3_128(path.as_os_str().as_encoded_bytes())))
    }
}

fn mirror(save_folder: Option<&Path>, listed: &[String]) -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    // Other users share the folder for temporary files.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let folder = builder.prefix("ignifx-replay-").tempdir()?;
    let Some(save_folder) = save_folder else { return Ok(folder) };
    for name in listed {
        let (real, copy) = (save_folder.join(name), folder.path().join(name));
        if name.ends_with('/') {
            fs::create_dir_all(copy)?;
        } else if real.is_file() {
            fs::copy(real, copy)?;
        } else {
            File::create(copy)?;
        }
    }
    Ok(folder)
}
