//! Where a collider is, relative to its body.
//!
//! A body has the position and rotation of its entity's pose. Scale, mirroring and shear are left
//! to its colliders.

use std::iter::once;

use glam::{Affine3A, Mat3, Quat, Vec3, Vec4};

use super::bodies::is_dynamic;
use crate::{Entity, World};

/// From the entity's space to its body's unscaled one, or to the world's. It is built from local
/// transforms alone, so rounding never makes a moving body's colliders seem edited.
pub(super) fn matrix_to_body(world: &World, entity: Entity, body: Option<Entity>) -> Affine3A {
    let links = once(entity).chain(world.ancestors(entity)).take_while(|&it| Some(it) != body);
    let locals = links.filter_map(|it| world.transform(it));
    let matrix = locals.fold(Affine3A::IDENTITY, |matrix, local| local.local_matrix() * matrix);
    body.map_or(matrix, |body| Affine3A::from_mat3(distortion(world, body)) * matrix)
}

/// Tools export an even scale with rounding errors, which are let pass.
fn is_uneven(scale: Vec3) -> bool {
    !scale.abs().abs_diff_eq(Vec3::splat(scale.x.abs()), 1e-5 * scale.x.abs())
}

/// What is left of the body's world matrix without its position and rotation.
fn distortion(world: &World, body: Entity) -> Mat3 {
    let own = world.transform(body).copied().unwrap_or_default();
    let ancestors = || world.ancestors(body).filter_map(|it| world.transform(it));
    // Above the highest uneven scale, rotations make no difference.
    let uneven = ancestors().zip(1..).filter(|(it, _)| is_uneven(it.local_scale));
    let stretched = uneven.last().map_or(0, |(_, count)| count);
    let size: f32 = ancestors().skip(stretched).map(|it| it.local_scale.x.abs()).product();
    let handedness: f32 = ancestors().map(|it| it.local_scale.signum().element_product()).product();
    let mirror = Mat3::from_diagonal(Vec3::new(handedness, 1.0, 1.0));
    let scale = Mat3::from_diagonal(own.local_scale * size);
    if stretched == 0 {
        return mirror * scale;
    }
    if ancestors().any(|it| it.local_scale.cmpeq(Vec3::ZERO).any()) {
        return Mat3::ZERO;
    }
    let rotation =
        if is_dynamic(world, body) { rounded(own.local_rotation) } else { own.local_rotation };
    let (mut axes, mut turn) = (Mat3::IDENTITY, rotation);
    for local in ancestors().take(stretched) {
        axes = Mat3::from_diagonal(local.local_scale) * Mat3::from_quat(turn) * axes;
        turn = local.local_rotation;
    }
    // The body's rotation follows its Z, and then its Y.
    let Mat3 { x_axis: x, y_axis: y, z_axis: z } = axes;
    let forward = z.normalize_or_zero();
    let up = y.reject_from_normalized(forward).normalize_or_zero();
    let shear = Mat3::from_cols(
        Vec3::new(x.dot(up.cross(forward)).abs(), x.dot(up), x.dot(forward)),
        Vec3::new(0.0, y.dot(up), y.dot(forward)),
        Vec3::new(0.0, 0.0, z.length()),
    );
    mirror * shear * scale
}

/// To about a twentieth of a degree, so that a body that trembles keeps its shape and can sleep.
fn rounded(rotation: Quat) -> Quat {
    Quat::from_vec4((Vec4::from(rotation) * 2048.0).round().normalize_or(Vec4::W))
}

/// Whether a dynamic body has changed shape by turning from the local rotation `before`, as it
/// does under an unevenly scaled parent.
pub(super) fn has_changed_shape(world: &World, body: Entity, before: Quat) -> bool {
    let mut ancestors = world.ancestors(body).filter_map(|it| world.transform(it));
    ancestors.any(|it| is_uneven(it.local_scale))
        && world.transform(body).is_some_and(|it| rounded(it.local_rotation) != rounded(before))
}
