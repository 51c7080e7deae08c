//! Structs that derive `Field`.

use ignifx::prelude::*;
use ignifx::schema::{Kind, Range, Value};

#[derive(Clone, Debug, Default, PartialEq, Field)]
struct Bias {
    #[field(default = 0.5)]
    depth: f32,
    normal: f32,
}

#[derive(Clone, Debug, Default, PartialEq, Field)]
struct Shadows {
    enabled: bool,
    bias: Bias,
    #[field(skip)]
    cached: usize,
}

#[component]
struct Lamp {
    #[field(default = Shadows { enabled: true, ..Shadows::initial() })]
    shadows: Shadows,
    #[field]
    night: Option<Shadows>,
    #[field]
    cascades: Vec<Shadows>,
}

fn only_normal_bias() -> Value {
    Value::record([("bias", Value::record([("normal", 2.into())]))])
}

const PATCHED: Bias = Bias { depth: 0.5, normal: 2.0 };

#[test]
fn a_partial_record_keeps_the_fields_default_at_any_depth() {
    let mut lamp = Lamp::default();
    lamp.set_field("shadows", only_normal_bias()).unwrap();
    assert_eq!(lamp.shadows, Shadows { enabled: true, bias: PATCHED, cached: 0 });
}

#[test]
fn a_partial_record_in_an_option_or_a_list_takes_the_records_defaults() {
    let mut lamp = Lamp::default();
    lamp.set_field("night", only_normal_bias()).unwrap();
    lamp.set_field("cascades", Value::Array(vec![only_normal_bias()])).unwrap();
    let expected = Shadows { enabled: false, bias: PATCHED, cached: 0 };
    assert_eq!((lamp.night, &lamp.cascades[0]), (Some(expected.clone()), &expected));
}

#[test]
fn an_option_that_is_set_is_patched_and_can_be_emptied() {
    let mut lamp = Lamp::default();
    lamp.set_field("night", only_normal_bias()).unwrap();
    lamp.set_field("night", Value::record([("enabled", true.into())])).unwrap();
    assert_eq!(lamp.night, Some(Shadows { enabled: true, bias: PATCHED, cached: 0 }));
    lamp.set_field("night", Value::None).unwrap();
    assert_eq!(lamp.night, None);
}

#[test]
fn a_record_with_no_declared_defaults_starts_at_its_own_default() {
    #[derive(Field)]
    struct Zoom {
        factor: f32,
        bias: Bias,
    }
    impl Default for Zoom {
        fn default() -> Self {
            Self { factor: 4.0, bias: Bias { depth: 9.0, normal: 0.0 } }
        }
    }
    let zoom = Zoom::initial();
    assert_eq!((zoom.factor, zoom.bias.depth), (4.0, 9.0));
}

#[test]
fn a_records_kind_gives_its_defaults_without_skipped_fields() {
    let Kind::Record(record) = Shadows::KIND else { panic!("not a record") };
    let bias = Value::record([("depth", 0.5_f32.into()), ("normal", 0.0_f32.into())]);
    assert_eq!(record.initial(), Value::record([("enabled", false.into()), ("bias", bias)]));
}

#[test]
fn a_record_can_contain_itself() {
    #[derive(Field)]
    struct Node {
        #[field(max = 9)]
        weight: u32,
        children: Vec<Node>,
        next: Option<Box<Self>>,
    }
    let leaf = |weight| Node { weight, ..Node::initial() };
    let tree =
        Node { children: vec![Node { next: Some(Box::new(leaf(10))), ..leaf(1) }], ..leaf(0) };

    assert_eq!(tree.problems()[0].path, "children[0].next.weight");
    let copy = Node::from_value(tree.to_value()).unwrap();
    assert_eq!(copy.children[0].next.as_ref().unwrap().weight, 10);
}

#[test]
fn two_records_can_contain_each_other_if_one_says_so() {
    #[derive(Field)]
    struct Line {
        choices: Vec<Choice>,
    }
    #[derive(Field)]
    struct Choice {
        #[field(recursive)]
        reply: Option<Line>,
    }
    let reply = Value::record([("choises", Value::None)]);
    let choices = Value::Array(vec![Value::record([("reply", reply)])]);
    let problems = Line::KIND.check(&Value::record([("choices", choices)]), Range::ANY);
    assert_eq!(
        problems[0].to_string(),
        "IGX-0607: choices[0].reply.choises: no such field; did you mean `choices`?"
    );
}

#[test]
fn a_record_can_be_generic() {
    #[derive(Field)]
    struct Span<T> {
        from: T,
        to: Option<T>,
    }
    let span = Span::<u8>::from_value(Value::record([("to", 7.into())])).unwrap();
    assert_eq!((span.from, span.to), (0, Some(7)));
    assert!(Span::<u8>::from_value(Value::record([("to", 256.into())])).is_err());
}
