//! The thread that rebuilds the game whenever its sources change.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant, SystemTime};
use std::{fs, thread};

use notify::RecursiveMode::{NonRecursive, Recursive};

use super::cargo::{Build, Project, Running};
use super::loader::Library;
use super::protocol::Unreloaded;
use super::watch::Watcher;
use crate::platform::search::inputs_of;
use crate::{Code, Error, Result};

/// One save is often several writes.
const QUIET: Duration = Duration::from_millis(10);
/// How often to look for a watched folder that has been removed.
const RENEWAL: Duration = Duration::from_millis(250);

/// A new build of the game, loaded but not started.
pub(super) struct Built {
    pub library: Library,
    /// When the edit that led to it was seen.
    pub edited: Instant,
    pub cargo_took: Duration,
}

enum Message {
    Changed(PathBuf, Instant),
    Unreloaded(Unreloaded),
    AssetFolders(Vec<PathBuf>),
    Stop,
}

pub(super) struct BuildThread {
    pub builds: Receiver<Result<Built>>,
    messages: Sender<Message>,
    running: Running,
}

impl BuildThread {
    /// Starts the first build at once.
    pub fn start(project: Project) -> Result<Self> {
        let ((messages, inbox), (outbox, builds)) = (channel(), channel());
        let (sender, running) = (messages.clone(), project.running.clone());
        let watcher =
            Watcher::new(move |path| _ = sender.send(Message::Changed(path, Instant::now())))?;
        let (inputs, asset_folders, last_built) = Default::default();
        let worker = Worker { project, watcher, inbox, inputs, asset_folders, last_built };
        let refuse = |it| Error::new(Code::BUILD_FAILED, format!("no thread to build on: {it}"));
        let thread = thread::Builder::new().name("ignifx-dev".into());
        thread.spawn(move || worker.work(&outbox)).map_err(refuse)?;
        Ok(Self { builds, messages, running })
    }

    /// Files in these folders reload without a build, though `scene!` makes them inputs of one.
    pub fn set_asset_folders(&self, asset_folders: Vec<PathBuf>) {
        _ = self.messages.send(Message::AssetFolders(asset_folders));
    }

    /// Builds, if the file turns out to need it.
    pub fn rebuild_if_needed(&self, file: Unreloaded) {
        _ = self.messages.send(Message::Unreloaded(file));
    }
}

impl Drop for BuildThread {
    fn drop(&mut self) {
        _ = self.messages.send(Message::Stop);
        self.running.stop();
    }
}

struct Worker {
    project: Project,
    watcher: Watcher,
    inbox: Receiver<Message>,
    inputs: BTreeSet<PathBuf>,
    asset_folders: Vec<PathBuf>,
    /// When the library that was last handed over was written.
    last_built: Option<SystemTime>,
}

impl Worker {
    fn work(mut self, outbox: &Sender<Result<Built>>) {
        let own = self.project.manifest.parent().map(Path::to_owned);
        own.iter().for_each(|package| self.watch_package(package));
        self.watcher.add(&self.project.workspace, NonRecursive);
        let mut next_edit = Some(Instant::now());
        while let Some(edited) = next_edit {
            if let Some(built) = self.build(edited).transpose() {
                _ = outbox.send(built);
            }
            next_edit = self.wait_for_edit();
        }
    }

    /// `None` if cargo found nothing to do.
    fn build(&mut self, edited: Instant) -> Result<Option<Built>> {
        let start = Instant::now();
        let Build { library, packages } = self.project.build();
        let cargo_took = start.elapsed();
        packages.iter().for_each(|package| self.watch_package(package));
        let last_built = self.last_built.take();
        let path = library?;
        self.inputs = inputs_of(&path).iter().filter_map(|it| it.canonicalize().ok()).collect();
        // Whatever is in the target folder is written by the build itself.
        let target = path.parent().and_then(|folder| folder.canonicalize().ok());
        self.inputs.retain(|input| !target.as_ref().is_some_and(|it| input.starts_with(it)));
        for input in &self.inputs {
            match input.parent() {
                Some(folder) if !input.is_dir() => self.watcher.add(folder, NonRecursive),
                _ => self.watcher.add(input, Recursive),
            }
        }
        self.last_built = fs::metadata(&path).and_then(|file| file.modified()).ok();
        if last_built.is_some() && last_built == self.last_built {
            return Ok(None);
        }
        Ok(Some(Built { library: Library::load(&path)?, edited, cargo_took }))
    }

    /// Watches only `src` and the top level, since the target folder may be inside.
    fn watch_package(&mut self, folder: &Path) {
        let Ok(folder) = folder.canonicalize() else { return };
        self.watcher.add(&folder.join("src"), Recursive);
        self.watcher.add(&folder, NonRecursive);
    }

    /// `None` when it is time to stop.
    fn wait_for_edit(&mut self) -> Option<Instant> {
        let mut edits: Option<(Instant, Instant)> = None;
        loop {
            let timeout = edits.map_or(RENEWAL, |(_, last)| QUIET.saturating_sub(last.elapsed()));
            let edited = match (self.inbox.recv_timeout(timeout), edits) {
                (Ok(Message::Stop) | Err(RecvTimeoutError::Disconnected), _) => return None,
                (Ok(Message::Changed(path, at)), _) => self.is_source(&path).then_some(at),
                (Ok(Message::Unreloaded(it)), _) => self.needs_a_build(it).then(Instant::now),
                (Ok(Message::AssetFolders(folders)), _) => {
                    self.asset_folders = folders;
                    None
                }
                (Err(RecvTimeoutError::Timeout), Some((first, _))) => return Some(first),
                (Err(RecvTimeoutError::Timeout), None) => None,
            };
            let is_renewed = self.watcher.renew().iter().any(|file| self.is_source(file));
            if let Some(at) = is_renewed.then(Instant::now).or(edited) {
                edits = Some((edits.map_or(at, |(first, _)| first), at));
            }
        }
    }

    fn needs_a_build(&mut self, file: Unreloaded) -> bool {
        match file {
            Unreloaded::Unused(address) => {
                self.asset_folders.iter().any(|folder| self.inputs.contains(&folder.join(&address)))
            }
            Unreloaded::Missed => {
                self.last_built = None;
                true
            }
        }
    }

    fn is_source(&self, path: &Path) -> bool {
        let is_code = path.extension().is_some_and(|it| it == "rs") || path.ends_with("Cargo.toml");
        let is_asset = self.asset_folders.iter().any(|folder| path.starts_with(folder));
        is_code || !is_asset && path.ancestors().any(|it| self.inputs.contains(it))
    }
}
