//! How a coroutine comes to have a name in saves: its attributes, and what says whose member it is.

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{
    Attribute, Expr, ExprClosure, FnArg, ImplItem, ItemImpl, Meta, Pat, Path, ReturnType,
    Signature, Type,
};

use super::errors::ErrorKind;
use super::{enclosing, syntax};
use crate::callbacks::own_tweens;
use crate::sites::Sites;
use crate::syntax::{is_mark, is_word, last_name};

/// What an attribute on the impl block passes in: the type, or nothing if the block is generic.
pub const OWNER: &str = "ignifx_member_of";
/// The type and constant parameters of a generic block.
const GENERICS: &str = "ignifx_generic_over";
/// The trait whose impl it is in.
const TRAIT: &str = "ignifx_impl_of";
/// The saved name of a closure that captures nothing.
const NAME: &str = "ignifx_named";

#[derive(Default)]
pub struct SaveAttributes {
    pub saved: Option<Attribute>,
    pub transient: Option<Attribute>,
    /// The names that older builds had for it.
    pub aliases: Vec<syn::LitStr>,
    pub owner: Option<Option<Type>>,
    pub outer_generics: Option<TokenStream>,
    pub trait_: Option<Path>,
    pub closure_name: Option<TokenStream>,
    /// The declaration up to its body.
    pub header: TokenStream,
    /// Keeps copies of its code from giving warnings.
    pub allowed: TokenStream,
    pub sites: Sites,
    /// Statements that list the closures which have no name.
    pub unnamed: Vec<TokenStream>,
}

