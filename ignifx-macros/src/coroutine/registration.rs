//! The items that register a coroutine, and the closures in it, for saves.
//!
//! A load needs a blank of the coroutine, so the machine is built by an inner function whose
//! arguments are optional. The entry in the registry calls that with none.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::{Block, Generics, Type, WhereClause, parse_quote};

use super::naming::Form;
use super::signature::Declaration;
use super::syntax;
use crate::saved::unnamed_entries;
use crate::sites::{Function, Linked, Sites};
use crate::syntax::show;

impl Declaration {
    fn owner(&self) -> Option<&Type> {
        self.save_attrs.owner.as_ref().and_then(Option::as_ref)
    }

    /// Its name among the members of its owner, or a closure's, as arguments of `concat!`.
    fn member_name(&self) -> Option<TokenStream> {
        let of_trait = self.save_attrs.trait_.as_ref().and_then(|path| path.segments.last());
        let name = of_trait.map(|it| format!("{}::", show(it))).unwrap_or_default() + &self.name();
        self.save_attrs.closure_name.clone().or(self.owner().map(|_| quote!(#name)))
    }

    /// The function's `where` clause. In a trait, nothing else says what `Self` has to be.
    pub fn bounds(&self, generics: &Generics) -> Option<WhereClause> {
        let (mut generics, attrs) = (generics.clone(), &self.save_attrs);
        let is_member =
            ["self", "Self"].iter().any(|it| syntax::mentions(attrs.header.clone(), it));
        if attrs.owner.is_none() && is_member {
            let bound = parse_quote!(Self: ::core::marker::Sized + 'static);
            generics.make_where_clause().predicates.push(bound);
        }
        let names = generics.type_params().map(|it| it.ident.clone());
        for name in Vec::from_iter(names.filter(|name| self.copies_values_of(name))) {
            let bound = parse_quote!(#name: ::core::panic::RefUnwindSafe);
            generics.make_where_clause().predicates.push(bound);
        }
        generics.where_clause
    }

    pub fn mark_sites(&mut self, mut body: Block) -> Block {
        if self.saving != Form::Named {
            return body;
        }
        let (krate, name) = (&self.krate, self.name());
        let function = Function {
            private: quote!(#krate::__private),
            name: self.member_name().unwrap_or_else(|| quote!(::core::module_path!(), "::", #name)),
            is_member: self.owner().is_some(),
            owner: self.owner().cloned(),
            is_coroutine: true,
            registered: vec![name],
        };
        let sites = Sites::mark(function, self.save_attrs.header.clone(), &mut body);
        unnamed_entries(body.to_token_stream(), sites.is_examined, &mut self.save_attrs.unnamed);
        self.save_attrs.sites = sites;
        body
    }

    /// The statements that register the coroutine and evaluate `machine`, which finds the arguments
    /// in `__arguments`.
    pub fn registered(&self, machine: &TokenStream, result: &TokenStream) -> TokenStream {
        let (some, none) =
            (quote!(::core::option::Option::Some), quote!(::core::option::Option::None));
        let names = self.arguments.iter().map(|(name, _)| name);
        let given = quote! {
            #[allow(clippy::used_underscore_binding)]
            let __arguments = (#(#some(#names),)*);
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
            Form::Transient => return quote!(#given __ignifx::transient({ #machine })),
            _ => {
                let entry = submit(none);
                return quote!(#entry #given #machine);
            }
        }
        let (private, attrs) = (self.save_attrs.sites.private(), &self.save_attrs);
        let Linked { variables, body, mut entries } = attrs.sites.link(machine.clone());
        entries.extend(attrs.unnamed.iter().cloned());
        let blanks = self.arguments.iter().map(|_| &none);
        let blanks = quote!((#(#blanks,)*));
        let (function, make, no_list) = if entries.is_empty() {
            let (function, make) = self.maker(&quote!(), &body, result);
            (function, make, quote!())
        } else {
            let (allowed, owner) = (&attrs.allowed, self.owner().into_iter());
            let (function, make) = self.maker(
                &quote!(__list: ::core::option::Option<&mut #private::Functions>),
                &quote! {
                    #variables
                    let __made = { #body };
                    #allowed if let #some(__list) = __list { #entries };
                    __made
                },
                result,
            );
            let entry = quote!(__ignifx::inventory::submit!(#private::SavedFnEntry(|__list| {
                #(__list.set_owner::<#owner>();)*
                ::core::mem::drop(#make(#blanks, #some(__list)));
            })););
            (quote!(#function #entry), make, none.clone())
        };
        let member = self.member_name().map_or(none.clone(), |name| quote!(#some(#name)));
        let owner = self.owner().map_or_else(|| self.host(), ToTokens::to_token_stream);
        let entry = submit(quote!(#some(|| {
            let __blank = #make(#blanks, #no_list);
            let __start = __ignifx::start_of(&__blank).start();
            let __owner = __ignifx::owner::<#owner>().owner();
            __ignifx::CoroutineType::new(__blank, __start, __owner, #member, ::core::any::type_name::<__Here>())
        })));
        quote!(enum __Here {} #function #entry #given #make(__arguments, #no_list))
    }

    /// The items that declare the inner function, and its path.
    fn maker(
        &self,
        list: &TokenStream,
        body: &TokenStream,
        result: &TokenStream,
    ) -> (TokenStream, TokenStream) {
        let types = self.arguments.iter().map(|(_, argument)| &argument.ty);
        let arguments = quote!((#(::core::option::Option<#types>,)*));
        let make = format_ident!("__make_{}", self.name());
        let function = quote! {
            #[inline]
            #[allow(non_snake_case, clippy::type_complexity, clippy::option_option)]
            fn #make(__arguments: #arguments, #list) -> #result { #body }
        };
        let (attrs, krate) = (&self.save_attrs, &self.krate);
        match self.owner() {
            None => (function, quote!(#make)),
            Some(owner) if attrs.trait_.is_none() && attrs.closure_name.is_none() => (
                quote!(#[allow(non_local_definitions)] impl #owner { #function }),
                quote!(<#owner>::#make),
            ),
            // The type may be another crate's, or have another coroutine of this name.
            Some(owner) => {
                let (host, output, trait_) = (self.host(), &self.output, attrs.trait_.iter());
                let trait_ = trait_.map(|path| path.segments.iter().map(|it| &it.ident));
                let trait_ = trait_.map(|names| quote!(#(#names)::*));
                let root = attrs.trait_.as_ref().map(|path| path.leading_colon);
                let guarantee = attrs.saved.as_ref().map(|_| quote!(+ __ignifx::Guaranteed));
                let items = quote! {
                    #(#[allow(unused_imports)] use #root #trait_ as _;)*
                    trait __Make<A, S, R> {
                        #[allow(non_snake_case)]
                        fn #make(__arguments: A, #list)
                            -> #krate::Coroutine<S, R, impl #krate::coroutine::Body<S, R> #guarantee>;
                    }
                    impl __Make<#arguments, #host, #output> for #owner { #function }
                };
                (items, quote!(<#owner as __Make<_, _, _>>::#make))
            }
        }
    }
}
