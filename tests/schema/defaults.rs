//! `default = ..` and `#[init(..)]`.

use std::time::Duration;

use ignifx::prelude::*;

use crate::kinds::{Gait, Loot};

const TOP_SPEED: f32 = 0.1;

struct NoDefault(u8);

#[component]
struct Tuned {
    #[field(default = TOP_SPEED, min = -TOP_SPEED, max = 0.1)]
    speed: f32,
    #[field(default = Self::SLOTS * 2, max = 4_000_000_000)]
    slots: u32,
    #[field(default = "Nobody")]
    owner: String,
    #[field(default = "#f80")]
    tint: Color,
    #[field(default = "#00000000")]
    glow: Option<Color>,
    #[field(default = Some(2.0), min = 1.0)]
    reach: Option<f32>,
    #[field(default = None, min = 1.0)]
    limit: Option<f32>,
    #[field(default = vec![1, 2], min = 1)]
    waves: Vec<u8>,
    #[field(default = Vec3::Y * 2.0)]
    offset: Vec3,
    #[field(default = ["a", "b"].map(Into::into))]
    names: [String; 2],
    #[field(default = Gait::Walk)]
    gait: Gait,
    #[field(serde, default = Loot::Coins(5))]
    loot: Loot,
    #[init(NoDefault(7))]
    token: NoDefault,
    waited: Duration,
}

impl Tuned {
    const SLOTS: u32 = 4;
}

#[test]
fn a_default_may_be_a_literal_a_constant_or_any_expression() {
    let tuned = Tuned::default();
    assert_eq!((tuned.speed, tuned.slots, tuned.owner.as_str()), (0.1, 8, "Nobody"));
    assert_eq!((tuned.reach, tuned.limit, tuned.offset.y), (Some(2.0), None, 2.0));
    assert_eq!((&tuned.waves[..], &tuned.names[1][..]), (&[1, 2][..], "b"));
    assert_eq!((tuned.gait, &tuned.loot), (Gait::Walk, &Loot::Coins(5)));
    tuned.validate().unwrap();
}

#[test]
fn a_colour_default_may_be_hex() {
    let tuned = Tuned::default();
    assert_eq!(tuned.tint, Color::rgb(1.0, 136.0 / 255.0, 0.0));
    assert_eq!(tuned.glow, Some(Color::TRANSPARENT));
}

#[test]
fn runtime_fields_start_at_init_or_default_and_stay_out_of_the_schema() {
    let tuned = Tuned::default();
    assert_eq!((tuned.token.0, tuned.waited), (7, Duration::ZERO));
    assert_eq!((tuned.field("token"), tuned.field("waited")), (None, None));
}

#[test]
fn each_instance_owns_a_fresh_copy_of_each_default() {
    let mut first = Tuned::default();
    first.waves.push(3);
    assert_eq!(Tuned::default().waves, [1, 2]);
}

#[test]
fn an_enum_with_no_default_starts_at_its_first_variant() {
    #[derive(Debug, PartialEq, Field)]
    enum Side {
        Left,
        Right,
    }
    assert_eq!(Side::initial(), Side::Left);
}

#[test]
fn a_default_may_leave_its_type_to_be_inferred() {
    #[component]
    struct Inferred {
        #[field(default = Default::default())]
        empty: Vec<String>,
        #[field(default = "a".into())]
        converted: String,
        #[field(default = (1..3).collect())]
        collected: Vec<u8>,
        #[field(default = 2.0 * Vec3::X)]
        scaled: Vec3,
    }
    let Inferred { empty, converted, collected, scaled } = Inferred::default();
    assert_eq!((empty.len(), converted.as_str(), collected, scaled.x), (0, "a", vec![1, 2], 2.0));
}

#[test]
fn a_range_may_be_arithmetic_beyond_32_signed_bits() {
    #[component]
    struct Flags {
        #[field(default = 1 << 31, max = (1 << 32) - 2)]
        bits: u32,
    }
    assert_eq!(Flags::INFO.schema.fields[0].options.max, Some(4_294_967_294.0));
    assert_eq!(Flags::default().bits, 0x8000_0000);
}
