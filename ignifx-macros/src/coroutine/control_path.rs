//! The branches and loops that lead to a yield. Their hash lets a load tell whether a saved
//! coroutine was suspended at the same yield of the same code.
//!
//! Tuning a number, as in `for _ in 0..3`, must not invalidate saves. So each step is kept twice:
//! as written, and normalised, with such numbers blanked.

use std::mem::take;

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{BinOp, Expr, Lit, Pat, parse_quote};

use super::description::Hash;
use super::lowering::Lowering;
use super::syntax;

/// A branch, a loop, or an operand that waits for the rest of its expression.
#[derive(Clone, Default)]
pub struct Step {
    written: TokenStream,
    /// The same, with its amounts blanked.
    normalised: TokenStream,
}

impl Step {
    pub fn keyword(keyword: TokenStream) -> Self {
        Self { written: keyword.clone(), normalised: keyword }
    }

    /// Adds something that chooses a branch.
    pub fn testing(self, test: &Expr) -> Self {
        let mut normalised = test.clone();
        BlankAmounts.visit_expr_mut(&mut normalised);
        self.and(test, normalised)
    }

    pub fn matching(self, pattern: &Pat) -> Self {
        let mut normalised = pattern.clone();
        BlankAmounts.visit_pat_mut(&mut normalised);
        self.and(pattern, normalised)
    }

    /// Adds something whose value a save holds by position, having no name for it.
    pub fn holding(self, value: &Expr) -> Self {
        self.and(value, without_literals(value.to_token_stream()))
    }

    fn and(self, written_part: impl ToTokens, normalised_part: impl ToTokens) -> Self {
        let Self { written, normalised } = self;
        Self {
            written: quote!(#written (#written_part)),
            normalised: quote!(#normalised (#normalised_part)),
        }
    }
}

#[derive(Default)]
pub struct ControlPath {
    /// Outermost first, each with the number of yields before it, which tells two that are alike.
    steps: Vec<(Step, usize)>,
    /// The last statement, unless a branch or a yield has come since.
    pub statement: TokenStream,
}

impl ControlPath {
    /// At a yield: the hash of the normalised steps, and that of the steps and the last statement
    /// as written.
    pub fn hashes(&mut self, shape: Hash) -> (Hash, Hash) {
        let add = |hash: Hash, (step, yields): &(Step, usize)| {
            hash.text(&yields.to_string()).tokens(step.normalised.clone(), true)
        };
        let written = self.steps.iter().map(|(step, _)| &step.written);
        let statement = take(&mut self.statement);
        (self.steps.iter().fold(shape, add), shape.tokens(quote!(#(#written)* #statement), true))
    }
}

impl Lowering<'_> {
    pub fn within<T>(&mut self, step: Step, inside: impl FnOnce(&mut Self) -> T) -> T {
        self.control_path.steps.push((step, self.yields.len()));
        let lowered = inside(self);
        self.control_path.steps.pop();
        lowered
    }

    pub fn in_branch<T>(&mut self, test: Step, inside: impl FnOnce(&mut Self) -> T) -> T {
        self.control_path.statement = TokenStream::new();
        let lowered = self.within(test, inside);
        self.control_path.statement = TokenStream::new();
        lowered
    }
}

fn without_literals(tokens: TokenStream) -> TokenStream {
    let kept = tokens.into_iter().filter_map(|token| match token {
        TokenTree::Literal(_) => None,
        TokenTree::Group(it) => {
            Some(Group::new(it.delimiter(), without_literals(it.stream())).into())
        }
        other => Some(other),
    });
    kept.collect()
}

/// Blanks the numbers that are amounts. One that names a case stays: in a pattern, beside `==` or
/// `!=`, or as an index.
struct BlankAmounts;

impl BlankAmounts {
    fn visit_case(&mut self, expr: &mut Expr) {
        match syntax::bare_expr(expr) {
            Expr::Lit(_) => {}
            Expr::Unary(negated) if matches!(*negated.expr, Expr::Lit(_)) => {}
            _ => self.visit_expr_mut(expr),
        }
    }
}

impl VisitMut for BlankAmounts {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Lit(syn::ExprLit { lit: Lit::Int(_) | Lit::Float(_), .. }) => {
                *expr = parse_quote!(0);
            }
            Expr::Binary(syn::ExprBinary {
                left, op: BinOp::Eq(_) | BinOp::Ne(_), right, ..
            }) => {
                self.visit_case(left);
                self.visit_case(right);
            }
            Expr::Index(index) => {
                self.visit_expr_mut(&mut index.expr);
                self.visit_case(&mut index.index);
            }
            // What it waits for is hashed with that yield.
            Expr::Yield(wait) => wait.expr = None,
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        if syntax::last_name(&call.path) != "matches" {
            call.tokens = without_literals(take(&mut call.tokens));
        }
    }
}
