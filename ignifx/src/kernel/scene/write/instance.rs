//! Writes an instance: its prefab, and how it differs.

use ignifx_format::json::NodeId;
use ignifx_format::scene::{
    Action, Applied, Expansion, Instance, Op, Override, OverridePath, Property, Target, keys,
};
use ignifx_format::{Data, Node, rules};
use rustc_hash::FxHashMap;

use super::comments::carry;
use super::diff::{Change, diff};
use super::writer::SceneWriter;
use crate::scene::state::Origin;
use crate::{Entity, Result};

impl<'w> SceneWriter<'w> {
    pub fn instance(&self, root: Origin<'w>) -> Result<Data> {
        let Some((instance, _)) = self.entry(root) else { return Ok(Data::Null) };
        let (bundle, overrides) = (&root.build.plan.bundle, self.overrides(root)?);
        let node = Some(self.file_node(root, 0, instance.node));
        let values = [
            Some(Data::tagged(rules::ASSET, Data::text(&instance.address))),
            bundle.prefabs.get(&instance.address).map(|prefab| Data::text(prefab.hash())),
            (!overrides.is_empty() || self.commented(node, "overrides").is_some())
                .then_some(Data::List(overrides)),
            Some(self.order(root, instance)).filter(|order| !order.is_empty()).map(Data::List),
        ];
        Ok(self.object(keys::INSTANCE, values, node))
    }

    /// The `order` of an instance: a list of children for each entity whose children a load would
    /// order otherwise. Unresolved names keep their positions.
    fn order(&self, root: Origin<'w>, instance: &Instance) -> Vec<Data> {
        let (world, expansion) = (self.world, self.expansion(root));
        let (mut unresolved, mut recorded) = (Vec::new(), FxHashMap::default());
        for list in &instance.order {
            let names = list.iter().map(|name| expansion.file(0).json.node(*name).text());
            let lost = names.enumerate().filter(|(_, name)| {
                expansion.find_entity(0, name).is_none() && !expansion.is_removed(0, name)
            });
            let as_written = |name: &str| {
                Data::Text(expansion.pinned(0, None, name).unwrap_or_else(|| name.to_owned()))
            };
            let first = expansion.siblings(0, list).next();
            let parent = first.and_then(|it| expansion.entities[it as usize].parent);
            recorded.insert(parent, unresolved.len());
            unresolved.push(Vec::from_iter(lost.map(|(at, name)| (at, as_written(name)))));
        }
        let rank = |child: &Entity| {
            let is_inside = self.is_part_of((*child).into(), root.entity());
            world.file_origin(*child).filter(|_| is_inside).map_or(usize::MAX, |it| it.index)
        };
        let lists = self.inside[&root.entity()].iter().filter_map(|&index| {
            let children = world.children(root.build.handles.entities[index]);
            let children: Vec<Entity> = children.filter(|child| world.is_alive(*child)).collect();
            let recorded = recorded.get(&Some(index as u32)).filter(|_| !children.is_empty());
            let lost = recorded.map(|list| std::mem::take(&mut unresolved[*list]));
            let is_needed = !children.is_sorted_by_key(rank)
                || lost.as_ref().is_some_and(|lost| children.len() + lost.len() > 1);
            let names = children.into_iter().filter_map(|child| self.name(child.into()));
            let mut names = Vec::from_iter(is_needed.then_some(names)?.map(Data::Text));
            for (at, name) in lost.into_iter().flatten() {
                names.insert(at.min(names.len()), name);
            }
            Some(Data::List(names))
        });
        let mut lists = Vec::from_iter(lists);
        let rest = unresolved.into_iter().filter(|lost| !lost.is_empty());
        lists.extend(rest.map(|lost| Data::List(lost.into_iter().map(|(_, name)| name).collect())));
        lists
    }

    fn entry(&self, root: Origin<'_>) -> Option<(&'w Instance, u32)> {
        let expansion = self.expansion(root);
        expansion.instance(&expansion.entities[root.index])
    }

    /// Each override in the file, with what it applied to.
    fn recorded(&self, root: Origin<'_>) -> impl Iterator<Item = (&'w Override, Option<Applied>)> {
        let expansion = self.expansion(root);
        self.entry(root).into_iter().flat_map(|(instance, scope)| {
            instance.overrides.iter().zip(expansion.scopes[scope as usize].applied.iter().copied())
        })
    }

    /// Whether the instance's own entry gives this property of its root, rather than the prefab or
    /// an override.
    pub fn is_set_on_entry(&self, root: Origin<'_>, property: Property) -> bool {
        let expansion = self.expansion(root);
        expansion.entity_entry(&expansion.entities[root.index]).properties.has(property)
            || (!self.is_overridden(root, property) && self.has_changed(root, property))
    }

    /// The value in the instance's own entry, if an override of the root takes precedence. The live
    /// value goes into that override, so this one is written back unchanged.
    pub fn shadowed_value(&self, root: Origin<'_>, property: Property) -> Option<Data> {
        let expansion = self.expansion(root);
        let entry = expansion.entity_entry(&expansion.entities[root.index]);
        if !entry.properties.has(property) || !self.is_overridden(root, property) {
            return None;
        }
        let entry = expansion.file(0).json.node(entry.node);
        let holder = if property.is_channel() { keys::get(entry, "transform")? } else { entry };
        keys::get(holder, property.key()).map(Data::from)
    }

