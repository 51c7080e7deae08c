//! What syntax says about the references in a value. Types cannot say it: a probe sees no lifetimes.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, ExprMethodCall, Pat, Token, UnOp, parse_quote};

use super::super::errors::ErrorKind;
use super::super::flow::LocalId;
use super::super::loops::iterators;
use super::super::lowering::Lowering;
use super::super::temporaries::Hint;
use super::super::{patterns, syntax};

#[derive(Clone, Copy, Default, Eq, Ord, PartialEq, PartialOrd)]
pub enum Provenance {
    /// Any reference in it is `'static`, or is one that is not to be copied.
    #[default]
    Unknown,
    /// It is a `'static` reference, and so is what is borrowed through it.
    Static,
    /// It is no reference, so what is borrowed from it is not `'static`.
    Owned,
    /// It may borrow. A `&str` is still taken to be `'static`, which a copy would not be.
    Borrowed,
    /// It may borrow, text too.
    BorrowedText,
}

impl Provenance {
    pub fn borrows(self) -> bool {
        self >= Self::Borrowed
    }

    /// The type arguments of the runtime's probes.
    pub fn markers(self, is_sure: bool) -> TokenStream {
        let text =
            if self == Self::BorrowedText { quote!(BorrowedText) } else { quote!(StaticText) };
        let hint = if is_sure { quote!(Borrowed) } else { quote!(Nothing) };
        quote!(__ignifx::borrows::#text, __ignifx::hint::#hint)
    }
}

/// Whether a method of this name gives a value that owns all it has.
fn gives_owned(name: &str) -> bool {
    let names = "clone to_owned to_string to_vec to_uppercase to_lowercase join parse len count \
                 sum abs sqrt clamp lerp length distance normalize contains position";
    name.starts_with("is_") || names.split(' ').any(|it| it == name)
}

/// Whether a method of this name gives text that is part of its receiver.
fn gives_text(name: &str) -> bool {
    ["as_str", "as_deref", "as_ref", "lines", "to_str"].contains(&name)
        || ["trim", "split", "rsplit", "strip_"].iter().any(|start| name.starts_with(start))
}

/// Whether a method of this name passes on its argument, or what that gives.
fn passes_on(name: &str) -> bool {
    ["zip", "chain", "or", "or_else", "and_then", "then", "then_some", "pick"].contains(&name)
        || ["map", "unwrap_or"].iter().any(|start| name.starts_with(start))
        || name.ends_with("_map")
}

struct Search<'a> {
    lowering: &'a Lowering<'a>,
    /// Whether borrows of the world count.
    is_loop: bool,
    found: Provenance,
    /// With both, the reference may have been coerced to text.
    has_reference: bool,
    has_string: bool,
}

impl Search<'_> {
    fn add(&mut self, provenance: Provenance) {
        if provenance.borrows() {
            self.found = self.found.max(provenance);
        }
    }

    /// A function may give part of an argument, but text that it gives is as likely a literal.
    fn argument(&mut self, argument: &Expr) {
        let found = self.lowering.search(argument, self.is_loop);
        let is_lent = self.lowering.is_lent(argument);
        self.add(if is_lent { Provenance::Borrowed } else { found.min(Provenance::Borrowed) });
    }

    fn method_call(&mut self, call: &ExprMethodCall) {
        let (name, receiver) = (call.method.to_string(), &*call.receiver);
        if gives_owned(&name) {
            if name == "clone" && syntax::name(receiver).is_some() {
                self.visit_expr(receiver);
            }
            return;
        }
        if !self.lowering.is_static(receiver) {
            let is_name = self.lowering.gives_name(call);
            let is_taken = Hint::of_method(&call.method) != Hint::Nothing;
            if gives_text(&name) || is_name {
                self.add(Provenance::BorrowedText);
            } else if iterators::is_shared_source(call) || (syntax::is_place(receiver) && !is_taken)
            {
                self.add(Provenance::Borrowed);
            }
        }
        self.visit_expr(receiver);
        for argument in &call.args {
            if passes_on(&name) { self.visit_expr(argument) } else { self.argument(argument) }
        }
    }

    /// What is matched counts only if `body` uses a part of it.
    fn matched(&mut self, value: &Expr, pattern: &Pat, body: &impl ToTokens) {
        let is_used = |name: &&syn::PatIdent| {
            syntax::mentions(body.to_token_stream(), &name.ident.to_string())
        };
        if patterns::bindings(pattern).iter().any(is_used) {
            self.visit_expr(value);
        }
    }
}

