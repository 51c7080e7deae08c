//! Entities, handles, flags, order and clocks come back, and no callback but `on_restored` runs.

use ignifx::Source;
use ignifx::events::WorldRestored;
use ignifx::prelude::*;
use ignifx_tests::{Log, code, run};

use crate::{continues_exactly, reloaded};

/// What the scripts have heard, which is itself game state.
#[resource]
pub struct Diary {
    pub lines: Vec<String>,
}

/// The same, apart from the game.
#[resource(survives_restore)]
struct Outside {
    log: Log,
}

fn note(cx: &mut Ctx, what: &str) {
    let line = format!("{}.{what}", cx.name(cx.entity()).unwrap_or_default());
    cx.resource::<Outside>().log.push(&line);
    if what != "on_restored" {
        cx.resource_mut::<Diary>().lines.push(line);
    }
}

macro_rules! witness {
    ($name:ident $(, $($option:tt)*)?) => {
        #[script($($($option)*)?)]
        struct $name {
            updates: u32,
        }

        #[script]
        impl $name {
            fn awake(&mut self, cx: &mut Ctx) { note(cx, "awake") }
            fn on_enable(&mut self, cx: &mut Ctx) { note(cx, "on_enable") }
            fn start(&mut self, cx: &mut Ctx) { note(cx, "start") }
            fn fixed_update(&mut self, cx: &mut Ctx) { note(cx, "fixed_update") }
            fn on_disable(&mut self, cx: &mut Ctx) { note(cx, "on_disable") }
            fn on_destroy(&mut self, cx: &mut Ctx) { note(cx, "on_destroy") }
            fn on_restored(&mut self, cx: &mut Ctx) { note(cx, "on_restored") }
            fn update(&mut self, cx: &mut Ctx) {
                self.updates += 1;
                note(cx, "update");
            }
        }
    };
}

witness!(Witness);
witness!(EarlyWitness, execution_order = -1);

fn spawn(world: &mut World, name: &str, script: impl Component) -> Entity {
    let entity = world.spawn(name);
    world.add(entity, script).unwrap();
    entity
}

#[test]
fn only_on_restored_runs_in_script_order_and_also_on_disabled_scripts() {
    let mut app = App::headless();
    spawn(app.world_mut(), "late", Witness::default());
    spawn(app.world_mut(), "early", EarlyWitness::default());
    let hidden = spawn(app.world_mut(), "hidden", Witness::default());
    run(&mut app, 2);
    app.world_mut().set_active(hidden, false).unwrap();
    spawn(app.world_mut(), "asleep", Witness::default());
    let expected = ["early.on_restored", "late.on_restored", "hidden.on_restored"];

    let loaded = reloaded(&mut app, App::builder());
    assert_eq!(loaded.world().resource::<Outside>().log.take(), expected);

    let snapshot = app.snapshot().unwrap();
    spawn(app.world_mut(), "newcomer", Witness::default());
    run(&mut app, 2);
    app.world().resource::<Outside>().log.take();
    app.restore(&snapshot).unwrap();
    assert_eq!(app.world().resource::<Outside>().log.take(), expected);
}

#[test]
fn handles_name_what_they_did_and_the_same_ones_are_given_out_next() {
    let mut app = App::headless();
    let world = app.world_mut();
    let [gone, kept] = ["gone", "kept"].map(|name| spawn(world, name, Witness::default()));
    world.destroy(gone);
    run(&mut app, 3);
    let (snapshot, mut loaded) = (app.snapshot().unwrap(), reloaded(&mut app, App::builder()));
    let next = app.world_mut().spawn("next");
    app.world_mut().destroy(kept);
    run(&mut app, 1);
    app.restore(&snapshot).unwrap();

    for world in [app.world_mut(), loaded.world_mut()] {
        assert_eq!(world.get::<Witness>(kept).map(|it| it.updates), Some(3));
        assert!(!world.is_alive(gone) && !world.is_alive(next));
        assert_eq!(world.spawn("next"), next);
    }
}

