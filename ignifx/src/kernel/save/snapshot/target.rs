//! What a script can ask to have written, and what it is told afterwards.

use std::path::PathBuf;

use super::{SaveEvent, saved_resource, slots};
use crate::{Capture, Error, Result};

#[derive(Capture, Clone, PartialEq)]
pub(super) enum Target {
    /// As it was asked for.
    File(PathBuf),
    Slot(String),
    Resource(String),
    /// Of a slot.
    Deletion(String),
}

impl Target {
    /// A resource is written beside the saves of the game, which take turns.
    pub fn is_resource(&self) -> bool {
        matches!(self, Self::Resource(_))
    }

    /// The method that asks for it.
    pub fn method(&self) -> &'static str {
        match self {
            Self::File(_) => "save_game",
            Self::Slot(_) => "save_slot",
            Self::Resource(_) => "save_resource",
            Self::Deletion(_) => "delete_slot",
        }
    }

    /// What messages call it.
    pub fn describe(&self) -> String {
        match self {
            Self::File(path) => path.display().to_string(),
            Self::Slot(name) | Self::Deletion(name) => slots::describe(name),
            Self::Resource(name) => saved_resource::describe(name),
        }
    }

    /// Says whose error it is. Those of a plain file name their path.
    pub fn blame(&self, error: Error) -> Error {
        if matches!(self, Self::File(_)) { error } else { error.at(self.describe()) }
    }

    pub fn path(&self) -> PathBuf {
        match self {
            Self::File(path) => path.clone(),
            Self::Slot(name) | Self::Deletion(name) => slots::path_of(name),
            Self::Resource(name) => saved_resource::path_of(name),
        }
    }

    /// What recordings and rollbacks call it, unless it is a plain file.
    pub fn access(&self) -> String {
        let verb = if matches!(self, Self::Deletion(_)) { "$delete" } else { "$save" };
        format!("{verb} {}", self.path().display())
    }

    /// A resource has an event only for a failure.
    pub fn event(&self, outcome: Result) -> Option<SaveEvent> {
        let path = self.path();
        Some(match (self.clone(), outcome) {
            (Self::File(_), Ok(())) => SaveEvent::Saved { path, slot: None },
            (Self::Slot(slot), Ok(())) => SaveEvent::Saved { path, slot: Some(slot) },
            (Self::Resource(_), Ok(())) => return None,
            (Self::Deletion(slot), Ok(())) => SaveEvent::Deleted { slot },
            (Self::Deletion(slot), Err(error)) => SaveEvent::DeleteFailed { slot, error },
            (Self::Slot(slot), Err(error)) => {
                SaveEvent::SaveFailed { path, slot: Some(slot), error }
            }
            (_, Err(error)) => SaveEvent::SaveFailed { path, slot: None, error },
        })
    }
}
