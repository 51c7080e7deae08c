//! What is laid over the game. Its looks are in `assets/screens/hud.prefab.json`.

use ignifx::prelude::*;

use crate::player::Player;
use crate::rewind::{Timeless, sand_left};

pub const GOLD: Color = Color::rgb(1.0, 0.8, 0.3);
pub const JADE: Color = Color::rgb(0.3, 1.0, 0.7);
/// The seconds of sand that fill the bar.
const FULL_PURSE: f32 = 15.0;

/// Shows the sand, the keys and the caption, and colours the screen when time is not itself.
#[script(type_id = "hourglass/Hud", update_when_paused)]
pub struct Hud {
    #[field]
    purse: EntityRef,
    #[field]
    sand_bar: ComponentRef<HudPanel>,
    #[field]
    sand_label: ComponentRef<HudText>,
    #[field]
    keys: Vec<ComponentRef<HudPanel>>,
    #[field]
    caption: ComponentRef<HudText>,
    #[field]
    letterbox: EntityRef,
    #[field]
    when_rewinding: EntityRef,
    #[field]
    when_down: EntityRef,
    /// What a sign or the Warden is saying.
    pub words: String,
}

#[script]
impl Hud {
    fn late_update(&mut self, cx: &mut Ctx) -> Result {
        let &Player { is_down, is_watching, .. } = cx.single()?;
        let (sand, is_rewinding) = (sand_left(cx)?, cx.resource::<Timeless>().is_rewinding);
        cx.set_active(self.purse, !is_watching)?;
        cx.set_active(self.letterbox, is_watching)?;
        cx.set_active(self.when_rewinding, is_rewinding)?;
        cx.set_active(self.when_down, is_down && !is_rewinding && sand > 0.0)?;

        self.sand_bar.require(cx)?.fill = sand / FULL_PURSE;
        self.sand_label.require(cx)?.text = format!("{sand:.1} s of sand");
        self.caption.require(cx)?.text.clone_from(&self.words);
        for (key, number) in self.keys.iter().zip(1..) {
            let is_found = cx.resource::<Timeless>().keys.contains(&number);
            key.require(cx)?.color.a = if is_found { 1.0 } else { 0.12 };
        }
        Ok(())
    }
}

/// Shows a line for this frame. It is game UI and not an entity, so no save or load touches it.
pub fn notice(screen: &egui::Context, text: &str) {
    let area =
        egui::Area::new(egui::Id::unique("notice")).anchor(egui::Align2::CENTER_TOP, [0.0, 24.0]);
    area.interactable(false).show(screen, |ui| {
        let text = egui::RichText::new(text).size(26.0).color(Color::WHITE);
        egui::Frame::popup(ui.style()).show(ui, |ui| ui.add(egui::Label::new(text).extend()));
    });
}
