//! The signals in resources that a load leaves alone.
//!
//! A save names each by its place, and a load joins the saved game's connections to the signal
//! that is at that place in the running one.

use std::rc::Rc;

use super::identity::{Identities, Numbers, SIGNAL, keep_signals, numbered_signals};
use crate::capture::{Capture, ChangeKind, Data, Loader, Saver, Tolerance};
use crate::kernel::save::state::AnyValue;
use crate::{Result, Signal, World};

/// Those that have been used.
pub(in crate::kernel) struct SurvivingSignals(Vec<Placed<Signal>>);

#[derive(Capture)]
struct Placed<S> {
    resource: String,
    /// The keys and positions that lead to it among the saved fields.
    place: Vec<Data>,
    signal: S,
}

impl SurvivingSignals {
    pub fn of(world: &World) -> Result<Self> {
        let mut all = Vec::new();
        for &of in &world.catalog.resources {
            if let Some(resource) = world.existing_resource(of).filter(|_| of.info.survives_restore)
            {
                all.extend(signals_in(resource, false, world)?);
            }
        }
        Ok(Self(all))
    }

    pub fn save(&self, saver: &mut Saver) -> Result<Data> {
        let numbers = saver.shared::<Numbers>();
        self.0.iter().for_each(|it| numbers.give_surviving(it.signal.identity()));
        self.0.save(saver)
    }

    /// Has the saved `fields` load with the signals that `resource` has in the same places, so that
    /// what is connected to those stays so when they replace it.
    pub fn keep(resource: &AnyValue, fields: &mut Data, loader: &mut Loader) -> Result {
        let (own, mut saver) = fields_of(resource, true, loader.world)?;
        keep_signals(&mut saver, loader);
        take_signals(fields, Some(&own));
        Ok(())
    }

    /// Comes before anything else is loaded.
    pub fn rejoin(data: &Data, loader: &mut Loader) -> Result {
        let world = loader.world;
        let saved = Option::<Vec<Placed<Data>>>::load(data, loader)?.unwrap_or_default();
        for of_one in saved.chunk_by(|a, b| a.resource == b.resource) {
            let name = &of_one[0].resource;
            let found = loader.resource_named(name).filter(|it| it.info.survives_restore);
            let resource = found.map(|of| world.any_resource(of));
            let here = resource.map(|it| signals_in(it, true, world));
            let here = here.transpose()?.unwrap_or_default();
            for Placed { place, signal, .. } in of_one {
                let number = signal.load_entry(SIGNAL, loader)?;
                let is_renamed = |it: &&Placed<Signal>| {
                    resource.is_some_and(|resource| it.was_at(place, resource, world))
                };
                let same = here.iter().find(|it| it.place == *place);
                match same.or_else(|| here.iter().find(is_renamed)) {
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

impl Placed<Signal> {
    /// Whether aliases lead from `old` to it. Only loading knows those, so this loads a copy of the
    /// resource that has the old names, and sees where the signal lands.
    fn was_at(&self, old: &[Data], resource: &AnyValue, world: &World) -> bool {
        let may_be_renamed = |steps: (&Data, &Data)| {
            matches!(steps, (Data::Text(_), Data::Text(_))) || steps.0 == steps.1
        };
        if old.len() != self.place.len() || !old.iter().zip(&self.place).all(may_be_renamed) {
            return false;
        }
        let landed = fields_of(resource, true, world).and_then(|(mut fields, mut saver)| {
            rename(&mut fields, &self.place, old);
            let (of, mut loader) = (resource.value_type, Loader::new(world, Tolerance::RELOAD));
            keep_signals(&mut saver, &mut loader);
            crate::assets::keep_made(&mut saver, &mut loader);
            signals_in(&of.load(of.info.schema_version, &fields, &mut loader)?, false, world)
        });
        landed.unwrap_or_default().iter().any(|it| {
            it.place == self.place && Rc::ptr_eq(it.signal.identity(), self.signal.identity())
        })
    }
}

/// Puts the signals of `own` in `data`, where any others become unused.
fn take_signals(data: &mut Data, own: Option<&Data>) {
    let is_signal = |data: &Data| data.untag(SIGNAL).is_some();
    if is_signal(data) {
        let unused = || Data::tagged(SIGNAL, Data::Null);
        *data = own.filter(|it| is_signal(it)).map_or_else(unused, Data::clone);
        return;
    }
    match data {
        Data::List(items) => {
            let own = own.and_then(|it| it.items().ok()).unwrap_or_default();
            items.iter_mut().enumerate().for_each(|(at, it)| take_signals(it, own.get(at)));
        }
        Data::Record(fields) => {
            fields
                .iter_mut()
                .for_each(|(key, it)| take_signals(it, own.and_then(|it| it.get(key))));
            // Those that the type has gained since the save.
            let Some(Data::Record(own)) = own else { return };
            for field in own.iter().filter(|it| is_signal(&it.1)) {
                if fields.iter().all(|it| it.0 != field.0) {
                    fields.push(field.clone());
                }
            }
        }
        Data::Map(entries) => {
            let own = if let Some(Data::Map(own)) = own { &own[..] } else { &[] };
            let own = std::collections::BTreeMap::from_iter(own.iter().map(|it| (&it.0, &it.1)));
            entries.iter_mut().for_each(|(key, it)| take_signals(it, own.get(&*key).copied()));
        }
        _ => {}
    }
}

/// Gives each name on the way to `place` the one that `names` has at that depth.
fn rename(data: &mut Data, place: &[Data], names: &[Data]) {
    let ([step, place @ ..], [name, names @ ..]) = (place, names) else { return };
    let inner = match (data, step, name) {
        (Data::Record(all), Data::Text(step), Data::Text(name)) => {
            all.iter_mut().find(|it| it.0 == *step).map(|(key, inner)| {
                key.clone_from(name);
                inner
            })
        }
        (Data::List(items), &Data::Int(at), _) => items.get_mut(at as usize),
        (Data::Map(all), ..) => all.iter_mut().find(|it| it.0 == *step).map(|it| &mut it.1),
        _ => None,
    };
    inner.into_iter().for_each(|inner| rename(inner, place, names));
}

fn fields_of(resource: &AnyValue, includes_unused: bool, world: &World) -> Result<(Data, Saver)> {
    let mut saver = world.saver();
    saver.stays_in_process = true;
    saver.shared::<Numbers>().includes_unused = includes_unused;
    let (fields, _) = saver.leniently(|saver| resource.value.save_value(saver))?;
    Ok((fields, saver))
}

fn signals_in(
    resource: &AnyValue,
    includes_unused: bool,
    world: &World,
) -> Result<Vec<Placed<Signal>>> {
    let (fields, mut saver) = fields_of(resource, includes_unused, world)?;
    let (signals, mut found) = (numbered_signals(&mut saver), Vec::new());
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
