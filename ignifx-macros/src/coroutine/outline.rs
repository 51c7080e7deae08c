//! The outline of a body: its statements and their nesting as hashes, which a save holds so that a
//! later build can find the counterpart of a yield. `docs/save-files.md` has the format.
//!
//! Saves hold these hashes, so neither they nor what they are fed may change.

use std::collections::BTreeSet;
use std::fmt::Write;

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Pat, Stmt};

use super::control::is_control;
use super::description::Hash;
use super::signature::Declaration;
use super::{patterns, syntax, waits};
use crate::syntax::is_mark;

/// Functions and methods that change nothing, so that a `let` which calls only these is no effect.
const READERS: &str = "abs as_ref as_str clamp clone cloned copied distance entity every expect \
    find first format from get is_empty iter last len length max min new normalize position \
    rotation single single_entity splat time to_owned to_string transform unwrap unwrap_or vec \
    world_position Some";

#[derive(Clone, Copy)]
enum Kind {
    Block = b'k' as isize,
    /// A statement that may change something.
    Effect = b's' as isize,
    Passive = b'p' as isize,
    /// A yield that may change something, as a sub-coroutine does.
    Action = b'y' as isize,
    Wait = b'w' as isize,
    Checkpoint = b'c' as isize,
    Choice = b'i' as isize,
    Branch = b'b' as isize,
    Loop = b'l' as isize,
    For = b'f' as isize,
}

struct Writer {
    text: String,
    depth: usize,
    variables: BTreeSet<String>,
}

pub fn write(declaration: &Declaration, body: &Block) -> String {
    let lent = declaration.script.iter().chain(&declaration.context).map(|it| &it.pattern);
    let arguments = declaration.arguments.iter().map(|(_, argument)| &*argument.pat);
    let siblings = declaration.siblings.iter().map(|sibling| &sibling.pattern);
    let mut variables = Variables::default();
    lent.chain(siblings).chain(arguments).for_each(|pattern| variables.visit_pat(pattern));
    variables.visit_block(body);
    let mut writer = Writer { text: String::new(), depth: 0, variables: variables.0 };
    let names = declaration.arguments.iter().map(|(name, _)| name.clone()).collect();
    writer.around(Kind::Block, quote!(), names, |writer| writer.block(body.clone()));
    writer.text
}

#[derive(Default)]
struct Variables(BTreeSet<String>);

impl Visit<'_> for Variables {
    fn visit_pat(&mut self, pattern: &Pat) {
        self.0.extend(bound_by(pattern).iter().map(syntax::plain));
    }
}

fn bound_by(pattern: &Pat) -> Vec<Ident> {
    patterns::bindings(pattern).iter().map(|binding| binding.ident.clone()).collect()
}

impl Writer {
    fn node(&mut self, kind: Kind, tokens: TokenStream, names: &[Ident]) {
        let mut hashes = Hashes::new(&self.variables);
        hashes.add(tokens);
        let [text, unnamed, shape] = hashes.levels.map(Hash::folded);
        let (depth, kind, sketch) = (self.depth, char::from(kind as u8), sketch(&hashes.strings));
        _ = write!(self.text, "{depth} {kind} {text:x} {unnamed:x} {shape:x} {sketch:x}");
        self.text.extend(names.iter().map(|name| format!(" {}", syntax::plain(name))));
        self.text.push('\n');
    }

    fn around(
        &mut self,
        kind: Kind,
        head: TokenStream,
        names: Vec<Ident>,
        inside: impl FnOnce(&mut Self),
    ) {
        self.node(kind, head, &names);
        self.depth += 1;
        inside(self);
        self.depth -= 1;
    }

    fn block(&mut self, block: Block) {
        for statement in block.stmts {
            match statement {
                Stmt::Local(local) => self.variable(local),
                Stmt::Expr(expr, _) => self.statement(expr),
                Stmt::Macro(call) => self.node(Kind::Effect, call.mac.into_token_stream(), &[]),
                Stmt::Item(_) => {}
            }
        }
    }

