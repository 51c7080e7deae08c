//! Keeping built shapes out of saves, state hashes and the history.
//!
//! Rapier serialises each collider with its whole shape. So it is given a copy of its colliders with
//! a ball in place of each built shape, and the first sync after a restore puts the shapes back.
//!
//! Rapier takes a new shape for an edit, which wakes bodies and drops their contacts. The rest of
//! this file undoes its note of that edit, so that a restored game goes on exactly.

use std::borrow::Cow;
use std::sync::LazyLock;

use rapier3d::data::HasModifiedFlag;
use rapier3d::prelude::{
    Collider, ColliderBuilder, ColliderHandle, ColliderSet, PhysicsWorld, Shape, ShapeType,
    SharedShape,
};

/// The radius of a stand-in says whether its collider had edits that no step had seen.
const UNEDITED: f32 = 1.0;
const EDITED: f32 = 2.0;

pub(super) fn is_built(shape: &dyn Shape) -> bool {
    use ShapeType::{ConvexPolyhedron, HeightField, TriMesh};
    matches!(shape.shape_type(), TriMesh | HeightField | ConvexPolyhedron)
}

/// The colliders as they are saved.
pub(in crate::physics) fn with_stand_ins(colliders: &ColliderSet) -> Cow<'_, ColliderSet> {
    let mut built = colliders.iter().filter(|(_, it)| is_built(it.shape())).peekable();
    if built.peek().is_none() {
        return Cow::Borrowed(colliders);
    }
    let (mut copy, balls) = (colliders.clone(), [UNEDITED, EDITED].map(SharedShape::ball));
    let edited = copy.take_modified();
    for (handle, collider) in built {
        copy[handle].set_shape(balls[usize::from(collider.has_modified_flag())].clone());
    }
    // The stand-ins stay marked as listed, so that `restore` does not list them.
    copy.take_modified();
    for &handle in edited.iter() {
        list_as_edited(&mut copy, handle);
    }
    Cow::Owned(copy)
}

/// Rapier lists a collider when it lends one that is not marked as listed.
fn list_as_edited(colliders: &mut ColliderSet, handle: ColliderHandle) {
    static UNMARKED: LazyLock<Collider> =
        LazyLock::new(|| Restorer::default().unmarked(ColliderBuilder::default().build()));
    let Some(slot) = colliders.get_mut(handle) else { return };
    let collider = std::mem::replace(slot, UNMARKED.clone());
    colliders[handle] = collider;
}

/// Saves cannot tell one edit of a built collider from another, so a step treats them all alike.
pub(super) fn mark_edit_as_new_shape(colliders: &mut ColliderSet, handle: ColliderHandle) {
    let edited = colliders.get(handle).filter(|it| it.has_modified_flag() && is_built(it.shape()));
    if let Some(shape) = edited.map(|it| it.shared_shape().clone()) {
        colliders[handle].set_shape(shape);
    }
}

/// Puts shapes back in place of their stand-ins.
#[derive(Default)]
pub(super) struct Restorer(Option<Box<(PhysicsWorld, ColliderHandle)>>);

impl Restorer {
    /// Without a `shape`, whose source has changed, the ball stays until the next sync replaces it.
    pub(super) fn restore(
        &mut self,
        colliders: &mut ColliderSet,
        handle: ColliderHandle,
        shape: impl FnOnce() -> Option<SharedShape>,
    ) {
        let Some(ball) = colliders.get(handle).and_then(|it| it.shape().as_ball()) else { return };
        let (was_edited, mut collider) = (ball.radius == EDITED, colliders[handle].clone());
        let Some(shape) = shape() else { return };
        collider.set_shape(shape);
        colliders[handle] = if was_edited { collider } else { self.unmarked(collider) };
    }

    /// Only a step clears a collider's marks, so it takes one in a world of its own.
    fn unmarked(&mut self, collider: Collider) -> Collider {
        let (world, slot) = &mut **self.0.get_or_insert_with(|| {
            let mut world = PhysicsWorld::default();
            let slot = world.colliders.insert(ColliderBuilder::default());
            Box::new((world, slot))
        });
        world.colliders[*slot] = collider;
        world.detect_collisions(&(), &());
        world.colliders[*slot].clone()
    }
}
