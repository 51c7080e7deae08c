//! What each kind refuses, with which code and at which path.

use std::collections::{BTreeMap, HashMap};

use ignifx::prelude::*;
use ignifx::schema::Value;
use ignifx_tests::code;
use proptest::prelude::*;

use crate::kinds::{Everything, Loot, Stats};
use crate::{problems, refusal};

#[component]
struct Ranged {
    #[field(min = 0.0, max = 0.1)]
    chance: f32,
    #[field]
    level: u8,
    #[field(min = -1, max = 1)]
    trims: BTreeMap<String, Vec<Option<f64>>>,
    #[field]
    corners: [Vec2; 2],
    #[field]
    tint: Color,
}

#[test]
fn numbers_must_be_finite() {
    let mut all = Everything::default();
    for number in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        for field in ["float", "double", "signed", "unsigned"] {
            assert_eq!(refusal(&mut all, field, number), 601);
        }
    }
    assert_eq!(refusal(&mut all, "float", 1e300), 606);
}

#[test]
fn a_number_out_of_range_is_refused_and_not_clamped() {
    let mut ranged = Ranged::default();
    assert_eq!(refusal(&mut ranged, "chance", 0.11), 606);
    assert_eq!(refusal(&mut ranged, "chance", -0.01), 606);
    ranged.chance = 0.3;
    assert_eq!(
        ranged.validate().unwrap_err().to_string(),
        "IGX-0606: Ranged.chance: 0.3 is out of range: it must be from 0 to 0.1"
    );
}

#[test]
fn the_end_of_a_range_is_allowed_at_either_precision() {
    let mut ranged = Ranged::default();
    ranged.set_field("chance", 0.1_f64.into()).unwrap();
    ranged.set_field("chance", 0.1_f32.into()).unwrap();
    ranged.validate().unwrap();
}

#[test]
fn integers_must_be_whole_and_fit_their_bits() {
    let mut all = Everything::default();
    assert_eq!(refusal(&mut all, "signed", 1.5), 606);
    assert_eq!(refusal(&mut all, "signed", 1_u32 << 31), 606);
    assert_eq!(refusal(&mut all, "unsigned", -1), 606);
    assert_eq!(refusal(&mut all, "unsigned", 4_294_967_296.0), 606);
    assert_eq!(refusal(&mut Ranged::default(), "level", 256), 606);
}

#[test]
fn a_value_of_another_type_is_refused_by_every_kind() {
    let mut all = Everything::default();
    for field in Everything::INFO.schema.fields {
        let other = if field.key == "flag" { Value::I32(1) } else { Value::Bool(true) };
        assert_eq!(refusal(&mut all, field.key, other), 605, "{}", field.key);
    }
    assert_eq!(refusal(&mut all, "float", Value::None), 605);
}

#[test]
fn a_vector_needs_all_its_components_and_each_must_be_finite() {
    let mut all = Everything::default();
    assert_eq!(refusal(&mut all, "offset", [1, 2]), 605);
    assert_eq!(refusal(&mut all, "offset", Vec2::ONE), 605);
    assert_eq!(problems(&all, "offset", Vec3::new(0.0, f32::NAN, 0.0)), [(601, "offset.y".into())]);
    assert_eq!(problems(&all, "turn", [0.0, 0.0, 0.0, f32::INFINITY]), [(601, "turn.w".into())]);
}

#[test]
fn a_fixed_array_needs_its_length() {
    assert_eq!(refusal(&mut Ranged::default(), "corners", vec![Vec2::ONE]), 605);
}

#[test]
fn colour_channels_are_from_zero_to_one() {
    let mut all = Everything::default();
    assert_eq!(
        problems(&all, "tint", Color::rgba(255.0, 0.0, 1.0, -0.5)),
        [(606, "tint.r".into()), (606, "tint.a".into())]
    );
    assert_eq!(refusal(&mut all, "tint", "red"), 605);
}

#[test]
fn an_enum_value_must_be_a_declared_name() {
    let error = Everything::default().set_field("gait", "wallk".into()).unwrap_err();
    assert_eq!(
        error.to_string(),
        "IGX-0606: Everything.gait: `wallk` is not one of `walk`, `slowRun`, `dash`; did you mean `walk`?"
    );
}

#[test]
fn a_record_may_omit_fields_but_not_add_any() {
    let all = Everything::default();
    assert_eq!(problems(&all, "stats", Value::Record(Vec::new())), []);
    assert_eq!(
        problems(&all, "stats", Value::record([("luck", 1.into())])),
        [(607, "stats.luck".into())]
    );
}

#[test]
fn an_option_accepts_none_and_otherwise_applies_its_inner_kind() {
    let all = Everything::default();
    assert_eq!(problems(&all, "bonus", Value::None), []);
    assert_eq!(
        problems(&all, "bonus", Stats { lives: -1, ..Stats::initial() }),
        [(606, "bonus.lives".into())]
    );
}

#[test]
fn a_custom_field_is_left_to_serde() {
    let mut all = Everything::default();
    all.set_field("loot", Value::Custom(serde_json::json!({ "Coins": 3 }))).unwrap();
    assert_eq!(all.loot, Loot::Coins(3));
    assert_eq!(refusal(&mut all, "loot", Value::Custom(serde_json::json!({ "Gems": 3 }))), 605);
}

