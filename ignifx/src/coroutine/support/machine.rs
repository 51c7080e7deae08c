//! The state of a coroutine, next to the closure that advances it.

use std::marker::PhantomData;

use super::Exit;
use crate::coroutine::scheduler::Turn;
use crate::coroutine::waits::{Awaitable, Suspended};
use crate::coroutine::{Body, Coroutine, Site};
use crate::{Ctx, World};

/// The counter of a coroutine that has ended.
const FINISHED: u32 = u32::MAX;

/// What is known of a coroutine's source.
pub struct Description {
    pub name: &'static str,
    pub file: &'static str,
    /// The line of each yield.
    pub yields: &'static [u32],
    /// The name of each local that has a slot, in order of declaration.
    pub locals: &'static [&'static str],
}

/// All that a suspended coroutine is. The fields are in the order that a cancel drops them.
struct Frame<W, L> {
    /// 0 before the start, and n at the nth yield.
    counter: u32,
    /// An enum with the current wait, with one variant for each yield.
    wait: W,
    /// A tuple with an `Option` for each local, the last declared first.
    locals: L,
}

/// The enum of a frame that holds the current wait.
pub trait Waits: 'static {
    fn current(&self) -> Option<&dyn Suspended>;
    fn current_mut(&mut self) -> Option<&mut dyn Suspended>;
}

/// Tells the step closure which arm to run, and learns how that was left.
pub struct Cursor {
    arm: u32,
    /// Whether the arm was jumped to, so that its wait is still to begin.
    begins: bool,
    left: Left,
}

#[derive(PartialEq)]
enum Left {
    /// By `return`, written or hidden.
    Finished,
    Jumped,
    Waiting,
}

impl Cursor {
    #[inline(always)]
    pub fn arm(&self) -> u32 {
        self.arm
    }

    #[inline(always)]
    pub fn jump(&mut self, arm: u32) {
        (self.arm, self.left) = (arm, Left::Jumped);
    }

    /// Asks the wait that the arm starts with.
    #[inline(always)]
    pub fn advance<H, W: Awaitable<H>>(
        &mut self,
        wait: &mut W,
        host: &mut H,
        cx: &mut Ctx,
        turn: &mut Turn,
        mut conditions: impl FnMut(u32, &mut H, &mut Ctx) -> bool,
    ) -> Option<W::Output> {
        let result = wait.advance(self.begins, host, cx, turn, &mut conditions);
        match result {
            Some(_) => turn.note_resumed(),
            None => self.left = Left::Waiting,
        }
        result
    }
}

struct Machine<X, W, L, F> {
    description: &'static Description,
    frame: Frame<W, L>,
    /// Of no size, unless the coroutine is a closure with captures.
    step: F,
    exit: PhantomData<X>,
}

#[inline]
pub fn machine<S, R, X, W, L, F>(
    description: &'static Description,
    wait: W,
    locals: L,
    step: F,
) -> Coroutine<S, R, impl Body<S, R>>
where
    X: Exit<R>,
    W: Waits,
    L: 'static,
    F: FnMut(&mut Cursor, &mut W, &mut L, &mut S, &mut Ctx, &mut Turn) -> X::Returned + 'static,
{
    let frame = Frame { counter: 0, wait, locals };
    Coroutine::new(Machine { description, frame, step, exit: PhantomData::<X> })
}

/// Gives a coroutine that failed to compile its type, so that its users raise no more errors.
pub fn stub<S: 'static, R: 'static>() -> Coroutine<S, R> {
    super::stuck()
}

impl<S, R, X, W, L, F> Body<S, R> for Machine<X, W, L, F>
where
    X: Exit<R>,
    W: Waits,
    L: 'static,
    F: FnMut(&mut Cursor, &mut W, &mut L, &mut S, &mut Ctx, &mut Turn) -> X::Returned + 'static,
{
    #[inline]
    fn step(&mut self, script: &mut S, cx: &mut Ctx, turn: &mut Turn) -> Option<R> {
        let Frame { counter, wait, locals } = &mut self.frame;
        let mut cursor = Cursor { arm: *counter, begins: false, left: Left::Finished };
        loop {
            let returned = (self.step)(&mut cursor, wait, locals, script, cx, turn);
            match cursor.left {
                Left::Jumped => (cursor.begins, cursor.left) = (true, Left::Finished),
                Left::Waiting => {
                    *counter = cursor.arm;
                    return None;
                }
                Left::Finished => {
                    *counter = FINISHED;
                    return X::open(returned);
                }
            }
        }
    }

    fn site(&self) -> Site {
        let Description { name, file, yields, .. } = *self.description;
        let line = (self.frame.counter as usize).checked_sub(1).and_then(|index| yields.get(index));
        Site { name, file, line: line.copied() }
    }
}

impl<X: 'static, W: Waits, L: 'static, F: 'static> Suspended for Machine<X, W, L, F> {
    fn cancel(&mut self, world: &mut World) {
        if let Some(wait) = self.frame.wait.current_mut() {
            wait.cancel(world);
        }
    }

    fn trace(&self, sites: &mut Vec<Site>) {
        if let Some(wait) = self.frame.wait.current() {
            wait.trace(sites);
        }
    }
}
