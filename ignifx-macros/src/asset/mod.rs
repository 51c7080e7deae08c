//! `#[asset]` and `embed_assets!`.

mod embed;

use darling::FromMeta;
use darling::ast::NestedMeta;
pub(crate) use embed::embed;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{DeriveInput, LitStr, Path, parse_quote};

#[derive(Default, FromMeta)]
#[darling(default)]
struct Options {
    name: Option<LitStr>,
    extensions: Vec<LitStr>,
    register: Option<bool>,
    #[darling(rename = "crate")]
    root: Option<Path>,
}

pub(crate) fn expand(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let Ok(input) = syn::parse2::<DeriveInput>(item.clone()) else {
        let message = "IGX-2410: `#[asset]` goes on the struct or enum that a file is loaded into";
        let error = syn::Error::new(proc_macro2::Span::call_site(), message).into_compile_error();
        return quote!(#item #error);
    };
    // Bad options still give the impl, so that no second error follows from its absence.
    let (options, errors) = match parse(arguments) {
        Ok(options) => (options, None),
        Err(errors) => (Options::default(), Some(errors.write_errors())),
    };
    let generated = generate(&input, &options);
    quote!(#item #generated #errors)
}

fn parse(arguments: TokenStream) -> darling::Result<Options> {
    let options = Options::from_list(&NestedMeta::parse_meta_list(arguments)?)?;
    let mut errors = darling::Error::accumulator();
    for extension in &options.extensions {
        if bare(extension).is_empty() || bare(extension).contains(['/', '\\', '#', '*', ',', ' ']) {
            let message = "IGX-2410: an extension is how a file name ends, such as \"mesh.json\"";
            errors.push(darling::Error::custom(message).with_span(extension));
        }
    }
    errors.finish_with(options)
}

fn bare(extension: &LitStr) -> String {
    extension.value().trim_start_matches(['*', '.']).to_owned()
}

fn generate(input: &DeriveInput, options: &Options) -> TokenStream {
    let root = options.root.clone().unwrap_or_else(|| parse_quote!(::ignifx));
    let ident = &input.ident;
    let name = options.name.as_ref().map_or_else(
        || {
            let name = ident.unraw().to_string();
            let mut letters = name.chars();
            letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
        },
        LitStr::value,
    );
    let extensions = options.extensions.iter().map(bare);
    let constructor = match options.extensions.first() {
        Some(first) => quote_spanned!(first.span()=> loadable::<Self>(&[#(#extensions),*])),
        None => quote!(in_memory::<Self>()),
    };
    let registers = options.register.unwrap_or(true) && input.generics.params.is_empty();
    let registration = registers.then(|| {
        quote! {
            #root::__private::inventory::submit! { <#ident as #root::assets::AssetType>::__INFO }
        }
    });
    let (parameters, arguments, bounds) = input.generics.split_for_impl();
    quote! {
        #[automatically_derived]
        impl #parameters #root::assets::AssetType for #ident #arguments #bounds {
            const NAME: &'static ::core::primitive::str = #name;
            const __INFO: &'static #root::__private::AssetInfo =
                &#root::__private::AssetInfo::#constructor;
        }
        #registration
    }
}
