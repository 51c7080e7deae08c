//! Keeping each rapier collider in line with its component.

use std::iter::once;

use glam::{Affine3A, Vec3};
use rapier3d::math::Pose;
use rapier3d::prelude::{
    ActiveCollisionTypes, ActiveEvents, CoefficientCombineRule, ColliderBuilder, ColliderHandle,
    Group, InteractionGroups, InteractionTestMode, RigidBodyHandle,
};
use smallvec::SmallVec;

use super::bodies::{Seat, is_dynamic};
use super::contacts::CONTACT_CALLBACKS;
use super::limits::{self, LEAST_SCALE, LENGTH, NOT_NEGATIVE, SIGNED};
use super::shape::Shape;
use super::simulation::Simulation;
use super::space::Party;
use super::{BoxCollider, CapsuleCollider, CapsuleDirection, CharacterController, SphereCollider};
use crate::{Capture, Code, ComponentId, Entity, Result, World};

#[derive(Capture)]
pub(super) struct ColliderRecord {
    pub(super) level: usize,
    pub(super) handle: ColliderHandle,
    pub(super) party: Party,
    body: Option<RigidBodyHandle>,
    surface: Surface,
    /// Relative to its body, or else to the world.
    offset: Pose,
}

/// All that a component says of a collider, but where it is.
#[derive(Clone, Copy, PartialEq, Capture)]
struct Surface {
    shape: Shape,
    is_trigger: bool,
    layer: u8,
    /// The layers that it meets, as bits.
    meets: u32,
    friction: f32,
    restitution: f32,
    /// Set for a character.
    skin: Option<f32>,
}

/// A collider component's fields, whatever its type.
struct Fields<'a> {
    shape: Shape,
    center: Vec3,
    is_trigger: bool,
    layer_override: &'a str,
    friction: f32,
    restitution: f32,
    skin: Option<f32>,
}

