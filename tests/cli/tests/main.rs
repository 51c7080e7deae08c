//! The command line, through a real game's executable.

mod check;
mod fmt;
mod replay;
mod run;
mod scene_files;
mod schema;
mod shell;
