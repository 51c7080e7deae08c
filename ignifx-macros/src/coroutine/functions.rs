//! The functions of one or more `coroutine!`s, parsed only as far as their signatures.

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, FnArg, Signature, Visibility};

use super::calls::{Callee, Caller, Lends};
use super::{naming, read_only, recursion};
use crate::siblings::Sibling;

pub struct Function {
    attrs: Vec<Attribute>,
    visibility: Visibility,
    pub signature: Signature,
    /// The body, or the `;` of a trait's declaration.
    pub body: TokenTree,
    /// Whether it is known to be in an impl block.
    pub is_member: bool,
}

impl Function {
    /// `None` unless `tokens` are one or more functions, and nothing else.
    pub fn parse_all(tokens: TokenStream) -> Option<Vec<Self>> {
        let read = |input: ParseStream| {
            let mut all = Vec::new();
            while !input.is_empty() {
                // A whole `$item` from `macro_rules!`.
                if let Some((inside, ..)) = input.cursor().group(Delimiter::None)
                    && let Some(inner) = Self::parse_all(inside.token_stream())
                {
                    input.parse::<TokenTree>()?;
                    all.extend(inner);
                    continue;
                }
                let (attrs, visibility) = (Attribute::parse_outer(input)?, input.parse()?);
                let (signature, body): (Signature, _) = (input.parse()?, input.parse()?);
                let is_member = signature.receiver().is_some()
                    || attrs.iter().any(|attr| attr.path().is_ident(naming::OWNER));
                all.push(Self { attrs, visibility, signature, body, is_member });
            }
            Ok(all)
        };
        read.parse2(tokens).ok().filter(|all| !all.is_empty())
    }

    pub fn name(&self) -> &Ident {
        &self.signature.ident
    }

    pub fn attrs(&self) -> &[Attribute] {
        &self.attrs
    }

    /// What it is lent beside its script.
    pub fn siblings(&self) -> impl Iterator<Item = Sibling> {
        let after_script = self.signature.inputs.iter().skip(1);
        after_script.filter_map(|input| match input {
            FnArg::Typed(parameter) => read_only::sibling(parameter),
            FnArg::Receiver(_) => None,
        })
    }
}

impl ToTokens for Function {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { attrs, visibility, signature, body, .. } = self;
        tokens.extend(quote!(#(#attrs)* #visibility #signature #body));
    }
}

/// A function beside the coroutines, which may call them.
pub struct Method<'a> {
    pub signature: &'a Signature,
    pub body: &'a Group,
    pub lends: Lends,
}

/// Lets coroutines that are declared together call one another as methods, and in cycles.
pub fn link(functions: &mut [&mut Function], methods: &[Method]) -> Vec<Callee> {
    read_only::mark(functions, methods);
    let callees: Vec<_> = functions.iter().map(|it| Callee::of(it)).collect();
    for function in functions.iter_mut() {
        if let TokenTree::Group(body) = &mut function.body {
            *body =
                Caller::new(&function.signature, body, Lends::Coroutine, &callees).rewrite(body);
        }
    }
    for (marker, function) in recursion::markers(functions).into_iter().zip(functions) {
        function.attrs.extend(marker);
    }
    callees
}
