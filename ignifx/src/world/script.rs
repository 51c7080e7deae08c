use super::Component;
use crate::registry::Callbacks;

/// A component with lifecycle callbacks. Implemented by `#[script]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a script",
    label = "not a script",
    note = "put `#[script]` on the struct and on its impl block"
)]
pub trait Script: Component {
    /// The callbacks that this script has written.
    const CALLBACKS: Callbacks = Self::INFO.callbacks;
}
