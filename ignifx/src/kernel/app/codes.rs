codes! {
    /// `step` was called on an app whose frames come from a window or another runner.
    DRIVEN_BY_RUNNER = 105;
    /// Two subsystems have the same `NAME`.
    DUPLICATE_SUBSYSTEM = 2008;
    /// The app was built without that subsystem.
    MISSING_SUBSYSTEM = 2009;
}
