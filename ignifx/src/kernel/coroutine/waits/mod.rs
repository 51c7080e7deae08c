//! What a coroutine can wait for.

mod blockers;
mod checkpoint;
mod combine;
mod condition;
mod end;
mod member;
mod on_script;
mod promise;
mod protocol;
mod race;
mod signal;
mod time;

pub use blockers::{BlockedFrames, Blocker};
pub use checkpoint::{Checkpoint, CoroutineReset, Fallback, checkpoint};
pub use combine::{AllOf, FirstOf, Winner, all_of, first_of};
pub use condition::{Numbered, WaitCondition, wait_until, wait_while};
pub use member::{Examined, MemberError};
pub use on_script::OnScript;
pub use promise::{Promise, Resolver, promise};
pub use protocol::{
    Awaitable, IntoWait, Operand, PollCtx, Progress, Suspended, Wait, WaitCtx, Yieldable,
};
pub use signal::NextValue;
pub use time::{
    Interval, NextFrame, WaitFixedUpdate, WaitSeconds, wait_fixed_update, wait_next_frame,
    wait_seconds, wait_seconds_realtime,
};
