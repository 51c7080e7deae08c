//! The `dev` command: see `docs/hot-reload.md`.
//!
//! The running program is the *host*: it keeps the window, watches files and runs cargo. Each build
//! of the game is a library with an engine of its own, the *guest*. Only bytes pass between them.

mod build_thread;
mod cargo;
mod codes;
mod guest;
mod host;
mod loader;
mod protocol;
mod watch;
#[cfg(feature = "window")]
mod window;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub(crate) use self::host::run;
use crate::{AppBuilder, Code, Error, Result};

/// Run the game, and reload its code and assets as they are edited
#[derive(Clone, clap::Args, Serialize, Deserialize)]
pub(crate) struct Options {
    /// The scene to start in: a path, or an address under the asset root
    scene: Option<PathBuf>,
    /// Run with no window, in real time
    #[arg(long)]
    headless: bool,
    /// Build a scene afresh when one of its files changes, instead of merging the edit
    #[arg(long)]
    reload_scenes: bool,
    /// Keep components of unknown types as inert data, instead of failing
    #[arg(long)]
    keep_unknown: bool,
    /// The game's own cargo features to build it with
    #[arg(long, short = 'F', value_name = "LIST")]
    features: Vec<String>,
}

/// What [`reloadable!`](crate::reloadable) records.
#[allow(missing_debug_implementations, clippy::exhaustive_structs, reason = "no part of the API")]
pub struct Reloadable {
    /// Describes the game.
    pub app: fn() -> AppBuilder,
    /// The path of its package's `Cargo.toml`.
    pub manifest: &'static str,
}

inventory::collect!(Reloadable);

impl Reloadable {
    fn linked() -> Result<&'static Self> {
        let message = match Vec::from_iter(inventory::iter::<Self>)[..] {
            [game] => return Ok(game),
            [] => "`dev` needs the game to be a library: put `pub fn app() -> AppBuilder` and \
                   `ignifx::reloadable!(app);` in src/lib.rs, and have `main` call that `app`"
                .to_owned(),
            [first, second, ..] => format!(
                "`ignifx::reloadable!` is used in both {} and {}; keep only the game's",
                first.manifest, second.manifest
            ),
        };
        Err(Error::new(Code::NOT_RELOADABLE, message))
    }
}
