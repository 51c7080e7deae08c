//! A scene with its instances expanded: what a load would make.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::file::Entry;
use super::path::{escape, unescape};
use super::position::{self, Trust};
use super::{ComponentEntry, EntityEntry, Instance, Op, Override, Properties, SceneFile};
use crate::Node;
use crate::json::NodeId;

/// Entities and components, with every override applied except those to fields, which need the
/// component's type and so are listed as [`Patch`]es.
pub struct Expansion<'a> {
    /// The outermost file, then one for each instance.
    pub scopes: Vec<Scope<'a>>,
    /// Depth first, siblings in order.
    pub entities: Vec<Entity<'a>>,
    /// By entity, then in each entity's order.
    pub components: Vec<Component<'a>>,
    /// How to save those of the root file's override paths that have positions, by override.
    pub pinned_paths: FxHashMap<NodeId, String>,
    pub(super) checks_positions: bool,
}

/// One copy of one file. Its uids name the entities and components of that copy.
pub struct Scope<'a> {
    /// The file.
    pub file: &'a SceneFile,
    /// The scope that holds the instance, and the instance's entity entry there.
    pub outer: Option<(u32, u32)>,
    /// The entry of the only root, if the instance's entity has become that root.
    pub root: Option<u32>,
    /// For each override of the instance, what it reached.
    pub applied: Vec<Option<Applied>>,
    /// For each entity entry: what it became, and the scope of its instance.
    pub entities: Vec<(Option<u32>, Option<u32>)>,
    /// For each component entry: what it became.
    pub(super) components: Vec<Option<u32>>,
}

/// What an override reached, if that is still there once all of them have been applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Applied {
    /// A property of this entity.
    Entity(u32),
    /// This component: its flag, a field, or the whole of it if it was added.
    Component(u32),
}

/// An entity that a load would make.
#[derive(Clone)]
pub struct Entity<'a> {
    /// The outermost scope with an entry for it. The root of an instance has one further in too.
    pub scope: u32,
    /// That entry.
    pub entry: u32,
    /// An earlier entity.
    pub parent: Option<u32>,
    /// The name of the prefab whose roots it holds.
    pub(super) prefab_name: Option<&'a str>,
    /// What the files say of it.
    pub properties: Properties<Node<'a>>,
    /// Its part of [`Expansion::components`].
    pub components: Range<u32>,
}

impl<'a> Entity<'a> {
    /// Its name: the one given, or else that of the prefab whose roots it holds.
    #[inline]
    pub fn name(&self) -> &'a str {
        self.properties.name.map(Node::text).or(self.prefab_name).unwrap_or("Entity")
    }
}

/// A component that a load would make.
#[derive(Clone)]
pub struct Component<'a> {
    /// The scope that declares it, in which its `props` resolve their references.
    pub scope: u32,
    /// Its entry there.
    pub entry: u32,
    /// The entity that it is on.
    pub entity: u32,
    /// Whether it starts enabled.
    pub enabled: bool,
    /// Overrides of its fields, to apply in order.
    pub patches: Vec<Patch<'a>>,
}

/// An override of one field, or of part of one.
#[derive(Clone, Copy)]
pub struct Patch<'a> {
    /// The override.
    pub source: &'a Override,
    /// The field's name, then keys or indices within it.
    pub keys: &'a [String],
    /// The value, unless the operation is [`Op::Remove`].
    pub value: Option<Node<'a>>,
    /// The version of the component's type that it was written for.
    pub schema_version: u32,
    /// The path, for messages.
    pub path: Node<'a>,
    /// The scope that it is written in, where its references resolve.
    pub scope: u32,
    /// The scope of its instance, where they resolve failing that.
    pub instance: u32,
}

impl Patch<'_> {
    /// What it does.
    pub fn op(&self) -> Op {
        self.source.op
    }
}

