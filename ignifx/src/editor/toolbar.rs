//! Modes, time, undo and saving.

use std::path::Path;

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{
    Align, Button, DragValue, Key, KeyboardShortcut, Label, Layout, Modifiers, PopupCloseBehavior,
    RichText, TextEdit, Ui,
};

use super::history::{Direction, History};
use super::session::Requests;
use super::style;
use crate::{Mode, Result, Scene, World, host};

const UNDO: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::Z);
const REDO: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::Y);
const SHIFT_UNDO: KeyboardShortcut =
    KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::Z);

#[derive(Default)]
pub(super) struct Toolbar {
    /// The result of the latest action.
    pub status: Option<Result<String>>,
    /// Whether the game is running one frame, after which it is to be paused again.
    stepping: bool,
    /// The file that has been typed for a scene.
    destination: Option<(Scene, String)>,
    /// A running mean, in milliseconds.
    frame_time: f32,
}

impl Toolbar {
    /// The keys that it uses together with Control.
    pub const SHORTCUT_KEYS: &[Key] = &[UNDO.logical_key, REDO.logical_key];

    pub fn end_step(&mut self, world: &mut World) {
        if std::mem::take(&mut self.stepping) {
            world.time_mut().pause();
        }
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        world: &mut World,
        history: &mut History,
        requests: &mut Requests,
    ) {
        ui.horizontal(|ui| {
            show_modes(ui, world);
            ui.separator();
            ui.add_enabled_ui(world.mode() == Mode::Play, |ui| self.show_time(ui, world, requests));
            ui.separator();
            show_history(ui, world, history, requests);
            ui.separator();
            #[cfg(feature = "physics")]
            show_colliders(ui, world);
            let scene = world.scene_of(requests.selected).unwrap_or(world.active_scene());
            let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
            MenuButton::new("Save scene")
                .config(config)
                .ui(ui, |ui| self.show_save(ui, world, scene, requests));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                self.show_stats(ui, world);
                let status = match &self.status {
                    None => return,
                    Some(Ok(message)) => RichText::new(message),
                    Some(Err(error)) => RichText::new(error.to_string()).color(style::ERROR),
                };
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(Label::new(status).truncate());
                });
            });
        });
    }

    fn show_time(&mut self, ui: &mut Ui, world: &mut World, requests: &mut Requests) {
        let time = world.time_mut();
        if ui.add(Button::new("Pause").selected(time.is_paused())).clicked() {
            if time.is_paused() { time.resume() } else { time.pause() }
        }
        if ui.button("Step").on_hover_text("Run one frame, then pause").clicked() {
            time.resume();
            self.stepping = true;
        }
        ui.label("Time scale");
        let mut scale = time.time_scale();
        let drag = DragValue::new(&mut scale).range(0.0..=100.0).clamp_existing_to_range(false);
        if ui.add(drag.speed(0.01).max_decimals(2).update_while_editing(false)).changed() {
            requests.report(time.set_time_scale(scale));
        }
    }

    fn show_save(&mut self, ui: &mut Ui, world: &World, scene: Scene, requests: &mut Requests) {
        let name = world.scene_name(scene).unwrap_or_default();
        self.destination.take_if(|(of, _)| *of != scene);
        let (_, path) = self.destination.get_or_insert_with(|| {
            let folder = || world.assets().root().folders().next().unwrap_or_default();
            let new = || folder().join(format!("{}.scene.json", name.to_lowercase()));
            (scene, world.scene_path(scene).unwrap_or_else(new).display().to_string())
        });
        ui.label(format!("Save {name:?} as"));
        ui.add(TextEdit::singleline(path).desired_width(420.0));
        if world.mode() == Mode::Play {
            let warning =
                "The game is playing: what it has moved, spawned and destroyed is saved too.";
            ui.colored_label(style::ACCENT, warning);
        }
        let verb = if Path::new(path).exists() { "Replace the file" } else { "Write the file" };
        if ui.add(Button::new(verb).fill(ui.visuals().selection.bg_fill)).clicked() {
            let written = host::save_scene(world, scene, Path::new(path));
            requests.outcome = Some(written.map(|()| format!("Saved {path}")));
            ui.close();
        }
    }

    fn show_stats(&mut self, ui: &mut Ui, world: &World) {
        let latest = world.frame_stats().raw_ms;
        let weight = if self.frame_time > 0.0 { 0.05 } else { 1.0 };
        self.frame_time += (latest - self.frame_time) * weight;
        let (frame, entities) = (world.time().frame_count(), world.entity_count());
        ui.weak(format!("{entities} entities   frame {frame}   {:.1} ms", self.frame_time));
    }
}

fn show_modes(ui: &mut Ui, world: &mut World) {
    let modes = [
        (Mode::Edit, "Edit", "Stop the game, and go back to the scene that it began with"),
        (Mode::Play, "Play", "Run the game. Going back to Edit undoes what happens in it"),
    ];
    for (mode, label, tooltip) in modes {
        let button = Button::new(label).selected(world.mode() == mode);
        if ui.add(button).on_hover_text(tooltip).clicked() {
            world.set_mode(mode);
        }
    }
}

#[cfg(feature = "physics")]
fn show_colliders(ui: &mut Ui, world: &mut World) {
    let is_on = &mut world.resource_mut::<crate::physics::PhysicsDebug>().draw_colliders;
    let button = ui.add(Button::new("Colliders").selected(*is_on));
    *is_on ^= button.on_hover_text("Outline every collider, as it is simulated").clicked();
    ui.separator();
}

fn show_history(ui: &mut Ui, world: &mut World, history: &mut History, requests: &mut Requests) {
    // A text box has an undo of its own.
    let typing = ui.ctx().text_edit_focused();
    let [shift_undo, redo, undo] = [SHIFT_UNDO, REDO, UNDO]
        .map(|shortcut| !typing && ui.input_mut(|input| input.consume_shortcut(&shortcut)));
    let buttons = [("Undo", Direction::Undo, undo), ("Redo", Direction::Redo, redo || shift_undo)];
    for (label, direction, is_typed) in buttons {
        if ui.add_enabled(history.can_step(direction), Button::new(label)).clicked() || is_typed {
            requests.report(history.step(world, direction));
        }
    }
}
