//! Callbacks in an impl block that lacks its attribute, where that block is optional.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use super::table::{self, Callback};
use crate::attribute::Role;
use crate::diagnostic::const_error;

/// Fails if the type has no annotated block, and yet has a method with a callback's name.
///
/// `Type::update` is the type's own method if it has one, which has no size, and otherwise a trait's
/// byte. The search has a module to itself, so that the user's traits are not in scope.
pub(crate) fn check(role: Role, ident: &Ident) -> TokenStream {
    let is_callback = |name: &&str| Callback::named(name).is_some_and(|it| it.is_for(role));
    let names: Vec<Ident> = table::names()
        .filter(is_callback)
        .map(|name| Ident::new(name, Span::call_site()))
        .collect();
    let role = role.name();
    let errors = names.iter().map(|name| {
        const_error(
            ident,
            format!("IGX-2113: `{ident}::{name}` would never be called: its impl block has no `#[{role}]`"),
            format!("put `#[{role}]` on that block too; if the method is a helper, rename it"),
        )
    });
    quote! {
        mod __unmarked {
            pub(super) struct Search;
            pub(super) trait Subject { type Is; }
            trait Absent { #(const #names: ::core::primitive::u8 = 0;)* }
            impl<T> Absent for T {}
            #(pub(super) const fn #names() -> ::core::primitive::bool {
                ::core::mem::size_of_val(&<<Search as Subject>::Is>::#names) == 0
            })*
        }
        impl __unmarked::Subject for __unmarked::Search {
            type Is = __ig::Unless<{ __ig::Probe::<#ident>::HAS_BLOCK }, #ident>;
        }
        const _: () = #(if __unmarked::#names() { #errors })else*;
    }
}
