//! `requires(..)`: that it names neither the type itself nor a cycle.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::{DeriveInput, ItemImpl, Type};

use crate::diagnostic::{Errors, ends};
use crate::names::plain;
use crate::syntax::{bare_type, replace_self};

/// Reports and drops the type itself.
pub(super) fn retain_others(requires: &mut Vec<Type>, input: &DeriveInput, errors: &mut Errors) {
    let ident = &input.ident;
    let is_itself = |ty: &mut Type| matches!(bare_type(ty), Type::Path(ty) if ty.path.is_ident(ident) || ty.path.is_ident("Self"));
    for ty in requires.extract_if(.., is_itself) {
        let what = format!("IGX-0209: `{ident}` requires itself");
        errors.report(ty, what, "remove it from `requires`");
    }
}

/// A search for a way from this type back to itself, run by const evaluation.
///
/// Constants that name each other are a bare cycle error, but `const fn`s may call each other. So
/// each type that requires anything has a constant whose `visit` method visits those types.
pub(super) fn cycle_check(requires: &[Type], input: &DeriveInput) -> Option<TokenStream> {
    let requires: Vec<_> = requires.iter().map(|ty| (TokenStream::new(), ty.clone())).collect();
    let constant = quote!(__IGNIFX_REQUIRES);
    input.generics.params.is_empty().then(|| search(&requires, &input.ident, &constant))?
}

/// As [`cycle_check`], for the siblings that an impl block takes, each under its `#[cfg]`s.
pub(crate) fn sibling_cycle_check(
    siblings: &[(TokenStream, Type)],
    block: &ItemImpl,
) -> Option<TokenStream> {
    let Type::Path(owner) = bare_type(&block.self_ty) else { return None };
    search(siblings, owner.path.get_ident()?, &quote!(__IGNIFX_SIBLINGS))
}

fn search(
    requires: &[(TokenStream, Type)],
    ident: &Ident,
    constant: &TokenStream,
) -> Option<TokenStream> {
    let name = plain(ident);
    let (first, last) = (ends(&requires.first()?.1).0, ends(&requires.last()?.1).1);
    let mut error = quote_spanned!(first=> ::core::panic!);
    let message = quote!(__message);
    error.extend(quote_spanned!(last=> ("{}", #message)));
    let visits = requires.iter().map(|(cfgs, ty)| {
        quote!(#cfgs {
            <#ty>::__IGNIFX_REQUIRES.visit(__search);
            <#ty>::__IGNIFX_SIBLINGS.visit(__search);
        })
    });
    let visits = replace_self(visits.collect(), ident);
    let place = quote_spanned!(ident.span()=> ::core::panic::Location::caller());
    Some(quote! {
        #[doc(hidden)]
        pub struct __Requires;

        impl __Requires {
            #[doc(hidden)]
            pub const fn visit(self, __search: &mut __ig::CycleSearch) {
                if __search.enter(#name, ::core::module_path!(), #place) {
                    #[allow(unused_imports)]
                    use __ig::MayRequire as _;
                    #visits
                    __search.leave();
                }
            }
        }

        impl #ident {
            #[doc(hidden)]
            pub const #constant: __Requires = __Requires;
        }

        const _: () = {
            let mut __search = __ig::CycleSearch::new();
            __Requires.visit(&mut __search);
            if let __ig::Some(__message) = __search.message() {
                #error
            }
        };
    })
}
