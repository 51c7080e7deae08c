codes! {
    /// The value of an asset that is not loaded was asked for.
    ASSET_NOT_LOADED = 501;
    /// The load was cancelled.
    LOAD_CANCELLED = 502;
    /// The app ended before the load did.
    LOAD_ABANDONED = 503;
    /// No loader fits the address or the type.
    NO_LOADER = 504;
    /// A load or a reload failed. The error's `source` is the reason.
    LOAD_FAILED = 505;
    /// Two asset types share a name, or a `#[data]` type shares an extension.
    DUPLICATE_ASSET_TYPE = 506;
    /// A file's name does not end as those of the `#[data]` type do.
    WRONG_EXTENSION = 2312;
    /// The address is malformed, or leads out of the asset root.
    BAD_ADDRESS = 2400;
    /// There is nothing at the address.
    ASSET_NOT_FOUND = 2401;
    /// The unload delay is negative or not a number.
    BAD_ASSET_OPTION = 2402;
    /// An asset that was made in code cannot be saved, since its type is not `Capture`.
    ASSET_NOT_CAPTURED = 2850;
}
