//! Asking the members of a `first_of`, once.

use super::member::Member;
use super::{Awaitable, MemberError, PollCtx, Suspended};
use crate::Error;
use crate::kernel::error::panics::drop_contained;

#[derive(Default)]
pub(super) struct Round {
    /// The errors in the winner's value, once there is a winner.
    errors: Option<Vec<MemberError>>,
    /// Whether the winner has ended by the clock, so that others can tie with it. Any other winner
    /// ended before this resume point, and the game may rely on the losers not running after that.
    is_tie: bool,
    has_waiting_member: bool,
    /// Why the last member to drop out can never end.
    given_up: Option<Error>,
}

impl Round {
    /// Gives the member's value if it wins. That goes to `position` in the value of the `first_of`.
    pub(super) fn ask<H, W: Awaitable<H>>(
        &mut self,
        member: &mut Member<W, ()>,
        position: u8,
        poll: &mut PollCtx<H>,
    ) -> Option<W::Output> {
        // A loser runs only if it ties, and could so have an error to report.
        let has_lost = self.errors.is_some();
        if has_lost && !(self.is_tie && member.can_fail() && member.is_at_last_wait()) {
            return None;
        }
        let outer = (poll.state.ended_by_clock, poll.state.is_loser);
        (poll.state.ended_by_clock, poll.state.is_loser) = (false, poll.state.is_loser || has_lost);
        let ended = member.poll(poll);
        let by_clock = poll.state.ended_by_clock;
        (poll.state.ended_by_clock, poll.state.is_loser) = outer;
        if let Some(reason) = poll.state.take_given_up() {
            self.given_up = Some(reason);
            member.cancel(poll.cx);
        }
        self.has_waiting_member |= matches!(member, Member::Waiting(_));
        let (value, errors) = ended?;
        if has_lost {
            errors.into_iter().for_each(|error| error.report(poll.cx));
            drop_contained(value);
            return None;
        }
        self.is_tie = by_clock;
        poll.state.ended_by_clock |= by_clock;
        self.errors = Some(errors.into_iter().map(|error| error.at(position)).collect());
        Some(value)
    }

    /// Says whether the coroutine goes on with the winner's value.
    pub(super) fn end<H>(self, members: &mut impl Suspended, poll: &mut PollCtx<H>) -> bool {
        let Some(errors) = self.errors else {
            if let Some(reason) = self.given_up.filter(|_| !self.has_waiting_member) {
                poll.state.give_up(reason);
            }
            return false;
        };
        members.report_failed(poll.cx);
        members.cancel(poll.cx);
        if poll.is_over() {
            errors.into_iter().for_each(|error| error.report(poll.cx));
            return false;
        }
        poll.state.member_errors = errors;
        true
    }
}
