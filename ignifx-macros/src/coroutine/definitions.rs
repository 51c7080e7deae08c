//! What a `macro_rules!` does, going by its source.
//!
//! A macro is not given the expansions of others. Without the definition, the compiler refuses the
//! same mistakes in its own words, and a call has to be a single expression.

use std::fs;
use std::path::PathBuf;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::Macro;

use crate::syntax::{is_mark, is_word};

/// The right-hand sides of a macro's rules.
pub struct Rules(Vec<Vec<TokenTree>>);

impl Rules {
    /// Those of the last definition above `call` whose block, going by indentation, is still open.
    pub fn of(call: &Macro) -> Option<Self> {
        let (head, path, line) = locate(call)?;
        let source = fs::read_to_string(path).ok()?;
        let lines = source.contains(&head).then(|| source.split_inclusive('\n'))?;
        let above = Vec::from_iter(lines.take(line));
        let mut least = usize::MAX;
        let line = above.iter().rposition(|line| {
            let code = line.trim_start();
            let depth = if code.is_empty() { least } else { line.len() - code.len() };
            least = least.min(depth);
            depth == least && code.starts_with(&head)
        })?;
        Self::parse(&above[line..].concat().trim_start()[head.len()..])
    }

    fn parse(text: &str) -> Option<Self> {
        // Each rule is `matcher = > transcriber ;`.
        let transcribers = first_group(text)?.into_iter().skip(3).step_by(5);
        Some(Self(transcribers.map(|it| statements(&it)).collect())).filter(|it| !it.0.is_empty())
    }

    pub fn always_declare(&self) -> bool {
        self.0.iter().all(|rule| {
            rule.split(|token| is_mark(token, ';'))
                .any(|statement| statement.first().is_some_and(|first| is_word(first, "let")))
        })
    }

    pub fn mention(&self, words: &[&str]) -> bool {
        let tokens = self.0.iter().flatten().cloned().collect::<TokenStream>();
        crate::syntax::mentions(tokens, |ident| words.iter().any(|word| ident == word))
    }

    /// Whether `call` surely declares nothing. `is_standard` tells the macros that are known to.
    pub fn declare_nothing(&self, call: &Macro, is_standard: impl Fn(&str) -> bool) -> bool {
        const KEYWORDS: [&str; 11] = [
            "let", "const", "static", "fn", "struct", "enum", "union", "type", "trait", "mod",
            "use",
        ];
        let arguments =
            statements(&proc_macro2::Group::new(Delimiter::None, call.tokens.clone()).into());
        self.0.iter().chain([&arguments]).all(|tokens| {
            let is_other_macro = |call: &[TokenTree]| match call {
                [TokenTree::Ident(name), mark] if is_mark(mark, '!') => {
                    name != "if" && !is_standard(&name.to_string())
                }
                _ => false,
            };
            !tokens.iter().any(|token| KEYWORDS.iter().any(|keyword| is_word(token, keyword)))
                && !tokens.windows(2).any(is_other_macro)
        })
    }
}

/// How the definition of the macro would begin, and the file and line of `call`.
fn locate(call: &Macro) -> Option<(String, PathBuf, usize)> {
    let name = call.path.get_ident().filter(|_| proc_macro::is_available())?;
    let span = name.span().unwrap();
    Some((format!("macro_rules! {name} "), span.local_file()?, span.line()))
}

/// Whether a macro of this name always yields. No call of such a one could compile, so it need not
/// be in scope, and is also looked for in the files where a game would share it.
pub fn hides_a_yield(call: &Macro) -> bool {
    let Some((head, path, _)) = locate(call) else { return false };
    let folders = path.ancestors().skip(1).take(2);
    let shared =
        folders.flat_map(|it| ["macros.rs", "main.rs", "lib.rs"].map(|name| it.join(name)));
    let mut sources = shared.chain([path.clone()]).filter_map(|it| fs::read_to_string(it).ok());
    sources.any(|source| {
        let is_code =
            |at: usize| source[..at].rsplit('\n').next().is_some_and(|it| !it.contains(['/', '"']));
        let starts = source.match_indices(&head).map(|(at, _)| at).filter(|&at| is_code(at));
        let mut all = starts.filter_map(|at| Rules::parse(&source[at + head.len()..])).peekable();
        all.peek().is_some() && all.all(|rules| rules.0.iter().all(|rule| yields(rule)))
    })
}

/// The contents of the group that `text` starts with.
fn first_group(text: &str) -> Option<TokenStream> {
    let closed = |(end, _)| text[..=end].parse::<TokenStream>().ok();
    match text.match_indices(['}', ')', ']']).find_map(closed)?.into_iter().next()? {
        TokenTree::Group(group) => Some(group.stream()),
        _ => None,
    }
}

/// The tokens of a group that are outside any bracket, but for those of repetitions.
fn statements(group: &TokenTree) -> Vec<TokenTree> {
    let TokenTree::Group(group) = group else { return Vec::new() };
    let mut tokens = Vec::new();
    for token in group.stream() {
        match &token {
            TokenTree::Group(inner)
                if inner.delimiter() == Delimiter::None
                    || tokens.pop_if(|last| is_mark(last, '$')).is_some() =>
            {
                tokens.extend(statements(&token));
            }
            _ => tokens.push(token),
        }
    }
    tokens
}

/// Whether there is a `yield` that is not passed on to another macro, such as `coroutine!`.
fn yields(tokens: &[TokenTree]) -> bool {
    tokens.iter().enumerate().any(|(at, token)| match token {
        TokenTree::Group(_) => {
            !(at > 0 && is_mark(&tokens[at - 1], '!')) && yields(&statements(token))
        }
        _ => is_word(token, "yield"),
    })
}
