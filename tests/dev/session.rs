//! A copy of `game/`, running under `dev`.
//!
//! Tests take turns with one folder, so that each build is an incremental one. Cargo's lock would
//! make them wait for each other anyway.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

/// Enough for the first build, from cold. Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(600);

const FILES: [&str; 5] = [
    "src/lib.rs",
    "src/main.rs",
    "rules/lib.rs",
    "assets/door.sign.json",
    "assets/level.scene.json",
];

/// The `key=value` lines that the game printed from the end of one frame to the end of the next.
#[derive(Clone, Debug, Default)]
pub struct Frame(Vec<(String, String)>);

impl Frame {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|(found, _)| found == key).map(|(_, value)| value.as_str())
    }

    #[track_caller]
    pub fn number(&self, key: &str) -> f64 {
        self.get(key)
            .and_then(|it| it.parse().ok())
            .unwrap_or_else(|| panic!("no {key} in {self:?}"))
    }

    /// Those of `keys` that it has, in the order they were printed.
    pub fn order(&self, keys: &[&str]) -> Vec<&str> {
        self.0.iter().map(|(key, _)| key.as_str()).filter(|key| keys.contains(key)).collect()
    }
}

/// The last frame before a change, and the first after it.
#[derive(Debug)]
pub struct Seam {
    pub before: Frame,
    pub after: Frame,
}

impl Seam {
    #[track_caller]
    pub fn gain(&self, key: &str) -> f64 {
        self.after.number(key) - self.before.number(key)
    }

    /// Each of these counts went on as if nothing had happened.
    #[track_caller]
    pub fn assert_continues(&self, keys: &[&str]) {
        for key in keys {
            assert_eq!(self.gain(key), 1.0, "{key} in {self:#?}");
        }
    }

    #[track_caller]
    pub fn assert_no_lifecycle(&self) {
        assert_eq!(self.after.order(&["awake", "start", "on_destroy"]), [""; 0], "{self:#?}");
    }
}

pub struct Session {
    process: Child,
    stdout: Receiver<String>,
    stderr: Receiver<String>,
    /// All of stderr so far, and how much of it has been expected.
    log: (String, usize),
    build: u32,
    last: Frame,
    folder: PathBuf,
    /// Locked for as long as this test has the folder.
    _lock: File,
}

impl Session {
    pub fn start(options: &[&str]) -> Self {
        Self::start_from(options, &[])
    }

    /// As `start`, after `changes` to `src/lib.rs`.
    pub fn start_from(options: &[&str], changes: &[(&str, &str)]) -> Self {
        let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"));
        let (folder, lock) =
            (scratch.join("a game"), File::create(scratch.join("a game.lock")).unwrap());
        lock.lock().unwrap();
        make_game(&folder);
        replace_in(&folder.join("src/lib.rs"), changes);
        let mut command = Command::new(env!("CARGO"));
        command.args(["run", "--features", "dev", "--", "dev", "--headless"]).args(options);
        // The workspace's own, which has many of the dependencies compiled.
        command.env("CARGO_TARGET_DIR", scratch.parent().unwrap());
        command.env_remove("RUST_LOG").env("RUST_BACKTRACE", "0").current_dir(&folder);
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (stdout, stderr) = (lines(process.stdout.take()), lines(process.stderr.take()));
        let (log, last) = Default::default();
        let mut session =
            Self { process, stdout, stderr, log, build: 0, last, folder, _lock: lock };
        session.until(|frame| frame.get("turns") == Some("3"));
        session
    }

    pub fn id(&self) -> u32 {
        self.process.id()
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.join(file)
    }

    /// Replaces text in a file, and waits for nothing.
    #[track_caller]
    pub fn change(&self, file: &str, replacements: &[(&str, &str)]) {
        replace_in(&self.path(file), replacements);
    }

    /// Edits `src/lib.rs`, and waits for the new code to run a frame.
    #[track_caller]
    pub fn edit(&mut self, replacements: &[(&str, &str)]) -> Seam {
        let [old, new] = [0, 1].map(|it| format!("BUILD: u32 = {};", self.build + it));
        self.change("src/lib.rs", &[replacements, &[(&old, &new)]].concat());
        self.build += 1;
        let build = f64::from(self.build);
        self.until(|frame| frame.number("end") == build)
    }

