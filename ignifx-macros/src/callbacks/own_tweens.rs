//! Spells out the `Self` of `tween!(Self.field ..)`.
//!
//! `tween!` registers its path for save games in an item of its own, where `Self` means nothing.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use syn::Type;

use crate::syntax::{is_mark, is_word, regroup};

/// `block`, an impl of `owner`, with that type's name in each tween of `Self`.
pub(crate) fn name_owner(block: TokenStream, owner: &Type) -> TokenStream {
    let Type::Path(path) = owner else { return block };
    let is_plain = path.qself.is_none()
        && path.path.leading_colon.is_none()
        && path.path.segments.iter().all(|segment| segment.arguments.is_none());
    if !is_plain {
        return block;
    }
    let names: Vec<&Ident> = path.path.segments.iter().map(|segment| &segment.ident).collect();
    rewrite(block.clone(), &names, true).unwrap_or(block)
}

/// `None` if nothing changes.
fn rewrite(tokens: TokenStream, owner: &[&Ident], is_outermost: bool) -> Option<TokenStream> {
    let mut tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let (mut has_changed, mut in_other_impl) = (false, false);
    for at in 0..tokens.len() {
        let group = match &tokens[at] {
            TokenTree::Group(group) => group,
            token => {
                // An impl block inside a method has a `Self` of its own.
                let starts_item = at == 0 || ends_statement(&tokens[at - 1]);
                in_other_impl |= !is_outermost && starts_item && is_word(token, "impl");
                continue;
            }
        };
        if group.delimiter() == proc_macro2::Delimiter::Brace && std::mem::take(&mut in_other_impl)
        {
            continue;
        }
        let is_tween =
            at >= 2 && is_word(&tokens[at - 2], "tween") && is_mark(&tokens[at - 1], '!');
        let inner = rewrite(group.stream(), owner, false);
        let named = is_tween.then(|| with_owner(group, inner.clone(), owner)).flatten();
        if let Some(stream) = named.or(inner) {
            tokens[at] = regroup(group, stream).into();
            has_changed = true;
        }
    }
    has_changed.then(|| tokens.into_iter().collect())
}

fn with_owner(group: &Group, inner: Option<TokenStream>, owner: &[&Ident]) -> Option<TokenStream> {
    let mut rest = inner.unwrap_or_else(|| group.stream()).into_iter().peekable();
    let this = rest.next().filter(|token| is_word(token, "Self"))?;
    rest.peek().filter(|token| is_mark(token, '.'))?;
    let names = owner.iter().map(|&name| {
        let mut name = name.clone();
        name.set_span(name.span().located_at(this.span()));
        name
    });
    Some(quote::quote!(#(#names)::* #(#rest)*))
}

fn ends_statement(token: &TokenTree) -> bool {
    is_mark(token, ';')
        || matches!(token, TokenTree::Group(it) if it.delimiter() != proc_macro2::Delimiter::Parenthesis)
}
