//! What the fuzz targets share.

extern crate proc_macro;

pub mod expansion;
pub mod harness;
pub mod sealed;
pub mod tree;

// A macro crate cannot be linked, so its modules are compiled here.
#[path = "../../ignifx-macros/src"]
#[allow(dead_code, unused_imports)]
#[rustfmt::skip]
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
    pub(crate) mod renames;
    pub(crate) mod saved;
    pub(crate) mod saving;
    pub(crate) mod scene;
    pub(crate) mod siblings;
    pub(crate) mod sites;
    pub(crate) mod syntax;
}

use macros::*;
