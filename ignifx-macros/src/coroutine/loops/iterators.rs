//! The methods that make and adapt iterators, and the runtime's own adaptors in their place.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote_spanned};
use syn::{Expr, ExprMethodCall, parse_quote};

use super::super::syntax;

/// The adaptors that the runtime has its own of, with how many arguments each takes.
const ADAPTORS: [(&str, usize); 8] = [
    ("rev", 0),
    ("enumerate", 0),
    ("cycle", 0),
    ("step_by", 1),
    ("skip", 1),
    ("take", 1),
    ("zip", 1),
    ("chain", 1),
];

/// Whether `call` could be that of an adaptor of the standard library.
pub fn is_adaptor(call: &ExprMethodCall) -> bool {
    let others = match call.args.len() {
        0 => "copied cloned flatten peekable fuse",
        1 => "map filter filter_map inspect take_while map_while skip_while flat_map",
        _ => "scan",
    };
    let name = call.method.to_string();
    call.turbofish.is_none()
        && (ADAPTORS.contains(&(&name, call.args.len())) || others.split(' ').any(|it| it == name))
}

/// Whether `call` makes an iterator that shares a collection or a text.
pub fn is_shared_source(call: &ExprMethodCall) -> bool {
    let names = match call.args.len() {
        0 => {
            "iter keys values chars char_indices bytes lines split_whitespace split_ascii_whitespace"
        }
        1 => "windows chunks chunks_exact rchunks split rsplit split_inclusive split_terminator",
        _ => "splitn rsplitn",
    };
    names.split(' ').any(|name| call.method == name)
}

/// Whether `expr` is surely an iterator, so that a method of it is surely the standard one.
fn is_source(expr: &Expr) -> bool {
    match syntax::bare_expr(expr) {
        Expr::MethodCall(call) => {
            call.method == "into_iter" && call.args.is_empty() || is_shared_source(call)
        }
        other => matches!(other, Expr::Range(_)),
    }
}

/// Whether `expr` is a source under adaptors that the runtime has.
pub fn is_chain(expr: &Expr) -> bool {
    let Expr::MethodCall(call) = syntax::bare_expr(expr) else { return false };
    let name = call.method.to_string();
    let can_reverse = || match syntax::bare_expr(&call.receiver) {
        Expr::MethodCall(inner) if inner.method == "enumerate" || inner.method == "step_by" => {
            is_source(&inner.receiver)
        }
        _ => false,
    };
    ADAPTORS.contains(&(&name, call.args.len()))
        && call.turbofish.is_none()
        && (is_source(&call.receiver)
            || (is_chain(&call.receiver) && (name != "rev" || can_reverse())))
}

/// Turns a chain of adaptors into calls of the runtime's, and says whether `expr` was one.
pub fn replace_adaptors(expr: &mut Expr) -> bool {
    if !is_chain(expr) {
        return false;
    }
    let Expr::MethodCall(call) = syntax::bare_expr(expr).clone() else { return false };
    let mut arguments =
        Vec::from_iter([syntax::bare_expr(&call.receiver).clone()].into_iter().chain(call.args));
    arguments.iter_mut().for_each(|argument| _ = replace_adaptors(argument));
    let function = format_ident!("{}", call.method, span = call.method.span());
    let mut replacement: syn::ExprCall = parse_quote!(__ignifx::iter::#function());
    replacement.args.extend(arguments);
    *expr = Expr::Call(replacement);
    true
}

/// The iterator over `items`. If they may be a map or the like, whose own iterator cannot be
/// captured, they are moved to a `Vec` first.
pub fn iterator(items: &Expr, may_be_collection: bool, at: Span) -> TokenStream {
    let mut items = items.to_token_stream();
    if may_be_collection {
        let at = Span::call_site().located_at(at);
        items = quote_spanned!(at=> match (#items) { __items => __ignifx::iter::probe(&__items).items(__items) });
    }
    quote_spanned!(at=> ::core::iter::IntoIterator::into_iter(#items))
}
