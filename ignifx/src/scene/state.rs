//! What a world remembers of the files that its entities came from.

use std::rc::Rc;
use std::sync::Weak;

use ignifx_format::{Data, Problem};
use rustc_hash::FxHashMap;

use super::Prefab;
use super::plan::{Handles, Plan};
use crate::{Entity, Scene, World, resource};

#[resource]
#[derive(Clone)]
pub(crate) struct SceneState {
    pub(super) keep_unknown: bool,
    pub(super) files: FxHashMap<Scene, SceneRecord>,
    /// By entity slot. An entry outlasts its entity, until the slot is used again.
    origins: Vec<Option<(Rc<Build>, u32)>>,
    /// Compiled prefabs, by the address of the value, which the weak pointer reserves.
    pub(super) prefabs: FxHashMap<usize, (Weak<Prefab>, Rc<Plan>)>,
}

/// A scene that came from a file.
#[derive(Clone)]
pub(super) struct SceneRecord {
    pub address: Option<String>,
    /// Its keys other than the format, the name and the entities.
    pub engine_version: Option<Data>,
    pub settings: Option<Data>,
    pub unknown: Vec<(String, Data)>,
    pub warnings: Vec<Problem>,
    /// It was asked for inside a callback, and is still empty.
    pub is_pending: bool,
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

impl SceneState {
    pub(super) fn remember(&mut self, build: &Rc<Build>) {
        for (index, entity) in (0..).zip(&build.handles.entities) {
            // One that was not made has the last index of all.
            if entity.0.index == u32::MAX {
                continue;
            }
            let slot = entity.0.index as usize;
            if self.origins.len() <= slot {
                self.origins.resize(slot + 1, None);
            }
            self.origins[slot] = Some((build.clone(), index));
        }
    }
}

impl World {
    pub(super) fn scene_state(&self) -> &SceneState {
        self.resource()
    }

    pub(super) fn scene_state_mut(&mut self) -> &mut SceneState {
        self.resource_mut()
    }

    pub(super) fn file_origin(&self, entity: Entity) -> Option<Origin<'_>> {
        let (build, index) = self.scene_state().origins.get(entity.0.index as usize)?.as_ref()?;
        let index = *index as usize;
        (build.handles.entities[index] == entity).then_some(Origin { build, index })
    }

    /// Lets go of the files of entities that are gone.
    pub(super) fn forget_dead_origins(&mut self) {
        let mut origins = std::mem::take(&mut self.scene_state_mut().origins);
        for slot in &mut origins {
            slot.take_if(|(build, index)| {
                self.name(build.handles.entities[*index as usize]).is_none()
            });
        }
        self.scene_state_mut().origins = origins;
    }
}

impl Origin<'_> {
    /// The indices of the entity's components in the plan.
    pub fn components(self) -> std::ops::Range<usize> {
        let range = &self.build.plan.entities[self.index].components;
        range.start as usize..range.end as usize
    }

    pub fn entity(self) -> Entity {
        self.build.handles.entities[self.index]
    }
}
