use proc_macro2::TokenStream;
use quote::quote;
use syn::{DataEnum, DeriveInput, LitStr};

use super::capture::{Shape, capture_impl};
use crate::diagnostic::Errors;
use crate::names::{Key, TakenKeys, plain};
use crate::options::Options;
use crate::saving::Saving;

pub(super) fn expand(
    input: &DeriveInput,
    data: &DataEnum,
    errors: &mut Errors,
) -> Option<TokenStream> {
    let (ident, name) = (&input.ident, plain(&input.ident));
    if let Some(variant) = data.variants.iter().find(|variant| !variant.fields.is_empty()) {
        errors.report(
            &variant.fields,
            format!("IGX-2109: `{name}` cannot derive `Field`, because `{}` holds data", variant.ident),
            "derive serde's `Serialize` and `Deserialize` instead, and mark the field `#[field(serde)]`",
        );
        return None;
    }
    let Some(syn::Variant { ident: first, .. }) = data.variants.first() else {
        let what = format!("IGX-2109: `{name}` cannot derive `Field`, because it has no variants");
        errors.report(ident, what, "add one, for a field to start at");
        return None;
    };

    let mut taken = TakenKeys::default();
    let (mut infos, mut keys, mut shapes) = (Vec::new(), Vec::new(), Vec::new());
    for variant in &data.variants {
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
        infos.push(quote!(__ig::Variant::new(#name, #key, &[#(#aliases),*])));
        keys.push(key.clone());
        let saving = Saving { key, aliases, is_transient: false };
        shapes.push(Shape::of_variant(input, variant, saving, errors));
    }

    let variants: Vec<_> = data.variants.iter().map(|variant| &variant.ident).collect();
    let indexes = 0..variants.len();
    let (parameters, arguments, bounds) = input.generics.split_for_impl();
    let capture = capture_impl(input, &input.generics, &shapes);
    Some(quote! {
        #capture
        #[automatically_derived]
        impl #parameters __ig::Field for #ident #arguments #bounds {
            const KIND: __ig::Kind = __ig::Kind::Enum(&__ig::EnumKind::new(#name, &[#(#infos),*]));

            fn initial() -> Self {
                __ig::Probe::<Self>::own_default().unwrap_or(Self::#first {})
            }
            fn to_value(&self) -> __ig::Value {
                __ig::Value::Enum(match self { #(Self::#variants {} => #keys,)* })
            }
            fn from_value(__value: __ig::Value) -> __ig::Result<Self> {
                match __ig::variant_index(&<Self as __ig::Field>::KIND, &__value) {
                    #(__ig::Some(#indexes) => __ig::Ok(Self::#variants {}),)*
                    _ => __ig::Err(<Self as __ig::Field>::KIND.mismatch(&__value)),
                }
            }
        }
    })
}
