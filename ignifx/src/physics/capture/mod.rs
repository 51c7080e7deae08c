//! Physics in snapshots and save games.
//!
//! Going on bit for bit takes all of rapier's tables and ours, which only the same versions can
//! read. So a save also has an outline, from which any version can make a simulation that is close.

mod values;

use glam::Vec3;

use super::bodies::Seat;
use super::contacts::{CONTACT_CALLBACKS, Contacts};
use super::simulation::{Moves, PhysicsState, Simulation, start_over, with_simulation};
use crate::capture::{Capture, ChangeKind, Data, Loader, Saver};
use crate::{
    AppBuilder, CaptureReport, ComponentId, Contact, Entity, Phase, RestoreCause, Result,
    Subsystem, World,
};

/// Any release may change the types in [`Exact`], so none reads another's.
fn version() -> String {
    format!("ignifx {}, rapier {}", env!("CARGO_PKG_VERSION"), rapier3d::VERSION)
}

#[derive(Default)]
pub(crate) enum Physics {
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
    bodies: Vec<Motion>,
    /// Each script that has had an enter and no exit, with the contact.
    touches: Vec<(ComponentId, Contact)>,
}

#[derive(Capture)]
struct Motion {
    entity: Entity,
    velocity: Vec3,
    /// In radians per second.
    angular_velocity: Vec3,
    asleep: bool,
    grounded: bool,
}

impl Subsystem for PhysicsState {
    const NAME: &'static str = "physics";
    type State = Physics;

    fn install(app: AppBuilder) -> AppBuilder {
        app.system(Phase::FixedUpdate.order(i32::MIN), super::take_in_frame_moves)
            .system(Phase::FixedUpdate.order(super::STEP_ORDER), super::Physics)
    }

    fn play_stopped(world: &mut World) -> Result {
        start_over(world);
        Ok(())
    }

    fn capture(world: &mut World, _: &mut CaptureReport) -> Result<Physics> {
        let state = world.physics_state_mut();
        let (Some(watcher), Some(mut simulation)) = (state.watcher, state.simulation.take()) else {
            return Ok(Physics::Unused);
        };
        // The feeds are not captured, so what waits in them moves here. Its order never counts.
        let mut changed = std::mem::take(&mut state.changed);
        world.take_changed(watcher, &mut changed);
        changed.sort_unstable();
        changed.dedup();
        let Simulation { moved, members, .. } = &mut *simulation;
        world.take_moved(watcher, |it, _| moved.extend(members.contains_key(&it).then_some(it)));

        let state = world.physics_state_mut();
        state.changed.clone_from(&changed);
        let simulation = state.simulation.insert(simulation).copy()?;
        let exact = Exact { simulation, contacts: state.contacts.copy()?, changed };
        Ok(Physics::Exact { exact, is_loaded: false })
    }

    fn restore(saved: Physics, world: &mut World, cause: RestoreCause) -> Result {
        match saved {
            _ if cause == RestoreCause::Stop => start_over(world),
            Physics::Unused => start_over(world),
            Physics::Exact { exact, is_loaded } => exact.restore(world, is_loaded),
            Physics::Outline(outline) => outline.restore(world),
        }
        Ok(())
    }
}

impl Exact {
    fn restore(self, world: &mut World, is_loaded: bool) {
        let Self { mut simulation, contacts, mut changed } = self;
        let Some(watcher) = world.physics_state().watcher else { return };
        simulation.members.keys().for_each(|&entity| world.watch_pose(watcher, entity, true));
        world.take_moved(watcher, |_, _| {});
        world.take_changed(watcher, &mut Vec::new());
        if is_loaded {
            let is_there = |component: ComponentId| world.entity_of(component).is_some();
            changed.extend(simulation.homes.keys().filter(|&&it| !is_there(it)));
            for (&entity, member) in &simulation.members {
                let listeners = || world.listeners(entity, CONTACT_CALLBACKS);
                let heard = || member.listeners.iter().copied().filter(|&it| is_there(it));
                // A change that was waiting anyway must not make the loaded game another.
                let mut old_and_new = heard().chain(world.component_ids(entity));
                if !listeners().eq(heard()) && !old_and_new.any(|it| changed.contains(&it)) {
                    simulation.moved.insert(entity);
                }
            }
            changed.sort_unstable();
            changed.dedup();
        }
        let simulation = Some(simulation);
        *world.physics_state_mut() =
            PhysicsState { watcher: Some(watcher), changed, simulation, contacts };
    }

