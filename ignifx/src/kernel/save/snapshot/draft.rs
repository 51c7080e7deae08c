//! The body of a save game, made from a snapshot in steps that may lie frames apart.

use super::archive;
use super::game::{DEFAULTS, GAME, HISTORY, SURVIVING_SIGNALS};
use crate::capture::{Capture, Data, Saver};
use crate::kernel::save::state::{BUILD, GameState, Purpose, StateWriter};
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
    /// What the body has besides the state, once that is saved.
    extras: Vec<(&'static str, Data)>,
    writer: StateWriter,
}

impl Draft {
    /// The game as it is now, with up to so many seconds of the history.
    pub fn of(world: &mut World, history: f32) -> Result<Self> {
        let state = world.capture_whole()?;
        world.catch_panics(|world| {
            let (saver, surviving) = (world.saver(), SurvivingSignals::of(world)?);
            let history = archive::Writer::new(world, history, &surviving, &saver)?;
            let (defaults, (extras, writer)) = (world.saved_defaults(), Default::default());
            Ok(Self { state, surviving, defaults, history, saver, extras, writer })
        })
    }

    /// An estimate, and never 0.
    pub fn steps_left(&self) -> usize {
        let own = self.writer.steps_left(&self.state);
        self.history.steps_left(own) + usize::from(self.extras.is_empty()) + own
    }

    /// The last step gives the body. It runs game code, so it needs a guard.
    pub fn step(&mut self, world: &World) -> Result<Option<Data>> {
        let Self { state, surviving, defaults, history, saver, extras, writer } = self;
        if history.steps_left(0) > 0 {
            return history.step(world).map(|()| None);
        }
        // These are saved first: the state ends with a table of all the signals and assets seen so
        // far.
        if extras.is_empty() {
            *extras = vec![
                (GAME, world.saving.game_id.save(saver)?),
                (BUILD, world.save_manifest()),
                (SURVIVING_SIGNALS, surviving.save(saver)?),
                (HISTORY, history.finish(saver)?),
            ];
            if !defaults.is_empty() {
                extras.push((DEFAULTS, defaults.save(saver)?));
            }
            return Ok(None);
        }
        let body = writer.step(state, world, &mut Purpose::Loading, saver)?;
        Ok(body.map(|it| it.with(extras.drain(..))))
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
