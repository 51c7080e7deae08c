//! A frame of the history that this process has run.

use crate::kernel::save::sharing::Shared;
use crate::kernel::save::state::{GameState, Obstacle, Unchanged};
use crate::kernel::world::signal::for_snapshot;
use crate::{Result, World};

/// About what every frame takes that a copier does not count: small tables, boxes and keys.
const OVERHEAD: u64 = 2_400;

/// The game as a frame left it. It shares what has not changed with the frame before.
pub(super) struct LiveFrame {
    state: Shared<GameState>,
    /// The running total of the bytes that frames have added. The first copy of the game adds none.
    pub total_bytes: u64,
}

impl LiveFrame {
    pub fn of(world: &mut World, before: Option<&Self>) -> Result<Self> {
        let mut obstacles = Vec::new();
        world.list_functions();
        let shared = Shared::new(before.map(|it| &it.state), world.saver(), |copier| {
            let state = world.capture_with(&mut obstacles, copier)?;
            Obstacle::refuse(&obstacles).map(|()| state)
        });
        // An ordinary capture names the culprits.
        let (state, bytes) =
            shared.map_err(|error| world.capture_whole().err().unwrap_or(error))?;
        Ok(Self {
            state,
            total_bytes: before.map_or(0, |it| it.total_bytes + OVERHEAD + bytes as u64),
        })
    }

    /// The game, to be installed. That runs game code, so it needs a guard.
    pub fn copy(&self) -> Result<GameState> {
        self.state.whole(GameState::copy_with)
    }

    /// As `copy`, to be saved.
    pub fn snapshot(&self) -> Result<GameState> {
        for_snapshot(|| self.copy())
    }

    /// Makes its [`snapshot`](Self::snapshot) of that of `other`, copying only what differs.
    pub fn update(&self, snapshot: &mut GameState, other: &Self) -> Result<Unchanged> {
        for_snapshot(|| snapshot.update(&other.state, &self.state))
    }
}
