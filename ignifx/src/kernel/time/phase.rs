/// The points in a frame at which systems run, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Phase {
    /// Opens the frame, before the clock advances, so it sees the previous frame's delta.
    EndOfFrame,
    /// Before any script runs.
    PreUpdate,
    /// Each fixed step: negative orders before `fixed_update`, the others after.
    FixedUpdate,
    /// Negative orders before `update`, the others after it and after coroutines.
    Update,
    /// Between `update` and `late_update`.
    PostUpdate,
    /// Last, after the destroy flush.
    PreRender,
}
