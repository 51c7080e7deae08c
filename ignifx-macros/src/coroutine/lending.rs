//! What each arm is lent afresh: the script, the context and the siblings.

use proc_macro2::TokenStream;
use quote::quote;

use super::machine::exit_type;
use super::signature::{Declaration, Lent};
use crate::siblings;

impl Declaration {
    /// `code`, after the statements that bind the lent parameters.
    fn bound(&self, code: &TokenStream) -> TokenStream {
        let bind = |lent: &Option<Lent>, source: TokenStream| {
            lent.as_ref().map(|Lent { pattern, ty }| {
                quote!(#[allow(unused_variables)] let #pattern: #ty = &mut *#source;)
            })
        };
        let is_transform = self.context_type() == "Transform";
        let context = if is_transform { quote!(__cx.transform_mut()) } else { quote!(__cx) };
        let (script, context) =
            (bind(&self.script, quote!(__script)), bind(&self.context, context));
        let siblings = self.siblings.iter().enumerate().map(|(position, sibling)| {
            let (pattern, argument) = (&sibling.pattern, sibling.argument(position));
            quote!(#[allow(unused_variables, unused_mut)] let #pattern = #argument;)
        });
        quote!(#script #context #(#siblings)* #code)
    }

    fn with_siblings(&self, body: TokenStream) -> TokenStream {
        siblings::lend(&self.siblings, &quote!(__ignifx), body)
    }

    /// An arm, whose `code` returns from the step.
    pub fn lend_to_arm(&self, code: &TokenStream) -> TokenStream {
        let code = self.bound(code);
        if self.siblings.is_empty() {
            return code;
        }
        let (exit, output) = (exit_type(self.exit), &self.output);
        let exit = quote!(<#exit as __ignifx::Exit<#output>>);
        let lent = self.with_siblings(quote!(-> #exit::Returned {
            let _: __ignifx::ElseOfLetMustDiverge = { #code };
            __ignifx::stuck()
        }));
        quote!(return ::core::result::Result::unwrap_or_else(#lent, |__error| {
            __cursor.lacks_sibling(__error, __turn);
            #exit::suspended()
        });)
    }

    /// The start of an arm whose `code` makes the wait of its yield.
    pub fn lend_to_wait(&self, code: &TokenStream, suspended: &TokenStream) -> TokenStream {
        let code = match self.siblings.is_empty() {
            true => self.bound(code),
            false => self.lend_to_arm(&quote! {
                #code
                __cursor.leave(__ignifx::Left::MadeWait);
                return #suspended;
            }),
        };
        quote!(if __cursor.makes_wait() { #code })
    }

    /// The `code` that tests a yield's conditions.
    pub fn lend_to_conditions(&self, code: &TokenStream) -> TokenStream {
        let code = self.bound(code);
        if self.siblings.is_empty() {
            return code;
        }
        let lent = self.with_siblings(quote!({ #code }));
        quote!(::core::result::Result::unwrap_or(#lent, false))
    }

    /// Goes before a wait for conditions, which cannot report that a sibling is gone.
    pub fn check_siblings(&self, suspended: &TokenStream) -> Option<TokenStream> {
        let lent = (!self.siblings.is_empty()).then(|| self.with_siblings(quote!(())))?;
        Some(quote!(if let ::core::result::Result::Err(__error) = #lent {
            __cursor.lacks_sibling(__error, __turn);
            return #suspended;
        }))
    }
}