    fn outline(&self) -> Outline {
        let motion = |&entity: &Entity| {
            let (record, body) = (self.simulation.record(entity)?, self.simulation.body(entity)?);
            Some(Motion {
                entity,
                velocity: body.linvel(),
                angular_velocity: body.angvel(),
                asleep: body.is_sleeping(),
                grounded: record.grounded,
            })
        };
        let bodies = self.simulation.members.keys().filter_map(motion).collect();
        Outline { bodies, touches: self.contacts.exits_due() }
    }

    fn is_sound(&self) -> bool {
        self.simulation.is_sound() && self.contacts.fits(self.simulation.spaces.len())
    }
}

impl Outline {
    /// Each touch ends, and begins again if it still holds, so that enters and exits pair up.
    fn restore(mut self, world: &mut World) {
        start_over(world);
        with_simulation(world, Moves::Drawn, |simulation, _| {
            self.bodies.iter().for_each(|motion| simulation.set_motion(motion));
        });
        for (script, contact) in &mut self.touches {
            contact.entity = world.entity_of(*script).unwrap_or(contact.entity);
        }
        world.physics_state_mut().contacts = Contacts::owing(self.touches);
    }
}

impl Simulation {
    fn set_motion(&mut self, motion: &Motion) {
        let record = self.members.get_mut(&motion.entity).and_then(|it| it.body.as_mut());
        let Some(record) = record else { return };
        record.grounded = motion.grounded;
        let body = match &mut record.seat {
            Seat::InSpace { level, handle } => &mut self.spaces[*level].rapier.bodies[*handle],
            Seat::Off(body) | Seat::Faulty(body) => body,
        };
        if body.is_dynamic() && motion.asleep {
            body.sleep();
        } else if body.is_dynamic() && (motion.velocity + motion.angular_velocity).is_finite() {
            body.set_linvel(motion.velocity, true);
            body.set_angvel(motion.angular_velocity, true);
        }
    }
}

const OUTLINE: &str = "outline";
const VERSION: &str = "version";
const EXACT: &str = "exact";

impl Capture for Physics {
    fn copy(&self) -> Result<Self> {
        Ok(match self {
            Self::Unused => Self::Unused,
            Self::Exact { exact, is_loaded } => {
                Self::Exact { exact: exact.copy()?, is_loaded: *is_loaded }
            }
            Self::Outline(outline) => Self::Outline(outline.copy()?),
        })
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        Ok(match self {
            Self::Unused => Data::Null,
            Self::Exact { exact, .. } => Data::Record(vec![
                (OUTLINE.into(), exact.outline().save(saver)?),
                (VERSION.into(), version().save(saver)?),
                (EXACT.into(), exact.save(saver)?),
            ]),
            Self::Outline(outline) => Data::tagged(OUTLINE, outline.save(saver)?),
        })
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        let outline = data.get(OUTLINE).ok_or_else(|| data.mismatch("a simulation"))?;
        let saved_by = data.get(VERSION).map_or(Ok("an unknown version"), Data::text)?;
        let why = match data.get(EXACT).filter(|_| saved_by == version()) {
            Some(exact) => match Exact::load(exact, loader) {
                Ok(exact) if exact.is_sound() => return Ok(Self::Exact { exact, is_loaded: true }),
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