impl Visit<'_> for Search<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            _ if !self.is_loop && self.lowering.is_of_world(expr) => {}
            Expr::Lit(_) => self.has_string |= is_string(expr),
            Expr::Binary(_) | Expr::Cast(_) | Expr::Range(_) | Expr::Yield(_) => {}
            Expr::Unary(unary) if !matches!(unary.op, UnOp::Deref(_)) => {}
            Expr::Path(path) => match syntax::name(expr) {
                Some(_) if self.lowering.is_lent(expr) || is_constant(expr) => {}
                // Nothing is known of a variable that has no slot.
                Some(name) => self.add(
                    self.lowering.local_named(name).map_or(Provenance::Borrowed, |local| {
                        self.lowering.locals[local].provenance
                    }),
                ),
                None if gives_text(&syntax::last_name(&path.path)) => {
                    self.add(Provenance::BorrowedText);
                }
                None => {}
            },
            Expr::Reference(reference) if reference.mutability.is_some() => {}
            Expr::Reference(syn::ExprReference { expr: place, .. }) => {
                if !self.lowering.is_static(expr) {
                    self.has_reference = true;
                    self.add(match syntax::bare_expr(place) {
                        Expr::Index(part) if matches!(*part.index, Expr::Range(_)) => {
                            Provenance::BorrowedText
                        }
                        Expr::Unary(_) => Provenance::BorrowedText,
                        _ => Provenance::Borrowed,
                    });
                }
                self.visit_expr(place);
            }
            Expr::Index(index) => self.visit_expr(&index.expr),
            Expr::MethodCall(call) => self.method_call(call),
            Expr::Call(call) if syntax::callee(call).starts_with(char::is_lowercase) => {
                let is_own = call.func.to_token_stream().to_string().starts_with("__ignifx");
                for argument in &call.args {
                    if is_own { self.visit_expr(argument) } else { self.argument(argument) }
                }
            }
            Expr::Match(choice) => {
                for arm in &choice.arms {
                    self.matched(&choice.expr, &arm.pat, &arm.body);
                    self.visit_expr(&arm.body);
                }
            }
            Expr::If(branch) => {
                for link in syntax::links(&mut branch.cond.clone()) {
                    if let Expr::Let(test) = link {
                        self.matched(&test.expr, &test.pat, &branch.then_branch);
                    }
                }
                self.visit_block(&branch.then_branch);
                branch.else_branch.iter().for_each(|(_, other)| self.visit_expr(other));
            }
            Expr::Macro(call) if syntax::last_name(&call.mac.path) == "vec" => {
                let items = call.mac.parse_body_with(Punctuated::<_, Token![,]>::parse_terminated);
                items.iter().flatten().for_each(|item| self.visit_expr(item));
            }
            _ => visit::visit_expr(self, expr),
        }
    }

    fn visit_item(&mut self, _: &syn::Item) {}
}

fn is_string(expr: &Expr) -> bool {
    matches!(expr, Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(_), .. }))
}

fn is_constant(expr: &Expr) -> bool {
    matches!(syntax::bare_expr(expr), Expr::Path(path)
        if syntax::last_name(&path.path).starts_with(char::is_uppercase))
}

/// What `expr` is a part of, a reference to, or the result of a method of.
fn origin(expr: &Expr) -> Option<&Expr> {
    match syntax::bare_expr(expr) {
        Expr::Reference(syn::ExprReference { expr, .. }) | Expr::Try(syn::ExprTry { expr, .. }) => {
            Some(expr)
        }
        Expr::MethodCall(call) => Some(&call.receiver),
        other => syntax::projected(other),
    }
}

