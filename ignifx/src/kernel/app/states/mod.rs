//! Game states, the app's lifecycle, and edit mode. See `docs/states.md`.

mod added_members;
mod capture;
mod codes;
mod levels;
mod members;
mod mode;
mod reentry;
mod stack;

use std::collections::VecDeque;

pub use levels::Lifecycle;
pub(in crate::kernel) use mode::Editing;

use self::members::Members;
use crate::{Mode, World};

#[derive(Default)]
pub(in crate::kernel) struct States {
    /// The application and the app's systems.
    app: Members,
    /// Those of them that the builder gave, as it gave them.
    /// They are kept as data, so that no second copy is made or dropped unless a load needs one.
    given: added_members::Typed<crate::capture::Data>,
    /// The pushed states, bottom first.
    stack: Vec<Members>,
    queue: VecDeque<stack::Operation>,
    /// How many operations this frame has applied.
    applied: u32,
    /// Whose `create_systems` is running.
    creating: Option<members::Owner>,
    /// Pushes the state that the builder named.
    initial: Option<fn(&mut World)>,
    /// As last applied; `None` until the app has started.
    lifecycle: Option<Lifecycle>,
    wanted_lifecycle: Lifecycle,
    wanted_mode: Mode,
    editing: Editing,
}

impl States {
    /// Whether a load or a hot reload has left the top of the stack without its state.
    fn top_is_gone(&self) -> bool {
        self.stack.last().is_some_and(|top| top.head.is_none())
    }
}

impl World {
    /// Applies what must come before anything else in a frame, and says whether the frame runs.
    pub(super) fn apply_lifecycle(&mut self) -> bool {
        self.release_scripts();
        let wanted = self.states.wanted_lifecycle;
        self.lower_lifecycle(wanted);
        // Otherwise the app comes up afterwards, so that nothing wakes only to be put back to sleep.
        if !self.has_transitions() {
            self.raise_lifecycle(wanted);
        }
        wanted != Lifecycle::Suspended
    }

    /// The one point in the frame at which the mode and the stack change. It follows the deferred
    /// work, which so belongs to the state that asked for it.
    pub(super) fn apply_transitions(&mut self) {
        let wanted = self.states.wanted_lifecycle;
        if self.states.lifecycle != Some(wanted) || self.has_transitions() {
            // A scene that `on_init` loads is then there for the state's first frame.
            self.with_deferred(|world| {
                world.apply_mode();
                world.apply_operations();
                world.raise_lifecycle(wanted);
                world.finish_transitions();
            });
        }
    }

    fn has_transitions(&self) -> bool {
        let (mode, states) = (self.mode(), &self.states);
        states.wanted_mode != mode
            || mode == Mode::Play && (!states.queue.is_empty() || states.top_is_gone())
    }
}
