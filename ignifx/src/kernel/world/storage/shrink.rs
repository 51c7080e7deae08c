//! Giving up the slots of a peak, which every snapshot, save and hash would otherwise go through.

use crate::World;

impl World {
    /// No callback may be running.
    #[inline]
    pub(in crate::kernel) fn shrink_after_peak(&mut self) {
        if self.tree.shrink() | self.components.shrink() {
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
