//! Between a winit window and a world's input.

use serde::{Deserialize, Serialize};
use winit::dpi::{LogicalPosition, LogicalSize, PhysicalSize};
use winit::event::{DeviceEvent, Ime, KeyEvent, MouseScrollDelta, WindowEvent};
use winit::keyboard::{ModifiersState, PhysicalKey};
use winit::window::{CursorGrabMode, CursorIcon, Window};

use super::keys;
use crate::World;
use crate::input::{CursorMode, InputEvent, Key};
use crate::ui::UiLayer;

/// How far a touchpad scrolls for one notch of a wheel, in points.
const POINTS_PER_NOTCH: f64 = 40.0;

/// What a frame asks of the cursor, the input method and the clipboard.
#[derive(Serialize, Deserialize)]
pub(super) struct CursorRequests {
    mode: CursorMode,
    /// Its place in [`egui::CursorIcon::ALL`].
    icon: usize,
    /// The corners of where text is being typed, in points.
    caret: Option<[[f32; 2]; 2]>,
    copied: Option<String>,
}

impl CursorRequests {
    pub fn take(world: &mut World) -> Self {
        let asked = world.input().cursor();
        let output = world.ui_output();
        let (icon, caret) = (output.cursor(), output.caret().filter(egui::Rect::is_finite));
        Self {
            mode: if output.shows(UiLayer::Host) { CursorMode::Free } else { asked },
            icon: egui::CursorIcon::ALL.iter().position(|&it| it == icon).unwrap_or_default(),
            caret: caret.map(|rect| [rect.min.into(), rect.max.into()]),
            copied: output.copied.take(),
        }
    }
}

/// Turns a window's events into [`InputEvent`]s, and gives the window the cursor, input method and
/// clipboard that the game and its UI ask for.
pub(super) struct WindowBridge {
    /// For the next frame.
    events: Vec<InputEvent>,
    modifiers: ModifiersState,
    focused: bool,
    grab: CursorGrabMode,
    icon: Option<CursorIcon>,
    caret: Option<egui::Rect>,
    /// Opened on first use, and then kept: on X11, copied text lasts only as long as it does.
    clipboard: Option<arboard::Clipboard>,
}

impl WindowBridge {
    /// A bridge to a window that has just been made.
    pub fn new(window: &Window) -> Self {
        Self {
            events: vec![resized(window.inner_size(), window.scale_factor())],
            modifiers: ModifiersState::empty(),
            focused: window.has_focus(),
            grab: CursorGrabMode::None,
            icon: Some(CursorIcon::Default),
            caret: None,
            clipboard: None,
        }
    }

