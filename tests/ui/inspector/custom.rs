//! Editors that a game gives its own types.

use std::sync::mpsc::channel;

use ignifx::prelude::*;
use serde::{Deserialize, Serialize};

use super::open;
use crate::driver::Driver;

#[derive(Clone, Copy, Debug, PartialEq, Field)]
struct Span {
    #[field(max = 5.0)]
    low: f32,
    high: f32,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct Dice(u8);

#[component]
struct Cannon {
    #[field(default = 3, max = 10)]
    shells: u32,
    #[field(default = 1.0)]
    heat: f32,
    #[field(readonly)]
    shots: u32,
    #[field]
    aim: Vec3,
    /// Not a field, so no edit may reset it.
    target: u32,
}

#[component]
struct Loot {
    #[field]
    weight: Span,
    #[field]
    bonus: Option<Span>,
    #[field]
    drops: Vec<Span>,
    #[field(readonly)]
    fixed: Span,
    #[field(serde)]
    dice: Dice,
}

fn edit_cannon(ui: &mut egui::Ui, cannon: &mut Cannon, _: &World) {
    ui.label(format!("{} left", cannon.shells));
    if ui.button("Load").clicked() {
        (cannon.shells, cannon.heat) = (cannon.shells + 5, cannon.heat + 1.0);
    }
    if ui.button("Fire").clicked() {
        (cannon.shells, cannon.shots) = (cannon.shells - 1, cannon.shots + 1);
    }
    if ui
        .add(egui::DragValue::new(&mut cannon.heat).custom_formatter(|_, _| "Dial".into()))
        .changed()
        && cannon.heat > 30.0
    {
        cannon.shells = 0;
    }
}

fn edit_span(ui: &mut egui::Ui, span: &mut Span, _: &World) {
    if ui.button("Shift").clicked() {
        (span.low, span.high) = (span.low + 4.0, span.high + 4.0);
    }
}

fn showing(builder: AppBuilder, component: impl Component) -> Driver {
    let mut ui = open(builder);
    let hero = ui.spawn("Hero");
    ui.add(hero, component).unwrap();
    ui.select(hero);
    ui
}

fn with_cannon(cannon: Cannon) -> Driver {
    showing(App::builder().strict().component_editor(edit_cannon), cannon)
}

fn cannon(ui: &Driver) -> (u32, f32) {
    ui.single::<Cannon>().map(|it| (it.shells, it.heat)).unwrap()
}

#[test]
fn a_components_editor_sets_its_fields_together_as_one_step_of_undo() {
    let ui = &mut with_cannon(Cannon { target: 7, ..Cannon::default() });
    assert!(ui.shows("3 left") && !ui.shows("Shells"));
    ui.click("Load");
    assert_eq!((cannon(ui), ui.single::<Cannon>().unwrap().target), ((8, 2.0), 7));
    ui.click("Undo");
    assert_eq!(cannon(ui), (3, 1.0));
    ui.click("Redo");
    assert_eq!(cannon(ui), (8, 2.0));

    ui.click("Fields");
    ui.enter("Heat", 0, "5");
    assert_eq!(cannon(ui), (8, 5.0));
}

#[test]
fn a_drag_that_comes_to_change_more_fields_is_one_step() {
    let ui = &mut with_cannon(Cannon::default());
    let dial = ui.find("Dial");
    ui.drag(dial, dial + Vec2::X * 60.0);
    assert!(matches!(cannon(ui), (0, 30.0..)), "{:?}", cannon(ui));
    ui.click("Undo");
    assert_eq!(cannon(ui), (3, 1.0));
}

#[test]
fn an_edit_that_is_out_of_range_or_read_only_changes_nothing() {
    let ui = &mut with_cannon(Cannon { shells: 8, ..Cannon::default() });
    ui.click("Load");
    ui.assert_says("IGX-0606: Cannon.shells");
    ui.click("Fire");
    ui.assert_says("IGX-2760: Cannon.shots is read-only");
    assert_eq!(cannon(ui), (8, 1.0));
}

#[test]
fn only_an_edit_marks_the_component_as_changed_whatever_it_holds() {
    let ui = &mut with_cannon(Cannon::default());
    let watcher = ui.new_watcher().unwrap();
    ui.watch_components::<Cannon>(watcher).unwrap();
    let changes = |ui: &mut Driver| {
        let mut changed = Vec::new();
        ui.take_changed(watcher, &mut changed);
        changed.len()
    };
    changes(ui);
    ui.click("Load");
    assert_eq!(changes(ui), 1);

    *ui.single_mut().unwrap() = Cannon { shells: 99, aim: Vec3::NAN, ..Cannon::default() };
    changes(ui);
    ui.settle();
    assert!(ui.shows("99 left"));
    assert_eq!(changes(ui), 0);
}

#[test]
fn a_value_that_no_copy_can_hold_is_named_and_can_be_corrected_in_the_rows() {
    let ui = &mut with_cannon(Cannon::default());
    ui.single_mut::<Cannon>().unwrap().heat = f32::NAN;
    ui.settle();
    assert!(!ui.shows("3 left"));
    ui.assert_says("NaN");
    ui.click("Fields");
    ui.enter("Heat", 0, "2");
    assert!(ui.shows("3 left"));
}

#[test]
fn a_field_editor_is_used_wherever_its_type_is() {
    let builder = App::builder().strict().field_editor(edit_span).serde_field_editor(
        |ui, dice: &mut Dice, _| dice.0 += u8::from(ui.button(format!("{}d6", dice.0)).clicked()),
    );
    let (zero, four) = (Span { low: 0.0, high: 0.0 }, Span { low: 4.0, high: 4.0 });
    let ui =
        &mut showing(builder, Loot { bonus: Some(zero), drops: vec![zero], ..Loot::default() });
    assert!(!ui.shows("Low"));
    let buttons = ui.ui_texts().into_iter().filter(|it| it.text == "Shift");
    buttons.for_each(|button| ui.click_at(button.center));
    ui.click("0d6");
    let loot = ui.single::<Loot>().unwrap();
    assert_eq!((loot.weight, loot.bonus, &loot.drops[..]), (four, Some(four), &[four][..]));
    assert_eq!((loot.fixed, &loot.dice), (zero, &Dice(1)));
    ui.click("Undo");
    assert!(ui.shows("0d6"));

    ui.click_beside("Weight", 0);
    ui.assert_says("IGX-0606: Loot.weight.low");
    ui.click("Weight");
    assert_eq!(ui.reads("High"), ["4"]);
}

#[test]
fn an_editor_that_panics_is_reported_once_and_replaced_by_the_built_in_one() {
    let (sender, failures) = channel();
    let builder = App::builder()
        .on_error(move |failure| _ = sender.send(failure.to_string()))
        .component_editor(|ui, _: &mut Cannon, _| _ = ui.horizontal(|_| panic!("jammed")));
    let ui = &mut showing(builder, Cannon::default());
    let [failure] = &Vec::from_iter(failures.try_iter())[..] else { panic!("not one failure") };
    assert!(["IGX-2001", "Cannon", "jammed"].iter().all(|it| failure.contains(it)), "{failure}");
    ui.enter("Heat", 0, "5");
    assert_eq!(cannon(ui), (3, 5.0));
}

#[test]
fn a_field_editor_is_refused_for_a_type_that_the_schema_cannot_identify() {
    let error = App::builder().field_editor(|_, _: &mut f32, _| {}).build().unwrap_err();
    assert!(error.to_string().starts_with("IGX-2761: `f32` cannot"), "{error}");
}
