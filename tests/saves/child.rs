//! Running part of a test in a new process.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const FOLDER: &str = "IGNIFX_TEST_CHILD";

/// A command that runs the calling test again, as a child that works in `folder`.
pub fn command(folder: &Path) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    let test = std::thread::current().name().unwrap().to_owned();
    command.args(["--exact", &test]).env(FOLDER, folder).stdout(Stdio::piped());
    command
}

/// The folder, if this process is such a child.
pub fn folder() -> Option<PathBuf> {
    std::env::var_os(FOLDER).map(PathBuf::from)
}
