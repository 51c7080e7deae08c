//! Closures in variables. A closure can be neither saved nor kept if it borrows, so one that is used
//! after a yield gets no slot: it is written out again at each use, where it borrows afresh.

use std::collections::BTreeSet;

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::visit::Visit;
use syn::{Expr, ExprClosure, Item, Pat, Stmt};

use super::bindings::Origin;
use super::lowering::Lowering;
use super::temporaries::{Class, unchecked};
use super::{patterns, syntax};
use crate::syntax::is_mark;

/// The most parameters that the runtime has a signature for.
const MOST_PARAMETERS: usize = 6;

#[derive(Clone)]
pub struct Helper {
    closure: ExprClosure,
    /// Made at its first use.
    signature: Option<Class>,
}

/// The names that patterns bind, and those of the functions and constants in inner blocks.
#[derive(Default)]
pub struct Bound(pub BTreeSet<String>);

impl Visit<'_> for Bound {
    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        self.0.insert(syntax::plain(&pattern.ident));
        syn::visit::visit_pat_ident(self, pattern);
    }

    fn visit_block(&mut self, block: &syn::Block) {
        self.0.extend(block.stmts.iter().filter_map(|statement| match statement {
            Stmt::Item(Item::Fn(item)) => Some(syntax::plain(&item.sig.ident)),
            Stmt::Item(Item::Const(item)) => Some(syntax::plain(&item.ident)),
            Stmt::Item(Item::Static(item)) => Some(syntax::plain(&item.ident)),
            _ => None,
        }));
        syn::visit::visit_block(self, block);
    }
}

/// Collects whatever could name a variable, in format strings too.
fn collect_names(tokens: TokenStream, names: &mut BTreeSet<String>) {
    let tokens = Vec::from_iter(tokens);
    for (at, token) in tokens.iter().enumerate() {
        match token {
            TokenTree::Ident(name) if !is_member(&tokens[..at]) => {
                _ = names.insert(syntax::plain(name))
            }
            TokenTree::Group(group) => collect_names(group.stream(), names),
            TokenTree::Literal(text) if text.to_string().contains('{') => {
                let text = text.to_string();
                let words = text.split(|it: char| !it.is_alphanumeric() && it != '_');
                names.extend(words.map(str::to_owned));
            }
            _ => {}
        }
    }
}

/// Whether what follows `before` is a field or a method.
fn is_member(before: &[TokenTree]) -> bool {
    matches!(before, [.., dot] if is_mark(dot, '.'))
        && !matches!(before, [.., dot, _] if is_mark(dot, '.'))
}

/// Whether `name` is only ever called or passed to a function, so that its own type does not matter.
fn is_only_called(tokens: TokenStream, name: &Ident, is_arguments: bool) -> bool {
    let tokens = Vec::from_iter(tokens);
    let is_list = |token: &TokenTree| matches!(token, TokenTree::Group(it) if it.delimiter() == Delimiter::Parenthesis);
    tokens.iter().enumerate().all(|(at, token)| match token {
        TokenTree::Ident(found) if found == name && !is_member(&tokens[..at]) => {
            let next = tokens.get(at + 1);
            next.is_some_and(is_list) || is_arguments && next.is_none_or(|it| is_mark(it, ','))
        }
        TokenTree::Group(group) => {
            let is_call = matches!(tokens[..at], [.., TokenTree::Ident(_)]);
            is_only_called(group.stream(), name, is_call && is_list(token))
        }
        _ => true,
    })
}

/// Whether a use of `name` in `statements` could come after a yield.
fn outlasts_a_yield(name: &str, statements: &[Stmt]) -> bool {
    let Some(first) = statements.iter().position(syntax::statement_yields) else { return false };
    let value = match &statements[first] {
        Stmt::Expr(value, _) => Some(value),
        Stmt::Local(local) => local.init.as_ref().map(|init| &*init.expr),
        _ => None,
    };
    // A condition is tested after the yield that it is written in.
    let is_over = matches!(value, Some(Expr::Yield(wait))
        if syntax::find_ident(wait.expr.to_token_stream(), |it| it == "yield" || it == "wait_until" || it == "wait_while").is_none());
    let later = &statements[first + usize::from(is_over)..];
    later.iter().any(|it| syntax::mentions(it.to_token_stream(), name))
}

