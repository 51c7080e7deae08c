//! How Unity and Godot declare a field, or a component that another needs.

use syn::{Attribute, Fields};

use crate::diagnostic::Errors;
use crate::syntax::show;

/// Each is a helper attribute of the `Declare` derive, so that the compiler does not report it too.
const ATTRIBUTES: [(&[&str], &str); 6] = [
    (&["serialize_field", "SerializeField", "export"], "`#[field]`"),
    (&["range", "Range", "export_range"], "`#[field(min = 0.0, max = 1.0)]`"),
    (&["tooltip", "Tooltip"], "`#[field]`, under a doc comment"),
    (&["header", "Header"], "`#[field(group = \"Movement\")]`"),
    (&["hide_in_inspector", "HideInInspector"], "`#[field(hidden)]`"),
    (
        &["require", "requires", "require_component", "RequireComponent"],
        "`requires(..)` inside the struct's attribute, as in `#[script(requires(Health))]`",
    ),
];

pub(super) fn check(attrs: &[Attribute], fields: &Fields, errors: &mut Errors) {
    let all = attrs.iter().chain(fields.iter().flat_map(|field| &field.attrs));
    for name in all.filter_map(|attr| attr.path().get_ident()) {
        let text = name.to_string();
        if let Some((_, ours)) = ATTRIBUTES.iter().find(|(names, _)| names.contains(&&*text)) {
            let what = format!("IGX-2133: `#[{name}]` is another engine's attribute");
            errors.report(name, what, format!("write {ours}"));
        }
    }
    for (_, value) in fields.iter().filter_map(|field| field.default.as_ref()) {
        let fix = format!(
            "write `#[field(default = {0})]` above it, or `#[init({0})]` if files do not set it",
            show(value)
        );
        errors.report(value, "IGX-2133: a field cannot have its first value after `=`", fix);
    }
}