fn fields(world: &World, component: ComponentId) -> Option<Fields<'_>> {
    macro_rules! read {
        ($type:ty, |$it:ident| $shape:expr) => {
            if let Some($it) = world.downcast::<$type>(component).and_then(|it| it.get(world)) {
                return Some(Fields {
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
    Some(Fields {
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
pub(super) fn is_scenery(world: &World, entity: Entity) -> bool {
    let live = world.component_ids(entity).filter(|&it| world.is_live(it));
    live.filter_map(|it| fields(world, it)).any(|it| !it.is_trigger && it.skin.is_none())
        && !once(entity).chain(world.ancestors(entity)).any(|it| is_dynamic(world, it))
}

/// From the entity's space to its body's unscaled one, or to the world's. It is built from local
/// transforms alone, so rounding never makes a moving body's colliders seem edited.
fn placement(world: &World, entity: Entity, body: Option<Entity>) -> Affine3A {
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

impl Simulation {
    pub(super) fn sync_colliders(&mut self, world: &mut World, entity: Entity) {
        let Some(member) = self.members.get_mut(&entity) else { return };
        let mut old = std::mem::take(&mut member.colliders);
        let mut new = SmallVec::new();

        if let Some((level, body)) = self.anchor(world, entity) {
            let (owner, body) = body.unzip();
            let matrix = placement(world, entity, owner);
            let live: SmallVec<[_; 8]> =
                world.component_ids(entity).filter(|&it| world.is_live(it)).collect();
            for collider in live {
                let Some(fields) = fields(world, collider) else { continue };
                let reading = self.read(world, entity, &fields, &matrix);
                let Some((surface, offset)) = self.accept(world, collider, reading).flatten()
                else {
                    continue;
                };
                let party = Party { collider, entity, owner: owner.unwrap_or(entity) };
                let handle = ColliderHandle::invalid();
                let wanted = ColliderRecord { level, handle, party, body, surface, offset };
                let kept = old.iter().position(|it| self.can_become(it, &wanted));
                new.push(self.apply(world, kept.map(|it| old.remove(it)), wanted));
            }
        }
        for record in old {
            self.spaces[record.level].remove_collider(record.handle);
            self.unweighed.push(record.party.owner);
        }
        self.members.entry(entity).or_default().colliders = new;
    }

    /// The space and the body, if any, that the entity's colliders join; none under a faulty body.
    pub(super) fn anchor(
        &self,
        world: &World,
        entity: Entity,
    ) -> Option<(usize, Option<(Entity, RigidBodyHandle)>)> {
        for owner in once(entity).chain(world.ancestors(entity)) {
            match self.record(owner).map(|record| &record.seat) {
                Some(&Seat::InSpace { level, handle }) => {
                    return Some((level, Some((owner, handle))));
                }
                Some(Seat::Faulty(_)) => return None,
                Some(Seat::Off(_)) | None => {}
            }
        }
        Some((self.level_of(world, entity), None))
    }

    /// `None` for a collider that its scale has shrunk to nothing.
    fn read(
        &self,
        world: &World,
        entity: Entity,
        fields: &Fields,
        matrix: &Affine3A,
    ) -> Result<Option<(Surface, Pose)>> {
        let &Fields { is_trigger, friction, restitution, skin, .. } = fields;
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
        // Every shape is its own mirror image, so whichever axis this flips will do.
        let (_, rotation, _) = matrix.to_scale_rotation_translation();
        let offset =
            limits::pose(Code::BAD_POSE, matrix.transform_point3(fields.center), rotation)?;

        let layer = match fields.layer_override {
            "" => world.layer(entity).unwrap_or_default(),
            name => world.layers().require(name)?,
        };
        let meets = !self.settings.ignored[usize::from(layer)].bits();
        Ok(Some((Surface { shape, is_trigger, layer, meets, friction, restitution, skin }, offset)))
    }

    /// Whether an edit will do. Otherwise the collider is made anew, which ends its touches.
    fn can_become(&self, old: &ColliderRecord, new: &ColliderRecord) -> bool {
        (old.party, old.level, old.body) == (new.party, new.level, new.body)
            && old.surface.is_trigger == new.surface.is_trigger
            && self.spaces[old.level].link(old.handle).is_some()
    }

    fn apply(
        &mut self,
        world: &World,
        old: Option<ColliderRecord>,
        mut new: ColliderRecord,
    ) -> ColliderRecord {
        let space = &mut self.spaces[new.level];
        if let Some(old) = old.as_ref().filter(|it| it.surface.shape.is_near(new.surface.shape)) {
            new.surface.shape = old.surface.shape;
        }
        let (surface, party) = (new.surface, new.party);
        new.handle = match &old {
            Some(old) if old.surface.shape == surface.shape || surface.is_trigger => old.handle,
            Some(old) => space.renew_collider(old.handle).unwrap_or(old.handle),
            None => space.insert_collider(blank(&surface).build(), new.body, party),
        };

        let resurfaced = old.as_ref().is_none_or(|old| old.surface != surface);
        if resurfaced || old.as_ref().is_none_or(|old| old.offset != new.offset) {
            let collider = &mut space.rapier.colliders[new.handle];
            if resurfaced {
                // Setting the shape also wakes what it touches, and renews their friction.
                collider.set_shape(surface.shape.build());
                collider.set_friction(surface.friction);
                collider.set_restitution(surface.restitution);
                collider.set_contact_skin(surface.skin.unwrap_or_default());
                collider.set_collision_groups(InteractionGroups::new(
                    Group::from_bits_retain(1 << surface.layer),
                    Group::from_bits_retain(surface.meets),
                    InteractionTestMode::And,
                ));
            }
            if new.body.is_some() {
                collider.set_position_wrt_parent(new.offset);
                self.unweighed.push(party.owner);
            } else {
                collider.set_position(new.offset);
            }
            space.collider_moved(new.handle);
        }

        let callbacks = world.callbacks_of(party.entity) | world.callbacks_of(party.owner);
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

/// A collider with what never changes about it. Its body has the mass.
fn blank(surface: &Surface) -> ColliderBuilder {
    let meets = if surface.is_trigger || surface.skin.is_some() {
        ActiveCollisionTypes::all() - ActiveCollisionTypes::FIXED_FIXED
    } else {
        ActiveCollisionTypes::default()
    };
    ColliderBuilder::default()
        .density(0.0)
        .sensor(surface.is_trigger)
        .active_collision_types(meets)
        .restitution_combine_rule(CoefficientCombineRule::Max)
}
