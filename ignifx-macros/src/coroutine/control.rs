//! Branches and loops that yield.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Block, Expr, Pat, Stmt, parse_quote, parse_quote_spanned};

use super::bindings::Origin;
use super::borrows::provenance::Provenance;
use super::control_path::Step;
use super::examined::{Examined, Scope};
use super::flow::LocalId;
use super::lowering::{Destination, JoinId, Lowering, Target};
use super::temporaries::Hint;
use super::{patterns, syntax};

/// Whether `expr` is lowered by sending its value to a [`Destination`].
pub fn is_control(expr: &Expr) -> bool {
    match syntax::bare_expr(expr) {
        Expr::Binary(binary) => syntax::is_lazy(&binary.op) && syntax::yields(&binary.right),
        Expr::Block(_) | Expr::If(_) | Expr::Match(_) => syntax::yields(expr),
        Expr::Loop(_) | Expr::While(_) | Expr::ForLoop(_) => syntax::yields(expr),
        _ => false,
    }
}

impl Lowering<'_> {
    /// Lowers `expr` and sends its value to `destination`.
    pub fn lower(&mut self, mut expr: Expr, destination: Destination) {
        if !is_control(&expr) {
            return self.with_hidden(|this| {
                this.note_destination(&expr, Some(destination));
                this.hoist(&mut expr);
                this.emit_scoped(|this| this.deliver(Some(expr), destination));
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
                let target = Target { label, end, head: None, destination: Some(destination) };
                this.targets.push(target);
                this.block(block.block, destination, end);
                this.targets.pop();
            }),
            Expr::If(branch) => self.joined(|this, end| {
                let at = branch.if_token.span;
                let [then, unless] =
                    [quote!(if), quote!(else)].map(|it| Step::keyword(it).testing(&branch.cond));
                this.in_branch(then, |this| {
                    this.joined(|this, failed| {
                        this.guarded(*branch.cond, branch.then_branch, destination, end, failed);
                    });
                });
                if let Some((_, otherwise)) = branch.else_branch {
                    this.in_branch(unless, |this| this.lower(*otherwise, destination));
                } else {
                    let unit = this.deliver_unit(destination, at);
                    this.emit(unit);
                }
                this.emit_jump(end);
            }),
            Expr::Match(choice) => self.joined(|this, end| this.choice(choice, destination, end)),
            Expr::Loop(endless) => self.joined(|this, end| {
                let step = Step::keyword(quote!(loop));
                this.repeat(step, endless.label, destination, end, |this, head| {
                    this.block(endless.body, Destination::Unit, head);
                });
            }),
            Expr::While(repeat) => {
                self.joined(|this, end| {
                    let step = Step::keyword(quote!(while)).testing(&repeat.cond);
                    this.repeat(step, repeat.label, Destination::Unit, end, |this, head| {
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
        let examined = Vec::from_iter(links.iter().enumerate().map(|(at, link)| match link {
            Expr::Let(test) if syntax::yields(link) => {
                Examined::by_pattern(&test.pat, Scope::Guarded(&links[at + 1..], &body))
            }
            _ => Examined::everything(),
        }));
        let body = Box::new(|this: &mut Self| this.block(body, destination, next));
        self.chain(links.into_iter().zip(examined).collect(), body_yields, failed, body);
    }

    fn chain(
        &mut self,
        mut links: Vec<(Expr, Examined)>,
        body_yields: bool,
        failed: JoinId,
        body: Box<dyn FnOnce(&mut Self) + '_>,
    ) {
        if links.is_empty() {
            return body(self);
        }
        let (link, examined) = links.remove(0);
        let yields = body_yields || links.iter().any(|(link, _)| syntax::yields(link));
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
                return self.emit(quote!(let () = if (#test) { #then } else { #otherwise };));
            }
        };
        let origin = (self.origin_of(&value), self.provenance_of(&value));
        self.note_examined(&value, || examined);
        let keeps = yields && !patterns::takes_everything(&pattern);
        self.scrutinise(value, yields, keeps, |this, value, source| {
            let then = this.case(source, &pattern, yields.then_some(origin), rest);
            let otherwise = this.nested(|this| this.emit_jump(failed));
            let keyword = quote_spanned!(pattern.span()=> let);
            this.emit(
                quote!(let () = if #keyword #pattern = #value { #then } else { #otherwise };),
            );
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
        let is_unit_value = matches!(syntax::bare_expr(&value), Expr::Path(path)
            if syntax::last_name(&path.path).starts_with(char::is_uppercase));
        if syntax::is_place(&value) {
            let is_checked = yields && (keeps || !is_unit_value);
            let source = self.checking_temporaries(is_checked, |this| this.scrutinee(&mut value));
            return arms(self, value.into_token_stream(), source);
        }
        let at = value.span();
        self.checking_temporaries(yields, |this| this.value(&mut value));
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
        self.emit(quote!(let () = match (#value) { #binding => { #code } };));
    }

    /// The code for when `pattern` has matched. Its variables get slots if an origin is given.
    fn case(
        &mut self,
        source: Option<LocalId>,
        pattern: &Pat,
        origin: Option<(Origin, Provenance)>,
        body: impl FnOnce(&mut Self),
    ) -> TokenStream {
        self.nested(|this| {
            let start = this.matched(source, pattern);
            this.emit(start);
            match origin {
                Some((origin, provenance)) => {
                    let first = this.locals.len();
                    this.track_all(pattern, origin, true);
                    this.inherit(first, provenance);
                }
                None => this.bind_plainly(pattern),
            }
            body(this);
        })
    }

    fn choice(&mut self, choice: syn::ExprMatch, destination: Destination, end: JoinId) {
        let yielding = || choice.arms.iter().filter(|arm| syntax::yields(&arm.body));
        let is_operand = std::mem::take(&mut self.match_is_operand);
        let yields = is_operand || yielding().next().is_some();
        let keeps = yielding().any(|arm| !patterns::takes_everything(&arm.pat));
        let origin = (self.origin_of(&choice.expr), self.provenance_of(&choice.expr));
        let keyword = choice.match_token;
        let mut tried = Step::keyword(quote!(match)).testing(&choice.expr);
        let mut value = *choice.expr;
        self.note_examined(&value, || Examined::by_arms(&choice.arms));
        self.hoist(&mut value);
        if is_operand
            && !syntax::is_place(&value)
            && !choice.arms.iter().all(|arm| patterns::takes_everything(&arm.pat))
        {
            // What is left of the value would last to the end of the statement around the `match`.
            self.checking_temporaries(true, |this| this.temporary(&mut value, Hint::Nothing));
        }
        self.scrutinise(value, yields, keeps, |this, value, source| {
            let mut arms = TokenStream::new();
            for syn::Arm { attrs, mut pat, body, .. } in choice.arms {
                let yields = syntax::yields(&body);
                this.require_unconditional(&attrs);
                // An arm is also chosen by the failure of those before it.
                tried = tried.matching(&pat);
                let test = tried.clone();
                this.guard(&mut pat);
                let lower = |this: &mut Self| match *body {
                    Expr::Block(body) if body.label.is_none() && body.attrs.is_empty() => {
                        this.block(body.block, destination, end);
                    }
                    body => {
                        this.lower(body, destination);
                        this.emit_jump(end);
                    }
                };
                let origin = yields.then_some(origin);
                let code = this.case(source, &pat, origin, |this| this.in_branch(test, lower));
                arms.extend(quote!(#(#attrs)* #pat => { #code }));
            }
            this.emit(quote!(let () = #keyword #value { #arms };));
        });
    }

    /// Starts an arm for the head of a loop, and lowers one round of it.
    fn repeat(
        &mut self,
        step: Step,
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
        self.within(step, |this| round(this, head));
        self.targets.pop();
    }

    fn for_each(&mut self, each: syn::ExprForLoop, end: JoinId) {
        let syn::ExprForLoop { label, pat, expr: mut items, body, .. } = each;
        let yields = syntax::block_yields(&body);
        let step = Step::keyword(quote!(for)).matching(&pat).holding(&items);
        self.hoist(&mut items);
        if !yields {
            let mut each: syn::ExprForLoop = parse_quote!(for _ in () {});
            (each.label, each.pat, each.expr, each.body) = (label, pat, items, body);
            self.native_statement(Stmt::Expr(Expr::ForLoop(each), None));
            return self.emit_jump(end);
        }
        let remake = self.remake_of_loop(&items, &pat);
        let mut plan = self.plan(&items, Some(&pat));
        let is_counting = plan.is_counting();
        let origin = if is_counting { Origin::Plain } else { Origin::Unknown };
        let origin = (origin, self.provenance_of_items(&items));
        let (iterator, at) = (self.begin(&mut plan), items.span());
        self.holding(iterator, at, Origin::Hidden, |this, local| {
            let own = &mut this.locals[local];
            own.is_iterator = true;
            own.remake = remake.map(|remake| remake(&own.name)).unwrap_or_default();
            this.repeat(step, label, Destination::Unit, end, |this, head| {
                let next = this.next_item(plan, local);
                let at = proc_macro2::Span::call_site().located_at(pat.span());
                let pattern: Pat = parse_quote_spanned!(at=> ::core::option::Option::Some(#pat));
                let keeps = !is_counting && !patterns::takes_everything(&pattern);
                this.scrutinise(next, true, keeps, |this, value, source| {
                    let round = this.case(source, &pattern, Some(origin), |this| {
                        this.block(body, Destination::Unit, head);
                    });
                    let done = this.nested(|this| this.emit_jump(end));
                    this.emit(quote!(let () = match #value {
                        #pattern => { #round }
                        ::core::option::Option::None => { #done }
                    };));
                });
            });
        });
    }
}
