//! The state of the keyboard, the mouse and the gamepads.

use glam::Vec2;

use super::switch::Switch;
use super::{Button, InputEvent, MouseButton, PadAxis};

/// The most notches that one event is worth as presses.
const MAX_NOTCHES: f32 = 64.0;

/// How far the mouse and its wheel went.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Travel {
    pub(super) mouse: Vec2,
    pub(super) wheel: Vec2,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Devices {
    /// Only those that are down or have edges to show, with their pad's number (0 for the others).
    switches: Vec<(u8, Button, Switch)>,
    axes: Vec<(u8, PadAxis, f32)>,
    pub(super) frame_travel: Travel,
    pub(super) step_travel: Travel,
    owed_travel: Travel,
    /// The turn of the wheel that has not made up a notch yet.
    part_notch: f32,
    pub(super) pointer: Option<Vec2>,
    pub(super) text: String,
    pub(super) screen: Screen,
}

crate::capture::record! {
    Travel { mouse: "mouse", wheel: "wheel" }
    Devices {
        switches: "switches",
        axes: "axes",
        frame_travel: "frameTravel",
        step_travel: "stepTravel",
        owed_travel: "owedTravel",
        part_notch: "partNotch",
        pointer: "pointer",
        text: "text";
        transient screen
    }
}

/// The window, which is the host's and no part of a snapshot.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub(super) struct Screen {
    #[serde(rename = "focused")]
    pub(super) focused: bool,
    #[serde(rename = "size")]
    pub(super) size: [f32; 2],
    #[serde(rename = "scale")]
    pub(super) scale: f32,
}

impl Default for Screen {
    fn default() -> Self {
        Self { focused: true, size: [1280.0, 720.0], scale: 1.0 }
    }
}

impl Screen {
    pub(super) fn follow(&mut self, event: &InputEvent) {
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

/// All players share the keyboard and the mouse.
fn owner(pad: u8, button: Button) -> u8 {
    if matches!(button, Button::Pad(_)) { pad } else { 0 }
}

impl Devices {
    pub(super) fn switch(&self, pad: u8, button: Button) -> Switch {
        self.position(pad, button).map(|at| self.switches[at].2).unwrap_or_default()
    }

    /// The buttons within reach of the player who has `pad`, unless they are at rest.
    pub(super) fn switches(&self, pad: u8) -> impl Iterator<Item = (Button, Switch)> {
        let within_reach = self.switches.iter().filter(move |it| it.0 == owner(pad, it.1));
        within_reach.map(|&(_, button, switch)| (button, switch))
    }

    pub(super) fn axis(&self, pad: u8, axis: PadAxis) -> f32 {
        self.axes.iter().find(|it| (it.0, it.1) == (pad, axis)).map_or(0.0, |it| it.2)
    }

    pub(super) fn begin_frame(&mut self) {
        self.switches.retain_mut(|(_, _, switch)| {
            switch.begin_frame();
            !switch.is_at_rest()
        });
        (self.frame_travel, self.step_travel) = Default::default();
        self.text.clear();
    }

    pub(super) fn begin_step(&mut self) {
        self.switches.iter_mut().for_each(|(_, _, switch)| switch.begin_step());
        self.step_travel = std::mem::take(&mut self.owed_travel);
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
                self.screen.follow(event);
                if !focused {
                    self.axes.clear();
                    self.release(stepping, |_, _| true);
                }
            }
            InputEvent::Wheel { x, y } => {
                self.travel(stepping, |travel| &mut travel.wheel, Vec2::new(x, y));
                return self.turn_wheel(y, stepping, changed);
            }
            InputEvent::MouseMoved { x, y } => {
                return self.travel(stepping, |travel| &mut travel.mouse, Vec2::new(x, y));
            }
            InputEvent::PointerMoved { x, y } => return self.pointer = Some(Vec2::new(x, y)),
            InputEvent::PointerLeft => return self.pointer = None,
            InputEvent::Text(ref text) | InputEvent::Paste(ref text) => {
                return self.text.push_str(text);
            }
            InputEvent::Composing(_) => return,
            InputEvent::Resized { .. } => return self.screen.follow(event),
        }
        changed(self);
    }

    fn position(&self, pad: u8, button: Button) -> Option<usize> {
        self.switches.iter().position(|it| (it.0, it.1) == (owner(pad, button), button))
    }

    fn set(&mut self, pad: u8, button: Button, down: bool, stepping: bool) {
        let at = self.position(pad, button).unwrap_or_else(|| {
            self.switches.push((pad, button, Switch::default()));
            self.switches.len() - 1
        });
        self.switches[at].2.set(down, stepping);
    }

    fn release(&mut self, stepping: bool, which: impl Fn(u8, Button) -> bool) {
        let chosen = self.switches.iter_mut().filter(|it| which(it.0, it.1));
        chosen.for_each(|(_, _, switch)| switch.set(false, stepping));
    }

    fn travel(&mut self, stepping: bool, part: fn(&mut Travel) -> &mut Vec2, distance: Vec2) {
        *part(&mut self.frame_travel) += distance;
        if stepping {
            *part(&mut self.owed_travel) += distance;
        }
    }

    fn turn_wheel(&mut self, turn: f32, stepping: bool, mut changed: impl FnMut(&Self)) {
        let carried = if turn * self.part_notch < 0.0 { 0.0 } else { self.part_notch };
        let total = (carried + turn).clamp(-MAX_NOTCHES, MAX_NOTCHES);
        self.part_notch = total.fract();
        let button = if total > 0.0 { MouseButton::WheelUp } else { MouseButton::WheelDown };
        for down in (0..total.abs() as u32).flat_map(|_| [true, false]) {
            self.set(0, button.into(), down, stepping);
            changed(self);
        }
    }
}
