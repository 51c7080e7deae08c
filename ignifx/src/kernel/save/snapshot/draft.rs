//! The body of a save game, made from a snapshot in steps that may lie frames apart.

use super::archive;
use super::game::{DEFAULTS, GAME, HISTORY, SURVIVING_SIGNALS};
use crate::capture::{Capture, Data, Saver};
use crate::kernel::save::state::{BUILD, GameState, Purpose};
use crate::kernel::scene::merge::SavedDefaults;
use crate::kernel::world::SurvivingSignals;
use crate::{Result, World};

/// It has all that can change while the game goes on. From the world it takes only the types.
pub(super) struct Draft {
    state: GameState,
    surviving: SurvivingSignals,
    defaults: SavedDefaults,
    history: archive::Writer,
    saver: Saver,
}

impl Draft {
    /// The game as it is now, with up to so many seconds of the history.
    pub fn of(world: &mut World, history: f32) -> Result<Self> {
        let state = world.capture_whole()?;
        world.catch_panics(|world| {
            let (saver, surviving) = (world.saver(), SurvivingSignals::of(world)?);
            let history = archive::Writer::new(world, history, &surviving, &saver)?;
            Ok(Self { state, surviving, defaults: world.saved_defaults(), history, saver })
        })
    }

    pub fn steps_left(&self) -> usize {
        self.history.frames_left() + 1
    }

    /// The last step gives the body. It runs game code, so it needs a guard.
    pub fn step(&mut self, world: &World) -> Result<Option<Data>> {
        let Self { state, surviving, defaults, history, saver } = self;
        if history.frames_left() > 0 {
            return history.step(world).map(|()| None);
        }
        // These are saved first: the state ends with a table of all the signals and assets seen so
        // far.
        let extras = [
            (GAME, world.saving.game_id.save(saver)?),
            (BUILD, world.save_manifest()),
            (SURVIVING_SIGNALS, surviving.save(saver)?),
            (HISTORY, history.finish(saver)?),
        ];
        let defaults = (!defaults.is_empty()).then(|| defaults.save(saver)).transpose()?;
        let mut body = state.save(world, Purpose::Loading, saver)?;
        if let Data::Record(sections) = &mut body {
            sections.extend(extras.map(|(key, data)| (key.into(), data)));
            sections.extend(defaults.map(|data| (DEFAULTS.into(), data)));
        }
        Ok(Some(body))
    }

    /// Takes all the steps that are left.
    pub fn finish(mut self, world: &World) -> Result<Data> {
        loop {
            if let Some(body) = self.step(world)? {
                return Ok(body);
            }
        }
    }
}
