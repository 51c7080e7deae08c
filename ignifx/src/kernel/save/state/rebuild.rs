//! Spawning a state's entities anew, which is how leaving play mode goes back.
//!
//! An install would also replace what lives on: the application, its systems and the resources,
//! with their coroutines and connections. It would give out the played game's handles again, too.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::values::assign_schema_fields;
use super::{AnyValue, GameState, Tables};
use crate::events::WorldRestored;
use crate::kernel::handle::ComponentId;
use crate::kernel::world::entity::{Flags, Node, SceneNode};
use crate::kernel::world::storage::Record;
use crate::kernel::world::{Status, World};
use crate::{Entity, RestoreCause, Result, Scene};

impl World {
    /// Fills an emptied world with the persistent scenes of `state` and those of its top state,
    /// under the old handles so that every reference holds. After an error it does all the rest.
    pub(in crate::kernel) fn rebuild(&mut self, state: GameState) -> Result {
        let GameState { tables: old, columns, resources, parts, new_requirements, .. } = state;
        // Their handles are given out again below.
        let mut kept = Rc::unwrap_or_clone(std::mem::take(&mut self.catalog.kept));
        kept.components.retain(|&id, _| self.record(id).is_some());
        let entities = self.rebuild_entities(&old);
        let new_entities = FxHashMap::from_iter(entities.iter().copied());

        let values = columns.into_iter().flat_map(|(_, column)| column.into_values());
        let mut values = Vec::from_iter(values.filter_map(|(slot, value)| {
            let (id, record) = (ComponentId(old.components.handle(slot)), old.components[slot]);
            (!record.status.contains(Status::DESTROYED)).then_some((id, record, value))
        }));
        values.sort_by_key(|(_, record, _)| record.serial);
        let (shown, others): (Vec<_>, Vec<_>) = values
            .into_iter()
            .partition(|(_, record, _)| new_entities.contains_key(&record.entity));
        self.components.reissue(shown.iter().map(|(id, ..)| id.0), Record::VACANT);
        let mut components = Vec::from_iter(shown.into_iter().map(|(old_id, record, value)| {
            let (entity, kind) = (new_entities[&record.entity], &self.kinds[record.kind]);
            let row = (kind.component_type.column.push)(&*kind.column, value, 0, entity.0.index);
            let id = self.register_row(entity, record.kind, row, Status::empty());
            self.set_status(id, Status::ENABLED, record.status.is_enabled_by_game());
            self.uids.adopt(id.into(), old.uids.get(old_id.into(), record.serial));
            kept.components.extend(old.kept.components.get(&old_id).map(|it| (id, it.clone())));
            id
        }));
        self.catalog.kept = Rc::new(kept);
        for &(index, entity) in &entities {
            let first = old.tree.nodes[index].first_component.get();
            let slots = std::iter::successors(first, |&slot| old.components[slot].next.get());
            let listed = slots.map(|slot| ComponentId(old.components.handle(slot)));
            let listed = Vec::from_iter(listed.filter(|&id| self.entity_of(id) == Some(entity)));
            self.put_components_first(entity, &listed);
        }

        self.random = old.random;
        let reset = self.catch_panics(|world| {
            world.time.set_time_scale(old.clocks.scale)?;
            let members = others.into_iter().map(|member| world.reset_member(member));
            members.fold(Ok(()), Result::and).and(world.reset_resources(resources))
        });
        parts.restore(self, RestoreCause::Stop);
        self.emit(WorldRestored {});
        entities.into_iter().for_each(|(_, entity)| self.announce_entity(entity));
        self.announce(&mut components);
        self.catalog.new_requirements = new_requirements;
        self.add_new_requirements();
        reset
    }

    /// Gives each new entity with the slot that it had, parents first. A handle changes only if
    /// something that outlives the game has taken its slot.
    fn rebuild_entities(&mut self, old: &Tables) -> Vec<(u32, Entity)> {
        let (tree, default) = (&old.tree, self.default_scene());
        let scenes = tree.ordered_scenes().map(|scene| (scene, &tree.scenes[scene.0.index]));
        let scenes = Vec::from_iter(scenes.filter(|(_, node)| {
            !node.is_hidden && !node.closing && !old.stack_status.covers(node)
        }));
        let added = scenes.iter().filter(|(scene, _)| *scene != default);
        self.tree
            .scenes
            .reissue(added.clone().map(|(scene, _)| scene.0), SceneNode::new("", false, 0));
        let mut new_scenes = FxHashMap::<u32, Scene>::default();
        for (old, node) in added {
            let scene = self.create_scene(&node.name);
            self.tree.scenes[scene.0.index].persistent = node.persistent;
            new_scenes.insert(old.0.index, scene);
        }
        let new_scene = |index| new_scenes.get(&index).copied().unwrap_or(default);
        self.tree.active_scene = new_scene(tree.active_scene.0.index);

        let roots = scenes.iter().flat_map(|(_, node)| tree.siblings_from(node.first_root));
        let mut slots = Vec::from_iter(roots.flat_map(|root| tree.subtree(root)));
        slots.retain(|&index| !tree.nodes[index].flags.contains(Flags::DESTROYED));
        self.tree.nodes.reissue(slots.iter().map(|&index| tree.entity(index).0), Node::BLANK);
        let mut spawned = FxHashMap::default();
        for &index in &slots {
            let (handle, node) = (tree.entity(index), tree.nodes[index]);
            let parent = node.parent.get().map(|parent| spawned[&parent]);
            let transform = old.transforms[index as usize];
            let entity =
                self.spawn_quietly(tree.name(index), parent, new_scene(node.scene), transform);
            let new = &mut self.tree.nodes[entity.0.index];
            new.flags = node.flags & (Flags::ACTIVE | Flags::ACTIVE_IN_HIERARCHY | Flags::STATIC);
            new.layer = node.layer;
            old.tags.of(handle).iter().for_each(|tag| self.tags.add(entity, tag.clone()));
            self.uids.adopt(entity.into(), old.uids.get(handle.into(), node.serial));
            spawned.insert(index, entity);
        }
        slots.into_iter().map(|index| (index, spawned[&index])).collect()
    }

    /// Puts back the switch and the schema fields of the application or one of its systems.
    fn reset_member(&mut self, (id, old, value): (ComponentId, Record, AnyValue)) -> Result {
        // Anything else is gone, and a loaded game may have another type under the handle.
        if self.record(id).is_none_or(|record| record.kind != old.kind) {
            return Ok(());
        }
        self.set_status(id, Status::DISABLED_BY_FAILURE | Status::DISABLED_BY_GAME, false);
        self.apply_enabled(id, old.status.is_enabled_by_game());
        assign_schema_fields(&**value.value, self.reflect_mut(id)?)
    }
}
