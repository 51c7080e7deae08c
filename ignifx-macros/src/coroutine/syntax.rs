//! Questions that syntax alone can answer.

use proc_macro2::{Ident, Span, TokenStream};
use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{Attribute, BinOp, Block, Expr, Item, Stmt, UnOp};

pub(crate) use crate::diagnostic::ends;
pub(crate) use crate::names::plain;
pub(crate) use crate::syntax::{
    bare_expr, bare_type, for_each_ident, is_primitive, last_name, type_name,
};

/// What `self` is called in the step closure.
pub const SELF: &str = "__self";

pub fn renamed_self(span: Span) -> Ident {
    Ident::new(SELF, span)
}

/// The source line of `span`.
pub fn line(span: Span) -> u32 {
    if proc_macro::is_available() { span.unwrap().line() as u32 } else { 0 }
}

/// Looks for an expression in the code that runs as part of the coroutine itself.
struct Search {
    wanted: fn(&Expr) -> bool,
    found: bool,
}

impl Visit<'_> for Search {
    fn visit_expr(&mut self, expr: &Expr) {
        self.found |= (self.wanted)(expr);
        if !self.found && !matches!(expr, Expr::Closure(_) | Expr::Async(_) | Expr::Const(_)) {
            visit::visit_expr(self, expr);
        }
    }

    fn visit_item(&mut self, _: &Item) {}
}

fn search(wanted: fn(&Expr) -> bool, walk: impl FnOnce(&mut Search)) -> bool {
    let mut search = Search { wanted, found: false };
    walk(&mut search);
    search.found
}

fn is_yield(expr: &Expr) -> bool {
    matches!(expr, Expr::Yield(_))
}

pub fn yields(expr: &Expr) -> bool {
    search(is_yield, |search| search.visit_expr(expr))
}

pub fn statement_yields(statement: &Stmt) -> bool {
    search(is_yield, |search| search.visit_stmt(statement))
}

pub fn block_yields(block: &Block) -> bool {
    block.stmts.iter().any(statement_yields)
}

pub fn tries(block: &Block) -> bool {
    search(|expr| matches!(expr, Expr::Try(_)), |search| search.visit_block(block))
}

/// Whether a body could end with something other than `()`.
pub fn may_give_value(block: &Block) -> bool {
    let gives = |expr: &Expr| match expr {
        Expr::Return(syn::ExprReturn { expr, .. }) | Expr::Break(syn::ExprBreak { expr, .. }) => {
            expr.is_some()
        }
        _ => false,
    };
    has_value(block) || search(gives, |search| search.visit_block(block))
}

fn has_value(block: &Block) -> bool {
    fn is_value(expr: &Expr) -> bool {
        match expr {
            Expr::Loop(_) | Expr::ForLoop(_) | Expr::While(_) | Expr::Assign(_) => false,
            Expr::Binary(binary) => !is_compound_assignment(&binary.op),
            Expr::Macro(call) => !last_name(&call.mac.path).ends_with("println"),
            Expr::Block(inner) => has_value(&inner.block),
            Expr::If(it) => it
                .else_branch
                .as_ref()
                .is_some_and(|(_, otherwise)| has_value(&it.then_branch) || is_value(otherwise)),
            Expr::Match(it) => it.arms.iter().any(|arm| is_value(&arm.body)),
            _ => true,
        }
    }
    matches!(block.stmts.last(), Some(Stmt::Expr(tail, None)) if is_value(tail))
}

/// The first identifier in `tokens` that `wanted` accepts.
pub fn find_ident(tokens: TokenStream, wanted: impl Fn(&Ident) -> bool) -> Option<Ident> {
    let mut found = None;
    for_each_ident(tokens, &mut |ident| {
        if found.is_none() && wanted(ident) {
            found = Some(ident.clone());
        }
    });
    found
}

pub fn mentions(tokens: TokenStream, name: &str) -> bool {
    find_ident(tokens, |ident| ident == name).is_some()
}

/// The name of the function that `call` calls, if it names one.
pub fn callee(call: &syn::ExprCall) -> String {
    match bare_expr(&call.func) {
        Expr::Path(function) => last_name(&function.path),
        _ => String::new(),
    }
}

/// The name, if `expr` is nothing but one.
pub fn name(expr: &Expr) -> Option<&Ident> {
    match bare_expr(expr) {
        Expr::Path(path) if path.qself.is_none() => path.path.get_ident(),
        _ => None,
    }
}

