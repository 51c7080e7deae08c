//! Keeping each rapier body in sync with its `Rigidbody` or `CharacterController`.

use std::iter::once;

use rapier3d::math::Pose;
use rapier3d::prelude::{LockedAxes, RigidBody, RigidBodyBuilder, RigidBodyHandle, RigidBodyType};

use super::character::PlatformAnchor;
use super::limits::{self, MASS, NOT_NEGATIVE, SIGNED};
use super::simulation::Simulation;
use super::space::{BodyLink, Nesting, Space};
use super::stage::Stage;
use super::{BodyType, CharacterController, Interpolation, Rigidbody};
use crate::{Capture, Code, ComponentId, Entity, Error, Result, Transform, World};

#[derive(Capture)]
pub(super) struct BodyRecord {
    pub(super) component: ComponentId,
    /// The last settings that were accepted.
    pub(super) settings: Rigidbody,
    pub(super) location: Location,
    /// The entity's transform at the last sync, from which a kinematic move starts.
    pub(super) local: Transform,
    /// The same for the ancestors of a kinematic body, nearest first.
    pub(super) ancestors: Vec<(Entity, Transform)>,
    pub(super) is_character: bool,
    pub(super) grounded: bool,
    /// Whether the last vertical move of a character was upwards.
    pub(super) is_rising: bool,
    pub(super) anchor: Option<PlatformAnchor>,
    /// Whether its mass has been computed in a space. Only until then does `start_asleep` apply.
    pub(super) has_mass: bool,
}

/// Where a body is. Outside a space it keeps its velocity, for when it returns.
#[derive(Capture)]
pub(super) enum Location {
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
    pub(super) fn body_mut<'a>(&'a mut self, spaces: &'a mut [Space]) -> &'a mut RigidBody {
        match self {
            Self::InSpace { space_id, handle } => &mut spaces[*space_id].rapier.bodies[*handle],
            Self::Off(body) | Self::Faulty(body) => body,
        }
    }
}

impl BodyRecord {
    fn new(component: ComponentId, is_character: bool) -> Self {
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

    pub(super) fn in_space(&self) -> Option<(usize, RigidBodyHandle)> {
        match self.location {
            Location::InSpace { space_id, handle } => Some((space_id, handle)),
            Location::Off(_) | Location::Faulty(_) => None,
        }
    }
}

/// The component that makes the entity a body, its settings, and whether it is a character.
pub(super) fn body_component(
    world: &World,
    entity: Entity,
) -> Option<(ComponentId, Rigidbody, bool)> {
    let mut characters = world.components::<CharacterController>(entity);
    if let Some(character) = characters.find(|&it| world.is_live(it)) {
        let settings = Rigidbody { body_type: BodyType::Kinematic, ..Rigidbody::default() };
        return Some((character.id(), settings, true));
    }
    let body = world.components::<Rigidbody>(entity).find(|&it| !world.is_destroyed(it))?;
    Some((body.id(), body.get(world)?.clone(), false))
}

/// The body that the entity's colliders are part of, and its pose. It fails under a faulty one.
pub(super) fn owner_of(world: &World, entity: Entity) -> Result<Option<(Entity, Pose)>> {
    for owner in once(entity).chain(world.ancestors(entity)) {
        if let Some((_, settings, _)) =
            body_component(world, owner).filter(|it| world.is_live(it.0))
        {
            return Ok(Some((owner, checked_pose(world, owner, &settings)?)));
        }
    }
    Ok(None)
}

/// Why the entity's own body would be refused.
pub(super) fn body_fault(world: &World, entity: Entity) -> Option<(ComponentId, Error)> {
    let (component, settings, _) =
        body_component(world, entity).filter(|it| world.is_live(it.0))?;
    Some((component, checked_pose(world, entity, &settings).err()?))
}

fn checked_pose(world: &World, entity: Entity, settings: &Rigidbody) -> Result<Pose> {
    check(settings)?;
    let pose = world.pose(entity)?;
    limits::pose(Code::BAD_POSE, pose.position(), pose.rotation())
}

fn check(settings: &Rigidbody) -> Result {
    let code = Code::BAD_BODY;
    if settings.body_type == BodyType::Dynamic {
        limits::number(code, "the mass", settings.mass, MASS)?;
    }
    limits::number(code, "the gravity scale", settings.gravity_scale, SIGNED)?;
    limits::number(code, "the linear damping", settings.linear_damping, NOT_NEGATIVE)?;
    limits::number(code, "the angular damping", settings.angular_damping, NOT_NEGATIVE)
}

fn configure(body: &mut RigidBody, settings: &Rigidbody) {
    let body_type = match settings.body_type {
        BodyType::Dynamic => RigidBodyType::Dynamic,
        BodyType::Kinematic => RigidBodyType::KinematicPositionBased,
        BodyType::Static => RigidBodyType::Fixed,
    };
    let (position, rotation) = (settings.freeze_position, settings.freeze_rotation);
    let mut locks = LockedAxes::empty();
    locks.set(LockedAxes::TRANSLATION_LOCKED_X, position.x);
    locks.set(LockedAxes::TRANSLATION_LOCKED_Y, position.y);
    locks.set(LockedAxes::TRANSLATION_LOCKED_Z, position.z);
    locks.set(LockedAxes::ROTATION_LOCKED_X, rotation.x);
    locks.set(LockedAxes::ROTATION_LOCKED_Y, rotation.y);
    locks.set(LockedAxes::ROTATION_LOCKED_Z, rotation.z);
    body.set_body_type(body_type, false);
    body.set_locked_axes(locks, false);
    // A lock only stops further acceleration.
    body.set_linvel(position.remove_from(body.linvel()), false);
    body.set_angvel(rotation.remove_from(body.angvel()), false);
    body.set_gravity_scale(settings.gravity_scale, false);
    body.set_linear_damping(settings.linear_damping);
    body.set_angular_damping(settings.angular_damping);
    body.enable_ccd(settings.continuous);
}

pub(super) fn clear_forces(body: &mut RigidBody) {
    body.reset_forces(false);
    body.reset_torques(false);
}

pub(super) fn is_dynamic(world: &World, entity: Entity) -> bool {
    world.get::<Rigidbody>(entity).is_some_and(|body| body.body_type == BodyType::Dynamic)
}

fn nesting(world: &World, entity: Entity) -> Nesting {
    match world.parent(entity) {
        None => Nesting::Root,
        Some(_) if world.ancestors(entity).any(|it| is_dynamic(world, it)) => Nesting::Carried,
        Some(_) => Nesting::Child,
    }
}

impl Simulation {
    pub(super) fn sync_body(&mut self, world: &mut World, entity: Entity) {
        let Some(member) = self.members.get_mut(&entity) else { return };
        let mut record = member.body.take();
        // The colliders beneath depend on these, and are synced again if any changes.
        let summary = |it: &BodyRecord| {
            (it.in_space(), matches!(it.location, Location::Faulty(_)), it.settings.body_type)
        };
        let before = record.as_ref().map(summary);

        let source = body_component(world, entity);
        let component = source.as_ref().map(|source| source.0);
        if let Some(old) = record.take_if(|record| Some(record.component) != component) {
            self.take_body(old.location, entity);
        }
        if let Some((component, settings, is_character)) = source {
            self.mass_dirty.extend(record.is_none().then_some(entity));
            let old = record.unwrap_or_else(|| BodyRecord::new(component, is_character));
            record = Some(self.update(world, entity, old, settings));
        }

        if record.as_ref().map(summary) != before {
            self.dirty.extend(world.descendants(entity).filter(|it| self.members.contains_key(it)));
        }
        self.members.entry(entity).or_default().body = record;
    }

