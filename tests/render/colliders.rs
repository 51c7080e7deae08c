//! Colliders drawn as lines.

use ignifx::physics::PhysicsDebug;
use ignifx::prelude::*;

use crate::stage::*;

#[test]
#[ignore = "needs a graphics adapter"]
fn colliders_are_drawn_in_the_colours_of_their_roles_in_either_mode() {
    for mode in [Mode::Play, Mode::Edit] {
        let mut stage = Stage::of(App::builder().offscreen(SIDE, SIDE).mode(mode));
        // The middle of a pixel lies on each of their tops.
        stage.put([-1.0, 0.025, 0.0], BoxCollider::default());
        stage.put([1.0, 0.025, 0.0], BoxCollider { is_trigger: true, ..Default::default() });
        assert_eq!(stage.look().at(-1.0, 0.525), BLACK);
        stage.world().resource_mut::<PhysicsDebug>().draw_colliders = true;
        let picture = stage.look();
        let [solid, trigger] = [-1.0, 1.0].map(|x| picture.at(x, 0.525));
        assert!(solid[1] > solid[0] + 50 && trigger[0] > trigger[2] + 50, "{solid:?} {trigger:?}");
        assert_eq!(picture.at(-1.0, 0.0), BLACK);
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_joints_axis_is_drawn_with_them() {
    let mut stage = Stage::of(App::builder().offscreen(SIDE, SIDE).mode(Mode::Edit));
    let wheel = stage.put([0.0, 0.525, 0.0], Rigidbody::default());
    let hinge = HingeJoint { pin_to_world: true, axis: Vec3::X, ..Default::default() };
    stage.world().add(wheel, hinge).unwrap();
    stage.world().resource_mut::<PhysicsDebug>().draw_colliders = true;
    let picture = stage.look();
    let axis = picture.at(0.3, 0.525);
    assert!(axis[0] > axis[1] + 50, "{axis:?}");
    assert_eq!(picture.at(-0.3, 0.525), BLACK);
}
