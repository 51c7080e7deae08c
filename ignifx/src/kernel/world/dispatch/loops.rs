//! The loops that deliver a per-frame callback, each compiled for one type and one callback.

use std::ops::Range;
use std::rc::Rc;

use crate::kernel::world::storage::cell::{CallList, Callback, Caller, Header, Host, Key, Rows};
use crate::kernel::world::storage::{Column, Link, RowFlags};
use crate::kernel::world::{Call, Component, Ctx, World};
use crate::{Callbacks, Result, TypeInfo};

/// One of the three per-frame callbacks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::kernel) enum UpdatePhase {
    FixedUpdate,
    Update,
    LateUpdate,
}

impl UpdatePhase {
    pub(super) const ALL: [Self; 3] = [Self::FixedUpdate, Self::Update, Self::LateUpdate];

    pub(super) fn of(call: Call<'_>) -> Option<(Self, f32)> {
        match call {
            Call::FixedUpdate(dt) => Some((Self::FixedUpdate, dt)),
            Call::Update(dt) => Some((Self::Update, dt)),
            Call::LateUpdate(dt) => Some((Self::LateUpdate, dt)),
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) const fn call(self, dt: f32) -> Call<'static> {
        match self {
            Self::FixedUpdate => Call::FixedUpdate(dt),
            Self::Update => Call::Update(dt),
            Self::LateUpdate => Call::LateUpdate(dt),
        }
    }

    #[inline(always)]
    pub(super) const fn bit(self) -> Callbacks {
        self.call(0.0).bit()
    }

    /// The flag that a row needs to get this callback.
    #[inline(always)]
    pub(super) const fn runnable_flag(self) -> RowFlags {
        match self {
            Self::FixedUpdate => RowFlags::GETS_FIXED_UPDATE,
            Self::Update | Self::LateUpdate => RowFlags::GETS_UPDATE,
        }
    }
}

pub(super) trait ScriptLoop {
    /// Calls the scripts in `rows`, counting them in `ran`. It stops early, with that call's
    /// result, after one that failed or has a `FOLLOW_UP` flag. `world.running` then names the
    /// script, as it does after a panic.
    fn run(&self, world: &mut World, rows: Range<u32>, dt: f32, ran: &mut u32) -> Option<Result>;
}

/// How a pass calls one type. It shares the rows, so they outlive a world that is swapped away.
#[derive(Clone)]
pub(in crate::kernel) struct Dispatcher {
    /// For a range of rows. `None` if the type has not written the callback.
    pub(super) script_loop: Option<Rc<dyn ScriptLoop>>,
    /// For one row, on a [`CallList`].
    pub(super) caller: Option<Rc<Caller<World>>>,
    pub(super) column: Rc<dyn Column>,
    pub(super) info: &'static TypeInfo,
    pub(super) is_local: bool,
}

impl Dispatcher {
    /// The type's dispatcher for each [`UpdatePhase`].
    pub(in crate::kernel::world) fn all<T: Component>(rows: &Rc<Rows<T>>) -> [Self; 3] {
        [Self::of::<T, 0>(rows), Self::of::<T, 1>(rows), Self::of::<T, 2>(rows)]
    }

    fn of<T: Component, const PHASE: usize>(rows: &Rc<Rows<T>>) -> Self {
        let is_local = T::INFO.local_callbacks.contains(UpdatePhase::ALL[PHASE].bit());
        let (mut script_loop, mut caller) = (None::<Rc<dyn ScriptLoop>>, None);
        // The conditions are constant, so only the loops that a type uses are compiled.
        if const { T::INFO.callbacks.contains(UpdatePhase::ALL[PHASE].bit()) } {
            caller = Some(Rc::new(Caller::new::<T, CtxLoop<T, PHASE>>(rows)));
            if const { T::INFO.local_callbacks.contains(UpdatePhase::ALL[PHASE].bit()) } {
                script_loop = Some(Rc::new(LocalLoop::<T, PHASE>(rows.clone())));
            } else {
                script_loop = Some(Rc::new(CtxLoop::<T, PHASE>(rows.clone())));
            }
        }
        Self { script_loop, caller, column: rows.clone(), info: T::INFO, is_local }
    }
}

