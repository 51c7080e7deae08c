//! What the expansion of `coroutine!` reaches. No part of the API.
#![allow(
    missing_debug_implementations,
    clippy::exhaustive_enums,
    clippy::exhaustive_structs,
    clippy::return_self_not_must_use
)]

mod adaptors;
pub mod borrows;
mod classes;
mod closures;
mod cursor;
mod description;
mod editor;
pub mod exit;
mod held;
mod inert;
pub mod iter;
mod machine;
mod pending;
pub mod results;
mod saved;
mod slot;
pub mod stages;
mod state;
mod yields;

pub use classes::*;
pub use closures::Signature;
pub use cursor::{Cursor, Left};
pub use description::{Described, Description, Entry, Form, Local, Remake, Stop};
pub use editor::{lent, resumed, shown, unparsed};
pub use exit::{Exit, NoValue};
pub use held::{AnySlot, AnySlots, Facts, Held, Refused, argument, duplicate};
pub use inventory;
pub use machine::{closure_machine, machine, parts, stub, transient};
pub use pending::{AnyWait, Branch, link_waits};
pub use saved::{Guaranteed, saved_if_kept, saved_local, saved_wait};
pub use slot::{Kept, Scope, Slot, empty, link, take};
pub use state::Frame;
pub use yields::{Yield, erased};

pub use super::waits::{Numbered, Operand, wait_next_frame};
use crate::Ctx;
pub use crate::capture::{Data, Loader};
pub use crate::kernel::save::coroutines::catalog::{
    ByHand, CoroutineType, Declared, identity_of, owner, start_of,
};
pub use crate::kernel::world::access::siblings::{Sibling, lend, lend_optional};
pub use crate::{ComponentRef, Result};

/// The type of an arm. Only the `else` of a `let` can fail to leave its arm.
pub enum ElseOfLetMustDiverge {}

/// Never implemented. It words the error for a yielded method that does not exist. Where the
/// script has such a coroutine, the compiler ignores the attribute, and quotes the line below it.
#[diagnostic::on_unimplemented(
    message = "IGX-2212: `{Self}` has no such method; to wait for another script's coroutine, write `yield Door::open().on(door)`",
    label = "a coroutine is not called on its script",
    note = "`door` is an entity or a `ComponentRef`, as from `cx.single_ref::<Door>()?`"
)]
pub trait HasMethod {} // IGX-2212: for another script's coroutine, `yield Door::open().on(door)`

/// Marks code that the lowering has made unreachable.
#[cold]
pub fn stuck() -> ! {
    unreachable!("a coroutine got to a place that its lowering had ruled out")
}

#[inline(always)]
pub fn moved<T>(value: T) -> T {
    value
}

#[inline(always)]
pub fn discard<T>(_: T) {}

/// Never called. Left unused, it has the compiler warn of each `Result` that the wait would give.
pub fn values<H, W: super::waits::Awaitable<H>>(_: &W) -> W::Values {
    stuck()
}

#[inline(always)]
pub fn unit() {}

#[inline(always)]
pub fn then<T>(value: T, (): ()) -> T {
    value
}

#[inline(always)]
pub fn next<I: Iterator>(iterator: &mut I) -> Option<I::Item> {
    iterator.next()
}

#[inline(always)]
pub fn test(condition: impl FnOnce() -> bool) -> bool {
    condition()
}

pub fn no_conditions<H>(_: u32, _: &mut H, _: &mut Ctx) -> bool {
    false
}

// The borrow checker's errors cannot be reworded, but they quote the bound and name the macro that
// they arise from. So those carry the error code and the fix.

pub fn promoted<T>(_: T)
where
    T: 'static, // IGX-2204: this constant has a destructor; bind it with `let` first
{
}

#[doc(hidden)]
#[macro_export]
macro_rules! IGX_2203_only_an_owned_value_can_be_used_after_a_yield {
    ($slot:ident, $($local:tt)*) => {
        $slot.put($($local)*)
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! IGX_2206_if_it_borrows_or_is_consumed_declare_it_in_a_block_that_ends_before_the_yield {
    ($slot:ident, $($local:tt)*) => {
        let _ = &$($local)*;
        $slot.put($($local)*)
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! IGX_2206_this_method_does_not_take_self_so_call_it_on_a_reference {
    ($local:ident, $call:expr) => {
        ({
            #[allow(unused_mut)]
            let mut $local = $local;
            || $call
        })()
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! IGX_2206_clone_a_field_that_is_moved_out_or_end_the_variable_before_the_yield {
    ($slot:ident, $($local:tt)*) => {
        let _ = &$($local)*;
        $slot.put($($local)*)
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! IGX_2215_collect_an_iterator_that_borrows_into_a_Vec_and_derive_Clone_for_its_items {
    // Outside a closure of its own, the error for an `impl Iterator` would not point here.
    ($state:ident) => {
        (move || $crate::__private::coroutine::iter::owned($state))()
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __coroutine_diverging {
    ($($call:tt)*) => {{
        #[allow(semicolon_in_expressions_from_macros)]
        let _: $crate::__private::coroutine::IGX_2209_rename_a_macro_that_returns = $($call)*;
        ::core::unreachable!()
    }};
}

/// The type of a call of `panic!` or its like, which the lowering has taken to diverge.
#[expect(non_camel_case_types)]
pub enum IGX_2209_rename_a_macro_that_returns {}

/// Lets any expression stand where the user wrote a macro call.
#[doc(hidden)]
#[macro_export]
macro_rules! __coroutine_expression {
    ($($expression:tt)*) => {
        $($expression)*
    };
}

/// The type, in a check of hygiene, of the variables and labels that a name was not taken for.
#[expect(non_camel_case_types)]
pub struct IGX_2217_macros_declare_this_name_twice_so_rename_one;

pub use __coroutine_diverging as diverging;
pub use __coroutine_expression as expression;
pub use IGX_2203_only_an_owned_value_can_be_used_after_a_yield;
pub use IGX_2206_clone_a_field_that_is_moved_out_or_end_the_variable_before_the_yield;
pub use IGX_2206_if_it_borrows_or_is_consumed_declare_it_in_a_block_that_ends_before_the_yield;
pub use IGX_2206_this_method_does_not_take_self_so_call_it_on_a_reference;
pub use IGX_2215_collect_an_iterator_that_borrows_into_a_Vec_and_derive_Clone_for_its_items;
