use std::panic::Location;

use super::Callbacks;

/// What `#[component]`, `#[script]` or `#[resource]` recorded about a type.
#[derive(Debug)]
#[non_exhaustive]
pub struct TypeInfo {
    /// The struct's name, for messages.
    pub name: &'static str,
    /// The id that files use, such as `mygame/Mover`.
    pub type_id: Option<&'static str>,
    /// Where the struct is declared.
    pub location: &'static Location<'static>,
    /// Whether it is a `#[script]`.
    pub is_script: bool,
    /// The callbacks it has written.
    pub callbacks: Callbacks,
    /// Whether one entity may hold several.
    pub allow_multiple: bool,
    /// Lower runs first.
    pub execution_order: i32,
    /// Whether `update` and `late_update` go on while the app is paused.
    pub update_when_paused: bool,
    /// Whether it also runs in edit mode.
    pub run_in_edit_mode: bool,
}
