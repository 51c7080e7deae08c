//! The state of a coroutine, next to the closure that advances it.

use std::any::{Any, TypeId, type_name};
use std::marker::PhantomData;
use std::ops::Range;

use super::cursor::{Cursor, Left, Stage};
use super::description::{Described, Description, Entry, Form};
use super::held::{AnySlots, Facts, Slots};
use super::pending::{AnyWait, Source, Waits};
use super::results::{Reading, Returns};
use super::state::{Frame, State, facts};
use super::{Exit, Guaranteed};
use crate::capture::{Copier, Data, Loader, Saver};
use crate::coroutine::scheduler::{Options, PollState};
use crate::coroutine::waits::{BlockedFrames, Blocker, Suspended};
use crate::coroutine::{Body, Coroutine, WithOptions};
use crate::kernel::save::coroutines::{catalog, obstacles};
use crate::{Ctx, Error, Result};

struct Machine<N, X, K, W, L, F, G, D> {
    state: State<W, L>,
    /// Of no size, unless the coroutine is a closure with captures.
    step: F,
    constants: G,
    types: PhantomData<(N, X, K, D)>,
}

/// Puts the first value of a local in its slot, if that is a constant.
pub trait Constants<L>: Fn(&mut L, usize) + Copy + 'static {}
impl<L, G: Fn(&mut L, usize) + Copy + 'static> Constants<L> for G {}

/// Copies a step closure, if it is that of a function.
trait Duplicate<F>: 'static {
    fn duplicate(step: &F) -> Option<F>;
}

struct OfFunction;
struct OfClosure;

impl<F: Copy> Duplicate<F> for OfFunction {
    #[inline(always)]
    fn duplicate(step: &F) -> Option<F> {
        Some(*step)
    }
}

impl<F> Duplicate<F> for OfClosure {
    fn duplicate(_: &F) -> Option<F> {
        None
    }
}

// The declaration passes this on only if it is `#[saved]`.
impl<N, X, K, W, L, F, G> Guaranteed for Machine<N, X, K, W, L, F, G, OfFunction> {}

/// The slots and the step closure of a coroutine that runs on an `S`, and whose waits are a `W`.
pub struct Parts<S, R, X, W, L, F, G>(L, F, G, PhantomData<(S, R, X, W)>);

/// Gives the step closure its signature. The other bounds come later, since the compiler would try
/// them again at every statement of the body.
#[inline(always)]
pub fn parts<S, R, X: Exit<R>, W, L, F, G>(
    locals: L,
    step: F,
    constants: G,
) -> Parts<S, R, X, W, L, F, G>
where
    F: FnMut(&mut Cursor, &mut Option<W>, &mut L, &mut S, &mut Ctx, &mut PollState) -> X::Returned,
    G: Fn(&mut L, usize),
{
    Parts(locals, step, constants, PhantomData)
}

#[inline]
pub fn machine<N: Described, S, R, X, K, W, L, F, G>(
    _: N,
    _: Returns<R, K>,
    Parts(locals, step, constants, _): Parts<S, R, X, W, L, F, G>,
) -> Coroutine<S, R, impl Body<S, R> + Guaranteed>
where
    X: Exit<R>,
    K: Reading<R>,
    W: Waits,
    L: Slots,
    G: Constants<L>,
    F: FnMut(&mut Cursor, &mut Option<W>, &mut L, &mut S, &mut Ctx, &mut PollState) -> X::Returned,
    F: Copy + 'static,
{
    let state = State::new(locals);
    Coroutine::new(Machine { state, step, constants, types: PhantomData::<(N, X, K, OfFunction)> })
}

#[inline]
pub fn closure_machine<N: Described, S, R, X, K, W, L, F, G>(
    _: N,
    _: Returns<R, K>,
    Parts(locals, step, constants, _): Parts<S, R, X, W, L, F, G>,
) -> Coroutine<S, R, impl Body<S, R>>
where
    X: Exit<R>,
    K: Reading<R>,
    W: Waits,
    L: Slots,
    G: Constants<L>,
    F: FnMut(&mut Cursor, &mut Option<W>, &mut L, &mut S, &mut Ctx, &mut PollState) -> X::Returned
        + 'static,
{
    let state = State::new(locals);
    Coroutine::new(Machine { state, step, constants, types: PhantomData::<(N, X, K, OfClosure)> })
}

/// Makes a `#[transient]` coroutine, which can be started but not yielded.
#[inline]
pub fn transient<C>(coroutine: C) -> WithOptions<C> {
    WithOptions(coroutine, Options { is_transient: true, ..Options::default() })
}

/// Gives a coroutine that failed to compile its type, so that its users raise no more errors.
pub fn stub<S: 'static, R: 'static>() -> Coroutine<S, R> {
    super::stuck()
}

