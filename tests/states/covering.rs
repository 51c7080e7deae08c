//! What happens to a state beneath another, and which scenes a state owns.

use ignifx::prelude::*;
use ignifx::scene::SceneSource;
use ignifx_tests::{Log, run};

use crate::cast::*;

/// Moves by an update, a fixed update, a coroutine and a tween, and then expires.
#[script]
struct Clockwork {
    ticks: u32,
}

#[script]
impl Clockwork {
    fn start(&mut self, cx: &mut Ctx) -> Result {
        self.start_coroutine(cx, Self::tick());
        cx.destroy_after(1.5);
        cx.tween(tween!(Transform.local_scale => Vec3::splat(9.0), 2.0)).map(drop)
    }

    fn fixed_update(&mut self, cx: &mut Ctx, dt: f32) {
        cx.transform_mut().local_position.x += dt;
    }

    fn update(&mut self, cx: &mut Ctx, dt: f32) {
        cx.transform_mut().local_position.y += dt;
    }

    coroutine!(
        fn tick(&mut self, cx: &mut Ctx) {
            loop {
                yield wait_seconds(0.25);
                self.ticks += 1;
                cx.transform_mut().local_position.z = self.ticks as f32;
            }
        }
    );
}

#[test]
fn a_covered_state_continues_exactly_where_it_stopped() {
    let trace = |covered_frames: u32| {
        let mut app = App::builder().strict().initial_state::<Lobby>().build().unwrap();
        run(&mut app, 1);
        let entity = app.world_mut().spawn("Clock");
        app.world_mut().add(entity, Clockwork::default()).unwrap();
        let frames = (0..100).map(|frame| {
            if frame == 20 && covered_frames > 0 {
                app.world_mut().push_state(room("Menu"));
                run(&mut app, covered_frames);
                app.world_mut().pop_state();
            }
            run(&mut app, 1);
            app.world().transform(entity).copied()
        });
        frames.collect::<Vec<_>>()
    };
    let straight = trace(0);
    assert!(
        straight[80].is_some_and(|it| it.local_position.min_element() > 1.0)
            && straight[99].is_none()
    );
    assert_eq!(trace(500), straight);
}

#[test]
fn covering_is_not_disabling_and_what_has_not_woken_waits() {
    let (mut app, log) = (App::builder().initial_state::<Lobby>().build().unwrap(), Log::default());
    run(&mut app, 1);
    log.spawn(app.world_mut(), "old");
    run(&mut app, 1);
    log.spawn(app.world_mut(), "new");
    app.world_mut().push_state(room("Menu"));
    log.take();
    run(&mut app, 2);
    assert_eq!(log.take(), [""; 0]);
    app.world_mut().pop_state();
    app.step(0.0).unwrap();
    assert_eq!(
        log.take()[..5],
        ["new.awake", "new.on_enable", "new.start", "old.update", "new.update"]
    );
}

#[test]
fn a_covered_state_can_be_read_and_may_stay_visible() {
    let mut app = started(&Log::default());
    app.world_mut().push_state(Lobby);
    run(&mut app, 1);
    let in_lobby = app.world_mut().spawn("Sofa");
    app.world_mut().push_state(Lobby);
    run(&mut app, 1);
    let world = app.world();
    let in_room = world.find_by_name("AScript").unwrap();
    assert_eq!(world.single::<Room>().unwrap().name, "A");
    assert_eq!(
        [in_room, in_lobby].map(|it| (world.is_covered(it), world.is_visible(it))),
        [(true, false), (true, true)]
    );
}

#[test]
fn persistent_scenes_run_under_every_state_and_moving_between_states_takes_effect() {
    let log = Log::default();
    let mut app = started(&log);
    let world = app.world_mut();
    let (script, default) = (world.find_by_name("AScript").unwrap(), world.default_scene());
    let home = world.scene_of(script).unwrap();
    world.push_state(Lobby);
    events(&mut app);
    app.world_mut().move_to_scene(script, default).unwrap();
    run(&mut app, 1);
    let own = |lines: Vec<String>| {
        lines.into_iter().filter(|it| it.starts_with("AScript")).collect::<Vec<_>>()
    };
    assert_eq!(
        own(log.take()),
        each(&["AScript"], &["on_resumed", "on_foregrounded", "fixed_update", "update"])
    );
    app.world_mut().move_to_scene(script, home).unwrap();
    run(&mut app, 1);
    assert_eq!(own(log.take()), each(&["AScript"], &["on_backgrounded", "on_suspended"]));
}

fn level(name: &str) -> SceneSource {
    let text = format!(
        r#"{{"format": "ignifx.scene", "formatVersion": 1, "name": "{name}", "entities": [{{"name": "{name}"}}]}}"#
    );
    SceneSource::text(name, text)
}

fn names(app: &App) -> Vec<&str> {
    app.world().entities().filter_map(|entity| app.world().name(entity)).collect()
}

