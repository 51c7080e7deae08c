//! An impl block, parsed only as far as its signatures.
//!
//! Bodies stay as tokens. That is quicker, and a body that is half typed does not stop completion.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::discouraged::Speculative;
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Attribute, FnArg, ImplItem, ItemImpl, Pat, Signature, Visibility, parse_quote};

use super::table::Callback;
use crate::coroutine::{self, Caller, Dropped, Function, Lends};
use crate::siblings::Sibling;
use crate::syntax::{conditions, last_name, regroup};

pub(crate) struct Block {
    /// The block with no members.
    pub(crate) header: ItemImpl,
    pub(super) members: Vec<Member>,
    before_braces: Vec<TokenTree>,
    braces: Group,
    inner_attrs: Vec<Attribute>,
}

pub(super) enum Member {
    Method(Box<Method>),
    Other(Box<ImplItem>),
}

pub(super) struct Method {
    pub(super) attrs: Vec<Attribute>,
    pub(super) vis: Visibility,
    pub(super) sig: Signature,
    pub(super) body: Group,
}

impl Method {
    fn lends(&self) -> Lends {
        Callback::named(&self.sig.ident.to_string()).map_or(Lends::Nothing, |_| Lends::Callback)
    }

    /// A parameter that was passed to a coroutine may have no other use in the new body.
    fn set_body(&mut self, body: Group) {
        for input in &mut self.sig.inputs {
            if let FnArg::Typed(parameter) = input
                && let Pat::Ident(binding) = &*parameter.pat
                && uses(&body, &binding.ident) < uses(&self.body, &binding.ident)
            {
                parameter.attrs.push(parse_quote!(#[allow(unused_variables)]));
            }
        }
        self.body = body;
    }
}

fn uses(group: &Group, name: &Ident) -> usize {
    let count = |token| match token {
        TokenTree::Group(inner) => uses(&inner, name),
        TokenTree::Ident(found) => usize::from(found == *name),
        _ => 0,
    };
    group.stream().into_iter().map(count).sum()
}

impl Block {
    pub(crate) fn parse(item: TokenStream) -> syn::Result<Self> {
        let mut before_braces: Vec<TokenTree> = item.into_iter().collect();
        let braces = match before_braces.pop() {
            // A whole `$item` from `macro_rules!`.
            Some(TokenTree::Group(item)) if before_braces.is_empty() => {
                return Self::parse(item.stream());
            }
            Some(TokenTree::Group(braces)) => braces,
            other => return Err(syn::Error::new_spanned(other, "expected `{`")),
        };
        let header = syn::parse2(quote!(#(#before_braces)* {}))?;
        let read_body = |input: ParseStream<'_>| {
            let inner_attrs = Attribute::parse_inner(input)?;
            let mut members = Vec::new();
            while !input.is_empty() {
                members.push(input.parse()?);
            }
            Ok((inner_attrs, members))
        };
        let (inner_attrs, members) = read_body.parse2(braces.stream())?;
        Ok(Self { header, members, before_braces, braces, inner_attrs })
    }

    /// Gives each coroutine a `coroutine!` of its own, and lets all members call them as methods.
    /// The result is their siblings, each with its `#[cfg]`s.
    pub(crate) fn link_coroutines(&mut self) -> Vec<(TokenStream, Sibling)> {
        let mut members = Vec::new();
        for member in std::mem::take(&mut self.members) {
            let functions = match &member {
                Member::Other(item) if let ImplItem::Macro(item) = &**item => {
                    let is_coroutine = last_name(&item.mac.path) == "coroutine";
                    is_coroutine.then(|| Function::parse_all(item.mac.tokens.clone())).flatten()
                }
                _ => None,
            };
            members.push((member, functions.unwrap_or_default()));
        }
        let (mut all, mut methods) = (Vec::new(), Vec::new());
        for (member, functions) in &mut members {
            all.extend(functions);
            if let Member::Method(method) = &*member {
                let (signature, body, lends) = (&method.sig, &method.body, method.lends());
                methods.push(coroutine::Method { signature, body, lends });
            }
        }
        all.iter_mut().for_each(|function| function.is_member = true);
        let callees = coroutine::link(&mut all, &methods);
        let has_calls = !callees.is_empty() || self.braces.to_string().contains("start_coroutine");
        let mut siblings = Vec::new();
        for (member, functions) in members {
            match member {
                Member::Method(mut method) if has_calls => {
                    let caller = Caller::new(&method.sig, &method.body, method.lends(), &callees);
                    method.set_body(caller.rewrite(&method.body));
                    self.members.push(Member::Method(method));
                }
                Member::Other(ref item)
                    if !functions.is_empty()
                        && let ImplItem::Macro(item) = &**item =>
                {
                    for function in functions {
                        let cfgs = [&item.attrs[..], function.attrs()].map(conditions);
                        let cfgs = TokenStream::from_iter(cfgs);
                        siblings.extend(function.siblings().map(|it| (cfgs.clone(), it)));
                        let mut item = item.clone();
                        item.mac.tokens = function.into_token_stream();
                        self.members.push(Member::Other(Box::new(ImplItem::Macro(item))));
                    }
                }
                member => self.members.push(member),
            }
        }
        siblings
    }

    pub(super) fn coroutine_names(&self) -> Vec<Ident> {
        let inputs = self.members.iter().filter_map(|member| match member {
            Member::Other(item) if let ImplItem::Macro(item) = &**item => {
                (last_name(&item.mac.path) == "coroutine").then(|| item.mac.tokens.clone())
            }
            _ => None,
        });
        inputs.flat_map(coroutine::declared_names).collect()
    }

    /// Puts an error in place of each statement that drops a wait, or one of the block's coroutines.
    pub(crate) fn refuse_dropped_values(&mut self) {
        let dropped = Dropped { coroutines: &self.coroutine_names(), can_yield: false };
        for member in &mut self.members {
            match member {
                Member::Method(method) => {
                    if let Some(body) = dropped.refuse(method.body.stream()) {
                        method.body = regroup(&method.body, body);
                    }
                }
                Member::Other(item) => {
                    if let ImplItem::Macro(syn::ImplItemMacro { mac, .. }) = &mut **item
                        && last_name(&mac.path) == "coroutine"
                        && let Some(tokens) =
                            (Dropped { can_yield: true, ..dropped }).refuse(mac.tokens.clone())
                    {
                        mac.tokens = tokens;
                    }
                }
            }
        }
    }

    /// Lets the coroutines among its members register themselves.
    pub(crate) fn set_coroutine_owners(&mut self) {
        for member in &mut self.members {
            if let Member::Other(item) = member {
                crate::coroutine::set_owner(item, &self.header);
            }
        }
    }

    /// The tokens between the braces, as the user wrote them.
    pub(super) fn contents(&self) -> TokenStream {
        self.braces.stream()
    }
}

impl Parse for Member {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let ahead = input.fork();
        match ahead.parse() {
            Ok(method) => {
                input.advance_to(&ahead);
                Ok(Self::Method(method))
            }
            Err(_) => unterminated_macro(input).map_or_else(|| input.parse(), Ok).map(Self::Other),
        }
    }
}

/// A macro call that lacks its `;`, with one. The compiler has reported that already.
fn unterminated_macro(input: ParseStream<'_>) -> Option<Box<ImplItem>> {
    let ahead = input.fork();
    let (attrs, mac) = (Attribute::parse_outer(&ahead).ok()?, ahead.parse::<syn::Macro>().ok()?);
    if ahead.peek(syn::Token![;]) || matches!(mac.delimiter, syn::MacroDelimiter::Brace(_)) {
        return None;
    }
    input.advance_to(&ahead);
    syn::parse2(quote!(#(#attrs)* #mac;)).ok()
}

impl Parse for Method {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let (attrs, vis, sig) = (Attribute::parse_outer(input)?, input.parse()?, input.parse()?);
        match input.parse()? {
            TokenTree::Group(body) => Ok(Self { attrs, vis, sig, body }),
            _ => Err(input.error("expected a body")),
        }
    }
}

impl ToTokens for Block {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { before_braces, inner_attrs, members, .. } = self;
        let braces = regroup(&self.braces, quote!(#(#inner_attrs)* #(#members)*));
        tokens.extend(quote!(#(#before_braces)* #braces));
    }
}

impl ToTokens for Member {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        match self {
            Self::Method(method) => {
                let Method { attrs, vis, sig, body } = &**method;
                tokens.extend(quote!(#(#attrs)* #vis #sig #body));
            }
            Self::Other(item) => item.to_tokens(tokens),
        }
    }
}
