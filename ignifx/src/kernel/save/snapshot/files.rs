//! Where save games are on disk, and which files a script may name.

use std::cell::{OnceCell, RefCell};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use super::access::AccessLog;
use super::copies::CheckedFiles;
use super::save_file::SAVE_GAME;
use super::target::Target;
use super::{Listing, Sandbox};
use crate::platform::{self, atomic};
use crate::{Code, Error, Result, World};

/// The outcome of a script's disk access, which a recording keeps for its replay.
#[derive(Clone)]
pub(in crate::kernel) enum DiskOutcome {
    Read(Rc<[u8]>),
    ReadFailed(Error),
    WriteFailed(Error),
}

type Observer = Box<dyn Fn(&Path, DiskOutcome)>;

#[derive(Default)]
pub(in crate::kernel) struct SaveFiles {
    /// `None` means the working folder, and then any path is allowed.
    folder: Option<PathBuf>,
    /// Its contents before any game code could write there, if it was used while the app was built.
    first_listing: OnceCell<Listing>,
    pub sandbox: Option<Sandbox>,
    /// The recorder. It is told of a load before that takes effect, in case the load crashes the
    /// game.
    pub observer: Option<Observer>,
    pub(super) log: RefCell<AccessLog>,
    pub(super) checked: CheckedFiles,
}

impl SaveFiles {
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    pub fn set_folder(&mut self, folder: &Path) {
        self.folder = Some(platform::files::data_folder().join(folder));
    }

    pub(super) fn active_sandbox(&self) -> Option<&Sandbox> {
        self.sandbox.as_ref().filter(|it| it.is_active)
    }

    /// What [`World::save_folder`] has now.
    pub fn listing(&self) -> Listing {
        self.active_sandbox().map_or_else(|| Listing::of(self.folder()), Sandbox::listing)
    }

    /// Its contents when the app was built.
    pub fn first_listing(&self) -> &Listing {
        self.first_listing.get_or_init(|| self.listing())
    }

    /// The paths that [`World::save_folder`] may have returned.
    fn folders(&self) -> impl Iterator<Item = &Path> {
        self.sandbox.as_ref().and_then(Sandbox::folder_if_made).into_iter().chain(self.folder())
    }

    /// What to strip from paths in the game's state, so that a replay, whose save folder is another,
    /// has the same hash.
    pub fn folders_as_text(&self) -> Vec<String> {
        self.folders().filter_map(Path::to_str).map(str::to_owned).collect()
    }

    fn real_path(&self, name: &Path) -> PathBuf {
        self.folder().unwrap_or(Path::new("")).join(name)
    }

    /// Resolves a path given to `App`, which unlike a script may use any absolute path.
    pub(super) fn path_for_host(&self, path: &Path) -> Result<PathBuf> {
        if path.is_absolute() {
            return Ok(path.to_owned());
        }
        self.name_of(path).map(|name| self.real_path(&name))
    }

    /// The path relative to the save folder. It may be text that a player typed, so it must stay
    /// inside.
    fn name_of(&self, path: &Path) -> Result<PathBuf> {
        let name = self.folders().find_map(|it| path.strip_prefix(it).ok()).unwrap_or(path);
        if let Some(name) = plain_name(name).or(self.folder.is_none().then(|| path.to_owned())) {
            return Ok(name);
        }
        let message = format!(
            "{path:?} is not the name of a file in the save folder; a name cannot be empty, \
             contain `..` or be an absolute path to somewhere else"
        );
        Err(Error::new(Code::OUTSIDE_SAVE_FOLDER, message))
    }

    /// The name and the place on disk of a script's `save_game` in the background.
    pub(super) fn begin_script_save(&mut self, path: &Path) -> Result<(PathBuf, PathBuf)> {
        let name = self.name_of(path)?;
        let path = match self.sandbox.as_mut().filter(|it| it.is_active) {
            Some(sandbox) => sandbox.begin_write(&name)?,
            None => self.real_path(&name),
        };
        Ok((name, path))
    }

    /// Tells a new recorder what the game read before its first frame, as its replay will again.
    pub fn observe_launch(&self) {
        for (name, outcome) in &self.log.borrow().at_launch {
            self.observe(name, outcome.clone());
        }
    }

    pub(super) fn observe(&self, name: &Path, outcome: DiskOutcome) {
        if let Some(observer) = &self.observer {
            observer(name, outcome);
        }
    }
}

