//! Reading and setting fields by name.

use ignifx::prelude::*;
use ignifx::schema::Value;

use crate::kinds::{Everything, Gait};
use crate::refusal;

#[component]
struct Health {
    #[field(default = 100, min = 0, alias = "life", alias("hp", "energy"))]
    hit_points: i32,
    #[field(default = 5, rename = "shield")]
    armour_class: u32,
}

#[test]
fn a_field_answers_to_its_rust_name_its_key_and_its_aliases() {
    let mut health = Health::default();
    for (amount, name) in (1..).zip(["hit_points", "hitPoints", "life", "hp", "energy"]) {
        health.set_field(name, amount.into()).unwrap();
        assert_eq!((health.hit_points, health.field(name)), (amount, Some(Value::I32(amount))));
    }
    assert_eq!(health.field("shield"), Some(Value::U32(5)));
    assert_eq!(health.field("armourClass"), None);
}

#[test]
fn a_file_key_wins_over_another_fields_rust_name() {
    #[component]
    struct Swapped {
        #[field(default = 1, rename = "b")]
        a: i32,
        #[field(default = 2, rename = "a")]
        b: i32,
    }
    assert_eq!(Swapped::default().field("a"), Some(Value::I32(2)));
}

#[test]
fn fields_are_reached_by_index_through_a_trait_object() {
    let health: &mut dyn Reflect = &mut Health::default();
    health.set_field_at(1, 7.into()).unwrap();
    assert_eq!((health.field_at(1), health.field_at(2)), (Some(Value::U32(7)), None));
    assert_eq!(health.set_field_at(2, 7.into()).unwrap_err().code().number(), 607);
}

#[test]
fn initial_values_replace_only_the_fields_they_name() {
    let mut health = Health::default();
    health.set_fields(Value::record([("shield", 9.into())])).unwrap();
    assert_eq!((health.hit_points, health.armour_class), (100, 9));
}

#[test]
fn a_wrong_type_a_value_out_of_range_and_an_unknown_field_each_have_a_code() {
    let mut health = Health::default();
    assert_eq!(refusal(&mut health, "hitPoints", "many"), 605);
    assert_eq!(refusal(&mut health, "hitPoints", -1), 606);
    assert_eq!(refusal(&mut health, "mana", 1), 607);
}

#[test]
fn an_unknown_field_gets_the_nearest_name_or_else_all_of_them() {
    let message = |name| Health::default().set_field(name, 1.into()).unwrap_err().to_string();
    assert_eq!(
        message("hitPonts"),
        "IGX-0607: Health.hitPonts: no such field; did you mean `hitPoints`?"
    );
    assert_eq!(
        message("mana"),
        "IGX-0607: Health.mana: no such field; `Health` has `hitPoints`, `shield`"
    );
}

#[test]
fn setting_several_fields_changes_none_if_one_is_refused() {
    let mut health = Health::default();
    let error = health.set_fields(Value::record([("shield", 9.into()), ("hp", (-4).into())]));
    assert_eq!(
        error.unwrap_err().to_string(),
        "IGX-0606: Health.hitPoints: -4 is out of range: it must be at least 0"
    );
    assert_eq!(health.armour_class, 5);
}

#[test]
fn a_setter_accepts_what_plainly_means_the_same() {
    let mut all = Everything::default();
    all.set_fields(Value::record([
        ("signed", 5.0.into()),
        ("float", 2.into()),
        ("offset", [1, 2, 3].into()),
        ("turn", [0, 1, 0, 0].into()),
        ("tint", "#00f".into()),
        ("gait", "sprint".into()),
        ("stats", Value::Map([("lives".into(), 1.into())].into())),
    ]))
    .unwrap();
    assert_eq!((all.signed, all.float, all.offset), (5, 2.0, Vec3::new(1.0, 2.0, 3.0)));
    assert_eq!(
        (all.turn.y, all.tint, all.gait, all.stats.lives),
        (1.0, Color::BLUE, Gait::FastRun, 1)
    );
    assert_eq!(all.field("gait"), Some(Value::Enum("dash")));
}

#[test]
fn a_reference_is_read_and_set_as_a_live_handle() {
    let mut app = App::headless();
    let world = app.world_mut();
    let entity = world.spawn("Subject");
    let component = world.add(entity, Everything::default()).unwrap();

    let fields = Value::record([("target", entity.into()), ("next", component.into())]);
    world.reflect_mut(component).unwrap().set_fields(fields).unwrap();

    let all = component.get(world).unwrap();
    assert_eq!((all.target.get(world), all.next), (Some(entity), component));
    assert_eq!(all.field("next"), Some(Value::Component(component.id())));
}
