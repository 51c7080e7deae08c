//! What a callback's signature asks for, and the call that supplies it.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::{FnArg, Pat, ReceiverKind, ReturnType, Safety, Signature, Type};

use super::table::Callback;
use crate::attribute::Role;
use crate::diagnostic::{Errors, ends};
use crate::siblings::{self, Sibling};
use crate::syntax::{bare_type, is_primitive, mentions, show, type_name};

/// A `match` arm that runs the callback.
pub(super) struct Dispatch {
    pub(super) arm: TokenStream,
    /// It takes its own transform, and no `Ctx`.
    pub(super) is_local: bool,
    pub(super) siblings: Vec<Sibling>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Slot {
    Context,
    Transform,
    Payload,
}

pub(super) fn dispatch(
    role: Role,
    callback: Callback,
    sig: &Signature,
    errors: &mut Errors,
) -> Option<Dispatch> {
    let errors_before = errors.count();
    check_form(callback, sig, errors);
    let parameters = sig.inputs.iter().filter_map(|input| match input {
        FnArg::Typed(parameter) => Some(parameter),
        FnArg::Receiver(_) => None,
    });
    let (mut types, mut siblings, mut places) = (Vec::new(), Vec::new(), Vec::new());
    for (place, parameter) in parameters.enumerate() {
        let Some(sibling) = Sibling::of(parameter).filter(|it| !is_alias(it)) else {
            types.push(&*parameter.ty);
            continue;
        };
        if role.is_app_level() {
            let what = format!("IGX-2136: a `#[{}]` is on no entity of the game", role.name());
            errors.report(&parameter.ty, what, "look the component up, as with `cx.single_mut()`");
        } else if callback.payload == "Contact" && is_meant_as_other(&sibling, sig) {
            let what = format!(
                "IGX-2136: this would be the `{}` of the script's own entity, not of what it touched",
                show(&sibling.component)
            );
            let fix = "take `contact: &Contact`, which has `other` and `other_collider`; for your own, take both and do not call it `other`";
            errors.report(parameter, what, fix);
        } else if let Some((what, fix)) = sibling.conflict(&siblings) {
            errors.report(&parameter.ty, what, fix);
        }
        siblings.push(sibling);
        places.push(place);
    }

    let mut slots: Vec<Slot> = Vec::new();
    let mut arguments = Vec::new();
    for ty in &types {
        let is_next =
            |slot| slots.last().is_none_or(|last| *last != Slot::Payload && slot == Slot::Payload);
        // Only a script has a transform of its own.
        let supplied = supply(callback.payload, ty, slots.is_empty() && types.len() > 1)
            .filter(|(slot, _)| *slot != Slot::Transform || role == Role::Script);
        match supplied {
            Some((slot, argument)) if is_next(slot) => {
                slots.push(slot);
                arguments.push(argument);
            }
            found => {
                let problem = match found {
                    None => format!("cannot take `{}`", show(ty)),
                    Some((Slot::Payload, _)) => "has one argument too many".to_owned(),
                    Some(_) if slots.contains(&Slot::Payload) => {
                        format!("takes `{}` first", show(ty))
                    }
                    Some(_) => "takes either `cx` or its transform, and not both".to_owned(),
                };
                let what = format!("IGX-2120: `{}` {problem}", callback.name);
                errors.report(ty, what, advice(callback));
                break;
            }
        }
    }
    if errors.count() > errors_before {
        return None;
    }

    // Siblings are reached through the world, so a callback that takes one is not local.
    let has_transform = slots.contains(&Slot::Transform);
    if has_transform && !siblings.is_empty() {
        arguments[0] = quote!(__cx.transform_mut());
    }
    for (position, (sibling, place)) in siblings.iter().zip(places).enumerate() {
        arguments.insert(place, sibling.argument(position));
    }
    let (name, variant) = (&sig.ident, callback.variant());
    let pattern = match callback.payload {
        "" => quote!(__ig::Call::#variant),
        _ => quote!(__ig::Call::#variant(__payload)),
    };
    let call = quote!(Self::#name(self, #(#arguments),*));
    let outcome = match &sig.output {
        ReturnType::Default => quote!({ #call; __ig::Ok(()) }),
        ReturnType::Type(_, ty) => {
            let returned = quote_spanned!(ends(ty).0=> _);
            quote!(<#returned as __ig::CallbackOutcome>::finish(#call))
        }
    };
    let arm = match siblings.is_empty() {
        true => quote!(#pattern => #outcome,),
        false => {
            let lent = siblings::lend(&siblings, &quote!(__ig), outcome);
            quote!(#pattern => ::core::result::Result::flatten(#lent),)
        }
    };
    Some(Dispatch { arm, is_local: has_transform && siblings.is_empty(), siblings })
}

/// Whether it is rather the context or the contact. A macro cannot see through an alias of their
/// types, so this goes by the parameter's name.
fn is_alias(sibling: &Sibling) -> bool {
    matches!(&*name_of(sibling), "cx" | "ctx" | "contact")
}

/// Whether a contact callback is written as Unity's `OnTriggerEnter(Collider other)`.
fn is_meant_as_other(sibling: &Sibling, sig: &Signature) -> bool {
    let is_collider = !sibling.is_mutable && type_name(&sibling.component).ends_with("Collider");
    name_of(sibling).split('_').next() == Some("other")
        || is_collider && !mentions(sig, |word| word == "Contact" || word == "contact")
}

fn name_of(sibling: &Sibling) -> String {
    let Pat::Ident(name) = &sibling.pattern else { return String::new() };
    name.ident.to_string().trim_start_matches('_').to_owned()
}

fn advice(callback: Callback) -> String {
    let optional = if callback.payload.is_empty() { "`cx`" } else { "either argument" };
    format!("write `{}`; {optional} may be left out", callback.signature())
}

/// Checks everything but the arguments after `self`.
fn check_form(callback: Callback, sig: &Signature, errors: &mut Errors) {
    let name = callback.name;
    let mut refuse = |at: &dyn ToTokens, code: &str, what: &str| {
        errors.report(at, format!("{code}: `{name}` {what}"), advice(callback));
    };
    match sig.receiver() {
        None => refuse(&sig.ident, "IGX-2120", "is a callback, so it takes `&mut self` or `&self`"),
        Some(receiver) => match &receiver.kind {
            ReceiverKind::Reference(..) => {}
            ReceiverKind::Typed(_, ty) if matches!(bare_type(ty), Type::Reference(_)) => {}
            _ => refuse(
                receiver,
                "IGX-2122",
                "cannot take `self` by value: the world keeps owning it",
            ),
        },
    }
    if let Safety::Unsafe(keyword) = &sig.safety {
        refuse(keyword, "IGX-2120", "is called by the engine, so it cannot be `unsafe`");
    }
    if sig.generics.type_params().next().is_some() || sig.generics.const_params().next().is_some() {
        refuse(&sig.generics, "IGX-2120", "is called by the engine, so it cannot be generic");
    }
    if let Some(keyword) = &sig.asyncness {
        errors.report(
            keyword,
            format!("IGX-2121: `{name}` cannot be `async`: nothing would wait for it"),
            "write the waiting part in `coroutine!( fn .. )`, and start it with `self.start_coroutine(cx, ..)`",
        );
    }
}

/// Which slot an argument of type `ty` is, and the expression to pass; `None` if it is surely none.
fn supply(payload: &str, ty: &Type, leads: bool) -> Option<(Slot, TokenStream)> {
    let (borrowed, target) = match bare_type(ty) {
        Type::Reference(reference) => (Some(reference.mutability.is_some()), &*reference.elem),
        other => (None, other),
    };
    let known = match (type_name(target).as_str(), borrowed, payload) {
        ("Ctx", Some(_), _) => (Slot::Context, quote!(__cx)),
        ("Transform", Some(_), "f32") => (Slot::Transform, quote!(__transform)),
        ("f32", None, "f32")
        | ("bool", None, "bool")
        | ("Scene", None, "Scene")
        | ("Contact", Some(false), "Contact")
        | ("CoroutineReset", Some(false), "CoroutineReset") => (Slot::Payload, quote!(__payload)),
        ("Contact", None, "Contact") => (Slot::Payload, quote!(*__payload)),
        (
            "" | "Ctx" | "Transform" | "Scene" | "Contact" | "CoroutineReset" | "World" | "Entity"
            | "str" | "String",
            ..,
        ) => return None,
        _ if is_primitive(target) => return None,
        // Perhaps an alias. Its form tells which slot it is meant for, and a trait checks it.
        (_, Some(mutable), _) if mutable || leads || payload != "Contact" => {
            (Slot::Context, checked(ty, quote!(__cx)))
        }
        (_, _, "") => return None,
        _ => (Slot::Payload, checked(ty, quote!(__payload))),
    };
    Some(known)
}

/// `given`, passed through a trait that words the error if it cannot be a `ty`.
fn checked(ty: &Type, given: TokenStream) -> TokenStream {
    let taken = quote_spanned!(ends(ty).0=> _);
    quote!(<#taken as __ig::Argument<_>>::accept(#given))
}
