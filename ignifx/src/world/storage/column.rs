//! A component type's rows, with the type erased.

use std::any::Any;
use std::ops::Range;

use super::Link;
use super::cell::{Header, Host, Key, Rows};
use crate::world::{Call, Component, Ctx, World};
use crate::{Callbacks, Result};

bitflags::bitflags! {
    /// What the scheduler needs to know about a script, kept in its row so that a pass reads
    /// nothing else.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub(crate) struct Marks: u8 {
        /// It gets `fixed_update`.
        const STEPS = 1;
        /// It gets `update` and `late_update`.
        const UPDATES = 1 << 1;
        /// Something is to be delivered as soon as it returns.
        const MAIL = 1 << 2;
        /// One of its callbacks failed last time.
        const STRUCK = 1 << 3;

        const GATES = Self::STEPS.bits() | Self::UPDATES.bits();
        const AFTERCARE = Self::MAIL.bits() | Self::STRUCK.bits();
    }
}

pub(crate) trait Column: Any {
    fn len(&self) -> u32;

    fn header(&self, row: u32) -> Option<&Header>;

    fn count_occupied(&self, rows: Range<u32>) -> u32;

    fn push_default(&self, slot: u32, entity: u32) -> u32;

    /// Drops the value in `row`.
    fn vacate(&self, row: u32, key: &mut Key);

    fn compact(&self, key: &mut Key, moved: &mut dyn FnMut(u32, u32));

    /// Runs one callback of one component.
    fn invoke(&self, world: &mut World, row: u32, call: Call<'_>) -> Result;

    /// Runs a per-frame callback down `rows`, counting the calls in `ran`. It stops early, with
    /// that call's result, after a script that failed or needs aftercare; `world.running` then
    /// names the script, as it does after a panic.
    fn run(
        &self,
        world: &mut World,
        rows: Range<u32>,
        call: Call<'_>,
        ran: &mut u32,
    ) -> Option<Result>;
}

impl<T: Component> Column for Rows<T> {
    fn len(&self) -> u32 {
        Rows::len(self)
    }

    fn header(&self, row: u32) -> Option<&Header> {
        self.row(row).map(|row| row.header())
    }

    fn count_occupied(&self, rows: Range<u32>) -> u32 {
        rows.filter(|&row| self.header(row).is_some_and(Header::is_occupied)).count() as u32
    }

    fn push_default(&self, slot: u32, entity: u32) -> u32 {
        self.push(T::default(), slot, entity)
    }

    fn vacate(&self, row: u32, key: &mut Key) {
        drop(self.row(row).and_then(|row| row.take(key)));
    }

    fn compact(&self, key: &mut Key, moved: &mut dyn FnMut(u32, u32)) {
        Rows::compact(self, key, moved);
    }

    fn invoke(&self, world: &mut World, row: u32, call: Call<'_>) -> Result {
        let Some(row) = self.row(row) else { return Ok(()) };
        let Some(mut value) = row.lend(&mut world.key) else { return Ok(()) };
        value.__invoke(&mut Ctx::of_row(world, row.header()), call)
    }

    fn run(
        &self,
        world: &mut World,
        rows: Range<u32>,
        call: Call<'_>,
        ran: &mut u32,
    ) -> Option<Result> {
        // Each arm rebuilds its `Call`, so that the loop is compiled for that one callback.
        match call {
            Call::FixedUpdate(dt) if const { has::<T>(Callbacks::FIXED_UPDATE) } => {
                run_rows(self, world, rows, Call::FixedUpdate(dt), Marks::STEPS, ran)
            }
            Call::Update(dt) if const { has::<T>(Callbacks::UPDATE) } => {
                run_rows(self, world, rows, Call::Update(dt), Marks::UPDATES, ran)
            }
            Call::LateUpdate(dt) if const { has::<T>(Callbacks::LATE_UPDATE) } => {
                run_rows(self, world, rows, Call::LateUpdate(dt), Marks::UPDATES, ran)
            }
            _ => None,
        }
    }
}

const fn has<T: Component>(callback: Callbacks) -> bool {
    T::INFO.callbacks.contains(callback)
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

#[inline(always)]
fn run_rows<T: Component>(
    column: &Rows<T>,
    world: &mut World,
    rows: Range<u32>,
    call: Call<'_>,
    gate: Marks,
    ran: &mut u32,
) -> Option<Result> {
    let mut tally = Tally { count: 0, total: ran };
    column.lend_each(
        rows,
        gate.bits(),
        world,
        #[inline(always)]
        |world, header, script| {
            world.running = Link::to(header.slot.get());
            tally.count += 1;
            let result = script.__invoke(&mut Ctx::of_row(world, header), call);
            (result.is_err() || header.marks() & Marks::AFTERCARE.bits() != 0).then_some(result)
        },
    )
}

impl Host for World {
    #[inline(always)]
    fn key(&mut self) -> &mut Key {
        &mut self.key
    }
}
