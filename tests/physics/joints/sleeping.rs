//! Joints whose bodies sleep, which a step passes over.

use ignifx_tests::run;

use super::*;

#[derive(Clone, Copy)]
struct Yard {
    post: Entity,
    door: Entity,
    hinge: ComponentRef<HingeJoint>,
    lamp: Entity,
}

/// A door that overlaps its post, with a lamp on a stiff ball joint. All are asleep.
fn yard() -> (App, Yard) {
    let mut app = strict();
    let post = place(&mut app, "Post", Vec3::ZERO, BoxCollider::default());
    let [door, lamp] = [0.8, 2.0].map(|x| cube(&mut app, Vec3::X * x));
    let hinge = joined!(HingeJoint, post, anchor: Vec3::X * -0.5, break_force: Some(200.0));
    let hinge = add(&mut app, door, hinge);
    let motor = BallMotor::Speed(Vec3::ZERO);
    add(&mut app, lamp, joined!(BallJoint, door, motor: motor, max_motor_torque: Some(5.0)));
    run(&mut app, 50);
    assert!(app.world().is_sleeping(door));
    (app, Yard { post, door, hinge, lamp })
}

#[test]
fn whatever_disturbs_a_sleeping_joint_does_the_same_after_a_load() {
    let changes: [fn(&mut App, Yard); 13] = [
        |_, _| {},
        |app, it| edit::<HingeJoint>(app, it.door).motor = Motor::Speed(90.0),
        |app, it| edit::<HingeJoint>(app, it.door).break_force = Some(1.0),
        |app, it| edit::<Rigidbody>(app, it.lamp).mass = 9.0,
        |app, it| edit::<BoxCollider>(app, it.post).size.x = 1.2,
        |app, it| transform(app, it.post).local_position.y = 0.01,
        |app, it| app.world_mut().set_enabled(it.hinge, false).unwrap(),
        |app, it| app.world_mut().set_active(it.post, false).unwrap(),
        |app, it| app.world_mut().destroy(it.post),
        |app, it| app.world_mut().reattach_joint(it.hinge),
        |app, it| app.world_mut().add_impulse(it.lamp, Vec3::Z).unwrap(),
        |app, it| {
            let weight = bead(app, Vec3::new(2.0, -1.0, 0.0), 9.0);
            add(app, weight, joined!(FixedJoint, it.lamp));
        },
        |app, _| _ = cube(app, Vec3::new(2.0, 1.01, 0.0)),
    ];
    let (mut app, yard) = yard();
    let asleep = app.save_to_bytes().unwrap();
    for (index, change) in changes.into_iter().enumerate() {
        let [played, loaded] = [false, true].map(|loads| {
            app.load_from_bytes(&asleep, Default::default()).unwrap();
            run(&mut app, 3);
            if loads {
                let bytes = app.save_to_bytes().unwrap();
                app.load_from_bytes(&bytes, Default::default()).unwrap();
            }
            change(&mut app, yard);
            [1, 4].map(|frames| (run(&mut app, frames), app.state_hash().unwrap()).1)
        });
        assert_eq!(played, loaded, "{index}");
    }
}

#[test]
fn a_blow_breaks_a_joint_in_the_step_that_wakes_it() {
    let (mut app, yard) = yard();
    let rock = bead(&mut app, Vec3::new(1.0, 1.5, 0.0), 5.0);
    app.world_mut().set_velocity(rock, Vec3::Y * -10.0).unwrap();
    while app.world().velocity(rock).y < -9.0 {
        assert!(app.world().is_live(yard.hinge) && at(&app, rock).y > 0.0);
        run(&mut app, 1);
    }
    assert!(!app.world().is_live(yard.hinge));
}
