//! How anything outside the kernel joins a world, its snapshots and its save games.

use std::any::{Any, TypeId};

use rustc_hash::FxHashMap;

use crate::capture::Copier;
use crate::capture::Loader;
pub use crate::kernel::error::panics::Contained;
use crate::kernel::save::state::{Obstacle, Section};
use crate::kernel::world::short_name;
use crate::{AppBuilder, Capture, Code, Error, Result, World};

/// A service with state of its own, which saves, rewinds, reloads and stops with the game. Input,
/// tweens, physics and rendering are subsystems.
///
/// The value stays in the app whatever is restored, so it can hold devices, threads and caches.
/// [`State`](Self::State) is the part of it that belongs to the game.
///
/// ```
/// use ignifx::prelude::*;
/// use ignifx::{CaptureReport, RestoreCause, Subsystem};
///
/// struct Weather {
///     rain: f32,
/// }
///
/// impl Subsystem for Weather {
///     const NAME: &str = "mygame/weather";
///     type State = f32;
///
///     fn capture(world: &mut World, _: &mut CaptureReport) -> Result<f32> {
///         Ok(world.subsystem::<Self>()?.rain)
///     }
///
///     fn restore(rain: f32, world: &mut World, _: RestoreCause) -> Result {
///         world.subsystem_mut::<Self>()?.rain = rain;
///         Ok(())
///     }
/// }
///
/// let mut app = App::builder().subsystem(Weather { rain: 0.2 }).build()?;
/// let drizzle = app.snapshot()?;
/// app.world_mut().subsystem_mut::<Weather>()?.rain = 1.0;
/// app.restore(&drizzle)?;
/// assert_eq!(app.world().subsystem::<Weather>()?.rain, 0.2);
/// # Ok::<(), ignifx::Error>(())
/// ```
pub trait Subsystem: 'static {
    /// Its key in a save game, which must never change. Give it a prefix, as in `"mygame/weather"`.
    const NAME: &'static str;

    /// What a snapshot holds of it, or `()`. A save from before the subsystem existed gives the
    /// default, as does a state that saves as `Null`.
    type State: Capture + Default;

    /// Adds its systems, types and settings.
    fn install(app: AppBuilder) -> AppBuilder {
        app
    }

    /// Copies its state, while no callback runs. What cannot be copied goes into `report`.
    ///
    /// # Errors
    /// An error fails the snapshot, save or reload, and the game goes on as it was.
    fn capture(_world: &mut World, _report: &mut CaptureReport) -> Result<Self::State> {
        Ok(Self::State::default())
    }

    /// As [`capture`](Self::capture), for a frame of the history too.
    #[doc(hidden)]
    fn __capture_with(
        world: &mut World,
        report: &mut CaptureReport,
        copier: &mut Copier,
    ) -> Result<Self::State> {
        let state = Self::capture(world, report)?;
        if copier.is_whole() {
            Ok(state)
        } else {
            Contained::new(state).__copy_with(copier).map(Contained::into_inner)
        }
    }

    /// Takes on `state`. Entities, components and resources are back by now, and no script has been
    /// told yet. Subsystems are restored in the order they were added.
    ///
    /// # Errors
    /// An error goes to the app's error handlers, and the rest of the game is restored.
    fn restore(state: Self::State, world: &mut World, cause: RestoreCause) -> Result;

    /// Play mode has ended, and its entities are gone. A [`restore`](Self::restore) with
    /// [`RestoreCause::Stop`] follows.
    ///
    /// # Errors
    /// An error goes to the app's error handlers.
    fn play_stopped(_world: &mut World) -> Result {
        Ok(())
    }

    /// All that its state can name in the game's code, as words, for a save manifest.
    #[doc(hidden)]
    fn __saved_names() -> Vec<Vec<String>> {
        Vec::new()
    }

    /// Looks up one of an older build's `__saved_names`. The error says what a load would lose.
    #[doc(hidden)]
    fn __find_saved_name(_name: &[String], _loader: &mut Loader) -> Result {
        Ok(())
    }
}

