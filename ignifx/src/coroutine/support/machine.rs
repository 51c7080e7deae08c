//! The state of a coroutine, next to the closure that advances it.

use std::marker::PhantomData;

use super::Exit;
use crate::coroutine::scheduler::Turn;
use crate::coroutine::waits::Suspended;
use crate::coroutine::{Body, Coroutine, Site};
use crate::{Ctx, World};

/// The counter of a coroutine that is running or has ended.
pub const FINISHED: u32 = u32::MAX;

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
pub struct Frame<W, L> {
    /// 0 before the start, and n at the nth yield.
    pub counter: u32,
    /// An enum with the current wait, with one variant for each yield.
    pub wait: W,
    /// A tuple with an `Option` for each local, the last declared first.
    pub locals: L,
}

/// The enum in [`Frame::wait`].
pub trait Waits: 'static {
    fn current(&self) -> Option<&dyn Suspended>;
    fn current_mut(&mut self) -> Option<&mut dyn Suspended>;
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
    F: FnMut(&mut Frame<W, L>, &mut S, &mut Ctx, &mut Turn) -> X::Returned + 'static,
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
    F: FnMut(&mut Frame<W, L>, &mut S, &mut Ctx, &mut Turn) -> X::Returned + 'static,
{
    #[inline]
    fn step(&mut self, script: &mut S, cx: &mut Ctx, turn: &mut Turn) -> Option<R> {
        let returned = (self.step)(&mut self.frame, script, cx, turn);
        if self.frame.counter == FINISHED { X::open(returned) } else { None }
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
