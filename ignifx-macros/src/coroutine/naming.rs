//! How a coroutine comes to have a name in saves: its attributes, and the items that register it.
//!
//! A load needs a blank of the coroutine, so the machine is built by an inner function whose
//! arguments are optional. The entry in the registry calls that with none.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Attribute, FnArg, ImplItem, ItemImpl, Meta, Signature, Type};

use super::errors::ErrorKind;
use super::signature::Declaration;
use super::syntax;
use crate::syntax::last_name;

/// What an attribute on the impl block passes in: the type, or nothing if the block is generic.
pub const OWNER: &str = "ignifx_member_of";

#[derive(Default)]
pub struct SaveAttributes {
    pub saved: Option<Attribute>,
    pub transient: Option<Attribute>,
    owner: Option<Option<Type>>,
}

impl SaveAttributes {
    /// Takes the macro's own attributes out of `attrs`.
    pub fn take(attrs: &mut Vec<Attribute>, errors: &mut Vec<syn::Error>) -> Self {
        let mut save_attrs = Self::default();
        attrs.retain(|attr| {
            let place = match last_name(attr.path()).as_str() {
                "saved" => &mut save_attrs.saved,
                "transient" => &mut save_attrs.transient,
                OWNER => {
                    save_attrs.owner = Some(attr.parse_args().ok());
                    return false;
                }
                _ => return true,
            };
            if !matches!(attr.meta, Meta::Path(_)) {
                errors.push(ErrorKind::SIGNATURE.at(attr, "this attribute takes no options"));
            }
            *place = Some(attr.clone());
            false
        });
        if let (Some(_), Some(transient)) = (&save_attrs.saved, &save_attrs.transient) {
            let message = "a coroutine is `#[saved]` or `#[transient]`, not both";
            errors.push(ErrorKind::SIGNATURE.at(transient, message));
        }
        save_attrs
    }
}

/// Each is a variant in the runtime.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Named,
    Generic,
    OfPlainImpl,
    Closure,
    Transient,
}

impl Form {
    /// `function` is the signature and the tokens of the whole declaration, unless it is a closure.
    pub fn of(save_attrs: &SaveAttributes, function: Option<(&Signature, TokenStream)>) -> Self {
        let has_anonymous_type = |input: &FnArg| syntax::mentions(input.to_token_stream(), "impl");
        match function {
            _ if save_attrs.transient.is_some() => Self::Transient,
            None => Self::Closure,
            Some((signature, _))
                if !signature.generics.params.is_empty()
                    || signature.inputs.iter().any(has_anonymous_type)
                    || matches!(save_attrs.owner, Some(None)) =>
            {
                Self::Generic
            }
            Some((signature, tokens))
                if save_attrs.owner.is_none()
                    && (signature.receiver().is_some()
                        || syntax::mentions(tokens.clone(), "Self")) =>
            {
                Self::OfPlainImpl
            }
            Some(_) => Self::Named,
        }
    }

    /// Why `#[saved]` cannot be kept, if it cannot.
    pub fn refusal(self, saved: &Attribute) -> Option<syn::Error> {
        let message = match self {
            Self::Named | Self::Transient => return None,
            Self::Generic => {
                "a generic coroutine cannot be `#[saved]`, as it cannot register itself; remove \
                 the attribute, and name each instance with `register_coroutine!`"
            }
            Self::OfPlainImpl => {
                "a load could not find a coroutine of a plain impl block; put `#[coroutines]` on \
                 the block"
            }
            Self::Closure => "a closure has no name that a load could find it by; declare a `fn`",
        };
        Some(ErrorKind::NAMELESS.at(saved, message))
    }

    /// Whether a value of this form can ever be copied, so that its types are worth probing.
    pub fn is_probed(self) -> bool {
        !matches!(self, Self::Closure | Self::Transient)
    }
}

impl Declaration {
    /// The statements that register the coroutine and evaluate `machine`, which finds the arguments
    /// in `__arguments`.
    pub fn registered(&self, machine: &TokenStream, result: &TokenStream) -> TokenStream {
        let names = self.arguments.iter().map(|(name, _)| name);
        let given = quote! {
            #[allow(clippy::used_underscore_binding)]
            let __arguments = (#(::core::option::Option::Some(#names),)*);
        };
        let submit = |known: TokenStream| {
            quote! {
                __ignifx::inventory::submit!(__ignifx::Declared {
                    description: &__DESCRIPTION,
                    known: #known,
                });
            }
        };
        match self.saving {
            Form::Named => {}
            Form::Transient => {
                return quote!(#given __ignifx::transient({ #machine }));
            }
            _ => {
                let entry = submit(quote!(::core::option::Option::None));
                return quote!(#entry #given #machine);
            }
        }
        let types = self.arguments.iter().map(|(_, argument)| &argument.ty);
        let blanks = self.arguments.iter().map(|_| quote!(::core::option::Option::None));
        let make = format_ident!("__make_{}", self.name());
        let function = quote! {
            #[inline]
            #[allow(non_snake_case, clippy::type_complexity, clippy::option_option)]
            fn #make(__arguments: (#(::core::option::Option<#types>,)*)) -> #result { #machine }
        };
        let member_of = self.save_attrs.owner.as_ref().and_then(Option::as_ref);
        let (function, make) = match member_of {
            Some(owner) => (
                quote!(#[allow(non_local_definitions)] impl #owner { #function }),
                quote!(<#owner>::#make),
            ),
            None => (function, quote!(#make)),
        };
        let (is_member, owner) =
            (member_of.is_some(), member_of.map_or_else(|| self.host(), ToTokens::to_token_stream));
        let entry = submit(quote!(::core::option::Option::Some(|| {
            let __blank = #make((#(#blanks,)*));
            let __start = __ignifx::start_of(&__blank).start();
            let __owner = __ignifx::owner::<#owner>().owner();
            __ignifx::CoroutineType::new(__blank, __start, __owner, #is_member, ::core::any::type_name::<__Here>())
        })));
        quote!(enum __Here {} #function #entry #given #make(__arguments))
    }
}

/// Tells a `coroutine!` among the members of `block` what `Self` is.
pub fn set_owner(member: &mut ImplItem, block: &ItemImpl) {
    let ImplItem::Macro(item) = member else { return };
    if last_name(&item.mac.path) == "coroutine" {
        let (marker, tokens) =
            (Ident::new(OWNER, proc_macro2::Span::call_site()), &item.mac.tokens);
        let owner = block.generics.params.is_empty().then_some(&block.self_ty);
        item.mac.tokens = quote!(#[#marker(#owner)] #tokens);
    }
}

/// `#[coroutines]`, which does only that.
pub fn expand_impl(options: TokenStream, item: TokenStream) -> TokenStream {
    let refuse = |tokens: TokenStream, message: &str| {
        let error = ErrorKind::SIGNATURE.at(tokens, message).into_compile_error();
        quote!(#error #item)
    };
    if !options.is_empty() {
        return refuse(options, "`#[coroutines]` takes no options");
    }
    let mut block = match crate::callbacks::Block::parse(item.clone()) {
        Ok(block) if block.header.trait_.is_none() => block,
        _ => return refuse(quote!(coroutines), "`#[coroutines]` goes on a type's own impl block"),
    };
    block.link_coroutines();
    block.set_coroutine_owners();
    crate::callbacks::own_tweens::name_owner(block.to_token_stream(), &block.header.self_ty)
}
