//! Turns input events into egui's.

use egui::{Event, ImeEvent, Modifiers, PointerButton, Pos2};
use glam::Vec2;

use super::context::navigation_key;
use crate::input::{CursorMode, Input, InputEvent, Key, MouseButton};

const NOWHERE: Pos2 = Pos2::new(-1e6, -1e6);

const MODIFIER_KEYS: [Key; 8] = [
    Key::ShiftLeft,
    Key::ShiftRight,
    Key::ControlLeft,
    Key::ControlRight,
    Key::AltLeft,
    Key::AltRight,
    Key::SuperLeft,
    Key::SuperRight,
];

#[derive(Default)]
pub(super) struct Translator {
    /// For the next pass.
    pub events: Vec<Event>,
    /// How many of our points make one of egui's. It is set before any event is pushed.
    pub zoom: f32,
    pub pointer: Option<Pos2>,
    /// A size and scale that the game's input does not show yet.
    pub resized: Option<(Vec2, f32)>,
    pub unfocused: bool,
    /// Which of [`MODIFIER_KEYS`] are down.
    held: [bool; 8],
    composing: bool,
}

impl Translator {
    /// Takes the present state from `input`, after frames in which it got no events.
    pub fn catch_up(&mut self, input: Input) {
        self.unfocused = !input.is_focused();
        self.set_held(MODIFIER_KEYS.map(|key| input.held(key)));
        // A UI that went away under a press never saw the release.
        self.pointer = None;
        for button in [MouseButton::Left, MouseButton::Right, MouseButton::Middle] {
            self.mouse(button, false);
        }
        self.events.push(Event::PointerGone);
        if input.cursor() != CursorMode::Locked {
            self.find_pointer(input);
        }
    }

    pub fn find_pointer(&mut self, input: Input) {
        if let Some(Vec2 { x, y }) = input.pointer() {
            self.push(&InputEvent::PointerMoved { x, y });
        }
    }

    pub fn push(&mut self, event: &InputEvent) {
        match *event {
            InputEvent::Key { key, pressed, symbol } => self.key(key, pressed, symbol),
            InputEvent::PadButton { button, pressed, .. } => {
                if let Some(key) = navigation_key(button) {
                    self.key(key, pressed, None);
                }
            }
            InputEvent::Mouse { button, pressed } => self.mouse(button, pressed),
            InputEvent::PointerMoved { x, y } => {
                let position = Pos2::new(x, y) / self.zoom;
                self.pointer = Some(position);
                self.events.push(Event::PointerMoved(position));
            }
            InputEvent::PointerLeft => {
                self.events.extend(self.pointer.take().map(|_| Event::PointerGone));
            }
            InputEvent::Wheel { x, y } => self.events.push(Event::MouseWheel {
                unit: egui::MouseWheelUnit::Line,
                delta: egui::vec2(-x, y),
                phase: egui::TouchPhase::Move,
                source: egui::MouseWheelSource::Unknown,
                modifiers: self.modifiers(),
            }),
            InputEvent::Text(ref text) if std::mem::take(&mut self.composing) => {
                self.events.push(Event::Ime(ImeEvent::Commit(text.clone())));
            }
            InputEvent::Text(ref text) => self.events.push(Event::Text(text.clone())),
            InputEvent::Paste(ref text) => self.events.push(Event::Paste(text.clone())),
            InputEvent::Composing(ref text) => {
                self.composing = !text.is_empty();
                let preedit = ImeEvent::Preedit { text: text.clone(), active_range_chars: None };
                self.events.push(Event::Ime(preedit));
            }
            InputEvent::Focus(focused) => {
                self.unfocused = !focused;
                self.set_held([false; 8]);
                self.events.push(Event::WindowFocused(focused));
            }
            InputEvent::Resized { width, height, scale } => {
                self.resized = Some((Vec2::new(width, height), scale));
            }
            _ => {}
        }
    }

    /// The key, if it would be pressed together with Control.
    pub fn shortcut(&self, key: Key, symbol: Option<char>) -> Option<egui::Key> {
        logical_key(key, symbol).filter(|_| self.modifiers().command)
    }

    fn key(&mut self, key: Key, pressed: bool, symbol: Option<char>) {
        if let Some(position) = MODIFIER_KEYS.iter().position(|&it| it == key) {
            let mut held = self.held;
            held[position] = pressed;
            return self.set_held(held);
        }
        let physical_key = egui::Key::from_name(key.name());
        let Some(key) = logical_key(key, symbol) else { return };
        let modifiers = self.modifiers();
        self.events.push(match key {
            egui::Key::C if pressed && modifiers.command => Event::Copy,
            egui::Key::X if pressed && modifiers.command => Event::Cut,
            // egui works out by itself which presses are repeats.
            _ => Event::Key { key, physical_key, pressed, repeat: false, modifiers },
        });
    }

    fn mouse(&mut self, button: MouseButton, pressed: bool) {
        let button = match button {
            MouseButton::Left => PointerButton::Primary,
            MouseButton::Right => PointerButton::Secondary,
            MouseButton::Middle => PointerButton::Middle,
            MouseButton::Back => PointerButton::Extra1,
            MouseButton::Forward => PointerButton::Extra2,
            _ => return,
        };
        // A release outside the window must still end a drag.
        let Some(pos) = self.pointer.or((!pressed).then_some(NOWHERE)) else { return };
        let modifiers = self.modifiers();
        self.events.push(Event::PointerButton { pos, button, pressed, modifiers });
    }

    fn set_held(&mut self, held: [bool; 8]) {
        self.held = held;
        self.events.push(Event::ModifiersChanged(self.modifiers()));
    }

    /// Control and Super both count as the command key, so that a replay suits every platform.
    fn modifiers(&self) -> Modifiers {
        let [shift, ctrl, alt, logo] = [0, 2, 4, 6].map(|at| self.held[at] || self.held[at + 1]);
        let mac_cmd = logo && cfg!(target_os = "macos");
        Modifiers { alt, ctrl, shift, mac_cmd, command: ctrl || logo }
    }
}

/// What the layout prints on the key, or, if egui has no such key, what a US layout does.
fn logical_key(key: Key, symbol: Option<char>) -> Option<egui::Key> {
    let printed = symbol.and_then(|it| egui::Key::from_name(it.encode_utf8(&mut [0; 4])));
    printed.or_else(|| egui::Key::from_name(key.name()))
}
