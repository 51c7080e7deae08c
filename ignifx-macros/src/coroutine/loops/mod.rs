//! The head of a `for` loop that yields, rewritten so that what the loop holds can be captured.
//!
//! A [`Head`] is a source with adaptors after it. A source that borrows is copied when the loop
//! begins, along with the adaptors whose running early could not be noticed. The others run item by
//! item, as in Rust: each round puts them together again, so their closures are never stored.

mod eager;
pub mod iterators;
mod plan;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::visit_mut::VisitMut;
use syn::{Expr, parse_quote};

use super::bindings::Use;
use super::borrows::provenance::{PromoteConstants, Provenance};
use super::flow::LocalId;
use super::lowering::Lowering;
use super::syntax;
use super::temporaries::{Class, unchecked};

/// A call of an adaptor.
#[derive(Clone)]
struct Call {
    name: Ident,
    argument: Option<Expr>,
}

impl Call {
    fn is(&self, names: &str) -> bool {
        names.split(' ').any(|name| self.name == name)
    }
}

/// The adaptors that take a closure, and remember nothing from one item to the next.
const STATELESS: &str = "map filter filter_map inspect take_while map_while";

pub struct Head {
    source: Source,
    stages: Vec<Stage>,
}

enum Stage {
    Call(Call),
    /// `zip` or `chain`.
    Joined(Ident, Head),
}

#[derive(Default)]
struct Source {
    root: Option<Expr>,
    /// The adaptors that run while the copy is made.
    eager: Vec<Call>,
    /// Whether it is known to end, though its type has no name that could say so.
    is_finite: bool,
    cycles: bool,
    /// Set if the type checker is to choose between the iterator and a copy.
    probe: Option<Provenance>,
    /// Whether it surely borrows, and whether it is then surely an iterator of the standard library.
    is_sure: bool,
    must_end: bool,
    /// What the runtime's probe is called, once the loop has begun.
    witness: Option<Class>,
}

impl Head {
    /// Whether its items are the numbers of a range.
    pub fn is_counting(&self) -> bool {
        let root = self.source.root.as_ref().map(syntax::bare_expr);
        self.stages.is_empty() && matches!(root, Some(Expr::Range(_)))
    }
}

