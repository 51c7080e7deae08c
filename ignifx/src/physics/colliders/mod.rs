//! Keeping each rapier collider in sync with its component.

mod cache;
mod components;
#[cfg(feature = "window")]
mod debug;
pub(super) mod dispatcher;
mod fields;
mod geometry;
mod ghost_collisions;
mod grazing;
mod hull;
mod material;
mod outline;
pub(super) mod rays;
mod reading;
mod recipe;
#[cfg(feature = "window")]
mod renderers;
pub(super) mod scenery;
pub(super) mod shape;
pub(super) mod solids;
pub(super) mod sources;
pub(super) mod stand_ins;

use std::iter::once;

use rapier3d::math::Pose;
use rapier3d::prelude::{
    ActiveCollisionTypes, ActiveEvents, CoefficientCombineRule, ColliderBuilder, ColliderHandle,
    Group, InteractionGroups, InteractionTestMode, RigidBodyHandle, SharedShape,
};
use smallvec::SmallVec;

pub use self::components::{
    BoxCollider, CapsuleCollider, CapsuleDirection, CylinderCollider, HeightfieldCollider,
    MeshCollider, SphereCollider,
};
use self::fields::fields;
pub(super) use self::fields::{is_collider, is_scenery, watch_all};
use self::geometry::Geometry;
use self::material::Surface;
pub use self::material::{InlineMaterial, PhysicsMaterial};
pub use self::outline::{ColliderOutline, ColliderRole, PhysicsDebug};
use self::reading::{LazyShape, Reading};
use crate::physics::bodies::Location;
use crate::physics::contacts::CONTACT_CALLBACKS;
use crate::physics::frames::matrix_to_body;
use crate::physics::simulation::Simulation;
use crate::physics::space::ColliderIds;
use crate::{Capture, Entity, World};

#[derive(Capture)]
pub(in crate::physics) struct ColliderRecord {
    pub(in crate::physics) space_id: usize,
    pub(in crate::physics) handle: ColliderHandle,
    pub(in crate::physics) ids: ColliderIds,
    pub(in crate::physics) body: Option<RigidBodyHandle>,
    desc: ColliderDesc,
    /// Relative to its body, or else to the world.
    offset: Pose,
}

/// Everything about a collider but its pose.
#[derive(Clone, Copy, PartialEq, Capture)]
struct ColliderDesc {
    geometry: Geometry,
    is_trigger: bool,
    layer: u8,
    /// The layers that it collides with, as bits.
    mask: u32,
    surface: Surface,
    /// Set for a character.
    skin: Option<f32>,
}

impl Simulation {
    pub(in crate::physics) fn sync_colliders(&mut self, world: &mut World, entity: Entity) {
        let Some(member) = self.members.get_mut(&entity) else { return };
        let mut old = std::mem::take(&mut member.colliders);
        let mut new = SmallVec::new();

        if let Some((space_id, body)) = self.attachment(world, entity) {
            let (owner, body) = body.unzip();
            let matrix = matrix_to_body(world, entity, owner);
            let live: SmallVec<[_; 8]> =
                world.component_ids(entity).filter(|&it| world.is_live(it)).collect();
            for collider in live {
                let Some(fields) = fields(world, collider) else { continue };
                let ids = ColliderIds { collider, entity, owner: owner.unwrap_or(entity) };
                let earlier = old.iter().find(|it| it.ids == ids).map(|it| it.desc.geometry);
                let (sources, settings) = (&mut self.sources, &self.settings);
                let reading = sources.read(world, settings, ids, &fields, &matrix, earlier);
                let reading = self.accept(world, collider, reading).flatten();
                let Some(Reading { desc, offset, shape }) = reading else { continue };
                let handle = ColliderHandle::invalid();
                let wanted = ColliderRecord { space_id, handle, ids, body, desc, offset };
                let kept = old.iter().position(|it| self.can_edit(it, &wanted));
                new.push(self.apply(world, kept.map(|it| old.remove(it)), wanted, shape));
            }
        }
        for record in old {
            self.spaces[record.space_id].remove_collider(record.handle);
            self.mass_dirty.push(record.ids.owner);
        }
        self.members.entry(entity).or_default().colliders = new;
    }

