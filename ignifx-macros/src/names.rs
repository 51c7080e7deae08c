//! From names in Rust to names in files.

use std::collections::HashMap;

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use syn::ext::IdentExt;

use crate::diagnostic::Errors;

/// The name without `r#`.
pub(crate) fn plain(ident: &Ident) -> String {
    ident.unraw().to_string()
}

/// What is left of a name when case and underscores are ignored.
pub(crate) fn fold(name: &str) -> String {
    name.replace('_', "").to_lowercase()
}

/// `hit_points` gives `hitPoints`, `TopLeft` gives `topLeft`, and `HDRImage` gives `hdrImage`.
pub(crate) fn camel_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut key = String::with_capacity(name.len());
    for (at, &letter) in letters.iter().enumerate().filter(|(_, letter)| **letter != '_') {
        let starts_word = !key.is_empty() && {
            let before = letters[at - 1];
            let lower_follows = letters.get(at + 1).is_some_and(|next| next.is_lowercase());
            before == '_' || letter.is_uppercase() && (!before.is_uppercase() || lower_follows)
        };
        if starts_word {
            key.extend(letter.to_uppercase());
        } else {
            key.extend(letter.to_lowercase());
        }
    }
    key
}

/// A name that files may use, and where the user wrote it.
#[derive(Clone)]
pub(crate) struct Key {
    pub(crate) text: String,
    pub(crate) at: TokenStream,
}

impl Key {
    /// What `rename` gave, or else `ident` in camel case.
    pub(crate) fn of(ident: &Ident, rename: Option<Self>) -> Self {
        rename.unwrap_or_else(|| Self {
            text: camel_case(&plain(ident)),
            at: ident.to_token_stream(),
        })
    }
}

impl From<syn::LitStr> for Key {
    fn from(literal: syn::LitStr) -> Self {
        Self { text: literal.value(), at: literal.to_token_stream() }
    }
}

impl ToTokens for Key {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.text.to_tokens(tokens);
    }
}

/// The file names that the fields or variants of one type have taken, each with its owner.
#[derive(Default)]
pub(crate) struct TakenKeys(HashMap<String, String>);

impl TakenKeys {
    pub(crate) fn has(&self, key: &Key) -> bool {
        self.0.contains_key(&key.text)
    }

    pub(crate) fn claim(&mut self, owner: &str, key: &Key, aliases: &[Key], errors: &mut Errors) {
        for Key { text, at } in std::iter::once(key).chain(aliases) {
            match self.0.get(text) {
                None => drop(self.0.insert(text.clone(), owner.to_owned())),
                Some(earlier) if earlier == owner => errors.report(
                    at,
                    format!("IGX-0607: `{owner}` is already called \"{text}\" in files"),
                    "remove this alias",
                ),
                Some(earlier) => errors.report(
                    at,
                    format!(
                        "IGX-0607: `{earlier}` and `{owner}` are both called \"{text}\" in files"
                    ),
                    "give one of them another name, `rename` or `alias`",
                ),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::camel_case;

    #[test]
    fn camel_case_finds_the_words_of_field_and_variant_names() {
        let cases = [
            ("hit_points", "hitPoints"),
            ("TopLeft", "topLeft"),
            ("HDRImage", "hdrImage"),
            ("RGB", "rgb"),
            ("TOP_LEFT", "topLeft"),
            ("offset_2d", "offset2d"),
            ("Vec3Array", "vec3Array"),
            ("type_", "type"),
            ("größe_über", "größeÜber"),
        ];
        for (name, key) in cases {
            assert_eq!(camel_case(name), key);
        }
    }
}
