codes! {
    /// There is no state to pop, or none of the type to pop to.
    NO_SUCH_STATE = 2500;
    /// `create_system` was called outside `create_systems`.
    SYSTEM_OUT_OF_PLACE = 2501;
    /// States keep changing the stack, so the rest of the changes wait for the next frame.
    ENDLESS_TRANSITIONS = 2504;
}
