//! What a world remembers of the files that its entities came from.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Weak;

use ignifx_format::scene::keys;
use ignifx_format::{Comments, Data, Json, Node, Problems};
use rustc_hash::FxHashMap;

use super::plan::{Handles, Plan};
use super::{LoadOptions, Prefab, Problem};
use crate::assets::AnyAsset;
use crate::{ComponentId, Entity, Scene, Subject, Uid, World};

#[derive(Clone, Default)]
pub(in crate::kernel) struct SceneState {
    pub(super) keep_unknown: bool,
    /// Whether `reload_file` takes in scenes and prefabs.
    pub(in crate::kernel) reloads: bool,
    /// Loaded scenes that answer the next load of their address.
    pub(super) at_hand: Vec<Scene>,
    pub(super) files: BTreeMap<Scene, Rc<SceneRecord>>,
    pub(super) taken_uids: BTreeMap<Scene, Rc<TakenUids>>,
    pub(super) pending: BTreeMap<Scene, PendingLoad>,
    /// By entity slot. An entry outlasts its entity, until the slot is used again.
    pub(super) origins: Origins,
    /// How many entities have been built or unloaded since `origins` was last swept.
    turnover: usize,
    /// Compiled prefabs, by the address of the value, which the weak pointer reserves.
    pub(super) prefabs: FxHashMap<usize, (Weak<Prefab>, Rc<Plan>)>,
    /// The number of them at which to look for those that have been unloaded.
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
    /// What its file says besides the entities, with the comments on that.
    pub header: Option<Json>,
    pub warnings: Vec<Problem>,
}

impl SceneRecord {
    /// With what `root`, the file's outermost object, says besides its entities.
    pub fn of(root: Node<'_>) -> Self {
        let (mut comments, entities) = (Comments::of(root), keys::get(root, "entities"));
        if root.has_comments() {
            entities
                .and_then(Node::items)
                .into_iter()
                .flatten()
                .for_each(|it| comments.discard(it));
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

    /// One of the header's values.
    pub fn get(&self, key: &str) -> Option<Node<'_>> {
        self.header.as_ref()?.root().get(key)
    }

    /// The JSON from which [`of`](Self::of) makes it again.
    pub fn header_text(&self) -> &str {
        self.header.as_ref().map_or("{}", |header| header.source().text())
    }
}

/// The uids of a scene's file that something else had when it was loaded. A save writes them still.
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

/// The place of an entity in the plan that made it.
#[derive(Clone, Copy)]
pub(super) struct Origin<'w> {
    pub build: &'w Rc<Build>,
    pub index: usize,
}

impl World {
    pub(super) fn scene_state(&self) -> &SceneState {
        &self.scene_state
    }

    pub(super) fn scene_state_mut(&mut self) -> &mut SceneState {
        &mut self.scene_state
    }

    pub(super) fn file_origin(&self, entity: Entity) -> Option<Origin<'_>> {
        let (build, index) = self.scene_state().origins.get(entity.0.index as usize)?.as_ref()?;
        let index = *index as usize;
        (build.handles.entities[index] == entity).then_some(Origin { build, index })
    }

    /// Makes `build` the origin of those of its entities that exist.
    pub(super) fn remember_build(&mut self, build: &Rc<Build>) {
        self.scene_state_mut().turnover += build.handles.entities.len();
        self.edit_origins(|world, origins| {
            for (index, entity) in (0..).zip(&build.handles.entities) {
                if world.name(*entity).is_some() {
                    let slot = entity.0.index as usize;
                    origins.resize(origins.len().max(slot + 1), None);
                    origins[slot] = Some((build.clone(), index));
                }
            }
        });
    }

    /// Lets go of the files of entities that are gone, once enough has changed to pay for looking.
    pub(super) fn forget_dead_origins(&mut self, unloaded: usize) {
        let state = self.scene_state_mut();
        state.turnover += unloaded + 1;
        if state.turnover < state.origins.len() / SWEEP_RATIO {
            return;
        }
        state.turnover = 0;
        self.edit_origins(|world, origins| {
            for slot in origins {
                slot.take_if(|(build, at)| {
                    world.name(build.handles.entities[*at as usize]).is_none()
                });
            }
        });
    }

    #[inline]
    fn edit_origins(&mut self, edit: impl FnOnce(&World, &mut Origins)) {
        let mut origins = std::mem::take(&mut self.scene_state_mut().origins);
        edit(self, &mut origins);
        self.scene_state_mut().origins = origins;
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
