//! The world as save games describe it. `docs/save-files.md` documents these records, and files
//! that players have must go on loading: add a field only with a default, and rename none.

use std::collections::BTreeMap;

use bitflags::Flags as Bits;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::capture::Data;
use crate::kernel::world::Status;
use crate::kernel::world::entity::Flags;
use crate::kernel::world::failure::FailureCounts;
use crate::kernel::world::storage::FreeSlots;
use crate::{Capture, ComponentId, Connection, Entity, Scene, Transform};

#[derive(Capture)]
pub(super) struct SavedScene {
    pub(super) id: Scene,
    pub(super) name: SmolStr,
    pub(super) persistent: bool,
    pub(super) closing: bool,
    #[capture(rename = "backstage")]
    pub(super) is_hidden: bool,
    pub(super) depth: usize,
    /// Parents first, and siblings in order.
    pub(super) entities: Vec<SavedEntity>,
}

#[derive(Capture)]
pub(super) struct SavedEntity {
    pub(super) id: Entity,
    pub(super) name: SmolStr,
    pub(super) parent: Option<Entity>,
    pub(super) serial: u64,
    pub(super) uid: Option<SmolStr>,
    pub(super) flags: u32,
    pub(super) layer: u8,
    pub(super) tags: Vec<SmolStr>,
    pub(super) transform: Transform,
    pub(super) components: Vec<SavedComponent>,
}

#[derive(Capture)]
pub(super) struct SavedComponent {
    pub(super) id: ComponentId,
    #[capture(rename = "type")]
    pub(super) type_name: SmolStr,
    pub(super) serial: u64,
    pub(super) uid: Option<SmolStr>,
    pub(super) status: u32,
    pub(super) fields: Data,
}

#[derive(Capture)]
pub(super) struct SavedType {
    pub(super) version: u32,
    pub(super) requires: Vec<SmolStr>,
}

#[derive(Capture)]
pub(super) struct SavedResource {
    pub(super) version: u32,
    pub(super) fields: Data,
}

#[derive(Capture)]
pub(super) struct SavedWorld {
    pub(super) seed: u64,
    pub(super) next_serial: u64,
    pub(super) types: BTreeMap<SmolStr, SavedType>,
    pub(super) scenes: Vec<SavedScene>,
    pub(super) active_scene: Scene,
    pub(super) spare_scenes: FreeSlots,
    pub(super) spare_entities: FreeSlots,
    pub(super) spare_components: FreeSlots,
}

/// A callback or a handler that has failed `count` times in a row.
#[derive(Capture)]
pub(super) struct SavedFailureCount {
    script: ComponentId,
    callback: &'static str,
    connection: Option<Connection>,
    count: u32,
}

impl SavedFailureCount {
    pub(super) fn list(failure_counts: &FxHashMap<ComponentId, FailureCounts>) -> Vec<Self> {
        let mut all = Vec::new();
        for (&script, failure_counts) in failure_counts {
            for &((callback, connection), count) in failure_counts {
                all.push(Self { script, callback, connection, count });
            }
        }
        all.sort_by_key(|it| it.script);
        all
    }

    pub(super) fn table(all: Vec<Self>) -> FxHashMap<ComponentId, FailureCounts> {
        let mut failure_counts = FxHashMap::<_, FailureCounts>::default();
        for Self { script, callback, connection, count } in all {
            failure_counts.entry(script).or_default().push(((callback, connection), count));
        }
        failure_counts
    }
}

/// The flags that do not follow from the rest, in the order of their bits in a file.
pub(super) const ENTITY_FLAGS: [Flags; 5] =
    [Flags::ACTIVE, Flags::STATIC, Flags::WOKEN, Flags::DESTROYED, Flags::PINNED];

/// As [`ENTITY_FLAGS`].
pub(super) const STATUSES: [Status; 15] = [
    Status::ENABLED,
    Status::ATTACHED,
    Status::AWOKEN,
    Status::ENABLE_DELIVERED,
    Status::STARTED,
    Status::DISABLE_PENDING,
    Status::RECONCILE_PENDING,
    Status::QUEUED,
    Status::DESTROYED,
    Status::DISABLED_BY_FAILURE,
    Status::PRESENT,
    Status::RESUMED,
    Status::FOREGROUND,
    Status::SCENE_LOADED_PENDING,
    Status::DISABLED_BY_GAME,
];

pub(super) fn pack<F: Bits + Copy>(flags: F, order: &[F]) -> u32 {
    order.iter().enumerate().map(|(bit, &flag)| u32::from(flags.contains(flag)) << bit).sum()
}

pub(super) fn unpack<F: Bits + Copy>(bits: u32, order: &[F]) -> F {
    let set = order.iter().enumerate().filter(|(bit, _)| bits >> bit & 1 == 1);
    set.fold(F::empty(), |flags, (_, &flag)| flags.union(flag))
}
