//! Code that depends on the data-flow analysis of the whole body. The walk leaves a marker for
//! each piece, and [`Filler`] replaces the markers afterwards.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{format_ident, quote, quote_spanned};
use syn::{Attribute, Expr};

use super::bindings::{Local, Origin, Retention};
use super::errors::ErrorKind;
use super::flow::{Facts, LocalId, NodeId};
use super::lowering::{Edge, JoinId, Lowering, join_label};
use super::temporaries::{Class, Hint};
use crate::syntax::regroup;

const MARKER: &str = "__ignifx_hole_";

pub struct Write {
    pub node: NodeId,
    pub local: LocalId,
    pub target: TokenStream,
}

/// Most wrap some of the user's code, and are filled with just that if nothing is needed.
pub enum Placeholder {
    /// One whose marker has been replaced.
    Filled,
    /// After the `let` of a local.
    Declared { local: LocalId, has_value: bool },
    /// A path to the join of a construct that yields.
    Jump(Edge),
    /// The end of a condition's test.
    StoreLocals(Edge),
    /// Around a branch that does not yield.
    Branch(Edge),
    /// Around an `if` without `else`.
    MissingElse(Edge),
    /// Around a `break` or `continue` whose loop does not yield.
    NativeJump { edge: Edge, attrs: Vec<Attribute> },
    /// Around a loop that does not yield.
    Loop { entry: Option<Edge>, end: JoinId },
    /// Around an assignment to locals.
    Assigned(Vec<Write>),
    /// Around a call of a method that is presumed to take `local`.
    Consumed { node: NodeId, local: LocalId, hint: Hint, at: (Span, Span) },
    /// After a pattern has bound `names` out of `local`, which may only have copied them.
    Destructured {
        node: NodeId,
        local: LocalId,
        names: Vec<Ident>,
        leftovers: Option<(Span, Span)>,
    },
    /// Only a check: a path, such as a failed `&&`, with no room for code that stores a local.
    Bare { edge: Edge, at: (Span, Span) },
    /// Only a check: a local whose method is called at `node`, after a yield among the arguments.
    Receiver { node: NodeId, local: LocalId, error: syn::Error },
}

