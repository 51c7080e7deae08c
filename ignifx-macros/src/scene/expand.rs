//! Turns a survey into constants. Each fails by itself, so one build reports every mistake.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use super::input::Input;
use super::survey::{Column, ColumnKey, Keys, Survey, TypeIndex, TypeName, UsedType};

/// The type that stands for a type id. Components and `scene!` meet at it.
pub(crate) fn id_type(id: &str) -> TokenStream {
    // FNV-1a, which is the same in every compiler.
    let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    let hash = id.bytes().fold(0xcbf2_9ce4_8422_2325, mix);
    quote!(__ig::scene::Id<#hash>)
}

/// As [`id_type`], for the extension of a `#[data]` type. No type id is without a `/`.
pub(crate) fn extension_type(lowercase: &str) -> TokenStream {
    id_type(&format!(".{lowercase}"))
}

pub(super) fn checks(survey: Survey<'_>) -> TokenStream {
    let watched = survey.folder.watched.iter().filter_map(|path| path.to_str());
    // Cargo watches what is included. In a function that nothing calls, the bytes go no further.
    let mut items = quote!(fn __watch() { #(_ = ::core::include_bytes!(#watched);)* });

    for (index, used) in survey.types.iter().enumerate() {
        items.extend(lookup(info(index), used, survey.input));
    }
    for ((ty, version), places) in survey.versions {
        let ty = info(ty);
        items.extend(check(quote!(check_version(#ty, #version, &[#(#places),*]))));
    }
    for ((first, second), uses) in survey.pairs {
        let (first, second) = (info(first), info(second));
        let uses = uses.iter().map(|(place, entity)| quote!((#place, #entity)));
        items.extend(check(quote!(check_pair(#first, #second, &[#(#uses),*]))));
    }
    for ((ty, version), Keys { all, encoder, objects, .. }) in survey.keys {
        let (ty, bytes) = (info(ty), Literal::byte_string(&encoder.finish(&objects)));
        items.extend(check(quote!(check_keys(#ty, #version, &[#(#all),*], #bytes))));
    }
    for (column_key, Column { mut encoder, values, targets }) in survey.columns {
        let ColumnKey { owner: (ty, version), is_override, .. } = column_key;
        let groups = Vec::from_iter(values.iter().flat_map(|(keys, all)| encoder.group(keys, all)));
        let (ty, bytes) = (info(ty), Literal::byte_string(&encoder.finish(&groups)));
        let targets = targets.into_iter().map(info);
        items.extend(check(quote! {
            check_values(#ty, #version, #is_override, &[#(#targets),*], #bytes)
        }));
    }
    items
}

/// The constant `name`, which finds a type, and the checks that need no more than that.
fn lookup(name: Ident, used: &UsedType, input: &Input) -> TokenStream {
    let found = |id: TokenStream| quote!(__ig::scene::Lookup::<#id, _>::FOUND);
    let id = match &used.name {
        TypeName::Id(id) => id,
        TypeName::Endings(endings) => {
            let candidates = endings.iter().map(|ending| found(extension_type(ending)));
            let problems = &used.problems;
            return quote! {
                const #name: __ig::scene::Found = __ig::scene::first_found(&[#(#candidates),*]);
                #(const _: () = if #name.is_some() { ::core::panic!("{}", #problems) };)*
            };
        }
    };
    let value = match input.type_of(&used.name) {
        Some(ty) => quote!(__ig::Some(<#ty as __ig::Component>::INFO)),
        None => found(id_type(id)),
    };
    let places = &used.places;
    let is_known = quote!(check_known(#name, #id, &[#(#places),*]));
    let Some(within) = used.within.map(info) else {
        let is_known = check(is_known);
        return quote!(const #name: __ig::scene::Found = #value; #is_known);
    };
    let is_known = failure(is_known);
    quote! {
        const #name: __ig::scene::Found = if #within.is_some() { #value } else { __ig::None };
        const _: () = if #within.is_some() { #is_known };
    }
}

fn info(ty: TypeIndex) -> Ident {
    format_ident!("__TYPE_{ty}")
}

fn check(call: TokenStream) -> TokenStream {
    let failure = failure(call);
    quote!(const _: () = #failure;)
}

/// The panic is here, and not in the function, so that the error has no backtrace.
fn failure(call: TokenStream) -> TokenStream {
    quote! {
        if let __ig::Some(__message) = __ig::scene::#call.message() {
            ::core::panic!("{}", __message)
        }
    }
}
