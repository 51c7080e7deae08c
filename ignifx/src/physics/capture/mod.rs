//! Physics in snapshots and save games.
//!
//! Resuming bit for bit takes all of rapier's tables and ours, which only the same versions can
//! read. So a save also has an outline, from which any version can build an approximation.

mod values;

use glam::Vec3;

use super::PhysicsState;
use super::contacts::{CONTACT_CALLBACKS, Contacts};
use super::joints::RestPose;
use super::simulation::{Simulation, reset, sort_dedup, with_simulation};
use crate::__private::{RecordWriter, pack_variant};
use crate::capture::{Capture, ChangeKind, Copier, Data, Loader, Saver};
use crate::{ComponentId, Contact, Entity, Result, World};

/// Any release may change the types in [`Exact`], so none reads another's.
fn version() -> String {
    format!("ignifx {}, tables 3, rapier {}", env!("CARGO_PKG_VERSION"), rapier3d::VERSION)
}

#[derive(Default)]
pub(crate) enum PhysicsSnapshot {
    #[default]
    Unused,
    Exact {
        exact: Exact,
        /// It is from a file, and so perhaps from a build with other scripts and fields.
        is_loaded: bool,
    },
    Outline(Outline),
}

#[derive(Capture)]
pub(crate) struct Exact {
    simulation: Box<Simulation>,
    contacts: Contacts,
    changed: Vec<ComponentId>,
}

#[derive(Capture)]
pub(crate) struct Outline {
    bodies: Vec<BodyMotion>,
    /// Each script that has had an enter and no exit, with the contact.
    touches: Vec<(ComponentId, Contact)>,
    joints: Vec<(ComponentId, RestPose)>,
}

#[derive(Capture)]
struct BodyMotion {
    entity: Entity,
    velocity: Vec3,
    /// In radians per second.
    angular_velocity: Vec3,
    asleep: bool,
    grounded: bool,
}

impl PhysicsSnapshot {
    pub(super) fn of(world: &mut World, copier: &mut Copier) -> Result<Self> {
        let state = world.physics_state();
        let Some(watcher) = state.watcher.filter(|_| state.simulation.is_some()) else {
            return Ok(Self::Unused);
        };
        // Snapshots do not hold watchers, so their pending changes move into our own tables.
        let mut state = std::mem::take(world.physics_state_mut());
        state.collect_changes(world, watcher);
        let PhysicsState { simulation, contacts, mut changed, preview, .. } = state;
        let mut simulation = simulation.unwrap_or_default();
        sort_dedup(&mut changed);
        let switched_off = changed.iter().filter(|&&it| world.take_switched_off(watcher, it));
        simulation.switched_off.extend(switched_off);

        let own = Exact { simulation, contacts, changed };
        let copy = own.__copy_with(copier);
        let Exact { simulation, contacts, changed } = own;
        let (watcher, simulation) = (Some(watcher), Some(simulation));
        *world.physics_state_mut() =
            PhysicsState { watcher, changed, simulation, contacts, preview };
        Ok(Self::Exact { exact: copy?, is_loaded: false })
    }
}

impl Exact {
    pub(super) fn restore(self, world: &mut World, is_loaded: bool) {
        let Self { mut simulation, contacts, mut changed } = self;
        let Some(watcher) = world.physics_state().watcher else { return };
        simulation.members.keys().for_each(|&entity| world.watch_pose(watcher, entity, true));
        world.take_moved(watcher, |_, _| {});
        world.take_changed(watcher, &mut Vec::new());
        // Another build may have dropped components, or added contact callbacks to a script.
        if is_loaded {
            let exists = |component: ComponentId| world.entity_of(component).is_some();
            changed.extend(simulation.entities.keys().filter(|&&it| !exists(it)));
            for (&entity, member) in &simulation.members {
                let listeners = || world.listeners(entity, CONTACT_CALLBACKS);
                let saved = || member.listeners.iter().copied().filter(|&it| exists(it));
                // A pending change syncs it anyway, and marking it too would alter the state hash.
                let mut old_and_new = saved().chain(world.component_ids(entity));
                if !listeners().eq(saved()) && !old_and_new.any(|it| changed.contains(&it)) {
                    simulation.moved.insert(entity);
                }
            }
            sort_dedup(&mut changed);
        }
        let simulation = Some(simulation);
        *world.physics_state_mut() =
            PhysicsState { watcher: Some(watcher), changed, simulation, contacts, preview: None };
    }

