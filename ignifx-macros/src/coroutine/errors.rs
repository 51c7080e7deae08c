//! The mistakes that the macro itself reports. The type checker reports the others.

use std::fmt::Display;

use quote::ToTokens;

#[derive(Clone, Copy)]
pub enum ErrorKind {
    Signature,
    MisplacedYield,
    Borrow,
    Temporary,
    Cfg,
    Immutable,
    Hidden,
    OperandOrder,
    Predicate,
    Nameless,
}

impl ErrorKind {
    pub fn at(self, tokens: impl ToTokens, message: impl Display) -> syn::Error {
        let code = match self {
            Self::Signature => "IGX-2200",
            Self::MisplacedYield => "IGX-2201",
            Self::Borrow => "IGX-2203",
            Self::Temporary => "IGX-2204",
            Self::Cfg => "IGX-2207",
            Self::Immutable => "IGX-2208",
            Self::Hidden => "IGX-2209",
            Self::OperandOrder => "IGX-2210",
            Self::Predicate => "IGX-2211",
            Self::Nameless => "IGX-2831",
        };
        syn::Error::new_spanned(tokens, format!("{code}: {message}"))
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
