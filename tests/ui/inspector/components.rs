//! Entities' own properties, and adding and removing components.

use ignifx::prelude::*;
use ignifx::schema::Value;
use ignifx::{Code, ComponentType};

use super::inspecting;

#[component(type_id = "tests/Health", allow_multiple = false)]
pub struct Health {
    #[field(default = 100, min = 0)]
    pub hit_points: i32,
    at_attach: i32,
}

#[component]
impl Health {
    fn on_attach(&mut self) {
        self.at_attach = self.hit_points;
    }
}

#[component(type_id = "tests/Fighter", requires(Health))]
struct Fighter {}

#[component]
struct Medic {
    #[field]
    patients: Vec<ComponentRef<Health>>,
}

#[test]
fn every_edit_of_an_entity_is_undone_and_redone() {
    let (ui, hero) = &mut inspecting(Health::default());
    let hero = *hero;
    let saved = |world: &World| world.scene_to_text(world.active_scene()).unwrap();
    let before = saved(ui);
    ui.enter("Active", 0, "Heroine");
    ui.click("Active");
    ui.enter("Layer: Default", 0, "player");
    ui.click("Layer: Default");
    ui.click("UI");
    ui.enter("Position", 2, "3");
    ui.click("Enabled");
    assert_eq!((ui.name(hero), ui.is_active(hero)), (Some("Heroine"), false));
    assert!(ui.has_tag(hero, "player") && !ui.is_enabled(ui.find_health(hero)));
    assert_eq!(ui.layer(hero), ui.layers().index("UI"));
    assert_eq!(ui.transform(hero).unwrap().local_position, Vec3::Z * 3.0);

    let after = saved(ui);
    (0..6).for_each(|_| ui.click("Undo"));
    assert_eq!(saved(ui), before);
    (0..6).for_each(|_| ui.click("Redo"));
    assert_eq!(saved(ui), after);
}

impl crate::driver::Driver {
    fn find_health(&self, entity: Entity) -> ComponentRef<Health> {
        World::find(self, entity).unwrap()
    }
}

#[test]
fn adding_brings_what_is_required_and_undo_takes_both_away() {
    let (ui, hero) = &mut inspecting(Medic::default());
    ui.click("Add component");
    ui.type_text("tests/");
    ui.click("tests/Fighter");
    assert!(ui.has::<Fighter>(*hero) && ui.has::<Health>(*hero));
    ui.click("Add component");
    ui.type_text("tests/");
    assert!(ui.shows("tests/Fighter") && !ui.shows("tests/Health"));
    ui.tap(Key::Escape);

    ui.click("Undo");
    assert_eq!(ui.component_ids(*hero).count(), 1);
    ui.click("Redo");
    assert_eq!(ui.component_ids(*hero).count(), 3);
}

#[test]
fn a_required_component_is_not_removed() {
    let (ui, hero) = &mut inspecting(Fighter::default());
    ui.click_beside("Health", 1);
    ui.assert_says("IGX-2760: Fighter requires Health");
    assert!(ui.has::<Health>(*hero));
}

#[test]
fn undoing_a_removal_brings_back_its_fields_its_references_and_its_earlier_edits() {
    let (ui, hero) = &mut inspecting(Health::default());
    let (hero, medic) = (*hero, ui.spawn("Medic"));
    let patients = vec![ui.find_health(hero)];
    ui.add(medic, Medic { patients }).unwrap();
    ui.enter("Hit points", 0, "42");
    ui.click("Remove");
    assert!(!ui.has::<Health>(hero));

    ui.click("Undo");
    let patient = ui.get::<Medic>(medic).unwrap().patients[0];
    assert_eq!(patient.get(ui).map(|it| (it.hit_points, it.at_attach)), Some((42, 42)));
    ui.click("Undo");
    assert_eq!(patient.get(ui).unwrap().hit_points, 100);
}

#[test]
fn undoing_an_edit_of_something_destroyed_says_so_and_moves_on() {
    let (ui, hero) = &mut inspecting(Health::default());
    ui.enter("Position", 0, "1");
    ui.enter("Hit points", 0, "42");
    ui.remove::<Health>(*hero);
    ui.settle();
    ui.click("Undo");
    ui.assert_says("IGX-0101");
    ui.click("Undo");
    assert_eq!(ui.transform(*hero).unwrap().local_position, Vec3::ZERO);
}

#[test]
fn adding_by_type_with_a_bad_field_adds_nothing() {
    let mut app = App::headless();
    let world = app.world_mut();
    let hero = world.spawn("Hero");
    let fields = Value::record([("hitPoints", Value::I32(-1))]);
    let error = world.add_by_type(hero, ComponentType::of::<Health>(), fields).unwrap_err();
    assert_eq!((error.code(), world.component_ids(hero).count()), (Code::OUT_OF_RANGE, 0));
}
