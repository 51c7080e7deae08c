//! Going between play mode and edit mode.

use crate::events::WorldRestored;
use crate::scene::LoadOptions;
use crate::{AppBuilder, Entity, Mode, Result, Scene, World};

impl AppBuilder {
    /// The mode that the app starts in.
    ///
    /// Naming either one makes the app keep a copy of what was authored before it plays, for
    /// [`World::set_mode`] to go back to. No script then wakes before the first frame.
    pub fn mode(self, mode: Mode) -> Self {
        self.editable().configure(move |world| {
            world.stack_status.mode = mode;
            world.states().has_edited = mode == Mode::Edit;
            world.states().wanted_mode = mode;
        })
    }

    /// Has the app keep a copy of what was authored, whichever mode it starts in.
    pub(in crate::kernel) fn editable(self) -> Self {
        self.configure(|world| {
            world.stack_status.holds_scripts = true;
        })
    }
}

impl World {
    /// Starts or leaves play mode, as the next frame begins.
    ///
    /// Leaving it ends every state, tears everything down, and rebuilds the entities and schema
    /// fields as they were when play began, under the same handles. Runtime fields start afresh.
    /// `docs/states.md` says what an app that began in play mode goes back to.
    pub fn set_mode(&mut self, mode: Mode) {
        self.states().wanted_mode = mode;
    }

    /// Before the first frame of an editable app, copies what was authored and lets scripts wake.
    pub(super) fn release_scripts(&mut self) {
        if self.stack_status.holds_scripts {
            if self.mode() == Mode::Play {
                self.keep_authored();
            }
            self.stack_status.holds_scripts = false;
            self.refresh_everything();
        }
    }

    pub(super) fn apply_mode(&mut self) {
        match (self.mode(), self.states().wanted_mode) {
            (Mode::Edit, Mode::Play) => self.start_playing(),
            (Mode::Play, Mode::Edit) => self.stop_playing(),
            _ => {}
        }
    }

    fn refresh_everything(&mut self) {
        self.refresh_all_coroutines();
        self.refresh_stack_status(&self.entities().collect::<Vec<Entity>>());
    }

    /// A game that is loaded in edit mode plays over what was being edited, which is kept.
    pub(in crate::kernel) fn keep_edits(&mut self) {
        if self.mode() == Mode::Edit || self.stack_status.holds_scripts {
            self.keep_authored();
        }
    }

    fn keep_authored(&mut self) {
        let kept = self.copy_as_authored();
        #[cfg(feature = "dev")]
        let kept = kept.and_then(|()| self.save_authored());
        if let Err(error) = kept {
            self.report_stack("copying the authored scene", error);
        }
    }

    pub(in crate::kernel) fn copy_as_authored(&mut self) -> Result {
        let copy = self.guard(|world| Ok((world.copy_authored(), world.scene_state.clone())));
        self.states().authored = Some(copy?);
        Ok(())
    }

    fn start_playing(&mut self) {
        self.keep_authored();
        let loaded: Vec<Scene> = self.scenes().filter(|&scene| self.was_loaded(scene)).collect();
        loaded.into_iter().for_each(|scene| self.queue_scene_loaded(scene));
        if !self.reenter() {
            self.enter_play_mode();
            self.push_initial_state();
        }
    }

    pub(super) fn enter_play_mode(&mut self) {
        self.stack_status.mode = Mode::Play;
        self.refresh_everything();
    }

    fn stop_playing(&mut self) {
        // A game of states makes its scenes as it plays, so at first there is nothing to go back
        // to. A state's scenes then become what is edited, and what is played next.
        let adopts =
            !std::mem::replace(&mut self.states().has_edited, true) && self.state_depth() > 0;
        let mut addresses = Vec::new();
        if self.states().authored.is_none() {
            self.keep_authored();
            self.states().skip_initial |= adopts;
        } else if adopts {
            addresses = self.choose_level();
            self.states().skip_initial |= !addresses.is_empty();
            // Stopped at a title screen, the game can still have a level opened next time.
            self.states().has_edited = !addresses.is_empty();
        }
        // Without a copy, tearing down would lose the scene.
        let Some((authored, files)) = self.states().authored.take() else {
            self.states().wanted_mode = Mode::Play;
            return;
        };
        self.pop_all();
        self.lower_top_state();
        self.unload_everything();
        self.stop_app_coroutines();
        self.tell_play_stopped();
        self.drop_pending_work();
        self.states().queue.clear();
        self.time_mut().resume();

        self.stack_status.mode = Mode::Edit;
        self.scene_state = files;
        let (entities, mut components) = self.rebuild_authored(&authored);
        if self.kinds.ids().any(|kind| self.kinds.current(kind) != kind)
            && let Err(error) = self.recompile_scene_files()
        {
            self.report_stack("leaving play mode", error);
        }
        self.emit(WorldRestored {});
        entities.into_iter().for_each(|entity| self.announce_entity(entity));
        self.announce(&mut components);
        self.refresh_all_coroutines();
        for address in addresses {
            let options = LoadOptions::new().additive().active(true);
            if let Err(error) = self.load_scene_with(address.as_str(), options) {
                self.report_stack("leaving play mode", error);
            }
        }
    }
}

/// How an app has gone between the modes so far, which is no part of its game's state.
#[cfg(feature = "dev")]
#[derive(serde::Serialize, serde::Deserialize)]
pub(in crate::kernel) struct EditHistory {
    pub(in crate::kernel) has_authored: bool,
    has_edited: bool,
    skip_initial: bool,
    reentry: super::reentry::Reentry,
}

#[cfg(feature = "dev")]
impl World {
    pub(in crate::kernel) fn edit_history(&mut self) -> EditHistory {
        let &mut super::States { ref authored, has_edited, skip_initial, ref reentry, .. } =
            self.states();
        EditHistory {
            has_authored: authored.is_some(),
            has_edited,
            skip_initial,
            reentry: reentry.clone(),
        }
    }

    pub(in crate::kernel) fn set_edit_history(&mut self, history: EditHistory) {
        let states = self.states();
        (states.has_edited, states.skip_initial) = (history.has_edited, history.skip_initial);
        states.reentry = history.reentry;
    }
}
