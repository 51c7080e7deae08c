//! One player's actions, and their values in this frame.

use glam::Vec2;

use super::bindings::Overrides;
use super::button_state::ButtonState;
use super::devices::{Devices, MouseDelta};
use super::{Binding, Bindings};
use crate::{Code, Error};

/// An analogue control presses an action at the first, and releases it below the second. This
/// hysteresis keeps a jittering trigger from pressing again and again.
const PRESS_POINT: f32 = 0.5;
const RELEASE_POINT: f32 = 0.4;

#[derive(Clone, Debug)]
pub(super) struct Action {
    pub(super) name: String,
    /// A copy, so that rebinding changes nothing until the next frame.
    pub(super) bindings: Vec<Binding>,
    pub(super) state: ButtonState,
    /// The value of the binding with the largest deflection.
    pub(super) level: Vec2,
}

impl Action {
    pub(super) fn value(&self, delta: MouseDelta) -> Vec2 {
        let distances = self.bindings.iter().map(|it| it.distance(delta) * it.scale());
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
        let threshold = if self.state.held { RELEASE_POINT } else { PRESS_POINT };
        self.state.set(furthest >= threshold, stepping);
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Player {
    pub(super) bindings: Bindings,
    pub(super) next_pad: u8,
    /// Whether `bindings` or `next_pad` may have changed since `actions` and `pad` were made.
    pub(super) stale: bool,
    pub(super) actions: Vec<Action>,
    pub(super) pad: u8,
    /// Whether the game has set the bindings or the pad in this run. A load then keeps them.
    pub(super) is_customized: bool,
    /// How often it did so between frames. Rerunning frames after a rewind does not repeat those.
    pub(super) edits_outside_frames: u32,
}

impl Player {
    pub(super) fn new(pad: u8) -> Self {
        Self { next_pad: pad, stale: true, pad, ..Self::default() }
    }

    /// What each action is bound to now; `None` for one that was `declared` and has been removed.
    pub(super) fn overrides(&self, declared: Option<&Bindings>) -> Overrides {
        let names = self.bindings.iter().chain(declared.into_iter().flat_map(Bindings::iter));
        names.map(|(name, _)| (name.into(), self.bindings.get(name).map(<[_]>::to_vec))).collect()
    }

    pub(super) fn rebind(&mut self, bindings: Bindings, pad: u8) {
        self.stale |= (&bindings, pad) != (&self.bindings, self.next_pad);
        (self.bindings, self.next_pad) = (bindings, pad);
    }

    /// Rebuilds the actions if the bindings have changed, and passes invalid ones to `report`.
    pub(super) fn begin_frame(&mut self, devices: &Devices, mut report: impl FnMut(Error)) {
        self.actions.iter_mut().for_each(|action| action.state.begin_frame());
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
                report(Error::new(Code::BAD_BINDING, message));
                false
            });
            let old = before.iter().find(|action| action.name == name);
            let state = old.map(|action| action.state).unwrap_or_default();
            let mut action = Action { name: name.to_owned(), bindings, state, level: Vec2::ZERO };
            action.evaluate(devices, self.pad, false);
            // A key that was just bound in a menu is still down, and must not trigger the action.
            action.state.frame.pressed = false;
            self.actions.push(action);
        }
    }

    pub(super) fn evaluate(&mut self, devices: &Devices, stepping: bool) {
        self.actions.iter_mut().for_each(|action| action.evaluate(devices, self.pad, stepping));
    }
}
