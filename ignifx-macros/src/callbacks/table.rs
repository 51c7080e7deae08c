//! The table of callbacks in `ignifx-format`, as the macros use it.

use proc_macro2::{Ident, Span};

use crate::attribute::Role;
use crate::names::camel_case;

#[derive(Clone, Copy)]
pub(super) struct Callback {
    pub(super) name: &'static str,
    /// The name of the type of the argument that the engine passes, or nothing.
    pub(super) payload: &'static str,
    /// That argument's usual name.
    argument: &'static str,
    /// A bit for each [`Role`] that has it.
    roles: u8,
    constant: &'static str,
    /// Empty if it is not dispatched to instances.
    variant: &'static str,
}

const COMPONENT: u8 = 1 << Role::Component as u8;
const SCRIPT: u8 = 1 << Role::Script as u8;
const STATE: u8 = 1 << Role::State as u8;
const APPLICATION: u8 = 1 << Role::Application as u8;
const APP_LEVEL: u8 = STATE | 1 << Role::GameSystem as u8 | APPLICATION;
const ANY: u8 = u8::MAX;

macro_rules! table {
    ($($name:literal $constant:ident for $roles:expr
        $(=> $variant:ident $(($argument:ident: $(&$borrow:lifetime)? $payload:ident))?)?;)*) => {
        const CALLBACKS: &[Callback] = &[$(Callback {
            name: $name,
            payload: concat!($($(stringify!($payload))?)?),
            argument: concat!($($(stringify!($argument))?)?),
            roles: $roles,
            constant: stringify!($constant),
            variant: concat!($(stringify!($variant))?),
        }),*];
    };
}
ignifx_format::with_callbacks!(table);

pub(super) const ON_HOT_RELOAD: &str = "on_hot_reload";

pub(super) fn all() -> impl Iterator<Item = Callback> {
    CALLBACKS.iter().copied()
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    CALLBACKS.iter().map(|callback| callback.name)
}

/// Whether `key` is a callback's name as files would spell it.
pub(crate) fn is_callback_key(key: &str) -> bool {
    names()
        .any(|name| name.starts_with(key.get(..1).unwrap_or_default()) && camel_case(name) == key)
}

impl Callback {
    /// The callback that is dispatched to instances under this name.
    pub(super) fn named(name: &str) -> Option<Self> {
        CALLBACKS.iter().find(|it| it.name == name && !it.variant.is_empty()).copied()
    }

    pub(super) fn is_for(self, role: Role) -> bool {
        self.roles & 1 << role as u8 != 0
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
        Ident::new(self.constant, Span::call_site())
    }

    /// Its variant of `Call`.
    pub(super) fn variant(self) -> Ident {
        Ident::new(self.variant, Span::call_site())
    }

    /// The full signature, for messages.
    pub(super) fn signature(self) -> String {
        let payload = match self.payload {
            "" => String::new(),
            ty @ ("Contact" | "CoroutineReset") => format!(", {}: &{ty}", self.argument),
            ty => format!(", {}: {ty}", self.argument),
        };
        format!("fn {}(&mut self, cx: &mut Ctx{payload})", self.name)
    }
}
