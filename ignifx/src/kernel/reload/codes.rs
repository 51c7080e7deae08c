codes! {
    /// A warning: a type's schema fields have changed, so its instances were recreated.
    SHAPE_CHANGED = 207;
    /// A hot reload was asked for inside a callback.
    RELOAD_IN_CALLBACK = 208;
    /// The game is not set up for the `dev` command.
    NOT_RELOADABLE = 2901;
}
