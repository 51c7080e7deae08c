use ignifx::input::InputEvent;
use ignifx::prelude::*;

use crate::{DT, frame, phases, strict};

fn tilt(pad: u8, axis: PadAxis, value: f32) -> InputEvent {
    InputEvent::PadAxis { pad, axis, value }
}

#[script]
struct Walker {}

#[script]
impl Walker {
    fn update(&mut self, cx: &mut Ctx, dt: f32) {
        cx.translate(cx.input().axis2("move").extend(0.0) * dt);
    }
}

#[test]
fn a_script_walks_by_the_standard_move_action() {
    let app = &mut strict(App::builder());
    let hero = app.world_mut().spawn("Hero");
    app.world_mut().add(hero, Walker::default()).unwrap();
    frame(app, |it| _ = it.press(Key::W));
    assert_eq!(app.world().transform(hero).unwrap().local_position, Vec3::Y * DT);
}

#[test]
fn a_diagonal_is_no_faster_and_opposites_cancel() {
    let app = &mut strict(App::builder());
    let diagonal = frame(app, |it| _ = it.press(Key::W).press(Key::A)).axis2("move");
    assert!(diagonal.abs_diff_eq(Vec2::new(-1.0, 1.0).normalize(), 1e-6), "{diagonal}");
    assert_eq!(frame(app, |it| _ = it.press(Key::D).press(Key::ArrowUp)).axis2("move"), Vec2::Y);
}

#[test]
fn an_action_with_two_buttons_is_down_until_both_are_up() {
    let app = &mut strict(App::builder().action("run", [Key::ShiftLeft, Key::ShiftRight]));
    assert!(frame(app, |it| _ = it.press(Key::ShiftLeft)).pressed("run"));
    let input = frame(app, |it| _ = it.press(Key::ShiftRight).release(Key::ShiftLeft));
    assert_eq!(phases(input, "run"), [false, true, false]);
    assert!(frame(app, |it| _ = it.release(Key::ShiftRight)).released("run"));
}

#[test]
fn a_stick_rises_from_the_edge_of_its_dead_zone() {
    let stick = Binding::LEFT_STICK.dead_zone(0.2).inverted_y();
    let app = &mut strict(App::builder().action("move", stick));
    let mut at = |y| frame(app, |it| _ = it.send(tilt(0, PadAxis::LeftY, y))).axis2("move").y;
    assert_eq!([at(0.19), at(1.0), at(-7.0)], [0.0, -1.0, 1.0]);
    assert!((at(0.6) + 0.5).abs() < 1e-6);
}

#[test]
fn a_trembling_trigger_presses_once() {
    let trigger = Binding::from(PadAxis::RightTrigger).dead_zone(0.0);
    let app = &mut strict(App::builder().action("fire", trigger));
    let presses = [0.49, 0.51, 0.48, 0.52, 0.3, 0.6].map(|value| {
        frame(app, |it| _ = it.send(tilt(0, PadAxis::RightTrigger, value))).pressed("fire")
    });
    assert_eq!(presses, [false, true, false, false, false, true]);
}

#[test]
fn mouse_and_wheel_bindings_give_scaled_distances() {
    let builder = App::builder()
        .action("look", Binding::MOUSE_MOTION.scaled(0.5))
        .action("zoom", (Binding::WHEEL, Binding::axis(Key::Minus, Key::Equal)));
    let app = &mut strict(builder);
    let input = frame(app, |it| {
        it.send(InputEvent::MouseMoved { x: 40.0, y: 8.0 }).press(Key::Minus);
        it.send(InputEvent::Wheel { x: 0.0, y: 3.0 });
    });
    assert_eq!((input.axis2("look"), input.axis("zoom")), (Vec2::new(20.0, 4.0), 2.0));
}

#[test]
fn players_have_their_own_bindings_and_gamepads() {
    let second = Bindings::new().with("move", Binding::ARROWS).with("jump", PadButton::South);
    let app = &mut strict(App::builder().action("move", Binding::WASD).bindings(1, second));
    app.world_mut().input_mut().player(1).press(PadButton::South);
    let input = frame(app, |it| _ = it.press(Key::A).press(Key::ArrowUp));
    assert_eq!((input.axis2("move"), input.player(1).axis2("move")), (-Vec2::X, Vec2::Y));
    assert_eq!((input.held("jump"), input.player(1).held("jump")), (false, true));

    let input = frame(app, |it| it.assign_pad(1));
    assert!(input.held("jump") && input.held(PadButton::South));
    let input = frame(app, |it| _ = it.send(InputEvent::PadRemoved { pad: 1 }));
    assert!(input.player(1).released("jump") && input.held(Key::A));
}

#[test]
fn rebinding_starts_with_the_next_frame_and_is_no_press() {
    let app = &mut strict(App::builder());
    frame(app, |it| _ = it.press(Key::Z).press(Key::J));
    let bindings = app.world_mut().input_mut().bindings_mut();
    assert!(bindings.rebind("move", Key::W, Key::Z) && !bindings.rebind("move", Key::W, Key::Z));
    bindings.set("jump", Key::J);
    assert_eq!(bindings.get("move").unwrap()[0].to_string(), "Z/A/S/D");
    assert_eq!(app.world().input().axis2("move"), Vec2::ZERO);

    let input = frame(app, |it| _ = it.tap(Key::Space));
    assert_eq!(input.axis2("move"), Vec2::Y);
    assert_eq!(phases(input, "jump"), [false, true, false]);
    assert!(!input.fixed().pressed("jump"));
}

#[test]
fn saved_bindings_load_over_newer_defaults() {
    let saved =
        Bindings::standard().with("look", Binding::RIGHT_STICK.scaled(2.0)).with("jump", ());
    let text = serde_json::to_string(&saved).unwrap();
    let mut bindings = Bindings::standard().with("dash", Key::Q);
    bindings.merge(serde_json::from_str(&text).unwrap());
    assert_eq!(bindings, saved.with("dash", Key::Q));

    let written = r#"{"jump":[{"type":"button","button":{"key":"j"}}]}"#;
    assert_eq!(serde_json::to_string(&Bindings::new().with("jump", Key::J)).unwrap(), written);
}

/// Players' settings hold this form, so the file must always load, whole.
#[test]
fn version_1_of_stored_bindings_loads_whole() {
    let text = include_str!("bindings-1.json");
    let stored: Bindings = serde_json::from_str(text).unwrap();
    let written: serde_json::Value = serde_json::from_str(text).unwrap();
    assert_eq!(serde_json::to_value(&stored).unwrap(), written);
    let meant = [
        ("lean", &[Binding::axis(Key::Q, Key::E), Binding::WHEEL][..]),
        ("move", &[Binding::WASD, Binding::LEFT_STICK.dead_zone(0.25)]),
        ("look", &[Binding::MOUSE_MOTION.scaled(0.5).inverted_y()]),
        ("unbound", &[]),
    ];
    for (action, bindings) in meant {
        assert_eq!(stored.get(action), Some(bindings));
    }
}

#[test]
fn a_misspelt_key_in_a_stored_binding_is_reported() {
    let log = ignifx_tests::logged(|| {
        serde_json::from_str::<Bindings>(include_str!("bindings-1.json")).unwrap();
        let typed = r#"{"type": "wheel", "deadzone": 0.5, "$why": 1}"#;
        assert_eq!(serde_json::from_str::<Binding>(typed).unwrap(), Binding::WHEEL);
    });
    let [line] = &log[..] else { panic!("{log:?}") };
    assert!(line.contains("IGX-0607") && line.contains("did you mean `deadZone`?"), "{line}");
}
