//! `#[data]`: a record that is also an asset, and is loaded from an object of its fields.
//!
//! As the other attributes do, it hands over to a hidden derive, which sees the struct after `#[cfg]`.

use ignifx_format::data::{has_built_in_extension, is_version_key};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::punctuated::Punctuated;
use syn::{Attribute, Data, DeriveInput, Expr, Fields, LitStr, Meta, Path, Token};

use super::expand::{type_info, version_settings};
use super::{ids, settings};
use crate::attribute::Role;
use crate::derive::structs::record;
use crate::diagnostic::{Errors, const_error};
use crate::fields::{Owner, Struct};
use crate::names::{Key, camel_case, plain};
use crate::options::{Given, Options};
use crate::scene::extension_type;
use crate::syntax::{Runtime, last_name};

pub(crate) fn attribute(args: TokenStream, item: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let Ok(mut input) = syn::parse2::<DeriveInput>(item.clone()) else {
        errors.report(
            quote!(data),
            "IGX-2130: `#[data]` goes on a struct",
            "remove it from this item",
        );
        return quote!(#errors #item);
    };
    remove_other_roles(&mut input.attrs, &mut errors);
    if named_fields(&input, &mut Errors::default()).is_some() {
        remove_implied_derives(&mut input.attrs);
    }
    // The derive reads the options again, and reports their mistakes.
    let private = Options::parse(args.clone(), &mut Errors::default()).runtime().private();
    quote!(#errors #[derive(#private::DeclareData)] #[ignifx_data(#args)] #input)
}

fn remove_other_roles(attrs: &mut Vec<Attribute>, errors: &mut Errors) {
    let is_role = |attr: &mut Attribute| {
        let name = last_name(attr.path());
        name == "asset" || name == "data" || Role::named(&name).is_some()
    };
    for attr in attrs.extract_if(.., is_role) {
        let what = "IGX-2108: this struct is already a `#[data]` asset";
        errors.report(attr, what, "keep one of the attributes");
    }
}

/// What `#[data]` implements is what these ask for.
fn remove_implied_derives(attrs: &mut [Attribute]) {
    for attr in attrs.iter_mut().filter(|attr| attr.path().is_ident("derive")) {
        if let Meta::List(list) = &mut attr.meta
            && let Ok(all) = list.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated)
        {
            let is_implied = |it: &Path| ["Default", "Field", "Capture"].contains(&&*last_name(it));
            let kept = all.iter().filter(|it| !is_implied(it));
            list.tokens = quote!(#(#kept),*);
        }
    }
}

pub(crate) fn derive(input: TokenStream) -> TokenStream {
    let input: DeriveInput = match syn::parse2(input) {
        Ok(input) => input,
        Err(error) => return error.to_compile_error(),
    };
    let mut errors = Errors::default();
    let settings = Settings::parse(&input, &mut errors);
    let items = match named_fields(&input, &mut errors) {
        Some(fields) => {
            let mut items = record(&input, fields, &mut errors);
            items.extend(field_checks(&input, fields, &mut errors));
            items.extend(settings.asset_impls(&input, fields));
            items.extend(settings.registration(&input));
            items
        }
        None => stand_in(&input),
    };
    let items = settings.runtime.scope(items);
    quote!(#errors #items)
}

/// The fields, if this is a type that can be a data asset.
fn named_fields<'a>(input: &'a DeriveInput, errors: &mut Errors) -> Option<&'a Fields> {
    let ident = &input.ident;
    let (at, why, fix) = match &input.data {
        _ if !input.generics.params.is_empty() => (
            input.generics.to_token_stream(),
            "is generic, so a file's name could not tell its type",
            "put `#[derive(Field)]` on it, and make it a field of a `#[data]` struct for each use",
        ),
        Data::Struct(syn::DataStruct { fields: Fields::Unnamed(tuple), .. }) => (
            tuple.to_token_stream(),
            "is a tuple struct",
            "give its fields names, which files will use",
        ),
        Data::Struct(data) => return Some(&data.fields),
        Data::Enum(data) => (
            data.enum_token.to_token_stream(),
            "is an enum",
            "put `#[derive(Field)]` on the enum, and make it a field of a `#[data]` struct",
        ),
        Data::Union(data) => (data.union_token.to_token_stream(), "is a union", "use a struct"),
    };
    let what =
        format!("IGX-2130: `#[data]` goes on a struct with named fields, and `{ident}` {why}");
    errors.report(at, what, fix);
    None
}

/// An impl for a type that was refused, so that its handles add no errors.
fn stand_in(input: &DeriveInput) -> TokenStream {
    let (ident, (parameters, arguments, bounds)) = (&input.ident, input.generics.split_for_impl());
    let bounds = bounds.iter().flat_map(|clause| &clause.predicates);
    quote! {
        impl #parameters __ig::AssetType for #ident #arguments
        where Self: ::core::marker::Send + ::core::marker::Sync + 'static, #(#bounds),* {
            const NAME: &'static __ig::str = "";
            const __INFO: &'static __ig::AssetInfo = &__ig::AssetInfo::in_memory::<Self>();
        }
    }
}

