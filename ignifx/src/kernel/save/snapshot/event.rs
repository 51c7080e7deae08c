//! How a script hears of the saves and loads that it has asked for.

use std::fmt;
use std::path::PathBuf;

use super::LoadReport;
use crate::{Capture, Error};

/// The event that answers [`save_game`](crate::World::save_game),
/// [`load_game`](crate::World::load_game), [`save_slot`](crate::World::save_slot),
/// [`load_slot`](crate::World::load_slot) and [`delete_slot`](crate::World::delete_slot).
///
/// A failure is logged as a warning. If nothing subscribes to this, it is reported as a failure of
/// the game instead.
///
/// ```
/// use ignifx::prelude::*;
/// use ignifx::snapshot::SaveEvent;
///
/// #[script]
/// struct Notice {
///     text: String,
/// }
///
/// #[script]
/// impl Notice {
///     fn awake(&mut self, cx: &mut Ctx) {
///         self.subscribe(cx, Self::on_save_event);
///     }
///
///     fn on_save_event(&mut self, _: &mut Ctx, event: &SaveEvent) {
///         self.text = match event {
///             SaveEvent::Saved { .. } => "Your progress is safe".into(),
///             other => other.to_string(),
///         };
///     }
/// }
/// ```
#[derive(Clone, Debug, Capture)]
#[non_exhaustive]
pub enum SaveEvent {
    /// The game has been saved, and the file is on disk.
    #[non_exhaustive]
    Saved {
        /// The file, as it was asked for, or the slot's within the save folder.
        path: PathBuf,
        /// The slot's name, if it was one.
        slot: Option<String>,
    },
    /// A game has been loaded, and it is that game which gets this.
    #[non_exhaustive]
    Loaded {
        /// The file, as it was asked for, or the slot's within the save folder.
        path: PathBuf,
        /// The slot's name, if it was one.
        slot: Option<String>,
        /// What did not come back as it was saved.
        report: LoadReport,
    },
    /// The game, or a resource in the background, could not be saved. The file is as it was.
    #[non_exhaustive]
    SaveFailed {
        /// The file, as it was asked for, or the slot's within the save folder.
        path: PathBuf,
        /// The slot's name, if it was one.
        slot: Option<String>,
        /// Why.
        error: Error,
    },
    /// The file could not be loaded. The game is as it was.
    #[non_exhaustive]
    LoadFailed {
        /// The file, as it was asked for, or the slot's within the save folder.
        path: PathBuf,
        /// The slot's name, if it was one.
        slot: Option<String>,
        /// Why.
        error: Error,
    },
    /// A slot has been deleted, or there was none.
    #[non_exhaustive]
    Deleted {
        /// Its name.
        slot: String,
    },
    /// A slot could not be deleted.
    #[non_exhaustive]
    DeleteFailed {
        /// Its name.
        slot: String,
        /// Why.
        error: Error,
    },
}

impl SaveEvent {
    /// Why it failed, if it did.
    pub fn error(&self) -> Option<&Error> {
        match self {
            Self::Saved { .. } | Self::Loaded { .. } | Self::Deleted { .. } => None,
            Self::SaveFailed { error, .. }
            | Self::LoadFailed { error, .. }
            | Self::DeleteFailed { error, .. } => Some(error),
        }
    }
}

/// `Saved`, `Loaded`, `Deleted`, or the error's message.
impl fmt::Display for SaveEvent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Saved { .. } => "Saved",
            Self::Loaded { .. } => "Loaded",
            Self::Deleted { .. } => "Deleted",
            Self::SaveFailed { error, .. }
            | Self::LoadFailed { error, .. }
            | Self::DeleteFailed { error, .. } => error.message(),
        })
    }
}
