//! The state of a coroutine, next to the closure that advances it.

use std::any::{TypeId, type_name};
use std::marker::PhantomData;
use std::ops::Range;

use super::description::{Described, Description, Form};
use super::held::{AnySlot, Facts, Slots, Walk};
use super::pending::{AnyWait, Source, Waits};
use super::results::{Reading, Returns};
use super::yields::{Holder, Yield};
use super::{Exit, Guaranteed};
use crate::capture::{Data, Loader};
use crate::coroutine::scheduler::{Options, PollState};
use crate::coroutine::waits::{Awaitable, BlockedFrames, Blocker, Examined, PollCtx, Suspended};
use crate::coroutine::{Body, Coroutine, WithOptions};
use crate::kernel::save::coroutines::{catalog, obstacles};
use crate::{Ctx, Error, Result, World};

/// All that a suspended coroutine is. The fields are in the order that a cancel drops them.
struct State<W, L> {
    /// There is none before the start.
    wait: Option<W>,
    locals: L,
}

impl<W: Waits, L> State<W, L> {
    /// 0 before the start, and n at the nth yield.
    #[inline(always)]
    fn counter(&self) -> u32 {
        self.wait.as_ref().map_or(0, |wait| wait.number() + 1)
    }

    fn current(&self) -> Option<&dyn AnyWait> {
        self.wait.as_ref().map(W::current)
    }
}

/// Those of each yield's wait.
fn facts<W: Waits>() -> Vec<Facts> {
    let mut all = Vec::with_capacity(W::COUNT as usize);
    W::list_facts(&mut all);
    all
}