    /// Takes in one of the window's events.
    pub fn window_event(&mut self, window: &Window, event: &WindowEvent) {
        let scale = window.scale_factor();
        let translated = match *event {
            // winit makes up presses for keys that were down already, such as the Tab of Alt+Tab.
            WindowEvent::KeyboardInput { ref event, is_synthetic: false, .. } => {
                return self.key(event);
            }
            WindowEvent::ModifiersChanged(modifiers) => return self.modifiers = modifiers.state(),
            WindowEvent::MouseInput { state, button, .. } => {
                let Some(button) = keys::mouse_button(button) else { return };
                InputEvent::Mouse { button, pressed: state.is_pressed() }
            }
            WindowEvent::CursorMoved { position, .. } => {
                let LogicalPosition { x, y } = position.to_logical(scale);
                InputEvent::PointerMoved { x, y }
            }
            WindowEvent::CursorLeft { .. } => InputEvent::PointerLeft,
            WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(x, y), .. } => {
                InputEvent::Wheel { x: -x, y }
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(pixels), .. } => {
                let LogicalPosition { x, y } = pixels.to_logical::<f32>(scale * POINTS_PER_NOTCH);
                InputEvent::Wheel { x: -x, y }
            }
            WindowEvent::Ime(Ime::Commit(ref text)) => InputEvent::Text(text.clone()),
            WindowEvent::Ime(Ime::Preedit(ref text, _)) => InputEvent::Composing(text.clone()),
            WindowEvent::Focused(focused) => {
                self.focused = focused;
                InputEvent::Focus(focused)
            }
            WindowEvent::Resized(size) => resized(size, scale),
            WindowEvent::ScaleFactorChanged { scale_factor, .. } => {
                resized(window.inner_size(), scale_factor)
            }
            _ => return,
        };
        self.events.push(translated);
    }

    /// Takes in an event of the mouse itself, while the window has the focus.
    pub fn device_event(&mut self, event: &DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta: (x, y) } = *event
            && self.focused
        {
            self.events.push(InputEvent::MouseMoved { x: x as f32, y: -y as f32 });
        }
    }

    /// The input since the last call, to [`send`](crate::input::InputMut::send) before a frame.
    pub fn take_events(&mut self) -> Vec<InputEvent> {
        std::mem::take(&mut self.events)
    }

    /// Applies what the frame asked of the window.
    pub fn apply(&mut self, requests: CursorRequests, window: &Window) {
        let mode = if self.focused { requests.mode } else { CursorMode::Free };
        self.set_grab(window, mode);
        let hidden = matches!(mode, CursorMode::Hidden | CursorMode::Locked);
        let icon = egui::CursorIcon::ALL.get(requests.icon).copied().unwrap_or_default();
        self.set_icon(window, keys::cursor_icon(icon).filter(|_| !hidden));
        let caret =
            requests.caret.map(|[min, max]| egui::Rect::from_min_max(min.into(), max.into()));
        self.set_caret(window, caret);
        if let Some(text) = requests.copied {
            self.use_clipboard(|clipboard| clipboard.set_text(text));
        }
    }

    fn key(&mut self, event: &KeyEvent) {
        let pressed = event.state.is_pressed();
        let symbol = match &event.logical_key {
            winit::keyboard::Key::Character(text) => text.chars().next(),
            _ => None,
        };
        let key = match event.physical_key {
            PhysicalKey::Code(code) => keys::key(code),
            PhysicalKey::Unidentified(_) => None,
        };
        if let Some(key) = key {
            self.events.push(InputEvent::Key { key, pressed, symbol });
        }
        if !pressed {
            return;
        }
        if self.modifiers.intersects(ModifiersState::CONTROL | ModifiersState::SUPER) {
            let latin = symbol.filter(char::is_ascii);
            let is_v = latin.map_or(key == Some(Key::V), |it| it.eq_ignore_ascii_case(&'v'));
            // The clipboard is read for a text field only: events may end up in a replay file.
            if is_v
                && self.caret.is_some()
                && let Some(text) = self.use_clipboard(arboard::Clipboard::get_text)
            {
                self.events.push(InputEvent::Paste(text.replace("\r\n", "\n")));
            }
        } else if let Some(text) = event.text.as_ref().filter(|it| !it.contains(char::is_control)) {
            self.events.push(InputEvent::Text(text.to_string()));
        }
    }

    fn set_grab(&mut self, window: &Window, mode: CursorMode) {
        use CursorGrabMode::{Confined, Locked};
        // X11 cannot lock, and macOS cannot confine.
        let (wanted, fallback) = match mode {
            CursorMode::Locked => (Locked, Confined),
            CursorMode::Confined => (Confined, CursorGrabMode::None),
            CursorMode::Free | CursorMode::Hidden => (CursorGrabMode::None, CursorGrabMode::None),
        };
        // A grab can fail for a moment, as while the window is dragged; the next frame tries again.
        if self.grab != wanted
            && window.set_cursor_grab(wanted).or_else(|_| window.set_cursor_grab(fallback)).is_ok()
        {
            self.grab = wanted;
        }
    }

    fn set_icon(&mut self, window: &Window, icon: Option<CursorIcon>) {
        if std::mem::replace(&mut self.icon, icon) != icon {
            window.set_cursor_visible(icon.is_some());
            window.set_cursor(icon.unwrap_or_default());
        }
    }

    fn set_caret(&mut self, window: &Window, caret: Option<egui::Rect>) {
        let before = std::mem::replace(&mut self.caret, caret);
        if before.is_some() != caret.is_some() {
            window.set_ime_allowed(caret.is_some());
        }
        if let Some(rect) = caret.filter(|_| before != caret) {
            let position = LogicalPosition::new(rect.min.x, rect.min.y);
            window.set_ime_cursor_area(position, LogicalSize::new(rect.width(), rect.height()));
        }
    }

    fn use_clipboard<R>(
        &mut self,
        run: impl FnOnce(&mut arboard::Clipboard) -> Result<R, arboard::Error>,
    ) -> Option<R> {
        let opened = self.clipboard.take().map_or_else(arboard::Clipboard::new, Ok);
        match opened.and_then(|clipboard| run(self.clipboard.insert(clipboard))) {
            Ok(value) => Some(value),
            Err(arboard::Error::ContentNotAvailable) => None,
            Err(error) => {
                tracing::warn!(target: "ignifx", "the clipboard cannot be used: {error}");
                None
            }
        }
    }
}

fn resized(size: PhysicalSize<u32>, scale: f64) -> InputEvent {
    let LogicalSize { width, height } = size.to_logical(scale);
    InputEvent::Resized { width, height, scale: scale as f32 }
}
