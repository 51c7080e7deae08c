//! Builds the entities and components that a file has gained.

use rustc_hash::{FxHashMap, FxHashSet};

use super::instance::Instance;
use crate::capture::ChangeKind;
use crate::kernel::world::Status;
use crate::scene::build::Added;
use crate::{Callbacks, Entity, Result};

impl Instance<'_> {
    /// By their indices in the new plan. If it fails, none of them is left.
    pub fn build(&mut self, entities: &[usize], components: &[usize]) -> Result {
        let (plan, scene) = (&*self.revision.new, self.roots_scene());
        let place = (self.outer[1], scene.unwrap_or(self.world.default_scene()));
        let chosen = (entities.iter().copied(), components.iter().copied());
        let built = self.world.catch_panics(|it| it.build_plan(plan, &mut self.new, chosen, place));
        let added = built.inspect_err(|_| {
            for &at in components {
                if !self.world.is_destroyed(self.new.components[at]) {
                    self.world.discard_component(self.new.components[at]);
                }
            }
            entities.iter().for_each(|it| self.world.discard_if_made(self.new.entities[*it]));
        })?;
        let made = Vec::from_iter(entities.iter().map(|it| self.new.entities[*it]));
        if self.level.is_none() && entities.first() == Some(&0) {
            // It holds the roots of a prefab that had only one, and stands where that one does.
            let placed = self.world.transform(self.old.entities[0]).copied();
            if let Some((holder, placed)) = self.world.transform_mut(made[0]).zip(placed) {
                (holder.local_position, holder.local_rotation) =
                    (placed.local_position, placed.local_rotation);
            }
        }
        self.order_siblings(entities);
        self.note_gains(&made, &added);
        self.merge.made.extend(made);
        self.merge.added.extend(added);
        Ok(())
    }

    fn note_gains(&mut self, made: &[Entity], added: &Added) {
        made.iter().for_each(|it| self.note(ChangeKind::EntityAdded, (None, ""), *it));
        let made = FxHashSet::from_iter(made);
        for &id in added {
            let Some((entity, kind)) =
                self.world.entity_of(id).zip(self.world.record(id).map(|it| it.kind))
            else {
                continue;
            };
            if !made.contains(&entity) {
                self.note(ChangeKind::ComponentAdded, (Some(kind), ""), entity);
            }
            let listens =
                self.world.kinds[kind].info.callbacks.contains(Callbacks::ON_SCENE_LOADED);
            if listens && self.level.is_some() && self.world.is_live(id) {
                self.world.set_status(id, Status::SCENE_LOADED_PENDING, true);
            }
        }
    }

    /// Puts each gained entity after the sibling that comes before it in the file.
    fn order_siblings(&mut self, gained: &[usize]) {
        let Some(&last) = gained.last() else { return };
        let mut previous = FxHashMap::<Option<u32>, Entity>::default();
        for (index, planned) in self.revision.new.entities[..=last].iter().enumerate() {
            let (world, entity) = (&mut *self.world, self.new.entities[index]);
            let is_in_place = match planned.parent {
                Some(parent) => world.parent(entity) == Some(self.new.entities[parent as usize]),
                None => world.parent(entity).is_none() && world.scene_of(entity) == self.level,
            };
            if is_in_place && world.is_alive(entity) {
                let before = previous.insert(planned.parent, entity);
                if gained.binary_search(&index).is_ok() {
                    let position = before.and_then(|it| world.sibling_index(it));
                    _ = world.set_sibling_index(entity, position.map_or(0, |it| it + 1));
                }
            }
        }
    }
}
