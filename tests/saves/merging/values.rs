//! What still has the old file's value takes the new one.

use super::*;

#[test]
fn a_field_takes_the_new_value_unless_the_game_has_changed_it() {
    let game = Game::new();
    let level = |speed| json!(["a", "b"].map(|name| guard(name, json!({ "speed": speed }))));
    let mut app = game.start(level(2));
    the::<Guard>(&mut app, "b").speed = 9.0;
    let (mut app, changes) = game.patch(&mut app, level(3));
    assert_eq!(["a", "b"].map(|it| the::<Guard>(&mut app, it).speed), [3.0, 9.0]);
    assert_eq!(
        (the::<Guard>(&mut app, "a").ticks, calls("a")),
        (2, vec!["on_restored at 3".into()])
    );
    assert_eq!(kinds(&changes), [ChangeKind::ValueUpdated, ChangeKind::ValueKept]);
    assert_eq!(changes[0].owner.as_deref(), Some("patch/Guard"));
    assert_eq!(changes[0].message, r#"level.scene.json: `Guard.speed` takes its new value on "a""#);

    // The new file is the base of the next merge.
    let (mut app, _) = game.patch(&mut app, level(4));
    assert_eq!(["a", "b"].map(|it| the::<Guard>(&mut app, it).speed), [4.0, 9.0]);
    assert_eq!(game.patch(&mut app, level(4)).1, []);
}

#[test]
fn a_field_that_the_file_begins_or_ceases_to_give_follows() {
    let game = Game::new();
    let (given, left_out) = (json!({ "speed": 5 }), json!({}));
    let mut app = game.start(json!([guard("a", given.clone()), guard("b", left_out.clone())]));
    let (mut app, _) = game.patch(&mut app, json!([guard("a", left_out), guard("b", given)]));
    assert_eq!(["a", "b"].map(|it| the::<Guard>(&mut app, it).speed), [1.0, 5.0]);
}

#[test]
fn records_merge_by_field_maps_by_key_and_lists_whole() {
    let game = Game::new();
    let level = |props: Json| json!([guard("a", props.clone()), guard("b", props)]);
    let loot = json!({ "gold": 1, "gems": 1, "keys": 1, "rope": 1 });
    let mut app =
        game.start(level(json!({ "armour": { "front": 1 }, "route": [1, 2], "loot": loot })));
    let a = the::<Guard>(&mut app, "a");
    (a.armour.front, a.route[0]) = (7, 7);
    a.loot.extend([("gold".into(), 7), ("bones".into(), 7)]);
    a.loot.remove("rope");

    let loot = json!({ "gold": 2, "gems": 2, "maps": 2, "rope": 2 });
    let props = json!({ "armour": { "front": 2, "back": 2 }, "route": [1, 3], "loot": loot });
    let (mut app, _) = game.patch(&mut app, level(props));
    let a = the::<Guard>(&mut app, "a");
    assert_eq!((a.armour, &a.route[..]), (Armour { front: 7, back: 2 }, &[7, 2][..]));
    assert_eq!(json!(a.loot), json!({ "bones": 7, "gems": 2, "gold": 7, "maps": 2 }));
    assert_eq!(the::<Guard>(&mut app, "b").route, [1, 3]);
}

#[derive(Field, Clone, Copy, Debug, Default, PartialEq)]
enum Attack {
    #[default]
    Bite,
    Shoot {
        range: i32,
        arrows: i32,
    },
}

#[component(type_id = "patch/Archer", register = false)]
struct Archer {
    #[field]
    attack: Attack,
}

#[test]
fn a_variant_merges_by_field_while_it_is_the_same_one() {
    let game = Game::new();
    let level = |range| {
        let archer =
            part("Archer", json!({ "attack": { "shoot": { "range": range, "arrows": 9 } } }));
        game.level(json!(["a", "b"].map(|it| thing(it, json!({ "components": [archer] })))));
        game.bare().register::<Archer>()
    };
    let mut app = level(1).scene("level.scene.json").build().unwrap();
    the::<Archer>(&mut app, "a").attack = Attack::Shoot { range: 1, arrows: 4 };
    the::<Archer>(&mut app, "b").attack = Attack::Bite;
    let (mut app, _) = load_into(level(2), &app.save_to_bytes().unwrap(), LoadPolicy::default());
    let attacks = ["a", "b"].map(|it| the::<Archer>(&mut app, it).attack);
    assert_eq!(attacks, [Attack::Shoot { range: 2, arrows: 4 }, Attack::Bite]);
}

#[test]
fn each_property_of_an_entity_merges_by_itself() {
    let game = Game::new();
    let old = json!({ "tags": ["old", "both"], "components": [part("Guard", json!({}))] });
    let mut app = game.start(json!([thing("a", old), thing("b", json!({}))]));
    let (a, b) = (named(&app, "a"), named(&app, "b"));
    app.world_mut().add_tag(a, "own").unwrap();
    app.world_mut().remove_tag(a, "both");
    app.world_mut().set_name(b, "mine").unwrap();
    the::<Transform>(&mut app, "a").local_position.y = 4.0;

    let transform = json!({ "position": [1, 0, 0], "rotation": [0, 1, 0, 0], "scale": [2, 2, 2] });
    let new = json!({
        "name": "A", "tags": ["both", "new"], "layer": "Foes", "static": true, "transform": transform,
        "components": [{ "type": "patch/Guard", "enabled": false }],
    });
    let level = json!([thing("a", new), thing("b", json!({ "name": "B", "active": false }))]);
    let (app, _) = game.patch(&mut app, level);
    let (world, transform) = (app.world(), app.world().transform(a).unwrap());
    assert_eq!(names(&app), ["A", "mine"]);
    assert_eq!(Vec::from_iter(world.tags(a)), ["own", "new"]);
    assert_eq!(world.layer(a).and_then(|it| world.layers().name(it)), Some("Foes"));
    assert!(world.is_static(a) && !world.is_active(b));
    assert_eq!(
        (transform.local_position, transform.local_scale),
        (Vec3::Y * 4.0, Vec3::splat(2.0))
    );
    assert_eq!(transform.local_rotation, Quat::from_xyzw(0.0, 1.0, 0.0, 0.0));
    assert_eq!(calls("A"), ["on_restored at 1", "on_disable"]);
}

#[test]
fn a_new_parent_leaves_what_the_game_has_moved_where_it_is() {
    let game = Game::new();
    let level = |parent: Json, x| {
        let child = |name| thing(name, json!({ "parent": parent, "transform": at(x) }));
        json!([
            thing("cart", json!({ "transform": at(10.0) })),
            thing("hand", json!({})),
            child("still"),
            child("moved"),
            child("held")
        ])
    };
    let mut app = game.start(level(Json::Null, 1.0));
    let [cart, hand, still, moved, held] =
        ["cart", "hand", "still", "moved", "held"].map(|it| named(&app, it));
    the::<Transform>(&mut app, "moved").local_position.x = 5.0;
    app.world_mut().set_parent(held, Some(hand)).unwrap();
    let (app, _) = game.patch(&mut app, level(json!("cart"), 2.0));
    let place = |it| (app.world().parent(it).unwrap(), app.world().world_position(it).unwrap().x);
    assert_eq!([still, moved, held].map(place), [(cart, 12.0), (cart, 5.0), (hand, 1.0)]);
}

#[test]
fn a_new_reference_to_an_asset_loads_it() {
    let game = Game::new();
    game.write("coin.prefab.json", json!([{ "name": "Coin" }]));
    let mut app = game.start(json!([guard("a", json!({}))]));
    let level = json!([guard("a", json!({ "drops": { "$asset": "coin.prefab.json" } }))]);
    let (mut app, _) = game.patch(&mut app, level);
    app.world().assets().unload_unused();
    let drops = the::<Guard>(&mut app, "a").drops.clone();
    let coin = app.world_mut().instantiate(&drops).spawn().unwrap();
    assert_eq!(app.world().name(coin), Some("Coin"));
}
