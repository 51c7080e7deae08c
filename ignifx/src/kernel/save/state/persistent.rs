//! Carrying the `survives_restore` resources into a new build, whose builder has made its own.

use super::{AnyValue, ValueType};
use crate::capture::support::RecordReader;
use crate::capture::{Loader, Tolerance};
use crate::kernel::world::signal::keep_signals;
use crate::{Result, World};

impl World {
    /// Puts `own` back, with the fields of the one that has been installed since it was taken out.
    /// Its other fields stay, since no game expects to make them again after a restore.
    pub(in crate::kernel) fn return_persistent_resource(&mut self, mut own: AnyValue) -> Result {
        let ValueType { info, rust_type, .. } = own.value_type;
        let carried = self.take_resources_if(|it| it.rust_type == rust_type).pop();
        let filled = self.catch_panics(|world| {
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
}
