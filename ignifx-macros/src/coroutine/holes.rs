//! The code that can only be written once the whole body has been analysed.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{format_ident, quote, quote_spanned};
use syn::Attribute;

use super::bindings::{Keeping, Local, Origin};
use super::errors::Mistake;
use super::flow::{Facts, LocalId, NodeId};
use super::lowering::{Edge, JoinId, Lowering, join_label};
use super::temporaries::{Class, Hint};

const MARKER: &str = "__ignifx_hole_";

pub struct Write {
    pub node: NodeId,
    pub local: LocalId,
    pub target: TokenStream,
}

/// Most holes wrap some of the user's code, and are filled with just that if nothing is needed.
pub enum Hole {
    Filled,
    /// After the `let` of a local.
    Declared {
        local: LocalId,
        has_value: bool,
    },
    /// A path to the join of a construct that yields.
    Jump(Edge),
    /// The end of a condition's test.
    PutBack(Edge),
    /// Around a branch that does not yield.
    Branch(Edge),
    /// Around an `if` without `else`.
    MissingElse(Edge),
    /// Around a `break` or `continue` whose loop does not yield.
    NativeJump {
        edge: Edge,
        attrs: Vec<Attribute>,
    },
    /// Around a loop that does not yield.
    Loop {
        entry: Option<Edge>,
        end: JoinId,
    },
    /// Around an assignment to locals.
    Assigned(Vec<Write>),
    /// Around a call of a method that is presumed to take `local`.
    Consumed {
        node: NodeId,
        local: LocalId,
        hint: Hint,
        at: (Span, Span),
    },
    /// After a pattern has bound `names` out of `local`, which may only have copied them.
    TakenApart {
        node: NodeId,
        local: LocalId,
        names: Vec<Ident>,
        leftovers: Option<(Span, Span)>,
    },
    /// No code: a path with no place to put a local away.
    Bare {
        edge: Edge,
        at: (Span, Span),
    },
    /// No code: a local whose method is called at `node`, once a yield among the arguments is over.
    Receiver {
        node: NodeId,
        local: LocalId,
        error: syn::Error,
    },
}

impl Lowering<'_> {
    pub fn hole(&mut self, hole: Hole, inner: TokenStream) -> TokenStream {
        let marker = format_ident!("{MARKER}{}", self.holes.len());
        self.holes.push(hole);
        quote!(#marker(#inner))
    }
}

