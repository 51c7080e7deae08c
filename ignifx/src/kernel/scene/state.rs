//! What a world remembers of the files that its entities came from.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Weak;

use ignifx_format::scene::keys;
use ignifx_format::{Comments, Data, Json, Node, Problems};
use rustc_hash::FxHashMap;

use super::merge::Level;
use super::plan::{Handles, Plan};
use super::{LoadOptions, Prefab, Problem, SceneSource};
use crate::assets::AnyAsset;
use crate::{ComponentId, Entity, Scene, Subject, Uid, World};

#[derive(Clone, Default)]
pub(in crate::kernel) struct SceneState {
    pub(super) keep_unknown: bool,
    /// Whether `reload_file` builds scenes afresh, rather than merging into them.
    pub reloads: bool,
    /// Whether a hot reload has merged files since play last stopped, which undoes that.
    pub has_merged: bool,
    /// Loaded scenes that answer the next load of their address.
    pub(super) at_hand: Vec<Scene>,
    pub(super) files: BTreeMap<Scene, Rc<SceneRecord>>,
    /// In a cell, since `save_scene` only borrows the world.
    pub(super) levels: RefCell<BTreeMap<Scene, Rc<Level>>>,
    pub(super) taken_uids: BTreeMap<Scene, Rc<TakenUids>>,
    pub(super) pending: BTreeMap<Scene, PendingLoad>,
    /// The build that made each entity, by slot. An entry goes stale when its entity is destroyed.
    pub(super) origins: Origins,
    /// How many entities have been built or unloaded since `origins` was last swept.
    changes_since_sweep: usize,
    /// Compiled prefabs by pointer. The weak reference keeps that address from being reused.
    pub(super) prefabs: FxHashMap<usize, (Weak<Prefab>, Rc<Plan>)>,
    /// The size of `prefabs` at which unloaded ones are next removed.
    pub(super) sweep_prefabs_at: usize,
}

/// How many origins a sweep may look at for each entity that has been built or unloaded.
const SWEEP_RATIO: usize = 16;

pub(super) type Origins = Vec<Option<(Rc<Build>, u32)>>;

/// A scene that came from a file.
pub(super) struct SceneRecord {
    pub address: Option<String>,
    /// The path that it was loaded by, if it has no address.
    pub file: Option<std::path::PathBuf>,
    /// The file without its entities: settings, unknown keys and comments.
    pub header: Option<Json>,
    pub warnings: Vec<Problem>,
}

impl SceneRecord {
    /// A record with the header of the file whose outermost object is `root`.
    pub fn of(root: Node<'_>) -> Self {
        let (mut comments, entities) = (Comments::of(root), keys::get(root, "entities"));
        // The comments of entities are written with the entities.
        if root.has_comments()
            && let Some(entities) = entities.and_then(Node::items)
        {
            entities.for_each(|it| comments.discard(it));
        }
        let mut members = Vec::new();
        for key in keys::FILE {
            let is_needed =
                |it: &Node<'_>| matches!(key, "engineVersion" | "settings") || comments.any_in(*it);
            let Some(node) = keys::get(root, key).filter(is_needed) else { continue };
            let mut value =
                if key == "entities" { Data::List(Vec::new()) } else { comments.copy(node) };
            comments.attach(node, &mut value);
            members.push((key.into(), value));
        }
        let unknown = keys::unknown(root, &keys::FILE);
        members.extend(unknown.map(|(key, it)| (key.to_owned().into(), comments.copy(it))));
        let mut header = Data::Object(members);
        comments.attach(root, &mut header);
        let header = header.to_json(root.source().name(), &mut Problems::default());
        Self { address: None, file: None, header, warnings: Vec::new() }
    }

    /// The same scene's, for another version of its file.
    pub fn revised(&self, plan: &Plan, warnings: Vec<Problem>) -> Self {
        let (address, file) = (self.address.clone(), self.file.clone());
        Self { address, file, warnings, ..Self::of(plan.bundle.root.json.root()) }
    }

