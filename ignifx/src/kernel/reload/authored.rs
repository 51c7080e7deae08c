//! What leaving play mode goes back to, in a form that the next build can read.
//!
//! Without it, stopping after a reload would take the played world for the one being edited.

use serde::{Deserialize, Serialize};

use super::SavedWorld;
use crate::kernel::app::EditHistory;
use crate::{AppBuilder, Result, World, resource};

#[resource(survives_restore)]
struct AuthoredSave {
    #[transient]
    is_wanted: bool,
    /// The world at the moment when the authored copy was last made.
    #[transient]
    world: Option<SavedWorld>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Editing {
    history: EditHistory,
    world: Option<SavedWorld>,
}

impl AppBuilder {
    pub(crate) fn ready_to_hand_over(self) -> Self {
        self.configure(|world| world.set_resource(AuthoredSave { is_wanted: true, world: None }))
    }
}

impl World {
    pub(in crate::kernel) fn save_authored(&mut self) -> Result {
        if self.resource::<AuthoredSave>().is_wanted {
            self.resource_mut::<AuthoredSave>().world = None;
            let saved = self.save_leniently(&mut Vec::new())?;
            self.resource_mut::<AuthoredSave>().world = Some(saved);
        }
        Ok(())
    }

    pub(super) fn editing(&mut self) -> Editing {
        let history = self.edit_history();
        let world = self.resource::<AuthoredSave>().world.clone();
        Editing { world: world.filter(|_| history.has_authored), history }
    }

    /// It replaces the world, so it comes before the game is put in place.
    pub(super) fn resume_editing(&mut self, editing: Editing) -> Result {
        self.set_edit_history(editing.history);
        let Some(saved) = editing.world else { return Ok(()) };
        let (state, _) = self.load_leniently(&saved)?;
        self.install(state, crate::RestoreCause::Reload);
        self.resource_mut::<AuthoredSave>().world = Some(saved);
        self.copy_as_authored()
    }
}
