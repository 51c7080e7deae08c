//! An array that remembers which parts of it have been written.

use std::ops::Range;

use bytemuck::Pod;

/// Items are tracked in pages of this many.
const PAGE: usize = 256;

#[derive(Default)]
pub(super) struct Table<T> {
    items: Vec<T>,
    written: Vec<bool>,
}

impl<T: Pod> Table<T> {
    pub fn items(&self) -> &[T] {
        &self.items
    }

    pub fn grow(&mut self) {
        self.items.push(T::zeroed());
        self.written.resize(self.items.len().div_ceil(PAGE), true);
    }

    #[inline(always)]
    pub fn set(&mut self, index: usize, item: T) {
        self.items[index] = item;
        self.written[index / PAGE] = true;
    }

    /// The runs of items that have been written since the last call.
    pub fn take_written(&mut self) -> Vec<Range<usize>> {
        let (mut runs, mut start) = (Vec::new(), 0);
        for pages in self.written.chunk_by_mut(|a, b| a == b) {
            let end = start + pages.len() * PAGE;
            if pages[0] {
                runs.push(start..end.min(self.items.len()));
                pages.fill(false);
            }
            start = end;
        }
        runs
    }
}
