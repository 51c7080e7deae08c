//! Keeps the callbacks of a generic component from being lost.
//!
//! A component's impl block is optional, so it is looked for, and one that applies to only some
//! `T` would not be found. The struct therefore declares each bound it has, by a hash, and the block
//! asks for each bound that it needs.

use std::hash::{DefaultHasher, Hash, Hasher};

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::{
    GenericArgument, Generics, ItemImpl, PathArguments, Type, TypeParamBound, WherePredicate,
};

use crate::diagnostic::{Errors, ends};
use crate::syntax::{bare_type, last_name, show};

/// The bounds that the struct's `Component` impl has.
pub(crate) fn declared(generics: &Generics) -> Vec<u64> {
    let parameters = generics.params.iter().filter_map(|parameter| match parameter {
        syn::GenericParam::Type(parameter) => Some(parameter.ident.to_string()),
        syn::GenericParam::Const(parameter) => Some(parameter.ident.to_string()),
        syn::GenericParam::Lifetime(_) => None,
    });
    let mut hashes: Vec<u64> =
        bounds(generics, &parameters.collect::<Vec<_>>()).map(|(hash, _)| hash).collect();
    hashes.sort_unstable();
    hashes.dedup();
    hashes
}

/// Statements that fail to compile unless the struct has every bound of the block.
pub(super) fn require(block: &ItemImpl, errors: &mut Errors) -> TokenStream {
    let Type::Path(ty) = bare_type(&block.self_ty) else { return TokenStream::new() };
    let Some(PathArguments::AngleBracketed(list)) =
        ty.path.segments.last().map(|last| &last.arguments)
    else {
        return TokenStream::new();
    };
    let arguments =
        list.args.iter().filter(|argument| !matches!(argument, GenericArgument::Lifetime(_)));
    let arguments: Vec<String> = arguments.map(show).collect();
    let is_parameter = |name: &String| {
        block.generics.type_params().any(|parameter| parameter.ident == name)
            || block.generics.const_params().any(|parameter| parameter.ident == name)
    };
    if !arguments.iter().all(is_parameter) {
        let what = "IGX-2116: the callbacks of this generic type must be the same for all its type arguments";
        let fix = "write `impl<T> Name<T>`; only a `#[script]` can have callbacks for one argument";
        errors.report(list, what, fix);
        return TokenStream::new();
    }
    let checks = bounds(&block.generics, &arguments).map(|(hash, bound)| {
        let this = quote_spanned!(ends(bound).0=> Self);
        quote!(const { <#this as __ig::HasBound<#hash>>::HOLDS };)
    });
    checks.collect()
}

/// Each trait bound, with a hash that does not depend on what the parameters are called.
fn bounds<'a>(
    generics: &'a Generics,
    parameters: &'a [String],
) -> impl Iterator<Item = (u64, &'a TypeParamBound)> {
    let inline = generics
        .type_params()
        .map(|parameter| (parameter.ident.to_token_stream(), &parameter.bounds));
    let clauses = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
    let clauses = clauses.filter_map(|predicate| match predicate {
        WherePredicate::Type(predicate) => {
            Some((predicate.bounded_ty.to_token_stream(), &predicate.bounds))
        }
        _ => None,
    });
    inline.chain(clauses).flat_map(move |(ty, bounds)| {
        let ty = show(ty);
        let subject = parameters.iter().position(|name| *name == ty).ok_or(ty);
        bounds.iter().filter_map(move |bound| {
            let TypeParamBound::Trait(named) = bound else { return None };
            let mut hasher = DefaultHasher::new();
            (&subject, last_name(&named.path)).hash(&mut hasher);
            Some((hasher.finish(), bound))
        })
    })
}
