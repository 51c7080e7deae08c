//! Resets live entities and components to their plan.

use std::rc::Rc;

use ignifx_format::scene::Property;

use crate::scene::plan::Plan;
use crate::scene::state::Build;
use crate::{ComponentId, Entity, Result, World};

impl Plan {
    /// The entity at `top` and those of its instance beneath it, parents first.
    fn members_from(&self, top: usize) -> Vec<usize> {
        let is_beneath =
            |it: &usize| self.entities[*it].parent.is_some_and(|up| up as usize >= top);
        let subtree = (top + 1..self.entities.len()).take_while(is_beneath);
        let members =
            subtree.filter(|it| self.entities[*it].instance == self.entities[top].instance);
        std::iter::once(top).chain(members).collect()
    }
}

impl World {
    /// Rebuilds what is missing of the instance from `top` down, and resets the rest.
    pub(super) fn restore_members(&mut self, old: &Build, top: usize) -> Result {
        let (plan, mut handles, members) =
            (&old.plan, old.handles.clone(), old.plan.members_from(top));
        let (existing, missing): (Vec<usize>, Vec<usize>) =
            members.iter().partition(|it| self.is_alive(handles.entities[**it]));
        let components = members.iter().flat_map(|it| plan.inherited(*it));
        let (existing_components, missing_components): (Vec<usize>, Vec<usize>) =
            components.partition(|it| !self.is_destroyed(handles.components[*it]));
        existing.iter().for_each(|index| self.destroy_added(old, *index));
        let chosen = (missing.iter().copied(), missing_components.iter().copied());
        let added = self.build_plan(plan, &mut handles, chosen, (None, self.active_scene()))?;
        self.follow_remade(&old.handles, &handles);
        let build = Rc::new(Build { plan: plan.clone(), handles });
        self.record_origins(&build);
        let Build { handles, .. } = &*build;
        for index in &existing {
            let order: Vec<_> = plan.inherited(*index).map(|it| handles.components[it]).collect();
            self.put_components_first(handles.entities[*index], &order);
        }
        existing_components.iter().try_for_each(|index| self.reset_fields(&build, *index, None))?;
        let made: Vec<Entity> = missing.iter().map(|index| handles.entities[*index]).collect();
        self.announce_build(&made, added);

        // From here on callbacks run, and may destroy any of these.
        let is_root = |index: usize| {
            plan.entities[index].instance.is_some_and(|(root, _)| root as usize == index)
        };
        let parent_of =
            |index: usize| plan.entities[index].parent.map(|it| handles.entities[it as usize]);
        for index in existing {
            let entity = handles.entities[index];
            if !is_root(index) {
                // It stays where it is if its parent is gone, or has since been put beneath it.
                _ = self.set_parent_keep_local(entity, parent_of(index));
            }
            for property in if is_root(index) { &super::FLAGS[..] } else { &Property::ALL } {
                if self.is_alive(entity) {
                    self.reset_property(&build, index, *property)?;
                }
            }
        }
        // Moving each to the front, last first, restores the prefab's order ahead of added
        // children.
        for &index in members[1..].iter().rev() {
            if self.is_alive(handles.entities[index])
                && self.parent(handles.entities[index]) == parent_of(index)
            {
                self.set_sibling_index(handles.entities[index], 0)?;
            }
        }
        for index in existing_components {
            if !self.is_destroyed(handles.components[index]) {
                self.set_enabled(handles.components[index], plan.components[index].enabled)?;
            }
        }
        Ok(())
    }

    /// Destroys the entity's components that its prefab neither lists nor needs.
    fn destroy_added(&mut self, Build { plan, handles }: &Build, entity: usize) {
        let listed = plan.inherited(entity).filter_map(|it| plan.components[it].kind);
        let needed = self.unlisted_requirements(listed.collect());
        let stays = |id: &ComponentId| {
            plan.inherited(entity).any(|it| handles.components[it] == *id)
                || self.record(*id).is_some_and(|record| needed.contains(&record.kind))
        };
        let added: Vec<_> =
            self.component_ids(handles.entities[entity]).filter(|id| !stays(id)).collect();
        added.into_iter().for_each(|id| self.destroy_component(id));
    }

    pub(super) fn reset_property(
        &mut self,
        build: &Build,
        index: usize,
        property: Property,
    ) -> Result {
        let (entity, planned) = (build.handles.entities[index], &build.plan.entities[index]);
        match (property, self.transform_mut(entity)) {
            (Property::Position, Some(it)) => it.local_position = planned.transform.local_position,
            (Property::Rotation, Some(it)) => it.local_rotation = planned.transform.local_rotation,
            (Property::Scale, Some(it)) => it.local_scale = planned.transform.local_scale,
            (Property::Name, _) => self.set_name(entity, &planned.name)?,
            (Property::Active, _) => self.set_active(entity, planned.active)?,
            (Property::Static, _) => self.set_static(entity, planned.is_static)?,
            (Property::Layer, _) => self.set_layer(entity, planned.layer)?,
            (Property::Tags, _) => {
                let tags: Vec<String> = self.tags(entity).map(str::to_owned).collect();
                tags.iter().for_each(|tag| _ = self.remove_tag(entity, tag));
                planned.tags.iter().try_for_each(|tag| self.add_tag(entity, tag))?;
            }
            (_, None) => {}
        }
        Ok(())
    }

    /// Resets one field, or all that are not transient.
    pub(super) fn reset_fields(
        &mut self,
        build: &Build,
        index: usize,
        only: Option<usize>,
    ) -> Result {
        let Some(kind) = build.plan.components[index].kind else { return Ok(()) };
        let mut planned = self.kinds[kind].component_type.make_default();
        build.plan.fill(index, &build.handles, &mut *planned)?;
        let live = self.reflect_mut(build.handles.components[index])?;
        for (field, info) in planned.schema().fields.iter().enumerate() {
            let is_chosen = only.map_or(!info.options.transient, |only| only == field);
            if is_chosen && let Some(value) = planned.field_at(field) {
                live.__assign(field, value)?;
            }
        }
        Ok(())
    }
}
