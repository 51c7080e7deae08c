//! The signals in resources that a load leaves alone.
//!
//! A save names each by its place, and a load joins the saved game's connections to the signal
//! that is at that place in the running one.

use super::Signal;
use super::identity::{Identities, Numbers, SIGNAL, met_signals};
use crate::capture::{Capture, ChangeKind, Data, Loader, Saver};
use crate::world::AnyValue;
use crate::{Result, World};

/// Those that have been used.
pub(crate) struct SurvivingSignals(Vec<Placed<Signal>>);

#[derive(Capture)]
struct Placed<S> {
    resource: String,
    /// The keys and positions that lead to it among the saved fields.
    place: Vec<Data>,
    signal: S,
}

impl SurvivingSignals {
    pub(crate) fn of(world: &World) -> Result<Self> {
        let mut all = Vec::new();
        for &of in &world.catalog.resources {
            let is_survivor = of.info.survives_restore && !of.is_the_engines();
            if let Some(resource) = world.existing_resource(of).filter(|_| is_survivor) {
                all.extend(signals_in(resource, false, world)?);
            }
        }
        Ok(Self(all))
    }

    pub(crate) fn save(&self, saver: &mut Saver) -> Result<Data> {
        let numbers = saver.shared::<Numbers>();
        self.0.iter().for_each(|it| numbers.give_surviving(it.signal.identity()));
        self.0.save(saver)
    }

    /// Comes before anything else is loaded.
    pub(crate) fn rejoin(data: &Data, loader: &mut Loader) -> Result {
        let world = loader.world;
        let saved = Option::<Vec<Placed<Data>>>::load(data, loader)?.unwrap_or_default();
        for of_one in saved.chunk_by(|a, b| a.resource == b.resource) {
            let name = &of_one[0].resource;
            let found = world.resource_named(name).filter(|it| it.info.survives_restore);
            let here = found.map(|of| signals_in(world.any_resource(of), true, world));
            let here = here.transpose()?.unwrap_or_default();
            for Placed { place, signal, .. } in of_one {
                let number = signal.load_entry(SIGNAL, loader)?;
                match here.iter().find(|it| it.place == *place) {
                    Some(it) => loader.shared::<Identities>().lend(number, &it.signal),
                    None => {
                        let field = place.first().unwrap_or(&Data::Null);
                        let message = format!(
                            "`{name}` has no signal in {field} any more, so what was connected to \
                             that is no longer called"
                        );
                        loader.note(ChangeKind::ConnectionDropped, message);
                    }
                }
            }
        }
        Ok(())
    }
}

fn signals_in(
    resource: &AnyValue,
    includes_unused: bool,
    world: &World,
) -> Result<Vec<Placed<Signal>>> {
    let mut saver = world.saver();
    saver.stays_in_process = true;
    saver.shared::<Numbers>().includes_unused = includes_unused;
    let (fields, _) = saver.leniently(|saver| resource.value.save_value(saver))?;
    let (signals, mut found) = (met_signals(&mut saver), Vec::new());
    walk(&fields, &mut Vec::new(), &mut |place, number| {
        found.extend(signals.get(number).map(|signal| Placed {
            resource: resource.value_type.saved_name().to_owned(),
            place: place.to_vec(),
            signal: signal.clone(),
        }));
    });
    Ok(found)
}

fn walk(data: &Data, place: &mut Vec<Data>, visit: &mut dyn FnMut(&[Data], usize)) {
    if let Some(&Data::Int(number)) = data.untag(SIGNAL) {
        return visit(place, number as usize);
    }
    let mut enter = |step: Data, inner: &Data| {
        place.push(step);
        walk(inner, place, visit);
        place.pop();
    };
    match data {
        Data::List(items) => (0..).zip(items).for_each(|(at, it)| enter(Data::Int(at), it)),
        Data::Record(all) => all.iter().for_each(|(key, it)| enter(Data::Text(key.clone()), it)),
        Data::Map(all) => all.iter().for_each(|(key, it)| enter(key.clone(), it)),
        _ => {}
    }
}
