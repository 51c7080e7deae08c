//! The entry of `#[component]`, `#[script]` and the other attributes that declare a type.
//!
//! On a struct, the attribute only hands over to a hidden derive. The compiler applies `#[cfg]` and
//! `#[cfg_attr]` before a derive runs, and keeps the item whatever the derive does.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, Meta, Path, Token, Visibility};

use crate::callbacks;
use crate::diagnostic::Errors;
use crate::options::Options;
use crate::renames::take_aliases;
use crate::syntax::{is_word, last_name};

/// Which attribute is being expanded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Component,
    Script,
    Resource,
    State,
    GameSystem,
    Application,
}

impl Role {
    pub(crate) const ALL: [Self; 6] = {
        use Role::*;
        [Component, Script, Resource, State, GameSystem, Application]
    };

    pub(crate) fn name(self) -> &'static str {
        ["component", "script", "resource", "state", "game_system", "application"][self as usize]
    }

    /// Its variant of `ignifx::Role`.
    pub(crate) fn variant(self) -> Ident {
        format_ident!("{self:?}")
    }

    /// The trait by which an impl block knows that its struct has the same attribute.
    pub(crate) fn struct_marker(self) -> Ident {
        format_ident!("{self:?}Struct")
    }

    /// Whether it is a script that lives on no entity of the game's: a state, system or application.
    pub(crate) fn is_app_level(self) -> bool {
        matches!(self, Self::State | Self::GameSystem | Self::Application)
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|role| role.name() == name)
    }
}

enum Shape {
    Struct,
    EnumOrUnion,
    Impl,
    Other,
}

pub(crate) fn expand(role: Role, args: TokenStream, item: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let (mut attrs, shape, rest) =
        split.parse2(item.clone()).unwrap_or_else(|_| (Vec::new(), Shape::Other, item.clone()));
    let name = Ident::new(role.name(), Span::call_site());
    match shape {
        Shape::Impl if role != Role::Resource => return callbacks::expand(role, args, item),
        Shape::Impl | Shape::Other => {
            let places = if role == Role::Resource { "" } else { " or on its impl block" };
            let what = format!("IGX-2110: `#[{name}]` goes on a struct{places}");
            errors.report(name, what, "remove it from this item");
            return quote!(#errors #item);
        }
        Shape::Struct => remove_conflicts(role, &mut attrs, &mut errors),
        Shape::EnumOrUnion => {}
    }
    let ident = rest.clone().into_iter().skip_while(|it| !is_word(it, "struct")).nth(1);
    let ident = ident.and_then(|it| syn::parse2(it.into()).ok()).unwrap_or_else(|| name.clone());
    // The derive cannot have a helper attribute with the name of a macro.
    let aliases = take_aliases(&mut attrs, &ident, &mut errors).into_iter().map(|it| it.at);
    // The derive reads the options again, and reports their mistakes.
    let private = Options::parse(args.clone(), &mut Errors::default()).runtime().private();
    quote! {
        #errors
        #[derive(#private::Declare)]
        #[ignifx_declare(#name(#args))]
        #(#[ignifx_aliases(#aliases)])*
        #(#attrs)*
        #rest
    }
}

/// If `item` has one of these attributes, the same with `attribute` after them, where they see it.
pub(crate) fn put_beneath(attribute: &TokenStream, item: TokenStream) -> Option<TokenStream> {
    let (attrs, Shape::Struct, rest) = split.parse2(item).ok()? else { return None };
    let has_role = attrs.iter().any(|it| Role::named(&last_name(it.path())).is_some());
    has_role.then(|| quote!(#(#attrs)* #attribute #rest))
}

fn split(input: ParseStream<'_>) -> syn::Result<(Vec<Attribute>, Shape, TokenStream)> {
    let attrs = Attribute::parse_outer(input)?;
    let ahead = input.fork();
    ahead.parse::<Visibility>()?;
    let shape = if ahead.peek(Token![struct]) {
        Shape::Struct
    } else if ahead.peek(Token![enum]) || ahead.peek(Token![union]) {
        Shape::EnumOrUnion
    } else if ahead.peek(Token![impl]) || ahead.peek2(Token![impl]) {
        Shape::Impl
    } else {
        Shape::Other
    };
    Ok((attrs, shape, input.parse()?))
}

/// Takes out the attributes and derives that would implement the same traits again.
fn remove_conflicts(role: Role, attrs: &mut Vec<Attribute>, errors: &mut Errors) {
    let name = role.name();
    let is_role = |attr: &mut Attribute| Role::ALL.iter().any(|it| attr.path().is_ident(it.name()));
    for attr in attrs.extract_if(.., is_role) {
        let what = format!("IGX-2108: this struct is already a `#[{name}]`");
        errors.report(attr, what, "keep one of the attributes");
    }
    for attr in attrs.iter_mut().filter(|attr| attr.path().is_ident("derive")) {
        let Meta::List(list) = &mut attr.meta else { continue };
        let Ok(derives) = list.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated)
        else {
            continue;
        };
        let keep = |path: &Path| match last_name(path).as_str() {
            // The generated `Default` is what this asks for.
            "Default" => false,
            "Field" => {
                let what = format!("IGX-2108: a `#[{name}]` cannot also derive `Field`");
                let fix = "remove `Field`, or move the shared fields to a struct that derives it";
                errors.report(path, what, fix);
                false
            }
            _ => true,
        };
        let kept: Punctuated<Path, Token![,]> = derives.into_iter().filter(keep).collect();
        list.tokens = kept.into_token_stream();
    }
}
