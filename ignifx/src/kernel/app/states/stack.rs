//! The state stack and its queue of operations.

use super::members::{Members, Owner};
use crate::kernel::save::state::AnyValue;
use crate::kernel::world::{Call, StackEntry};
use crate::{
    Code, ComponentId, ComponentType, Error, Failure, FailureSource, Mode, Result, Scene, State,
    World,
};

/// How many operations one frame applies. States that push one another for ever get no further.
const MAX_OPERATIONS_PER_FRAME: u32 = 256;

pub(super) enum Operation {
    Push(NewState),
    Change(NewState),
    Pop,
    PopTo(ComponentType),
    Clear,
}

/// A state that waits in the queue.
pub(super) struct NewState {
    pub(super) state_type: ComponentType,
    pub(super) value: AnyValue,
}

impl NewState {
    fn of<S: State>(state: S) -> Self {
        let state_type = ComponentType::of::<S>();
        Self { state_type, value: AnyValue::new(state_type.value, Box::new(state)) }
    }

    fn check(&self) -> Result {
        self.value.value.validate().map_err(|error| error.at(self.state_type.info().name))
    }
}

impl World {
    /// Puts a state on top of the present one, which stands still until it is on top again.
    ///
    /// Like every operation on the stack, it is queued, and applied as the next frame begins. One
    /// that cannot be applied then is reported, and changes nothing.
    pub fn push_state(&mut self, state: impl State) {
        self.states.queue.push_back(Operation::Push(NewState::of(state)));
    }

    /// Ends the top state and puts another in its place. The one beneath does not wake.
    pub fn change_state(&mut self, state: impl State) {
        self.states.queue.push_back(Operation::Change(NewState::of(state)));
    }

    /// Ends the top state. With none, IGX-2500 is reported.
    pub fn pop_state(&mut self) {
        self.states.queue.push_back(Operation::Pop);
    }

    /// Ends every state above the topmost `S`. With no `S` on the stack, IGX-2500 is reported.
    pub fn pop_to_state<S: State>(&mut self) {
        self.states.queue.push_back(Operation::PopTo(ComponentType::of::<S>()));
    }

    /// Ends every state, top first.
    pub fn clear_states(&mut self) {
        self.states.queue.push_back(Operation::Clear);
    }

    /// The states on the stack, bottom first.
    pub fn state_stack(&self) -> impl DoubleEndedIterator<Item = ComponentId> {
        self.states.stack.iter().filter_map(|members| members.head)
    }

    /// Each state with its depth, which counts the places of those that are gone.
    pub(super) fn states_by_depth(&self) -> impl Iterator<Item = (usize, ComponentId)> {
        let stack = &self.states.stack;
        (1..).zip(stack).filter_map(|(depth, members)| Some((depth, members.head?)))
    }

    /// Whether the top state is an `S`.
    pub fn is_in_state<S: State>(&self) -> bool {
        self.state_stack().next_back().is_some_and(|top| self.downcast::<S>(top).is_some())
    }

    /// Applies what is queued, and what that queues in turn. Nobody is raised yet.
    pub(super) fn apply_operations(&mut self) {
        while self.mode() == Mode::Play && self.states.applied < MAX_OPERATIONS_PER_FRAME {
            // What is queued goes first, since it may end the state that is gone.
            let states = &mut self.states;
            let next = states.queue.pop_front().or(states.top_is_gone().then_some(Operation::Pop));
            let Some(operation) = next else { return };
            self.states.applied += 1;
            let name = operation.name();
            if let Err(error) = self.apply(operation) {
                self.report_stack(name, error);
            }
        }
    }

    /// Raises the top state, and follows up whatever operations that sets off.
    pub(super) fn finish_transitions(&mut self) {
        loop {
            self.raise_top_state();
            if self.mode() == Mode::Edit || self.states.queue.is_empty() {
                break;
            }
            if self.states.applied >= MAX_OPERATIONS_PER_FRAME {
                let message = format!(
                    "more than {MAX_OPERATIONS_PER_FRAME} operations were queued in one frame, so \
                     states probably trigger one another without end; the rest wait a frame"
                );
                let error = Error::new(Code::ENDLESS_TRANSITIONS, message);
                self.report_stack("the state stack", error);
                break;
            }
            self.apply_operations();
        }
        self.states.applied = 0;
    }

