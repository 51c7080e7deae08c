//! Every callback, with what the engine passes to it.

use proc_macro2::{Ident, Span};

use crate::attribute::Role;
use crate::names::camel_case;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Payload {
    Nothing,
    Delta,
    Contact,
    Scene,
    /// A `bool`, and its usual name.
    Flag(&'static str),
}

#[derive(Clone, Copy)]
pub(super) struct Callback {
    pub(super) name: &'static str,
    pub(super) payload: Payload,
}

/// Reserved for an associated function that runs once per type, and is not dispatched with the rest.
pub(super) const ON_HOT_RELOAD: &str = "on_hot_reload";

const CALLBACKS: &[(&str, Payload)] = &[
    ("awake", Payload::Nothing),
    ("on_enable", Payload::Nothing),
    ("start", Payload::Nothing),
    ("fixed_update", Payload::Delta),
    ("update", Payload::Delta),
    ("late_update", Payload::Delta),
    ("on_disable", Payload::Nothing),
    ("on_destroy", Payload::Nothing),
    ("on_collision_enter", Payload::Contact),
    ("on_collision_stay", Payload::Contact),
    ("on_collision_exit", Payload::Contact),
    ("on_trigger_enter", Payload::Contact),
    ("on_trigger_stay", Payload::Contact),
    ("on_trigger_exit", Payload::Contact),
    ("on_scene_loaded", Payload::Scene),
    ("on_scene_unloaded", Payload::Scene),
    ("on_application_pause", Payload::Flag("paused")),
    ("on_application_focus", Payload::Flag("focused")),
    ("on_attach", Payload::Nothing),
    ("on_added_to_scene", Payload::Nothing),
    ("on_resumed", Payload::Nothing),
    ("on_foregrounded", Payload::Nothing),
    ("on_backgrounded", Payload::Nothing),
    ("on_suspended", Payload::Nothing),
    ("on_removed_from_scene", Payload::Nothing),
    ("on_detach", Payload::Nothing),
    ("on_restored", Payload::Nothing),
    ("on_init", Payload::Nothing),
    ("create_systems", Payload::Nothing),
    ("push_initial_state", Payload::Nothing),
];

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    CALLBACKS.iter().map(|(name, _)| *name).chain([ON_HOT_RELOAD])
}

/// Whether `key` is a callback's name as files would spell it.
pub(crate) fn is_callback_key(key: &str) -> bool {
    names()
        .any(|name| name.starts_with(key.get(..1).unwrap_or_default()) && camel_case(name) == key)
}

impl Callback {
    pub(super) fn named(wanted: &str) -> Option<Self> {
        let (name, payload) = *CALLBACKS.iter().find(|(name, _)| *name == wanted)?;
        Some(Self { name, payload })
    }

    pub(super) fn is_for(self, role: Role) -> bool {
        match self.name {
            "on_init" => role.is_app_level(),
            "create_systems" => matches!(role, Role::State | Role::Application),
            "push_initial_state" => role == Role::Application,
            "on_attach" | "on_detach" => matches!(role, Role::Component | Role::Script),
            "on_restored" => true,
            "on_resumed" | "on_foregrounded" | "update" | "fixed_update" | "on_backgrounded"
            | "on_suspended" | "on_destroy" => role == Role::Script || role.is_app_level(),
            _ => role == Role::Script,
        }
    }

    /// This callback, or the one of `role` that does its job.
    pub(super) fn counterpart(self, role: Role) -> Option<&'static str> {
        let candidates: &[&str] = match self.name {
            "awake" | "start" | "on_attach" | "on_added_to_scene" | "on_init"
            | "create_systems" | "push_initial_state" => &["awake", "on_init", "on_attach"],
            "on_destroy" | "on_detach" | "on_removed_from_scene" => &["on_destroy", "on_detach"],
            "on_enable" => &["on_resumed"],
            "on_disable" | "on_application_pause" => &["on_suspended"],
            "on_application_focus" => &["on_foregrounded"],
            "late_update" => &["update"],
            _ => &[],
        };
        let is_available =
            |name: &&str| Self::named(name).is_some_and(|callback| callback.is_for(role));
        [self.name].into_iter().chain(candidates.iter().copied()).find(is_available)
    }

    /// What to do about this callback in a `role` that does not have it.
    pub(super) fn alternative(self, role: Role) -> String {
        match (role, self.name, self.counterpart(role)) {
            (Role::Component, ..) => "a component has only `on_attach`, `on_detach` and `on_restored`; write `#[script]` on the struct and on this block".to_owned(),
            (_, "create_systems", _) => "move it to a `#[state]` or the `#[application]`".to_owned(),
            (_, "push_initial_state", _) => "move it to the `#[application]`".to_owned(),
            (.., Some(counterpart)) => format!("use `{counterpart}`"),
            (.., None) => "move it to a `#[script]` on an entity".to_owned(),
        }
    }

    /// Its constant in `Callbacks`.
    pub(super) fn bit(self) -> Ident {
        Ident::new(&self.name.to_uppercase(), Span::call_site())
    }

    /// Its variant of `Call`.
    pub(super) fn variant(self) -> Ident {
        let key = camel_case(self.name);
        Ident::new(&(key[..1].to_uppercase() + &key[1..]), Span::call_site())
    }

    /// The full signature, for messages.
    pub(super) fn signature(self) -> String {
        let payload = match self.payload {
            Payload::Nothing => String::new(),
            Payload::Delta => ", dt: f32".to_owned(),
            Payload::Contact => ", contact: &Contact".to_owned(),
            Payload::Scene => ", scene: Scene".to_owned(),
            Payload::Flag(name) => format!(", {name}: bool"),
        };
        format!("fn {}(&mut self, cx: &mut Ctx{payload})", self.name)
    }
}
