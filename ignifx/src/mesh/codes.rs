codes! {
    /// The data for a mesh or a texture does not fit together.
    BAD_GRAPHICS_DATA = 2703;
}