pub struct Filler<'a> {
    pub lowering: Lowering<'a>,
    pub facts: Facts,
    /// The value of the program counter for each arm.
    pub numbers: Vec<u32>,
    /// For each local that is offered to a method: its class as that method's receiver.
    pub offers: BTreeMap<LocalId, Class>,
    /// The locals that some code puts in their slots; and those that it does only if the method
    /// that they were offered to has not taken them.
    pub stored: RefCell<BTreeSet<LocalId>>,
    pub stored_if_offer_fails: RefCell<BTreeSet<LocalId>>,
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
                && index < self.lowering.holes.len()
                && let Some(TokenTree::Group(inner)) = tokens.next()
            {
                let inner = self.fill(inner.stream());
                let hole = std::mem::replace(&mut self.lowering.holes[index], Hole::Filled);
                filled.extend(self.code(hole, inner));
                changed = true;
            } else if let TokenTree::Group(group) = &token
                && let Some(inner) = self.replace_markers(group.stream())
            {
                let mut rebuilt = Group::new(group.delimiter(), inner);
                rebuilt.set_span(group.span());
                filled.push(rebuilt.into());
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

    /// Deals with the holes that stand for a check and have no marker.
    pub fn check_the_rest(&mut self) {
        for hole in std::mem::take(&mut self.lowering.holes) {
            match hole {
                Hole::Bare { edge, at } => {
                    for local in self.stranded(edge) {
                        self.require_of(local, "CertainMove", Hint::Nothing, at);
                    }
                }
                // If it is used again the call only borrows it, and no other code can reach it.
                Hole::Receiver { node, local, error }
                    if !self.facts.live[node].after.has(local) =>
                {
                    self.lowering.errors.push(error);
                }
                _ => {}
            }
        }
    }

    fn code(&mut self, hole: Hole, inner: TokenStream) -> TokenStream {
        match hole {
            Hole::Declared { local, has_value } => self.declared(local, has_value),
            Hole::Jump(edge) => self.jump(edge),
            Hole::PutBack(edge) => self.put_away(edge),
            Hole::Branch(edge) => then(inner, self.parks(edge)),
            Hole::MissingElse(edge) => match self.parks(edge) {
                Some(parks) => quote!(#inner else { #parks }),
                None => inner,
            },
            Hole::NativeJump { edge, attrs } => {
                let label = join_label(edge.to);
                let skips = self.exhaustion_parks(edge.to).map(|_| quote!(break #label));
                match (self.parks(edge), skips) {
                    (None, None) => inner,
                    (parks, skips) => {
                        let jump = skips.unwrap_or(inner);
                        quote!(#(#attrs)* { #parks #jump; })
                    }
                }
            }
            Hole::Loop { entry, end } => {
                let label = join_label(end);
                match (entry.and_then(|entry| self.parks(entry)), self.exhaustion_parks(end)) {
                    (None, None) => inner,
                    (before, None) => quote!({ #before #inner }),
                    (before, after) => quote!({ #before #label: { #inner; #after } }),
                }
            }
            Hole::Assigned(writes) => self.assigned(writes, inner),
            Hole::Consumed { node, local, hint, at } => self.consumed(node, local, hint, at, inner),
            Hole::TakenApart { node, local, names, leftovers } => {
                self.taken_apart(node, local, &names, leftovers)
            }
            Hole::Filled | Hole::Bare { .. } | Hole::Receiver { .. } => inner,
        }
    }

    fn assigned(&mut self, writes: Vec<Write>, inner: TokenStream) -> TokenStream {
        let mut replaced = TokenStream::new();
        for Write { node, local, target } in writes {
            let Local { name, mutability, origin, keeping, .. } = &self.lowering.locals[local];
            if mutability.is_none()
                && *origin != Origin::Hidden
                && self.facts.assigned[node].before.has(local)
            {
                let message =
                    format!("cannot assign twice to `{name}`; declare it with `mut {name}`");
                self.lowering.errors.push(Mistake::Immutable.at(target, message));
            } else if self.facts.assigned[node].before.has(local)
                && self.facts.vacant[node].before.has(local)
                && (!matches!(keeping, Keeping::Never)
                    || local < self.lowering.declaration.arguments.len())
            {
                // The old value may be in the slot, and assigning drops it.
                let guard = Local::guard(local);
                replaced.extend(quote!(#guard.clear();));
            }
        }
        if replaced.is_empty() { inner } else { quote!(__ignifx::then(#inner, { #replaced })) }
    }

    /// Whether `node` leaves `local` unused but in scope at a split, so that its fate matters.
    fn fate_matters(&self, node: NodeId, local: LocalId) -> bool {
        !self.facts.live[node].after.has(local)
            && self.facts.crosses[node].after.has(local)
            && self.class(local).is_some()
    }

    /// Has the compiler check the type of `local`, and report at `at`.
    fn require_of(&mut self, local: LocalId, check: &str, hint: Hint, at: (Span, Span)) {
        if matches!(self.lowering.locals[local].keeping, Keeping::ByType(_) | Keeping::Always) {
            let slot = self.slot(local);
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
        if !self.fate_matters(node, local) {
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

    fn taken_apart(
        &mut self,
        node: NodeId,
        local: LocalId,
        names: &[Ident],
        leftovers: Option<(Span, Span)>,
    ) -> TokenStream {
        if !self.fate_matters(node, local) {
            return quote!();
        }
        let (mut links, mut all) = (TokenStream::new(), quote!(__ignifx::Copied));
        let at = leftovers.unwrap_or((Span::call_site(), Span::call_site()));
        // The pattern's own variables may hide the local; it is parked while they are in scope.
        let mut park = self.park(local, node).unwrap_or_default();
        for name in names {
            let class = self.lowering.classes.add(at, Hint::Nothing);
            links.extend(class.link(name));
            park = quote!(if #class.is_copied() { #class.only_if_copied(); #park };);
            all = quote!(#class.and(#all));
        }
        if leftovers.is_some() {
            let slot = self.slot(local);
            let classes = &mut self.lowering.classes;
            let whole = classes.add_for(at, Hint::Nothing, Some(slot));
            classes.verdicts.extend(quote!(let #whole = #whole.left_by(#all);));
            classes.require("NoLeftovers", &whole);
        }
        quote!(#links #park)
    }
}

/// `value`, with `after` run before it is given back.
fn then(value: TokenStream, after: Option<TokenStream>) -> TokenStream {
    match after {
        Some(after) => quote!(__ignifx::then({ #value }, { #after })),
        None => value,
    }
}
