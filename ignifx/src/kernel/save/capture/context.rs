//! [`Saver`] and [`Loader`]: the state that is passed through one save or one load.

use std::any::{Any, TypeId};
use std::fmt;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use xxhash_rust::xxh3::xxh3_64;

use super::{Capture, Change, ChangeKind, Data, FieldLog, Packer};
use crate::kernel::save::state::{ByItem, SavedFn};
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
    functions: Rc<ByItem>,
    shared: Shared,
    /// Where `Capture::__pack` writes.
    pub(in crate::kernel) packer: Packer,
    spare_packers: Vec<Packer>,
    /// Folders that are cut from the start of packed text.
    pub(in crate::kernel) stripped: Vec<String>,
    /// During a [`dry_run`](Self::dry_run), whether a sort key has been written in place of a number.
    dry_run: Option<bool>,
    /// Whether the loader will be given the same asset objects, so that they need not be written.
    pub(in crate::kernel) stays_in_process: bool,
    /// `Some` if its loader is in this process. See [`lend`](Self::lend).
    pub(in crate::kernel) lent: Option<Vec<Rc<dyn Any>>>,
    /// See [`is_for_hashing`](Self::is_for_hashing).
    pub(in crate::kernel) is_for_hashing: bool,
    /// `Some` while a field that fails is left out, with the reason here, instead of failing all.
    pub(super) left_out: Option<Vec<Error>>,
}

impl Saver {
    pub(in crate::kernel) fn new(
        type_names: FxHashMap<TypeId, SmolStr>,
        functions: Rc<ByItem>,
    ) -> Self {
        Self {
            type_names: Rc::new(type_names),
            functions,
            dry_run: None,
            shared: Shared::default(),
            packer: Packer::default(),
            spare_packers: Vec::new(),
            stripped: Vec::new(),
            stays_in_process: false,
            lent: None,
            is_for_hashing: false,
            left_out: None,
        }
    }

    /// For the engine's own records, which name no type or function.
    pub(in crate::kernel) fn of_no_game() -> Self {
        Self::new(FxHashMap::default(), Rc::default())
    }

    /// The bytes of all the values that `pack` writes.
    pub(in crate::kernel) fn packed(
        &mut self,
        pack: impl FnOnce(&mut Self) -> Result,
    ) -> Result<Vec<u8>> {
        let mut own = self.new_packer();
        self.pack_into(&mut own, pack).and_then(|()| own.finish())
    }

    pub(in crate::kernel) fn new_packer(&self) -> Packer {
        let mut packer = Packer::default();
        (packer.is_canonical, packer.stripped) = (self.is_for_hashing, self.stripped.clone());
        packer
    }

    /// Adds the values that `pack` writes to `packer`.
    pub(in crate::kernel) fn pack_into<T>(
        &mut self,
        packer: &mut Packer,
        pack: impl FnOnce(&mut Self) -> T,
    ) -> T {
        std::mem::swap(&mut self.packer, packer);
        let outcome = pack(self);
        std::mem::swap(&mut self.packer, packer);
        outcome
    }

    /// The one value that `pack` writes.
    #[doc(hidden)]
    pub fn __unpacked(&mut self, pack: &mut dyn FnMut(&mut Self) -> Result) -> Result<Data> {
        // Apart, so that the names in a file do not depend on the order in which keys were sorted.
        let mut own = self.spare_packers.pop().unwrap_or_default();
        own.reuse_within(&self.packer);
        let (start, outer) = (own.mark(), std::mem::replace(&mut self.packer, own));
        let data = pack(self).and_then(|()| self.packer.pop(start));
        self.spare_packers.push(std::mem::replace(&mut self.packer, outer));
        data
    }

    /// Writes a value whose parts mean nothing to a game. A state hash has only a hash of it, which
    /// keeps it out of a recording's checks.
    #[doc(hidden)]
    pub fn __pack_opaque(&mut self, value: &impl Capture) -> Result {
        if !self.is_for_hashing {
            return value.__pack(self);
        }
        xxh3_64(&self.packed(|saver| value.__pack(saver))?).__pack(self)
    }

