//! Sending input, and changing how it is read.

use std::rc::Rc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::player::Player;
use super::{Bindings, Button, InputEvent, InputState, IntoBindings, MouseButton};
use crate::{AppBuilder, World};

/// What the window does with the cursor while it has the focus.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum CursorMode {
    /// It is shown, and goes where it likes.
    #[default]
    Free,
    /// It is not shown over the window.
    Hidden,
    /// It is shown, and cannot leave the window.
    Confined,
    /// It is hidden and stays put, for looking around. The game's UI gets no pointer.
    Locked,
}

/// Sends events to a world and changes its bindings. Both take effect with the next frame.
///
/// ```
/// use ignifx::prelude::*;
///
/// let mut app = App::headless();
/// app.world_mut().input_mut().press(Key::D).tap(Key::Space);
/// app.step(1.0 / 60.0)?;
/// assert_eq!(app.world().input().axis2("move"), Vec2::X);
/// assert!(app.world().input().pressed("jump"));
/// # Ok::<(), ignifx::Error>(())
/// ```
pub struct InputMut<'w> {
    state: &'w mut InputState,
    number: u8,
    is_in_frame: bool,
}

impl std::fmt::Debug for InputMut<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("InputMut").field("player", &self.number).finish_non_exhaustive()
    }
}

impl World {
    /// Sends input, rebinds the actions of player 0, or sets the cursor.
    pub fn input_mut(&mut self) -> InputMut<'_> {
        let is_in_frame = self.time().in_frame();
        InputMut { state: self.input_state_mut(), number: 0, is_in_frame }
    }
}

impl AppBuilder {
    /// Defines an action of player 0, or rebinds one of the [standard](Bindings::standard) ones.
    pub fn action(self, name: impl Into<String>, bindings: impl IntoBindings) -> Self {
        let added = Bindings::new().with(name, bindings);
        self.configure(|world| world.input_state_mut().declare(0, |it| it.merge(added)))
    }

    /// Gives a player these actions and no others.
    pub fn bindings(self, player: u8, bindings: Bindings) -> Self {
        self.configure(move |world| {
            world.input_state_mut().declare(player, |it| *it = bindings.clone());
            // A whole set may come from a settings file, so a load must not replace it.
            *world.input_mut().player(player).bindings_mut() = bindings;
        })
    }
}

impl InputState {
    /// Changes a player's default bindings.
    pub(super) fn declare(&mut self, player: u8, change: impl FnOnce(&mut Bindings)) {
        let bindings = &mut self.edit_player(player).bindings;
        change(bindings);
        let bindings = bindings.clone();
        Rc::make_mut(&mut self.declared).insert(player, bindings);
    }

    fn edit_player(&mut self, number: u8) -> &mut Player {
        let player = self.players.entry(number).or_insert_with(|| Player::new(number));
        player.stale = true;
        player
    }
}

impl<'w> InputMut<'w> {
    /// The same, for another player's bindings and gamepad.
    #[must_use]
    pub fn player(self, number: u8) -> Self {
        Self { number, ..self }
    }

    /// Says that real devices send the events, as a window does. No restore then changes what is held.
    pub fn set_live(&mut self, is_live: bool) -> &mut Self {
        self.state.is_live = is_live;
        self
    }

    /// Queues an event.
    pub fn send(&mut self, event: InputEvent) -> &mut Self {
        if event.is_usable() {
            self.state.queue.push(event);
        }
        self
    }

    /// Puts a button down, until it is released.
    pub fn press(&mut self, button: impl Into<Button>) -> &mut Self {
        self.send_button(button.into(), true)
    }

    /// Lets a button go.
    pub fn release(&mut self, button: impl Into<Button>) -> &mut Self {
        self.send_button(button.into(), false)
    }

    /// Presses a button and releases it, within one frame.
    pub fn tap(&mut self, button: impl Into<Button>) -> &mut Self {
        let button = button.into();
        self.press(button).release(button)
    }

    /// Moves the pointer to a position, in points from the top left corner.
    pub fn point_at(&mut self, position: impl Into<Vec2>) -> &mut Self {
        let Vec2 { x, y } = position.into();
        self.send(InputEvent::PointerMoved { x, y })
    }

    /// Moves the pointer to a position and taps the left button.
    pub fn click(&mut self, position: impl Into<Vec2>) -> &mut Self {
        self.point_at(position).tap(MouseButton::Left)
    }

    /// The events that wait for the next frame. A recorder reads them in a system that runs before
    /// [`LATCH_ORDER`](super::LATCH_ORDER) and before any UI.
    pub fn queued(&self) -> &[InputEvent] {
        &self.state.queue
    }

    /// Shows `take` each waiting event in order, and keeps from the game those it returns `true`
    /// for. This is how a UI takes input, in a system before [`LATCH_ORDER`](super::LATCH_ORDER).
    pub fn intercept(&mut self, mut take: impl FnMut(&InputEvent) -> bool) {
        self.state.queue.retain(|event| !take(event));
    }

    /// The player's bindings, to change. A new player starts with none. From then on they are the
    /// player's own, and neither a load nor a rewind puts older ones back.
    pub fn bindings_mut(self) -> &'w mut Bindings {
        &mut self.customize().bindings
    }

    /// Gives the player a gamepad. Each starts with the one of their own number.
    pub fn assign_pad(&mut self, pad: u8) {
        InputMut { state: self.state, ..*self }.customize().next_pad = pad;
    }

    /// Frees, hides, confines or locks the cursor.
    pub fn set_cursor(&mut self, mode: CursorMode) {
        self.state.cursor = mode;
    }

    fn customize(self) -> &'w mut Player {
        let player = self.state.edit_player(self.number);
        player.is_customized = true;
        player.edits_outside_frames =
            player.edits_outside_frames.wrapping_add((!self.is_in_frame).into());
        player
    }

    fn send_button(&mut self, button: Button, pressed: bool) -> &mut Self {
        let pad = self.state.players.get(&self.number).map_or(self.number, |it| it.next_pad);
        self.send(InputEvent::of_button(pad, button, pressed))
    }
}
