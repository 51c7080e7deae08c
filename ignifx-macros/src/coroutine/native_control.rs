//! Branches, loops and jumps that do not yield.
//!
//! If one path moves a local and another does not, nothing after they meet can name it. So each
//! path that still has it puts it in its slot, whose guard then drops it where Rust would.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Block, Expr, Lifetime, Pat, Stmt};

use super::errors::ErrorKind;
use super::flow::LocalId;
use super::lowering::{Edge, JoinId, Lowering, Target};
use super::placeholders::Placeholder;
use super::{hygiene, syntax};

impl Lowering<'_> {
    pub fn native_control(&mut self, expr: &mut Expr) {
        let depth = self.scope.len();
        match expr {
            Expr::Block(block) if block.label.is_none() => self.native_block(&mut block.block),
            Expr::Block(block) => {
                let end = self.new_join();
                let label = block.label.as_ref().map(|label| label.name.clone());
                self.targets.push(Target { label, end, head: None, destination: None });
                self.branch(&mut block.block, quote!(), end);
                self.targets.pop();
                self.arrive(end);
            }
            Expr::If(_) => self.native_if(expr),

            Expr::Loop(_) | Expr::While(_) | Expr::ForLoop(_) => self.native_loop(expr),
            Expr::Break(_) | Expr::Continue(_) => self.native_jump(expr),
            _ => {}
        }
        self.scope.truncate(depth);
    }

    /// Adds a path that has no place for code.
    pub fn bare_edge(&mut self, join: JoinId, at: (Span, Span)) {
        let edge = self.edge(join);
        self.placeholders.push(Placeholder::Bare { edge, at });
    }

    /// Walks a block that starts with `start` and leads to `join`.
    fn branch(&mut self, block: &mut Block, start: TokenStream, join: JoinId) {
        self.native_block(block);
        let edge = self.edge(join);
        let statements = &block.stmts;
        let code = self.placeholder(Placeholder::Branch(edge), quote!(#start #(#statements)*));
        block.stmts = vec![Stmt::Expr(Expr::Verbatim(code), None)];
    }

    /// Walks a condition, with a path to `failed` for each way it can fail. The result goes at the
    /// start of the block that it guards.
    pub fn native_condition(&mut self, condition: &mut Expr, failed: JoinId) -> TokenStream {
        let at = syntax::ends(&condition);
        let mut links = syntax::links(condition);
        let last = links.len() - 1;
        let mut start = quote!();
        for (position, link) in links.iter_mut().enumerate() {
            let Expr::Let(test) = link else {
                self.value(link);
                self.bare_edge(failed, at);
                continue;
            };
            let source = self.scrutinee(&mut test.expr);
            self.bare_edge(failed, at);
            let after = self.matched(source, &test.pat);
            self.bind_plainly(&test.pat);
            if position == last {
                start = after;
            } else if !after.is_empty() {
                **link = Expr::Verbatim(quote!(#link && { #after true }));
            }
        }
        start
    }

    fn native_if(&mut self, expr: &mut Expr) {
        let Expr::If(branch) = expr else { return };
        let (failed, end, depth) = (self.new_join(), self.new_join(), self.scope.len());
        let changes = self.changes;
        let start = self.native_condition(&mut branch.cond, failed);
        self.branch(&mut branch.then_branch, start, end);
        self.scope.truncate(depth);
        self.arrive(failed);
        match branch.else_branch.as_mut().map(|(_, otherwise)| &mut **otherwise) {
            Some(Expr::Block(block)) => self.branch(&mut block.block, quote!(), end),
            Some(chained) => {
                self.value(chained);
                let edge = self.edge(end);
                if self.changes != changes {
                    self.wrap(chained, Placeholder::Branch(edge));
                }
            }
            None => {
                let edge = self.edge(end);
                if self.changes != changes {
                    self.wrap(expr, Placeholder::MissingElse(edge));
                }
            }
        }
        self.arrive(end);
    }

    /// The temporaries of its scrutinee outlive it, so they are still checked.
    pub fn native_match(&mut self, choice: &mut syn::ExprMatch) {
        let source = self.scrutinee(&mut choice.expr);
        self.checking_temporaries(false, |this| this.native_arms(choice, source));
    }

    fn native_arms(&mut self, choice: &mut syn::ExprMatch, source: Option<LocalId>) {
        let (end, depth) = (self.new_join(), self.scope.len());
        for arm in &mut choice.arms {
            let is_optional = syntax::cfg(&arm.attrs).is_some();
            self.guard(&mut arm.pat);
            let (node, reachable, uncertain) = (self.node, self.reachable, self.uncertain);
            self.uncertain |= is_optional;
            let start = self.matched(source, &arm.pat);
            self.bind_plainly(&arm.pat);
            self.value(&mut arm.body);
            let (edge, body) = (self.edge(end), &arm.body);
            let code = if start.is_empty() { quote!(#body) } else { quote!({ #start #body }) };
            *arm.body = Expr::Verbatim(self.placeholder(Placeholder::Branch(edge), code));
            self.scope.truncate(depth);
            (self.node, self.reachable, self.uncertain) = (node, reachable, uncertain);
        }
        self.arrive(end);
    }

    /// Walks the guard of a match arm, which may or may not run before any later arm.
    pub fn guard(&mut self, pattern: &mut Pat) {
        let Pat::Guard(guarded) = pattern else { return };
        let depth = self.scope.len();
        self.bind_plainly(&guarded.pat);
        let before = self.scope.len();
        self.conditionally(true, |this| {
            let failed = this.new_join();
            this.native_condition(&mut guarded.guard, failed);
        });
        if self.scope.len() > before {
            let message = "a match guard in a coroutine cannot bind variables; \
                           move the `if let` into the arm";
            self.refuse(ErrorKind::HIDDEN, &guarded.guard, message);
        }
        self.scope.truncate(depth);
    }

    fn native_loop(&mut self, expr: &mut Expr) {
        if let Expr::ForLoop(each) = expr {
            self.value(&mut each.expr);
        }
        let (head, exhausted, end) = (self.new_join(), self.new_join(), self.new_join());
        let entry = self.edge(head);
        self.arrive(head);
        let mut start = quote!();
        let (label, body, entry) = match expr {
            Expr::Loop(endless) => (&endless.label, &mut endless.body, Some(entry)),
            Expr::While(repeat) => {
                start = self.native_condition(&mut repeat.cond, exhausted);
                (&repeat.label, &mut repeat.body, Some(entry))
            }
            Expr::ForLoop(each) => {
                self.wrap(&mut each.expr, Placeholder::Branch(entry));
                self.edge(exhausted);
                self.bind_plainly(&each.pat);
                (&each.label, &mut each.body, None)
            }
            _ => return,
        };
        let label = label.as_ref().map(|label| label.name.clone());
        self.targets.push(Target { label, end, head: Some(head), destination: None });
        self.branch(body, start, head);
        self.targets.pop();
        self.arrive(exhausted);
        self.joins[end].exhaustion = Some(self.edge(end));
        self.arrive(end);
        self.wrap(expr, Placeholder::Loop { entry, end });
    }

    /// The construct that a jump with this label leaves.
    pub fn target(&self, label: Option<&Lifetime>) -> Option<&Target> {
        let mut targets = self.targets.iter().rev();
        let Some(label) = label else { return targets.find(|target| target.head.is_some()) };
        let labelled = targets.filter_map(|target| Some((&target.label.as_ref()?.ident, target)));
        hygiene::resolve(&label.ident, labelled.filter(|(own, _)| **own == label.ident))
    }

    fn native_jump(&mut self, expr: &mut Expr) {
        let attrs = syntax::attributes(expr).to_vec();
        let (label, value, is_break) = match expr {
            Expr::Break(jump) => (&jump.label, jump.expr.as_deref_mut(), true),
            Expr::Continue(jump) => (&jump.label, None, false),
            _ => return,
        };
        label.iter().for_each(|label| self.confirm_label(label));
        let target = self.target(label.as_ref());
        let join = target.and_then(|target| if is_break { Some(target.end) } else { target.head });
        // With no such loop, rustc reports the jump.
        let (Some(join), Some(destination)) = (join, target.map(|target| target.destination))
        else {
            return self.diverge();
        };
        if let Some(destination) = destination {
            let delivery = is_break.then(|| self.deliver(value.map(syntax::take), destination));
            let jump = self.jump(join);
            *expr = Expr::Verbatim(quote!(#(#attrs)* { #delivery #jump }));
            return;
        }
        let code = if let Some(value) = value {
            self.value(value);
            let edge = self.edge(join);
            self.wrap(value, Placeholder::Branch(edge));
            expr.to_token_stream()
        } else {
            let edge: Edge = self.edge(join);
            self.placeholder(Placeholder::NativeJump { edge, attrs }, expr.to_token_stream())
        };
        self.diverge();
        *expr = Expr::Verbatim(code);
    }
}