    /// Waits for a frame that is `wanted`.
    #[track_caller]
    pub fn until(&mut self, wanted: impl Fn(&Frame) -> bool) -> Seam {
        let (start, mut frame) = (Instant::now(), Frame::default());
        loop {
            let line =
                self.stdout.recv_timeout(PATIENCE).ok().filter(|_| start.elapsed() < PATIENCE);
            let Some(line) = line else { self.fail("the frame never came") };
            let (key, value) = line.split_once('=').unwrap_or((&line, ""));
            frame.0.push((key.to_owned(), value.to_owned()));
            if key != "end" {
                continue;
            }
            let before = std::mem::replace(&mut self.last, std::mem::take(&mut frame));
            if wanted(&self.last) {
                return Seam { before, after: self.last.clone() };
            }
            self.read_log();
            if self.log.0[self.log.1..].contains("the old code runs on") {
                self.fail("the reload failed");
            }
        }
    }

    /// Passes over the frames that have run, and gives one that comes later.
    #[track_caller]
    pub fn fresh_frame(&mut self) -> Frame {
        self.stdout.try_iter().for_each(drop);
        self.until(|_| true);
        self.until(|_| true).after
    }

    /// Waits for `text` on stderr, and gives what has come since the last call, up to its line's end.
    #[track_caller]
    pub fn expect_log(&mut self, text: &str) -> String {
        loop {
            let unread = &self.log.0[self.log.1..];
            if let Some(at) = unread.find(text) {
                let seen = unread[..at + unread[at..].find('\n').unwrap()].to_owned();
                self.log.1 += seen.len();
                return seen;
            }
            match self.stderr.recv_timeout(PATIENCE) {
                Ok(line) => self.log.0 += &(line + "\n"),
                Err(_) => self.fail(&format!("{text:?} was never logged")),
            }
        }
    }

    /// Has the game quit by itself, and gives the last line that it printed.
    pub fn quit(self) -> String {
        fs::write(self.path("quit"), "").unwrap();
        let (code, last) = self.ended();
        assert_eq!(code, Some(0));
        last
    }

    /// Waits for the process to end, and gives its exit code and the last line that it printed.
    pub fn ended(mut self) -> (Option<i32>, String) {
        let last = self.stdout.iter().last().unwrap();
        (self.process.wait().unwrap().code(), last)
    }

    fn read_log(&mut self) {
        self.log.0.extend(self.stderr.try_iter().map(|line| line + "\n"));
    }

    #[track_caller]
    fn fail(&mut self, why: &str) -> ! {
        self.read_log();
        panic!("{why}\nlast frame: {:?}\nlog:\n{}", self.last, self.log.0)
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

#[track_caller]
fn replace_in(path: &Path, replacements: &[(&str, &str)]) {
    let mut text = fs::read_to_string(path).unwrap();
    for (old, new) in replacements {
        assert!(text.contains(old), "{path:?} lacks {old:?}");
        text = text.replace(old, new);
    }
    fs::write(path, text).unwrap();
}

fn lines(pipe: Option<impl Read + Send + 'static>) -> Receiver<String> {
    let (reader, (sender, lines)) = (BufReader::new(pipe.unwrap()), channel());
    std::thread::spawn(move || {
        reader.lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
    });
    lines
}

fn make_game(folder: &Path) {
    if folder.exists() {
        fs::remove_dir_all(folder).unwrap();
    }
    let tests = PathBuf::from(env!("CARGO_MANIFEST_DIR"));
    let workspace = tests.parent().unwrap();
    let write = |file: &str, text: String| {
        let path = folder.join(file);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
    };
    let read = |path: PathBuf| fs::read_to_string(path).unwrap();
    for file in FILES {
        write(file, read(tests.join("dev/game").join(file)));
    }
    write("Cargo.lock", read(workspace.join("Cargo.lock")));
    let package = |name: &str| format!("[package]\nname = {name:?}\nedition = \"2024\"\n");
    write("rules/Cargo.toml", package("rules") + "[lib]\npath = \"lib.rs\"\n");
    let shared = read(workspace.join("Cargo.toml"));
    let manifest = format!(
        "{}[dependencies]\n\
         ignifx = {{ path = {:?}, default-features = false, features = [\"cli\", \"parallel\"] }}\n\
         inventory = \"0.3.29\"\n\
         rules = {{ path = \"rules\" }}\n\
         [features]\ndev = [\"ignifx/dev\"]\n\
         [workspace]\n{}\
         [profile.dev.package.game]\nincremental = true\ncodegen-units = 256\n",
        package("game"),
        workspace.join("ignifx"),
        &shared[shared.find("[profile.").unwrap()..],
    );
    write("Cargo.toml", manifest);
}
