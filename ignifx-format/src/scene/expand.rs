//! Expands instances and applies their overrides. Only prefabs recurse; hierarchies never do.

use rustc_hash::FxHashMap;

use super::file::Entry;
use super::position::{self, Trust};
use super::{
    Action, Applied, Bundle, Component, Entity, Expansion, Instance, Override, Patch, Properties,
    SceneFile, Scope, Target,
};
use crate::json::NodeId;
use crate::{Node, Problems, code};

impl Bundle {
    /// What loading the root file would make. The same bundle always gives the same indices.
    pub fn expand(&self, problems: &mut Problems) -> Expansion<'_> {
        let (entities, components) = (self.root.entities.len(), self.root.components.len());
        let mut expander = Expander {
            bundle: self,
            out: Expansion {
                scopes: Vec::new(),
                entities: Vec::with_capacity(entities),
                components: Vec::with_capacity(components),
                pinned_paths: FxHashMap::default(),
                checks_positions: self.checks_positions,
            },
            children: Lists::default(),
            attached: Lists::default(),
            removed_entities: Vec::with_capacity(entities),
            removed_components: Vec::with_capacity(components),
            problems,
        };
        let roots = expander.scope(&self.root, None);
        expander.finish(roots)
    }
}

/// A list of items for each owner, with no allocation per owner.
#[derive(Default)]
struct Lists {
    /// Each owner's latest item.
    last: Vec<Option<u32>>,
    /// Each item's predecessor.
    previous: Vec<Option<u32>>,
}

impl Lists {
    fn push(&mut self, owner: u32, item: u32) {
        self.last.resize(self.last.len().max(owner as usize + 1), None);
        self.previous.resize(self.previous.len().max(item as usize + 1), None);
        self.previous[item as usize] = self.last[owner as usize].replace(item);
    }

    fn backwards(&self, owner: u32) -> impl Iterator<Item = u32> {
        let last = self.last.get(owner as usize).copied().flatten();
        std::iter::successors(last, |item| self.previous[*item as usize])
    }
}

struct Expander<'a, 'p> {
    bundle: &'a Bundle,
    out: Expansion<'a>,
    children: Lists,
    attached: Lists,
    removed_entities: Vec<bool>,
    removed_components: Vec<bool>,
    problems: &'p mut Problems,
}

