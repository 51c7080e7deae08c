//! `#[cfg]` on code that the lowering takes apart. Only the compiler knows whether a predicate
//! holds, so the macro expands to itself twice: under the predicate, and under its negation.
//! One of the two is compiled, and goes on in the same way.

use std::mem::take;

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Expr, FnArg, Item, ItemFn, Meta, Stmt, Token};

use super::syntax;
use crate::syntax::is_mark;

/// The expansion that decides the first predicate in a declaration, if it has one.
pub fn fork(krate: &TokenStream, declaration: TokenStream) -> Option<TokenStream> {
    let configured = |holds: bool| {
        let mut configure = Configure { predicate: None, holds };
        let tokens = if let Ok(mut function) = syn::parse2::<ItemFn>(declaration.clone()) {
            configure.visit_item_fn_mut(&mut function);
            let function = quote!(#krate::__private::lower_coroutine! { #krate; #function });
            (function, false)
        } else {
            let mut closure: Expr = syn::parse2(declaration.clone()).ok()?;
            configure.visit_expr_mut(&mut closure);
            (quote!({ #krate::__private::lower_coroutine! { #krate; #closure } }), true)
        };
        Some((configure.predicate?, tokens))
    };
    let ((predicate, (with, is_closure)), (_, (without, _))) =
        (configured(true)?, configured(false)?);
    let both = quote!(#[cfg(#predicate)] #with #[cfg(not(#predicate))] #without);
    Some(if is_closure { quote!({ #both }) } else { both })
}

/// Does what the compiler would with the first predicate that it meets, wherever that occurs.
struct Configure {
    predicate: Option<TokenStream>,
    holds: bool,
}

impl Configure {
    /// Applies the predicate to `attrs`, and says whether what they are on stays.
    fn keeps(&mut self, attrs: &mut Vec<Attribute>) -> bool {
        let mut keeps = true;
        for attr in take(attrs) {
            match self.decided(&attr) {
                None => attrs.push(attr),
                Some(_) if attr.path().is_ident("cfg") => keeps &= self.holds,
                Some(_) if !self.holds => {}
                Some(inner) => {
                    attrs.extend(inner.into_iter().map(|meta| Attribute { meta, ..attr.clone() }));
                }
            }
        }
        keeps
    }

    /// If `attr` depends on the predicate: the attributes that follow that in a `cfg_attr`.
    fn decided(&mut self, attr: &Attribute) -> Option<Punctuated<Meta, Token![,]>> {
        let list = syntax::cfg(std::slice::from_ref(attr))?.meta.require_list().ok()?;
        let mut tokens = list.tokens.clone().into_iter();
        let own: TokenStream = tokens.by_ref().take_while(|token| !is_mark(token, ',')).collect();
        let inner = Punctuated::parse_terminated.parse2(tokens.collect()).ok()?;
        let text = own.to_string();
        (self.predicate.get_or_insert(own).to_string() == text).then_some(inner)
    }

    fn keeps_expr(&mut self, expr: &mut Expr) -> bool {
        syntax::attributes_mut(expr).is_none_or(|attrs| self.keeps(attrs))
    }

    fn retain<T>(
        &mut self,
        list: &mut Punctuated<T, Token![,]>,
        keeps: impl Fn(&mut Self, &mut T) -> bool,
    ) {
        let pairs = take(list).into_pairs();
        list.extend(pairs.filter_map(|mut pair| keeps(self, pair.value_mut()).then_some(pair)));
    }
}

impl VisitMut for Configure {
    fn visit_signature_mut(&mut self, signature: &mut syn::Signature) {
        self.retain(&mut signature.inputs, |this, input| match input {
            FnArg::Receiver(receiver) => this.keeps(&mut receiver.attrs),
            FnArg::Typed(parameter) => this.keeps(&mut parameter.attrs),
        });
    }

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        block.stmts.retain_mut(|statement| match statement {
            Stmt::Local(local) => self.keeps(&mut local.attrs),
            Stmt::Macro(call) => self.keeps(&mut call.attrs),
            Stmt::Expr(expr, _) => self.keeps_expr(expr),
            Stmt::Item(_) => true,
        });
        visit_mut::visit_block_mut(self, block);
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Match(choice) => choice.arms.retain_mut(|arm| self.keeps(&mut arm.attrs)),
            Expr::Struct(record) => {
                self.retain(&mut record.fields, |this, field| this.keeps(&mut field.attrs));
            }
            Expr::Array(syn::ExprArray { elems, .. })
            | Expr::Tuple(syn::ExprTuple { elems, .. })
            | Expr::Call(syn::ExprCall { args: elems, .. })
            | Expr::MethodCall(syn::ExprMethodCall { args: elems, .. }) => {
                self.retain(elems, Self::keeps_expr);
            }
            _ => {}
        }
        visit_mut::visit_expr_mut(self, expr);
    }

    fn visit_item_mut(&mut self, _: &mut Item) {}
}
