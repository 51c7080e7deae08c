codes! {
    /// A command's result could not be written to stdout.
    CANNOT_PRINT = 2450;
    /// A folder that was given to a command cannot be listed, or holds no file for it.
    NO_FILES = 2451;
    /// The name of a command is taken, or is not a word.
    BAD_COMMAND = 2452;
}
