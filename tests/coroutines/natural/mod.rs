//! Small games, model-written in the manner of Unity and Godot tutorials without a look at the
//! macros' restrictions. `card_dealer`, `poison_ticks`, `roll_call` and `turn_battle` have the fix
//! that their compile error gave.

// They are as a newcomer writes them.
#![allow(clippy::all, clippy::pedantic, unused)]

use std::cell::RefCell;

use ignifx::prelude::*;

use crate::saving::exactly::{continues_exactly, reloaded, step};

const FRAMES: usize = 24;

thread_local!(static PRINTED: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });

macro_rules! println {
    ($($format:tt)*) => {{
        let line = format!($($format)*);
        super::PRINTED.with_borrow_mut(|printed| printed.push(line));
    }};
}

mod achievement_events;
mod astar_steps;
mod boss_phases;
mod bullet_rings;
mod card_dealer;
mod chain_lightning;
mod chunk_loader;
mod crafting_queue;
mod cutscene_steps;
mod dash_stamina;
mod door_tween_finished;
mod fishing_game;
mod flood_fill;
mod gun_reload;
mod health_bar_signal;
mod match_three;
mod maze_carver;
mod menu_stagger;
mod npc_dialogue;
mod patrol_route;
mod poison_ticks;
mod roll_call;
mod round_manager;
mod score_tally;
mod simon_says;
mod speed_powerup;
mod tower_targeting;
mod traffic_light;
mod turn_battle;
mod typewriter;

fn check(setup: fn(&mut World)) {
    let game = || {
        App::builder().strict().setup(move |world| {
            setup(world);
            world.time_mut().set_time_scale(5.0)
        })
    };
    let printed = |is_reloaded: bool| {
        let (mut app, mut lines) = (game().build().unwrap(), Vec::new());
        for _ in 0..FRAMES {
            PRINTED.take();
            step(&mut app);
            lines.push(PRINTED.take());
            if is_reloaded {
                app = reloaded(&mut app, game());
            }
        }
        lines
    };
    let straight = printed(false);
    assert!(straight[1..].iter().any(|lines| !lines.is_empty()), "it prints nothing after a load");
    assert_eq!(printed(true), straight);
    continues_exactly(game, FRAMES);
}

macro_rules! saves_and_continues {
    ($($game:ident)*) => {$(
        #[test]
        fn $game() {
            check($game::setup);
        }
    )*};
}

saves_and_continues! {
    achievement_events astar_steps boss_phases bullet_rings card_dealer chain_lightning chunk_loader
    crafting_queue cutscene_steps dash_stamina door_tween_finished fishing_game flood_fill
    gun_reload health_bar_signal match_three maze_carver menu_stagger npc_dialogue patrol_route
    poison_ticks roll_call round_manager score_tally simon_says speed_powerup tower_targeting
    traffic_light turn_battle typewriter
}
