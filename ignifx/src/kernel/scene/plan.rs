//! A scene file compiled against a world's types: all that is left to do is to build it.

use std::cell::OnceCell;
use std::num::NonZeroU32;
use std::ops::Range;

use ignifx_format::Data;
use ignifx_format::json::NodeId;
use ignifx_format::scene::{Bundle, Op};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::write::CachedSource;
use crate::assets::{AnyAsset, LoadState};
use crate::kernel::handle::{ComponentId, Entity, Handle};
use crate::kernel::world::KindId;
use crate::schema::{Reflect, Value};
use crate::{Result, Subject, Transform, Uid};

/// Entities and components have the same indices as in the expansion of `bundle`. So what only
/// saving needs is not copied here, but looked up in `expanded`.
pub(super) struct Plan {
    pub bundle: Bundle,
    pub entities: Vec<PlannedEntity>,
    pub components: Vec<PlannedComponent>,
    pub values: Vec<PlannedValue>,
    /// By component index. Most components have none.
    pub extras: FxHashMap<u32, Extras>,
    /// The assets in `values`. A plan does not keep them loaded.
    pub assets: Vec<AnyAsset>,
    /// Whether the file holds something that the world alone could not write back.
    pub needed_for_saving: bool,
    /// Filled by the first save.
    pub expanded: OnceCell<CachedSource>,
}

pub(super) struct PlannedEntity {
    pub name: SmolStr,
    /// Its uid in the root file. An entity from a prefab has none.
    pub uid: Option<Uid>,
    pub parent: Option<u32>,
    pub active: bool,
    pub is_static: bool,
    pub layer: u8,
    pub tags: Box<[SmolStr]>,
    pub transform: Transform,
    pub components: Range<u32>,
    /// The outermost instance that it is part of: the index of that instance's root entity, and its
    /// index in the root file's instances.
    pub instance: Option<(u32, u32)>,
}

pub(super) struct PlannedComponent {
    /// `None` for a type that is not registered, which is kept as data and never built.
    pub kind: Option<KindId>,
    pub entity: u32,
    /// Whether a prefab declares it, rather than the root file.
    pub is_inherited: bool,
    pub uid: Option<Uid>,
    pub enabled: bool,
    pub values: Range<u32>,
}

/// A checked value for one field.
pub(super) struct PlannedValue {
    pub field: u32,
    /// Whether it has [`placeholder`]s in it.
    pub has_references: bool,
    pub value: Value,
}

/// What a component's entry holds besides field values, so that a save can write it back.
#[derive(Default)]
pub(super) struct Extras {
    /// At any depth, in the order of the file.
    pub preserved: Vec<Preserved>,
    /// The root file's overrides of fields that the type has.
    pub overrides: Vec<FieldOverride>,
    /// The root file's overrides of fields that the type lacks.
    pub skipped: Vec<NodeId>,
}

/// A value from the file that no field can hold, and the keys that lead to it.
pub(super) struct Preserved {
    pub keys: Vec<String>,
    pub value: Data,
    /// The scope in which its references resolve.
    pub scope: u32,
    pub reason: Reason,
}

/// Why a field could not hold a [`Preserved`] value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reason {
    /// The type has no such property.
    UnknownKey,
    /// It is a reference with no target. It is written back as long as the field stays empty.
    Unresolved,
    /// It lists items that are not in the field: the layers of a mask that this app does not have,
    /// or the references of a set that lead nowhere.
    LeftOut,
}

/// An override of a field. It is saved until it is reverted, even if it equals the value of the
/// prefab.
pub(super) struct FieldOverride {
    /// In their canonical spelling.
    pub keys: Vec<String>,
    pub op: Op,
    pub source: NodeId,
    /// Whether its target, such as an item of a list, did not exist.
    pub is_skipped: bool,
}

/// Stands for the entity or component at `index` of a plan. No slot has this generation.
pub(super) fn placeholder(index: u32) -> Handle {
    Handle { index, generation: NonZeroU32::MAX }
}

/// The handles from one build of a plan, by the plan's indices. What was not built has a dangling
/// one.
#[derive(Clone)]
pub(super) struct Handles {
    pub entities: Box<[Entity]>,
    pub components: Box<[ComponentId]>,
}

impl Plan {
    /// Every entity and every component, for `World::build_plan`.
    pub fn everything(&self) -> (Range<usize>, Range<usize>) {
        (0..self.entities.len(), 0..self.components.len())
    }

    /// Whether none of its assets has been unloaded since it was compiled.
    pub fn are_assets_loaded(&self) -> bool {
        self.assets.iter().all(|asset| asset.state() != LoadState::Released)
    }

    pub fn components_of(&self, entity: usize) -> Range<usize> {
        let Range { start, end } = self.entities[entity].components;
        start as usize..end as usize
    }

    /// The entity's components that come from a prefab.
    pub fn inherited(&self, entity: usize) -> impl Iterator<Item = usize> + Clone {
        self.components_of(entity).filter(|it| self.components[*it].is_inherited)
    }

    pub fn empty_handles(&self) -> Handles {
        Handles {
            entities: vec![Entity(Handle::DANGLING); self.entities.len()].into(),
            components: vec![ComponentId(Handle::DANGLING); self.components.len()].into(),
        }
    }

    /// Each uid of the root file, with what has been built for it.
    pub fn uids(&self, handles: &Handles) -> impl Iterator<Item = (Subject, Uid)> {
        let entities = self.entities.iter().zip(&handles.entities);
        let entities = entities.map(|(it, made)| (&it.uid, Subject::from(*made)));
        let components = self.components.iter().zip(&handles.components);
        let components = components.filter(|(it, _)| it.kind.is_some());
        let all = entities.chain(components.map(|(it, made)| (&it.uid, Subject::from(*made))));
        all.filter_map(|(uid, holder)| Some((holder, uid.clone()?)))
    }

    /// Gives `target`, which is at its defaults, the values of one component.
    #[inline]
    pub fn fill(&self, component: usize, handles: &Handles, target: &mut dyn Reflect) -> Result {
        let Range { start, end } = self.components[component].values;
        self.values[start as usize..end as usize].iter().try_for_each(|planned| {
            let mut value = planned.value.clone();
            if planned.has_references {
                handles.link(&mut value);
            }
            target.__assign(planned.field as usize, value)
        })
    }
}

impl Handles {
    /// Replaces each [`placeholder`] in `value` with the real handle.
    fn link(&self, value: &mut Value) {
        match value {
            Value::Entity(entity) => *entity = self.entities[entity.0.index as usize],
            Value::Component(id) => *id = self.components[id.0.index as usize],
            Value::Array(items) => items.iter_mut().for_each(|item| self.link(item)),
            Value::Record(fields) => fields.iter_mut().for_each(|(_, item)| self.link(item)),
            Value::Map(entries) => entries.values_mut().for_each(|item| self.link(item)),
            Value::Variant(_, contents) => self.link(contents),
            _ => {}
        }
    }
}