/// The path without `.`, if it names something beneath the folder that it starts from.
pub(super) fn plain_name(path: &Path) -> Option<PathBuf> {
    let steps = path.components().filter(|it| *it != Component::CurDir);
    let is_plain = steps.clone().all(|it| matches!(it, Component::Normal(_)));
    Some(PathBuf::from_iter(steps)).filter(|name| is_plain && name != "")
}

impl World {
    /// Where the relative paths of save games start from: what [`AppBuilder::save_folder`] chose,
    /// which is made now if need be, or else an empty path for the working folder.
    ///
    /// In a [replay](crate::AppBuilder::replay) it is a temporary folder that stands in for that one.
    ///
    /// [`AppBuilder::save_folder`]: crate::AppBuilder::save_folder
    pub fn save_folder(&self) -> &Path {
        // The caller may well look at the files.
        self.finish_writes();
        let files = &self.saving.files;
        if self.time().frame_count() == 0 {
            files.first_listing();
        }
        if let Some(sandbox) = files.active_sandbox() {
            // No system opens a path with a NUL in it.
            return sandbox.folder().unwrap_or(Path::new("\0"));
        }
        let folder = files.folder().unwrap_or(Path::new(""));
        // If this fails, so does whatever uses the folder, which can say what for.
        _ = platform::files::create_folder(folder);
        folder
    }

    /// Where a scene that is saved to `path` goes. A replay redirects it to the sandbox.
    pub(in crate::kernel) fn scene_destination(&self, path: &Path) -> Result<PathBuf> {
        let sandbox = self.saving.files.active_sandbox().filter(|_| self.time().in_frame());
        sandbox.map_or_else(|| Ok(path.to_owned()), |it| it.redirect(path))
    }

    /// Where a scene that is loaded from `path` is read.
    pub(in crate::kernel) fn scene_origin(&self, path: &Path) -> PathBuf {
        let sandbox = self.saving.files.active_sandbox().filter(|it| it.folder_if_made().is_some());
        let own = sandbox.and_then(|it| it.redirect(path).ok());
        own.filter(|it| platform::files::size(it).is_some()).unwrap_or_else(|| path.to_owned())
    }

    /// Serves a script's `save_game`.
    pub(super) fn write_script_save(&mut self, path: &Path) -> Result {
        let name = self.saving.files.name_of(path)?;
        let (bytes, played) = (self.save_bytes_now()?, self.frames_replayed());
        let files = &mut self.saving.files;
        let written = match files.sandbox.as_mut().filter(|it| it.is_active) {
            Some(sandbox) => sandbox.write(played, &name, &bytes),
            None => atomic::write_save(&files.real_path(&name), &bytes),
        };
        written.inspect_err(|error| files.observe(&name, DiskOutcome::WriteFailed(error.clone())))
    }

    /// Records the outcome of a write in the background, as the game hears of it. In a replay, one
    /// that failed then fails again.
    pub(super) fn as_recorded(&mut self, target: &Target, outcome: Result) -> Result {
        let (played, files) = (self.frames_replayed(), &mut self.saving.files);
        let name = match target {
            Target::File(path) => files.name_of(path).unwrap_or_else(|_| path.clone()),
            _ => target.access().into(),
        };
        let sandbox = files.sandbox.as_mut().filter(|it| it.is_active);
        let outcome = sandbox.map_or(Ok(()), |it| it.end_write(played, &name)).and(outcome);
        outcome.inspect_err(|error| files.observe(&name, DiskOutcome::WriteFailed(error.clone())))
    }

    /// Reads the file for a script's `load_game`.
    pub(super) fn read_script_save(&mut self, path: &Path) -> Result<Rc<[u8]>> {
        let (name, played) = (self.saving.files.name_of(path)?, self.frames_replayed());
        let files = &self.saving.files;
        let read = match files.active_sandbox() {
            Some(sandbox) => sandbox.read(played, &name),
            None => SAVE_GAME.read(&files.real_path(&name)).map(Rc::from),
        };
        files.observe(&name, read.clone().map_or_else(DiskOutcome::ReadFailed, DiskOutcome::Read));
        read
    }

    pub(super) fn frames_replayed(&self) -> u64 {
        self.saving.replay_position.map_or(0, |position| position.frames)
    }
}
