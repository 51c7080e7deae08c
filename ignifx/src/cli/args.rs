use std::path::PathBuf;

use clap::{Args, ValueEnum};

use crate::snapshot::{ChangedCoroutines, LoadPolicy};

/// Run the game (the default)
#[derive(Args)]
pub(super) struct Run {
    /// The scene to start in: a path, or an address under the asset root
    pub(super) scene: Option<PathBuf>,
    /// Run with no window, as fast as possible, with the same result every time
    #[arg(long)]
    pub(super) headless: bool,
    /// Stop after this many frames
    #[arg(long, value_name = "N")]
    pub(super) frames: Option<u64>,
    /// Seconds per frame, such as 0.02 or 1/60 [headless default: the fixed step]
    #[arg(long, value_name = "S", value_parser = seconds, allow_negative_numbers = true)]
    pub(super) dt: Option<f32>,
    /// Keep components of unknown types as inert data, instead of failing
    #[arg(long)]
    pub(super) keep_unknown: bool,
    /// Save the active scene to this file at the end; `-` prints it
    #[arg(long, value_name = "OUT")]
    pub(super) save_scene: Option<PathBuf>,
    /// Go on from this save game
    #[arg(long, value_name = "IN", conflicts_with = "scene")]
    pub(super) load_game: Option<PathBuf>,
    #[command(flatten)]
    pub(super) policy: Policy,
    /// Save the whole game to this file at the end
    #[arg(long, value_name = "OUT")]
    pub(super) save_game: Option<PathBuf>,
    /// Put only the last S seconds of the game's history in that save, which is quicker
    #[arg(long, value_name = "S", requires = "save_game", value_parser = seconds, allow_negative_numbers = true)]
    pub(super) save_history: Option<f32>,
    /// Record the deltas and the input to this file, with checks of each frame's state
    #[arg(long, value_name = "OUT")]
    pub(super) record: Option<PathBuf>,
    /// Play a recording to its end, and fail at the first frame that differs
    #[arg(long, value_name = "IN", conflicts_with = "dt")]
    pub(super) replay: Option<PathBuf>,
    /// Record or replay the input alone, without checks of the state
    #[arg(long)]
    pub(super) no_checks: bool,
    /// Draw without a window or a display, and save the last frame [default frames: 30]
    #[cfg(feature = "window")]
    #[arg(long, value_name = "PNG")]
    pub(super) screenshot: Option<PathBuf>,
}

#[derive(Args)]
pub(super) struct Policy {
    /// What becomes of a saved coroutine that has changed too much to go on [default: restart]
    #[arg(long, value_name = "FATE", requires = "load_game")]
    changed_coroutines: Option<OnChange>,
    /// Leave out the saved types and handlers that the game no longer has, instead of failing
    #[arg(long, requires = "load_game")]
    drop_unknown: bool,
    /// Give a field its default if its saved value does not fit, instead of failing
    #[arg(long, requires = "load_game")]
    reset_mismatched: bool,
    /// Leave levels and prefab instances as they were saved, instead of merging their files' edits
    #[arg(long, requires = "load_game")]
    keep_saved_scenes: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum OnChange {
    Restart,
    Drop,
}

impl Policy {
    pub(super) fn to_load_policy(&self) -> LoadPolicy {
        let policy = LoadPolicy::default().changed_coroutines(match self.changed_coroutines {
            Some(OnChange::Drop) => ChangedCoroutines::Drop,
            Some(OnChange::Restart) | None => ChangedCoroutines::Restart,
        });
        let policy = if self.drop_unknown { policy.drop_unknown() } else { policy };
        let policy = if self.keep_saved_scenes { policy.keep_saved_scenes() } else { policy };
        if self.reset_mismatched { policy.reset_mismatched() } else { policy }
    }
}

/// List every problem in scene and prefab files, what could keep the game from being saved, and what a
/// patch would do to older saves
#[derive(Args)]
pub(super) struct Check {
    /// Check every file under the game's asset root
    #[arg(long)]
    pub(super) all: bool,
    /// Accept components of unknown types
    #[arg(long)]
    pub(super) keep_unknown: bool,
    /// Say what a load would do with this save, with those in this folder, or with any that this
    /// save manifest describes
    #[arg(long, value_name = "IN", conflicts_with_all = ["all", "keep_unknown", "files"])]
    pub(super) against: Vec<PathBuf>,
    /// Write the list of all that a save of this build can hold, to commit with a release; `-` prints it
    #[arg(long, value_name = "OUT", conflicts_with_all = ["all", "keep_unknown", "files"])]
    pub(super) write_manifest: Option<PathBuf>,
    /// Files, or folders to search for them
    #[arg(value_name = "FILE")]
    pub(super) files: Vec<PathBuf>,
}

/// Rewrite scene, prefab, mesh, material and data files in the canonical layout
#[derive(Args)]
pub(super) struct Fmt {
    /// Change nothing; list the files that would change, and fail if there are any
    #[arg(long)]
    pub(super) check: bool,
    /// Change nothing; print the text
    #[arg(long, conflicts_with = "check")]
    pub(super) stdout: bool,
    /// Files, or folders to search for them
    #[arg(required = true, value_name = "FILE")]
    pub(super) files: Vec<PathBuf>,
}

/// Print the JSON Schema of this game's scene files or data files, for editors
#[derive(Args)]
pub(super) struct Schema {
    /// That of the `#[data]` type with this extension, such as weapon.json
    pub(super) extension: Option<String>,
}

/// Only so that `dev` is not taken for the name of a scene.
#[cfg(not(feature = "dev"))]
#[derive(Args)]
#[command(hide = true)]
pub(super) struct NoDev {
    #[arg(allow_hyphen_values = true)]
    _options: Vec<String>,
}

fn seconds(text: &str) -> Result<f32, &'static str> {
    let (numerator, denominator) = text.split_once('/').unwrap_or((text, "1"));
    match (numerator.trim().parse::<f32>(), denominator.trim().parse::<f32>()) {
        (Ok(a), Ok(b)) if (a / b).is_finite() && a / b >= 0.0 => Ok(a / b),
        (Ok(_), Ok(_)) => Err("it must be finite, and 0 or more"),
        _ => Err("write seconds as 0.02 or 1/60"),
    }
}
