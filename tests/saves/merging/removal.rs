//! What a file loses goes, unless the game has touched it.

use super::*;

#[resource]
struct Quest {
    goal: Option<Entity>,
}

#[script(type_id = "patch/Stalker", register = false)]
struct Stalker;

#[script]
impl Stalker {
    coroutine! {
        fn stalk(&mut self, cx: &mut Ctx, prey: Entity) {
            yield wait_seconds(100.0);
            cx.destroy(prey);
        }
    }

    fn start(&mut self, cx: &mut Ctx) {
        let prey = cx.find_by_name("a").unwrap();
        self.start_coroutine(cx, self.stalk(prey));
    }
}

/// Whether `a` outlasts its removal from the level, after the game has done this to it.
fn stays(play: impl FnOnce(&mut World, Entity, Entity)) -> bool {
    let game = Game::new();
    game.level(json!([guard("a", json!({})), guard("b", json!({}))]));
    let builder = || game.builder().register::<Stalker>();
    let mut app = builder().scene("level.scene.json").build().unwrap();
    let (a, b) = (named(&app, "a"), named(&app, "b"));
    play(app.world_mut(), a, b);
    run(&mut app, 2);
    game.level(json!([guard("b", json!({}))]));
    let (app, changes) = load_into(builder(), &app.save_to_bytes().unwrap(), LoadPolicy::default());
    let teardown = calls("a").ends_with(&["on_disable".into(), "on_destroy".into()]);
    let stays = app.world().name(a).is_some();
    assert_eq!(
        kinds(&changes),
        [if stays { ChangeKind::EntityKept } else { ChangeKind::EntityRemoved }]
    );
    assert_eq!(teardown, !stays);
    stays
}

#[test]
fn an_entity_that_has_only_run_settled_or_spun_is_torn_down() {
    assert!(!stays(|_, _, _| {}));
    assert!(!stays(
        |world, a, _| world.transform_mut(a).unwrap().local_position = Vec3::new(0.01, -3.0, 0.0)
    ));
    assert!(!stays(
        |world, a, _| world.transform_mut(a).unwrap().local_rotation = Quat::from_rotation_y(2.0)
    ));
    assert!(!stays(|world, a, _| world.get_mut::<Guard>(a).unwrap().target = Some(a)));
}

#[test]
fn an_entity_that_the_game_has_changed_given_a_child_or_refers_to_stays() {
    assert!(stays(|world, a, _| world.get_mut::<Guard>(a).unwrap().speed = 2.0));
    assert!(stays(|world, a, _| world.transform_mut(a).unwrap().local_position.x = 1.0));
    assert!(stays(|world, a, _| world.set_active(a, false).unwrap()));
    assert!(stays(|world, a, _| world.add_tag(a, "seen").unwrap()));
    assert!(stays(|world, a, _| _ = world.add(a, Battery::default())));
    assert!(stays(|world, a, _| _ = world.remove::<Guard>(a)));
    assert!(stays(|world, a, b| world.set_parent(a, Some(b)).unwrap()));
    assert!(stays(|world, a, _| _ = world.build_entity().parent(a).spawn()));
    assert!(stays(|world, a, b| world.get_mut::<Guard>(b).unwrap().friend = a.into()));
    assert!(stays(|world, a, b| world.get_mut::<Guard>(b).unwrap().target = Some(a)));
    assert!(stays(|world, a, _| world.resource_mut::<Quest>().goal = Some(a)));
    assert!(stays(|world, _, b| _ = world.add(b, Stalker)));
}

#[test]
fn references_that_the_file_made_and_has_lost_keep_nothing() {
    let game = Game::new();
    let knows = |name, friend| guard(name, json!({ "friend": { "$entity": friend } }));
    let mut app = game.start(json!([knows("a", "b"), knows("b", "c"), knows("c", "b")]));
    let (mut patched, _) = game.patch(&mut app, json!([guard("a", json!({}))]));
    assert_eq!(names(&patched), ["a"]);
    assert_eq!(the::<Guard>(&mut patched, "a").friend, EntityRef::NONE);

    // One that stays keeps what it needs, and is not doubled if a later patch puts it back.
    the::<Guard>(&mut app, "b").speed = 2.0;
    let (mut patched, _) = game.patch(&mut app, json!([]));
    assert_eq!(names(&patched), ["b", "c"]);
    assert_eq!(names(&game.patch(&mut patched, json!([knows("b", "b")])).0), ["b", "c"]);
}

#[test]
fn an_instance_stays_whole_and_a_group_keeps_only_what_stays() {
    let game = Game::new();
    let [mut gun, hull] = [guard("gun", json!({})), thing("hull", json!({}))];
    gun["parent"] = json!("hull");
    game.write("tank.prefab.json", json!([hull, gun, thing("track", json!({ "parent": "hull" }))]));
    let mut tank = instance("tank", "tank", json!([]));
    tank["parent"] = json!("room");
    let [rug, lamp] = ["rug", "lamp"].map(|it| thing(it, json!({ "parent": "room" })));
    let mut app = game.start(json!([thing("room", json!({})), rug, tank, lamp]));
    the::<Guard>(&mut app, "gun").speed = 2.0;
    let (app, _) = game.patch(&mut app, json!([thing("lamp", json!({}))]));
    assert_eq!(names(&app), ["room", "tank", "gun", "track", "lamp"]);
}
