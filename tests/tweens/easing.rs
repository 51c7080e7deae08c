use std::f32::consts::FRAC_1_SQRT_2;

use ignifx::Code;
use ignifx::prelude::*;

use crate::stage::*;

#[test]
fn the_easings_go_from_exactly_zero_to_exactly_one() {
    assert_eq!(Ease::ALL.len(), 31);
    for ease in Ease::ALL {
        assert_eq!([ease.apply(0.0), ease.apply(1.0)], [0.0, 1.0]);
        assert!(ease.apply(1e-4).abs() < 2e-2 && (ease.apply(0.9999) - 1.0).abs() < 2e-2);
    }
}

#[test]
fn each_easing_has_its_known_values() {
    let at = [0.25, 0.5, 0.75, 0.95];
    for (ease, expected) in [
        (Ease::Linear, at),
        (Ease::QuadIn, [0.0625, 0.25, 0.5625, 0.9025]),
        (Ease::QuadOut, [0.4375, 0.75, 0.9375, 0.9975]),
        (Ease::QuadInOut, [0.125, 0.5, 0.875, 0.995]),
        (Ease::CubicIn, [0.015625, 0.125, 0.421875, 0.857375]),
        (Ease::CubicOut, [0.578125, 0.875, 0.984375, 0.999875]),
        (Ease::CubicInOut, [0.0625, 0.5, 0.9375, 0.9995]),
        (Ease::SineInOut, [0.146447, 0.5, 0.853553, 0.993844]),
        (Ease::BackOut, [0.81741, 1.087697, 1.064137, 1.003916]),
        (Ease::ElasticOut, [0.911612, 1.015625, 1.005524, 0.999309]),
        (Ease::BounceOut, [0.472656, 0.765625, 0.972656, 0.984531]),
        (Ease::SineIn, [0.07612, 0.292893, 0.617317, 0.921541]),
        (Ease::SineOut, [0.382683, FRAC_1_SQRT_2, 0.92388, 0.996917]),
        (Ease::QuartIn, [0.003906, 0.0625, 0.316406, 0.814506]),
        (Ease::QuartOut, [0.683594, 0.9375, 0.996094, 0.999994]),
        (Ease::QuartInOut, [0.03125, 0.5, 0.96875, 0.99995]),
        (Ease::QuintIn, [0.000977, 0.03125, 0.237305, 0.773781]),
        (Ease::QuintOut, [0.762695, 0.96875, 0.999023, 1.]),
        (Ease::QuintInOut, [0.015625, 0.5, 0.984375, 0.999995]),
        (Ease::ExpoIn, [0.005524, 0.03125, 0.176777, FRAC_1_SQRT_2]),
        (Ease::ExpoOut, [0.823223, 0.96875, 0.994476, 0.998619]),
        (Ease::ExpoInOut, [0.015625, 0.5, 0.984375, 0.999023]),
        (Ease::CircIn, [0.031754, 0.133975, 0.338562, 0.68775]),
        (Ease::CircOut, [0.661438, 0.866025, 0.968246, 0.998749]),
        (Ease::CircInOut, [0.066987, 0.5, 0.933013, 0.997494]),
        (Ease::BackIn, [-0.064137, -0.087698, 0.18259, 0.780591]),
        (Ease::BackInOut, [-0.099682, 0.5, 1.099682, 1.011177]),
        (Ease::ElasticIn, [-0.005524, -0.015625, 0.088388, 0.353553]),
        (Ease::ElasticInOut, [0.011969, 0.5, 0.988031, 0.999023]),
        (Ease::BounceIn, [0.027344, 0.234375, 0.527344, 0.981094]),
        (Ease::BounceInOut, [0.117188, 0.5, 0.882812, 0.994062]),
    ] {
        let values = Vec4::from(at.map(|t| ease.apply(t)));
        assert!(values.abs_diff_eq(expected.into(), 2e-6), "{ease:?}: {values}");
    }
}

#[test]
fn an_easing_is_read_by_name_and_an_unknown_one_is_refused() {
    assert_eq!("cubicInOut".parse::<Ease>().unwrap(), Ease::CubicInOut);
    assert_eq!("back_out".parse::<Ease>().unwrap(), Ease::BackOut);
    assert_eq!("expoInOut".parse::<Ease>().unwrap(), Ease::ExpoInOut);
    assert_eq!("wobble".parse::<Ease>().unwrap_err().code(), Code::BAD_TWEEN_OPTION);
}

#[test]
fn overshoot_is_not_clamped_and_progress_is_before_easing() {
    let mut stage = Stage::new();
    let tween = stage.start(slide(10.0, 0.5).ease(Ease::BackOut));
    assert!((stage.track(2)[1] - 10.87697).abs() < 1e-4);
    assert_eq!(tween.progress(stage.world()), 0.5);
}

#[test]
fn a_custom_easing_shapes_every_value_the_last_included() {
    let mut stage = Stage::new();
    stage.start(slide(8.0, 0.5).ease_with(|t| 4.0 * t * (1.0 - t)));
    assert_eq!(stage.track(4), [6.0, 8.0, 6.0, 0.0]);
}

#[test]
fn an_easing_that_fails_ends_its_tween_alone() {
    let mut stage = Stage::new();
    stage.start(slide(8.0, 0.5).ease_with(|_| f32::NAN));
    stage.start(slide(8.0, 0.5).ease_with(|_| panic!("no curve")));
    stage.start(slide(4.0, 0.5));
    assert_eq!(stage.track(2), [1.0, 2.0]);
    let log = stage.log.take();
    assert_eq!(log.len(), 2);
    assert!(log[0].starts_with("IGX-0109: the tween of Transform.local_position.x on \"Door\""));
    assert!(log[1].contains("no curve"));
}
