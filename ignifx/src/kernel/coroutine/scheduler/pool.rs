//! The bodies of the running coroutines of one declaration, in pages that never move.

use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::rc::Rc;

use elsa::FrozenVec;

use super::pass::Run;
use super::poll::{PollFlags, PollState};
use crate::capture::{Copier, Items};
use crate::coroutine::support::{Description, Form, Frame};
use crate::coroutine::waits::{BlockedFrames, Blocker, Suspended};
use crate::coroutine::{Body, CoroutineHandle, Host, Site};
use crate::kernel::error::panics::{Contained, drop_contained, drop_each};
use crate::kernel::handle::{ComponentId, Handle};
use crate::kernel::save::coroutines::obstacles;
use crate::kernel::save::sharing::Plain;
use crate::kernel::world::BlockedHolder;
use crate::{Ctx, Error, Outcome, Result, World};

/// A copy of what the resume loop checks, kept beside the body to save a look-up in the table.
#[derive(Clone, PartialEq)]
pub(super) struct Label {
    /// The coroutine's serial, or else `FROZEN` or `ENDED`. One comparison so checks all three.
    pub(super) runnable_serial: Cell<u64>,
    /// Its script. It dangles if there is none.
    script: Cell<Handle>,
}

impl Label {
    pub(super) const FROZEN: u64 = u64::MAX;
    pub(super) const ENDED: u64 = 0;

    pub(super) fn script(&self) -> Option<ComponentId> {
        Some(self.script.get()).filter(|&script| script != Handle::DANGLING).map(ComponentId)
    }

    pub(super) fn set_script(&self, script: Option<ComponentId>) {
        self.script.set(script.map_or(Handle::DANGLING, |script| script.0));
    }
}

/// A [`Bodies`] with its types erased.
pub(super) trait Pool: Any {
    fn label(&self, row: u32) -> Option<&Label>;

    /// Whether the body is on the call stack.
    fn is_running(&self, row: u32) -> bool;

    fn description(&self) -> &'static Description;

    /// Where the body waits, unless it is running. Its sub-coroutines are added to `inner`.
    fn site(&self, row: u32, inner: &mut Vec<Site>) -> Option<Site>;

    /// What the body waits for, unless it is running. It fills in `blocked` if that is given.
    fn blocker(&self, row: u32, blocked: Option<&mut Vec<BlockedHolder>>) -> Option<Blocker>;

    /// Resumes `handles` for as long as they are in consecutive rows, on consecutive
    /// scripts, and want nothing but the same pass again.
    fn resume(&self, world: &mut World, handles: &[CoroutineHandle], run: &mut Run);

    /// Frees the row of one that has ended, cancels its wait, and drops it.
    fn dispose(&self, row: u32, world: &mut World);

    /// As [`dispose`](Self::dispose), for one whose wait has not begun in this world.
    fn discard(&self, row: u32);

    /// Another pool of this type.
    fn empty(&self) -> Rc<dyn Pool>;

    /// Moves a body that is not running to such a pool, and gives its row there.
    fn move_to(&self, row: u32, other: &dyn Pool) -> Option<u32>;

    /// A pool with a copy of each body in the same row. `leave_out` is told of the rows that stay
    /// empty instead, with the reason unless the coroutine is transient.
    fn copy(&self, leave_out: &mut dyn FnMut(u32, Option<Error>)) -> Rc<dyn Pool>;

    /// As `copy`, for a frame of the history or from one. Whatever has a reason fails it.
    fn share(&self, leave_out: &mut dyn FnMut(u32), copier: &mut Copier) -> Result<Rc<dyn Pool>>;

    /// Fails if the body is running.
    fn with_frame(&self, row: u32, visit: &mut VisitFrame) -> Result;

    /// The type that these coroutines are written for.
    fn host(&self) -> TypeId;

    /// Whether these coroutines can run on that script, or with none on the app.
    fn runs_on(&self, world: &World, script: Option<ComponentId>) -> bool;

