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
        let ahead = |world: &World, header: &Header| world.transforms.prefetch(header.entity.get());
        let flag = phase.runnable_flag().bits();
        call_list.call_each(range, (flag, ran), (self, dt), ahead, needs_follow_up)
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
        self.0.lend_each(
            rows,
            (phase.runnable_flag().bits(), ran),
            world,
            #[inline(always)]
            |world, header, script| {
                let result = Self::call(world, header, script, dt);
                // Unlike the row's flags, this is seen not to change around a simple script.
                if result.is_ok() && !world.schedules.may_have_follow_ups.get() {
                    return None;
                }
                std::hint::cold_path();
                needs_follow_up(header, result)
            },
        )
    }
}

/// Calls scripts with their transforms. They cannot reach the world, so it is read only once.
struct LocalLoop<T, const PHASE: usize>(Rc<Rows<T>>);

impl<T: Component, const PHASE: usize> ScriptLoop for LocalLoop<T, PHASE> {
    fn run(
        &self,
        world: &mut World,
        mut rows: Range<u32>,
        dt: f32,
        ran: &mut u32,
    ) -> Option<Result> {
        let phase = const { UpdatePhase::ALL[PHASE] };
        if let Some(transforms) = world.transforms.untracked_mut() {
            let failure = self.0.each_ordinary(
                &mut rows,
                (phase.runnable_flag().bits(), ran),
                (&mut world.key, transforms),
                #[inline(always)]
                |header, script, transform| {
                    let call = Calling { header, running: &mut world.running };
                    call.finish(script.__invoke_local(transform, phase.call(dt)).err().map(Err))
                },
            );
            if failure.is_some() || rows.is_empty() {
                return failure;
            }
        }
        self.run_tracked(world, rows, dt, ran)
    }
}

impl<T: Component, const PHASE: usize> LocalLoop<T, PHASE> {
    /// It also notes the transforms as moved, and stops for a follow-up.
    #[inline(never)]
    fn run_tracked(
        &self,
        world: &mut World,
        rows: Range<u32>,
        dt: f32,
        ran: &mut u32,
    ) -> Option<Result> {
        let phase = const { UpdatePhase::ALL[PHASE] };
        let mut transforms = world.transforms.lender();
        self.0.each_mut(
            rows,
            (phase.runnable_flag().bits(), ran),
            &mut world.key,
            #[inline(always)]
            |header, script| {
                let transform = transforms.local_mut(header.entity.get())?;
                let call = Calling { header, running: &mut world.running };
                call.finish(needs_follow_up(
                    header,
                    script.__invoke_local(transform, phase.call(dt)),
                ))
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

/// Sets `world.running` only if the call ends its loop, since a local script cannot look at it.
struct Calling<'a> {
    header: &'a Header,
    running: &'a mut Link,
}

impl Calling<'_> {
    #[inline(always)]
    fn finish(self, stop: Option<Result>) -> Option<Result> {
        if stop.is_none() {
            std::mem::forget(self);
        }
        stop
    }
}

impl Drop for Calling<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        *self.running = Link::to(self.header.slot.get());
    }
}

impl Host for World {
    #[inline(always)]
    fn key(&mut self) -> &mut Key {
        &mut self.key
    }

    #[inline(always)]
    fn set_active(&mut self, row: Option<&Header>) {
        self.running = row.map_or(Link::NONE, |header| Link::to(header.slot.get()));
    }
}
