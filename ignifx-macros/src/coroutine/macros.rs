//! Macro calls in a body. The arguments of the standard ones are code like any other; those of the
//! rest are scanned for names.

use proc_macro2::{Ident, Literal, Spacing, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Attribute, Expr, Lifetime, LitStr, Macro, Token};

use super::bindings::Use;
use super::definitions::{self, Rules};
use super::errors::ErrorKind;
use super::format_strings::captured_names;
use super::lowering::Lowering;
use super::placeholders::Placeholder;
use super::syntax;
use super::temporaries::Hint;
use crate::syntax::regroup;

#[derive(Clone, Copy, PartialEq)]
enum Known {
    /// Takes its arguments by value.
    Collects,
    /// Borrows its arguments.
    Formats,
    /// Formats and does not return.
    Panics,
    /// Evaluates this many arguments for sure, and formats with the rest if it fails.
    Asserts(usize),
    /// Matches against its first argument, whose temporaries outlive it.
    Matches,
    /// Not parsed, but declares nothing, keeps no temporary and does not jump.
    Harmless,
    /// Like `Harmless`, with format strings among its arguments.
    Logs,
    /// Evaluates nothing.
    Quotes,
}

pub const HIDES_A_YIELD: &str = "a coroutine cannot see a `yield` inside another macro; write the macro \
                                 as a coroutine of its own, and yield that: `yield Self::name(…);`";

/// What a macro of this name does, if it is the usual one. A game may have its own, so whatever
/// could make a coroutine differ from Rust is also checked.
fn known(name: &str) -> Option<Known> {
    Some(match name {
        "vec" | "dbg" => Known::Collects,
        "format" | "format_args" | "print" | "println" | "eprint" | "eprintln" | "write"
        | "writeln" => Known::Formats,
        "panic" | "unreachable" | "todo" | "unimplemented" => Known::Panics,
        "assert" => Known::Asserts(1),
        "assert_eq" | "assert_ne" => Known::Asserts(2),
        "debug_assert" | "debug_assert_eq" | "debug_assert_ne" => Known::Asserts(0),
        "matches" => Known::Matches,
        "coroutine" => Known::Harmless,
        "trace" | "debug" | "info" | "warn" | "error" => Known::Logs,
        "stringify" | "concat" | "cfg" | "env" | "include_str" => Known::Quotes,
        "line" | "file" => Known::Quotes,
        _ => return None,
    })
}

/// What `call` is known to do, given the rules that the game has for it.
fn kind_of(call: &Macro, rules: Option<&Rules>) -> Option<Known> {
    match (known(&syntax::last_name(&call.path))?, rules) {
        (Known::Quotes, _) if call.path.is_ident("line") || call.path.is_ident("file") => {
            call.tokens.is_empty().then_some(Known::Quotes)
        }
        (kind, None) => Some(kind),
        (kind @ (Known::Formats | Known::Logs | Known::Asserts(_)), Some(rules)) => {
            (!rules.mention(&["break", "continue"])).then_some(kind)
        }
        _ => None,
    }
}

