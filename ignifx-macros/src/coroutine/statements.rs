//! Blocks that yield, and the statements in them.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::visit_mut::VisitMut;
use syn::{Attribute, Block, Expr, Item, Pat, Stmt, parse_quote};

use super::bindings::Origin;
use super::borrows::provenance::{PromoteConstants, Provenance};
use super::control::is_control;
use super::control_path::Step;
use super::examined::{Examined, Scope, may_end_in_yield};
use super::flow::Event;
use super::lowering::{Destination, JoinId, Lowering};
use super::signature::Exit;
use super::{closures, patterns, syntax};

impl Lowering<'_> {
    pub fn function(&mut self, mut body: Block) {
        let declaration = self.declaration;
        for lent in declaration.script.iter().chain(&declaration.context) {
            self.bind_lent(&lent.pattern);
        }
        declaration.siblings.iter().for_each(|sibling| self.bind_lent(&sibling.pattern));
        // As in an `async fn`, the arguments from the first pattern on are bound again in the body,
        // so that a pattern's variables are dropped in their parameter's turn.
        let mut rebound: Vec<Stmt> = Vec::new();
        for (name, syn::PatType { attrs, pat, ty, .. }) in &declaration.arguments {
            let own = patterns::single(pat).filter(|own| own.by_ref.is_none());
            if own.is_none() {
                rebound.push(parse_quote!(#[allow(unused_mut)] let mut #name = #name;));
            }
            if !rebound.is_empty() {
                rebound.push(parse_quote!(#(#attrs)* let #pat = #name;));
            }
            let provenance = declaration.provenance_of_argument(self.locals.len());
            let origin = match provenance.borrows() {
                true => Origin::Borrowed,
                false if syntax::is_primitive(ty) => Origin::Plain,
                false => Origin::Unknown,
            };
            let local = self.declare(name.clone(), own.and_then(|own| own.mutability), origin);
            self.locals[local].attrs.clone_from(attrs);
            self.locals[local].provenance = provenance;
            self.record(Event::Write(local));
        }
        let start = self.new_join();
        self.edge(start);
        self.split(start);
        self.lift_items(&mut body);
        body.stmts.splice(0..0, rebound);
        self.statements(body, Destination::Return);
        // The arm after a yield that cannot be reached has no `return`.
        self.emit(quote!(__ignifx::stuck();));
    }

    /// `value` as the step closure returns it.
    pub fn returned(&self, value: TokenStream) -> TokenStream {
        let (exit, output) =
            (super::machine::exit_type(self.declaration.exit), &self.declaration.output);
        quote!(<#exit as __ignifx::Exit<#output>>::finished(#value))
    }

    /// The statement that sends a value, which does not yield, to its destination.
    pub fn deliver(&mut self, value: Option<Expr>, destination: Destination) -> TokenStream {
        if matches!((&value, destination), (None, Destination::Unit)) {
            return quote!();
        }
        let mut value = value.unwrap_or_else(|| parse_quote!(()));
        match destination {
            Destination::Local(local) => {
                let name = &self.locals[local].name;
                let mut assignment: syn::ExprAssign = parse_quote!(#name = ());
                *assignment.right = value;
                let mut assignment = Expr::Assign(assignment);
                self.value(&mut assignment);
                quote!(#assignment;)
            }
            Destination::Unit => {
                self.value(&mut value);
                quote!(__ignifx::moved::<()>(#value);)
            }
            Destination::Return => {
                self.value(&mut value);
                self.diverge();
                let is_unit = self.declaration.exit == Exit::Unit;
                let value = match value {
                    _ if !is_unit => self.returned(quote!(#value)),
                    // `return _ = …` does not parse.
                    Expr::Assign(_) => quote!({ #value }),
                    _ => quote!(#value),
                };
                quote!(return #value;)
            }
        }
    }

    /// Delivers the `()` of a block that ends without a value, if its end can be reached.
    pub fn deliver_unit(&mut self, destination: Destination, at: proc_macro2::Span) -> TokenStream {
        if !self.reachable {
            return quote!();
        }
        match destination {
            Destination::Unit => quote!(),
            Destination::Return if self.declaration.exit == Exit::Unit => {
                self.diverge();
                quote!(return;)
            }
            // At the user's brace, where a missing value is to be reported.
            Destination::Return => {
                self.deliver(Some(Expr::Verbatim(self.declaration.no_value(at))), destination)
            }
            _ => self
                .deliver(Some(Expr::Verbatim(quote_spanned!(at=> __ignifx::unit()))), destination),
        }
    }

    /// Takes over the attributes of something that the lowering takes apart.
    pub fn lift_attributes(&mut self, attrs: &[Attribute]) {
        self.require_unconditional(attrs);
        for attr in attrs {
            if let syn::Meta::List(syn::MetaList { path, tokens, .. }) = &attr.meta
                && (path.is_ident("allow") || path.is_ident("expect"))
            {
                self.lints.push(parse_quote!(#[allow(#tokens)]));
            }
        }
    }

    /// Lowers a block and then jumps to `next`.
    pub fn block(&mut self, mut block: Block, destination: Destination, next: JoinId) {
        if syntax::block_yields(&block) {
            self.lift_items(&mut block);
        }
        self.statements(block, destination);
        self.emit_jump(next);
    }

    fn statements(&mut self, block: Block, destination: Destination) {
        let mut statements = block.stmts;
        let tail = match statements.pop() {
            Some(Stmt::Expr(tail, None)) => Some(tail),
            Some(Stmt::Macro(syn::StmtMacro { attrs, mac, semi_token: None })) => {
                Some(Expr::Macro(syn::ExprMacro { attrs, mac }))
            }
            last => {
                statements.extend(last);
                None
            }
        };
        // What stands under `#[cfg]` at the end of a block is a statement, if anything.
        let (tail, optional) = match tail {
            Some(tail) if syntax::cfg(syntax::attributes(&tail)).is_some() => (None, Some(tail)),
            tail => (tail, None),
        };
        let gives_value = match destination {
            Destination::Return => self.declaration.exit != Exit::Unit,
            other => matches!(other, Destination::Local(_)),
        };
        if let Some(last) = optional.as_ref().filter(|_| gives_value) {
            self.require_unconditional(syntax::attributes(last));
        }
        statements.extend(optional.map(|last| Stmt::Expr(last, Some(Default::default()))));
        let tail_yields = tail.as_ref().is_some_and(syntax::yields);
        let last_yield = statements.iter().rposition(syntax::statement_yields);
        let count = if tail_yields { statements.len() } else { last_yield.map_or(0, |at| at + 1) };
        statements.extend(tail.clone().map(|tail| Stmt::Expr(tail, None)));
        let examined = Vec::from_iter((0..count).map(|at| examined_by(&statements[at..])));
        let has_closures = statements[..count].iter().any(|it| closures::declared_by(it).is_some());
        let all = if has_closures { statements.clone() } else { Vec::new() };
        statements.truncate(statements.len() - usize::from(tail.is_some()));
        let mut trailing = statements.split_off(count);
        for (position, (statement, examined)) in statements.into_iter().zip(examined).enumerate() {
            if !self.declare_helper(all.get(position..).unwrap_or_default()) {
                self.statement(statement, examined, tail_yields || position + 1 < count);
            }
        }
        match tail {
            Some(tail) if tail_yields => self.lower(tail, destination),
            tail => self.emit_scoped(|this| {
                this.native_statements(&mut trailing);
                let delivery = match tail {
                    Some(tail) => this.deliver(Some(tail), destination),
                    None => this.deliver_unit(destination, block.brace_token.span.close()),
                };
                quote!(#(#trailing)* #delivery)
            }),
        }
    }

    fn statement(&mut self, statement: Stmt, examined: Examined, yield_follows: bool) {
        if !syntax::statement_yields(&statement) {
            self.control_path.statement = quote!(#statement);
        }
        match statement {
            Stmt::Local(local) => {
                self.with_hidden(|this| this.variable(local, examined, yield_follows))
            }
            Stmt::Item(Item::Macro(definition)) => self.lift_macro(&definition),
            Stmt::Expr(expr, None) if is_control(&expr) => self.lower(expr, Destination::Unit),
            Stmt::Expr(mut expr, _) if syntax::yields(&expr) => self.with_hidden(|this| {
                let keyword =
                    if let Expr::Yield(wait) = &expr { Some(wait.yield_token) } else { None };
                let is_combined = super::waits::is_combined(&expr);
                this.discards_values = is_combined;
                this.note_examined(&expr, Examined::default);
                let is_checked = super::waits::is_only_checked(&expr);
                this.is_statement = keyword.is_some() || is_checked;
                this.hoist(&mut expr);
                let can_pass = this.yields.last().is_some_and(|point| point.can_pass);
                if let (Some(keyword), Expr::Call(syn::ExprCall { args, .. })) = (keyword, &expr) {
                    // With the user's own span, the warning for an unused `Result` points here.
                    expr = match is_combined {
                        true => parse_quote!(__ignifx::discard(#args)),
                        false if can_pass => {
                            let value = quote!(__value);
                            let used = quote_spanned!(keyword.span=> __ignifx::moved(#value););
                            let given = quote!(::core::option::Option::Some(#value));
                            Expr::Verbatim(quote!(if let #given = #args { #used }))
                        }
                        false => syn::parse_quote_spanned!(keyword.span=> __ignifx::moved(#args)),
                    };
                } else if let Some(point) = this.yields.last().filter(|_| is_checked && can_pass) {
                    let result = &point.result;
                    expr = parse_quote!(if let ::core::option::Option::Some(#result) = #result {
                        #expr;
                    });
                }
                this.native_statement(Stmt::Expr(expr, Some(Default::default())));
            }),
            other => self.native_statement(other),
        }
    }

    pub fn native_statement(&mut self, statement: Stmt) {
        self.emit_scoped(|this| {
            let mut statements = vec![statement];
            this.native_statements(&mut statements);
            let call = match &statements[..] {
                [Stmt::Macro(call)] => Some((&call.attrs, &call.mac)),
                [Stmt::Expr(Expr::Macro(call), _)] => Some((&call.attrs, &call.mac)),
                _ => None,
            };
            match call {
                Some((attrs, call)) => this.macro_statement(attrs, call),
                None => quote!(#(#statements)*),
            }
        });
    }

    fn variable(&mut self, mut local: syn::Local, examined: Examined, has_slots: bool) {
        let annotation = if let Pat::Type(typed) = &local.pat { Some(&*typed.ty) } else { None };
        let single = patterns::single(&local.pat)
            .filter(|_| local.init.as_ref().is_none_or(|init| init.diverge.is_none()));
        let (mut origin, mut after) = (Origin::Unknown, quote!());
        let mut provenance = Provenance::Unknown;
        self.check_optional_let(&local.attrs, &local.pat, true);
        let ((mut remake, inputs), placeholders) =
            (self.remake_of(&local), self.placeholders.len());
        if let Some(init) = &mut local.init {
            let unless = Step::keyword(quote!(let else));
            let unless =
                init.diverge.is_some().then(|| unless.matching(&local.pat).testing(&init.expr));
            self.note_examined(&init.expr, || examined.clone());
            if is_control(&init.expr)
                && (single.is_some() || !matches!(syntax::bare_expr(&init.expr), Expr::Match(_)))
            {
                *init.expr = self.through_variable(syntax::take(&mut init.expr), annotation);
            }
            self.is_statement = matches!((&local.pat, &*init.expr), (Pat::Wild(_), Expr::Yield(_)));
            self.hoist(&mut init.expr);
            (origin, provenance) = (self.origin_of(&init.expr), self.provenance_of(&init.expr));
            let is_reference = matches!(syntax::bare_expr(&init.expr), Expr::Reference(_));
            let is_text = annotation.is_some_and(|ty| syntax::mentions(quote!(#ty), "str"));
            if is_reference && is_text && provenance.borrows() {
                provenance = Provenance::BorrowedText;
            }
            if has_slots && is_reference {
                PromoteConstants.visit_expr_mut(&mut init.expr);
            }
            if has_slots && patterns::borrows(&local.pat) {
                self.mark_extended_place(&mut init.expr);
            } else if has_slots {
                self.mark_extended(&mut init.expr);
            }
            let source = self.initializer(&local.pat, &mut init.expr);
            if let Some(((_, otherwise), unless)) = init.diverge.as_mut().zip(unless) {
                let lower = |this: &mut Self| this.diverging(syntax::take(otherwise));
                let code = self.nested(|this| this.within(unless, lower));
                **otherwise = Expr::Verbatim(quote!({ #code }));
            }
            after = self.matched(source, &local.pat);
        }
        if annotation.is_some_and(syntax::is_primitive) {
            origin = Origin::Plain;
        }
        remake.with_script = self.repeated(quote!(#local), inputs, placeholders);
        let has_value = local.init.is_some();
        let quiet = (!has_value).then(|| quote!(#[allow(unused_variables, unused_mut)]));
        self.emit(quote!(#quiet #local #after));
        let first = self.locals.len();
        match single {
            _ if !has_slots => self.bind_plainly(&local.pat),
            Some(binding) => {
                let own = self.track(binding, origin, has_value);
                self.locals[own].examined = Some(examined);
                self.locals[own].may_become_borrow = origin == Origin::Plain
                    && binding.mutability.is_some()
                    && local.init.as_ref().is_some_and(|it| {
                        {
                            let value = &it.expr;
                            quote!(#value)
                        }
                        .to_string()
                        .contains('"')
                    });
            }
            None => self.track_all(&local.pat, origin, has_value),
        }
        self.inherit(first, provenance);
        remake.declares = first..self.locals.len();
        for own in &mut self.locals[first..] {
            (own.attrs, own.remake) = (local.attrs.clone(), remake.clone());
        }
    }

    /// Lowers the `else` of a `let`. Nothing is emitted after it, so rustc checks that it diverges.
    fn diverging(&mut self, otherwise: Expr) {
        match otherwise {
            Expr::Block(mut block) if syntax::block_yields(&block.block) => {
                self.lift_items(&mut block.block);
                self.statements(block.block, Destination::Unit);
            }
            Expr::Block(block) => self.statements(block.block, Destination::Unit),
            other => self.lower(other, Destination::Unit),
        }
    }
}

/// If the first statement declares what can get the value of a yield: what is looked at in that.
fn examined_by(statements: &[Stmt]) -> Examined {
    match statements {
        [Stmt::Local(syn::Local { pat, init, .. }), rest @ ..]
            if init.as_ref().is_none_or(|init| may_end_in_yield(&init.expr))
                || patterns::single(pat).is_some_and(|it| it.mutability.is_some()) =>
        {
            Examined::by_pattern(pat, Scope::Statements(rest))
        }
        _ => Examined::everything(),
    }
}