impl<'a> Expansion<'a> {
    /// The file of a scope.
    #[inline]
    pub fn file(&self, scope: u32) -> &'a SceneFile {
        self.scopes[scope as usize].file
    }

    /// An entity's outermost entry.
    #[inline]
    pub fn entity_entry(&self, entity: &Entity<'_>) -> &'a EntityEntry {
        &self.file(entity.scope).entities[entity.entry as usize]
    }

    /// A component's entry.
    #[inline]
    pub fn component_entry(&self, component: &Component<'_>) -> &'a ComponentEntry {
        &self.file(component.scope).components[component.entry as usize]
    }

    /// A component's `type`.
    #[inline]
    pub fn type_node(&self, component: &Component<'_>) -> Node<'a> {
        self.file(component.scope).json.node(self.component_entry(component).type_id)
    }

    /// The `instance` of an entity's outermost entry, and the scope that it made.
    pub fn instance(&self, entity: &Entity<'_>) -> Option<(&'a Instance, u32)> {
        let inner = self.scopes[entity.scope as usize].entities[entity.entry as usize].1?;
        let instance = self.entity_entry(entity).instance?;
        Some((&self.file(entity.scope).instances[instance as usize], inner))
    }

    /// The version of `component`'s type that an override of the instance `inner` was written for,
    /// if it gives none. A save gives every version but 1, so where the prefab may have been saved
    /// by a newer build since, 1 is what is meant.
    pub(super) fn implied_version(&self, component: &Component<'_>, inner: u32) -> u32 {
        let version = self.component_entry(component).schema_version;
        let may_have_changed = |scope| self.is_as_saved(scope) != Some(true);
        let mut prefabs = self.outwards(component.scope).take_while(|it| *it >= inner);
        if version > 1 && self.is_as_saved(inner).is_some() && prefabs.any(may_have_changed) {
            1
        } else {
            version
        }
    }

    /// Whether the prefab of `scope` has the `hash` that its instance gives, if that gives one.
    pub(super) fn is_as_saved(&self, scope: u32) -> Option<bool> {
        let (outer, entry) = self.scopes[scope as usize].outer?;
        let file = self.file(outer);
        let instance = &file.instances[file.entities[entry as usize].instance? as usize];
        Some(file.json.node(instance.hash?).text().eq_ignore_ascii_case(self.file(scope).hash()))
    }

    /// `scope`, and then each that it lies within.
    pub(super) fn outwards(&self, scope: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(scope), |scope| Some(self.scopes[*scope as usize].outer?.0))
    }

    /// The entity that a reference written in `scope` names: a uid, or a path into instances.
    pub fn find_entity(&self, scope: u32, reference: &str) -> Option<u32> {
        self.made(self.find(scope, scope, reference)?, true)
    }

    /// The component that a reference written in `scope` names.
    pub fn find_component(&self, scope: u32, reference: &str) -> Option<u32> {
        self.made(self.find(scope, scope, reference)?, false)
    }

    fn made(&self, (scope, entry): (u32, Entry), wants_entity: bool) -> Option<u32> {
        let scope = &self.scopes[scope as usize];
        match (entry, wants_entity) {
            (Entry::Entity(at), true) => scope.entities[at as usize].0,
            (Entry::Component(at), false) => scope.components[at as usize],
            _ => None,
        }
    }

    /// The entity or component that a field's reference names in `scope`, or failing that in
    /// `instance`; `None` if an override has removed it. An error is what is wrong, and a hint.
    #[inline]
    pub fn resolve(
        &self,
        scope: u32,
        instance: Option<u32>,
        reference: &str,
        wants_entity: bool,
    ) -> Result<Option<u32>, (String, Option<String>)> {
        let find = |start, entity| self.made(self.find(scope, start, reference)?, entity);
        let found = find(scope, wants_entity).or_else(|| find(instance?, wants_entity));
        if found.is_some() || self.is_removed(scope, reference) {
            return Ok(found);
        }
        let (wanted, other) =
            if wants_entity { ("entity", "a component") } else { ("component", "an entity") };
        let hint = find(scope, !wants_entity).map(|_| format!("that is the uid of {other}"));
        let hint = hint.or_else(|| position::hint(reference));
        Err((format!("no {wanted} has the uid `{reference}`"), hint))
    }

    /// The entities that one list of an instance's `order` names.
    pub fn siblings(&self, scope: u32, list: &[NodeId]) -> impl Iterator<Item = u32> + Clone {
        let json = &self.file(scope).json;
        list.iter().filter_map(move |name| self.find_entity(scope, json.node(*name).text()))
    }

    /// Whether a reference written in `scope` names an entry that an override has removed.
    pub fn is_removed(&self, scope: u32, reference: &str) -> bool {
        self.find(scope, scope, reference).is_some()
            && self.find_entity(scope, reference).is_none()
            && self.find_component(scope, reference).is_none()
    }

    /// The entity that the uids of an override's path lead to in the instance `scope`, which is in
    /// the root file. For one that was removed, its nearest ancestor that was not.
    pub fn entity_at_or_above(&self, scope: u32, uids: &[String]) -> Option<u32> {
        let mut at = self.follow(0, scope, uids)?;
        // Bounded, since a cycle of parents among removed entities is never reported.
        for _ in 0..crate::limits::ENTITIES {
            let (scope, Entry::Entity(entry)) = at else { return None };
            let Scope { file, outer, entities, .. } = &self.scopes[scope as usize];
            if let Some(entity) = entities[entry as usize].0 {
                return Some(entity);
            }
            let parent = file.entities[entry as usize].parent.map(|it| file.json.node(it).text());
            let holder = outer.map(|(scope, entry)| (scope, Entry::Entity(entry)));
            at = parent.and_then(|parent| self.find(scope, scope, parent)).or(holder)?;
        }
        None
    }

    /// How a file refers to `uid` of `scope`, given what it calls the outermost instance.
    pub fn reference(&self, instance: &str, scope: u32, uid: &str) -> String {
        let inner = self.uids(scope, uid);
        let uids = std::iter::once(instance).chain(inner.iter().map(String::as_str));
        uids.map(escape).collect::<Vec<_>>().join("/")
    }

    /// The uids that lead from the outermost instance to `uid` of `scope`.
    pub fn uids(&self, mut scope: u32, uid: &str) -> Vec<String> {
        let mut uids = vec![uid.to_owned()];
        while let Some((outer @ 1.., entry)) = self.scopes[scope as usize].outer {
            uids.push(self.file(outer).entity_uid(entry).into_owned());
            scope = outer;
        }
        uids.reverse();
        uids
    }

    /// What a reference that is written in `home` leads to from `scope`.
    fn find(&self, home: u32, scope: u32, reference: &str) -> Option<(u32, Entry)> {
        // A uid may itself contain a slash.
        let whole = self.entry(home, scope, reference);
        whole.or_else(|| self.follow(home, scope, reference.split('/').map(unescape)))
    }

    pub(super) fn entry(&self, home: u32, scope: u32, uid: &str) -> Option<(u32, Entry)> {
        let entry = self.file(scope).find(uid)?;
        (self.trust(home, scope, uid) != Trust::Stale).then_some((scope, entry))
    }

    /// The scope of the instance that an entry is.
    pub(super) fn inner(&self, (scope, entry): (u32, Entry)) -> Option<u32> {
        let Entry::Entity(entry) = entry else { return None };
        self.scopes[scope as usize].entities[entry as usize].1
    }

    pub(super) fn follow(
        &self,
        home: u32,
        scope: u32,
        uids: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Option<(u32, Entry)> {
        let mut uids = uids.into_iter();
        let first = self.entry(home, scope, uids.next()?.as_ref())?;
        uids.try_fold(first, |(outer, entry), uid| {
            let inner = self.inner((outer, entry))?;
            let find = |scope| self.entry(home, scope, uid.as_ref());
            // A component that an override adds is declared outside the instance that it is in.
            let added = |(_, entry): &(u32, Entry)| match entry {
                Entry::Component(at) => self.file(outer).components[*at as usize].owner.is_none(),
                Entry::Entity(_) => false,
            };
            find(inner).or_else(|| find(outer).filter(added))
        })
    }
}
