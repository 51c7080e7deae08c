//! One frame of the open inspector.

use egui::Panel;

use super::change::Change;
use super::console::{Console, SharedErrors};
use super::hierarchy::Hierarchy;
use super::history::History;
use super::toolbar::Toolbar;
use super::{Inspector, details, style, timeline, viewport};
use crate::input::{CursorMode, InputEvent, MouseButton};
use crate::ui::{Overlay, Plane, UiOutput};
use crate::{Entity, Mode, Result, World};

/// What the panels ask for while they are drawn. It is done afterwards, so that they all show the
/// same world, and so that text typed for one entity still lands on it when another is clicked.
#[derive(Default)]
pub(super) struct Requests {
    pub(super) changes: Vec<Change>,
    pub(super) select: Option<Option<Entity>>,
    /// What to tell the user.
    pub(super) outcome: Option<Result<String>>,
}

impl Requests {
    /// Shows an error, or else clears the last message.
    pub(super) fn report(&mut self, result: Result) {
        let earlier = self.outcome.take().filter(Result::is_err);
        self.outcome = earlier.or(Some(result.map(|()| String::new())));
    }
}

pub(super) struct Session {
    overlay: Overlay,
    shown: bool,
    mode: Mode,
    /// How many times the game had been replaced at the last pass.
    replacements: u64,
    keeps_frames: bool,
    history: History,
    /// That of edit mode, while the game plays.
    shelved_history: History,
    toolbar: Toolbar,
    hierarchy: Hierarchy,
    console: Console,
}

impl Session {
    pub(super) fn new(errors: SharedErrors) -> Self {
        let overlay = Overlay::new(Plane::Inspector);
        style::apply(overlay.context());
        Self {
            overlay,
            shown: false,
            mode: Mode::Edit,
            replacements: 0,
            keeps_frames: false,
            history: History::default(),
            shelved_history: History::default(),
            toolbar: Toolbar::default(),
            hierarchy: Hierarchy::default(),
            console: Console::new(errors),
        }
    }

    pub(super) fn show(&mut self, world: &mut World) {
        self.toolbar.end_step(world);
        self.follow_mode(world.mode());
        let replacements = world.saving.replacements;
        if std::mem::replace(&mut self.replacements, replacements) != replacements {
            // These steps were taken in a game that is gone.
            self.history = History::default();
        }
        self.begin_pass(world);
        let context = self.overlay.context().clone();
        let selected = world.resource::<Inspector>().selected.filter(|&it| world.is_alive(it));
        let mut requests = Requests::default();
        if context.input(|input| input.pointer.any_pressed()) {
            self.history.end_gesture();
        }
        context.root_ui(|ui| {
            Panel::top("toolbar").frame(style::panel()).show(ui, |ui| {
                self.toolbar.show(ui, world, &mut self.history, selected, &mut requests);
                if world.mode() == Mode::Play {
                    timeline::show(ui, world, &mut self.keeps_frames);
                }
            });
            let details = Panel::right("details").default_size(340.0).min_size(300.0);
            details.frame(style::panel()).show(ui, |ui| {
                details::show(ui, world, selected, &mut requests);
            });
            let hierarchy = Panel::left("hierarchy").default_size(220.0).min_size(140.0);
            hierarchy.frame(style::panel()).show(ui, |ui| {
                self.hierarchy.show(ui, world, selected, &mut requests);
            });
            let console = Panel::bottom("console").resizable(true).default_size(150.0);
            console.min_size(36.0).frame(style::panel()).show(ui, |ui| {
                self.console.show(ui, world, selected, &mut requests);
            });
            viewport::show(ui, world, selected, &mut requests);
        });
        let dragging = context.input(|input| input.pointer.any_down());
        self.overlay.end(world, true);
        self.carry_out(world, requests);
        if !dragging {
            self.history.end_gesture();
        }
    }

    pub(super) fn hide(&mut self, world: &mut World) {
        if std::mem::take(&mut self.shown) {
            self.toolbar.end_step(world);
            self.console.stop_profiling(world);
            self.overlay.context().memory_mut(egui::Memory::stop_text_input);
            world.resource_mut::<UiOutput>().clear(Plane::Inspector);
        }
    }

    /// Leaving play mode takes back what was edited in it, and so those steps go too.
    fn follow_mode(&mut self, mode: Mode) {
        if std::mem::replace(&mut self.mode, mode) != mode {
            let shelved = std::mem::take(&mut self.shelved_history);
            let left = std::mem::replace(&mut self.history, shelved);
            if mode == Mode::Play {
                self.shelved_history = left;
            }
        }
    }

    fn begin_pass(&mut self, world: &mut World) {
        if self.overlay.is_open() {
            // A field's own code panicked while the last pass read it.
            self.overlay.end(world, true);
        }
        if !std::mem::replace(&mut self.shown, true) {
            return self.overlay.begin_without_input(world);
        }
        self.overlay.take_input(world, true, Toolbar::SHORTCUT_KEYS);
        let input = world.input();
        // The cursor is free for now, so moving it must not turn the camera, unless that is asked for.
        if input.cursor() == CursorMode::Locked && !input.held(MouseButton::Right) {
            world.input_mut().intercept(|event| matches!(event, InputEvent::MouseMoved { .. }));
        }
        self.overlay.begin(world);
    }

    fn carry_out(&mut self, world: &mut World, mut requests: Requests) {
        for change in std::mem::take(&mut requests.changes) {
            requests.report(self.history.perform(world, change));
        }
        if let Some(selected) = requests.select {
            world.resource_mut::<Inspector>().selected = selected;
        }
        if let Some(outcome) = requests.outcome {
            self.toolbar.status = outcome;
        }
    }
}
