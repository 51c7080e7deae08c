//! The state of the keyboard, the mouse and the gamepads.

use glam::Vec2;

use super::button_state::ButtonState;
use super::{Button, InputEvent, MouseButton, PadAxis};

/// The most wheel presses that one event can cause.
const MAX_NOTCHES: f32 = 64.0;

/// How far the mouse and its wheel went.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct MouseDelta {
    pub(super) mouse: Vec2,
    pub(super) wheel: Vec2,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Devices {
    /// Only those that are not idle, each with its [`pad_slot`].
    buttons: Vec<(u8, Button, ButtonState)>,
    axes: Vec<(u8, PadAxis, f32)>,
    pub(super) frame_delta: MouseDelta,
    pub(super) step_delta: MouseDelta,
    /// What no fixed step has seen yet.
    pending_delta: MouseDelta,
    /// The turn of the wheel that has not made up a notch yet.
    wheel_remainder: f32,
    pub(super) pointer: Option<Vec2>,
    pub(super) text: String,
    pub(super) screen: Screen,
}

record! {
    MouseDelta { mouse: "mouse", wheel: "wheel" }
    Devices {
        buttons: "switches",
        axes: "axes",
        frame_delta: "frameTravel",
        step_delta: "stepTravel",
        pending_delta: "owedTravel",
        wheel_remainder: "partNotch",
        pointer: "pointer",
        text: "text";
        transient screen
    }
}

/// The window. It belongs to the host, so no restore changes it. Recordings store its fields.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub(super) struct Screen {
    pub(super) focused: bool,
    pub(super) size: [f32; 2],
    pub(super) scale: f32,
}

impl Default for Screen {
    fn default() -> Self {
        Self { focused: true, size: [1280.0, 720.0], scale: 1.0 }
    }
}

impl Screen {
    pub(super) fn apply(&mut self, event: &InputEvent) {
        match *event {
            InputEvent::Focus(focused) => self.focused = focused,
            InputEvent::Resized { width, height, scale } if event.is_usable() => {
                (self.size, self.scale) = ([width, height], scale);
            }
            _ => {}
        }
    }

    pub(super) fn is_usable(self) -> bool {
        let [width, height] = self.size;
        InputEvent::Resized { width, height, scale: self.scale }.is_usable()
    }
}

/// The pad number that a button is kept under. All players share the keyboard and the mouse.
fn pad_slot(pad: u8, button: Button) -> u8 {
    if matches!(button, Button::Pad(_)) { pad } else { 0 }
}

impl Devices {
    pub(super) fn button_state(&self, pad: u8, button: Button) -> ButtonState {
        self.position(pad, button).map(|at| self.buttons[at].2).unwrap_or_default()
    }

    /// The buttons, idle ones aside, that the player who has `pad` can press.
    pub(super) fn buttons(&self, pad: u8) -> impl Iterator<Item = (Button, ButtonState)> {
        let own = self.buttons.iter().filter(move |it| it.0 == pad_slot(pad, it.1));
        own.map(|&(_, button, state)| (button, state))
    }

    pub(super) fn axis(&self, pad: u8, axis: PadAxis) -> f32 {
        self.axes.iter().find(|it| (it.0, it.1) == (pad, axis)).map_or(0.0, |it| it.2)
    }

    pub(super) fn begin_frame(&mut self) {
        self.buttons.retain_mut(|(_, _, state)| {
            state.begin_frame();
            !state.is_idle()
        });
        (self.frame_delta, self.step_delta) = Default::default();
        self.text.clear();
    }

    pub(super) fn begin_step(&mut self) {
        self.buttons.iter_mut().for_each(|(_, _, state)| state.begin_step());
        self.step_delta = std::mem::take(&mut self.pending_delta);
    }

    /// Calls `changed` after each change that an action could see.
    pub(super) fn apply(
        &mut self,
        event: &InputEvent,
        stepping: bool,
        mut changed: impl FnMut(&Self),
    ) {
        match *event {
            InputEvent::Key { key, pressed, .. } => self.set(0, key.into(), pressed, stepping),
            InputEvent::Mouse { button, pressed } => self.set(0, button.into(), pressed, stepping),
            InputEvent::PadButton { pad, button, pressed } => {
                self.set(pad, button.into(), pressed, stepping);
            }
            InputEvent::PadAxis { pad, axis, value } => {
                self.axes.retain(|it| (it.0, it.1) != (pad, axis));
                self.axes.push((pad, axis, value.clamp(-1.0, 1.0)));
            }
            InputEvent::PadRemoved { pad } => {
                self.axes.retain(|it| it.0 != pad);
                self.release(stepping, |of, button| of == pad && matches!(button, Button::Pad(_)));
            }
            InputEvent::Focus(focused) => {
                self.screen.apply(event);
                if !focused {
                    self.axes.clear();
                    self.release(stepping, |_, _| true);
                }
            }
            InputEvent::Wheel { x, y } => {
                self.add_delta(stepping, Vec2::ZERO, Vec2::new(x, y));
                return self.turn_wheel(y, stepping, changed);
            }
            InputEvent::MouseMoved { x, y } => {
                return self.add_delta(stepping, Vec2::new(x, y), Vec2::ZERO);
            }
            InputEvent::PointerMoved { x, y } => return self.pointer = Some(Vec2::new(x, y)),
            InputEvent::PointerLeft => return self.pointer = None,
            InputEvent::Text(ref text) | InputEvent::Paste(ref text) => {
                return self.text.push_str(text);
            }
            InputEvent::Composing(_) => return,
            InputEvent::Resized { .. } => return self.screen.apply(event),
        }
        changed(self);
    }

    fn position(&self, pad: u8, button: Button) -> Option<usize> {
        self.buttons.iter().position(|it| (it.0, it.1) == (pad_slot(pad, button), button))
    }

    fn set(&mut self, pad: u8, button: Button, down: bool, stepping: bool) {
        let at = self.position(pad, button).unwrap_or_else(|| {
            self.buttons.push((pad, button, ButtonState::default()));
            self.buttons.len() - 1
        });
        self.buttons[at].2.set(down, stepping);
    }

    fn release(&mut self, stepping: bool, which: impl Fn(u8, Button) -> bool) {
        let chosen = self.buttons.iter_mut().filter(|it| which(it.0, it.1));
        chosen.for_each(|(_, _, state)| state.set(false, stepping));
    }

    fn add_delta(&mut self, stepping: bool, mouse: Vec2, wheel: Vec2) {
        let pending = stepping.then_some(&mut self.pending_delta);
        for delta in pending.into_iter().chain([&mut self.frame_delta]) {
            (delta.mouse, delta.wheel) = (delta.mouse + mouse, delta.wheel + wheel);
        }
    }

    /// Taps the wheel's button once for each whole notch. Reversing drops the remainder.
    fn turn_wheel(&mut self, turn: f32, stepping: bool, mut changed: impl FnMut(&Self)) {
        let carried = if turn * self.wheel_remainder < 0.0 { 0.0 } else { self.wheel_remainder };
        let total = (carried + turn).clamp(-MAX_NOTCHES, MAX_NOTCHES);
        self.wheel_remainder = total.fract();
        let button = if total > 0.0 { MouseButton::WheelUp } else { MouseButton::WheelDown };
        for down in (0..total.abs() as u32).flat_map(|_| [true, false]) {
            self.set(0, button.into(), down, stepping);
            changed(self);
        }
    }
}