    fn update(
        &mut self,
        world: &mut World,
        entity: Entity,
        mut record: BodyRecord,
        settings: Rigidbody,
    ) -> BodyRecord {
        let checked = check(&settings);
        if checked.is_ok() && record.settings != settings {
            let body = record.location.body_mut(&mut self.spaces);
            configure(body, &settings);
            body.wake_up(true);
            record.settings = settings;
            self.mass_dirty.push(entity);
        }
        if !world.is_live(record.component) {
            record.location = Location::Off(self.take_body(record.location, entity));
            return record;
        }
        let reading = checked.and_then(|()| {
            let pose = world.pose(entity)?;
            let synced_pose = (pose.position(), pose.rotation());
            Ok((synced_pose, limits::pose(Code::BAD_POSE, synced_pose.0, synced_pose.1)?))
        });
        let Some((synced_pose, pose)) = self.accept(world, record.component, reading) else {
            record.location = Location::Faulty(self.take_body(record.location, entity));
            return record;
        };

        let space_id = self.space_id_of(world, entity);
        let local = world.transform(entity).copied().unwrap_or_default();
        let interpolates = record.settings.interpolation == Interpolation::Interpolate;
        let link = BodyLink {
            entity,
            synced_pose,
            parent: world.parent(entity),
            nesting: nesting(world, entity),
            mover: entity,
            interpolates,
            is_continuous: record.settings.continuous,
            placed_at: self.spaces[space_id].steps,
            teleports: 0,
        };
        let carried = link.nesting == Nesting::Carried;
        // Setting its position ungrounds a character. Moving with its parent does not.
        let stays_on_parent = local.local_position == record.local.local_position;
        record.grounded &= stays_on_parent;
        let is_kinematic = record.settings.body_type == BodyType::Kinematic;
        match record.in_space().filter(|it| it.0 == space_id) {
            Some((_, handle)) => {
                let Space { bodies, seats, .. } = &mut self.spaces[space_id];
                let own = bodies.of(handle);
                let (was, keeps_parent) = (own.synced_pose, own.parent == link.parent);
                if !keeps_parent && !is_kinematic {
                    seats.note_parent(world, entity);
                }
                let goes_on = keeps_parent && self.paths.contains_key(&entity);
                let mover = if goes_on { own.mover } else { entity };
                *own =
                    BodyLink { placed_at: own.placed_at, teleports: own.teleports, mover, ..link };
                let is_own_turn = was.0 == synced_pose.0 && local != record.local;
                if was != synced_pose && !is_own_turn {
                    record.anchor = None;
                }
                if was == synced_pose {
                    if !is_kinematic && self.paths.contains_key(&entity) {
                        self.place(world, (space_id, handle), pose);
                    }
                } else if !is_kinematic || record.is_character && !stays_on_parent {
                    // A character walks by `move_character`, and only turns by its transform.
                    own.teleports = own.teleports.wrapping_add(u64::from(!seats.has(entity)));
                    self.place(world, (space_id, handle), pose);
                } else {
                    let may_jump = !(record.is_character && is_own_turn);
                    if self.move_kinematic(world, (space_id, handle), pose, may_jump) && !carried {
                        self.trace_move(world, (space_id, handle), &record);
                    }
                }
            }
            None => {
                let mut body = *self.take_body(record.location, entity);
                body.set_position(pose, false);
                body.wake_up(true);
                if record.settings.start_asleep && !record.has_mass {
                    body.sleep();
                    self.sleepers.push(entity);
                }
                let handle = self.spaces[space_id].insert_body(body, link);
                (record.location, record.anchor) = (Location::InSpace { space_id, handle }, None);
                self.mass_dirty.push(entity);
            }
        }
        if carried {
            self.carried.insert(entity);
        } else {
            self.carried.remove(&entity);
        }
        record.local = local;
        record.ancestors.clear();
        if is_kinematic {
            let locals = world.ancestors(entity).filter_map(|it| Some((it, *world.transform(it)?)));
            record.ancestors.extend(locals);
        }
        record
    }