    /// Keeps a value beside the save, for a loader in this process to [find](Loader::lent) by type.
    pub(in crate::kernel) fn lend<T: 'static>(&mut self, value: impl FnOnce() -> T) {
        if let Some(lent) = &mut self.lent {
            lent.push(Rc::new(value()));
        }
    }

    /// A saver with the same names but its own numbering, for data that is not part of this save.
    pub(in crate::kernel) fn fork(&self) -> Self {
        let plain = Self::new(FxHashMap::default(), self.functions.clone());
        Self { type_names: self.type_names.clone(), ..plain }
    }

    /// Saves values only to sort them, so nothing is numbered. Also says whether they must be saved
    /// again, because one of them needed a number.
    pub(super) fn dry_run<T>(&mut self, save: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        let outer = self.dry_run.replace(false);
        let (saved, needs_numbers) = (save(self), self.dry_run == Some(true));
        self.dry_run = outer.map(|had_one| had_one || needs_numbers);
        (saved, needs_numbers && outer.is_none())
    }

    /// Whether this is a [`dry_run`](Self::dry_run), in which a value that would be numbered writes a
    /// sort key.
    pub(in crate::kernel) fn wants_sort_key(&mut self) -> bool {
        self.dry_run = self.dry_run.map(|_| true);
        self.dry_run.is_some()
    }

    /// Whether the data only goes into a state hash. What is not game state, such as a player's
    /// settings, should then be left out.
    pub fn is_for_hashing(&self) -> bool {
        self.is_for_hashing
    }

    /// As [`SavedFn::of`].
    pub fn function(&self, item: TypeId) -> Option<SavedFn> {
        self.functions.get(item)
    }

    /// Saves fields, leaving out those that fail, and says why they did.
    pub(in crate::kernel) fn leniently(
        &mut self,
        save: impl FnOnce(&mut Self) -> Result<Data>,
    ) -> Result<(Data, Vec<Error>)> {
        self.left_out = Some(Vec::new());
        let (data, left_out) = (save(self), self.left_out.take());
        Ok((data?, left_out.unwrap_or_default()))
    }

    /// What save games call a component type: its id, or else its Rust path.
    pub(in crate::kernel) fn type_name(&self, component: TypeId) -> Option<&str> {
        self.type_names.get(&component).map(SmolStr::as_str)
    }

    /// This save's one `T`, for what its values have in common, such as a look-up table.
    pub fn shared<T: Default + 'static>(&mut self) -> &mut T {
        self.shared.get()
    }
}

opaque_debug!(Saver, Loader<'w>);

/// Which mismatches a load accepts instead of failing. Each one is reported.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::kernel) struct Tolerance {
    /// A field whose saved value does not fit takes its default.
    pub resets_fields: bool,
    /// What the game no longer has a type or function for is left out.
    pub drops_unknown: bool,
    /// A coroutine that has changed starts over where it can, rather than end.
    pub restarts_coroutines: bool,
    /// A script that was disabled for failing gets a fresh start.
    pub revives_scripts: bool,
    /// The resources that survive a restore are taken too, as they are in another build's memory.
    pub takes_persistent: bool,
    /// A type's `schema_version` may have gone down, as when an edit is undone.
    pub takes_newer: bool,
    /// It is for a `PatchCheck`: whatever else is accepted is reported as the refusal that it
    /// would be, and nothing is logged.
    pub is_check: bool,
    /// Levels and prefabs are brought up to date with their files.
    pub merges_files: bool,
}

impl Tolerance {
    /// For a hot reload, which loads whatever it can.
    pub const RELOAD: Self = Self {
        resets_fields: true,
        drops_unknown: true,
        restarts_coroutines: true,
        // A reload re-enables failed scripts itself, without reporting a change.
        revives_scripts: false,
        takes_persistent: true,
        takes_newer: true,
        is_check: false,
        merges_files: false,
    };
}

