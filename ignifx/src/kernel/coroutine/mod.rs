//! Logic that spans frames: what [`coroutine!`](crate::coroutine!) makes, what it can wait for, and
//! the scheduler that resumes it.

mod codes;
mod handle;
mod runs_on;
pub(in crate::kernel) mod scheduler;
#[doc(hidden)]
pub mod support;
mod value;
mod waits;

pub use handle::{CoroutineHandle, CoroutineInfo, Site};
pub(in crate::kernel) use runs_on::Host;
pub use runs_on::{AnyScript, Anywhere, AsScript, RunsOn};
pub use scheduler::Coroutines;
pub(in crate::kernel) use scheduler::{CapturedCoroutines, RunningWriter, Scheduler};
pub use value::{Body, Coroutine, Startable, WithOptions};
pub(in crate::kernel) use waits::Blocker;
pub use waits::{
    AllOf, Checkpoint, CoroutineReset, Fallback, FirstOf, Interval, IntoWait, NextFrame, NextValue,
    OnScript, Progress, Promise, Resolver, Wait, WaitCondition, WaitCtx, WaitFixedUpdate,
    WaitSeconds, Winner, all_of, checkpoint, first_of, promise, wait_fixed_update, wait_next_frame,
    wait_seconds, wait_seconds_realtime, wait_until, wait_while,
};

/// Compiles functions, or a closure, whose bodies contain `yield` into [`Coroutine`]s.
///
/// ```
/// use ignifx::prelude::*;
///
/// #[script]
/// struct Door {
///     is_unlocked: bool,
/// }
///
/// #[script]
/// impl Door {
///     fn start(&mut self, cx: &mut Ctx) {
///         self.start_coroutine(cx, self.open(2.0));
///     }
///
///     coroutine!(
///         fn open(&mut self, cx: &mut Ctx, height: f32) {
///             yield wait_until(|| self.is_unlocked);
///             yield wait_seconds(0.5);
///             cx.transform_mut().local_position.y += height;
///         }
///     );
/// }
/// ```
///
/// The script, the context and any sibling, such as `health: &mut Health`, are lent afresh after
/// every yield, so the function that the macro declares takes only the other arguments. Any of them
/// may be left out.
///
/// | Leading parameters | Runs on |
/// | --- | --- |
/// | `&mut self, cx: &mut Ctx` or `door: &mut Door, cx: &mut Ctx` | that script |
/// | `cx: &mut Ctx` | any script |
/// | `world: &mut World`, or none | any script, or the app |
///
/// The closure form is an expression: `coroutine!(move |this, cx| { … })`, where `this` is a
/// `&mut Self` unless it is given another type, or `coroutine!(|cx| { … })`.
///
/// A named coroutine is saved with the game if its variables are [`Capture`](trait@crate::Capture).
/// `#[saved]` before the `fn` has the compiler check that, and `#[transient]` leaves it out.
///
/// `docs/coroutines.md` has the waits, the timing rules, and what a body may contain.
#[macro_export]
macro_rules! coroutine {
    ($($declaration:tt)*) => {
        $crate::__private::lower_coroutine! { $crate; $($declaration)* }
    };
}

/// Lets saves name one instance of a generic coroutine, or of a generic type's.
///
/// It takes a call of the coroutine, of which only the type matters. Other coroutines register
/// themselves.
///
/// ```
/// use ignifx::prelude::*;
///
/// coroutine!(
///     fn later<T: Capture>(value: T) -> T {
///         yield;
///         value
///     }
/// );
///
/// ignifx::register_coroutine!(later(Vec3::ZERO));
/// ```
#[macro_export]
macro_rules! register_coroutine {
    ($call:expr $(,)?) => {
        const _: () = {
            use $crate::__private::coroutine as __ignifx;
            __ignifx::inventory::submit!(__ignifx::ByHand {
                identity: || __ignifx::identity_of(|| $call),
                known: || {
                    let example = $call;
                    let start = __ignifx::start_of(&example).start();
                    __ignifx::CoroutineType::by_hand(example, start)
                },
            });
        };
    };
}