#[test]
fn the_tree_and_its_labels_come_back() {
    let builder = || App::builder().layers(["Enemies"]);
    let mut app = builder().build().unwrap();
    let world = app.world_mut();
    let [b, parent, a] = ["b", "parent", "a"].map(|name| world.spawn(name));
    world.set_parent(a, Some(parent)).unwrap();
    world.set_parent(b, Some(parent)).unwrap();
    world.transform_mut(parent).unwrap().local_position = Vec3::X;
    world.set_active(parent, false).unwrap();
    world.add_tag(a, "boss").unwrap();
    world.set_layer(a, 8).unwrap();
    let named = world.build_entity().uid("door").spawn().unwrap();
    let uid = world.uid(b).unwrap();

    let loaded = reloaded(&mut app, builder());
    let world = loaded.world();
    assert_eq!(world.children(parent).collect::<Vec<_>>(), [a, b]);
    assert_eq!(world.world_position(b).unwrap(), Vec3::X);
    assert!(world.is_active(a) && !world.is_active_in_hierarchy(a));
    assert_eq!(world.find_by_tag("boss").collect::<Vec<_>>(), [a]);
    assert_eq!((world.layer(a), world.find_by_uid("door")), (Some(8), Some(named)));
    assert_eq!(world.uid(b), Some(uid));
}

#[test]
fn what_is_pending_between_frames_still_happens() {
    let game = || {
        App::builder().seed(7).setup(|world| {
            let [doomed, timed] =
                ["doomed", "timed"].map(|it| spawn(world, it, Witness::default()));
            spawn(world, "early", EarlyWitness::default());
            world.destroy(doomed);
            world.destroy_in(timed, 0.1);
        })
    };
    let app = continues_exactly(game, 10);
    assert!(app.world().resource::<Diary>().lines.contains(&"timed.on_destroy".into()));
}

#[script]
struct Clumsy;

#[script]
impl Clumsy {
    fn update(&mut self) -> Result<(), &'static str> {
        Err("tripped")
    }
}

#[test]
fn a_failing_script_keeps_its_strikes() {
    let app = continues_exactly(|| App::builder().setup(|it| _ = spawn(it, "oaf", Clumsy)), 3);
    let oaf = app.world().find_by_name("oaf").unwrap();
    assert!(!app.world().is_enabled(app.world().components::<Clumsy>(oaf).next().unwrap()));
}

#[test]
fn clocks_and_the_random_generator_go_on() {
    let mut app = App::builder().seed(3).build().unwrap();
    app.time_mut().set_time_scale(0.5).unwrap();
    app.step(0.05).unwrap();
    app.world().random().bits();
    let loaded = reloaded(&mut app, App::builder().seed(99));
    let read = |app: &App| {
        let time = app.time();
        (time.time(), time.fixed_step_alpha(), time.time_scale(), app.world().random().bits())
    };
    assert_eq!(read(&loaded), read(&app));
}

#[test]
fn looking_at_a_game_does_not_change_its_hash_and_changing_it_does() {
    let mut app = App::headless();
    let entity = app.world_mut().spawn("it");
    let hash = app.state_hash().unwrap();
    let world = app.world();
    let _ = (world.uid(entity), world.pose_version(entity), world.resource::<Diary>());
    world.connect(Source::event(), |_: &mut World, _: &WorldRestored| {});
    assert_eq!(app.state_hash().unwrap(), hash);

    app.world_mut().transform_mut(entity).unwrap().local_position.x = f32::MIN_POSITIVE;
    assert_ne!(app.state_hash().unwrap(), hash);
}

#[test]
fn a_snapshot_is_for_its_own_app() {
    let snapshot = App::headless().snapshot().unwrap();
    assert_eq!(code(App::headless().restore(&snapshot)), 2805);
}

#[component]
struct Touchy {
    #[transient]
    fuse: Fuse,
}

#[derive(Default)]
struct Fuse(bool);

impl Drop for Fuse {
    fn drop(&mut self) {
        assert!(!self.0, "blown");
    }
}

#[test]
fn a_drop_that_panics_is_reported_and_the_restore_completes() {
    let log = Log::default();
    let mut app = log.failures().build().unwrap();
    let entities = ["a", "b", "c"].map(|name| spawn(app.world_mut(), name, Touchy::default()));
    let (snapshot, hash) = (app.snapshot().unwrap(), app.state_hash().unwrap());
    for entity in &entities[..2] {
        app.world_mut().get_mut::<Touchy>(*entity).unwrap().fuse.0 = true;
    }
    app.restore(&snapshot).unwrap();
    assert_eq!((log.take().len(), app.state_hash().unwrap()), (2, hash));
}
