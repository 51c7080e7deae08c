//! A copy of a function's body that never runs, in which the types of its sites are inferred.
//!
//! It has the user's spans, and the compiler shows an error once however many copies have it.

use proc_macro2::{Delimiter, Group, Ident, Literal, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Attribute, Block, FnArg, Meta, ReceiverKind, ReturnType, Safety, Signature, Stmt};

use super::{Function, Linked, Sites};
use crate::coroutine::{block_yields, tries};
use crate::syntax::{is_mark, is_word, mentions, regroup, type_name};

const SELF: &str = "__self";

/// What a function has for a save.
pub(crate) struct Named {
    /// The statement that adds its sites to `__list`.
    pub(crate) entry: Option<TokenStream>,
    /// As [`Sites::is_examined`].
    pub(crate) is_examined: bool,
}

/// Gives the closures in `body` their names.
pub(crate) fn name_sites(
    function: Function,
    attrs: &[Attribute],
    sig: &Signature,
    body: &mut Group,
) -> Named {
    let parameters = may_have_sites(body.stream(), &function).then(|| parameters(sig)).flatten();
    let parsed = parameters.and_then(|it| Some((it, syn::parse2(body.to_token_stream()).ok()?)));
    let Some((parameters, mut block)) = parsed.filter(|(_, body)| !is_faulty(sig, body)) else {
        return Named { entry: None, is_examined: false };
    };
    let sites = Sites::mark(function, sig.inputs.to_token_stream(), &mut block);
    let (statements, is_examined) = (&block.stmts, sites.is_examined);
    if sites.all.is_empty() {
        return Named { entry: None, is_examined };
    }
    *body = regroup(body, sites.named(quote!(#(#statements)*)));
    let Linked { variables, body, entries } = sites.link(block.to_token_stream());
    let (private, output, body) = (sites.private(), &sig.output, rename_self(body));
    let allowed = allowed(attrs);
    let entry = quote!(#allowed {
        #variables
        let _ = |#(#parameters),*| #output { #private::coroutine::stuck(); #body };
        #entries
    });
    Named { entry: (!entries.is_empty()).then_some(entry), is_examined }
}

/// Whether the body has a mistake that the compiler would word otherwise for a closure.
fn is_faulty(sig: &Signature, body: &Block) -> bool {
    let lacks_value = matches!(body.stmts.last(), Some(last @ Stmt::Expr(_, Some(_)))
        if !mentions(last, |ident| ident == "return"));
    block_yields(body)
        || match &sig.output {
            ReturnType::Default => tries(body),
            ReturnType::Type(_, ty) => lacks_value && type_name(ty) == "Result",
        }
}

/// The attribute that keeps a copy of code under `attrs` from giving warnings.
pub(crate) fn allowed(attrs: &[Attribute]) -> TokenStream {
    let lints = attrs.iter().filter_map(|attr| match &attr.meta {
        Meta::List(it) if it.path.is_ident("allow") || it.path.is_ident("expect") => {
            Some(&it.tokens)
        }
        _ => None,
    });
    quote! {
        #(#[allow(#lints)])*
        #[allow(warnings, unused, clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)]
    }
}

/// A quick test, which spares most bodies from being parsed.
fn may_have_sites(tokens: TokenStream, function: &Function) -> bool {
    const TAKERS: &[&str] =
        &["connect", "subscribe", "defer", "on_complete", "ease_with", "setter", "coroutine"];
    let tokens = Vec::from_iter(tokens);
    tokens.iter().enumerate().any(|(at, token)| {
        let TokenTree::Group(group) = token else { return false };
        let is_after = |words: &[&str]| {
            let mut before = tokens[..at].iter().rev().take(2);
            before.any(|token| words.iter().any(|word| is_word(token, word)))
        };
        let is_own = |token: TokenTree| function.registered.iter().any(|it| is_word(&token, it));
        (is_after(TAKERS) && group.stream().into_iter().any(|token| is_mark(&token, '|')))
            || (is_after(&["start_coroutine", "start_on", "start"])
                && !group.stream().into_iter().any(is_own))
            || may_have_sites(group.stream(), function)
    })
}

/// The function's parameters as a closure's, if a closure could have its signature.
fn parameters(sig: &Signature) -> Option<Vec<TokenStream>> {
    let is_plain = sig.generics.params.is_empty()
        && sig.generics.where_clause.is_none()
        && sig.constness.is_none()
        && sig.asyncness.is_none()
        && matches!(sig.safety, Safety::Default)
        && !mentions(sig, |ident| ident == "impl");
    let parameter = |input: &FnArg| match input {
        FnArg::Typed(typed) => Some(typed.to_token_stream()),
        FnArg::Receiver(receiver) => {
            let ReceiverKind::Reference(_, _, mutability) = &receiver.kind else { return None };
            let name = Ident::new(SELF, receiver.self_token.span);
            Some(quote!(#name: &#mutability Self))
        }
    };
    is_plain.then(|| sig.inputs.iter().map(parameter).collect())?
}

/// Makes a function's body fit for a closure, which has no `self`.
fn rename_self(tokens: TokenStream) -> TokenStream {
    let (tokens, mut in_item) = (Vec::from_iter(tokens), false);
    let rename = |(at, token): (usize, &TokenTree)| {
        // These have a `self` of their own, up to their braces.
        let is_left = in_item || ["use", "trait", "impl"].iter().any(|it| is_word(token, it));
        let is_braces = matches!(token, TokenTree::Group(it) if it.delimiter() == Delimiter::Brace);
        in_item = is_left && !is_braces && !is_mark(token, ';');
        let is_path = tokens.get(at + 1).is_some_and(|next| is_mark(next, ':'));
        match token {
            _ if is_left => token.clone(),
            TokenTree::Ident(it) if it == "self" && !is_path => Ident::new(SELF, it.span()).into(),
            // An error in another expansion of it would be another error. The game may have a
            // `println!` of its own, which needs a format.
            TokenTree::Group(it)
                if at > 1
                    && is_word(&tokens[at - 2], "println")
                    && is_mark(&tokens[at - 1], '!') =>
            {
                regroup(it, quote!("")).into()
            }
            TokenTree::Group(it) => regroup(it, rename_self(it.stream())).into(),
            TokenTree::Literal(it) if it.to_string().contains("{self") => {
                let text =
                    it.to_string().replace("{self}", "{__self}").replace("{self:", "{__self:");
                let mut renamed: Literal = text.parse().unwrap_or_else(|_| it.clone());
                renamed.set_span(it.span());
                renamed.into()
            }
            _ => token.clone(),
        }
    };
    tokens.iter().enumerate().map(rename).collect()
}