    fn is_overridden(&self, root: Origin<'_>, property: Property) -> bool {
        self.recorded(root).any(|(item, applied)| {
            applied == Some(Applied::Entity(root.index as u32))
                && item.path.target == Target::Property(property)
        })
    }

    fn has_changed(&self, member: Origin<'_>, property: Property) -> bool {
        let (world, entity, planned) =
            (self.world, member.entity(), &member.build.plan.entities[member.index]);
        let transform = world.transform(entity).unwrap_or(&planned.transform);
        match property {
            Property::Name => world.name(entity) != Some(&planned.name),
            Property::Active => world.is_active(entity) != planned.active,
            Property::Static => world.is_static(entity) != planned.is_static,
            Property::Layer => world.layer(entity) != Some(planned.layer),
            Property::Tags => {
                !planned.tags.iter().all(|tag| world.has_tag(entity, tag))
                    || !world.tags(entity).all(|tag| planned.tags.iter().any(|it| it == tag))
            }
            Property::Position => transform.local_position != planned.transform.local_position,
            Property::Rotation => transform.local_rotation != planned.transform.local_rotation,
            Property::Scale => transform.local_scale != planned.transform.local_scale,
        }
    }

    /// Overrides with no target come first, then removals, then the rest by entity. A removal has
    /// no target after the next load, so the next save has the same order.
    pub fn overrides(&self, root: Origin<'w>) -> Result<Vec<Data>> {
        let (expansion, (recorded, first, rest)) = (self.expansion(root), Default::default());
        let mut out = OverrideWriter { scene: self, expansion, root, recorded, first, rest };
        for (item, applied) in self.recorded(root) {
            match applied {
                Some(applied) => out.recorded.entry(applied).or_default().push(item),
                None => out.first.push(out.verbatim(item.node, None)),
            }
        }
        let (handles, entity) = (&root.build.handles, root.entity());
        for &index in &self.source(root).members[&root.index] {
            let member = Origin { index, ..root };
            let parent =
                root.build.plan.entities[index].parent.map(|it| handles.entities[it as usize]);
            if !self.is_part_of(member.entity().into(), entity)
                && parent.is_some_and(|parent| self.is_part_of(parent.into(), entity))
            {
                out.push(Op::Remove, out.path(index, Target::Entity), None, None);
            }
        }
        for &index in &self.inside[&entity] {
            out.member(Origin { index, ..root })?;
        }
        out.first.append(&mut out.rest);
        Ok(out.first)
    }
}

struct OverrideWriter<'o, 'w> {
    scene: &'o SceneWriter<'w>,
    expansion: &'w Expansion<'w>,
    root: Origin<'w>,
    recorded: FxHashMap<Applied, Vec<&'w Override>>,
    first: Vec<Data>,
    rest: Vec<Data>,
}

