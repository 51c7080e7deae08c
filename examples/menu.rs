//! A health bar and a pause menu. Click to lose health, and press Escape to pause.

use ignifx::prelude::*;

#[script(update_when_paused)]
struct Hud {
    #[init(1.0)]
    health: f32,
}

#[script]
impl Hud {
    fn update(&mut self, cx: &mut Ctx, dt: f32) {
        // A click on the menu is the menu's: it never shows up as `fire`.
        let damage = if cx.input().pressed("fire") { 0.2 } else { 0.0 };
        self.health = (self.health - damage + 0.05 * dt).clamp(0.0, 1.0);
        if cx.input().pressed(Key::Escape) {
            cx.time_mut().pause();
        }

        let bar = egui::Area::new(egui::Id::unique("health")).fixed_pos([16.0, 16.0]);
        bar.interactable(false).show(&cx.ui(), |ui| {
            ui.add(egui::ProgressBar::new(self.health).desired_width(240.0).text("Health"));
        });
        if cx.time().is_paused() {
            egui::Modal::new(egui::Id::unique("pause")).show(&cx.ui(), |ui| {
                ui.heading("Paused");
                if ui.button("Resume").clicked() {
                    cx.time_mut().resume();
                }
                if ui.button("Quit").clicked() {
                    cx.quit();
                }
            });
        }
    }
}

fn main() -> std::process::ExitCode {
    let setup = |world: &mut World| {
        let hud = world.spawn("Hud");
        world.add(hud, Hud::default()).map(drop)
    };
    App::builder().setup(setup).run_cli()
}
