//! Puts the arms together as the step closure of a state machine.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::bindings::{Local, Origin, Retention};
use super::lowering::{ArmId, Lowering};
use super::placeholders::Filler;
use super::sections::{self, Dispatched};
use super::signature::Exit;
use super::{errors, syntax, tree, waits};

pub fn exit_type(exit: Exit) -> TokenStream {
    match exit {
        Exit::Unit => quote!(__ignifx::exit::Unit),
        Exit::Fallible => quote!(__ignifx::exit::Fallible),
        Exit::Plain => quote!(__ignifx::exit::Plain),
    }
}

pub struct Built {
    pub items: TokenStream,
    /// The statements that make the coroutine's value.
    pub machine: TokenStream,
}

pub fn build(mut lowering: Lowering) -> syn::Result<Built> {
    errors::combine(lowering.errors.drain(..))?;
    // The counter of a suspended coroutine is 0 before its start, and n at its nth yield.
    let first_unsaved = lowering.yields.len() as u32;
    let mut numbers: Vec<u32> = (first_unsaved..).take(lowering.arms.len()).collect();
    numbers[0] = 0;
    (1..).zip(&lowering.yields).for_each(|(number, point)| numbers[point.arm] = number);
    let facts = lowering.graph.analyse(lowering.locals.len());
    let (maybe_moves, stored, stored_unless_moved) = Default::default();
    let mut filler = Filler { lowering, facts, numbers, maybe_moves, stored, stored_unless_moved };
    filler.add_copiers();
    filler.classify_maybe_moves();
    let mut arms = filler.remaking_arms();
    arms.extend((0..filler.numbers.len()).filter_map(|arm| Some((arm, filler.dispatched(arm)?))));
    // A repeated `let` follows the original, from which its types are known.
    arms.sort_by_key(|(arm, code)| (*arm, code.number));
    let arms = Vec::from_iter(arms.into_iter().map(|(_, code)| code));
    filler.run_checks();
    filler.require_owned();
    errors::combine(filler.lowering.errors.drain(..))?;
    Ok(Built { items: filler.description(), machine: filler.machine(&arms) })
}