impl<'w> OverrideWriter<'_, 'w> {
    fn member(&mut self, member: Origin<'w>) -> Result {
        let (scene, is_root) = (self.scene, member.index == self.root.index);
        for property in Property::ALL {
            let target = Target::Property(property);
            let was =
                self.last(Applied::Entity(member.index as u32), |item| item.path.target == target);
            if was.is_some() || (!is_root && scene.has_changed(member, property)) {
                let value = scene.property(member.entity(), property)?;
                self.push(Op::Replace, self.path(member.index, target), Some(value), was);
            }
        }
        for index in member.components() {
            if member.build.plan.components[index].is_inherited {
                self.inherited(member, index)?;
            }
        }
        // What is added to the root is listed in the instance's own entry.
        if !is_root {
            for (index, entry) in scene.own_components(member.entity(), true)? {
                let adds = |item: &Override| matches!(item.action, Action::AddComponent(_));
                let was = index.and_then(|index| self.last(Applied::Component(index as u32), adds));
                self.push(Op::Add, self.path(member.index, Target::Components), Some(entry), was);
            }
        }
        Ok(())
    }

    fn inherited(&mut self, member: Origin<'w>, index: usize) -> Result {
        let (scene, plan) = (self.scene, &member.build.plan);
        let (id, applied) =
            (member.build.handles.components[index], Applied::Component(index as u32));
        let Some(kind) = plan.components[index].kind else {
            let recorded = self.recorded.get(&applied).into_iter().flatten();
            let copies: Vec<Data> =
                recorded.map(|item| self.verbatim(item.node, Some(index))).collect();
            self.rest.extend(copies);
            return Ok(());
        };
        if scene.world.is_destroyed(id) {
            self.push(Op::Remove, self.component_path(index, Target::Component), None, None);
            return Ok(());
        }
        let was = self.last(applied, |item| matches!(item.action, Action::Enable(_)));
        let enabled = scene.world.is_enabled_by_game(id);
        if was.is_some() || enabled != plan.components[index].enabled {
            let path = self.component_path(index, Target::Enabled);
            self.push(Op::Replace, path, Some(Data::Bool(enabled)), was);
        }

        // After a load, the prefab's own references will reach only what is still in the instance.
        let name =
            |subject| scene.name(subject).filter(|_| scene.is_part_of(subject, self.root.entity()));
        let loaded = scene.loaded_props(member, index, &name)?;
        let props = scene.with_preserved(loaded, scene.props(id)?, member, index);
        let extras = plan.extras.get(&(index as u32));
        let (schema, overrides) =
            (scene.world.kinds[kind].info.schema, extras.map_or(&[][..], |it| &it.overrides));
        let skipped = extras.iter().flat_map(|it| &it.skipped).map(|node| Change::Verbatim(*node));
        for change in skipped.chain(diff(schema, &props[0], &props[1], overrides)) {
            self.rest.push(match change {
                Change::Verbatim(node) => self.verbatim(node, Some(index)),
                Change::New { op, keys, value, was, supersedes } => {
                    let (mut value, comments) = (value.cloned(), &scene.comments);
                    if let (Some(value), Some((was, before))) = (&mut value, was)
                        && let Some(written) = keys::get(self.node(was), "value")
                    {
                        carry(&mut comments.borrow_mut(), written, value, before);
                    }
                    let path = self.component_path(index, |uid| Target::Prop(uid, keys));
                    let version = scene.schema_version(id);
                    let mut entry = self.entry(op, &path, version, value, was.map(|it| it.0));
                    for superseded in supersedes {
                        comments.borrow_mut().attach_above(self.node(superseded), &mut entry);
                    }
                    entry
                }
            });
        }
        Ok(())
    }

    fn node(&self, id: NodeId) -> Node<'w> {
        self.expansion.file(0).json.node(id)
    }

    fn last(&self, applied: Applied, test: impl Fn(&Override) -> bool) -> Option<NodeId> {
        self.recorded.get(&applied)?.iter().rfind(|item| test(item)).map(|item| item.node)
    }

    fn path(&self, entity: usize, target: Target) -> OverridePath {
        let expansion = self.expansion;
        let planned = &expansion.entities[entity];
        // A path names the instance's root by the uid of the prefab's root.
        let (scope, entry) = match expansion.instance(planned).filter(|_| planned.scope == 0) {
            Some((_, inner)) => (inner, expansion.scopes[inner as usize].root.unwrap_or_default()),
            None => (planned.scope, planned.entry),
        };
        let entity = expansion.uids(scope, &expansion.file(scope).entity_uid(entry));
        OverridePath { entity, target }
    }

    fn component_path(&self, index: usize, target: impl FnOnce(String) -> Target) -> OverridePath {
        let expansion = self.expansion;
        let component = &expansion.components[index];
        let file = expansion.file(component.scope);
        let target = target(file.component_uid(component.entry).into_owned());
        let Some(owner) = expansion.component_entry(component).owner else {
            return self.path(component.entity as usize, target);
        };
        OverridePath { entity: expansion.uids(component.scope, &file.entity_uid(owner)), target }
    }

    /// Adds an override of anything but a field, in place of the one at `was`.
    fn push(&mut self, op: Op, path: OverridePath, value: Option<Data>, was: Option<NodeId>) {
        let entry = self.entry(op, &path, None, value, was);
        if op == Op::Remove { self.first.push(entry) } else { self.rest.push(entry) }
    }

    /// The schema version that an override of `component` was read as. It is written out, since its
    /// default could change once the instance has a new prefab hash.
    fn version_to_pin(&self, node: NodeId, component: usize) -> Option<Data> {
        let expansion = self.expansion;
        let component = &expansion.components[component];
        // The root file's patches come last, in the order of that file.
        let at = component
            .patches
            .binary_search_by_key(&(true, node), |it| (it.scope == 0, it.source.node));
        let at = at.ok().filter(|_| expansion.component_entry(component).schema_version > 1)?;
        Some(Data::number(component.patches[at].schema_version))
    }

    fn verbatim(&self, id: NodeId, component: Option<usize>) -> Data {
        let node = self.node(id);
        let [op, path, version, value] = keys::OVERRIDE
            .map(|key| Some(self.scene.relink(keys::get(node, key)?.into(), self.root, 0)));
        let path = self.expansion.pinned_paths.get(&id).map(Data::text).or(path);
        let values = [op, path, version.or_else(|| self.version_to_pin(id, component?)), value];
        self.scene.object(keys::OVERRIDE, values, Some(self.scene.file_node(self.root, 0, id)))
    }

    fn entry(
        &self,
        op: Op,
        path: &OverridePath,
        version: Option<Data>,
        value: Option<Data>,
        was: Option<NodeId>,
    ) -> Data {
        let was = was.map(|node| self.scene.file_node(self.root, 0, node));
        let op = (op != Op::Replace || self.scene.commented(was, "op").is_some())
            .then(|| Data::text(op.name()));
        let values = [op, Some(Data::Text(path.to_string())), version, value];
        self.scene.object(keys::OVERRIDE, values, was)
    }
}
