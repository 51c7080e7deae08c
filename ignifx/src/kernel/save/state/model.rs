//! The world as save games describe it. `docs/save-files.md` documents these records, and files
//! that players have must go on loading: add a field only with a default, and rename none.

use std::collections::BTreeMap;

use bitflags::Flags as Bits;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::expanded::SavedEntity;
use crate::capture::{Data, Loader};
use crate::kernel::world::Status;
use crate::kernel::world::entity::Flags;
use crate::kernel::world::failure::FailureCounts;
use crate::kernel::world::storage::FreeSlots;
use crate::{Capture, ComponentId, Connection, Result, Scene};

pub(super) struct SavedScene {
    pub(super) id: Scene,
    pub(super) name: SmolStr,
    pub(super) persistent: bool,
    pub(super) closing: bool,
    pub(super) is_hidden: bool,
    pub(super) depth: usize,
    /// Empty unless the body is [expanded](super::expanded).
    pub(super) entities: Vec<SavedEntity>,
}

record! {
    SavedScene {
        id: "id",
        name: "name",
        persistent: "persistent",
        closing: "closing",
        is_hidden: "backstage",
        depth: "depth";
        optional entities: "entities"
    }
}

#[derive(Capture)]
pub(super) struct SavedType {
    pub(super) version: u32,
    pub(super) requires: Vec<SmolStr>,
}

/// It borrows its fields, which may be most of a save.
pub(super) struct SavedResource<'a> {
    pub(super) version: u32,
    pub(super) fields: &'a Data,
}

impl<'a> SavedResource<'a> {
    pub(super) fn record(version: u32, fields: Data) -> Data {
        Data::tagged("version", Data::Int(version.into())).with([("fields", fields)])
    }

    pub(super) fn read(data: &'a Data, loader: &mut Loader) -> Result<Self> {
        let fields = data.get("fields").ok_or_else(|| data.mismatch("a record with `fields`"))?;
        Ok(Self { version: data.load_entry("version", loader)?, fields })
    }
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

#[inline]
pub(in crate::kernel) fn pack<F: Bits + Copy>(flags: F, order: &[F]) -> u32 {
    order.iter().enumerate().map(|(bit, &flag)| u32::from(flags.contains(flag)) << bit).sum()
}

#[inline]
pub(in crate::kernel) fn unpack<F: Bits + Copy>(bits: u32, order: &[F]) -> F {
    let set = order.iter().enumerate().filter(|(bit, _)| bits >> bit & 1 == 1);
    set.fold(F::empty(), |flags, (_, &flag)| flags.union(flag))
}
