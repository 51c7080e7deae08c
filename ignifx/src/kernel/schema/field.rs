use super::{Kind, Range, Value};
use crate::{Capture, Result};

/// A type that can be a schema field. `#[derive(Field)]` implements it for your enums and structs.
///
/// Write it by hand for a type that files should spell as another:
///
/// ```
/// use ignifx::prelude::*;
/// use ignifx::schema::{Kind, Value};
///
/// /// Degrees in files, and radians in code.
/// #[derive(Capture)]
/// struct Angle(f32);
///
/// impl Field for Angle {
///     const KIND: Kind = f32::KIND;
///
///     fn initial() -> Self {
///         Self(0.0)
///     }
///
///     fn to_value(&self) -> Value {
///         self.0.to_degrees().into()
///     }
///
///     fn from_value(value: Value) -> Result<Self> {
///         f32::from_value(value).map(|degrees| Self(degrees.to_radians()))
///     }
/// }
///
/// assert_eq!(Angle::from_value(180.into())?.0, std::f32::consts::PI);
/// # Ok::<(), ignifx::Error>(())
/// ```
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
    ///
    /// # Errors
    /// IGX-0605 if it is not of this kind, IGX-0606 or IGX-0601 if the type cannot hold it, and
    /// IGX-0607 for a field that a record lacks.
    fn from_value(value: Value) -> Result<Self>;

    /// Overwrites `self`. What a partial record leaves out stays as it is.
    ///
    /// # Errors
    /// As [`from_value`](Self::from_value).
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
