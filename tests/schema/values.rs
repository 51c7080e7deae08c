//! Colours, curves and layer masks.

use ignifx::prelude::*;
use ignifx::schema::CurveKey;

#[test]
fn hex_colours_have_four_forms() {
    let expected = Color::rgba(0.2, 0.4, 1.0, 0.8);
    assert_eq!(Color::from_hex("#36fc"), Some(expected));
    assert_eq!(Color::from_hex("#3366FFcc"), Some(expected));
    assert_eq!(Color::from_hex("#36F"), Some(expected.with_alpha(1.0)));
    assert_eq!("#3366ff".parse::<Color>().unwrap(), expected.with_alpha(1.0));
}

#[test]
fn other_text_is_no_colour() {
    for text in ["", "#", "fff", "#ff", "#fffff", "#ggg", "#+ff", "#éé", "#fff ", "red"] {
        assert_eq!(text.parse::<Color>().unwrap_err().code().number(), 605, "{text:?}");
    }
}

#[test]
fn a_colour_converts_to_linear_light_and_blends() {
    let [r, g, b, a] = Color::rgba(0.5, 0.02, 1.0, 0.5).to_linear();
    assert!((r - 0.214_041).abs() < 1e-6 && (g - 0.001_548).abs() < 1e-6);
    assert_eq!((b, a), (1.0, 0.5));
    assert_eq!(Color::RED.lerp(Color::BLUE, 0.25), Color::rgb(0.75, 0.0, 0.25));
}

#[test]
fn a_curve_follows_its_tangents() {
    // The cubic t³, which a Hermite segment reproduces exactly.
    let cubic = Curve::new([[1.0, 1.0, 99.0, 3.0], [3.0, 27.0, 27.0, 99.0]]);
    assert_eq!([1.5, 2.0, 2.5].map(|time| cubic.evaluate(time)), [3.375, 8.0, 15.625]);
    assert_eq!(Curve::linear(2.0, 6.0).evaluate(0.25), 3.0);
}

#[test]
fn a_curve_sorts_its_keys_and_is_level_outside_them() {
    let curve = Curve::new([CurveKey::flat(2.0, 7.0), CurveKey::flat(1.0, 3.0)]);
    assert_eq!(
        [-5.0, 1.0, 1.5, 2.0, 9.0].map(|time| curve.evaluate(time)),
        [3.0, 3.0, 5.0, 7.0, 7.0]
    );
    assert_eq!(Curve::default().evaluate(1.0), 0.0);
}

#[test]
fn two_keys_at_one_time_make_a_jump() {
    let step = Curve::new([(0.0, 0.0), (1.0, 0.0), (1.0, 5.0)].map(|(t, v)| CurveKey::flat(t, v)));
    assert_eq!([0.999, 1.0].map(|time| step.evaluate(time)), [0.0, 5.0]);
}

#[test]
fn a_layer_mask_is_a_set_of_32_layers() {
    let mask = LayerMask::NOTHING.with(0).with(31).with(32).with(4).without(4);
    assert_eq!(mask.bits(), 0x8000_0001);
    assert!(mask.has(31) && !mask.has(4) && !LayerMask::EVERYTHING.has(32));
    assert!(mask.intersects(LayerMask::from_bits(1)) && !mask.intersects(LayerMask::from_bits(2)));
}