    /// Finds which transforms moved a kinematic body, and has those drawn between steps.
    fn trace_move(
        &mut self,
        world: &mut World,
        (space_id, handle): (usize, RigidBodyHandle),
        record: &BodyRecord,
    ) {
        let link = self.spaces[space_id].bodies.of(handle);
        let (entity, glides) = (link.entity, link.interpolates && self.stage == Stage::Steps);
        if glides {
            world.glide_from(entity, &record.local);
        }
        let ancestors = || record.ancestors.iter();
        if !world.ancestors(entity).eq(ancestors().map(|it| it.0)) {
            return;
        }
        for (ancestor, before) in ancestors() {
            if world.transform(*ancestor) == Some(before) {
                continue;
            }
            self.spaces[space_id].bodies.of(handle).mover = *ancestor;
            // A body has its own setting for that.
            if glides && self.record(*ancestor).is_none() {
                world.glide_from(*ancestor, before);
            }
        }
    }

    /// Takes the body out of its space, if it is in one.
    pub(super) fn take_body(&mut self, location: Location, entity: Entity) -> Box<RigidBody> {
        match location {
            Location::Off(body) | Location::Faulty(body) => body,
            Location::InSpace { space_id, handle } => {
                self.carried.remove(&entity);
                self.paths.remove(&entity);
                self.frame_forces.remove(&entity);
                let mut body = self.spaces[space_id].remove_body(handle, &mut self.dirty);
                clear_forces(&mut body);
                if body.is_kinematic() {
                    // This is the only way to clear its velocity.
                    body.sleep();
                    body.wake_up(true);
                }
                Box::new(body)
            }
        }
    }

    pub(super) fn record(&self, entity: Entity) -> Option<&BodyRecord> {
        self.members.get(&entity)?.body.as_ref()
    }

    /// The entity's body, if it is in the space that is being stepped.
    pub(super) fn running_body(&self, entity: Entity) -> Option<RigidBodyHandle> {
        self.record(entity)?.in_space().filter(|it| it.0 == self.top).map(|it| it.1)
    }

    /// Whether the entity has a body in a space, and has not moved since the last sync.
    pub(super) fn is_in_place(&self, world: &World, entity: Entity) -> bool {
        let in_space = self.record(entity).and_then(BodyRecord::in_space);
        let link = in_space.and_then(|(space_id, handle)| self.spaces[space_id].bodies.at(handle));
        let pose = world.pose(entity).ok().map(|it| (it.position(), it.rotation()));
        link.is_some_and(|it| Some(it.synced_pose) == pose)
    }

    /// The entity's rapier body, in a space or not.
    pub(super) fn body(&self, entity: Entity) -> Option<&RigidBody> {
        Some(match &self.record(entity)?.location {
            Location::InSpace { space_id, handle } => {
                &self.spaces[*space_id].rapier.bodies[*handle]
            }
            Location::Off(body) | Location::Faulty(body) => body,
        })
    }
}
