//! What `#[component]` and the other attributes generate for a struct.

pub(crate) mod data;
mod expand;
mod foreign;
mod ids;
pub(crate) mod requires;
mod settings;

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Fields, MetaList};

use crate::attribute::Role;
use crate::diagnostic::Errors;
use crate::fields::{Owner, Struct};
use crate::syntax::last_name;
use settings::Settings;

/// An annotated type, parsed and checked.
struct Declaration<'a> {
    role: Role,
    input: &'a DeriveInput,
    settings: Settings,
    body: Struct<'a>,
}

pub(crate) fn expand(input: TokenStream) -> TokenStream {
    let input: DeriveInput = match syn::parse2(input) {
        Ok(input) => input,
        Err(error) => return error.to_compile_error(),
    };
    let Some((role, args)) = forwarded_attribute(&input) else { return TokenStream::new() };

    let mut errors = Errors::default();
    let settings = Settings::parse(role, args, &input, &mut errors);
    let fields = struct_fields(role, &input, &mut errors).unwrap_or(&Fields::Unit);
    foreign::check(&input.attrs, fields, &mut errors);
    let owner = if role == Role::Resource { Owner::Resource } else { Owner::Component };
    let body = Struct::parse(&input, fields, owner, &mut errors);

    let declaration = Declaration { role, input: &input, settings, body };
    let items = declaration.settings.runtime.scope(declaration.items());
    let Settings { register, aliases, .. } = &declaration.settings;
    let claims = register.then(|| crate::renames::claim(aliases));
    quote!(#errors #items #claims)
}

/// The attribute that the user wrote, which `attribute::expand` passes on.
fn forwarded_attribute(input: &DeriveInput) -> Option<(Role, TokenStream)> {
    let attr = input.attrs.iter().find(|attr| attr.path().is_ident("ignifx_declare"))?;
    let list: MetaList = attr.parse_args().ok()?;
    Some((Role::named(&last_name(&list.path))?, list.tokens))
}

fn struct_fields<'a>(
    role: Role,
    input: &'a DeriveInput,
    errors: &mut Errors,
) -> Option<&'a Fields> {
    let (role, ident) = (role.name(), &input.ident);
    if let Some(lifetime) = input.generics.lifetimes().next() {
        let what =
            format!("IGX-2110: a `#[{role}]` lives as long as its world, so it cannot borrow");
        let fix = "own the data, or point at it with `EntityRef` or `ComponentRef<T>`";
        errors.report(lifetime, what, fix);
    }
    match &input.data {
        Data::Struct(data) => return Some(&data.fields),
        Data::Enum(data) => errors.report(
            data.enum_token,
            format!("IGX-2110: `#[{role}]` goes on a struct, and `{ident}` is an enum"),
            "put `#[derive(Field)]` on the enum, and make it a field of a struct",
        ),
        Data::Union(data) => errors.report(
            data.union_token,
            format!("IGX-2110: `#[{role}]` goes on a struct, and `{ident}` is a union"),
            "use a struct",
        ),
    }
    None
}
