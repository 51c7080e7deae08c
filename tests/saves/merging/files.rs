//! Which files are merged, what happens without them, and what stays exact.

use ignifx::capture::Data;
use ignifx::replay::Checks;
use ignifx::scene::SceneSource;

use super::*;
use crate::forging::in_version_1;

fn level(speed: i32) -> Json {
    json!([guard("a", json!({ "speed": speed }))])
}

fn speeds(app: &App) -> Vec<f32> {
    app.world().query::<Guard>().map(|(_, it)| it.speed).collect()
}

#[state(scene = "level.scene.json")]
struct Playing;

#[state]
struct Paused;

#[test]
fn every_loaded_copy_of_a_level_merges_and_a_covered_one_wakes_with_its_state() {
    let game = Game::new();
    game.level(level(1));
    let mut app = game.builder().build().unwrap();
    app.world_mut().push_state(Playing);
    run(&mut app, 1);
    let world = app.world_mut();
    world.load_scene_with("level.scene.json", LoadOptions::new().additive()).unwrap();
    let by_path = game.0.path().join("level.scene.json");
    world.load_scene_with(by_path, LoadOptions::new().additive().persistent()).unwrap();
    world.push_state(Paused);
    run(&mut app, 1);

    let (mut app, _) =
        game.patch(&mut app, json!([level(2)[0], guard("b", json!({ "speed": 3 }))]));
    assert_eq!(speeds(&app), [2.0, 2.0, 2.0, 3.0, 3.0, 3.0]);
    let ticks =
        |app: &App| Vec::from_iter(app.world().query::<Guard>().skip(3).map(|(_, it)| it.ticks));
    run(&mut app, 1);
    assert_eq!(ticks(&app), [0, 0, 1]);
    app.world_mut().pop_state();
    run(&mut app, 1);
    assert_eq!(ticks(&app), [1, 1, 2]);
    for scene in app.world().scenes().filter(|it| app.world().roots(*it).count() > 0) {
        assert!(app.world().scene_to_text(scene).unwrap().contains(r#""uid": "b""#));
    }
}

#[script(type_id = "patch/Door", register = false)]
struct Door;

#[script]
impl Door {
    fn start(&mut self, cx: &mut Ctx) -> Result {
        cx.load_scene("level.scene.json").map(drop)
    }
}

#[test]
fn a_level_that_was_about_to_load_comes_from_its_new_file() {
    let game = Game::new();
    game.level(level(1));
    let mut app = game.builder().register::<Door>().build().unwrap();
    let door = app.world_mut().spawn("Door");
    app.world_mut().add(door, Door).unwrap();
    run(&mut app, 1);
    assert!(speeds(&app).is_empty());
    game.level(level(2));
    let (mut app, changes) = load_into(
        game.builder().register::<Door>(),
        &app.save_to_bytes().unwrap(),
        LoadPolicy::default(),
    );
    run(&mut app, 1);
    assert_eq!((speeds(&app), kinds(&changes)), (vec![2.0], vec![ChangeKind::ValueUpdated]));
}

#[test]
fn a_level_from_text_follows_its_prefabs_and_a_file_its_settings() {
    let game = Game::new();
    game.write("orc.prefab.json", level(1));
    let text = |fog, entities: Json| {
        json!({ "format": "ignifx.scene", "formatVersion": 1, "settings": { "fog": fog }, "entities": entities }).to_string()
    };
    let mut app = game.start(json!([]));
    let source = SceneSource::text("camp", text(0, json!([instance("a", "orc", json!([]))])));
    app.world_mut().load_scene_with(source, LoadOptions::new().additive()).unwrap();
    game.write("orc.prefab.json", level(2));
    std::fs::write(game.0.path().join("level.scene.json"), text(4, json!([]))).unwrap();
    let (app, changes) = game.load(&app.save_to_bytes().unwrap());
    assert_eq!((speeds(&app), kinds(&changes)), (vec![2.0], vec![ChangeKind::ValueUpdated; 2]));
    assert_eq!(app.world().scene_setting(app.world().active_scene(), "fog").unwrap(), Some(4));
}

#[test]
fn a_missing_or_broken_file_leaves_the_game_as_saved_until_it_is_mended() {
    let (game, unknown) =
        (Game::new(), json!([thing("a", json!({ "components": [{ "type": "no/Such" }] }))]));
    let path = game.0.path().join("level.scene.json");
    let damages: [(&dyn Fn(), &str); 4] = [
        (&|| std::fs::remove_file(&path).unwrap(), "IGX-"),
        (&|| std::fs::write(&path, "{").unwrap(), "IGX-0650"),
        (&|| game.level(unknown.clone()), "IGX-0307"),
        (&|| game.level(json!([instance("a", "gone", json!([]))])), "IGX-0301"),
    ];
    for (damage, code) in damages {
        let mut app = game.start(level(1));
        damage();
        let (mut loaded, changes) = game.load(&app.save_to_bytes().unwrap());
        assert_eq!(kinds(&changes), [ChangeKind::FileNotMerged]);
        assert!(
            changes[0].message.starts_with("level.scene.json") && changes[0].message.contains(code)
        );
        assert_eq!(loaded.state_hash().unwrap(), app.state_hash().unwrap());
        assert_eq!(speeds(&game.patch(&mut loaded, level(2)).0), [2.0]);
    }
}

#[test]
fn the_policy_puts_the_merge_off_and_loses_nothing() {
    let game = Game::new();
    let mut app = game.start(level(1));
    game.level(level(2));
    let off = LoadPolicy::default().keep_saved_scenes();
    let (mut loaded, changes) = load_into(game.builder(), &app.save_to_bytes().unwrap(), off);
    assert_eq!((loaded.state_hash().unwrap(), changes), (app.state_hash().unwrap(), vec![]));
    assert_eq!(speeds(&game.patch(&mut loaded, level(2)).0), [2.0]);
}

#[test]
fn a_history_is_dropped_only_if_a_rewind_would_undo_an_edit() {
    let game = Game::new();
    game.level(level(1));
    game.write("next.scene.json", level(5));
    let builder = || game.builder().keep_history(1.0);
    let load =
        |app: &mut App| load_into(builder(), &app.save_to_bytes().unwrap(), LoadPolicy::default());
    let mut app = builder().scene("level.scene.json").build().unwrap();
    run(&mut app, 2);
    app.world_mut().load_scene("next.scene.json").unwrap();
    run(&mut app, 2);
    let (mut again, changes) = load(&mut app);
    assert_eq!((again.world().history_len(), changes), (4, vec![]));

    // Only the history has this level, and `again` has not even read those frames.
    game.level(level(2));
    for app in [&mut app, &mut again] {
        let (loaded, changes) = load(app);
        assert_eq!(
            (loaded.world().history_len(), kinds(&changes)),
            (0, vec![ChangeKind::HistoryDropped])
        );
    }
    game.write("next.scene.json", level(6));
    let (mut loaded, _) = load(&mut app);
    run(&mut loaded, 2);
    assert_eq!((loaded.rewind(9).unwrap(), speeds(&loaded)), (2, vec![6.0]));
}

#[test]
fn a_merged_game_restores_saves_and_replays_exactly() {
    let game = Game::new();
    let mut app = game.start(json!([level(1)[0], guard("old", json!({}))]));
    let (mut app, _) = game.patch(&mut app, json!([level(2)[0], guard("new", json!({}))]));
    let (snapshot, save) = (app.snapshot().unwrap(), app.save_to_bytes().unwrap());
    let later = |app: &mut App| {
        run(app, 3);
        app.state_hash().unwrap()
    };
    app.start_recording(Checks::default()).unwrap();
    let hash = later(&mut app);
    let recording = app.stop_recording().unwrap();
    app.restore(&snapshot).unwrap();
    assert_eq!([later(&mut app), later(&mut game.load(&save).0)], [hash; 2]);

    game.level(level(3));
    assert_eq!(later(&mut game.builder().replay(recording).build().unwrap()), hash);
}

/// The save as 0.1.0 wrote it.
fn without_bases(save: &[u8]) -> Vec<u8> {
    fn strip(data: &mut Data) {
        if let Data::Record(fields) = data {
            fields.retain(|(key, _)| key != "levels" && key != "defaults");
            fields.iter_mut().for_each(|(_, value)| strip(value));
        }
    }
    let mut body = crate::fixture::bodies(save).next().unwrap();
    strip(&mut body);
    in_version_1(&body)
}

#[test]
fn a_save_with_no_base_loads_as_it_was_and_gains_one() {
    let game = Game::new();
    let level = |speed, front, name: &str| {
        let props = json!({ "speed": speed, "armour": { "front": front } });
        let bare = json!({ "name": "bare", "components": [part("Guard", props.clone())] });
        let (dead, disarmed) = (thing("dead", json!({})), guard("disarmed", json!({})));
        json!([guard("a", props), bare, dead, disarmed, thing(name, json!({}))])
    };
    let mut app = game.start(level(1, 1, "z"));
    let disarmed = named(&app, "disarmed");
    app.world_mut().remove::<Guard>(disarmed);
    destroy(&mut app, "dead");
    run(&mut app, 1);
    game.level(level(2, 1, "z"));
    let (mut loaded, changes) = game.load(&without_bases(&app.save_to_bytes().unwrap()));
    assert_eq!((loaded.state_hash().unwrap(), changes), (app.state_hash().unwrap(), vec![]));

    let (mut loaded, _) = game.patch(&mut loaded, level(2, 3, "y"));
    assert_eq!(
        (speeds(&loaded), names(&loaded)),
        (vec![1.0; 2], vec!["a", "bare", "disarmed", "y"])
    );
    assert_eq!(["a", "bare"].map(|it| the::<Guard>(&mut loaded, it).armour.front), [3; 2]);
}

#[test]
fn a_save_with_no_base_has_the_text_of_its_prefabs_and_of_the_levels_that_place_them() {
    let game = Game::new();
    game.write("orc.prefab.json", level(1));
    let mut app = game.start(json!([instance("placed", "orc", json!([]))]));
    let prefab = app.world().assets().load_now::<Prefab>("orc.prefab.json").unwrap();
    app.world_mut().instantiate(&prefab).spawn().unwrap();
    game.write("orc.prefab.json", level(2));
    game.level(json!([instance("placed", "orc", json!([])), thing("new", json!({}))]));
    let (loaded, _) = game.load(&without_bases(&app.save_to_bytes().unwrap()));
    assert_eq!((speeds(&loaded), names(&loaded)), (vec![2.0; 2], vec!["placed", "new", "a"]));
}

#[test]
fn a_base_adds_little_to_a_save() {
    let game = Game::new();
    let entry =
        |at: i32| guard(&format!("guard {at}"), json!({ "speed": at % 7, "route": [at, 2] }));
    let save = game.start(Json::from_iter((0..500).map(entry))).save_to_bytes().unwrap();
    assert!(save.len() < without_bases(&save).len() * 11 / 10);
}