    fn outline(&self) -> Outline {
        let motion = |&entity: &Entity| {
            let (record, body) = (self.simulation.record(entity)?, self.simulation.body(entity)?);
            Some(BodyMotion {
                entity,
                velocity: body.linvel(),
                angular_velocity: body.angvel(),
                asleep: body.is_sleeping(),
                grounded: record.grounded,
            })
        };
        let bodies = self.simulation.members.keys().filter_map(motion).collect();
        let joints = self.simulation.rest_poses.iter().map(|(&id, &rest)| (id, rest)).collect();
        Outline { bodies, touches: self.contacts.exits_due(), joints }
    }

    fn is_consistent(&self) -> bool {
        self.simulation.is_consistent() && self.contacts.is_consistent(self.simulation.spaces.len())
    }
}

impl Outline {
    /// Each touch ends, and begins again if it still holds, so that enters and exits pair up.
    pub(super) fn restore(mut self, world: &mut World) {
        reset(world);
        with_simulation(world, |simulation, _| {
            self.bodies.iter().for_each(|motion| simulation.set_motion(motion));
            simulation.rest_poses.extend(self.joints.iter().copied());
        });
        for (script, contact) in &mut self.touches {
            contact.entity = world.entity_of(*script).unwrap_or(contact.entity);
        }
        world.physics_state_mut().contacts = Contacts::with_pending_exits(self.touches);
    }
}

impl Simulation {
    fn set_motion(&mut self, motion: &BodyMotion) {
        let record = self.members.get_mut(&motion.entity).and_then(|it| it.body.as_mut());
        let Some(record) = record else { return };
        record.grounded = motion.grounded;
        let body = record.location.body_mut(&mut self.spaces);
        if body.is_dynamic() && motion.asleep {
            body.sleep();
            self.sleepers.push(motion.entity);
        } else if body.is_dynamic() && (motion.velocity + motion.angular_velocity).is_finite() {
            body.set_linvel(motion.velocity, true);
            body.set_angvel(motion.angular_velocity, true);
        }
    }
}

const OUTLINE: &str = "outline";
const VERSION: &str = "version";
const EXACT: &str = "exact";

impl Capture for PhysicsSnapshot {
    fn copy(&self) -> Result<Self> {
        self.__copy_with(&mut Copier::whole())
    }

    fn __copy_with(&self, copier: &mut Copier) -> Result<Self> {
        Ok(match self {
            Self::Unused => Self::Unused,
            Self::Exact { exact, is_loaded } => {
                Self::Exact { exact: exact.__copy_with(copier)?, is_loaded: *is_loaded }
            }
            Self::Outline(outline) => Self::Outline(outline.copy()?),
        })
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        saver.__unpacked(&mut |saver| self.__pack(saver))
    }

    fn __pack(&self, saver: &mut Saver) -> Result {
        let exact = match self {
            Self::Unused => return ().__pack(saver),
            Self::Outline(outline) => return pack_variant(OUTLINE, saver, |it| outline.__pack(it)),
            Self::Exact { exact, .. } => exact,
        };
        let mut record = RecordWriter::new(saver);
        record.try_put(OUTLINE, |saver| exact.outline().__pack(saver))?;
        record.try_put(VERSION, |saver| version().__pack(saver))?;
        record.try_put(EXACT, |saver| saver.__pack_opaque(exact))?;
        record.finish()
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        let outline = data.get(OUTLINE).ok_or_else(|| data.mismatch("a simulation"))?;
        let saved_by = data.get(VERSION).map_or(Ok("an unknown version"), Data::text)?;
        let why = match data.get(EXACT).filter(|_| saved_by == version()) {
            Some(exact) => match Exact::load(exact, loader) {
                Ok(exact) if exact.is_consistent() => {
                    return Ok(Self::Exact { exact, is_loaded: true });
                }
                Ok(_) => "its saved tables do not agree".to_owned(),
                Err(error) => error.message().to_owned(),
            },
            None => format!("it was saved by {saved_by}, and this is {}", version()),
        };
        let message = format!("the physics simulation is made afresh from its components: {why}");
        loader.note(ChangeKind::Rebuilt, message);
        Outline::load(outline, loader).map(Self::Outline)
    }
}
