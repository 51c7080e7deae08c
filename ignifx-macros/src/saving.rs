//! What `#[transient]` and `#[capture(..)]` say about a field or a variant.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Attribute, Expr, LitStr, Member, Meta};

use crate::diagnostic::Errors;
use crate::names::Key;
use crate::options::Options;

#[derive(Clone)]
pub(crate) struct Saving {
    pub(crate) key: Key,
    pub(crate) aliases: Vec<Key>,
    pub(crate) is_transient: bool,
}

impl Saving {
    pub(crate) fn parse(attrs: &[Attribute], member: &Member, errors: &mut Errors) -> Self {
        let mut options = Options::of_attribute("capture", "alias = \"oldName\"", attrs, errors);
        let rename = options.value::<LitStr>("rename", " = \"hp\"").map(|it| it.value.into());
        let aliases = options.keys("alias", " = \"oldName\"");
        options.finish("`#[capture]`");
        let key = match member {
            Member::Named(ident) => Key::of(ident, rename),
            Member::Unnamed(index) => {
                rename.unwrap_or(Key { text: index.index.to_string(), at: index.to_token_stream() })
            }
        };
        let mut marks = attrs.iter().filter(|attr| attr.path().is_ident("transient")).peekable();
        let is_transient = marks.peek().is_some();
        for mark in marks.filter(|mark| !matches!(mark.meta, Meta::Path(_))) {
            let fix = "write `#[transient]`, and give a first value with `#[init(..)]`";
            errors.report(mark, "IGX-2106: `#[transient]` takes no options", fix);
        }
        Self { key, aliases, is_transient }
    }

    /// The names to look for, the current one first.
    pub(crate) fn keys(&self) -> TokenStream {
        let Self { key, aliases, .. } = self;
        quote!(&[#key #(, #aliases)*])
    }
}

/// The expression of the `#[init(..)]` among `attrs`.
pub(crate) fn init(attrs: &[Attribute], errors: &mut Errors) -> Option<Expr> {
    let mut found = None;
    for attr in attrs.iter().filter(|attr| attr.path().is_ident("init")) {
        match attr.parse_args() {
            Ok(_) if found.is_some() => {
                errors.report(attr, "IGX-2105: `#[init]` is given twice", "keep one");
            }
            Ok(expr) => found = Some(expr),
            Err(_) => errors.report(
                attr,
                "IGX-2106: `#[init]` takes one expression in parentheses",
                "write it like `#[init(Instant::now())]`",
            ),
        }
    }
    found
}
