//! The variables that format strings name.

use std::ops::Range;

use proc_macro2::{Ident, Span};
use syn::ext::IdentExt;
use syn::parse::Parser;

/// The variables that a format string at `span` captures, each with its place in the text.
pub fn captured_names(text: &str, span: Span) -> Vec<(Range<usize>, Ident)> {
    let names = captures(text).into_iter().filter_map(|(start, name)| {
        let mut ident = Ident::parse_any.parse_str(name).ok()?;
        ident.set_span(span);
        Some((start..start + name.len(), ident))
    });
    names.collect()
}

/// The names in the placeholders of a format string, as arguments, widths or precisions.
fn captures(text: &str) -> Vec<(usize, &str)> {
    let is_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut found = Vec::new();
    let mut position = 0;
    while let Some(open) = text[position..].find('{') {
        position += open + 1;
        if text[position..].starts_with('{') {
            position += 1;
            continue;
        }
        let inside = text[position..].split('}').next().unwrap_or_default();
        found.push((position, inside.split(|letter| !is_name(letter)).next().unwrap_or_default()));
        for (dollar, _) in inside.match_indices('$') {
            let word =
                inside[..dollar].rsplit(|letter| !is_name(letter)).next().unwrap_or_default();
            let name = word.trim_start_matches('0');
            found.push((position + dollar - name.len(), name));
        }
        position += inside.len();
    }
    found.retain(|(_, name)| name.starts_with(|first: char| !first.is_ascii_digit()));
    found
}
