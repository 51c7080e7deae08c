//! Reading this frame's input.

use std::panic::Location;

use glam::Vec2;

use super::button_state::{ButtonState, Edges};
use super::devices::MouseDelta;
use super::player::{Action, Player};
use super::{
    Binding, Bindings, Button, CursorMode, InputEvent, InputState, Key, MouseButton, PadButton,
};
use crate::{Code, World};

/// One player's input. It is the same from the first script of a frame to the last.
///
/// Reading an action that is not defined gives zero, and is reported once as IGX-2750.
#[derive(Clone, Copy)]
pub struct Input<'w> {
    state: &'w InputState,
    number: u8,
    fixed: bool,
}

impl std::fmt::Debug for Input<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { number, fixed, .. } = self;
        f.debug_struct("Input")
            .field("player", number)
            .field("fixed", fixed)
            .finish_non_exhaustive()
    }
}

/// What can be pressed: a [`Key`], a [`MouseButton`], a [`PadButton`], or the name of an action.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be pressed",
    note = "use a `Key`, a `MouseButton`, a `PadButton`, or an action's name as a `&str`"
)]
pub trait Pressable: sealed::Pressable {}

mod sealed {
    pub trait Pressable {
        /// A button, or else the name of an action.
        fn button(&self) -> Result<super::Button, &str>;
    }
}

macro_rules! pressable {
    ($($button:ty),*; $($name:ty),*) => {
        $(impl Pressable for $button {}
        impl sealed::Pressable for $button {
            fn button(&self) -> Result<Button, &str> {
                Ok((*self).into())
            }
        })*
        $(impl Pressable for $name {}
        impl sealed::Pressable for $name {
            fn button(&self) -> Result<Button, &str> {
                Err(self)
            }
        })*
    };
}

pressable!(Button, Key, MouseButton, PadButton; &str, &String);

impl World {
    /// The input of player 0, who is the only one in most games.
    #[inline]
    pub fn input(&self) -> Input<'_> {
        Input { state: self.input_state(), number: 0, fixed: false }
    }
}

impl<'w> Input<'w> {
    /// The input of another player. They share the keyboard and the mouse.
    #[must_use]
    pub fn player(self, number: u8) -> Self {
        Self { number, ..self }
    }

    /// The form for `fixed_update`: exactly one fixed step sees each press, each release and each
    /// movement of the mouse, whether a frame runs no step or several.
    ///
    /// No step sees what happened while the game was paused or its time scale was 0.
    #[must_use]
    pub fn fixed(self) -> Self {
        Self { fixed: true, ..self }
    }

    /// Whether it is down.
    #[track_caller]
    pub fn held(self, what: impl Pressable) -> bool {
        self.button_state(&what).held
    }

    /// Whether it went down in this frame.
    #[track_caller]
    pub fn pressed(self, what: impl Pressable) -> bool {
        self.edges(self.button_state(&what)).pressed
    }

    /// Whether it went up in this frame.
    #[track_caller]
    pub fn released(self, what: impl Pressable) -> bool {
        self.edges(self.button_state(&what)).released
    }

    /// The value of an action with one axis: from -1 to 1, unless it is scaled or a wheel.
    #[track_caller]
    pub fn axis(self, action: &str) -> f32 {
        self.value(action, false).x
    }

    /// The value of an action with two axes, where x is right and y is up: no longer than 1,
    /// unless it is scaled or a mouse.
    #[track_caller]
    pub fn axis2(self, action: &str) -> Vec2 {
        self.value(action, true)
    }

    /// A button that went down in this frame, for "press any key" and for rebinding.
    pub fn any_pressed(self) -> Option<Button> {
        let mut buttons = self.state.devices.buttons(self.pad());
        buttons.find(|&(_, state)| self.edges(state).pressed).map(|(button, _)| button)
    }

    /// Where the pointer is, in points from the top left corner, if it is in the window.
    pub fn pointer(self) -> Option<Vec2> {
        self.state.devices.pointer
    }

    /// How far the mouse moved in this frame, in its own counts. Y is away from the player.
    pub fn mouse_motion(self) -> Vec2 {
        self.delta().mouse
    }

