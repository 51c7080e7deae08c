//! Counting the calls of a loop, with no instruction for each.

/// An iterator that adds the items which it has given out to a count, even after a panic.
pub(super) struct Walk<'a, I: ExactSizeIterator> {
    rest: I,
    /// Until the walk is dropped, it includes `rest`.
    count: &'a mut u32,
}

impl<'a, I: ExactSizeIterator> Walk<'a, I> {
    #[inline(always)]
    pub fn new(rest: I, count: &'a mut u32) -> Self {
        *count += rest.len() as u32;
        Self { rest, count }
    }

    #[inline(always)]
    pub fn next(&mut self) -> Option<I::Item> {
        self.rest.next()
    }

    #[inline(always)]
    pub fn left(&self) -> usize {
        self.rest.len()
    }

    /// Takes the last item out of the count.
    #[inline(always)]
    pub fn uncount(&mut self) {
        *self.count -= 1;
    }
}

impl<I: ExactSizeIterator> Drop for Walk<'_, I> {
    #[inline(always)]
    fn drop(&mut self) {
        *self.count -= self.rest.len() as u32;
    }
}
