//! What an action listens to.

use std::fmt;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::devices::{Devices, MouseDelta};
use super::unknown_keys::UnknownKeys;
use super::{Button, Key, MouseButton, PadAxis, PadButton};

const STICK_DEAD_ZONE: f32 = 0.15;

/// One way to work an action: a button, buttons that make an axis, a stick, or the mouse.
///
/// A [`Key`], [`MouseButton`], [`PadButton`] or [`PadAxis`] converts to one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[must_use]
pub struct Binding {
    #[serde(flatten)]
    source: Source,
    #[serde(default = "unscaled", skip_serializing_if = "is_unscaled")]
    scale: [f32; 2],
    #[serde(default, skip_serializing_if = "is_zero")]
    dead_zone: f32,
    #[serde(flatten, skip_serializing)]
    unknown_keys: UnknownKeys,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
enum Source {
    Button { button: Button },
    Axis { negative: Button, positive: Button },
    Axis2 { left: Button, right: Button, down: Button, up: Button },
    PadAxis { axis: PadAxis },
    Stick { x: PadAxis, y: PadAxis },
    MouseMotion,
    Wheel,
}

const fn unscaled() -> [f32; 2] {
    [1.0; 2]
}

fn is_unscaled(scale: &[f32; 2]) -> bool {
    *scale == unscaled()
}

fn is_zero(number: &f32) -> bool {
    *number == 0.0
}

impl Binding {
    /// Two axes from the W, A, S and D keys.
    pub const WASD: Self = Self::keys([Key::A, Key::D, Key::S, Key::W]);
    /// Two axes from the arrow keys.
    pub const ARROWS: Self =
        Self::keys([Key::ArrowLeft, Key::ArrowRight, Key::ArrowDown, Key::ArrowUp]);
    /// Two axes from the gamepad's directional pad.
    pub const DPAD: Self = Self::of(Source::Axis2 {
        left: Button::Pad(PadButton::DpadLeft),
        right: Button::Pad(PadButton::DpadRight),
        down: Button::Pad(PadButton::DpadDown),
        up: Button::Pad(PadButton::DpadUp),
    });
    /// Two axes from the gamepad's left stick, with a dead zone of 0.15.
    pub const LEFT_STICK: Self = Self::stick(PadAxis::LeftX, PadAxis::LeftY);
    /// Two axes from the gamepad's right stick, with a dead zone of 0.15.
    pub const RIGHT_STICK: Self = Self::stick(PadAxis::RightX, PadAxis::RightY);
    /// Two axes: how far the mouse moved. It is a distance, so do not multiply it by `dt`.
    pub const MOUSE_MOTION: Self = Self::of(Source::MouseMotion);
    /// One axis: how many notches the wheel turned.
    pub const WHEEL: Self = Self::of(Source::Wheel);

    /// One axis from two buttons.
    pub fn axis(negative: impl Into<Button>, positive: impl Into<Button>) -> Self {
        Self::of(Source::Axis { negative: negative.into(), positive: positive.into() })
    }

    /// Two axes from four buttons. A diagonal is as long as a straight direction.
    pub fn axis2<B: Into<Button>>(left: B, right: B, down: B, up: B) -> Self {
        let [left, right, down, up] = [left, right, down, up].map(Into::into);
        Self::of(Source::Axis2 { left, right, down, up })
    }

    /// Multiplies the value: a sensitivity, or -1 to turn it round.
    pub const fn scaled(self, factor: f32) -> Self {
        Self { scale: [self.scale[0] * factor, self.scale[1] * factor], ..self }
    }

    /// Turns the second axis round.
    pub const fn inverted_y(self) -> Self {
        Self { scale: [self.scale[0], -self.scale[1]], ..self }
    }

    /// Makes a stick or trigger read 0 up to `size`, and rise from there to 1. From 0 to below 1.
    pub const fn dead_zone(self, size: f32) -> Self {
        Self { dead_zone: size, ..self }
    }

    /// The buttons that it listens to.
    pub fn buttons(mut self) -> impl Iterator<Item = Button> {
        Vec::from_iter(self.buttons_mut().map(|button| *button)).into_iter()
    }

    const fn of(source: Source) -> Self {
        Self { source, scale: unscaled(), dead_zone: 0.0, unknown_keys: UnknownKeys }
    }

    const fn keys([left, right, down, up]: [Key; 4]) -> Self {
        use Button::Key;
        Self::of(Source::Axis2 { left: Key(left), right: Key(right), down: Key(down), up: Key(up) })
    }

    const fn stick(x: PadAxis, y: PadAxis) -> Self {
        Self::of(Source::Stick { x, y }).dead_zone(STICK_DEAD_ZONE)
    }

    pub(super) fn buttons_mut(&mut self) -> impl Iterator<Item = &mut Button> {
        let buttons = match &mut self.source {
            Source::Button { button } => [Some(button), None, None, None],
            Source::Axis { negative, positive } => [Some(negative), Some(positive), None, None],
            Source::Axis2 { left, right, down, up } => [left, right, down, up].map(Some),
            _ => Default::default(),
        };
        buttons.into_iter().flatten()
    }

