//! The outlines of colliders.

use ignifx::physics::{ColliderOutline, ColliderRole};
use ignifx::prelude::*;
use ignifx_tests::run;

use super::*;

fn bounds(outline: &ColliderOutline) -> [Vec3; 2] {
    [Vec3::min, Vec3::max]
        .map(|pick| outline.lines.as_flattened().iter().copied().reduce(pick).unwrap())
}

#[test]
fn each_shape_is_outlined_at_its_place_and_size_in_edit_mode() {
    let mut app = App::builder().mode(Mode::Edit).strict().build().unwrap();
    let (at, block) = (Vec3::new(1.0, 2.0, 3.0), Mesh::cuboid(Vec3::ONE));
    let [surface, solid] = [triangles, hull].map(|make| make(&app, block.clone()));
    let lying = CapsuleCollider { direction: CapsuleDirection::X, ..Default::default() };
    let shapes = [
        (place(&mut app, "", at, BoxCollider::default()), [1.0, 1.0, 1.0], Some(12)),
        (place(&mut app, "", at, SphereCollider::default()), [1.0, 1.0, 1.0], None),
        (place(&mut app, "", at, lying), [2.0, 1.0, 1.0], None),
        (place(&mut app, "", at, CylinderCollider::default()), [1.0, 2.0, 1.0], None),
        (place(&mut app, "", at, surface), [1.0, 1.0, 1.0], Some(18)),
        (place(&mut app, "", at, solid), [1.0, 1.0, 1.0], Some(12)),
        (place(&mut app, "", at, terrain(2, 1, |x, _| x)), [2.0, 2.0, 1.0], Some(9)),
    ];
    for (entity, half, count) in shapes {
        transform(&mut app, entity).local_scale = Vec3::splat(2.0);
        let [outline] = &app.world_mut().collider_outlines_of(entity)[..] else {
            panic!("not one")
        };
        near(bounds(outline)[0], at - Vec3::from(half), 1e-4);
        near(bounds(outline)[1], at + Vec3::from(half), 1e-4);
        assert_eq!(count.unwrap_or(outline.lines.len()), outline.lines.len());
    }
}

#[test]
fn outlines_follow_bodies_and_tell_their_roles() {
    use ColliderRole::*;
    let mut app = strict();
    floor(&mut app);
    zone(&mut app, Vec3::X * 9.0);
    place(&mut app, "Hero", Vec3::new(5.0, 1.0, 0.0), CharacterController::default());
    let lift = cube(&mut app, Vec3::Y * 9.0);
    edit::<Rigidbody>(&mut app, lift).body_type = BodyType::Kinematic;
    let sleeper = cube(&mut app, Vec3::Y);
    let top = child(&mut app, sleeper, Vec3::Y, BoxCollider::default());
    ball(&mut app, Vec3::X * 99.0);
    let hidden = zone(&mut app, Vec3::ZERO);
    app.world_mut().set_active(hidden, false).unwrap();
    run(&mut app, 200);
    let roles = Vec::from_iter(app.world_mut().collider_outlines().iter().map(|it| it.role));
    assert_eq!(roles, [Static, Trigger, Character, Kinematic, Sleeping, Sleeping, Dynamic]);
    let parts = app.world_mut().collider_outlines_of(sleeper);
    assert_eq!(Vec::from_iter(parts.iter().map(|it| it.entity)), [sleeper, top]);
    near(bounds(&parts[1])[1], Vec3::new(0.5, 2.0, 0.5), 0.01);
}
