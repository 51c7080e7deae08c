//! Transforms for a loop of local scripts.

use std::cell::Cell;

use super::{Derived, Freshness, Transform, Transforms};

/// Lends one transform after another, as [`Transforms::local_mut`] does, from registers.
pub(in crate::kernel) struct TransformLender<'a> {
    locals: &'a mut [Transform],
    freshness: &'a [Cell<Freshness>],
    touched: &'a mut [u32],
    count: usize,
    touched_count: &'a mut usize,
}

impl TransformLender<'_> {
    #[inline(always)]
    pub fn local_mut(&mut self, index: u32) -> Option<&mut Transform> {
        if let Some(freshness) = self.freshness.get(index as usize)
            && freshness.get() > Freshness::Touched
            && let Some(entry) = self.touched.get_mut(self.count)
        {
            freshness.set(Freshness::Touched);
            *entry = index;
            self.count += 1;
        }
        self.locals.get_mut(index as usize)
    }

    /// Every transform, for writing to those that `local_mut` has been asked for.
    pub fn already_lent(&mut self) -> &mut [Transform] {
        self.locals
    }
}

impl Drop for TransformLender<'_> {
    #[inline]
    fn drop(&mut self) {
        *self.touched_count = self.count;
    }
}

impl Transforms {
    #[inline]
    pub(in crate::kernel) fn lender(&mut self) -> TransformLender<'_> {
        let Derived { touched, touched_count, .. } = self.derived.get_mut();
        TransformLender {
            // Nobody relies on an entity that `touched` has no room for. Often that is all of them.
            freshness: &self.freshness[..touched.len().min(self.freshness.len())],
            locals: &mut self.locals,
            touched,
            count: *touched_count,
            touched_count,
        }
    }
}
