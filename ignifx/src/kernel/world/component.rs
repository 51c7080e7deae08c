//! The traits that the attribute macros implement.

use super::{Call, ComponentType, Ctx, Script, Traits, Transform};
use crate::Result;
use crate::capture::support::Stored;
use crate::kernel::registry::{Outline, TypeInfo};
use crate::kernel::save::state::support::Functions;
use crate::schema::Reflect;

/// A type's `on_hot_reload`, whichever parameters it takes.
pub type ReloadHook = fn(&mut super::World, &Outline) -> Result;

/// `None` stands for a type that is no component, which the compiler has refused elsewhere.
pub type Siblings = &'static [Option<fn() -> ComponentType>];

/// Data attached to an entity. Implemented by `#[component]` and `#[script]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a component",
    label = "not a component",
    note = "put `#[component]` or `#[script]` on the struct"
)]
pub trait Component: Reflect + Stored + Default {
    /// The type's id, options and schema.
    const INFO: &'static TypeInfo;

    /// The types named in `requires(..)`.
    #[doc(hidden)]
    const __REQUIRES: &'static [fn() -> ComponentType] = &[];

    /// The types that its callbacks and coroutines are lent, and cannot do without.
    #[doc(hidden)]
    const __SIBLINGS: Siblings = &[];

    /// Its callbacks that take a sibling.
    #[doc(hidden)]
    const __WITH_SIBLINGS: crate::Callbacks = crate::Callbacks::empty();

    /// Its `on_hot_reload`.
    #[doc(hidden)]
    const __ON_HOT_RELOAD: Option<ReloadHook> = None;

    /// Lists the functions of its impl block that a save game can name.
    #[doc(hidden)]
    const __FUNCTIONS: fn(&mut Functions) = |_| {};

    /// Declares the traits named in `implements(..)`.
    #[doc(hidden)]
    fn __implements(_traits: &mut Traits<'_, Self>) {}

    /// Runs one callback. Implementations are `#[inline(always)]`, so that the `match` folds away
    /// in the scheduler's loops.
    #[doc(hidden)]
    fn __invoke(&mut self, _cx: &mut Ctx, _call: Call<'_>) -> Result {
        Ok(())
    }

    /// As `__invoke`, for a callback that takes only its transform.
    #[doc(hidden)]
    fn __invoke_local(&mut self, _transform: &mut Transform, _call: Call<'_>) -> Result {
        Ok(())
    }

    /// Itself, if it has such callbacks.
    #[doc(hidden)]
    fn __as_local(&mut self) -> Option<LocalScript<'_>> {
        None
    }
}

/// Data that a world holds one of. Implemented by `#[resource]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a resource",
    label = "not a resource",
    note = "put `#[resource]` on the struct"
)]
pub trait Resource: Reflect + Stored + Default {
    /// The type's id and schema.
    const INFO: &'static TypeInfo;
}

/// A screen or mode of the game, on the state stack. Implemented by `#[state]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a game state",
    label = "not a game state",
    note = "put `#[state]` on the struct"
)]
pub trait State: Script {
    #[doc(hidden)]
    const __DECLARED_AS_STATE: ();
}

/// A service that a state or the application owns. Implemented by `#[game_system]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a game system",
    label = "not a game system",
    note = "put `#[game_system]` on the struct"
)]
pub trait GameSystem: Script {
    #[doc(hidden)]
    const __DECLARED_AS_GAME_SYSTEM: ();
}

/// The game's own object, which outlives every state. Implemented by `#[application]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an application",
    label = "not an application",
    note = "put `#[application]` on the struct"
)]
pub trait Application: Script {
    #[doc(hidden)]
    const __DECLARED_AS_APPLICATION: ();
}

/// A script seen through its local callbacks alone.
/// Implemented for every type that has an impl block with callbacks.
pub trait Local {
    /// Runs one local callback.
    fn run(&mut self, transform: &mut Transform, call: Call<'_>) -> Result;
}

/// A borrowed script that has local callbacks.
#[allow(missing_debug_implementations, clippy::exhaustive_enums, reason = "no part of the API")]
pub enum LocalScript<'a> {
    /// Any thread may call it.
    Send(&'a mut (dyn Local + Send)),
    /// It stays on the game's thread.
    Pinned(&'a mut dyn Local),
}
