//! Clicks on a game's UI replay, and those that the inspector took do not.

use ignifx::prelude::*;
use ignifx::replay::Checks;

use crate::driver::Driver;

#[resource]
struct Shop {
    bought: u32,
}

fn shop() -> AppBuilder {
    App::builder().strict().system(Phase::Update, |world: &mut World, _| {
        egui::Window::new("Shop").fixed_pos([500.0, 300.0]).show(&world.ui(), |ui| {
            world.resource_mut::<Shop>().bought += u32::from(ui.button("Buy").clicked());
        });
    })
}

#[test]
fn clicks_on_the_games_ui_replay_without_the_inspector_that_was_open() {
    let mut ui = Driver(shop().inspector(true).build().unwrap());
    ui.0.start_recording(Checks::Fields).unwrap();
    ui.settle();
    ui.click("Buy");
    ui.tap(Key::F12);
    ui.click("Coroutines");
    ui.click("Buy");
    let recording = ui.0.stop_recording().unwrap();

    let mut app = shop().inspector(false).replay(recording).build().unwrap();
    app.finish_replay().unwrap();
    assert_eq!(app.world().resource::<Shop>().bought, 2);
}

#[test]
fn a_games_ui_works_while_the_game_rewinds() {
    let mut ui = Driver::new(shop().keep_history(1.0));
    for step in 0..12 {
        if step >= 8 {
            ui.rewind(2);
        }
        ui.frame(|input| _ = input.point_at([step as f32, 0.0]));
    }
    ui.click("Buy");
    assert_eq!(ui.resource::<Shop>().bought, 1);
}
