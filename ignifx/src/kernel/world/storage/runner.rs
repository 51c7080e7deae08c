//! The loops that deliver a per-frame callback, each compiled for one type and one callback.

use std::ops::Range;
use std::rc::Rc;

use super::cell::{Callback, Caller, Header, Host, Key, Roll, Rows};
use super::{Column, Link, Marks};
use crate::kernel::world::{Call, Component, Ctx, World};
use crate::{Callbacks, Result, TypeInfo};

/// One of the three per-frame callbacks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::kernel) enum Beat {
    FixedUpdate,
    Update,
    LateUpdate,
}

impl Beat {
    pub(in crate::kernel) const ALL: [Self; 3] =
        [Self::FixedUpdate, Self::Update, Self::LateUpdate];

    pub(in crate::kernel) fn of(call: Call<'_>) -> Option<(Self, f32)> {
        match call {
            Call::FixedUpdate(dt) => Some((Self::FixedUpdate, dt)),
            Call::Update(dt) => Some((Self::Update, dt)),
            Call::LateUpdate(dt) => Some((Self::LateUpdate, dt)),
            _ => None,
        }
    }

    #[inline(always)]
    pub(in crate::kernel) const fn call(self, dt: f32) -> Call<'static> {
        match self {
            Self::FixedUpdate => Call::FixedUpdate(dt),
            Self::Update => Call::Update(dt),
            Self::LateUpdate => Call::LateUpdate(dt),
        }
    }

    #[inline(always)]
    pub(in crate::kernel) const fn bit(self) -> Callbacks {
        self.call(0.0).bit()
    }

    /// The mark of the rows that get it.
    #[inline(always)]
    pub(in crate::kernel) const fn gate(self) -> Marks {
        match self {
            Self::FixedUpdate => Marks::STEPS,
            Self::Update | Self::LateUpdate => Marks::UPDATES,
        }
    }
}

pub(in crate::kernel) trait Runner {
    /// Calls the scripts in `rows`, counting them in `ran`. It stops early, with that call's result,
    /// after one that failed or needs aftercare; `world.running` then names the script, as it does
    /// after a panic.
    fn run(&self, world: &mut World, rows: Range<u32>, dt: f32, ran: &mut u32) -> Option<Result>;
}

/// All that a pass needs of one type. It shares the rows, so they outlive a world that is swapped.
#[derive(Clone)]
pub(in crate::kernel) struct Lane {
    /// For a range of rows.
    pub(in crate::kernel) runner: Rc<dyn Runner>,
    /// For one row, on a [`Roll`].
    pub(in crate::kernel) caller: Option<Rc<Caller<World>>>,
    pub(in crate::kernel) column: Rc<dyn Column>,
    pub(in crate::kernel) info: &'static TypeInfo,
    pub(in crate::kernel) is_local: bool,
}

impl Lane {
    /// The type's lane for each [`Beat`].
    pub(super) fn all<T: Component>(rows: &Rc<Rows<T>>) -> [Self; 3] {
        [Self::of::<T, 0>(rows), Self::of::<T, 1>(rows), Self::of::<T, 2>(rows)]
    }

    fn of<T: Component, const BEAT: usize>(rows: &Rc<Rows<T>>) -> Self {
        let (runner, column) = (Rc::new(Idle), rows.clone());
        let mut lane = Self { runner, caller: None, column, info: T::INFO, is_local: false };
        // Being constant, the conditions spare the compiler the loops that a type has no use for.
        if const { T::INFO.callbacks.contains(Beat::ALL[BEAT].bit()) } {
            lane.caller = Some(Rc::new(Caller::new::<T, Many<T, BEAT>>(rows)));
            if const { T::INFO.local_callbacks.contains(Beat::ALL[BEAT].bit()) } {
                (lane.runner, lane.is_local) = (Rc::new(Locals::<T, BEAT>(rows.clone())), true);
            } else {
                lane.runner = Rc::new(Many::<T, BEAT>(rows.clone()));
            }
        }
        lane
    }
}

/// For a type that has not written the callback.
struct Idle;

impl Runner for Idle {
    fn run(&self, _: &mut World, _: Range<u32>, _: f32, _: &mut u32) -> Option<Result> {
        None
    }
}

impl World {
    /// As [`Runner::run`], for the calls of `roll` in `range`, up to the first gap.
    #[inline(never)]
    pub(in crate::kernel) fn call_roll(
        &mut self,
        roll: &Roll<World>,
        range: &mut Range<usize>,
        (beat, dt): (Beat, f32),
        ran: &mut u32,
    ) -> Option<Result> {
        let before = |world: &mut World, header: &Header| {
            world.running = Link::to(header.slot.get());
            *ran += 1;
        };
        match beat.gate() {
            Marks::STEPS => {
                roll.call_each(range, (Marks::STEPS.bits(), dt), self, before, needing_attention)
            }
            _ => {
                roll.call_each(range, (Marks::UPDATES.bits(), dt), self, before, needing_attention)
            }
        }
    }
}

/// Calls scripts with a context each.
struct Many<T, const BEAT: usize>(Rc<Rows<T>>);

impl<T: Component, const BEAT: usize> Callback<World, T> for Many<T, BEAT> {
    #[inline(always)]
    fn call(world: &mut World, header: &Header, script: &mut T, dt: f32) -> Result {
        script.__invoke(&mut Ctx::of_row(world, header), const { Beat::ALL[BEAT] }.call(dt))
    }
}

impl<T: Component, const BEAT: usize> Runner for Many<T, BEAT> {
    fn run(&self, world: &mut World, rows: Range<u32>, dt: f32, ran: &mut u32) -> Option<Result> {
        let beat = const { Beat::ALL[BEAT] };
        let mut tally = Tally { count: 0, total: ran };
        self.0.lend_each(
            rows,
            beat.gate().bits(),
            world,
            #[inline(always)]
            |world, header, script| {
                world.running = Link::to(header.slot.get());
                tally.count += 1;
                needing_attention(header, Self::call(world, header, script, dt))
            },
        )
    }
}

/// Calls scripts with their transforms. They cannot reach the world, so it is read only once.
struct Locals<T, const BEAT: usize>(Rc<Rows<T>>);

impl<T: Component, const BEAT: usize> Runner for Locals<T, BEAT> {
    fn run(&self, world: &mut World, rows: Range<u32>, dt: f32, ran: &mut u32) -> Option<Result> {
        let beat = const { Beat::ALL[BEAT] };
        let mut tally = Tally { count: 0, total: ran };
        let mut last = LastCalled { header: None, running: &mut world.running };
        let mut transforms = world.transforms.lender();
        self.0.each_mut(
            rows,
            beat.gate().bits(),
            &mut world.key,
            #[inline(always)]
            |header, script| {
                last.header = Some(header);
                tally.count += 1;
                let transform = transforms.local_mut(header.entity.get())?;
                needing_attention(header, script.__invoke_local(transform, beat.call(dt)))
            },
        )
    }
}

#[inline(always)]
fn needing_attention(header: &Header, result: Result) -> Option<Result> {
    if result.is_err() || header.marks() & Marks::AFTERCARE.bits() != 0 {
        std::hint::cold_path();
        return Some(result);
    }
    None
}

/// Counts in a register, and hands the count over even if a script panics.
struct Tally<'a> {
    count: u32,
    total: &'a mut u32,
}

impl Drop for Tally<'_> {
    #[inline]
    fn drop(&mut self) {
        *self.total += self.count;
    }
}

/// Names the running script only when a loop ends, which is the first that anybody can ask.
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
