//! Playing an edited level inside the states that it was taken from.

use serde::{Deserialize, Serialize};

use super::mode::Editing;
use super::stack::NewState;
use crate::capture::{Capture, Data, Loader, Tolerance};
use crate::kernel::save::state::Renames;
use crate::{ComponentId, Result, Scene, World};

/// A state by name, so that it outlasts a hot reload and no second copy of it is ever dropped.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Pushed {
    name: String,
    /// `None` stands for the defaults.
    value: Option<Data>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Reentry {
    /// Bottom first. Until a level is taken to be edited, it follows the stack.
    states: Vec<Pushed>,
    /// The scene files of the last of them.
    addresses: Vec<String>,
}

impl Editing {
    /// Gives its states the names that they have in a new build.
    pub fn rename_states(&mut self, renames: &Renames) {
        for Pushed { name, value } in &mut self.reentry.states {
            *name = renames.type_name(name).to_owned();
            if let Some(Data::Record(fields)) = value {
                let types = fields.iter_mut().filter(|it| it.0 == "type");
                types.for_each(|it| it.1 = Data::Text(name.clone().into()));
            }
        }
    }
}

impl World {
    /// Notes a state that is about to go on the stack, if play may come to begin in it.
    pub(super) fn note_pushed(&mut self, state: &NewState) {
        if self.editing().has_edited || self.editing().authored.is_none() {
            return;
        }
        let name = state.state_type.value.saved_name().to_owned();
        let value = self.catch_panics(|world| state.save(&mut world.saver())).ok();
        let depth = self.state_depth();
        let states = &mut self.editing().reentry.states;
        states.resize(depth, Pushed { name: String::new(), value: None });
        states.push(Pushed { name, value });
    }

    /// Chooses the scene files of the topmost state that has any, which may be a level under its
    /// pause menu, and returns their addresses.
    pub(super) fn choose_level(&mut self) -> Vec<String> {
        let files = |depth| {
            let own = self.scenes().filter(|&it| self.scene_owner(it) == Some(depth));
            let addresses = own.filter_map(|it| self.scene_address(it)).map(str::to_owned);
            Some((depth, addresses.collect::<Vec<_>>())).filter(|it| !it.1.is_empty())
        };
        let Some((depth, addresses)) = (1..=self.state_depth()).rev().find_map(files) else {
            return Vec::new();
        };
        let noted = &self.states.editing.reentry.states;
        // A loaded game has states that were never pushed.
        let pushed = |(depth, state): (usize, ComponentId)| {
            let name = self.component_type(state)?.value.saved_name().to_owned();
            let same = noted.get(depth - 1).filter(|it| it.name == name);
            Some(Pushed { name, value: same.and_then(|it| it.value.clone()) })
        };
        let states = self.states_by_depth().filter(|it| it.0 <= depth).filter_map(pushed).collect();
        self.editing().reentry = Reentry { states, addresses: addresses.clone() };
        addresses
    }

    /// Goes into play mode with the level in its states. It does nothing, and says so, if what is
    /// being edited came from none.
    pub(super) fn reenter(&mut self) -> bool {
        let Reentry { states, addresses } = self.editing().reentry.clone();
        let is_of_level = |&scene: &Scene| {
            !self.is_persistent(scene)
                && self.scene_address(scene).is_some_and(|it| addresses.iter().any(|own| own == it))
        };
        let level: Vec<Scene> = self.scenes().filter(is_of_level).collect();
        if level.is_empty() {
            return false;
        }
        let states =
            self.catch_panics(|world| states.iter().map(|it| world.load_pushed(it)).collect());
        let mut states: Vec<NewState> = match states {
            Ok(states) => states,
            Err(error) => {
                self.report_stack("entering play mode", error);
                return false;
            }
        };
        let Some(owner) = states.pop() else { return false };
        self.hand_scenes_to(&level, states.len() + 1);
        self.enter_play_mode();

        // What those beneath queue as they begin has been done: it is how the stack came about.
        let waiting = std::mem::take(&mut self.states.queue);
        let beneath = states.into_iter().try_for_each(|state| self.push(state));
        let done = std::mem::replace(&mut self.states.queue, waiting);
        self.drop_replaced(done);
        let entered =
            beneath.and_then(|()| self.with_scenes_at_hand(level, |world| world.push(owner)));
        if let Err(error) = entered {
            self.report_stack("entering play mode", error);
        }
        true
    }

    fn load_pushed(&self, state: &Pushed) -> Result<NewState> {
        let loader = &mut Loader::new(self, Tolerance::RELOAD);
        match &state.value {
            Some(value) => NewState::load(value, loader),
            None => NewState::fresh(&Data::Text(state.name.clone().into()), loader),
        }
    }
}