impl Filler<'_> {
    fn arm_body(&mut self, arm: ArmId) -> TokenStream {
        let code = std::mem::take(&mut self.lowering.arms[arm].code);
        let (prologue, code) = (self.prologue(arm), self.fill(code));
        quote!(#prologue #code)
    }

    /// The arm of the dispatching `match`, if this one has any.
    fn dispatched(&mut self, arm: ArmId) -> Option<Dispatched> {
        if self.lowering.arms[arm].tests_conditions {
            return None;
        }
        let resumed = self.lowering.yields.binary_search_by_key(&arm, |point| point.arm);
        let poll = resumed.ok().map(|index| self.poll(index));
        let (number, body) = (self.numbers[arm], self.arm_body(arm));
        let body = self.lowering.declaration.lend_to_arm(&body);
        Some(Dispatched { number, code: quote!(#poll #body), is_repeat: false })
    }

    /// What the step closure returns when the coroutine has not finished.
    pub fn suspended(&self) -> TokenStream {
        let declaration = self.lowering.declaration;
        let (exit, output) = (exit_type(declaration.exit), &declaration.output);
        quote!(<#exit as __ignifx::Exit<#output>>::suspended())
    }

    /// Returns from the step unless the wait of this yield is over.
    fn poll(&mut self, index: usize) -> TokenStream {
        let suspended = self.suspended();
        let (declaration, arm) =
            (self.lowering.declaration, self.lowering.yields[index].conditions);
        let check = arm.and_then(|_| declaration.check_siblings(&suspended));
        let conditions = match arm {
            Some(arm) => {
                let body = declaration.lend_to_conditions(&self.arm_body(arm));
                quote!(|__number, __script, __cx| { #body })
            }
            None => quote!(__ignifx::no_conditions),
        };
        let key = waits::key(index);
        let waits::Yield { result, examined, making, can_pass, .. } = &self.lowering.yields[index];
        let making = making.as_ref().map(|making| declaration.lend_to_wait(making, &suspended));
        let advance = if *can_pass { quote!(advance_or_pass) } else { quote!(advance) };
        quote! {
            #making
            #check
            let ::core::option::Option::Some(#result) =
                #key.#advance((__cursor, __wait, __turn), #examined, __script, __cx, #conditions)
            else {
                return #suspended;
            };
        }
    }

    fn classify_maybe_moves(&mut self) {
        for local in 0..self.lowering.locals.len() {
            let Local { name, retention, maybe_moved_by, .. } = &self.lowering.locals[local];
            if let (Retention::ByType(_), Some(hint)) = (retention, *maybe_moved_by) {
                let (at, slot) = (syntax::ends(name), self.typed(local));
                self.maybe_moves.insert(local, self.lowering.classes.add_for(at, hint, Some(slot)));
            }
        }
    }

    /// Has the compiler refuse a plain borrow in a local that is used after a split.
    fn require_owned(&mut self) {
        let Lowering { locals, arms, classes, .. } = &mut self.lowering;
        for (id, local) in locals.iter().enumerate() {
            let is_carried = arms
                .iter()
                .any(|arm| self.facts.live[arm.entry].after.contains(id) && arm.has_in_scope(id));
            if let (true, Retention::ByType(class)) = (is_carried, &local.retention) {
                classes.require("Owned", class);
            }
        }
    }

    /// Declarations that make rustc warn of the user's unused variables, which the arms seem to use.
    fn warnings(&self) -> TokenStream {
        let locals = self.lowering.locals.iter();
        let unused = locals.filter(|local| !local.is_mentioned && local.origin != Origin::Hidden);
        unused.map(|Local { attrs, name, .. }| quote!({ #[allow(non_snake_case)] #(#attrs)* let #name = 0_u8; };)).collect()
    }

    fn machine(&self, arms: &[Dispatched]) -> TokenStream {
        let Lowering { declaration, locals, yields, classes, items, lints, .. } = &self.lowering;
        let (host, exit, output) =
            (declaration.host(), exit_type(declaration.exit), &declaration.output);
        let capture = declaration.capture();
        let constructor =
            if declaration.is_closure() { quote!(closure_machine) } else { quote!(machine) };
        let given = |id: usize| (format_ident!("__given{id}"), format_ident!("__first{id}"));
        let count = declaration.arguments.len();
        let split = (0..count).map(|id| {
            let ((given, first), index) = (given(id), syn::Index::from(id));
            quote!(let [#given, #first] = __ignifx::argument(__arguments.#index);)
        });
        let slots = tree::slots(self.slot_ids(), &|id| match id.checked_sub(locals.len()) {
            Some(argument) => Some(given(argument).1),
            None => (id < count).then(|| given(id).0),
        });
        let held = tree::take_apart(&format_ident!("__locals"), self.slot_ids());
        let (wait, paths) = match sections::is_long(arms) {
            true => (
                quote!(let __wait = __ignifx::erased(__waits);),
                (0..yields.len()).map(|number| quote!(__ignifx::Branch<#number>)).collect(),
            ),
            false => (quote!(let __wait = &mut *__waits;), tree::paths(0..yields.len())),
        };
        let keys = (0..yields.len()).map(waits::key);
        let waits = tree::waits(0..yields.len(), &|index| self.wait_probe(index));
        // An argument has no `let` to link it. In a long body, a link also holds back the probe of a
        // class until the last use of the slot, which may be what gives it its type.
        let linked = if sections::is_long(arms) { locals.len() } else { count };
        let links = locals.iter().take(linked).enumerate().filter_map(|(id, local)| {
            let Retention::ByType(class) = &local.retention else { return None };
            let slot = self.typed(id);
            Some(quote!(#class.link_slot(&#slot);))
        });
        let (declarations, checks, probes) =
            (&classes.declarations, &classes.checks, self.local_probes());
        let dispatch = sections::dispatch(
            quote!(#held #(let #keys = __ignifx::Yield::<#paths, _>::NEW;)* #declarations),
            arms,
            quote!(#(#links)* #checks #probes),
        );
        let (warnings, constants) = (self.warnings(), self.constants());
        // Probing would settle a type that is still to be inferred from the coroutine's use.
        let reading = match (declaration.exit, output) {
            (Exit::Unit, _) | (_, syn::Type::Infer(_)) => quote!(__ignifx::results::AtRunTime),
            _ => quote!(__returns.probe().reading()),
        };
        quote! {
            #(#split)*
            let __returns = __ignifx::results::Returns::new();
            #(#lints)*
            // The lints that the lowering itself would trip, at the user's tokens.
            #[allow(unreachable_code, clippy::diverging_sub_expression, clippy::unit_arg)]
            #[allow(clippy::no_effect_underscore_binding, clippy::used_underscore_binding)]
            #[allow(clippy::semicolon_if_nothing_returned, clippy::redundant_closure)]
            #[allow(unused_braces, clippy::redundant_locals, clippy::needless_late_init)]
            let __parts = { #items __ignifx::parts::<#host, #output, #exit, _, _, _, _>(
                #slots,
                #capture |__cursor, __waits, __locals, __script, __cx, __turn| {
                    #warnings
                    #wait
                    #dispatch
                    __ignifx::link_waits(__waits, #waits);
                    __ignifx::stuck()
                },
                #constants,
            ) };
            let __machine = __ignifx::#constructor(__Source, __returns, __parts);
            if false {
                __returns.is(#reading);
            }
            __machine
        }
    }
}
