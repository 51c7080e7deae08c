//! Tags, layers and layer masks.

use ignifx::prelude::*;
use ignifx_tests::{code, run};

#[test]
fn tags_are_a_set_in_insertion_order() {
    let mut app = App::headless();
    let world = app.world_mut();
    let entity = world.spawn("Thing");
    for tag in ["zeta", "alpha", "zeta"] {
        world.add_tag(entity, tag).unwrap();
    }
    assert!(world.tags(entity).eq(["zeta", "alpha"]));
    assert_eq!([world.remove_tag(entity, "zeta"), world.remove_tag(entity, "zeta")], [true, false]);
    assert!(world.has_tag(entity, "alpha") && !world.has_tag(entity, "zeta"));
}

#[test]
fn finding_by_tag_follows_changes_at_once_and_destruction_at_the_flush() {
    let mut app = App::headless();
    let world = app.world_mut();
    let [untagged, doomed] = ["a", "b"].map(|name| world.spawn(name));
    [untagged, doomed].into_iter().for_each(|entity| world.add_tag(entity, "enemy").unwrap());
    world.remove_tag(untagged, "enemy");
    world.destroy(doomed);
    assert!(world.find_by_tag("enemy").eq([doomed]));
    run(&mut app, 1);
    assert_eq!(app.world().find_by_tag("enemy").count(), 0);
}

#[test]
fn game_layers_follow_the_reserved_ones() {
    let app = App::builder().layers(["Player", "", "Water", "Enemy"]).build().unwrap();
    let names = ["Default", "TransparentFX", "IgnoreRaycast", "Water", "UI", "Player", "Enemy"];
    assert_eq!(names.map(|name| app.world().layers().index(name).unwrap()), [0, 1, 2, 3, 4, 8, 9]);
}

#[test]
fn bad_layers_are_refused_and_plain_lookups_give_none() {
    let numbered = |count: u8| App::builder().layers((0..count).map(|it| format!("L{it}"))).build();
    assert_eq!(code(App::builder().layers(["A", "A"]).build()), 304);
    assert_eq!(code(numbered(25)), 305);
    let mut app = numbered(24).unwrap();
    let world = app.world_mut();
    let entity = world.spawn("Thing");
    world.set_layer(entity, 31).unwrap();
    assert_eq!(code(world.set_layer(entity, 32)), 303);
    let layers = world.layers();
    assert_eq!([code(layers.require("Nope")), code(layers.mask(["UI", "Nope"]))], [303; 2]);
    assert_eq!(
        (layers.index("Nope"), layers.index(""), layers.name(5), layers.name(40)),
        (None, None, None, None)
    );
}

#[test]
fn a_mask_is_a_set_of_32_layers() {
    let app = App::builder().layers(["Player"]).build().unwrap();
    let layers = app.world().layers();
    let mask = layers.mask(["Player", "Default"]).unwrap().with(6).with(32);
    assert_eq!(mask.bits(), 0b1_0100_0001);
    assert!(layers.names(mask).eq(["Default", "Player"]));
    assert!(mask.has(8) && !mask.without(8).has(8) && !LayerMask::EVERYTHING.has(32));
    assert!(mask.intersects(LayerMask::EVERYTHING) && !mask.intersects(LayerMask::NOTHING));
}
