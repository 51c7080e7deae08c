//! Lending a script the components beside it, for as long as its callback or coroutine runs.

use std::panic::{self, AssertUnwindSafe};

use crate::{Component, ComponentId, Ctx, Result};

/// The type of a parameter that stands for a sibling.
#[diagnostic::on_unimplemented(
    message = "IGX-2136: this parameter would be lent a `{Self}` of the script's entity, but that is not a component",
    label = "not a component",
    note = "put `#[component]` or `#[script]` on the struct; a resource is `cx.resource_mut::<{Self}>()`",
    note = "a coroutine outlives its caller, so it takes any other value by value or by shared reference"
)]
pub trait Sibling {
    /// Named only to have the bound checked.
    const IS_COMPONENT: () = ();
}

#[diagnostic::do_not_recommend]
impl<T: Component> Sibling for T {}

/// Runs `visit` with the entity's first `T`, which is busy meanwhile.
///
/// # Errors
/// IGX-0201 if the entity has none, and IGX-2002 if it is busy already.
#[inline]
pub fn lend<T: ?Sized + 'static, R>(
    cx: &mut Ctx,
    may_change: bool,
    visit: impl FnOnce(&mut T, &mut Ctx) -> R,
) -> Result<R> {
    let sibling = cx.choose_or_explain::<T>(cx.entity())?;
    lend_component(cx, sibling, may_change, visit)
}

/// As [`lend`], for a sibling that may be missing.
///
/// # Errors
/// IGX-2002 if it is busy already.
#[inline]
pub fn lend_optional<T: ?Sized + 'static, R>(
    cx: &mut Ctx,
    may_change: bool,
    visit: impl FnOnce(Option<&mut T>, &mut Ctx) -> R,
) -> Result<R> {
    match cx.choose::<T>(cx.entity()) {
        Some(sibling) => lend_component(cx, sibling, may_change, |it, cx| visit(Some(it), cx)),
        None => Ok(visit(None, cx)),
    }
}

fn lend_component<T: ?Sized + 'static, R>(
    cx: &mut Ctx,
    sibling: ComponentId,
    may_change: bool,
    visit: impl FnOnce(&mut T, &mut Ctx) -> R,
) -> Result<R> {
    let (script, world) = (cx.id(), cx.world_mut());
    if may_change {
        world.note_changed(sibling);
    }
    let key = world.key.id();
    // What was queued for the sibling is owed to it after a panic too.
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
        world.lend_unnoted(sibling, |it, cx| visit(it, &mut Ctx::of_script(cx, script)))
    }));
    if world.key.is(&key) && !world.is_busy(sibling) {
        world.after_return(sibling);
    }
    outcome.unwrap_or_else(|payload| panic::resume_unwind(payload))
}
