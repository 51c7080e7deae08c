//! What joints bear, and when they break.

use ignifx_tests::run;

use super::*;

#[script]
struct Witness {
    heard: Vec<JointBroken>,
    awaited: Option<JointBroken>,
}

#[script]
impl Witness {
    fn awake(&mut self, cx: &mut Ctx) {
        self.subscribe(cx, |this, _, event: &JointBroken| this.heard.push(*event));
        self.start_coroutine(cx, self.wait());
    }

    coroutine!(
        fn wait(&mut self, cx: &mut Ctx) {
            self.awaited = Some(yield Source::<JointBroken>::about(cx.entity()).next());
        }
    );
}

#[test]
fn a_load_is_the_force_and_the_torque_about_the_anchor() {
    let mut app = strict();
    let beam = with_body(&mut app, "Beam", Vec3::ZERO, cuboid(4.0, 0.2, 0.5));
    transform(&mut app, beam).rotate(Vec3::new(35.0, 0.0, 0.0));
    let weld = add(&mut app, beam, pinned!(FixedJoint, anchor: Vec3::X * -2.0));
    let weight = bead(&mut app, Vec3::new(2.0, -1.0, 1.0), 3.0);
    let tie = add(&mut app, weight, joined!(BallJoint, beam, anchor: Vec3::Y));
    run(&mut app, 50);
    near(state(&app, tie).force, Vec3::Y * 3.0 * G, 0.3);
    near(state(&app, tie).torque, Vec3::ZERO, 0.01);
    near(state(&app, weld).force, Vec3::Y * 4.0 * G, 0.4);
    near(state(&app, weld).torque, Vec3::new(-3.0, 0.0, 2.0 + 12.0) * G, 1.5);
}

#[test]
fn two_ropes_share_a_weight_by_their_angle() {
    let mut app = strict();
    let weight = cube(&mut app, Vec3::ZERO);
    let ropes = [-4.0, 4.0].map(|x| {
        let to = Some(Vec3::new(x, 3.0, 0.0));
        let rope = pinned!(SpringJoint, connected_anchor: to, max_length: Some(5.0));
        add(&mut app, weight, SpringJoint { stiffness: 0.0, damping: 0.0, ..rope })
    });
    run(&mut app, 20);
    ropes.into_iter().for_each(|rope| about(state(&app, rope).force.length(), G / 1.2, 0.1));
}

#[test]
fn a_crate_that_is_dragged_loads_its_joint_with_the_friction_alone() {
    let mut app = strict();
    floor(&mut app);
    let sledge = with_body(&mut app, "Sledge", Vec3::Y * 0.1, cuboid(2.0, 0.2, 2.0));
    let tractor = place(&mut app, "Tractor", Vec3::new(3.0, 0.1, 0.0), Rigidbody::default());
    add(&mut app, tractor, pinned!(SliderJoint, motor: Motor::Speed(1.0)));
    let rope = joined!(SpringJoint, tractor, stiffness: 0.0, damping: 0.0, max_length: Some(3.0));
    let rope = add(&mut app, sledge, rope);
    run(&mut app, 30);
    near(state(&app, rope).force, Vec3::X * 0.5 * G, 0.2);
}

#[test]
fn a_joint_breaks_at_its_force_or_torque_whatever_the_step() {
    for rate in [20.0, 60.0, 240.0] {
        for (margin, holds) in [(1.02, true), (0.98, false)] {
            let mut app = App::builder().fixed_delta_time(1.0 / rate).strict().build().unwrap();
            let links = chain(&mut app, Vec3::NEG_Y, &[1.0, 1.0, 8.0]);
            let beam = cube(&mut app, Vec3::X * 5.0);
            let weld = add(&mut app, beam, pinned!(FixedJoint, anchor: Vec3::X * 2.0));
            edit::<BallJoint>(&mut app, links[1].0).break_force = Some(9.0 * G * margin);
            edit::<FixedJoint>(&mut app, beam).break_torque = Some(2.0 * G * margin);
            (0..8).for_each(|_| app.step(1.0 / rate).unwrap());
            let world = app.world();
            assert_eq!(
                [world.is_enabled(links[1].1), world.is_enabled(weld)],
                [holds; 2],
                "{rate}"
            );
            assert_eq!(world.velocity(beam).y > -0.1, holds);
        }
    }
}

#[test]
fn a_sleeping_joint_breaks_when_it_is_weakened() {
    let mut app = strict();
    let lamp = cube(&mut app, Vec3::ZERO);
    let joint = add(&mut app, lamp, pinned!(FixedJoint));
    run(&mut app, 90);
    assert!(app.world().is_sleeping(lamp));
    edit::<FixedJoint>(&mut app, lamp).break_force = Some(9.0);
    run(&mut app, 30);
    assert!(!app.world().is_enabled(joint) && at(&app, lamp).y < -1.0);
}

#[test]
fn a_blow_breaks_a_joint_though_it_is_over_within_the_step() {
    for is_thrown in [false, true] {
        let mut app = weightless();
        let target = cube(&mut app, Vec3::ZERO);
        add(&mut app, target, Witness::default());
        add(&mut app, target, pinned!(FixedJoint, break_force: Some(200.0)));
        let stone = ball(&mut app, Vec3::X * -1.005);
        run(&mut app, 1);
        app.world_mut().add_impulse(if is_thrown { stone } else { target }, Vec3::X * 5.0).unwrap();
        run(&mut app, 1);
        let left = app.world().velocity(stone) + app.world().velocity(target);
        let [event] = edit::<Witness>(&mut app, target).heard[..] else { panic!("no break") };
        near(event.force, (left - Vec3::X * 5.0) * 60.0, 3.0);
        about(event.force.x, -300.0, 60.0);
    }
}

#[test]
fn a_break_is_one_event_for_handlers_and_coroutines_and_enabling_mends_it() {
    let mut app = strict();
    let hook = place(&mut app, "Hook", Vec3::Y * 2.0, BoxCollider::default());
    let lamp = cube(&mut app, Vec3::ZERO);
    add(&mut app, lamp, Witness::default());
    let joint = add(&mut app, lamp, joined!(FixedJoint, hook, break_force: Some(20.0)));
    run(&mut app, 5);
    edit::<Rigidbody>(&mut app, lamp).mass = 3.0;
    run(&mut app, 20);
    let witness = edit::<Witness>(&mut app, lamp);
    let [event] = witness.heard[..] else { panic!("{:?}", witness.heard) };
    assert_eq!(witness.awaited, Some(event));
    assert_eq!((event.entity, event.joint, event.connected_body), (lamp, joint.id(), Some(hook)));
    near(event.force, Vec3::Y * 3.0 * G, 0.1);
    assert_eq!(app.world().joint_state(joint), None);

    let fallen = at(&app, lamp);
    edit::<FixedJoint>(&mut app, lamp).break_force = None;
    app.world_mut().set_enabled(joint, true).unwrap();
    run(&mut app, 10);
    assert!(fallen.y < -0.3);
    near(at(&app, lamp), fallen, 0.01);
}
