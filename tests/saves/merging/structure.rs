//! What a file gains appears, and its entries are known again without uids.

use super::*;

#[test]
fn a_gained_entity_appears_in_its_place_with_references_both_ways_and_wakes() {
    let game = Game::new();
    let mut app = game.start(json!([guard("a", json!({})), thing("z", json!({}))]));
    let knows = |name, friend| guard(name, json!({ "friend": { "$entity": friend } }));
    let level = json!([
        knows("a", "b"),
        knows("b", "a"),
        thing("hat", json!({ "parent": "a" })),
        thing("z", json!({}))
    ]);
    let (mut app, changes) = game.patch(&mut app, level);
    assert_eq!(names(&app), ["a", "hat", "b", "z"]);
    let (a, b) = (named(&app, "a"), named(&app, "b"));
    assert_eq!(["a", "b"].map(|it| the::<Guard>(&mut app, it).friend), [b.into(), a.into()]);
    assert_eq!(app.world().find_by_uid("b"), Some(b));
    assert_eq!(changes[0].message, r#"level.scene.json: added "hat", "b""#);
    assert!(calls("b").is_empty());
    run(&mut app, 1);
    assert_eq!(calls("b"), ["awake", "on_scene_loaded", "start"]);
    assert_eq!(["a", "b"].map(|it| the::<Guard>(&mut app, it).ticks), [3, 1]);
}

#[test]
fn what_the_game_has_destroyed_does_not_come_back() {
    let game = Game::new();
    let mut app = game.start(json!([guard("a", json!({})), guard("b", json!({}))]));
    destroy(&mut app, "a");
    let b = named(&app, "b");
    app.world_mut().remove::<Guard>(b);
    for speed in [2, 3] {
        let [a, b] = ["a", "b"].map(|name| guard(name, json!({ "speed": speed })));
        let changes;
        (app, changes) =
            game.patch(&mut app, json!([a, thing("hat", json!({ "parent": "a" })), b]));
        run(&mut app, 1);
        assert_eq!((names(&app), changes), (vec!["b"], vec![]));
        assert_eq!(app.world().query::<Guard>().count(), 0);
    }
    // A level with nothing left in it still gains.
    destroy(&mut app, "b");
    assert_eq!(names(&game.patch(&mut app, json!([thing("c", json!({}))])).0), ["c"]);
}

#[test]
fn components_come_and_go_with_those_that_they_require() {
    let game = Game::new();
    let level = |parts: Json| json!([thing("a", json!({ "components": parts }))]);
    let count =
        |app: &App| [app.world().query::<Lamp>().count(), app.world().query::<Battery>().count()];
    let mut app = game.start(level(json!([])));
    let (mut app, changes) = game.patch(&mut app, level(json!([part("Lamp", json!({}))])));
    assert_eq!((count(&app), kinds(&changes)), ([1, 1], vec![ChangeKind::ComponentAdded; 2]));

    let both = json!([part("Battery", json!({ "charge": 5 })), part("Lamp", json!({}))]);
    let (mut app, _) = game.patch(&mut app, level(both));
    assert_eq!((count(&app), the::<Battery>(&mut app, "a").charge), ([1, 1], 5));
    let (mut app, _) = game.patch(&mut app, level(json!([part("Lamp", json!({}))])));
    assert_eq!((count(&app), the::<Battery>(&mut app, "a").charge), ([1, 1], 0));

    let (gone, changes) = game.patch(&mut app, level(json!([])));
    assert_eq!((count(&gone), kinds(&changes)), ([0, 0], vec![ChangeKind::ComponentRemoved; 2]));
    the::<Lamp>(&mut app, "a").watts = 60;
    let (kept, changes) = game.patch(&mut app, level(json!([])));
    assert_eq!((count(&kept), kinds(&changes)), ([1, 1], vec![ChangeKind::ComponentKept; 2]));
}

#[test]
fn one_of_several_components_of_a_type_is_known_by_its_props() {
    let game = Game::new();
    let level = |charges: &[i32]| {
        let parts =
            Vec::from_iter(charges.iter().map(|it| part("Battery", json!({ "charge": it }))));
        json!([thing("a", json!({ "components": parts }))])
    };
    let mut app = game.start(level(&[1, 2]));
    the::<Battery>(&mut app, "a").charge = 9;
    let (app, _) = game.patch(&mut app, level(&[3, 1, 2]));
    assert!(app.world().query::<Battery>().map(|(_, it)| it.charge).eq([9, 2, 3]));
}

#[test]
fn entries_with_no_uid_are_known_again() {
    let game = Game::new();
    let entry = |name: &str, x, speed| json!({ "name": name, "transform": at(x), "components": [part("Guard", json!({ "speed": speed }))] });
    let old = [
        ("coin", 1.0, 1),
        ("coin", 2.0, 1),
        ("coin", 3.0, 1),
        ("coin", 4.0, 1),
        ("cat", 0.0, 1),
        ("dog", 0.0, 2),
    ];
    let mut app = game.start(json!(old.map(|(name, x, speed)| entry(name, x, speed))));
    let all = Vec::from_iter(app.world().entities());
    app.world_mut().destroy_immediate(all[1]).unwrap();

    // One is inserted, the collected one moved, one retuned, one renamed and one given a uid.
    let mut dog = entry("dog", 7.0, 3);
    dog["uid"] = json!("dog");
    let new = [
        ("coin", 9.0, 1),
        ("coin", 1.0, 1),
        ("coin", 2.2, 1),
        ("coin", 3.0, 5),
        ("coin", 4.0, 1),
        ("lynx", 0.0, 1),
    ];
    let new =
        Vec::from_iter(new.into_iter().map(|(name, x, speed)| entry(name, x, speed)).chain([dog]));
    let (app, _) = game.patch(&mut app, json!(new));
    let world = app.world();
    let row = |it| {
        let guard = world.get::<Guard>(it).unwrap();
        (world.name(it).unwrap(), world.world_position(it).unwrap().x, guard.speed, guard.ticks)
    };
    let expected = [
        ("coin", 9.0, 1.0, 0),
        ("coin", 1.0, 1.0, 2),
        ("coin", 3.0, 5.0, 2),
        ("coin", 4.0, 1.0, 2),
        ("lynx", 0.0, 1.0, 2),
        ("dog", 7.0, 3.0, 2),
    ];
    assert_eq!(Vec::from_iter(world.entities().map(row)), expected);
    assert_eq!(world.find_by_uid("dog"), Some(all[5]));
}

#[test]
fn what_the_game_has_written_to_its_own_level_is_no_edit() {
    let game = Game::new();
    game.write(
        "cart.prefab.json",
        json!([thing("cart", json!({})), { "name": "Wheel", "parent": "cart" }]),
    );
    let mut app = game.start(json!([{ "name": "Old" }, guard("a", json!({}))]));
    let world = app.world_mut();
    let cart = world.assets().load_now::<Prefab>("cart.prefab.json").unwrap();
    world.instantiate(&cart).spawn().unwrap();
    world.spawn("New");
    the::<Guard>(&mut app, "a").speed = 5.0;
    let earlier = app.save_to_bytes().unwrap();
    let world = app.world();
    world.save_scene(world.active_scene(), game.0.path().join("level.scene.json")).unwrap();
    let (loaded, changes) = game.load(&earlier);
    assert_eq!((names(&loaded), changes), (names(&app), vec![]));

    destroy(&mut app, "New");
    the::<Guard>(&mut app, "a").speed = 1.0;
    let save = app.save_to_bytes().unwrap();
    let (mut loaded, changes) = game.load(&save);
    assert_eq!((loaded.state_hash().unwrap(), changes), (app.state_hash().unwrap(), vec![]));

    game.write(
        "cart.prefab.json",
        json!([thing("cart", json!({})), { "name": "Tyre", "parent": "cart" }]),
    );
    assert_eq!(names(&game.load(&save).0), ["Old", "a", "cart", "Tyre"]);
}
