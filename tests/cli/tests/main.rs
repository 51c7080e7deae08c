//! The command line, through a real game's executable.

mod against;
mod check;
mod data;
#[cfg(unix)]
mod endings;
mod extensions;
mod fmt;
mod outputs;
mod replay;
mod run;
mod scene_files;
mod schema;
mod shell;
