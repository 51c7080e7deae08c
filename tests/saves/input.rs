//! Input comes back with the game, unless it is the player's hands that say what is held.

use ignifx::input::InputEvent;
use ignifx::prelude::*;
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
