//! Keeping each rapier body in sync with its `Rigidbody` or `CharacterController`.

mod reading;
mod record;

use rapier3d::prelude::{LockedAxes, RigidBody, RigidBodyHandle, RigidBodyType};

pub(super) use self::reading::{body_component, body_fault, is_dynamic, owner_of};
use self::reading::{check, nesting};
pub(super) use self::record::{BodyRecord, Location};
use super::simulation::Simulation;
use super::space::{BodyLink, Nesting, Space};
use super::stage::Stage;
use super::{BodyType, Interpolation, Rigidbody, limits};
use crate::{Code, Entity, World};

/// The most metres by which a character's position is corrected, and not set anew.
const NUDGE: f32 = 0.5;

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
        // Setting its position ungrounds a character. Moving with its parent does not, and nor does a
        // nudge sideways, as to keep it in a plane.
        let stays_on_parent = local.local_position == record.local.local_position;
        let written = local.local_position - record.local.local_position;
        let is_nudge = !stays_on_parent && written.y.abs() < 1e-3 && written.length() < NUDGE;
        record.grounded &= stays_on_parent || is_nudge;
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
                let is_nudged = is_nudge && was.0.distance(synced_pose.0) < NUDGE;
                if was != synced_pose && !is_own_turn && !is_nudged {
                    record.anchor = None;
                }
                if was == synced_pose {
                    if !is_kinematic && self.paths.contains_key(&entity) {
                        self.place(world, (space_id, handle), pose);
                    }
                } else if !is_kinematic || record.is_character && !stays_on_parent {
                    // A character walks by `move_character`, and only turns by its transform.
                    own.teleports = own.teleports.wrapping_add(u32::from(!seats.has(entity)));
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
}
