//! Writes an instance: its prefab, and how it differs.

use ignifx_format::json::NodeId;
use ignifx_format::scene::{
    Action, Applied, Instance, Op, Override, OverridePath, Property, Target, keys,
};
use ignifx_format::{Data, Node, rules};
use rustc_hash::FxHashMap;

use super::comments::carry;
use super::diff::{Change, diff};
use super::object;
use super::outline::Outline;
use crate::scene::state::Origin;
use crate::{Entity, Result};

impl<'w> Outline<'w> {
    pub fn instance(&self, root: Origin<'w>) -> Result<Data> {
        let Some((instance, _)) = self.entry(root) else { return Ok(Data::Null) };
        let (bundle, overrides) = (&root.build.plan.bundle, self.overrides(root)?);
        let node = Some((bundle.root.json.node(instance.node), root, 0));
        let values = [
            Some(Data::tagged(rules::ASSET, Data::text(&instance.address))),
            bundle.prefabs.get(&instance.address).map(|prefab| Data::text(prefab.hash())),
            (!overrides.is_empty() || self.commented(node, "overrides").is_some())
                .then_some(Data::List(overrides)),
            Some(self.order(root, instance)).filter(|order| !order.is_empty()).map(Data::List),
        ];
        Ok(self.with_unknown(object(keys::INSTANCE, values), &keys::INSTANCE, node))
    }

