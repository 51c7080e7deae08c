crate::error::codes! {
    /// A tween's duration, delay, loop count, easing or value is not allowed.
    BAD_TWEEN_OPTION = 109;
}
