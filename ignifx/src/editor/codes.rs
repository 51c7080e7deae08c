codes! {
    /// The inspector refused an edit.
    EDIT_REFUSED = 2760;
    /// A field editor was given for a type that the schema cannot tell from others.
    NO_CUSTOM_EDITOR = 2761;
}
