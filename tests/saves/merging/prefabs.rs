//! Instances in levels, in other prefabs and from code.

use super::*;

fn orc(speed: i32, front: i32) -> Json {
    let props = json!({ "speed": speed, "armour": { "front": front } });
    thing("orc", json!({ "components": [{ "uid": "g", "type": "patch/Guard", "props": props }] }))
}

fn spawn(app: &mut App, name: &str, x: f32) -> Entity {
    let prefab = app.world().assets().load_now::<Prefab>("orc.prefab.json").unwrap();
    app.world_mut().instantiate(&prefab).name(name).at(Vec3::X * x).spawn().unwrap()
}

#[test]
fn a_retuned_prefab_reaches_every_instance_but_for_overrides_and_the_games_changes() {
    let game = Game::new();
    let speed = |path: &str, value| json!([{ "path": format!("{path}/components/g/props/speed"), "value": value }]);
    game.write("orc.prefab.json", json!([orc(1, 1)]));
    game.write("camp.prefab.json", json!([instance("chief", "orc", json!([]))]));
    let level = |fast, other: Json| {
        json!([
            instance("plain", "orc", json!([])),
            instance("fast", "orc", speed("orc", fast)),
            instance("nested", "camp", other)
        ])
    };
    let mut app = game.start(level(5, json!([])));
    spawn(&mut app, "made", 3.0);
    spawn(&mut app, "hurt", 4.0);
    the::<Guard>(&mut app, "hurt").armour.front = 0;
    let stats = |app: &mut App| {
        let stats = |it: &mut Guard| (it.speed, it.armour.front);
        ["plain", "fast", "nested", "made", "hurt"].map(|it| stats(the(app, it)))
    };

    game.write("orc.prefab.json", json!([orc(2, 2), thing("axe", json!({ "parent": "orc" }))]));
    let (mut app, _) = game.patch(&mut app, level(5, json!([])));
    assert_eq!(stats(&mut app), [(2.0, 2), (5.0, 2), (2.0, 2), (2.0, 2), (2.0, 0)]);
    assert_eq!(names(&app).iter().filter(|it| **it == "axe").count(), 5);
    assert_eq!(the::<Transform>(&mut app, "made").local_position.x, 3.0);
    let axe = app.world().children(named(&app, "made")).next().unwrap();
    assert_eq!(app.world().prefab_of(axe).unwrap().root, named(&app, "made"));
    assert!(app.world().overrides(named(&app, "plain")).unwrap().is_empty());

    game.write("orc.prefab.json", json!([orc(3, 3)]));
    let (mut app, _) = game.patch(&mut app, level(6, speed("chief/orc", 7)));
    assert_eq!(stats(&mut app), [(3.0, 3), (6.0, 3), (7.0, 3), (3.0, 3), (3.0, 0)]);
    assert_eq!(names(&app).len(), 5);
}

#[test]
fn many_instances_are_one_change() {
    let game = Game::new();
    game.write("orc.prefab.json", json!([orc(1, 1)]));
    let mut app = game.start(json!([]));
    (0..500).for_each(|_| _ = spawn(&mut app, "o", 0.0));
    game.write("orc.prefab.json", json!([orc(2, 1)]));
    let (app, changes) = game.patch(&mut app, json!([]));
    assert_eq!(app.world().query::<Guard>().filter(|(_, it)| it.speed == 2.0).count(), 500);
    let summary =
        r#"orc.prefab.json: `Guard.speed` takes its new value on "o", "o", "o" and 497 more"#;
    assert_eq!(messages(&changes), [summary]);
}

#[test]
fn an_instance_keeps_its_place_when_its_prefab_gains_or_loses_a_root() {
    let game = Game::new();
    game.write("orc.prefab.json", json!([orc(1, 1)]));
    let mut app = game.start(json!([]));
    let made = spawn(&mut app, "made", 3.0);
    run(&mut app, 1);
    for (roots, count) in
        [(json!([orc(2, 1), thing("pet", json!({}))]), 3), (json!([orc(2, 1)]), 2)]
    {
        game.write("orc.prefab.json", roots);
        (app, _) = game.patch(&mut app, json!([]));
        let world = app.world();
        assert!(world.entities().all(|it| world.world_position(it).unwrap().x == 3.0));
        let guards = Vec::from_iter(world.query::<Guard>().map(|(_, it)| (it.speed, it.ticks)));
        assert_eq!(
            (guards, world.entity_count(), world.is_alive(made)),
            (vec![(2.0, 1)], count, true)
        );
    }
}

#[test]
fn entities_that_are_made_into_a_prefab_stay_themselves() {
    let game = Game::new();
    let mut app =
        game.start(json!([guard("a", json!({})), thing("hat", json!({ "parent": "a" }))]));
    let before = Vec::from_iter(app.world().entities());
    game.write("orc.prefab.json", json!([orc(2, 1), { "name": "hat", "parent": "orc" }]));
    let (mut app, _) = game.patch(&mut app, json!([instance("a", "orc", json!([]))]));
    assert_eq!(Vec::from_iter(app.world().entities()), before);
    let a = the::<Guard>(&mut app, "a");
    assert_eq!((a.speed, a.ticks), (2.0, 2));
}

#[test]
fn a_revert_is_the_games_doing_and_what_it_brings_back_still_merges() {
    let game = Game::new();
    let prefab = |name| json!([orc(1, 1), thing("axe", json!({ "name": name, "parent": "orc" }))]);
    game.write("orc.prefab.json", prefab("axe"));
    let level = json!([instance(
        "a",
        "orc",
        json!([{ "path": "orc/components/g/props/speed", "value": 5 }])
    )]);
    let mut app = game.start(level.clone());
    destroy(&mut app, "axe");
    let a = named(&app, "a");
    app.world_mut().revert_entity(a).unwrap();
    assert_eq!(game.patch(&mut app, level.clone()).1, []);
    game.write("orc.prefab.json", prefab("club"));
    let (mut app, _) = game.patch(&mut app, level);
    assert_eq!((the::<Guard>(&mut app, "a").speed, names(&app)), (1.0, vec!["a", "club"]));
}

#[test]
fn a_prefab_that_the_builder_makes_from_text_merges_too() {
    let game = Game::new();
    let builder = |speed| {
        let text =
            json!({ "format": "ignifx.scene", "formatVersion": 1, "entities": [orc(speed, 1)] });
        game.builder().setup(move |world: &mut World| -> Result {
            let prefab = Prefab::from_text("orc", text.to_string())?;
            let prefab = world.assets().add_at("orc.prefab.json", prefab)?;
            world.instantiate(&prefab).spawn().map(drop)
        })
    };
    let save = builder(1).build().unwrap().save_to_bytes().unwrap();
    assert_eq!(game.load(&save).1, []);
    let (mut app, _) = load_into(builder(2), &save, LoadPolicy::default());
    assert_eq!(the::<Guard>(&mut app, "orc").speed, 2.0);
}
