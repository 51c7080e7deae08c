//! `#[derive(Field)]`.

pub(crate) mod capture;
mod enums;
pub(crate) mod structs;

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Fields};

use crate::diagnostic::Errors;
use crate::options::Options;

pub(crate) fn expand(input: TokenStream) -> TokenStream {
    let input: DeriveInput = match syn::parse2(input) {
        Ok(input) => input,
        Err(error) => return error.to_compile_error(),
    };
    let mut errors = Errors::default();
    let mut options = Options::of_field(&input.attrs, &mut errors);
    let runtime = options.runtime();
    options.finish("a type that derives `Field`");

    let items = match &input.data {
        Data::Enum(data) => enums::expand(&input, data, &mut errors),
        Data::Struct(data) => match &data.fields {
            Fields::Unnamed(tuple) if tuple.unnamed.len() == 1 => {
                structs::newtype(&input, &tuple.unnamed[0], &mut errors)
            }
            fields => Some(structs::record(&input, fields, &mut errors)),
        },
        Data::Union(data) => {
            let what = "IGX-2109: a union cannot derive `Field`";
            errors.report(data.union_token, what, "use a struct or an enum");
            None
        }
    };
    let items = runtime.scope(items.unwrap_or_else(|| stand_in(&input)));
    quote!(#errors #items)
}

/// An impl for a type that was refused, so that its uses as a field add no errors.
fn stand_in(input: &DeriveInput) -> TokenStream {
    let ident = &input.ident;
    let (parameters, arguments, bounds) = input.generics.split_for_impl();
    let bounds = bounds.iter().flat_map(|clause| &clause.predicates);
    let capture = capture::stand_in(input);
    quote! {
        #capture
        impl #parameters __ig::Field for #ident #arguments where Self: 'static, #(#bounds),* {
            const KIND: __ig::Kind = __ig::Kind::F64;
            fn initial() -> Self { __ig::missing() }
            fn to_value(&self) -> __ig::Value { __ig::missing() }
            fn from_value(_: __ig::Value) -> __ig::Result<Self> { __ig::missing() }
        }
    }
}
