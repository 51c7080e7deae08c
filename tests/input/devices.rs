use ignifx::input::{Button, InputEvent, LATCH_ORDER};
use ignifx::prelude::*;

use crate::{frame, phases, strict};

#[test]
fn a_key_is_pressed_for_one_frame_held_until_let_go_and_released_for_one() {
    let app = &mut App::headless();
    assert_eq!(phases(frame(app, |it| _ = it.press(Key::K)), Key::K), [true, true, false]);
    assert_eq!(phases(frame(app, |_| {}), Key::K), [false, true, false]);
    assert_eq!(phases(frame(app, |it| _ = it.release(Key::K)), Key::K), [false, false, true]);
    assert_eq!(phases(frame(app, |_| {}), Key::K), [false; 3]);
}

#[test]
fn a_tap_shorter_than_a_frame_is_not_lost() {
    let app = &mut App::headless();
    let input = frame(app, |it| _ = it.tap(Key::Space));
    assert_eq!(phases(input, Key::Space), [true, false, true]);
    assert_eq!(phases(input, "jump"), [true, false, true]);
    assert_eq!(input.any_pressed(), Some(Button::Key(Key::Space)));
}

#[test]
fn a_repeat_is_no_press_and_a_stray_release_is_no_release() {
    let app = &mut App::headless();
    frame(app, |it| _ = it.press(Key::K));
    let input = frame(app, |it| _ = it.press(Key::K).release(Key::L));
    assert!(!input.pressed(Key::K) && !input.released(Key::L));
}

#[script]
struct Meddler {
    seen: Vec<bool>,
}

#[script]
impl Meddler {
    fn fixed_update(&mut self, cx: &mut Ctx) {
        self.seen.push(cx.input().pressed("jump"));
        cx.input_mut().press(Key::Space);
    }

    fn update(&mut self, cx: &mut Ctx) {
        self.seen.push(cx.input().pressed("jump"));
    }

    fn late_update(&mut self, cx: &mut Ctx) {
        self.seen.push(cx.input().pressed("jump"));
    }
}

#[test]
fn input_is_the_same_for_the_whole_frame() {
    let mut app = strict(App::builder());
    let entity = app.world_mut().spawn("Meddler");
    app.world_mut().add(entity, Meddler::default()).unwrap();
    app.step(2.0 * crate::DT).unwrap();
    app.step(2.0 * crate::DT).unwrap();
    let seen = &app.world().get::<Meddler>(entity).unwrap().seen;
    assert_eq!(*seen, [[false; 4], [true; 4]].concat());
}

#[test]
fn losing_the_focus_releases_everything() {
    let app = &mut App::headless();
    frame(app, |it| {
        it.press(Key::W).press(MouseButton::Right).press(PadButton::South);
        it.send(InputEvent::PadAxis { pad: 0, axis: PadAxis::RightTrigger, value: 1.0 });
    });
    let input = frame(app, |it| _ = it.send(InputEvent::Focus(false)));
    assert!(!input.is_focused());
    assert_eq!(phases(input, Key::W), [false, false, true]);
    assert_eq!(phases(input, MouseButton::Right), [false, false, true]);
    assert!(input.released("jump") && input.released("fire"));
    assert_eq!(input.axis2("move"), Vec2::ZERO);
    assert!(!frame(app, |it| _ = it.send(InputEvent::Focus(true))).held(Key::W));
}

#[test]
fn motion_wheel_and_text_add_up_over_a_frame_and_the_pointer_stays() {
    let app = &mut App::headless();
    let input = frame(app, |it| {
        for text in ["h", "é"] {
            it.send(InputEvent::MouseMoved { x: 3.0, y: -1.0 });
            it.send(InputEvent::Wheel { x: 0.0, y: 0.25 }).send(InputEvent::Text(text.into()));
        }
        it.point_at([10.0, 20.0]);
    });
    assert_eq!(input.mouse_motion(), Vec2::new(6.0, -2.0));
    assert_eq!((input.wheel(), input.text()), (Vec2::new(0.0, 0.5), "hé"));
    let input = frame(app, |_| {});
    assert_eq!((input.mouse_motion(), input.wheel(), input.text()), (Vec2::ZERO, Vec2::ZERO, ""));
    assert_eq!(input.pointer(), Some(Vec2::new(10.0, 20.0)));
    assert_eq!(frame(app, |it| _ = it.send(InputEvent::PointerLeft)).pointer(), None);
}

#[test]
fn the_wheel_presses_once_its_fractions_make_a_notch() {
    let app = &mut App::headless();
    let mut turn = |y| {
        let input = frame(app, |it| _ = it.send(InputEvent::Wheel { x: 0.0, y }));
        (input.pressed(MouseButton::WheelUp), input.pressed(MouseButton::WheelDown))
    };
    assert_eq!([turn(0.6), turn(0.6), turn(-1.0)], [(false, false), (true, false), (false, true)]);
}

#[test]
fn events_with_unusable_numbers_are_ignored() {
    let app = &mut App::headless();
    let input = frame(app, |it| {
        it.point_at([f32::NAN, 0.0]).send(InputEvent::MouseMoved { x: f32::INFINITY, y: 0.0 });
        it.send(InputEvent::PadAxis { pad: 0, axis: PadAxis::LeftX, value: f32::NAN });
        it.send(InputEvent::Resized { width: 0.0, height: 0.0, scale: 1.0 });
    });
    assert_eq!(input.events(), []);
    assert_eq!(input.screen_size(), Vec2::new(1280.0, 720.0));
}

#[test]
fn an_earlier_system_can_take_events_from_the_game() {
    let take_w = |world: &mut World, _| {
        world.input_mut().intercept(|event| *event == InputEvent::press(Key::W));
    };
    let app = &mut strict(App::builder().system(Phase::PreUpdate.order(LATCH_ORDER - 1), take_w));
    let input = frame(app, |it| _ = it.press(Key::W).press(Key::D));
    assert_eq!(input.events(), [InputEvent::press(Key::D)]);
    assert_eq!(input.axis2("move"), Vec2::X);
}

#[test]
fn events_keep_their_written_form() {
    let text = r#"[{"key":{"key":"w","pressed":true,"symbol":"z"}},{"mouse":{"button":"left","pressed":false}},{"pointerMoved":{"x":1.5,"y":0.1}},"pointerLeft",{"text":"é"},{"padAxis":{"pad":1,"axis":"leftX","value":-0.3}},{"focus":false}]"#;
    let events: Vec<InputEvent> = serde_json::from_str(text).unwrap();
    assert_eq!(events[1], InputEvent::release(MouseButton::Left));
    assert_eq!(serde_json::to_string(&events).unwrap(), text);
}
