//! A scratch asset root, and asset types whose loaders can be watched and held up.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::Read;
use std::ops::Deref;
use std::rc::Rc;
use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, Instant};
use std::{fs, thread};

use ignifx::assets::{AnyAsset, AssetReplaced, Assets, LoadProgress};
use ignifx::prelude::*;
use ignifx::{Code, Error, Source};
use tempfile::TempDir;

const PATIENCE: Duration = Duration::from_secs(60);

#[asset(extensions("txt"))]
#[derive(Debug)]
pub struct Text(pub String);

impl Load for Text {
    fn load(file: &mut AssetFile) -> Result<Self, LoadError> {
        match file.text()? {
            text if text == "bad" => Err("this text is bad".into()),
            text if text == "panic" => panic!("this text is worse"),
            text => Ok(Self(text)),
        }
    }
}

/// One address a line, each a dependency.
#[asset(extensions("list"))]
#[derive(Debug)]
pub struct List(pub Vec<AnyAsset>);

impl Load for List {
    fn load(file: &mut AssetFile) -> Result<Self, LoadError> {
        let text = file.text()?;
        Ok(Self(text.lines().map(|line| file.dependency_any(line)).collect::<Result<_>>()?))
    }
}

/// Lines of `name=text`, each a part.
#[asset(extensions("book"))]
pub struct Book;

impl Load for Book {
    const HAS_PARTS: bool = true;

    fn load(file: &mut AssetFile) -> Result<Self, LoadError> {
        for line in file.text()?.lines() {
            let (name, text) = line.split_once('=').ok_or("no `=`")?;
            file.part(name, Text(text.to_owned()));
        }
        Ok(Self)
    }
}

/// Tells its project's [`Probe`] when it is loaded and dropped. Its loader stops half way through
/// the file while the probe is closed.
#[asset(extensions("probed", "probed.txt"))]
pub struct Probed(pub String, Arc<Probe>);

impl Load for Probed {
    fn load(file: &mut AssetFile) -> Result<Self, LoadError> {
        let mut bytes = vec![0; file.size() as usize / 2];
        let probe = PROBES.lock().unwrap()[&file.read_other("project")?].clone();
        // All is read from disk before the gate, so that a test may rewrite the file meanwhile.
        let text = String::from_utf8(file.read_other(file.address())?)?;
        file.read_exact(&mut bytes)?;
        if let Some(fraction) = text.strip_prefix("report ") {
            file.set_progress(fraction.parse()?);
        }
        probe.pass(format!("load {text}"));
        match text.as_str() {
            "bad" => Err("this text is bad".into()),
            _ => Ok(Self(text, probe)),
        }
    }
}

impl Drop for Probed {
    fn drop(&mut self) {
        self.1.state.lock().unwrap().log.push(format!("drop {}", self.0));
        assert_ne!(self.0, "fragile");
    }
}

static PROBES: Mutex<BTreeMap<Vec<u8>, Arc<Probe>>> = Mutex::new(BTreeMap::new());

#[derive(Default)]
pub struct Probe {
    state: Mutex<ProbeState>,
    changed: Condvar,
}

#[derive(Default)]
struct ProbeState {
    closed: bool,
    log: Vec<String>,
}

impl Probe {
    pub fn close(&self) {
        self.state.lock().unwrap().closed = true;
    }

    pub fn open(&self) {
        self.state.lock().unwrap().closed = false;
        self.changed.notify_all();
    }

    pub fn log(&self) -> Vec<String> {
        self.state.lock().unwrap().log.clone()
    }

    pub fn await_entries(&self, count: usize) {
        let state = self.state.lock().unwrap();
        let waited = self.changed.wait_timeout_while(state, PATIENCE, |it| it.log.len() < count);
        assert!(!waited.unwrap().1.timed_out());
    }

