use std::path::PathBuf;

use ignifx::prelude::*;
use ignifx::snapshot::{GameLoaded, GameSaved, LoadFailed, SaveFailed};

use crate::hud::notice;
use crate::player::Player;

/// Where the quick save is kept, and what last happened to it. Loading leaves this alone.
#[resource(survives_restore)]
pub struct SaveSlot {
    /// The file.
    #[init("hourglass.save".into())]
    pub path: PathBuf,
    news: String,
    seconds_to_show: f32,
}

/// F5 saves the game and F9 loads it, at any moment.
#[system(update_when_paused)]
pub struct QuickSave;

#[system]
impl QuickSave {
    fn on_init(&mut self, cx: &mut Ctx) {
        self.subscribe(cx, Self::on_saved);
        self.subscribe(cx, Self::on_loaded);
        self.subscribe(cx, Self::on_save_failed);
        self.subscribe(cx, Self::on_load_failed);
    }

    fn update(&mut self, cx: &mut Ctx) {
        // A save has no history to rewind through, so one of a thief who is down would be a trap.
        let is_down = cx.single::<Player>().is_ok_and(|it| it.is_down);
        if cx.input().pressed(Key::F5) && is_down {
            announce(cx, "Rewind first");
        } else if cx.input().pressed(Key::F5) {
            cx.save_game(cx.resource::<SaveSlot>().path.clone());
        } else if cx.input().pressed(Key::F9) {
            cx.load_game(cx.resource::<SaveSlot>().path.clone());
        }
        cx.resource_mut::<SaveSlot>().seconds_to_show -= cx.time().unscaled_delta_time();
        if cx.resource::<SaveSlot>().seconds_to_show > 0.0 {
            notice(&cx.ui(), &cx.resource::<SaveSlot>().news);
        }
    }

    fn on_saved(&mut self, cx: &mut Ctx, _: &GameSaved) {
        announce(cx, "Saved");
    }

    fn on_loaded(&mut self, cx: &mut Ctx, _: &GameLoaded) {
        announce(cx, "Loaded");
    }

    fn on_save_failed(&mut self, cx: &mut Ctx, failure: &SaveFailed) {
        announce(cx, failure.error.message());
    }

    fn on_load_failed(&mut self, cx: &mut Ctx, failure: &LoadFailed) {
        announce(cx, failure.error.message());
    }
}

fn announce(world: &mut World, news: &str) {
    let slot = world.resource_mut::<SaveSlot>();
    (slot.news, slot.seconds_to_show) = (news.into(), 2.0);
}
