//! No macro panics on any tokens. A macro crate cannot be linked, so its modules are compiled here.
#![no_main]
#![allow(dead_code, unused_imports)]

extern crate proc_macro;

#[path = "../../ignifx-macros/src"]
mod macros {
    pub(crate) mod asset;
    pub(crate) mod attribute;
    pub(crate) mod callbacks;
    pub(crate) mod coroutine;
    pub(crate) mod declare;
    pub(crate) mod derive;
    pub(crate) mod diagnostic;
    pub(crate) mod fields;
    pub(crate) mod names;
    pub(crate) mod options;
    pub(crate) mod saved;
    pub(crate) mod saving;
    pub(crate) mod scene;
    pub(crate) mod syntax;
}

use macros::*;
use proc_macro2::TokenStream;
use quote::quote;

// The first line is an attribute's options, and the rest is its item.
libfuzzer_sys::fuzz_target!(|text: &str| {
    let (options, item) = text.split_once('\n').unwrap_or(("", text));
    let (Ok(options), Ok(item)) = (options.parse::<TokenStream>(), item.parse::<TokenStream>())
    else {
        return;
    };
    let role = attribute::Role::ALL[text.len() % attribute::Role::ALL.len()];
    let name: TokenStream = role.name().parse().unwrap();
    attribute::expand(role, options.clone(), item.clone());
    declare::expand(quote!(#[ignifx_declare(#name(#options))] #item));
    derive::expand(item.clone());
    derive::capture::expand(item.clone());
    asset::expand(options.clone(), item.clone());
    saved::expand(options, item.clone());
    coroutine::expand(quote!(ignifx; #item));
});
