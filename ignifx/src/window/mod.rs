//! The window, and what is drawn in it.
//!
//! A [`Camera`] shows each [`MeshRenderer`] and [`Model`], lit by the [`Light`]s. They are plain
//! components, and [`Window`] is a plain resource, so the same game runs headless. [`ui`] has menus,
//! and the [`Inspector`] edits a running game.

mod bridge;
mod client;
mod event_loop;
mod keys;

#[cfg(feature = "dev")]
pub(crate) use self::{
    client::{WindowClient, WindowEvents, WindowRequests},
    event_loop::{connect, run},
};
pub use crate::editor::Inspector;
pub use crate::render::*;

/// Menus and buttons, drawn with [`egui`].
///
/// Game code calls [`World::ui`](crate::World::ui), and a test reads
/// [`World::ui_texts`](crate::World::ui_texts).
pub mod ui {
    #[doc(hidden)]
    pub use crate::ui::UiPaint;
    pub use crate::ui::UiText;
}
