//! What a snapshot needs to know about a coroutine: its yields, its locals, and which of their
//! types can be captured.

use proc_macro2::{Delimiter, Literal, Span, TokenStream, TokenTree};
use quote::{format_ident, quote, quote_spanned};

use super::bindings::{Origin, Retention};
use super::flow::LocalId;
use super::lowering::ArmId;
use super::placeholders::Filler;
use super::{syntax, waits};

/// The most fields in one tuple of slots. The runtime's traits cover tuples up to this size.
const FAN: usize = 8;

/// FNV-1a. Saves hold its results, so neither it nor what it is fed may change.
#[derive(Clone, Copy)]
pub struct Hash(u64);

impl Hash {
    pub const NEW: Self = Self(0xCBF2_9CE4_8422_2325);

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

/// The slots as a tree of tuples. They are given last first, which is the order to drop them in.
pub fn tree(slots: &[TokenStream]) -> TokenStream {
    if slots.len() <= FAN {
        return quote!((#(#slots,)*));
    }
    let branches = slots.chunks(branch_size(slots.len())).map(tree);
    quote!((#(#branches,)*))
}

/// The fields that lead to a leaf of a [`tree`] of `count`.
pub fn path(leaf: usize, count: usize) -> TokenStream {
    let size = if count <= FAN { 1 } else { branch_size(count) };
    let (branch, index) = (leaf / size, syn::Index::from(leaf / size));
    let rest = (size > 1).then(|| path(leaf % size, size.min(count - branch * size)));
    quote!(.#index #rest)
}

fn branch_size(count: usize) -> usize {
    count.div_ceil(FAN).max(FAN)
}

impl Filler<'_> {
    /// The arms at whose start the coroutine can be suspended: the first, and one for each yield.
    fn stops(&self) -> impl Iterator<Item = ArmId> {
        let yields = self.lowering.yields.iter().map(|point| point.conditions.unwrap_or(point.arm));
        [0].into_iter().chain(yields)
    }

    fn is_live(&self, arm: ArmId, local: LocalId) -> bool {
        let arm = &self.lowering.arms[arm];
        arm.scope.contains(&local) && self.facts.live[arm.entry].after.contains(local)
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
            (it.span, it.operand_hash.0 as u32, it.context_hash.0 as u32, is_last(it.arm))
        });
        let stops = self.stops().zip([(declaration.span, 0, 0, false)].into_iter().chain(places));
        let stops = stops.map(|(arm, (span, mark, lead, is_last))| {
            let (line, scope) = (syntax::line(span), &self.lowering.arms[arm].scope);
            let number = |&local: &LocalId| Literal::usize_unsuffixed(local);
            let live = scope.iter().filter(|&&local| self.is_live(arm, local)).map(number);
            let scope = scope.iter().map(number);
            quote!(__ignifx::Stop {
                line: #line, mark: #mark, lead: #lead, is_last: #is_last,
                scope: &[#(#scope),*], live: &[#(#live),*]
            })
        });
        let locals = self.lowering.locals.iter().map(|local| {
            let name = match local.origin {
                Origin::Hidden if local.is_iterator => "$loop".to_owned(),
                Origin::Hidden => "$value".to_owned(),
                _ => syntax::plain(&local.name),
            };
            let (line, is_mutable) = (syntax::line(local.name.span()), local.mutability.is_some());
            quote!(__ignifx::Local { name: #name, line: #line, is_mutable: #is_mutable })
        });
        quote! {
            #[allow(clippy::unreadable_literal)]
            static __DESCRIPTION: __ignifx::Description = __ignifx::Description {
                name: #name,
                file: ::core::file!(),
                form: __ignifx::Form::#form,
                fingerprint: #fingerprint,
                stops: &[#(#stops),*],
                locals: &[#(#locals),*],
                arguments: #arguments,
            };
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

    /// Goes after the body, when the types are known, and decides which of them can be captured.
    pub fn probes(&self) -> TokenStream {
        let declaration = self.lowering.declaration;
        let is_saved = declaration.save_attrs.saved.is_some();
        let way = match declaration.saving.is_probed() {
            true => quote!(__probed.probe().capturability()),
            false => quote!(__ignifx::Refused),
        };
        let check = |function: &str, at: Span| {
            let (function, at) = (format_ident!("{function}"), Span::call_site().located_at(at));
            is_saved.then(|| quote_spanned!(at=> __ignifx::#function(__probed);))
        };
        let locals = self.lowering.locals.iter().enumerate().map(|(id, local)| {
            let (held, retention) = (self.held(id), self.retention(id));
            let check = match self.stops().find(|&arm| self.lowering.arms[arm].scope.contains(&id))
            {
                None => None,
                _ if self.stops().any(|arm| self.is_live(arm, id)) => {
                    check("saved_local", local.name.span())
                }
                _ => check("saved_if_kept", local.name.span()),
            };
            quote!({ let __probed = &#held; __probed.is(#way, #retention); #check })
        });
        let waits = self.lowering.yields.iter().enumerate().map(|(index, point)| {
            let (variant, check) = (waits::variant(index), check("saved_wait", point.span));
            quote!(if let __Wait::#variant(__probed) = &*__wait { __probed.is(#way); #check })
        });
        quote!(#(#locals)* #(#waits)*)
    }
}

/// The enum that holds the current wait, with one inferred type for each yield.
pub fn wait_enum(count: usize) -> TokenStream {
    let variants: Vec<_> = (0..count).map(waits::variant).collect();
    let types: Vec<_> = (0..count).map(|index| format_ident!("W{index}")).collect();
    let ways: Vec<_> = (0..count).map(|index| format_ident!("C{index}")).collect();
    let counters = Vec::from_iter(1..=count as u32);
    let (option, ok) = (quote!(::core::option::Option), quote!(::core::result::Result::Ok));
    let current = quote!(match self {
        Self::Nothing => #option::None,
        #(Self::#variants(wait) => #option::Some(wait),)*
    });
    quote! {
        enum __Wait<#(#types, #ways),*> { Nothing, #(#variants(__ignifx::Pending<#types, #ways>)),* }
        impl<#(#types: __ignifx::Suspended, #ways: __ignifx::Capturability<#types>),*> __ignifx::Waits
            for __Wait<#(#types, #ways),*>
        {
            #[inline]
            fn description() -> &'static __ignifx::Description { &__DESCRIPTION }
            #[inline(always)]
            fn counter(&self) -> u32 {
                match self { Self::Nothing => 0, #(Self::#variants(_) => #counters,)* }
            }
            fn facts() -> ::std::vec::Vec<__ignifx::Facts> {
                ::core::convert::From::from([#(__ignifx::Pending::<#types, #ways>::facts()),*])
            }
            fn current(&self) -> #option<&dyn __ignifx::AnyWait> { #current }
            #[inline]
            fn current_mut(&mut self) -> #option<&mut dyn __ignifx::AnyWait> { #current }
            #[inline]
            fn copy(&self) -> __ignifx::Result<Self> {
                match self {
                    Self::Nothing => #ok(Self::Nothing),
                    #(Self::#variants(wait) => #ok(Self::#variants(wait.copy()?)),)*
                }
            }
            fn load(__counter: u32, __data: &__ignifx::Data, __loader: &mut __ignifx::Loader) -> __ignifx::Result<Self> {
                match __counter {
                    #(#counters => #ok(Self::#variants(__ignifx::Pending::load(__data, __loader)?)),)*
                    _ => #ok(Self::Nothing),
                }
            }
        }
    }
}
