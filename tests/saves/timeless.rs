//! What a game keeps out of the reach of its own rewinding.

use ignifx::prelude::*;
use ignifx_tests::run;

#[resource(survives_rewind)]
struct Meter {
    used: u32,
}

#[resource]
struct Score {
    points: u32,
}

fn game() -> App {
    let count = |world: &mut World, _: f32| {
        world.resource_mut::<Meter>().used += 1;
        world.resource_mut::<Score>().points += 1;
    };
    App::builder().keep_history(1.0).system(Phase::Update, count).strict().build().unwrap()
}

fn counts(app: &App) -> (u32, u32) {
    (app.world().resource::<Meter>().used, app.world().resource::<Score>().points)
}

fn rewind_as_the_game(app: &mut App, frames: usize) {
    app.world_mut().rewind(frames);
    run(app, 1);
}

#[test]
fn a_resource_survives_the_games_rewind_even_to_before_it_was_made() {
    let mut app = game();
    run(&mut app, 10);
    rewind_as_the_game(&mut app, 4);
    assert_eq!(counts(&app), (11, 7));
    rewind_as_the_game(&mut app, 100);
    assert_eq!(counts(&app), (12, 1));
}

#[test]
fn it_is_still_saved_restored_hashed_and_rolled_back_by_the_host() {
    let mut app = game();
    run(&mut app, 5);
    let (snapshot, bytes) = (app.snapshot().unwrap(), app.save_to_bytes().unwrap());
    let hash = app.state_hash().unwrap();
    app.world_mut().resource_mut::<Meter>().used = 99;
    assert_ne!(app.state_hash().unwrap(), hash);

    app.restore(&snapshot).unwrap();
    assert_eq!(counts(&app), (5, 5));
    app.rewind(2).unwrap();
    assert_eq!(counts(&app), (3, 3));
    let mut other = game();
    other.load_from_bytes(&bytes, Default::default()).unwrap();
    assert_eq!(counts(&other), (5, 5));
}

#[test]
fn no_rewind_goes_back_past_a_clearing_of_the_history() {
    let mut app = game();
    run(&mut app, 10);
    app.world_mut().clear_history();
    run(&mut app, 3);
    assert_eq!(app.rewind(100).unwrap(), 3);
    assert_eq!(counts(&app), (10, 10));
}

#[script]
struct Regret;

#[script]
impl Regret {
    fn update(&mut self, cx: &mut Ctx) {
        if cx.resource::<Meter>().used == 10 {
            cx.rewind(cx.history_len() / 2);
        }
    }
}

#[test]
fn a_script_can_work_out_how_far_to_rewind_within_the_call() {
    let mut app = game();
    let owner = app.world_mut().spawn("Owner");
    app.world_mut().add(owner, Regret).unwrap();
    run(&mut app, 11);
    assert_eq!(counts(&app), (11, 5));
}
