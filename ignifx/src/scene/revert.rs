//! Taking overrides back.
//!
//! The overrides are struck out of the file that the instance came from, in memory. Compiling that
//! again says what the prefab alone gives, and the live objects are then brought into line.

use std::rc::Rc;

use ignifx_format::json::NodeId;
use ignifx_format::rules::same_name;
use ignifx_format::scene::{
    Action, Applied, Bundle, Expansion, Override, Property, SceneFile, Target, keys,
};
use ignifx_format::{Data, Problems};
use rustc_hash::{FxHashMap, FxHashSet};

use super::plan::Plan;
use super::source::verdict;
use super::state::Build;
use super::{read, rules};
use crate::assets::AnyAsset;
use crate::{AsEntity, Code, ComponentId, Entity, Error, Result, World};

/// The root file's entry for an instance, and what is to be struck out of it.
struct Strike {
    entry: usize,
    overrides: FxHashSet<NodeId>,
    properties: Vec<Property>,
}

/// An instance whose overrides have been struck out.
struct Reverted {
    build: Rc<Build>,
    /// The entity that was asked about, in the new plan.
    index: usize,
    _assets: Vec<AnyAsset>,
}

impl World {
    /// Gives one property of an entity its prefab's value, and ends any override of it.
    ///
    /// # Errors
    /// IGX-2307 if the entity does not come from a prefab; IGX-0101 if it is destroyed, or if this
    /// would change `static` after waking.
    pub fn revert_property(&mut self, entity: impl AsEntity, property: Property) -> Result {
        let entity = self.living(entity)?;
        let Reverted { build, index, .. } =
            self.strike_overrides(entity, &[property], |_, index, item, applied| {
                applied == Some(Applied::Entity(index as u32))
                    && item.path.target == Target::Property(property)
            })?;
        self.reset_property(&build, index, property)
    }

    /// Gives one field its prefab's value, and ends any override of it or of a part of it.
    ///
    /// # Errors
    /// IGX-0607 if there is no such field, and otherwise as
    /// [`revert_component`](Self::revert_component).
    pub fn revert_field(&mut self, component: impl Into<ComponentId>, field: &str) -> Result {
        let id = component.into();
        let schema = self.reflect(id)?.schema();
        let Some(field) = rules::find_field(schema, field) else {
            return Err(Error::new(
                Code::UNKNOWN_FIELD,
                format!("`{}` has no field `{field}`", schema.name),
            ));
        };
        let is_about_field = |item: &Override| matches!(&item.path.target, Target::Prop(_, keys) if rules::find_field(schema, &keys[0]) == Some(field));
        let (reverted, index) = self.strike_component(id, is_about_field)?;
        self.reset_fields(&reverted.build, index, Some(field))
    }

    /// Gives a component its prefab's fields and `enabled`, and ends every override of them.
    ///
    /// # Errors
    /// IGX-2307 if the component does not come from a prefab; IGX-0101 if it is destroyed; IGX-2002
    /// if it is running.
    pub fn revert_component(&mut self, component: impl Into<ComponentId>) -> Result {
        let id = component.into();
        self.reflect(id)?;
        let (reverted, index) = self.strike_component(id, |_| true)?;
        self.reset_fields(&reverted.build, index, None)?;
        self.set_enabled(id, reverted.build.plan.components[index].enabled)
    }

