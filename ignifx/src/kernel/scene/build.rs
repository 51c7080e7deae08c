//! Spawns the entities and components of a plan. No callback runs until `announce_build`.

use smallvec::SmallVec;

use super::plan::{Handles, Plan, PlannedEntity};
use crate::kernel::world::{KindId, Status};
use crate::{ComponentId, Entity, Result, Scene, World};

/// Components in the order that they are to be announced.
pub(super) type Added = SmallVec<[ComponentId; 16]>;

impl World {
    /// Spawns the given entities and components of the plan. Parents must come first, and
    /// components in the order of their entities. A root goes under `parent`, or else into `scene`.
    /// On failure, the caller discards what was spawned.
    #[inline]
    pub(super) fn build_plan(
        &mut self,
        plan: &Plan,
        handles: &mut Handles,
        (entities, components): (impl Iterator<Item = usize>, impl Iterator<Item = usize> + Clone),
        (parent, scene): (Option<Entity>, Scene),
    ) -> Result<Added> {
        for index in entities {
            let planned = &plan.entities[index];
            let parent = planned.parent.map(|parent| handles.entities[parent as usize]).or(parent);
            let entity = self.spawn_quietly(&planned.name, parent, scene, planned.transform);
            handles.entities[index] = entity;
            self.apply_properties(entity, planned)?;
        }
        let known = components.filter_map(|index| Some((index, plan.components[index].kind?)));
        let owner = |handles: &Handles, index: usize| {
            handles.entities[plan.components[index].entity as usize]
        };
        for (index, kind) in known.clone() {
            handles.components[index] = self.insert_default(owner(handles, index), kind)?;
        }
        // Fields are filled in a second pass, since they may refer to any component of the plan.
        // Requirements wait too, or one that the file lists later would be added twice.
        let mut added = Added::new();
        for (index, kind) in known {
            let id = handles.components[index];
            plan.fill(index, handles, self.reflect_mut(id)?)?;
            if !plan.components[index].enabled {
                self.set_status(id, Status::ENABLED, false);
            }
            self.insert_requirements(owner(handles, index), kind, &mut added)?;
            added.push(id);
        }
        Ok(added)
    }

    /// The types that a build adds to an entity for which a file lists `kinds`.
    pub(super) fn unlisted_requirements(&self, mut kinds: Vec<KindId>) -> Vec<KindId> {
        let (listed, mut next) = (kinds.len(), 0);
        while let Some(&kind) = kinds.get(next) {
            for required in &self.kinds[kind].requires {
                if !kinds.contains(required) {
                    kinds.push(*required);
                }
            }
            next += 1;
        }
        kinds.split_off(listed)
    }

    /// Sets the flags, layer and tags of a new entity, which has no components or children yet.
    #[inline]
    fn apply_properties(&mut self, entity: Entity, planned: &PlannedEntity) -> Result {
        if !planned.active {
            self.deactivate_quietly(entity);
        }
        if planned.is_static {
            self.set_static(entity, true)?;
        }
        if planned.layer != 0 {
            self.set_layer(entity, planned.layer)?;
        }
        planned.tags.iter().try_for_each(|tag| self.add_tag(entity, tag))
    }

    /// Emits the events and runs the callbacks that [`build_plan`](Self::build_plan) held back.
    pub(super) fn announce_build(&mut self, entities: &[Entity], mut added: Added) {
        entities.iter().for_each(|entity| self.announce_entity(*entity));
        self.announce(&mut added);
    }
}