impl World {
    /// As [`ScriptLoop::run`], for the calls of `call_list` in `range`, up to the first gap.
    #[inline(never)]
    pub(super) fn run_call_list(
        &mut self,
        call_list: &CallList<World>,
        range: &mut Range<usize>,
        (phase, dt): (UpdatePhase, f32),
        ran: &mut u32,
    ) -> Option<Result> {
        let before = |world: &mut World, header: &Header| {
            world.running = Link::to(header.slot.get());
            *ran += 1;
        };
        let flag = phase.runnable_flag().bits();
        call_list.call_each(range, (flag, dt), self, before, needs_follow_up)
    }
}

/// Calls scripts with a context each.
struct CtxLoop<T, const PHASE: usize>(Rc<Rows<T>>);

impl<T: Component, const PHASE: usize> Callback<World, T> for CtxLoop<T, PHASE> {
    #[inline(always)]
    fn call(world: &mut World, header: &Header, script: &mut T, dt: f32) -> Result {
        script.__invoke(&mut Ctx::of_row(world, header), const { UpdatePhase::ALL[PHASE] }.call(dt))
    }
}

impl<T: Component, const PHASE: usize> ScriptLoop for CtxLoop<T, PHASE> {
    fn run(&self, world: &mut World, rows: Range<u32>, dt: f32, ran: &mut u32) -> Option<Result> {
        let phase = const { UpdatePhase::ALL[PHASE] };
        let mut counter = CallCounter { count: 0, total: ran };
        self.0.lend_each(
            rows,
            phase.runnable_flag().bits(),
            world,
            #[inline(always)]
            |world, header, script| {
                world.running = Link::to(header.slot.get());
                counter.count += 1;
                needs_follow_up(header, Self::call(world, header, script, dt))
            },
        )
    }
}

/// Calls scripts with their transforms. They cannot reach the world, so it is read only once.
struct LocalLoop<T, const PHASE: usize>(Rc<Rows<T>>);

impl<T: Component, const PHASE: usize> ScriptLoop for LocalLoop<T, PHASE> {
    fn run(&self, world: &mut World, rows: Range<u32>, dt: f32, ran: &mut u32) -> Option<Result> {
        let phase = const { UpdatePhase::ALL[PHASE] };
        let mut counter = CallCounter { count: 0, total: ran };
        let mut last = LastCalled { header: None, running: &mut world.running };
        let mut transforms = world.transforms.lender();
        self.0.each_mut(
            rows,
            phase.runnable_flag().bits(),
            &mut world.key,
            #[inline(always)]
            |header, script| {
                last.header = Some(header);
                counter.count += 1;
                let transform = transforms.local_mut(header.entity.get())?;
                needs_follow_up(header, script.__invoke_local(transform, phase.call(dt)))
            },
        )
    }
}

#[inline(always)]
fn needs_follow_up(header: &Header, result: Result) -> Option<Result> {
    if result.is_err() || header.flags() & RowFlags::FOLLOW_UP.bits() != 0 {
        std::hint::cold_path();
        return Some(result);
    }
    None
}

/// Counts in a register, and hands the count over even if a script panics.
struct CallCounter<'a> {
    count: u32,
    total: &'a mut u32,
}

impl Drop for CallCounter<'_> {
    #[inline]
    fn drop(&mut self) {
        *self.total += self.count;
    }
}

/// Sets `world.running` only when the loop ends, since a local script cannot look at it.
struct LastCalled<'a> {
    header: Option<&'a Header>,
    running: &'a mut Link,
}

impl Drop for LastCalled<'_> {
    #[inline]
    fn drop(&mut self) {
        *self.running = self.header.map(|header| header.slot.get()).into();
    }
}

impl Host for World {
    #[inline(always)]
    fn key(&mut self) -> &mut Key {
        &mut self.key
    }
}
