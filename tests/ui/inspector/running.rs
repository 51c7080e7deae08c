//! Time, modes, saving, and the console.

use std::time::Duration;

use ignifx::prelude::*;
use ignifx::{ManualClock, Mode};
use ignifx_tests::DT;

use super::components::Health;
use super::{inspecting, open};
use crate::driver::Driver;

#[script]
struct Counter {
    updates: u32,
    elapsed: f32,
}

#[script]
impl Counter {
    fn update(&mut self, dt: f32) {
        self.updates += 1;
        self.elapsed += dt;
    }
}

#[test]
fn pause_step_and_time_scale_work_in_whole_frames() {
    let (ui, _) = &mut inspecting(Counter::default());
    ui.click("Pause");
    ui.enter("Time scale", 0, "0.5");
    *ui.single_mut().unwrap() = Counter::default();
    ui.click("Step");
    ui.click("Step");
    let counter = ui.single::<Counter>().unwrap();
    assert_eq!((counter.updates, counter.elapsed, ui.time().is_paused()), (2, DT, true));
    ui.click("Pause");
    assert!(!ui.time().is_paused());
}

#[test]
fn the_timeline_goes_back_and_ahead_and_the_game_goes_on_from_there() {
    let (ui, _) = &mut inspecting(Counter::default());
    let updates = |ui: &Driver| ui.single::<Counter>().unwrap().updates;
    ui.click("History");
    let oldest = updates(ui) - 3;
    (0..5).for_each(|_| ui.settle());
    let newest = updates(ui);
    ui.click("Back");
    assert_eq!((updates(ui), ui.time().is_paused()), (newest - 1, true));
    ui.click("Ahead");
    assert_eq!(updates(ui), newest);

    let start = ui.find("Ahead");
    ui.drag(start + Vec2::X * 500.0, start);
    assert_eq!((updates(ui), ui.history_len()), (oldest, 0));
    ui.click("Pause");
    assert_eq!((updates(ui), ui.history_len()), (oldest + 4, 4));
    ui.assert_says("the newest");
}

#[test]
fn edits_made_in_play_are_dropped_and_those_made_in_edit_can_still_be_undone() {
    let ui = &mut open(App::builder().strict().mode(Mode::Edit));
    let hero = ui.spawn("Hero");
    ui.add(hero, Health::default()).unwrap();
    ui.add(hero, Counter::default()).unwrap();
    ui.select(hero);
    let state = |ui: &Driver| {
        (ui.get::<Health>(hero).unwrap().hit_points, ui.get::<Counter>(hero).unwrap().updates > 0)
    };
    ui.enter("Hit points", 0, "60");
    assert_eq!(state(ui), (60, false));
    ui.click("Play");
    ui.enter("Hit points", 0, "1");
    assert_eq!(state(ui), (1, true));
    ui.click("Edit");
    assert_eq!(state(ui), (60, false));
    ui.click("Undo");
    assert_eq!(state(ui), (100, false));
}

#[test]
fn a_scene_is_saved_where_it_came_from_and_a_failure_is_shown() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.scene.json");
    let mut author = App::headless();
    let world = author.world_mut();
    world.spawn("Rock");
    world.save_scene(world.active_scene(), &path).unwrap();

    let by_address =
        App::builder().assets(AssetOptions::new().root(folder.path())).scene("level.scene.json");
    for (builder, name) in [(by_address, "Stone"), (App::builder().scene(path.as_path()), "Pebble")]
    {
        let ui = &mut open(builder.strict());
        let rock = ui.entities().next().unwrap();
        ui.select(rock);
        ui.enter("Active", 0, name);
        ui.click("Save scene");
        ui.assert_says("The game is playing");
        ui.click("Replace the file");
        ui.assert_says("Saved ");
        let saved = std::fs::read_to_string(&path).unwrap();
        assert!(saved.contains(name), "{saved}");

        ui.transform_mut(rock).unwrap().local_position.x = f32::NAN;
        ui.click("Save scene");
        ui.click("Replace the file");
        ui.assert_says("IGX-0601");
        assert_eq!(std::fs::read_to_string(&path).unwrap(), saved);
    }
}

#[script]
struct Guard {
    line: u32,
}

#[script]
impl Guard {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::patrol());
    }

    coroutine!(
        fn patrol(&mut self) {
            self.line = line!() + 1;
            yield wait_seconds(100.0);
        }
    );
}