/// A load in progress. [`Capture::load`](super::Capture::load) passes it on to what it holds.
pub struct Loader<'w> {
    /// The running game, which the load is to replace. It has the types and the assets.
    pub(in crate::kernel) world: &'w World,
    pub(in crate::kernel) tolerance: Tolerance,
    /// The saved name of the component or resource that is being read.
    pub(in crate::kernel) owner: Option<String>,
    pub(in crate::kernel) lent: &'w [Rc<dyn Any>],
    /// See [`is_detached`](Self::is_detached).
    pub(in crate::kernel) is_detached: bool,
    changes: Vec<Change>,
    /// `Some` while the fields that nothing takes can be kept.
    pub(in crate::kernel) field_log: Option<FieldLog>,
    pub(in crate::kernel) noted: FxHashSet<Change>,
    shared: Shared,
}

impl<'w> Loader<'w> {
    pub(in crate::kernel) fn new(world: &'w World, tolerance: Tolerance) -> Self {
        Self {
            world,
            tolerance,
            owner: None,
            lent: &[],
            is_detached: false,
            changes: Vec::new(),
            field_log: None,
            noted: FxHashSet::default(),
            shared: Shared::default(),
        }
    }

    /// The `T` that the save has [lent](Saver::lend), if it has stayed in this process.
    pub(in crate::kernel) fn lent<T: 'static>(&self) -> Option<&'w T> {
        self.lent.iter().find_map(|it| it.downcast_ref())
    }

    /// The running game, which the load is to replace.
    pub fn world(&self) -> &'w World {
        self.world
    }

    /// Whether what the game no longer has is to be [noted](Self::note) and left out, rather than
    /// fail the load.
    pub fn drops_unknown(&self) -> bool {
        self.tolerance.drops_unknown
    }

    /// Whether the value comes without the game that saved it, as a slot's summary or a resource
    /// alone does. A handle into that game must then load as one that names nothing.
    pub fn is_detached(&self) -> bool {
        self.is_detached
    }

    /// This load's one `T`, as [`Saver::shared`].
    pub fn shared<T: Default + 'static>(&mut self) -> &mut T {
        self.shared.get()
    }

    /// Reports, once however many instances it concerns, that something did not come back whole.
    pub fn note(&mut self, kind: ChangeKind, message: String) {
        let change = Change { kind, owner: self.owner.clone(), message };
        if self.noted.insert(change.clone()) {
            self.changes.push(change);
        }
    }

    /// The value, or `None` if it did not fit and this load resets such fields.
    pub(in crate::kernel) fn or_reset<T>(
        &mut self,
        what: impl fmt::Display,
        value: Result<T>,
    ) -> Result<Option<T>> {
        if let Err(error) = &value
            && self.tolerance.resets_fields
        {
            let message = format!("the saved value of `{what}` does not fit");
            if !self.tolerance.is_check {
                self.note(ChangeKind::FieldReset, message);
            } else if self.changes.iter().all(|it| !it.message.starts_with(&message)) {
                self.note(ChangeKind::FieldReset, format!("{message}: {}", error.message()));
            }
            return Ok(None);
        }
        value.map(Some)
    }

    /// Notes what is left out in place of failing with `refusal`.
    pub(in crate::kernel) fn waive(&mut self, refusal: &Error, kind: ChangeKind, message: String) {
        match self.tolerance.is_check {
            true => self.note(ChangeKind::Refused, refusal.message().to_owned()),
            false => self.note(kind, message),
        }
    }

    /// Those noted so far, any of which may then be noted again.
    pub(in crate::kernel) fn take_changes(&mut self) -> Vec<Change> {
        self.noted.clear();
        std::mem::take(&mut self.changes)
    }

    pub(in crate::kernel) fn into_changes(self) -> Vec<Change> {
        self.changes
    }
}

/// The error for a save that holds `what`, which no game could have written.
#[cold]
pub(in crate::kernel) fn impossible(what: impl fmt::Display) -> Error {
    Error::new(Code::BAD_SAVE_FILE, format!("this file is damaged: it has {what}"))
}
