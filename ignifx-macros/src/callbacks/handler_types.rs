//! Writes in the types of a handler closure that Rust cannot infer.
//!
//! A handler may return any error, so a closure that uses `?` and ends in `Ok(())` has no error
//! type. And nothing in `signal.connect(cx, |this, cx, value| ..)` says which script `this` is. Only
//! closures in which nothing else could decide are touched, and those would not compile as they are.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;

use crate::syntax::{Runtime, is_mark, is_word, regroup};

/// The macros that are known to hide no `return`.
const PLAIN_MACROS: &str = "assert assert_eq dbg debug eprintln error format info matches panic \
                            print println scene trace tween vec warn";

/// `tokens` with the types written in, if any closure needs them.
pub(super) fn annotate(tokens: TokenStream, runtime: &Runtime) -> Option<TokenStream> {
    let (mut tokens, mut is_changed) = (Vec::from_iter(tokens), false);
    for position in 0..tokens.len() {
        let TokenTree::Group(group) = &tokens[position] else { continue };
        let inner = annotate(group.stream(), runtime);
        let arguments = inner.clone().unwrap_or_else(|| group.stream());
        let inner = annotate_script(&tokens[..position], arguments).or(inner);
        let arguments = inner.clone().unwrap_or_else(|| group.stream());
        let own = takes_handler(&tokens[..position], &arguments)
            .then(|| annotate_last(arguments, runtime));
        if let Some(changed) = own.flatten().or(inner) {
            (tokens[position], is_changed) = (regroup(group, changed).into(), true);
        }
    }
    is_changed.then(|| tokens.into_iter().collect())
}

fn is_among(token: &TokenTree, words: &[&str]) -> bool {
    words.iter().any(|word| is_word(token, word))
}

/// Whether the call is one of the engine's. A game's method of the same name has no `cx` there.
fn takes_handler(before: &[TokenTree], arguments: &TokenStream) -> bool {
    let [.., receiver, dot, method] = before else { return false };
    let is_context = |token: &TokenTree| is_among(token, &["cx", "ctx", "world"]);
    is_mark(dot, '.')
        && (is_word(method, "on_complete")
            || is_among(method, &["connect", "subscribe", "defer"])
                && (is_context(receiver)
                    || arguments.clone().into_iter().next().is_some_and(|it| is_context(&it))))
}

/// The arguments of `signal.connect(cx, |this, cx, value| ..)`, with the type of `this`.
fn annotate_script(before: &[TokenTree], arguments: TokenStream) -> Option<TokenStream> {
    let [.., dot, method] = before else { return None };
    (is_mark(dot, '.') && is_word(method, "connect")).then_some(())?;
    let arguments = Vec::from_iter(arguments);
    let bar = 2 + usize::from(is_word(arguments.get(2)?, "move"));
    let (head @ [context, _, .., open, TokenTree::Ident(_)], rest @ [comma, second, ..]) =
        arguments.split_at_checked(bar + 2)?
    else {
        return None;
    };
    let fits = is_among(context, &["cx", "ctx"])
        && is_mark(open, '|')
        && is_mark(comma, ',')
        && is_among(second, &["cx", "ctx", "_cx", "_ctx", "_"]);
    fits.then(|| quote!(#(#head)*: &mut Self #(#rest)*))
}

fn annotate_last(arguments: TokenStream, runtime: &Runtime) -> Option<TokenStream> {
    let mut arguments = Vec::from_iter(arguments);
    arguments.pop_if(|last| is_mark(last, ','));
    let [before @ .., bar, TokenTree::Group(body)] = &arguments[..] else { return None };
    let statements = Vec::from_iter(body.stream());
    let [rest @ .., ok, unit] = &statements[..] else { return None };
    let is_open = is_mark(bar, '|') && body.delimiter() == Delimiter::Brace;
    let is_tail =
        rest.last().is_none_or(|it| is_mark(it, ';') || matches!(it, TokenTree::Group(_)));
    (is_open && is_tail && is_word(ok, "Ok") && !may_name_an_error(body.stream())).then(|| {
        let private = runtime.private();
        let body = regroup(body, quote!(#(#rest)* #private::Result::<()>::#ok #unit));
        quote!(#(#before)* #bar #body)
    })
}

/// Whether there may be a `return` of anything but `Ok(…)` or `Err(….into())`.
fn may_name_an_error(tokens: TokenStream) -> bool {
    let tokens = Vec::from_iter(tokens);
    (0..tokens.len()).any(|position| match &tokens[position..] {
        [TokenTree::Group(group), ..] => may_name_an_error(group.stream()),
        [keyword, value @ ..] if is_word(keyword, "return") => match value {
            [ok, TokenTree::Group(_), ..] if is_word(ok, "Ok") => false,
            [err, TokenTree::Group(error), ..] if is_word(err, "Err") => {
                !matches!(&Vec::from_iter(error.stream())[..], [.., into, _] if is_word(into, "into"))
            }
            _ => true,
        },
        [TokenTree::Ident(name), bang, TokenTree::Group(_), ..] if is_mark(bang, '!') => {
            name != "if" && !PLAIN_MACROS.split_whitespace().any(|plain| name == plain)
        }
        _ => false,
    })
}
