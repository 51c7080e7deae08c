//! Opening the inspector, and finding entities in it.

use ignifx::input::InputEvent;
use ignifx::prelude::*;

use super::components::Health;
use super::open;
use crate::driver::Driver;

#[test]
fn f12_opens_and_closes_it_and_closed_it_allocates_nothing() {
    let ui = &mut open(App::builder().strict());
    assert!(ui.shows("Undo") && ui.take_ui_paint().is_some());
    ui.frame(|it| _ = it.press(Key::F12).press(Key::F12));
    assert!(!ui.input().held(Key::F12) && ui.take_ui_paint().is_none());
    assert_eq!(allocation_counter::measure(|| ui.settle()).count_total, 0);
}

#[test]
fn turned_off_it_leaves_f12_to_the_game() {
    let ui = &mut Driver::new(App::builder().inspector(false));
    ui.act(|it| _ = it.press(Key::F12));
    assert!(ui.input().held(Key::F12) && ui.ui_texts().is_empty());
    let by_default = App::headless().world().resource::<ignifx::window::Inspector>().enabled;
    assert_eq!(by_default, cfg!(debug_assertions));
}

#[test]
fn the_game_and_its_ui_get_only_the_input_that_it_does_not_use() {
    let hud = |world: &mut World, _| {
        egui::Area::new(egui::Id::unique("hud")).fixed_pos([20.0, 500.0]).show(&world.ui(), |ui| {
            if ui.button("Beneath").clicked() {
                world.quit();
            }
        });
    };
    let ui = &mut open(App::builder().strict().system(Phase::Update, hud));
    let beneath = ui.find("Beneath");
    ui.frame(|it| _ = it.click(beneath).press(Key::ControlLeft).press(Key::Z).press(Key::W));
    let input = ui.input();
    assert_eq!(
        [input.pressed("fire"), input.held(Key::Z), input.held(Key::W)],
        [false, false, true]
    );
    assert!(!ui.quit_requested());
    ui.frame(|it| _ = it.release(Key::ControlLeft).click([600.0, 400.0]));
    assert!(ui.input().pressed("fire"));

    ui.input_mut().set_cursor(CursorMode::Locked);
    ui.frame(|it| _ = it.send(InputEvent::MouseMoved { x: 5.0, y: 0.0 }));
    assert_eq!(ui.input().axis2("look"), Vec2::ZERO);
    assert_eq!(ui.take_ui_paint().unwrap().textures.set.len(), 2, "each has its own fonts");
}

#[test]
fn children_unfold_and_a_selection_is_revealed() {
    let ui = &mut open(App::builder().strict());
    let mut parent = None;
    let [_, arm, hand] = ["Body", "Arm", "Hand"].map(|name| {
        let entity = ui.spawn(name);
        ui.set_parent(entity, parent.replace(entity)).unwrap();
        entity
    });
    ui.settle();
    assert!(!ui.shows("Arm"));
    ui.click_at(ui.find("Body").with_x(30.0));
    assert!(!ui.shows("Hand"));
    ui.click("Arm");
    assert_eq!(ui.selected(), Some(arm));
    ui.select(hand);
    assert_eq!(ui.texts().iter().filter(|text| *text == "Hand").count(), 2);
    ui.destroy(arm);
    ui.settle();
    assert!(!ui.shows("Hand") && !ui.shows("Position"));
}

#[test]
fn a_hundred_thousand_entities_are_searched_and_only_those_in_view_are_drawn() {
    let ui = &mut open(App::builder().strict());
    let all: Vec<_> = (0..100_000).map(|number| ui.spawn(format!("Rock {number}"))).collect();
    ui.add(all[77_777], Health::default()).unwrap();
    ui.select(all[90_000]);
    assert!(ui.shows("Rock 90001") && ui.texts().len() < 150);

    ui.click("Search, or t:Type");
    ui.type_text("rock 9999");
    assert!(ui.shows("11 found") && ui.shows("Rock 99999"));
    ui.overwrite("t:heal");
    ui.click("Rock 77777");
    assert!(ui.shows("1 found") && ui.shows("Hit points"));
}

#[test]
fn control_click_selects_what_is_drawn_there_and_does_not_fire() {
    let ui = &mut open(App::builder().strict());
    let camera = ui.build_entity().position(Vec3::Z * -5.0).spawn().unwrap();
    ui.add(camera, Camera::default()).unwrap();
    let (ball, mesh) = (ui.spawn("Ball"), ui.assets().add(Mesh::sphere(0.5)));
    ui.add(ball, MeshRenderer::tinted(&mesh, Color::RED)).unwrap();
    let middle = ui.input().screen_size() / 2.0;
    ui.click_at(middle);
    assert_eq!(ui.selected(), None);

    ui.frame(|it| _ = it.press(Key::ControlLeft).click(middle));
    assert_eq!((ui.selected(), ui.input().pressed("fire")), (Some(ball), false));
    ui.click_at(Vec2::new(100.0, 900.0));
    assert_eq!(ui.selected(), Some(ball), "a panel is in the way");
    ui.click_at(middle - Vec2::Y * 500.0);
    assert_eq!(ui.selected(), None);
}
