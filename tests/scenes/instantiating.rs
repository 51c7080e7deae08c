//! Copies of a prefab made from code.

use ignifx::prelude::*;

use crate::fixture::*;

#[test]
fn it_gives_the_only_root_or_else_a_container_named_after_the_prefab() {
    let mut project = with_tank();
    project.prefab("pair", json!([entity("Left", json!({})), entity("Right", json!({}))]));
    let (tank, pair) = (project.asset("tank"), project.asset("pair"));
    let made = [&tank, &pair].map(|prefab| project.instantiate(prefab).spawn().unwrap());
    assert_eq!(project.outline(), ["Hull", ".Turret", "..Barrel", "pair", ".Left", ".Right"]);
    assert_eq!(made, [project.named("Hull"), project.named("pair")]);
}

#[test]
fn each_copy_refers_within_itself_and_records_where_it_came_from() {
    let mut project = with_tank();
    let tank = project.asset("tank");
    for _ in 0..2 {
        let hull = project.instantiate(&tank).spawn().unwrap();
        let turret = project.children(hull).next().unwrap();
        assert_eq!(project.get::<Link>(turret).unwrap().target, hull.into());
        let link = project.prefab_of(turret).unwrap();
        assert_eq!((link.address, link.root), ("tank.prefab.json", hull));
        project.destroy_immediate(hull).unwrap();
        assert_eq!(project.prefab_of(turret), None);
    }
    let plain = project.spawn("In a slot that an instance had");
    assert_eq!(project.prefab_of(plain), None);
}

#[test]
fn the_pose_is_local_unless_world_space_is_asked_for() {
    let mut project = with_tank();
    let (tank, turn) = (project.asset("tank"), Quat::from_rotation_y(1.0));
    let dock = project.build_entity().position(Vec3::X * 10.0).spawn().unwrap();
    let local =
        project.instantiate(&tank).name("L").parent(dock).at((Vec3::Y, turn)).spawn().unwrap();
    let world =
        project.instantiate(&tank).parent(dock).at(Vec3::Y).in_world_space().spawn().unwrap();
    assert_eq!((project.name(local), project.parent(local)), (Some("L"), Some(dock)));
    assert_eq!(project.world_position(local).unwrap(), Vec3::new(10.0, 1.0, 0.0));
    assert_eq!(project.transform(local).unwrap().local_rotation, turn);
    assert_eq!(project.world_position(world).unwrap(), Vec3::Y);
    let other = project.create_scene("Other");
    let elsewhere = project.instantiate(&tank).scene(other).spawn().unwrap();
    assert_eq!(project.scene_of(elsewhere), Some(other));
}

#[test]
fn a_script_sees_the_same_callbacks_from_a_level_a_prefab_or_code() {
    let entities =
        json!([holding("A", "Diarist", json!({})), under("a", holding("B", "Diarist", json!({})))]);
    let life = |make: &dyn Fn(&mut Project)| {
        let mut project = Project::new();
        project.prefab("p", entities.clone());
        make(&mut project);
        project.step();
        let a = project.named("A");
        project.destroy_immediate(a).unwrap();
        project.journal().into_iter().filter(|line| !line.ends_with("loaded")).collect::<Vec<_>>()
    };
    let from_code = life(&|project| {
        let a = project.spawn("A");
        let b = project.build_entity().name("B").parent(a).spawn().unwrap();
        [a, b].into_iter().for_each(|it| _ = project.add(it, Diarist).unwrap());
    });
    assert_eq!(from_code.len(), 12);
    assert_eq!(life(&|project| _ = project.load(entities.clone())), from_code);
    let from_prefab = life(&|project| {
        let prefab = project.asset("p");
        project.instantiate(&prefab).spawn().unwrap();
        assert_eq!(project.resource::<Journal>().lines, ["A attach", "B attach"]);
    });
    assert_eq!(from_prefab, from_code);
}

#[script(type_id = "test/Bullet")]
struct Bullet {
    #[field]
    owner: EntityRef,
    #[field(max = 10)]
    speed: f32,
    #[field]
    fragment: Asset<Prefab>,
}

#[script]
impl Bullet {
    fn awake(&mut self, cx: &mut Ctx) {
        let owner = cx.name(self.owner).unwrap_or("nobody").to_owned();
        note(cx, &format!("of {owner} at {}", cx.position()));
    }
}

fn with_bullet() -> (Project, Asset<Prefab>) {
    let project = Project::new();
    let props = json!({"fragment": {"$asset": "bullet.prefab.json"}});
    project.prefab("bullet", json!([holding("Bullet", "Bullet", props)]));
    let bullet = project.asset("bullet");
    (project, bullet)
}

#[test]
fn inside_a_callback_it_wakes_at_once_with_its_fields_and_pose_set() {
    let (mut project, bullet) = with_bullet();
    project.in_callback(move |cx| {
        let me = cx.entity();
        cx.instantiate(&bullet).at(Vec3::X).with(|it: &mut Bullet| it.owner = me.into()).spawn()?;
        note(cx, "has fired");
        Ok(())
    });
    assert_eq!(project.journal(), ["Bullet of Runner at [1, 0, 0]", "Runner has fired"]);
}

