//! The places in a function that make code which no item names: closures that are handed to the
//! engine, and instances of generic coroutines. A load needs them without running the function.
//!
//! [`finder`] marks each place. The mark becomes a link to a `Site` variable, which gives that the
//! type that is inferred there. Statements after the body then add a copy of the closure, or an
//! example of the coroutine, to `__list`. A coroutine's body is linked where it is, since making one
//! runs none of it. Any other function gets a [`twin`].

mod captures;
mod finder;
pub(crate) mod twin;

use std::collections::BTreeSet;

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Block, ExprClosure, ExprPath, Item, Lifetime, Type};

use crate::coroutine::closure_attributes;
use crate::diagnostic::ends;
use crate::syntax::{is_mark, is_word, mentions, regroup};

/// The attribute that marks a site, with its number.
const MARKER: &str = "__ignifx_site";

/// The function that the sites are in.
#[derive(Default)]
pub(crate) struct Function {
    /// The path to the runtime's hidden module.
    pub(crate) private: TokenStream,
    /// Its name in saves, as arguments of `concat!`.
    pub(crate) name: TokenStream,
    pub(crate) is_member: bool,
    /// `Self`, unless that is generic.
    pub(crate) owner: Option<Type>,
    pub(crate) is_coroutine: bool,
    /// The coroutines that are known to register themselves.
    pub(crate) registered: Vec<String>,
}

struct Site {
    kind: Kind,
    cfgs: TokenStream,
    /// The function's own items that are in scope there.
    items: Vec<Item>,
}

enum Kind {
    Closure { closure: Box<ExprClosure>, is_setter: bool, id: String },
    CoroutineClosure { id: String },
    Call(ExprPath),
}

#[derive(Default)]
pub(crate) struct Sites {
    function: Function,
    all: Vec<Site>,
    /// Whether the body could be examined, so that a closure which is left unmarked captures.
    pub(crate) is_examined: bool,
}

/// A body with its sites linked, and the statements that go before and after it.
pub(crate) struct Linked {
    pub(crate) variables: TokenStream,
    pub(crate) body: TokenStream,
    pub(crate) entries: TokenStream,
}

impl Sites {
    /// Marks the sites in `body`. Any name in `parameters` may be a variable.
    pub(crate) fn mark(function: Function, parameters: TokenStream, body: &mut Block) -> Self {
        let found = finder::mark(&function, parameters, body);
        Self { function, is_examined: found.is_some(), all: found.unwrap_or_default() }
    }

    pub(crate) fn private(&self) -> &TokenStream {
        &self.function.private
    }

    /// `body` as it is to run, where each closure only tells the engine its name.
    pub(crate) fn named(&self, body: TokenStream) -> TokenStream {
        self.render(body, &mut None)
    }

