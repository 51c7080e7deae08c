//! Plays the game, with injected input and as a program.

use harvest::{Match, Paused, Title};
use ignifx::prelude::*;

fn run(app: &mut App, frames: u32) {
    (0..frames).for_each(|_| app.step(1.0 / 60.0).unwrap());
}

fn tap(app: &mut App, key: Key) {
    app.world_mut().input_mut().tap(key);
    run(app, 5);
}

fn click(app: &mut App, label: &str) {
    let button = app.world().ui_texts().into_iter().find(|it| it.text == label).expect(label);
    app.world_mut().input_mut().click(button.center);
    run(app, 5);
}

fn player(app: &App) -> Vec3 {
    app.world().world_position(app.world().find_by_name("Hare")).unwrap()
}

#[test]
fn keys_steer_the_player_and_the_pause_menu_holds_resumes_restarts_and_quits() {
    let mut app = harvest::app().strict().build().unwrap();
    app.world_mut().input_mut().press(Key::S);
    run(&mut app, 5);
    let start = player(&app);
    run(&mut app, 30);
    assert!(player(&app).abs_diff_eq(start - Vec3::Z * 3.0, 1e-3), "{}", player(&app));

    tap(&mut app, Key::Escape);
    assert!(app.world().is_in_state::<Paused>());
    let held = player(&app);
    run(&mut app, 10);
    assert_eq!(player(&app), held);
    click(&mut app, "Resume");
    assert!(player(&app).z < held.z);

    app.world_mut().input_mut().release(Key::S);
    tap(&mut app, Key::Escape);
    click(&mut app, "Restart");
    assert!(app.world().is_in_state::<Match>());
    assert!(player(&app).distance(start) < 1.5);

    tap(&mut app, Key::Escape);
    click(&mut app, "Quit");
    assert!(app.world().quit_requested());
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_drawn_game_waits_at_its_title_and_plays_again_after_a_win() {
    let mut app = harvest::app().offscreen(640, 360).strict().build().unwrap();
    run(&mut app, 10);
    assert!(app.world().is_in_state::<Title>());
    assert!(app.world().render_stats().visible > 50, "the island is behind it");
    tap(&mut app, Key::Enter);
    assert!(app.world().is_in_state::<Match>());

    for shown in [true, false] {
        let found = (0..600).any(|_| {
            app.step(0.1).unwrap();
            app.world().query::<HudText>().any(|(_, it)| it.text.ends_with("wins!")) == shown
        });
        assert!(found && !app.world().quit_requested());
    }
}

#[test]
fn headless_it_plays_one_match_and_names_the_winner() {
    for scene in [&[][..], &["arena.scene.json"]] {
        let mut game = std::process::Command::new(env!("CARGO_BIN_EXE_harvest"));
        let output = game.args(scene).args(["--headless", "--frames", "6000"]).output().unwrap();
        let stdout = String::from_utf8_lossy(&output.stdout);
        assert!(output.status.success(), "{output:?}");
        assert_eq!(stdout.matches("First team").count(), 1, "{stdout}");
        assert!(stdout.lines().last().is_some_and(|line| line.contains(" wins, ")), "{stdout}");
    }
}
