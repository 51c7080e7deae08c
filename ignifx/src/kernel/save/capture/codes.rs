codes! {
    /// The game holds something that a snapshot cannot.
    NOT_CAPTURED = 2800;
    /// Saved data does not fit the type that is to hold it.
    SAVE_MISMATCH = 2801;
}
