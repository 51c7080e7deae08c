//! The error for `yield door.open()`, where `open` is a coroutine of another script.
//!
//! Syntax cannot tell that from a method which gives a wait. So the method is also declared in a
//! trait whose bound never holds: it is never chosen, and words the error if nothing else is.

use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::visit::{self, Visit};
use syn::{Block, Expr, ExprYield};

use super::syntax;

pub fn hints(body: &Block) -> TokenStream {
    let mut methods = YieldedMethods::default();
    methods.visit_block(body);
    if methods.0.is_empty() {
        return quote!();
    }
    let methods = methods.0.iter();
    quote! {
        #[allow(dead_code, non_snake_case, clippy::wrong_self_convention)]
        trait __Yielded { #(fn #methods(&self) {})* }
        impl<T: ?Sized + __ignifx::HasMethod> __Yielded for &T {}
        impl<T: ?Sized + __ignifx::HasMethod> __Yielded for &mut T {}
        impl<T: ?Sized> __Yielded for __ignifx::ComponentRef<T> where Self: __ignifx::HasMethod {}
    }
}

#[derive(Default)]
struct YieldedMethods(BTreeSet<Ident>);

impl Visit<'_> for YieldedMethods {
    fn visit_expr_yield(&mut self, it: &ExprYield) {
        if let Some(Expr::MethodCall(call)) = it.expr.as_deref().map(syntax::bare_expr)
            && !["next", "tick"].iter().any(|wait| call.method == wait)
            && may_be_another_script(&call.receiver)
        {
            self.0.insert(call.method.clone());
        }
        visit::visit_expr_yield(self, it);
    }
}

fn may_be_another_script(receiver: &Expr) -> bool {
    match syntax::bare_expr(receiver) {
        Expr::Path(path) => !path.path.is_ident("self"),
        Expr::Field(_) | Expr::Index(_) | Expr::Try(_) => true,
        Expr::MethodCall(call) => call.method == "unwrap" || call.method == "expect",
        _ => false,
    }
}
