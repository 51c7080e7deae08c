//! The game's screens: a match, with a title or a pause menu over it.

use ignifx::prelude::*;

#[application]
pub struct Harvest;

#[application]
impl Harvest {
    fn push_initial_state(&mut self, cx: &mut Ctx) {
        cx.push_state(Match { needs_title: !cx.is_headless() });
    }
}

/// The arena, in play.
#[state(visible_when_covered)]
pub struct Match {
    needs_title: bool,
}

#[state]
impl Match {
    fn on_init(&mut self, cx: &mut Ctx) -> Result {
        cx.load_scene(crate::ARENA).map(drop)
    }

    fn update(&mut self, cx: &mut Ctx) {
        // One frame runs first, so that the island behind the title has its trees.
        if std::mem::take(&mut self.needs_title) {
            cx.push_state(Title::default());
        } else if cx.input().pressed(Key::Escape) {
            cx.push_state(Paused);
        }
    }
}

/// Waits for the player. If none comes, the gatherers start by themselves.
#[state]
pub struct Title {
    waited: f32,
}

#[state]
impl Title {
    fn update(&mut self, cx: &mut Ctx, dt: f32) {
        self.waited += dt;
        let choice = menu(cx, "Harvest", &["Play", "Quit"]);
        if choice == Some("Quit") {
            cx.quit();
        } else if choice.is_some() || cx.input().pressed(Key::Enter) || self.waited > 10.0 {
            cx.pop_state();
        }
    }
}

/// Holds the match still.
#[state]
pub struct Paused;

#[state]
impl Paused {
    fn update(&mut self, cx: &mut Ctx) {
        let escape = cx.input().pressed(Key::Escape).then_some("Resume");
        match menu(cx, "Paused", &["Resume", "Restart", "Quit"]).or(escape) {
            Some("Resume") => cx.pop_state(),
            Some("Restart") => {
                cx.pop_state();
                cx.change_state(Match::default());
            }
            Some(_) => cx.quit(),
            None => {}
        }
    }
}

/// Draws a column of buttons in the middle of the screen, and says which one was clicked.
fn menu(cx: &mut Ctx, heading: &str, buttons: &[&'static str]) -> Option<&'static str> {
    use egui::{Align2, Button, Color32, Frame, RichText};

    let panel =
        Frame::new().fill(Color32::from_black_alpha(200)).corner_radius(18).inner_margin(32);
    let area = egui::Area::new(egui::Id::unique(heading)).anchor(Align2::CENTER_CENTER, [0.0, 0.0]);
    let mut clicked = None;
    area.show(&cx.ui(), |ui| {
        panel.show(ui, |ui| {
            ui.set_width(260.0);
            ui.spacing_mut().item_spacing.y = 14.0;
            ui.spacing_mut().button_padding.y = 10.0;
            ui.vertical_centered_justified(|ui| {
                ui.label(RichText::new(heading).size(64.0).color(Color32::from_rgb(255, 168, 46)));
                for &label in buttons {
                    let text = RichText::new(label).size(26.0).color(Color32::WHITE);
                    if ui.add(Button::new(text).corner_radius(8)).clicked() {
                        clicked = Some(label);
                    }
                }
            });
        });
    });
    clicked
}
