crate::error::codes! {
    /// A replay has come to another state than the recorded game did.
    REPLAY_DIVERGED = 2870;
    /// A recording was started while another was being made.
    ALREADY_RECORDING = 2871;
}
