//! Keeping each rapier body in line with its `Rigidbody` or `CharacterController`.

use rapier3d::math::Pose;
use rapier3d::prelude::{
    Ball, LockedAxes, MassProperties, RigidBody, RigidBodyBuilder, RigidBodyHandle, RigidBodyType,
    Shape,
};
use smallvec::SmallVec;

use super::character::Footing;
use super::limits::{self, MASS, NOT_NEGATIVE, SIGNED};
use super::seams::hooks_for;
use super::simulation::{Moves, Simulation};
use super::space::{BodyLink, Nesting};
use super::{BodyType, CharacterController, Interpolation, Rigidbody};
use crate::{Capture, Code, ComponentId, Entity, Result, Transform, World};

#[derive(Capture)]
pub(super) struct BodyRecord {
    pub(super) component: ComponentId,
    /// The last settings that were accepted.
    pub(super) settings: Rigidbody,
    pub(super) seat: Seat,
    /// The entity's transform when it was last looked at, from which a kinematic move starts.
    pub(super) local: Transform,
    pub(super) is_character: bool,
    pub(super) grounded: bool,
    pub(super) footing: Option<Footing>,
    weighed: bool,
}

/// Where a body is. Outside a space it keeps its velocity, for when it returns.
#[derive(Capture)]
pub(super) enum Seat {
    InSpace {
        level: usize,
        handle: RigidBodyHandle,
    },
    /// Disabled or inactive. Colliders look further up for a body.
    Off(Box<RigidBody>),
    /// Refused, and its colliders with it.
    Faulty(Box<RigidBody>),
}

impl BodyRecord {
    pub(super) fn place(&self) -> Option<(usize, RigidBodyHandle)> {
        match self.seat {
            Seat::InSpace { level, handle } => Some((level, handle)),
            Seat::Off(_) | Seat::Faulty(_) => None,
        }
    }
}

