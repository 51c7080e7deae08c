//! All that a suspended coroutine is.

use std::any::TypeId;
use std::ops::Range;

use super::cursor::{Cursor, Stage};
use super::description::{Description, Entry, Remake};
use super::held::{AnySlots, Facts, Slots, Walk};
use super::pending::{AnyWait, Waits};
use crate::Result;
use crate::capture::{Copier, Data, Loader, Saver};
use crate::kernel::save::coroutines::obstacles;

/// The fields are in the order that a cancel drops them.
pub(super) struct State<W, L> {
    /// There is none before the start.
    pub wait: Option<W>,
    pub locals: L,
    extra: Option<Box<Extra<L>>>,
}

/// What few coroutines have.
struct Extra<L> {
    /// The yield that a load has put it at, until the locals and the wait are all there.
    entering: Option<(u32, Entry)>,
    /// The last checkpoint that it passed, and its locals as they were then.
    checkpoint: Option<(u32, L)>,
}

/// The state of a coroutine with its types erased, for saving and loading.
pub trait Frame {
    /// The type of the step closure, which is another for each instance of a generic coroutine.
    fn identity(&self) -> (TypeId, &'static str);
    fn counter(&self) -> u32;
    fn slots(&self) -> &dyn AnySlots;
    fn slots_mut(&mut self) -> &mut dyn AnySlots;
    /// The addresses of what the step closure has captured.
    fn captures(&self) -> Range<usize>;
    fn wait(&self) -> Option<&dyn AnyWait>;
    fn wait_facts(&self) -> Vec<Facts>;
    fn load_wait(&mut self, counter: u32, data: &Data, loader: &mut Loader) -> Result;
    /// How it will take up its yield.
    fn entry(&self) -> Entry;
    /// Puts it at a yield, once its slots and any wait are loaded, or for 0 at its start.
    fn enter(&mut self, counter: u32, entry: Entry);
    fn checkpoint(&self) -> Option<(u32, &dyn AnySlots)>;
    /// Takes what its slots have now for their values at a checkpoint.
    fn keep_as_checkpoint(&mut self, counter: u32);
    /// Gives a local its first value, if that is a constant.
    fn make_initial(&mut self, local: usize);
    fn save_initial(&self, local: usize, saver: &mut Saver) -> Option<Data>;
}

/// Those of each yield's wait.
pub(super) fn facts<W: Waits>() -> Vec<Facts> {
    let mut all = Vec::with_capacity(W::COUNT as usize);
    W::list_facts(&mut all);
    all
}

impl<W: Waits, L: Slots> State<W, L> {
    #[inline(always)]
    pub fn new(locals: L) -> Self {
        Self { wait: None, locals, extra: None }
    }

    #[inline(always)]
    fn entering(&self) -> Option<(u32, Entry)> {
        self.extra.as_ref()?.entering
    }

    fn extra(&mut self) -> &mut Extra<L> {
        self.extra.get_or_insert_with(|| Box::new(Extra { entering: None, checkpoint: None }))
    }

    /// 0 before the start, and n at the nth yield.
    #[inline(always)]
    pub fn counter(&self) -> u32 {
        match &self.wait {
            Some(wait) => wait.number() + 1,
            None => self.entering().map_or(0, |(counter, _)| counter),
        }
    }

    pub fn current(&self) -> Option<&dyn AnyWait> {
        self.wait.as_ref().map(W::current)
    }

    pub fn entry(&self) -> Entry {
        self.entering().map_or(Entry::Continue, |(_, entry)| entry)
    }

    pub fn enter(&mut self, description: &Description, counter: u32, entry: Entry) {
        if counter == 0 {
            self.extra = None;
        } else if entry != Entry::Continue || self.remaking_arm(description, counter).is_some() {
            self.extra().entering = Some((counter, entry));
        }
    }

