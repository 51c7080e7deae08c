//! What the expansion of `coroutine!` reaches. No part of the API.

mod classes;
pub mod exit;
mod inert;
mod machine;
mod slot;

pub use classes::*;
pub use exit::Exit;
pub use machine::{Description, FINISHED, Frame, Waits, machine, stub};
pub use slot::{Kept, Slot, link, take};

use super::scheduler::Turn;
use super::waits::{Awaitable, Yieldable};
pub use super::waits::{Numbered, Suspended, wait_next_frame};
use crate::Ctx;

/// The type of an arm. Only the `else` of a `let` can fail to leave its arm.
pub enum ElseOfLetMustDiverge {}

/// Stands where control cannot get to.
#[cold]
pub fn stuck() -> ! {
    unreachable!("a coroutine got to a place that its lowering had ruled out")
}

#[inline(always)]
pub fn moved<T>(value: T) -> T {
    value
}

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

#[inline(always)]
pub fn wait<H, W: Yieldable<H>>(wait: W) -> W::Wait {
    wait.into_awaitable()
}

#[inline(always)]
pub fn advance<H, W: Awaitable<H>>(
    wait: &mut W,
    begins: bool,
    host: &mut H,
    cx: &mut Ctx,
    turn: &mut Turn,
    mut conditions: impl FnMut(u32, &mut H, &mut Ctx) -> bool,
) -> Option<W::Output> {
    let result = wait.advance(begins, host, cx, turn, &mut conditions)?;
    turn.note_resumed();
    Some(result)
}

// The borrow checker's errors cannot be reworded, but they name the macro that they arise in.
// So these are named for the error code and the fix.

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
macro_rules! IGX_2204_bind_this_constant_with_let_first {
    ($constant:expr) => {
        let _: &'static _ = &$constant;
    };
}

pub use {
    IGX_2203_only_an_owned_value_can_be_used_after_a_yield,
    IGX_2204_bind_this_constant_with_let_first,
    IGX_2206_if_it_borrows_or_is_consumed_declare_it_in_a_block_that_ends_before_the_yield,
    IGX_2206_this_method_does_not_take_self_so_call_it_on_a_reference,
};
