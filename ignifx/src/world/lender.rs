//! What the coroutine scheduler needs of the world's insides: a quick way to one known script.

use std::any::Any;
use std::rc::Rc;

use super::storage::cell::{Header, KeyId, Rows};
use super::storage::{Link, Marks};
use super::{Ctx, Script, World};
use crate::coroutine::Scheduler;
use crate::{ComponentId, Result, Time};

/// Lends one script again and again, without looking up its type each time.
pub(crate) struct Lender<S> {
    id: ComponentId,
    /// Where the script was last found. It moves when its column is compacted.
    row: u32,
    rows: Rc<Rows<S>>,
}

impl<S: Script> Lender<S> {
    /// # Errors
    /// If the component is destroyed, or is not an `S`.
    pub(crate) fn of(world: &World, id: ComponentId) -> Result<Self> {
        let record = world.components[world.living_component(id)?.0.index];
        let column: Rc<dyn Any> = world.kinds[record.kind].column.clone();
        match column.downcast() {
            Ok(rows) => Ok(Self { id, row: record.row, rows }),
            Err(_) => Err(world.wrong_type_error::<S>(id)),
        }
    }

    pub(crate) fn id(&self) -> ComponentId {
        self.id
    }

    /// Runs `visit` as the script, unless that is busy, and says whether the script now has mail
    /// for `after_return`. The caller supplies the guard, and stops once the script is destroyed.
    #[inline(always)]
    pub(crate) fn lend(
        &mut self,
        world: &mut World,
        visit: impl FnOnce(&mut S, &mut Ctx),
    ) -> Option<bool> {
        let is_own = |header: &Header| header.is_occupied() && header.slot.get() == self.id.0.index;
        let row = match self.rows.row(self.row) {
            Some(row) if is_own(row.header()) => row,
            _ => {
                std::hint::cold_path();
                self.row = world.record(self.id)?.row;
                self.rows.row(self.row)?
            }
        };
        let mut script = row.lend(&mut world.key)?;
        world.running = Link::to(self.id.0.index);
        visit(&mut script, &mut Ctx::of_row(world, row.header()));
        Some(row.header().marks() & Marks::MAIL.bits() != 0)
    }
}

impl World {
    /// As `guard`, around code that lends scripts: afterwards the running script is as before.
    #[inline]
    pub(crate) fn guard_keeping_caller(&mut self, run: impl FnOnce(&mut World)) -> Result {
        let caller = self.running;
        let result = self.guard(|world| {
            run(world);
            Ok(())
        });
        self.running = caller;
        result
    }

    /// Says that the script last lent in a pass has returned.
    #[inline]
    pub(crate) fn leave_script(&mut self) {
        self.running = Link::NONE;
    }

    /// Recognises this world, should game code swap it for another.
    pub(crate) fn identity(&self) -> KeyId {
        self.key.id()
    }

    #[inline]
    pub(crate) fn is(&self, identity: &KeyId) -> bool {
        self.key.is(identity)
    }

    #[inline]
    pub(crate) fn coroutines_and_time(&mut self) -> (&mut Scheduler, &Time) {
        (&mut self.coroutines, &self.time)
    }
}
