//! Plays the game, with injected keys and from its recording.

use hourglass::{Ending, Hud, Paused, Player, Playing, Timeless, Title};
use ignifx::prelude::*;

use crate::{demo, run};

fn tap(app: &mut App, key: Key) {
    app.world_mut().input_mut().tap(key);
    run(app, 3);
}

fn hold(app: &mut App, key: Key, frames: u64) {
    app.world_mut().input_mut().press(key);
    run(app, frames);
    app.world_mut().input_mut().release(key);
    run(app, 3);
}

fn in_the_temple(game: AppBuilder) -> App {
    let mut app = game.strict().build().unwrap();
    run(&mut app, 2);
    assert!(app.world().is_in_state::<Title>() && shows(&app, "Press Enter"));
    tap(&mut app, Key::Enter);
    assert!(app.world().is_in_state::<Playing>());
    app
}

fn thief(app: &App) -> Vec3 {
    app.world().world_position(app.world().single_entity::<Player>().unwrap()).unwrap()
}

fn teleport(app: &mut App, to: Vec3) {
    let thief = app.world().single_entity::<Player>().unwrap();
    app.world_mut().pose_mut(thief).unwrap().set_position(to);
}

fn shows(app: &App, words: &str) -> bool {
    let world = app.world();
    world.ui_texts().iter().any(|it| it.text.contains(words))
        || world
            .query::<HudText>()
            .any(|(at, it)| world.is_active_in_hierarchy(at) && it.text.contains(words))
}

#[test]
fn the_demo_wins_with_far_more_error_than_another_machines_floats_would_bring() {
    let mut app = demo();
    while app.replay_frames_left() > 0 {
        if app.replay_frames_left().is_multiple_of(100) && app.world().is_in_state::<Playing>() {
            let nudged = thief(&app) + Vec3::new(1e-4, 0.0, -1e-4);
            teleport(&mut app, nudged);
        }
        run(&mut app, 1);
    }
    assert!(app.world().single::<Ending>().unwrap().is_won);
}

#[test]
fn a_fall_is_undone_for_sand_and_with_none_left_the_game_is_lost() {
    let mut app = in_the_temple(hourglass::app());
    hold(&mut app, Key::S, 45);
    assert!(app.world().single::<Player>().unwrap().is_down && shows(&app, "Hold R"));
    tap(&mut app, Key::F5);
    assert!(shows(&app, "Rewind first"));
    hold(&mut app, Key::R, 30);
    assert!(!app.world().single::<Player>().unwrap().is_down && thief(&app).y > -0.1);
    assert!(shows(&app, "5.0 s of sand"));

    app.world_mut().single_mut::<Player>().unwrap().sand = 1.0;
    hold(&mut app, Key::S, 45);
    assert!(!app.world().single::<Ending>().unwrap().is_won && shows(&app, "Out of time"));
}

#[test]
fn a_gate_needs_its_key_and_a_key_outlasts_a_rewind() {
    let mut app = in_the_temple(hourglass::app());
    let at_the_gate = Vec3::new(-3.5, 0.1, 24.0);
    teleport(&mut app, at_the_gate);
    hold(&mut app, Key::W, 20);
    assert!(thief(&app).z < 25.4);

    let key = app.world().find_by_name("Key 1");
    let by_the_key = app.world().world_position(key).unwrap();
    teleport(&mut app, by_the_key);
    run(&mut app, 3);
    hold(&mut app, Key::R, 30);
    assert!(thief(&app).z < 0.0 && app.world().find_by_name("Key 1").is_none());
    assert!(app.world().resource::<Timeless>().keys.contains(&1));

    teleport(&mut app, at_the_gate);
    hold(&mut app, Key::W, 22);
    assert!(thief(&app).z > 25.6);
}

#[test]
fn pausing_holds_the_game_and_no_rewind_leads_into_the_menu_or_the_title() {
    let mut app = in_the_temple(hourglass::app());
    let start = thief(&app);
    app.world_mut().input_mut().press(Key::W);
    run(&mut app, 5);
    tap(&mut app, Key::Escape);
    let held = thief(&app);
    run(&mut app, 5);
    assert!(app.world().is_in_state::<Paused>() && thief(&app) == held);
    tap(&mut app, Key::Escape);
    assert!(thief(&app).z > held.z);

    app.world_mut().input_mut().release(Key::W).press(Key::R);
    for _ in 0..20 {
        run(&mut app, 1);
        assert!(app.world().is_in_state::<Playing>());
    }
    assert!(thief(&app).distance(start) < 0.1);
}

#[test]
fn f5_and_f9_come_back_to_the_middle_of_the_cutscene() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = in_the_temple(hourglass::app().save_folder(folder.path()));
    let caption = |app: &App| app.world().single::<Hud>().unwrap().words.clone();
    tap(&mut app, Key::F9);
    assert!(shows(&app, "quick.save"), "a missing save is explained");

    teleport(&mut app, Vec3::new(0.0, 0.1, 117.0));
    run(&mut app, 90);
    tap(&mut app, Key::F5);
    let half_a_line = caption(&app);
    assert!(
        shows(&app, "Saved") && half_a_line.starts_with("So.") && !half_a_line.ends_with("sand.")
    );
    run(&mut app, 90);
    let later = caption(&app);

    tap(&mut app, Key::F9);
    assert!(shows(&app, "Loaded") && caption(&app) == half_a_line);
    run(&mut app, 90);
    assert!(later.starts_with("I have") && caption(&app) == later);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_drawn_game_can_be_given_up_and_begun_afresh() {
    let mut app = in_the_temple(hourglass::app().offscreen(320, 180));
    assert!(app.world().render_stats().visible > 30);
    hold(&mut app, Key::R, 3);
    for key in [Key::Escape, Key::Q, Key::Enter, Key::Enter] {
        tap(&mut app, key);
    }
    assert!(app.world().is_in_state::<Playing>() && !app.time().is_paused());
    assert!(shows(&app, "6.0 s of sand") && !app.world().quit_requested());
}