    /// The arm that makes the first local which is needed at a yield, and is not there.
    fn remaking_arm(&self, description: &Description, counter: u32) -> Option<u32> {
        let stop = &description.stops[counter as usize];
        stop.in_scope().find_map(|local| match description.locals[local].remake {
            Remake::Arm(arm, _) if stop.uses(local) && self.locals.slot(local).is_empty() => {
                Some(arm)
            }
            _ => None,
        })
    }

    /// Where the next step starts.
    #[inline(always)]
    pub fn cursor(&mut self, description: &Description) -> Cursor {
        match self.entering() {
            None => Cursor::new(self.wait.as_ref().map_or(0, |it| it.number() + 1), Stage::Poll),
            Some((counter, entry)) => self.cursor_after_load(description, counter, entry),
        }
    }

    #[cold]
    fn cursor_after_load(
        &mut self,
        description: &Description,
        counter: u32,
        entry: Entry,
    ) -> Cursor {
        if let Some(arm) = self.remaking_arm(description, counter) {
            return Cursor::new(arm, Stage::Poll);
        }
        if let (Entry::Begin, None, Remake::Arm(arm, _)) =
            (entry, &self.wait, description.stops[counter as usize].wait)
        {
            return Cursor::new(arm, Stage::Poll);
        }
        self.extra().entering = None;
        Cursor::new(counter, if entry == Entry::Begin { Stage::Make } else { Stage::Poll })
    }

    pub fn checkpoint(&self) -> Option<(u32, &dyn AnySlots)> {
        let (counter, locals) = self.extra.as_ref()?.checkpoint.as_ref()?;
        Some((*counter, locals))
    }

    /// One whose locals cannot be copied leaves the earlier checkpoint in place.
    #[cold]
    pub fn keep_checkpoint(&mut self, description: &'static Description, counter: u32) {
        if let Ok(copy) =
            self.locals.copy(&mut Walk::new(description, counter), &mut Copier::whole())
        {
            self.extra().checkpoint = Some((counter, copy));
        }
    }

    #[inline(always)]
    pub fn copy(&self, description: &'static Description, copier: &mut Copier) -> Result<Self> {
        let counter = self.counter();
        let locals = self.locals.copy(&mut Walk::new(description, counter), copier)?;
        let wait = (self.wait.as_ref().map(|wait| wait.copy(copier)).transpose())
            .map_err(|error| obstacles::within_wait(description, counter, &facts::<W>(), error))?;
        let extra = self.extra.as_ref().map(|extra| extra.copy(description, copier)).transpose()?;
        Ok(Self { wait, locals, extra })
    }

    #[inline]
    pub fn matches(&self, copy: &Self, description: &'static Description) -> bool {
        both(&self.wait, &copy.wait, W::matches)
            && self.locals.matches(&copy.locals, &mut Walk::new(description, self.counter()))
            && both(&self.extra, &copy.extra, |own, copy| own.matches(copy, description))
    }
}

/// Whether there is neither, or there are both and they match.
#[inline(always)]
fn both<T>(own: &Option<T>, copy: &Option<T>, matches: impl FnOnce(&T, &T) -> bool) -> bool {
    match (own, copy) {
        (Some(own), Some(copy)) => matches(own, copy),
        _ => own.is_none() && copy.is_none(),
    }
}

impl<L: Slots> Extra<L> {
    #[cold]
    fn matches(&self, copy: &Self, description: &'static Description) -> bool {
        self.entering == copy.entering
            && both(&self.checkpoint, &copy.checkpoint, |(counter, own), copy| {
                *counter == copy.0 && own.matches(&copy.1, &mut Walk::new(description, *counter))
            })
    }

    #[cold]
    fn copy(&self, description: &'static Description, copier: &mut Copier) -> Result<Box<Self>> {
        copier.count(size_of::<Self>);
        let checkpoint = self.checkpoint.as_ref().map(|(counter, locals)| {
            locals.copy(&mut Walk::new(description, *counter), copier).map(|copy| (*counter, copy))
        });
        Ok(Box::new(Self { entering: self.entering, checkpoint: checkpoint.transpose()? }))
    }
}