    pub(super) fn has_two_axes(&self) -> bool {
        matches!(self.source, Source::Axis2 { .. } | Source::Stick { .. } | Source::MouseMotion)
    }

    /// Why it cannot be used, if it cannot.
    pub(super) fn fault(&self) -> Option<String> {
        if !Vec2::from(self.scale).is_finite() {
            return Some(format!("its scale {:?} is not finite", self.scale));
        }
        let size = self.dead_zone;
        (!(0.0..1.0).contains(&size))
            .then(|| format!("its dead zone must be from 0 to below 1, but is {size}"))
    }

    /// How far the control is pushed, after the dead zone and before scaling.
    pub(super) fn deflection(&self, devices: &Devices, pad: u8) -> Vec2 {
        let level = |button| f32::from(devices.button_state(pad, button).held);
        let raw = match self.source {
            Source::Button { button } => Vec2::X * level(button),
            Source::Axis { negative, positive } => Vec2::X * (level(positive) - level(negative)),
            Source::Axis2 { left, right, down, up } => {
                Vec2::new(level(right) - level(left), level(up) - level(down))
            }
            Source::PadAxis { axis } => Vec2::X * devices.axis(pad, axis),
            Source::Stick { x, y } => Vec2::new(devices.axis(pad, x), devices.axis(pad, y)),
            Source::MouseMotion | Source::Wheel => Vec2::ZERO,
        };
        let length = raw.length();
        if length <= self.dead_zone {
            return Vec2::ZERO;
        }
        raw / length * ((length.min(1.0) - self.dead_zone) / (1.0 - self.dead_zone))
    }

    /// The part of the mouse's motion that it reads, before scaling.
    pub(super) fn distance(&self, delta: MouseDelta) -> Vec2 {
        match self.source {
            Source::MouseMotion => delta.mouse,
            Source::Wheel => Vec2::X * delta.wheel.y,
            _ => Vec2::ZERO,
        }
    }

    pub(super) fn scale(&self) -> Vec2 {
        self.scale.into()
    }
}

/// Prints a name for a menu: `Space`, `W/A/S/D`, `Mouse`.
impl fmt::Display for Binding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.source {
            Source::Button { button } => button.fmt(f),
            Source::Axis { negative, positive } => write!(f, "{negative}/{positive}"),
            Source::Axis2 { left, right, down, up } => write!(f, "{up}/{left}/{down}/{right}"),
            Source::PadAxis { axis } => write!(f, "Pad {axis:?}"),
            Source::Stick { x: PadAxis::LeftX, .. } => f.write_str("Left stick"),
            Source::Stick { .. } => f.write_str("Right stick"),
            Source::MouseMotion => f.write_str("Mouse"),
            Source::Wheel => f.write_str("Wheel"),
        }
    }
}

impl<B: Into<Button>> From<B> for Binding {
    fn from(button: B) -> Self {
        Self::of(Source::Button { button: button.into() })
    }
}

/// With a dead zone of 0.15.
impl From<PadAxis> for Binding {
    fn from(axis: PadAxis) -> Self {
        Self::of(Source::PadAxis { axis }).dead_zone(STICK_DEAD_ZONE)
    }
}

/// One [`Binding`] or several: a tuple, an array or a `Vec` of whatever converts to one.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be bound to an action",
    note = "use a `Key`, `MouseButton`, `PadButton`, `PadAxis` or `Binding`, or a tuple of them"
)]
pub trait IntoBindings: Sealed {}

mod sealed {
    pub trait Sealed {
        fn into_bindings(self) -> Vec<super::Binding>;
    }
}

use sealed::Sealed;

impl<B: Into<Binding>> IntoBindings for Vec<B> {}

impl<B: Into<Binding>> Sealed for Vec<B> {
    fn into_bindings(self) -> Vec<Binding> {
        self.into_iter().map(Into::into).collect()
    }
}

impl<B: Into<Binding>, const N: usize> IntoBindings for [B; N] {}

impl<B: Into<Binding>, const N: usize> Sealed for [B; N] {
    fn into_bindings(self) -> Vec<Binding> {
        self.map(Into::into).into()
    }
}

macro_rules! one_binding {
    ($($single:ty),*) => {$(
        impl IntoBindings for $single {}

        impl Sealed for $single {
            fn into_bindings(self) -> Vec<Binding> {
                vec![self.into()]
            }
        }
    )*};
}

one_binding!(Binding, Button, Key, MouseButton, PadButton, PadAxis);

macro_rules! tuples {
    ($(($($item:ident $position:tt),*))*) => {$(
        impl<$($item: Into<Binding>),*> IntoBindings for ($($item,)*) {}

        impl<$($item: Into<Binding>),*> Sealed for ($($item,)*) {
            fn into_bindings(self) -> Vec<Binding> {
                vec![$(self.$position.into()),*]
            }
        }
    )*};
}

tuples! {
    ()
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
}
