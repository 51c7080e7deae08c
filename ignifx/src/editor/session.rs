//! One frame of the open inspector.

use std::any::Any;

use egui::Panel;

use super::change::Change;
use super::console::{Console, SharedErrors};
use super::hierarchy::Hierarchy;
use super::history::History;
use super::toolbar::Toolbar;
use super::{Inspector, details, style, timeline, viewport};
use crate::input::{CursorMode, InputEvent, MouseButton};
use crate::ui::{UiContext, UiLayer};
use crate::{Entity, Failure, FailureSource, Mode, Result, World};

/// What the panels ask for while they are drawn. It is done afterwards, so that they all show the
/// same world, and so that text typed for one entity still lands on it when another is clicked.
#[derive(Default)]
pub(super) struct Requests {
    /// The selection that the panels show, until `select` replaces it.
    pub selected: Option<Entity>,
    pub changes: Vec<Change>,
    pub select: Option<Option<Entity>>,
    /// What to tell the user.
    pub outcome: Option<Result<String>>,
    /// The panics of custom editors, each with the name of its type.
    pub panics: Vec<(&'static str, Box<dyn Any + Send>)>,
}

impl Requests {
    /// Shows an error, or else clears the last message.
    pub fn report(&mut self, result: Result) {
        let earlier = self.outcome.take().filter(Result::is_err);
        self.outcome = earlier.or(Some(result.map(|()| String::new())));
    }
}

pub(super) struct Session {
    context: UiContext,
    shown: bool,
    mode: Mode,
    owns_timeline: bool,
    history: History,
    /// Edit mode's steps, kept while the game plays.
    edit_history: History,
    toolbar: Toolbar,
    hierarchy: Hierarchy,
    console: Console,
}

impl Session {
    pub fn new(errors: SharedErrors) -> Self {
        let context = UiContext::new(UiLayer::Host);
        style::apply(context.egui());
        Self {
            context,
            shown: false,
            mode: Mode::Edit,
            owns_timeline: false,
            history: History::default(),
            edit_history: History::default(),
            toolbar: Toolbar::default(),
            hierarchy: Hierarchy::default(),
            console: Console::new(errors),
        }
    }

    pub fn show(&mut self, world: &mut World) {
        self.toolbar.end_step(world);
        self.track_mode(world.mode());
        if std::mem::take(&mut world.editing_state_mut().is_undo_stale) {
            self.history = History::default();
        }
        self.begin_pass(world);
        let egui = self.context.egui().clone();
        let selected = world.resource::<Inspector>().selected.filter(|&it| world.is_alive(it));
        let mut requests = Requests { selected, ..Requests::default() };
        if egui.input(|input| input.pointer.any_pressed()) {
            self.history.end_gesture();
        }
        egui.root_ui(|ui| {
            Panel::top("toolbar").frame(style::panel()).show(ui, |ui| {
                self.toolbar.show(ui, world, &mut self.history, &mut requests);
                if world.mode() == Mode::Play {
                    timeline::show(ui, world, &mut self.owns_timeline);
                }
            });
            let details = Panel::right("details").default_size(340.0).min_size(300.0);
            details.frame(style::panel()).show(ui, |ui| details::show(ui, world, &mut requests));
            let hierarchy = Panel::left("hierarchy").default_size(220.0).min_size(140.0);
            hierarchy.frame(style::panel()).show(ui, |ui| {
                self.hierarchy.show(ui, world, &mut requests);
            });
            let console = Panel::bottom("console").resizable(true).default_size(150.0);
            console.min_size(36.0).frame(style::panel()).show(ui, |ui| {
                self.console.show(ui, world, &mut requests);
            });
            viewport::show(ui, world, &mut requests);
        });
        let dragging = egui.input(|input| input.pointer.any_down());
        self.context.end(world, true);
        self.apply(world, requests);
        if !dragging {
            self.history.end_gesture();
        }
    }

    pub fn hide(&mut self, world: &mut World) {
        if std::mem::take(&mut self.shown) {
            self.toolbar.end_step(world);
            self.console.stop_profiling(world);
            self.context.egui().memory_mut(egui::Memory::stop_text_input);
            world.ui_output().clear(UiLayer::Host);
        }
    }

    /// Leaving play mode takes back what was edited in it, and so those steps go too.
    fn track_mode(&mut self, mode: Mode) {
        if std::mem::replace(&mut self.mode, mode) != mode {
            let suspended = std::mem::take(&mut self.edit_history);
            let left = std::mem::replace(&mut self.history, suspended);
            if mode == Mode::Play {
                self.edit_history = left;
            }
        }
    }

    fn begin_pass(&mut self, world: &mut World) {
        if self.context.is_open() {
            // A field's own code panicked while the last pass read it.
            self.context.end(world, true);
        }
        if !std::mem::replace(&mut self.shown, true) {
            return self.context.begin_without_input(world);
        }
        self.context.take_input(world, true, Toolbar::SHORTCUT_KEYS);
        let input = world.input();
        // The cursor is free for now, so moving it must not turn the camera, unless that is asked for.
        if input.cursor() == CursorMode::Locked && !input.held(MouseButton::Right) {
            world.input_mut().intercept(|event| matches!(event, InputEvent::MouseMoved { .. }));
        }
        self.context.begin(world);
    }

    fn apply(&mut self, world: &mut World, mut requests: Requests) {
        for change in std::mem::take(&mut requests.changes) {
            requests.report(self.history.perform(world, change));
        }
        // The panels only borrow the world, so these become errors here.
        for (name, payload) in requests.panics {
            if let Err(error) = world.catch_panics::<()>(|_| std::panic::resume_unwind(payload)) {
                let culprit = format!("the editor of {name}");
                world.report(Failure::new(FailureSource::System, culprit, error));
            }
        }
        if let Some(selected) = requests.select {
            world.resource_mut::<Inspector>().selected = selected;
        }
        self.toolbar.status = requests.outcome.or(self.toolbar.status.take());
    }
}
