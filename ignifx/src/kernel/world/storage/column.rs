//! A component type's rows, with the type erased.

use std::any::Any;
use std::ops::Range;

use super::cell::{Exclusive, Header, Key, ORDINARY_FLAGS, Rows};
use crate::Result;
use crate::kernel::world::{Call, Component, Ctx, LocalScript, World};

bitflags::bitflags! {
    /// What dispatch needs to know about a script, kept in its row so that a pass reads nothing
    /// else.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub(in crate::kernel) struct RowFlags: u8 {
        /// It gets `fixed_update`.
        const GETS_FIXED_UPDATE = 1;
        /// It gets `update` and `late_update`.
        const GETS_UPDATE = 1 << 1;
        /// Calls are queued for when it returns.
        const QUEUED_CALLS = 1 << 2;
        /// One of its callbacks failed last time.
        const FAILED = 1 << 3;

        /// Both of the flags that let a pass call it.
        const RUNNABLE = Self::GETS_FIXED_UPDATE.bits() | Self::GETS_UPDATE.bits();
        /// A pass has more to do after calling it.
        const FOLLOW_UP = Self::QUEUED_CALLS.bits() | Self::FAILED.bits();
    }
}

const _: () = assert!(RowFlags::RUNNABLE.bits() == ORDINARY_FLAGS);

pub(in crate::kernel) trait Column: Any {
    fn len(&self) -> u32;

    fn header(&self, row: u32) -> Option<&Header>;

    fn count_occupied(&self, rows: Range<u32>) -> u32;

    fn push_default(&self, entity: u32) -> u32;

    /// Drops the value in `row`.
    fn vacate(&self, row: u32, key: &mut Key);

    fn compact(&self, key: &mut Key, moved: &mut dyn FnMut(u32, u32, u32));

    /// Runs one callback of one component.
    fn invoke(&self, world: &mut World, row: u32, call: Call<'_>) -> Result;

    /// Marks each value from row `first` on as busy while `visit` runs, until that returns `false`.
    fn lend_each_erased(
        &self,
        world: &mut World,
        first: u32,
        visit: &mut dyn FnMut(&mut World, &Header) -> bool,
    );

    /// Hands `each` the scripts in `rows` that have `runnable_flag`, for their local callbacks.
    fn claim_locals<'a>(
        &'a self,
        rows: Range<u32>,
        runnable_flag: RowFlags,
        key: Exclusive<'a>,
        each: &mut dyn FnMut(&Header, LocalScript<'a>),
    );
}

impl<T: Component> Column for Rows<T> {
    fn len(&self) -> u32 {
        Rows::len(self)
    }

    fn header(&self, row: u32) -> Option<&Header> {
        self.row(row).map(|row| row.header())
    }

    fn count_occupied(&self, rows: Range<u32>) -> u32 {
        Rows::count_occupied(self, rows)
    }

    fn push_default(&self, entity: u32) -> u32 {
        self.push(T::default(), 0, entity)
    }

    fn vacate(&self, row: u32, key: &mut Key) {
        drop(self.row(row).and_then(|row| row.take(key)));
    }

    fn compact(&self, key: &mut Key, moved: &mut dyn FnMut(u32, u32, u32)) {
        Rows::compact(self, key, moved);
    }

    fn invoke(&self, world: &mut World, row: u32, call: Call<'_>) -> Result {
        let Some(row) = self.row(row) else { return Ok(()) };
        let Some(mut value) = row.lend(&mut world.key) else { return Ok(()) };
        value.__invoke(&mut Ctx::of_row(world, row.header()), call)
    }

    fn lend_each_erased(
        &self,
        world: &mut World,
        first: u32,
        visit: &mut dyn FnMut(&mut World, &Header) -> bool,
    ) {
        self.lend_each(first..Rows::len(self), (0, &mut 0), world, |world, header, _| {
            (!visit(world, header)).then_some(())
        });
    }

    fn claim_locals<'a>(
        &'a self,
        rows: Range<u32>,
        runnable_flag: RowFlags,
        key: Exclusive<'a>,
        each: &mut dyn FnMut(&Header, LocalScript<'a>),
    ) {
        if const { T::INFO.local_callbacks.is_empty() } {
            return;
        }
        for row in rows {
            if let Some(header) =
                self.header(row).filter(|it| it.flags() & runnable_flag.bits() != 0)
                && let Some(script) = self.claim(row, key).and_then(T::__as_local)
            {
                each(header, script);
            }
        }
    }
}
