//! Save games.

use super::draft::Draft;
use super::save_file::{self, SAVE_GAME};
use super::{Requester, archive};
use crate::capture::{Capture, Change, ChangeKind, Data, Loader, Tolerance};
use crate::kernel::save::state::{GameState, SavedBuild};
use crate::kernel::scene::merge::{Merge, OldDefaults, SavedDefaults, not_merged};
use crate::kernel::world::SurvivingSignals;
use crate::{Code, RestoreCause, Result, World};

pub(super) const GAME: &str = "game";
pub(super) const SURVIVING_SIGNALS: &str = "survivingSignals";
pub(super) const HISTORY: &str = "history";
pub(super) const DEFAULTS: &str = "defaults";

/// What a load does where the game has changed since the save.
///
/// New fields take their defaults and old ones are dropped under any policy. By default, a coroutine
/// that cannot go on restarts, edits to levels and prefabs are merged in, and whatever else does not fit
/// refuses the load.
///
/// ```
/// use ignifx::prelude::*;
/// use ignifx::snapshot::{ChangedCoroutines, LoadPolicy};
///
/// # let bytes = App::headless().save_to_bytes()?;
/// let lenient = LoadPolicy::default().drop_unknown().changed_coroutines(ChangedCoroutines::Drop);
/// for change in App::headless().load_from_bytes(&bytes, lenient)?.changes {
///     println!("{change}");
/// }
/// # Ok::<(), ignifx::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[must_use]
pub struct LoadPolicy {
    coroutines: ChangedCoroutines,
    drops_unknown: bool,
    resets_fields: bool,
    keeps_failed_scripts: bool,
    keeps_saved_scenes: bool,
    is_check: bool,
}

/// What becomes of a saved coroutine that has changed too much to go on from where it was.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ChangedCoroutines {
    /// It goes back to its last checkpoint, or starts over with its arguments. If those do not fit either, it ends.
    #[default]
    Restart,
    /// It ends.
    Drop,
}

impl LoadPolicy {
    /// Chooses what becomes of coroutines that cannot go on.
    pub fn changed_coroutines(self, coroutines: ChangedCoroutines) -> Self {
        Self { coroutines, ..self }
    }

    /// Leaves out the components, resources and handlers that the game no longer has.
    pub fn drop_unknown(self) -> Self {
        Self { drops_unknown: true, ..self }
    }

    /// Gives a field its default if its saved value does not fit its type.
    pub fn reset_mismatched(self) -> Self {
        Self { resets_fields: true, ..self }
    }

    /// Leaves levels and prefab instances as they were saved, whatever their files say now.
    pub fn keep_saved_scenes(self) -> Self {
        Self { keeps_saved_scenes: true, ..self }
    }

    /// For a replay, whose game must go on exactly: scripts that were disabled for failing stay so.
    pub(in crate::kernel) fn exact() -> Self {
        Self { keeps_failed_scripts: true, ..Self::default().keep_saved_scenes() }
    }

    /// The default, for a `PatchCheck`.
    pub(super) fn for_check() -> Self {
        Self { is_check: true, ..Self::default() }
    }

    pub(super) fn tolerance(self) -> Tolerance {
        Tolerance {
            resets_fields: self.resets_fields,
            drops_unknown: self.drops_unknown,
            restarts_coroutines: self.coroutines == ChangedCoroutines::Restart,
            revives_scripts: !self.keeps_failed_scripts,
            merges_files: !self.keeps_saved_scenes,
            is_check: self.is_check,
            ..Tolerance::default()
        }
    }
}

/// How a load went.
#[derive(Clone, Debug, Default, PartialEq, Eq, Capture)]
#[non_exhaustive]
pub struct LoadReport {
    /// All that did not come back as it was saved. Each is also logged as a warning.
    pub changes: Vec<Change>,
}

pub(super) fn log_change(change: &Change) {
    tracing::warn!(target: "ignifx", "{}: {change}", Code::SAVE_CHANGED);
}

impl World {
    pub(super) fn save_bytes_now(&mut self) -> Result<Vec<u8>> {
        self.save_bytes_with(self.saved_seconds())
    }

    /// How much of the history a save carries.
    pub(super) fn saved_seconds(&self) -> f32 {
        self.saving.history.saved_length.unwrap_or(f32::INFINITY)
    }

    /// A save game that carries up to so many seconds of the history.
    pub(in crate::kernel) fn save_bytes_with(&mut self, history: f32) -> Result<Vec<u8>> {
        let body = self.save_body(history)?;
        save_file::encode(&self.label_for(&body), &save_file::section(save_file::GAME, &body)?)
    }

    pub(super) fn save_body(&mut self, history: f32) -> Result<Data> {
        self.finish_writes();
        let draft = Draft::of(self, history)?;
        self.catch_panics(|world| draft.finish(world))
    }

    pub(in crate::kernel) fn load_bytes_now(
        &mut self,
        bytes: &[u8],
        policy: LoadPolicy,
        requester: Requester,
    ) -> Result<LoadReport> {
        let body = save_file::decode(bytes, save_file::GAME)?;
        let section = |key| body.get(key).unwrap_or(&Data::Null);
        let their_id = section(GAME).text().ok();
        self.check_game_id(their_id, SAVE_GAME.noun)?;
        if their_id.and(self.saving.game_id.as_ref()).is_none() && !policy.drops_unknown {
            self.check_types_are_ours(&body)?;
        }
        let (state, mut past, defaults, mut changes) = self.catch_panics(|world| {
            let mut loader = Loader::new(world, policy.tolerance());
            *loader.shared() = SavedBuild::of_save(&body, world);
            SurvivingSignals::rejoin(section(SURVIVING_SIGNALS), &mut loader)?;
            let state = GameState::load(&body, &mut loader)?;
            let past = archive::load(section(HISTORY), state.frame(), &mut loader)?;
            let defaults = Option::<SavedDefaults>::load(section(DEFAULTS), &mut loader)?;
            let defaults = (!policy.keeps_saved_scenes)
                .then(|| OldDefaults::read(&defaults.unwrap_or_default(), world));
            Ok((state, past, defaults, loader.into_changes()))
        })?;
        self.keep_edits()?;
        self.saving.resimulating_until = 0;
        self.replace_game(state, RestoreCause::Load, requester);
        let merge = defaults.map_or_else(Merge::default, |it| self.start_merge(it, None));
        if merge.has_effect() && !std::mem::take(&mut past).is_empty() {
            let message = archive::FROM_OLD_FILES.to_owned();
            changes.push(Change { kind: ChangeKind::HistoryDropped, owner: None, message });
        }
        self.announce_game(|history| history.replace(past));
        let merged = merge.finish(self);
        changes.extend(merged.changes);
        changes.extend(merged.failures.iter().map(|(file, error)| not_merged(file, error)));
        changes.iter().filter(|_| !policy.is_check).for_each(log_change);
        Ok(LoadReport { changes })
    }
}