impl Lowering<'_> {
    pub fn placeholder(&mut self, placeholder: Placeholder, inner: TokenStream) -> TokenStream {
        let marker = format_ident!("{MARKER}{}", self.placeholders.len());
        self.placeholders.push(placeholder);
        quote!(#marker(#inner))
    }

    /// Puts `placeholder` around `expr`.
    pub fn wrap(&mut self, expr: &mut Expr, placeholder: Placeholder) {
        *expr = Expr::Verbatim(self.placeholder(placeholder, quote!(#expr)));
    }
}

pub struct Filler<'a> {
    pub lowering: Lowering<'a>,
    pub facts: Facts,
    /// The value of the program counter for each arm.
    pub numbers: Vec<u32>,
    /// For each local that a method may have moved: its class as that method's receiver.
    pub maybe_moves: BTreeMap<LocalId, Class>,
    /// The locals that some code puts in their slots; and those that it does only if the method
    /// that may have moved them has not.
    pub stored: RefCell<BTreeSet<LocalId>>,
    pub stored_unless_moved: RefCell<BTreeSet<LocalId>>,
}

impl Filler<'_> {
    /// Replaces the markers in `tokens`. Gives `None` if there are none, so that spans stay intact.
    fn replace_markers(&mut self, tokens: TokenStream) -> Option<TokenStream> {
        let (mut filled, mut changed) = (Vec::new(), false);
        let mut tokens = tokens.into_iter();
        while let Some(token) = tokens.next() {
            if let TokenTree::Ident(name) = &token
                && let Some(Ok(index)) =
                    name.to_string().strip_prefix(MARKER).map(str::parse::<usize>)
                && index < self.lowering.placeholders.len()
                && let Some(TokenTree::Group(inner)) = tokens.next()
            {
                let inner = self.fill(inner.stream());
                let placeholder =
                    std::mem::replace(&mut self.lowering.placeholders[index], Placeholder::Filled);
                filled.extend(self.code(placeholder, inner));
                changed = true;
            } else if let TokenTree::Group(group) = &token
                && let Some(inner) = self.replace_markers(group.stream())
            {
                filled.push(regroup(group, inner).into());
                changed = true;
            } else {
                filled.push(token);
            }
        }
        changed.then(|| filled.into_iter().collect())
    }

    pub fn fill(&mut self, tokens: TokenStream) -> TokenStream {
        self.replace_markers(tokens.clone()).unwrap_or(tokens)
    }

    /// Deals with the placeholders that stand for a check and have no marker.
    pub fn run_checks(&mut self) {
        for placeholder in std::mem::take(&mut self.lowering.placeholders) {
            match placeholder {
                Placeholder::Bare { edge, at } => {
                    for local in self.conditionally_moved(edge) {
                        self.require_of(local, "CertainMove", Hint::Nothing, at);
                    }
                }
                // If it is used again the call only borrows it, and no other code can reach it.
                Placeholder::Receiver { node, local, error }
                    if !self.facts.live[node].after.contains(local) =>
                {
                    self.lowering.errors.push(error);
                }
                _ => {}
            }
        }
    }

    fn code(&mut self, placeholder: Placeholder, inner: TokenStream) -> TokenStream {
        match placeholder {
            Placeholder::Declared { local, has_value } => self.declared(local, has_value),
            Placeholder::Jump(edge) => self.jump(edge),
            Placeholder::StoreLocals(edge) => self.store_locals(edge),
            Placeholder::Branch(edge) => then(inner, self.deferred_drops(edge)),
            Placeholder::MissingElse(edge) => match self.deferred_drops(edge) {
                Some(deferred_drops) => quote!(#inner else { #deferred_drops }),
                None => inner,
            },
            Placeholder::NativeJump { edge, attrs } => {
                let label = join_label(edge.to);
                let skips =
                    self.deferred_drops_at_exhaustion(edge.to).map(|_| quote!(break #label));
                match (self.deferred_drops(edge), skips) {
                    (None, None) => inner,
                    (deferred_drops, skips) => {
                        let jump = skips.unwrap_or(inner);
                        quote!(#(#attrs)* { #deferred_drops #jump; })
                    }
                }
            }
            Placeholder::Loop { entry, end } => {
                let label = join_label(end);
                let before = entry.and_then(|entry| self.deferred_drops(entry));
                match (before, self.deferred_drops_at_exhaustion(end)) {
                    (None, None) => inner,
                    (before, None) => quote!({ #before #inner }),
                    (before, after) => quote!({ #before #label: { #inner; #after } }),
                }
            }
            Placeholder::Assigned(writes) => self.assigned(writes, inner),
            Placeholder::Consumed { node, local, hint, at } => {
                self.consumed(node, local, hint, at, inner)
            }
            Placeholder::Destructured { node, local, names, leftovers } => {
                self.destructured(node, local, &names, leftovers)
            }
            Placeholder::Filled | Placeholder::Bare { .. } | Placeholder::Receiver { .. } => inner,
        }
    }

    fn assigned(&mut self, writes: Vec<Write>, inner: TokenStream) -> TokenStream {
        let mut replaced = TokenStream::new();
        for Write { node, local, target } in writes {
            let Local { name, mutability, origin, .. } = &self.lowering.locals[local];
            if mutability.is_none()
                && *origin != Origin::Hidden
                && self.facts.assigned[node].before.contains(local)
            {
                let message =
                    format!("cannot assign twice to `{name}`; declare it with `mut {name}`");
                self.lowering.errors.push(ErrorKind::IMMUTABLE.at(target, message));
            } else if self.facts.assigned[node].before.contains(local)
                && self.facts.maybe_empty[node].before.contains(local)
            {
                // The old value may be in the slot, and assigning drops it.
                let guard = Local::guard(local);
                replaced.extend(quote!(#guard.clear();));
            }
        }
        if replaced.is_empty() { inner } else { quote!(__ignifx::then(#inner, { #replaced })) }
    }

    /// Whether `node` leaves `local` unused but in scope at a split, so its drop must wait.
    fn drop_matters(&self, node: NodeId, local: LocalId) -> bool {
        !self.facts.live[node].after.contains(local)
            && self.facts.crosses_split[node].after.contains(local)
            && self.class(local).is_some()
    }

    /// Has the compiler check the type of `local`, and report at `at`.
    fn require_of(&mut self, local: LocalId, check: &str, hint: Hint, at: (Span, Span)) {
        if matches!(self.lowering.locals[local].retention, Retention::ByType(_) | Retention::Always)
        {
            let slot = self.typed(local);
            let class = self.lowering.classes.add_for(at, hint, Some(slot));
            self.lowering.classes.require(check, &class);
        }
    }

    fn consumed(
        &mut self,
        node: NodeId,
        local: LocalId,
        hint: Hint,
        at: (Span, Span),
        call: TokenStream,
    ) -> TokenStream {
        if !self.drop_matters(node, local) {
            return call;
        }
        if hint != Hint::Nothing {
            self.require_of(local, "Consumed", hint, at);
            return call;
        }
        // A closure that only borrowed the variable could not leave the block.
        let name = &self.lowering.locals[local].name;
        let checked = quote_spanned!(at.1=> __ignifx::IGX_2206_this_method_does_not_take_self_so_call_it_on_a_reference!(#name, #call)
        );
        let if_kept = self.class(local).map(|class| class.if_kept(checked));
        quote!((#if_kept else { #call }))
    }

    fn destructured(
        &mut self,
        node: NodeId,
        local: LocalId,
        names: &[Ident],
        leftovers: Option<(Span, Span)>,
    ) -> TokenStream {
        if !self.drop_matters(node, local) {
            return quote!();
        }
        let (mut links, mut all) = (TokenStream::new(), quote!(__ignifx::Copied));
        let at = leftovers.unwrap_or((Span::call_site(), Span::call_site()));
        // The pattern's own variables may hide the local; it is stored while they are in scope.
        let mut deferred = self.defer_drop(local, node).unwrap_or_default();
        for name in names {
            let class = self.lowering.classes.add(at, Hint::Nothing);
            links.extend(class.link(name));
            deferred = quote!(if #class.is_copied() { #class.only_if_copied(); #deferred };);
            all = quote!(#class.and(#all));
        }
        if leftovers.is_some() {
            let slot = self.typed(local);
            let classes = &mut self.lowering.classes;
            let whole = classes.add_for(at, Hint::Nothing, Some(slot));
            classes.checks.extend(quote!(let #whole = #whole.left_by(#all);));
            classes.require("NoLeftovers", &whole);
        }
        quote!(#links #deferred)
    }
}

/// `value`, with `after` run before it is given back.
fn then(value: TokenStream, after: Option<TokenStream>) -> TokenStream {
    match after {
        Some(after) => quote!(__ignifx::then({ #value }, { #after })),
        None => value,
    }
}
