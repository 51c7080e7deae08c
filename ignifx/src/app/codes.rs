crate::error::codes! {
    /// `step` was called on an app whose frames come from a window or another runner.
    DRIVEN_BY_RUNNER = 105;
}
