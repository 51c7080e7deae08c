//! The schema, `Reflect` and the first value of a struct.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::{Expr, Generics, Type, parse_quote};

use super::checks::{as_f64, as_integer, may_be_rounded, text_literal};
use super::{Field, Owner, SchemaField, Start, Struct};
use crate::diagnostic::ends;
use crate::names::plain;
use crate::options::{Given, literal_number};
use crate::syntax::{bare_expr, bare_type, is_primitive, type_arguments, type_name};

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
            if field.schema.is_none() && field.needs_default() {
                let (_, ty) = runtime_start(field.ty);
                predicates.push(parse_quote!(#ty: ::core::default::Default));
            }
            let bounds = match &field.schema {
                // Such a bound would be circular.
                Some(schema) if schema.recursive => continue,
                Some(schema) if !schema.serde => quote!(__ig::Field),
                Some(_) if field.needs_default() => {
                    quote!(__ig::SerdeField + ::core::default::Default)
                }
                Some(_) => quote!(__ig::SerdeField),
                None if self.owner == Owner::Record && !field.saving.is_transient => {
                    quote!(__ig::Capture)
                }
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
        let path = self.path();
        quote!(#path { #(#fields,)* })
    }

    /// `Self` or `Self::Variant`.
    pub(super) fn path(&self) -> TokenStream {
        self.variant.map_or_else(|| quote!(Self), |(_, variant)| quote!(Self::#variant))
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
            let range = field.range(schema);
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
        let (codec, item) = (self.codec(schema), format_ident!("{item}"));
        quote!(#codec::#item)
    }

    pub(super) fn codec(&self, schema: &SchemaField) -> TokenStream {
        let ty = self.ty;
        let codec = match schema.serde {
            true => quote!(SerdeField),
            false if schema.names_entity => quote!(EntityFieldType),
            false => quote!(FieldType),
        };
        quote!(<#ty as __ig::#codec>)
    }

    /// The `min` and `max`, as a `Range`.
    pub(super) fn range(&self, schema: &SchemaField) -> TokenStream {
        let ends = [(quote!(min), &schema.min), (quote!(max), &schema.max)].into_iter();
        let ends = ends.filter_map(|(name, end)| Some((name, as_f64(&end.as_ref()?.value))));
        let (names, ends): (Vec<_>, Vec<_>) = ends.chain(self.exact_ends(schema)).unzip();
        match names.len() {
            0 => quote!(__ig::Range::ANY),
            4 => quote!((__ig::Range { #(#names: #ends),* })),
            _ => quote!((__ig::Range { #(#names: #ends,)* ..__ig::Range::ANY })),
        }
    }

    /// The name and value of `exact_min` and `exact_max`, where they may be needed.
    fn exact_ends(&self, schema: &SchemaField) -> impl Iterator<Item = (TokenStream, TokenStream)> {
        let ends = [(quote!(exact_min), &schema.min), (quote!(exact_max), &schema.max)];
        ends.into_iter().filter_map(|(name, end)| {
            let end = Some(&end.as_ref()?.value).filter(|end| may_be_rounded(end, self.ty))?;
            let (rounded, exact) = (as_f64(end), as_integer(end));
            Some((name, quote!(__ig::exact_end(#rounded, const { &#exact }))))
        })
    }

    pub(super) fn needs_default(&self) -> bool {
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
            (Start::Implicit, None) => runtime_start(ty).0,
        }
    }

    pub(super) fn info(&self, schema: &SchemaField) -> TokenStream {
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
        settings.extend(self.exact_ends(schema).map(|(name, end)| quote!(options.#name = #end)));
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
fn typed_default(ty: &Type, default: &Given<Expr>) -> TokenStream {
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

/// The first value of a runtime field, and the type whose `Default` that needs. An array has none
/// of its own beyond 32 items.
pub(crate) fn runtime_start(ty: &Type) -> (TokenStream, &Type) {
    let boxed = type_arguments(ty).next().filter(|_| type_name(ty) == "Box");
    match (bare_type(ty), boxed.map(bare_type)) {
        // Whatever its items are, an array that is known to be empty has a `Default`.
        (Type::Array(array), _) if literal_number(&array.len) != Some(0.0) => {
            let (item, innermost) = runtime_start(&array.elem);
            (quote!(__ig::from_fn(|_| #item)), innermost)
        }
        (_, Some(array @ Type::Array(_))) => {
            let (array, innermost) = runtime_start(array);
            (quote!(<#ty>::new(#array)), innermost)
        }
        _ => (quote!(<#ty as __ig::RuntimeDefault>::start()), ty),
    }
}
