use proc_macro2::TokenStream;
use quote::quote;
use syn::{DeriveInput, Fields};

use super::capture;
use crate::diagnostic::Errors;
use crate::fields::{Owner, Struct};
use crate::names::plain;
use crate::options::Options;
use crate::syntax::mentions;

pub(crate) fn record(input: &DeriveInput, fields: &Fields, errors: &mut Errors) -> TokenStream {
    let record = Struct::parse(input, fields, Owner::Record, errors);
    let generics = record.bounded_generics();
    let reflection = record.reflection(&generics);
    let header = record.impl_header(&generics, quote!(__ig::Field));
    let first_value = record.first_value();

    // A derive cannot see whether the struct has a `Default`, so it neither writes nor needs one.
    let (initial, adopt_defaults) = if record.declares_defaults() {
        (first_value, quote!(__ig::replace_default(self, __ig::Probe::<Self>::own_default());))
    } else {
        let own_default = quote!(__ig::Probe::<Self>::own_default());
        (quote!(__ig::default_or(#own_default, || #first_value)), record.adopt_defaults())
    };
    let name = plain(&input.ident);
    let mut kinds =
        [quote!(__ig::record_kind::<Self>()), quote!(__ig::recursive_record_kind::<Self>())];
    let mut value = quote!(__ig::Reflect::fields(self));
    let (mut pack, mut saved) = (quote!(__ig::pack_stored(self, __saver)), quote!(__data));
    if let Fields::Unnamed(_) = fields {
        kinds = kinds.map(|kind| quote!(__ig::as_tuple(#kind)));
        value = quote!(__ig::tuple_value(self));
        (pack, saved) = (capture::as_list(&pack), quote!(&__ig::fields_as_record(__data)));
    }
    let [kind, recursive_kind] = kinds;
    let capture = [
        quote!(__ig::Stored::copy_fields(self, __copier)),
        quote!(__ig::Stored::fields_match(self, __copy)),
        pack,
        quote!(__ig::load_stored(#name, <Self as __ig::Field>::initial(), #saved, __loader)),
    ];
    let is_list = matches!(fields, Fields::Unnamed(_));
    let shape = quote!(__ig::stored_shape(<Self as __ig::Field>::initial, #is_list, __loader));
    let capture = capture::functions(input, &generics, capture, Some(capture::shape_fn(&shape)));
    quote! {
        #reflection
        #capture
        #header {
            const KIND: __ig::Kind = #kind;
            const RECURSIVE_KIND: __ig::Kind = #recursive_kind;

            fn initial() -> Self {
                #initial
            }
            fn to_value(&self) -> __ig::Value {
                #value
            }
            fn from_value(__value: __ig::Value) -> __ig::Result<Self> {
                __ig::record_from_value(__value)
            }
            fn assign(&mut self, __value: __ig::Value) -> __ig::Result {
                __ig::assign_record(self, __value)
            }
            #[inline]
            fn is_valid(&self, _: __ig::Range) -> __ig::bool {
                __ig::Reflect::__is_valid(self)
            }
            fn __adopt_defaults(&mut self) {
                #adopt_defaults
            }
        }
    }
}

/// A tuple struct of one field is that field, under another name.
pub(super) fn newtype(
    input: &DeriveInput,
    syn::Field { ty, attrs, .. }: &syn::Field,
    errors: &mut Errors,
) -> Option<TokenStream> {
    let ident = &input.ident;
    if mentions(ty, |name| name == "Self" || name == ident) {
        let what =
            "IGX-2109: a tuple struct of one field is that field, so it cannot contain itself";
        errors.report(ty, what, "give the field a name, which files will use");
        return None;
    }
    Options::of_field(attrs, errors)
        .finish_with("a wrapped value", "move it to the field that holds the wrapper");

    let inner = quote!(<#ty as __ig::FieldType>);
    let mut generics = input.generics.clone();
    if !generics.params.is_empty() {
        let bounds = [quote!(#ty: __ig::Field), quote!(Self: 'static)];
        let bounds = bounds.into_iter().flat_map(syn::parse2::<syn::WherePredicate>);
        generics.make_where_clause().predicates.extend(bounds);
    }
    let capture = [
        capture::guarding_drop(&quote!(#inner::copy(&self.0, __copier).map(Self))),
        quote!(#inner::matches(&self.0, &__copy.0)),
        quote!(#inner::pack(&self.0, __saver)),
        quote!(#inner::load(__data, __loader).map(Self)),
    ];
    let shape = capture::shape_fn(&quote!(#inner::shape(__loader)));
    let capture = capture::functions(input, &generics, capture, Some(shape));
    let (parameters, arguments, bounds) = generics.split_for_impl();
    Some(quote! {
        #capture
        #[automatically_derived]
        impl #parameters __ig::Field for #ident #arguments #bounds {
            const KIND: __ig::Kind = #inner::KIND;
            const RECURSIVE_KIND: __ig::Kind = #inner::RECURSIVE_KIND;

            fn initial() -> Self {
                __ig::default_or(__ig::Probe::<Self>::own_default(), || Self(#inner::initial()))
            }
            fn to_value(&self) -> __ig::Value {
                #inner::to_value(&self.0)
            }
            fn from_value(__value: __ig::Value) -> __ig::Result<Self> {
                #inner::from_value(__value).map(Self)
            }
            fn assign(&mut self, __value: __ig::Value) -> __ig::Result {
                #inner::assign(&mut self.0, __value)
            }
            #[inline]
            fn is_valid(&self, __range: __ig::Range) -> __ig::bool {
                #inner::is_valid(&self.0, __range)
            }
        }
    })
}
