//! Hearing of files that change.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use ignifx_format::address;
use notify::event::ModifyKind;
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};
use walkdir::{DirEntry, WalkDir};

use crate::{Code, Error, Result};

/// How long an asset has to be left alone before it is read, so that most are whole by then.
const ASSET_QUIET: Duration = Duration::from_millis(50);

pub(super) struct Watcher {
    inner: RecommendedWatcher,
    folders: BTreeMap<PathBuf, RecursiveMode>,
    /// Whatever is removed or moved.
    departures: Receiver<PathBuf>,
    /// The folders that have gone, and their watches with them.
    lost: BTreeSet<PathBuf>,
}

impl Watcher {
    /// `changed` is called on another thread.
    pub fn new(mut changed: impl FnMut(PathBuf) + Send + 'static) -> Result<Self> {
        let (departed, departures) = channel();
        let hear = move |event: notify::Result<Event>| match event {
            // The compiler and the game read these files themselves.
            Ok(event) if event.kind.is_access() => {}
            Ok(Event { kind, paths, .. }) => {
                let is_moved = matches!(kind, EventKind::Modify(ModifyKind::Name(_)));
                for path in paths {
                    if is_moved || kind.is_remove() {
                        _ = departed.send(path.clone());
                    }
                    // Nothing is said of the files in a folder that arrives whole.
                    if is_moved || kind.is_create() {
                        files_under(&path).into_iter().for_each(&mut changed);
                    }
                    changed(path);
                }
            }
            Err(cause) => tracing::warn!(target: "ignifx", "{}", cannot_watch("files", &cause)),
        };
        let inner = notify::recommended_watcher(hear).map_err(|it| cannot_watch("files", &it))?;
        Ok(Self { inner, folders: BTreeMap::new(), departures, lost: BTreeSet::new() })
    }

    /// Watches again the folders that have gone and come back, and gives their files.
    pub fn renew(&mut self) -> Vec<PathBuf> {
        for path in self.departures.try_iter() {
            self.lost.extend(self.folders.keys().filter(|it| it.starts_with(&path)).cloned());
        }
        let mut files = Vec::new();
        for folder in Vec::from_iter(self.lost.extract_if(.., |folder| folder.is_dir())) {
            // One that was only moved away is still being watched.
            _ = self.inner.unwatch(&folder);
            self.folders.remove(&folder).into_iter().for_each(|mode| self.add(&folder, mode));
            files.extend(files_under(&folder));
        }
        files
    }

    /// Watches `folder`, if there is one and it is not watched yet.
    pub fn add(&mut self, folder: &Path, mode: RecursiveMode) {
        let is_deep = |above| self.folders.get(above) == Some(&RecursiveMode::Recursive);
        if folder.is_dir()
            && !folder.ancestors().any(is_deep)
            && self.folders.insert(folder.to_owned(), mode) != Some(mode)
            && let Err(cause) = self.inner.watch(folder, mode)
        {
            tracing::warn!(target: "ignifx", "{}", cannot_watch(folder.display(), &cause));
        }
    }
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = WalkDir::new(folder).min_depth(1).into_iter().flatten();
    entries.filter(|it| !it.file_type().is_dir()).map(DirEntry::into_path).collect()
}

fn cannot_watch(what: impl std::fmt::Display, cause: &notify::Error) -> Error {
    Error::new(Code::CANNOT_WATCH, format!("changes to {what} will be missed: {cause}"))
}

/// The changes under the asset root.
pub(super) struct AssetWatcher {
    watcher: Watcher,
    roots: Vec<PathBuf>,
    changes: Receiver<(PathBuf, Instant)>,
    /// When each file was last written.
    last_written: BTreeMap<PathBuf, Instant>,
}

impl AssetWatcher {
    pub fn new() -> Result<Self> {
        let (sender, changes) = channel();
        let watcher = Watcher::new(move |path| _ = sender.send((path, Instant::now())))?;
        Ok(Self { watcher, roots: Vec::new(), changes, last_written: BTreeMap::new() })
    }

    /// Makes these the folders that addresses are relative to.
    pub fn set_roots(&mut self, roots: Vec<PathBuf>) {
        roots.iter().for_each(|folder| self.watcher.add(folder, RecursiveMode::Recursive));
        self.roots = roots;
    }

    /// The addresses of the files that have changed, and have been quiet since.
    pub fn take_changed(&mut self) -> Vec<String> {
        self.last_written.extend(self.changes.try_iter());
        self.last_written
            .extend(self.watcher.renew().into_iter().map(|file| (file, Instant::now())));
        let quiet = self.last_written.extract_if(.., |_, at| at.elapsed() >= ASSET_QUIET);
        let address = |path: PathBuf| self.roots.iter().find_map(|it| address::relative(&path, it));
        quiet.filter_map(|(path, _)| address(path)).collect()
    }
}