impl SaveAttributes {
    /// Takes the macro's own attributes out of `attrs`.
    pub fn take(attrs: &mut Vec<Attribute>, errors: &mut Vec<syn::Error>) -> Self {
        let mut save_attrs = Self::default();
        attrs.retain(|attr| {
            let place = match last_name(attr.path()).as_str() {
                "saved" if matches!(attr.meta, Meta::List(_)) => {
                    errors.extend(save_attrs.add_aliases(attr).err());
                    return false;
                }
                "saved" => &mut save_attrs.saved,
                "transient" => &mut save_attrs.transient,
                OWNER => {
                    save_attrs.owner = Some(attr.parse_args().ok());
                    return false;
                }
                GENERICS => {
                    save_attrs.outer_generics = attr.parse_args().ok();
                    return false;
                }
                TRAIT => {
                    save_attrs.trait_ = attr.parse_args().ok();
                    return false;
                }
                NAME => {
                    save_attrs.closure_name = attr.parse_args().ok();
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

    fn add_aliases(&mut self, attr: &Attribute) -> syn::Result<()> {
        let read = attr.parse_nested_meta(|option| {
            option.path.require_ident().and_then(|name| match name == "alias" {
                true => option.value()?.parse().map(|alias| self.aliases.push(alias)),
                false => Err(option.error("")),
            })
        });
        let message = "the only option of `#[saved]` is `alias = \"old_name\"`";
        read.map_err(|_| ErrorKind::SIGNATURE.at(attr, message))
    }

    /// `declaration` is what follows the attributes.
    pub fn note_source(&mut self, attrs: &[Attribute], declaration: TokenStream) {
        let (mut bars, tokens) = (0, declaration.into_iter());
        let header = tokens.take_while(|token| {
            bars += usize::from(is_mark(token, '|'));
            bars < 2 && !matches!(token, TokenTree::Group(it) if it.delimiter() == Delimiter::Brace && bars == 0)
        });
        (self.header, self.allowed) = (header.collect(), crate::sites::twin::allowed(attrs));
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
            None if save_attrs.closure_name.is_some() => Self::Named,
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
                "a coroutine of a trait, or of an impl block that a macro writes, cannot register \
                 itself; remove the attribute, or put `#[coroutines]` on such an impl block"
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

/// Tells a `coroutine!` among the members of `block` what `Self` is.
pub fn set_owner(member: &mut ImplItem, block: &ItemImpl) {
    let ImplItem::Macro(item) = member else { return };
    if last_name(&item.mac.path) == "coroutine" {
        let (owner, tokens) = (owner_attributes(block), &item.mac.tokens);
        item.mac.tokens = quote!(#owner #tokens);
    }
}

fn owner_attributes(block: &ItemImpl) -> TokenStream {
    let [of_owner, of_generics] = [OWNER, GENERICS].map(|name| Ident::new(name, Span::call_site()));
    let owner = block.generics.params.is_empty().then_some(&block.self_ty);
    let generics = generic_names(&block.generics);
    quote!(#[#of_owner(#owner)] #[#of_generics(#generics)])
}

/// The type and constant parameters, each with a comma after it.
pub fn generic_names(generics: &syn::Generics) -> TokenStream {
    let types = generics.type_params().map(|it| &it.ident);
    let names = types.chain(generics.const_params().map(|it| &it.ident));
    quote!(#(#names,)*)
}

/// Does the same for the declaration of a member that nothing has told, if its block can be found.
pub fn with_owner(declaration: TokenStream) -> TokenStream {
    let is_member = ["self", "Self"].iter().any(|it| syntax::mentions(declaration.clone(), it));
    let keyword = declaration.clone().into_iter().find(|token| is_word(token, "fn"));
    let keyword = keyword.filter(|_| is_member && !syntax::mentions(declaration.clone(), OWNER));
    let Some(block) = keyword.and_then(|it| enclosing::block(it.span())) else {
        return declaration;
    };
    let trait_ = block.trait_.as_ref().map(|(path, _)| path);
    // Only in the trait's own impl does `Self::Item` mean a type of the trait.
    if trait_.is_some() && names_associated_type(declaration.clone()) {
        return declaration;
    }
    let (owner, of_trait) = (owner_attributes(&block), Ident::new(TRAIT, Span::call_site()));
    let declaration = quote!(#owner #[#of_trait(#trait_)] #declaration);
    own_tweens::name_owner(declaration, &block.self_ty)
}

fn names_associated_type(tokens: TokenStream) -> bool {
    let is_type =
        |name: String| name.starts_with(char::is_uppercase) && name != name.to_uppercase();
    let tokens = Vec::from_iter(tokens);
    (0..tokens.len()).any(|at| match &tokens[at..] {
        [TokenTree::Group(group), ..] => names_associated_type(group.stream()),
        [this, colon, _, TokenTree::Ident(name), ..] => {
            is_word(this, "Self") && is_mark(colon, ':') && is_type(name.to_string())
        }
        _ => false,
    })
}

/// What makes a closure register itself under `name`, as a member of `owner`.
pub fn closure_attributes(owner: Option<&Type>, name: &TokenStream) -> TokenStream {
    let [of_owner, of_name] = [OWNER, NAME].map(|name| Ident::new(name, Span::call_site()));
    let owner = owner.map(|owner| quote!(#[#of_owner(#owner)]));
    quote!(#owner #[#of_name(#name)])
}

/// Whether a function could have the signature of this closure.
pub fn can_name_closure(closure: &ExprClosure) -> bool {
    let body = match &*closure.body {
        Expr::Block(body) => body.block.clone(),
        other => syntax::block_of(other.clone()),
    };
    let is_inferred = |ty: TokenStream| syntax::mentions(ty, "_");
    let has_output = match &closure.output {
        ReturnType::Type(_, ty) => !is_inferred(ty.to_token_stream()),
        ReturnType::Default => syntax::tries(&body) || !syntax::may_give_value(&body),
    };
    let is_vague = |it: &Pat| matches!(it, Pat::Type(it) if is_inferred(it.ty.to_token_stream()));
    closure.attrs.is_empty() && has_output && !closure.inputs.iter().any(is_vague)
}

/// The coroutines that `member` declares, unless they are generic.
pub fn registered_names(member: &ImplItem) -> Vec<String> {
    let ImplItem::Macro(item) = member else { return Vec::new() };
    let tokens = Vec::from_iter(item.mac.tokens.clone());
    let names = tokens.windows(3).filter_map(|window| match window {
        [keyword, TokenTree::Ident(name), TokenTree::Group(parameters)]
            if is_word(keyword, "fn") =>
        {
            (!syntax::mentions(parameters.stream(), "impl")).then(|| syntax::plain(name))
        }
        _ => None,
    });
    names.collect()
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
    block.refuse_dropped_values();
    block.set_coroutine_owners();
    own_tweens::name_owner(block.to_token_stream(), &block.header.self_ty)
}
