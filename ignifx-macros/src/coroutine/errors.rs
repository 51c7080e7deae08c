//! The mistakes that the macro itself reports. The type checker reports the others.

use std::fmt::Display;

use quote::ToTokens;

#[derive(Clone, Copy)]
pub enum Mistake {
    Signature = 2200,
    MisplacedYield = 2201,
    Borrow = 2203,
    Temporary = 2204,
    Cfg = 2207,
    Immutable = 2208,
    Hidden = 2209,
    OperandOrder = 2210,
    Predicate = 2211,
}

impl Mistake {
    pub fn at(self, tokens: impl ToTokens, message: impl Display) -> syn::Error {
        syn::Error::new_spanned(tokens, format!("IGX-{}: {message}", self as u16))
    }
}

/// All of `errors` as one, if there are any.
pub fn combine(errors: impl IntoIterator<Item = syn::Error>) -> syn::Result<()> {
    let all = errors.into_iter().reduce(|mut all, next| {
        all.combine(next);
        all
    });
    all.map_or(Ok(()), Err)
}
