codes! {
    /// The watchdog halted a frame driver whose steps kept running over their budget.
    DRIVER_HALTED = 2250;
    /// A frame driver cannot be saved, since its name would not lead back to it.
    DRIVER_NOT_CAPTURED = 2851;
}
