codes! {
    /// A tween's duration, delay, loop count, easing or value is not allowed.
    BAD_TWEEN_OPTION = 109;
    /// A tween's field cannot be found by name, so it cannot be saved, or cannot go on from a save.
    TWEEN_NOT_CAPTURED = 2852;
}
