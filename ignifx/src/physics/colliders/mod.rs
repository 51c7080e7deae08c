//! Keeping each rapier collider in sync with its component.

mod components;
pub(super) mod ghost_collisions;
pub(super) mod shape;

use std::iter::once;

use glam::{Affine3A, Vec3};
use rapier3d::math::Pose;
use rapier3d::prelude::{
    ActiveCollisionTypes, ActiveEvents, CoefficientCombineRule, ColliderBuilder, ColliderHandle,
    Group, InteractionGroups, InteractionTestMode, RigidBodyHandle,
};
use smallvec::SmallVec;

pub use self::components::{BoxCollider, CapsuleCollider, CapsuleDirection, SphereCollider};
use self::shape::Shape;
use crate::physics::CharacterController;
use crate::physics::bodies::{Location, is_dynamic};
use crate::physics::contacts::CONTACT_CALLBACKS;
use crate::physics::frames::matrix_to_body;
use crate::physics::limits::{self, LEAST_SCALE, LENGTH, NOT_NEGATIVE, SIGNED};
use crate::physics::simulation::{Simulation, watch};
use crate::physics::space::ColliderIds;
use crate::{Capture, Code, ComponentId, Entity, Result, Watcher, World};

#[derive(Capture)]
pub(in crate::physics) struct ColliderRecord {
    #[capture(rename = "level")]
    pub(in crate::physics) space_id: usize,
    pub(in crate::physics) handle: ColliderHandle,
    #[capture(rename = "party")]
    pub(in crate::physics) ids: ColliderIds,
    pub(in crate::physics) body: Option<RigidBodyHandle>,
    #[capture(rename = "surface")]
    desc: ColliderDesc,
    /// Relative to its body, or else to the world.
    offset: Pose,
}

/// Everything about a collider but its pose.
#[derive(Clone, Copy, PartialEq, Capture)]
struct ColliderDesc {
    shape: Shape,
    is_trigger: bool,
    layer: u8,
    /// The layers that it collides with, as bits.
    #[capture(rename = "meets")]
    mask: u32,
    friction: f32,
    restitution: f32,
    /// Set for a character.
    skin: Option<f32>,
}

/// A collider component's fields, whatever its type.
struct ColliderFields<'a> {
    shape: Shape,
    center: Vec3,
    is_trigger: bool,
    layer_override: &'a str,
    friction: f32,
    restitution: f32,
    skin: Option<f32>,
}

fn fields(world: &World, component: ComponentId) -> Option<ColliderFields<'_>> {
    macro_rules! read {
        ($type:ty, |$it:ident| $shape:expr) => {
            if let Some($it) = world.downcast::<$type>(component).and_then(|it| it.get(world)) {
                return Some(ColliderFields {
                    shape: $shape,
                    center: $it.center,
                    is_trigger: $it.is_trigger,
                    layer_override: &$it.layer_override,
                    friction: $it.friction,
                    restitution: $it.restitution,
                    skin: None,
                });
            }
        };
    }
    read!(BoxCollider, |it| Shape::Box { size: it.size });
    read!(SphereCollider, |it| Shape::Sphere { radius: it.radius });
    read!(CapsuleCollider, |it| {
        Shape::Capsule { radius: it.radius, height: it.height, direction: it.direction }
    });
    let &CharacterController { radius, height, center, skin_width, .. } =
        world.downcast::<CharacterController>(component)?.get(world)?;
    Some(ColliderFields {
        shape: Shape::Capsule { radius, height, direction: CapsuleDirection::Y },
        center,
        is_trigger: false,
        layer_override: "",
        friction: 0.5,
        restitution: 0.0,
        skin: Some(skin_width),
    })
}

/// Whether the entity is a floor, wall or platform: solid, and no part of a dynamic body.
pub(in crate::physics) fn is_scenery(world: &World, entity: Entity) -> bool {
    let live = world.component_ids(entity).filter(|&it| world.is_live(it));
    live.filter_map(|it| fields(world, it)).any(|it| !it.is_trigger && it.skin.is_none())
        && !once(entity).chain(world.ancestors(entity)).any(|it| is_dynamic(world, it))
}

pub(in crate::physics) fn watch_all(world: &mut World, watcher: Watcher) -> Result {
    watch::<BoxCollider>(world, watcher)?;
    watch::<SphereCollider>(world, watcher)?;
    watch::<CapsuleCollider>(world, watcher)
}

