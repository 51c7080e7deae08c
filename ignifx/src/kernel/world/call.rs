//! One callback with its payload.

use crate::kernel::registry::Callbacks;
use crate::{Contact, Scene};

macro_rules! calls {
    ($($variant:ident $(($payload:ty))? => $bit:ident $name:literal,)*) => {
        /// A callback and its payload, as the scheduler hands them to generated code.
        #[derive(Clone, Copy)]
        #[allow(missing_debug_implementations, clippy::exhaustive_enums, reason = "no part of the API")]
        pub enum Call<'a> {
            $(#[doc = $name] $variant $(($payload))?,)*
        }

        impl Call<'_> {
            #[inline(always)]
            pub(in crate::kernel) const fn bit(self) -> Callbacks {
                match self {
                    $(Self::$variant { .. } => Callbacks::$bit,)*
                }
            }

            pub(in crate::kernel) const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant { .. } => $name,)*
                }
            }
        }
    };
}

calls! {
    Awake => AWAKE "awake",
    OnEnable => ON_ENABLE "on_enable",
    Start => START "start",
    FixedUpdate(f32) => FIXED_UPDATE "fixed_update",
    Update(f32) => UPDATE "update",
    LateUpdate(f32) => LATE_UPDATE "late_update",
    OnDisable => ON_DISABLE "on_disable",
    OnDestroy => ON_DESTROY "on_destroy",
    OnCollisionEnter(&'a Contact) => ON_COLLISION_ENTER "on_collision_enter",
    OnCollisionStay(&'a Contact) => ON_COLLISION_STAY "on_collision_stay",
    OnCollisionExit(&'a Contact) => ON_COLLISION_EXIT "on_collision_exit",
    OnTriggerEnter(&'a Contact) => ON_TRIGGER_ENTER "on_trigger_enter",
    OnTriggerStay(&'a Contact) => ON_TRIGGER_STAY "on_trigger_stay",
    OnTriggerExit(&'a Contact) => ON_TRIGGER_EXIT "on_trigger_exit",
    OnSceneLoaded(Scene) => ON_SCENE_LOADED "on_scene_loaded",
    OnSceneUnloaded(Scene) => ON_SCENE_UNLOADED "on_scene_unloaded",
    OnApplicationPause(bool) => ON_APPLICATION_PAUSE "on_application_pause",
    OnApplicationFocus(bool) => ON_APPLICATION_FOCUS "on_application_focus",
    OnAttach => ON_ATTACH "on_attach",
    OnAddedToScene => ON_ADDED_TO_SCENE "on_added_to_scene",
    OnResumed => ON_RESUMED "on_resumed",
    OnForegrounded => ON_FOREGROUNDED "on_foregrounded",
    OnBackgrounded => ON_BACKGROUNDED "on_backgrounded",
    OnSuspended => ON_SUSPENDED "on_suspended",
    OnRemovedFromScene => ON_REMOVED_FROM_SCENE "on_removed_from_scene",
    OnDetach => ON_DETACH "on_detach",
    OnRestored => ON_RESTORED "on_restored",
    OnInit => ON_INIT "on_init",
    CreateSystems => CREATE_SYSTEMS "create_systems",
    PushInitialState => PUSH_INITIAL_STATE "push_initial_state",
}
