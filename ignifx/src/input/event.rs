//! What devices, tests and replays send.

use serde::{Deserialize, Serialize};

use super::{Button, Key, MouseButton, PadAxis, PadButton};

/// One thing that happened on an input device. The same events give the same game.
///
/// Positions and sizes are in points, which are pixels divided by the screen's scale, from the
/// top left corner. An event with a number that is not finite is ignored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum InputEvent {
    /// A key went down or up. A press of a key that is down is a repeat, which only a UI uses.
    /// [`press`](Self::press), [`release`](Self::release) and [`with_symbol`](Self::with_symbol) make one.
    #[non_exhaustive]
    Key {
        /// Its place on the keyboard.
        key: Key,
        /// Whether it went down.
        pressed: bool,
        /// What the player's layout prints on it, if known. Shortcuts such as Ctrl+Z go by this.
        #[serde(default)]
        symbol: Option<char>,
    },
    /// A mouse button went down or up.
    Mouse {
        /// The button.
        button: MouseButton,
        /// Whether it went down.
        pressed: bool,
    },
    /// The pointer is now here.
    PointerMoved {
        /// From the left edge.
        x: f32,
        /// From the top edge.
        y: f32,
    },
    /// The pointer left the window.
    PointerLeft,
    /// The mouse itself moved, in its own counts. It goes on while the cursor is locked.
    MouseMoved {
        /// To the right.
        x: f32,
        /// Away from the player.
        y: f32,
    },
    /// The wheel turned, in notches. A touchpad gives fractions.
    Wheel {
        /// To the right.
        x: f32,
        /// Away from the player.
        y: f32,
    },
    /// Text was typed.
    Text(String),
    /// Text was pasted from the clipboard.
    Paste(String),
    /// An input method is composing this text, which is not typed yet. Empty when it stops.
    Composing(String),
    /// A gamepad's button went down or up.
    PadButton {
        /// The gamepad's number, from 0.
        pad: u8,
        /// The button.
        button: PadButton,
        /// Whether it went down.
        pressed: bool,
    },
    /// A gamepad's stick or trigger moved.
    PadAxis {
        /// The gamepad's number, from 0.
        pad: u8,
        /// The stick or trigger.
        axis: PadAxis,
        /// Where it is now, from -1 to 1, with no dead zone applied.
        value: f32,
    },
    /// A gamepad was unplugged, which releases all its controls.
    PadRemoved {
        /// The gamepad's number, from 0.
        pad: u8,
    },
    /// The window gained or lost the focus. Losing it releases everything that is held.
    Focus(bool),
    /// The window has a new size or scale.
    Resized {
        /// In points.
        width: f32,
        /// In points.
        height: f32,
        /// Pixels per point.
        scale: f32,
    },
}

impl InputEvent {
    /// `button` goes down. A gamepad button is that of pad 0.
    pub fn press(button: impl Into<Button>) -> Self {
        Self::of_button(0, button.into(), true)
    }

    /// `button` goes up. A gamepad button is that of pad 0.
    pub fn release(button: impl Into<Button>) -> Self {
        Self::of_button(0, button.into(), false)
    }

    /// Says what the player's layout prints on the key. Any other event stays as it is.
    #[must_use]
    pub fn with_symbol(mut self, printed: char) -> Self {
        if let Self::Key { symbol, .. } = &mut self {
            *symbol = Some(printed);
        }
        self
    }

    pub(super) fn of_button(pad: u8, button: Button, pressed: bool) -> Self {
        match button {
            Button::Key(key) => Self::Key { key, pressed, symbol: None },
            Button::Mouse(button) => Self::Mouse { button, pressed },
            Button::Pad(button) => Self::PadButton { pad, button, pressed },
        }
    }

    pub(super) fn is_usable(&self) -> bool {
        match *self {
            Self::PointerMoved { x, y } | Self::MouseMoved { x, y } | Self::Wheel { x, y } => {
                x.is_finite() && y.is_finite()
            }
            Self::PadAxis { value, .. } => value.is_finite(),
            Self::Resized { width, height, scale } => {
                [width, height, scale].iter().all(|number| number.is_finite() && *number > 0.0)
            }
            _ => true,
        }
    }
}
