//! The closures of `wait_until` and `wait_while`, which become an arm of the coroutine.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::visit::{self, Visit};
use syn::{Expr, Stmt, parse_quote};

use super::bindings::Origin;
use super::errors::ErrorKind;
use super::lowering::{ArmId, Lowering};
use super::placeholders::Placeholder;
use super::syntax;

fn each_condition(wait: &mut Expr, visit: &mut dyn FnMut(&mut Expr)) {
    match wait {
        Expr::Paren(syn::ExprParen { expr, .. }) | Expr::Group(syn::ExprGroup { expr, .. }) => {
            each_condition(expr, visit);
        }
        Expr::Tuple(syn::ExprTuple { elems, .. }) | Expr::Array(syn::ExprArray { elems, .. }) => {
            elems.iter_mut().for_each(|member| each_condition(member, visit));
        }
        Expr::Call(call) => match (syntax::callee(call).as_str(), call.args.first_mut()) {
            ("first_of" | "all_of", Some(members)) => each_condition(members, visit),
            ("wait_until" | "wait_while", Some(condition)) => visit(ungrouped(condition)),
            _ => {}
        },
        _ => {}
    }
}

fn ungrouped(expr: &mut Expr) -> &mut Expr {
    match expr {
        Expr::Paren(syn::ExprParen { expr, .. }) | Expr::Group(syn::ExprGroup { expr, .. }) => {
            ungrouped(expr)
        }
        other => other,
    }
}

/// The names that a `move` closure would take. One whose fields are only read stays where it is,
/// since no other code can change it meanwhile.
#[derive(Default)]
struct Captures(Vec<Ident>);

impl Visit<'_> for Captures {
    fn visit_expr(&mut self, expr: &Expr) {
        let changed = match expr {
            Expr::Field(field) if syntax::name(&field.base).is_some() => return,
            Expr::Assign(assign) => &assign.left,
            Expr::Binary(binary) if syntax::is_compound_assignment(&binary.op) => &binary.left,
            Expr::Reference(reference) if reference.mutability.is_some() => &reference.expr,
            Expr::MethodCall(call) => &call.receiver,
            other => other,
        };
        let is_used = !std::ptr::eq(changed, expr) || syntax::name(expr).is_some();
        self.0.extend(syntax::name(syntax::root(changed)).filter(|_| is_used).cloned());
        visit::visit_expr(self, expr);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        syntax::for_each_ident(call.tokens.clone(), &mut |name| self.0.push(name.clone()));
    }
}

impl Lowering<'_> {
    /// Takes the `move` off each condition in `wait`, and gives the statements that move or copy
    /// their variables in its place.
    pub fn moves_into_conditions(&self, wait: &mut Expr) -> Vec<Stmt> {
        let mut moved: Vec<Ident> = Vec::new();
        each_condition(wait, &mut |condition| {
            let Expr::Closure(closure) = condition else { return };
            if closure.capture.take().is_none() {
                return;
            }
            let mut captures = Captures::default();
            captures.visit_expr(&closure.body);
            for name in captures.0 {
                if self.local_named(&name).is_some() && !moved.contains(&name) {
                    moved.push(name);
                }
            }
        });
        let rebind = |name: &Ident| {
            let mutability = self.local_named(name).and_then(|it| self.locals[it].mutability);
            parse_quote!(#[allow(unused_mut)] let #mutability #name = #name;)
        };
        moved.iter().map(rebind).collect()
    }

    /// Replaces each condition in a wait with its number. The coroutine tests it when asked.
    pub fn extract_conditions(&mut self, wait: &mut Expr, found: &mut Vec<Expr>) {
        each_condition(wait, &mut |condition| {
            let number = found.len() as u32;
            let condition = std::mem::replace(condition, parse_quote!(__ignifx::Numbered(#number)));
            self.check_condition(&condition);
            found.push(condition);
        });
    }

    /// A variable that borrows, if `test` only reads variables and that is one of them.
    fn unchanging_borrow<'a>(&self, test: &'a Expr) -> Option<&'a Ident> {
        fn leaves<'a>(expr: &'a Expr, found: &mut Vec<&'a Expr>) {
            match syntax::root(expr) {
                Expr::Binary(it) if !syntax::is_compound_assignment(&it.op) => {
                    [&it.left, &it.right].into_iter().for_each(|side| leaves(side, found));
                }
                Expr::Unary(it) => leaves(&it.expr, found),
                Expr::Lit(_) => {}
                other => found.push(other),
            }
        }
        let mut found = Vec::new();
        leaves(test, &mut found);
        let locals: Option<Vec<_>> = found.iter().map(|leaf| self.local_of(leaf)).collect();
        let at = locals?.into_iter().position(|it| self.locals[it].origin == Origin::Borrowed)?;
        // An index may read the script.
        let is_lent = |name: &Ident| self.is_variable(name) && self.local_named(name).is_none();
        let reads_lent = syntax::find_ident(quote!(#test), is_lent);
        syntax::name(found[at]).filter(|_| reads_lent.is_none())
    }

    fn check_condition(&mut self, condition: &Expr) {
        match syntax::bare_expr(condition) {
            Expr::Closure(closure) if !closure.inputs.is_empty() => {
                let message = "a condition takes no parameters; use the coroutine's own `self` and \
                               `cx` in it: `|| self.is_open`";
                self.refuse(ErrorKind::PREDICATE, &closure.inputs, message);
            }
            Expr::Closure(closure) if let Some(name) = self.unchanging_borrow(&closure.body) => {
                let message = "this borrow is copied at the yield, so the condition would never \
                               change; read through `self` or `cx` in the condition itself";
                self.refuse(ErrorKind::PREDICATE, name, message);
            }
            Expr::Closure(_) | Expr::Path(_) => {}
            other => {
                let message = "a condition is tested again every frame, so it is a closure: `|| …`";
                self.refuse(ErrorKind::PREDICATE, other, message);
            }
        }
    }

    /// Makes the arm just begun at `waiting` test the conditions, and starts another after it.
    pub fn conditions(&mut self, conditions: Vec<Expr>, waiting: usize) -> ArmId {
        self.arms[self.arm].tests_conditions = true;
        let mut tests = TokenStream::new();
        for (number, mut condition) in (0_u32..).zip(conditions) {
            if !matches!(syntax::bare_expr(&condition), Expr::Closure(_)) {
                condition = parse_quote!(|| (#condition)());
            }
            self.value(&mut condition);
            tests.extend(quote!(#number => __ignifx::test(#condition),));
        }
        let again = self.edge(waiting);
        let store_locals = self.placeholder(Placeholder::StoreLocals(again), quote!());
        self.emit(quote! {
            let __holds = match __number { #tests _ => false };
            #store_locals
            __holds
        });
        let (arm, over) = (self.arm, self.new_join());
        self.joins[over].at = self.joins[waiting].at;
        self.edge(over);
        self.split(over);
        // Whoever jumps to the wait is dispatched to the arm after it, which polls first.
        self.joins[waiting].arm = Some(self.arm);
        arm
    }
}
