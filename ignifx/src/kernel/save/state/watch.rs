//! Telling a game that saves of each obstacle when it is made, and not when a save meets it.

use std::any::TypeId;
use std::cell::RefCell;

use rustc_hash::FxHashSet;

use super::obstacles::{Obstacle, field_obstacles, resource_obstacles};
use crate::coroutine::support::{Description, Frame};
use crate::kernel::save::coroutines;
use crate::kernel::world::{KindId, World};
use crate::{Error, Failure, FailureSource, Result};

#[derive(Default)]
pub(in crate::kernel) struct Watch {
    /// Whether an obstacle in the types keeps the game from starting.
    pub is_required: bool,
    /// Whether the game has said that it saves, though it may have no folder and no history.
    pub expects_saves: bool,
    /// The component, resource and coroutine types that have been examined.
    checked: FxHashSet<TypeId>,
    /// How many component and resource types there were by then, and how many restores, which may
    /// take resources away.
    checked_at: (usize, usize, u64),
    /// The obstacles of component types that have had no instance yet.
    unused: Vec<(KindId, Error)>,
    unreported: RefCell<Vec<Failure>>,
    /// The messages so far. Each is given once.
    noted: RefCell<FxHashSet<String>>,
}

impl Watch {
    /// Whether all that `error` lists has been reported.
    pub fn has_reported(&self, error: &Error) -> bool {
        let (noted, lines) = (self.noted.borrow(), error.message().lines());
        let mut obstacles = lines.clone().skip(usize::from(lines.count() > 1));
        obstacles.all(|line| noted.iter().any(|message| line.ends_with(message)))
    }
}

impl World {
    /// Whether the game saves: it has a save folder or a history, or was built with
    /// [`expect_saves`](crate::AppBuilder::expect_saves) or the like.
    #[inline]
    pub fn expects_saves(&self) -> bool {
        self.catalog.watch.expects_saves
            || self.saving.files.folder().is_some()
            || self.saving.history.game_length() > 0.0
    }

    /// Warns of the obstacles that the types show, or under `require_saveable` refuses the start.
    pub(in crate::kernel) fn check_saveable(&mut self) -> Result {
        let obstacles = if self.expects_saves() { self.foreseen_obstacles() } else { Vec::new() };
        if self.catalog.watch.is_required {
            return Obstacle::refuse(&obstacles);
        }
        obstacles.iter().for_each(|it| tracing::warn!(target: "ignifx", "{}", it.error));
        Ok(())
    }

    /// Notes what is wrong with the types that have come into use since the last call.
    fn check_new_types(&mut self) {
        let counts = (self.kinds.ids().count(), self.resource_count(), self.saving.replacements);
        if std::mem::replace(&mut self.catalog.watch.checked_at, counts) != counts {
            for id in self.kinds.ids() {
                let kind = &self.kinds[id];
                if self.catalog.watch.checked.insert(kind.component_type.rust_type) {
                    let fields = field_obstacles(kind.component_type.value, kind.sort_key());
                    let errors =
                        fields.map(|it| it.error).chain(self.check_kind_is_found(id).err());
                    self.catalog.watch.unused.extend(errors.map(|error| (id, error)));
                }
            }
            for resource in self.resource_types() {
                let is_new = self.catalog.watch.checked.insert(resource.rust_type);
                if is_new && !resource.info.survives_restore {
                    let fields = resource_obstacles(resource).map(|it| it.error);
                    let errors = fields.chain(self.check_resource_is_found(resource).err());
                    errors.for_each(|error| self.report_unsaveable(error));
                }
            }
        }
        let mut unused = std::mem::take(&mut self.catalog.watch.unused);
        // A type that the app did not have from the start has come by being used.
        let is_used = |kind| self.kinds[kind].column.len() > 0 || !self.is_known_at_build(kind);
        let used = unused.extract_if(.., |(kind, _)| is_used(*kind));
        used.for_each(|(_, error)| self.report_unsaveable(error));
        self.catalog.watch.unused = unused;
    }

    /// Notes what could keep a coroutine that begins now from being saved, at any of its yields.
    pub(in crate::kernel) fn check_coroutine(
        &mut self,
        description: &'static Description,
        frame: &dyn Frame,
    ) {
        if self.catalog.watch.checked.insert(frame.identity().0) {
            self.list_functions();
            let errors = coroutines::obstacles::of_type(description, frame);
            errors.into_iter().for_each(|error| self.report_unsaveable(error));
        }
    }

    /// Has something that would hold up a snapshot reported when the frame ends, whether or not it
    /// lasts until then.
    #[inline]
    pub(in crate::kernel) fn note_uncaptured(&self, obstacle: impl FnOnce() -> Obstacle) {
        if self.expects_saves() {
            let (watch, error) = (&self.catalog.watch, obstacle().error);
            if watch.noted.borrow_mut().insert(error.message().to_owned()) {
                let failure = Failure::new(FailureSource::Save, "saving", error);
                let failure = Failure { component: self.running_script(), ..failure };
                watch.unreported.borrow_mut().push(failure);
            }
        }
    }

    #[inline]
    pub(in crate::kernel) fn report_uncaptured(&mut self) {
        if self.expects_saves() {
            self.report_noted();
        }
    }

    fn report_noted(&mut self) {
        self.check_new_types();
        self.assets().take_unsaveable().into_iter().for_each(|it| self.report_unsaveable(it));
        self.catalog.watch.unreported.take().into_iter().for_each(|failure| self.report(failure));
    }
}
