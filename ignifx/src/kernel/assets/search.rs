//! Finding a game's asset folder, wherever the game was started from.

use std::path::{Path, PathBuf};
use std::{env, fs};

/// The first folder called `name` in the likely places, or else `name` in the working directory.
pub(super) fn search(name: &Path) -> PathBuf {
    let executable = env::current_exe().unwrap_or_default();
    let running = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    let beside = executable.parent().map(Path::to_owned);
    let built_from = std::iter::once(&executable).flat_map(|it| packages_built_into(it));
    let above = executable.ancestors().filter(|folder| is_package(folder)).map(Path::to_owned);
    (running.into_iter().chain(beside).chain(built_from).chain(above))
        .map(|folder| folder.join(name))
        .find(|candidate| candidate.is_dir())
        .unwrap_or_else(|| name.to_owned())
}

/// The local files that went into something that cargo built. It lists them beside it, in make's
/// syntax.
pub(crate) fn inputs_of(built: &Path) -> Vec<PathBuf> {
    let rule = fs::read_to_string(built.with_extension("d")).unwrap_or_default();
    let listed = rule.lines().next().and_then(|line| line.split_once(": ")).unwrap_or_default().1;
    let listed = listed.replace("\\ ", "\0");
    let inputs = listed.split(' ').map(|it| PathBuf::from(it.replace('\0', " ")));
    inputs.filter(|input| input.is_absolute()).collect()
}

/// This leads to the game even if it is one member of a workspace, or the target folder is
/// somewhere else.
fn packages_built_into(executable: &Path) -> Vec<PathBuf> {
    let mut sources = inputs_of(executable);
    sources.sort_by_key(|source| !source.ends_with("main.rs"));
    let packages = sources.iter().filter_map(|source| source.ancestors().find(|it| is_package(it)));
    let mut packages: Vec<PathBuf> = packages.map(Path::to_owned).collect();
    packages.dedup();
    packages
}

fn is_package(folder: &Path) -> bool {
    folder.join("Cargo.toml").is_file()
}
