//! From what was typed to files, and from a file to its asset root.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::assets::AssetRoot;
use crate::{Code, Error, Result};

/// `paths`, with each folder replaced by the files beneath it that are `wanted`, sorted.
pub(super) fn expand(paths: &[PathBuf], wanted: &dyn Fn(&str) -> bool) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let refuse = |why| Error::new(Code::NO_FILES, format!("{}: {why}", path.display()));
        let mut found = Vec::new();
        for entry in WalkDir::new(path).min_depth(1).into_iter().filter_entry(is_searched) {
            let entry = entry.map_err(|cause| refuse(cause.to_string()))?;
            if wanted(&entry.file_name().to_string_lossy()) && entry.path().is_file() {
                found.push(entry.into_path());
            }
        }
        if found.is_empty() {
            return Err(refuse("there is no file for this command in the folder".to_owned()));
        }
        found.sort();
        files.append(&mut found);
    }
    Ok(files)
}

/// Hidden files and caches, such as cargo's target folder, are left out.
fn is_searched(entry: &DirEntry) -> bool {
    !entry.file_name().to_string_lossy().starts_with('.')
        && !entry.path().join("CACHEDIR.TAG").exists()
}

/// Where a file that was named by its path stands among assets.
pub(super) struct Location {
    /// The folder of its own project, if it lies outside the game's asset root.
    pub(super) own_root: Option<PathBuf>,
    pub(super) address: String,
}

impl Location {
    /// `None` if `path` is no ordinary file.
    pub(super) fn of(path: &Path, game: &AssetRoot) -> Option<Self> {
        let file = path.canonicalize().ok().filter(|file| file.is_file())?;
        let mut folders = game.folders().filter_map(|root| root.canonicalize().ok());
        let game = folders.find(|root| file.starts_with(root));
        let named_assets = || file.ancestors().skip(1).find(|folder| folder.ends_with("assets"));
        let root = game.as_deref().or_else(named_assets).or(file.parent())?;
        let address = file.strip_prefix(root).ok()?.to_string_lossy().into_owned();
        Some(Self { own_root: game.is_none().then(|| root.to_owned()), address })
    }
}

/// What the addresses in a file are relative to: its own project first, then the game's assets.
pub(super) fn root_for(own_root: Option<&Path>, game: &AssetRoot) -> AssetRoot {
    own_root.map_or_else(|| game.clone(), |folder| AssetRoot::folder(folder).or(game.clone()))
}

/// A path, unless nothing is there and it is the address of a file under the game's asset root.
pub(super) fn address_typed_for<'a>(typed: &'a Path, game: &AssetRoot) -> Option<&'a str> {
    typed.to_str().filter(|address| !typed.exists() && game.contains(address))
}