#[test]
fn coroutines_are_listed_with_the_line_they_wait_at() {
    let (ui, _) = &mut inspecting(Guard::default());
    ui.click("Coroutines");
    ui.assert_says(&format!("patrol ({}:{})", file!(), ui.single::<Guard>().unwrap().line));
}

#[script]
struct Clumsy {}

#[script]
impl Clumsy {
    fn update(&mut self) -> Result<(), &'static str> {
        Err("dropped it")
    }
}

#[test]
fn errors_from_before_it_was_opened_are_counted_and_lead_to_their_entity() {
    let ui = &mut open(App::builder().setup(|world| {
        let (room, waiter) = (world.spawn("Room"), world.spawn("Waiter"));
        world.set_parent(waiter, Some(room))?;
        world.add(waiter, Clumsy::default()).map(drop)
    }));
    ui.assert_says("Clumsy::update on \"Waiter\" failed: dropped it");
    assert!(ui.shows("Errors (1)") && ui.shows("3 times"));
    ui.click("Waiter");
    assert_eq!(ui.selected(), ui.find_by_name("Waiter"));
    ui.click("Clear");
    assert!(ui.shows("Nothing has failed."));
}

#[script]
struct Slow {
    clock: ManualClock,
}

#[script]
impl Slow {
    fn fixed_update(&mut self) {
        self.clock.advance(Duration::from_micros(250));
    }

    fn update(&mut self) {
        self.clock.advance(Duration::from_millis(1));
    }
}

#[test]
fn script_types_are_timed_only_while_their_tab_is_open() {
    let clock = ManualClock::new();
    let ui = &mut open(App::builder().strict().clock(clock.clone()));
    for _ in 0..2 {
        let entity = ui.spawn("Snail");
        ui.add(entity, Counter::default()).unwrap();
        ui.add(entity, Slow { clock: clock.clone() }).unwrap();
    }
    ui.settle();
    assert!(ui.take_script_times().is_empty());

    ui.click("Script times");
    (0..10).for_each(|_| ui.settle());
    assert_eq!(ui.reads("Slow")[..5], ["2.500", "0.500", "2.000", "0.000", "4"]);
    assert_eq!(ui.reads("Counter")[..5], ["0.000", "0.000", "0.000", "0.000", "2"]);
    assert!(ui.find("Slow").y < ui.find("Counter").y);

    ui.tap(Key::F12);
    assert!(ui.take_script_times().is_empty());
}

#[test]
fn edit_goes_back_to_the_scene_that_a_playing_game_began_with() {
    let ui = &mut open(App::builder().strict().setup(|world| _ = world.spawn("Authored")));
    ui.spawn("Spawned");
    ui.click("Edit");
    assert!(ui.shows("Authored") && !ui.shows("Spawned"));
}

#[state(scene = "cave.scene.json")]
struct Cave;

#[state]
struct Menu;

#[test]
fn edit_opens_the_level_under_a_menu_even_after_an_edit_that_found_none() {
    const FILES: &[(&str, &[u8])] = &[(
        "cave.scene.json",
        br#"{"format": "ignifx.scene", "formatVersion": 1, "entities": [{"name": "Bat"}]}"#,
    )];
    let assets = AssetOptions::new().root(ignifx::assets::AssetRoot::embedded(FILES));
    let ui = &mut open(App::builder().strict().assets(assets).initial_state::<Menu>());
    ui.click("Edit");
    ui.click("Play");
    assert!(ui.is_in_state::<Menu>());

    ui.change_state(Cave);
    ui.push_state(Menu);
    ui.settle();
    ui.click("Edit");
    ui.click("Bat");
    ui.enter("Active", 0, "Owl");
    for (mode, is_in_cave) in [("Play", true), ("Edit", false)] {
        ui.click(mode);
        assert!(ui.shows("Owl"));
        assert_eq!((ui.entity_count(), ui.is_in_state::<Cave>()), (1, is_in_cave));
    }
}

#[cfg(feature = "physics")]
#[test]
fn the_toolbar_turns_the_drawing_of_colliders_on_and_off_in_edit_mode() {
    let ui = &mut open(App::builder().strict().mode(Mode::Edit));
    for expected in [true, false] {
        ui.click("Colliders");
        assert_eq!(ui.resource::<ignifx::physics::PhysicsDebug>().draw_colliders, expected);
    }
}