    /// See [`Suspended::needs_restore`].
    fn needs_restore(&self) -> bool;

    /// Tells the wait of the body in `row` that it is restored.
    fn restored(&self, row: u32, world: &mut World, coroutine: CoroutineHandle);
}

type VisitFrame<'a> = dyn FnMut(&'static Description, &dyn Frame) -> Result + 'a;

pub(super) struct Row<B> {
    label: Label,
    body: RefCell<Option<B>>,
}

impl<B> Row<B> {
    fn vacant() -> Self {
        let (runnable_serial, script) = (Cell::new(Label::ENDED), Cell::new(Handle::DANGLING));
        Self { label: Label { runnable_serial, script }, body: RefCell::new(None) }
    }
}

pub(super) struct Bodies<S, R, B> {
    description: &'static Description,
    pages: FrozenVec<Box<[Row<B>]>>,
    len: Cell<u32>,
    free: RefCell<Vec<u32>>,
    signature: PhantomData<fn(&mut S) -> R>,
}

impl<S, R, B> Drop for Bodies<S, R, B> {
    fn drop(&mut self) {
        let rows = self.pages.as_mut().iter_mut().flat_map(|page| page.iter_mut());
        drop_each(rows.filter_map(|row| row.body.get_mut().take()));
    }
}

impl<S: Host, R: Outcome + 'static, B: Body<S, R>> Bodies<S, R, B> {
    /// A power of two that makes a page about 16 KiB.
    const PAGE: u32 = (16_384 / size_of::<Row<B>>() as u32).next_power_of_two();

    pub(super) fn new(description: &'static Description) -> Self {
        let (pages, len, free) = Default::default();
        Self { description, pages, len, free, signature: PhantomData }
    }

    /// The rows from `row` to the end of its page.
    #[inline]
    fn rows_from(&self, row: u32) -> &[Row<B>] {
        let page = self.pages.get((row / Self::PAGE) as usize);
        page.and_then(|page| page.get((row % Self::PAGE) as usize..)).unwrap_or_default()
    }

    fn row(&self, row: u32) -> Option<&Row<B>> {
        self.rows_from(row).first()
    }

    /// Makes a page of `rows` and vacant ones.
    fn page(mut rows: Vec<Row<B>>) -> Box<[Row<B>]> {
        rows.resize_with(Self::PAGE as usize, Row::vacant);
        rows.into()
    }

    /// Whether it is transient, or its script is destroyed and it waits for the flush.
    #[inline(always)]
    fn is_left_out(label: &Label, body: &B) -> bool {
        label.runnable_serial.get() == Label::ENDED || body.description().form == Form::Transient
    }

    /// Fills a vacant row. The error has the reason, unless the body is to be left out quietly.
    #[inline(always)]
    fn copy_row(row: &Row<B>, copy: &mut Row<B>, copier: &mut Copier) -> Result<(), Option<Error>> {
        match &*row.body.try_borrow().map_err(|_| obstacles::running())? {
            None => {}
            Some(body) if Self::is_left_out(&row.label, body) => return Err(None),
            Some(body) => *copy.body.get_mut() = Some(body.copy(copier)?),
        }
        copy.label = row.label.clone();
        Ok(())
    }

    /// Gives the body a row, whose label is still to be written.
    pub(super) fn put(&self, body: B) -> u32 {
        let free = self.free.borrow_mut().pop();
        let index = free.unwrap_or_else(|| self.len.replace(self.len.get() + 1));
        let row =
            self.row(index).unwrap_or_else(|| &self.pages.push_get(Self::page(Vec::new()))[0]);
        row.body.replace(Some(body));
        index
    }

    /// Takes out the body of one that has ended, and frees its row.
    fn take(&self, index: u32) -> Option<B> {
        let row = self.row(index).filter(|row| row.label.runnable_serial.get() == Label::ENDED)?;
        row.body.take().inspect(|_| self.free.borrow_mut().push(index))
    }

    /// Runs one body until it has to wait.
    pub(super) fn resume_one(&self, row: u32, host: &mut S, cx: &mut Ctx, poll: &mut PollState) {
        if let Some(row) = self.row(row)
            && let Some(body) = &mut *row.body.borrow_mut()
        {
            Self::step(body, host, cx, poll);
        }
    }

    #[inline(always)]
    fn step(body: &mut B, host: &mut S, cx: &mut Ctx, poll: &mut PollState) {
        if let Some(output) = body.step(host, cx, poll) {
            poll.flags |= PollFlags::ENDED | PollFlags::RESUMED;
            if let Err(error) = output.into_result() {
                poll.fail(error);
            }
        }
    }
}