pub(in crate::physics) fn is_collider(world: &World, component: ComponentId) -> bool {
    world.downcast::<BoxCollider>(component).is_some()
        || world.downcast::<SphereCollider>(component).is_some()
        || world.downcast::<CapsuleCollider>(component).is_some()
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
                let reading = self.read(world, entity, &fields, &matrix);
                let Some((desc, offset)) = self.accept(world, collider, reading).flatten() else {
                    continue;
                };
                let ids = ColliderIds { collider, entity, owner: owner.unwrap_or(entity) };
                let handle = ColliderHandle::invalid();
                let wanted = ColliderRecord { space_id, handle, ids, body, desc, offset };
                let kept = old.iter().position(|it| self.can_edit(it, &wanted));
                new.push(self.apply(world, kept.map(|it| old.remove(it)), wanted));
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

    /// `None` for a collider that its scale has shrunk to nothing.
    fn read(
        &self,
        world: &World,
        entity: Entity,
        fields: &ColliderFields,
        matrix: &Affine3A,
    ) -> Result<Option<(ColliderDesc, Pose)>> {
        let &ColliderFields { is_trigger, friction, restitution, skin, .. } = fields;
        let code = Code::BAD_COLLIDER;
        let own = world.transform(entity).copied().unwrap_or_default();
        limits::pose(Code::BAD_POSE, own.local_position, own.local_rotation)?;
        limits::vector(code, "the center", fields.center, SIGNED)?;
        limits::number(code, "the friction", friction, NOT_NEGATIVE)?;
        limits::number(code, "the restitution", restitution, 0.0..=1.0)?;
        skin.map_or(Ok(()), |skin| limits::number(code, "the skin width", skin, LENGTH))?;

        let scale = Vec3::from_array([0, 1, 2].map(|axis| matrix.matrix3.col(axis).length()));
        limits::vector(code, "the scale in the world", scale, NOT_NEGATIVE)?;
        let shape = fields.shape.scaled(scale);
        // A scale on its way to zero passes through sizes that are too small to simulate.
        let has_shrunk = shape.least_length() < *LENGTH.start() && fields.shape.check(code).is_ok();
        if has_shrunk || scale.min_element() < LEAST_SCALE {
            return Ok(None);
        }
        shape.check(code)?;
        // Our shapes are symmetric, so it does not matter which axis a negative scale flips.
        let (_, rotation, _) = matrix.to_scale_rotation_translation();
        let offset =
            limits::pose(Code::BAD_POSE, matrix.transform_point3(fields.center), rotation)?;

        let layer = match fields.layer_override {
            "" => world.layer(entity).unwrap_or_default(),
            name => world.layers().require(name)?,
        };
        let mask = !self.settings.ignored[usize::from(layer)].bits();
        let desc = ColliderDesc { shape, is_trigger, layer, mask, friction, restitution, skin };
        Ok(Some((desc, offset)))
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
    ) -> ColliderRecord {
        let space = &mut self.spaces[new.space_id];
        if let Some(old) = old.as_ref().filter(|it| it.desc.shape.is_near(new.desc.shape)) {
            new.desc.shape = old.desc.shape;
        }
        let (desc, ids) = (new.desc, new.ids);
        new.handle = match &old {
            Some(old) if old.desc.shape == desc.shape || desc.is_trigger => old.handle,
            Some(old) => space.renew_collider(old.handle).unwrap_or(old.handle),
            None => space.insert_collider(base_collider(&desc).build(), new.body, ids),
        };

        let desc_changed = old.as_ref().is_none_or(|old| old.desc != desc);
        if desc_changed || old.as_ref().is_none_or(|old| old.offset != new.offset) {
            let collider = &mut space.rapier.colliders[new.handle];
            if desc_changed {
                // Setting the shape also wakes what it touches, and renews their friction.
                collider.set_shape(desc.shape.build());
                collider.set_friction(desc.friction);
                collider.set_restitution(desc.restitution);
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
fn base_collider(desc: &ColliderDesc) -> ColliderBuilder {
    let types = if desc.is_trigger || desc.skin.is_some() {
        ActiveCollisionTypes::all() - ActiveCollisionTypes::FIXED_FIXED
    } else {
        ActiveCollisionTypes::default()
    };
    ColliderBuilder::default()
        .density(0.0)
        .sensor(desc.is_trigger)
        .active_collision_types(types)
        .restitution_combine_rule(CoefficientCombineRule::Max)
}