/// Why a subsystem is being restored. [`World::restore_requester`] says at whose request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RestoreCause {
    /// A save game was loaded.
    Load,
    /// The game went back to a snapshot, or to a moment of its history.
    Rewind,
    /// The game goes on in new code, from the moment that it was at. Under `replace_types` that
    /// happens once for each type: see [`World::type_being_replaced`].
    Reload,
    /// Play mode was left. The state is the one from when play began.
    Stop,
}

/// Who asked for a load or a rewind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Requester {
    /// The program around the game, through [`App`](crate::App). It may run the same frames again.
    #[default]
    Host,
    /// The game itself, whose player goes on to a new future.
    Game,
}

/// Collects what a [capture](Subsystem::capture) has to leave out.
pub struct CaptureReport<'a>(pub(in crate::kernel) &'a mut Vec<Obstacle>);

impl CaptureReport<'_> {
    /// Names something that the state lacks, and how to make it saveable. A snapshot or a save is
    /// then refused with `why`. A hot reload goes ahead, and warns.
    pub fn left_out(&mut self, why: Error) {
        self.0.push(Obstacle { owner: None, error: why });
    }
}

opaque_debug!(CaptureReport<'a>);

#[derive(Default)]
pub(in crate::kernel) struct Subsystems {
    values: FxHashMap<TypeId, Box<dyn Any>>,
    /// In the order they are restored.
    pub sections: Vec<Section>,
}

impl AppBuilder {
    /// Adds a subsystem. Adding its type again only replaces the value.
    ///
    /// [`build`](Self::build) fails with IGX-2008 if another has the same `NAME`.
    pub fn subsystem<S: Subsystem>(self, subsystem: S) -> Self {
        let add = |world: &mut World| {
            let old = world.subsystems.values.insert(TypeId::of::<S>(), Box::new(subsystem));
            if old.is_none() { world.add_section::<S>() } else { Ok(()) }
        };
        self.configure(add).extension(|app| S::install(app))
    }
}

impl World {
    /// The subsystem of type `S`.
    ///
    /// # Errors
    /// IGX-2009 if the app was built without it.
    #[inline]
    pub fn subsystem<S: Subsystem>(&self) -> Result<&S> {
        let found = self.subsystems.values.get(&TypeId::of::<S>());
        found.and_then(|it| it.downcast_ref()).ok_or_else(missing::<S>)
    }

    /// The subsystem of type `S`, to change.
    ///
    /// # Errors
    /// IGX-2009 if the app was built without it.
    #[inline]
    pub fn subsystem_mut<S: Subsystem>(&mut self) -> Result<&mut S> {
        let found = self.subsystems.values.get_mut(&TypeId::of::<S>());
        found.and_then(|it| it.downcast_mut()).ok_or_else(missing::<S>)
    }

    /// Who asked for the restore that is under way, or else for the last one.
    pub fn restore_requester(&self) -> Requester {
        self.saving.requester
    }

    /// Whether the app was built with [`require_saveable`](AppBuilder::require_saveable).
    #[inline]
    pub fn requires_saveable(&self) -> bool {
        self.catalog.watch.is_required
    }

    /// Says that the game has just made something that a capture would have to leave out. A game
    /// that [saves](Self::expects_saves) reports it, once, when the frame ends.
    pub fn report_unsaveable(&self, why: Error) {
        self.note_uncaptured(|| Obstacle { owner: None, error: why });
    }

    /// Runs a callback of the game's. A panic becomes an error, and runaway recursion is cut short.
    ///
    /// # Errors
    /// The callback's own, or IGX-2001 for its panic.
    pub fn run_callback(&mut self, callback: impl FnOnce(&mut World) -> Result) -> Result {
        self.nested(|world| world.catch_panics(callback)).unwrap_or(Ok(()))
    }
}

#[cold]
fn missing<S>() -> Error {
    let message =
        format!("this app has no {}; add it with `AppBuilder::subsystem`", short_name::<S>());
    Error::new(Code::MISSING_SUBSYSTEM, message)
}