    /// The children of each entity in the instance, wherever a load would not give them that order.
    /// Names that lead nowhere keep their places.
    fn order(&self, root: Origin<'w>, instance: &Instance) -> Vec<Data> {
        let (world, expansion) = (self.world, &self.source(root).expansion);
        let (mut unresolved, mut recorded) = (Vec::new(), FxHashMap::default());
        for list in &instance.order {
            let names = list.iter().map(|name| expansion.file(0).json.node(*name).text());
            let lost = names.enumerate().filter(|(_, name)| {
                expansion.find_entity(0, name).is_none() && !expansion.is_removed(0, name)
            });
            let kept = |name: &str| {
                Data::Text(expansion.pinned(0, None, name).unwrap_or_else(|| name.to_owned()))
            };
            let first = expansion.siblings(0, list).next();
            recorded.insert(
                first.and_then(|it| expansion.entities[it as usize].parent),
                unresolved.len(),
            );
            unresolved.push(Vec::from_iter(lost.map(|(at, name)| (at, kept(name)))));
        }
        let rank = |child: &Entity| {
            let origin = world
                .file_origin(*child)
                .filter(|_| self.is_part_of((*child).into(), root.entity()));
            origin.map_or(usize::MAX, |origin| origin.index)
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
        let expansion = &self.source(root).expansion;
        expansion.instance(&expansion.entities[root.index])
    }

    /// Each override in the file, with what it reached.
    fn recorded(&self, root: Origin<'_>) -> impl Iterator<Item = (&'w Override, Option<Applied>)> {
        let expansion = &self.source(root).expansion;
        self.entry(root).into_iter().flat_map(|(instance, scope)| {
            instance.overrides.iter().zip(expansion.scopes[scope as usize].applied.iter().copied())
        })
    }

    /// Whether the instance's own entry gives this property of its root, rather than the prefab or
    /// an override.
    pub fn is_set_on_entry(&self, root: Origin<'_>, property: Property) -> bool {
        let expansion = &self.source(root).expansion;
        expansion.entity_entry(&expansion.entities[root.index]).properties.has(property)
            || (!self.is_overridden(root, property) && self.has_changed(root, property))
    }

    /// What the instance's own entry says of a property that an override of its root beats. The
    /// live value goes in the override, so this stays as it is.
    pub fn overruled(&self, root: Origin<'_>, property: Property) -> Option<Data> {
        let expansion = &self.source(root).expansion;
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

    /// Those that reach nothing come first, then removals, then the rest by entity. A removal
    /// reaches nothing after the next load, so this order is the same at the next save.
    pub fn overrides(&self, root: Origin<'w>) -> Result<Vec<Data>> {
        let mut writer = OverrideWriter {
            outline: self,
            root,
            recorded: FxHashMap::default(),
            first: Vec::new(),
            rest: Vec::new(),
        };
        for (item, applied) in self.recorded(root) {
            match applied {
                Some(applied) => writer.recorded.entry(applied).or_default().push(item),
                None => writer.first.push(writer.verbatim(item.node, None)),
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
                writer.first.push(writer.fresh(
                    Op::Remove,
                    writer.path(index, Target::Entity),
                    None,
                    None,
                ));
            }
        }
        for &index in &self.inside[&entity] {
            writer.member(Origin { index, ..root })?;
        }
        writer.first.append(&mut writer.rest);
        Ok(writer.first)
    }
}

struct OverrideWriter<'o, 'w> {
    outline: &'o Outline<'w>,
    root: Origin<'w>,
    recorded: FxHashMap<Applied, Vec<&'w Override>>,
    first: Vec<Data>,
    rest: Vec<Data>,
}

impl<'w> OverrideWriter<'_, 'w> {
    fn member(&mut self, member: Origin<'w>) -> Result {
        let (outline, is_root) = (self.outline, member.index == self.root.index);
        for property in Property::ALL {
            let target = Target::Property(property);
            let was =
                self.last(Applied::Entity(member.index as u32), |item| item.path.target == target);
            if was.is_some() || (!is_root && outline.has_changed(member, property)) {
                let value = outline.property(member.entity(), property)?;
                self.rest.push(self.fresh(
                    Op::Replace,
                    self.path(member.index, target),
                    Some(value),
                    was,
                ));
            }
        }
        for index in member.components() {
            if member.build.plan.components[index].is_inherited {
                self.inherited(member, index)?;
            }
        }
        // What is added to the root is listed in the instance's own entry.
        if !is_root {
            for (index, entry) in outline.own_components(member.entity(), true)? {
                let adds = |item: &Override| matches!(item.action, Action::AddComponent(_));
                let was = index.and_then(|index| self.last(Applied::Component(index as u32), adds));
                self.rest.push(self.fresh(
                    Op::Add,
                    self.path(member.index, Target::Components),
                    Some(entry),
                    was,
                ));
            }
        }
        Ok(())
    }

    fn inherited(&mut self, member: Origin<'w>, index: usize) -> Result {
        let (outline, plan) = (self.outline, &member.build.plan);
        let (id, applied) =
            (member.build.handles.components[index], Applied::Component(index as u32));
        let Some(kind) = plan.components[index].kind else {
            let recorded = self.recorded.get(&applied).into_iter().flatten();
            let copies: Vec<Data> =
                recorded.map(|item| self.verbatim(item.node, Some(index))).collect();
            self.rest.extend(copies);
            return Ok(());
        };
        if outline.world.is_destroyed(id) {
            self.first.push(self.fresh(
                Op::Remove,
                self.component_path(index, Target::Component),
                None,
                None,
            ));
            return Ok(());
        }
        let was = self.last(applied, |item| matches!(item.action, Action::Enable(_)));
        let enabled = outline.world.is_enabled_by_game(id);
        if was.is_some() || enabled != plan.components[index].enabled {
            let path = self.component_path(index, Target::Enabled);
            self.rest.push(self.fresh(Op::Replace, path, Some(Data::Bool(enabled)), was));
        }

        // After a load, the prefab's own references will reach only what is still in the instance.
        let name = |subject| {
            outline.name(subject).filter(|_| outline.is_part_of(subject, self.root.entity()))
        };
        let loaded = outline.loaded_props(member, index, &name)?;
        let props = outline.with_kept(loaded, outline.props(id)?, member, index);
        let notes = plan.notes.get(&(index as u32));
        let (schema, pins) =
            (outline.world.kinds[kind].info.schema, notes.map_or(&[][..], |it| &it.pins));
        let skipped = notes.iter().flat_map(|it| &it.skipped).map(|node| Change::Verbatim(*node));
        for change in skipped.chain(diff(schema, &props[0], &props[1], pins)) {
            self.rest.push(match change {
                Change::Verbatim(node) => self.verbatim(node, Some(index)),
                Change::Fresh { op, keys, value, was, covers } => {
                    let (mut value, comments) = (value.cloned(), &outline.comments);
                    if let (Some(value), Some((was, reading))) = (&mut value, was)
                        && let Some(written) = keys::get(self.node(was), "value")
                    {
                        carry(&mut comments.borrow_mut(), written, value, reading);
                    }
                    let path = self.component_path(index, |uid| Target::Prop(uid, keys));
                    let version = outline.schema_version(id);
                    let mut entry = self.entry(op, &path, version, value, was.map(|it| it.0));
                    for covered in covers {
                        comments.borrow_mut().attach_above(self.node(covered), &mut entry);
                    }
                    entry
                }
            });
        }
        Ok(())
    }

    fn node(&self, id: NodeId) -> Node<'w> {
        self.root.build.plan.bundle.root.json.node(id)
    }

