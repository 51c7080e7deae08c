//! One scene file, as it is written.

use std::borrow::Cow;
use std::fmt::Write;
use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::OnceLock;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use sha2::{Digest, Sha256};

use super::fingerprint::Fingerprints;
use super::{Op, OverridePath, Property};
use crate::json::NodeId;
use crate::{Json, Node, Problems, code};

/// A scene or prefab whose structure has been checked.
#[derive(Debug)]
pub struct SceneFile {
    /// The parsed text, which the entries point into.
    pub json: Json,
    /// The file's `name`, or else its file name up to the first dot.
    pub name: String,
    /// The items of `entities`.
    pub entities: Vec<EntityEntry>,
    /// The components of those, and the ones that overrides add.
    pub components: Vec<ComponentEntry>,
    /// The `instance` of each entity that has one.
    pub instances: Vec<Instance>,
    /// Whether any entity, transform or component has a key that the format does not know.
    pub has_unknown_keys: bool,
    pub(super) uids: Uids,
    pub(super) hash: OnceLock<String>,
    pub(super) fingerprints: OnceLock<Fingerprints>,
}

/// An item of `entities`.
#[derive(Debug)]
pub struct EntityEntry {
    /// The object.
    pub node: NodeId,
    /// Its `uid`, a string.
    pub uid: Option<NodeId>,
    /// Its `parent`, a string.
    pub parent: Option<NodeId>,
    /// The entry that `parent` names, if the file is depth first up to here, as a saved one is.
    pub(super) parent_entry: Option<u32>,
    /// What it says of name, flags, layer, tags and transform.
    pub properties: Properties<NodeId>,
    /// Its own components, in [`SceneFile::components`].
    pub components: Range<u32>,
    /// Its place in [`SceneFile::instances`].
    pub instance: Option<u32>,
}

/// The [`Property`] values that are given. `name` and `layer` are strings, `tags` an array of them.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Properties<N> {
    pub name: Option<N>,
    pub active: Option<bool>,
    pub is_static: Option<bool>,
    pub layer: Option<N>,
    pub tags: Option<N>,
    pub position: Option<[f32; 3]>,
    pub rotation: Option<[f32; 4]>,
    pub scale: Option<[f32; 3]>,
}

impl<N> Properties<N> {
    pub(super) const NONE: Self = Self {
        name: None,
        active: None,
        is_static: None,
        layer: None,
        tags: None,
        position: None,
        rotation: None,
        scale: None,
    };

    /// Whether `property` is given.
    pub fn has(&self, property: Property) -> bool {
        match property {
            Property::Name => self.name.is_some(),
            Property::Active => self.active.is_some(),
            Property::Static => self.is_static.is_some(),
            Property::Layer => self.layer.is_some(),
            Property::Tags => self.tags.is_some(),
            Property::Position => self.position.is_some(),
            Property::Rotation => self.rotation.is_some(),
            Property::Scale => self.scale.is_some(),
        }
    }
}

impl<'a> Properties<Node<'a>> {
    /// Takes whatever `top`, which is in `json`, gives.
    pub(super) fn overlay(&mut self, top: &Properties<NodeId>, json: &'a Json) {
        let node = |id: Option<NodeId>| id.map(|id| json.node(id));
        *self = Self {
            name: node(top.name).or(self.name),
            active: top.active.or(self.active),
            is_static: top.is_static.or(self.is_static),
            layer: node(top.layer).or(self.layer),
            tags: node(top.tags).or(self.tags),
            position: top.position.or(self.position),
            rotation: top.rotation.or(self.rotation),
            scale: top.scale.or(self.scale),
        };
    }
}

/// An item of `components`.
#[derive(Debug)]
pub struct ComponentEntry {
    /// The object.
    pub node: NodeId,
    /// Its `uid`, a string.
    pub uid: Option<NodeId>,
    /// Its `type`, a string.
    pub type_id: NodeId,
    /// The file's first `type` that is spelled the same, which is likelier to be in the cache.
    pub first_type_id: NodeId,
    /// Its `schemaVersion`, or 1.
    pub schema_version: u32,
    /// Its `enabled`, or true.
    pub enabled: bool,
    /// Its `props`, an object.
    pub props: Option<NodeId>,
    /// The entity that lists it, unless an override adds it.
    pub owner: Option<u32>,
}

/// An entity's `instance`.
#[derive(Debug)]
pub struct Instance {
    /// The object.
    pub node: NodeId,
    /// Its `scene`.
    pub scene: NodeId,
    /// The address in `scene`, with forward slashes.
    pub address: String,
    /// Its `hash`, a string.
    pub hash: Option<NodeId>,
    /// Its `overrides`.
    pub overrides: Vec<Override>,
    /// Its `order`: lists of siblings, each a string that refers to an entity.
    pub order: Vec<Vec<NodeId>>,
}

