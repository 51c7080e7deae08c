use ignifx::input::InputEvent;
use ignifx::prelude::*;
use proptest::prelude::*;

use crate::{DT, frame, strict};

/// What fixed steps have seen.
#[resource]
struct Seen {
    presses: u32,
    key_presses: u32,
    releases: u32,
    look: f32,
}

fn counting() -> App {
    let count = |world: &mut World, _| {
        let input = world.input().fixed();
        let edges = [input.pressed("jump"), input.pressed(Key::Space), input.released("jump")];
        let ([press, key_press, release], look) = (edges.map(u32::from), input.axis2("look").x);
        let seen = world.resource_mut::<Seen>();
        seen.presses += press;
        seen.key_presses += key_press;
        seen.releases += release;
        seen.look += look;
    };
    strict(App::builder().system(Phase::FixedUpdate, count))
}

fn edges(app: &App) -> (u32, u32) {
    let seen = app.world().resource::<Seen>();
    (seen.presses, seen.releases)
}

#[test]
fn a_press_waits_through_frames_without_a_step() {
    let mut app = counting();
    app.world_mut().input_mut().press(Key::Space);
    let seen = [0.4, 0.4, 0.4, 3.0].map(|steps| {
        app.step(steps * DT).unwrap();
        edges(&app).0
    });
    assert_eq!(seen, [0, 0, 1, 1]);
}

#[test]
fn a_press_made_while_paused_does_not_go_off_afterwards() {
    let app = &mut counting();
    app.pause();
    assert!(frame(app, |it| _ = it.tap(Key::Space)).pressed("jump"));
    app.resume();
    frame(app, |_| {});
    assert_eq!(edges(app), (0, 0));
}

#[test]
fn a_release_made_while_paused_still_ends_its_press() {
    let app = &mut counting();
    frame(app, |it| _ = it.press(Key::Space));
    app.pause();
    frame(app, |it| _ = it.release(Key::Space));
    app.resume();
    frame(app, |_| {});
    assert_eq!(edges(app), (1, 1));
}

proptest! {
    #![proptest_config(ignifx_tests::seeded(64))]

    #[test]
    fn exactly_one_step_sees_each_press_and_each_movement(
        frames in prop::collection::vec((0.0..4.0_f32, 0..4_u32), 1..30),
    ) {
        let mut app = counting();
        for &(steps, taps) in &frames {
            for _ in 0..taps {
                let moved = InputEvent::MouseMoved { x: 1.0, y: 0.0 };
                app.world_mut().input_mut().tap(Key::Space).send(moved);
            }
            app.step(steps * DT).unwrap();
        }
        (0..100).for_each(|_| app.step(DT).unwrap());
        let taps: u32 = frames.iter().map(|&(_, taps)| taps).sum();
        let seen = app.world().resource::<Seen>();
        prop_assert_eq!([seen.presses, seen.key_presses, seen.releases], [taps; 3]);
        prop_assert_eq!(seen.look, taps as f32);
    }
}

#[test]
fn a_press_made_in_edit_mode_does_not_go_off_in_play() {
    let app = &mut counting();
    app.world_mut().set_mode(Mode::Edit);
    assert!(frame(app, |it| _ = it.tap(Key::Space)).pressed("jump"));
    app.world_mut().set_mode(Mode::Play);
    frame(app, |_| {});
    assert_eq!(edges(app), (0, 0));
}
