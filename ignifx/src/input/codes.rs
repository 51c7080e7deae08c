codes! {
    /// Game code read an action that has not been defined, or a player who has none.
    UNKNOWN_ACTION = 2750;
    /// An action with two axes was read as one, or the reverse.
    WRONG_ACTION_SHAPE = 2751;
    /// A binding has a scale or a dead zone that cannot be used.
    BAD_BINDING = 2752;
}
