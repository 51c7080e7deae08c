codes! {
    /// A replay has come to another state than the recorded game did.
    REPLAY_DIVERGED = 2870;
    /// A recording was started while another was being made.
    ALREADY_RECORDING = 2871;
    /// A save that a replay is to go on from was not made during that replay.
    NOT_OF_REPLAY = 2872;
    /// A replay was stopped before its end.
    REPLAY_CUT_SHORT = 2873;
}
