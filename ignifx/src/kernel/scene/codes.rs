codes! {
    /// A component whose type has no `type_id` cannot be written to a file.
    NO_TYPE_ID = 204;
    /// A prefab is not loaded, or one that an instance names cannot be read.
    PREFAB_NOT_LOADED = 301;
    /// A prefab contains an instance of itself, or a save would replace one that the scene uses.
    PREFAB_CYCLE = 302;
    /// A file names a component type that is not registered.
    UNKNOWN_TYPE = 307;
    /// A file's `format` is missing or names something else.
    BAD_HEADER = 308;
    /// A reference or parent cannot be resolved or saved.
    UNRESOLVED_REFERENCE = 602;
    /// A file, or a component in it, has a version that this build cannot read.
    UNSUPPORTED_VERSION = 603;
    /// An instance no longer fits its prefab.
    STALE_INSTANCE = 604;
    /// A file is JSON, but not shaped as a scene.
    BAD_STRUCTURE = 608;
    /// An override's path or operation is outside the grammar.
    BAD_OVERRIDE_PATH = 609;
    /// A file is not JSON.
    SYNTAX = 650;
    /// A scene that came from no file was to be reloaded.
    NO_SCENE_FILE = 1506;
    /// An object in a file has one key twice.
    REPEATED_KEY = 2300;
    /// A file is neither UTF-8 nor UTF-16 with a byte-order mark.
    BAD_ENCODING = 2301;
    /// A file is past one of the limits on size, depth or entities.
    FILE_LIMIT = 2302;
    /// A file could not be read.
    READ_FAILED = 2303;
    /// A file could not be written.
    WRITE_FAILED = 2304;
    /// A type's `migrate` function failed.
    MIGRATION_FAILED = 2305;
    /// The default scene cannot be unloaded.
    DEFAULT_SCENE = 2306;
    /// The entity or component does not come from a prefab.
    NOT_AN_INSTANCE = 2307;
}
