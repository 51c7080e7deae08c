//! Names the closures in the methods of an impl block, for saves.

use proc_macro2::TokenStream;
use quote::quote;

use super::block::{Block, Member};
use crate::coroutine::registered_names;
use crate::names::plain;
use crate::saved::unnamed_entries;
use crate::sites::{Function, twin};
use crate::syntax::{Runtime, conditions};

/// Gives the statements that add them to `__list`, and those that can have no name.
pub(super) fn name(block: &mut Block, runtime: &Runtime) -> Vec<TokenStream> {
    let generics = &block.header.generics;
    let owner = generics.params.is_empty().then_some(&*block.header.self_ty);
    let others = block.members.iter().filter_map(|member| match member {
        Member::Other(item) if owner.is_some() => Some(registered_names(item)),
        _ => None,
    });
    let (registered, mut statements) = (Vec::from_iter(others.flatten()), Vec::new());
    for member in &mut block.members {
        let Member::Method(method) = member else { continue };
        let (name, cfgs) = (plain(&method.sig.ident), conditions(&method.attrs));
        let function = Function {
            private: runtime.private(),
            name: quote!(#name),
            is_member: true,
            owner: owner.cloned(),
            is_coroutine: false,
            registered: registered.clone(),
        };
        let named = twin::name_sites(function, &method.attrs, &method.sig, &mut method.body);
        let mut entries = Vec::from_iter(named.entry);
        unnamed_entries(method.body.stream(), named.is_examined, &mut entries);
        statements.extend(entries.into_iter().map(|entry| quote!(#cfgs { #entry; })));
    }
    statements
}
