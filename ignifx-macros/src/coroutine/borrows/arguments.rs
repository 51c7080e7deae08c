//! Arguments that borrow. Each is copied at the call, and the body is lent the copy.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::visit::Visit;
use syn::{GenericArgument, PatType, PathArguments, Type, parse_quote};

use super::super::errors::ErrorKind;
use super::super::naming::{self, Form};
use super::super::signature::Declaration;
use super::super::syntax;
use super::provenance::Provenance;

pub struct BorrowedArgument {
    pub position: usize,
    /// As the caller and the body see it. The declaration has the type of the copy.
    ty: Type,
    /// Whether what it refers to borrows too.
    is_nested: bool,
}

impl BorrowedArgument {
    fn depth(&self) -> TokenStream {
        if self.is_nested {
            quote!(__ignifx::borrows::Nested)
        } else {
            quote!(__ignifx::borrows::Flat)
        }
    }

    /// The type arguments of its copier.
    pub fn types(&self) -> TokenStream {
        let (ty, depth) = (&self.ty, self.depth());
        quote!(#ty, __ignifx::borrows::Copies<#depth>)
    }
}

/// Finds a reference type that is not `'static`.
struct Borrows(bool);

impl Visit<'_> for Borrows {
    fn visit_type(&mut self, ty: &Type) {
        match ty {
            Type::Reference(reference) if !is_static(reference) => self.0 = true,
            // The references in `fn(&T)` and `impl Fn(&T)` belong to each call.
            Type::FnPtr(_) | Type::ImplTrait(_) | Type::TraitObject(_) => {}
            _ => syn::visit::visit_type(self, ty),
        }
    }
}

fn is_static(reference: &syn::TypeReference) -> bool {
    reference.lifetime.as_ref().is_some_and(|name| name.ident == "static")
}

fn borrows(ty: &Type) -> bool {
    let mut search = Borrows(false);
    search.visit_type(ty);
    search.0
}

/// Turns `ty` into the type of its copy, or fails if it has a borrow that cannot be copied.
fn to_copy(ty: &mut Type, is_nested: &mut bool) -> Option<()> {
    let support = quote!(__ignifx::borrows);
    match ty {
        Type::Paren(syn::TypeParen { elem, .. })
        | Type::Group(syn::TypeGroup { elem, .. })
        | Type::Array(syn::TypeArray { elem, .. }) => to_copy(elem, is_nested)?,
        Type::Tuple(tuple) => tuple.elems.iter_mut().try_for_each(|it| to_copy(it, is_nested))?,
        Type::Reference(reference) if reference.mutability.is_none() => {
            *ty = match syntax::bare_type(&reference.elem).clone() {
                Type::TraitObject(_) | Type::ImplTrait(_) => return None,
                Type::Slice(mut slice) if borrows(&slice.elem) => {
                    *is_nested = true;
                    to_copy(&mut slice.elem, is_nested)?;
                    let item = slice.elem;
                    parse_quote!(#support::SliceOf<#item>)
                }
                mut inner if borrows(&inner) => {
                    *is_nested = true;
                    to_copy(&mut inner, is_nested)?;
                    parse_quote!(#support::Behind<#inner>)
                }
                inner => {
                    let owned = match (&inner, syntax::type_name(&inner).as_str()) {
                        (Type::Slice(syn::TypeSlice { elem, .. }), _) => {
                            quote!(::std::vec::Vec<#elem>)
                        }
                        (_, "str") => quote!(::std::string::String),
                        _ => inner.to_token_stream(),
                    };
                    parse_quote!(#support::CopyOf<#owned, #inner>)
                }
            };
        }
        Type::Path(path) if matches!(&*syntax::last_name(&path.path), "Option" | "Vec") => {
            if let PathArguments::AngleBracketed(list) =
                &mut path.path.segments.last_mut()?.arguments
                && let Some(GenericArgument::Type(item)) = list.args.first_mut()
            {
                to_copy(item, is_nested)?;
            }
        }
        other => return (!borrows(other)).then_some(()),
    }
    Some(())
}

impl Declaration {
    /// If the next argument borrows, gives it the type of its copy.
    pub fn copy_if_borrowed(&mut self, parameter: &mut PatType) -> syn::Result<()> {
        if !borrows(&parameter.ty) {
            return Ok(());
        }
        let (mut copy, mut is_nested) = ((*parameter.ty).clone(), false);
        let copied = to_copy(&mut copy, &mut is_nested).ok_or_else(|| {
            let message = "a coroutine outlives its caller, and this borrow cannot be copied for \
                           it; take an owned value and return it, or a `&str`, a `&[T]` or a `&T`";
            ErrorKind::BORROW.at(&parameter.ty, message)
        });
        // One that is refused is listed too, so that its lifetime does not fail the callers as well.
        let ty = std::mem::replace(&mut *parameter.ty, copy);
        self.borrowed.push(BorrowedArgument { position: self.arguments.len(), ty, is_nested });
        copied
    }

    /// Whether `parameter` is among the types that are copied. The caller then has to show that it
    /// has no cell in it, which the body cannot.
    pub fn copies_values_of(&self, parameter: &Ident) -> bool {
        let name = parameter.to_string();
        self.borrowed.iter().any(|it| syntax::mentions(it.ty.to_token_stream(), &name))
    }

    /// The type of an argument, as it was written.
    pub fn written_type(&self, position: usize) -> &Type {
        let borrowed = self.borrowed.iter().find(|it| it.position == position);
        borrowed.map_or(&self.arguments[position].1.ty, |it| &it.ty)
    }

    pub fn provenance_of_argument(&self, position: usize) -> Provenance {
        let ty = self.written_type(position);
        match syntax::bare_type(ty) {
            _ if borrows(ty) && syntax::mentions(ty.to_token_stream(), "str") => {
                Provenance::BorrowedText
            }
            _ if borrows(ty) => Provenance::Borrowed,
            Type::Reference(_) => Provenance::Static,
            _ => Provenance::Owned,
        }
    }

    /// The statements that replace the arguments which borrow with their copies.
    pub fn copy_arguments(&self) -> TokenStream {
        let copies = self.borrowed.iter().map(|argument| {
            let (name, PatType { ty, .. }) = &self.arguments[argument.position];
            let (at, depth) = (Span::call_site().located_at(argument.ty.span()), argument.depth());
            quote_spanned!(at=> let #name: #ty = __ignifx::borrows::Argument::<#depth, _>::copied(#name);)
        });
        copies.collect()
    }

    /// The bound that keeps the lifetimes of such arguments out of the coroutine's type. It has to
    /// name every generic type in scope, so there is none where those are not known.
    pub fn captured_generics(&self, generics: &syn::Generics) -> Option<TokenStream> {
        let is_anonymous =
            |(_, it): &(Ident, PatType)| syntax::mentions(it.ty.to_token_stream(), "impl");
        let are_known = match &self.save_attrs.owner {
            Some(_) => true,
            None => self.saving == Form::Named || !syntax::mentions(self.host(), "Self"),
        };
        if self.borrowed.is_empty() {
            Some(quote!())
        } else if are_known
            && self.saving != Form::OfPlainImpl
            && !self.arguments.iter().any(is_anonymous)
        {
            let (outer, own) = (&self.save_attrs.outer_generics, naming::generic_names(generics));
            Some(quote!(+ use<#outer #own>))
        } else {
            None
        }
    }
}
