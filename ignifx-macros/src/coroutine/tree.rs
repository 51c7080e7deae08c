//! Any number of slots or waits as nested tuples, of sizes that the runtime's traits cover.

use std::ops::Range;

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::bindings::Local;
use super::flow::LocalId;

/// The most fields in one tuple.
const FAN: usize = 8;

enum Branch {
    Leaf(usize),
    Tuple(Range<usize>),
}

/// The fields of the tuple that holds these leaves.
fn branches(leaves: Range<usize>) -> Vec<Branch> {
    if leaves.len() <= FAN {
        return leaves.map(Branch::Leaf).collect();
    }
    let (size, end) = (FAN.pow((leaves.len() - 1).ilog(FAN)), leaves.end);
    leaves.step_by(size).map(|start| Branch::Tuple(start..end.min(start + size))).collect()
}

/// The tree of these waits.
pub fn waits(numbers: Range<usize>, leaf: &impl Fn(usize) -> TokenStream) -> TokenStream {
    let fields = branches(numbers).into_iter().map(|branch| match branch {
        Branch::Leaf(number) => leaf(number),
        Branch::Tuple(numbers) => waits(numbers, leaf),
    });
    quote!((#(#fields,)*))
}

/// The way to each of these waits, as a type of the runtime.
pub fn paths(numbers: Range<usize>) -> Vec<TokenStream> {
    let paths = branches(numbers).into_iter().enumerate().map(|(index, branch)| match branch {
        Branch::Leaf(_) => vec![quote!(__ignifx::Branch<#index>)],
        Branch::Tuple(numbers) => {
            paths(numbers).iter().map(|rest| quote!(__ignifx::Branch<#index, #rest>)).collect()
        }
    });
    paths.flatten().collect()
}

/// The tree of these slots, the last first, which is the order to drop them in. Those for which
/// `given` has no value start empty.
pub fn slots(ids: Range<LocalId>, given: &impl Fn(LocalId) -> Option<Ident>) -> TokenStream {
    if ids.clone().all(|id| given(id).is_none()) {
        return quote!(__ignifx::empty());
    }
    let fields = branches(ids).into_iter().rev().map(|branch| match branch {
        Branch::Leaf(id) => given(id).map_or(quote!(__ignifx::empty()), |it| it.to_token_stream()),
        Branch::Tuple(ids) => slots(ids, given),
    });
    quote!((#(#fields,)*))
}

/// The variable that borrows the tuple of these slots.
pub fn tuple(ids: &Range<LocalId>) -> Ident {
    format_ident!("__slots{}_{}", ids.start, ids.end)
}

/// Declares a variable for each slot and each tuple in `whole`. One for the whole would cost the
/// compiler the time for all of them at every use.
pub fn take_apart(whole: &Ident, ids: Range<LocalId>) -> TokenStream {
    let (mut names, mut types, mut inner) = (Vec::new(), Vec::new(), TokenStream::new());
    for branch in branches(ids).into_iter().rev() {
        let (name, ty) = match branch {
            Branch::Leaf(id) => (Local::held(id), quote!(__ignifx::Held<_, _, _>)),
            Branch::Tuple(ids) => {
                let name = tuple(&ids);
                inner.extend(take_apart(&name, ids));
                (name, quote!(_))
            }
        };
        names.push(name);
        types.push(ty);
    }
    quote!(let (#(#names,)*): &mut (#(#types,)*) = #whole; #inner)
}

/// The largest tuples inside that of `ids` which `accept` takes, in order.
pub fn tuples(
    ids: Range<LocalId>,
    accept: &impl Fn(&Range<LocalId>) -> bool,
) -> Vec<Range<LocalId>> {
    let found = branches(ids).into_iter().map(|branch| match branch {
        Branch::Leaf(_) => Vec::new(),
        Branch::Tuple(ids) if accept(&ids) => vec![ids],
        Branch::Tuple(ids) => tuples(ids, accept),
    });
    found.flatten().collect()
}
