//! What `#[derive(Field)]` uses for an enum whose variants hold data.

use crate::Result;
use crate::schema::{Field, Kind, RecordKind, Schema, TupleForm, TupleKind, Value, Variant};

pub trait Variants: Field {
    /// The variant at `index`, with its contents at their defaults.
    fn start(index: usize) -> Self;
    fn index(&self) -> usize;
    fn assign_contents(&mut self, contents: Value) -> Result;
}

/// Stands for a variant where a type is needed, or with `FIELDS` for its fields.
struct VariantOf<T, const INDEX: usize, const FIELDS: bool>(T);

fn variants<T: Field>() -> &'static [Variant] {
    if let Kind::Enum(kind) = T::KIND { kind.variants } else { &[] }
}

/// `variant`, holding the one field of `holder`. Without that it is for a `RECURSIVE_KIND`.
pub const fn holding<T: Variants, const INDEX: usize>(
    variant: Variant,
    has_named_fields: bool,
    holder: Option<&'static Schema>,
) -> Variant {
    let holder = match holder {
        Some(holder) => RecordKind::of::<T>(holder),
        None => RecordKind::recursive::<T>(|| {
            const NOTHING: &Schema = &Schema::new("", &[]);
            variants::<T>()[INDEX].holder.map_or(NOTHING, RecordKind::schema)
        }),
    };
    let holder = holder.part::<VariantOf<T, INDEX, false>>(|| T::start(INDEX).to_value());
    Variant { can_stand_alone: has_named_fields, holder: Some(holder), ..variant }
}

/// The kind of the contents of a variant that has these `fields`.
pub const fn variant_fields<T: Variants, const INDEX: usize>(
    has_named_fields: bool,
    fields: &'static Schema,
) -> Kind {
    let initial = || match T::start(INDEX).to_value() {
        Value::Variant(_, contents) => *contents,
        other => other,
    };
    let record = RecordKind::of::<T>(fields).part::<VariantOf<T, INDEX, true>>(initial);
    if has_named_fields { Kind::Record(record) } else { TupleKind::kind(TupleForm::Struct, record) }
}

/// The position of the variant that `value` is, and its contents if it gives any.
fn open(kind: &Kind, value: Value) -> Result<(usize, Option<Value>)> {
    let Kind::Enum(all) = kind else { return Err(kind.mismatch(&value)) };
    match (value.variant_in(all).map(|index| (index, all.variants[index])), value) {
        (Some((index, Variant { holder: Some(_), .. })), Value::Variant(_, contents)) => {
            Ok((index, Some(*contents)))
        }
        (Some((index, Variant { can_stand_alone: true, .. })), Value::Enum(_) | Value::Str(_)) => {
            Ok((index, None))
        }
        (_, value) => Err(kind.mismatch(&value)),
    }
}

pub fn variant_from_value<T: Variants>(value: Value) -> Result<T> {
    let (index, contents) = open(&T::KIND, value)?;
    let mut variant = T::start(index);
    contents.map_or(Ok(()), |contents| variant.assign_contents(contents)).map(|()| variant)
}

/// A variant that stays the same keeps what `value` leaves out.
pub fn assign_variant<T: Variants>(target: &mut T, value: Value) -> Result {
    let (index, contents) = open(&T::KIND, value)?;
    if target.index() != index {
        *target = T::start(index);
    }
    contents.map_or(Ok(()), |contents| target.assign_contents(contents))
}

/// Calls `assign` with each field that `contents` gives of the variant at `index`.
pub fn assign_variant_fields<T: Field>(
    index: usize,
    contents: Value,
    assign: &mut dyn FnMut(usize, Value) -> Result,
) -> Result {
    match variants::<T>()[index].contents().map(|field| field.kind) {
        Some(Kind::Record(record) | Kind::Tuple(TupleKind { record, .. })) => {
            record.schema().assign_each(contents, assign)
        }
        _ => Ok(()),
    }
}
