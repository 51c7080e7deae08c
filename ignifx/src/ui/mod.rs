//! Menus and buttons, drawn with [`egui`].
//!
//! Game code calls [`World::ui`], and a test reads [`World::ui_texts`].

mod bridge;
mod keys;
mod overlay;
mod paint;
mod translate;

pub(crate) use bridge::{CursorWishes, WindowBridge};
pub(crate) use overlay::Overlay;
#[doc(hidden)]
pub use paint::UiPaint;
pub use paint::UiText;
pub(crate) use paint::{Plane, UiOutput};

use crate::input::{CursorMode, LATCH_ORDER};
use crate::schema::Color;
use crate::{AppBuilder, Phase, World, resource};

/// The order in [`Phase::PreUpdate`] at which the game's UI takes its input.
pub(super) const OPEN_ORDER: i32 = LATCH_ORDER - 100;

/// The order in [`Phase::PreRender`] at which the frame's UI is complete.
pub(crate) const CLOSE_ORDER: i32 = 800;

#[resource(survives_restore)]
struct GameUi {
    /// Made by the first call of [`World::ui`].
    overlay: Option<Box<Overlay>>,
    /// Whether the frame is between [`OPEN_ORDER`] and [`CLOSE_ORDER`].
    accepting: bool,
    /// Whether anyone has asked for the context since the last frame opened.
    used: bool,
}

impl World {
    /// The egui context to draw this frame's UI with. What is not drawn again next frame is gone.
    ///
    /// Draw from `update` or `late_update`, and add `update_when_paused` for a UI that stays while
    /// the game is paused. The context is a cheap handle and borrows nothing, so the closures
    /// that egui takes can use `self` and `cx`.
    ///
    /// ```
    /// use ignifx::prelude::*;
    ///
    /// #[script(update_when_paused)]
    /// struct PauseMenu {}
    ///
    /// #[script]
    /// impl PauseMenu {
    ///     fn update(&mut self, cx: &mut Ctx) {
    ///         egui::Window::new("Paused").show(&cx.ui(), |ui| {
    ///             if ui.button("Resume").clicked() {
    ///                 cx.time_mut().resume();
    ///             }
    ///         });
    ///     }
    /// }
    /// ```
    pub fn ui(&mut self) -> egui::Context {
        let game = self.resource_mut::<GameUi>();
        let accepting = game.accepting;
        game.used |= accepting;
        let (is_new, mut overlay) = match game.overlay.take() {
            Some(overlay) => (false, overlay),
            None => (true, Box::new(Overlay::new(Plane::Game))),
        };
        if !overlay.is_open() && (accepting || is_new) {
            overlay.begin_without_input(self);
            if !accepting {
                // Outside a frame the context is good for setting styles, once it has its fonts.
                overlay.end(self, false);
            }
        }
        let context = overlay.context().clone();
        self.resource_mut::<GameUi>().overlay = Some(overlay);
        context
    }
}

impl From<Color> for egui::Color32 {
    fn from(color: Color) -> Self {
        let [r, g, b, a] = color.to_bytes();
        Self::from_rgba_unmultiplied(r, g, b, a)
    }
}

/// Adds the systems that every app has.
pub(crate) fn install(app: AppBuilder) -> AppBuilder {
    app.system(Phase::PreUpdate.order(OPEN_ORDER).in_edit_mode(), open_game_ui)
        .system(Phase::PreRender.order(CLOSE_ORDER).in_edit_mode(), close_game_ui)
}

fn open_game_ui(world: &mut World, _: f32) {
    let game = world.resource_mut::<GameUi>();
    game.accepting = true;
    if std::mem::take(&mut game.used) {
        with_overlay(world, |overlay, world| {
            let has_pointer = world.input().cursor() != CursorMode::Locked;
            overlay.take_input(world, has_pointer, &[]);
            overlay.begin(world);
        });
    }
}

fn close_game_ui(world: &mut World, _: f32) {
    let game = world.resource_mut::<GameUi>();
    game.accepting = false;
    if game.overlay.as_ref().is_some_and(|overlay| overlay.is_open()) {
        let used = game.used;
        with_overlay(world, |overlay, world| overlay.end(world, used));
    }
}

fn with_overlay(world: &mut World, run: impl FnOnce(&mut Overlay, &mut World)) {
    if let Some(mut overlay) = world.resource_mut::<GameUi>().overlay.take() {
        run(&mut overlay, world);
        world.resource_mut::<GameUi>().overlay = Some(overlay);
    }
}
