//! Asking the members of a `first_of`, once.

use super::member::Member;
use super::{Awaitable, Conditions, MemberError, Suspended};
use crate::coroutine::scheduler::PollState;
use crate::kernel::error::panics::drop_contained;
use crate::{Ctx, Error};

#[derive(Default)]
pub(super) struct Round {
    /// Those of the winner, once there is one.
    errors: Option<Vec<MemberError>>,
    /// Whether the winner has ended by the clock. Anything else came true before this resume point,
    /// and may be guarding the losers.
    is_tie: bool,
    has_waiting_member: bool,
    /// Why the last member to drop out can never end.
    given_up: Option<Error>,
}

impl Round {
    /// Gives the member's value if it wins. That goes to `position` in the value of the `first_of`.
    pub(super) fn ask<H, W: Awaitable<H>>(
        &mut self,
        (member, position): (&mut Member<W, ()>, u8),
        begins: bool,
        host: &mut H,
        cx: &mut Ctx,
        poll: &mut PollState,
        conditions: &mut Conditions<H>,
    ) -> Option<W::Output> {
        // A loser runs only if it ties, and could so have an error to report.
        let has_lost = self.errors.is_some();
        if has_lost && !(self.is_tie && member.can_fail() && member.is_at_last_wait()) {
            return None;
        }
        let outer = (poll.ended_by_clock, poll.is_loser);
        (poll.ended_by_clock, poll.is_loser) = (false, poll.is_loser || has_lost);
        let ended = member.poll(begins, host, cx, poll, conditions);
        let by_clock = poll.ended_by_clock;
        (poll.ended_by_clock, poll.is_loser) = outer;
        if let Some(reason) = poll.take_given_up() {
            self.given_up = Some(reason);
            member.cancel(cx);
        }
        self.has_waiting_member |= matches!(member, Member::Waiting(_));
        let (value, errors) = ended?;
        if has_lost {
            errors.into_iter().for_each(|error| error.report(cx));
            drop_contained(value);
            return None;
        }
        self.is_tie = by_clock;
        poll.ended_by_clock |= by_clock;
        self.errors = Some(errors.into_iter().map(|error| error.at(position)).collect());
        Some(value)
    }

    /// Says whether the coroutine goes on with the winner's value.
    pub(super) fn end(
        self,
        members: &mut impl Suspended,
        cx: &mut Ctx,
        poll: &mut PollState,
    ) -> bool {
        let Some(errors) = self.errors else {
            if let Some(reason) = self.given_up.filter(|_| !self.has_waiting_member) {
                poll.give_up(reason);
            }
            return false;
        };
        members.report_failed(cx);
        members.cancel(cx);
        if poll.is_over(cx) {
            errors.into_iter().for_each(|error| error.report(cx));
            return false;
        }
        poll.member_errors = errors;
        true
    }
}
