//! Giving up the slots of a peak, which every snapshot, save and hash would otherwise go through.

use crate::World;

impl World {
    /// False in the replay of a game that did not.
    #[doc(hidden)]
    #[inline]
    pub fn __shrinks_after_peaks(&self) -> bool {
        !self.saving.keeps_peaks
    }

    /// No callback may be running.
    #[inline]
    pub(in crate::kernel) fn shrink_after_peak(&mut self) {
        if self.__shrinks_after_peaks() && self.tree.shrink() | self.components.shrink() {
            self.shrink_side_tables();
        }
        self.coroutines.compact_if_sparse();
    }

    #[cold]
    fn shrink_side_tables(&mut self) {
        self.tags.shrink();
        self.uids.shrink(self.tree.nodes.slot_count(), self.components.slot_count());
        self.failures.failure_counts.shrink_to_fit();
        self.coroutines.forget_scripts_from(self.components.slot_count());
    }
}
