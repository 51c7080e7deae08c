//! Lending scripts to their coroutines.

use std::any::Any;
use std::rc::Rc;

use super::storage::cell::{Header, Rows};
use super::storage::{Link, RowFlags};
use crate::kernel::handle::Handle;
use crate::{ComponentId, Ctx, Result, Script, Subject, World};

/// Says which script is on loan.
#[derive(Clone, Copy)]
#[allow(missing_debug_implementations, reason = "no part of the API")]
pub struct Loan<'a>(&'a Header);

impl Loan<'_> {
    /// The script's slot, or that of a dangling handle if there is none.
    #[inline(always)]
    pub(in crate::kernel) fn slot(self) -> u32 {
        self.0.slot.get()
    }

    /// Whether `after_return` has calls to make.
    #[inline(always)]
    pub(in crate::kernel) fn has_queued_calls(self) -> bool {
        self.0.flags() & RowFlags::QUEUED_CALLS.bits() != 0
    }
}

impl World {
    /// # Errors
    /// If the component is destroyed, or is not an `S`.
    pub(in crate::kernel) fn check_script<S: Script>(&self, id: ComponentId) -> Result {
        let record = self.components[self.living_component(id)?.0.index];
        let column: &dyn Any = &*self.kinds[record.kind].column;
        if column.is::<Rows<S>>() { Ok(()) } else { Err(self.wrong_type_error::<S>(id)) }
    }

    /// The living `S` that `subject` is, or that it has.
    pub(in crate::kernel) fn script_of<S: Script>(&self, subject: Subject) -> Result<ComponentId> {
        let script = match subject {
            Subject::Entity(entity) => self.choose_or_explain::<S>(self.living(entity)?)?,
            Subject::Component(script) => script,
        };
        self.check_script::<S>(script).map(|()| script)
    }

    #[inline]
    fn rows_of<S: Script>(&self, id: ComponentId) -> Option<(Rc<Rows<S>>, u32)> {
        let record = self.record(id)?;
        let column: Rc<dyn Any> = self.kinds[record.kind].column.clone();
        Some((column.downcast().ok()?, record.row))
    }

    /// Runs `visit` as the script, unless that is busy. The caller supplies the guard.
    pub(in crate::kernel) fn lend_script<S: Script>(
        &mut self,
        id: ComponentId,
        visit: impl FnOnce(&mut S, &mut Ctx),
    ) -> Option<()> {
        let (rows, row) = self.rows_of::<S>(id)?;
        let row = rows.row(row)?;
        let mut script = row.lend(&mut self.key)?;
        self.running = Link::to(id.0.index);
        visit(&mut script, &mut Ctx::of_row(self, row.header()));
        Some(())
    }

    /// Runs `visit` as `first` and then as each later script of its type, while it answers `true`.
    /// It passes over those that are busy. The caller supplies the guard.
    #[inline(always)]
    pub(in crate::kernel) fn lend_scripts<S: Script>(
        &mut self,
        first: ComponentId,
        mut visit: impl FnMut(&mut S, &mut Ctx, Loan) -> bool,
    ) {
        let Some((rows, row)) = self.rows_of::<S>(first) else { return };
        rows.lend_each(
            row..rows.len(),
            (0, &mut 0),
            self,
            #[inline(always)]
            |world, header, script| {
                (!visit(script, &mut Ctx::of_row(world, header), Loan(header))).then_some(())
            },
        );
    }

    /// As [`lend_scripts`](Self::lend_scripts), whatever the type. With no script, it runs `visit`
    /// as the app, again and again.
    pub(in crate::kernel) fn lend_any_scripts(
        &mut self,
        first: Option<ComponentId>,
        visit: &mut dyn FnMut(&mut Ctx, Loan) -> bool,
    ) {
        let Some(first) = first else {
            let (key, no_script) = (self.key.id(), Header::default());
            no_script.slot.set(Handle::DANGLING.index);
            while visit(&mut Ctx::of_no_script(self), Loan(&no_script)) && self.key.is(&key) {}
            return;
        };
        let Some(record) = self.record(first) else { return };
        let (column, row) = (self.kinds[record.kind].column.clone(), record.row);
        column.lend_each_erased(self, row, &mut |world, header| {
            visit(&mut Ctx::of_row(world, header), Loan(header))
        });
    }

    /// As `guard`, around code that lends scripts: afterwards the running script is as before.
    #[inline]
    pub(in crate::kernel) fn guard_keeping_caller(
        &mut self,
        run: impl FnOnce(&mut World),
    ) -> Result {
        let caller = self.running;
        let result = self.guard_infallible(run);
        self.running = caller;
        result
    }

    /// Says that the script last lent in a pass has returned.
    #[inline]
    pub(in crate::kernel) fn leave_script(&mut self) {
        self.running = Link::NONE;
    }
}
