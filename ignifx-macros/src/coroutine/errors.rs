//! The mistakes that the macro itself reports. The type checker reports the others.

use std::fmt::Display;

use quote::ToTokens;

/// A kind of mistake, by its code.
#[derive(Clone, Copy)]
pub struct ErrorKind(&'static str);

impl ErrorKind {
    pub const SIGNATURE: Self = Self("IGX-2200");
    pub const MISPLACED_YIELD: Self = Self("IGX-2201");
    pub const BORROW: Self = Self("IGX-2203");
    pub const TEMPORARY: Self = Self("IGX-2204");
    pub const CFG: Self = Self("IGX-2207");
    pub const IMMUTABLE: Self = Self("IGX-2208");
    pub const HIDDEN: Self = Self("IGX-2209");
    pub const OPERAND_ORDER: Self = Self("IGX-2210");
    pub const PREDICATE: Self = Self("IGX-2211");
    pub const COPY: Self = Self("IGX-2213");
    pub const MUTABLE_LOOP: Self = Self("IGX-2214");
    pub const HIDDEN_YIELD: Self = Self("IGX-2218");
    pub const NAMELESS: Self = Self("IGX-2831");

    pub fn at(self, tokens: impl ToTokens, message: impl Display) -> syn::Error {
        syn::Error::new_spanned(tokens, format!("{}: {message}", self.0))
    }

    pub fn is_among(self, errors: &syn::Error) -> bool {
        errors.into_iter().any(|error| error.to_string().starts_with(self.0))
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
