//! Going between play mode and edit mode.

use serde::{Deserialize, Serialize};

use super::reentry::Reentry;
use crate::kernel::save::state::{GameState, Lenient, SavedGame};
use crate::scene::LoadOptions;
use crate::{AppBuilder, Entity, Mode, Result, Scene, World};

/// How an app has gone between the modes so far. It crosses a hot reload, but is in no save.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(in crate::kernel) struct Editing {
    /// What leaving play mode goes back to.
    pub authored: Option<SavedGame>,
    /// Whether the app began in edit mode, or has since taken what it played to be edited.
    pub(super) has_edited: bool,
    /// Whether play begins without the initial state.
    pub(super) skip_initial: bool,
    pub(super) reentry: Reentry,
}

impl AppBuilder {
    /// The mode that the app starts in.
    ///
    /// Naming either one makes the app keep a copy of what was authored before it plays, for
    /// [`World::set_mode`] to go back to. No script then wakes before the first frame.
    pub fn mode(self, mode: Mode) -> Self {
        self.editable().configure(move |world| {
            world.stack_status.mode = mode;
            world.editing().has_edited = mode == Mode::Edit;
            world.states.wanted_mode = mode;
        })
    }

    /// Has the app keep a copy of what was authored, whichever mode it starts in.
    pub(in crate::kernel) fn editable(self) -> Self {
        self.configure(|world| world.stack_status.holds_scripts = true)
    }
}

impl World {
    /// Starts or leaves play mode, as the next frame begins.
    ///
    /// Leaving it ends every state, tears everything down, and rebuilds the entities and schema
    /// fields as they were when play began, under the same handles. Runtime fields start afresh.
    /// `docs/states.md` says what an app that began in play mode goes back to.
    pub fn set_mode(&mut self, mode: Mode) {
        self.states.wanted_mode = mode;
    }

    pub(in crate::kernel) fn editing(&mut self) -> &mut Editing {
        &mut self.states.editing
    }

    /// Before the first frame of an editable app, copies what was authored and lets scripts wake.
    pub(super) fn release_scripts(&mut self) {
        if self.stack_status.holds_scripts {
            if self.mode() == Mode::Play {
                self.try_keep_authored();
            }
            self.stack_status.holds_scripts = false;
            self.refresh_everything();
        }
    }

    pub(super) fn apply_mode(&mut self) {
        match (self.mode(), self.states.wanted_mode) {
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
    pub(in crate::kernel) fn keep_edits(&mut self) -> Result {
        let is_editing = self.mode() == Mode::Edit || self.stack_status.holds_scripts;
        if is_editing { self.keep_authored() } else { Ok(()) }
    }

    fn keep_authored(&mut self) -> Result {
        // A queued state is no part of it, and a copy of one would be dropped.
        let queue = std::mem::take(&mut self.states.queue);
        let saved = self.save_leniently(&mut Lenient::authored());
        self.states.queue = queue;
        saved.map(|saved| self.editing().authored = Some(saved))
    }

    fn try_keep_authored(&mut self) -> bool {
        self.keep_authored()
            .map_err(|it| self.report_stack("copying the authored scene", it))
            .is_ok()
    }

    /// Takes the copy, unless it cannot be read. A later reload may mend that.
    fn load_authored(&mut self) -> Option<GameState> {
        let saved = self.editing().authored.take()?;
        match self.load_leniently(&saved) {
            Ok((state, ..)) => Some(state),
            Err(error) => {
                self.editing().authored = Some(saved);
                self.report_stack("leaving play mode", error);
                None
            }
        }
    }

    fn start_playing(&mut self) {
        // Without a copy, playing would lose the edits.
        if !self.try_keep_authored() {
            self.states.wanted_mode = Mode::Edit;
            return;
        }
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
            !std::mem::replace(&mut self.editing().has_edited, true) && self.state_depth() > 0;
        let mut addresses = Vec::new();
        if self.editing().authored.is_none() {
            self.try_keep_authored();
            self.editing().skip_initial |= adopts;
        } else if adopts {
            addresses = self.choose_level();
            self.editing().skip_initial |= !addresses.is_empty();
            // Stopped at a title screen, the game can still have a level opened next time.
            self.editing().has_edited = !addresses.is_empty();
        }
        // Without a copy, tearing down would lose the scene.
        let Some(authored) = self.load_authored() else {
            self.states.wanted_mode = Mode::Play;
            return;
        };
        self.pop_down_to(0);
        self.lower_top_state();
        self.unload_everything();
        self.stop_app_coroutines();
        self.tell_play_stopped();
        // What a subsystem has just spawned would take an authored entity's handle.
        self.unload_everything();
        self.drop_pending_work();
        self.states.queue.clear();
        self.time_mut().resume();

        self.stack_status.mode = Mode::Edit;
        if let Err(error) = self.rebuild(authored) {
            self.report_stack("leaving play mode", error);
        }
        self.refresh_all_coroutines();
        if std::mem::take(&mut self.scene_state.has_merged) {
            self.merge_edits(None);
        }
        for address in addresses {
            let options = LoadOptions::new().additive().active(true);
            if let Err(error) = self.load_scene_with(address.as_str(), options) {
                self.report_stack("leaving play mode", error);
            }
        }
    }
}
