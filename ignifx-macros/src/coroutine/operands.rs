//! Yields inside larger expressions. Each is run first, after the operands that come before it have
//! been put in variables, so that what remains of the expression does not yield.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::spanned::Spanned;
use syn::{Expr, Type};

use super::control::is_control;
use super::control_path::Step;
use super::errors::ErrorKind;
use super::examined::Examined;
use super::lowering::{Destination, Lowering};
use super::syntax;
use super::temporaries::{Hint, unchecked};

/// How an expression uses one of its operands.
#[derive(Clone, Copy)]
enum Role {
    Value,
    /// Borrowed, or taken by a method that fits the hint.
    Receiver(Hint),
    /// Compared, and so borrowed.
    Compared,
    /// A place that is only looked into after the other operands are known.
    Base,
    Callee,
}

/// The operands of `expr`, in the order in which Rust evaluates them.
fn operands(expr: &mut Expr) -> Vec<(&mut Expr, Role)> {
    fn values<'a>(all: impl IntoIterator<Item = &'a mut Expr>) -> Vec<(&'a mut Expr, Role)> {
        all.into_iter().map(|operand| (operand, Role::Value)).collect()
    }
    fn led<'a>(
        first: (&'a mut Expr, Role),
        rest: impl IntoIterator<Item = &'a mut Expr>,
    ) -> Vec<(&'a mut Expr, Role)> {
        std::iter::once(first).chain(values(rest)).collect()
    }
    match expr {
        Expr::Array(syn::ExprArray { elems, .. }) | Expr::Tuple(syn::ExprTuple { elems, .. }) => {
            values(elems)
        }
        Expr::Call(call) => led((&mut call.func, Role::Callee), &mut call.args),
        Expr::MethodCall(call) => {
            led((&mut call.receiver, Role::Receiver(Hint::guessed(&call.method))), &mut call.args)
        }
        Expr::Index(index) => led((&mut index.expr, Role::Base), [&mut *index.index]),
        Expr::Assign(assign) => values([&mut *assign.right, &mut *assign.left]),
        Expr::Binary(syn::ExprBinary { left, op, right, .. }) => {
            if syntax::is_compound_assignment(op) {
                return values([&mut **right, &mut **left]);
            }
            let role = if syntax::is_comparison(op) { Role::Compared } else { Role::Value };
            led((left, role), [&mut **right])
        }
        Expr::Range(range) => {
            values(range.start.iter_mut().chain(&mut range.end).map(|end| &mut **end))
        }
        Expr::Struct(record) => {
            let fields = record.fields.iter_mut().map(|field| {
                field.colon_token.get_or_insert_default();
                &mut field.expr
            });
            values(fields.chain(record.rest.as_deref_mut()))
        }
        Expr::Break(syn::ExprBreak { expr, .. }) | Expr::Return(syn::ExprReturn { expr, .. }) => {
            values(expr.as_deref_mut())
        }
        Expr::Cast(syn::ExprCast { expr, .. })
        | Expr::Field(syn::ExprField { base: expr, .. })
        | Expr::Group(syn::ExprGroup { expr, .. })
        | Expr::Paren(syn::ExprParen { expr, .. })
        | Expr::Reference(syn::ExprReference { expr, .. })
        | Expr::Repeat(syn::ExprRepeat { expr, .. })
        | Expr::Try(syn::ExprTry { expr, .. })
        | Expr::Unary(syn::ExprUnary { expr, .. }) => values([&mut **expr]),
        _ => Vec::new(),
    }
}

