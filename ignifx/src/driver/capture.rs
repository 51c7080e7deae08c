//! Frame drivers in snapshots and save games, which find them by their `NAME`.

use super::run::{Definition, Drivers, Loop};
use super::{DriverStats, FrameDriver};
use crate::__private::Probe;
use crate::capture::{Capture, ChangeKind, Data, Loader, Saver};
use crate::{
    AppBuilder, CaptureReport, Code, Error, Phase, RestoreCause, Result, Subsystem, World,
};

/// What `#[resource]` registers of a type that may be a driver.
#[allow(missing_debug_implementations, reason = "no part of the API")]
pub struct DriverEntry(Option<Definition>);

/// What the probe of a type that is no driver falls back on.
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
        self.configure(|world| {
            world.driver_list_mut().registered.push(Definition::of::<D>());
        })
    }
}

/// The one driver that has this name.
fn named(world: &World, name: &str) -> Option<Definition> {
    let linked = inventory::iter::<DriverEntry>().filter_map(|entry| entry.0);
    let all = linked.chain(world.driver_list().registered.iter().copied());
    let mut alike = all.filter(|it| it.name == name);
    alike.next().filter(|first| alike.all(|other| other.type_id == first.type_id))
}

fn is_found(world: &World, driver: Definition) -> bool {
    named(world, driver.name).is_some_and(|it| it.type_id == driver.type_id)
}

fn nameless(name: &str) -> Error {
    let message = format!(
        "the driver \"{name}\" cannot be saved; give it a `NAME` that no other has, and unless it \
         is a `#[resource]`, pass it to `AppBuilder::register_driver`"
    );
    Error::new(Code::DRIVER_NOT_CAPTURED, message)
}

/// The driver's place among the loops. Under `require_saveable`, a new one must have a name.
pub(super) fn enrol<D: FrameDriver>(world: &mut World) -> usize {
    let is_new = world.requires_saveable() && world.driver_list().find::<D>().is_none();
    if is_new && !is_found(world, Definition::of::<D>()) {
        world.report_unsaveable(nameless(D::NAME));
    }
    world.driver_list_mut().enrol::<D>()
}

#[derive(Clone)]
struct Driver {
    definition: Definition,
    stats: DriverStats,
    is_found_by_name: bool,
}

/// In the order they step in.
#[derive(Clone, Default)]
pub(crate) struct Loops(Vec<Driver>);

impl Subsystem for Drivers {
    const NAME: &'static str = "drivers";
    type State = Loops;

    fn install(app: AppBuilder) -> AppBuilder {
        app.system(Phase::PostUpdate.order(-90).in_edit_mode(), super::run::step_drivers)
    }

    fn capture(world: &mut World, _: &mut CaptureReport) -> Result<Loops> {
        let driver = |&Loop { definition, ref stats, .. }: &Loop| Driver {
            definition,
            stats: stats.clone(),
            is_found_by_name: is_found(world, definition),
        };
        Ok(Loops(world.driver_list().loops.iter().map(driver).collect()))
    }

    fn restore(saved: Loops, world: &mut World, cause: RestoreCause) -> Result {
        if cause == RestoreCause::Stop {
            return Ok(());
        }
        let loops = &mut world.driver_list_mut().loops;
        let mut old = std::mem::take(loops);
        for Driver { definition, stats, .. } in saved.0 {
            let mut new = Loop::idle(definition);
            new.stats = stats;
            // What has been logged stays logged.
            let same = old.iter_mut().find(|it| it.definition.type_id == definition.type_id);
            new.warned = same.map(|it| std::mem::take(&mut it.warned)).unwrap_or_default();
            loops.push(new);
        }
        Ok(())
    }
}

#[derive(Capture)]
struct Saved {
    name: String,
    running: bool,
    starts: u64,
    steps: u64,
    held: u64,
    failures: u64,
    last_error: Option<String>,
}

impl Driver {
    fn saved(&self) -> Result<Saved> {
        let DriverStats { name, running, starts, steps, held, failures, last_error } =
            self.stats.clone();
        if !self.is_found_by_name {
            return Err(nameless(name));
        }
        Ok(Saved { name: name.to_owned(), running, starts, steps, held, failures, last_error })
    }
}

impl Capture for Loops {
    fn copy(&self) -> Result<Self> {
        Ok(self.clone())
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        let saved: Vec<Saved> = self.0.iter().map(Driver::saved).collect::<Result<_>>()?;
        if saved.is_empty() { Ok(Data::Null) } else { saved.save(saver) }
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        let mut loops = Vec::new();
        for saved in Vec::<Saved>::load(data, loader)? {
            let Saved { name, running, starts, steps, held, failures, last_error } = saved;
            let Some(definition) = named(loader.world(), &name) else {
                let message = format!("the game no longer has the driver \"{name}\"");
                loader.note(ChangeKind::FunctionDropped, message);
                continue;
            };
            let name = definition.name;
            let stats = DriverStats { name, running, starts, steps, held, failures, last_error };
            loops.push(Driver { definition, stats, is_found_by_name: true });
        }
        Ok(Self(loops))
    }
}