#[test]
fn a_single_load_replaces_the_calling_states_scenes_only() {
    let mut app = App::builder().strict().scene(level("Implicit")).build().unwrap();
    app.world_mut().push_state(Lobby);
    run(&mut app, 1);
    app.world_mut().load_scene(level("First")).unwrap();
    let probe = Log::default().probe("Loader").once("update", |cx| {
        cx.load_scene(level("Second")).unwrap();
        cx.push_state(room("B"));
    });
    probe.spawn(app.world_mut());
    run(&mut app, 2);
    assert_eq!(names(&app), ["Implicit", "Second", "BScript"]);
    let world = app.world();
    assert_eq!(world.scene_name(world.active_scene()), Some("Room"));
    for expected in ["Second", "Implicit"] {
        app.world_mut().pop_state();
        run(&mut app, 1);
        assert_eq!(app.world().scene_name(app.world().active_scene()), Some(expected));
    }
    app.world_mut().change_state(Lobby);
    run(&mut app, 1);
    assert_eq!(names(&app), [""; 0]);
}

#[state(scene = "cave.scene.json")]
struct Cave {
    found: bool,
}

#[state]
impl Cave {
    fn on_init(&mut self, cx: &mut Ctx) {
        self.found = cx.find_by_name("Bat").is_some();
        self.start_coroutine(cx, Self::leave());
    }

    coroutine!(
        fn leave(&mut self, cx: &mut Ctx) {
            yield wait_seconds(0.1);
            cx.pop_state();
        }
    );
}

#[test]
fn a_state_loads_its_scene_before_init_and_can_run_coroutines() {
    let cave = br#"{"format": "ignifx.scene", "formatVersion": 1, "name": "Cave", "entities": [{"name": "Bat"}]}"#;
    let files = Vec::leak(vec![("cave.scene.json", &cave[..])]);
    let assets = AssetOptions::new().root(ignifx::assets::AssetRoot::embedded(files));
    let mut app = App::builder().strict().assets(assets).initial_state::<Cave>().build().unwrap();
    run(&mut app, 1);
    assert!(app.world().single::<Cave>().unwrap().found);
    run(&mut app, 10);
    assert_eq!((app.world().state_depth(), app.world().entity_count()), (0, 0));
}

#[test]
fn a_state_whose_scene_is_missing_is_reported_and_still_entered() {
    let log = Log::default();
    let mut app = log.failures().initial_state::<Cave>().build().unwrap();
    run(&mut app, 1);
    assert!(matches!(&log.take()[..], [report] if report.contains("cave.scene.json")));
    assert!(app.world().is_in_state::<Cave>());
}

#[test]
fn a_singleton_lookup_takes_the_topmost_states() {
    let mut app = App::headless();
    for name in ["A", "B"] {
        app.world_mut().push_state(room(name));
    }
    app.world_mut().push_state(Lobby);
    run(&mut app, 1);
    assert_eq!(app.world().single::<Service>().unwrap().name, "BSys");
}

#[test]
fn what_a_script_spawns_joins_its_own_state() {
    let mut app = started(&Log::default());
    let probe = Log::default().probe("Chest").once("update", |cx| {
        cx.defer(|world| _ = world.spawn("Deferred"));
        cx.push_state(Lobby);
    });
    let (_, chest) = probe.spawn(app.world_mut());
    run(&mut app, 2);
    chest.ask(app.world_mut(), |_, cx| cx.spawn("Called")).unwrap();
    app.world_mut().pop_state();
    run(&mut app, 1);
    assert_eq!(names(&app), ["AScript", "Chest", "Deferred", "Called"]);
}

#[test]
fn a_load_in_on_init_is_there_for_the_first_frame_and_spares_what_the_state_spawned() {
    let mut app = started(&Log::default());
    hook(&mut app, |cx, name, event| match (name, event) {
        ("A", "on_destroy") => {
            _ = cx.load_scene_with(level("Hud"), LoadOptions::new().persistent())
        }
        ("B", "on_init") => _ = cx.load_scene(level("Map")),
        _ => {}
    });
    app.world_mut().change_state(room("B"));
    run(&mut app, 1);
    assert_eq!(names(&app), ["Hud", "BScript", "Map"]);
}

#[resource]
struct Music {
    volume: f32,
}

#[test]
fn a_tween_of_a_resource_follows_the_state_that_started_it() {
    let mut app = started(&Log::default());
    let fade = |cx: &mut Ctx| _ = cx.tween(tween!(Music.volume => 1.0, 10.0)).unwrap();
    Log::default().probe("Fader").once("start", fade).spawn(app.world_mut());
    run(&mut app, 5);
    let volume = app.world().resource::<Music>().volume;
    app.world_mut().push_state(Lobby);
    run(&mut app, 5);
    assert!(volume > 0.0 && app.world().resource::<Music>().volume == volume);
    app.world_mut().clear_states();
    run(&mut app, 1);
    assert_eq!(app.world().tween_count(), 0);
}

#[test]
fn a_yielded_tween_of_a_resource_stands_still_under_another_state() {
    let mut app = started(&Log::default());
    let (_, fader) = Log::default().spawn(app.world_mut(), "Fader");
    let fade = coroutine!(|| {
        yield tween!(Music.volume => 1.0, 10.0);
    });
    app.coroutines().start_on(fader, fade).unwrap();
    run(&mut app, 5);
    let volume = app.world().resource::<Music>().volume;
    app.world_mut().push_state(Lobby);
    run(&mut app, 5);
    assert!(volume > 0.0 && app.world().resource::<Music>().volume == volume);
}
