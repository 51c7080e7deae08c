//! The kind of an enum.

use ignifx_format::rules::same_text;

use super::info::{index_by_name, is_among};
use super::{FieldInfo, RecordKind, Value};

/// The variants of an enum, in declaration order.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct EnumKind {
    /// The enum's name, for messages.
    pub name: &'static str,
    /// Its variants.
    pub variants: &'static [Variant],
}

impl EnumKind {
    /// An enum with these variants.
    #[doc(hidden)]
    pub const fn new(name: &'static str, variants: &'static [Variant]) -> Self {
        Self { name, variants }
    }

    /// The position of the variant that has `name` as its file key or alias, or else its Rust name.
    pub const fn index_of(&self, name: &str) -> Option<usize> {
        index_by_name!(self.variants, name)
    }

    /// The variant that has `name` as its file key or alias, or else its Rust name.
    pub fn variant(&self, name: &str) -> Option<&'static Variant> {
        self.index_of(name).map(|index| &self.variants[index])
    }

    /// Whether any variant holds data.
    pub const fn has_data(&self) -> bool {
        let mut index = 0;
        while index < self.variants.len() && self.variants[index].holder.is_none() {
            index += 1;
        }
        index < self.variants.len()
    }
}

/// One variant of an enum.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Variant {
    /// The name in Rust: `TopLeft`.
    pub name: &'static str,
    /// The name in files: `topLeft`, or what `rename` gave.
    pub key: &'static str,
    /// Further names that are read, but never written.
    pub aliases: &'static [&'static str],
    /// Whether its name alone is a value: it holds nothing, or named fields, which have defaults.
    pub can_stand_alone: bool,
    /// For one that holds data, a record whose only field is its contents.
    pub(in crate::kernel) holder: Option<RecordKind>,
}

impl Variant {
    /// A variant with these names, which holds nothing.
    #[doc(hidden)]
    pub const fn new(name: &'static str, key: &'static str, aliases: &'static [&str]) -> Self {
        Self { name, key, aliases, can_stand_alone: true, holder: None }
    }

    /// What it holds: a record of its named fields, a tuple of its unnamed ones, or its only
    /// unnamed one.
    pub fn contents(&self) -> Option<&'static FieldInfo> {
        self.holder?.schema().fields.first()
    }

    /// As [`contents`](Self::contents), for `const` code; `None` too where an enum contains itself.
    pub(in crate::kernel) const fn const_contents(&self) -> Option<&'static FieldInfo> {
        match self.holder {
            Some(holder) if let Some(schema) = holder.const_schema() => schema.fields.first(),
            _ => None,
        }
    }

    /// This variant, with its contents at their defaults.
    pub fn initial(&self) -> Value {
        self.holder.map_or(Value::Enum(self.key), RecordKind::initial)
    }

    /// Tells a variant that holds data from all others, of any enum.
    #[doc(hidden)]
    pub fn type_id(&self) -> Option<std::any::TypeId> {
        self.holder.map(RecordKind::type_id)
    }
}