/// The state of a coroutine with its types erased, for saving and loading.
pub trait Frame {
    /// The type of the step closure, which is another for each instance of a generic coroutine.
    fn identity(&self) -> (TypeId, &'static str);
    fn counter(&self) -> u32;
    /// The locals in order of declaration, and then the first values of the arguments.
    fn slots(&self) -> Vec<&dyn AnySlot>;
    fn slots_mut(&mut self) -> Vec<&mut dyn AnySlot>;
    /// The addresses of what the step closure has captured.
    fn captures(&self) -> Range<usize>;
    fn wait(&self) -> Option<&dyn AnyWait>;
    fn wait_facts(&self) -> Vec<Facts>;
    /// Puts the coroutine at a yield.
    fn load_wait(&mut self, counter: u32, data: &Data, loader: &mut Loader) -> Result;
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

    /// Leaves an arm that could not be lent a sibling. One that has not begun waits for whoever
    /// started it to give the sibling back.
    #[cold]
    pub fn lacks_sibling(&mut self, error: Error, poll: &mut PollState) {
        self.left = Left::Waiting;
        if self.arm == 0 && error.code() == crate::Code::BUSY {
            poll.ask_at_update();
        } else {
            poll.fail(error);
        }
    }
}

impl<Path, W> Yield<Path, W> {
    /// Asks the wait that the arm starts with, and drops it if it is over.
    #[inline(always)]
    pub fn advance<H, T: Holder<Path, W> + ?Sized>(
        &self,
        (cursor, waits, poll): (&mut Cursor, &mut T, &mut PollState),
        examined: Examined,
        host: &mut H,
        cx: &mut Ctx,
        mut conditions: impl FnMut(u32, &mut H, &mut Ctx) -> bool,
    ) -> Option<W::Output>
    where
        W: Awaitable<H>,
    {
        let Some(wait) = waits.get() else { super::stuck() };
        let (begins, conditions) = (cursor.begins, &mut conditions);
        let result = wait.advance(&mut PollCtx { begins, host, cx, state: poll, conditions });
        if W::IS_GROUP && !poll.member_errors.is_empty() {
            report_ignored_errors(examined, cx, poll);
        }
        if result.is_some() {
            poll.note_resumed();
            waits.clear();
        } else {
            cursor.left = Left::Waiting;
        }
        result
    }
}

#[cold]
fn report_ignored_errors(examined: Examined, world: &mut World, poll: &mut PollState) {
    let errors = std::mem::take(&mut poll.member_errors).into_iter();
    errors.filter(|error| !error.is_among(examined)).for_each(|error| error.report(world));
}

struct Machine<N, X, K, W, L, F, D> {
    state: State<W, L>,
    /// Of no size, unless the coroutine is a closure with captures.
    step: F,
    types: PhantomData<(N, X, K, D)>,
}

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
impl<N, X, K, W, L, F> Guaranteed for Machine<N, X, K, W, L, F, OfFunction> {}

/// The slots and the step closure of a coroutine that runs on an `S`, and whose waits are a `W`.
pub struct Parts<S, R, X, W, L, F>(L, F, PhantomData<(S, R, X, W)>);

/// Gives the step closure its signature. The other bounds come later, since the compiler would try
/// them again at every statement of the body.
#[inline(always)]
pub fn parts<S, R, X: Exit<R>, W, L, F>(locals: L, step: F) -> Parts<S, R, X, W, L, F>
where
    F: FnMut(&mut Cursor, &mut Option<W>, &mut L, &mut S, &mut Ctx, &mut PollState) -> X::Returned,
{
    Parts(locals, step, PhantomData)
}

#[inline]
pub fn machine<N: Described, S, R, X, K, W, L, F>(
    _: N,
    _: Returns<R, K>,
    Parts(locals, step, _): Parts<S, R, X, W, L, F>,
) -> Coroutine<S, R, impl Body<S, R> + Guaranteed>
where
    X: Exit<R>,
    K: Reading<R>,
    W: Waits,
    L: Slots,
    F: FnMut(&mut Cursor, &mut Option<W>, &mut L, &mut S, &mut Ctx, &mut PollState) -> X::Returned,
    F: Copy + 'static,
{
    let state = State { wait: None, locals };
    Coroutine::new(Machine { state, step, types: PhantomData::<(N, X, K, OfFunction)> })
}

#[inline]
pub fn closure_machine<N: Described, S, R, X, K, W, L, F>(
    _: N,
    _: Returns<R, K>,
    Parts(locals, step, _): Parts<S, R, X, W, L, F>,
) -> Coroutine<S, R, impl Body<S, R>>
where
    X: Exit<R>,
    K: Reading<R>,
    W: Waits,
    L: Slots,
    F: FnMut(&mut Cursor, &mut Option<W>, &mut L, &mut S, &mut Ctx, &mut PollState) -> X::Returned
        + 'static,
{
    let state = State { wait: None, locals };
    Coroutine::new(Machine { state, step, types: PhantomData::<(N, X, K, OfClosure)> })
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

impl<N: Described, S, R, X, K, W, L, F, D> Body<S, R> for Machine<N, X, K, W, L, F, D>
where
    X: Exit<R>,
    K: Reading<R>,
    W: Waits,
    L: Slots,
    F: FnMut(&mut Cursor, &mut Option<W>, &mut L, &mut S, &mut Ctx, &mut PollState) -> X::Returned
        + 'static,
    D: Duplicate<F>,
{
    #[inline]
    fn step(&mut self, script: &mut S, cx: &mut Ctx, poll: &mut PollState) -> Option<R> {
        let mut cursor = Cursor { arm: self.state.counter(), begins: false, left: Left::Finished };
        let State { wait, locals } = &mut self.state;
        loop {
            let returned = (self.step)(&mut cursor, wait, locals, script, cx, poll);
            match cursor.left {
                Left::Jumped => (cursor.begins, cursor.left) = (true, Left::Finished),
                Left::Waiting => return None,
                Left::Finished => return X::open(returned),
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
    fn copy(&self) -> Result<Self> {
        let (description, State { wait, locals }) = (N::description(), &self.state);
        let counter = self.state.counter();
        let has_name = description.form == Form::Named
            || catalog::is_registered(TypeId::of::<Self>(), TypeId::of::<F>());
        let Some(step) = D::duplicate(&self.step).filter(|_| has_name) else {
            return Err(obstacles::nameless(description, counter));
        };
        let left = description.locals.len() + description.arguments;
        let locals = locals.copy(&mut Walk { description, counter, left })?;
        let wait = (wait.as_ref().map(W::copy).transpose())
            .map_err(|error| obstacles::within_wait(description, counter, &facts::<W>(), error))?;
        Ok(Self { state: State { wait, locals }, step, types: PhantomData })
    }

    fn copy_boxed(&self) -> Result<Box<dyn Body<S, R>>> {
        Ok(Box::new(Body::<S, R>::copy(self)?))
    }
}

impl<N, X, K, W: Waits, L: Slots, F: 'static, D> Frame for Machine<N, X, K, W, L, F, D> {
    fn identity(&self) -> (TypeId, &'static str) {
        (TypeId::of::<F>(), type_name::<F>())
    }

    fn counter(&self) -> u32 {
        self.state.counter()
    }

    fn slots(&self) -> Vec<&dyn AnySlot> {
        let mut all = Vec::new();
        self.state.locals.list(&mut all);
        all.reverse();
        all
    }

    fn slots_mut(&mut self) -> Vec<&mut dyn AnySlot> {
        let mut all = Vec::new();
        self.state.locals.list_mut(&mut all);
        all.reverse();
        all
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
}

impl<N: Described, X: 'static, K: 'static, W: Waits, L: Slots, F: 'static, D: 'static> Suspended
    for Machine<N, X, K, W, L, F, D>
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
