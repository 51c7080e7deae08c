//! The window that a game asks for.

use serde::{Deserialize, Serialize};

use crate::resource;

/// The window's settings. Give them to [`AppBuilder::resource`](crate::AppBuilder::resource), or
/// change them while the game runs.
///
/// It may gain fields, so end a literal with `..`:
///
/// ```
/// use ignifx::prelude::*;
///
/// let game = App::builder().resource(Window { fullscreen: true, ..Window::titled("Quest") });
/// ```
#[resource(type_id = "ignifx/Window", survives_restore)]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[allow(clippy::exhaustive_structs, reason = "`non_exhaustive` would forbid `..` in a literal")]
pub struct Window {
    /// The title. If it is empty, the program's name is used.
    #[field]
    pub title: String,
    /// The width asked for, in points.
    #[field(default = 1280, min = 1, max = 16384)]
    pub width: u32,
    /// The height asked for, in points.
    #[field(default = 720, min = 1, max = 16384)]
    pub height: u32,
    /// Whether the player can resize it.
    #[field(default = true)]
    pub resizable: bool,
    /// Whether it fills the monitor, without a border.
    #[field]
    pub fullscreen: bool,
    /// Whether frames wait for the monitor.
    #[field(default = true)]
    pub vsync: bool,
    /// Whether edges are smoothed, with four samples per pixel.
    #[field(default = true)]
    pub multisampling: bool,
    /// Whether the game goes on headless, with a warning, where no window can be opened.
    #[field]
    pub optional: bool,
    #[doc(hidden)]
    #[serde(skip)]
    #[transient]
    pub __non_exhaustive: (),
}

impl Window {
    /// The default settings, with a title.
    pub fn titled(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }
}
