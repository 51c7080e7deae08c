//! What a save has and this build has no place for. It is written back into later saves, so that a
//! build with an `alias`, or with the field again, recovers it.
//!
//! Only a load makes a [`Kept`], so snapshots share it. It is no part of the state hash. The entry
//! of a component that has been destroyed is never looked at again, since handles are not reused.

mod leftovers;
mod load;
mod references;
mod save;

use std::any::TypeId;
use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use self::leftovers::{Leftovers, SavedLeftovers};
pub(super) use self::load::{Keeper, Owner, load_fields};
use self::references::References;
pub(super) use self::save::KeptWriter;
use crate::capture::{Bytes, Data, Loader};
use crate::schema::LayerMap;
use crate::{Capture, ComponentId};

pub(super) const KEPT: &str = "kept";

#[derive(Clone, Default)]
pub(in crate::kernel) struct Kept {
    pub(super) components: FxHashMap<ComponentId, Held<Leftovers>>,
    resources: FxHashMap<TypeId, Held<Leftovers>>,
    whole_resources: Vec<Held<KeptValue>>,
    parts: Vec<Held<KeptValue>>,
    /// Those to the signals that only kept values have.
    connections: Vec<Held<Data>>,
}

/// Saved data, with what its numbers for signals and made assets stood for in its own file.
pub(super) type Held<T> = Rc<(T, Rc<References>)>;

/// A field, a resource or a subsystem's state, as it was saved.
#[derive(Capture, Clone)]
struct KeptValue {
    name: String,
    value: Data,
    /// The number that each of its layers has now, if any has changed.
    layers: Option<Bytes>,
}

impl KeptValue {
    fn new(name: &str, value: Data, layers: LayerMap) -> Self {
        Self { name: name.to_owned(), value, layers: layers.to_numbers().map(Bytes) }
    }

    /// The number that each of its layers has in the build that is loading it.
    fn layers(&self, loader: &mut Loader) -> LayerMap {
        loader.shared::<LayerMap>().after(self.layers.as_ref().map_or(&[], |it| &it.0))
    }
}

#[derive(Capture, Default)]
struct SavedKept {
    components: BTreeMap<ComponentId, SavedLeftovers>,
    resources: BTreeMap<String, SavedLeftovers>,
    whole_resources: Vec<KeptValue>,
    parts: Vec<KeptValue>,
    connections: Vec<Data>,
}

impl Kept {
    pub fn has_components(&self) -> bool {
        !self.components.is_empty()
    }
}
