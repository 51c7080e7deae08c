//! Finding the signals in a value, without running any of the game's code.

use std::any::Any;
use std::rc::Rc;

use smallvec::SmallVec;

use super::Capture;

/// The signals that some variables hold, once for each clone. They are type-erased, since signals
/// belong to a higher layer. Missing one is safe: it only keeps a wait alive for longer.
#[derive(Default)]
pub struct HeldSignals {
    pub(in crate::kernel) signals: SmallVec<[Rc<dyn Any>; 2]>,
    /// Whether they hold something whose drop can be noticed, as that of a signal can.
    pub has_destructor: bool,
}

opaque_debug!(HeldSignals);

impl HeldSignals {
    #[inline]
    pub(in crate::kernel) fn find_in<'a, T: Capture>(
        &mut self,
        values: impl IntoIterator<Item = &'a T>,
    ) {
        // A signal has a destructor, so a list of plain data need not be walked.
        if std::mem::needs_drop::<T>() {
            values.into_iter().for_each(|value| value.__find_signals(self));
        }
    }
}