    /// Makes an entity of an instance, and all of the instance beneath it, as the prefab has them:
    /// what was removed comes back, and components that were added are destroyed. Children that
    /// were added stay, and so do the name and transform of the instance's root.
    ///
    /// # Errors
    /// IGX-2307 if the entity does not come from a prefab; IGX-0101 if it is destroyed; IGX-2002 if
    /// one of the scripts concerned is running.
    pub fn revert_entity(&mut self, entity: impl AsEntity) -> Result {
        let entity = self.living(entity)?;
        let is_root = self.instance_root(entity)? == entity;
        for below in std::iter::once(entity).chain(self.descendants(entity)) {
            self.component_ids(below).try_for_each(|id| self.reflect(id).map(drop))?;
        }
        let flags = [Property::Active, Property::Static, Property::Layer, Property::Tags];
        let reverted = self.strike_overrides(entity, &flags, |expansion, index, item, _| {
            is_root || lies_beneath(expansion, index, item)
        })?;
        let (build, plan) = (&reverted.build, &reverted.build.plan);
        let instance = plan.entities[reverted.index].instance;
        let subtree = (reverted.index + 1..plan.entities.len()).take_while(|it| {
            plan.entities[*it].parent.is_some_and(|parent| parent as usize >= reverted.index)
        });
        let members = subtree.filter(|it| plan.entities[*it].instance == instance);
        let members: Vec<usize> = std::iter::once(reverted.index).chain(members).collect();
        self.restore_members(build, &members, |index, property| {
            !is_root || index != reverted.index || flags.contains(&property)
        })
    }

    pub(super) fn instance_root(&self, entity: Entity) -> Result<Entity> {
        self.prefab_of(entity).map(|link| link.root).ok_or_else(|| {
            let name = self.name(entity).unwrap_or_default();
            Error::new(Code::NOT_AN_INSTANCE, format!("{name:?} does not come from a prefab"))
        })
    }

    /// Also gives the component's index in the new plan.
    fn strike_component(
        &mut self,
        id: ComponentId,
        test: impl Fn(&Override) -> bool,
    ) -> Result<(Reverted, usize)> {
        let place = |world: &World| {
            let origin = world.file_origin(world.entity_of(id)?)?;
            let inherited = |index: &usize| origin.build.plan.components[*index].is_inherited;
            let index = origin
                .components()
                .filter(inherited)
                .find(|it| origin.build.handles.components[*it] == id)?;
            Some((origin.entity(), index))
        };
        let describe = |world: &World| {
            Error::new(
                Code::NOT_AN_INSTANCE,
                format!("{} does not come from a prefab", world.describe(id)),
            )
        };
        let (entity, index) = place(self).ok_or_else(|| describe(self))?;
        let reverted =
            self.strike_overrides(self.living(entity)?, &[], |_, _, item, applied| {
                applied == Some(Applied::Component(index as u32)) && test(item)
            })?;
        Ok((reverted, place(self).ok_or_else(|| describe(self))?.1))
    }

