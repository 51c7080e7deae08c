//! Ending a component's life and beginning it again, under the same handle.

use crate::ComponentId;
use crate::kernel::world::events::ComponentRemoved;
use crate::kernel::world::{Status, World};

impl World {
    /// Runs the last callbacks of the components, and takes each back to before its `on_attach`.
    /// [`announce`](Self::announce) begins them again.
    pub(in crate::kernel) fn end_components(&mut self, mut components: Vec<ComponentId>) {
        self.sort_in_script_order(&mut components);
        for component in components {
            let Some(entity) = self.entity_of(component) else { continue };
            self.run_last_callbacks(&[component]);
            // The destroy flush emits it for a destroyed one.
            if !self.is_destroyed(component) {
                let removed = ComponentRemoved { entity, component };
                self.emit_about_all(&[component.into(), entity.into()], removed);
            }
            self.reset_lifecycle(component);
        }
    }

    /// As `end_components`, with no callbacks.
    pub(in crate::kernel) fn reset_lifecycle(&mut self, component: ComponentId) {
        let lasting = Status::ENABLED
            | Status::DISABLED_BY_FAILURE
            | Status::DISABLED_BY_GAME
            | Status::QUEUED
            | Status::DESTROYED;
        self.release_coroutines(component);
        self.disconnect_script(component);
        self.set_status(component, Status::all() - lasting, false);
        self.refresh_runnable(component);
    }
}
