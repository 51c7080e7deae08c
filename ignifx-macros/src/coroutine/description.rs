//! What a snapshot needs to know about a coroutine: its yields, its locals, and which of their
//! types can be captured.

use proc_macro2::{Delimiter, Ident, Literal, Span, TokenStream, TokenTree};
use quote::{format_ident, quote, quote_spanned};

use super::bindings::{Local, Origin, Retention};
use super::flow::LocalId;
use super::lowering::ArmId;
use super::placeholders::Filler;
use super::{syntax, waits};

/// FNV-1a. Saves hold its results, so neither it nor what it is fed may change.
#[derive(Clone, Copy)]
pub struct Hash(u64);

impl Hash {
    pub const NEW: Self = Self(0xCBF2_9CE4_8422_2325);

    pub fn folded(self) -> u32 {
        (self.0 ^ self.0 >> 32) as u32
    }

    pub fn text(self, text: &str) -> Self {
        let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3);
        Self(text.bytes().chain([0xFF]).fold(self.0, mix))
    }

    pub fn short(self) -> String {
        format!("{:06x}", self.0 >> 40)
    }

    /// Ignores commas and braces, which rustfmt may add or remove. Unless `numbers` is set, it
    /// ignores the values of numbers too.
    pub fn tokens(self, tokens: TokenStream, numbers: bool) -> Self {
        crate::sites::unmarked(tokens).fold(self, |hash, token| match token {
            TokenTree::Group(group) => match group.delimiter() {
                Delimiter::None | Delimiter::Brace => hash.tokens(group.stream(), numbers),
                _ => hash.text("(").tokens(group.stream(), numbers).text(")"),
            },
            TokenTree::Punct(punct) if punct.as_char() == ',' => hash,
            token => match token.to_string() {
                text if !numbers && text.starts_with(|c: char| c.is_ascii_digit()) => {
                    hash.text("0")
                }
                text => hash.text(&text),
            },
        })
    }
}

fn fingerprint(yields: &[waits::Yield]) -> u64 {
    yields.iter().fold(Hash::NEW, |all, point| all.text(&point.normalised_hash.0.to_string())).0
}