#[test]
fn a_custom_field_that_serde_cannot_write_says_why() {
    #[component]
    struct Grid {
        #[field(serde)]
        cells: HashMap<(i32, i32), bool>,
    }
    let grid = Grid { cells: [((0, 0), true)].into() };
    assert_eq!(grid.field("cells"), Some(Value::Unwritable("key must be a string".into())));
}

#[test]
fn a_custom_field_does_not_write_nan_as_null() {
    #[component]
    struct Reading {
        #[field(serde)]
        sample: (Option<u64>, f32),
    }
    let read = |sample| Reading { sample }.field("sample").unwrap();
    assert_eq!(read((None, 0.5)), Value::Custom(serde_json::json!([null, 0.5])));
    assert!(matches!(read((None, f32::NAN)), Value::Unwritable(_)));
}

#[test]
fn validation_that_passes_allocates_nothing() {
    let all = Everything {
        path: vec![Vec3::X; 3],
        table: [("a".into(), 1.0)].into(),
        bonus: Some(Stats::initial()),
        falloff: Curve::linear(0.0, 1.0),
        loot: Loot::Coins(1),
        ..Default::default()
    };
    assert_eq!(allocation_counter::measure(|| all.validate().unwrap()).count_total, 0);
    assert!(allocation_counter::measure(|| drop(all.fields())).count_total > 0);
}

#[test]
fn adding_a_component_validates_it() {
    let mut app = App::headless();
    let world = app.world_mut();
    let entity = world.spawn("Subject");
    let mut add = |chance| world.add(entity, Ranged { chance, ..Default::default() });
    assert_eq!([0.5, f32::NAN].map(|chance| code(add(chance))), [606, 601]);
    assert!(!world.has::<Ranged>(entity));
}

#[test]
fn each_number_of_a_curve_must_be_finite() {
    let curve = Curve::new([[0.0; 4], [1.0, 0.0, f32::NAN, 0.0]]);
    assert_eq!(
        problems(&Everything::default(), "falloff", curve),
        [(601, "falloff.keys[1].inTangent".into())]
    );
}

#[test]
fn validation_descends_into_containers_and_gives_every_problem_a_path() {
    let ranged = Ranged {
        chance: 2.0,
        trims: [("left \"wing\"".into(), vec![None, Some(1.0), Some(1.5)])].into(),
        corners: [Vec2::ZERO, Vec2::new(f32::NAN, 0.0)],
        ..Default::default()
    };
    let found: Vec<_> = ranged.problems().into_iter().map(|p| (p.code.number(), p.path)).collect();
    let expected = [(606, "chance"), (606, r#"trims["left \"wing\""][2]"#), (601, "corners[1].x")];
    assert_eq!(found, expected.map(|(code, path)| (code, path.to_owned())));
}

#[test]
fn an_error_lists_the_first_problems_and_counts_the_rest() {
    let all = Everything { path: vec![Vec3::NAN; 1000], ..Default::default() };
    let message = all.validate().unwrap_err().to_string();
    assert!(message.starts_with("IGX-0601: Everything.path[0].x: NaN is not a finite number; "));
    assert!(message.ends_with("; and 2992 more"), "{message}");
}

fn float() -> impl Strategy<Value = f32> + Clone {
    prop_oneof![9 => 0.0_f32..0.1, 1 => Just(0.1), 1 => proptest::num::f32::ANY]
}

fn value() -> impl Strategy<Value = Value> {
    let text = prop::sample::select(vec!["walk", "#fff", "lives", "title", ""]);
    let leaf = prop_oneof![
        Just(Value::None),
        float().prop_map(Value::F32),
        proptest::num::f64::ANY.prop_map(Value::F64),
        any::<i32>().prop_map(Value::I32),
        any::<bool>().prop_map(Value::Bool),
        text.clone().prop_map(Value::from),
    ];
    leaf.prop_recursive(3, 16, 4, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..5).prop_map(Value::Array),
            prop::collection::vec((text.clone(), inner.clone()), 0..3).prop_map(Value::record),
            prop::collection::btree_map(text.clone().prop_map_into(), inner, 0..3)
                .prop_map(Value::Map),
        ]
    })
}

proptest! {
    #![proptest_config(ignifx_tests::seeded(512))]

    #[test]
    fn the_quick_check_agrees_with_the_full_one([a, b, c, d] in [float(), float(), float(), float()]) {
        let ranged = Ranged {
            chance: a,
            trims: [(String::new(), vec![Some(b.into())])].into(),
            corners: [Vec2::ZERO, Vec2::new(0.0, c)],
            tint: Color::BLACK.with_alpha(d),
            ..Default::default()
        };
        prop_assert_eq!(ranged.problems(), ranged.schema().check(&ranged.fields()));
    }

    #[test]
    fn a_value_is_stored_exactly_when_the_check_passes(value in value()) {
        let mut all = Everything::default();
        for field in Everything::INFO.schema.fields {
            let stored = all.set_field(field.key, value.clone()).is_ok();
            prop_assert_eq!(stored, field.check(&value).is_empty());
        }
        prop_assert_eq!(all.problems(), []);
    }
}
