use ignifx::prelude::egui::{Align2, Rect, pos2, vec2};
use ignifx::prelude::*;

use crate::canvas::{Canvas, GOLD, JADE, SHADE};
use crate::player::Player;
use crate::rewind::{Timeless, sand_left};

/// What a sign or the Warden is saying.
#[resource]
pub struct Caption {
    /// Empty for nothing.
    pub text: String,
}

/// Shows the sand, the keys and the caption, and colours the screen when time is not itself.
#[script(type_id = "hourglass/Hud", update_when_paused)]
pub struct Hud;

#[script]
impl Hud {
    fn awake(&mut self, cx: &mut Ctx) {
        *cx.resource_mut() = Caption::default();
    }

    fn late_update(&mut self, cx: &mut Ctx) -> Result {
        let canvas = Canvas::new(cx);
        let (player, timeless) = (cx.single::<Player>()?, cx.resource::<Timeless>());
        let mut caption = cx.resource::<Caption>().text.as_str();
        if timeless.is_rewinding {
            canvas.wash(Color::rgba(0.1, 0.5, 0.9, 0.3));
            canvas.text(Align2::RIGHT_TOP, [-30.0, 20.0], 44.0, Color::WHITE, "« Rewinding");
        } else if player.is_down {
            canvas.wash(Color::rgba(0.5, 0.0, 0.1, 0.4));
            caption = "That never happened. Hold R to turn back time.";
        }

        if player.is_watching {
            let (top, bottom) = (canvas.screen.with_max_y(90.0), canvas.screen.max.y - 90.0);
            canvas.painter.rect_filled(top, 0, Color::BLACK);
            canvas.painter.rect_filled(canvas.screen.with_min_y(bottom), 0, Color::BLACK);
        } else {
            draw_purse(&canvas, sand_left(cx)?, timeless);
        }
        if !caption.is_empty() {
            canvas.caption(caption);
        }
        Ok(())
    }
}

fn draw_purse(canvas: &Canvas, sand: f32, timeless: &Timeless) {
    let painter = &canvas.painter;
    painter.rect_filled(Rect::from_min_size(pos2(20.0, 20.0), vec2(330.0, 84.0)), 12, SHADE);
    let bar = Rect::from_min_size(pos2(34.0, 32.0), vec2(302.0, 18.0));
    painter.rect_filled(bar, 9, Color::WHITE.with_alpha(0.1));
    painter.rect_filled(bar.split_left_right_at_fraction((sand / 15.0).min(1.0)).0, 9, GOLD);
    canvas.text(Align2::LEFT_TOP, [34.0, 62.0], 24.0, GOLD, &format!("{sand:.1} s of sand"));
    for number in 1..=4 {
        let color = if timeless.keys.contains(&number) { JADE } else { JADE.with_alpha(0.12) };
        painter.circle_filled(pos2(206.0 + 30.0 * number as f32, 77.0), 10.0, color);
    }
}
