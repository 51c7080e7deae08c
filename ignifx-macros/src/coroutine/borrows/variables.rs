//! The code that takes a variable which may borrow into its slot, and out of it.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::super::bindings::{Local, Origin, Retention};
use super::super::flow::LocalId;
use super::super::lowering::{Arm, Lowering};
use super::super::placeholders::Filler;
use super::super::syntax;
use super::super::temporaries::{Class, unchecked};

/// The variables that hold what was in the slot, its type, and what is to replace it.
fn names(local: LocalId) -> [Ident; 3] {
    ["copy", "stored", "new"].map(|stem| format_ident!("__{stem}{local}"))
}

impl Filler<'_> {
    /// Gives a copier to each local that may borrow and is used after a split.
    pub fn add_copiers(&mut self) {
        for id in 0..self.lowering.locals.len() {
            let Local { name, provenance, origin, retention, is_only_read, .. } =
                &self.lowering.locals[id];
            let (Retention::ByType(class), true) = (retention, provenance.borrows()) else {
                continue;
            };
            let argument = self.lowering.declaration.borrowed.iter().find(|it| it.position == id);
            if argument.is_none() && !self.lowering.arms.iter().any(|arm| self.restores(arm, id)) {
                continue;
            }
            let (class, at, slot) = (class.clone(), syntax::ends(name), self.slot(id));
            let is_sure = *origin == Origin::Borrowed;
            let markers = provenance.markers(is_sure);
            let probe = if *is_only_read { quote!(probe_read) } else { quote!(probe) };
            let Lowering { classes, locals, .. } = &mut self.lowering;
            let types = argument.map_or(quote!(_, _), |argument| argument.types());
            let copier =
                classes.add_witness(at, quote!(__ignifx::borrows::Variable::<#types>::NEW));
            if argument.is_none() {
                classes.check_first(quote! {
                    #copier.is(#copier.#probe::<#markers>().way());
                    #copier.link_slot(&#slot);
                });
                if is_sure {
                    classes.require_way("Cloneable", &copier);
                }
            }
            classes.checks.extend(quote!(let #class = #copier.class(&#class);));
            locals[id].copier = Some(copier);
        }
    }

    fn copier(&self, local: LocalId) -> Option<&Class> {
        self.lowering.locals[local].copier.as_ref()
    }

    fn restores(&self, arm: &Arm, local: LocalId) -> bool {
        self.facts.live[arm.entry].after.contains(local) && arm.has_in_scope(local)
    }

    /// An `Option` of the local's own type, for code that never runs.
    pub fn typed(&self, local: LocalId) -> TokenStream {
        self.copier(local).map_or_else(|| self.slot(local), |copier| quote!(#copier.typed()))
    }

    /// The `let` of a local that has a copier, at the start of an arm.
    pub fn lend_copy(
        &self,
        local: LocalId,
        slot: &TokenStream,
        allowed: &TokenStream,
    ) -> Option<TokenStream> {
        let copier = self.copier(local)?;
        let Local { name, mutability, .. } = &self.lowering.locals[local];
        let [copy, stored, _] = names(local);
        let link = unchecked(quote!(__ignifx::link(&#copier.typed(), &#name);));
        Some(quote! {
            let (mut #copy, #stored) = #copier.take(&mut #slot);
            let __opened = #copier.open(&mut #copy);
            #allowed
            let #mutability #name = #copier.value(#stored, &__opened);
            #link
        })
    }

    /// For a local that has a copier: the statement that copies it, which comes before any local
    /// is moved, and the expression for what to store. One that cannot change is copied only once.
    pub fn make_copy(&self, local: LocalId, arm: &Arm) -> Option<(TokenStream, TokenStream)> {
        let (copier, variable) = (self.copier(local)?, self.variable(local));
        let [copy, stored, new] = names(local);
        Some(if self.lowering.locals[local].mutability.is_none() && self.restores(arm, local) {
            let either = quote!(__ignifx::borrows::either(#new, #copy));
            (quote!(let #new = #copier.put_back(#stored, #variable);), either)
        } else {
            (quote!(let #new = #copier.store(#variable);), quote!(#new))
        })
    }

    /// Makes `store`, which puts a variable in its guard, go through its copier if it has one.
    pub fn through_copier(&self, local: LocalId, store: TokenStream) -> TokenStream {
        let Some(copier) = self.copier(local) else { return store };
        let guard = Local::guard(local);
        quote!({ let #guard = #copier.through(&mut #guard); #store };)
    }
}
