//! The mistakes in a field that can be seen from its tokens alone.

use syn::Type;

use super::{Owner, SchemaField};
use crate::callbacks::is_callback_key;
use crate::diagnostic::Errors;
use crate::names::{Key, camel_case, plain};
use crate::syntax::{bare_type, show, type_arguments, type_name};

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

/// Files give a tuple's fields by position, so each is there, and none has a name.
pub(super) fn tuple_part(field: &syn::Field, schema: &SchemaField, errors: &mut Errors) {
    let options = [
        ("rename", !schema.key.text.is_empty()),
        ("alias", !schema.aliases.is_empty()),
        ("transient", schema.transient),
    ];
    if let Some((option, _)) = options.into_iter().find(|(_, is_given)| *is_given) {
        refuse_in_tuple(field, option, errors);
    }
}

pub(super) fn refuse_in_tuple(field: &syn::Field, option: &str, errors: &mut Errors) {
    let attribute = field.attrs.iter().find(|attr| attr.path().is_ident("field"));
    let what = format!("IGX-2104: `{option}` is not an option of a field that has no name");
    errors.report(attribute, what, "remove it, or give the fields names");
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
        Type::Tuple(tuple) => return tuple.elems.iter().find_map(unsupported),
        _ if type_name(ty) == "Box" || is_collection(ty) => {
            return type_arguments(ty).find_map(unsupported);
        }
        _ => return None,
    };
    Some((ty, fix))
}

/// Whether `ty` is one of the standard types that start empty.
pub(super) fn is_collection(ty: &Type) -> bool {
    let names = ["Vec", "VecDeque", "Option", "BTreeMap", "HashMap", "BTreeSet", "HashSet"];
    names.contains(&type_name(ty).as_str())
}
