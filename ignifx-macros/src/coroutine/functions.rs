//! The functions of one or more `coroutine!`s, parsed only as far as their signatures.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, FnArg, Signature, Visibility};

use super::calls::{Callee, Caller};
use super::{naming, recursion};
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

    /// What it takes as `&mut T` beside its script.
    pub fn siblings(&self) -> impl Iterator<Item = Sibling> {
        let after_script = self.signature.inputs.iter().skip(1);
        after_script.filter_map(|input| match input {
            FnArg::Typed(parameter) => Sibling::of(parameter).filter(|it| it.is_mutable),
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

/// Lets coroutines that are declared together call one another as methods, and in cycles.
pub fn link(functions: &mut [&mut Function]) -> Vec<Callee> {
    let callees: Vec<_> = functions.iter().map(|it| Callee::of(it)).collect();
    for function in functions.iter_mut() {
        if let TokenTree::Group(body) = &mut function.body {
            *body = Caller::coroutine(&function.signature, &callees).rewrite(body);
        }
    }
    for (marker, function) in recursion::markers(functions).into_iter().zip(functions) {
        function.attrs.extend(marker);
    }
    callees
}
