//! What became of the saved fields of one component or resource, so that those which nothing took
//! can be kept. A value goes by its address in the data that is being read.

use rustc_hash::FxHashMap;

use super::{ChangeKind, Data, Loader};
use crate::schema::LayerMap;

pub(in crate::kernel) fn address(data: &Data) -> usize {
    std::ptr::from_ref(data).addr()
}

/// Where a saved field's value is from, if the game that was saved did not give it.
#[derive(Clone, Copy)]
pub(in crate::kernel) enum Origin {
    /// An earlier build, whose layers have these numbers now.
    Kept(LayerMap),
    /// The field's default, which it took since an earlier save had no value for it.
    Unset,
}

/// A saved field that no field took.
pub(in crate::kernel) struct Leftover {
    pub address: usize,
    pub layers: LayerMap,
    /// Its type's name and its key, unless it has been reported before.
    pub unreported: Option<(&'static str, String)>,
}

impl Leftover {
    pub fn report(&self, is_kept: bool, loader: &mut Loader) {
        let Some((name, key)) = &self.unreported else { return };
        let message = match is_kept {
            true => format!(
                "`{name}` no longer has `{key}`, so that is set aside; if it was renamed, \
                 `alias = \"{key}\"` recovers it"
            ),
            false => format!("`{name}` no longer keeps `{key}`, so that is dropped"),
        };
        loader.note(ChangeKind::FieldDropped, message);
    }
}

#[derive(Default)]
pub(in crate::kernel) struct FieldLog {
    pub origins: FxHashMap<usize, Origin>,
    pub leftovers: Vec<Leftover>,
    /// The values that a field took by an alias, with the field's own key.
    pub renamed: Vec<(usize, &'static str)>,
    /// The records that have leftovers, with each field of theirs that is at its default.
    pub unset: Vec<(usize, &'static str)>,
}

impl Loader<'_> {
    #[inline]
    pub(super) fn origin_of(&self, data: &Data) -> Option<Origin> {
        let log = self.field_log.as_ref().filter(|it| !it.origins.is_empty())?;
        log.origins.get(&address(data)).copied()
    }

    pub(super) fn leftover_count(&self) -> usize {
        self.field_log.as_ref().map_or(0, |it| it.leftovers.len())
    }

    /// Forgets the leftovers within a value that has failed as a whole.
    pub(super) fn truncate_leftovers(&mut self, count: usize) {
        self.field_log.iter_mut().for_each(|it| it.leftovers.truncate(count));
    }

    pub(super) fn leave(&mut self, data: &Data, unreported: Option<(&'static str, String)>) {
        let (layers, unreported) = match self.origin_of(data) {
            Some(Origin::Unset) => return,
            Some(Origin::Kept(layers)) => (layers, None),
            None => (*self.shared(), unreported),
        };
        let leftover = Leftover { address: address(data), layers, unreported };
        match &mut self.field_log {
            Some(log) => log.leftovers.push(leftover),
            None => leftover.report(false, self),
        }
    }

    /// Reads a value whose layers have other numbers than those of the rest of the save.
    pub(in crate::kernel) fn with_layers<T>(
        &mut self,
        layers: LayerMap,
        load: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::replace(self.shared(), layers);
        let loaded = load(self);
        *self.shared() = outer;
        loaded
    }
}