/// The component that makes the entity a body, its settings, and whether it is a character.
fn source(world: &World, entity: Entity) -> Option<(ComponentId, Rigidbody, bool)> {
    if let Some(character) =
        world.components::<CharacterController>(entity).find(|&it| world.is_live(it))
    {
        let settings = Rigidbody { body_type: BodyType::Kinematic, ..Rigidbody::default() };
        return Some((character.id(), settings, true));
    }
    let body = world.components::<Rigidbody>(entity).find(|&it| !world.is_destroyed(it))?;
    Some((body.id(), body.get(world)?.clone(), false))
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

/// `mass`, spread evenly through `shapes`; or through a ball a metre wide if there are none.
fn spread<'a>(mass: f32, shapes: impl Iterator<Item = (&'a dyn Shape, Pose)>) -> MassProperties {
    let mut parts: SmallVec<[MassProperties; 2]> =
        shapes.map(|(shape, offset)| shape.mass_properties(1.0).transform_by(&offset)).collect();
    if parts.is_empty() {
        parts.push(Ball::new(0.5).mass_properties(1.0));
    }
    let volume: f32 = parts.iter().map(MassProperties::mass).sum();
    parts.iter_mut().for_each(|part| part.set_mass(part.mass() / volume, true));
    let mut whole = if let [only] = parts[..] { only } else { parts.into_iter().sum() };
    whole.set_mass(mass, true);
    whole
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
    pub(super) fn sync_body(&mut self, world: &mut World, entity: Entity, moves: Moves) {
        let Some(member) = self.members.get_mut(&entity) else { return };
        let mut record = member.body.take();
        let standing = |record: &Option<BodyRecord>| {
            let record = record.as_ref()?;
            Some((
                record.place(),
                matches!(record.seat, Seat::Faulty(_)),
                record.settings.body_type,
            ))
        };
        let before = standing(&record);

        let source = source(world, entity);
        let component = source.as_ref().map(|source| source.0);
        if let Some(old) = record.take_if(|record| Some(record.component) != component) {
            self.unseat(old.seat, entity);
        }
        if let Some((component, settings, is_character)) = source {
            let old = record.unwrap_or_else(|| self.new_record(entity, component, is_character));
            record = Some(self.update(world, entity, old, settings, moves));
        }

        if standing(&record) != before {
            self.dirty.extend(world.descendants(entity).filter(|it| self.members.contains_key(it)));
        }
        self.members.entry(entity).or_default().body = record;
    }

    fn new_record(
        &mut self,
        entity: Entity,
        component: ComponentId,
        is_character: bool,
    ) -> BodyRecord {
        self.unweighed.push(entity);
        BodyRecord {
            component,
            settings: Rigidbody::default(),
            seat: Seat::Off(Box::new(RigidBodyBuilder::dynamic().build())),
            local: Transform::IDENTITY,
            is_character,
            grounded: false,
            footing: None,
            weighed: false,
        }
    }

    fn update(
        &mut self,
        world: &mut World,
        entity: Entity,
        mut record: BodyRecord,
        settings: Rigidbody,
        moves: Moves,
    ) -> BodyRecord {
        let checked = check(&settings);
        if checked.is_ok() && record.settings != settings {
            let body = self.body_mut(&mut record.seat);
            configure(body, &settings);
            body.wake_up(true);
            record.settings = settings;
            self.unweighed.push(entity);
        }
        if !world.is_live(record.component) {
            record.seat = Seat::Off(self.unseat(record.seat, entity));
            return record;
        }
        let reading = checked.and_then(|()| {
            let pose = world.pose(entity)?;
            let seen = (pose.position(), pose.rotation());
            Ok((seen, limits::pose(Code::BAD_POSE, seen.0, seen.1)?))
        });
        let Some((seen, pose)) = self.accept(world, record.component, reading) else {
            record.seat = Seat::Faulty(self.unseat(record.seat, entity));
            return record;
        };

        let level = self.level_of(world, entity);
        let local = world.transform(entity).copied().unwrap_or_default();
        let glides = record.settings.interpolation == Interpolation::Interpolate;
        let link = BodyLink { entity, seen, nesting: nesting(world, entity), glides };
        let carried = link.nesting == Nesting::Carried;
        // A character that its parent takes along is still standing on it.
        record.grounded &= local.local_position == record.local.local_position;
        match record.place().filter(|place| place.0 == level) {
            Some((_, handle)) => {
                let space = &mut self.spaces[level];
                let was = std::mem::replace(space.bodies.of(handle), link).seen;
                if was != seen {
                    let body = &mut space.rapier.bodies[handle];
                    // A character walks by `move_character`, and only turns by its transform.
                    let travels = body.is_kinematic() && (!record.is_character || was.0 == seen.0);
                    if travels && level == self.top {
                        body.set_next_kinematic_position(pose);
                        if glides && moves == Moves::Glide && !carried {
                            world.glide_from(entity, &record.local);
                        }
                    } else {
                        body.set_position(pose, true);
                        record.footing = None;
                    }
                    space.body_moved(handle);
                }
            }
            None => {
                let mut body = *self.unseat(record.seat, entity);
                body.set_position(pose, false);
                body.wake_up(true);
                if record.settings.start_asleep && !record.weighed {
                    body.sleep();
                }
                let handle = self.spaces[level].insert_body(body, link);
                (record.seat, record.footing) = (Seat::InSpace { level, handle }, None);
                self.unweighed.push(entity);
            }
        }
        if carried {
            self.carried.insert(entity);
        } else {
            self.carried.remove(&entity);
        }
        record.local = local;
        record
    }

    fn unseat(&mut self, seat: Seat, entity: Entity) -> Box<RigidBody> {
        match seat {
            Seat::Off(body) | Seat::Faulty(body) => body,
            Seat::InSpace { level, handle } => {
                self.carried.remove(&entity);
                let mut body = self.spaces[level].remove_body(handle, &mut self.dirty);
                body.reset_forces(false);
                body.reset_torques(false);
                Box::new(body)
            }
        }
    }

    fn body_mut<'a>(&'a mut self, seat: &'a mut Seat) -> &'a mut RigidBody {
        match seat {
            Seat::InSpace { level, handle } => &mut self.spaces[*level].rapier.bodies[*handle],
            Seat::Off(body) | Seat::Faulty(body) => body,
        }
    }

    pub(super) fn record(&self, entity: Entity) -> Option<&BodyRecord> {
        self.members.get(&entity)?.body.as_ref()
    }

    /// The entity's rapier body, in a space or not.
    pub(super) fn body(&self, entity: Entity) -> Option<&RigidBody> {
        Some(match &self.record(entity)?.seat {
            Seat::InSpace { level, handle } => &self.spaces[*level].rapier.bodies[*handle],
            Seat::Off(body) | Seat::Faulty(body) => body,
        })
    }

    /// Spreads a body's mass through its colliders now, so that an impulse need not await a step.
    /// The colliders also learn here whether the body is upright.
    pub(super) fn weigh(&mut self, entity: Entity) {
        let Some(record) = self.members.get_mut(&entity).and_then(|it| it.body.as_mut()) else {
            return;
        };
        // The mass of a body that is not dynamic has not been checked, and has no effect.
        let dynamic = record.settings.body_type == BodyType::Dynamic;
        let mass = if dynamic { record.settings.mass } else { 1.0 };
        match &mut record.seat {
            Seat::InSpace { level, handle } => {
                let rapier = &mut self.spaces[*level].rapier;
                let body = &mut rapier.bodies[*handle];
                let hooks = hooks_for(&record.settings);
                for &collider in body.colliders() {
                    if rapier.colliders[collider].active_hooks() != hooks {
                        rapier.colliders[collider].set_active_hooks(hooks);
                    }
                }
                let colliders = body.colliders().iter().map(|&it| &rapier.colliders[it]);
                let solids = colliders.filter(|it| !it.is_sensor());
                let shapes = solids.filter_map(|it| Some((it.shape(), *it.position_wrt_parent()?)));
                body.set_additional_mass_properties(spread(mass, shapes), record.weighed);
                body.recompute_mass_properties_from_colliders(&rapier.colliders);
                record.weighed = true;
            }
            Seat::Off(body) | Seat::Faulty(body) => {
                body.set_additional_mass_properties(spread(mass, std::iter::empty()), false);
                body.recompute_mass_properties_from_colliders(&Default::default());
            }
        }
    }
}
