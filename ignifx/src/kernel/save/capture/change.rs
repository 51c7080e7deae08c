//! What a load could not restore as it was saved.

use std::fmt;

use super::Capture;

/// Something in a save that did not come back as it was, mostly because the game has changed.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Capture)]
#[non_exhaustive]
pub struct Change {
    /// What happened.
    pub kind: ChangeKind,
    /// The component or resource that it concerns: its type id, or else its Rust path.
    pub owner: Option<String>,
    /// The same in words, with the names involved.
    pub message: String,
}

/// What a [`Change`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Capture)]
#[non_exhaustive]
pub enum ChangeKind {
    /// The type no longer has a field that the save has. If it can be, the value is kept in later
    /// saves.
    FieldDropped,
    /// A saved value does not fit its field, which took its default.
    FieldReset,
    /// A field, a resource or a subsystem has taken the value that earlier saves had kept for it.
    Recovered,
    /// A type or a function of the save has been taken for the only new one like it.
    Renamed,
    /// The game no longer has a component or resource type.
    TypeDropped,
    /// The game no longer has a handler or another function that the save names.
    FunctionDropped,
    /// A connection has ended, since its signal is no part of the saved game.
    ConnectionDropped,
    /// A coroutine goes on in changed code, at a place or with a variable that may not be right.
    CoroutineAdjusted,
    /// A coroutine has changed too much to go on, and goes back to a checkpoint.
    CoroutineAtCheckpoint,
    /// A coroutine has changed too much to go on, and starts over.
    CoroutineRestarted,
    /// A coroutine has changed or is gone, and it has ended.
    CoroutineDropped,
    /// The newest save of a slot or a resource is damaged, so the one before it has been loaded.
    PreviousSaveUsed,
    /// An asset that the save names could not be loaded, and its handles have failed.
    AssetFailed,
    /// The history in the save cannot be read by this build, or is from before an edit to a level
    /// or prefab, so a rewind does not reach as far.
    HistoryDropped,
    /// Something was worked out afresh, so the game may not go on exactly as it would have.
    Rebuilt,
    /// A script that was disabled for failing has a fresh start.
    ScriptRevived,
    /// A field or property still had the value of its old level or prefab, and takes the new one.
    ValueUpdated,
    /// A level or prefab has a new value for something that the game has changed, which stays.
    ValueKept,
    /// A level or prefab has gained an entity, which appears.
    EntityAdded,
    /// A level or prefab has lost an entity, which is destroyed.
    EntityRemoved,
    /// A level or prefab has lost an entity that the game has touched, which stays.
    EntityKept,
    /// An entity of a level or prefab has gained a component, which is added.
    ComponentAdded,
    /// An entity of a level or prefab has lost a component, which is destroyed.
    ComponentRemoved,
    /// An entity of a level or prefab has lost a component that the game has touched, which stays.
    ComponentKept,
    /// A level or prefab is missing or broken, so what came from it stays as it was saved.
    FileNotMerged,
    /// Only a [`PatchCheck`](crate::snapshot::PatchCheck) reports this: the load would fail.
    Refused,
    /// Only a check against a save manifest reports this: it cannot tell whether a value loads.
    Unchecked,
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}
