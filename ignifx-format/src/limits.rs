//! Bounds on what is read. Each is far above real use, and is checked before the memory is spent.

/// The size of one file, in bytes.
pub const FILE_BYTES: usize = 512 << 20;
/// How many arrays and objects may be open at once.
pub const JSON_DEPTH: usize = 128;
/// How many prefabs may lie inside one another.
pub const PREFAB_DEPTH: usize = 128;
/// Entity entries in a scene, counting those of a prefab once per instance.
pub const ENTITIES: u64 = 2_000_000;
/// Component entries in a scene, counting those of a prefab once per instance.
pub const COMPONENTS: u64 = 8_000_000;
/// JSON keys and values in a scene, counting those of a prefab once per instance.
pub const VALUES: u64 = 150_000_000;
/// The text of a scene in bytes, counting that of a prefab once per instance.
pub const EXPANDED_BYTES: u64 = 2 << 30;
/// How many errors, and how many warnings, are listed for one file.
pub const PROBLEMS: usize = 10_000;
/// The size of the largest data file that `scene!` checks, in bytes.
pub const DATA_BYTES_FOR_COMPILER: u64 = 256 << 10;
/// How many places one compile error lists.
pub const LISTED_BY_COMPILER: usize = 20;
