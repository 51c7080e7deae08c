//! A game of two crates, put through `cargo check` as its files are edited.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::here;

struct Game(PathBuf);

impl Game {
    fn new() -> Self {
        let game = Self(PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("rechecking"));
        let package = |name: &str| {
            format!(
                "[package]\nname = '{name}'\nedition = '2021'\n[dependencies]\n\
                 engine = {{ package = 'ignifx', path = {:?}, default-features = false }}\n",
                here("../ignifx")
            )
        };
        game.write("Cargo.toml", &(package("game") + "plugin.path = 'plugin'\n[workspace]\n"));
        game.write("Cargo.lock", &fs::read_to_string(here("../Cargo.lock")).unwrap());
        game.write("plugin/Cargo.toml", &package("plugin"));
        game.write(
            "plugin/src/lib.rs",
            r#"use engine::prelude::*;
            #[component(type_id = "plugin/Gun", crate = engine)]
            struct Gun { #[field(max = 9)] ammo: u8, #[field] shot: Asset<Prefab>, #[field] kit: Asset<Kit> }
            #[data(extensions("kit.json"), crate = engine)]
            struct Kit { #[field(max = 9)] ammo: u8 }"#,
        );
        game.write(
            "src/lib.rs",
            r#"#![forbid(unsafe_code, warnings)]
            use plugin as _;
            pub const LEVEL: &str = engine::scene!("assets/level.scene.json").address();"#,
        );
        game
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.0.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn write_scene(&self, name: &str, entity: &str) {
        let text =
            format!(r#"{{"format": "ignifx.scene", "formatVersion": 1, "entities": [{entity}]}}"#);
        self.write(&format!("assets/{name}"), &text);
    }

    /// Whether it passed, and what cargo said.
    fn check(&self) -> (bool, String) {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["check", "--offline", "--color=never"]);
        // The workspace's own, which has the macros and their dependencies compiled.
        cargo.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap());
        let output = cargo.current_dir(&self.0).output().unwrap();
        (output.status.success(), String::from_utf8(output.stderr).unwrap())
    }

    #[track_caller]
    fn passes(&self) -> String {
        let (passed, said) = self.check();
        assert!(passed, "{said}");
        said
    }

    #[track_caller]
    fn fails_with(&self, mention: &str) {
        let (passed, said) = self.check();
        assert!(!passed && said.contains(mention), "{said}");
    }
}

#[test]
fn changing_any_file_involved_brings_another_check() {
    let game = Game::new();
    let gun = |props| format!(r#"{{"components": [{{"type": "plugin/Gun", "props": {props}}}]}}"#);
    let files = [
        ("level.scene.json", r#"{"instance": {"scene": {"$asset": "tank.prefab.json"}}}"#.into()),
        ("tank.prefab.json", gun(r#"{"shot": {"$asset": "shell.prefab.json"}}"#)),
        ("shell.prefab.json", gun(r#"{"shot": {"$asset": "smoke.bin"}}"#)),
        ("smoke.bin", String::new()),
    ];
    files.iter().for_each(|(name, entity)| game.write_scene(name, entity));
    game.passes();
    assert!(!game.passes().contains("Checking game"), "nothing had changed");

    // Cargo always repeats a check that failed, so each edit follows one that passed.
    for (name, entity) in &files[..3] {
        game.write_scene(name, &gun(r#"{"ammo": 10}"#));
        game.fails_with(&format!("IGX-0606: assets/{name}:1:"));
        game.write_scene(name, entity);
        game.passes();
    }
    game.write_scene("level.scene.json", &gun(r#"{"kit": {"$asset": "a.kit.json"}}"#));
    game.write("assets/a.kit.json", "{}");
    game.passes();
    game.write("assets/a.kit.json", r#"{"ammo": 10}"#);
    game.fails_with("IGX-0606: assets/a.kit.json:1:10");

    // Past the twentieth, problems are only counted.
    let faulty = vec![gun(r#"{"amo": 1, "ammo": 10, "$a": 1}"#); 50];
    game.write_scene("level.scene.json", &faulty.join(","));
    let (_, said) = game.check();
    let texts = ["has no `amo`", "IGX-0606", "and 30 more", "has no `$a`"];
    assert_eq!(texts.map(|it| said.matches(it).count()), [20, 20, 2, 0], "{said}");
    game.write_scene("level.scene.json", &files[0].1);
    game.passes();

    fs::remove_file(game.0.join("assets/smoke.bin")).unwrap();
    game.fails_with("there is no \"smoke.bin\"");

    game.write_scene("smoke.bin", "");
    let rival = r#"#[engine::component(type_id = "plugin/Gun", crate = engine)] pub struct Rival;"#;
    let source = fs::read_to_string(game.0.join("src/lib.rs")).unwrap();
    game.write("src/lib.rs", &(source + rival));
    game.fails_with("IGX_0203_each_type_needs_its_own_type_id");
}
