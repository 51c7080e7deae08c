//! The coroutines to look at in the next pass.

use crate::coroutine::CoroutineHandle;

#[derive(Clone, Default)]
pub(super) struct Queue {
    /// Those that the last pass kept, in start order.
    pub(super) staying: Vec<CoroutineHandle>,
    pub(super) arriving: Vec<CoroutineHandle>,
}

impl Queue {
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.staying.is_empty() && self.arriving.is_empty()
    }

    /// Takes out everything, in start order. Whatever arrives from now on waits for the next pass.
    pub(super) fn open(&mut self) -> Vec<CoroutineHandle> {
        let mut all = std::mem::take(&mut self.staying);
        self.arriving.sort_unstable();
        // Merged from the back, which needs no buffer.
        let mut unmoved = all.len();
        all.extend_from_slice(&self.arriving);
        for (earlier, &arrival) in self.arriving.iter().enumerate().rev() {
            let place = all[..unmoved].partition_point(|&handle| handle < arrival);
            all.copy_within(place..unmoved, place + earlier + 1);
            all[place + earlier] = arrival;
            unmoved = place;
        }
        self.arriving.clear();
        all
    }
}
