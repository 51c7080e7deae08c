//! The yields themselves.

use std::mem::take;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{Expr, Token, parse_quote};

use super::description::Hash;
use super::errors::ErrorKind;
use super::examined::Examined;
use super::flow::NodeId;
use super::lowering::{ArmId, Lowering};
use super::placeholders::Placeholder;
use super::syntax;

pub struct Yield {
    pub span: Span,
    /// Of its operand and the loops and branches around it, with tunable numbers blanked.
    pub normalised_hash: Hash,
    /// Of its operand as written.
    pub operand_hash: Hash,
    /// Of the code that leads up to it, as written. It tells apart yields with equal operands.
    pub context_hash: Hash,
    /// The arm that runs once the wait is over, and the variable that it finds the result in.
    pub arm: ArmId,
    pub result: Ident,
    pub examined: Examined,
    /// Where it begins to wait.
    pub node: NodeId,
    /// The arm that evaluates the conditions of `wait_until` and `wait_while`, if there are any.
    pub conditions: Option<ArmId>,
}

/// The variable through which the wait of the yield with this number is reached.
pub fn key(number: usize) -> Ident {
    format_ident!("__yield{number}")
}

/// Whether `expr` is `yield first_of(…)` or `yield all_of(…)`.
pub fn is_combined(expr: &Expr) -> bool {
    let Expr::Yield(syn::ExprYield { expr: Some(wait), .. }) = expr else { return false };
    matches!(syntax::bare_expr(wait), Expr::Call(call) if matches!(&*syntax::callee(call), "first_of" | "all_of"))
}

impl Lowering<'_> {
    /// Ends the arm with a yield, and gives the expression for its value in the next.
    pub fn suspend(&mut self, keyword: Token![yield], wait: Option<Expr>) -> Expr {
        let discards_values = take(&mut self.discards_values);
        let examined = self.examined.take().unwrap_or_else(Examined::everything).of(wait.as_ref());
        let shape = Hash::NEW.tokens(wait.to_token_stream(), false);
        let operand_hash = Hash::NEW.tokens(wait.to_token_stream(), true);
        let (normalised_hash, context_hash) = self.control_path.hashes(shape);
        let mut wait = wait.unwrap_or_else(|| parse_quote!(__ignifx::wait_next_frame()));
        let mut conditions = Vec::new();
        self.extract_conditions(&mut wait, &mut conditions);
        self.with_hidden(|this| {
            this.hoist(&mut wait);
            this.value(&mut wait);
        });
        let (key, host) = (key(self.yields.len()), self.declaration.host());
        let mut wait =
            quote_spanned!(keyword.span=> __ignifx::Operand::<#host, _>::into_awaitable(#wait));
        if discards_values {
            // The compiler does not look for an unused `Result` inside a `Winner` or a `Vec`.
            let name = quote!(__combined);
            let unused = quote_spanned!(keyword.span=> __ignifx::values::<#host, _>(&#name););
            wait = quote!(match #wait { __combined => { if false { #unused } __combined } });
        }
        self.emit(quote!(#key.begin(__wait, #wait);));
        let join = self.new_join();
        self.joins[join].at = Some(keyword.span);
        self.emit_jump(join);
        self.split(join);
        let conditions = (!conditions.is_empty()).then(|| self.conditions(conditions, join));
        let result = self.fresh("result");
        self.yields.push(Yield {
            span: keyword.span,
            normalised_hash,
            operand_hash,
            context_hash,
            arm: self.arm,
            result: result.clone(),
            examined,
            node: self.joins[join].node,
            conditions,
        });
        let at = Span::call_site().located_at(keyword.span);
        syn::parse_quote_spanned!(at=> __ignifx::moved(#result))
    }

    /// Replaces each condition in a wait with its number. The coroutine tests it when asked.
    fn extract_conditions(&mut self, wait: &mut Expr, found: &mut Vec<Expr>) {
        match wait {
            Expr::Paren(syn::ExprParen { expr, .. }) | Expr::Group(syn::ExprGroup { expr, .. }) => {
                self.extract_conditions(expr, found);
            }
            Expr::Tuple(syn::ExprTuple { elems, .. })
            | Expr::Array(syn::ExprArray { elems, .. }) => {
                elems.iter_mut().for_each(|member| self.extract_conditions(member, found));
            }
            Expr::Call(call) => match (syntax::callee(call).as_str(), call.args.first_mut()) {
                ("first_of" | "all_of", Some(members)) => self.extract_conditions(members, found),
                ("wait_until" | "wait_while", Some(condition)) => {
                    let number = found.len() as u32;
                    let number = parse_quote!(__ignifx::Numbered(#number));
                    let condition = std::mem::replace(condition, number);
                    self.check_condition(&condition);
                    found.push(condition);
                }
                _ => {}
            },
            _ => {}
        }
    }

    fn check_condition(&mut self, condition: &Expr) {
        match syntax::bare_expr(condition) {
            Expr::Closure(closure) if !closure.inputs.is_empty() => {
                let message = "a condition takes no parameters; use the coroutine's own `self` and \
                               `cx` in it: `|| self.is_open`";
                self.refuse(ErrorKind::PREDICATE, &closure.inputs, message);
            }
            Expr::Closure(syn::ExprClosure { capture: Some(keyword), .. }) => {
                let message = "a condition reads the coroutine's variables in place; remove `move`";
                self.refuse(ErrorKind::PREDICATE, keyword, message);
            }
            Expr::Closure(_) | Expr::Path(_) => {}
            other => {
                let message = "a condition is tested again every frame, so it is a closure: `|| …`";
                self.refuse(ErrorKind::PREDICATE, other, message);
            }
        }
    }

    /// Makes the arm just begun at `waiting` test the conditions, and starts another after it.
    fn conditions(&mut self, conditions: Vec<Expr>, waiting: usize) -> ArmId {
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
