//! Type ids: their form, and that no two types in a crate share one.

use std::fmt::Write;

use ignifx_format::is_valid_type_id;
use proc_macro2::{Ident, TokenStream};
use quote::quote_spanned;

use super::settings::Settings;
use crate::diagnostic::{Errors, ends};
use crate::names::{Key, plain};

/// Reports and drops the ids that are malformed or repeated.
pub(super) fn retain_valid(settings: &mut Settings, ident: &Ident, errors: &mut Errors) {
    let mut seen = Vec::new();
    let mut keep = |Key { text, at }: &Key| {
        if seen.contains(text) {
            let what = format!("IGX-0203: `{ident}` already has the id \"{text}\"");
            errors.report(at, what, "remove this one");
            return false;
        }
        seen.push(text.clone());
        if !is_valid_type_id(text) {
            errors.report(
                at,
                format!("IGX-0203: the type id {text:?} is not of the form \"namespace/Name\""),
                format!(
                    "write it like \"mygame/{}\", with ASCII letters, digits, `_`, `-` and `.`",
                    plain(ident)
                ),
            );
        }
        is_valid_type_id(text)
    };
    settings.type_id = settings.type_id.take().filter(&mut keep);
    settings.old_ids.retain(keep);
}

pub(super) const TYPE_ID_RULE: &str = "IGX_0203_each_type_needs_its_own_type_id";

/// An item that collides with another claim to `id`, from any module of the crate: exported macros
/// all share the crate's root. The error shows its name, which begins with `rule`.
pub(super) fn claim(rule: &str, id: &Key) -> TokenStream {
    let mut name = format!("{rule}__");
    for letter in id.text.chars() {
        match letter {
            '/' => name.push_str("__"),
            _ if letter.is_ascii_alphanumeric() => name.push(letter),
            // Ids that differ only in punctuation must stay different.
            _ => drop(write!(name, "_{:x}", letter as u32)),
        }
    }
    let (span, _) = ends(&id.at);
    let name = Ident::new(&name, span);
    quote_spanned! {span=>
        #[doc(hidden)]
        #[allow(non_local_definitions)]
        #[macro_export]
        macro_rules! #name { () => {} }
    }
}
