//! winit's names for keys, buttons and cursors.

use winit::keyboard::KeyCode;
use winit::window::CursorIcon;

use crate::input::{Key, MouseButton};

pub(super) fn key(code: KeyCode) -> Option<Key> {
    macro_rules! table {
        ($($theirs:ident $ours:ident)*; $($same:ident)*) => {
            match code {
                $(KeyCode::$theirs => Key::$ours,)*
                $(KeyCode::$same => Key::$same,)*
                _ => return None,
            }
        };
    }
    Some(table! {
        KeyA A KeyB B KeyC C KeyD D KeyE E KeyF F KeyG G KeyH H KeyI I KeyJ J KeyK K KeyL L KeyM M
        KeyN N KeyO O KeyP P KeyQ Q KeyR R KeyS S KeyT T KeyU U KeyV V KeyW W KeyX X KeyY Y KeyZ Z;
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
    })
}

pub(super) fn mouse_button(button: winit::event::MouseButton) -> Option<MouseButton> {
    use winit::event::MouseButton as Theirs;
    Some(match button {
        Theirs::Left => MouseButton::Left,
        Theirs::Right => MouseButton::Right,
        Theirs::Middle => MouseButton::Middle,
        Theirs::Back => MouseButton::Back,
        Theirs::Forward => MouseButton::Forward,
        Theirs::Other(_) => return None,
    })
}

/// `None` hides the cursor.
pub(super) fn cursor_icon(icon: egui::CursorIcon) -> Option<CursorIcon> {
    macro_rules! table {
        ($($egui:ident $winit:ident,)*; $($same:ident)*) => {
            match icon {
                egui::CursorIcon::None => return None,
                $(egui::CursorIcon::$egui => CursorIcon::$winit,)*
                $(egui::CursorIcon::$same => CursorIcon::$same,)*
            }
        };
    }
    Some(table! {
        PointingHand Pointer, ResizeHorizontal EwResize, ResizeVertical NsResize,
        ResizeNeSw NeswResize, ResizeNwSe NwseResize, ResizeColumn ColResize, ResizeRow RowResize,
        ResizeEast EResize, ResizeWest WResize, ResizeNorth NResize, ResizeSouth SResize,
        ResizeNorthEast NeResize, ResizeNorthWest NwResize,
        ResizeSouthEast SeResize, ResizeSouthWest SwResize,;
        Default ContextMenu Help Progress Wait Cell Crosshair Text VerticalText Alias Copy Move
        NoDrop NotAllowed Grab Grabbing AllScroll ZoomIn ZoomOut
    })
}
