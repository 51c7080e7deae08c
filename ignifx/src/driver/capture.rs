//! Frame drivers in snapshots and save games, which find them by their `NAME`.

use super::run::{Definition, Loop};
use super::{DriverStats, Drivers, FrameDriver};
use crate::__private::Probe;
use crate::capture::{Capture, ChangeKind, Data, Loader, Saver};
use crate::{AppBuilder, Code, Error, Result};

/// What `#[resource]` registers of a type that may be a driver.
#[allow(missing_debug_implementations, reason = "no part of the API")]
pub struct DriverEntry(Option<Definition>);

/// The fallback for a type that is no driver: an inherent constant wins over a trait's.
pub trait NoDriver {
    /// Nothing.
    const DRIVER: DriverEntry = DriverEntry(None);
}

impl<T> NoDriver for Probe<T> {}

impl<D: FrameDriver> Probe<D> {
    /// The driver.
    pub const DRIVER: DriverEntry = DriverEntry(Some(Definition::of::<D>()));
}

inventory::collect!(DriverEntry);

impl AppBuilder {
    /// Lets save games name a frame driver. One that is a `#[resource]` needs no such call.
    pub fn register_driver<D: FrameDriver>(self) -> Self {
        self.configure(|world| world.drivers_mut().registered.push(Definition::of::<D>()))
    }
}

impl Drivers {
    /// `None` if no driver has this name, or if several do.
    fn find_by_name(&self, name: &str) -> Option<Definition> {
        let linked = inventory::iter::<DriverEntry>().filter_map(|entry| entry.0);
        let mut named = linked.chain(self.registered.iter().copied()).filter(|it| it.name == name);
        named.next().filter(|first| named.all(|other| other.type_id == first.type_id))
    }

    pub(super) fn is_saveable(&self, driver: Definition) -> bool {
        self.find_by_name(driver.name).is_some_and(|it| it.type_id == driver.type_id)
    }
}

pub(super) fn unsaveable(name: &str) -> Error {
    let message = format!(
        "the driver \"{name}\" cannot be saved; give it a `NAME` that no other has, and unless it \
         is a `#[resource]`, pass it to `AppBuilder::register_driver`"
    );
    Error::new(Code::DRIVER_NOT_CAPTURED, message)
}

/// The drivers, in the order they step in.
#[derive(Clone, Default)]
pub(crate) struct DriversSnapshot(Vec<CapturedDriver>);

#[derive(Clone)]
struct CapturedDriver {
    definition: Definition,
    stats: DriverStats,
    /// A snapshot can hold any driver, but a save only one that its name leads back to.
    is_saveable: bool,
}

impl DriversSnapshot {
    pub(super) fn of(drivers: &Drivers) -> Self {
        let capture = |&Loop { definition, ref stats, .. }: &Loop| {
            let is_saveable = drivers.is_saveable(definition);
            CapturedDriver { definition, stats: stats.clone(), is_saveable }
        };
        Self(drivers.loops.iter().map(capture).collect())
    }

    pub(super) fn restore(self, drivers: &mut Drivers) {
        let mut old = std::mem::take(&mut drivers.loops);
        for CapturedDriver { definition, stats, .. } in self.0 {
            let mut new = Loop::new(definition);
            new.stats = stats;
            // The log is not rewound, so a failure that is in it is not logged again.
            let same = old.iter_mut().find(|it| it.definition.type_id == definition.type_id);
            new.warned = same.map(|it| std::mem::take(&mut it.warned)).unwrap_or_default();
            drivers.loops.push(new);
        }
    }
}

#[derive(Capture)]
struct SavedDriver {
    name: String,
    running: bool,
    starts: u64,
    steps: u64,
    held: u64,
    failures: u64,
    last_error: Option<String>,
}

impl CapturedDriver {
    fn saved(&self) -> Result<SavedDriver> {
        let DriverStats { name, running, starts, steps, held, failures, last_error } =
            self.stats.clone();
        if !self.is_saveable {
            return Err(unsaveable(name));
        }
        Ok(SavedDriver {
            name: name.to_owned(),
            running,
            starts,
            steps,
            held,
            failures,
            last_error,
        })
    }
}

impl Capture for DriversSnapshot {
    fn copy(&self) -> Result<Self> {
        Ok(self.clone())
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        let saved: Vec<SavedDriver> =
            self.0.iter().map(CapturedDriver::saved).collect::<Result<_>>()?;
        if saved.is_empty() { Ok(Data::Null) } else { saved.save(saver) }
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        let mut loops = Vec::new();
        for saved in Vec::<SavedDriver>::load(data, loader)? {
            let SavedDriver { name, running, starts, steps, held, failures, last_error } = saved;
            let Some(definition) = loader.world().drivers().find_by_name(&name) else {
                let message = format!("the game no longer has the driver \"{name}\"");
                loader.note(ChangeKind::FunctionDropped, message);
                continue;
            };
            let name = definition.name;
            let stats = DriverStats { name, running, starts, steps, held, failures, last_error };
            loops.push(CapturedDriver { definition, stats, is_saveable: true });
        }
        Ok(Self(loops))
    }
}
