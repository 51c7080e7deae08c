codes! {
    /// A time setting or a delay is not finite, or is out of range.
    BAD_TIME_SETTING = 108;
}
