//! What the values of one save, or of one load, have in common.

use std::any::{Any, TypeId};
use std::fmt;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::Data;
use crate::{Code, Error, Result, World};

/// One value of each type that is asked for, such as a table of what has been seen so far.
#[derive(Default)]
struct Shared(FxHashMap<TypeId, Box<dyn Any>>);

impl Shared {
    fn get<T: Default + 'static>(&mut self) -> &mut T {
        let value = self.0.entry(TypeId::of::<T>()).or_insert_with(|| Box::new(T::default()));
        value.downcast_mut().expect("a value is stored under its own type")
    }
}

/// A save in progress. [`Capture::save`](super::Capture::save) passes it on to what it holds.
pub struct Saver {
    type_names: Rc<FxHashMap<TypeId, SmolStr>>,
    shared: Shared,
    /// Whether this same world will load it, so that what it shares need have no saved form.
    pub(crate) stays_in_process: bool,
    /// Whether it is only hashed, so that what is no game state is left out.
    pub(crate) is_for_comparing: bool,
    /// `Some` while a field that fails is left out, with the reason here, instead of failing all.
    pub(super) left_out: Option<Vec<Error>>,
}

impl Saver {
    pub(crate) fn new(type_names: FxHashMap<TypeId, SmolStr>) -> Self {
        let type_names = Rc::new(type_names);
        Self {
            type_names,
            shared: Shared::default(),
            stays_in_process: false,
            is_for_comparing: false,
            left_out: None,
        }
    }

    /// A saver for something that will not be part of this save.
    pub(crate) fn aside(&self) -> Self {
        Self { type_names: self.type_names.clone(), ..Self::new(FxHashMap::default()) }
    }

    /// Saves fields, leaving out those that fail, and says why they did.
    pub(crate) fn leniently(
        &mut self,
        save: impl FnOnce(&mut Self) -> Result<Data>,
    ) -> Result<(Data, Vec<Error>)> {
        self.left_out = Some(Vec::new());
        let (data, left_out) = (save(self), self.left_out.take());
        Ok((data?, left_out.unwrap_or_default()))
    }

    /// What save games call a component type: its id, or else its Rust path.
    pub(crate) fn type_name(&self, component: TypeId) -> Option<&str> {
        self.type_names.get(&component).map(SmolStr::as_str)
    }

    /// This save's one `T`.
    pub(crate) fn shared<T: Default + 'static>(&mut self) -> &mut T {
        self.shared.get()
    }
}

/// How much of a save a load may give up, rather than fail. All that it gives up is reported.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tolerance {
    /// A field whose saved value does not fit takes its default.
    pub(crate) resets_fields: bool,
    /// What the game no longer has a type or function for is left out.
    pub(crate) drops_unknown: bool,
    /// A coroutine that has changed starts over where it can, rather than end.
    pub(crate) restarts_coroutines: bool,
    /// The resources that survive a restore are taken too, as they are in another build's memory.
    pub(crate) takes_survivors: bool,
    /// A type's `schema_version` may have gone down, as when an edit is undone.
    pub(crate) takes_newer: bool,
}

impl Tolerance {
    /// That of a hot reload, which takes whatever it can.
    pub(crate) const RELOAD: Self = Self {
        resets_fields: true,
        drops_unknown: true,
        restarts_coroutines: true,
        takes_survivors: true,
        takes_newer: true,
    };
}

/// A load in progress. [`Capture::load`](super::Capture::load) passes it on to what it holds.
pub struct Loader<'w> {
    /// The running game, which the load is to replace. It has the types and the assets.
    pub(crate) world: &'w World,
    pub(crate) tolerance: Tolerance,
    /// The saved name of the component or resource that is being read.
    pub(crate) owner: Option<String>,
    changes: Vec<Change>,
    noted: FxHashSet<Change>,
    shared: Shared,
}

impl<'w> Loader<'w> {
    pub(crate) fn new(world: &'w World, tolerance: Tolerance) -> Self {
        Self {
            world,
            tolerance,
            owner: None,
            changes: Vec::new(),
            noted: FxHashSet::default(),
            shared: Shared::default(),
        }
    }

    /// This load's one `T`.
    pub(crate) fn shared<T: Default + 'static>(&mut self) -> &mut T {
        self.shared.get()
    }

    /// Reports, once however many instances it concerns, that something did not come back whole.
    pub(crate) fn note(&mut self, kind: ChangeKind, message: String) {
        let change = Change { kind, owner: self.owner.clone(), message };
        if self.noted.insert(change.clone()) {
            self.changes.push(change);
        }
    }

    /// The value, or `None` if it did not fit and this load lets `what` start afresh.
    pub(crate) fn excuse<T>(
        &mut self,
        what: impl fmt::Display,
        value: Result<T>,
    ) -> Result<Option<T>> {
        if value.is_err() && self.tolerance.resets_fields {
            self.note(ChangeKind::FieldReset, format!("the saved value of `{what}` does not fit"));
            return Ok(None);
        }
        value.map(Some)
    }

    pub(crate) fn into_changes(self) -> Vec<Change> {
        self.changes
    }
}

/// The error for a save that holds `what`, which no game could have written.
#[cold]
pub(crate) fn impossible(what: impl fmt::Display) -> Error {
    Error::new(Code::BAD_SAVE_FILE, format!("this file is damaged: it has {what}"))
}

/// Something in a save that did not come back as it was, because the game has changed since.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ChangeKind {
    /// The type no longer has a field that the save has.
    FieldDropped,
    /// A saved value does not fit its field, which took its default.
    FieldReset,
    /// The game no longer has a component or resource type.
    TypeDropped,
    /// The game no longer has a handler or another function that the save names.
    FunctionDropped,
    /// A coroutine's yields or locals have changed, and it starts over.
    CoroutineRestarted,
    /// A coroutine has changed or is gone, and it has ended.
    CoroutineDropped,
    /// An asset that the save names could not be loaded, and its handles have failed.
    AssetFailed,
    /// Something was worked out afresh, so the game may not go on exactly as it would have.
    Rebuilt,
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}