impl<N: Described, S, R, X, K, W, L, F, G, D> Body<S, R> for Machine<N, X, K, W, L, F, G, D>
where
    X: Exit<R>,
    K: Reading<R>,
    W: Waits,
    L: Slots,
    G: Constants<L>,
    F: FnMut(&mut Cursor, &mut Option<W>, &mut L, &mut S, &mut Ctx, &mut PollState) -> X::Returned
        + 'static,
    D: Duplicate<F>,
{
    #[inline(always)]
    fn step(&mut self, script: &mut S, cx: &mut Ctx, poll: &mut PollState) -> Option<R> {
        let state = &mut self.state;
        let mut cursor = state.cursor(N::description());
        loop {
            let State { wait, locals, .. } = state;
            let returned = (self.step)(&mut cursor, wait, locals, script, cx, poll);
            match cursor.left {
                Left::Jumped => cursor = Cursor::new(cursor.arm, Stage::Make),
                Left::Waiting => return None,
                Left::Finished => return X::open(returned),
                Left::MadeWait => cursor = Cursor::new(cursor.arm, Stage::Begin),
                Left::Remade => cursor = state.cursor(N::description()),
                Left::AtCheckpoint => {
                    state.keep_checkpoint(N::description(), cursor.arm);
                    cursor = Cursor::new(cursor.arm, Stage::Poll);
                }
            }
        }
    }

    #[inline]
    fn description(&self) -> &'static Description {
        N::description()
    }

    fn form() -> Option<Form> {
        Some(N::description().form)
    }

    fn can_fail(&self) -> bool {
        K::is_result()
    }

    #[inline]
    fn error(&self, result: &R) -> Option<Error> {
        K::error(result)
    }

    fn frame(&self) -> &dyn Frame {
        self
    }

    fn frame_mut(&mut self) -> &mut dyn Frame {
        self
    }

    #[inline(always)]
    fn copy(&self, copier: &mut Copier) -> Result<Self> {
        let description = N::description();
        let has_name = description.form == Form::Named
            || catalog::is_registered(TypeId::of::<Self>(), TypeId::of::<F>());
        let Some(step) = D::duplicate(&self.step).filter(|_| has_name) else {
            return Err(obstacles::nameless(description, self.state.counter()));
        };
        Ok(Self { state: self.state.copy(description, copier)?, step, ..*self })
    }

    fn copy_boxed(&self, copier: &mut Copier) -> Result<Box<dyn Body<S, R>>> {
        copier.count(size_of::<Self>);
        Ok(Box::new(Body::<S, R>::copy(self, copier)?))
    }

    #[inline]
    fn matches(&self, copy: &dyn Any) -> bool {
        copy.downcast_ref::<Self>()
            .is_some_and(|it| self.state.matches(&it.state, N::description()))
    }

    fn as_any(&self) -> &dyn Any {
        self
    }
}

impl<N: Described, X, K, W: Waits, L: Slots, F: 'static, G: Constants<L>, D> Frame
    for Machine<N, X, K, W, L, F, G, D>
{
    fn identity(&self) -> (TypeId, &'static str) {
        (TypeId::of::<F>(), type_name::<F>())
    }

    fn counter(&self) -> u32 {
        self.state.counter()
    }

    fn slots(&self) -> &dyn AnySlots {
        &self.state.locals
    }

    fn slots_mut(&mut self) -> &mut dyn AnySlots {
        &mut self.state.locals
    }

    fn captures(&self) -> Range<usize> {
        let start = std::ptr::from_ref(&self.step).addr();
        start..start + size_of::<F>()
    }

    fn wait(&self) -> Option<&dyn AnyWait> {
        self.state.current()
    }

    fn wait_facts(&self) -> Vec<Facts> {
        facts::<W>()
    }

    fn load_wait(&mut self, counter: u32, data: &Data, loader: &mut Loader) -> Result {
        let number = counter.checked_sub(1).filter(|&number| number < W::COUNT);
        self.state.wait =
            number.map(|number| W::make(number, Source::Saved(data, loader))).transpose()?;
        Ok(())
    }

    fn entry(&self) -> Entry {
        self.state.entry()
    }

    fn enter(&mut self, counter: u32, entry: Entry) {
        self.state.enter(N::description(), counter, entry);
    }

    fn checkpoint(&self) -> Option<(u32, &dyn AnySlots)> {
        self.state.checkpoint()
    }

    fn keep_as_checkpoint(&mut self, counter: u32) {
        self.state.keep_checkpoint(N::description(), counter);
    }

    fn make_initial(&mut self, local: usize) {
        (self.constants)(&mut self.state.locals, local);
    }

    fn save_initial(&self, local: usize, saver: &mut Saver) -> Option<Data> {
        let mut blank = L::empty();
        (self.constants)(&mut blank, local);
        saver.__unpacked(&mut |saver| blank.slot(local).pack(saver)).ok()
    }
}

impl<
    N: Described,
    X: 'static,
    K: 'static,
    W: Waits,
    L: Slots,
    F: 'static,
    G: Constants<L>,
    D: 'static,
> Suspended for Machine<N, X, K, W, L, F, G, D>
{
    fn each_inner(&self, visit: &mut dyn FnMut(&dyn Suspended)) {
        self.state.current().into_iter().for_each(|it| visit(it.wait()));
    }

    fn each_inner_mut(&mut self, visit: &mut dyn FnMut(&mut dyn Suspended)) {
        self.state.wait.iter_mut().for_each(|it| visit(it.current_mut().wait_mut()));
    }

    fn blocker<'a>(&'a self, frames: &mut BlockedFrames<'a>) -> Option<Blocker> {
        let blocker = self.state.current()?.wait().blocker(frames)?;
        frames.add(self, &blocker);
        Some(blocker)
    }

    fn is_at_last_wait(&self) -> bool {
        N::description().stops[self.state.counter() as usize].is_last
            && self.state.current().is_some_and(|pending| pending.wait().is_at_last_wait())
    }

    fn needs_restore() -> bool {
        facts::<W>().iter().any(|wait| wait.needs_restore)
    }
}
