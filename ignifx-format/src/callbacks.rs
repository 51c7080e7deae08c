//! The one table of callbacks. The macros and the runtime each generate theirs from it.

/// Calls the macro `$consumer` with a row for each callback:
///
/// - its name, and its constant in `Callbacks`;
/// - after `for`, which attributes have it, as a constant of `ignifx-macros`;
/// - after `=>`, its variant of `Call`, with the argument that the engine passes.
///
/// A row's position is the callback's bit in save games, so a new one goes at the end.
#[macro_export]
macro_rules! with_callbacks {
    ($consumer:ident) => {
        $consumer! {
            "awake" AWAKE for SCRIPT => Awake;
            "on_enable" ON_ENABLE for SCRIPT => OnEnable;
            "start" START for SCRIPT => Start;
            "fixed_update" FIXED_UPDATE for SCRIPT | APP_LEVEL => FixedUpdate(dt: f32);
            "update" UPDATE for SCRIPT | APP_LEVEL => Update(dt: f32);
            "late_update" LATE_UPDATE for SCRIPT => LateUpdate(dt: f32);
            "on_disable" ON_DISABLE for SCRIPT => OnDisable;
            "on_destroy" ON_DESTROY for SCRIPT | APP_LEVEL => OnDestroy;
            "on_collision_enter" ON_COLLISION_ENTER for SCRIPT => OnCollisionEnter(contact: &'a Contact);
            "on_collision_stay" ON_COLLISION_STAY for SCRIPT => OnCollisionStay(contact: &'a Contact);
            "on_collision_exit" ON_COLLISION_EXIT for SCRIPT => OnCollisionExit(contact: &'a Contact);
            "on_trigger_enter" ON_TRIGGER_ENTER for SCRIPT => OnTriggerEnter(contact: &'a Contact);
            "on_trigger_stay" ON_TRIGGER_STAY for SCRIPT => OnTriggerStay(contact: &'a Contact);
            "on_trigger_exit" ON_TRIGGER_EXIT for SCRIPT => OnTriggerExit(contact: &'a Contact);
            "on_scene_loaded" ON_SCENE_LOADED for SCRIPT => OnSceneLoaded(scene: Scene);
            "on_scene_unloaded" ON_SCENE_UNLOADED for SCRIPT => OnSceneUnloaded(scene: Scene);
            "on_application_pause" ON_APPLICATION_PAUSE for SCRIPT => OnApplicationPause(paused: bool);
            "on_application_focus" ON_APPLICATION_FOCUS for SCRIPT => OnApplicationFocus(focused: bool);
            "on_attach" ON_ATTACH for SCRIPT | COMPONENT => OnAttach;
            "on_added_to_scene" ON_ADDED_TO_SCENE for SCRIPT => OnAddedToScene;
            "on_resumed" ON_RESUMED for SCRIPT | APP_LEVEL => OnResumed;
            "on_foregrounded" ON_FOREGROUNDED for SCRIPT | APP_LEVEL => OnForegrounded;
            "on_backgrounded" ON_BACKGROUNDED for SCRIPT | APP_LEVEL => OnBackgrounded;
            "on_suspended" ON_SUSPENDED for SCRIPT | APP_LEVEL => OnSuspended;
            "on_removed_from_scene" ON_REMOVED_FROM_SCENE for SCRIPT => OnRemovedFromScene;
            "on_detach" ON_DETACH for SCRIPT | COMPONENT => OnDetach;
            "on_restored" ON_RESTORED for ANY => OnRestored;
            // It runs once per type, not on an instance, so it has no `Call`.
            "on_hot_reload" ON_HOT_RELOAD for ANY;
            "on_init" ON_INIT for APP_LEVEL => OnInit;
            "create_systems" CREATE_SYSTEMS for STATE | APPLICATION => CreateSystems;
            "push_initial_state" PUSH_INITIAL_STATE for APPLICATION => PushInitialState;
            "on_coroutine_reset" ON_COROUTINE_RESET for SCRIPT | APP_LEVEL => OnCoroutineReset(reset: &'a CoroutineReset);
        }
    };
}
