//! What is solid is what is drawn, whatever the parents' scales.

use ignifx::prelude::*;
use ignifx_tests::seeded;
use proptest::prelude::*;

use super::*;

fn hill(x: f32, z: f32) -> f32 {
    0.3 * x + 0.2 * x * z
}

/// Gives the entity a collider. Then gives a point of its surface, and a direction out of it there.
fn furnish(app: &mut App, entity: Entity, kind: usize) -> (Vec3, Vec3) {
    let (cone, center) = (Mesh::cone(1.0, 2.0), Vec3::new(0.5, 0.25, -1.0));
    let (collider, world) = (MeshCollider { center, ..triangles(app, cone) }, app.world_mut());
    let (point, outwards) = match kind {
        0 => {
            world.add(entity, BoxCollider { center, ..cuboid(1.0, 2.0, 3.0) }).unwrap();
            (Vec3::new(0.5, 0.8, -1.2), Vec3::X)
        }
        1 => {
            world.add(entity, CylinderCollider { center, ..Default::default() }).unwrap();
            (Vec3::new(0.0, 0.7, 0.5), Vec3::Z)
        }
        2 | 3 => {
            world.add(entity, MeshCollider { convex: kind == 3, ..collider }).unwrap();
            (Vec3::new(0.3, -1.0, 0.4), Vec3::NEG_Y)
        }
        _ => {
            world.add(entity, HeightfieldCollider { center, ..terrain(2, 2, hill) }).unwrap();
            // Off the cell's diagonal, where the other way to split it gives another height.
            (Vec3::new(0.25, 0.075, 0.5), Vec3::Y)
        }
    };
    (point + center, outwards)
}

fn scale() -> impl Strategy<Value = Vec3> {
    prop::array::uniform3(prop::sample::select(&[1.0_f32, 1.0, -1.0, 0.5, 2.0, -3.0][..]))
        .prop_map(Vec3::from)
}

fn rotation() -> impl Strategy<Value = Quat> {
    let angles = prop::array::uniform3(-3.0_f32..3.0);
    prop_oneof![Just(Quat::IDENTITY), angles.prop_map(|it| Quat::from_scaled_axis(it.into()))]
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_ray_meets_the_drawn_surface(
        kind in 0..5_usize,
        scales in [scale(), scale()],
        rotations in [rotation(), rotation()],
    ) {
        let mut app = strict();
        let parent = app.world_mut().spawn("Parent");
        let entity = app.world_mut().spawn("Child");
        app.world_mut().set_parent(entity, Some(parent)).unwrap();
        for (index, it) in [parent, entity].into_iter().enumerate() {
            let local = transform(&mut app, it);
            (local.local_position, local.local_rotation, local.local_scale) =
                (Vec3::new(1.0, 2.0, 3.0), rotations[index], scales[index]);
        }
        let (point, outwards) = furnish(&mut app, entity, kind);
        let drawn = app.world().pose(entity).unwrap().matrix();
        let (point, outwards) = (drawn.transform_point3(point), drawn.transform_vector3(outwards));
        let hit = ray(&mut app, point + outwards, -outwards).unwrap();
        prop_assert!(hit.point.distance(point) < 0.005, "{} for {point}", hit.point);
        if kind == 0 {
            let normal = (drawn.matrix3.inverse().transpose() * Vec3::X).normalize();
            prop_assert!(hit.normal.distance(normal) < 0.01, "{} for {normal}", hit.normal);
        }
    }
}

#[test]
fn a_mirrored_mesh_still_has_an_inside() {
    let mut app = strict();
    let room = level(&mut app, Mesh::sphere(3.0));
    for scale in [Vec3::ONE, Vec3::new(-1.0, 2.0, 1.0)] {
        transform(&mut app, room).local_scale = scale;
        let mut found =
            |at| app.world_mut().overlap(Volume::sphere(at, 0.1), Filter::default()).unwrap();
        assert_eq!([found(Vec3::X), found(Vec3::new(2.6, 0.0, 2.6))], [vec![room], vec![]]);
    }
}

#[test]
fn a_shape_that_is_scaled_to_nothing_comes_back_unreported() {
    for kind in 0..5 {
        let mut app = strict();
        let entity = app.world_mut().spawn("Shape");
        furnish(&mut app, entity, kind);
        let whole = top(&mut app, 0.5, -1.0);
        for scale in [1e-3, 1e-5, 1e-7, 0.0, 1.0] {
            transform(&mut app, entity).local_scale = Vec3::new(scale, scale, scale * scale);
            ignifx_tests::run(&mut app, 1);
        }
        assert!(whole.is_some() && top(&mut app, 0.5, -1.0) == whole);
    }
}
