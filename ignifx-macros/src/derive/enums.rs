use proc_macro2::TokenStream;
use quote::quote;
use syn::{DataEnum, DeriveInput, Generics, LitStr};

use super::capture::capture_impl;
use crate::diagnostic::Errors;
use crate::fields::Struct;
use crate::names::{Key, TakenKeys, plain};
use crate::options::Options;
use crate::saving::Saving;

struct Variant<'a> {
    name: String,
    key: Key,
    aliases: Vec<Key>,
    fields: Struct<'a>,
}

pub(super) fn expand(
    input: &DeriveInput,
    data: &DataEnum,
    errors: &mut Errors,
) -> Option<TokenStream> {
    let (ident, name) = (&input.ident, plain(&input.ident));
    let (mut taken, errors_before) = (TakenKeys::default(), errors.count());
    let parse = |variant| Variant::parse(input, variant, &mut taken, errors);
    let variants = Vec::from_iter(data.variants.iter().enumerate().map(parse));
    let has_data = variants.iter().any(|variant| variant.fields.holds_data());
    if has_data && errors.count() > errors_before {
        return None;
    }
    let Some(first) = variants.iter().find(|variant| !variant.fields.starts_with_itself()) else {
        let (why, fix) = match variants.len() {
            0 => ("it has no variants", "add one, for a field to start at"),
            _ => ("each variant contains it", "add one that does not, for a field to start at"),
        };
        let what = format!("IGX-2109: `{name}` cannot derive `Field`, because {why}");
        errors.report(ident, what, fix);
        return None;
    };

    let generics = bounded_generics(input, &variants);
    let (parameters, arguments, bounds) = generics.split_for_impl();
    let header = |name| quote!(#[automatically_derived] impl #parameters #name for #ident #arguments #bounds);
    let shapes = Vec::from_iter(variants.iter().map(|it| it.fields.shape(it.saving(&taken))));
    let capture = capture_impl(input, &generics, &shapes);

    let [mut checks, mut infos, mut recursive_infos] = [vec![], vec![], vec![]];
    for Variant { name, key, aliases, fields } in &variants {
        let names = quote!(__ig::Variant::new(#name, #key, &[#(#aliases),*]));
        let [check, info, recursive_info] = fields.descriptions(names);
        checks.push(check);
        infos.push(info);
        recursive_infos.push(recursive_info);
    }
    let kind =
        |infos: Vec<_>| quote!(__ig::Kind::Enum(&__ig::EnumKind::new(#name, &[#(#infos),*])));
    let patterns = Vec::from_iter(variants.iter().map(|it| it.fields.pattern()));
    let starts = variants.iter().map(|it| it.fields.first_value());
    let indexes = Vec::from_iter(0..variants.len());
    let first = first.fields.first_value();

    let (conversions, variants_impl) = if has_data {
        let recursive_kind = kind(recursive_infos);
        let valid = variants.iter().map(|it| it.fields.validity());
        let assignments = variants.iter().map(|it| it.fields.assignment());
        let header = header(quote!(__ig::Variants));
        let conversions = quote! {
            const RECURSIVE_KIND: __ig::Kind = #recursive_kind;

            fn from_value(__value: __ig::Value) -> __ig::Result<Self> {
                __ig::variant_from_value(__value)
            }
            fn assign(&mut self, __value: __ig::Value) -> __ig::Result {
                __ig::assign_variant(self, __value)
            }
            #[inline]
            fn is_valid(&self, _: __ig::Range) -> __ig::bool {
                match self { #(#patterns => #valid,)* }
            }
        };
        let variants_impl = quote! {
            #header {
                fn start(__index: __ig::usize) -> Self {
                    match __index { #(#indexes => #starts,)* _ => #first }
                }
                fn index(&self) -> __ig::usize {
                    match self { #(#patterns => #indexes,)* }
                }
                fn assign_contents(&mut self, __value: __ig::Value) -> __ig::Result {
                    match self { #(#patterns => #assignments,)* }
                }
            }
        };
        (conversions, Some(variants_impl))
    } else {
        let conversions = quote! {
            fn from_value(__value: __ig::Value) -> __ig::Result<Self> {
                match __ig::variant_index(&<Self as __ig::Field>::KIND, &__value) {
                    #(__ig::Some(#indexes) => __ig::Ok(#starts),)*
                    _ => __ig::Err(<Self as __ig::Field>::KIND.mismatch(&__value)),
                }
            }
        };
        (conversions, None)
    };
    let (header, kind) = (header(quote!(__ig::Field)), kind(infos));
    let values = variants.iter().map(|it| it.fields.value(&it.key));
    Some(quote! {
        #(#checks)*
        #capture
        #variants_impl
        #header {
            const KIND: __ig::Kind = #kind;

            fn initial() -> Self {
                match __ig::Probe::<Self>::own_default() {
                    __ig::Some(__default) => __default,
                    __ig::None => #first,
                }
            }
            fn to_value(&self) -> __ig::Value {
                match self { #(#patterns => #values,)* }
            }
            #conversions
        }
    })
}

/// The enum's generics, with the bounds that the fields of all its variants need.
fn bounded_generics(input: &DeriveInput, variants: &[Variant<'_>]) -> Generics {
    let mut generics = input.generics.clone();
    let own = generics.make_where_clause().predicates.len();
    let clauses = variants.iter().filter_map(|it| it.fields.bounded_generics().where_clause);
    let added = clauses.flat_map(|clause| clause.predicates.into_iter().skip(own));
    generics.make_where_clause().predicates.extend(added);
    generics
}

impl<'a> Variant<'a> {
    fn parse(
        input: &'a DeriveInput,
        (index, variant): (usize, &'a syn::Variant),
        taken: &mut TakenKeys,
        errors: &mut Errors,
    ) -> Self {
        let mut options = Options::of_field(&variant.attrs, errors);
        let rename = options.value::<LitStr>("rename", " = \"topLeft\"");
        let aliases = options.keys("alias", " = \"oldName\"");
        for default in options.remove("default") {
            let what = "IGX-2104: `default` is not an option of an enum's variant";
            let fix = "derive `Default`, and mark the variant `#[default]`";
            options.errors.report(default, what, fix);
        }
        options.finish("an enum's variant");
        let key = Key::of(&variant.ident, rename.map(|rename| rename.value.into()));
        let name = plain(&variant.ident);
        taken.claim(&name, &key, &aliases, errors);
        Self { name, key, aliases, fields: Struct::of_variant(input, (index, variant), errors) }
    }

    /// A save may have it under its Rust name, as a file may: that is what serde writes.
    fn saving(&self, taken: &TakenKeys) -> Saving {
        let name = Some(Key { text: self.name.clone(), ..self.key.clone() });
        let aliases = self.aliases.iter().cloned().chain(name.filter(|name| !taken.has(name)));
        Saving { key: self.key.clone(), aliases: aliases.collect(), is_transient: false }
    }
}