impl<'a> Expander<'a, '_> {
    /// Makes one copy of `file`, and gives its roots.
    fn scope(&mut self, file: &'a SceneFile, outer: Option<(u32, u32)>) -> Vec<u32> {
        let scope = self.out.scopes.len() as u32;
        let entities = vec![(None, None); file.entities.len()];
        let components = vec![None; file.components.len()];
        let applied = Vec::new();
        self.out.scopes.push(Scope { file, outer, root: None, applied, entities, components });

        let mut made = Vec::with_capacity(file.entities.len());
        for (index, entry) in (0..).zip(&file.entities) {
            let instance = entry.instance.map(|instance| &file.instances[instance as usize]);
            let (entity, inner) = match instance.and_then(|it| self.instance(scope, index, it)) {
                Some((entity, inner)) => (entity, Some(inner)),
                None => (self.new_entity(scope, index, None), None),
            };
            self.out.scopes[scope as usize].entities[index as usize] = (Some(entity), inner);
            self.out.entities[entity as usize].properties.overlay(&entry.properties, &file.json);
            // After the entry's own properties, which an override of the root beats.
            if let Some((instance, inner)) = instance.zip(inner) {
                self.apply_all(instance, scope, inner, entity);
            }
            for component in entry.components.clone() {
                self.new_component(scope, component, entity);
            }
            made.push(entity);
        }

        let mut roots = Vec::new();
        for (entry, &entity) in file.entities.iter().zip(&made) {
            let known = entry.parent_entry.map(|parent| made[parent as usize]);
            match known.or_else(|| self.parent(scope, file.json.node(entry.parent?))) {
                Some(parent) => self.set_parent(parent, entity),
                None => roots.push(entity),
            }
        }
        for siblings in file.instances.iter().flat_map(|instance| &instance.order) {
            self.reorder(scope, siblings);
        }
        roots
    }

    /// Puts the listed children of one entity first, in that order.
    fn reorder(&mut self, scope: u32, siblings: &[NodeId]) -> Option<()> {
        for name in siblings {
            let uid = self.out.file(scope).json.node(*name);
            self.named(scope, uid, "it has no place in `order`", None);
        }
        let listed = self.out.siblings(scope, siblings);
        let parent = self.out.entities[listed.clone().next()? as usize].parent?;
        let ranks: FxHashMap<u32, usize> = listed.zip(0..).collect();
        let mut children: Vec<u32> = self.children.backwards(parent).collect();
        children.reverse();
        children.sort_by_key(|child| ranks.get(child).copied().unwrap_or(usize::MAX));
        self.children.last[parent as usize] = None;
        children.into_iter().for_each(|child| self.children.push(parent, child));
        Some(())
    }

    fn parent(&mut self, scope: u32, uid: Node<'a>) -> Option<u32> {
        const OUTCOME: &str = "this one is a root";
        let hint = "`parent` takes an entity's `uid`, not its name";
        let parent = self.named(scope, uid, OUTCOME, Some(hint))?;
        if self.removed_entities[parent as usize] {
            let message = format!("an override removes `{}`, so {OUTCOME}", uid.text());
            self.problems.push(uid.error(code::UNRESOLVED, message).warning());
            return None;
        }
        Some(parent)
    }

    /// The entity that a `parent` or an `order` names, or else `None` with a warning.
    fn named(
        &mut self,
        scope: u32,
        uid: Node<'a>,
        outcome: &str,
        hint: Option<&str>,
    ) -> Option<u32> {
        let (text, found) = (uid.text(), self.out.find_entity(scope, uid.text()));
        if found.is_none() {
            let problem = uid
                .error(code::UNRESOLVED, format!("no entity has the uid `{text}`, so {outcome}"));
            let hint = position::hint(text).or(hint.map(str::to_owned));
            self.problems.push(problem.warning().maybe_suggest(hint));
        } else if let Some(warning) = self.out.unchecked_position(scope, None, text) {
            self.report_unchecked(uid, warning);
        }
        found
    }

    fn report_unchecked(&mut self, path: Node<'_>, (why, fix): (String, String)) {
        let problem = path.error(code::STALE_INSTANCE, format!("`{}` {why}", path.text()));
        self.problems.push(problem.warning().suggest(fix));
    }

    fn new_entity(&mut self, scope: u32, entry: u32, prefab_name: Option<&'a str>) -> u32 {
        let (properties, components) = (Properties::NONE, 0..0);
        let entity = Entity { scope, entry, parent: None, prefab_name, properties, components };
        self.out.entities.push(entity);
        self.removed_entities.push(false);
        self.out.entities.len() as u32 - 1
    }

    fn new_component(&mut self, scope: u32, entry: u32, entity: u32) -> u32 {
        let index = self.out.components.len() as u32;
        let enabled = self.out.file(scope).components[entry as usize].enabled;
        self.out.components.push(Component { scope, entry, entity, enabled, patches: Vec::new() });
        self.out.scopes[scope as usize].components[entry as usize] = Some(index);
        self.removed_components.push(false);
        self.attached.push(entity, index);
        index
    }

    fn set_parent(&mut self, parent: u32, child: u32) {
        self.out.entities[child as usize].parent = Some(parent);
        self.children.push(parent, child);
    }

    /// Gives the instance's entity and scope, unless its prefab could not be read.
    fn instance(&mut self, scope: u32, entry: u32, instance: &'a Instance) -> Option<(u32, u32)> {
        let prefab = self.bundle.prefabs.get(&instance.address)?;
        let inner = self.out.scopes.len() as u32;
        let entity = match self.scope(prefab, Some((scope, entry)))[..] {
            [only] => {
                let root = &mut self.out.entities[only as usize];
                self.out.scopes[inner as usize].root = Some(root.entry);
                (root.scope, root.entry) = (scope, entry);
                only
            }
            ref roots => {
                let container = self.new_entity(scope, entry, Some(&prefab.name));
                roots.iter().for_each(|root| self.set_parent(container, *root));
                container
            }
        };
        Some((entity, inner))
    }

    fn apply_all(&mut self, instance: &'a Instance, scope: u32, inner: u32, root: u32) {
        for item in &instance.overrides {
            let path = self.out.file(scope).json.node(item.path_node);
            if path.text().contains('#') {
                self.pin_path(item, scope, inner);
            }
            let applied = self.apply(item, scope, inner, root).map_err(|why| {
                let message =
                    format!("the override is kept but skipped: {why} `{}`", instance.address);
                let problem = path.error(code::STALE_INSTANCE, message).warning();
                problem.maybe_suggest(position::hint(path.text()))
            });
            let applied = self.problems.take(applied).flatten();
            self.out.scopes[inner as usize].applied.push(applied);
        }
    }

    /// Works out how to save a path that has positions, and reports those that cannot be checked.
    fn pin_path(&mut self, item: &Override, scope: u32, inner: u32) {
        let mut path = item.path.clone();
        let mut trust = self.out.pin(scope, inner, &mut path.entity);
        if let Target::Component(uid) | Target::Enabled(uid) | Target::Prop(uid, _) =
            &mut path.target
        {
            let entity = self.entity(item, scope, inner);
            match entity.and_then(|(home, entity)| self.component(entity, scope, home, uid)) {
                Some((index, own)) => {
                    let Component { scope, entry, .. } = self.out.components[index as usize];
                    (*uid, trust) =
                        (self.out.file(scope).component_uid(entry).into(), trust.max(own));
                }
                None => {
                    if self.out.trust(scope, entity.map_or(inner, |it| it.0), uid) == Trust::Stale {
                        uid.push('?');
                    }
                    trust = Trust::Stale;
                }
            }
        }
        if trust == Trust::Unchecked {
            let written = self.out.file(scope).json.node(item.path_node);
            self.report_unchecked(written, position::unchecked(&path.to_string()));
        }
        if scope == 0 && path != item.path {
            self.out.pinned_paths.insert(item.node, path.to_string());
        }
    }

    /// The entity of an override's path, after the scope in which the path finds it.
    fn entity(&self, item: &Override, scope: u32, inner: u32) -> Option<(u32, u32)> {
        let (home, Entry::Entity(entry)) = self.out.follow(scope, inner, &item.path.entity)? else {
            return None;
        };
        let entity = self.out.scopes[home as usize].entities[entry as usize].0?;
        (!self.removed_entities[entity as usize]).then_some((home, entity))
    }

    /// Applies an override written in `scope` to the instance `inner`, whose entity is `root`.
    fn apply(
        &mut self,
        item: &'a Override,
        scope: u32,
        inner: u32,
        root: u32,
    ) -> Result<Option<Applied>, String> {
        let json = &self.out.file(scope).json;
        let missing = || format!("there is no entity `{}` in", item.path.entity.join("/"));
        let (home, entity) = self.entity(item, scope, inner).ok_or_else(missing)?;
        let (uid, keys) = match (&item.path.target, &item.action) {
            (Target::Component(uid) | Target::Enabled(uid), _) => (uid, &[][..]),
            (Target::Prop(uid, keys), _) => (uid, &keys[..]),
            (_, Action::Set(properties)) => {
                self.out.entities[entity as usize].properties.overlay(properties, json);
                return Ok(Some(Applied::Entity(entity)));
            }
            (_, Action::AddComponent(entry)) => {
                return Ok(Some(Applied::Component(self.new_component(scope, *entry, entity))));
            }
            _ if entity == root => return Err("it would remove the only root of".to_owned()),
            _ => {
                self.remove(entity);
                return Ok(None);
            }
        };
        let (index, _) = self
            .component(entity, scope, home, uid)
            .ok_or_else(|| format!("the entity has no component `{uid}` in"))?;
        match item.action {
            Action::Enable(enabled) => self.out.components[index as usize].enabled = enabled,
            Action::Patch(value) => {
                let (value, path) =
                    (value.map(|value| json.node(value)), json.node(item.path_node));
                let schema_version = item.schema_version.unwrap_or_else(|| {
                    self.out.implied_version(&self.out.components[index as usize], inner)
                });
                let (source, instance) = (item, inner);
                let patch = Patch { source, keys, value, schema_version, path, scope, instance };
                self.out.components[index as usize].patches.push(patch);
            }
            _ => self.removed_components[index as usize] = true,
        }
        Ok(Some(Applied::Component(index)))
    }

    /// The root of an instance has components from several files, whose uids may clash. The one
    /// from `home`, the file in which the path found the entity, goes first.
    fn component(&self, entity: u32, scope: u32, home: u32, uid: &str) -> Option<(u32, Trust)> {
        // A position that leads to the entity's only component cannot have moved to another.
        let is_alone = self.attached.backwards(entity).nth(1).is_none();
        let trust = |of| if is_alone { Trust::Reliable } else { self.out.trust(scope, of, uid) };
        let present =
            self.attached.backwards(entity).filter(|at| !self.removed_components[*at as usize]);
        present
            .map(|index| (index, &self.out.components[index as usize]))
            .filter(|(_, it)| self.out.file(it.scope).find(uid) == Some(Entry::Component(it.entry)))
            .min_by_key(|(_, it)| it.scope != home)
            .map(|(index, it)| (index, trust(it.scope)))
            .filter(|(_, trust)| *trust != Trust::Stale)
    }

    fn remove(&mut self, entity: u32) {
        let mut pending = vec![entity];
        while let Some(entity) = pending.pop() {
            if !std::mem::replace(&mut self.removed_entities[entity as usize], true) {
                pending.extend(self.children.backwards(entity));
            }
        }
    }

    /// Puts what is left in depth-first order.
    fn finish(mut self, mut pending: Vec<u32>) -> Expansion<'a> {
        let mut entities = Vec::with_capacity(self.out.entities.len());
        let mut components = Vec::with_capacity(self.out.components.len());
        pending.reverse();
        while let Some(entity) = pending.pop() {
            if self.removed_entities[entity as usize] {
                continue;
            }
            let first = components.len();
            let attached = self.attached.backwards(entity);
            components.extend(attached.filter(|at| !self.removed_components[*at as usize]));
            components[first..].reverse();
            self.out.entities[entity as usize].components = first as u32..components.len() as u32;
            entities.push(entity);
            pending.extend(self.children.backwards(entity));
        }
        let entity_places = places(&entities, self.out.entities.len());
        let component_places = places(&components, self.out.components.len());
        self.report_cycles(&entity_places);

        let mut out = self.out;
        arrange(&mut out.entities, &entities);
        arrange(&mut out.components, &components);
        let entity_place = |old: u32| entity_places[old as usize];
        let component_place = |old: u32| component_places[old as usize];
        for entity in &mut out.entities {
            entity.parent = entity.parent.and_then(entity_place);
        }
        for component in &mut out.components {
            component.entity = entity_place(component.entity).unwrap_or_default();
        }
        for scope in &mut out.scopes {
            scope.entities.iter_mut().for_each(|(slot, _)| *slot = slot.and_then(entity_place));
            scope.components.iter_mut().for_each(|slot| *slot = slot.and_then(component_place));
            for applied in &mut scope.applied {
                *applied = applied.and_then(|applied| match applied {
                    Applied::Entity(old) => entity_place(old).map(Applied::Entity),
                    Applied::Component(old) => component_place(old).map(Applied::Component),
                });
            }
        }
        out
    }

    /// An entity that no root leads to is in a cycle of parents, or beneath one.
    fn report_cycles(&mut self, places: &[Option<u32>]) {
        let mut visited_from = vec![None; places.len()];
        for start in
            (0..places.len()).filter(|it| places[*it].is_none() && !self.removed_entities[*it])
        {
            let mut at = start;
            while visited_from[at].is_none() {
                visited_from[at] = Some(start);
                at = self.out.entities[at].parent.map_or(at, |parent| parent as usize);
            }
            if visited_from[at] == Some(start) {
                let entity = &self.out.entities[at];
                let (file, entry) = (self.out.file(entity.scope), self.out.entity_entry(entity));
                let message =
                    format!("the entity `{}` is its own ancestor", file.entity_uid(entity.entry));
                let node = file.json.node(entry.parent.unwrap_or(entry.node));
                self.problems.push(node.error(code::PARENT_CYCLE, message));
            }
        }
    }
}

/// For each of `count` indices, where it is in `order`.
fn places(order: &[u32], count: usize) -> Vec<Option<u32>> {
    let mut places = vec![None; count];
    (0..).zip(order).for_each(|(place, old)| places[*old as usize] = Some(place));
    places
}

fn arrange<T: Clone>(items: &mut Vec<T>, order: &[u32]) {
    // A saved file is in order already.
    if !order.iter().copied().eq(0..items.len() as u32) {
        *items = order.iter().map(|old| items[*old as usize].clone()).collect();
    }
}
