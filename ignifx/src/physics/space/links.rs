//! What ties rapier's bodies and colliders to entities.

use glam::{Quat, Vec3};
use rapier3d::prelude::{Collider, RigidBodyHandle};

use crate::physics::contacts::PairKey;
use crate::{Callbacks, Capture, ComponentId, Entity};

/// What the step needs to know of a body, without a search.
#[derive(Capture)]
pub(in crate::physics) struct BodyLink {
    pub(in crate::physics) entity: Entity,
    /// The entity's world pose at the last sync. If it differs now, game code has moved it.
    pub(in crate::physics) synced_pose: (Vec3, Quat),
    pub(in crate::physics) parent: Option<Entity>,
    pub(in crate::physics) nesting: Nesting,
    /// The ancestor that a kinematic body is being moved by, or else its own entity.
    pub(in crate::physics) mover: Entity,
    pub(in crate::physics) interpolates: bool,
    pub(in crate::physics) is_continuous: bool,
    /// The space's `steps` when it arrived or was teleported. Until the next, no move is a sweep.
    pub(in crate::physics) placed_at: u64,
    /// A character that stood on it before this last rose is left behind.
    pub(in crate::physics) teleports: u32,
}

#[derive(Clone, Copy, PartialEq, Capture)]
pub(in crate::physics) enum Nesting {
    Root,
    Child,
    /// Beneath a dynamic body, whose motion displaces its entity.
    Carried,
}

/// A collider's component and entities.
#[derive(Clone, Copy, PartialEq, Capture)]
pub(in crate::physics) struct ColliderIds {
    pub(in crate::physics) collider: ComponentId,
    pub(in crate::physics) entity: Entity,
    /// The entity of its body, or its own if it has none.
    pub(in crate::physics) owner: Entity,
}

/// Numbers a space's colliders in creation order. Unlike a handle, it survives
/// [`Space::renew_collider`]. Rapier keeps it as the collider's user data.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Capture)]
pub(in crate::physics) struct Serial(u64);

impl Serial {
    pub(in crate::physics) fn of(collider: &Collider) -> Self {
        Self(collider.user_data as u64)
    }
}

#[derive(Capture)]
pub(in crate::physics) struct ColliderLink {
    pub(in crate::physics) ids: ColliderIds,
    /// The contact callbacks of its entity and its owner.
    pub(in crate::physics) callbacks: Callbacks,
    /// The reported touches that it is part of.
    pub(in crate::physics) touches: Vec<PairKey>,
    /// Whether it is in `Space::unindexed`, and in `Space::previewed`.
    pub(super) unindexed: bool,
    pub(super) previewed: bool,
}

/// Data kept beside rapier's, by the index of its handle.
#[derive(Capture)]
pub(in crate::physics) struct Links<T>(pub(super) Vec<Option<T>>);

impl<T> Default for Links<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Links<T> {
    pub(super) fn slot(&mut self, (index, _): (u32, u32)) -> &mut Option<T> {
        if self.0.len() <= index as usize {
            self.0.resize_with(index as usize + 1, || None);
        }
        &mut self.0[index as usize]
    }

    #[inline]
    pub(super) fn get(&self, (index, _): (u32, u32)) -> Option<&T> {
        self.0.get(index as usize)?.as_ref()
    }
}

impl Links<BodyLink> {
    /// The link of a body that is in the space, to read.
    pub(in crate::physics) fn at(&self, body: RigidBodyHandle) -> Option<&BodyLink> {
        self.get(body.into_raw_parts())
    }

    /// The link of a body that is in the space.
    #[inline]
    pub(in crate::physics) fn of(&mut self, body: RigidBodyHandle) -> &mut BodyLink {
        self.0[body.into_raw_parts().0 as usize].as_mut().expect("every body has a link")
    }
}
