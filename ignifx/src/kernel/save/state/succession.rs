//! What a new build needs besides a saved game: from the old one, and from its own builder.

use super::{AnyValue, GameState, Obstacle, ValueType};
use crate::capture::support::RecordReader;
use crate::capture::{Loader, Tolerance};
use crate::kernel::world::World;
use crate::kernel::world::signal::keep_signals;
use crate::{ComponentId, Result};

impl World {
    /// Adds the resources that a restore leaves alone, for a new build that has none of them yet.
    pub(in crate::kernel) fn add_survivors(
        &mut self,
        state: &mut GameState,
        obstacles: &mut Vec<Obstacle>,
    ) -> Result {
        // The engine's hold devices and caches, but for its settings.
        let is_carried = |it: ValueType| {
            let is_settings = ["Window", "Inspector"].contains(&it.info.name);
            it.info.survives_restore && (is_settings || !it.is_the_engines())
        };
        state
            .resources
            .extend(self.guard(|world| Ok(world.copy_resources_if(is_carried, obstacles)))?);
        Ok(())
    }

    /// Takes out the game's own resources that a restore leaves alone.
    pub(in crate::kernel) fn take_survivors(&mut self) -> Vec<AnyValue> {
        self.take_resources_if(|it| it.info.survives_restore && !it.is_the_engines())
    }

    /// Puts one back, with the fields of the one that has been installed since. The others stay as
    /// this build has set them up, since no game expects to make them again after a restore.
    pub(in crate::kernel) fn return_survivor(&mut self, mut own: AnyValue) -> Result {
        let ValueType { info, rust_type, .. } = own.value_type;
        let carried = self.take_resources_if(|it| it.rust_type == rust_type).pop();
        let filled = self.guard(|world| {
            let Some(carried) = &carried else { return Ok(()) };
            let mut saver = world.saver();
            saver.stays_in_process = true;
            let (fields, _) = saver.leniently(|saver| carried.value.save_value(saver))?;
            let mut loader = Loader::new(world, Tolerance::RELOAD);
            keep_signals(&mut saver, &mut loader);
            crate::assets::keep_made(&mut saver, &mut loader);
            own.value.fill_value(&mut RecordReader::new(info.name, &fields, &mut loader)?)
        });
        self.put_resource(own);
        self.drop_replaced(carried);
        filled.map_err(|error| error.at(info.name))
    }

    /// Takes a component's value, and leaves its default.
    pub(in crate::kernel) fn take_value(&mut self, id: ComponentId) -> Option<AnyValue> {
        let record = *self.record(id)?;
        let value_type = self.kinds[record.kind].component_type.value;
        let fresh = self.guard(|_| Ok(value_type.fresh())).ok()?;
        let kind = &self.kinds[record.kind];
        let exchange = kind.component_type.column.exchange;
        let value = exchange(&*kind.column, &mut self.key, record.row, fresh)?;
        Some(AnyValue::new(value_type, value))
    }
}
