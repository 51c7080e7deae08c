//! Which parts of a yield's value the code looks at. The errors of a `first_of` or an `all_of` in
//! the other parts are reported. Whatever syntax cannot follow counts as looked at.

use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Expr, Pat, Stmt};

use super::control::is_control;
use super::hygiene::is_same;
use super::lowering::{Destination, Lowering};
use super::{patterns, syntax};

const VARIANTS: [&str; 6] = ["First", "Second", "Third", "Fourth", "Fifth", "Sixth"];

/// Positions in `Winner`s and tuples. The empty path is the whole value.
type Path = Vec<u8>;

#[derive(Clone, Default)]
pub struct Examined {
    parts: BTreeSet<Path>,
    /// The parts that meet an `Ok(…)`, which tests for the error only if nothing else fails it.
    tested: BTreeSet<Path>,
    /// The parts that meet a `_` or a variable.
    caught: BTreeSet<Path>,
    /// The variants of `Winner`s that a pattern names, and those that one takes whole.
    named: BTreeSet<Path>,
    taken: BTreeSet<Path>,
}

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
        Self { parts: [Vec::new()].into(), ..Self::default() }
    }

    pub fn only(position: u8) -> Self {
        Self { parts: [vec![position]].into(), ..Self::default() }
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

    /// The parts that are looked at in the value of `wait`.
    pub fn of(mut self, wait: Option<&Expr>) -> Self {
        let tested = self.tested.iter().filter(|path| self.is_told_apart(path, wait));
        self.parts.extend(Vec::from_iter(tested.cloned()));
        self
    }

    /// Whether the `_` or `else` that gets the `Err` at `path` gets no other member's success.
    fn is_told_apart(&self, path: &[u8], wait: Option<&Expr>) -> bool {
        let catcher = (0..=path.len()).rfind(|&depth| self.caught.contains(&path[..depth]));
        (catcher.unwrap_or(0)..path.len()).all(|depth| {
            let group = &path[..depth];
            let is_taken = |at: usize| self.taken.contains(&[group, &[at as u8]].concat());
            !self.named.contains(&path[..=depth])
                || member_count(wait, group).is_some_and(|count| (0..count).all(is_taken))
        })
    }

    fn pattern(&mut self, pattern: &Pat, path: &[u8], scope: Scope) {
        let inner = |position: usize| [path, &[position as u8]].concat();
        match pattern {
            Pat::Wild(_) | Pat::Rest(_) => _ = self.caught.insert(path.to_vec()),
            Pat::Guard(it) => {
                // What the guard turns away goes on to the later arms.
                let sure = (self.caught.clone(), self.taken.clone());
                self.pattern(&it.pat, path, scope);
                (self.caught, self.taken) = sure;
            }
            Pat::Paren(it) => self.pattern(&it.pat, path, scope),
            Pat::Reference(it) => self.pattern(&it.pat, path, scope),
            Pat::Type(it) => self.pattern(&it.pat, path, scope),
            Pat::Or(or) => or.cases.iter().for_each(|case| self.pattern(case, path, scope)),
            Pat::Ident(it) if it.subpat.is_none() => {
                self.caught.insert(path.to_vec());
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
                    VARIANTS.iter().position(|&name| name == syntax::last_name(&it.path)) =>
            {
                self.named.insert(inner(position));
                self.taken.extend(it.elems.iter().all(takes_any_success).then(|| inner(position)));
                it.elems.iter().for_each(|part| self.pattern(part, &inner(position), scope));
            }
            Pat::TupleStruct(it) if syntax::last_name(&it.path) == "Ok" => {
                self.tested.insert(path.to_vec());
            }
            _ => _ = self.parts.insert(path.to_vec()),
        }
    }
}

fn takes_any_success(pattern: &Pat) -> bool {
    match pattern {
        Pat::Wild(_) | Pat::Rest(_) => true,
        Pat::Ident(it) => it.subpat.is_none() && !patterns::bindings(pattern).is_empty(),
        Pat::Tuple(it) => it.elems.iter().all(takes_any_success),
        Pat::TupleStruct(it) => {
            syntax::last_name(&it.path) == "Ok" && it.elems.iter().all(takes_any_success)
        }
        _ => false,
    }
}

/// Of the group at `path` in `wait`, if that is written out.
fn member_count(wait: Option<&Expr>, path: &[u8]) -> Option<usize> {
    let Expr::Call(call) = syntax::bare_expr(wait?) else { return None };
    let is_group = matches!(&*syntax::callee(call), "first_of" | "all_of");
    let members = call.args.first().filter(|_| is_group)?;
    let Expr::Tuple(members) = syntax::bare_expr(members) else { return None };
    match path.split_first() {
        Some((&at, rest)) => member_count(members.elems.iter().nth(at.into()), rest),
        None => Some(members.elems.len()),
    }
}

impl ToTokens for Examined {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let paths = self.parts.iter().map(|path| quote!(&[#(#path),*]));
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
        self.examined.parts.insert(self.path.to_vec());
    }

    fn is_variable(&self, expr: &Expr) -> bool {
        match syntax::bare_expr(expr) {
            Expr::Reference(reference) => self.is_variable(&reference.expr),
            other => syntax::name(other).is_some_and(|name| self.is_named(name)),
        }
    }

    fn is_named(&self, name: &Ident) -> bool {
        syntax::plain(name) == syntax::plain(self.name)
    }

    fn statements(&mut self, statements: &[Stmt]) {
        for (at, statement) in statements.iter().enumerate() {
            if self.examined.parts.contains(&Path::new()) {
                return;
            }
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
            let shadows = patterns::bindings(pat).iter().any(|it| is_same(&it.ident, self.name));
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
        text.contains(&format!("{{{}", syntax::plain(self.name)))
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
                self.examined.parts.insert([self.path, &[position.index as u8]].concat());
            }
            Expr::Assign(assign) if self.is_variable(&assign.left) => {
                self.visit_expr(&assign.right)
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
        if syntax::last_name(&call.path) == "matches"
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
    /// If `expr`, which is to be lowered next, is a yield or may end in one, notes what becomes of
    /// its value.
    pub fn note_examined(&mut self, expr: &Expr, examined: impl FnOnce() -> Examined) {
        if may_end_in_yield(expr) {
            self.examined = Some(examined());
        }
    }

    /// As [`note_examined`](Self::note_examined), for a value that goes to `destination`.
    pub fn note_destination(&mut self, expr: &Expr, destination: Option<Destination>) {
        if let Some(Destination::Local(local)) = destination
            && let Some(examined) = self.locals[local].examined.clone()
        {
            self.note_examined(expr, || examined);
        }
    }
}

pub fn may_end_in_yield(expr: &Expr) -> bool {
    matches!(syntax::bare_expr(expr), Expr::Yield(_)) || is_control(expr)
}