    fn last(&self, applied: Applied, test: impl Fn(&Override) -> bool) -> Option<NodeId> {
        self.recorded.get(&applied)?.iter().rfind(|item| test(item)).map(|item| item.node)
    }

    fn path(&self, entity: usize, target: Target) -> OverridePath {
        let expansion = &self.outline.source(self.root).expansion;
        let planned = &expansion.entities[entity];
        // The instance's entity is known in the prefab as the root that it has become.
        let (scope, entry) = match expansion.instance(planned).filter(|_| planned.scope == 0) {
            Some((_, inner)) => (inner, expansion.scopes[inner as usize].root.unwrap_or_default()),
            None => (planned.scope, planned.entry),
        };
        OverridePath {
            entity: expansion.uids(scope, &expansion.file(scope).entity_uid(entry)),
            target,
        }
    }

    fn component_path(&self, index: usize, target: impl FnOnce(String) -> Target) -> OverridePath {
        let expansion = &self.outline.source(self.root).expansion;
        let component = &expansion.components[index];
        let file = expansion.file(component.scope);
        let target = target(file.component_uid(component.entry).into_owned());
        match expansion.component_entry(component).owner {
            Some(owner) => OverridePath {
                entity: expansion.uids(component.scope, &file.entity_uid(owner)),
                target,
            },
            None => self.path(component.entity as usize, target),
        }
    }

    fn fresh(&self, op: Op, path: OverridePath, value: Option<Data>, was: Option<NodeId>) -> Data {
        self.entry(op, &path, None, value, was)
    }

    /// The version that an override of `component` was read as, where leaving it out could come to
    /// mean another once the instance has a new hash.
    fn version_to_pin(&self, node: NodeId, component: usize) -> Option<Data> {
        let expansion = &self.outline.source(self.root).expansion;
        let component = &expansion.components[component];
        // The root file's come last, in its order.
        let at = component
            .patches
            .binary_search_by_key(&(true, node), |it| (it.scope == 0, it.source.node));
        let at = at.ok().filter(|_| expansion.component_entry(component).schema_version > 1)?;
        Some(Data::number(component.patches[at].schema_version))
    }

    fn verbatim(&self, id: NodeId, component: Option<usize>) -> Data {
        let (node, expansion) = (self.node(id), &self.outline.source(self.root).expansion);
        let [op, path, version, value] = keys::OVERRIDE
            .map(|key| Some(self.outline.relink(keys::get(node, key)?.into(), self.root, 0)));
        let path = expansion.pinned_paths.get(&id).map(Data::text).or(path);
        let values = [op, path, version.or_else(|| self.version_to_pin(id, component?)), value];
        self.outline.with_unknown(
            object(keys::OVERRIDE, values),
            &keys::OVERRIDE,
            Some((node, self.root, 0)),
        )
    }

    fn entry(
        &self,
        op: Op,
        path: &OverridePath,
        version: Option<Data>,
        value: Option<Data>,
        was: Option<NodeId>,
    ) -> Data {
        let was = was.map(|node| (self.node(node), self.root, 0));
        let op = (op != Op::Replace || self.outline.commented(was, "op").is_some())
            .then(|| Data::text(op.name()));
        let members =
            object(keys::OVERRIDE, [op, Some(Data::Text(path.to_string())), version, value]);
        self.outline.with_unknown(members, &keys::OVERRIDE, was)
    }
}
