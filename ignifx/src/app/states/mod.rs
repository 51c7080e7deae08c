//! Game states, the app's lifecycle, and edit mode. See `docs/states.md`.

mod codes;
mod levels;
mod members;
mod mode;
mod stack;

use std::collections::VecDeque;
use std::rc::Rc;

pub use levels::Lifecycle;

use self::members::Members;
use crate::world::Authored;
use crate::{Mode, World, resource};

type InitialState = Rc<dyn Fn(&mut World)>;

#[resource]
struct States {
    /// The application and the app's systems.
    app: Members,
    /// The pushed states, bottom first.
    stack: Vec<Members>,
    queue: VecDeque<stack::Operation>,
    /// How many operations this frame has applied.
    applied: u32,
    /// Whose `create_systems` is running.
    creating: Option<members::Owner>,
    /// Pushes the state that the builder named.
    initial: Option<InitialState>,
    skip_initial: bool,
    /// As last applied; `None` until the app has started.
    lifecycle: Option<Lifecycle>,
    wanted_lifecycle: Lifecycle,
    wanted_mode: Mode,
    /// What leaving play mode goes back to.
    authored: Option<(Authored, crate::scene::SceneState)>,
    /// Whether to copy that before the first frame.
    copy_before_playing: bool,
}

impl World {
    fn states(&mut self) -> &mut States {
        self.resource_mut()
    }

    /// The one point in the frame at which the lifecycle, the mode and the stack change. Says
    /// whether the rest of the frame should run.
    pub(super) fn apply_transitions(&mut self) -> bool {
        let mode = self.mode();
        let states = self.states();
        let wanted = states.wanted_lifecycle;
        let is_settled = states.lifecycle == Some(wanted)
            && states.wanted_mode == mode
            && states.queue.is_empty()
            && !states.copy_before_playing;
        if !is_settled {
            // Down first and up last, so that nothing wakes only to be put back to sleep.
            self.lower_lifecycle(wanted);
            if wanted != Lifecycle::Suspended {
                self.apply_mode();
                self.apply_operations();
                self.raise_lifecycle(wanted);
                self.settle_stack();
            }
        }
        wanted != Lifecycle::Suspended
    }
}
