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

#[game_system]
struct Achievements {
    goal: u32,
    updates: u32,
}

#[game_system]
impl Achievements {
    fn on_init(&mut self, cx: &mut Ctx) {
        tell(cx, format!("goal {} after {}", self.goal, self.updates));
    }

    fn update(&mut self) {
        self.updates += 1;
    }
}

#[application]
struct Launcher;

#[application]
impl Launcher {
    fn on_init(&mut self, cx: &mut Ctx) {
        tell(cx, "launched");
    }
}

#[test]
fn what_the_builder_has_gained_since_the_save_begins_on_loading() {
    let older = || App::builder().strict().keep_history(1.0).save_history(1.0);
    let goal = |goal| Achievements { goal, updates: 0 };
    let mut old = older().game_system(goal(1)).build().unwrap();
    run(&mut old, 5);
    let newer = older().game_system(goal(2)).game_system(goal(3)).application(Launcher);
    let mut new = newer.build().unwrap();
    run(&mut new, 2);
    let expected = "goal 1 after 0, goal 3 after 0, launched";
    let updates = |app: &App| {
        Vec::from_iter(app.world().query::<Achievements>().map(|(_, it)| (it.goal, it.updates)))
    };

    new.load_from_bytes(&old.save_to_bytes().unwrap(), Default::default()).unwrap();
    run(&mut new, 1);
    assert_eq!((story(&new).as_str(), updates(&new)), (expected, vec![(1, 6), (3, 1)]));

    let bytes = new.save_to_bytes().unwrap();
    new.load_from_bytes(&bytes, Default::default()).unwrap();
    assert_eq!((story(&new).as_str(), updates(&new)), (expected, vec![(1, 6), (3, 1)]));

    new.rewind(3).unwrap();
    assert_eq!((story(&new).as_str(), updates(&new)), (expected, vec![(1, 3), (3, 0)]));
}

macro_rules! rooms {
    ($($name:ident $id:literal)*) => {$(
        #[state(type_id = $id)]
        struct $name;

        #[state]
        impl $name {
            fn on_init(&mut self, cx: &mut Ctx) {
                cx.spawn(stringify!($name));
            }

            fn update(&mut self, cx: &mut Ctx) {
                tell(cx, stringify!($name));
            }
        }
    )*};
}

rooms!(Town "test/Town" Shop "test/Shop" Till "test/Till" Purse "test/Purse");

/// The town after `enter`, with `queue` asked for, as loaded by a build without the shop.
fn without_the_shop(enter: fn(&mut World), queue: fn(&mut World)) -> App {
    let mut app = App::builder().strict().initial_state::<Town>().build().unwrap();
    enter(app.world_mut());
    run(&mut app, 1);
    queue(app.world_mut());
    let bytes = crate::forging::edited(&app.save_to_bytes().unwrap(), "test/Shop", "test/Gone");
    let policy = ignifx::snapshot::LoadPolicy::default();
    assert_eq!(ignifx_tests::code(app.load_from_bytes(&bytes, policy)), 2804);
    let changes = app.load_from_bytes(&bytes, policy.drop_unknown()).unwrap().changes;
    assert!(matches!(&changes[..], [it] if it.message.contains("test/Gone")), "{changes:?}");
    app
}

/// The state that updates in the next frame, and the entities that there are then.
fn next_frame(app: &mut App) -> String {
    app.world_mut().resource_mut::<Story>().lines.clear();
    run(app, 1);
    let names = Vec::from_iter(app.world().entities().filter_map(|it| app.world().name(it)));
    format!("{}: {}", story(app), names.join(" "))
}

#[test]
fn a_state_that_is_gone_gives_way_to_the_one_beneath() {
    let shop = |world: &mut World| world.push_state(Shop);
    assert_eq!(next_frame(&mut without_the_shop(shop, |_| {})), "Town: Town");
    assert_eq!(next_frame(&mut without_the_shop(shop, World::pop_state)), "Town: Town");

    let deeper = |world: &mut World| {
        world.push_state(Shop);
        world.push_state(Till);
        world.push_state(Purse);
    };
    assert_eq!(
        next_frame(&mut without_the_shop(deeper, World::pop_to_state::<Shop>)),
        "Town: Town"
    );
    let mut app = without_the_shop(deeper, World::pop_to_state::<Till>);
    assert_eq!(next_frame(&mut app), "Till: Town Shop Till");
    app.world_mut().pop_state();
    assert_eq!(next_frame(&mut app), "Town: Town");
}

#[test]
fn a_queued_state_that_is_gone_is_never_entered() {
    let after = |queue| next_frame(&mut without_the_shop(|_| {}, queue));
    assert_eq!(after(|world| world.push_state(Shop)), "Town: Town");
    assert_eq!(after(|world| world.change_state(Shop)), "Town: Town");
    let and_left = |world: &mut World| {
        world.push_state(Shop);
        world.pop_state();
    };
    assert_eq!(after(and_left), "Town: Town");
    let and_changed = |world: &mut World| {
        world.push_state(Shop);
        world.change_state(Till);
    };
    assert_eq!(after(and_changed), "Till: Town Till");
}
