crate::kernel::error::codes! {
    /// The inspector refused an edit.
    EDIT_REFUSED = 2760;
}
