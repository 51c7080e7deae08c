//! One player's actions, as they stand in this frame.

use glam::Vec2;

use super::devices::{Devices, Travel};
use super::switch::Switch;
use super::{Binding, Bindings};
use crate::{Code, Error};

/// An analogue control presses an action at the first, and releases it below the second. The gap
/// keeps a trigger that trembles from pressing again and again.
const PRESS_POINT: f32 = 0.5;
const RELEASE_POINT: f32 = 0.4;

#[derive(Clone, Debug)]
pub(super) struct Action {
    pub(super) name: String,
    /// A copy, so that rebinding changes nothing until the next frame.
    pub(super) bindings: Vec<Binding>,
    pub(super) switch: Switch,
    /// The value of the binding that is held over furthest.
    pub(super) level: Vec2,
}

impl Action {
    pub(super) fn value(&self, travel: Travel) -> Vec2 {
        let distances = self.bindings.iter().map(|it| it.distance(travel) * it.scale());
        self.level + distances.sum::<Vec2>()
    }

    fn evaluate(&mut self, devices: &Devices, pad: u8, stepping: bool) {
        let (mut furthest, mut level) = (0.0, Vec2::ZERO);
        for binding in &self.bindings {
            let deflection = binding.deflection(devices, pad);
            if deflection.length() > furthest {
                (furthest, level) = (deflection.length(), deflection * binding.scale());
            }
        }
        self.level = level;
        let threshold = if self.switch.held { RELEASE_POINT } else { PRESS_POINT };
        self.switch.set(furthest >= threshold, stepping);
    }
}

#[derive(Clone, Debug)]
pub(super) struct Player {
    pub(super) bindings: Bindings,
    pub(super) next_pad: u8,
    /// Whether `bindings` or `next_pad` may have changed since `actions` and `pad` were made.
    pub(super) stale: bool,
    pub(super) actions: Vec<Action>,
    pub(super) pad: u8,
    /// Whether the bindings or the pad have been chosen in this run, so that no load changes them.
    pub(super) is_chosen: bool,
    /// How often that was between frames, where running the frames again would not repeat it.
    pub(super) outside_choices: u32,
}

impl Player {
    pub(super) fn new(pad: u8, bindings: Bindings) -> Self {
        let actions = Vec::new();
        Self {
            bindings,
            next_pad: pad,
            stale: true,
            actions,
            pad,
            is_chosen: false,
            outside_choices: 0,
        }
    }

    /// Each action that it has or that was `declared`, with what it is bound to now.
    pub(super) fn actions_since<'a>(
        &'a self,
        declared: Option<&'a Bindings>,
    ) -> impl Iterator<Item = (&'a str, Option<&'a [Binding]>)> {
        let names = self.bindings.iter().chain(declared.into_iter().flat_map(Bindings::iter));
        names.map(|(name, _)| (name, self.bindings.get(name)))
    }

    pub(super) fn rebind(&mut self, bindings: Bindings, pad: u8) {
        self.stale |= (&bindings, pad) != (&self.bindings, self.next_pad);
        (self.bindings, self.next_pad) = (bindings, pad);
    }

    /// Takes up new bindings, and passes those that cannot be used to `refuse`.
    pub(super) fn begin_frame(&mut self, devices: &Devices, mut refuse: impl FnMut(Error)) {
        self.actions.iter_mut().for_each(|action| action.switch.begin_frame());
        if !std::mem::take(&mut self.stale) {
            return;
        }
        self.pad = self.next_pad;
        let before = std::mem::take(&mut self.actions);
        for (name, bindings) in self.bindings.iter() {
            let mut bindings = bindings.to_vec();
            bindings.retain(|binding| {
                let Some(fault) = binding.fault() else { return true };
                let message = format!("{binding} is left out of the action {name:?}: {fault}");
                refuse(Error::new(Code::BAD_BINDING, message));
                false
            });
            let old = before.iter().find(|action| action.name == name);
            let switch = old.map(|action| action.switch).unwrap_or_default();
            let mut action = Action { name: name.to_owned(), bindings, switch, level: Vec2::ZERO };
            action.evaluate(devices, self.pad, false);
            // The key that was just chosen in a menu is still down, which is no press of the action.
            action.switch.frame.pressed = false;
            self.actions.push(action);
        }
    }

    pub(super) fn evaluate(&mut self, devices: &Devices, stepping: bool) {
        self.actions.iter_mut().for_each(|action| action.evaluate(devices, self.pad, stepping));
    }
}
