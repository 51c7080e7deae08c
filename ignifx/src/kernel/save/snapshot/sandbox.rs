//! The save games of a replay, which are kept apart from the player's.

use std::cell::{Cell, OnceCell};
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_128;

use super::files::plain_name;
use super::save_file::SAVE_GAME;
use super::{DiskOutcome, Listing};
use crate::platform::atomic;
use crate::platform::files::{self, TempDir, real_path};
use crate::{Code, Error, Result};

/// How many frames had begun, and the name that the game gave.
type Access = (u64, PathBuf);

/// A temporary folder, and not a map in memory, since games look for their slots with `std::fs`.
pub(in crate::kernel) struct Sandbox {
    /// It is made when the game first needs it.
    folder: OnceCell<Result<Folder>>,
    real_folder: Option<PathBuf>,
    listing: Listing,
    /// False once the game has run past the end of the recording.
    pub is_active: bool,
    written: FxHashSet<PathBuf>,
    recorded_reads: FxHashMap<Access, Reads>,
    failed_writes: FxHashMap<Access, Error>,
}

/// What one frame read under one name, in order.
#[derive(Default)]
struct Reads {
    outcomes: Vec<Result<Rc<[u8]>>>,
    next: Cell<usize>,
}

struct Folder {
    /// Files that belong anywhere else are at its top, under hashes of their paths.
    root: TempDir,
    saves: PathBuf,
}

impl Sandbox {
    pub fn new(
        real_folder: Option<&Path>,
        listing: Listing,
        recorded: impl IntoIterator<Item = (Access, DiskOutcome)>,
    ) -> Self {
        let mut recorded_reads = FxHashMap::<_, Reads>::default();
        let mut failed_writes = FxHashMap::default();
        for (access, outcome) in recorded {
            let mut read = |access, it| recorded_reads.entry(access).or_default().outcomes.push(it);
            match outcome {
                DiskOutcome::Read(bytes) => read(access, Ok(bytes)),
                DiskOutcome::ReadFailed(error) => read(access, Err(error)),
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

    /// The folder that replaces the save folder.
    pub(super) fn folder(&self) -> Result<&Path> {
        self.get_or_create().map(|folder| &*folder.saves)
    }

    /// The save folder of the replay's own slots and resources. The other one has empty files for
    /// the recorded game's.
    pub(super) fn slots_folder(&self) -> Result<PathBuf> {
        self.get_or_create().map(|folder| folder.root.path().join("own"))
    }

    fn get_or_create(&self) -> Result<&Folder> {
        let folder = self.folder.get_or_init(|| {
            let get_or_create = self.make_folder().map_err(|cause| {
                let message = format!("a replay has no temporary folder for its saves: {cause}");
                Error::new(Code::WRITE_FAILED, message).caused_by(cause)
            });
            get_or_create.inspect_err(|error| tracing::error!(target: "ignifx", "{error}"))
        });
        folder.as_ref().map_err(Error::clone)
    }

    pub(super) fn folder_if_made(&self) -> Option<&Path> {
        self.folder.get()?.as_ref().ok().map(|folder| &*folder.saves)
    }

    /// Its current contents.
    pub(super) fn listing(&self) -> Listing {
        self.folder_if_made().map_or_else(|| self.listing.clone(), |it| Listing::of(Some(it)))
    }

    fn make_folder(&self) -> io::Result<Folder> {
        let root = files::temporary_folder("ignifx-replay-")?;
        let saves = root.path().join("saves");
        files::create_folder(&saves)?;
        self.listing.recreate(self.real_folder.as_deref(), &saves).map(|()| Folder { root, saves })
    }

    /// The sandbox's file for `path`, which is absolute or relative to the working folder.
    pub(super) fn redirect(&self, path: &Path) -> Result<PathBuf> {
        let Folder { root, saves } = self.get_or_create()?;
        if path.starts_with(saves) {
            return Ok(path.into());
        }
        let hash = xxh3_128(real_path(path).as_os_str().as_encoded_bytes());
        Ok(root.path().join(format!("{hash:x}")))
    }

    /// A game with no save folder may give a path to anywhere.
    fn file_for(&self, name: &Path) -> Result<PathBuf> {
        plain_name(name).map_or_else(|| self.redirect(name), |name| Ok(self.folder()?.join(name)))
    }

    /// After a seek, the replay's own saves are from the wrong frame, so loads use the recorded
    /// ones.
    pub fn seek(&mut self) {
        self.written.clear();
        self.recorded_reads.values().for_each(|reads| reads.next.set(0));
    }

    /// What the recorded game read next under that name, or else last, in this frame.
    pub(super) fn recorded(&self, played: u64, name: &Path) -> Option<Result<Rc<[u8]>>> {
        let Reads { outcomes, next } = self.recorded_reads.get(&(played, name.to_owned()))?;
        outcomes.get(next.replace(next.get() + 1)).or(outcomes.last()).cloned()
    }

    pub(super) fn write(&mut self, played: u64, name: &Path, bytes: &[u8]) -> Result {
        if let Some(error) = self.failed_writes.get(&(played, name.to_owned())) {
            return Err(error.clone());
        }
        atomic::write_save(&self.file_for(name)?, bytes)?;
        self.written.insert(name.to_owned());
        Ok(())
    }

    /// Where a save in the background goes. Whether it fails is only known at its end.
    pub(super) fn begin_write(&mut self, name: &Path) -> Result<PathBuf> {
        self.file_for(name).inspect(|_| _ = self.written.insert(name.to_owned()))
    }

    /// Fails if the recorded one did. Loads then get what the recorded game read.
    pub(super) fn end_write(&mut self, played: u64, name: &Path) -> Result {
        let Some(error) = self.failed_writes.get(&(played, name.to_owned())) else { return Ok(()) };
        self.written.remove(name);
        Err(error.clone())
    }

    /// The replay's own save of that name, or else what the recorded game read.
    pub(super) fn read(&self, played: u64, name: &Path) -> Result<Rc<[u8]>> {
        match self.recorded(played, name) {
            Some(recorded) if !self.written.contains(name) => recorded,
            _ => SAVE_GAME.read(&self.file_for(name)?).map(Rc::from),
        }
    }
}
