use ignifx::prelude::*;

use crate::hud::notice;
use crate::player::Player;

const FILE: &str = "quick.save";

/// What last happened to the quick save. Loading leaves this alone.
#[resource(survives_restore)]
struct News {
    text: String,
    seconds_to_show: f32,
}

/// F5 saves the game and F9 loads it, at any moment.
#[game_system(update_when_paused)]
pub struct QuickSave;

#[game_system]
impl QuickSave {
    fn on_init(&mut self, cx: &mut Ctx) {
        self.subscribe(cx, Self::on_save_event);
    }

    fn update(&mut self, cx: &mut Ctx) {
        // To be quick, the save has no history, so one of a thief who is down would be a trap.
        let is_down = cx.single::<Player>().is_ok_and(|it| it.is_down);
        if cx.input().pressed(Key::F5) && is_down {
            announce(cx, "Rewind first");
        } else if cx.input().pressed(Key::F5) {
            cx.save_game(FILE);
        } else if cx.input().pressed(Key::F9) {
            cx.load_game(FILE);
        }
        cx.resource_mut::<News>().seconds_to_show -= cx.time().unscaled_delta_time();
        if cx.resource::<News>().seconds_to_show > 0.0 {
            notice(&cx.ui(), &cx.resource::<News>().text);
        }
    }

    fn on_save_event(&mut self, cx: &mut Ctx, event: &SaveEvent) {
        announce(cx, event);
    }
}

fn announce(world: &mut World, news: impl ToString) {
    *world.resource_mut() = News { text: news.to_string(), seconds_to_show: 2.0 };
}
