//! A body whose ways out do not fit its return type.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::{Block, Type};

use super::signature::{Declaration, Exit};
use super::syntax;
use crate::diagnostic::message;

impl Declaration {
    /// Refuses a `?` that has nowhere to go. The compiler's own error would speak of a closure.
    pub fn check_tries(&self, body: Block) -> syn::Result<Block> {
        if self.exit == Exit::Unit && syntax::tries(&body) {
            let what = format!("IGX-2229: `{}` uses `?`, and returns nothing", self.name());
            let fix = "give it `-> Result`, and end it with `Ok(())`";
            return Err(syn::Error::new(self.span, message(what, fix)));
        }
        Ok(body)
    }

    /// The `()` of an ending with no value, through a trait that words the error if one is needed.
    pub fn no_value(&self, at: Span) -> TokenStream {
        if let Type::Infer(_) = self.output {
            return quote_spanned!(at=> __ignifx::unit());
        }
        let output = quote_spanned!(at=> _);
        quote!(<#output as __ignifx::NoValue>::given())
    }
}
