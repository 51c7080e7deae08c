//! What syntax tells of the variables in a function.

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{Block, Expr, ExprClosure, Item, Pat, Stmt};

use crate::names::plain;
use crate::syntax::{bare_expr, for_each_ident, is_mark, last_name};

/// Macros that are known to declare no variable.
const PLAIN_MACROS: &[&str] = &[
    "assert",
    "assert_eq",
    "assert_ne",
    "dbg",
    "debug_assert",
    "eprintln",
    "panic",
    "print",
    "println",
];

fn is_lower_case(name: &str) -> bool {
    !name.starts_with(char::is_uppercase)
}

/// The names among `tokens` that could be variables.
pub(super) fn possible_variables(tokens: TokenStream) -> Vec<String> {
    let mut names = Vec::new();
    for_each_ident(tokens, &mut |ident| names.push(plain(ident)));
    names.retain(|name| is_lower_case(name));
    names
}

/// A walk that knows which variables are in scope.
#[derive(Default)]
pub(super) struct Variables {
    in_scope: Vec<String>,
    /// All that the code may declare.
    pub(super) declared: Vec<String>,
    /// The names that it uses, and has not declared.
    pub(super) free: Vec<String>,
    /// Those of them that are used as no function could be.
    pub(super) free_values: Vec<String>,
}

impl Variables {
    pub(super) fn of_body(body: &Block) -> Self {
        let mut variables = Self::default();
        variables.visit_block(body);
        variables
    }

    pub(super) fn of_closure(closure: &ExprClosure) -> Self {
        let mut variables = Self::default();
        variables.visit_expr_closure(closure);
        variables
    }

    fn scoped(&mut self, visit: impl FnOnce(&mut Self)) {
        let outer = self.in_scope.len();
        visit(self);
        self.in_scope.truncate(outer);
    }

    fn declare(&mut self, name: String) {
        self.in_scope.push(name.clone());
        self.declared.push(name);
    }

    fn mention(&mut self, name: String) {
        if !self.in_scope.contains(&name) {
            self.free.push(name);
        }
    }

    fn mention_all(&mut self, tokens: TokenStream) {
        let tokens = Vec::from_iter(tokens);
        for (at, token) in tokens.iter().enumerate() {
            let is_dot = |back| at.checked_sub(back).is_some_and(|at| is_mark(&tokens[at], '.'));
            match token {
                // A field or a method, unless it ends a range.
                TokenTree::Ident(_) if is_dot(1) && !is_dot(2) => {}
                TokenTree::Ident(ident) => self.mention(plain(ident)),
                TokenTree::Group(group) => self.mention_all(group.stream()),
                TokenTree::Literal(literal) => {
                    let text = literal.to_string();
                    let holes = text.split('{').skip(1).filter_map(|rest| rest.split('}').next());
                    let is_outside_name = |it: char| !it.is_alphanumeric() && it != '_';
                    let names = holes.flat_map(|hole| hole.split(is_outside_name));
                    names.for_each(|name| self.mention(name.to_owned()));
                }
                TokenTree::Punct(_) => {}
            }
        }
    }
}

fn single_name(expr: &Expr) -> Option<String> {
    let Expr::Path(path) = bare_expr(expr) else { return None };
    path.path.get_ident().map(plain)
}

impl Visit<'_> for Variables {
    fn visit_expr(&mut self, expr: &Expr) {
        let values = match expr {
            Expr::Binary(syn::ExprBinary { left, right, .. }) => vec![left, right],
            Expr::Assign(syn::ExprAssign { left: value, .. })
            | Expr::Field(syn::ExprField { base: value, .. })
            | Expr::MethodCall(syn::ExprMethodCall { receiver: value, .. })
            | Expr::If(syn::ExprIf { cond: value, .. })
            | Expr::Index(syn::ExprIndex { expr: value, .. })
            | Expr::Reference(syn::ExprReference { expr: value, .. })
            | Expr::Unary(syn::ExprUnary { expr: value, .. }) => vec![value],
            _ => Vec::new(),
        };
        let values = values.into_iter().filter_map(|value| single_name(value));
        let free = values.filter(|name| is_lower_case(name) && !self.in_scope.contains(name));
        self.free_values.extend(free);
        match expr {
            Expr::Path(_) => single_name(expr).into_iter().for_each(|name| self.mention(name)),
            Expr::Let(it) => {
                self.visit_expr(&it.expr);
                self.visit_pat(&it.pat);
            }
            Expr::If(it) => {
                self.scoped(|this| {
                    this.visit_expr(&it.cond);
                    this.visit_block(&it.then_branch);
                });
                it.else_branch.iter().for_each(|(_, branch)| self.visit_expr(branch));
            }
            Expr::ForLoop(it) => self.scoped(|this| {
                this.visit_expr(&it.expr);
                this.visit_pat(&it.pat);
                this.visit_block(&it.body);
            }),
            Expr::While(_) | Expr::Closure(_) => self.scoped(|this| visit::visit_expr(this, expr)),
            _ => visit::visit_expr(self, expr),
        }
    }

    fn visit_block(&mut self, block: &Block) {
        self.scoped(|this| visit::visit_block(this, block));
    }

    fn visit_arm(&mut self, arm: &syn::Arm) {
        self.scoped(|this| visit::visit_arm(this, arm));
    }

    fn visit_stmt(&mut self, statement: &Stmt) {
        match statement {
            Stmt::Local(local) => {
                local.init.iter().for_each(|init| self.visit_local_init(init));
                let mut pattern = &local.pat;
                if let Pat::Type(typed) = pattern {
                    pattern = &typed.pat;
                }
                match pattern {
                    Pat::Ident(it) if it.subpat.is_none() => self.declare(plain(&it.ident)),
                    _ => self.visit_pat(pattern),
                }
            }
            Stmt::Macro(it) if !PLAIN_MACROS.contains(&&*last_name(&it.mac.path)) => {
                self.visit_macro(&it.mac);
                self.declared.extend(possible_variables(it.mac.tokens.clone()));
            }
            _ => visit::visit_stmt(self, statement),
        }
    }

    fn visit_pat(&mut self, pattern: &Pat) {
        match pattern {
            Pat::Ident(it) if is_lower_case(&plain(&it.ident)) => self.declare(plain(&it.ident)),
            Pat::Macro(_) => self.declared.extend(possible_variables(pattern.to_token_stream())),
            _ => {}
        }
        visit::visit_pat(self, pattern);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        match syn::parse2::<Expr>(call.tokens.clone()) {
            Ok(closure @ Expr::Closure(_)) => self.visit_expr(&closure),
            _ => self.mention_all(call.tokens.clone()),
        }
    }

    fn visit_item(&mut self, _: &Item) {}
}
