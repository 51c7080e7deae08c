use std::panic::Location;

use crate::schema::Schema;
use crate::{Callbacks, Result};

/// A component's properties as a file has them, for a `migrate` function to change.
///
/// [`serde_json`] is re-exported, for its `Value` and `json!`.
pub type Props = serde_json::Map<String, serde_json::Value>;

/// Brings properties that were saved at an older `schema_version`, the first argument, up to date.
pub(in crate::kernel) type Migrate = fn(u32, &mut Props) -> Result;

/// Which attribute a type has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// `#[component]`
    Component,
    /// `#[script]`
    Script,
    /// `#[resource]`
    Resource,
    /// `#[state]`
    State,
    /// `#[game_system]`
    GameSystem,
    /// `#[application]`
    Application,
    /// `#[data]`
    Data,
}

impl Role {
    #[inline]
    pub(in crate::kernel) fn goes_on_entities(self) -> bool {
        matches!(self, Self::Component | Self::Script)
    }
}

/// What `#[component]` or one of the other attributes recorded about a type.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TypeInfo {
    /// The struct's name, for messages.
    pub name: &'static str,
    /// The id that files use, such as `mygame/Mover`.
    pub type_id: Option<&'static str>,
    /// Ids that the type used to have. Files may still use them.
    pub old_ids: &'static [&'static str],
    /// The Rust names that it used to have, from `#[saved(alias = "Old")]`. Saves may still use them.
    pub aliases: &'static [&'static str],
    /// The names of the traits in its `implements`.
    pub implements: &'static [&'static str],
    /// Its schema fields.
    pub schema: &'static Schema,
    /// The version of the schema, from 1. A file that gives none has version 1.
    pub schema_version: u32,
    /// Runs on the properties of a file with a lower version, before they are read.
    #[doc(hidden)]
    pub migrate: Option<Migrate>,
    /// Where the struct is declared.
    pub location: &'static Location<'static>,
    /// Which attribute it has.
    pub role: Role,
    /// The callbacks it has written.
    pub callbacks: Callbacks,
    /// Those of its per-frame callbacks that take only their own transform, and no `Ctx`.
    #[doc(hidden)]
    pub local_callbacks: Callbacks,
    /// Whether one entity may hold several.
    pub allow_multiple: bool,
    /// Lower runs first.
    pub execution_order: i32,
    /// Whether `update` and `late_update` go on while the app is paused.
    pub update_when_paused: bool,
    /// Whether it also runs in edit mode.
    pub run_in_edit_mode: bool,
    /// The address of the scene that a state loads.
    #[doc(hidden)]
    pub scene: Option<&'static str>,
    /// Whether a state is still drawn while another is on top of it.
    #[doc(hidden)]
    pub visible_when_covered: bool,
    /// Whether a hot reload recreates its instances even where it could patch them.
    #[doc(hidden)]
    pub recreates_on_reload: bool,
    /// Whether a resource is left alone by loading and rewinding.
    #[doc(hidden)]
    pub survives_restore: bool,
    /// Whether a resource is game state that the game's own rewinding leaves alone.
    #[doc(hidden)]
    pub survives_rewind: bool,
}

impl TypeInfo {
    /// A component with these fields, no id and no callbacks, declared where this is called.
    #[doc(hidden)]
    #[track_caller]
    pub const fn new(schema: &'static Schema) -> Self {
        Self {
            name: schema.name,
            type_id: None,
            old_ids: &[],
            aliases: &[],
            implements: &[],
            schema,
            schema_version: 1,
            migrate: None,
            location: Location::caller(),
            role: Role::Component,
            callbacks: Callbacks::empty(),
            local_callbacks: Callbacks::empty(),
            allow_multiple: true,
            execution_order: 0,
            update_when_paused: false,
            run_in_edit_mode: false,
            scene: None,
            visible_when_covered: false,
            recreates_on_reload: false,
            survives_restore: false,
            survives_rewind: false,
        }
    }
}
