codes! {
    /// Game code returned an error that is not an ignifx one.
    GAME_ERROR = 2000;
    /// Game code panicked.
    PANIC = 2001;
}
