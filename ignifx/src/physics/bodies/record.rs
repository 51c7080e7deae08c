//! What the simulation keeps of each body.

use rapier3d::prelude::{RigidBody, RigidBodyBuilder, RigidBodyHandle};

use crate::physics::Rigidbody;
use crate::physics::character::PlatformAnchor;
use crate::physics::simulation::Simulation;
use crate::physics::space::Space;
use crate::{Capture, ComponentId, Entity, Transform, World};

#[derive(Capture)]
pub(in crate::physics) struct BodyRecord {
    pub(in crate::physics) component: ComponentId,
    /// The last settings that were accepted.
    pub(in crate::physics) settings: Rigidbody,
    pub(in crate::physics) location: Location,
    /// The entity's transform at the last sync, from which a kinematic move starts.
    pub(in crate::physics) local: Transform,
    /// The same for the ancestors of a kinematic body, nearest first.
    pub(in crate::physics) ancestors: Vec<(Entity, Transform)>,
    pub(in crate::physics) is_character: bool,
    pub(in crate::physics) grounded: bool,
    /// Whether the last vertical move of a character was upwards.
    pub(in crate::physics) is_rising: bool,
    /// Boxed, since the history copies this record for each body that moves.
    pub(in crate::physics) anchor: Option<Box<PlatformAnchor>>,
    /// Whether its mass has been computed in a space. Only until then does `start_asleep` apply.
    pub(in crate::physics) has_mass: bool,
}

/// Where a body is. Outside a space it keeps its velocity, for when it returns.
#[derive(Capture)]
pub(in crate::physics) enum Location {
    InSpace {
        space_id: usize,
        handle: RigidBodyHandle,
    },
    /// Disabled or inactive. Colliders look further up for a body.
    Off(Box<RigidBody>),
    /// Its settings or pose are invalid. Its colliders are left out too.
    Faulty(Box<RigidBody>),
}

impl Location {
    pub(in crate::physics) fn body_mut<'a>(
        &'a mut self,
        spaces: &'a mut [Space],
    ) -> &'a mut RigidBody {
        match self {
            Self::InSpace { space_id, handle } => &mut spaces[*space_id].rapier.bodies[*handle],
            Self::Off(body) | Self::Faulty(body) => body,
        }
    }
}

impl BodyRecord {
    pub(super) fn new(component: ComponentId, is_character: bool) -> Self {
        // Rapier's cap on spin would slow a small ball that rolls.
        let body = RigidBodyBuilder::dynamic().allow_fast_rotation(true);
        Self {
            component,
            settings: Rigidbody::default(),
            location: Location::Off(Box::new(body.build())),
            local: Transform::IDENTITY,
            ancestors: Vec::new(),
            is_character,
            grounded: false,
            is_rising: false,
            anchor: None,
            has_mass: false,
        }
    }

    pub(in crate::physics) fn in_space(&self) -> Option<(usize, RigidBodyHandle)> {
        match self.location {
            Location::InSpace { space_id, handle } => Some((space_id, handle)),
            Location::Off(_) | Location::Faulty(_) => None,
        }
    }
}

impl Simulation {
    pub(in crate::physics) fn record(&self, entity: Entity) -> Option<&BodyRecord> {
        self.members.get(&entity)?.body.as_ref()
    }

    /// The entity's body, if it is in the space that is being stepped.
    pub(in crate::physics) fn running_body(&self, entity: Entity) -> Option<RigidBodyHandle> {
        self.record(entity)?.in_space().filter(|it| it.0 == self.top).map(|it| it.1)
    }

    /// Whether the entity has a body in a space, and has not moved since the last sync.
    pub(in crate::physics) fn is_in_place(&self, world: &World, entity: Entity) -> bool {
        let in_space = self.record(entity).and_then(BodyRecord::in_space);
        let link = in_space.and_then(|(space_id, handle)| self.spaces[space_id].bodies.at(handle));
        let pose = world.pose(entity).ok().map(|it| (it.position(), it.rotation()));
        link.is_some_and(|it| Some(it.synced_pose) == pose)
    }

    /// The entity's rapier body, in a space or not.
    pub(in crate::physics) fn body(&self, entity: Entity) -> Option<&RigidBody> {
        Some(match &self.record(entity)?.location {
            Location::InSpace { space_id, handle } => {
                &self.spaces[*space_id].rapier.bodies[*handle]
            }
            Location::Off(body) | Location::Faulty(body) => body,
        })
    }
}
