//! Errors are collected, not returned: every mistake is reported, and expansion goes on.

use std::fmt::Display;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

/// The mistakes found so far. As tokens, it is their `compile_error!`s.
#[derive(Default)]
pub(crate) struct Errors(Vec<syn::Error>);

impl Errors {
    /// Reports `what`, which begins with its code, at the user's tokens.
    pub(crate) fn report(&mut self, at: impl ToTokens, what: impl Display, fix: impl Display) {
        self.0.push(syn::Error::new_spanned(at, message(what, fix)));
    }

    pub(crate) fn push(&mut self, error: syn::Error) {
        self.0.push(error);
    }

    /// The errors, each with `attrs` in front.
    pub(crate) fn under(&self, attrs: &TokenStream) -> TokenStream {
        let errors = self.0.iter().map(syn::Error::to_compile_error);
        quote!(#(#attrs #errors)*)
    }

    pub(crate) fn count(&self) -> usize {
        self.0.len()
    }
}

impl ToTokens for Errors {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(self.0.iter().map(syn::Error::to_compile_error));
    }
}

pub(crate) fn message(what: impl Display, fix: impl Display) -> String {
    format!("{what}\nhelp: {fix}")
}

/// An error for const evaluation to raise, where only the compiler knows the values.
pub(crate) fn const_error(at: impl ToTokens, what: impl Display, fix: impl Display) -> TokenStream {
    let (first, last) = ends(at);
    let message = message(what, fix);
    let mut call = quote_spanned!(first=> ::core::panic!);
    call.extend(quote_spanned!(last=> ("{}", #message)));
    call
}

/// The spans of the first and last token. Stable Rust cannot join them, but an expression that
/// begins at one and ends at the other is underlined whole.
pub(crate) fn ends(tokens: impl ToTokens) -> (Span, Span) {
    let mut spans = tokens.into_token_stream().into_iter().map(|token| token.span());
    let first = spans.next().unwrap_or_else(Span::call_site);
    (first, spans.last().unwrap_or(first))
}

/// The candidate that `name` is most likely a misspelling of, if any is close.
pub(crate) fn nearest<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let name = crate::names::fold(name);
    let distance = |candidate: &str| {
        let candidate = crate::names::fold(candidate);
        let shortened = name.len().min(candidate.len()) >= 3
            && (candidate.contains(&name) || name.starts_with(&candidate));
        let edits = strsim::osa_distance(&name, &candidate);
        (shortened || edits <= candidate.len().div_ceil(3)).then_some(edits)
    };
    let close = candidates.into_iter().filter_map(|each| Some((distance(each)?, each)));
    close.min_by_key(|(edits, _)| *edits).map(|(_, candidate)| candidate)
}
