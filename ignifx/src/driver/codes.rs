crate::error::codes! {
    /// The watchdog halted a frame driver whose steps kept running over their budget.
    DRIVER_HALTED = 2250;
}