/// What `expr` is a field, an element or the target of.
pub fn projected(expr: &Expr) -> Option<&Expr> {
    match bare_expr(expr) {
        Expr::Field(field) => Some(&field.base),
        Expr::Index(index) => Some(&index.expr),
        Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => Some(&unary.expr),
        _ => None,
    }
}

/// What is left of `expr` without fields, indices and dereferences.
pub fn root(expr: &Expr) -> &Expr {
    projected(expr).map_or(bare_expr(expr), root)
}

/// Whether `expr` names a place, as opposed to making a value.
pub fn is_place(expr: &Expr) -> bool {
    matches!(bare_expr(expr), Expr::Path(_)) || projected(expr).is_some()
}

/// Whether `expr` is a place that can be found later just as well, with no call.
pub fn is_stable_place(expr: &Expr) -> bool {
    match bare_expr(expr) {
        Expr::Index(index) if !matches!(bare_expr(&index.index), Expr::Lit(_) | Expr::Path(_)) => {
            false
        }
        other => projected(other).map_or(matches!(other, Expr::Path(_)), is_stable_place),
    }
}

/// Whether `expr` is made of literals alone.
pub fn is_literal(expr: &Expr) -> bool {
    is_built_of(expr, &|leaf| matches!(leaf, Expr::Lit(_)))
}

/// Whether `expr` is a leaf that `accept` takes, or arrays, tuples and references of such.
pub fn is_built_of(expr: &Expr, accept: &impl Fn(&Expr) -> bool) -> bool {
    match bare_expr(expr) {
        Expr::Array(array) => array.elems.iter().all(|item| is_built_of(item, accept)),
        Expr::Tuple(tuple) => tuple.elems.iter().all(|item| is_built_of(item, accept)),
        Expr::Repeat(repeat) => is_built_of(&repeat.expr, accept),
        Expr::Reference(reference) if reference.mutability.is_none() => {
            is_built_of(&reference.expr, accept)
        }
        Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => is_built_of(&unary.expr, accept),
        leaf => accept(leaf),
    }
}

pub fn is_lazy(op: &BinOp) -> bool {
    matches!(op, BinOp::And(_) | BinOp::Or(_))
}

/// Comparisons borrow their operands.
pub fn is_comparison(op: &BinOp) -> bool {
    use BinOp::{Eq, Ge, Gt, Le, Lt, Ne};
    matches!(op, Eq(_) | Ne(_) | Lt(_) | Le(_) | Gt(_) | Ge(_))
}

pub fn is_compound_assignment(op: &BinOp) -> bool {
    !is_comparison(op) && op.to_token_stream().to_string().ends_with('=')
}

/// The links of a `let` chain, in order. A condition without `let` is one link.
pub fn links(condition: &mut Expr) -> Vec<&mut Expr> {
    fn has_let(expr: &Expr) -> bool {
        match expr {
            Expr::Binary(and) if is_lazy(&and.op) => has_let(&and.left) || has_let(&and.right),
            other => matches!(other, Expr::Let(_)),
        }
    }
    let is_chain = has_let(condition);
    match (is_chain, condition) {
        (true, Expr::Binary(and)) => {
            let mut all = links(&mut and.left);
            all.extend(links(&mut and.right));
            all
        }
        (_, link) => vec![link],
    }
}

pub fn cfg(attrs: &[Attribute]) -> Option<&Attribute> {
    attrs.iter().find(|attr| attr.path().is_ident("cfg") || attr.path().is_ident("cfg_attr"))
}

macro_rules! attribute_getters {
    ($($variant:ident)*) => {
        /// The attributes written in front of `expr`.
        pub fn attributes(expr: &Expr) -> &[Attribute] {
            match expr {
                $(Expr::$variant(expr) => &expr.attrs,)*
                _ => &[],
            }
        }

        pub fn attributes_mut(expr: &mut Expr) -> Option<&mut Vec<Attribute>> {
            match expr {
                $(Expr::$variant(expr) => Some(&mut expr.attrs),)*
                _ => None,
            }
        }
    };
}

attribute_getters! {
    Array Assign Async Await Binary Block Break Call Cast Closure Const Continue Field ForLoop
    Group If Index Let Lit Loop Macro Match MethodCall Paren Path Range RawAddr Reference Repeat
    Return Struct Try Tuple Unary Unsafe While Yield
}

pub fn block_of(expr: Expr) -> Block {
    Block { brace_token: Default::default(), stmts: vec![Stmt::Expr(expr, None)] }
}

/// Moves an expression out, leaving nothing in its place.
pub fn take(expr: &mut Expr) -> Expr {
    std::mem::replace(expr, Expr::Verbatim(TokenStream::new()))
}
