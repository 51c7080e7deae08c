//! `scene!`: that it accepts and refuses what the loader does, and looks again when files change.

mod bad_files;
mod good_files;
mod rechecking;
mod types;

use std::path::{Path, PathBuf};

use ignifx::prelude::*;

fn here(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn game(assets: &str) -> AppBuilder {
    let builder = App::builder().assets(AssetOptions::new().root(here(assets)));
    builder.layers(["Enemies"]).register_as::<types::Stack<u8>>("game/Bytes").strict()
}