    pub(super) fn report_stack(&mut self, operation: &'static str, error: Error) {
        self.report(Failure::new(FailureSource::Callback, operation, error));
    }

    fn apply(&mut self, operation: Operation) -> Result {
        match operation {
            Operation::Push(state) => {
                state.check()?;
                self.push(state)
            }
            Operation::Change(state) => {
                state.check()?;
                if self.state_depth() == 0 {
                    self.lower_top_state();
                    self.unload_top_scenes();
                }
                self.pop_down_to(self.state_depth().saturating_sub(1));
                self.push(state)
            }
            Operation::Pop => {
                let empty = || Error::new(Code::NO_SUCH_STATE, "the state stack is empty");
                self.state_depth().checked_sub(1).map(|it| self.pop_down_to(it)).ok_or_else(empty)
            }
            Operation::PopTo(wanted) => {
                let (state_type, name) = (wanted.value.rust_type, wanted.info().name);
                let is_wanted = |&(_, state): &(usize, ComponentId)| self.is_a(state, state_type);
                let found = self.states_by_depth().filter(is_wanted).last();
                let missing =
                    || Error::new(Code::NO_SUCH_STATE, format!("{name} is not on the state stack"));
                found.map(|(depth, _)| self.pop_down_to(depth)).ok_or_else(missing)
            }
            Operation::Clear => {
                self.pop_down_to(0);
                Ok(())
            }
        }
    }

    pub(super) fn push(&mut self, state: NewState) -> Result {
        self.note_pushed(&state);
        self.lower_top_state();
        let (info, active) = (state.state_type.info(), self.active_scene());
        self.top_entry().active = active;
        self.stack_status.entries.push(StackEntry::new(active, info.visible_when_covered));
        self.states.stack.push(Members::default());
        self.uncover_only(Some(self.state_depth()));
        let home = self.create_scene(info.name);
        self.top_entry().home = home;
        self.set_active_scene(home)?;

        let entity = self.spawn_member(Owner::TopState, info.name);
        let head = (state.state_type.add_boxed)(self, entity, state.value.value.into_inner())
            .inspect_err(|_| self.pop_down_to(self.state_depth().saturating_sub(1)))?;
        self.states.stack.last_mut().into_iter().for_each(|top| top.head = Some(head));
        self.start_systems(Owner::TopState);
        // Additive, so that it keeps what the systems have spawned.
        let options = crate::scene::LoadOptions::new().additive().active(true);
        if let Some(Err(error)) = info.scene.map(|address| self.load_scene_with(address, options)) {
            self.report(Failure::new(FailureSource::Callback, "scene", error).by(head));
        }
        self.invoke(head, Call::OnInit);
        Ok(())
    }

    pub(super) fn pop_down_to(&mut self, depth: usize) {
        while self.state_depth() > depth {
            self.lower_top_state();
            let head = self.members(Owner::TopState).head;
            self.tell(head, Call::OnDestroy);
            self.unload_top_scenes();
            self.end_systems(Owner::TopState);
            // What the systems have spawned on their way out goes with the state too.
            self.unload_top_scenes();
            self.remove_top_entry();
            self.states.stack.pop();
        }
    }

    /// Unloads the top state's scenes, newest first. Its home scene is only emptied.
    pub(super) fn unload_top_scenes(&mut self) {
        let depth = Some(self.state_depth());
        let scenes: Vec<Scene> =
            self.scenes().filter(|&it| self.scene_owner(it) == depth).collect();
        scenes.into_iter().rev().for_each(|scene| self.unload_now(scene));
    }
}

crate::kernel::world::forward! {
    fn push_state(state: impl State);
    fn change_state(state: impl State);
}

impl Operation {
    fn name(&self) -> &'static str {
        match self {
            Self::Push(_) => "push_state",
            Self::Change(_) => "change_state",
            Self::Pop => "pop_state",
            Self::PopTo(..) => "pop_to_state",
            Self::Clear => "clear_states",
        }
    }
}
