use ignifx::Code;
use ignifx::glam::{DVec2, IVec3};
use ignifx::prelude::*;
use ignifx::tween::Tweenable;

use crate::stage::*;

#[component]
struct Rope {
    #[field]
    tint: Color,
    points: Vec<Vec2>,
    pair: (u8, f64),
}

#[resource]
struct Music {
    volume: f32,
}

#[test]
fn numbers_vectors_and_colours_move_by_component_at_any_depth() {
    let mut stage = Stage::new();
    let entity = stage.entity;
    let rope = Rope { points: vec![Vec2::ZERO; 2], ..Default::default() };
    let rope = stage.world().add(entity, rope).unwrap();
    stage.start(tween!(Rope.tint => Color::rgba(0.0, 1.0, 0.5, 0.0), 0.25));
    stage.start(tween!(Rope.points[0] => Vec2::new(2.0, -4.0), 0.25));
    stage.start(tween!(Rope.points[1].y => 6.0, 0.25));
    stage.start(tween!(Rope.pair.0 => 255, 0.25));
    stage.start(tween!(self::Rope.pair.1 => 1e300, 0.25));
    stage.step(FRAME);
    let rope = rope.get(stage.world()).unwrap();
    assert_eq!(rope.tint, Color::rgba(0.5, 1.0, 0.75, 0.5));
    assert_eq!(rope.points, [Vec2::new(1.0, -2.0), Vec2::new(0.0, 3.0)]);
    assert_eq!(rope.pair, (128, 5e299));
}

#[test]
fn every_type_arrives_exactly() {
    fn arrives<V: Tweenable + std::fmt::Debug>(from: V, to: V) {
        let mut stage = Stage::new();
        let log = stage.log.clone();
        stage.start(Tween::setter(from, to, FRAME, move |_, it| log.push(format!("{it:?}"))));
        stage.step(FRAME);
        assert_eq!(stage.log.take(), [format!("{to:?}")]);
    }
    arrives(0, i64::MIN + 1);
    arrives(0, u64::MAX - 1);
    arrives(5, -100i8);
    arrives(DVec2::ZERO, DVec2::new(0.1, -1e200));
    arrives(IVec3::ZERO, IVec3::new(-1, i32::MAX, 7));
    arrives(Vec4::splat(1e9), Vec4::new(0.1, 0.2, 0.3, 0.4));
}

#[test]
fn a_whole_number_that_overshoots_its_type_stays_at_the_limit() {
    assert_eq!(0u8.interpolate(250, 1.1), 255);
    assert_eq!(250u8.interpolate(0, 1.1), 0);
}

#[test]
fn a_rotation_turns_the_short_way_at_an_even_rate() {
    let mut stage = Stage::new();
    let turn = |degrees: f32| Quat::from_rotation_y(degrees.to_radians());
    stage.start(tween!(Transform.local_rotation => turn(240.0), 0.5));
    for degrees in [-30.0, -60.0, -90.0] {
        stage.step(FRAME);
        assert!(stage.transform().local_rotation.dot(turn(degrees)).abs() > 1.0 - 1e-6);
    }
    stage.step(FRAME);
    assert_eq!(stage.transform().local_rotation, turn(240.0));
}

#[test]
fn children_follow_a_tweened_parent() {
    let mut stage = Stage::new();
    let (parent, child) = (stage.entity, stage.world().spawn("Handle"));
    stage.world().set_parent(child, Some(parent)).unwrap();
    stage.start(slide(4.0, 0.5));
    for x in [1.0, 2.0, 3.0] {
        stage.step(FRAME);
        assert_eq!(stage.world().world_position(child).unwrap().x, x);
    }
}

#[script]
struct Singer {
    pitch: f32,
    target: f32,
}

#[script]
impl Singer {
    fn start(&mut self, cx: &mut Ctx) -> Result {
        cx.tween(tween!(Self.pitch => self.target, 0.5))?;
        cx.tween(tween!(Transform.local_position.x => 4.0, 0.5))?;
        cx.tween(tween!(Music.volume => 4.0, 0.5))?;
        Ok(())
    }
}

#[test]
fn a_script_moves_itself_and_its_entity_by_default_even_while_disabled() {
    let mut stage = Stage::new();
    let entity = stage.entity;
    let singers =
        [4.0, 8.0].map(|target| stage.world().add(entity, Singer { target, pitch: 0.0 }).unwrap());
    stage.step(FRAME);
    stage.world().set_enabled(singers[1], false).unwrap();
    stage.step(FRAME);
    assert_eq!(singers.map(|it| it.get(stage.app.world()).unwrap().pitch), [2.0, 4.0]);
    assert!(stage.x() > 0.0);
}

#[test]
fn a_tween_of_a_resource_outlives_the_script_that_started_it() {
    let mut stage = Stage::new();
    let entity = stage.entity;
    stage.world().add(entity, Singer::default()).unwrap();
    stage.step(FRAME);
    stage.world().destroy(entity);
    stage.step(1.0);
    assert_eq!(stage.world().resource::<Music>().volume, 4.0);
}

