//! Writes the sample game's source and assets to `OUT_DIR`, with a patch applied.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// Each edit is a file, a text that it has exactly once, and what takes its place.
const PATCH: &[(&str, &str, &str)] = &[
    // Dialogue: a line is mended, one is removed and one is added, and a table is edited too.
    ("finale.rs", "So. A thief with a pocketful", "So, a thief with a pocket full"),
    ("finale.rs", r#"(yield say("I have flattened you before."))?;"#, ""),
    ("finale.rs", r#"I can wait."))?;"#, r#"I can wait."))?; (yield say("Ready?"))?;"#),
    ("finale.rs", "Not... again...", "Not... again!"),
    ("finale.rs", r#""Take it, then.""#, r#""Take it, then.", "It runs slow.""#),
    // Waves
    ("warden.rs", "const SLAMS: u32 = 2;", "const SLAMS: u32 = 3;"),
    // Handlers
    ("warden.rs", "fn on_stomped", "fn spill_sand"),
    ("warden.rs", "Self::on_stomped", "Self::spill_sand"),
    ("quick_save.rs", "fn on_save_event", "fn show_outcome"),
    ("quick_save.rs", "Self::on_save_event", "Self::show_outcome"),
    // A prefab that the rooms place, and one that code instantiates
    (
        "assets/pickups/grain.prefab.json",
        r#""hourglass/Grain""#,
        r#""hourglass/Grain", "props": { "sand": 0.5 }"#,
    ),
    ("assets/enemies/wave.prefab.json", "#ff3355", "#0000ff"),
    // The level
    ("assets/temple.scene.json", r#""fov": 45"#, r#""fov": 50"#),
    (
        "assets/temple.scene.json",
        r#"{ "name": "Rules","#,
        r#"{
          "transform": { "position": [5, 0.8, 129] },
          "instance": { "scene": { "$asset": "pickups/grain.prefab.json" } }
        },
        { "name": "Rules","#,
    ),
];

fn main() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?).join("game");
    if out.exists() {
        fs::remove_dir_all(&out)?;
    }
    // `scene!` finds assets beside the source.
    for (from, to) in [("../src", ""), ("../assets", "assets")] {
        println!("cargo::rerun-if-changed={from}");
        copy(Path::new(from), &out.join(to))?;
    }
    for (file, old, new) in PATCH {
        let text = fs::read_to_string(out.join(file)).unwrap_or_default();
        let found = text.matches(old).count();
        assert!(found == 1, "the patch needs `{old}` once in {file}, which has it {found} times");
        fs::write(out.join(file), text.replace(old, new))?;
    }
    // `include!` takes no inner doc comments.
    let root = out.join("lib.rs");
    fs::write(&root, fs::read_to_string(&root)?.replace("//!", "//"))
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    if from.is_file() {
        return fs::copy(from, to).map(drop);
    }
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let name = entry?.file_name();
        copy(&from.join(&name), &to.join(&name))?;
    }
    Ok(())
}