#[test]
fn a_prefab_may_name_itself_in_a_field_and_is_still_unloaded() {
    let (mut project, bullet) = with_bullet();
    let first = project.instantiate(&bullet).spawn().unwrap();
    let fragment = project.get::<Bullet>(first).unwrap().fragment.clone();
    let second = project.instantiate(&fragment).spawn().unwrap();
    drop((bullet, fragment));
    [first, second].into_iter().for_each(|it| project.destroy_immediate(it).unwrap());
    assert_eq!(project.assets().unload_unused(), 1);
}

#[test]
fn a_refused_instantiation_makes_nothing() {
    let (mut project, bullet) = with_bullet();
    let gone = project.spawn("Gone");
    project.destroy_immediate(gone).unwrap();
    assert_error(project.instantiate(&bullet).parent(gone).spawn(), 101, &[]);
    assert_error(
        project.instantiate(&bullet).with(|_: &mut Health| {}).spawn(),
        201,
        &["bullet.prefab.json", "Health"],
    );
    assert_error(
        project.instantiate(&bullet).with(|it: &mut Bullet| it.speed = 11.0).spawn(),
        606,
        &["speed"],
    );
    assert_error(
        project.instantiate(&bullet).with(|_: &mut Bullet| panic!("oops")).spawn(),
        2001,
        &["oops"],
    );
    project.prefab("bad", json!([holding("A", "Health", json!({"hitPoints": "many"}))]));
    let bad = project.asset("bad");
    assert_error(project.instantiate(&bad).spawn(), 605, &["bad.prefab.json:"]);
    project.step();
    assert_eq!((project.entity_count(), project.journal()), (0, vec![]));
}

#[test]
fn a_prefab_that_is_not_loaded_or_lacks_a_nested_one_is_refused() {
    let mut project = with_tank();
    let loading = project.assets().load::<Prefab>("tank.prefab.json");
    assert_error(project.instantiate(&loading).spawn(), 301, &["still loading"]);
    assert_error(project.instantiate(&Asset::default()).spawn(), 301, &["empty"]);
    project.prefab("outer", json!([instance("I", "gone", json!([]))]));
    let outer = project.assets().load::<Prefab>("outer.prefab.json");
    project.step();
    assert_error(project.instantiate(&outer).spawn(), 301, &["gone.prefab.json"]);
}

#[test]
fn a_copy_is_saved_as_an_instance_unless_its_prefab_has_no_file() {
    let mut project = with_tank();
    let text = file("Made", json!([holding("M", "Health", json!({}))]));
    let (tank, made) =
        (project.asset("tank"), project.assets().add(Prefab::from_text("made", text).unwrap()));
    project.instantiate(&tank).with(|it: &mut Health| it.armour = 4.0).spawn().unwrap();
    project.instantiate(&made).spawn().unwrap();
    let saved = project.saved();
    let expected = json!([{"path": "hull/components/hull.c/props/armour", "value": 4}]);
    assert_eq!(saved["entities"][0]["instance"]["overrides"], expected);
    assert_eq!(
        (saved["entities"][1].get("instance"), &saved["entities"][1]["components"][0]["type"]),
        (None, &json!("test/Health"))
    );
}

#[test]
fn copies_made_after_a_reload_are_of_the_new_file() {
    let mut project = with_tank();
    let tank = project.asset("tank");
    project.instantiate(&tank).spawn().unwrap();
    project.prefab("tank", json!([entity("Wreck", json!({}))]));
    project.assets().reload("tank.prefab.json");
    project.step();
    project.instantiate(&tank).spawn().unwrap();
    assert_eq!(project.outline(), ["Hull", ".Turret", "..Barrel", "Wreck"]);
}

#[test]
fn a_builder_that_is_given_the_world_last_can_read_it_in_every_argument() {
    let mut project = with_tank();
    let (tank, turn) = (project.asset("tank"), Quat::from_rotation_y(1.0));
    project.in_callback(move |cx| {
        cx.set_position(Vec3::X);
        cx.set_rotation(turn);
        tank.instantiate().name("Posed").at(cx.pose()).spawn(cx)?;
        let below = tank.instantiate().name("Below").parent(cx.entity());
        below.position(cx.position()).rotation(cx.rotation()).spawn(cx)?;
        let plain = Entity::build().name("Plain").parent(cx.entity());
        plain.position(cx.position()).rotation(cx.rotation()).spawn(cx)?;
        Ok(())
    });
    let runner = Some(project.named("Runner"));
    for (name, parent) in [("Posed", None), ("Below", runner), ("Plain", runner)] {
        let pose = project.pose(project.named(name)).unwrap();
        assert!(pose.position().abs_diff_eq(Vec3::X, 1e-6), "{name}");
        assert!(pose.rotation().abs_diff_eq(turn, 1e-6), "{name}");
        assert_eq!(project.parent(project.named(name)), parent);
    }
    let (tank, nobody) = (project.asset("tank"), EntityRef::default());
    assert_error(tank.instantiate().parent(nobody).spawn(&mut project), 101, &["empty"]);
    assert_error(Entity::build().parent(nobody).spawn(&mut project), 101, &["empty"]);
}