/// An item of `overrides`.
#[derive(Debug)]
pub struct Override {
    /// The object.
    pub node: NodeId,
    /// Its `path`, a string.
    pub path_node: NodeId,
    /// The path, parsed.
    pub path: OverridePath,
    /// Its `op`.
    pub op: Op,
    /// Its `schemaVersion`: the version of the component that the value was written for.
    pub schema_version: Option<u32>,
    /// What it does.
    pub action: Action,
}

/// What an [`Override`] does to its target.
#[derive(Debug)]
pub enum Action {
    /// Removes the entity or component.
    Remove,
    /// Sets one property of the entity.
    Set(Properties<NodeId>),
    /// Adds this one of [`SceneFile::components`].
    AddComponent(u32),
    /// Enables or disables the component.
    Enable(bool),
    /// Changes a field, which takes a value unless the operation removes.
    Patch(Option<NodeId>),
}

/// An entry that a uid can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Entry {
    Entity(u32),
    Component(u32),
}

impl Entry {
    /// Reads a position: `#0` for a file's first entity, `#c0` for its first component.
    #[inline]
    pub fn at(position: &str) -> Option<Self> {
        let position = position.strip_prefix('#')?;
        match position.strip_prefix('c') {
            Some(index) => index.parse().ok().map(Self::Component),
            None => position.parse().ok().map(Self::Entity),
        }
    }
}

#[derive(Debug)]
pub(super) struct Uids(HashTable<(NodeId, Entry)>);

/// A uid with its hash, and what it names.
pub(super) struct Declared(u64, NodeId, Entry);

impl Declared {
    pub fn new(uid: Node<'_>, entry: Entry) -> Self {
        Self(FxBuildHasher.hash_one(uid.text()), uid.id(), entry)
    }
}

impl Uids {
    /// Indexing them all in one loop lets the cache misses overlap.
    pub fn new(json: &Json, declared: Vec<Declared>, problems: &mut Problems) -> Self {
        let mut table = HashTable::with_capacity(declared.len());
        let text = |id: NodeId| json.node(id).text();
        for Declared(hash, uid, entry) in declared {
            let place = table.entry(
                hash,
                |(other, _): &(NodeId, Entry)| text(*other) == text(uid),
                |(other, _)| FxBuildHasher.hash_one(text(*other)),
            );
            let (first, _) = *place.or_insert((uid, entry)).get();
            if first != uid {
                let (line, _) = json.source().line_column(json.node(first).span().start);
                let message = format!("the uid `{}` is already used on line {line}", text(uid));
                let problem = json.node(uid).error(code::STRUCTURE, message);
                problems.push(problem.suggest("change it, or leave it out to get a new one"));
            }
        }
        Self(table)
    }
}

impl SceneFile {
    /// `sha256:` and the digest of the canonical text, so that layout and comments do not count.
    pub fn hash(&self) -> &str {
        self.hash.get_or_init(|| {
            let digest = Sha256::digest(crate::fmt::without_comments(&self.json));
            digest.iter().fold("sha256:".to_owned(), |mut text, byte| {
                _ = write!(text, "{byte:02x}");
                text
            })
        })
    }

    /// The uid of an entity. One that has none goes by its position and fingerprints.
    pub fn entity_uid(&self, index: u32) -> Cow<'_, str> {
        self.uid(Entry::Entity(index))
    }

    /// The uid of a component, likewise.
    pub fn component_uid(&self, index: u32) -> Cow<'_, str> {
        self.uid(Entry::Component(index))
    }

    pub(super) fn uid(&self, entry: Entry) -> Cow<'_, str> {
        match self.declared_uid(entry) {
            Some(uid) => self.json.node(uid).text().into(),
            None => self.fingerprinted(entry).into(),
        }
    }

    fn declared_uid(&self, entry: Entry) -> Option<NodeId> {
        match entry {
            Entry::Entity(index) => self.entities[index as usize].uid,
            Entry::Component(index) => self.components[index as usize].uid,
        }
    }

    pub(super) fn has(&self, entry: Entry) -> bool {
        match entry {
            Entry::Entity(index) => (index as usize) < self.entities.len(),
            Entry::Component(index) => (index as usize) < self.components.len(),
        }
    }

    pub(super) fn find_declared(&self, uid: &str) -> Option<Entry> {
        let is_it = |(id, _): &(NodeId, Entry)| self.json.node(*id).text() == uid;
        Some(self.uids.0.find(FxBuildHasher.hash_one(uid), is_it)?.1)
    }

    pub(super) fn find(&self, uid: &str) -> Option<Entry> {
        self.find_declared(uid).or_else(|| match Entry::at(uid) {
            Some(entry) => (self.has(entry) && self.declared_uid(entry).is_none()).then_some(entry),
            None if uid.starts_with('#') => self.find_fingerprinted(uid),
            None => None,
        })
    }
}