    fn pass(&self, entry: String) {
        let mut state = self.state.lock().unwrap();
        state.log.push(entry);
        self.changed.notify_all();
        drop(self.changed.wait_timeout_while(state, PATIENCE, |it| it.closed));
    }
}

pub struct Folder {
    pub dir: TempDir,
    pub probe: Arc<Probe>,
}

impl Folder {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let folder = Self { dir: TempDir::new().unwrap(), probe: Arc::default() };
        let name = folder.dir.path().display().to_string();
        folder.write("project", &name);
        PROBES.lock().unwrap().insert(name.into_bytes(), folder.probe.clone());
        files.iter().for_each(|(address, text)| folder.write(address, text));
        folder
    }

    pub fn write(&self, address: &str, content: impl AsRef<[u8]>) {
        let path = self.dir.path().join(address);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn options(&self) -> AssetOptions {
        AssetOptions::new().root(self.dir.path())
    }
}

/// What an app heard of its assets in one frame.
#[derive(Default)]
pub struct Delivery {
    pub replaced: Vec<AnyAsset>,
    pub errors: Vec<Error>,
    pub progress: Option<LoadProgress>,
}

pub fn app_with(options: AssetOptions) -> Result<App> {
    App::builder().assets(options).build()
}

/// An app over a [`Folder`]. It dereferences to its assets.
pub struct Project {
    app: App,
    heard: Rc<RefCell<Delivery>>,
    pub folder: Folder,
}

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Self {
        Self::with(files, |options| options)
    }

    /// With one worker, which frames do not wait for.
    pub fn streaming(files: &[(&str, &str)]) -> Self {
        Self::with(files, |options| options.workers(1).blocking(false))
    }

    pub fn with(files: &[(&str, &str)], adjust: fn(AssetOptions) -> AssetOptions) -> Self {
        let folder = Folder::new(files);
        let heard = Rc::<RefCell<Delivery>>::default();
        let [errors, replaced, progress] = [(); 3].map(|()| heard.clone());
        let mut app = App::builder()
            .assets(adjust(folder.options()))
            .on_error(move |failure| errors.borrow_mut().errors.push(failure.error.clone()))
            .build()
            .unwrap();
        app.world().connect(Source::event(), move |_, event: &AssetReplaced| {
            replaced.borrow_mut().replaced.push(event.asset.clone());
        });
        app.world().connect(Source::event(), move |_, event: &LoadProgress| {
            progress.borrow_mut().progress = Some(*event);
        });
        // So that a frame can be of any length.
        app.pause();
        app.time_mut().set_maximum_delta_time(1e9).unwrap();
        Self { app, heard, folder }
    }

    /// One frame.
    pub fn deliver(&mut self, dt: f32) -> Delivery {
        self.app.step(dt).unwrap();
        self.heard.take()
    }

    /// One delivery that waits for the workers, and takes no frame time.
    pub fn settle(&mut self) -> Delivery {
        let was_blocking = self.is_blocking();
        self.set_blocking(true);
        let delivery = self.deliver(0.0);
        self.set_blocking(was_blocking);
        delivery
    }

    pub fn has_text(&self, address: &str) -> bool {
        self.get::<Text>(address).is_some()
    }
}

impl Deref for Project {
    type Target = Assets;

    fn deref(&self) -> &Assets {
        self.app.world().assets()
    }
}

pub fn eventually(mut done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !done() {
        assert!(start.elapsed() < PATIENCE);
        thread::sleep(Duration::from_millis(1));
    }
}

pub fn text(asset: &Asset<Text>) -> String {
    asset.value().unwrap().0.clone()
}

pub fn code(asset: &AnyAsset) -> Option<Code> {
    asset.error().map(|error| error.code())
}

pub fn cause_code(error: &Error) -> Option<Code> {
    std::error::Error::source(error)?.downcast_ref().map(Error::code)
}

#[track_caller]
pub fn assert_says(error: &Error, words: &str) {
    assert!(error.message().contains(words), "{error}");
}
