//! `#[asset]` and `embed_assets!`.

mod embed;

pub(crate) use embed::embed;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{DeriveInput, LitStr};

use crate::diagnostic::Errors;
use crate::names::{camel_case, plain};
use crate::options::Options;

pub(crate) fn expand(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let generated = match syn::parse2(item.clone()) {
        Ok(input) => generate(&input, Options::parse(arguments, &mut errors)),
        Err(_) => {
            let fix = "put it on the struct or enum that files are loaded into";
            errors.report(quote!(asset), "IGX-2410: `#[asset]` goes on a type", fix);
            TokenStream::new()
        }
    };
    quote!(#item #generated #errors)
}

fn generate(input: &DeriveInput, mut options: Options<'_>) -> TokenStream {
    let ident = &input.ident;
    let extensions: Vec<LitStr> = options.list("extensions", "(\"talk.json\")");
    let name = options.value("name", " = \"dialogue\"");
    let name: String = name.map_or_else(|| camel_case(&plain(ident)), |name| name.value);
    let registers = options.flag("register").is_none_or(|flag| flag.value);
    let root = options.runtime().0.map_or_else(|| quote!(::ignifx), |path| quote!(#path));
    let endings = Vec::from_iter(extensions.iter().map(|it| ending(it, options.errors)));
    options.finish("`#[asset]`");

    let constructor = match extensions.first() {
        Some(_) => quote_spanned!(ident.span()=> loadable::<Self>(&[#(#endings),*])),
        None => quote!(in_memory::<Self>()),
    };
    let registration = (registers && input.generics.params.is_empty()).then(|| {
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
                &#root::__private::AssetInfo::#constructor.saved_by({
                    #[allow(unused_imports)]
                    use #root::__private::Fallback as _;
                    #root::__private::Probe::<Self>::ASSET_CODEC
                });
        }
        #registration
    }
}

/// `"*.png"` and `".png"` mean `"png"`.
fn ending(extension: &LitStr, errors: &mut Errors) -> String {
    let ending = extension.value().trim_start_matches(['*', '.']).to_owned();
    if ending.is_empty() || ending.contains(['/', '\\', '#', '*', ',', ' ']) {
        let fix = "give each ending its own string, as in `extensions(\"png\", \"mesh.json\")`";
        errors.report(extension, "IGX-2410: this is not how a file name ends", fix);
    }
    ending
}
