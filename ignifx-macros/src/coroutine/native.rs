//! Walks code that does not yield. It stays as written, but its uses of locals are noted.

use std::mem;

use quote::{ToTokens, quote};
use syn::{Attribute, Block, Expr, ExprMethodCall, Stmt, UnOp};

use super::bindings::{Origin, Use};
use super::errors::ErrorKind;
use super::lowering::Lowering;
use super::placeholders::Placeholder;
use super::signature::Exit;
use super::temporaries::{self, Hint};
use super::{patterns, syntax};

impl Lowering<'_> {
    /// Walks an expression whose value is taken.
    pub fn value(&mut self, expr: &mut Expr) {
        let is_optional = syntax::cfg(syntax::attributes(expr)).is_some();
        self.conditionally(is_optional, |this| this.certain_value(expr));
    }

    fn certain_value(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Path(_) => self.path(expr, Use::Move),
            Expr::Field(_) | Expr::Index(_) => {
                if let (Expr::Field(_), Some(local)) = (&*expr, self.local_of(syntax::root(expr))) {
                    self.locals[local].moves_out_a_field = true;
                }
                self.place(expr, Use::Part);
            }
            Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => self.place(expr, Use::Part),
            Expr::Unary(syn::ExprUnary { expr, .. })
            | Expr::Paren(syn::ExprParen { expr, .. })
            | Expr::Cast(syn::ExprCast { expr, .. })
            | Expr::Try(syn::ExprTry { expr, .. })
            | Expr::Repeat(syn::ExprRepeat { expr, .. })
            | Expr::Await(syn::ExprAwait { base: expr, .. }) => self.value(expr),
            Expr::Group(group) => {
                self.value(&mut group.expr);
                keep_grouped(expr);
            }
            Expr::Reference(reference) => {
                let how = if reference.mutability.is_some() { Use::Touch } else { Use::Read };
                self.place(&mut reference.expr, how);
            }
            Expr::RawAddr(address) => self.place(&mut address.expr, Use::Touch),
            Expr::Array(syn::ExprArray { elems, .. })
            | Expr::Tuple(syn::ExprTuple { elems, .. }) => {
                elems.iter_mut().for_each(|item| self.value(item));
            }
            Expr::Range(range) => {
                range.start.iter_mut().chain(&mut range.end).for_each(|end| self.value(end));
            }
            Expr::Struct(record) => {
                for field in &mut record.fields {
                    let is_optional = syntax::cfg(&field.attrs).is_some();
                    self.conditionally(is_optional, |this| this.value(&mut field.expr));
                }
                record.rest.iter_mut().for_each(|rest| self.place(rest, Use::Part));
            }
            Expr::Call(call) => {
                self.refuse_addresses_of_copies(call);
                self.call(call);
            }
            Expr::MethodCall(_) => self.method_call(expr),
            Expr::Binary(binary) => self.binary(binary),
            Expr::Assign(_) => self.assignment(expr),
            Expr::Closure(closure) => self.closure(closure.capture.is_some(), |this| {
                closure.inputs.iter().for_each(|input| this.bind_plainly(input));
                this.value(&mut closure.body);
            }),
            Expr::Async(block) => {
                self.closure(block.capture.is_some(), |this| this.native_block(&mut block.block));
            }
            Expr::Const(block) => self.closure(false, |this| this.native_block(&mut block.block)),
            Expr::Unsafe(block) => self.native_block(&mut block.block),
            Expr::Macro(call) => self.macro_call(&mut call.mac),
            Expr::Return(exit) => {
                exit.expr.iter_mut().for_each(|value| self.value(value));
                if self.captures.is_none() && self.declaration.exit != Exit::Unit {
                    let none = || self.declaration.no_value(exit.return_token.span);
                    let value = exit.expr.take().map_or_else(none, ToTokens::into_token_stream);
                    exit.expr = Some(Box::new(Expr::Verbatim(self.returned(value))));
                }
                self.diverge();
            }
            Expr::Yield(misplaced) => {
                let message = if self.captures.is_some() {
                    "`yield` cannot be used inside a closure, `async` block or `const` block; \
                     use a loop, or make this a coroutine of its own and yield that"
                } else {
                    "`yield` cannot be used here; yield first, `let value = yield …;`, and use `value`"
                };
                self.refuse(ErrorKind::MISPLACED_YIELD, misplaced.yield_token, message);
            }
            Expr::Match(choice) => self.native_match(choice),
            _ => self.checking_temporaries(false, |this| this.native_control(expr)),
        }
    }

    /// Walks an expression that is borrowed or looked into where it stands.
    pub fn place(&mut self, expr: &mut Expr, how: Use) {
        self.hinted_place(expr, how, Hint::Nothing);
    }

    fn hinted_place(&mut self, expr: &mut Expr, how: Use, hint: Hint) {
        if temporaries::unmark_extended(expr) {
            return self.checking_temporaries(true, |this| this.place(expr, how));
        }
        match expr {
            Expr::Path(path) => {
                let name = syntax::last_name(&path.path);
                if syntax::name(expr).is_some_and(|name| self.is_variable(name)) {
                    self.path(expr, how);
                } else if name.contains(char::is_lowercase) {
                    self.temporary(expr, hint);
                } else {
                    self.borrowed_item(expr);
                }
            }
            Expr::Paren(inner) => self.hinted_place(&mut inner.expr, how, hint),
            Expr::Group(inner) => {
                self.hinted_place(&mut inner.expr, how, hint);
                keep_grouped(expr);
            }
            Expr::Field(field) => self.place(&mut field.base, Use::Part),
            Expr::Index(index) => {
                self.place(&mut index.expr, Use::Part);
                self.value(&mut index.index);
            }
            Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => {
                self.place(&mut unary.expr, Use::Part);
            }
            _ => self.temporary(expr, hint),
        }
    }

    fn path(&mut self, expr: &mut Expr, how: Use) {
        if let Some(closure) = syntax::name(expr).and_then(|name| self.written_out(name)) {
            *expr = Expr::Verbatim(closure);
        } else if let Some(name) = syntax::name(expr) {
            self.note_name(name, how);
        }
        if self.is_lent(expr)
            && let Expr::Path(path) = expr
            && let Some(segment) = path.path.segments.first_mut()
            && segment.ident == "self"
        {
            segment.ident = syntax::renamed_self(segment.ident.span());
        }
    }

    fn call(&mut self, call: &mut syn::ExprCall) {
        match self.local_of(&call.func) {
            Some(local) if self.locals[local].origin == Origin::BorrowingClosure => {
                self.path(&mut call.func, Use::Touch);
                if self.captures.is_none() {
                    self.note(local, Use::Move);
                }
            }
            None if matches!(*call.func, Expr::Path(_)) => self.path(&mut call.func, Use::Touch),
            _ => self.place(&mut call.func, Use::Touch),
        }
        call.args.iter_mut().for_each(|argument| self.value(argument));
    }

    /// Syntax does not show whether a method takes its receiver. If the name says so, that is
    /// assumed and then verified. If it does not, and it is taken, rustc reports the use after it.
    fn method_call(&mut self, expr: &mut Expr) {
        let Expr::MethodCall(call) = expr else { return };
        let ExprMethodCall { receiver, method, args, .. } = call;
        let (hint, name) = (Hint::of_method(method), method.to_string());
        if let ("push" | "push_back" | "insert" | "extend", Some(item)) =
            (name.as_str(), args.last())
        {
            self.note_contents(self.local_of(receiver), item);
        }
        let is_conversion = name == "into" || name == "try_into";
        let local = self.local_of(receiver).filter(|_| self.captures.is_none() && !self.uncertain);
        let is_named_so = name.starts_with("into_") && args.is_empty();
        let guess = Hint::guessed(method);
        let mut verification = None;
        match local {
            _ if is_conversion => self.value(receiver),
            Some(local) if hint != Hint::Nothing || is_named_so => {
                self.place(receiver, Use::Touch);
                self.note(local, Use::Move);
                let at = syntax::ends(&quote!(#receiver.#method));
                verification = Some(Placeholder::Consumed { node: self.node, local, hint, at });
            }
            Some(local) if guess != Hint::Nothing => {
                self.place(receiver, Use::Touch);
                self.note_maybe_move(local, guess);
            }
            _ if self.is_plain_search(receiver, &name) => self.searched(receiver),
            _ => self.hinted_place(receiver, Use::Touch, guess),
        }
        args.iter_mut().for_each(|argument| self.value(argument));
        if let ("start_coroutine", Some(started)) = (name.as_str(), args.last_mut()) {
            self.adapt_calls(started);
        }
        if let Some(placeholder) = verification {
            self.wrap(expr, placeholder);
        }
    }

    fn binary(&mut self, binary: &mut syn::ExprBinary) {
        let syn::ExprBinary { left, op, right, .. } = binary;
        if syntax::is_lazy(op) {
            let (join, at) = (self.new_join(), syntax::ends(&right));
            self.checking_temporaries(false, |this| {
                this.value(left);
                this.bare_edge(join, at);
                this.value(right);
                this.bare_edge(join, at);
            });
            self.arrive(join);
        } else if syntax::is_comparison(op) {
            self.place(left, Use::Read);
            self.place(right, Use::Read);
        } else if syntax::is_compound_assignment(op) {
            self.value(right);
            self.place(left, Use::Touch);
        } else {
            self.value(left);
            self.value(right);
        }
    }

    fn assignment(&mut self, expr: &mut Expr) {
        let Expr::Assign(assign) = expr else { return };
        self.note_contents(self.local_of(&assign.left), &assign.right);
        if syntax::is_place(&assign.left) {
            self.value(&mut assign.right);
        } else {
            // Destructuring, which like a pattern takes only what it names.
            self.place(&mut assign.right, Use::Part);
        }
        let mut writes = Vec::new();
        self.assignee(&mut assign.left, &mut writes);
        if !writes.is_empty() {
            self.wrap(expr, Placeholder::Assigned(writes));
        }
    }

    fn assignee(&mut self, target: &mut Expr, writes: &mut Vec<super::placeholders::Write>) {
        match target {
            Expr::Tuple(syn::ExprTuple { elems, .. })
            | Expr::Array(syn::ExprArray { elems, .. })
            | Expr::Call(syn::ExprCall { args: elems, .. }) => {
                elems.iter_mut().for_each(|part| self.assignee(part, writes));
            }
            Expr::Struct(record) => {
                record.fields.iter_mut().for_each(|field| self.assignee(&mut field.expr, writes));
            }
            Expr::Infer(_) | Expr::Range(_) => {}
            _ => match self.local_of(target) {
                Some(local) if self.captures.is_none() && !self.uncertain => {
                    self.path(target, Use::Write);
                    let target = target.to_token_stream();
                    writes.push(super::placeholders::Write { node: self.node, local, target });
                }
                _ => self.place(target, Use::Touch),
            },
        }
    }

    /// Walks the body of a closure, then notes its captures as happening here.
    pub fn closure(&mut self, is_move: bool, walk: impl FnOnce(&mut Self)) {
        let outer = self.captures.replace(Vec::new());
        let targets = mem::take(&mut self.targets);
        let (node, reachable, depth) = (self.node, self.reachable, self.scope.len());
        self.diverge();
        self.checking_temporaries(false, walk);
        (self.node, self.reachable, self.targets) = (node, reachable, targets);
        self.scope.truncate(depth);
        let uses = mem::replace(&mut self.captures, outer).unwrap_or_default();
        for &(local, how) in &uses {
            self.note(local, if how == Use::Move { Use::Read } else { how });
        }
        for (local, how) in uses {
            if how == Use::Move || (is_move && how != Use::Part) {
                self.note(local, Use::Move);
            }
        }
    }

    /// Walks code that, if `is_optional`, may be compiled out or skipped.
    pub fn conditionally(&mut self, is_optional: bool, walk: impl FnOnce(&mut Self)) {
        if !is_optional {
            return walk(self);
        }
        let join = self.new_join();
        self.edge(join);
        let outer = mem::replace(&mut self.uncertain, true);
        walk(self);
        self.uncertain = outer;
        self.edge(join);
        self.arrive(join);
    }

    pub fn native_block(&mut self, block: &mut Block) {
        let depth = self.scope.len();
        self.checking_temporaries(false, |this| this.native_statements(&mut block.stmts));
        self.scope.truncate(depth);
    }

    pub fn native_statements(&mut self, statements: &mut Vec<Stmt>) {
        for mut statement in mem::take(statements) {
            let mut after = quote!();
            match &mut statement {
                Stmt::Local(local) => {
                    self.check_optional_let(&local.attrs, &local.pat, false);
                    self.conditionally(syntax::cfg(&local.attrs).is_some(), |this| {
                        after = this.native_let(local);
                    });
                    self.bind_plainly(&local.pat);
                }
                Stmt::Expr(expr, _) => self.value(expr),
                Stmt::Macro(call) => {
                    let is_optional = syntax::cfg(&call.attrs).is_some();
                    self.conditionally(is_optional, |this| this.macro_call(&mut call.mac));
                }
                // It may refer to locals.
                Stmt::Item(syn::Item::Macro(syn::ItemMacro { mac, .. })) => {
                    mac.tokens = self.scan(mac.tokens.clone(), false);
                }
                Stmt::Item(_) => {}
            }
            statements.push(statement);
            statements.extend((!after.is_empty()).then(|| Stmt::Expr(Expr::Verbatim(after), None)));
        }
    }

    /// Walks a `let` up to the point where its variables are bound. The result goes after it.
    fn native_let(&mut self, local: &mut syn::Local) -> proc_macro2::TokenStream {
        let Some(init) = &mut local.init else { return quote!() };
        let source = self.initializer(&local.pat, &mut init.expr);
        if let Some((_, otherwise)) = &mut init.diverge {
            let (node, reachable) = (self.node, self.reachable);
            self.value(otherwise);
            (self.node, self.reachable) = (node, reachable);
        }
        self.matched(source, &local.pat)
    }

    /// Walks the value of a `let`, and gives the local that its pattern looks into, if any.
    pub fn initializer(&mut self, pattern: &syn::Pat, value: &mut Expr) -> Option<usize> {
        if patterns::single(pattern).is_some_and(|name| name.by_ref.is_none()) {
            self.value(value);
            return None;
        }
        self.scrutinee(value)
    }

    /// Has the `#[cfg]` of a `let` decided, if it matters to the lowering whether the variable exists.
    pub fn check_optional_let(&mut self, attrs: &[Attribute], pattern: &syn::Pat, has_slot: bool) {
        let hides = |name: &&syn::PatIdent| self.local_named(&name.ident).is_some();
        if has_slot || patterns::bindings(pattern).iter().any(hides) {
            self.require_unconditional(attrs);
        }
    }
}

/// Makes the invisible group around a `macro_rules!` argument visible where precedence matters:
/// the compiler forgets such groups in tokens that a macro has rebuilt.
fn keep_grouped(expr: &mut Expr) {
    if let Expr::Group(group) = expr
        && matches!(
            *group.expr,
            Expr::Binary(_)
                | Expr::Unary(_)
                | Expr::Cast(_)
                | Expr::Range(_)
                | Expr::Reference(_)
                | Expr::Closure(_)
        )
    {
        let inner = &group.expr;
        *expr = Expr::Verbatim(quote!((#inner)));
    }
}
