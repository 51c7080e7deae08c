//! The keys, buttons and sticks of input devices.

use serde::{Deserialize, Serialize};

macro_rules! keys {
    ($($key:ident)*) => {
        /// A key, named for its place on a US keyboard: [`Key::W`] is above [`Key::S`] whatever
        /// the layout prints on them.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(rename_all = "camelCase")]
        #[non_exhaustive]
        pub enum Key {
            $(#[doc = concat!("The ", stringify!($key), " key.")] $key,)*
        }

        impl Key {
            /// The variant's name. Files write it in camelCase.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$key => stringify!($key),)*
                }
            }
        }
    };
}

keys! {
    A B C D E F G H I J K L M N O P Q R S T U V W X Y Z
    Digit0 Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9
    F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12
    ArrowLeft ArrowRight ArrowUp ArrowDown
    Space Enter Escape Tab Backspace Insert Delete Home End PageUp PageDown
    ShiftLeft ShiftRight ControlLeft ControlRight AltLeft AltRight SuperLeft SuperRight
    CapsLock NumLock ScrollLock PrintScreen Pause ContextMenu
    Backquote Minus Equal BracketLeft BracketRight Backslash IntlBackslash
    Semicolon Quote Comma Period Slash
    Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9
    NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide NumpadDecimal NumpadEnter
}

/// A button of the mouse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum MouseButton {
    /// The main button.
    Left,
    /// The secondary button.
    Right,
    /// The wheel, pushed in.
    Middle,
    /// The rear thumb button.
    Back,
    /// The front thumb button.
    Forward,
    /// Pressed and released as the wheel turns one notch away from the player.
    WheelUp,
    /// Pressed and released as the wheel turns one notch towards the player.
    WheelDown,
}

/// A button of a gamepad, named for its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum PadButton {
    /// The bottom face button: A, or cross.
    South,
    /// The right face button: B, or circle.
    East,
    /// The left face button: X, or square.
    West,
    /// The top face button: Y, or triangle.
    North,
    /// The left shoulder button.
    LeftBumper,
    /// The right shoulder button.
    RightBumper,
    /// The left stick, pushed in.
    LeftStick,
    /// The right stick, pushed in.
    RightStick,
    /// Left on the directional pad.
    DpadLeft,
    /// Right on the directional pad.
    DpadRight,
    /// Up on the directional pad.
    DpadUp,
    /// Down on the directional pad.
    DpadDown,
    /// Start, Menu or Options.
    Start,
    /// Select, View or Share.
    Select,
}

/// An analogue control of a gamepad.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum PadAxis {
    /// The left stick, from -1 at the left to 1 at the right.
    LeftX,
    /// The left stick, from -1 at the bottom to 1 at the top.
    LeftY,
    /// The right stick, from -1 at the left to 1 at the right.
    RightX,
    /// The right stick, from -1 at the bottom to 1 at the top.
    RightY,
    /// The left trigger, from 0 to 1.
    LeftTrigger,
    /// The right trigger, from 0 to 1.
    RightTrigger,
}

/// Anything that is either up or down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Button {
    /// A key.
    Key(Key),
    /// A mouse button.
    Mouse(MouseButton),
    /// A button of the player's gamepad.
    Pad(PadButton),
}

impl From<Key> for Button {
    fn from(key: Key) -> Self {
        Self::Key(key)
    }
}

impl From<MouseButton> for Button {
    fn from(button: MouseButton) -> Self {
        Self::Mouse(button)
    }
}

impl From<PadButton> for Button {
    fn from(button: PadButton) -> Self {
        Self::Pad(button)
    }
}

/// Prints a name for a menu: `Space`, `Mouse Left`, `Pad South`.
impl std::fmt::Display for Button {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Key(key) => f.write_str(key.name().trim_start_matches("Digit")),
            Self::Mouse(button) => write!(f, "Mouse {button:?}"),
            Self::Pad(button) => write!(f, "Pad {button:?}"),
        }
    }
}
