//! A player's actions, and what each is bound to.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Binding, Button, IntoBindings, Key, MouseButton, PadAxis, PadButton};

/// Changes to [`Bindings`], by action. `None` removes the action.
pub(super) type Overrides = BTreeMap<String, Option<Vec<Binding>>>;

/// One player's actions by name. It is plain data, so a settings file can hold it.
///
/// ```
/// use ignifx::prelude::*;
///
/// let bindings = Bindings::new()
///     .with("move", (Binding::WASD, Binding::LEFT_STICK))
///     .with("turn", Binding::axis(Key::Q, Key::E))
///     .with("jump", (Key::Space, PadButton::South));
/// assert_eq!(bindings.get("jump").map(<[_]>::len), Some(2));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Bindings(BTreeMap<String, Vec<Binding>>);

impl Bindings {
    /// No actions.
    pub fn new() -> Self {
        Self::default()
    }

    /// What player 0 starts with: `move` and `look`, which have two axes, `jump` and `fire`.
    pub fn standard() -> Self {
        Self::new()
            .with("move", [Binding::WASD, Binding::ARROWS, Binding::LEFT_STICK, Binding::DPAD])
            .with("look", Binding::MOUSE_MOTION)
            .with("jump", (Key::Space, PadButton::South))
            .with("fire", (MouseButton::Left, PadAxis::RightTrigger))
    }

    /// As [`set`](Self::set), for a chain.
    #[must_use]
    pub fn with(mut self, action: impl Into<String>, bindings: impl IntoBindings) -> Self {
        self.set(action, bindings);
        self
    }

    /// Defines an action, or replaces what it is bound to. `()` leaves it defined but unbound.
    pub fn set(&mut self, action: impl Into<String>, bindings: impl IntoBindings) {
        self.0.insert(action.into(), bindings.into_bindings());
    }

    /// Takes an action away, and returns what it was bound to.
    pub fn remove(&mut self, action: &str) -> Option<Vec<Binding>> {
        self.0.remove(action)
    }

    /// Puts `new` wherever the action uses `old`, also as one direction of an axis. Returns whether
    /// it used `old` at all.
    pub fn rebind(&mut self, action: &str, old: impl Into<Button>, new: impl Into<Button>) -> bool {
        let (old, new) = (old.into(), new.into());
        let buttons = self.0.get_mut(action).into_iter().flatten().flat_map(Binding::buttons_mut);
        buttons.filter(|button| **button == old).map(|button| *button = new).count() > 0
    }

    /// Takes over the actions of `saved`, and keeps those it does not have: a settings file from
    /// an older build then leaves newer actions at their defaults.
    pub fn merge(&mut self, saved: Self) {
        self.0.extend(saved.0);
    }

    pub(super) fn with_overrides(mut self, changes: Overrides) -> Self {
        for (action, bindings) in changes {
            match bindings {
                Some(bindings) => self.0.insert(action, bindings),
                None => self.0.remove(&action),
            };
        }
        self
    }

    /// What the action is bound to.
    pub fn get(&self, action: &str) -> Option<&[Binding]> {
        self.0.get(action).map(Vec::as_slice)
    }

    /// Every action with its bindings, sorted by name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[Binding])> {
        self.0.iter().map(|(name, bindings)| (name.as_str(), bindings.as_slice()))
    }
}
