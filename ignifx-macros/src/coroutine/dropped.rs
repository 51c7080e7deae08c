//! Statements that make a wait, a tween or a coroutine and drop it, so that it never runs.
//!
//! These are the forms that syntax is sure of. `#[must_use]` warns of the others.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::ToTokens;

use crate::diagnostic::Errors;
use crate::syntax::{is_mark, is_word, regroup};

const WAITS: [&str; 8] = [
    "wait_seconds",
    "wait_seconds_realtime",
    "wait_next_frame",
    "wait_fixed_update",
    "wait_until",
    "wait_while",
    "first_of",
    "all_of",
];

/// The methods that give back a tween, a sequence or a coroutine, still to be started.
const SETTINGS: [&str; 15] = [
    "starting_at",
    "relative",
    "on",
    "ease",
    "ease_with",
    "delay",
    "loops",
    "forever",
    "yoyo",
    "update_when_paused",
    "on_complete",
    "then",
    "boxed",
    "even_when_disabled",
    "even_when_paused",
];

/// Whether `name` is that of a function or a macro that makes a wait.
pub fn is_wait(name: &Ident) -> bool {
    name == "tween" || WAITS.iter().any(|wait| name == wait)
}

/// The functions that `tokens`, the input of a `coroutine!`, declare.
pub fn declared_names(tokens: TokenStream) -> Vec<Ident> {
    let tokens = Vec::from_iter(tokens);
    let name = |pair: &[TokenTree]| match pair {
        [keyword, TokenTree::Ident(name)] if is_word(keyword, "fn") => Some(name.clone()),
        _ => None,
    };
    tokens.windows(2).filter_map(name).collect()
}

#[derive(Clone, Copy)]
enum Made {
    Wait,
    Tween,
    Coroutine,
}

#[derive(Clone, Copy)]
pub struct Dropped<'a> {
    /// The coroutines of `Self`, as far as they are known.
    pub coroutines: &'a [Ident],
    pub can_yield: bool,
}

impl Dropped<'_> {
    /// `tokens` with an error in place of each such statement, if there is any.
    pub fn refuse(self, tokens: TokenStream) -> Option<TokenStream> {
        self.refuse_within(tokens, Delimiter::Brace)
    }

    fn refuse_within(self, tokens: TokenStream, around: Delimiter) -> Option<TokenStream> {
        let mut tokens = Vec::from_iter(tokens);
        let (mut has_changed, mut start, mut at) = (false, 0, 0);
        while at < tokens.len() {
            if let TokenTree::Group(group) = &tokens[at] {
                if group.delimiter() == Delimiter::Brace {
                    start = at + 1;
                }
                let is_nested = matches!(&tokens[..at], [.., name, mark] if is_mark(mark, '!') && is_word(name, "coroutine"));
                let inner = Self { can_yield: self.can_yield || is_nested, ..self };
                if let Some(contents) = inner.refuse_within(group.stream(), group.delimiter()) {
                    (tokens[at], has_changed) = (regroup(group, contents).into(), true);
                }
            } else if around == Delimiter::Brace && is_mark(&tokens[at], ';') {
                if let Some(made) = self.made_by(&tokens[start..at]) {
                    let error = Vec::from_iter(self.error(made, &tokens[start..at]));
                    let end = start + error.len();
                    tokens.splice(start..at, error);
                    (at, has_changed) = (end, true);
                }
                start = at + 1;
            }
            at += 1;
        }
        has_changed.then(|| tokens.into_iter().collect())
    }

    fn made_by(self, statement: &[TokenTree]) -> Option<Made> {
        use TokenTree::{Group, Ident};
        let is_own = |name| self.coroutines.contains(name);
        let (made, settings) = match statement {
            [Ident(name), Group(_), rest @ ..] if is_wait(name) => (Made::Wait, rest),
            [Ident(name), mark, Group(_), rest @ ..] if is_mark(mark, '!') => {
                match name.to_string().as_str() {
                    "tween" => (Made::Tween, rest),
                    "coroutine" if !declares(&statement[2]) => (Made::Coroutine, rest),
                    _ => return None,
                }
            }
            [this, _, Ident(name), Group(_), rest @ ..]
                if is_word(this, "self") && is_own(name) =>
            {
                (Made::Coroutine, rest)
            }
            [Ident(ty), _, colon, Ident(name), Group(_), rest @ ..] if is_mark(colon, ':') => {
                match (ty.to_string().as_str(), name.to_string().as_str()) {
                    ("Self", _) if is_own(name) => (Made::Coroutine, rest),
                    ("Tween", "setter") | ("Sequence", "default" | "from") => (Made::Tween, rest),
                    _ => return None,
                }
            }
            _ => return None,
        };
        let is_setting = |call: &[TokenTree]| matches!(call, [dot, Ident(name), Group(_)] if is_mark(dot, '.') && SETTINGS.iter().any(|it| name == it));
        settings.chunks(3).all(is_setting).then_some(made)
    }

    fn error(self, made: Made, statement: &[TokenTree]) -> TokenStream {
        let what = match made {
            Made::Wait => "IGX-2226: this wait is made and dropped, so nothing waits",
            Made::Tween => "IGX-2226: this tween is made and dropped, so it never plays",
            Made::Coroutine => "IGX-2226: this coroutine is made and dropped, so it never runs",
        };
        let fix = match (made, self.can_yield) {
            (Made::Wait, true) => "put `yield` in front of it",
            (Made::Wait, false) => {
                "only a coroutine can wait: `yield` it in a `coroutine!`, and start that with `self.start_coroutine(cx, ..)`"
            }
            (Made::Tween, true) => {
                "put `yield` in front of it, or play it without waiting: `cx.tween(..)?;`"
            }
            (Made::Tween, false) => "play it: `cx.tween(..)?;`",
            (Made::Coroutine, true) => {
                "put `yield` in front of it, or run it alongside: `self.start_coroutine(cx, ..);`"
            }
            (Made::Coroutine, false) => "start it: `self.start_coroutine(cx, ..);`",
        };
        let mut errors = Errors::default();
        errors.report(TokenStream::from_iter(statement.iter().cloned()), what, fix);
        errors.into_token_stream()
    }
}

/// Whether the input of a `coroutine!` is an item.
fn declares(input: &TokenTree) -> bool {
    matches!(input, TokenTree::Group(input) if !declared_names(input.stream()).is_empty())
}