#[test]
fn a_tween_dies_quietly_with_its_target() {
    let mut stage = Stage::new();
    let (entity, note) = (stage.entity, || stage.note("completed"));
    let log = stage.log.clone();
    let tweens = [
        slide(1.0, 0.25).on_complete(note()),
        slide(1.0, 0.25).delay(50.0),
        slide(1.0, 50.0),
        tween!(Rope.tint.a => 0.0, 0.25).on_complete(note()),
        tween!(Music.volume => 1.0, 0.25).on_complete(note()),
        Tween::setter(0.0, 1.0, 0.25, move |_, value| log.push(value)),
    ];
    stage.world().add(entity, Rope::default()).unwrap();
    let handles = tweens.map(|tween| stage.start(tween));
    handles[2].pause(stage.world());
    stage.step(FRAME);
    stage.world().destroy(entity);
    assert!(handles.iter().all(|handle| handle.is_done(stage.app.world())));
    stage.step(FRAME);
    assert_eq!((stage.log.take(), stage.world().tween_count()), (vec!["0.5".to_owned()], 0));
}

#[test]
fn removing_a_component_ends_its_tweens_only() {
    let mut stage = Stage::new();
    let entity = stage.entity;
    let rope = stage.world().add(entity, Rope::default()).unwrap();
    let fade = stage.start(tween!(Rope.tint.a => 0.0, 1.0));
    stage.start(slide(4.0, 0.5));
    stage.world().destroy_component(rope);
    assert_eq!(stage.track(2), [1.0, 2.0]);
    assert!(fade.is_done(stage.world()));
}

#[test]
fn a_missing_target_is_refused() {
    let mut stage = Stage::new();
    let (entity, world) = (stage.entity, stage.world());
    let error = world.tween(tween!(Rope.tint.a => 0.0, 1.0).on(entity)).unwrap_err();
    assert_eq!(error.to_string(), "IGX-0201: the tween of Rope.tint.a: \"Door\" has no Rope");
    assert_eq!(world.tween(slide(1.0, 1.0)).unwrap_err().code(), Code::BAD_TWEEN_OPTION);
    assert_eq!(
        world.tween(slide(1.0, 1.0).on(EntityRef::NONE)).unwrap_err().code(),
        Code::DESTROYED
    );
    world.destroy(entity);
    assert_eq!(world.tween(slide(1.0, 1.0).on(entity)).unwrap_err().code(), Code::DESTROYED);
}

#[test]
fn an_index_that_stops_existing_ends_its_tween_alone() {
    let mut stage = Stage::new();
    let entity = stage.entity;
    let rope = Rope { points: vec![Vec2::ZERO], ..Default::default() };
    let rope = stage.world().add(entity, rope).unwrap();
    stage.start(tween!(Rope.points[0].x => 1.0, 1.0));
    stage.start(slide(4.0, 0.5));
    stage.step(FRAME);
    rope.get_mut(stage.world()).unwrap().points.clear();
    assert_eq!(stage.track(2), [2.0, 3.0]);
    let log = stage.log.take();
    assert!(
        matches!(&log[..], [only] if only.contains("the tween of Rope.points[0].x")),
        "{log:?}"
    );
}

#[test]
fn a_setter_moves_anything_until_it_fails() {
    let mut stage = Stage::new();
    let slow_down =
        Tween::setter(1.0, -3.0, 0.5, |world, scale| world.time_mut().set_time_scale(scale));
    let tween = stage.world().tween(slow_down.update_when_paused()).unwrap();
    stage.track(4);
    assert_eq!(stage.app.time().time_scale(), 0.0);
    assert!(tween.is_done(stage.world()));
    assert_eq!(stage.log.take().len(), 1);
}

#[test]
fn a_relative_tween_goes_from_where_the_field_is_when_it_starts() {
    let mut stage = Stage::new();
    stage.start(slide(2.0, 0.25).relative().delay(0.125).then(slide(-1.0, 0.125).relative()));
    stage.transform().local_position.x = 10.0;
    assert_eq!(stage.track(4), [10.0, 11.0, 12.0, 11.0]);
    stage.start(slide(2.0, 0.25).relative().starting_at(1.0).loops(1));
    assert_eq!(stage.track(4), [2.0, 1.0, 2.0, 3.0]);

    stage.transform().local_rotation = Quat::from_rotation_y(1.0);
    stage.start(tween!(Transform.local_rotation => Quat::from_rotation_x(0.5), FRAME).relative());
    let log = stage.log.clone();
    let count = Tween::setter(250u8, 9, FRAME, move |_, it| log.push(it.to_string()));
    stage.start(count.relative());
    stage.step(FRAME);
    let turned = Quat::from_rotation_y(1.0) * Quat::from_rotation_x(0.5);
    assert!(stage.transform().local_rotation.abs_diff_eq(turned, 1e-6));
    assert_eq!(stage.log.take(), ["255"]);
}

#[test]
fn position_and_rotation_are_in_world_space_whatever_the_parent_does() {
    let mut stage = Stage::new();
    let (entity, cart) = (stage.entity, stage.world().spawn("Cart"));
    stage.world().set_parent(entity, Some(cart)).unwrap();
    stage.world().transform_mut(cart).unwrap().local_scale = Vec3::splat(2.0);
    stage.start(tween!(Transform.position => Vec3::X * 4.0, 0.5));
    stage.start(tween!(Transform.position.y => 8.0, 0.5).starting_at(0.0));
    stage.start(tween!(Transform.rotation => Quat::from_rotation_z(1.0), 0.5));
    for share in [0.25, 0.5, 0.75, 1.0] {
        stage.step(FRAME);
        let pose = stage.world().pose(entity).unwrap();
        assert!(pose.position().abs_diff_eq(Vec3::new(4.0, 8.0, 0.0) * share, 1e-4), "{pose:?}");
        assert!(pose.rotation().abs_diff_eq(Quat::from_rotation_z(share), 1e-4), "{pose:?}");
        let cart = stage.world().transform_mut(cart).unwrap();
        cart.rotate(Vec3::Y * 40.0);
        cart.local_position.z += 1.0;
    }
}
