//! Expands the macros in Rust source as the compiler would, and checks that what comes out parses.

use std::path::Path;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::Parser;
use syn::visit::{self, Visit};
use syn::{Attribute, Block, File, Item, ItemImpl, Macro, Meta};

use crate::attribute::{self, Role};
use crate::{asset, coroutine, declare, derive, saved, scene};

fn name(path: &syn::Path) -> String {
    path.segments.last().map(|it| it.ident.to_string()).unwrap_or_default()
}

fn options(attr: &Attribute) -> TokenStream {
    if let Meta::List(list) = &attr.meta { list.tokens.clone() } else { TokenStream::new() }
}

/// Expands everything in `file`, and in what that expands to.
pub fn expand(file: &File) {
    Expander.visit_file(file);
}

/// Expands `scene!` on a file in `root`.
pub fn expand_scene(root: &Path, address: &str) {
    let (root, path) = (root.to_str().unwrap(), format!("{}/{address}", root.display()));
    let output = scene::expand(quote!(ignifx #path, root = #root));
    syn::parse2::<syn::Expr>(output).expect("`scene!` gives an expression");
}

/// What the first of the item's attributes that is ours makes of it.
fn by_attribute(item: &Item) -> Option<TokenStream> {
    let split = |input: syn::parse::ParseStream<'_>| {
        Ok((Attribute::parse_outer(input)?, input.parse::<TokenStream>()?))
    };
    let (attrs, rest) = split.parse2(item.to_token_stream()).ok()?;
    let is_data = matches!(item, Item::Struct(_) | Item::Enum(_) | Item::Union(_));
    attrs.iter().enumerate().find_map(|(at, attr)| {
        let (before, after, options) = (&attrs[..at], &attrs[at + 1..], options(attr));
        let item = quote!(#(#before)* #(#after)* #rest);
        let derives = |name| is_data && options.to_string().contains(name);
        Some(match name(attr.path()).as_str() {
            "asset" => asset::expand(options, item),
            "saved" => saved::expand(options, item),
            "coroutines" => coroutine::expand_impl(options, item),
            "derive" if derives("Declare") => declare::expand(item),
            "derive" if derives("Field") => derive::expand(item),
            "derive" if derives("Capture") => derive::capture::expand(item),
            other => attribute::expand(Role::named(other)?, options, item),
        })
    })
}

struct Expander;

impl Visit<'_> for Expander {
    fn visit_item(&mut self, item: &Item) {
        let Some(output) = by_attribute(item) else { return visit::visit_item(self, item) };
        match syn::parse2(output.clone()) {
            Ok(file) => self.visit_file(&file),
            Err(error) => panic!("{error} in {output}"),
        }
    }

    fn visit_macro(&mut self, call: &Macro) {
        let tokens = &call.tokens;
        match name(&call.path).as_str() {
            "coroutine" => {
                let output = coroutine::expand(quote!(ignifx; #tokens));
                assert!(!output.is_empty());
                let is_valid = syn::parse2::<syn::ImplItemFn>(tokens.clone()).is_ok();
                let as_member = || syn::parse2::<ItemImpl>(quote!(impl A { #output })).is_ok();
                if is_valid && let Err(error) = Block::parse_within.parse2(output.clone()) {
                    assert!(as_member(), "{error} in {output}");
                }
            }
            "scene" => _ = scene::expand(quote!(ignifx #tokens)),
            _ => {}
        }
    }
}
