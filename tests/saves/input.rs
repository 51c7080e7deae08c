//! Input comes back with the game, unless it is the player's hands that say what is held.

use ignifx::input::InputEvent;
use ignifx::prelude::*;
use ignifx::replay::Checks;
use ignifx_tests::run;

use crate::{continues_exactly, reloaded};

#[resource]
struct Tally {
    jumps: u32,
    walked: Vec2,
    looked: Vec2,
}

fn count(world: &mut World, dt: f32) {
    let input = world.input().fixed();
    let (jumped, walk, look) = (input.pressed("jump"), input.axis2("move"), input.axis2("look"));
    let tally = world.resource_mut::<Tally>();
    tally.jumps += u32::from(jumped);
    tally.walked += walk * dt;
    tally.looked += look;
}

pub fn played() -> AppBuilder {
    App::builder().strict().system(Phase::FixedUpdate, count).system(Phase::PreRender, play)
}

fn play(world: &mut World, _: f32) {
    let frame = world.time().frame_count();
    let mut input = world.input_mut();
    match frame {
        1 => _ = input.press(Key::D).tap(Key::Space).tap(Key::Space).tap(Key::Space),
        2 => _ = input.send(InputEvent::MouseMoved { x: 3.0, y: 1.0 }),
        4 => input.bindings_mut().set("jump", Key::J),
        5 => _ = input.tap(Key::J).tap(Key::Space).release(Key::D),
        6 => _ = input.bindings_mut().remove("fire"),
        _ => {}
    }
}

#[test]
fn held_keys_owed_presses_and_bindings_continue_exactly() {
    let app = continues_exactly(played, 9);
    let tally = app.world().resource::<Tally>();
    assert_eq!((tally.jumps, tally.looked), (4, Vec2::new(3.0, 1.0)));
    assert!(tally.walked.x > 0.0);
}

#[test]
fn a_restore_that_the_game_asks_for_leaves_the_keys_as_they_are() {
    let mut app = App::headless();
    app.world_mut().input_mut().press(Key::D);
    run(&mut app, 1);
    let walking = app.snapshot().unwrap();
    app.world_mut().input_mut().release(Key::D).press(Key::F9).set_cursor(CursorMode::Hidden);
    run(&mut app, 1);
    app.world_mut().restore(&walking);
    run(&mut app, 1);
    let input = app.world().input();
    assert_eq!((input.axis2("move"), input.cursor()), (Vec2::ZERO, CursorMode::Free));
    assert!(input.held(Key::F9) && !input.pressed(Key::F9));
}

#[test]
fn the_window_is_no_part_of_the_game() {
    let (mut app, mut plain) = (App::headless(), App::headless());
    let start = app.snapshot().unwrap();
    app.world_mut().input_mut().send(InputEvent::Resized { width: 90.0, height: 40.0, scale: 2.0 });
    run(&mut app, 2);
    run(&mut plain, 2);
    assert_eq!(app.state_hash().unwrap(), plain.state_hash().unwrap());
    app.restore(&start).unwrap();
    assert_eq!(app.world().input().screen_size(), Vec2::new(90.0, 40.0));
}

#[test]
fn an_older_save_takes_the_bindings_of_the_newer_build_unless_it_changed_them() {
    let mut app = App::builder().action("duck", Key::C).action("wave", Key::V).build().unwrap();
    app.world_mut().input_mut().bindings_mut().set("wave", Key::B);
    run(&mut app, 1);
    let newer = App::builder().action("duck", Key::X).action("wave", Key::N).action("dash", Key::Z);
    let mut other = reloaded(&mut app, newer);
    other.world_mut().input_mut().press(Key::X).press(Key::B).press(Key::Z);
    run(&mut other, 1);
    assert_eq!(["duck", "wave", "dash"].map(|it| other.world().input().pressed(it)), [true; 3]);
}

fn jumps_with(app: &mut App, key: Key) -> bool {
    app.world_mut().input_mut().tap(key);
    run(app, 1);
    app.world().input().pressed("jump")
}

