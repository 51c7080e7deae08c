//! Menus and buttons, drawn with [`egui`].
//!
//! Game code calls [`World::ui`], and a test reads [`World::ui_texts`].

mod context;
mod output;
mod translate;

// For hosts, which draw their own UI over the game's and apply its requests to a window.
pub(crate) use context::UiContext;
pub(crate) use output::{UiLayer, UiOutput};
pub use output::{UiPaint, UiText};

use crate::input::{CursorMode, LATCH_ORDER};
use crate::schema::Color;
use crate::{AppBuilder, Phase, RestoreCause, Result, Subsystem, World};

/// The order in [`Phase::PreUpdate`] at which the game's UI takes its input.
const OPEN_ORDER: i32 = LATCH_ORDER - 100;

/// The order in [`Phase::PreRender`] at which the frame's UI is complete.
pub(crate) const CLOSE_ORDER: i32 = 800;

/// The game draws its UI anew in each frame, so none of this is saved.
#[derive(Default)]
pub(crate) struct GameUi {
    /// Made by the first call of [`World::ui`].
    context: Option<Box<UiContext>>,
    /// Whether the frame is between [`OPEN_ORDER`] and [`CLOSE_ORDER`].
    accepting: bool,
    /// Whether anyone has asked for the context since the last frame opened.
    used: bool,
    output: UiOutput,
}

built_in!(GameUi: game_ui, game_ui_mut);

impl Subsystem for GameUi {
    const NAME: &'static str = "ui";
    type State = ();

    fn install(app: AppBuilder) -> AppBuilder {
        app.system(Phase::PreUpdate.order(OPEN_ORDER).in_edit_mode(), open_game_ui)
            .system(Phase::PreRender.order(CLOSE_ORDER).in_edit_mode(), close_game_ui)
    }

    /// Focus and drags are the player's, and go on: a menu may be what rewinds the game.
    fn restore((): (), _: &mut World, _: RestoreCause) -> Result {
        Ok(())
    }

    /// The next play starts with its windows in their first places, and nothing focused or open.
    fn play_stopped(world: &mut World) -> Result {
        if let Some(context) = world.game_ui().context.as_ref().map(|it| it.egui()) {
            egui::Popup::close_all(context);
            context.memory_mut(|memory| {
                memory.reset_areas();
                memory.stop_text_input();
            });
        }
        Ok(())
    }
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
        let game = self.game_ui_mut();
        let accepting = game.accepting;
        game.used |= accepting;
        let (is_new, mut context) = match game.context.take() {
            Some(context) => (false, context),
            None => (true, Box::new(UiContext::new(UiLayer::Game))),
        };
        if !context.is_open() && (accepting || is_new) {
            context.begin_without_input(self);
            if !accepting {
                // Outside a frame the context is good for setting styles, once it has its fonts.
                context.end(self, false);
            }
        }
        let egui = context.egui().clone();
        self.game_ui_mut().context = Some(context);
        egui
    }
}

impl From<Color> for egui::Color32 {
    fn from(color: Color) -> Self {
        let [r, g, b, a] = color.to_bytes();
        Self::from_rgba_unmultiplied(r, g, b, a)
    }
}

fn open_game_ui(world: &mut World, _: f32) {
    let game = world.game_ui_mut();
    game.accepting = true;
    if std::mem::take(&mut game.used) {
        with_context(world, |context, world| {
            let has_pointer = world.input().cursor() != CursorMode::Locked;
            context.take_input(world, has_pointer, &[]);
            context.begin(world);
        });
    }
}

fn close_game_ui(world: &mut World, _: f32) {
    let game = world.game_ui_mut();
    game.accepting = false;
    if game.context.as_ref().is_some_and(|context| context.is_open()) {
        let used = game.used;
        with_context(world, |context, world| context.end(world, used));
    }
}

fn with_context(world: &mut World, run: impl FnOnce(&mut UiContext, &mut World)) {
    if let Some(mut context) = world.game_ui_mut().context.take() {
        run(&mut context, world);
        world.game_ui_mut().context = Some(context);
    }
}
