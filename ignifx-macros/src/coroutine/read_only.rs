//! Tells a read-only sibling from a borrowed argument. Both are written `health: &Health`.
//!
//! The calls in the coroutine's own block decide: it is a sibling if none of them gives it a value
//! other than the caller's own sibling. A copy of that would not follow the game.

use proc_macro2::TokenTree;
use syn::{FnArg, PatType, parse_quote};

use super::calls::{Callee, Caller, Lends};
use super::functions::{Function, Method};
use crate::siblings::Sibling;
use crate::syntax::show;

const MARKER: &str = "__ignifx_sibling";

/// What a coroutine is lent for `parameter`, if that is not an argument.
pub fn sibling(parameter: &PatType) -> Option<Sibling> {
    let is_marked = parameter.attrs.iter().any(|attr| attr.path().is_ident(MARKER));
    Sibling::of(parameter).filter(|it| it.is_mutable || is_marked)
}

/// Marks the read-only siblings of `functions`. One that is found may be passed on to another.
pub fn mark(functions: &mut [&mut Function], methods: &[Method]) {
    while let Some((function, position)) = find(functions, methods) {
        if let FnArg::Typed(parameter) = &mut functions[function].signature.inputs[position] {
            let marker = quote::format_ident!("{MARKER}");
            parameter.attrs.push(parse_quote!(#[#marker]));
        }
    }
}

/// The positions and types of the arguments that could be siblings.
fn candidates(function: &Function) -> Vec<(usize, String)> {
    let inputs = function.signature.inputs.iter().enumerate();
    let found = inputs.filter_map(|(position, input)| match input {
        FnArg::Typed(parameter) if sibling(parameter).is_none() => {
            Some((position, show(&Sibling::of(parameter)?.component)))
        }
        _ => None,
    });
    found.collect()
}

/// The positions of a function and of its parameter, for a sibling that is still unmarked.
fn find(functions: &[&mut Function], methods: &[Method]) -> Option<(usize, usize)> {
    let candidates: Vec<_> = functions.iter().map(|it| candidates(it)).collect();
    if candidates.iter().all(Vec::is_empty) {
        return None;
    }
    let callees: Vec<_> = functions.iter().map(|it| Callee::of(it)).collect();
    let coroutines = functions.iter().enumerate().filter_map(|(index, it)| match &it.body {
        TokenTree::Group(body) => Some((Some(index), &it.signature, body, Lends::Coroutine)),
        _ => None,
    });
    let methods = methods.iter().map(|it| (None, it.signature, it.body, it.lends));
    let (mut is_left_out, mut known) = (vec![None; functions.len()], Vec::new());
    for (index, signature, body, lends) in coroutines.chain(methods) {
        let caller = Caller::new(signature, body, lends, &callees);
        known.extend(caller.sibling_types());
        for (callee, arguments) in caller.calls_in(body) {
            if index != Some(callee) {
                *is_left_out[callee].get_or_insert(true) &=
                    caller.leaves_out(&callees[callee], &arguments);
            }
        }
    }
    candidates.iter().enumerate().find_map(|(function, candidates)| {
        let likeliest = candidates.iter().min_by_key(|(_, ty)| !known.contains(ty))?;
        (is_left_out[function] == Some(true)).then_some((function, likeliest.0))
    })
}
