//! Methods that wait, as only a coroutine can, and are not inside `coroutine!`.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{ImplItem, parse_quote};

use super::block::{Block, Member, Method};
use super::table::Callback;
use crate::attribute::Role;
use crate::coroutine::is_wait;
use crate::diagnostic::Errors;
use crate::names::plain;
use crate::syntax::{Runtime, conditions, is_block, is_mark, is_word, mentions, regroup};

/// A `yield` or an `await` that nothing declares.
struct Suspension {
    keyword: Ident,
    is_in_closure: bool,
}

/// Gives the errors, each under its method's `#[cfg]`s.
pub(super) fn check_all(role: Role, block: &mut Block, runtime: &Runtime) -> TokenStream {
    let mut reported = TokenStream::new();
    for member in &mut block.members {
        let Member::Method(method) = member else { continue };
        let mut errors = Errors::default();
        let coroutine = check(role, method, runtime, &mut errors);
        reported.extend(errors.under(&conditions(&method.attrs)));
        if let Some(coroutine) = coroutine {
            *member = Member::Other(Box::new(coroutine));
        }
    }
    reported
}

/// Reports a method that waits, and empties it. If it was meant to be a coroutine, gives one to put
/// in its place, so that its callers raise no errors.
fn check(
    role: Role,
    method: &mut Method,
    runtime: &Runtime,
    errors: &mut Errors,
) -> Option<ImplItem> {
    let Suspension { keyword, is_in_closure } = find(method.body.stream())?;
    let is_async = method.sig.asyncness.is_some();
    // Another library may have a use for an `async fn`.
    let is_ours = |word: &Ident| word == "Ctx" || is_wait(word);
    if is_async && keyword == "await" && !mentions(&method.sig, is_ours) {
        mentions(&method.body, is_ours).then_some(())?;
    }

    let name = &method.sig.ident;
    let is_callback = Callback::named(&plain(name)).is_some_and(|it| it.is_for(role));
    let in_place = if keyword == "await" { ", with `yield wait` for `wait.await`" } else { "" };
    if is_in_closure {
        let what = format!("IGX-2227: a plain closure cannot `{keyword}`");
        let fix = format!("write it as `coroutine!(|this, cx| {{ .. }})`{in_place}");
        errors.report(&keyword, what, fix);
    } else if !is_callback {
        let what = format!("IGX-2227: `{name}` waits, so it has to be a coroutine");
        let plain = if is_async { " and no `async`" } else { "" };
        let fix = format!(
            "put the whole function inside `coroutine!( fn {name}(..) {{ .. }} );`{in_place}{plain}"
        );
        errors.report(name, what, fix);
    } else if !is_async {
        // An `async` callback has an error of its own.
        let what = format!("IGX-2227: `{name}` is a callback, and a callback cannot `{keyword}`");
        let fix = format!(
            "move the part that waits to `coroutine!( fn run(&mut self, cx: &mut Ctx) {{ .. }} );`{in_place}, and call `self.start_coroutine(cx, Self::run());` here"
        );
        errors.report(&keyword, what, fix);
    }

    method.body = regroup(&method.body, quote!(::core::unreachable!()));
    method.attrs.retain(|attr| !attr.path().is_ident("coroutine"));
    method.attrs.push(parse_quote!(#[allow(unused)]));
    if is_callback || is_in_closure {
        return None;
    }
    method.sig.asyncness = None;
    let Method { attrs, vis, sig, body } = method;
    let krate = runtime.0.as_ref().map_or_else(|| quote!(::ignifx), ToTokens::to_token_stream);
    let cfgs = conditions(attrs);
    syn::parse2(quote!(#cfgs #krate::coroutine!(#(#attrs)* #vis #sig #body);)).ok()
}

fn find(tokens: TokenStream) -> Option<Suspension> {
    let tokens = Vec::from_iter(tokens);
    let mut is_async = false;
    for (at, token) in tokens.iter().enumerate() {
        match (token, &tokens[..at]) {
            (TokenTree::Ident(word), _) => match word.to_string().as_str() {
                "async" => is_async = true,
                "yield" | "await" if !is_async => {
                    return Some(Suspension { keyword: word.clone(), is_in_closure: false });
                }
                _ => {}
            },
            (TokenTree::Group(_), _) if is_async => is_async = !is_block(token),
            // A macro may make a coroutine of what it is given, but `coroutine!` makes none of a block.
            (TokenTree::Group(group), [.., TokenTree::Ident(name), mark])
                if is_mark(mark, '!') && !(name == "coroutine" && is_bare_body(group.stream())) => {
            }
            (TokenTree::Group(group), before) => {
                if let Some(mut found) = find(group.stream()) {
                    found.is_in_closure |= before.last().is_some_and(|last| is_mark(last, '|'));
                    return Some(found);
                }
            }
            _ => {}
        }
    }
    None
}

fn is_bare_body(tokens: TokenStream) -> bool {
    tokens.into_iter().next().is_some_and(|first| is_block(&first) || is_word(&first, "yield"))
}
