//! The code that moves locals between their variables and their slots.

use std::ops::Range;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};

use super::bindings::{Local, Origin, Retention};
use super::flow::{LocalId, NodeId};
use super::lowering::{Arm, ArmId, Edge, JoinId, join_label};
use super::placeholders::Filler;
use super::temporaries::{Class, unchecked};
use super::tree;

impl Filler<'_> {
    /// The expression for a local's variable, hidden or not.
    pub fn variable(&self, local: LocalId) -> TokenStream {
        let Local { name, is_shadowed, .. } = &self.lowering.locals[local];
        let alias = Local::alias(local);
        if *is_shadowed { quote!(#alias!()) } else { quote!(#name) }
    }

    pub fn class(&self, local: LocalId) -> Option<&Class> {
        match &self.lowering.locals[local].retention {
            Retention::Never | Retention::Always => None,
            Retention::BorrowingClosure(class) | Retention::ByType(class) => Some(class),
        }
    }

    /// The first values of the arguments are numbered after the locals.
    pub fn slot_ids(&self) -> Range<LocalId> {
        0..self.lowering.locals.len() + self.lowering.declaration.arguments.len()
    }

    pub fn slot(&self, local: LocalId) -> TokenStream {
        let held = Local::held(local);
        quote!(#held.value)
    }

    /// Makes the guard that empties a local's slot when its scope ends.
    fn guard(&self, local: LocalId) -> TokenStream {
        let (guard, slot, number) = (Local::guard(local), self.slot(local), local as u32);
        quote!(let mut #guard = __ignifx::Slot::new(&mut #slot, &__kept, #number);)
    }

    fn alias(&self, local: LocalId) -> Option<TokenStream> {
        let Local { name, is_shadowed, .. } = &self.lowering.locals[local];
        let alias = Local::alias(local);
        is_shadowed.then(|| quote!(#[allow(unused_macros)] macro_rules! #alias { () => { #name } }))
    }

    pub fn declared(&self, local: LocalId, has_value: bool) -> TokenStream {
        let Local { name, mutability, may_be_mutated, .. } = &self.lowering.locals[local];
        // Its real uses may be in other arms. If there are none, the warnings are raised elsewhere.
        let mutability = mutability.filter(|_| *may_be_mutated);
        let used = has_value.then(|| quote!(let _ = &#mutability #name;));
        let (slot, class) = (self.typed(local), self.class(local).into_iter());
        let link = unchecked(quote!(__ignifx::link(&#slot, &#name); #(#class.link(&#name);)*));
        let (guard, alias) = (self.guard(local), self.alias(local));
        quote!(#used #link #guard #alias)
    }

    /// The tuples of slots that get one guard between them, so that an arm's code does not grow
    /// with the locals that it leaves alone.
    fn guarded_tuples(&self, arm: &Arm) -> Vec<Range<LocalId>> {
        // The arm after the conditions could no longer use a slot of a tuple that they had borrowed.
        let Some(&last) = arm.scope.last().filter(|_| !arm.tests_conditions) else {
            return Vec::new();
        };
        let first = arm.touched.first().map_or(arm.first_ended, |&it| it.min(arm.first_ended));
        let is_guarded = |ids: &Range<LocalId>| {
            let from = arm.scope.partition_point(|&local| local < ids.start);
            first <= ids.start
                && ids.end <= last + 1
                && arm.scope.get(from).is_some_and(|local| ids.contains(local))
                && arm.touched.range(ids.clone()).next().is_none()
        };
        tree::tuples(self.slot_ids(), &is_guarded)
    }

    /// The start of an arm: its locals come out of their slots, in their order of declaration.
    pub fn prologue(&self, arm: ArmId) -> TokenStream {
        let arm = &self.lowering.arms[arm];
        let mut code = quote!(let __kept = __ignifx::Kept::new(););
        let mut is_above_variable = false;
        let mut tuples = self.guarded_tuples(arm).into_iter().peekable();
        let mut guarded_up_to = 0;
        for &local in &arm.scope {
            while let Some(ids) = tuples.next_if(|ids| ids.start <= local) {
                let (tuple, end) = (tree::tuple(&ids), ids.end as u32);
                code.extend(quote!(let __slots = __ignifx::Scope::new(#tuple, &__kept, #end);));
                guarded_up_to = ids.end;
            }
            if local < guarded_up_to {
                continue;
            }
            let Local { name, mutability, retention, .. } = &self.lowering.locals[local];
            let slot = self.slot(local);
            if arm.touched.contains(&local) {
                is_above_variable = true;
                let allowed = quote!(#[allow(unused_mut, unused_variables, non_snake_case)]);
                code.extend(if self.facts.live[arm.entry].after.contains(local) {
                    let taken =
                        quote!(#allowed let #mutability #name = __ignifx::take(&mut #slot););
                    self.lend_copy(local, &allowed).unwrap_or(taken)
                } else {
                    let slot = self.typed(local);
                    let link = unchecked(quote!(__ignifx::link(&#slot, &#name);));
                    quote!(#allowed let #mutability #name; #link)
                });
                code.extend([Some(self.guard(local)), self.alias(local)].into_iter().flatten());
            } else if local >= arm.first_ended
                || (is_above_variable && !matches!(retention, Retention::Never))
            {
                // The others are dropped last in any case, with the coroutine.
                code.extend(self.guard(local));
            }
        }
        code
    }

    fn store(&self, local: LocalId, copy: Option<TokenStream>, at: Option<Span>) -> TokenStream {
        let at = at.unwrap_or_else(|| self.lowering.locals[local].name.span());
        let (guard, variable) = (Local::guard(local), copy.unwrap_or_else(|| self.variable(local)));
        self.stored.borrow_mut().insert(local);
        quote_spanned!(at=> __ignifx::IGX_2203_only_an_owned_value_can_be_used_after_a_yield!(#guard, #variable);)
    }

    /// Stores a local that is not used after `node`, so that its destructor, if it could be
    /// noticed, still runs at the end of its scope.
    pub fn defer_drop(&self, local: LocalId, node: NodeId) -> Option<TokenStream> {
        let Local { retention, name, moves_out_a_field, .. } = &self.lowering.locals[local];
        let (guard, variable) = (Local::guard(local), self.variable(local));
        let at = name.span();
        let advice = if *moves_out_a_field {
            "IGX_2206_clone_a_field_that_is_moved_out_or_end_the_variable_before_the_yield"
        } else {
            "IGX_2206_if_it_borrows_or_is_consumed_declare_it_in_a_block_that_ends_before_the_yield"
        };
        let advice = Ident::new(advice, at);
        let store = quote_spanned!(at=> __ignifx::#advice!(#guard, #variable););
        let mut store = self.through_copier(local, store);
        if let Some(as_receiver) = self.maybe_moves.get(&local)
            && !self.facts.not_maybe_moved[node].after.contains(local)
        {
            store = as_receiver.if_kept(store);
            self.stored_unless_moved.borrow_mut().insert(local);
        } else {
            self.stored.borrow_mut().insert(local);
        }
        match retention {
            Retention::Never => None,
            Retention::Always => Some(store),
            Retention::BorrowingClosure(class) => Some(quote!(#class.has_no_destructor();)),
            Retention::ByType(class) => Some(class.if_kept(store)),
        }
    }

    /// The locals that `edge` still holds, and that another path into its join has moved. Rust
    /// would give each a drop flag; here the slot does that job.
    pub fn conditionally_moved(&self, edge: Edge) -> Vec<LocalId> {
        let (facts, join) = (&self.facts, &self.lowering.joins[edge.to]);
        let is_conditionally_moved = |&local: &LocalId| {
            edge.reachable
                && !facts.maybe_empty[edge.from].after.contains(local)
                && facts.maybe_empty[join.node].before.contains(local)
                && facts.crosses_split[join.node].before.contains(local)
        };
        join.scope.iter().copied().filter(is_conditionally_moved).collect()
    }

    pub fn deferred_drops(&self, edge: Edge) -> Option<TokenStream> {
        let moved = self.conditionally_moved(edge).into_iter();
        let deferred_drops: TokenStream =
            moved.filter_map(|local| self.defer_drop(local, edge.from)).collect();
        (!deferred_drops.is_empty()).then_some(deferred_drops)
    }

    pub fn deferred_drops_at_exhaustion(&self, end: JoinId) -> Option<TokenStream> {
        self.deferred_drops(self.lowering.joins[end].exhaustion?)
    }

    pub fn jump(&self, edge: Edge) -> TokenStream {
        let label = join_label(edge.to);
        match self.lowering.joins[edge.to].arm {
            _ if !edge.reachable => quote!(__ignifx::stuck();),
            Some(arm) => {
                let (store_locals, number) = (self.store_locals(edge), self.numbers[arm]);
                let suspended = self.suspended();
                quote!(#store_locals __cursor.jump(#number); return #suspended;)
            }
            None => {
                let deferred_drops = self.deferred_drops(edge);
                quote!(#deferred_drops break #label;)
            }
        }
    }

    /// Whether a local is a number that is not used again, and is kept for a later build to use.
    fn is_spare(&self, local: LocalId, arm: &Arm) -> bool {
        let has_value =
            !arm.has_in_scope(local) || self.facts.live[arm.entry].after.contains(local);
        has_value && self.is_kept_as_spare(local)
    }

    pub fn is_kept_as_spare(&self, local: LocalId) -> bool {
        let Local { origin, mutability, is_deferred, .. } = &self.lowering.locals[local];
        *origin == Origin::Plain && mutability.is_none() && !is_deferred && !self.is_constant(local)
    }

    /// The end of an arm: the locals that stay in scope go back to their slots.
    pub fn store_locals(&self, edge: Edge) -> TokenStream {
        let (join, arm) = (&self.lowering.joins[edge.to], &self.lowering.arms[edge.arm]);
        let (mut copies, mut code) = (TokenStream::new(), TokenStream::new());
        for &local in join.scope.iter().rev().filter(|local| arm.touched.contains(local)) {
            if self.facts.live[join.node].after.contains(local) {
                let (copying, copy) = self.make_copy(local, arm).unzip();
                copies.extend(copying);
                code.extend(self.store(local, copy, join.at));
            } else if self.is_spare(local, arm) {
                code.extend(self.store(local, None, join.at));
            } else if !self.facts.maybe_empty[edge.from].after.contains(local) {
                code.extend(self.defer_drop(local, edge.from));
            }
        }
        let count = join.first_inner as u32;
        quote!(#copies #code __kept.first(#count);)
    }
}
