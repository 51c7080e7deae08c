//! Splits the head of a loop into its source and its stages.

use syn::{Expr, Pat, parse_quote};

use super::super::borrows::provenance::Provenance;
use super::super::errors::ErrorKind;
use super::super::lowering::Lowering;
use super::super::syntax;
use super::{Call, Head, STATELESS, Source, Stage, eager, iterators};

/// What the head of a loop is without its adaptors.
#[derive(Clone, Copy, PartialEq)]
enum Root {
    Range,
    /// An iterator that gives up its items.
    Owning,
    Drain,
    /// A reference, or an iterator of a collection or a text.
    Shared,
    /// An iterator of the world.
    Query,
    /// It may not be an iterator, and then its methods are not adaptors.
    Unknown,
}

/// `items` without the adaptors at its end, and those.
fn split(items: &Expr) -> (&Expr, Vec<Call>) {
    match syntax::bare_expr(items) {
        Expr::MethodCall(call) if iterators::is_adaptor(call) => {
            let (root, mut calls) = split(&call.receiver);
            calls.push(Call { name: call.method.clone(), argument: call.args.first().cloned() });
            (root, calls)
        }
        _ => (items, Vec::new()),
    }
}

fn joined(root: &Expr, calls: &[Call]) -> Expr {
    calls.iter().fold(root.clone(), |receiver, Call { name, argument }| {
        let mut call: syn::ExprMethodCall = parse_quote!(receiver.#name());
        *call.receiver = receiver;
        call.args.extend(argument.clone());
        Expr::MethodCall(call)
    })
}

/// Moves a `rev` or a `cycle` to the front of `calls`, if the adaptors before it cannot tell.
fn bring_forward(calls: &mut [Call]) {
    let Some(at) = calls.iter().position(|call| call.is("rev cycle")) else { return };
    let filters = if calls[at].is("rev") { "filter filter_map" } else { "" };
    if calls[..at].iter().all(|call| call.is("map inspect copied cloned") || call.is(filters)) {
        calls[..=at].rotate_right(1);
    }
}

impl Lowering<'_> {
    fn root_kind(&self, root: &Expr) -> Root {
        match syntax::bare_expr(root) {
            Expr::Range(_) => Root::Range,
            Expr::Reference(_) => Root::Shared,
            Expr::MethodCall(call) if self.is_query(call) => Root::Query,
            Expr::MethodCall(call) if iterators::is_shared_source(call) => Root::Shared,
            Expr::MethodCall(call) if call.method == "drain" => Root::Drain,
            Expr::MethodCall(call) if call.method == "into_iter" => Root::Owning,
            _ => Root::Unknown,
        }
    }

    /// `pattern` is that of the loop, if the items go straight to it.
    pub fn plan(&mut self, items: &Expr, pattern: Option<&Pat>) -> Head {
        let (root, calls) = split(items);
        self.refuse_mutable(root);
        let kind = self.root_kind(root);
        let (is_borrow, is_sure) = match syntax::bare_expr(root) {
            Expr::MethodCall(call) if kind == Root::Shared || kind == Root::Drain => {
                (call.method == "iter" || !calls.is_empty(), self.is_own_place(&call.receiver))
            }
            _ => (true, kind == Root::Query || kind == Root::Shared && self.is_borrow(root)),
        };
        let is_sure = is_sure || syntax::name(root).is_some() && self.is_own_place(root);
        let must_end = is_sure && is_borrow && kind != Root::Unknown;
        let planned = (kind != Root::Unknown).then(|| self.plan_stages(root, kind, calls, pattern));
        let mut head = planned.flatten().unwrap_or_else(|| {
            let (root, provenance) = (Some(items.clone()), self.provenance_of_items(items));
            let probe = Some(provenance).filter(|it| it.borrows() || pattern.is_none());
            Head { source: Source { root, probe, ..Source::default() }, stages: Vec::new() }
        });
        (head.source.is_sure, head.source.must_end) = (is_sure, must_end);
        head
    }

    fn refuse_mutable(&mut self, root: &Expr) {
        let fix = match syntax::bare_expr(root) {
            Expr::MethodCall(call) if !call.method.to_string().ends_with("_mut") => return,
            Expr::MethodCall(call) if self.is_query(call) => {
                "loop over `cx.query::<T>()`, and get each component from its entity again after the yield"
            }
            Expr::MethodCall(call) if call.method == "values_mut" => {
                "loop over `.keys()`, and use `get_mut(key)`"
            }
            Expr::MethodCall(_)
            | Expr::Reference(syn::ExprReference { mutability: Some(_), .. }) => {
                "loop over indices, `for i in 0..items.len()`, and write `items[i]`"
            }
            _ => return,
        };
        let message =
            format!("a loop that yields goes over a copy, so its changes would be lost; {fix}");
        self.refuse(ErrorKind::MUTABLE_LOOP, root, &message);
    }

    /// Gives `None` if some adaptor fits neither in the source nor after it.
    fn plan_stages(
        &mut self,
        root: &Expr,
        kind: Root,
        mut calls: Vec<Call>,
        pattern: Option<&Pat>,
    ) -> Option<Head> {
        let is_copied = self.is_copied(root);
        let mut count = 0;
        loop {
            bring_forward(&mut calls[count..]);
            let fits = calls.get(count).is_some_and(|call| match kind {
                Root::Drain => call.is("rev enumerate"),
                _ if is_copied => self.can_run_early(call),
                // Constant text is saved by a copy, which has to end.
                Root::Shared
                    if call.is("zip chain") || calls[..count].iter().any(|it| it.is("cycle")) =>
                {
                    false
                }
                _ => {
                    iterators::is_chain(&joined(root, &calls[..=count]))
                        && call.argument.iter().all(|other| self.can_be_held(other))
                }
            });
            if !fits {
                break;
            }
            count += 1;
        }
        let mut rest = calls.split_off(count);
        let written = joined(root, &calls);
        let provenance = self.provenance_of_items(&written);
        let mut source = Source::default();
        if is_copied {
            source.cycles = kind != Root::Drain && rest.first().is_some_and(|it| it.is("cycle"));
            rest.drain(..usize::from(source.cycles));
            if kind != Root::Drain
                && !calls.iter().any(|call| call.is("map filter_map flat_map flatten cloned"))
            {
                calls.extend(eager::without_ignored(pattern, &rest, kind == Root::Query));
            }
            (source.root, source.eager) = (Some(root.clone()), calls);
            source.is_finite = kind == Root::Query || self.splits_by_function(root);
            source.probe = Some(provenance.max(Provenance::Borrowed));
        } else {
            source.root = Some(written);
            source.probe = Some(provenance).filter(|it| it.borrows() || kind == Root::Shared);
        }
        // Rust drops the first part of a `chain` when that ends, and a stage does not.
        let may_chain = !matches!(kind, Root::Owning | Root::Drain);
        let stages = rest.into_iter().map(|call| match &call.argument {
            Some(other) if call.is("zip") || call.is("chain") && may_chain => {
                Some(Stage::Joined(call.name, self.plan(other, None)))
            }
            Some(function) if call.is(STATELESS) || call.is("skip_while flat_map") => {
                self.can_write_again(function).then_some(Stage::Call(call))
            }
            _ => call
                .is("enumerate skip take step_by copied cloned flatten")
                .then_some(Stage::Call(call)),
        });
        Some(Head { source, stages: stages.collect::<Option<_>>()? })
    }

    /// Whether `root` is plainly a borrow of something that is not a constant.
    fn is_copied(&self, root: &Expr) -> bool {
        match self.root_kind(root) {
            Root::Query | Root::Drain => true,
            Root::Shared => self.provenance_of_items(root).borrows(),
            Root::Range | Root::Owning | Root::Unknown => false,
        }
    }

    /// Whether the argument of an adaptor can stay in the source as it is.
    fn can_be_held(&self, argument: &Expr) -> bool {
        let (root, calls) = split(argument);
        !self.is_copied(root) && (calls.is_empty() || iterators::is_chain(argument))
    }

    fn can_write_again(&self, function: &Expr) -> bool {
        match syntax::bare_expr(function) {
            Expr::Closure(closure) => self.can_repeat(closure),
            Expr::Path(_) => self.local_of(function).is_none(),
            _ => false,
        }
    }
}
