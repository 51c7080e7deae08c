//! A load gives a fresh start to what was disabled for failing.

use ignifx::capture::ChangeKind;
use ignifx::prelude::*;
use ignifx::replay::Checks;
use ignifx::snapshot::LoadPolicy;
use ignifx_tests::run;

/// Stands for the build, so it is no part of the game.
#[resource(survives_restore)]
struct Patch {
    is_applied: bool,
}

fn attempt(cx: &Ctx, count: &mut u32) -> Result<(), &'static str> {
    cx.resource::<Patch>().is_applied.then(|| *count += 1).ok_or("a bug")
}

struct Knock;

#[script]
struct Porter {
    updates: u32,
    knocks: u32,
    enables: u32,
}

#[script]
impl Porter {
    fn awake(&mut self, cx: &mut Ctx) {
        self.subscribe(cx, Self::on_knock);
    }

    fn on_enable(&mut self) {
        self.enables += 1;
    }

    fn update(&mut self, cx: &mut Ctx) -> Result<(), &'static str> {
        attempt(cx, &mut self.updates)
    }

    fn on_knock(&mut self, cx: &mut Ctx, _: &Knock) -> Result<(), &'static str> {
        attempt(cx, &mut self.knocks)
    }
}

fn game() -> AppBuilder {
    App::builder().keep_history(9.0).setup(|world| {
        let gate = world.spawn("Gate");
        world.add(gate, Porter::default()).map(drop)
    })
}

fn after(frames: u32, builder: AppBuilder) -> App {
    let mut app = builder.build().unwrap();
    run(&mut app, frames);
    app
}

fn porter(app: &App) -> ComponentRef<Porter> {
    let world = app.world();
    world.components::<Porter>(world.find_by_name("Gate").unwrap()).next().unwrap()
}

/// A mended build that has loaded `app`'s game, and what the load says it has revived.
fn mended(app: &mut App, builder: AppBuilder) -> (App, Vec<String>) {
    let mut mended = builder.strict().resource(Patch { is_applied: true }).build().unwrap();
    let report = mended.load_from_bytes(&app.save_to_bytes().unwrap(), LoadPolicy::default());
    let changes = report.unwrap().changes;
    assert!(changes.iter().all(|it| it.kind == ChangeKind::ScriptRevived), "{changes:?}");
    (mended, changes.into_iter().map(|it| it.message).collect())
}

/// Its updates, knocks and enables, after a knock and two frames.
fn counts(app: &mut App) -> [u32; 3] {
    app.world_mut().emit(Knock);
    run(app, 2);
    let porter = app.world().single::<Porter>().unwrap();
    [porter.updates, porter.knocks, porter.enables]
}

#[test]
fn a_load_brings_back_the_script_and_its_handlers_and_says_so() {
    let (mut app, changes) = mended(&mut after(6, game()), game());
    assert_eq!(changes, ["Porter on \"Gate\" was disabled for failing, and has a fresh start"]);
    assert_eq!(counts(&mut app), [2, 1, 2]);
    // The frames that came with the save are of the old build too.
    app.rewind(4).unwrap();
    assert_eq!(counts(&mut app), [2, 1, 2]);
}

#[test]
fn a_script_that_the_game_had_disabled_gets_only_its_handlers_back() {
    let mut later = after(4, game());
    let script = porter(&later);
    later.world_mut().set_enabled(script, false).unwrap();
    let mut earlier = after(1, game());
    earlier.world_mut().set_enabled(script, false).unwrap();
    (0..3).for_each(|_| earlier.world_mut().emit(Knock));
    for mut app in [later, earlier] {
        let (mut app, changes) = mended(&mut app, game());
        assert_eq!((changes.len(), counts(&mut app)), (1, [0, 1, 1]));
    }
}

#[game_system]
struct Tax(u32);

#[game_system]
impl Tax {
    fn update(&mut self, cx: &mut Ctx) -> Result<(), &'static str> {
        attempt(cx, &mut self.0)
    }
}

#[state]
struct Market(u32);

#[state]
impl Market {
    fn update(&mut self, cx: &mut Ctx) -> Result<(), &'static str> {
        attempt(cx, &mut self.0)
    }
}

#[application]
struct Town(u32);

#[application]
impl Town {
    fn update(&mut self, cx: &mut Ctx) -> Result<(), &'static str> {
        attempt(cx, &mut self.0)
    }
}

#[test]
fn so_it_does_a_state_a_game_system_and_the_application() {
    let town = || App::builder().game_system(Tax(0)).application(Town(0)).initial_state::<Market>();
    let (mut app, changes) = mended(&mut after(5, town()), town());
    run(&mut app, 2);
    let world = app.world();
    let (tax, market) = (world.single::<Tax>().unwrap(), world.single::<Market>().unwrap());
    assert_eq!((changes.len(), tax.0, market.0, world.single::<Town>().unwrap().0), (3, 2, 2, 2));
}

#[test]
fn a_restore_a_rewind_and_a_replay_from_mid_game_stay_exact() {
    let mut app = after(4, game());
    let (snapshot, hash) = (app.snapshot().unwrap(), app.state_hash().unwrap());
    app.start_recording(Checks::default()).unwrap();
    run(&mut app, 2);
    let mut replayed = game().replay(app.stop_recording().unwrap()).build().unwrap();
    replayed.finish_replay().unwrap();
    assert_eq!(replayed.state_hash().unwrap(), app.state_hash().unwrap());

    app.rewind(2).unwrap();
    assert_eq!(app.state_hash().unwrap(), hash);
    app.restore(&snapshot).unwrap();
    assert_eq!(app.state_hash().unwrap(), hash);
    assert!(!app.world().is_enabled(porter(&app)));
}

#[script(type_id = "saves/Dud")]
struct Dud;

#[script]
impl Dud {
    fn update(&mut self) -> Result<(), &'static str> {
        Err("a bug")
    }
}

#[test]
fn a_scene_has_a_script_as_disabled_only_if_the_game_disabled_it() {
    let mut app = App::headless();
    let stage = app.world_mut().spawn("Stage");
    let dud = app.world_mut().add(stage, Dud).unwrap();
    let text = |app: &App| app.world().scene_to_text(app.world().active_scene()).unwrap();
    let before = text(&app);
    run(&mut app, 3);
    assert!(!app.world().is_enabled(dud) && text(&app) == before);
    app.world_mut().set_enabled(dud, false).unwrap();
    assert!(text(&app).contains(r#""enabled": false"#));
}