    /// How far the wheel turned in this frame, in notches. X is right, and Y is away from the player.
    pub fn wheel(self) -> Vec2 {
        self.delta().wheel
    }

    /// The text that was typed or pasted in this frame.
    pub fn text(self) -> &'w str {
        &self.state.devices.text
    }

    /// The events that reached the game in this frame, in order.
    pub fn events(self) -> &'w [InputEvent] {
        &self.state.events
    }

    /// Whether the window has the focus. A headless app starts with it.
    pub fn is_focused(self) -> bool {
        self.state.devices.screen.focused
    }

    /// The window's size in points; 1280 by 720 until a [`InputEvent::Resized`] says otherwise.
    pub fn screen_size(self) -> Vec2 {
        self.state.devices.screen.size.into()
    }

    /// How many pixels make a point.
    pub fn screen_scale(self) -> f32 {
        self.state.devices.screen.scale
    }

    /// What the game asked of the cursor.
    pub fn cursor(self) -> CursorMode {
        self.state.cursor
    }

    /// The player's bindings, if there is such a player.
    pub fn bindings(self) -> Option<&'w Bindings> {
        self.this_player().map(|player| &player.bindings)
    }

    fn this_player(self) -> Option<&'w Player> {
        self.state.players.get(&self.number)
    }

    fn pad(self) -> u8 {
        self.this_player().map_or(self.number, |player| player.pad)
    }

    fn edges(self, state: ButtonState) -> Edges {
        if self.fixed { state.step } else { state.frame }
    }

    fn delta(self) -> MouseDelta {
        let devices = &self.state.devices;
        if self.fixed { devices.step_delta } else { devices.frame_delta }
    }

    #[track_caller]
    fn button_state(self, what: &impl Pressable) -> ButtonState {
        match what.button() {
            Ok(button) => self.state.devices.button_state(self.pad(), button),
            Err(name) => self.action(name).map(|action| action.state).unwrap_or_default(),
        }
    }

    #[track_caller]
    fn value(self, name: &str, two_axes: bool) -> Vec2 {
        let Some(action) = self.action(name) else { return Vec2::ZERO };
        let bindings = &action.bindings;
        if !bindings.is_empty() && bindings.iter().any(Binding::has_two_axes) != two_axes {
            self.report_wrong_shape(name, two_axes, Location::caller());
        }
        action.value(self.delta())
    }

    #[track_caller]
    fn action(self, name: &str) -> Option<&'w Action> {
        let action = self.this_player().and_then(|it| it.actions.iter().find(|it| it.name == name));
        if action.is_none() {
            self.report_unknown(name, Location::caller());
        }
        action
    }

    #[cold]
    fn report_unknown(self, name: &str, place: &Location) {
        let (bindings, number) = (self.bindings(), self.number);
        // An action that was defined in this frame is no error; it takes effect in the next.
        if bindings.is_some_and(|bindings| bindings.get(name).is_some()) {
            return;
        }
        self.state.errors.borrow_mut().push_once(Code::UNKNOWN_ACTION, number, name, || {
            let known: Vec<&str> =
                bindings.into_iter().flat_map(Bindings::iter).map(|(name, _)| name).collect();
            let help = ignifx_format::did_you_mean(name, known.iter().copied());
            let help = help.unwrap_or_else(|| match known[..] {
                [] => "that player has none: see `AppBuilder::bindings`".to_owned(),
                _ => format!("define it, or use one of: {}", known.join(", ")),
            });
            format!("{place}: player {number} has no action {name:?}; {help}")
        });
    }

    #[cold]
    fn report_wrong_shape(self, name: &str, two_axes: bool, place: &Location) {
        let (has, method) = if two_axes { ("one axis", "axis") } else { ("two axes", "axis2") };
        let mut errors = self.state.errors.borrow_mut();
        errors.push_once(Code::WRONG_ACTION_SHAPE, self.number, name, || {
            format!("{place}: the action {name:?} has {has}; read it with `{method}`")
        });
    }
}