/// Puts a macro of the runtime around `call`.
fn wrap(call: &mut Macro, name: TokenStream, tokens: TokenStream) {
    (call.path, call.tokens) = (syn::parse_quote!(__ignifx::#name), tokens);
}

impl Lowering<'_> {
    /// The code for a macro call that is a statement, with a yield still to come in its block. A
    /// variable that it declared would have no slot.
    pub fn macro_statement(&mut self, attrs: &[Attribute], call: &Macro) -> TokenStream {
        let is_standard = |name: &str| {
            let name = format_ident!("{name}", span = call.path.span());
            let call = Macro { path: name.into(), ..call.clone() };
            kind_of(&call, None).is_some() && Rules::of(&call).is_none()
        };
        match Rules::of(call) {
            Some(rules) if rules.declare_nothing(call, is_standard) => {
                return quote!(#(#attrs)* #call;);
            }
            Some(rules) if rules.always_declare() => {
                let message = "this macro declares a variable, which cannot be kept across a yield; \
                               write the `let` here, or put the call in a block that does not yield";
                self.refuse(ErrorKind::HIDDEN, call, message);
            }
            _ => {}
        }
        // As an expression it cannot declare one.
        quote!(#(#attrs)* #[allow(semicolon_in_expressions_from_macros)] let () = { (#call); };)
    }

    pub fn macro_call(&mut self, call: &mut Macro) {
        let rules = Rules::of(call);
        let kind = kind_of(call, rules.as_ref());
        if kind.is_none() && definitions::hides_a_yield(call) {
            // Every call has the same cause.
            if !self.errors.iter().any(|error| ErrorKind::HIDDEN_YIELD.is_among(error)) {
                self.refuse(ErrorKind::HIDDEN_YIELD, &*call, HIDES_A_YIELD);
            }
            return;
        }
        let is_nested = syntax::last_name(&call.path) == "coroutine";
        if !is_nested
            && let Some(word) = syntax::find_ident(call.tokens.clone(), |word| word == "yield")
        {
            let message = "`yield` cannot be used inside a macro call; \
                           yield first, `let value = yield …;`, and pass `value`";
            return self.refuse(ErrorKind::MISPLACED_YIELD, word, message);
        }
        match kind {
            // If it does evaluate a variable, it has to find that, or else an error.
            Some(Known::Quotes) => syntax::for_each_ident(call.tokens.clone(), &mut |name| {
                let local = self.local_named(name);
                self.arms[self.arm].touched.extend(local);
            }),
            Some(Known::Harmless | Known::Logs) | None => self.opaque_call(call, kind),
            Some(Known::Matches) => self.matches_call(call),
            Some(kind) => {
                if self.standard_call(call, kind).is_err() {
                    self.opaque_call(call, Some(Known::Logs));
                }
            }
        }
        if kind == Some(Known::Panics) {
            let tokens = call.to_token_stream();
            wrap(call, quote!(diverging), tokens);
            self.diverge();
        } else if syntax::last_name(&call.path) == "dbg" && kind.is_some() {
            self.confirm_move(call);
        }
    }

    /// Has the compiler confirm that `call`, if its argument is a local, takes that.
    fn confirm_move(&mut self, call: &mut Macro) {
        let local = call.parse_body().ok().and_then(|name| self.local_named(&name));
        if let Some(local) = local.filter(|_| self.captures.is_none() && !self.uncertain) {
            let (node, at) = (self.node, syntax::ends(&call));
            let consumed = Placeholder::Consumed { node, local, hint: Hint::Nothing, at };
            let tokens = self.placeholder(consumed, call.to_token_stream());
            wrap(call, quote!(expression), tokens);
        }
    }

    fn matches_call(&mut self, call: &mut Macro) {
        let parts = |input: ParseStream| Ok((input.parse::<Expr>()?, input.parse()?));
        let Ok((mut value, pattern)) = call.parse_body_with(parts) else {
            return self.opaque_call(call, None);
        };
        self.scrutinee(&mut value);
        let pattern = self.scan(pattern, false);
        call.tokens = quote!(#value #pattern);
    }

    fn standard_call(&mut self, call: &mut Macro, kind: Known) -> syn::Result<()> {
        let repeated = |input: ParseStream| {
            Ok((input.parse::<Expr>()?, input.parse::<Token![;]>()?, input.parse::<Expr>()?))
        };
        if let Ok((mut item, semicolon, mut count)) = call.parse_body_with(repeated) {
            self.value(&mut item);
            self.value(&mut count);
            call.tokens = quote!(#item #semicolon #count);
            return Ok(());
        }
        let mut arguments =
            call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated)?;
        let format = match (kind, syntax::last_name(&call.path).as_str()) {
            (Known::Collects, _) => usize::MAX,
            (_, "write" | "writeln" | "assert" | "debug_assert") => 1,
            (Known::Asserts(_), _) => 2,
            _ => 0,
        };
        let named: Vec<String> = arguments.iter().filter_map(argument_name).collect();
        // An `assert!` without a message quotes its condition, in which `self` is to be renamed.
        let quoted = (matches!(kind, Known::Asserts(_)) && format == 1 && arguments.len() == 1)
            .then(|| arguments[0].to_token_stream())
            .filter(|condition| syntax::mentions(condition.clone(), "self"));
        for (position, argument) in arguments.iter_mut().enumerate() {
            if let (true, Expr::Lit(text)) = (position == format, syntax::bare_expr(argument)) {
                // Without the invisible group of a `$text:literal`.
                *argument = Expr::Lit(text.clone());
            }
            let is_optional = matches!(kind, Known::Asserts(sure) if position >= sure);
            self.conditionally(is_optional, |this| match argument {
                _ if kind == Known::Collects => this.value(argument),
                Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(text), .. }) if position == format => {
                    *text = this.format_string(text, &named, true);
                }
                Expr::Assign(named) if position > format => this.place(&mut named.right, Use::Read),
                _ => this.place(argument, if position < format { Use::Touch } else { Use::Read }),
            });
        }
        if let Some(condition) = quoted {
            let message = quote!("assertion failed: {}", ::core::stringify!(#condition));
            arguments.push(Expr::Verbatim(message));
        }
        call.tokens = arguments.into_token_stream();
        Ok(())
    }

    fn opaque_call(&mut self, call: &mut Macro, kind: Option<Known>) {
        call.tokens = self.scan(call.tokens.clone(), kind == Some(Known::Logs));
        if kind.is_some() {
            return;
        }
        if self.checks_temporaries {
            let message = "this macro may leave temporaries, which cannot be kept across a yield; \
                           bind its value first: `let value = …;`";
            self.refuse(ErrorKind::TEMPORARY, &*call, message);
        }
        let is_jump = |word: &Ident| word == "break" || word == "continue";
        let leaves_lowered = |word: &Ident| {
            let label = Lifetime { apostrophe: word.span(), ident: word.clone() };
            let target = self.target((!is_jump(word)).then_some(&label));
            target.is_some_and(|target| target.destination.is_some())
        };
        if let Some(jump) = syntax::find_ident(call.tokens.clone(), is_jump)
            && syntax::find_ident(call.tokens.clone(), leaves_lowered).is_some()
        {
            let message = "a macro cannot leave a loop that yields; \
                           have it give a value, and `break` or `continue` outside it";
            self.refuse(ErrorKind::HIDDEN, jump, message);
        }
        // It may hide a jump out of the nearest loop. If that loop yields, rustc refuses the jump.
        if let Some(target) = self.target(None).filter(|target| target.destination.is_none()) {
            for join in target.head.into_iter().chain([target.end]) {
                self.bare_edge(join, syntax::ends(&call));
            }
        }
    }

    /// Notes every name that could be a local, and renames `self`.
    pub fn scan(&mut self, tokens: TokenStream, has_format_strings: bool) -> TokenStream {
        let mut tokens: Vec<TokenTree> = tokens.into_iter().collect();
        let punct = |token: Option<&TokenTree>| match token {
            Some(TokenTree::Punct(punct)) => Some((punct.as_char(), punct.spacing())),
            _ => None,
        };
        for position in 0..tokens.len() {
            let behind = |count| punct(position.checked_sub(count).and_then(|at| tokens.get(at)));
            let is_member = matches!(behind(1), Some(('.' | '$' | '\'', _)))
                && behind(2) != Some(('.', Spacing::Joint));
            let is_module = punct(tokens.get(position + 1)) == Some((':', Spacing::Joint));
            match &mut tokens[position] {
                TokenTree::Ident(_) if is_member || is_module => {}
                TokenTree::Ident(name) => match self.written_out(name) {
                    Some(closure) => closure.into_iter().for_each(|group| tokens[position] = group),
                    None => self.mention(name, Use::Part),
                },
                TokenTree::Group(group) => {
                    *group = regroup(group, self.scan(group.stream(), has_format_strings));
                }
                TokenTree::Literal(literal) => {
                    if let syn::Lit::Str(text) = syn::Lit::new(literal.clone()) {
                        *literal = self.format_string(&text, &[], has_format_strings).token();
                    }
                }
                TokenTree::Punct(_) => {}
            }
        }
        tokens.into_iter().collect()
    }

    fn mention(&mut self, name: &mut Ident, how: Use) {
        self.note_name(name, how);
        if name == "self" && self.is_variable(name) {
            *name = syntax::renamed_self(name.span());
        }
    }

    /// Notes the variables that a format string captures. If it surely is one, renames `self` in it.
    fn format_string(&mut self, literal: &LitStr, named: &[String], is_sure: bool) -> LitStr {
        let text = literal.value();
        let mut renamed = text.clone();
        for (place, mut name) in captured_names(&text, literal.span()).into_iter().rev() {
            if !named.iter().any(|named| name == named) {
                self.mention(&mut name, if is_sure { Use::Read } else { Use::Part });
                renamed.replace_range(place, &name.to_string());
            }
        }
        if !is_sure || renamed == text {
            return literal.clone();
        }
        let mut token = Literal::string(&renamed);
        token.set_span(literal.span());
        syn::parse_quote!(#token)
    }
}

fn argument_name(argument: &Expr) -> Option<String> {
    let Expr::Assign(assign) = argument else { return None };
    syntax::name(&assign.left).map(syntax::plain)
}