impl Filler<'_> {
    /// The arms at whose start the coroutine can be suspended: the first, and one for each yield.
    fn stops(&self) -> impl Iterator<Item = ArmId> {
        let yields = self.lowering.yields.iter().map(|point| point.conditions.unwrap_or(point.arm));
        [0].into_iter().chain(yields)
    }

    fn is_live(&self, arm: ArmId, local: LocalId) -> bool {
        let arm = &self.lowering.arms[arm];
        self.facts.live[arm.entry].after.contains(local) && arm.has_in_scope(local)
    }

    /// Whether a local is used after some yield.
    pub fn is_ever_live(&self, local: LocalId) -> bool {
        self.stops().any(|arm| self.is_live(arm, local))
    }

    /// The static that describes the coroutine.
    pub fn description(&self) -> TokenStream {
        let (declaration, yields) = (self.lowering.declaration, &self.lowering.yields);
        let (name, arguments) = (declaration.name(), declaration.arguments.len());
        let form = format_ident!("{}", format!("{:?}", declaration.saving));
        let fingerprint = fingerprint(yields);
        let leads_to_yield = self.lowering.graph.leads_to(yields.iter().map(|it| it.node));
        let is_last = |arm: ArmId| !leads_to_yield[self.lowering.arms[arm].entry];
        let places = yields.iter().map(|it| {
            let entries = u8::from(it.making.is_some()) | u8::from(it.can_pass) << 1;
            (it.span, it.operand_hash.0 as u32, it.context_hash.0 as u32, is_last(it.arm), entries)
        });
        let stops =
            self.stops().zip([(declaration.span, 0, 0, false, 0)].into_iter().chain(places));
        let stops = stops.map(|(arm, (span, mark, lead, is_last, entries))| {
            let (line, scope) = (syntax::line(span), &self.lowering.arms[arm].scope);
            let live = ranges(
                self.facts.live[self.lowering.arms[arm].entry]
                    .after
                    .ones()
                    .filter(|&local| self.is_live(arm, local)),
            );
            let scope = ranges(scope.iter().copied());
            quote!(__ignifx::Stop {
                line: #line, mark: #mark, lead: #lead, is_last: #is_last, entries: #entries,
                scope: #scope, live: #live
            })
        });
        let locals = self.lowering.locals.iter().enumerate().map(|(id, local)| {
            let name = match local.origin {
                Origin::Hidden if local.is_iterator => "$loop".to_owned(),
                Origin::Hidden => "$value".to_owned(),
                _ => syntax::plain(&local.name),
            };
            let (line, is_mutable) = (syntax::line(local.name.span()), local.mutability.is_some());
            let (remake, is_spare) = (self.remake(id), self.is_kept_as_spare(id));
            quote!(__ignifx::Local {
                name: #name, line: #line, is_mutable: #is_mutable, is_spare: #is_spare, remake: #remake
            })
        });
        let checkpoints = (1_u32..).zip(yields).filter_map(|(number, point)| {
            point.checkpoint.as_ref().map(|name| quote!((#number, #name)))
        });
        let (outline, aliases) = (&declaration.outline, &declaration.save_attrs.aliases);
        quote! {
            #[allow(clippy::unreadable_literal)]
            static __DESCRIPTION: __ignifx::Description = __ignifx::Description {
                name: #name,
                file: ::core::file!(),
                form: __ignifx::Form::#form,
                aliases: &[#(#aliases),*],
                fingerprint: #fingerprint,
                outline: #outline,
                checkpoints: &[#(#checkpoints),*],
                stops: &[#(#stops),*],
                locals: &[#(#locals),*],
                arguments: #arguments,
            };
            struct __Source;
            impl __ignifx::Described for __Source {
                #[inline]
                fn description() -> &'static __ignifx::Description { &__DESCRIPTION }
            }
        }
    }

    /// The runtime's marker for whether a local that is not used again stays in its slot.
    fn retention(&self, local: LocalId) -> TokenStream {
        let is_argument = local < self.lowering.declaration.arguments.len();
        let is_stored = is_argument || self.stored.borrow().contains(&local);
        let maybe_move = self
            .maybe_moves
            .get(&local)
            .filter(|_| self.stored_unless_moved.borrow().contains(&local));
        match (&self.lowering.locals[local].retention, maybe_move) {
            (Retention::Always, _) if is_stored => quote!(__ignifx::MustLast),
            (Retention::ByType(class), _) if is_stored => quote!(#class.drop_kind()),
            (_, Some(class)) => quote!(#class.drop_kind()),
            _ => quote!(__ignifx::Droppable),
        }
    }

    /// Decides whether the type in `probed`, a slot or a yield's key, can be captured.
    fn capturability(&self, probed: &Ident) -> TokenStream {
        match self.lowering.declaration.saving.is_probed() {
            true => quote!(#probed.probe().capturability()),
            false => quote!(__ignifx::Refused),
        }
    }

    fn is_saved(&self) -> bool {
        self.lowering.declaration.save_attrs.saved.is_some()
    }

    /// Statements that go after the uses of the locals, when their types are known.
    pub fn local_probes(&self) -> TokenStream {
        let locals = self.lowering.locals.iter().enumerate().map(|(id, local)| {
            let (held, retention) = (Local::held(id), self.retention(id));
            let is_in_scope = |arm: ArmId| self.lowering.arms[arm].has_in_scope(id);
            let check = (self.is_saved() && self.stops().any(is_in_scope)).then(|| {
                let is_live = self.is_ever_live(id);
                let function = if is_live { "saved_local" } else { "saved_if_kept" };
                let check = saved_check(function, local.name.span());
                quote!({ let __probed = &*#held; #check };)
            });
            let capturability = self.capturability(&held);
            quote!(#held.is(#capturability, #retention); #check)
        });
        locals.collect()
    }

    /// The leaf for a yield in the tree of waits.
    pub fn wait_probe(&self, index: usize) -> TokenStream {
        let key = waits::key(index);
        let capturability = self.capturability(&key);
        let leaf = quote!(#key.leaf(#capturability));
        if !self.is_saved() {
            return leaf;
        }
        let check = saved_check("saved_wait", self.lowering.yields[index].span);
        quote!({ let __leaf = #leaf; let __probed = &__leaf; #check __leaf })
    }
}

fn saved_check(function: &str, at: Span) -> TokenStream {
    let (function, at) = (format_ident!("{function}"), Span::call_site().located_at(at));
    quote_spanned!(at=> __ignifx::#function(__probed);)
}

/// Ascending numbers as a list of ranges, which stays short however many locals there are.
fn ranges(locals: impl Iterator<Item = LocalId>) -> TokenStream {
    let locals = Vec::from_iter(locals);
    let ranges = locals.chunk_by(|local, next| local + 1 == *next).map(|run| {
        let [start, end] = [run[0], run[0] + run.len()].map(Literal::usize_unsuffixed);
        quote!((#start, #end))
    });
    quote!(&[#(#ranges),*])
}
