//! What may be done to all the items of a loop while they are copied, before its first round.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use syn::{BinOp, Expr, Pat, Stmt, parse_quote};

use super::super::lowering::Lowering;
use super::super::syntax;
use super::{Call, iterators};

/// Methods of the standard library and of vectors that have no effects.
const PURE: &str = "clone to_owned to_string to_vec as_str as_ref as_slice as_deref len is_empty \
    is_some is_none contains contains_key starts_with ends_with trim get first last copied cloned \
    abs min max length distance is_whitespace is_alphabetic is_alphanumeric then_some";

impl Lowering<'_> {
    pub(super) fn can_run_early(&self, call: &Call) -> bool {
        match call.argument.as_ref().map(syntax::bare_expr) {
            _ if call.is("rev enumerate skip take step_by copied cloned flatten") => true,
            Some(Expr::Closure(closure)) if call.is("flat_map") => {
                let body = syntax::bare_expr(&closure.body);
                let is_finite = match body {
                    Expr::MethodCall(inner) => iterators::is_shared_source(inner),
                    other => matches!(other, Expr::Reference(_)),
                };
                is_finite && self.is_pure(body)
            }
            Some(Expr::Closure(closure)) => {
                call.is("map filter filter_map take_while skip_while")
                    && self.is_pure(&closure.body)
            }
            _ => false,
        }
    }

    /// Whether `root` is a `split` by a function of `char`, or by a closure without effects.
    pub(super) fn splits_by_function(&self, root: &Expr) -> bool {
        let Expr::MethodCall(call) = syntax::bare_expr(root) else { return false };
        call.method.to_string().contains("split")
            && match call.args.last().map(syntax::bare_expr) {
                Some(Expr::Closure(closure)) => self.is_pure(&closure.body),
                Some(Expr::Path(function)) => {
                    function.path.segments.iter().any(|it| it.ident == "char")
                }
                _ => false,
            }
    }

    /// Whether `expr` has no effects, makes nothing with a destructor of the game's, and reads
    /// nothing that the rest of the game could change.
    fn is_pure(&self, expr: &Expr) -> bool {
        let is_pure = |part: &Expr| self.is_pure(part);
        match syntax::bare_expr(expr) {
            Expr::Lit(_) => true,
            Expr::Path(_) => !self.is_lent(expr),
            Expr::Field(syn::ExprField { base: expr, .. })
            | Expr::Unary(syn::ExprUnary { expr, .. })
            | Expr::Cast(syn::ExprCast { expr, .. })
            | Expr::Reference(syn::ExprReference { expr, mutability: None, .. }) => is_pure(expr),
            Expr::Binary(syn::ExprBinary { left, op, right, .. }) => {
                let may_panic =
                    matches!(op, BinOp::Div(_) | BinOp::Rem(_)) && !syntax::is_literal(right);
                !may_panic && !syntax::is_compound_assignment(op) && is_pure(left) && is_pure(right)
            }
            Expr::Tuple(tuple) => tuple.elems.iter().all(is_pure),
            Expr::Call(call) => syntax::callee(call) == "Some" && call.args.iter().all(is_pure),
            Expr::MethodCall(call) => {
                (PURE.split(' ').any(|name| call.method == name)
                    || iterators::is_shared_source(call))
                    && is_pure(&call.receiver)
                    && call.args.iter().all(is_pure)
            }
            Expr::Block(body) => {
                matches!(&body.block.stmts[..], [Stmt::Expr(tail, None)] if is_pure(tail))
            }
            _ => false,
        }
    }
}

/// The pattern and the expression that replace the parts of an item which only meet `_`.
fn mask(pattern: &Pat, name: &Ident) -> (TokenStream, TokenStream) {
    match pattern {
        Pat::Wild(_) => (quote!(#name), quote!(__ignifx::borrows::ignored(#name))),
        Pat::Tuple(tuple) if !tuple.elems.iter().any(|part| matches!(part, Pat::Rest(_))) => {
            let parts = tuple.elems.iter().enumerate();
            let (patterns, values): (Vec<_>, Vec<_>) =
                parts.map(|(at, part)| mask(part, &format_ident!("{name}_{at}"))).unzip();
            if values.iter().any(|value| syntax::mentions(value.clone(), "ignored")) {
                return (quote!((#(#patterns,)*)), quote!((#(#values,)*)));
            }
            (quote!(#name), quote!(#name))
        }
        _ => (quote!(#name), quote!(#name)),
    }
}

/// A `map` that leaves out what neither the `stages` nor the loop's own pattern look at, so that it
/// need not be `Clone`. A closure's pattern says as much only if the item is known to be a tuple.
pub(super) fn without_ignored(
    pattern: Option<&Pat>,
    stages: &[Call],
    is_tuple: bool,
) -> Option<Call> {
    let (name, mut masks, mut last) =
        (Ident::new("__item", Span::call_site()), Vec::new(), pattern);
    for stage in stages.iter().filter(|stage| !stage.is("skip take step_by")) {
        let Expr::Closure(closure) = syntax::bare_expr(stage.argument.as_ref()?) else {
            return None;
        };
        let own = match closure.inputs.first().filter(|_| is_tuple)? {
            Pat::Reference(reference) => &*reference.pat,
            other => other,
        };
        if stage.is("map filter_map flat_map map_while") {
            last = Some(own);
            break;
        }
        masks.push(mask(own, &name));
    }
    let (pattern, value) = mask(last?, &name);
    let is_agreed = masks.iter().all(|(_, other)| other.to_string() == value.to_string());
    (is_agreed && syntax::mentions(value.clone(), "ignored")).then(|| Call {
        name: format_ident!("map"),
        argument: Some(parse_quote!(|#pattern| #value)),
    })
}
