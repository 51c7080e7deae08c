use super::{Kind, Range, Value};
use crate::{Capture, Result};

/// A type that can be a schema field. `#[derive(Field)]` implements it for your enums and structs.
#[diagnostic::on_unimplemented(
    message = "IGX-2101: `{Self}` is not a field type",
    note = "for an enum or struct of your own, add `#[derive(Field)]`"
)]
pub trait Field: Capture {
    /// What the type holds.
    const KIND: Kind;

    /// [`KIND`](Self::KIND), with any record in it behind a function pointer, so that a record can
    /// contain itself. Only records and containers give their own.
    const RECURSIVE_KIND: Kind = Self::KIND;

    /// The value of a field that declares no `default`.
    fn initial() -> Self;

    /// A copy, as a [`Value`].
    fn to_value(&self) -> Value;

    /// Converts `value`. What a partial record leaves out takes its default.
    ///
    /// [`Kind::check`] gives better errors, and checks ranges; [`Reflect`](super::Reflect) runs it
    /// first.
    fn from_value(value: Value) -> Result<Self>;

    /// Overwrites `self`. What a partial record leaves out stays as it is.
    fn assign(&mut self, value: Value) -> Result {
        *self = Self::from_value(value)?;
        Ok(())
    }

    /// Whether [`Kind::check`] would accept this value. It does not allocate.
    #[inline]
    fn is_valid(&self, _range: Range) -> bool {
        true
    }

    /// Applies the `default`s of nested records, which a derived `Default` knows nothing of.
    #[doc(hidden)]
    fn __adopt_defaults(&mut self) {}
}
