//! The subsystems above the world, as snapshots and save games hold them.

use std::any::Any;

use super::{Obstacle, World};
use crate::capture::{Capture, ChangeKind, Data, Loader, Saver};
use crate::{Result, assets};

/// The game state of one subsystem. Its resource survives a restore, since that also holds what
/// belongs to the host: settings, caches and the devices as they are now.
pub(crate) trait Part: Capture + Default {
    /// Its key in a save game. A part that saves as `Null` is left out, and loads as its default.
    const NAME: &'static str;

    /// Leaves out what it adds to `obstacles`.
    fn of(world: &mut World, obstacles: &mut Vec<Obstacle>) -> Result<Self>;

    /// Entities and components are back by now. `asked_by_game` tells a script's wish from the host's.
    fn restore(self, world: &mut World, asked_by_game: bool);

    /// Follows every `on_restored`, and may run game code.
    fn resume(_: &mut World) {}
}

trait AnyPart: Any {
    fn name(&self) -> &'static str;
    fn copy_boxed(&self) -> Result<Box<dyn AnyPart>>;
    fn save_data(&self, saver: &mut Saver) -> Result<Data>;
    fn restore_boxed(self: Box<Self>, world: &mut World, asked_by_game: bool);
}

impl<P: Part> AnyPart for P {
    fn name(&self) -> &'static str {
        P::NAME
    }

    fn copy_boxed(&self) -> Result<Box<dyn AnyPart>> {
        Ok(Box::new(self.copy()?))
    }

    fn save_data(&self, saver: &mut Saver) -> Result<Data> {
        self.save(saver)
    }

    fn restore_boxed(self: Box<Self>, world: &mut World, asked_by_game: bool) {
        self.restore(world, asked_by_game);
    }
}

type Boxed = Result<Box<dyn AnyPart>>;

/// An entry of the list of parts.
pub(crate) struct PartType {
    name: &'static str,
    /// Lower is restored first.
    order: u8,
    of: fn(&mut World, &mut Vec<Obstacle>) -> Boxed,
    load: fn(Option<&Data>, &mut Loader) -> Boxed,
    resume: fn(&mut World),
}

impl PartType {
    pub(crate) const fn new<P: Part>(order: u8) -> Self {
        Self {
            name: P::NAME,
            order,
            of: |world, obstacles| Ok(Box::new(P::of(world, obstacles)?)),
            load: |data, loader| match data {
                Some(data) => Ok(Box::new(P::load(data, loader)?)),
                None => Ok(Box::new(P::default())),
            },
            resume: P::resume,
        }
    }

    fn all() -> Vec<&'static Self> {
        let mut all: Vec<_> = inventory::iter::<Self>().collect();
        all.sort_unstable_by_key(|it| (it.order, it.name));
        all
    }
}

inventory::collect!(PartType);

/// The key of the assets that were made in code, which any saved value may refer to.
const MADE_ASSETS: &str = "madeAssets";

/// One of each part.
pub(crate) struct Parts(Vec<Box<dyn AnyPart>>);

impl Parts {
    pub(crate) fn of(world: &mut World, obstacles: &mut Vec<Obstacle>) -> Result<Self> {
        PartType::all().iter().map(|it| (it.of)(world, obstacles)).collect::<Result<_>>().map(Self)
    }

    pub(crate) fn copy(&self) -> Result<Self> {
        self.0.iter().map(|part| part.copy_boxed()).collect::<Result<_>>().map(Self)
    }

    pub(crate) fn restore(self, world: &mut World, asked_by_game: bool) {
        self.0.into_iter().for_each(|part| part.restore_boxed(world, asked_by_game));
    }

    pub(crate) fn resume(world: &mut World) {
        PartType::all().iter().for_each(|it| (it.resume)(world));
    }

    /// Comes after all else is saved.
    pub(crate) fn save(&self, saver: &mut Saver) -> Result<Data> {
        let mut parts = Vec::new();
        for part in &self.0 {
            parts.push((part.name().into(), part.save_data(saver)?));
        }
        if !saver.stays_in_process {
            parts.push((MADE_ASSETS.into(), assets::save_made(saver)?));
        }
        parts.retain(|(_, data)| *data != Data::Null);
        Ok(Data::Record(parts))
    }

    /// Comes before anything is loaded.
    pub(crate) fn prepare(data: &Data, loader: &mut Loader) -> Result {
        data.get(MADE_ASSETS).map_or(Ok(()), |made| assets::offer_made(made, loader))
    }

    /// Comes after all else is loaded.
    pub(crate) fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        let Data::Record(saved) = data else { return Err(data.mismatch("the engine's parts")) };
        let types = PartType::all();
        loader.owner = None;
        for (name, _) in saved.iter().filter(|(name, _)| name != MADE_ASSETS) {
            if !types.iter().any(|it| it.name == name) {
                let message = format!("this build has no {name}, so that is dropped");
                loader.note(ChangeKind::TypeDropped, message);
            }
        }
        let load = |it: &&PartType| {
            (it.load)(data.get(it.name), loader).map_err(|error| error.at(it.name))
        };
        let parts = types.iter().map(load).collect::<Result<_>>()?;
        assets::await_saved(loader);
        Ok(Self(parts))
    }
}
