bitflags::bitflags! {
    /// The callbacks that a type has written. The scheduler never visits one that is not here.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Callbacks: u64 {
        /// `awake`
        const AWAKE = 1 << 0;
        /// `on_enable`
        const ON_ENABLE = 1 << 1;
        /// `start`
        const START = 1 << 2;
        /// `fixed_update`
        const FIXED_UPDATE = 1 << 3;
        /// `update`
        const UPDATE = 1 << 4;
        /// `late_update`
        const LATE_UPDATE = 1 << 5;
        /// `on_disable`
        const ON_DISABLE = 1 << 6;
        /// `on_destroy`
        const ON_DESTROY = 1 << 7;
        /// `on_collision_enter`
        const ON_COLLISION_ENTER = 1 << 8;
        /// `on_collision_stay`
        const ON_COLLISION_STAY = 1 << 9;
        /// `on_collision_exit`
        const ON_COLLISION_EXIT = 1 << 10;
        /// `on_trigger_enter`
        const ON_TRIGGER_ENTER = 1 << 11;
        /// `on_trigger_stay`
        const ON_TRIGGER_STAY = 1 << 12;
        /// `on_trigger_exit`
        const ON_TRIGGER_EXIT = 1 << 13;
        /// `on_scene_loaded`
        const ON_SCENE_LOADED = 1 << 14;
        /// `on_scene_unloaded`
        const ON_SCENE_UNLOADED = 1 << 15;
        /// `on_application_pause`
        const ON_APPLICATION_PAUSE = 1 << 16;
        /// `on_application_focus`
        const ON_APPLICATION_FOCUS = 1 << 17;
        /// `on_attach`
        const ON_ATTACH = 1 << 18;
        /// `on_added_to_scene`
        const ON_ADDED_TO_SCENE = 1 << 19;
        /// `on_resumed`
        const ON_RESUMED = 1 << 20;
        /// `on_foregrounded`
        const ON_FOREGROUNDED = 1 << 21;
        /// `on_backgrounded`
        const ON_BACKGROUNDED = 1 << 22;
        /// `on_suspended`
        const ON_SUSPENDED = 1 << 23;
        /// `on_removed_from_scene`
        const ON_REMOVED_FROM_SCENE = 1 << 24;
        /// `on_detach`
        const ON_DETACH = 1 << 25;
        /// `on_restored`
        const ON_RESTORED = 1 << 26;
        /// `on_hot_reload`
        const ON_HOT_RELOAD = 1 << 27;
        /// `on_init`
        const ON_INIT = 1 << 28;
        /// `create_systems`
        const CREATE_SYSTEMS = 1 << 29;
        /// `push_initial_state`
        const PUSH_INITIAL_STATE = 1 << 30;
    }
}