/// F1 puts jump on J, and gives the player another gamepad.
fn rebinding() -> AppBuilder {
    App::builder().strict().keep_history(9.0).system(Phase::Update, |world: &mut World, _| {
        if world.input().pressed(Key::F1) {
            world.input_mut().bindings_mut().set("jump", Key::J);
            world.input_mut().assign_pad(3);
        }
    })
}

#[test]
fn bindings_stay_the_players_through_loads_and_rewinds() {
    type Back = fn(&mut App, &Snapshot);
    let ways: [(Back, bool); 6] = [
        (|app, _| app.world_mut().load_game("old.save"), true),
        (|app, _| _ = app.load_game("old.save").unwrap(), true),
        (|app, _| app.world_mut().rewind(9), true),
        (|app, old| app.world_mut().restore(old), true),
        // A rollback undoes what frames did, since it runs them again.
        (|app, old| app.restore(old).unwrap(), false),
        (|app, _| _ = app.rewind(9).unwrap(), false),
    ];
    for (way, (go_back, keeps_what_frames_did)) in ways.into_iter().enumerate() {
        for is_in_frame in [true, false] {
            let folder = tempfile::tempdir().unwrap();
            let mut app = rebinding().save_folder(folder.path()).build().unwrap();
            app.save_game("old.save").unwrap();
            let old = app.snapshot().unwrap();
            run(&mut app, 1);
            if is_in_frame {
                app.world_mut().input_mut().tap(Key::F1);
            } else {
                app.world_mut().input_mut().bindings_mut().set("jump", Key::J);
                app.world_mut().input_mut().assign_pad(3);
            }
            run(&mut app, 2);
            go_back(&mut app, &old);
            run(&mut app, 1);
            assert_eq!(app.time().frame_count(), 1);
            let stays = keeps_what_frames_did || !is_in_frame;
            let jumps = [Key::J, Key::Space].map(|key| jumps_with(&mut app, key));
            assert_eq!(jumps, [stays, !stays], "way {way}, in a frame: {is_in_frame}");
            let (pad, button) = (3, PadButton::DpadUp);
            app.world_mut().input_mut().send(InputEvent::PadButton { pad, button, pressed: true });
            run(&mut app, 1);
            assert_eq!(app.world().input().axis2("move") == Vec2::Y, stays);
        }
    }
}

#[test]
fn the_players_settings_beat_what_a_save_had_rebound_even_at_their_defaults() {
    let mut old = App::headless();
    old.world_mut().input_mut().bindings_mut().set("jump", Key::J);
    let merge = |world: &mut World| world.input_mut().bindings_mut().merge(Bindings::standard());
    for builder in [App::builder().setup(merge), App::builder().bindings(0, Bindings::standard())] {
        let mut app = reloaded(&mut old, builder);
        assert_eq!(app.state_hash().unwrap(), old.state_hash().unwrap());
        assert_eq!([Key::J, Key::Space].map(|key| jumps_with(&mut app, key)), [false, true]);
    }
}

#[test]
fn a_replay_has_the_bindings_that_it_was_recorded_with_until_it_is_over() {
    let with_settings = |key: Key| {
        let game = App::builder().system(Phase::FixedUpdate, count);
        game.setup(move |world| world.input_mut().bindings_mut().set("jump", key))
    };
    for from in [0, 2] {
        let mut app = with_settings(Key::J).build().unwrap();
        app.world_mut().input_mut().bindings_mut().remove("fire");
        run(&mut app, from);
        app.start_recording(Checks::Fields).unwrap();
        assert!(jumps_with(&mut app, Key::J));
        run(&mut app, 2);
        let recording = app.stop_recording().unwrap();
        let mut again = with_settings(Key::K).replay(recording).build().unwrap();
        again.finish_replay().unwrap();
        assert_eq!(again.world().resource::<Tally>().jumps, 1);
        assert_eq!([Key::J, Key::K].map(|key| jumps_with(&mut again, key)), [false, true]);
    }
}
