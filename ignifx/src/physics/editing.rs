//! Reporting bad bodies and colliders in edit mode, where no simulation is there to refuse them.

use rustc_hash::FxHashMap;

use super::preview::with_preview;
use super::simulation::{Simulation, refusal};
use crate::{Code, ComponentId, Entity, Error, Failure, World};

#[derive(Default)]
pub(super) struct EditFaults {
    known: FxHashMap<Entity, Vec<(ComponentId, Code)>>,
    unreported: Vec<Failure>,
}

impl EditFaults {
    /// Notes all that is now wrong with the entity.
    pub(super) fn set(
        &mut self,
        simulation: &Simulation,
        entity: Entity,
        faults: Vec<(ComponentId, Error)>,
    ) {
        let known = self.known.remove(&entity).unwrap_or_default();
        for (component, error) in faults {
            let fault = (component, error.code());
            self.known.entry(entity).or_default().push(fault);
            if !known.contains(&fault) && simulation.faults.get(&component) != Some(&fault.1) {
                self.unreported.push(refusal(component, error));
            }
        }
    }
}

pub(super) fn report_faults(world: &mut World, _: f32) {
    with_preview(world, |_, _, _| {});
    let preview = world.physics_state_mut().preview.as_mut();
    let failures = preview.map(|it| std::mem::take(&mut it.faults.unreported));
    failures.into_iter().flatten().for_each(|it| world.report(it));
}