    /// Where its file is, if it has one.
    pub fn source(&self) -> Option<SceneSource> {
        let by_address = self.address.as_ref().map(SceneSource::address);
        by_address.or(self.file.as_ref().map(SceneSource::file))
    }

    /// One of the header's values.
    pub fn get(&self, key: &str) -> Option<Node<'_>> {
        self.header.as_ref()?.root().get(key)
    }
}

/// The uids in a scene's file that were already in use when it was loaded. Their owners got new
/// ones, but saving writes the originals, so that the file does not change.
pub(super) struct TakenUids {
    pub by_owner: BTreeMap<Subject, Uid>,
    pub owners: FxHashMap<Uid, Subject>,
}

impl TakenUids {
    pub fn new(taken: Vec<(Subject, Uid)>) -> Self {
        let owners = taken.iter().map(|(owner, uid)| (uid.clone(), *owner)).collect();
        Self { by_owner: taken.into_iter().collect(), owners }
    }
}

/// A scene that has been read, and is still empty.
#[derive(Clone)]
pub(super) struct PendingLoad {
    pub plan: Rc<Plan>,
    pub options: LoadOptions,
    /// Held until it is built.
    pub _assets: Rc<[AnyAsset]>,
}

/// One load of a level, or one instantiation of a prefab.
pub(super) struct Build {
    pub plan: Rc<Plan>,
    pub handles: Handles,
}

/// The build that made an entity, and its index in that plan.
#[derive(Clone, Copy)]
pub(super) struct Origin<'w> {
    pub build: &'w Rc<Build>,
    pub index: usize,
}

impl World {
    pub(super) fn note_taken_uids(&mut self, scene: Scene, taken: Vec<(Subject, Uid)>) {
        if !taken.is_empty() {
            self.scene_state.taken_uids.insert(scene, Rc::new(TakenUids::new(taken)));
        }
    }

    pub(super) fn file_origin(&self, entity: Entity) -> Option<Origin<'_>> {
        let (build, index) = self.scene_state.origins.get(entity.0.index as usize)?.as_ref()?;
        let index = *index as usize;
        (build.handles.entities[index] == entity).then_some(Origin { build, index })
    }

    /// Makes `build` the origin of those of its entities that exist.
    pub(super) fn record_origins(&mut self, build: &Rc<Build>) {
        self.scene_state.changes_since_sweep += build.handles.entities.len();
        for (index, entity) in (0..).zip(&build.handles.entities) {
            if self.name(*entity).is_some() {
                let (slot, origins) = (entity.index(), &mut self.scene_state.origins);
                origins.resize(origins.len().max(slot + 1), None);
                origins[slot] = Some((build.clone(), index));
            }
        }
    }

    /// Drops the origins of destroyed entities, and with them their files. The scan is amortised: it
    /// only runs once enough entities have been built or unloaded.
    pub(super) fn sweep_origins(&mut self, unloaded: usize) {
        let state = &mut self.scene_state;
        state.changes_since_sweep += unloaded + 1;
        if state.changes_since_sweep < state.origins.len() / SWEEP_RATIO {
            return;
        }
        state.changes_since_sweep = 0;
        let mut origins = std::mem::take(&mut state.origins);
        for slot in &mut origins {
            slot.take_if(|(build, at)| self.name(build.handles.entities[*at as usize]).is_none());
        }
        self.scene_state.origins = origins;
    }
}

impl Origin<'_> {
    /// The indices of the entity's components in the plan.
    pub fn components(self) -> std::ops::Range<usize> {
        self.build.plan.components_of(self.index)
    }

    /// The index in the plan of one of the entity's components, if it has one there.
    pub fn component(self, id: ComponentId) -> Option<usize> {
        self.components().find(|index| self.build.handles.components[*index] == id)
    }

    pub fn entity(self) -> Entity {
        self.build.handles.entities[self.index]
    }
}
