//! Where a collider is, relative to its body.

use std::iter::once;

use glam::Affine3A;

use crate::{Entity, World};

/// From the entity's space to its body's unscaled one, or to the world's. It is built from local
/// transforms alone, so rounding never makes a moving body's colliders seem edited.
pub(super) fn matrix_to_body(world: &World, entity: Entity, body: Option<Entity>) -> Affine3A {
    let (mut matrix, mut above_body) = (Affine3A::IDENTITY, false);
    for link in once(entity).chain(world.ancestors(entity)) {
        let Some(local) = world.transform(link) else { break };
        above_body |= Some(link) == body;
        let step =
            if above_body { Affine3A::from_scale(local.local_scale) } else { local.local_matrix() };
        matrix = step * matrix;
    }
    matrix
}
