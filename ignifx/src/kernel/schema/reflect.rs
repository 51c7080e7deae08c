use super::problem::fail_if_any;
use super::{Problem, Schema, Value};
use crate::{Code, Error, Result};

/// Access to a value's schema fields by name. Only the macros implement it.
///
/// A name may be the field's Rust name, its file key or an alias. Every setter checks the value
/// first, and changes nothing if the check fails.
///
/// ```
/// use ignifx::prelude::*;
///
/// #[component]
/// struct Health {
///     #[field(default = 100, min = 0)]
///     hit_points: i32,
/// }
///
/// let mut health = Health::default();
/// health.set_field("hitPoints", 40.into())?;
/// assert!(health.set_field("hit_points", (-1).into()).is_err());
/// assert_eq!(health.hit_points, 40);
/// # Ok::<(), ignifx::Error>(())
/// ```
pub trait Reflect: 'static {
    /// The type's fields.
    fn schema(&self) -> &'static Schema;

    /// The value of the field at `index` in the schema.
    fn field_at(&self, index: usize) -> Option<Value>;

    /// Stores a value that has been checked.
    #[doc(hidden)]
    fn __assign(&mut self, index: usize, value: Value) -> Result;

    /// Whether every field is valid, by direct comparisons.
    #[doc(hidden)]
    fn __is_valid(&self) -> bool;

    /// The value of the field called `name`.
    fn field(&self, name: &str) -> Option<Value> {
        self.field_at(self.schema().index_of(name)?)
    }

    /// Sets the field called `name`. A partial record changes only the fields that it names.
    ///
    /// # Errors
    /// IGX-0607 if there is no such field; IGX-0605, IGX-0606 or IGX-0601 if the value does not
    /// suit it.
    fn set_field(&mut self, name: &str, value: Value) -> Result {
        self.set_field_at(self.schema().require(name)?, value)
    }

    /// Sets the field at `index` in the schema.
    ///
    /// # Errors
    /// As [`set_field`](Self::set_field).
    fn set_field_at(&mut self, index: usize, value: Value) -> Result {
        let schema = self.schema();
        schema.check_field(index, &value)?;
        self.__assign(index, value).map_err(|error| schema.error_in_field(index, error))
    }

    /// Sets the fields that `fields`, a [`Value::Record`], names. The error lists every problem.
    ///
    /// # Errors
    /// As [`set_field`](Self::set_field).
    fn set_fields(&mut self, fields: Value) -> Result {
        let schema = self.schema();
        fail_if_any(schema.name, schema.check(&fields))?;
        schema.assign_each(fields, &mut |index, value| self.__assign(index, value))
    }

    /// Every field, as a [`Value::Record`].
    fn fields(&self) -> Value {
        self.schema().collect_fields(&|index| self.field_at(index))
    }

    /// Every problem with the fields as they are now.
    fn problems(&self) -> Vec<Problem> {
        if self.__is_valid() { Vec::new() } else { self.schema().check(&self.fields()) }
    }

    /// Checks every field against its kind and range. It allocates only when it fails.
    ///
    /// # Errors
    /// IGX-0606 or IGX-0601, listing each field that is out of range or not finite.
    #[inline]
    fn validate(&self) -> Result {
        if self.__is_valid() { Ok(()) } else { fail_if_any(self.schema().name, self.problems()) }
    }
}

// The work of the provided methods is here, so that it is compiled once and not once per type.
impl Schema {
    fn require(&self, name: &str) -> Result<usize> {
        self.index_of(name).ok_or_else(|| {
            Error::new(Code::UNKNOWN_FIELD, self.no_such_field(name))
                .at(format_args!("{}.{name}", self.name))
        })
    }

    fn check_field(&self, index: usize, value: &Value) -> Result {
        let field = self.fields.get(index).ok_or_else(|| {
            Error::new(Code::UNKNOWN_FIELD, format!("`{}` has no field number {index}", self.name))
        })?;
        fail_if_any(self.name, field.check(value))
    }

    #[cold]
    fn error_in_field(&self, index: usize, error: Error) -> Error {
        error.at(format_args!("{}.{}", self.name, self.fields[index].key))
    }

    fn collect_fields(&self, read: &dyn Fn(usize) -> Option<Value>) -> Value {
        let fields = self.fields.iter().enumerate();
        Value::record(fields.filter_map(|(index, field)| Some((field.key, read(index)?))))
    }

    pub(in crate::kernel) fn assign_each(
        &self,
        fields: Value,
        assign: &mut dyn FnMut(usize, Value) -> Result,
    ) -> Result {
        let mut entry = |name: &str, value| {
            let index = self.require(name)?;
            assign(index, value).map_err(|error| self.error_in_field(index, error))
        };
        match fields {
            Value::Record(fields) => fields.into_iter().try_for_each(|(name, v)| entry(&name, v)),
            Value::Map(fields) => fields.into_iter().try_for_each(|(name, v)| entry(&name, v)),
            Value::Array(parts) if parts.len() == self.fields.len() => {
                self.fields.iter().zip(parts).try_for_each(|(field, part)| entry(field.key, part))
            }
            other => fail_if_any(self.name, self.check(&other)),
        }
    }
}
