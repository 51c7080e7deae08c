//! Waits for a condition. The closure stays in the coroutine's own code, which tests it when asked,
//! so it can use the script, the context and any local, and the wait is plain data.

use super::protocol::yieldable;
use super::{Awaitable, PollCtx};

yieldable!(WaitCondition {
    fn is_at_last_wait(&self) -> bool {
        false
    }
});

/// See [`wait_until`] and [`wait_while`].
#[derive(Debug)]
#[must_use = "a wait does nothing unless it is yielded"]
pub struct WaitCondition {
    number: u32,
    wanted: bool,
}

record! {
    WaitCondition { number: "number", wanted: "wanted" }
}

/// What the macro puts in place of a condition.
#[allow(missing_debug_implementations, clippy::exhaustive_structs, reason = "no part of the API")]
pub struct Numbered(pub u32);

#[diagnostic::on_unimplemented(
    message = "IGX-2211: a condition has to be written in the `yield` that waits for it",
    label = "this is not part of a `yield`",
    note = "write `yield wait_until(|| …)`, or put it directly inside `first_of` or `all_of` there",
    note = "to pass such a wait around, make it a coroutine"
)]
pub trait Condition {
    fn number(self) -> u32;
}

#[diagnostic::do_not_recommend]
impl Condition for Numbered {
    fn number(self) -> u32 {
        self.0
    }
}

/// Waits until a closure gives `true`: `yield wait_until(|| self.hp < 50)`.
///
/// It is tested at each Update resume point, and may use `self`, `cx` and the coroutine's variables.
pub fn wait_until(condition: impl Condition) -> WaitCondition {
    WaitCondition { number: condition.number(), wanted: true }
}

/// Waits until a closure gives `false`. See [`wait_until`].
pub fn wait_while(condition: impl Condition) -> WaitCondition {
    WaitCondition { number: condition.number(), wanted: false }
}

impl<H> Awaitable<H> for WaitCondition {
    type Output = ();
    type Values = ();

    #[inline(always)]
    fn advance(&mut self, poll: &mut PollCtx<H>) -> Option<()> {
        if !poll.begins
            && poll.state.is_update()
            && (poll.conditions)(self.number, poll.host, poll.cx) == self.wanted
        {
            return (!poll.is_over()).then_some(());
        }
        poll.state.ask_at_update();
        None
    }
}
