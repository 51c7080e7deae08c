//! The yields themselves.

use std::collections::BTreeSet;
use std::mem::take;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{Expr, Token, parse_quote};

use super::description::Hash;
use super::examined::Examined;
use super::flow::NodeId;
use super::lowering::{ArmId, Lowering};
use super::remaking::{Repeated, is_repeatable};
use super::{calls, patterns, syntax};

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
    /// The statement that makes its wait, if that reads no variable. It then opens `arm`, so that a
    /// load can begin the wait anew.
    pub making: Option<TokenStream>,
    /// A copy of that statement for the same purpose, if it does read variables.
    pub repeated: Option<Repeated>,
    /// Whether nothing needs its value, so that a load can go on without its wait.
    pub can_pass: bool,
    pub checkpoint: Option<syn::LitStr>,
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

/// Whether `expr` only checks the value of a yield for failure, as `(yield …)?` does.
pub fn is_only_checked(expr: &Expr) -> bool {
    let checked = match expr {
        Expr::Try(it) => &it.expr,
        Expr::MethodCall(it)
            if (it.method == "unwrap" || it.method == "expect")
                && it.args.iter().all(syntax::is_literal) =>
        {
            &it.receiver
        }
        _ => return false,
    };
    matches!(syntax::bare_expr(checked), Expr::Yield(_)) || is_only_checked(checked)
}

/// The name in `checkpoint("name")`.
pub fn checkpoint_name(wait: &Expr) -> Option<&syn::LitStr> {
    let Expr::Call(call) = syntax::bare_expr(wait) else { return None };
    match call.args.first().map(syntax::bare_expr)? {
        Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(name), .. }) => {
            (syntax::callee(call) == "checkpoint").then_some(name)
        }
        _ => None,
    }
}

impl Lowering<'_> {
    /// Ends the arm with a yield, and gives the expression for its value in the next.
    pub fn suspend(&mut self, keyword: Token![yield], wait: Option<Expr>) -> Expr {
        let (discards_values, can_pass) =
            (take(&mut self.discards_values), take(&mut self.is_statement));
        let checkpoint = wait.as_ref().and_then(checkpoint_name).cloned();
        let examined = self.examined.take().unwrap_or_else(Examined::everything).of(wait.as_ref());
        let shape = Hash::NEW.tokens(wait.to_token_stream(), false);
        let operand_hash = Hash::NEW.tokens(wait.to_token_stream(), true);
        let (normalised_hash, context_hash) = self.control_path.hashes(shape);
        let mut wait = wait.unwrap_or_else(|| parse_quote!(__ignifx::wait_next_frame()));
        let mut conditions = Vec::new();
        self.extract_conditions(&mut wait, &mut conditions);
        let (inputs, placeholders) = (self.inputs(quote!(#wait)), self.placeholders.len());
        let stands_alone = inputs.as_ref().is_some_and(BTreeSet::is_empty);
        let inputs = inputs.filter(|_| is_repeatable(quote!(#wait)));
        self.with_hidden(|this| {
            this.hoist(&mut wait);
            this.value(&mut wait);
            this.adapt_calls(&mut wait);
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
        let (mut making, mut repeated) = (Some(quote!(#key.begin(__wait, #wait);)), None);
        if let Some(making) =
            making.take_if(|_| !stands_alone || self.placeholders.len() > placeholders)
        {
            repeated = self.repeated(making.clone(), inputs, placeholders);
            self.emit(making);
        }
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
            making,
            repeated,
            can_pass,
            checkpoint,
        });
        let at = Span::call_site().located_at(keyword.span);
        syn::parse_quote_spanned!(at=> __ignifx::moved(#result))
    }

    /// Lets `expr`, which has been walked, call coroutines as it would methods.
    pub fn adapt_calls(&self, expr: &mut Expr) {
        let script = self.declaration.script.as_ref().and_then(|it| patterns::single(&it.pattern));
        let is_script = |expr: &Expr| {
            script.is_some_and(|script| calls::is_named(expr, &syntax::plain(&script.ident)))
                && self.is_lent(expr)
        };
        calls::adapt(expr, &self.declaration.host(), &|expr| self.is_lent(expr), &is_script);
    }
}