/// The variable and the closure, if that is all there is to `statement`.
pub fn declared_by(statement: &Stmt) -> Option<(&Ident, &ExprClosure)> {
    let Stmt::Local(syn::Local { attrs, pat: Pat::Ident(name), init: Some(init), .. }) = statement
    else {
        return None;
    };
    let Expr::Closure(closure) = syntax::bare_expr(&init.expr) else { return None };
    let is_plain = syntax::cfg(attrs).is_none() && name.by_ref.is_none() && name.subpat.is_none();
    (is_plain && closure.inputs.len() <= MOST_PARAMETERS).then_some((&name.ident, closure))
}

impl Lowering<'_> {
    /// The names that `closure` takes from around it.
    fn free_names(&self, closure: &ExprClosure) -> BTreeSet<String> {
        let (mut names, mut own) = (BTreeSet::new(), Bound::default());
        collect_names(closure.body.to_token_stream(), &mut names);
        own.visit_expr(&closure.body);
        for parameter in closure.inputs.iter().flat_map(patterns::bindings) {
            names.remove(&syntax::plain(&parameter.ident));
        }
        names.retain(|name| !own.0.contains(name) || self.variable_named(name).is_some());
        names
    }

    /// Whether writing `closure` out again later gives the same closure. With `move` it would take
    /// its captures again, so those have to be numbers that never change.
    pub fn can_repeat(&self, closure: &ExprClosure) -> bool {
        let is_fixed = |name: &String| match self.variable_named(name) {
            Some(local) => local
                .map(|local| &self.locals[local])
                .is_some_and(|local| local.origin == Origin::Plain && local.mutability.is_none()),
            // A coroutine closure has variables around it that the macro does not see.
            None => !self.declaration.is_closure(),
        };
        closure.asyncness.is_none()
            && (closure.capture.is_none() || self.free_names(closure).iter().all(is_fixed))
    }

    /// If the first of `statements` declares a closure that is to be written out at its uses, brings
    /// that into scope.
    pub fn declare_helper(&mut self, statements: &[Stmt]) -> bool {
        let Some((first, rest)) = statements.split_first() else { return false };
        let Some((name, closure)) = declared_by(first) else { return false };
        let (text, free, mut bound) =
            (name.to_string(), self.free_names(closure), Bound::default());
        rest.iter().for_each(|statement| bound.visit_stmt(statement));
        // Another closure that said `move` would take the variables themselves.
        let captures = free.iter().any(|name| self.variable_named(name).is_some());
        let is_moved = |statement: &Stmt| {
            let mut search = Moves { name: &text, found: false };
            search.visit_stmt(statement);
            search.found
        };
        let is_helper = self.can_repeat(closure)
            && outlasts_a_yield(&text, rest)
            && is_only_called(quote!(#(#rest)*), name, false)
            && free.is_disjoint(&bound.0)
            && !free.contains(&text)
            && !(captures && rest.iter().any(is_moved));
        if is_helper {
            self.control_path.statement = quote!(#first);
            self.lift_attributes(match first {
                Stmt::Local(local) => &local.attrs,
                _ => &[],
            });
            self.bind_helper(name, Helper { closure: closure.clone(), signature: None });
        }
        is_helper
    }

    /// The closure, if `name` is that of a helper.
    pub fn written_out(&mut self, name: &Ident) -> Option<TokenStream> {
        let Helper { closure, signature } = self.helper_named(name)?.clone();
        let signature = signature.unwrap_or_else(|| {
            let parameters = closure.inputs.iter().map(|_| quote!(_));
            let value = quote!(__ignifx::Signature::<(#(#parameters,)*), _>::NEW);
            self.classes.add_witness(syntax::ends(name), value)
        });
        let link = unchecked(quote!(#signature.link(&__closure);));
        self.helper_named(name)?.signature = Some(signature);
        let mut closure = Expr::Closure(closure);
        self.value(&mut closure);
        let at = Span::call_site().located_at(name.span());
        Some(quote_spanned!(at=> (match #closure { __closure => { #link __closure } })))
    }
}

/// Looks for a mention of `name` that a `move` could apply to.
struct Moves<'a> {
    name: &'a str,
    found: bool,
}

impl Visit<'_> for Moves<'_> {
    fn visit_expr_closure(&mut self, closure: &ExprClosure) {
        self.found |=
            closure.capture.is_some() && syntax::mentions(closure.to_token_stream(), self.name);
        syn::visit::visit_expr_closure(self, closure);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.found |=
            ["move", self.name].iter().all(|it| syntax::mentions(call.tokens.clone(), it));
    }
}
