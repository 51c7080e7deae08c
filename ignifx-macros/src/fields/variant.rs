//! The fields of an enum's variant, which are declared as those of a record are.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::{DeriveInput, Member, Type};

use super::validate::is_collection;
use super::{Field, Owner, Struct};
use crate::derive::capture::{Part, Shape};
use crate::diagnostic::Errors;
use crate::names::{Key, plain};
use crate::saving::Saving;
use crate::syntax::{bare_type, mentions, type_arguments, type_name};

impl<'a> Struct<'a> {
    pub(crate) fn of_variant(
        input: &'a DeriveInput,
        (index, variant): (usize, &'a syn::Variant),
        errors: &mut Errors,
    ) -> Self {
        let fields = Self::parse(input, &variant.fields, Owner::Record, errors);
        Self { variant: Some((index, &variant.ident)), ..fields }
    }

    pub(crate) fn holds_data(&self) -> bool {
        !self.fields.is_empty()
    }

    fn has_names(&self) -> bool {
        self.fields.iter().all(|field| matches!(field.member, Member::Named(_)))
    }

    /// Whether its contents are its one unnamed field.
    fn is_wrapper(&self) -> bool {
        self.fields.len() == 1 && !self.has_names()
    }

    fn index(&self) -> usize {
        self.variant.map_or(0, |(index, _)| index)
    }

    fn name(&self) -> String {
        let variant = self.variant.map(|(_, variant)| plain(variant));
        format!("{}::{}", plain(self.ident), variant.unwrap_or_default())
    }

    /// What [`pattern`](Self::pattern) calls each schema field.
    fn bindings(&self) -> Vec<Ident> {
        (0..self.schema_fields().count()).map(|index| format_ident!("__{index}")).collect()
    }

    pub(crate) fn pattern(&self) -> TokenStream {
        let (path, bindings) = (self.path(), self.bindings());
        let members = self.schema_fields().map(|(field, _)| &field.member);
        quote!(#path { #(#members: #bindings,)* .. })
    }

    /// The function `item` of each schema field's type.
    fn items(&self, item: &str) -> Vec<TokenStream> {
        self.schema_fields().map(|(field, schema)| field.item(schema, item)).collect()
    }

    /// The checks on its fields, and `names` with its contents for `KIND` and `RECURSIVE_KIND`.
    pub(crate) fn descriptions(&self, names: TokenStream) -> [TokenStream; 3] {
        if !self.holds_data() {
            return [TokenStream::new(), names.clone(), names];
        }
        let (name, index, has_names) = (self.name(), self.index(), self.has_names());
        let (checks, generic_checks) = self.checks();
        let infos = self.schema_fields().map(|(field, schema)| field.info(schema));
        let mut holder =
            quote!(&__ig::Schema::new(#name, const { #generic_checks &[#(#infos),*] }));
        if !self.is_wrapper() {
            let kind = quote!(__ig::variant_fields::<Self, #index>(#has_names, #holder));
            holder = quote!(&__ig::Schema::new(#name, &[__ig::FieldInfo::new("0", "0", #kind)]));
        }
        let holding = |holder| quote!(__ig::holding::<Self, #index>(#names, #has_names, #holder));
        [checks, holding(quote!(__ig::Some(#holder))), holding(quote!(__ig::None))]
    }

    /// Its `Value`, from the bindings of its pattern.
    pub(crate) fn value(&self, key: &Key) -> TokenStream {
        let (to_value, bindings) = (self.items("to_value"), self.bindings());
        let keys = self.schema_fields().map(|(_, schema)| &schema.key);
        let contents = match self.has_names() {
            _ if !self.holds_data() => return quote!(__ig::Value::Enum(#key)),
            _ if self.is_wrapper() => quote!(#(#to_value(#bindings))*),
            true => quote!(__ig::Value::record::<&__ig::str>([#((#keys, #to_value(#bindings))),*])),
            false => quote!(__ig::Value::Array(__ig::From::from([#(#to_value(#bindings)),*]))),
        };
        quote!(__ig::Value::variant(#key, #contents))
    }

    /// Assigns `__value` to the bindings of its pattern.
    pub(crate) fn assignment(&self) -> TokenStream {
        let (assign, bindings, index) = (self.items("assign"), self.bindings(), self.index());
        let positions = 0..bindings.len();
        match bindings.len() {
            0 => quote!(__ig::Ok(())),
            _ if self.is_wrapper() => quote!(#(#assign(#bindings, __value))*),
            _ => {
                quote!(__ig::assign_variant_fields::<Self>(#index, __value, &mut |__index, __value| {
                    match __index { #(#positions => #assign(#bindings, __value),)* _ => __ig::Ok(()) }
                }))
            }
        }
    }

    /// Whether the bindings of its pattern are valid.
    pub(crate) fn validity(&self) -> TokenStream {
        let (is_valid, bindings) = (self.items("is_valid"), self.bindings());
        let ranges = self.schema_fields().map(|(field, schema)| field.range(schema));
        quote!(true #(&& #is_valid(#bindings, #ranges))*)
    }

    /// Whether its first value would need that of its enum, and so might never be finished.
    pub(crate) fn starts_with_itself(&self) -> bool {
        self.schema_fields().any(|(field, schema)| {
            schema.recursive && field.needs_default() && !starts_empty(field.ty, self.ident)
        })
    }

    /// How snapshots and save games hold it.
    pub(crate) fn shape(&self, saving: Saving) -> Shape<'a> {
        let parts = self.fields.iter().enumerate().map(|(position, field)| {
            let Field { member, ty, saving, schema, .. } = field;
            let first_value = Some(self.first_value_of(position, field));
            let part = Part::new(position, member.clone(), ty, saving.clone(), first_value);
            Part { codec: schema.as_ref().map(|schema| field.codec(schema)), ..part }
        });
        let (path, name, parts) = (self.path(), self.name(), parts.collect());
        Shape { path, name, variant: Some(saving), parts, is_list: !self.has_names() }
    }
}

/// Whether the first value of `ty`, which leads back to `parent`, plainly holds none of it.
fn starts_empty(ty: &Type, parent: &Ident) -> bool {
    let is_harmless = |part: &Type| {
        !mentions(part, |it| it == "Self" || it == parent) || starts_empty(part, parent)
    };
    match bare_type(ty) {
        Type::Array(array) => starts_empty(&array.elem, parent),
        Type::Tuple(tuple) => tuple.elems.iter().all(is_harmless),
        _ if type_name(ty) == "Box" => type_arguments(ty).all(|it| starts_empty(it, parent)),
        _ => is_collection(ty),
    }
}
