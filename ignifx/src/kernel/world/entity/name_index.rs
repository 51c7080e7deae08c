//! An index from names to entities, made when a search would otherwise walk far.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

#[derive(Clone, Copy, Default)]
pub(super) struct Holders {
    pub(super) count: u32,
    /// The exclusive or of their slots, which is the slot itself once only one is left.
    slots: u32,
}

impl Holders {
    pub(super) fn only(self) -> Option<u32> {
        (self.count == 1).then_some(self.slots)
    }
}

/// A cache. It has every entity, or is empty.
#[derive(Default)]
pub(super) struct NameIndex {
    holders: FxHashMap<SmolStr, Holders>,
    /// How many more edits it is kept for unless it is asked, so that one search does not slow
    /// every later spawn.
    edits_left: usize,
}

impl NameIndex {
    /// `all` is every entity, out of `count` slots. It is read only if the index has to be made.
    pub(super) fn holders<'a>(
        &mut self,
        name: &str,
        count: usize,
        all: impl Iterator<Item = (u32, &'a SmolStr)>,
    ) -> Holders {
        if !self.is_kept() {
            all.for_each(|(slot, name)| self.edit(slot, name, 1));
        }
        self.edits_left = count;
        self.holders.get(name).copied().unwrap_or_default()
    }

    #[inline]
    pub(super) fn is_kept(&self) -> bool {
        self.edits_left > 0
    }

    /// Notes that the entity has gained the name, for a `change` of 1, or lost it, for -1.
    #[cold]
    pub(super) fn note(&mut self, slot: u32, name: &SmolStr, change: i32) {
        self.edit(slot, name, change);
        self.edits_left -= 1;
        if !self.is_kept() {
            self.holders.clear();
        }
    }

    fn edit(&mut self, slot: u32, name: &SmolStr, change: i32) {
        let holders = self.holders.entry(name.clone()).or_default();
        holders.count = holders.count.wrapping_add_signed(change);
        holders.slots ^= slot;
        if holders.count == 0 {
            self.holders.remove(name);
        }
    }
}