impl<S: Host, R: Outcome + 'static, B: Body<S, R>> Pool for Bodies<S, R, B> {
    fn label(&self, row: u32) -> Option<&Label> {
        self.row(row).map(|row| &row.label)
    }

    fn is_running(&self, row: u32) -> bool {
        self.row(row).is_some_and(|row| row.body.try_borrow().is_err())
    }

    fn description(&self) -> &'static Description {
        self.description
    }

    fn site(&self, row: u32, inner: &mut Vec<Site>) -> Option<Site> {
        let body = self.row(row)?.body.try_borrow().ok()?;
        Suspended::trace(body.as_ref()?, inner);
        Some(body.as_ref()?.site())
    }

    fn blocker(&self, row: u32, blocked: Option<&mut Vec<BlockedHolder>>) -> Option<Blocker> {
        let body = self.row(row)?.body.try_borrow().ok()?;
        let mut frames = BlockedFrames::default();
        let blocker = body.as_ref()?.blocker(&mut frames)?;
        if let Some(blocked) = blocked {
            *blocked = frames.into_holders();
        }
        Some(blocker)
    }

    fn resume(&self, world: &mut World, handles: &[CoroutineHandle], run: &mut Run) {
        let rows = self.rows_from(run.row);
        let (handles, mut taken) = (&handles[..handles.len().min(rows.len())], 0);
        let stays = run.point.repeat_flag();
        // With a destructor to run on a panic, it would be kept in memory rather than in registers.
        // It owns nothing unless the coroutine has already failed, so little can leak.
        let mut poll = ManuallyDrop::new(PollState::at(run.point));
        let mut needs_follow_up = false;
        S::lend_each(
            world,
            run.script,
            #[inline(always)]
            |host, cx, loan| {
                let Some(&handle) = handles.get(taken) else { return false };
                let row = &rows[taken];
                let Label { runnable_serial, script } = &row.label;
                if runnable_serial.get() != handle.serial || script.get().index != loan.slot() {
                    return false;
                }
                let Ok(mut body) = row.body.try_borrow_mut() else { return false };
                let Some(body) = &mut *body else { return false };
                taken += 1;
                cx.coroutines.current = handle;
                poll.flags = PollFlags::empty();
                Self::step(body, host, cx, &mut poll);
                if !poll.flags.contains(PollFlags::RESUMED) {
                    run.idle += 1;
                }
                if poll.flags - PollFlags::RESUMED != stays
                    || loan.has_queued_calls()
                    || (cx.coroutines.must_end_run | cx.time().is_paused())
                {
                    std::hint::cold_path();
                    needs_follow_up = true;
                    return false;
                }
                true
            },
        );
        run.taken = taken;
        run.follow_up = needs_follow_up.then_some(ManuallyDrop::into_inner(poll));
    }

    fn dispose(&self, row: u32, world: &mut World) {
        if let Some(mut body) = self.take(row).map(Contained::new) {
            body.cancel(world);
        }
    }

    fn discard(&self, row: u32) {
        drop_contained(self.take(row));
    }

    fn empty(&self) -> Rc<dyn Pool> {
        Rc::new(Self::new(self.description))
    }

    fn move_to(&self, row: u32, other: &dyn Pool) -> Option<u32> {
        Some((other as &dyn Any).downcast_ref::<Self>()?.put(self.row(row)?.body.take()?))
    }

    fn copy(&self, leave_out: &mut dyn FnMut(u32, Option<Error>)) -> Rc<dyn Pool> {
        let (len, mut free) = (self.len.get(), self.free.borrow().clone());
        let mut pages = Vec::with_capacity(self.pages.len());
        for first in (0..len).step_by(Self::PAGE as usize) {
            let mut rows = Vec::with_capacity(Self::PAGE as usize);
            for (row, index) in self.rows_from(first).iter().zip(first..len) {
                // Filled in place: a row that is put together first and then moved is much slower.
                if let Err(reason) =
                    Self::copy_row(row, rows.push_mut(Row::vacant()), &mut Copier::whole())
                {
                    std::hint::cold_path();
                    free.push(index);
                    leave_out(index, reason);
                }
            }
            pages.push(Self::page(rows));
        }
        let (pages, len, free) = (pages.into(), len.into(), free.into());
        Rc::new(Self { pages, len, free, ..*self })
    }

    fn share(&self, leave_out: &mut dyn FnMut(u32), copier: &mut Copier) -> Result<Rc<dyn Pool>> {
        let (mut free, mut rows) = (self.free.borrow().clone(), Vec::new());
        if copier.is_sharing() {
            rows.extend(self.pages.iter().flatten().take(self.len.get() as usize));
        }
        for (row, index) in rows.iter().zip(0..) {
            if matches!(row.body.try_borrow().as_deref(), Ok(Some(it)) if Self::is_left_out(&row.label, it))
            {
                free.push(index);
                leave_out(index);
            }
        }
        copier.count(size_of::<Self>);
        copier.list::<Plain<_>>(&mut free)?;
        let mut copies = copier.pages::<Self>(rows.iter().copied())?.into_iter();
        let pages = (0..copies.len().div_ceil(Self::PAGE as usize))
            .map(|_| Self::page(copies.by_ref().take(Self::PAGE as usize).collect()));
        let (pages, len, free) = (Vec::from_iter(pages).into(), self.len.clone(), free.into());
        Ok(Rc::new(Self { pages, len, free, ..*self }))
    }

    fn with_frame(&self, row: u32, visit: &mut VisitFrame) -> Result {
        let body = self.row(row).and_then(|row| row.body.try_borrow().ok());
        let body = body.as_deref().and_then(Option::as_ref).ok_or_else(obstacles::running)?;
        visit(body.description(), body.frame())
    }

    fn host(&self) -> TypeId {
        TypeId::of::<S>()
    }

    fn runs_on(&self, world: &World, script: Option<ComponentId>) -> bool {
        S::can_run_on(world, script)
    }

    fn needs_restore(&self) -> bool {
        B::needs_restore()
    }

    fn restored(&self, row: u32, world: &mut World, coroutine: CoroutineHandle) {
        if let Some(row) = self.row(row)
            && let Ok(Some(body)) = row.body.try_borrow_mut().as_deref_mut()
        {
            body.restored(world, coroutine);
        }
    }
}

impl<S: Host, R: Outcome + 'static, B: Body<S, R>> Items for Bodies<S, R, B> {
    type Ref<'a> = &'a Row<B>;
    type Owned = Row<B>;

    #[inline]
    fn borrow(row: &Row<B>) -> &Row<B> {
        row
    }

    #[inline]
    fn copy(row: &Row<B>, copier: &mut Copier) -> Result<Row<B>> {
        let mut copy = Row::vacant();
        Self::copy_row(row, &mut copy, copier).err().flatten().map_or(Ok(copy), Err)
    }

    #[inline]
    fn matches(row: &Row<B>, copy: &Row<B>) -> bool {
        let Ok(body) = row.body.try_borrow() else { return false };
        match (body.as_ref().filter(|it| !Self::is_left_out(&row.label, it)), &*copy.body.borrow())
        {
            (Some(body), Some(earlier)) => row.label == copy.label && body.matches(earlier),
            (body, earlier) => body.is_none() && earlier.is_none(),
        }
    }
}