impl Lowering<'_> {
    fn search(&self, value: &Expr, is_loop: bool) -> Provenance {
        let (found, has_reference, has_string) = Default::default();
        let mut search = Search { lowering: self, is_loop, found, has_reference, has_string };
        search.visit_expr(value);
        let is_text = search.has_reference && search.has_string;
        if is_text { Provenance::BorrowedText } else { search.found }
    }

    /// That of the variables which are bound to `value`, or to parts of it.
    pub fn provenance_of(&self, value: &Expr) -> Provenance {
        match syntax::bare_expr(value) {
            bare if is_string(bare) => Provenance::Static,
            Expr::Reference(_) if self.is_static(value) => Provenance::Static,
            bare => self.search(value, false).max(match bare {
                Expr::Array(_) | Expr::Macro(_) | Expr::Struct(_) => Provenance::Owned,
                Expr::MethodCall(call) if call.method == "collect" => Provenance::Owned,
                _ => Provenance::Unknown,
            }),
        }
    }

    /// That of the items of a loop over `items`.
    pub fn provenance_of_items(&self, items: &Expr) -> Provenance {
        match syntax::bare_expr(items) {
            Expr::Array(array) if array.elems.iter().all(is_string) => Provenance::Static,
            Expr::MethodCall(call)
                if iterators::is_shared_source(call) && self.is_static(items) =>
            {
                Provenance::Static
            }
            _ => self.search(items, true),
        }
    }

    /// Whether `expr` is a constant or a `'static` reference, or is reached through one.
    fn is_static(&self, expr: &Expr) -> bool {
        match syntax::bare_expr(expr) {
            Expr::MethodCall(call) if gives_owned(&call.method.to_string()) => false,
            Expr::MethodCall(call) if call.method == "collect" => false,
            Expr::Reference(reference) if self.local_of(&reference.expr).is_some() => false,
            bare if syntax::is_literal(bare) || is_constant(bare) => true,
            bare => match self.local_of(bare).map(|local| &self.locals[local]) {
                Some(local) => local.provenance == Provenance::Static && local.mutability.is_none(),
                None => origin(bare).is_some_and(|inner| self.is_static(inner)),
            },
        }
    }

    /// Whether `expr` comes from a component, the clock or the like. Whoever holds one of those
    /// expects to see it change, so it is refused and not copied.
    fn is_of_world(&self, expr: &Expr) -> bool {
        let takes_context = |arguments: &Punctuated<Expr, _>| {
            arguments.iter().any(|argument| self.is_context(argument))
        };
        match syntax::bare_expr(expr) {
            Expr::MethodCall(call) if call.method == "pick" || self.gives_name(call) => false,
            // What a method of the script gives borrows the script.
            Expr::MethodCall(call) if takes_context(&call.args) => {
                self.is_context(&call.receiver) || !self.is_lent(&call.receiver)
            }
            Expr::Call(call) => takes_context(&call.args),
            bare => self.is_context(bare) || origin(bare).is_some_and(|it| self.is_of_world(it)),
        }
    }

    fn gives_name(&self, call: &ExprMethodCall) -> bool {
        let names = ["name", "entity_name", "scene_name", "scene_address", "tags"];
        self.is_context(&call.receiver) && names.iter().any(|name| call.method == name)
    }

    /// Whether a reference into `place` is surely not `'static`.
    pub fn is_own_place(&self, place: &Expr) -> bool {
        let local = self.local_of(syntax::root(place)).map(|local| &self.locals[local]);
        self.is_lent(syntax::root(place))
            || local.is_some_and(|local| {
                local.provenance == Provenance::Owned
                    || local.origin == super::super::bindings::Origin::Borrowed
            })
    }

    /// A copy has an address of its own, so `ptr::eq` would give `false` where Rust gives `true`.
    pub fn refuse_addresses_of_copies(&mut self, call: &syn::ExprCall) {
        let compares = matches!(&*syntax::callee(call), "eq" | "addr_eq")
            && syntax::mentions(call.func.to_token_stream(), "ptr");
        let may_be_copy = |argument: &&Expr| {
            self.local_of(argument).is_some_and(|local| self.locals[local].provenance.borrows())
        };
        if compares && let Some(argument) = call.args.iter().find(may_be_copy) {
            let message = "a borrow that is in scope at a yield may be that of a copy, which has \
                           another address; compare indices, keys or entities";
            self.refuse(ErrorKind::COPY, argument, message);
        }
    }

    /// Notes that `value` is assigned to `local`, or put in it.
    pub fn note_contents(&mut self, local: Option<LocalId>, value: &Expr) {
        let Some(local) = local else { return };
        let added = self.provenance_of(value);
        if added.borrows() {
            let provenance = &mut self.locals[local].provenance;
            *provenance = added.max(*provenance);
        }
    }
}

/// Makes `&TABLE[i]` a `'static` reference. As written it points into a temporary copy of the table.
pub struct PromoteConstants;

impl VisitMut for PromoteConstants {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Index(syn::ExprIndex { expr: table, .. }) if is_constant(table) => {
                **table = parse_quote!((&#table));
            }
            Expr::Reference(reference) if reference.mutability.is_some() => {}
            _ if origin(expr).is_some() => visit_mut::visit_expr_mut(self, expr),
            _ => {}
        }
    }
}
