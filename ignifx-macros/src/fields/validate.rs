//! The mistakes in a field that can be seen from its tokens alone.

use syn::{GenericArgument, PathArguments, Type};

use super::{Owner, SchemaField};
use crate::callbacks::is_callback_key;
use crate::diagnostic::Errors;
use crate::names::{Key, camel_case, plain};
use crate::syntax::{bare_type, is_primitive, show, type_name};

/// What every component has, as files spell it.
const BUILT_IN_MEMBERS: &[&str] = &[
    "app",
    "destroy",
    "enabled",
    "entity",
    "getComponent",
    "handle",
    "isDestroyed",
    "isEnabledInHierarchy",
    "onDestroyed",
    "requireComponent",
    "startCoroutine",
    "stopAllCoroutines",
    "stopCoroutine",
    "transform",
    "uid",
    "world",
];

pub(super) fn names(field: &syn::Field, schema: &SchemaField, owner: Owner, errors: &mut Errors) {
    if field.ident.is_none() && schema.key.text.is_empty() {
        let what = "IGX-0607: a `#[field]` needs a name, and a tuple struct gives it none";
        return errors.report(&field.ty, what, "use named fields, or add `rename = \"name\"`");
    }
    let rust_name =
        field.ident.as_ref().map(|ident| Key { text: plain(ident), at: quote::quote!(#ident) });
    for Key { text: name, at } in rust_name.iter().chain([&schema.key]) {
        if let Some((why, fix)) = objection(name, owner) {
            let what = format!("IGX-0607: a field cannot be called `{name}`: {why}");
            return errors.report(at, what, fix);
        }
    }
}

/// Why no field may have this name, and what to do about it.
fn objection(name: &str, owner: Owner) -> Option<(&'static str, &'static str)> {
    const RENAME: &str = "choose another name, or remove `#[field]` if it need not be saved";
    let key = camel_case(name);
    let is_word =
        name.chars().all(|letter| letter == '_' || letter.is_alphanumeric() || !letter.is_ascii());
    if name.starts_with('_') {
        Some(("names that begin with `_` are reserved", "remove the underscore"))
    } else if !is_word || name.chars().next().is_none_or(char::is_numeric) {
        Some(("it is not an identifier", "use letters, digits and `_`, beginning with a letter"))
    } else if owner != Owner::Component {
        None
    } else if key == "enabled" {
        Some(("every component already has that flag", "use `set_enabled`, or choose another name"))
    } else if BUILT_IN_MEMBERS.contains(&key.as_str()) {
        Some(("that is a built-in member of every component", RENAME))
    } else if is_callback_key(&key) {
        Some(("that is the name of a callback", RENAME))
    } else {
        None
    }
}

pub(super) fn field_type(ty: &Type, schema: &SchemaField, errors: &mut Errors) {
    if !schema.serde
        && let Some((culprit, fix)) = unsupported(ty)
    {
        let what =
            format!("IGX-2101: `{}` is not a type that a `#[field]` can hold", show(culprit));
        errors.report(culprit, what, fix);
    }
}

/// The part of `ty` that is surely no field type, with what to use instead. Anything else is left
/// to the `Field` trait, whose message cannot be as specific.
fn unsupported(ty: &Type) -> Option<(&Type, &'static str)> {
    let fix = match bare_type(ty) {
        Type::Array(array) => return unsupported(&array.elem),
        Type::Reference(reference) if type_name(&reference.elem) == "str" => "use `String`",
        Type::Reference(_) => {
            "a field owns its value; to point at something, use `EntityRef` or `ComponentRef<T>`"
        }
        Type::Tuple(_) => {
            "use a vector, an array or a struct that derives `Field`, or write `#[field(serde)]`"
        }
        Type::Path(path) => match type_name(ty).as_str() {
            "usize" | "u64" | "u128" => "use `u32`, or write `#[field(serde)]` for larger numbers",
            "isize" | "i64" | "i128" => "use `i32`, or write `#[field(serde)]` for larger numbers",
            "char" => "use `String`",
            "Vec" | "VecDeque" | "Option" | "Box" | "BTreeMap" | "HashMap" => {
                let PathArguments::AngleBracketed(list) = &path.path.segments.last()?.arguments
                else {
                    return None;
                };
                let mut types = list.args.iter().filter_map(|argument| match argument {
                    GenericArgument::Type(ty) => Some(ty),
                    _ => None,
                });
                if !(type_name(ty).ends_with("Map") && is_primitive(types.next()?)) {
                    return unsupported(types.next()?);
                }
                "a map's keys are `String`s; for other keys, write `#[field(serde)]`"
            }
            _ => return None,
        },
        _ => return None,
    };
    Some((ty, fix))
}
