//! The state of each [`Subsystem`], as one section of a snapshot or a save game.

use super::Obstacle;
use super::kept::Keeper;
use super::packed_sections::packed;
use crate::capture::{Capture, ChangeKind, Copier, Data, Loader, Reader, Saver, is_built_in};
use crate::kernel::error::panics::DropPanics;
use crate::kernel::save::sharing::Key;
use crate::kernel::subsystem::CaptureReport;
use crate::{Code, Error, Failure, FailureSource, RestoreCause, Result, Subsystem, World, assets};

/// The key of the assets that were made in code, which any saved value may refer to.
pub(super) const MADE_ASSETS: &str = "madeAssets";

/// A subsystem's hooks, without its type.
#[derive(Clone, Copy)]
pub(in crate::kernel) struct Section {
    pub name: &'static str,
    /// Its state's type, unless it is one of the engine's own.
    pub state: Option<Reader>,
    pub saved_names: fn() -> Vec<Vec<String>>,
    pub find_saved_name: fn(&[String], &mut Loader) -> Result,
    capture: fn(&mut World, &mut CaptureReport, &mut Copier) -> Result<Box<dyn AnyState>>,
    load: LoadState,
    play_stopped: fn(&mut World) -> Result,
}

type LoadState = fn(Option<&Data>, &mut Loader) -> Result<Box<dyn AnyState>>;

trait AnyState {
    fn name(&self) -> &'static str;
    fn copy(&self, copier: &mut Copier) -> Result<Box<dyn AnyState>>;
    /// `None` if it saves as `Null`.
    fn save(&self, saver: &mut Saver) -> Result<Option<Data>>;
    fn restore(self: Box<Self>, world: &mut World, cause: RestoreCause) -> Result;
}

struct StateOf<S: Subsystem>(S::State);

fn erased<S: Subsystem>(state: S::State) -> Box<dyn AnyState> {
    Box::new(StateOf::<S>(state))
}

impl<S: Subsystem> AnyState for StateOf<S> {
    fn name(&self) -> &'static str {
        S::NAME
    }

    fn copy(&self, copier: &mut Copier) -> Result<Box<dyn AnyState>> {
        copier.within(Key::Name(S::NAME), |copier| self.0.__copy_with(copier)).map(erased::<S>)
    }

    fn save(&self, saver: &mut Saver) -> Result<Option<Data>> {
        let mut is_null = false;
        let saved = packed(saver, |saver| {
            let start = saver.packer.mark();
            self.0.__pack(saver).map(|()| is_null = saver.packer.is_null(start))
        });
        // What has no name must not keep a game from being edited, or its types from being replaced.
        if saved.is_err() && saver.lent.is_some() {
            let copy = Self(self.0.copy()?);
            saver.lend(|| copy);
            return Ok(None);
        }
        saved.map(|data| (!is_null).then_some(data))
    }

    fn restore(self: Box<Self>, world: &mut World, cause: RestoreCause) -> Result {
        S::restore(self.0, world, cause)
    }
}

impl World {
    /// Has `S` captured and restored, after those that were added before it.
    pub(in crate::kernel) fn add_section<S: Subsystem>(&mut self) -> Result {
        let sections = &mut self.subsystems.sections;
        if S::NAME == MADE_ASSETS || sections.iter().any(|it| it.name == S::NAME) {
            let message =
                format!("two subsystems have the `NAME` \"{}\"; give one another", S::NAME);
            return Err(Error::new(Code::DUPLICATE_SUBSYSTEM, message));
        }
        sections.push(Section {
            name: S::NAME,
            state: (!is_built_in(std::any::type_name::<S>())).then(Reader::of::<S::State>),
            saved_names: S::__saved_names,
            find_saved_name: S::__find_saved_name,
            capture: |world, report, copier| {
                copier.count(size_of::<S::State>);
                let state =
                    copier.within(Key::Name(S::NAME), |it| S::__capture_with(world, report, it));
                state.map(erased::<S>)
            },
            load: |data, loader| {
                let lent = loader.lent::<StateOf<S>>().map(|it| it.0.copy());
                let loaded = lent.or_else(|| data.map(|data| S::State::load(data, loader)));
                Ok(erased::<S>(loaded.transpose()?.unwrap_or_default()))
            },
            play_stopped: S::play_stopped,
        });
        Ok(())
    }

    pub(in crate::kernel) fn tell_play_stopped(&mut self) {
        for Section { name, play_stopped, .. } in self.subsystems.sections.clone() {
            self.run_hook(name, play_stopped);
        }
    }

    fn run_hook(&mut self, name: &'static str, hook: impl FnOnce(&mut World) -> Result) {
        let panics = DropPanics::collect();
        if let Err(error) = self.catch_panics(hook) {
            self.report(Failure::new(FailureSource::System, name, error));
        }
        self.report_drop_panics(panics);
    }
}

/// The state of every subsystem.
pub(in crate::kernel) struct Sections(Vec<Box<dyn AnyState>>);

impl Sections {
    pub fn of(
        world: &mut World,
        obstacles: &mut Vec<Obstacle>,
        copier: &mut Copier,
    ) -> Result<Self> {
        let (sections, mut report) = (world.subsystems.sections.clone(), CaptureReport(obstacles));
        sections
            .iter()
            .map(|it| (it.capture)(world, &mut report, copier))
            .collect::<Result<_>>()
            .map(Self)
    }

    pub fn copy(&self, copier: &mut Copier) -> Result<Self> {
        self.0.iter().map(|state| state.copy(copier)).collect::<Result<_>>().map(Self)
    }

    pub fn restore(self, world: &mut World, cause: RestoreCause) {
        for state in self.0 {
            world.run_hook(state.name(), |world| state.restore(world, cause));
        }
    }

    /// How many steps [`save_step`](Self::save_step) takes.
    pub fn steps(&self) -> usize {
        self.0.len() + 1
    }

    /// Comes after all else is saved. A state that saves as `Null` is left out.
    pub fn save_step(
        &self,
        step: usize,
        saver: &mut Saver,
    ) -> Result<Option<(&'static str, Data)>> {
        Ok(match self.0.get(step) {
            Some(state) => state.save(saver)?.map(|data| (state.name(), data)),
            None if saver.stays_in_process => None,
            None => Some((MADE_ASSETS, assets::save_made(saver)?)).filter(|it| it.1 != Data::Null),
        })
    }

    /// Comes before anything is loaded.
    pub fn prepare(data: &Data, loader: &mut Loader) -> Result {
        data.get(MADE_ASSETS).map_or(Ok(()), |made| assets::offer_made(made, loader))
    }

    /// Comes after all else is loaded.
    pub fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        let Data::Record(saved) = data else { return Err(data.mismatch("the subsystems")) };
        let sections = &loader.world.subsystems.sections;
        loader.owner = None;
        for (name, state) in saved.iter().filter(|(name, _)| name != MADE_ASSETS) {
            if !sections.iter().any(|it| it.name == name) {
                let is_kept = Keeper::keep_part(name, state, loader);
                let fate = if is_kept { "set aside" } else { "dropped" };
                let message = format!("this build has no {name}, so that is {fate}");
                loader.note(ChangeKind::TypeDropped, message);
            }
        }
        let load = |&Section { name, load, .. }: &Section| {
            let kept = Keeper::recover_part(name, loader, |kept, loader| load(Some(kept), loader));
            kept.map_or_else(|| load(data.get(name), loader), Ok).map_err(|error| error.at(name))
        };
        let states = sections.iter().map(load).collect::<Result<_>>()?;
        assets::await_saved(loader);
        Ok(Self(states))
    }
}
