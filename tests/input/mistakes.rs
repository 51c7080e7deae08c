use ignifx::Code;
use ignifx::input::Input;
use ignifx::prelude::*;

use crate::{DT, frame, strict};

/// The error that reading like this every frame gives, which must come once.
fn reported_once(builder: AppBuilder, read: fn(Input)) -> ignifx::Error {
    let system = move |world: &mut World, _| read(world.input());
    let mut app = strict(builder.system(Phase::Update, system));
    let error = app.step(DT).unwrap_err();
    app.world_mut().input_mut().bindings_mut();
    (0..3).for_each(|_| app.step(DT).unwrap());
    error
}

#[test]
fn a_misspelt_action_is_reported_once_with_the_nearest_name_and_the_line() {
    let error = reported_once(App::builder(), |it| assert_eq!(it.axis2("mvoe"), Vec2::ZERO));
    assert_eq!(error.code(), Code::UNKNOWN_ACTION);
    let place = format!("mistakes.rs:{}", line!() - 2);
    for part in ["\"mvoe\"", "did you mean `move`?", &place] {
        assert!(error.message().contains(part), "{error}");
    }
}

#[test]
fn an_action_like_no_other_is_reported_with_those_there_are() {
    let error = reported_once(App::builder(), |it| assert!(!it.pressed("teleport")));
    assert!(error.message().ends_with("one of: fire, jump, look, move"), "{error}");
}

#[test]
fn a_player_without_bindings_is_reported() {
    let error = reported_once(App::builder(), |it| assert!(!it.player(3).held("jump")));
    assert!(error.message().contains("player 3 has no action \"jump\""), "{error}");
}

#[test]
fn reading_the_wrong_number_of_axes_is_reported() {
    let error = reported_once(App::builder(), |it| _ = it.axis("move"));
    assert_eq!(error.code(), Code::WRONG_ACTION_SHAPE);
    assert!(error.message().ends_with("read it with `axis2`"), "{error}");
    let error = reported_once(App::builder(), |it| _ = it.axis2("jump"));
    assert!(error.message().ends_with("read it with `axis`"), "{error}");
}

#[test]
fn a_binding_that_cannot_be_used_is_reported_and_left_out() {
    for bad in [Binding::WASD.scaled(f32::NAN), Binding::LEFT_STICK.dead_zone(1.0)] {
        let builder = App::builder().action("move", [bad, Binding::ARROWS]);
        let builder =
            builder.setup(|world| _ = world.input_mut().press(Key::W).press(Key::ArrowUp));
        let error = reported_once(builder, |it| assert_eq!(it.axis2("move"), Vec2::Y));
        assert_eq!(error.code(), Code::BAD_BINDING);
    }
}

#[test]
fn an_unbound_action_and_one_defined_in_this_frame_are_no_mistakes() {
    let app = &mut strict(App::builder().action("look", ()));
    app.world_mut().input_mut().bindings_mut().set("dash", Key::Q);
    assert!(!app.world().input().held("dash"));
    assert_eq!(frame(app, |_| {}).axis2("look"), Vec2::ZERO);
    app.step(DT).unwrap();
}
