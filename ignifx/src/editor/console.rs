//! The panel of errors, coroutines and time per script type.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use egui::{Align, Grid, Label, Layout, ProgressBar, RichText, ScrollArea, Ui};

use super::session::Requests;
use super::style;
use crate::{Entity, Failure, ScriptTime, World};

/// The most errors that are kept, and the most coroutines that are listed.
const MAX_ROWS: usize = 200;

/// How many frames the times are averaged over.
const FRAMES_PER_SAMPLE: u32 = 30;

pub(super) type SharedErrors = Rc<RefCell<Errors>>;

/// The latest failures, oldest first, kept while the inspector is closed too.
#[derive(Default)]
pub(super) struct Errors(VecDeque<LoggedError>);

struct LoggedError {
    text: String,
    entity: Option<Entity>,
    count: u64,
}

impl Errors {
    pub fn record(&mut self, failure: &Failure) {
        let text = failure.to_string();
        if let Some(entry) = self.0.iter_mut().rfind(|entry| entry.text == text) {
            entry.count += 1;
            entry.entity = failure.entity;
            return;
        }
        if self.0.len() == MAX_ROWS {
            self.0.pop_front();
        }
        self.0.push_back(LoggedError { text, entity: failure.entity, count: 1 });
    }
}

#[derive(Clone, Copy, Default, PartialEq, Hash, Debug)]
enum Tab {
    #[default]
    Errors,
    Coroutines,
    Scripts,
}

#[derive(Default)]
pub(super) struct Console {
    errors: SharedErrors,
    tab: Tab,
    only_selected: bool,
    /// The frames that have been timed since `times` was taken, if the profiler is ours.
    timed_frames: Option<u32>,
    times: Vec<ScriptTime>,
}

impl Console {
    pub fn new(errors: SharedErrors) -> Self {
        Self { errors, ..Self::default() }
    }

    pub fn show(&mut self, ui: &mut Ui, world: &mut World, requests: &mut Requests) {
        ui.horizontal(|ui| self.show_tabs(ui));
        if self.tab == Tab::Scripts {
            self.sample(world);
        } else {
            self.stop_profiling(world);
        }
        let area =
            ScrollArea::vertical().id_salt(self.tab).auto_shrink(false).min_scrolled_height(0.0);
        let only = requests.selected.filter(|_| self.only_selected);
        area.show(ui, |ui| match self.tab {
            Tab::Errors => self.show_errors(ui, world, requests),
            Tab::Coroutines => show_coroutines(ui, world, only, requests),
            Tab::Scripts => self.show_times(ui),
        });
    }

    pub fn stop_profiling(&mut self, world: &mut World) {
        if self.timed_frames.take().is_some() {
            world.set_profiling(false);
            self.times.clear();
        }
    }

    fn show_tabs(&mut self, ui: &mut Ui) {
        let errors = match self.errors.borrow().0.len() {
            0 => RichText::new("Errors"),
            count if self.tab == Tab::Errors => RichText::new(format!("Errors ({count})")),
            count => RichText::new(format!("Errors ({count})")).color(style::ERROR),
        };
        ui.selectable_value(&mut self.tab, Tab::Errors, errors);
        ui.selectable_value(&mut self.tab, Tab::Coroutines, "Coroutines");
        ui.selectable_value(&mut self.tab, Tab::Scripts, "Script times");
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| match self.tab {
            Tab::Errors if ui.button("Clear").clicked() => self.errors.borrow_mut().0.clear(),
            Tab::Coroutines => _ = ui.checkbox(&mut self.only_selected, "Only the selection"),
            _ => {}
        });
    }

    fn show_errors(&self, ui: &mut Ui, world: &World, requests: &mut Requests) {
        let errors = self.errors.borrow();
        if errors.0.is_empty() {
            ui.weak("Nothing has failed.");
        }
        for entry in errors.0.iter().rev() {
            ui.horizontal_top(|ui| {
                entity_link(ui, world, entry.entity, requests);
                if entry.count > 1 {
                    ui.weak(format!("{} times", entry.count));
                }
                let text = Label::new(RichText::new(&entry.text).color(style::ERROR));
                let response = ui.add(text.wrap().sense(egui::Sense::CLICK));
                if response.on_hover_text("Click to copy").clicked() {
                    ui.ctx().copy_text(entry.text.clone());
                }
            });
        }
    }

    fn sample(&mut self, world: &mut World) {
        let frames = self.timed_frames.map_or(0, |frames| frames + 1);
        self.timed_frames = Some(frames % FRAMES_PER_SAMPLE);
        match frames {
            0 => world.set_profiling(true),
            FRAMES_PER_SAMPLE => self.times = world.take_script_times(),
            _ => {}
        }
    }

    fn show_times(&self, ui: &mut Ui) {
        if self.times.is_empty() {
            ui.weak("No script has been timed yet.");
            return;
        }
        let all: Duration = self.times.iter().map(ScriptTime::total).sum();
        let per_frame =
            |time: Duration| format!("{:.3}", (time / FRAMES_PER_SAMPLE).as_secs_f64() * 1e3);
        let headings =
            ["Script", "ms per frame", "fixed_update", "update", "late_update", "Calls", ""];
        table(ui, &headings, |ui| {
            for time in &self.times {
                ui.label(time.script.name);
                for part in [time.total(), time.fixed_update, time.update, time.late_update] {
                    ui.monospace(per_frame(part));
                }
                let calls = time.calls as f64 / f64::from(FRAMES_PER_SAMPLE);
                ui.monospace(calls.round().to_string());
                let share = time.total().div_duration_f32(all.max(Duration::from_nanos(1)));
                let bar = ProgressBar::new(share).desired_width(110.0).desired_height(6.0);
                ui.add(bar.fill(style::ACCENT));
                ui.end_row();
            }
        });
    }
}

fn show_coroutines(ui: &mut Ui, world: &World, only: Option<Entity>, requests: &mut Requests) {
    let all =
        world.running_coroutines().map(|it| (it.script.and_then(|it| world.entity_of(it)), it));
    let mut listed = all.filter(|(entity, _)| only.is_none() || *entity == only).peekable();
    if listed.peek().is_none() {
        ui.weak("No coroutine is running.");
        return;
    }
    table(ui, &["Entity", "Script", "Waiting at", ""], |ui| {
        for (entity, coroutine) in listed.by_ref().take(MAX_ROWS) {
            if !entity_link(ui, world, entity, requests) {
                ui.weak("The app");
            }
            ui.label(coroutine.script.and_then(|it| world.type_info(it)).map_or("", |it| it.name));
            let inner = coroutine.inner.iter().map(|site| format!("\n  in {site}"));
            ui.label(coroutine.site.to_string() + &inner.collect::<String>());
            ui.weak(if coroutine.is_paused { "paused" } else { "" });
            ui.end_row();
        }
    });
    if listed.next().is_some() {
        ui.weak(format!("These are the first {MAX_ROWS}."));
    }
}

fn table(ui: &mut Ui, headings: &[&str], rows: impl FnOnce(&mut Ui)) {
    Grid::new(headings).striped(true).spacing([18.0, 1.0]).min_row_height(18.0).show(ui, |ui| {
        headings.iter().for_each(|&heading| _ = ui.weak(heading));
        ui.end_row();
        rows(ui);
    });
}

/// A link that selects the entity. Returns whether there is one to link to.
fn entity_link(
    ui: &mut Ui,
    world: &World,
    entity: Option<Entity>,
    requests: &mut Requests,
) -> bool {
    let Some(name) = world.name(entity) else { return false };
    if ui.link(name).clicked() {
        requests.select = Some(entity);
    }
    true
}
