//! How C#, GDScript, JavaScript and `async` Rust spell a coroutine. Most of it does not parse, so this
//! reads tokens.

use proc_macro2::{TokenStream, TokenTree};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{Expr, Token, Type, parse_quote};

use super::errors;
use super::signature::{Declaration, Exit, Lent};
use super::syntax;
use crate::diagnostic::message;
use crate::syntax::{is_block, is_mark, is_word, show};

/// Unity's waits, and ours. `{}` stands for the arguments.
const UNITY_WAITS: [(&str, &str); 7] = [
    ("null", "yield;"),
    ("WaitForSeconds", "yield wait_seconds({});"),
    ("WaitForSecondsRealtime", "yield wait_seconds_realtime({});"),
    ("WaitForFixedUpdate", "yield wait_fixed_update();"),
    ("WaitForEndOfFrame", "yield;"),
    ("WaitUntil", "yield wait_until(|| ..);"),
    ("WaitWhile", "yield wait_while(|| ..);"),
];

/// Reports them, and corrects the signature so that callers raise no errors.
pub fn check(declaration: &mut Declaration) -> syn::Result<()> {
    let mut found = Vec::new();
    check_signature(declaration, &mut found);
    check_body(declaration.source.clone(), &mut found);
    errors::combine(found)
}

fn check_signature(declaration: &mut Declaration, found: &mut Vec<syn::Error>) {
    let output = show(&declaration.output);
    if matches!(output.as_str(), "IEnumerator" | "IEnumerable" | "Coroutine") {
        let what =
            format!("IGX-2228: a coroutine's return type is what it gives back, not `{output}`");
        let fix = format!("remove `-> {output}`");
        found.push(syn::Error::new_spanned(&declaration.output, message(what, fix)));
        (declaration.output, declaration.exit) = (parse_quote!(()), Exit::Unit);
    }
    let is_context = |ty: &Type| {
        matches!(syntax::bare_type(ty), Type::Path(_)) && syntax::type_name(ty) == "Ctx"
    };
    if let Some(at) = declaration.arguments.iter().position(|(_, it)| is_context(&it.ty)) {
        let (_, syn::PatType { pat, ty, .. }) = declaration.arguments.remove(at);
        let what = "IGX-2200: a coroutine is lent its context, and cannot own it";
        found.push(syn::Error::new_spanned(&ty, message(what, "write `&mut Ctx`")));
        declaration.context = Some(Lent { pattern: *pat, ty: parse_quote!(&mut #ty) });
    }
}

fn check_body(tokens: TokenStream, found: &mut Vec<syn::Error>) {
    let tokens = Vec::from_iter(tokens);
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        let (before, after) = (&tokens[..at], &tokens[at + 1..]);
        at += 1;
        let mistake = match token {
            // What is inside another macro is that macro's to read.
            TokenTree::Group(_) if matches!(before, [.., TokenTree::Ident(_), mark] if is_mark(mark, '!')) => {
                None
            }
            TokenTree::Group(group) => {
                check_body(group.stream(), found);
                None
            }
            _ if is_word(token, "async") => {
                at += after.iter().position(is_block).map_or(0, |block| block + 1);
                None
            }
            _ if is_word(token, "await") => Some((
                0,
                "a coroutine waits with `yield`, not `await`".to_owned(),
                "write `yield wait_seconds(1.0);`, and no `async` or `await`".to_owned(),
            )),
            _ if is_word(token, "yield") => after_yield(after),
            _ => None,
        };
        if let Some((length, what, fix)) = mistake {
            let words = TokenStream::from_iter(tokens[at - 1..at + length].iter().cloned());
            found.push(syn::Error::new_spanned(words, message(format!("IGX-2228: {what}"), fix)));
            // The rest of the statement is part of the same mistake.
            at +=
                after.iter().position(|it| is_mark(it, ';') || is_block(it)).unwrap_or(after.len());
        }
    }
}

/// If what follows a `yield` is foreign: how many of its tokens are, what is wrong, and the fix.
fn after_yield(operand: &[TokenTree]) -> Option<(usize, String, String)> {
    let is_name = |at: usize| matches!(operand.get(at), Some(TokenTree::Ident(_)));
    let is_at = |at: usize, word: &str| operand.get(at).is_some_and(|it| is_word(it, word));
    if is_at(0, "break") {
        let fix = "write `return;`, or `return Ok(());` if it returns a `Result`";
        return Some((1, "`yield break` does not end a coroutine here".into(), fix.into()));
    }
    let mut extra = usize::from(is_at(0, "return") || is_at(0, "from") && is_name(1));
    extra += usize::from(is_at(extra, "new") && is_name(extra + 1));
    let rest = &operand[extra..];
    let unity = UNITY_WAITS.iter().find(|(name, _)| is_at(extra, name));
    let (length, fix) = match (unity, rest) {
        (Some((_, ours)), _) => {
            (extra + 1, format!("write `{}`", ours.replace("{}", &seconds(rest))))
        }
        (None, [] | [TokenTree::Literal(_), ..]) if extra > 0 => {
            (extra, "write `yield;` to wait one frame, or `return ..;` to end".to_owned())
        }
        (None, _) if extra > 0 => {
            (extra, format!("remove `{}`", show(TokenStream::from_iter(operand[..extra].to_vec()))))
        }
        (None, [TokenTree::Ident(name), TokenTree::Group(arguments), ..]) => {
            return in_arguments(&name.to_string(), arguments.stream());
        }
        _ => return None,
    };
    let words = show(TokenStream::from_iter(operand[..length].to_vec()));
    Some((length, format!("`yield {words}` is another language's spelling"), fix))
}

/// The argument of a Unity wait, as Rust writes it.
fn seconds(wait: &[TokenTree]) -> String {
    let given = wait.iter().take_while(|it| !is_mark(it, ';')).find_map(|token| match token {
        TokenTree::Group(arguments) => Some(show(arguments.stream())),
        _ => None,
    });
    let given = given.unwrap_or_default();
    given.trim_end_matches('f').parse::<f64>().map_or(given, |number| format!("{number:?}"))
}

fn in_arguments(wait: &str, arguments: TokenStream) -> Option<(usize, String, String)> {
    let (what, fix) = match wait {
        "first_of" | "all_of" => {
            let members = Punctuated::<Expr, Token![,]>::parse_terminated.parse2(arguments).ok()?;
            (members.len() > 1).then_some(("takes one tuple of waits", "(a, b)"))?
        }
        "wait_until" | "wait_while" => {
            let is_arrow = matches!(&Vec::from_iter(arguments)[..], [TokenTree::Group(_), first, second, ..] if is_mark(first, '=') && is_mark(second, '>'));
            is_arrow.then_some(("takes a Rust closure", "|| .."))?
        }
        _ => return None,
    };
    Some((2, format!("`{wait}` {what}"), format!("write `{wait}({fix})`")))
}
