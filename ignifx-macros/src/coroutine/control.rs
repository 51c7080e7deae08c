//! Blocks, branches and loops that yield.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Attribute, Block, Expr, Item, Pat, Stmt, parse_quote};

use super::bindings::{Origin, is_primitive};
use super::errors::Mistake;
use super::flow::{Event, LocalId};
use super::lowering::{Destination, JoinId, Lowering, Target};
use super::signature::Exit;
use super::{macros, patterns, syntax};

/// Whether `expr` is lowered by sending its value to a [`Destination`].
pub fn is_control(expr: &Expr) -> bool {
    match syntax::bare(expr) {
        Expr::Binary(binary) => syntax::is_lazy(&binary.op) && syntax::yields(&binary.right),
        Expr::Block(_) | Expr::If(_) | Expr::Match(_) => syntax::yields(expr),
        Expr::Loop(_) | Expr::While(_) | Expr::ForLoop(_) => syntax::yields(expr),
        _ => false,
    }
}

impl Lowering<'_> {
    pub fn function(&mut self, mut body: Block) {
        let declaration = self.declaration;
        for lent in declaration.script.iter().chain(&declaration.context) {
            self.bind_lent(&lent.pattern);
        }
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
            let origin = if is_primitive(ty) { Origin::Plain } else { Origin::Unknown };
            let local = self.declare(name.clone(), own.and_then(|own| own.mutability), origin);
            self.locals[local].attrs.clone_from(attrs);
            self.record(Event::Write(local));
        }
        let start = self.new_join();
        self.edge(start);
        self.split(start);
        self.lift_items(&mut body);
        body.stmts.splice(0..0, rebound);
        self.statements(body, Destination::Return);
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
                let value = if is_unit { quote!(#value) } else { self.returned(quote!(#value)) };
                quote!(return #value;)
            }
        }
    }

    /// Delivers the `()` of a block that ends without a value, if its end can be reached.
    fn deliver_unit(&mut self, destination: Destination, at: proc_macro2::Span) -> TokenStream {
        if !self.reachable {
            return quote!();
        }
        match destination {
            Destination::Unit => quote!(),
            _ => self.deliver(Some(Expr::Verbatim(quote_spanned!(at=> {}))), destination),
        }
    }

    /// Lowers `expr` and sends its value to `destination`.
    pub fn lower(&mut self, mut expr: Expr, destination: Destination) {
        if !is_control(&expr) {
            return self.with_hidden(|this| {
                this.hoist(&mut expr);
                this.sealed(|this| this.deliver(Some(expr), destination));
            });
        }
        self.lift_attributes(syntax::attributes(&expr));
        match expr {
            Expr::Paren(inner) => self.lower(*inner.expr, destination),
            Expr::Group(inner) => self.lower(*inner.expr, destination),
            Expr::Binary(syn::ExprBinary { left, op, right, .. }) => {
                let mut branch: syn::ExprIf = parse_quote!(if true { true } else { false });
                branch.cond = left;
                match op {
                    syn::BinOp::And(_) => branch.then_branch = syntax::block_of(*right),
                    _ => branch.else_branch = Some((Default::default(), right)),
                }
                self.lower(Expr::If(branch), destination);
            }
            Expr::Block(block) => self.joined(|this, end| {
                let label = block.label.map(|label| label.name);
                this.targets.push(Target {
                    label,
                    end,
                    head: None,
                    destination: Some(destination),
                });
                this.block(block.block, destination, end);
                this.targets.pop();
            }),
            Expr::If(branch) => self.joined(|this, end| {
                let at = branch.if_token.span;
                this.joined(|this, failed| {
                    this.guarded(*branch.cond, branch.then_branch, destination, end, failed);
                });
                if let Some((_, otherwise)) = branch.else_branch {
                    this.lower(*otherwise, destination);
                } else {
                    let unit = this.deliver_unit(destination, at);
                    this.emit(unit);
                }
                this.emit_jump(end);
            }),
            Expr::Match(choice) => self.joined(|this, end| this.choice(choice, destination, end)),
            Expr::Loop(endless) => self.joined(|this, end| {
                this.repeat(endless.label, destination, end, |this, head| {
                    this.block(endless.body, Destination::Unit, head);
                });
            }),
            Expr::While(repeat) => {
                self.joined(|this, end| {
                    this.repeat(repeat.label, Destination::Unit, end, |this, head| {
                        this.guarded(*repeat.cond, repeat.body, Destination::Unit, head, end);
                    });
                });
                let unit = self.deliver_unit(destination, repeat.while_token.span);
                self.emit(unit);
            }
            Expr::ForLoop(each) => {
                let at = each.for_token.span;
                self.joined(|this, end| this.for_each(each, end));
                let unit = self.deliver_unit(destination, at);
                self.emit(unit);
            }
            _ => {}
        }
    }

    /// Takes over the attributes of something that the lowering takes apart.
    pub fn lift_attributes(&mut self, attrs: &[Attribute]) {
        if let Some(cfg) = syntax::cfg(attrs) {
            let message = "`#[cfg]` cannot remove code that yields; write `if cfg!(…) { … }`";
            self.refuse(Mistake::Cfg, cfg, message);
        }
        for attr in attrs {
            if let syn::Meta::List(syn::MetaList { path, tokens, .. }) = &attr.meta
                && (path.is_ident("allow") || path.is_ident("expect"))
            {
                self.lints.push(parse_quote!(#[allow(#tokens)]));
            }
        }
    }

    /// Lowers a block and then jumps to `next`.
    fn block(&mut self, mut block: Block, destination: Destination, next: JoinId) {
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
        statements.extend(optional.map(|last| Stmt::Expr(last, Some(Default::default()))));
        let tail_yields = tail.as_ref().is_some_and(syntax::yields);
        let last_yield = statements.iter().rposition(syntax::statement_yields);
        let count = if tail_yields { statements.len() } else { last_yield.map_or(0, |at| at + 1) };
        let mut trailing = statements.split_off(count);
        for (position, statement) in statements.into_iter().enumerate() {
            self.statement(statement, tail_yields || position + 1 < count);
        }
        match tail {
            Some(tail) if tail_yields => self.lower(tail, destination),
            tail => self.sealed(|this| {
                this.native_statements(&mut trailing);
                let delivery = match tail {
                    Some(tail) => this.deliver(Some(tail), destination),
                    None => this.deliver_unit(destination, block.brace_token.span.close()),
                };
                quote!(#(#trailing)* #delivery)
            }),
        }
    }

    fn statement(&mut self, statement: Stmt, yield_follows: bool) {
        match statement {
            Stmt::Local(local) => self.with_hidden(|this| this.variable(local, yield_follows)),
            Stmt::Item(Item::Macro(definition)) => self.lift_macro(&definition),
            Stmt::Expr(expr, None) if is_control(&expr) => self.lower(expr, Destination::Unit),
            Stmt::Expr(mut expr, _) if syntax::yields(&expr) => self.with_hidden(|this| {
                this.hoist(&mut expr);
                this.native_statement(Stmt::Expr(expr, Some(Default::default())));
            }),
            other => self.native_statement(other),
        }
    }

    fn native_statement(&mut self, statement: Stmt) {
        self.sealed(|this| {
            let mut statements = vec![statement];
            this.native_statements(&mut statements);
            let call = match &statements[..] {
                [Stmt::Macro(call)] => Some((&call.attrs, &call.mac)),
                [Stmt::Expr(Expr::Macro(call), _)] => Some((&call.attrs, &call.mac)),
                _ => None,
            };
            match call {
                // As an expression it cannot declare a variable, which would have no slot.
                Some((attrs, call)) if macros::may_declare(call) => quote! {
                    #(#attrs)*
                    #[allow(semicolon_in_expressions_from_macros)]
                    let _ = #call;
                },
                _ => quote!(#(#statements)*),
            }
        });
    }

    fn variable(&mut self, mut local: syn::Local, has_slots: bool) {
        let annotation = if let Pat::Type(typed) = &local.pat { Some(&*typed.ty) } else { None };
        let single = patterns::single(&local.pat)
            .filter(|_| local.init.as_ref().is_none_or(|init| init.diverge.is_none()));
        let (mut origin, mut after) = (Origin::Unknown, quote!());
        self.check_optional_let(&local.attrs, &local.pat, true);
        if let Some(init) = &mut local.init {
            if is_control(&init.expr) {
                *init.expr = self.through_variable(syntax::take(&mut init.expr), annotation);
            }
            self.hoist(&mut init.expr);
            origin = self.origin_of(&init.expr);
            if has_slots && patterns::borrows(&local.pat) {
                self.mark_extended_place(&mut init.expr);
            } else if has_slots {
                self.mark_extended(&mut init.expr);
            }
            let source = self.initializer(&local.pat, &mut init.expr);
            if let Some((_, otherwise)) = &mut init.diverge {
                let code = self.nested(|this| this.diverging(syntax::take(otherwise)));
                **otherwise = Expr::Verbatim(quote!({ #code }));
            }
            after = self.matched(source, &local.pat);
        }
        if annotation.is_some_and(is_primitive) {
            origin = Origin::Plain;
        }
        let has_value = local.init.is_some();
        let quiet = (!has_value).then(|| quote!(#[allow(unused_variables, unused_mut)]));
        self.emit(quote!(#quiet #local #after));
        let first = self.locals.len();
        match single {
            _ if !has_slots => self.bind_plainly(&local.pat),
            Some(binding) => drop(self.track(binding, origin, has_value)),
            None => self.track_all(&local.pat, origin, has_value),
        }
        self.locals[first..].iter_mut().for_each(|own| own.attrs.clone_from(&local.attrs));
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

    /// Lowers `body` under `condition`: on to `next` after it, or to `failed` instead.
    fn guarded(
        &mut self,
        mut condition: Expr,
        body: Block,
        destination: Destination,
        next: JoinId,
        failed: JoinId,
    ) {
        let links: Vec<Expr> =
            syntax::links(&mut condition).into_iter().map(syntax::take).collect();
        let body_yields = syntax::block_yields(&body);
        self.chain(
            links,
            body_yields,
            failed,
            Box::new(|this| this.block(body, destination, next)),
        );
    }

    fn chain(
        &mut self,
        mut links: Vec<Expr>,
        body_yields: bool,
        failed: JoinId,
        body: Box<dyn FnOnce(&mut Self) + '_>,
    ) {
        if links.is_empty() {
            return body(self);
        }
        let link = links.remove(0);
        let yields = body_yields || links.iter().any(syntax::yields);
        let rest = |this: &mut Self| this.chain(links, body_yields, failed, body);
        let (pattern, value) = match link {
            Expr::Let(test) => (*test.pat, *test.expr),
            mut test => {
                self.with_hidden(|this| {
                    this.hoist(&mut test);
                    this.value(&mut test);
                });
                let (then, otherwise) =
                    (self.nested(rest), self.nested(|this| this.emit_jump(failed)));
                return self.emit(quote!(if (#test) { #then } else { #otherwise };));
            }
        };
        let origin = self.origin_of(&value);
        let keeps = yields && !patterns::takes_everything(&pattern);
        self.scrutinise(value, yields, keeps, |this, value, source| {
            let then = this.case(source, &pattern, yields.then_some(origin), rest);
            let otherwise = this.nested(|this| this.emit_jump(failed));
            let keyword = quote_spanned!(pattern.span()=> let);
            this.emit(quote!(if #keyword #pattern = #value { #then } else { #otherwise };));
        });
    }

    /// Evaluates a value to match against. If `yields`, that happens while Rust would keep its
    /// temporaries; if `keeps`, also while something is left of the value itself.
    fn scrutinise(
        &mut self,
        mut value: Expr,
        yields: bool,
        keeps: bool,
        arms: impl FnOnce(&mut Self, TokenStream, Option<LocalId>),
    ) {
        self.hoist(&mut value);
        let is_unit_value = matches!(syntax::bare(&value), Expr::Path(path)
            if syntax::last_segment(&path.path).starts_with(char::is_uppercase));
        if syntax::is_place(&value) {
            let watch = yields && (keeps || !is_unit_value);
            let source = self.watch(watch, |this| this.scrutinee(&mut value));
            return arms(self, value.into_token_stream(), source);
        }
        let at = value.span();
        self.watch(yields, |this| this.value(&mut value));
        if !keeps {
            return arms(self, quote!((#value)), None);
        }
        self.holding(quote!(#value), at, Origin::Hidden, |this, local| {
            let name = this.locals[local].name.clone();
            this.note(local, super::bindings::Use::Part);
            arms(this, quote!(#name), Some(local));
        });
    }

    /// Puts `value` in a hidden variable for the length of `inside`, and keeps its temporaries.
    fn holding(
        &mut self,
        value: TokenStream,
        at: proc_macro2::Span,
        origin: Origin,
        inside: impl FnOnce(&mut Self, LocalId),
    ) {
        let mut name = self.fresh("held");
        name.set_span(name.span().located_at(at));
        let binding = patterns::of_name(name, true);
        let code = self.nested(|this| {
            let local = this.track(&binding, origin, true);
            inside(this, local);
        });
        self.emit(quote!(match (#value) { #binding => { #code } };));
    }

    /// The code for when `pattern` has matched. Its variables get slots if an origin is given.
    fn case(
        &mut self,
        source: Option<LocalId>,
        pattern: &Pat,
        origin: Option<Origin>,
        body: impl FnOnce(&mut Self),
    ) -> TokenStream {
        self.nested(|this| {
            let start = this.matched(source, pattern);
            this.emit(start);
            match origin {
                Some(origin) => this.track_all(pattern, origin, true),
                None => this.bind_plainly(pattern),
            }
            body(this);
        })
    }

    fn choice(&mut self, choice: syn::ExprMatch, destination: Destination, end: JoinId) {
        let yielding = || choice.arms.iter().filter(|arm| syntax::yields(&arm.body));
        let yields = yielding().next().is_some();
        let keeps = yielding().any(|arm| !patterns::takes_everything(&arm.pat));
        let (origin, keyword) = (self.origin_of(&choice.expr), choice.match_token);
        self.scrutinise(*choice.expr, yields, keeps, |this, value, source| {
            let mut arms = TokenStream::new();
            for syn::Arm { attrs, mut pat, body, .. } in choice.arms {
                let yields = syntax::yields(&body);
                if let Some(cfg) = syntax::cfg(&attrs) {
                    let message = "`#[cfg]` cannot remove an arm of a `match` that yields; \
                                   give the arm a guard, `if cfg!(…)`";
                    this.refuse(Mistake::Cfg, cfg, message);
                }
                this.guard(&mut pat);
                let code = this.case(source, &pat, yields.then_some(origin), |this| match *body {
                    Expr::Block(body) if body.label.is_none() && body.attrs.is_empty() => {
                        this.block(body.block, destination, end);
                    }
                    body => {
                        this.lower(body, destination);
                        this.emit_jump(end);
                    }
                });
                arms.extend(quote!(#(#attrs)* #pat => { #code }));
            }
            this.emit(quote!(#keyword #value { #arms };));
        });
    }

    /// Starts an arm for the head of a loop, and lowers one round of it.
    fn repeat(
        &mut self,
        label: Option<syn::Label>,
        destination: Destination,
        end: JoinId,
        round: impl FnOnce(&mut Self, JoinId),
    ) {
        let head = self.new_join();
        self.emit_jump(head);
        self.split(head);
        let label = label.map(|label| label.name);
        self.targets.push(Target { label, end, head: Some(head), destination: Some(destination) });
        round(self, head);
        self.targets.pop();
    }

    fn for_each(&mut self, each: syn::ExprForLoop, end: JoinId) {
        let syn::ExprForLoop { label, pat, expr: mut items, body, .. } = each;
        let yields = syntax::block_yields(&body);
        self.hoist(&mut items);
        if !yields {
            let mut each: syn::ExprForLoop = parse_quote!(for _ in () {});
            (each.label, each.pat, each.expr, each.body) = (label, pat, items, body);
            self.native_statement(Stmt::Expr(Expr::ForLoop(each), None));
            return self.emit_jump(end);
        }
        if self.is_borrow(&items) {
            let message = "this borrow would be held across a yield, while the rest of the game runs; \
                           loop over a copy (`.clone()`), or over indices (`0..items.len()`)";
            self.refuse(Mistake::Borrow, &items, message);
        }
        let is_counting = matches!(syntax::bare(&items), Expr::Range(_));
        let origin = if is_counting { Origin::Plain } else { Origin::Unknown };
        let at = items.span();
        self.watch(true, |this| this.value(&mut items));
        let iterator = quote_spanned!(at=> ::core::iter::IntoIterator::into_iter(#items));
        self.holding(iterator, at, Origin::Hidden, |this, local| {
            let name = this.locals[local].name.clone();
            this.repeat(label, Destination::Unit, end, |this, head| {
                let next = parse_quote!(__ignifx::next(&mut #name));
                let pattern: Pat = parse_quote!(::core::option::Option::Some(#pat));
                let keeps = !is_counting && !patterns::takes_everything(&pattern);
                this.scrutinise(next, true, keeps, |this, value, source| {
                    let round = this.case(source, &pattern, Some(origin), |this| {
                        this.block(body, Destination::Unit, head);
                    });
                    let done = this.nested(|this| this.emit_jump(end));
                    this.emit(quote!(match #value {
                        #pattern => { #round }
                        ::core::option::Option::None => { #done }
                    };));
                });
            });
        });
    }
}