impl Lowering<'_> {
    /// Runs the yields in `expr`, and leaves the rest of it to be walked.
    pub fn hoist(&mut self, expr: &mut Expr) {
        if !syntax::yields(expr) {
            return;
        }
        if is_control(expr) {
            self.match_is_operand = matches!(syntax::bare_expr(expr), Expr::Match(_));
            *expr = self.through_variable(syntax::take(expr), None);
            return;
        }
        self.lift_attributes(syntax::attributes(expr));
        match expr {
            Expr::Yield(wait) => {
                let moves = wait.expr.iter_mut().flat_map(|wait| self.moves_into_conditions(wait));
                let moves: Vec<_> = moves.collect();
                if !moves.is_empty() {
                    self.is_statement = false;
                    *expr = self.through_variable(syn::parse_quote!({ #(#moves)* #wait }), None);
                    return;
                }
                *expr = self.suspend(wait.yield_token, wait.expr.take().map(|wait| *wait));
                return;
            }
            Expr::Binary(binary)
                if syntax::is_compound_assignment(&binary.op)
                    && !syntax::is_stable_place(&binary.left) =>
            {
                self.refuse_order(&binary.left);
            }
            Expr::Assign(assign) if matches!(*assign.left, Expr::Infer(_)) => {
                self.note_examined(&assign.right, Examined::default);
                self.is_statement = matches!(*assign.right, Expr::Yield(_));
            }
            Expr::Assign(assign) => {
                let destination = self.local_of(&assign.left).map(Destination::Local);
                self.note_destination(&assign.right, destination);
            }
            Expr::Break(syn::ExprBreak { label, expr: Some(value), .. }) => {
                let destination = self.target(label.as_ref()).and_then(|it| it.destination);
                self.note_destination(value, destination);
            }
            Expr::Field(syn::ExprField {
                base, member: syn::Member::Unnamed(position), ..
            }) => {
                self.note_examined(base, || Examined::only(position.index as u8));
            }
            Expr::Struct(record) => {
                record.fields.iter().for_each(|field| self.lift_attributes(&field.attrs))
            }
            _ => {}
        }
        let mut operands = operands(expr);
        let Some(last) = operands.iter().rposition(|(operand, _)| syntax::yields(operand)) else {
            return;
        };
        let later = operands[1..].iter().map(|(operand, _)| operand.to_token_stream()).collect();
        let mut held = None;
        for (position, (operand, role)) in operands.iter_mut().enumerate().take(last + 1) {
            let written = (position < last).then(|| operand.clone());
            match held.clone() {
                Some(step) => self.within(step, |this| this.hoist(operand)),
                None => self.hoist(operand),
            }
            if let Some(written) = written {
                let locals = self.locals.len();
                self.spill(operand, *role, &later);
                if self.locals.len() > locals {
                    held = Some(held.unwrap_or_else(Step::default).holding(&written));
                }
            }
        }
        // The parentheses that `(yield a)` needed would be reported as needless around its value.
        if let Expr::Paren(inner) = expr
            && matches!(*inner.expr, Expr::Call(_))
        {
            *expr = syntax::take(&mut inner.expr);
        }
    }

    /// Lowers a branch, loop or block into a variable, and gives the expression for its value.
    pub fn through_variable(&mut self, expr: Expr, ty: Option<&Type>) -> Expr {
        let local = self.hidden(ty, None, expr.span());
        self.locals[local].examined = self.examined.take();
        self.note_contents(Some(local), &expr);
        self.lower(expr, Destination::Local(local));
        if ty.is_none() && !self.locals[local].is_mentioned {
            // No path gives it a value, and so none gives it a type.
            let name = self.locals[local].name.clone();
            self.arms[self.arm].touched.insert(local);
            self.emit(unchecked(quote!(#name = ();)));
        }
        self.moved(local)
    }

    /// Evaluates an operand now, for use after a yield.
    fn spill(&mut self, operand: &mut Expr, role: Role, later: &TokenStream) {
        let is_local = syntax::name(operand).is_some_and(|name| self.is_variable(name));
        let is_stable = syntax::is_stable_place(operand);
        self.lift_attributes(syntax::attributes(operand));
        match role {
            _ if self.is_lent(operand) || syntax::is_literal(operand) => return,
            Role::Base if is_stable => return,
            Role::Callee if is_stable && !is_local => return,
            Role::Receiver(_) | Role::Callee if is_stable => {
                return self.leave_receiver(operand, later);
            }
            Role::Receiver(_) | Role::Base | Role::Callee if syntax::is_place(operand) => {
                return self.refuse_order(operand);
            }
            _ => {}
        }
        let at = operand.span();
        self.checking_temporaries(true, |this| match role {
            Role::Value => this.value(operand),
            Role::Receiver(hint) => this.temporary(operand, hint),
            Role::Compared | Role::Base | Role::Callee => this.temporary(operand, Hint::Nothing),
        });
        let local = self.hidden(None, Some(operand), at);
        *operand = self.moved(local);
    }

    /// Leaves a receiver to be evaluated after the yield, where that cannot be told apart.
    fn leave_receiver(&mut self, receiver: &mut Expr, later: &TokenStream) {
        let root = syntax::root(receiver);
        let (Some(local), Some(name)) = (self.local_of(root), syntax::name(root)) else {
            return self.refuse_order(receiver);
        };
        if syntax::mentions(later.clone(), &name.to_string()) {
            return self.refuse_order(receiver);
        }
        self.late_receivers.push((local, order_error(receiver)));
    }

    fn refuse_order(&mut self, operand: &Expr) {
        self.errors.push(order_error(operand));
    }
}

fn order_error(operand: &Expr) -> syn::Error {
    let message = "Rust would evaluate this before the yield and hold on to it meanwhile; \
                   yield first, `let value = yield …;`, and use `value` here";
    ErrorKind::OPERAND_ORDER.at(operand, message)
}
