//! Rules that the source and the manual keep, checked by reading them.

mod dependencies;
mod error_codes;
mod kernel;
mod pages;

use std::fs;
use std::path::{Path, PathBuf};

const CRATES: [&str; 3] = ["ignifx", "ignifx-format", "ignifx-macros"];

fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let found =
        entries.flat_map(|path| if path.is_dir() { files(&path, extension) } else { vec![path] });
    found.filter(|path| path.extension().is_some_and(|found| found == extension)).collect()
}
