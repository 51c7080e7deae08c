codes! {
    /// A file is not a save game or a recording, or is damaged.
    BAD_SAVE_FILE = 2802;
    /// A file is from a newer version of the engine or the game.
    SAVE_TOO_NEW = 2803;
    /// A save names a type or a function that the game lacks.
    SAVE_NAMES_UNKNOWN = 2804;
    /// A snapshot is of another app, or has not been taken yet.
    FOREIGN_SNAPSHOT = 2805;
    /// There is no history to rewind through.
    NO_HISTORY = 2806;
    /// A save game or a recording cannot be read from disk.
    SAVE_UNREADABLE = 2807;
    /// Something in a save did not come back as it was.
    SAVE_CHANGED = 2808;
    /// A save game or a recording is another game's.
    OTHER_GAME = 2809;
    /// A save was asked for when the game was already being torn down.
    SAVE_TOO_LATE = 2810;
    /// Saves, loads or rewinds keep asking for more of them.
    REQUEST_LOOP = 2811;
    /// The name of a save game leads out of the save folder.
    OUTSIDE_SAVE_FOLDER = 2812;
    /// An edit to a level or a prefab has not reached something that the running game has changed.
    EDIT_NOT_MERGED = 2813;
    /// The history has reached its memory budget, and drops its oldest frames early.
    HISTORY_OVER_BUDGET = 2815;
    /// Slots and saved resources need a save folder.
    NO_SAVE_FOLDER = 2816;
    /// Nothing is saved in a slot.
    NO_SUCH_SLOT = 2817;
    /// A slot's name and summary are too large.
    SUMMARY_TOO_LARGE = 2818;
    /// Another type of resource is saved under a name.
    OTHER_RESOURCE = 2819;
    /// A save manifest is damaged.
    BAD_MANIFEST = 2838;
    /// A check has found that a load would be refused, or would lose something.
    BREAKS_SAVES = 2839;
}
