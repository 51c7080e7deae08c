//! Parameters that stand for a component of the script's own entity.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::{Pat, PatType, Type, TypeReference};

use crate::diagnostic::ends;
use crate::syntax::{bare_type, is_primitive, show, type_arguments, type_name};

/// Types that a reference may well be to, and that are plainly no components.
const NOT_COMPONENTS: [&str; 10] = [
    "Ctx",
    "World",
    "Transform",
    "Scene",
    "Contact",
    "CoroutineReset",
    "Entity",
    "str",
    "String",
    "Vec",
];

/// A parameter of the type `&T` or `&mut T`, or an `Option` of one.
#[derive(Clone)]
pub(crate) struct Sibling {
    pub(crate) pattern: Pat,
    pub(crate) component: Type,
    pub(crate) is_mutable: bool,
    is_optional: bool,
}

impl Sibling {
    pub(crate) fn of(parameter: &PatType) -> Option<Self> {
        let inner =
            type_arguments(&parameter.ty).next().filter(|_| type_name(&parameter.ty) == "Option");
        let Type::Reference(TypeReference { lifetime, mutability, elem, .. }) =
            bare_type(inner.unwrap_or(&parameter.ty))
        else {
            return None;
        };
        let is_candidate = matches!(bare_type(elem), Type::Path(_) | Type::TraitObject(_))
            && !is_primitive(elem)
            && !NOT_COMPONENTS.contains(&type_name(elem).as_str())
            && lifetime.as_ref().is_none_or(|name| name.ident != "static");
        is_candidate.then(|| Self {
            pattern: (*parameter.pat).clone(),
            component: bare_type(elem).clone(),
            is_mutable: mutability.is_some(),
            is_optional: inner.is_some(),
        })
    }

    fn is_trait(&self) -> bool {
        matches!(self.component, Type::TraitObject(_))
    }

    /// The type that it adds to `requires`.
    pub(crate) fn required(&self) -> Option<&Type> {
        (!self.is_optional && !self.is_trait()).then_some(&self.component)
    }

    /// Why it cannot be lent beside `earlier`, and the fix.
    pub(crate) fn conflict(&self, earlier: &[Self]) -> Option<(String, &'static str)> {
        let name = show(&self.component);
        if name == "Self" {
            return Some(("IGX-2136: a script is not its own sibling".to_owned(), "use `self`"));
        }
        let is_repeated = earlier.iter().any(|other| show(&other.component) == name);
        is_repeated.then(|| (format!("IGX-2136: `{name}` is lent twice"), "take it once"))
    }

    /// The type of its parameter.
    pub(crate) fn ty(&self) -> TokenStream {
        let (mutability, component) = (self.is_mutable.then(|| quote!(mut)), &self.component);
        let reference = quote!(&#mutability #component);
        if self.is_optional { quote!(::core::option::Option<#reference>) } else { reference }
    }

    /// What [`lend`] binds the sibling at `position` to, as its parameter's type.
    pub(crate) fn argument(&self, position: usize) -> TokenStream {
        let lent = format_ident!("__sibling{position}");
        match (self.is_mutable, self.is_optional) {
            (true, _) => quote!(#lent),
            (false, false) => quote!(&*#lent),
            (false, true) => quote!(#lent.as_deref()),
        }
    }
}

/// Runs `body` with the siblings on loan, and `__cx`. It gives a `Result` of the body's value.
pub(crate) fn lend(siblings: &[Sibling], runtime: &TokenStream, body: TokenStream) -> TokenStream {
    siblings.iter().enumerate().rfold(body, |inner, (position, sibling)| {
        let (lent, component) = (format_ident!("__sibling{position}"), &sibling.component);
        let function = if sibling.is_optional { quote!(lend_optional) } else { quote!(lend) };
        let check = (!sibling.is_trait()).then(|| {
            let name = quote_spanned!(ends(component).1=> IS_COMPONENT);
            quote!(let () = <#component as #runtime::Sibling>::#name;)
        });
        let is_mutable = sibling.is_mutable;
        let flatten = (position + 1 < siblings.len()).then(|| quote!(.flatten()));
        quote!({
            #check
            #runtime::#function::<#component, _>(__cx, #is_mutable, |#lent, __cx| #inner) #flatten
        })
    })
}
