//! Going between play mode and edit mode.

use crate::events::WorldRestored;
use crate::scene::SceneState;
use crate::{AppBuilder, Entity, Mode, World};

impl AppBuilder {
    /// The mode that the app starts in.
    ///
    /// Naming either one makes the app keep a copy of what was authored before it plays, for
    /// [`World::set_mode`] to go back to.
    pub fn mode(self, mode: Mode) -> Self {
        self.editable().configure(move |world| {
            world.standing.mode = mode;
            world.states().wanted_mode = mode;
            Ok(())
        })
    }

    /// Has the app keep a copy of what was authored, whichever mode it starts in.
    pub(crate) fn editable(self) -> Self {
        self.configure(|world| {
            world.states().copy_before_playing = true;
            Ok(())
        })
    }
}

impl World {
    /// Starts or leaves play mode, as the next frame begins.
    ///
    /// Leaving it ends every state, tears everything down, and rebuilds the entities and schema
    /// fields as they were when play began, under the same handles. Runtime fields start afresh. An
    /// app that has no such copy, because it began in play mode without [`AppBuilder::mode`] or
    /// with a state, is rebuilt from what the top state shows.
    pub fn set_mode(&mut self, mode: Mode) {
        self.states().wanted_mode = mode;
    }

    pub(super) fn apply_mode(&mut self) {
        let mode = self.mode();
        let states = self.states();
        // A game of states makes its scenes as it plays, so there is nothing to copy yet.
        let is_first_play =
            std::mem::take(&mut states.copy_before_playing) && states.queue.is_empty();
        match (mode, states.wanted_mode) {
            (Mode::Edit, Mode::Play) => self.start_playing(),
            (Mode::Play, Mode::Edit) => self.stop_playing(),
            (Mode::Play, Mode::Play) if is_first_play => self.keep_authored(),
            _ => {}
        }
    }

    fn keep_authored(&mut self) {
        let copy =
            self.guard(|world| Ok((world.copy_authored(), world.resource::<SceneState>().clone())));
        match copy {
            Ok(copy) => self.states().authored = Some(copy),
            Err(error) => self.report_stack("copying the authored scene", error),
        }
    }

    fn start_playing(&mut self) {
        self.keep_authored();
        self.standing.mode = Mode::Play;
        self.refresh_all_coroutines();
        self.refresh_standing(&self.entities().collect::<Vec<Entity>>());
        self.push_initial_state();
    }

    fn stop_playing(&mut self) {
        if self.states().authored.is_none() {
            self.keep_authored();
        }
        // Without a copy, tearing down would lose the scene.
        let Some((authored, files)) = self.states().authored.take() else {
            self.states().wanted_mode = Mode::Play;
            return;
        };
        self.pop_all();
        self.lower_top_state();
        self.unload_top_scenes();
        self.destroy_everything();
        self.coroutines().cancel_all();
        self.stop_all_tweens();
        self.drop_pending_work();
        self.states().queue.clear();
        self.time_mut().resume();

        self.standing.mode = Mode::Edit;
        *self.resource_mut() = files;
        let (entities, mut components) = self.rebuild_authored(&authored);
        self.emit(WorldRestored {});
        entities.into_iter().for_each(|entity| self.announce_entity(entity));
        self.announce(&mut components);
    }
}
