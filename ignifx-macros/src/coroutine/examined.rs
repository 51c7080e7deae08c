//! Which parts of a yield's value the code looks at. The errors of a `first_of` or an `all_of` in
//! the other parts are reported. Whatever syntax cannot follow counts as looked at.

use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Expr, Pat, Stmt};

use super::lowering::Lowering;
use super::{patterns, syntax};

const VARIANTS: [&str; 6] = ["First", "Second", "Third", "Fourth", "Fifth", "Sixth"];

/// Paths of positions in `Winner`s and tuples. The empty one is the whole value.
#[derive(Default)]
pub struct Examined(BTreeSet<Vec<u8>>);

/// The code that can use a pattern's variables.
#[derive(Clone, Copy)]
pub enum Scope<'a> {
    Arm(&'a syn::Arm),
    Statements(&'a [Stmt]),
    /// The rest of a condition, and the block that it guards.
    Guarded(&'a [Expr], &'a syn::Block),
    Unknown,
}

impl Examined {
    pub fn everything() -> Self {
        Self([Vec::new()].into())
    }

    pub fn only(position: u8) -> Self {
        Self([vec![position]].into())
    }

    pub fn by_arms(arms: &[syn::Arm]) -> Self {
        let mut all = Self::default();
        arms.iter().for_each(|arm| all.pattern(&arm.pat, &[], Scope::Arm(arm)));
        all
    }

    pub fn by_pattern(pattern: &Pat, scope: Scope) -> Self {
        let mut all = Self::default();
        all.pattern(pattern, &[], scope);
        all
    }

    fn pattern(&mut self, pattern: &Pat, path: &[u8], scope: Scope) {
        let inner = |position: usize| [path, &[position as u8]].concat();
        match pattern {
            Pat::Wild(_) | Pat::Rest(_) => {}
            Pat::Guard(it) => self.pattern(&it.pat, path, scope),
            Pat::Paren(it) => self.pattern(&it.pat, path, scope),
            Pat::Reference(it) => self.pattern(&it.pat, path, scope),
            Pat::Type(it) => self.pattern(&it.pat, path, scope),
            Pat::Or(or) => or.cases.iter().for_each(|case| self.pattern(case, path, scope)),
            Pat::Ident(it) if it.subpat.is_none() => {
                Uses { name: &it.ident, path, examined: self }.in_scope(scope);
            }
            // Behind a `..`, the positions are not known.
            Pat::Tuple(it)
                if !it.elems.iter().rev().skip(1).any(|it| matches!(it, Pat::Rest(_))) =>
            {
                for (position, part) in it.elems.iter().enumerate() {
                    self.pattern(part, &inner(position), scope);
                }
            }
            Pat::TupleStruct(it)
                if let Some(position) =
                    VARIANTS.iter().position(|&name| name == syntax::last_segment(&it.path)) =>
            {
                it.elems.iter().for_each(|part| self.pattern(part, &inner(position), scope));
            }
            _ => _ = self.0.insert(path.to_vec()),
        }
    }
}

impl ToTokens for Examined {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let paths = self.0.iter().map(|path| quote!(&[#(#path),*]));
        tokens.extend(quote!(&[#(#paths),*]));
    }
}

/// Follows a variable that holds the part at `path`.
struct Uses<'a> {
    name: &'a Ident,
    path: &'a [u8],
    examined: &'a mut Examined,
}

impl Uses<'_> {
    fn in_scope(&mut self, scope: Scope) {
        match scope {
            Scope::Arm(arm) => self.visit_arm(arm),
            Scope::Statements(statements) => self.statements(statements),
            Scope::Guarded(links, block) => {
                links.iter().for_each(|link| self.visit_expr(link));
                self.visit_block(block);
            }
            Scope::Unknown => self.uses_all(),
        }
    }

    fn uses_all(&mut self) {
        self.examined.0.insert(self.path.to_vec());
    }

    fn is_variable(&self, expr: &Expr) -> bool {
        match syntax::bare(expr) {
            Expr::Reference(reference) => self.is_variable(&reference.expr),
            other => syntax::name(other).is_some_and(|name| self.is_named(name)),
        }
    }

    fn is_named(&self, name: &Ident) -> bool {
        syntax::plain_name(name) == syntax::plain_name(self.name)
    }

    fn statements(&mut self, statements: &[Stmt]) {
        for (at, statement) in statements.iter().enumerate() {
            let Stmt::Local(syn::Local { attrs, pat, init, .. }) = statement else {
                self.visit_stmt(statement);
                continue;
            };
            match init {
                Some(init) if self.is_variable(&init.expr) => {
                    self.examined.pattern(pat, self.path, Scope::Statements(&statements[at + 1..]));
                    init.diverge.iter().for_each(|(_, otherwise)| self.visit_expr(otherwise));
                }
                _ => self.visit_stmt(statement),
            }
            let shadows = patterns::bindings(pat).iter().any(|it| self.is_named(&it.ident));
            if shadows && syntax::cfg(attrs).is_none() {
                return;
            }
        }
    }

    fn is_in(&self, tokens: TokenStream) -> bool {
        tokens.into_iter().any(|token| match token {
            TokenTree::Ident(ident) => self.is_named(&ident),
            TokenTree::Group(group) => self.is_in(group.stream()),
            TokenTree::Literal(text) => self.is_formatted_by(&text.to_string()),
            TokenTree::Punct(_) => false,
        })
    }

    fn is_formatted_by(&self, text: &str) -> bool {
        text.contains(&format!("{{{}", syntax::plain_name(self.name)))
    }
}

impl Visit<'_> for Uses<'_> {
    fn visit_block(&mut self, block: &syn::Block) {
        self.statements(&block.stmts);
    }

    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Match(choice) if self.is_variable(&choice.expr) => {
                for arm in &choice.arms {
                    self.examined.pattern(&arm.pat, self.path, Scope::Arm(arm));
                    self.visit_arm(arm);
                }
            }
            Expr::Let(test) if self.is_variable(&test.expr) => {
                self.examined.pattern(&test.pat, self.path, Scope::Unknown);
            }
            Expr::Field(syn::ExprField {
                base, member: syn::Member::Unnamed(position), ..
            }) if self.is_variable(base) => {
                self.examined.0.insert([self.path, &[position.index as u8]].concat());
            }
            Expr::Verbatim(tokens) if self.is_in(tokens.clone()) => self.uses_all(),
            _ if self.is_variable(expr) => self.uses_all(),
            _ => visit::visit_expr(self, expr),
        }
    }

    fn visit_lit_str(&mut self, text: &syn::LitStr) {
        if self.is_formatted_by(&text.value()) {
            self.uses_all();
        }
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let arguments = |input: ParseStream| {
            let (value, _): (Expr, syn::Token![,]) = (input.parse()?, input.parse()?);
            Ok((value, Pat::parse_multi_with_leading_vert(input)?, input.parse::<TokenStream>()?))
        };
        if syntax::last_segment(&call.path) == "matches"
            && let Ok((value, pattern, guard)) = call.parse_body_with(arguments)
            && self.is_variable(&value)
            && !self.is_in(guard)
        {
            self.examined.pattern(&pattern, self.path, Scope::Unknown);
        } else if self.is_in(call.tokens.clone()) {
            match call.parse_body_with(Punctuated::<Expr, syn::Token![,]>::parse_terminated) {
                Ok(arguments) => arguments.iter().for_each(|it| self.visit_expr(it)),
                Err(_) => self.uses_all(),
            }
        }
    }
}

impl Lowering<'_> {
    /// If `expr` is a yield, which is to be lowered next, notes what becomes of its value.
    pub fn note_examined(&mut self, expr: &Expr, examined: impl FnOnce() -> Examined) {
        if matches!(syntax::bare(expr), Expr::Yield(_)) {
            self.examined = Some(examined());
        }
    }
}