    /// The space and the body, if any, that the entity's colliders join; none under a faulty body.
    pub(in crate::physics) fn attachment(
        &self,
        world: &World,
        entity: Entity,
    ) -> Option<(usize, Option<(Entity, RigidBodyHandle)>)> {
        for owner in once(entity).chain(world.ancestors(entity)) {
            let Some(record) = self.record(owner) else { continue };
            match record.location {
                Location::InSpace { space_id, handle } => {
                    return Some((space_id, Some((owner, handle))));
                }
                Location::Faulty(_) => return None,
                Location::Off(_) => {}
            }
        }
        Some((self.space_id_of(world, entity), None))
    }

    /// Whether the collider can be edited in place. Replacing it ends its touches.
    fn can_edit(&self, old: &ColliderRecord, new: &ColliderRecord) -> bool {
        (old.ids, old.space_id, old.body) == (new.ids, new.space_id, new.body)
            && old.desc.is_trigger == new.desc.is_trigger
            && self.spaces[old.space_id].link(old.handle).is_some()
    }

    fn apply(
        &mut self,
        world: &World,
        old: Option<ColliderRecord>,
        mut new: ColliderRecord,
        shape: LazyShape,
    ) -> ColliderRecord {
        let space = &mut self.spaces[new.space_id];
        let (desc, ids) = (new.desc, new.ids);
        let has_stand_in = old.as_ref().is_some_and(|old| {
            let shape = space.rapier.colliders[old.handle].shape();
            matches!(old.desc.geometry, Geometry::Built(_)) && !stand_ins::is_built(shape)
        });
        let keeps = |old: &ColliderRecord| old.desc.geometry == desc.geometry || desc.is_trigger;
        let desc_changed = has_stand_in || old.as_ref().is_none_or(|old| old.desc != desc);
        // A body learns how thin it is, and so when it needs sweeping, as a collider joins it.
        new.handle = match &old {
            Some(old) if keeps(old) && !has_stand_in => old.handle,
            Some(old) => {
                space.rapier.colliders[old.handle].set_shape(shape.get());
                space.renew_collider(old.handle).unwrap_or(old.handle)
            }
            None => space.insert_collider(base_collider(&desc, shape.get()).build(), new.body, ids),
        };

        if desc_changed || old.as_ref().is_none_or(|old| old.offset != new.offset) {
            let collider = &mut space.rapier.colliders[new.handle];
            if desc_changed {
                // Setting the shape also wakes what it touches, and renews their friction.
                collider.set_shape(shape.get());
                desc.surface.apply(collider);
                if dispatcher::is_surface(collider.shape()) {
                    collider.set_active_hooks(collider.active_hooks() | grazing::HOOK);
                }
                collider.set_contact_skin(desc.skin.unwrap_or_default());
                collider.set_collision_groups(InteractionGroups::new(
                    Group::from_bits_retain(1 << desc.layer),
                    Group::from_bits_retain(desc.mask),
                    InteractionTestMode::And,
                ));
            }
            if new.body.is_some() {
                collider.set_position_wrt_parent(new.offset);
                self.mass_dirty.push(ids.owner);
            } else {
                collider.set_position(new.offset);
            }
            space.collider_moved(new.handle);
        }
        space.scenery.note(&space.rapier, new.handle);

        let callbacks = world.callbacks_of(ids.entity) | world.callbacks_of(ids.owner);
        let callbacks = callbacks & CONTACT_CALLBACKS;
        if let Some(link) = space.link_mut(new.handle).filter(|it| it.callbacks != callbacks) {
            link.callbacks = callbacks;
            let mut events = ActiveEvents::empty();
            events.set(ActiveEvents::COLLISION_EVENTS, !callbacks.is_empty());
            space.rapier.colliders[new.handle].set_active_events(events);
            space.rescan.push(new.handle);
        }
        new
    }
}

/// The properties that are fixed for life. The density is 0 because the body has the mass.
fn base_collider(desc: &ColliderDesc, shape: SharedShape) -> ColliderBuilder {
    let types = if desc.is_trigger || desc.skin.is_some() {
        ActiveCollisionTypes::all() - ActiveCollisionTypes::FIXED_FIXED
    } else {
        ActiveCollisionTypes::default()
    };
    ColliderBuilder::new(shape)
        .density(0.0)
        .sensor(desc.is_trigger)
        .active_collision_types(types)
        .restitution_combine_rule(CoefficientCombineRule::Max)
}
