//! The state stack and its queue, in snapshots and save games.

use std::collections::VecDeque;

use super::States;
use super::levels::Lifecycle;
use super::members::Members;
use super::stack::{NewState, Operation};
use crate::capture::{Capture, Data, Loader, Saver};
use crate::kernel::save::state::{AnyValue, drop_unknown, field_obstacles};
use crate::{CaptureReport, ComponentType, Mode, RestoreCause, Result, Role, Subsystem, World};

/// What the host wants of the lifecycle is not here, so the next frame brings the game to that.
#[derive(Capture, Default)]
pub(in crate::kernel) struct Stack {
    app: Members,
    stack: Vec<Members>,
    queue: Vec<Queued>,
    lifecycle: Option<Lifecycle>,
    next_mode: Mode,
}

#[derive(Capture)]
enum Queued {
    Push(IfKnown<NewState>),
    Change(IfKnown<NewState>),
    Pop,
    PopTo(IfKnown<StateType>),
    Clear,
}

/// `None` for a state whose type is gone, which only a load gives.
struct IfKnown<T>(Option<T>);

impl<T: Capture> Capture for IfKnown<T> {
    fn copy(&self) -> Result<Self> {
        self.0.copy().map(Self)
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        self.0.save(saver)
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        let name = data.get("type").unwrap_or(data).text()?;
        match loader.kind_named(name) {
            Some(_) => T::load(data, loader).map(|known| Self(Some(known))),
            None => drop_unknown(name, loader).map(|()| Self(None)),
        }
    }
}

/// A place on the stack as the saved game's queue would have left it.
#[derive(PartialEq)]
enum Place {
    Known(std::any::TypeId),
    Emptied,
    NeverPushed,
}

/// The operations, without those that enter a state that is gone or that would have left it again.
fn operations(queue: Vec<Queued>, mut places: Vec<Place>) -> VecDeque<Operation> {
    let mut all = VecDeque::new();
    for queued in queue {
        match queued {
            Queued::Push(IfKnown(None)) => places.push(Place::NeverPushed),
            Queued::Push(IfKnown(Some(state))) => {
                places.push(Place::Known(state.state_type.rust_type));
                all.push_back(Operation::Push(state));
            }
            Queued::Change(IfKnown(None)) => {}
            Queued::Change(IfKnown(Some(state))) => {
                let is_absent = places.pop() == Some(Place::NeverPushed);
                places.push(Place::Known(state.state_type.rust_type));
                all.push_back(if is_absent {
                    Operation::Push(state)
                } else {
                    Operation::Change(state)
                });
            }
            Queued::Pop => {
                all.extend((places.pop() != Some(Place::NeverPushed)).then_some(Operation::Pop));
            }
            Queued::PopTo(IfKnown(None)) => {
                let gone = places.iter().rposition(|it| !matches!(it, Place::Known(_)));
                let above = gone.map_or(places.len(), |at| at + 1);
                all.extend(places.drain(above..).map(|_| Operation::Pop));
            }
            Queued::PopTo(IfKnown(Some(StateType(wanted)))) => {
                let found = places.iter().rposition(|it| *it == Place::Known(wanted.rust_type));
                places.truncate(found.map_or(places.len(), |at| at + 1));
                all.push_back(Operation::PopTo(wanted));
            }
            Queued::Clear => {
                places.clear();
                all.push_back(Operation::Clear);
            }
        }
    }
    all
}

impl Subsystem for States {
    const NAME: &'static str = "states";
    type State = Stack;

    fn capture(world: &mut World, report: &mut CaptureReport) -> Result<Stack> {
        if world.catalog.replacement.is_some() {
            return Ok(Stack::default());
        }
        let States { app, stack, queue, lifecycle, wanted_mode, .. } = &world.states;
        let mut copy = |state: &NewState| {
            let of = state.state_type.value;
            report.0.extend(field_obstacles(of, of.saved_name()));
            state.copy().map(|copy| IfKnown(Some(copy)))
        };
        let queue = queue.iter().map(|operation| match operation {
            Operation::Push(state) => copy(state).map(Queued::Push),
            Operation::Change(state) => copy(state).map(Queued::Change),
            Operation::Pop => Ok(Queued::Pop),
            Operation::PopTo(wanted) => Ok(Queued::PopTo(IfKnown(Some(StateType(*wanted))))),
            Operation::Clear => Ok(Queued::Clear),
        });
        Ok(Stack {
            app: app.clone(),
            stack: stack.clone(),
            queue: queue.collect::<Result<_>>()?,
            lifecycle: *lifecycle,
            next_mode: *wanted_mode,
        })
    }

    fn restore(mut saved: Stack, world: &mut World, cause: RestoreCause) -> Result {
        if cause == RestoreCause::Stop || world.catalog.replacement.is_some() {
            return Ok(());
        }
        // Those from a file need not agree with the world.
        saved.stack.resize_with(world.state_depth(), Members::default);
        for members in saved.stack.iter_mut().chain([&mut saved.app]) {
            members.hidden_scene.take_if(|scene| world.check_scene_open(*scene).is_err());
            members.head.take_if(|head| world.entity_of(*head).is_none());
            members.systems.retain(|system| world.entity_of(*system).is_some());
        }
        let types = saved.stack.iter().map(|it| world.component_type(it.head?));
        let places = types.map(|it| it.map_or(Place::Emptied, |it| Place::Known(it.rust_type)));
        let queue = operations(saved.queue, places.collect());
        let states = &mut world.states;
        (states.app, states.stack) = (saved.app, saved.stack);
        (states.lifecycle, states.wanted_mode) = (saved.lifecycle, saved.next_mode);
        let replaced = std::mem::replace(&mut states.queue, queue);
        world.drop_replaced(replaced);
        Ok(())
    }
}

struct StateType(ComponentType);

impl Capture for StateType {
    fn copy(&self) -> Result<Self> {
        Ok(Self(self.0))
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        let of = self.0.value;
        Ok(Data::Text(saver.type_name(of.rust_type).unwrap_or(of.saved_name()).to_owned().into()))
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        let kind = loader.kind_named(data.text()?);
        let found = kind.map(|kind| loader.world.kinds[kind].component_type);
        found.filter(is_state).map(Self).ok_or_else(|| data.mismatch("a state of this game"))
    }
}

fn is_state(found: &ComponentType) -> bool {
    found.info().role == Role::State
}

impl NewState {
    /// The state of this name, at its defaults.
    pub(super) fn fresh(name: &Data, loader: &mut Loader) -> Result<Self> {
        let StateType(state_type) = StateType::load(name, loader)?;
        Ok(Self { state_type, value: state_type.value.fresh() })
    }
}

impl Capture for NewState {
    fn copy(&self) -> Result<Self> {
        Ok(Self { state_type: self.state_type, value: self.value.copy()? })
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        self.value.save(saver)
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        let (value, kinds) = (AnyValue::load(data, loader)?, &loader.world.kinds);
        let found =
            kinds.by_rust_type(value.value_type.rust_type).map(|it| kinds[it].component_type);
        let state_type = found.filter(is_state).ok_or_else(|| data.mismatch("a state"))?;
        Ok(Self { state_type, value })
    }
}
