codes! {
    /// cargo could not be run, or could not build the game.
    BUILD_FAILED = 2902;
    /// A library that was built cannot be loaded, or does not fit the running program.
    BAD_LIBRARY = 2903;
    /// A folder cannot be watched for changes.
    CANNOT_WATCH = 2904;
}