    pub(crate) fn link(&self, body: TokenStream) -> Linked {
        let (private, mut linked) = (self.private(), Some(BTreeSet::new()));
        let body = if self.all.is_empty() { body } else { self.render(body, &mut linked) };
        let (mut variables, mut entries) = (TokenStream::new(), TokenStream::new());
        for number in linked.into_iter().flatten() {
            let (Site { cfgs, items, .. }, variable) = (&self.all[number], variable(number));
            let entry = self.entry(number);
            variables.extend(quote!(#cfgs let #variable = #private::Site::new();));
            entries.extend(quote!(#cfgs { #(#items)* #entry }));
        }
        Linked { variables, body, entries }
    }

    fn entry(&self, number: usize) -> TokenStream {
        let (private, site) = (self.private(), variable(number));
        match &self.all[number].kind {
            Kind::Closure { closure, is_setter, id } => {
                let takes = format_ident!("takes_{}", closure.inputs.len());
                let add = if *is_setter { quote!(add_setter) } else { quote!(add) };
                let (name, closure) = (self.name(id), self.named(closure.to_token_stream()));
                quote! {
                    let __shape = #site.#takes();
                    __shape.#add(__list, #name, __shape.codec(), #closure);
                }
            }
            Kind::Call(callee) => quote! {
                use #private::{IsCoroutine as _, IsNoCoroutine as _};
                let __instance = (&#site.probe()).instance(#callee);
                __instance.add(__instance.probe().start());
            },
            Kind::CoroutineClosure { .. } => quote!(),
        }
    }

    /// `function::{closure ID ID…}`. The ids after its own are the function's other closures, by
    /// which a later build tells an edited closure from one that was always there.
    fn name(&self, id: &str) -> TokenStream {
        let others = self.all.iter().filter_map(|site| site.kind.id()).filter(|it| *it != id);
        let ids = Vec::from_iter([id].into_iter().chain(others)).join(" ");
        let (function, closure) = (&self.function.name, format!("::{{closure {ids}}}"));
        quote!(::core::concat!(#function, #closure))
    }

    /// Replaces the marks. It links the sites if there is a set to note that in.
    fn render(&self, tokens: TokenStream, linked: &mut Option<BTreeSet<usize>>) -> TokenStream {
        let (tokens, mut output) = (Vec::from_iter(tokens), TokenStream::new());
        for (at, token) in tokens.iter().enumerate() {
            if let Some(number) = marked(&tokens[at..]) {
                let rest = tokens[at + 2..].iter().cloned().collect();
                let (site, rest) = self.render_site(number, rest, linked);
                output.extend([site, self.render(rest, linked)]);
                break;
            }
            output.extend([match token {
                TokenTree::Group(it) => regroup(it, self.render(it.stream(), linked)).into(),
                other => other.clone(),
            }]);
        }
        output
    }

    /// The site that `tokens` begin with, and what is left of them.
    fn render_site(
        &self,
        number: usize,
        tokens: TokenStream,
        linked: &mut Option<BTreeSet<usize>>,
    ) -> (TokenStream, TokenStream) {
        let (private, site) = (self.private(), variable(number));
        match &self.all[number].kind {
            Kind::Closure { id, .. }
                if let Ok((mut closure, rest)) = split::<ExprClosure>(&tokens) =>
            {
                let at = Span::call_site().located_at(closure.inputs_begin.span);
                let is_new = linked.as_mut().map(|linked| linked.insert(number)).is_none();
                if !is_new && mentions(&closure, |ident| ident == MARKER) {
                    // It takes the variables of the sites inside it, which are of no size.
                    closure.capture.get_or_insert_default();
                }
                let closure = self.render(closure.into_token_stream(), linked);
                let variable = is_new.then(|| quote!(let #site = #private::Site::new();));
                let owner = if self.function.is_member { quote!(Self) } else { quote!(()) };
                let (name, label) = (self.name(id), Lifetime::new("'__site", Span::mixed_site()));
                // Unlike a call, a block lets the closure's parameters be inferred from outside it.
                let link = quote! {
                    #variable
                    #site.is_named::<#owner>(#name);
                    if false { break #label #site.value(); }
                };
                (quote_spanned!(at=> #label: { #link #closure }), rest)
            }
            Kind::Call(callee)
                if let Ok((path, rest)) = split::<ExprPath>(&tokens)
                    && path.to_token_stream().to_string()
                        == callee.to_token_stream().to_string() =>
            {
                let site = match linked.as_mut().map(|linked| linked.insert(number)) {
                    Some(_) => quote!(#site),
                    None => quote!(#private::Site::new()),
                };
                // Every copy has the same form and span, so that a mistake in the call is one error.
                let link = quote!(#site.is(#path));
                let block = quote_spanned!(ends(&path).1=> { #link });
                (quote!((#block)), rest)
            }
            Kind::CoroutineClosure { id } => {
                (closure_attributes(self.function.owner.as_ref(), &self.name(id)), tokens)
            }
            _ => (quote!(), tokens),
        }
    }
}

impl Kind {
    fn id(&self) -> Option<&str> {
        match self {
            Self::Closure { id, .. } | Self::CoroutineClosure { id } => Some(id),
            Self::Call(_) => None,
        }
    }
}

fn variable(number: usize) -> Ident {
    format_ident!("__site{number}")
}

fn split<T: Parse>(tokens: &TokenStream) -> syn::Result<(T, TokenStream)> {
    (|input: ParseStream| Ok((input.parse()?, input.parse()?))).parse2(tokens.clone())
}

/// The number of the site, if `tokens` begin with its mark.
fn marked(tokens: &[TokenTree]) -> Option<usize> {
    let [hash, TokenTree::Group(attribute), ..] = tokens else { return None };
    let mut inside = is_mark(hash, '#').then(|| attribute.stream().into_iter())?;
    inside.next().filter(|name| is_word(name, MARKER))?;
    inside.last()?.to_string().parse().ok()
}

/// `tokens` without the marks among them, though not those in their groups.
pub(crate) fn unmarked(tokens: TokenStream) -> impl Iterator<Item = TokenTree> {
    let mut tokens = Vec::from_iter(tokens);
    while let Some(at) = (0..tokens.len()).find(|&at| marked(&tokens[at..]).is_some()) {
        tokens.drain(at..at + 2);
    }
    tokens.into_iter()
}
