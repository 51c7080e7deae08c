//! The fields of a struct, as components, resources, records and variants all declare them.

mod capture;
mod checks;
mod expand;
mod parse;
mod validate;
mod variant;

pub(crate) use expand::runtime_start;
use proc_macro2::Ident;
use syn::{Expr, Generics, Member, Type};

use crate::names::Key;
use crate::options::Given;
use crate::saving::Saving;
use crate::syntax::mentions;

/// What the struct is. The rules for its fields differ a little.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Owner {
    /// Only fields marked `#[field]` are in the schema, and some names are reserved.
    Component,
    /// As a component, with no reserved names.
    Resource,
    /// Every field is in the schema, unless it is marked `#[field(skip)]`.
    Record,
}

pub(crate) struct Struct<'a> {
    pub(crate) ident: &'a Ident,
    generics: &'a Generics,
    owner: Owner,
    /// It is not an enum or a union that has been refused.
    is_struct: bool,
    /// The position and name of the variant, if the fields are those of one.
    variant: Option<(usize, &'a Ident)>,
    fields: Vec<Field<'a>>,
}

struct Field<'a> {
    member: Member,
    ty: &'a Type,
    start: Start,
    /// `None` for a runtime field.
    schema: Option<SchemaField>,
    saving: Saving,
}

/// Where a field's first value comes from.
enum Start {
    /// The type.
    Implicit,
    /// `#[field(default = ..)]`.
    Default(Box<Given<Expr>>),
    /// `#[init(..)]`.
    Init(Box<Expr>),
    /// Nowhere: an error has been reported, and nothing more should be said of this field.
    Broken,
}

struct SchemaField {
    name: String,
    key: Key,
    aliases: Vec<Key>,
    min: Option<Given<Expr>>,
    max: Option<Given<Expr>>,
    step: Option<Given<Expr>>,
    tooltip: Option<String>,
    group: Option<String>,
    hidden: bool,
    readonly: bool,
    transient: bool,
    serde: bool,
    /// The field leads back to its own record.
    recursive: bool,
    /// Its type mentions `Entity`, which has an error message of its own.
    names_entity: bool,
}

impl Struct<'_> {
    fn schema_fields(&self) -> impl Iterator<Item = (&Field<'_>, &SchemaField)> {
        self.fields.iter().filter_map(|field| Some((field, field.schema.as_ref()?)))
    }

    fn is_parameter(&self, ident: &Ident) -> bool {
        self.generics.type_params().any(|param| param.ident == *ident)
            || self.generics.const_params().any(|param| param.ident == *ident)
    }

    /// Whether `tokens` mean something only within a generic impl.
    fn is_generic(&self, tokens: impl quote::ToTokens) -> bool {
        !self.generics.params.is_empty()
            && mentions(tokens, |ident| ident == "Self" || self.is_parameter(ident))
    }

    /// Whether any field gives its own first value.
    pub(crate) fn declares_defaults(&self) -> bool {
        self.fields.iter().any(|field| !matches!(field.start, Start::Implicit))
    }
}
