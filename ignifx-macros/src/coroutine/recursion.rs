//! A coroutine holds the one that it yields, so each cycle of calls needs a box.
//!
//! The boxes are added to the finished machine, so that they are no part of what saves compare.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::quote_spanned;
use syn::punctuated::Punctuated;
use syn::{Attribute, Token, parse_quote};

use super::functions::Function;
use crate::syntax::{is_mark, is_word, last_name, regroup};

/// Lists the coroutines whose calls are to be boxed.
const MARKER: &str = "ignifx_boxes";

/// For each function, the marker of the calls by which it closes a cycle.
pub fn markers(functions: &[&mut Function]) -> Vec<Option<Attribute>> {
    let is_transient = |function: &Function| {
        function.attrs().iter().any(|attr| last_name(attr.path()) == "transient")
    };
    let calls = functions.iter().map(|caller| {
        let mut found = Vec::new();
        each_call(caller.body.clone().into(), caller.is_member, &mut |name| {
            found.extend(functions.iter().position(|it| it.name() == name && !is_transient(it)));
            false
        });
        found
    });
    let calls: Vec<Vec<usize>> = calls.collect();
    let marker = |caller: usize| {
        // Every cycle has a call that does not lead further down the list.
        let back = (0..=caller).filter(|callee| calls[caller].contains(callee));
        let names = back.filter(|&callee| reaches(&calls, callee, caller));
        let names: Vec<_> = names.map(|callee| functions[callee].name()).collect();
        let marker = Ident::new(MARKER, names.first()?.span());
        Some(parse_quote!(#[#marker(#(#names),*)]))
    };
    (0..functions.len()).map(marker).collect()
}

fn reaches(calls: &[Vec<usize>], from: usize, to: usize) -> bool {
    let (mut seen, mut open) = (vec![false; calls.len()], vec![from]);
    while let Some(next) = open.pop() {
        if !std::mem::replace(&mut seen[next], true) {
            open.extend(&calls[next]);
        }
    }
    seen[to]
}

/// Takes the markers out of `attrs`, and gives their names.
pub fn take_markers(attrs: &mut Vec<Attribute>) -> Vec<Ident> {
    let markers = attrs.extract_if(.., |attr| attr.path().is_ident(MARKER));
    let parse = Punctuated::<Ident, Token![,]>::parse_terminated;
    markers.filter_map(|attr| attr.parse_args_with(parse).ok()).flatten().collect()
}

pub fn box_calls(machine: TokenStream, names: &[Ident], is_member: bool) -> TokenStream {
    if names.is_empty() {
        return machine;
    }
    each_call(machine, is_member, &mut |name| names.contains(name))
}

/// Visits each `Self::name(..)`, and outside an impl each `name(..)`, that is neither
/// boxed nor started. Those for which `visit` gives `true` are boxed.
fn each_call(
    tokens: TokenStream,
    is_member: bool,
    visit: &mut dyn FnMut(&Ident) -> bool,
) -> TokenStream {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let mut result = TokenStream::new();
    for (at, token) in tokens.iter().enumerate() {
        let TokenTree::Group(group) = token else {
            result.extend([token.clone()]);
            continue;
        };
        let (before, after) = (&tokens[..at], &tokens[at + 1..]);
        if before.last().is_some_and(|name| is_word(name, "start_coroutine")) {
            result.extend([token.clone()]);
            continue;
        }
        let inner = regroup(group, each_call(group.stream(), is_member, visit));
        result.extend([TokenTree::from(inner)]);
        let name = match before {
            _ if group.delimiter() != Delimiter::Parenthesis => continue,
            [.., this, _, colon, TokenTree::Ident(name)] if is_mark(colon, ':') => {
                Some(name).filter(|_| is_word(this, "Self"))
            }
            [.., mark, _] if is_mark(mark, '.') || is_word(mark, "fn") => None,
            [.., TokenTree::Ident(name)] if !is_member => Some(name),
            _ => None,
        };
        let is_boxed = after.get(1).is_some_and(|method| is_word(method, "boxed"));
        if let Some(name) = name.filter(|name| !is_boxed && visit(name)) {
            result.extend(quote_spanned!(name.span()=> .boxed()));
        }
    }
    result
}
