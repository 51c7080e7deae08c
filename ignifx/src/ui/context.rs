//! One egui context over the game, and the rules for which input it keeps from the game.

use std::num::NonZeroUsize;

use egui::{Context, Order, Pos2, RawInput, Rect, ViewportId};

use super::UiLayer;
use super::translate::Translator;
use crate::input::{InputEvent, Key, PadButton};
use crate::{Time, World};

/// The largest texture that Vulkan promises; Metal, DirectX 12 and OpenGL 4.3 take more.
const FONT_TEXTURE_SIDE: usize = 4096;

pub(crate) struct UiContext {
    context: Context,
    layer: UiLayer,
    translator: Translator,
    open: bool,
    /// Whether a press that the UI took is still held.
    dragging: bool,
    /// What the panels of the last pass left of the screen.
    free_area: Rect,
    popup_open: bool,
    /// The time that egui is given, and the game's unscaled time when it last was.
    clock: (f64, f64),
}

impl UiContext {
    pub fn new(layer: UiLayer) -> Self {
        let context = Context::default();
        context.set_theme(egui::Theme::Dark);
        context.options_mut(|options| {
            // A second pass would have to run the scripts again.
            options.max_passes = NonZeroUsize::MIN;
            options.zoom_with_keyboard = false;
            options.quit_shortcuts.clear();
        });
        // Selectable labels would make a whole HUD take clicks.
        context.all_styles_mut(|style| style.interaction.selectable_labels = false);
        Self {
            context,
            layer,
            translator: Translator::default(),
            open: false,
            dragging: false,
            free_area: Rect::EVERYTHING,
            popup_open: false,
            clock: (0.0, 0.0),
        }
    }

    pub fn egui(&self) -> &Context {
        &self.context
    }

    pub fn is_open(&self) -> bool {
        self.open
    }

    /// Reads the waiting events, and keeps from the game those that are meant for what the last
    /// pass drew. Releases always go through, so that nothing the game saw go down can stick.
    ///
    /// `shortcuts` are the keys that it always takes together with Control.
    pub fn take_input(&mut self, world: &mut World, has_pointer: bool, shortcuts: &[egui::Key]) {
        let typing = self.context.text_edit_focused();
        let navigating = self.context.egui_wants_keyboard_input();
        self.translator.zoom = self.context.zoom_factor();
        if !has_pointer {
            self.translator.push(&InputEvent::PointerLeft);
        } else if self.translator.pointer.is_none() {
            self.translator.find_pointer(world.input());
        }
        world.input_mut().intercept(|event| {
            let (shown, taken) = match *event {
                InputEvent::Key { key, pressed, symbol } => {
                    let moves_focus = is_direction(key) || key == Key::Tab;
                    let activates = matches!(key, Key::Space | Key::Enter | Key::NumpadEnter);
                    let shortcut = self.translator.shortcut(key, symbol);
                    let taken = typing
                        || shortcut.is_some_and(|key| shortcuts.contains(&key))
                        || navigating && (moves_focus || activates)
                        || self.popup_open && key == Key::Escape;
                    // Tab reaches egui only once it has the focus. Otherwise a game that uses Tab
                    // would focus a button, which would then take Space.
                    (navigating || !moves_focus || !pressed, taken && pressed)
                }
                InputEvent::PadButton { button, pressed, .. } => {
                    let used = navigating && navigation_key(button).is_some();
                    (used || !pressed, used && pressed)
                }
                InputEvent::Text(_) | InputEvent::Paste(_) | InputEvent::Composing(_) => {
                    (true, typing)
                }
                InputEvent::Mouse { pressed, .. } => {
                    let taken = pressed && (self.popup_open || self.has_pointer_over());
                    self.dragging = taken;
                    (true, taken)
                }
                InputEvent::Wheel { .. } => (true, self.has_pointer_over()),
                InputEvent::MouseMoved { .. } => (false, self.dragging),
                InputEvent::PointerMoved { .. } => (has_pointer, false),
                InputEvent::Focus(focused) => {
                    self.dragging &= focused;
                    (true, false)
                }
                _ => (true, false),
            };
            if shown {
                self.translator.push(event);
            }
            taken
        });
    }