/// What a record may have, and a data asset may not.
fn field_checks(input: &DeriveInput, fields: &Fields, errors: &mut Errors) -> TokenStream {
    let (ident, mut checks) = (&input.ident, TokenStream::new());
    for (field, name) in fields.iter().filter_map(|it| Some((it, plain(it.ident.as_ref()?)))) {
        let mut reported = Errors::default();
        let mut options = Options::of_field(&field.attrs, &mut reported);
        let mut keys = [options.keys("rename", ""), options.keys("alias", "")].concat();
        keys.push(Key { text: name.clone(), at: field.ident.to_token_stream() });
        if let Some(Key { text, at }) = keys.iter().find(|key| is_version_key(&key.text)) {
            let what = format!(
                "IGX-0607: a field cannot be called `{text}`: that is the file's own version"
            );
            errors.report(at, what, "choose another name, or give `#[data]` a `schema_version`");
        }
        let error = const_error(
            &field.ty,
            format!(
                "IGX-2132: `{name}` refers to an entity or a component, and a data file is in no scene"
            ),
            "keep the reference in a component; to make entities, hold an `Asset<Prefab>`",
        );
        let schema = quote!(<#ident as __ig::Described>::SCHEMA);
        checks
            .extend(quote!(const _: () = if __ig::refers_to_entities(#schema, #name) { #error };));
    }
    checks
}

struct Settings {
    runtime: Runtime,
    name: String,
    /// In lower case.
    extensions: Vec<Key>,
    schema_version: Option<Given<Expr>>,
    migrate: Option<Given<Expr>>,
    register: bool,
}

impl Settings {
    fn parse(input: &DeriveInput, errors: &mut Errors) -> Self {
        let mut options = Options::of_attribute("ignifx_data", "", &input.attrs, errors);
        let own_name = || camel_case(&plain(&input.ident));
        let mut settings = Self {
            extensions: options.keys("extensions", "(\"weapon.json\")"),
            name: (options.value::<LitStr>("name", " = \"weapon\""))
                .map_or_else(own_name, |name| name.value.value()),
            schema_version: options.number("schema_version", " = 2"),
            migrate: options.expr("migrate", " = Self::migrate"),
            register: options.flag("register").is_none_or(|flag| flag.value),
            runtime: options.runtime(),
        };
        options.finish("`#[data]`");

        let example: String = plain(&input.ident).chars().filter(char::is_ascii).collect();
        let fix = format!("write `#[data(extensions(\"{}.json\"))]`", example.to_lowercase());
        // After a misspelt option, its absence would be a second error.
        if errors.count() == 0 {
            if settings.extensions.is_empty() {
                let what = "IGX-2131: `#[data]` needs to know how the names of its files end";
                errors.report(&input.ident, what, &fix);
            }
            settings::check_version(
                settings.schema_version.as_ref(),
                settings.migrate.as_ref(),
                errors,
            );
        }
        let mut seen = Vec::new();
        settings.extensions.retain_mut(|Key { text, at }| {
            // `"*.json"` and `".json"` mean `"json"`.
            *text = text.trim_start_matches(['*', '.']).to_lowercase();
            let objection = objection(text, &seen);
            if let Some(why) = objection {
                errors.report(&at, format!("IGX-2131: the extension {at} {why}"), &fix);
            }
            seen.push(text.clone());
            objection.is_none()
        });
        settings
    }

    fn asset_impls(&self, input: &DeriveInput, fields: &Fields) -> TokenStream {
        let (Self { name, extensions, .. }, ident) = (self, &input.ident);
        // `record` has reported the mistakes in the fields.
        let default =
            Struct::parse(input, fields, Owner::Record, &mut Errors::default()).first_value();
        let versions = version_settings(self.schema_version.as_ref(), self.migrate.as_ref());
        let info =
            type_info(ident, &Vec::from_iter(versions.chain([quote!(role = __ig::Role::Data)])));
        let asset_info = quote_spanned!(ident.span()=> __ig::AssetInfo::data::<Self>());
        quote! {
            #[automatically_derived]
            impl ::core::default::Default for #ident {
                fn default() -> Self { #default }
            }
            #[automatically_derived]
            impl __ig::AssetType for #ident {
                const NAME: &'static __ig::str = #name;
                const __INFO: &'static __ig::AssetInfo = &#asset_info;
                const __DATA_EXTENSIONS: &'static [&'static __ig::str] = &[#(#extensions),*];
            }
            #[automatically_derived]
            impl __ig::Load for #ident {
                fn load(__file: &mut __ig::AssetFile<'_>) -> __ig::Result<Self, __ig::LoadError> {
                    __ig::load_data(__file)
                }
            }
            #[automatically_derived]
            impl __ig::DataAsset for #ident { const INFO: &'static __ig::TypeInfo = &#info; }
        }
    }

    /// How the app, and `scene!`, find the type from a file's name.
    fn registration(&self, input: &DeriveInput) -> Option<TokenStream> {
        const RULE: &str = "IGX_2131_each_data_type_needs_its_own_extension";
        let claims = self.extensions.iter().map(|it| ids::claim(RULE, it));
        let (ident, keys) =
            (&input.ident, self.extensions.iter().map(|it| extension_type(&it.text)));
        self.register.then(|| {
            quote! {
                #(#claims)*
                __ig::inventory::submit!(<#ident as __ig::AssetType>::__INFO);
                #[doc(hidden)]
                pub struct __Named;
                #(impl __ig::scene::Names<__Named> for #keys {
                    const INFO: &'static __ig::TypeInfo = <#ident as __ig::DataAsset>::INFO;
                })*
            }
        })
    }
}

/// Why no data type can have this extension.
fn objection(extension: &str, earlier: &[String]) -> Option<&'static str> {
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '-');
    if !extension.split('.').all(|part| !part.is_empty() && part.chars().all(is_allowed)) {
        Some("is not ASCII letters, digits, `_` and `-`, with dots between")
    } else if extension == "json" {
        Some("would make every JSON file one of this type")
    } else if has_built_in_extension(&format!(".{extension}")) {
        Some("belongs to one of the engine's own formats")
    } else if earlier.iter().any(|it| it == extension) {
        Some("is given twice")
    } else {
        None
    }
}
