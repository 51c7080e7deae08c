//! Which kind each type has, and its implicit default.

use std::any::TypeId;
use std::collections::{BTreeMap, HashMap, VecDeque};

use ignifx::prelude::*;
use ignifx::schema::{Kind, Schema, Value};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Field)]
pub enum Gait {
    Walk,
    #[default]
    SlowRun,
    #[field(rename = "dash", alias = "sprint")]
    FastRun,
}

#[derive(Debug, PartialEq, Field)]
pub struct Stats {
    #[field(default = 3, min = 0)]
    pub lives: i32,
    pub title: String,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Loot {
    #[default]
    Nothing,
    Coins(u64),
}

#[asset]
pub struct Sound;

pub trait Damageable {}

#[component(type_id = "kinds/Everything")]
pub struct Everything {
    #[field]
    pub float: f32,
    #[field]
    pub double: f64,
    #[field]
    pub signed: i32,
    #[field]
    pub unsigned: u32,
    #[field]
    pub flag: bool,
    #[field]
    pub text: String,
    #[field]
    pub uv: Vec2,
    #[field]
    pub offset: Vec3,
    #[field]
    pub plane: Vec4,
    #[field]
    pub turn: Quat,
    #[field]
    pub tint: Color,
    #[field]
    pub gait: Gait,
    #[field]
    pub target: EntityRef,
    #[field]
    pub next: ComponentRef<Self>,
    #[field]
    pub sound: Asset<Sound>,
    #[field]
    pub path: Vec<Vec3>,
    #[field]
    pub stats: Stats,
    #[field]
    pub table: BTreeMap<String, f32>,
    #[field]
    pub bonus: Option<Stats>,
    #[field]
    pub layers: LayerMask,
    #[field]
    pub falloff: Curve,
    #[field(serde)]
    pub loot: Loot,
}

#[test]
fn each_of_the_22_kinds_follows_from_a_type() {
    let kinds: Vec<Kind> = Everything::INFO.schema.fields.iter().map(|field| field.kind).collect();
    assert!(matches!(
        kinds[..],
        [
            Kind::F32,
            Kind::F64,
            Kind::I32 { min: i32::MIN, max: i32::MAX },
            Kind::U32 { max: u32::MAX },
            Kind::Bool,
            Kind::Str,
            Kind::Vec2,
            Kind::Vec3,
            Kind::Vec4,
            Kind::Quat,
            Kind::Color,
            Kind::Enum(_),
            Kind::EntityRef,
            Kind::ComponentRef(_),
            Kind::Asset(_),
            Kind::Array { item: Kind::Vec3, len: None },
            Kind::Record(_),
            Kind::Map(Kind::F32),
            Kind::Optional(Kind::Record(_)),
            Kind::LayerMask,
            Kind::Curve,
            Kind::Custom(_),
        ]
    ));
}

#[test]
fn each_kind_has_an_implicit_default() {
    let Value::Record(fields) = Everything::default().fields() else { panic!("not a record") };
    let values: Vec<Value> = fields.into_iter().map(|(_, value)| value).collect();
    let expected = [
        Value::F32(0.0),
        Value::F64(0.0),
        Value::I32(0),
        Value::U32(0),
        Value::Bool(false),
        Value::from(""),
        Value::Vec2(Vec2::ZERO),
        Value::Vec3(Vec3::ZERO),
        Value::Vec4(Vec4::ZERO),
        Value::Quat(Quat::IDENTITY),
        Value::Color(Color::rgba(1.0, 1.0, 1.0, 1.0)),
        Value::Enum("slowRun"),
        Value::None,
        Value::None,
        Value::None,
        Value::Array(Vec::new()),
        Value::record([("lives", 3.into()), ("title", "".into())]),
        Value::Map(BTreeMap::new()),
        Value::None,
        Value::LayerMask(LayerMask::NOTHING),
        Value::Curve(Curve::default()),
        Value::Custom("Nothing".into()),
    ];
    assert_eq!(values, expected);
}

#[test]
fn values_read_from_one_component_can_be_set_on_another() {
    let original = Everything {
        float: 0.1,
        double: -2.5,
        signed: i32::MIN,
        unsigned: u32::MAX,
        flag: true,
        text: "größe".into(),
        uv: Vec2::Y,
        offset: Vec3::Z,
        plane: Vec4::W,
        turn: Quat::from_rotation_y(1.0),
        tint: Color::RED,
        gait: Gait::FastRun,
        path: vec![Vec3::X, Vec3::ONE],
        stats: Stats { lives: 9, title: "cat".into() },
        table: [("a".into(), 1.0)].into(),
        bonus: Some(Stats::initial()),
        layers: LayerMask::NOTHING.with(31),
        falloff: Curve::linear(1.0, 0.0),
        loot: Loot::Coins(u64::MAX),
        ..Default::default()
    };
    let mut copy = Everything::default();
    copy.set_fields(original.fields()).unwrap();
    assert_eq!(copy.fields(), original.fields());
    assert_eq!((copy.loot, copy.gait, copy.float), (original.loot, Gait::FastRun, 0.1));
}

#[test]
fn aliases_wrappers_and_other_containers_keep_their_contents_kind() {
    type Seconds = f32;
    #[derive(Field)]
    struct Metres(f32);

    assert!(matches!(Seconds::KIND, Kind::F32));
    assert!(matches!(Metres::KIND, Kind::F32));
    assert_eq!(Metres::from_value(2.into()).unwrap().to_value(), Value::F32(2.0));
    assert!(matches!(<Box<bool>>::KIND, Kind::Bool));
    assert!(matches!(
        <[u8; 40]>::KIND,
        Kind::Array { item: Kind::U32 { max: 255 }, len: Some(40) }
    ));
    assert!(matches!(<VecDeque<i8>>::KIND.innermost(), Kind::I32 { min: -128, max: 127 }));
    assert!(matches!(
        <HashMap<String, Option<Vec<Color>>>>::KIND,
        Kind::Map(Kind::Optional(Kind::Array { item: Kind::Color, .. }))
    ));
}

#[test]
fn a_reference_names_its_target_type_or_trait() {
    let Kind::ComponentRef(own) = Everything::INFO.schema.field("next").unwrap().kind else {
        panic!("not a reference")
    };
    assert_eq!((own.type_id(), own.name()), (TypeId::of::<Everything>(), "Everything"));

    let Kind::ComponentRef(by_trait) = <ComponentRef<dyn Damageable>>::KIND else {
        panic!("not a reference")
    };
    assert_eq!(
        (by_trait.type_id(), by_trait.name()),
        (TypeId::of::<dyn Damageable>(), "Damageable")
    );
}

#[test]
fn const_code_can_walk_records_variants_ranges_and_reference_targets() {
    #[component]
    struct Squad {
        #[field]
        members: Vec<Option<ComponentRef<Everything>>>,
        #[field]
        victim: ComponentRef<dyn Damageable>,
    }
    const SCHEMA: &Schema = Everything::INFO.schema;
    fn lives_allows(number: f64) -> bool {
        let Kind::Record(record) = SCHEMA.field("bonus").unwrap().kind.innermost() else {
            panic!()
        };
        let lives = record.schema().field("lives").unwrap();
        lives.kind.allows(number, lives.options.range())
    }
    const SPRINT: Option<usize> = match SCHEMA.field("gait").unwrap().kind {
        Kind::Enum(gaits) => gaits.index_of("sprint"),
        _ => None,
    };
    const TARGETS: [Option<&str>; 3] = [
        SCHEMA.field("next").unwrap().target_id,
        Squad::INFO.schema.fields[0].target_id,
        Squad::INFO.schema.fields[1].target_id,
    ];

    assert_eq!([2.0, -1.0, 2.5].map(lives_allows), [true, false, false]);
    assert_eq!(SPRINT, Some(2));
    assert_eq!(TARGETS, [Some("kinds/Everything"), Some("kinds/Everything"), None]);
}
