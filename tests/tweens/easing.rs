use ignifx::Code;
use ignifx::prelude::*;

use crate::stage::*;

#[test]
fn the_eleven_easings_go_from_exactly_zero_to_exactly_one() {
    assert_eq!(Ease::ALL.len(), 11);
    for ease in Ease::ALL {
        assert_eq!([ease.apply(0.0), ease.apply(1.0)], [0.0, 1.0]);
        assert!(ease.apply(1e-4).abs() < 1e-2 && (ease.apply(0.9999) - 1.0).abs() < 1e-2);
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
    ] {
        let values = Vec4::from(at.map(|t| ease.apply(t)));
        assert!(values.abs_diff_eq(expected.into(), 2e-6), "{ease:?}: {values}");
    }
}

#[test]
fn an_easing_is_read_by_name_and_an_unknown_one_is_refused() {
    assert_eq!("cubicInOut".parse::<Ease>().unwrap(), Ease::CubicInOut);
    assert_eq!("back_out".parse::<Ease>().unwrap(), Ease::BackOut);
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
