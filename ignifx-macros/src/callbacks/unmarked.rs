//! Callbacks that the attribute cannot see: those in a plain impl block, and those that a macro writes.
//!
//! `Type::update` is the type's own method if it has one, and otherwise the constant of a trait that
//! every type has. The runtime's `unmarked` compares what is found with what the annotated block has.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::{ItemImpl, Type};

use super::table::{self, Callback};
use crate::attribute::Role;
use crate::diagnostic::ends;
use crate::syntax::{bare_type, is_mark, is_word};

/// The check of a type that is not generic. It has a module to itself, so that the user's traits are
/// not in scope. For a script, it also asks for the annotated block.
pub(crate) fn check(role: Role, ident: &Ident) -> TokenStream {
    let subject = quote!(__Subject);
    let seen = match role {
        Role::Script => {
            let unit = quote_spanned!(ident.span()=> ());
            quote!(<#unit as __ig::ImplOf<#subject>>::SEEN)
        }
        _ => quote!(__ig::Probe::<#subject>::SEEN),
    };
    let refusal = refusal(role, &subject, &seen, ident.span());
    quote! {
        __ig::in_search_module! { const _: () = #refusal; }
        impl __ig::Subject for __unmarked::Search { type Is = #ident; }
    }
}

/// The check of a generic type that may have no annotated block, as a statement of a constant.
pub(crate) fn check_generic(role: Role, ident: &Ident) -> TokenStream {
    let refusal = refusal(role, &quote!(Self), &quote!(__ig::Probe::<Self>::SEEN), ident.span());
    quote!({ use __ig::Absent as _; #refusal; })
}

/// The members of that trait.
pub(crate) fn constants() -> TokenStream {
    let names = table::all().map(|callback| Ident::new(callback.name, Span::call_site()));
    quote!(#(const #names: u8 = 0;)*)
}

fn refusal(role: Role, ty: &TokenStream, seen: &TokenStream, at: Span) -> TokenStream {
    let names = table::all().map(|it| if it.is_for(role) { it.name } else { "__of_another_role" });
    let names = names.map(|name| Ident::new(name, Span::call_site()));
    let members =
        quote!(__ig::IGX_2113_rename_the_helper_that_has_the_name_of_a_callback!(#ty: #(#names)*));
    quote_spanned!(Span::call_site().located_at(at)=> __ig::refuse_unmarked(#seen, #members))
}

/// For the block of a generic type, whose bounds no other module could name: takes the names of the
/// callbacks that it lacks, so that a method of that name is a duplicate.
pub(super) fn reserve(role: Role, block: &ItemImpl, seen: &[Callback]) -> Option<TokenStream> {
    let ty = &block.self_ty;
    let Type::Path(path) = bare_type(ty) else { return None };
    if path.path.segments.last()?.arguments.is_none() {
        return None;
    }
    let is_free = |it: &Callback| it.is_for(role) && seen.iter().all(|own| own.name != it.name);
    let names = table::all().filter(is_free).map(|it| Ident::new(it.name, Span::call_site()));
    let (parameters, _, bounds) = block.generics.split_for_impl();
    let reserve = quote_spanned! {Span::call_site().located_at(ends(ty).0)=>
        __ig::IGX_2118_write_this_callback_out_in_the_annotated_impl_block!
    };
    Some(quote!(#reserve { [#parameters #ty #bounds] #(#names)* }))
}

/// Adds the callbacks that `tokens` call, as `self.update(..)` or `Self::update`. Such a method runs,
/// wherever it is.
pub(super) fn find_called(tokens: TokenStream, called: &mut Vec<Callback>) {
    let tokens = Vec::from_iter(tokens);
    for at in 0..tokens.len() {
        let name = match &tokens[at..] {
            [TokenTree::Group(group), ..] => {
                find_called(group.stream(), called);
                continue;
            }
            [this, dot, TokenTree::Ident(name), TokenTree::Group(_), ..]
                if is_mark(dot, '.') && is_word(this, "self") =>
            {
                name
            }
            [this, _, colon, TokenTree::Ident(name), ..]
                if is_mark(colon, ':') && is_word(this, "Self") =>
            {
                name
            }
            _ => continue,
        };
        called.extend(table::all().find(|callback| name == callback.name));
    }
}