    /// Starts a pass after a time of not being drawn, from the input that the game has.
    pub fn begin_without_input(&mut self, world: &World) {
        self.translator.zoom = self.context.zoom_factor();
        self.translator.catch_up(world.input());
        self.dragging = false;
        self.begin(world);
    }

    pub fn begin(&mut self, world: &World) {
        let input = world.input();
        let resized = self.translator.resized.take();
        let (size, scale) = resized.unwrap_or_else(|| (input.screen_size(), input.screen_scale()));
        let size = egui::vec2(size.x, size.y) / self.context.zoom_factor();
        let mut raw = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, size)),
            max_texture_side: Some(FONT_TEXTURE_SIDE),
            time: Some(self.advance_clock(world.time())),
            events: std::mem::take(&mut self.translator.events),
            focused: !self.translator.unfocused,
            ..RawInput::default()
        };
        raw.viewports.entry(ViewportId::ROOT).or_default().native_pixels_per_point = Some(scale);
        self.context.begin_pass(raw);
        // Only the font atlas needs that limit. A larger image is shrunk when it is uploaded.
        self.context.input_mut(|input| input.max_texture_side = i32::MAX as usize);
        self.open = true;
    }

    /// Follows the game's clock, so that a replay clicks the same things. A restore can turn that
    /// back, and egui's must only go on.
    fn advance_clock(&mut self, time: &Time) -> f64 {
        let ((shown, seen), now) = (self.clock, time.unscaled_time());
        let passed = if now < seen { time.unscaled_delta_time().into() } else { now - seen };
        self.clock = (shown + passed, now);
        self.clock.0
    }

    /// Ends the pass. Its output replaces the last pass's, and is drawn only if `shown`.
    pub fn end(&mut self, world: &mut World, shown: bool) {
        self.open = false;
        self.popup_open = self.context.any_popup_open();
        // A script that panicked inside `root_ui` never gave it back, and asking again would panic.
        let free_area = || self.context.root_ui(|ui| ui.available_rect_before_wrap());
        self.free_area = std::panic::catch_unwind(std::panic::AssertUnwindSafe(free_area))
            .unwrap_or(Rect::EVERYTHING);
        // egui does this in `run`, but not between `begin_pass` and `end_pass`.
        if self.context.input(|input| input.pointer.any_released()) {
            egui::DragAndDrop::clear_payload(&self.context);
        }
        let output = self.context.end_pass();
        let hovered = self.has_pointer_over();
        let all = world.ui_output();
        all.receive(self.layer, &self.context, output, hovered);
        if self.layer == UiLayer::Host {
            all.uncovered = Some(self.free_area * self.context.zoom_factor());
        }
        if !shown {
            all.clear(self.layer);
        }
    }

    fn has_pointer_over(&self) -> bool {
        self.translator.pointer.is_some_and(|position| {
            self.context.layer_id_at(position).is_some_and(|layer| {
                layer.order != Order::Background || !self.free_area.contains(position)
            })
        })
    }
}

fn is_direction(key: Key) -> bool {
    matches!(key, Key::ArrowLeft | Key::ArrowRight | Key::ArrowUp | Key::ArrowDown)
}

/// The key that a gamepad's button stands for in a menu.
pub(super) fn navigation_key(button: PadButton) -> Option<Key> {
    Some(match button {
        PadButton::DpadLeft => Key::ArrowLeft,
        PadButton::DpadRight => Key::ArrowRight,
        PadButton::DpadUp => Key::ArrowUp,
        PadButton::DpadDown => Key::ArrowDown,
        PadButton::South => Key::Enter,
        _ => return None,
    })
}