impl Lowering<'_> {
    /// Walks what is evaluated when the loop begins, and gives the state that it holds. That is the
    /// state of the source, in a pair with that of each adaptor that has one.
    pub fn begin(&mut self, head: &mut Head) -> TokenStream {
        let mut state = self.begin_source(&mut head.source);
        for stage in &mut head.stages {
            let own = match stage {
                Stage::Joined(name, other) if name == "zip" => self.begin(other),
                Stage::Joined(_, other) => {
                    let other = self.begin(other);
                    quote!((false, #other))
                }
                Stage::Call(call) if !has_state(call) => continue,
                Stage::Call(call) if call.is("enumerate") => quote!(0_usize),
                Stage::Call(call) if call.is("skip_while") => quote!(false),
                Stage::Call(call) if call.is("flat_map flatten") => {
                    quote!(::core::option::Option::None)
                }
                Stage::Call(call) => {
                    let count = call.argument.take().map(|count| self.walked(count));
                    match call.is("step_by") {
                        true => quote!(__ignifx::stages::gaps(#count)),
                        false => quote!(__ignifx::moved::<usize>(#count)),
                    }
                }
            };
            state = quote!((#state, #own));
        }
        state
    }

    fn walked(&mut self, mut value: Expr) -> Expr {
        self.checking_temporaries(true, |this| this.value(&mut value));
        value
    }

    fn begin_source(&mut self, source: &mut Source) -> TokenStream {
        let Some(mut root) = source.root.as_ref().map(syntax::bare_expr).cloned() else {
            return quote!();
        };
        let (at, ends) = (root.span(), syntax::ends(&root));
        let is_range = matches!(syntax::bare_expr(&root), Expr::Range(_));
        PromoteConstants.visit_expr_mut(&mut root);
        self.clone_moved_field(&mut root);
        let may_be_collection = !iterators::replace_adaptors(&mut root) && !is_range;
        let mut items = iterators::iterator(&self.walked(root), may_be_collection, at);
        if source.is_finite || !source.eager.is_empty() {
            let kind = if source.is_finite { quote!(finite) } else { quote!(root) };
            let calls = source.eager.iter().cloned().map(|Call { name, argument }| {
                let argument = argument.map(|argument| self.walked(argument));
                quote!(.#name(#argument))
            });
            let calls = TokenStream::from_iter(calls);
            items = quote!(match #items {
                __root => __ignifx::borrows::over(__ignifx::borrows::#kind(&__root), __root #calls)
            });
        }
        if source.cycles {
            items = quote!(__ignifx::iter::cycle(#items));
        }
        let Some(provenance) = source.probe else { return items };
        let witness = self.classes.add_witness(ends, quote!(__ignifx::borrows::Source::NEW));
        let probe = if provenance.borrows() { quote!(probe) } else { quote!(probe_static) };
        let markers = provenance.markers(source.is_sure);
        self.classes.check_first(quote!(#witness.is(#witness.#probe::<#markers>().way());));
        let checks = [("Cloneable", source.is_sure), ("Ends", source.must_end)];
        for (check, _) in checks.into_iter().filter(|&(_, applies)| applies) {
            self.classes.require_way(check, &witness);
        }
        let link = unchecked(quote!(#witness.link(&__items);));
        let at = Span::call_site().located_at(at);
        let owned = provenance.borrows().then(|| {
            let advice = "IGX_2215_collect_an_iterator_that_borrows_into_a_Vec_and_derive_Clone_for_its_items";
            let advice = Ident::new(advice, at);
            quote_spanned!(at=> let __state = __ignifx::#advice!(__state);)
        });
        let state = quote_spanned!(at=> match #items {
            __items => { #link let __state = #witness.start(__items); #owned __state }
        });
        source.witness = Some(witness);
        state
    }

    /// A variable cannot be held with a field moved out of it, so the loop gets a clone of the field.
    fn clone_moved_field(&self, items: &mut Expr) {
        match items {
            Expr::MethodCall(call) => {
                let is_adapted = matches!(*call.receiver, Expr::MethodCall(_));
                if call.method == "into_iter" || is_adapted && iterators::is_adaptor(call) {
                    self.clone_moved_field(&mut call.receiver);
                }
            }
            Expr::Field(syn::ExprField { member: syn::Member::Named(name), .. }) => {
                let at = Span::call_site().located_at(name.span());
                if self.local_of(syntax::root(items)).is_some() {
                    *items = syn::parse_quote_spanned!(at=> __ignifx::iter::field(&#items));
                }
            }
            _ => {}
        }
    }

    /// At the start of a round: the expression for the next item, given the local with the state.
    pub fn next_item(&mut self, head: Head, local: LocalId) -> Expr {
        let state = self.locals[local].name.to_token_stream();
        if head.stages.is_empty() && head.source.witness.is_none() {
            return parse_quote!(__ignifx::next(&mut #state));
        }
        self.note(local, Use::Touch);
        let items = self.resume(head, state);
        parse_quote!(__ignifx::stages::first(#items))
    }

    fn resume(&mut self, mut head: Head, state: TokenStream) -> TokenStream {
        let (inner, own) = (quote!(#state.0), quote!(#state.1));
        match head.stages.pop() {
            Some(Stage::Joined(name, other)) if name == "zip" => {
                let (left, right) = (self.resume(head, inner), self.resume(other, own));
                quote!(::core::iter::Iterator::#name(#left, #right))
            }
            Some(Stage::Joined(name, other)) => {
                let (first, second) =
                    (self.resume(head, inner), self.resume(other, quote!(#own.1)));
                quote!(__ignifx::stages::#name(#first, &mut #own.0, #second))
            }
            Some(Stage::Call(call)) if has_state(&call) => {
                let (items, Call { name, argument }) = (self.resume(head, inner), call);
                quote!(__ignifx::stages::#name(#items, &mut #own, #argument))
            }
            Some(Stage::Call(Call { name, argument })) => {
                let items = self.resume(head, state);
                quote!(::core::iter::Iterator::#name(#items, #argument))
            }
            None => {
                let Some(witness) = head.source.witness else { return quote!(&mut #state) };
                let items = self.fresh("items");
                let opened = format_ident!("{items}_opened");
                let link = unchecked(quote!(#witness.link_items(&#items);));
                self.emit(quote! {
                    let #opened = #witness.open(&mut #state);
                    let #items = #witness.items(&#opened);
                    #link
                });
                quote!(#items)
            }
        }
    }
}

fn has_state(call: &Call) -> bool {
    !call.is(STATELESS) && !call.is("copied cloned")
}