    /// Drops the overrides of the entity's instance that pass `test`, and if it is the root, the
    /// `properties` that its entry gives. `test` is told the entity's index in the expansion.
    fn strike_overrides(
        &mut self,
        entity: Entity,
        properties: &[Property],
        test: impl Fn(&Expansion<'_>, usize, &Override, Option<Applied>) -> bool,
    ) -> Result<Reverted> {
        let is_root = self.instance_root(entity)? == entity;
        let gone = || Error::new(Code::NOT_AN_INSTANCE, "the instance's file is no longer at hand");
        let (old, index) =
            self.file_origin(entity).map(|it| (it.build.clone(), it.index)).ok_or_else(gone)?;
        let expansion = old.plan.bundle.expand(&mut Problems::default());
        let root =
            &expansion.entities[old.plan.entities[index].instance.ok_or_else(gone)?.0 as usize];
        let (instance, scope) = expansion.instance(root).ok_or_else(gone)?;
        let recorded = instance.overrides.iter().zip(&expansion.scopes[scope as usize].applied);
        // An added component is written from the live one, and its entry keeps the others' numbers.
        let struck = recorded.filter(|(item, applied)| {
            !matches!(item.action, Action::AddComponent(_))
                && test(&expansion, index, item, **applied)
        });
        let given =
            |property: &Property| is_root && expansion.entity_entry(root).properties.has(*property);
        let strike = Strike {
            entry: root.entry as usize,
            overrides: struck.map(|(item, _)| item.node).collect(),
            properties: properties.iter().copied().filter(given).collect(),
        };
        if strike.overrides.is_empty() && strike.properties.is_empty() && old.plan.has_its_assets()
        {
            return Ok(Reverted { build: old.clone(), index, _assets: Vec::new() });
        }

        let mut problems = Problems::default();
        let compiled = strike
            .apply(&old.plan.bundle, &mut problems)
            .map(|it| read::compile(self, &it, true, &mut problems));
        let ((plan, assets), _) = verdict(compiled, problems)?;
        let build = Rc::new(self.carry_over(&old, &expansion, plan));
        self.scene_state_mut().remember(&build);
        let index = self.file_origin(entity).ok_or_else(gone)?.index;
        Ok(Reverted { build, index, _assets: assets })
    }

    /// Gives the new plan the handles of the old, matching them by their entries in the files.
    fn carry_over(&self, old: &Build, before: &Expansion<'_>, plan: Plan) -> Build {
        let (mut handles, after) =
            (plan.no_handles(), plan.bundle.expand(&mut Problems::default()));
        let entities =
            before.entities.iter().map(|it| (it.scope, it.entry)).zip(&old.handles.entities);
        let entities: FxHashMap<_, _> =
            entities.filter(|(_, it)| self.name(**it).is_some()).collect();
        for (entity, handle) in after.entities.iter().zip(&mut handles.entities) {
            *handle = entities.get(&(entity.scope, entity.entry)).map_or(*handle, |it| **it);
        }
        let components = before.components.iter().map(|it| (it.scope, it.entry));
        let components: FxHashMap<_, _> = components.zip(&old.handles.components).collect();
        for (component, handle) in after.components.iter().zip(&mut handles.components) {
            *handle =
                components.get(&(component.scope, component.entry)).map_or(*handle, |it| **it);
        }
        drop(after);
        Build { plan: Rc::new(plan), handles }
    }

    /// Rebuilds what is missing of `members`, and resets the rest.
    fn restore_members(
        &mut self,
        old: &Build,
        members: &[usize],
        resets: impl Fn(usize, Property) -> bool,
    ) -> Result {
        let (plan, mut handles) = (&old.plan, old.handles.clone());
        let inherited = |entity: &usize| {
            let range = &plan.entities[*entity].components;
            (range.start as usize..range.end as usize)
                .filter(|it| plan.components[*it].is_inherited)
        };
        let (kept, missing): (Vec<usize>, Vec<usize>) =
            members.iter().partition(|it| self.is_alive(handles.entities[**it]));
        let (kept_components, missing_components): (Vec<usize>, Vec<usize>) = members
            .iter()
            .flat_map(inherited)
            .partition(|it| !self.is_destroyed(handles.components[*it]));
        for index in &kept {
            let theirs: Vec<ComponentId> =
                inherited(index).map(|it| handles.components[it]).collect();
            let is_required = |world: &World, id: ComponentId| {
                let mut kinds = inherited(index).filter_map(|it| plan.components[it].kind);
                let kind = world.record(id).map(|record| record.kind);
                !kinds.clone().any(|it| Some(it) == kind)
                    && kinds
                        .any(|it| kind.is_some_and(|kind| world.kinds[it].requires.contains(&kind)))
            };
            let others =
                self.component_ids(handles.entities[*index]).filter(|id| !theirs.contains(id));
            let added: Vec<ComponentId> = others.filter(|id| !is_required(self, *id)).collect();
            added.into_iter().for_each(|id| self.destroy_component(id));
        }
        let chosen = (missing.iter().copied(), missing_components.iter().copied());
        let added = self.build_plan(plan, &mut handles, chosen, (None, self.active_scene()))?;
        for handle in handles.entities.iter_mut().filter(|it| self.name(**it).is_none()) {
            *handle = Entity(crate::handle::Handle::DANGLING);
        }
        let build = Rc::new(Build { plan: plan.clone(), handles });
        self.scene_state_mut().remember(&build);

        kept_components.iter().try_for_each(|index| self.reset_fields(&build, *index, None))?;
        let made: Vec<Entity> =
            missing.iter().map(|index| build.handles.entities[*index]).collect();
        self.announce_build(&made, added);
        // From here on callbacks run, and may destroy any of these.
        for index in kept {
            let (entity, parent) = (build.handles.entities[index], plan.entities[index].parent);
            if index != members[0] && self.is_alive(entity) {
                self.set_parent_keep_local(
                    entity,
                    parent.map(|it| build.handles.entities[it as usize]),
                )?;
            }
            for property in Property::ALL.into_iter().filter(|it| resets(index, *it)) {
                if self.is_alive(entity) {
                    self.reset_property(&build, index, property)?;
                }
            }
        }
        for index in kept_components {
            if !self.is_destroyed(build.handles.components[index]) {
                self.set_enabled(build.handles.components[index], plan.components[index].enabled)?;
            }
        }
        Ok(())
    }

    fn reset_property(&mut self, build: &Build, index: usize, property: Property) -> Result {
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
    fn reset_fields(&mut self, build: &Build, index: usize, only: Option<usize>) -> Result {
        let Some(kind) = build.plan.components[index].kind else { return Ok(()) };
        let mut planned = self.kinds[kind].component_type.make_default();
        build.plan.fill(index, &build.handles, &mut *planned)?;
        let live = self.reflect_mut(build.handles.components[index])?;
        for (field, info) in planned.schema().fields.iter().enumerate() {
            if let Some(value) = planned
                .field_at(field)
                .filter(|_| only.map_or(!info.options.transient, |it| it == field))
            {
                live.__assign(field, value)?;
            }
        }
        Ok(())
    }
}

/// Whether the override is about the entity at `index`, or about something beneath it.
fn lies_beneath(expansion: &Expansion<'_>, index: usize, item: &Override) -> bool {
    let mut lineage =
        std::iter::successors(Some(index as u32), |it| expansion.entities[*it as usize].parent);
    let root =
        lineage.find_map(|it| Some(&expansion.entities[it as usize]).filter(|it| it.scope == 0));
    let scope = root.and_then(|root| expansion.instance(root)).map(|(_, scope)| scope);
    let nearest = scope.and_then(|scope| expansion.entity_at_or_above(scope, &item.path.entity));
    std::iter::successors(nearest, |it| expansion.entities[*it as usize].parent)
        .any(|it| it as usize == index)
}

impl Strike {
    /// The bundle, with a root file that lacks what is struck out.
    fn apply(&self, bundle: &Bundle, problems: &mut Problems) -> Option<Bundle> {
        fn member<'d>(object: &'d mut Data, key: &str) -> Option<&'d mut Data> {
            let Data::Object(members) = object else { return None };
            members.iter_mut().find(|(name, _)| same_name(name, key)).map(|(_, value)| value)
        }
        let (json, entry) = (&bundle.root.json, &bundle.root.entities[self.entry]);
        let mut file = Data::from(json.root());
        let entity = member(&mut file, "entities")?.at_mut(&[self.entry.to_string()])?;
        for property in &self.properties {
            let owner =
                if property.is_channel() { member(entity, "transform")? } else { &mut *entity };
            *member(owner, property.key())? = Data::Null;
        }
        let instance = json.node(bundle.root.instances[entry.instance? as usize].node);
        if let Some(items) = keys::get(instance, "overrides").and_then(|list| list.items()) {
            let left = items.filter(|item| !self.overrides.contains(&item.id()));
            *member(member(entity, "instance")?, "overrides")? =
                Data::List(left.map(Data::from).collect());
        }
        let root = SceneFile::from_json(file.to_json(json.source().name(), problems)?, problems)?;
        Some(Bundle { root: root.into(), prefabs: bundle.prefabs.clone() })
    }
}
