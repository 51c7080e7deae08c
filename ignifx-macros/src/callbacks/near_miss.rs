//! Methods that were probably meant to be callbacks.

use proc_macro2::TokenStream;
use syn::{ReturnType, Visibility, parse_quote};

use super::block::Method;
use super::table::{self, Callback};
use crate::attribute::Role;
use crate::diagnostic::Errors;
use crate::names::{fold, plain};
use crate::syntax::{for_each_ident, type_name};

/// What other engines call the callbacks, folded.
const FOREIGN_NAMES: &[(&str, &str)] = &[
    ("oncreate", "awake"),
    ("init", "awake"),
    ("ready", "start"),
    ("beginplay", "start"),
    ("process", "update"),
    ("tick", "update"),
    ("physicsprocess", "fixed_update"),
    ("ondeinit", "on_destroy"),
    ("onaddedtoentity", "on_attach"),
    ("onremovedfromentity", "on_detach"),
    ("oncollision", "on_collision_enter"),
];

/// How sure it is that a name was meant to be a callback's.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Likeness {
    /// The callback's own words or letters: `fixedUpdate`, `on_update`, `udpate`, `on_create`.
    Respelt,
    /// One edit away, which a real word may be too: `updat`, but also `wake`.
    Typo,
    /// A fair name for a helper: `destroy`, `tick`.
    Related,
}

/// Refuses a near miss that nothing in `block` calls. Where other code may well call it, the
/// compiler's own warning about unused methods gets the hint.
pub(super) fn check(role: Role, method: &mut Method, block: &TokenStream, errors: &mut Errors) {
    let name = plain(&method.sig.ident);
    let returns_like_a_callback = match &method.sig.output {
        ReturnType::Default => true,
        ReturnType::Type(_, ty) => type_name(ty).ends_with("Result"),
    };
    let Some((callback, likeness)) = resemblance(&name).filter(|_| returns_like_a_callback) else {
        return;
    };
    let callback =
        Callback::named(callback).and_then(|like| like.counterpart(role)).unwrap_or(callback);
    let mut uses = 0;
    for_each_ident(block.clone(), &mut |ident| uses += usize::from(*ident == method.sig.ident));
    let is_private = matches!(method.vis, Visibility::Inherited);

    let what = format!(
        "IGX-2123: `{name}` is not a callback of `#[{}]`, so the engine would never call it",
        role.name()
    );
    if uses == 1 && (likeness == Likeness::Respelt || likeness == Likeness::Typo && is_private) {
        let fix = format!(
            "did you mean `{callback}`? If it is a helper, call it, or move it to a plain `impl` block"
        );
        errors.report(&method.sig.ident, what, fix);
    } else {
        let reason = format!("{what}; did you mean `{callback}`?");
        method.attrs.insert(0, parse_quote!(#[warn(dead_code, reason = #reason)]));
    }
}

fn resemblance(name: &str) -> Option<(&'static str, Likeness)> {
    let folded = fold(name);
    let unprefixed = folded.strip_prefix("on");
    let sorted = |text: &str| {
        let mut letters: Vec<char> = text.chars().collect();
        letters.sort_unstable();
        letters
    };
    let likeness = |callback: &str| {
        let callback = fold(callback);
        let edits = strsim::osa_distance(&folded, &callback);
        if edits == 0
            || unprefixed == Some(&callback)
            || edits == 1 && sorted(&folded) == sorted(&callback)
        {
            Some(Likeness::Respelt)
        } else if callback.strip_prefix("on") == Some(&folded) {
            Some(Likeness::Related)
        } else {
            let past_tense = folded.strip_suffix("ed") == Some(&callback) && unprefixed.is_some();
            (edits == 1 || edits == 2 && callback.len() >= 9 || past_tense)
                .then_some(Likeness::Typo)
        }
        .map(|likeness| (edits, likeness))
    };
    if let Some((_, callback)) = FOREIGN_NAMES.iter().find(|(foreign, _)| *foreign == folded) {
        let likeness = if unprefixed.is_some() { Likeness::Respelt } else { Likeness::Related };
        return Some((callback, likeness));
    }
    let candidates = table::names().filter_map(|callback| Some((callback, likeness(callback)?)));
    let (callback, (_, likeness)) = candidates.min_by_key(|(_, (edits, _))| *edits)?;
    Some((callback, likeness))
}
