//! Runs the game in a scratch folder, as a user would from a shell.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

pub const GAME: &str = env!("CARGO_BIN_EXE_test-game");

pub struct Shell(TempDir);

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Shell {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// As `cargo run` would start it, but from the scratch folder.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(GAME);
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command.env_remove("RUST_LOG").env_remove("RUST_BACKTRACE").env("NO_COLOR", "1");
        command.env("CARGO_MANIFEST_DIR", env!("CARGO_MANIFEST_DIR"));
        // A replay that crashes leaves its temporary folder behind.
        command.env("TMPDIR", self.0.path());
        command
    }

    #[track_caller]
    pub fn expect(&self, code: i32, arguments: &str) -> Ran {
        let ran = Ran::of(&mut self.command(arguments));
        assert_eq!(ran.code, code, "{arguments}: {ran:#?}");
        ran
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Self { code: output.status.code().unwrap(), stdout, stderr }
    }

    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        assert!(self.stderr.contains(words), "no {words:?} in:\n{}", self.stderr);
        self
    }
}

/// A scene of one entity.
pub fn scene_of(entity: Value) -> Value {
    json!({ "format": "ignifx.scene", "formatVersion": 1, "entities": [entity] })
}

/// A scene of one entity with one component.
pub fn scene_with(type_id: &str, props: Value) -> Value {
    let component = json!({ "uid": "part", "type": type_id, "props": props });
    scene_of(json!({ "uid": "hero", "name": "Hero", "components": [component] }))
}

pub fn instance_of(address: &str) -> Value {
    scene_of(json!({ "instance": { "scene": { "$asset": address } } }))
}

pub fn pretty(scene: Value) -> String {
    format!("{scene:#}\n")
}
