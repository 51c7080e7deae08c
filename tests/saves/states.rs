//! The state stack and its queue come back; the host's lifecycle does not.

use ignifx::prelude::*;
use ignifx_tests::run;

use crate::{continues_exactly, reloaded};

#[resource]
struct Story {
    lines: Vec<String>,
}

fn tell(cx: &mut Ctx, line: impl Into<String>) {
    cx.resource_mut::<Story>().lines.push(line.into());
}

#[state]
struct Title;

#[state]
impl Title {
    fn update(&mut self, cx: &mut Ctx) {
        cx.change_state(Level { number: 7, ..Default::default() });
    }
}

#[game_system]
struct Ticker {
    ticks: u32,
}

#[game_system]
impl Ticker {
    fn update(&mut self) {
        self.ticks += 1;
    }

    fn on_destroy(&mut self, cx: &mut Ctx) {
        tell(cx, format!("{} ticks", self.ticks));
    }
}

#[state]
struct Level {
    number: u32,
    updates: u32,
}

#[state]
impl Level {
    fn create_systems(&mut self, cx: &mut Ctx) -> Result {
        cx.create_system(Ticker::default()).map(drop)
    }

    fn on_init(&mut self, cx: &mut Ctx) {
        cx.spawn("Boss");
        tell(cx, format!("level {}", self.number));
    }

    fn on_backgrounded(&mut self, cx: &mut Ctx) {
        tell(cx, "back");
    }

    fn on_foregrounded(&mut self, cx: &mut Ctx) {
        tell(cx, "fore");
    }

    fn update(&mut self, cx: &mut Ctx) {
        self.updates += 1;
        match self.updates {
            3 => (0..2).for_each(|_| cx.push_state(Menu)),
            5 => cx.clear_states(),
            _ => {}
        }
    }
}

#[state]
struct Menu;

#[state]
impl Menu {
    fn update(&mut self, cx: &mut Ctx) {
        cx.pop_to_state::<Level>();
    }
}

pub fn game() -> AppBuilder {
    App::builder().strict().initial_state::<Title>()
}

fn story(app: &App) -> String {
    app.world().resource::<Story>().lines.join(", ")
}

#[test]
fn the_stack_and_its_queue_continue_exactly() {
    let app = continues_exactly(game, 9);
    assert_eq!(story(&app), "level 7, fore, back, fore, back, 5 ticks");
}

#[test]
fn a_game_saved_in_the_background_comes_to_the_foreground_of_its_new_host() {
    let mut app = game().build().unwrap();
    run(&mut app, 2);
    app.set_lifecycle(Lifecycle::Background);
    run(&mut app, 1);
    let mut other = reloaded(&mut app, game());
    assert_eq!(story(&other), "level 7, fore, back");
    run(&mut other, 1);
    assert_eq!(other.world().lifecycle(), Lifecycle::Foreground);
    assert_eq!(story(&other), "level 7, fore, back, fore");
}

#[test]
fn leaving_play_after_a_load_goes_back_to_what_was_being_edited() {
    let mut played = game().build().unwrap();
    run(&mut played, 2);
    let mut editor = game().mode(Mode::Edit).build().unwrap();
    run(&mut editor, 1);
    editor.world_mut().spawn("Draft");
    editor.load_from_bytes(&played.save_to_bytes().unwrap(), Default::default()).unwrap();
    run(&mut editor, 1);
    assert!(editor.world().is_in_state::<Level>());

    editor.world_mut().set_mode(Mode::Edit);
    run(&mut editor, 1);
    let world = editor.world();
    assert_eq!(Vec::from_iter(world.entities().filter_map(|it| world.name(it))), ["Draft"]);
}

#[state]
struct Loading {
    work: Option<std::rc::Rc<u32>>,
}

#[state]
impl Loading {}

#[test]
fn a_queued_state_with_a_field_that_cannot_be_captured_fails_the_snapshot() {
    let mut app = App::headless();
    app.world_mut().push_state(Loading { work: None });
    let error = app.snapshot().unwrap_err().to_string();
    assert!(error.starts_with("IGX-2800") && error.contains("Loading.work"), "{error}");
}
