//! Hearing of files that change.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::{Code, Error, Result};

/// How long an asset has to be left alone before it is read, so that most are whole by then.
const ASSET_QUIET: Duration = Duration::from_millis(50);

pub(super) struct Watcher {
    inner: RecommendedWatcher,
    folders: BTreeMap<PathBuf, RecursiveMode>,
}

impl Watcher {
    /// `changed` is called on another thread.
    pub fn new(mut changed: impl FnMut(PathBuf) + Send + 'static) -> Result<Self> {
        let hear = move |event: notify::Result<Event>| match event {
            // The compiler and the game read these files themselves.
            Ok(event) if event.kind.is_access() => {}
            Ok(event) => event.paths.into_iter().for_each(&mut changed),
            Err(cause) => tracing::warn!(target: "ignifx", "{}", cannot_watch("files", &cause)),
        };
        let inner = notify::recommended_watcher(hear).map_err(|it| cannot_watch("files", &it))?;
        Ok(Self { inner, folders: BTreeMap::new() })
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

fn cannot_watch(what: impl std::fmt::Display, cause: &notify::Error) -> Error {
    Error::new(Code::CANNOT_WATCH, format!("changes to {what} will be missed: {cause}"))
}

/// The changes under the asset root.
pub(super) struct AssetWatcher {
    watcher: Watcher,
    roots: Vec<PathBuf>,
    changes: Receiver<(PathBuf, Instant)>,
    /// When each file was last written.
    unsettled: BTreeMap<PathBuf, Instant>,
}

impl AssetWatcher {
    pub fn new() -> Result<Self> {
        let (sender, changes) = channel();
        let watcher = Watcher::new(move |path| _ = sender.send((path, Instant::now())))?;
        Ok(Self { watcher, roots: Vec::new(), changes, unsettled: BTreeMap::new() })
    }

    /// Makes these the folders that addresses are relative to.
    pub fn set_roots(&mut self, roots: Vec<PathBuf>) {
        roots.iter().for_each(|folder| self.watcher.add(folder, RecursiveMode::Recursive));
        self.roots = roots;
    }

    /// The addresses of the files that have changed, and have been quiet since.
    pub fn take_changed(&mut self) -> Vec<String> {
        self.unsettled.extend(self.changes.try_iter());
        let settled = self.unsettled.extract_if(.., |_, at| at.elapsed() >= ASSET_QUIET);
        let address = |(path, _): (PathBuf, _)| {
            let relative = self.roots.iter().find_map(|it| path.strip_prefix(it).ok())?;
            Some(relative.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"))
        };
        settled.filter_map(address).collect()
    }
}
