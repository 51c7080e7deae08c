//! Ending a component's life and beginning it again, under the same handle.

use crate::ComponentId;
use crate::kernel::world::events::ComponentRemoved;
use crate::kernel::world::{Status, World};

impl World {
    /// Runs the last callbacks of those that are still there, and takes each back to before its
    /// `on_attach`. [`announce`](Self::announce) begins them again.
    pub(in crate::kernel) fn dismiss_components(&mut self, components: &[ComponentId]) {
        let mut components = components.to_vec();
        self.sort_in_script_order(&mut components);
        for component in components {
            let Some(entity) = self.entity_of(component).filter(|_| !self.is_destroyed(component))
            else {
                continue;
            };
            self.run_last_callbacks(&[component]);
            let removed = ComponentRemoved { entity, component };
            self.emit_about_all(&[component.into(), entity.into()], removed);
            self.forget_life(component);
        }
    }

    /// As `dismiss_components`, with no callbacks.
    pub(in crate::kernel) fn forget_life(&mut self, component: ComponentId) {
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
