//! Any number of slots or waits as nested tuples, of sizes that the runtime's traits cover.

use std::ops::Range;

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::bindings::Local;
use super::flow::LocalId;
use super::waits;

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
    split(leaves).map(Branch::Tuple).collect()
}

/// Divides more leaves than one tuple holds, so that the smallest tuples are full.
fn split(leaves: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let (size, end) = (FAN.pow((leaves.len() - 1).ilog(FAN)), leaves.end);
    leaves.step_by(size).map(move |start| start..end.min(start + size))
}

/// The code that ties the waits of a body together as the runtime's tree.
#[derive(Default)]
pub struct Waits {
    /// Of the variables that [`waits::key`] names.
    pub declarations: TokenStream,
    /// Statements that go after the uses of the keys.
    pub checks: TokenStream,
}

impl Waits {
    /// Adds the tuple of these waits, which `path` leads to, and gives the expression for it.
    pub fn add(
        &mut self,
        numbers: Range<usize>,
        path: &[usize],
        leaf: &impl Fn(usize) -> TokenStream,
    ) -> TokenStream {
        if numbers.len() > FAN {
            let fields = (0..).zip(split(numbers));
            let fields = fields.map(|(index, it)| self.add(it, &[path, &[index]].concat(), leaf));
            return quote!((#(#fields,)*));
        }
        let group = format_ident!("__group{}", numbers.start);
        let path = path.iter().rfold(quote!(()), |rest, at| quote!(__ignifx::Branch<#at, #rest>));
        let (keys, indices) = (numbers.clone().map(waits::key), 0..FAN);
        self.declarations.extend(quote! {
            let #group = __ignifx::Group::<#path, _>::NEW;
            #(let #keys = #group.key::<#indices, _>();)*
        });
        let leaves = numbers.map(leaf);
        self.checks.extend(quote!(#group.is((#(#leaves,)*));));
        group.into_token_stream()
    }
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
