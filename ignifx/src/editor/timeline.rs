//! Scrubbing through the world's history.

use egui::{Button, Slider, Ui};

use crate::{World, host};

const SECONDS_KEPT: f32 = 10.0;

/// The width that the text after the slider needs.
const CAPTION_WIDTH: f32 = 210.0;

/// `is_own` says whether the inspector turned the history on. The game may rely on one that it keeps.
pub(super) fn show(ui: &mut Ui, world: &mut World, is_own: &mut bool) {
    ui.horizontal(|ui| {
        let frames = host::history_frames(world).map(|it| it.map_err(str::to_owned));
        let is_on = frames.is_some();
        let switch = ui.add_enabled(!is_on || *is_own, Button::new("History").selected(is_on));
        if switch.on_hover_text("Keep the last frames, to go back to").clicked() {
            *is_own = !is_on;
            return host::keep_host_history(world, if is_on { 0.0 } else { SECONDS_KEPT });
        }
        match frames {
            Some(Err(reason)) => {
                let text = egui::RichText::new(reason).color(super::style::ERROR);
                ui.add(egui::Label::new(text).truncate());
            }
            Some(Ok(frames)) if !frames.is_empty() => show_slider(ui, world, &frames),
            _ => _ = ui.weak("No frames are kept"),
        }
    });
}

fn show_slider(ui: &mut Ui, world: &mut World, frames: &[u64]) {
    let (now, last) = (world.history_len(), frames.len() - 1);
    let mut wanted = now;
    if ui.add_enabled(now > 0, Button::new("Back")).on_hover_text("One frame back").clicked() {
        wanted -= 1;
    }
    if ui.add_enabled(now < last, Button::new("Ahead")).on_hover_text("One frame on").clicked() {
        wanted += 1;
    }
    ui.spacing_mut().slider_width = (ui.available_width() - CAPTION_WIDTH).max(60.0);
    let slider = Slider::new(&mut wanted, 0..=last).show_value(false).smart_aim(false);
    let is_held = ui.add(slider.trailing_fill(true)).is_pointer_button_down_on();
    let frame = frames[wanted];
    ui.weak(match last - wanted {
        0 => format!("frame {frame}, the newest"),
        back => format!("frame {frame}, {back} back"),
    });
    if wanted != now || is_held && !world.time().is_paused() {
        host::show_history_frame(world, wanted);
    }
}
