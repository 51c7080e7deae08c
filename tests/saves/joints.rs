//! Joints go on bit for bit, and keep how they formed even when the simulation is rebuilt.

use ignifx::capture::ChangeKind;
use ignifx::prelude::*;
use ignifx_tests::run;

use crate::continues_exactly;
use crate::fixture::written_like;
use crate::forging::edited;

#[script]
struct Mourner {
    force: f32,
}

#[script]
impl Mourner {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, self.wait());
    }

    coroutine!(
        fn wait(&mut self) {
            let event = yield Source::<JointBroken>::event().next();
            self.force = event.force.length();
        }
    );
}

fn body(world: &mut World, name: &str, at: Vec3) -> Result<Entity> {
    let entity = world.build_entity().name(name).position(at).spawn()?;
    world.add(entity, SphereCollider { radius: 0.2, ..Default::default() })?;
    world.add(entity, Rigidbody::default()).map(|_| entity)
}

/// A door on a post, with a chain of four links that hangs from it.
fn furnish(world: &mut World) -> Result {
    let post = world.spawn("Post");
    world.add(post, BoxCollider::default())?;
    world.add(post, Mourner::default())?;
    let mut above = body(world, "Door", Vec3::X * 0.6)?;
    let (connected_body, motor) = (post.into(), Motor::Servo { target: 80.0, speed: 200.0 });
    let anchor = Vec3::X * -0.6;
    world.add(above, HingeJoint { connected_body, anchor, motor, ..Default::default() })?;
    for (name, x) in [("A", 1.1), ("B", 1.6), ("C", 2.1), ("D", 2.6)] {
        let link = body(world, name, Vec3::X * x)?;
        let (connected_body, anchor) = (above.into(), Vec3::X * -0.25);
        world.add(link, BallJoint { connected_body, anchor, ..Default::default() })?;
        above = link;
    }
    world.add(above, SpringJoint { pin_to_world: true, ..Default::default() }).map(drop)
}

/// After the frame's fixed steps, so that each edit is still waiting when the game is saved.
pub fn meddle(world: &mut World, _: f32) -> Result {
    let [a, b, c, d] = ["A", "B", "C", "D"].map(|it| world.find_by_name(it).unwrap_or_default());
    match world.time().frame_count() {
        2 => world.require::<BallJoint>(a)?.swing_limit = Some(10.0),
        3 => world.set_active(c, false)?,
        4 => {
            let joint = world.require::<BallJoint>(a)?;
            joint.motor = BallMotor::Servo { target: Quat::from_rotation_x(1.0), speed: 90.0 };
            joint.max_motor_torque = Some(3.0);
        }
        5 => world.set_active(c, true)?,
        7 => world.require::<BallJoint>(d)?.break_force = Some(0.1),
        9 => world.destroy_immediate(b)?,
        11 => world.require::<BallJoint>(a)?.motor = BallMotor::Off,
        _ => {}
    }
    // A push brings the simulation up to date between steps.
    world.add_impulse(a, Vec3::Z * 0.01)
}

pub fn gate() -> AppBuilder {
    App::builder().strict().setup(furnish)
}

#[test]
fn joints_their_edits_and_their_breaks_continue_exactly() {
    let app = continues_exactly(|| gate().system(Phase::PreRender, meddle), 13);
    assert!(app.world().single::<Mourner>().unwrap().force > 0.1);
}

#[test]
fn a_rewind_repeats_what_joints_did() {
    let mut app = gate().system(Phase::PreRender, meddle).keep_history(9.0).build().unwrap();
    run(&mut app, 16);
    let end = app.state_hash().unwrap();
    for frames in 1..15 {
        app.rewind(frames).unwrap();
        run(&mut app, frames as u32);
        assert_eq!(app.state_hash().unwrap(), end, "{frames}");
    }
}

#[test]
fn a_rebuilt_simulation_measures_from_where_its_joints_first_formed() {
    let mut app = gate().build().unwrap();
    run(&mut app, 12);
    let bytes = edited(&app.save_to_bytes().unwrap(), ", rapier 0.", ", rapier 9.");
    let mut other = gate().build().unwrap();
    let report = other.load_from_bytes(&bytes, Default::default()).unwrap();
    assert_eq!(Vec::from_iter(report.changes.iter().map(|it| it.kind)), [ChangeKind::Rebuilt]);
    let angles = [app, other].map(|mut app| {
        run(&mut app, 2);
        let world = app.world();
        world.joint_state(world.single_ref::<HingeJoint>().unwrap()).unwrap().angle
    });
    assert!(angles[0] > 20.0 && (angles[0] - angles[1]).abs() < 0.1, "{angles:?}");
}

/// The gate, and a crate on a lift that rises with each frame.
fn with_a_rider() -> AppBuilder {
    let furnish = |world: &mut World| -> Result {
        let lift = world.build_entity().name("Lift").position(Vec3::Z * 9.0).spawn()?;
        world.add(lift, BoxCollider::default())?;
        world.add(lift, Rigidbody { body_type: BodyType::Kinematic, ..Default::default() })?;
        body(world, "Rider", Vec3::new(0.0, 0.7, 9.0)).map(drop)
    };
    let rise = |world: &mut World, dt: f32| {
        let lift = world.find_by_name("Lift").unwrap();
        world.transform_mut(lift).unwrap().local_position.y += dt;
    };
    gate().setup(furnish).system(Phase::Update, rise)
}

#[test]
fn the_fixture_has_its_joints_and_its_rider() {
    let mut app = with_a_rider().build().unwrap();
    run(&mut app, 12);
    let now = edited(&app.save_to_bytes().unwrap(), ", rapier ", ", other  ");
    let mut old = with_a_rider().build().unwrap();
    old.load_from_bytes(&written_like("joints-2.save", &now), Default::default()).unwrap();
    let [now, old] = [app, old].map(|mut app| {
        let rider = app.world().find_by_name("Rider").unwrap();
        let drawn = app.world().drawn_pose(rider).unwrap().position();
        run(&mut app, 2);
        let world = app.world();
        (drawn, world.joint_state(world.single_ref::<HingeJoint>().unwrap()).unwrap().angle)
    });
    assert!(old.0.abs_diff_eq(now.0, 0.02) && (old.1 - now.1).abs() < 1.0, "{old:?}, {now:?}");
}
