//! Calling one callback of one component.

use crate::ComponentId;
use crate::kernel::world::storage::RowFlags;
use crate::kernel::world::{Call, World};

impl World {
    /// Runs one callback of a component that is not busy, if it has written that callback.
    #[inline(always)]
    pub(in crate::kernel) fn invoke(&mut self, id: ComponentId, call: Call<'_>) {
        if self.written_by(id).contains(call.bit()) {
            self.invoke_written(id, call);
        }
    }

    fn invoke_written(&mut self, id: ComponentId, call: Call<'_>) {
        let record = self.components[id.0.index];
        // Cloned, so that the rows outlive the call even if the script swaps the world away.
        let column = self.kinds[record.kind].column.clone();
        self.nested(|world| {
            let result = world.guard_as(id, |world| column.invoke(world, record.row, call));
            world.record_result(id, (call.name(), None), result);
            world.after_return(id);
        });
    }

    /// Makes the calls that were queued for a script while it was on the call stack.
    #[inline]
    pub(in crate::kernel) fn after_return(&mut self, id: ComponentId) {
        if self.row_flags(id).contains(RowFlags::QUEUED_CALLS) {
            self.run_queued_calls(id);
        }
    }
}