    fn variable(&mut self, local: syn::Local) {
        let (pattern, mut value) = (&local.pat, None);
        if let Some(mut init) = local.init {
            self.visit_expr_mut(&mut init.expr);
            if let Some((_, otherwise)) = init.diverge {
                self.around(Kind::Branch, quote!(let else), Vec::new(), |it| it.body(*otherwise));
            }
            value = Some(init.expr);
        }
        let kind = value.as_deref().map_or(Kind::Passive, kind_of);
        self.node(kind, quote!(let #pattern = #value), &bound_by(pattern));
    }

    /// The statements of a branch.
    fn body(&mut self, body: Expr) {
        match body {
            Expr::Block(block) if block.label.is_none() => self.block(block.block),
            other => self.statement(other),
        }
    }

    fn statement(&mut self, expr: Expr) {
        match expr {
            Expr::Paren(syn::ExprParen { expr, .. }) | Expr::Group(syn::ExprGroup { expr, .. }) => {
                self.statement(*expr);
            }
            Expr::Block(it) => {
                self.around(Kind::Block, quote!(), Vec::new(), |w| w.block(it.block))
            }
            Expr::If(mut choice) => {
                let names = self.condition(&mut choice.cond);
                let test = &choice.cond;
                self.around(Kind::Choice, quote!(if #test), Vec::new(), |this| {
                    let then = |this: &mut Self| this.block(choice.then_branch);
                    this.around(Kind::Branch, quote!(#test), names, then);
                    if let Some((_, otherwise)) = choice.else_branch {
                        let otherwise = |this: &mut Self| this.body(*otherwise);
                        this.around(Kind::Branch, quote!(else #test), Vec::new(), otherwise);
                    }
                });
            }
            Expr::Match(mut choice) => {
                self.visit_expr_mut(&mut choice.expr);
                let value = &choice.expr;
                self.around(Kind::Choice, quote!(match #value), Vec::new(), |this| {
                    for syn::Arm { pat, body, .. } in choice.arms {
                        this.around(Kind::Branch, quote!(#pat), bound_by(&pat), |w| w.body(*body));
                    }
                });
            }
            Expr::Loop(it) => self.around(Kind::Loop, quote!(), Vec::new(), |w| w.block(it.body)),
            Expr::While(mut it) => {
                let names = self.condition(&mut it.cond);
                self.around(Kind::Loop, it.cond.to_token_stream(), names, |w| w.block(it.body));
            }
            Expr::ForLoop(syn::ExprForLoop { pat, mut expr, body, .. }) => {
                self.visit_expr_mut(&mut expr);
                self.around(Kind::For, quote!(#pat in #expr), bound_by(&pat), |w| w.block(body));
            }
            mut other => {
                let is_yield = matches!(other, Expr::Yield(_));
                self.visit_expr_mut(&mut other);
                if !is_yield {
                    self.node(kind_of(&other), other.into_token_stream(), &[]);
                }
            }
        }
    }

    /// Writes the yields of a condition, and gives the variables that it binds.
    fn condition(&mut self, condition: &mut Expr) -> Vec<Ident> {
        self.visit_expr_mut(condition);
        let patterns = syntax::links(condition).into_iter().filter_map(|link| match link {
            Expr::Let(test) => Some(bound_by(&test.pat)),
            _ => None,
        });
        patterns.flatten().collect()
    }
}

/// Writes the parts of an expression that yield, in the order they run, and takes them out of it.
impl VisitMut for Writer {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Closure(_) | Expr::Async(_) | Expr::Const(_) => {}
            Expr::Yield(syn::ExprYield { expr: wait, .. }) => {
                wait.iter_mut().for_each(|wait| self.visit_expr_mut(wait));
                let kind = wait.as_deref().map_or(Kind::Wait, kind_of_wait);
                self.node(kind, quote!(yield #wait), &[]);
                *expr = Expr::Verbatim(quote!(yield));
            }
            Expr::Binary(_) | Expr::Paren(_) | Expr::Group(_) => {
                visit_mut::visit_expr_mut(self, expr)
            }
            _ if is_control(expr) => self.statement(syntax::take(expr)),
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }
}

fn kind_of_wait(wait: &Expr) -> Kind {
    let all_wait = |members: &syn::punctuated::Punctuated<Expr, _>| {
        members.iter().all(|member| matches!(kind_of_wait(member), Kind::Wait))
    };
    let only_waits = match syntax::bare_expr(wait) {
        Expr::Call(call) => match syntax::callee(call).as_str() {
            _ if waits::checkpoint_name(wait).is_some() => return Kind::Checkpoint,
            "first_of" | "all_of" => all_wait(&call.args),
            name => matches!(
                name.strip_prefix("wait_"),
                Some(
                    "seconds"
                        | "seconds_realtime"
                        | "next_frame"
                        | "fixed_update"
                        | "until"
                        | "while"
                )
            ),
        },
        Expr::Tuple(syn::ExprTuple { elems, .. }) | Expr::Array(syn::ExprArray { elems, .. }) => {
            all_wait(elems)
        }
        Expr::MethodCall(call) => call.method == "tick" || call.method == "next",
        _ => false,
    };
    if only_waits { Kind::Wait } else { Kind::Action }
}

fn kind_of(expr: &Expr) -> Kind {
    struct Effects(bool);
    impl Visit<'_> for Effects {
        fn visit_expr(&mut self, expr: &Expr) {
            let writes = |name: String| !READERS.split(' ').any(|reader| reader == name);
            self.0 |= match expr {
                Expr::Call(call) => writes(syntax::callee(call)),
                Expr::MethodCall(call) => writes(call.method.to_string()),
                Expr::Macro(call) => {
                    let arguments = &call.mac.tokens;
                    let arguments = syn::parse2(quote!([#arguments])).ok();
                    writes(syntax::last_name(&call.mac.path))
                        || arguments.is_some_and(|it| matches!(kind_of(&it), Kind::Effect))
                }
                Expr::Binary(binary) => syntax::is_compound_assignment(&binary.op),
                Expr::Closure(_) => return,
                Expr::Assign(assign) => !matches!(*assign.left, Expr::Infer(_)),
                _ => false,
            };
            visit::visit_expr(self, expr);
        }
    }
    let mut effects = Effects(false);
    effects.visit_expr(expr);
    if effects.0 { Kind::Effect } else { Kind::Passive }
}

struct Hashes<'a> {
    variables: &'a BTreeSet<String>,
    /// As written, without the names of variables, and without literals too.
    levels: [Hash; 3],
    /// The contents of its string literals.
    strings: String,
    follows_literal: bool,
}

impl<'a> Hashes<'a> {
    fn new(variables: &'a BTreeSet<String>) -> Self {
        Self { variables, levels: [Hash::NEW; 3], strings: String::new(), follows_literal: false }
    }

    fn feed(&mut self, texts: [&str; 3], is_literal: bool) {
        // A table that has grown has the same shape.
        let levels = if is_literal && self.follows_literal { 2 } else { 3 };
        self.levels.iter_mut().zip(texts).take(levels).for_each(|(hash, it)| *hash = hash.text(it));
        self.follows_literal = is_literal;
    }

    /// Ignores commas and braces, which rustfmt may add or remove.
    fn add(&mut self, tokens: TokenStream) {
        // After one dot a name is a member, and after two the end of a range.
        let mut dots = 0;
        for token in tokens {
            match &token {
                TokenTree::Group(it)
                    if matches!(it.delimiter(), Delimiter::None | Delimiter::Brace) =>
                {
                    self.add(it.stream());
                }
                TokenTree::Group(group) => {
                    self.feed(["("; 3], false);
                    self.add(group.stream());
                    self.feed([")"; 3], false);
                }
                TokenTree::Punct(punct) if punct.as_char() == ',' => {}
                TokenTree::Ident(name)
                    if dots != 1 && self.variables.contains(&syntax::plain(name)) =>
                {
                    self.feed([&syntax::plain(name), "_", "_"], false);
                }
                TokenTree::Literal(literal) => {
                    let text = literal.to_string();
                    let unnamed = self.without_captures(&text);
                    if text.contains('"') {
                        self.strings += &unnamed;
                    }
                    self.feed([&text, &unnamed, "0"], true);
                }
                other => self.feed([other.to_string().as_str(); 3], false),
            }
            dots = if is_mark(&token, '.') { dots + 1 } else { 0 };
        }
    }

    /// A format string without the variables that it names.
    fn without_captures(&self, literal: &str) -> String {
        let pieces = literal.split('{').map(|piece| {
            let name = &piece[..piece.find(['}', ':']).unwrap_or(0)];
            if self.variables.contains(name) { &piece[name.len()..] } else { piece }
        });
        Vec::from_iter(pieces).join("{")
    }
}

/// A MinHash of the text's trigrams, in sixteen lanes of four bits. Texts that differ by a typo
/// agree in most lanes.
fn sketch(text: &str) -> u64 {
    let letters = Vec::from_iter(text.to_lowercase().chars().map(u64::from));
    let trigrams = Vec::from_iter(letters.windows(3).map(|it| it[0] << 42 | it[1] << 21 | it[2]));
    (1..=16).fold(0, |lanes, lane: u64| {
        let mix = |value: u64| (value ^ value >> 31).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let least = trigrams.iter().map(|&trigram| mix(mix(trigram ^ mix(lane)))).min();
        lanes << 4 | least.map_or(0, |least| least >> 20 & 15)
    })
}
