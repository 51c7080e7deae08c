//! Save games.

use std::path::Path;

use super::{Asker, Container};
use crate::capture::{Change, Tolerance};
use crate::world::Purpose;
use crate::{Code, Result, World};

const SAVE_GAME: Container = Container { magic: *b"IGXSAVE\n", version: 1, noun: "save game" };

/// What a load does where the game has changed since the save.
///
/// New fields take their defaults and old ones are dropped under any policy. By default, a changed
/// coroutine restarts, and whatever else does not fit refuses the load.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct LoadPolicy {
    coroutines: ChangedCoroutines,
    drops_unknown: bool,
    resets_fields: bool,
}

/// What becomes of a saved coroutine whose yields or locals have changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ChangedCoroutines {
    /// It starts over with its arguments. If those do not fit either, it ends.
    #[default]
    Restart,
    /// It ends.
    Drop,
}

impl LoadPolicy {
    /// Chooses what becomes of changed coroutines.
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

    fn tolerance(self) -> Tolerance {
        let Self { coroutines, drops_unknown, resets_fields } = self;
        let restarts_coroutines = coroutines == ChangedCoroutines::Restart;
        Tolerance { resets_fields, drops_unknown, restarts_coroutines, ..Tolerance::default() }
    }
}

/// How a load went.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LoadReport {
    /// All that did not come back as it was saved. Each is also logged as a warning.
    pub changes: Vec<Change>,
}

impl World {
    pub(crate) fn save_bytes_now(&mut self) -> Result<Vec<u8>> {
        let state = self.capture_whole()?;
        SAVE_GAME.seal(&self.save_state(&state, Purpose::Loading)?)
    }

    pub(crate) fn save_now(&mut self, path: &Path) -> Result {
        Container::write(path, &self.save_bytes_now()?)
    }

    pub(crate) fn load_bytes_now(
        &mut self,
        bytes: &[u8],
        policy: LoadPolicy,
        asker: Asker,
    ) -> Result<LoadReport> {
        let (state, changes) = self.load_state(&SAVE_GAME.open(bytes)?, policy.tolerance())?;
        for change in &changes {
            tracing::warn!(target: "ignifx", "{}: {change}", Code::SAVE_CHANGED);
        }
        self.saving.resimulating_until = 0;
        self.saving.history.clear();
        self.replace_game(state, asker);
        Ok(LoadReport { changes })
    }

    pub(crate) fn load_now(
        &mut self,
        path: &Path,
        policy: LoadPolicy,
        asker: Asker,
    ) -> Result<LoadReport> {
        let report = SAVE_GAME.read(path).and_then(|it| self.load_bytes_now(&it, policy, asker));
        report.map_err(|error| error.at(path.display()))
    }
}
