//! Questions about the user's tokens.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, Meta, Path, Token, Type};

/// Calls `visit` with each identifier in `tokens`, at any depth.
pub(crate) fn for_each_ident(tokens: TokenStream, visit: &mut impl FnMut(&Ident)) {
    for token in tokens {
        match token {
            TokenTree::Ident(ident) => visit(&ident),
            TokenTree::Group(group) => for_each_ident(group.stream(), visit),
            _ => {}
        }
    }
}

pub(crate) fn mentions(tokens: impl ToTokens, wanted: impl Fn(&Ident) -> bool) -> bool {
    let mut found = false;
    for_each_ident(tokens.into_token_stream(), &mut |ident| found |= wanted(ident));
    found
}

pub(crate) fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == word)
}

pub(crate) fn is_mark(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark)
}

pub(crate) fn is_block(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == proc_macro2::Delimiter::Brace)
}

/// `tokens` with `name` for each `Self`, for use outside the type's impls.
pub(crate) fn replace_self(tokens: TokenStream, name: &Ident) -> TokenStream {
    let replace = |token| match token {
        TokenTree::Ident(ident) if ident == "Self" => {
            let mut name = name.clone();
            name.set_span(ident.span());
            name.into()
        }
        TokenTree::Group(group) => regroup(&group, replace_self(group.stream(), name)).into(),
        other => other,
    };
    tokens.into_iter().map(replace).collect()
}

/// `group` with other contents.
pub(crate) fn regroup(group: &Group, contents: TokenStream) -> Group {
    let mut new = Group::new(group.delimiter(), contents);
    new.set_span(group.span());
    new
}

/// `ty` without parentheses, or the invisible ones that `macro_rules!` adds.
pub(crate) fn bare_type(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => bare_type(&group.elem),
        Type::Paren(paren) => bare_type(&paren.elem),
        _ => ty,
    }
}

/// As [`bare_type`], for an expression.
pub(crate) fn bare_expr(expr: &Expr) -> &Expr {
    match expr {
        Expr::Group(group) => bare_expr(&group.expr),
        Expr::Paren(paren) => bare_expr(&paren.expr),
        _ => expr,
    }
}

/// `Ctx` for `ignifx::Ctx<'_>`, and nothing for a type that is not a path.
pub(crate) fn type_name(ty: &Type) -> String {
    match bare_type(ty) {
        Type::Path(ty) => last_name(&ty.path),
        _ => String::new(),
    }
}

pub(crate) fn last_name(path: &Path) -> String {
    path.segments.last().map(|segment| crate::names::plain(&segment.ident)).unwrap_or_default()
}

/// Tokens as a user would write them, for messages.
pub(crate) fn show(tokens: impl ToTokens) -> String {
    let spaced = tokens.into_token_stream().to_string();
    let tight =
        [(" :: ", "::"), (" < ", "<"), (" >", ">"), ("& ", "&"), (" ,", ","), ("= - ", "= -")];
    let text = tight.iter().fold(spaced, |text, (from, to)| text.replace(from, to));
    text.strip_prefix("- ").map(|rest| format!("-{rest}")).unwrap_or(text)
}

/// The `#[cfg]`s among `attrs`, those inside a `#[cfg_attr]` included.
pub(crate) fn conditions(attrs: &[Attribute]) -> TokenStream {
    fn condition(meta: &Meta) -> Option<TokenStream> {
        if !meta.path().is_ident("cfg_attr") {
            return meta.path().is_ident("cfg").then(|| quote!(#meta));
        }
        let mut tokens = meta.require_list().ok()?.tokens.clone().into_iter();
        let predicate: TokenStream =
            tokens.by_ref().take_while(|token| !is_mark(token, ',')).collect();
        let inner =
            Punctuated::<Meta, Token![,]>::parse_terminated.parse2(tokens.collect()).ok()?;
        let inner: Vec<TokenStream> = inner.iter().filter_map(condition).collect();
        (!inner.is_empty()).then(|| quote!(cfg_attr(#predicate, #(#inner),*)))
    }
    let conditions = attrs.iter().filter_map(|attr| condition(&attr.meta));
    quote!(#(#[#conditions])*)
}

/// The path to the `ignifx` crate.
pub(crate) struct Runtime(pub(crate) Option<Path>);

impl Runtime {
    pub(crate) fn private(&self) -> TokenStream {
        self.0.as_ref().map_or_else(|| quote!(::ignifx::__private), |path| quote!(#path::__private))
    }

    /// Puts generated items where they add no name to the user's module, and can reach the runtime
    /// as `__ig`.
    pub(crate) fn scope(&self, items: TokenStream) -> TokenStream {
        let private = self.private();
        quote! {
            #[allow(deprecated)]
            const _: () = {
                use #private as __ig;
                #[allow(unused_imports)]
                use __ig::Fallback as _;
                #items
            };
        }
    }
}

/// The name of the trait in a type such as `Vec<ComponentRef<dyn Damageable>>`.
pub(crate) fn trait_in(ty: &Type) -> Option<String> {
    struct Search(Option<String>);
    impl syn::visit::Visit<'_> for Search {
        fn visit_trait_bound(&mut self, bound: &syn::TraitBound) {
            self.0.get_or_insert_with(|| last_name(&bound.path));
        }
    }
    let mut search = Search(None);
    syn::visit::visit_type(&mut search, ty);
    search.0
}

pub(crate) fn is_primitive(ty: &Type) -> bool {
    let name = type_name(ty);
    let bits = name.strip_prefix(['i', 'u', 'f']).unwrap_or_default();
    matches!(bits, "8" | "16" | "32" | "64" | "128" | "size") || name == "bool" || name == "char"
}

/// `K` and `V` for `HashMap<K, V>`.
pub(crate) fn type_arguments(ty: &Type) -> impl Iterator<Item = &Type> {
    let last = if let Type::Path(ty) = bare_type(ty) { ty.path.segments.last() } else { None };
    let list = last.and_then(|segment| match &segment.arguments {
        syn::PathArguments::AngleBracketed(list) => Some(&list.args),
        _ => None,
    });
    list.into_iter().flatten().filter_map(|argument| match argument {
        syn::GenericArgument::Type(ty) => Some(ty),
        _ => None,
    })
}
