//! Each format version's saves of each of the engine's subsystems load whole, and go on as the
//! game does.

use ignifx::prelude::*;

use crate::exactly::step;
use crate::fixture::{each_version, written_like};
use crate::{assets, drivers, input, scenes, states, tweens};

/// The fixtures of this name, loaded, and then the game that they are of after as many `frames`.
fn loaded(name: &str, game: impl Fn() -> AppBuilder, frames: usize) -> [App; 3] {
    let mut new = game().build().unwrap();
    (0..frames).for_each(|_| step(&mut new));
    let mut now = new.save_to_bytes().unwrap();
    if name == "physics" {
        // The simulation's own tables are no part of the format, so the fixture must not need them.
        now = crate::forging::edited(&now, ", rapier ", ", other  ");
    }
    let [first, second] = each_version(name, &now).map(|save| {
        let mut old = game().build().unwrap();
        let changes = old.load_from_bytes(&save, Default::default()).unwrap().changes;
        assert!(changes.iter().all(|it| it.message.contains("physics simulation")), "{changes:?}");
        old
    });
    [first, second, new]
}

#[track_caller]
fn goes_on(name: &str, game: impl Fn() -> AppBuilder, frames: usize) {
    let [first, second, new] = loaded(name, game, frames).map(|mut app| {
        (0..4).for_each(|_| step(&mut app));
        app.state_hash().unwrap()
    });
    assert_eq!([first, second], [new; 2], "{name}");
}

#[test]
fn each_subsystem_goes_on_from_its_fixture() {
    goes_on("tweens", tweens::dance, 5);
    goes_on("drivers", drivers::windy, 3);
    goes_on("states", states::game, 4);
    goes_on("input", input::played, 5);
    goes_on("assets", || assets::library().system(Phase::Update, assets::browse), 4);
    let folder = scenes::folder();
    goes_on("scenes", || scenes::harbour(folder.path()), 4);
}

/// The level is loaded twice, so its uids are taken, and its prefab has changed since it was saved.
#[cfg(feature = "physics")] // The fixture has its settings.
#[test]
fn a_level_with_taken_uids_and_a_stale_position_goes_on_from_its_fixture() {
    let folder = scenes::folder();
    let level = r##"{"format": "ignifx.scene", "formatVersion": 1, "entities": [{"uid": "pile",
        "instance": {"scene": {"$asset": "pile.prefab.json"}, "hash": "sha256:0",
            "overrides": [{"path": "#1/name", "value": "Top"}]}}]}"##;
    let level = level.replace("sha256:0", &format!("sha256:{:064}", 0));
    let prefab = r#"{"format": "ignifx.scene", "formatVersion": 1, "entities": [{}, {}]}"#;
    std::fs::write(folder.path().join("pile.prefab.json"), prefab).unwrap();
    std::fs::write(folder.path().join("yard.scene.json"), level).unwrap();
    let game = || {
        let twice = |world: &mut World| {
            world.load_scene_with("yard.scene.json", LoadOptions::new().additive()).map(drop)
        };
        let assets = AssetOptions::new().root(folder.path());
        App::builder().assets(assets).scene("yard.scene.json").setup(twice)
    };
    for old in &loaded("clashing", game, 1)[..2] {
        let world = old.world();
        let text = world.scene_to_text(world.scenes().last().unwrap()).unwrap();
        assert!(text.contains(r#""uid": "pile""#) && text.contains("#1?/name"), "{text}");
        assert_eq!(world.find_by_name("Top"), None);
    }
}

/// A later simulation may move otherwise, and has only the outline to go by.
#[cfg(feature = "physics")]
#[test]
fn bodies_have_their_motion_from_the_fixture() {
    use crate::physics::{meddle, yard};

    for old in &loaded("physics", || yard().system(Phase::PreRender, meddle), 4)[..2] {
        let ball = old.world().entities().find(|&it| old.world().name(it) == Some("Ball")).unwrap();
        assert!((old.world().velocity(ball).x - 15.0).abs() < 0.1);
    }
}

#[cfg(not(feature = "physics"))]
#[test]
fn a_build_without_physics_takes_the_rest_of_that_fixture_if_it_may() {
    let bytes = &std::fs::read(crate::fixture::folder().join("physics-1.save")).unwrap();
    let mut app = App::headless();
    let policy = ignifx::snapshot::LoadPolicy::default();
    assert_eq!(ignifx_tests::code(app.load_from_bytes(bytes, policy)), 2804);
    let changes = app.load_from_bytes(bytes, policy.drop_unknown()).unwrap().changes;
    assert!(changes.iter().any(|it| it.message.contains("no physics")), "{changes:?}");
    step(&mut app);
    assert!(app.world().find_by_name("Ball").is_some());
}

#[test]
fn a_level_is_merged_against_the_base_in_its_fixture() {
    use crate::merging::{Game, Guard, guard, named};

    let game = Game::new();
    game.level(serde_json::json!([guard("a", serde_json::json!({ "speed": 2 }))]));
    let mut app = game.builder().keep_history(1.0).scene("level.scene.json").build().unwrap();
    step(&mut app);
    let save = written_like("levels-2.save", &app.save_to_bytes().unwrap());
    game.level(serde_json::json!([guard("a", serde_json::json!({ "speed": 3 }))]));
    let (app, _) = game.load(&save);
    assert_eq!(app.world().get::<Guard>(named(&app, "a")).unwrap().speed, 3.0);
}
