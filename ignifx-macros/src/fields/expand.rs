//! The schema, `Reflect` and the first value of a struct.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::{Expr, Generics, parse_quote};

use super::checks::{as_f64, text_literal};
use super::{Field, Owner, SchemaField, Start, Struct};
use crate::diagnostic::ends;
use crate::names::plain;
use crate::options::{Given, literal_number};
use crate::syntax::{bare_expr, is_primitive};

impl Struct<'_> {
    /// The struct's generics, with the bounds that the generated impls need.
    pub(crate) fn bounded_generics(&self) -> Generics {
        let mut generics = self.generics.clone();
        let predicates = &mut generics.make_where_clause().predicates;
        for syn::TypeParam { ident, .. } in self.generics.type_params() {
            predicates.push(parse_quote!(#ident: 'static));
        }
        for syn::LifetimeParam { lifetime, .. } in self.generics.lifetimes() {
            predicates.push(parse_quote!(#lifetime: 'static));
        }
        for field in self.fields.iter().filter(|field| self.is_generic(field.ty)) {
            let bounds = match &field.schema {
                // Such a bound would be circular.
                Some(schema) if schema.recursive => continue,
                Some(schema) if !schema.serde => quote!(__ig::Field),
                Some(_) if field.needs_default() => {
                    quote!(__ig::SerdeField + ::core::default::Default)
                }
                Some(_) => quote!(__ig::SerdeField),
                None if self.owner == Owner::Record && !field.saving.is_transient => {
                    let default = field.needs_default().then(|| quote!(+ ::core::default::Default));
                    quote!(__ig::Capture #default)
                }
                None if field.needs_default() => quote!(::core::default::Default),
                None => continue,
            };
            let ty = field.ty;
            predicates.extend(syn::parse2::<syn::WherePredicate>(quote!(#ty: #bounds)));
        }
        generics
    }

    /// `impl … #name for Struct … where …`
    pub(crate) fn impl_header(&self, generics: &Generics, name: TokenStream) -> TokenStream {
        let ident = self.ident;
        let (parameters, arguments, bounds) = generics.split_for_impl();
        quote!(#[automatically_derived] impl #parameters #name for #ident #arguments #bounds)
    }

    /// An expression for the struct with every field at its first value.
    pub(crate) fn first_value(&self) -> TokenStream {
        let fields = self.fields.iter().enumerate().map(|(position, field)| {
            let (member, value) = (&field.member, self.first_value_of(position, field));
            quote!(#member: #value)
        });
        quote!(Self { #(#fields,)* })
    }

    pub(super) fn first_value_of(&self, position: usize, field: &Field<'_>) -> TokenStream {
        match self.checked_constant(position, field) {
            Some((name, _)) => quote!(#name),
            None => field.first_value(),
        }
    }

    /// Statements that let each record among the fields of `self` take its declared defaults.
    pub(crate) fn adopt_defaults(&self) -> TokenStream {
        let nested =
            self.schema_fields().filter(|(field, schema)| !schema.serde && !is_primitive(field.ty));
        let statements = nested.map(|(field, schema)| {
            let (member, adopt) = (&field.member, field.item(schema, "__adopt_defaults"));
            quote!(#adopt(&mut self.#member);)
        });
        statements.collect()
    }

    /// `Described`, `Reflect` and `Stored`, and the checks on the fields.
    pub(crate) fn reflection(&self, generics: &Generics) -> TokenStream {
        let name = plain(self.ident);
        let (mut infos, mut reads, mut writes, mut valid) = (vec![], vec![], vec![], vec![]);
        for (index, (field, schema)) in self.schema_fields().enumerate() {
            let member = &field.member;
            let [to_value, assign, is_valid] =
                ["to_value", "assign", "is_valid"].map(|item| field.item(schema, item));
            let range = schema.range();
            infos.push(field.info(schema));
            reads.push(quote!(#index => #to_value(&self.#member)));
            writes.push(quote!(#index => #assign(&mut self.#member, __value)));
            valid.push(quote!(#is_valid(&self.#member, #range)));
        }
        let read = if reads.is_empty() {
            quote!(__ig::None)
        } else {
            quote!(__ig::Some(match __index { #(#reads,)* _ => return __ig::None }))
        };
        let (checks, generic_checks) = self.checks();
        let described = self.impl_header(generics, quote!(__ig::Described));
        let reflect = self.impl_header(generics, quote!(__ig::Reflect));
        let stored = self.stored_impl(generics);
        quote! {
            #checks
            #stored
            #described {
                const SCHEMA: &'static __ig::Schema =
                    &__ig::Schema::new(#name, const { #generic_checks &[#(#infos),*] });
            }
            #reflect {
                fn schema(&self) -> &'static __ig::Schema {
                    <Self as __ig::Described>::SCHEMA
                }
                fn field_at(&self, __index: __ig::usize) -> __ig::Option<__ig::Value> {
                    #read
                }
                fn __assign(&mut self, __index: __ig::usize, __value: __ig::Value) -> __ig::Result {
                    match __index { #(#writes,)* _ => __ig::Ok(()) }
                }
                #[inline]
                fn __is_valid(&self) -> __ig::bool {
                    true #(&& #valid)*
                }
            }
        }
    }
}

impl Field<'_> {
    /// `<Type as Field>::item`. Every use has this form, so that the compiler merges its errors
    /// about a type that is no field into one.
    pub(super) fn item(&self, schema: &SchemaField, item: &str) -> TokenStream {
        let (ty, item) = (self.ty, format_ident!("{item}"));
        let codec = if schema.serde { quote!(SerdeField) } else { quote!(FieldType) };
        quote!(<#ty as __ig::#codec>::#item)
    }

    fn needs_default(&self) -> bool {
        matches!(self.start, Start::Implicit)
    }

    fn first_value(&self) -> TokenStream {
        let ty = self.ty;
        match (&self.start, &self.schema) {
            (Start::Broken, _) => quote!(__ig::missing()),
            (Start::Init(expr), _) => quote!(#expr),
            (Start::Default(default), _) => typed_default(ty, default),
            (Start::Implicit, Some(schema)) if !schema.serde => {
                let initial = self.item(schema, "initial");
                quote!(#initial())
            }
            (Start::Implicit, Some(_)) => quote!(<#ty as __ig::SerdeDefault>::start()),
            (Start::Implicit, None) => quote!(<#ty as __ig::RuntimeDefault>::start()),
        }
    }

    fn info(&self, schema: &SchemaField) -> TokenStream {
        let SchemaField { name, key, aliases, .. } = schema;
        let through_pointer = schema.recursive && !schema.serde;
        let kind = self.item(schema, if through_pointer { "RECURSIVE_KIND" } else { "KIND" });

        let mut settings = Vec::new();
        settings.extend((!aliases.is_empty()).then(|| quote!(aliases = &[#(#aliases),*])));
        if !is_primitive(self.ty) {
            let ty = self.ty;
            settings.push(quote!(target_id = __ig::Probe::<#ty>::TARGET_ID));
            let named = crate::syntax::trait_in(ty);
            settings.extend(named.map(|name| quote!(target_trait = __ig::Some(#name))));
        }
        let numbers =
            [(quote!(min), &schema.min), (quote!(max), &schema.max), (quote!(step), &schema.step)];
        settings.extend(numbers.into_iter().filter_map(|(option, number)| {
            let number = as_f64(&number.as_ref()?.value);
            Some(quote!(options.#option = __ig::Some(#number)))
        }));
        settings
            .extend(schema.tooltip.iter().map(|text| quote!(options.tooltip = __ig::Some(#text))));
        settings.extend(schema.group.iter().map(|text| quote!(options.group = __ig::Some(#text))));
        settings.extend(schema.hidden.then(|| quote!(options.hidden = true)));
        settings.extend(schema.readonly.then(|| quote!(options.readonly = true)));
        settings.extend(schema.transient.then(|| quote!(options.transient = true)));

        let info = quote!(__ig::FieldInfo::new(#name, #key, #kind));
        if settings.is_empty() {
            return info;
        }
        quote!({ let mut __field = #info; #(__field.#settings;)* __field })
    }
}

/// `default`, passed through a trait that words the error if it is not a `ty`.
fn typed_default(ty: &syn::Type, default: &Given<Expr>) -> TokenStream {
    let check = match bare_expr(&default.value) {
        _ if text_literal(&default.value).is_some() => quote!(TextDefault),
        Expr::Lit(_) | Expr::Path(_) => quote!(ExactDefault),
        _ if literal_number(&default.value).is_some() => quote!(ExactDefault),
        // Anything else may need the field's type to be inferred, which the trait would hide.
        _ => return quote!(#default),
    };
    let unknown = quote_spanned!(ends(default).0=> _);
    quote!(<#unknown as __ig::#check<#ty>>::into_field(#default))
}

impl SchemaField {
    pub(super) fn range(&self) -> TokenStream {
        let min = self.min.as_ref().map(|min| as_f64(&min.value));
        let max = self.max.as_ref().map(|max| as_f64(&max.value));
        match (min, max) {
            (None, None) => quote!(__ig::Range::ANY),
            (Some(min), None) => quote!((__ig::Range { min: #min, ..__ig::Range::ANY })),
            (None, Some(max)) => quote!((__ig::Range { max: #max, ..__ig::Range::ANY })),
            (Some(min), Some(max)) => quote!((__ig::Range { min: #min, max: #max })),
        }
    }
}
