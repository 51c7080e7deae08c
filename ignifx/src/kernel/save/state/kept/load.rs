//! Offering a save's kept values to this build, and keeping what it has no place for.

use std::any::TypeId;
use std::rc::Rc;

use super::leftovers::Leftovers;
use super::references::{Reference, References, reference_in};
use super::{Held, KEPT, Kept, KeptValue, SavedKept};
use crate::assets::await_saved;
use crate::capture::{ChangeKind, Data, FieldLog, Loader, Saver};
use crate::kernel::save::state::model::SavedResource;
use crate::kernel::save::state::{AnyValue, migrate};
use crate::kernel::world::signal::{SavedConnections, is_signal_loaded};
use crate::{ComponentId, Result, TypeInfo};

pub(in crate::kernel) enum Owner<'a> {
    Component(ComponentId),
    /// Its name in the save, and its type.
    Resource(&'a str, TypeId),
}

/// One load's kept values.
#[derive(Default)]
pub(in crate::kernel) struct Keeper {
    offered: SavedKept,
    /// The components that were offered something, which replaces what they had.
    served: Vec<ComponentId>,
    components: Vec<(ComponentId, Leftovers)>,
    resources: Vec<(TypeId, Leftovers)>,
    whole_resources: Vec<KeptValue>,
    parts: Vec<KeptValue>,
    pub has_dropped_components: bool,
    /// For saving what has just been loaded, to see what form it has now.
    saver: Option<Saver>,
}

/// What `save` gives, but for the fields that fail. Its numbers belong to no file.
fn present_form(loader: &mut Loader, save: impl FnOnce(&mut Saver) -> Result<Data>) -> Data {
    let world = loader.world;
    let saver = loader.shared::<Keeper>().saver.get_or_insert_with(|| world.saver());
    saver.stays_in_process = true;
    saver.leniently(save).map(|it| it.0).unwrap_or_default()
}

/// Migrates `fields`, has `load` read them with what was kept for `owner`, and keeps the rest.
pub(in crate::kernel) fn load_fields<T>(
    (owner, info): (Owner, &TypeInfo),
    (version, fields): (u32, &Data),
    loader: &mut Loader,
    load: impl FnOnce(&Data, &mut Loader) -> Result<T>,
    save: impl FnOnce(&T, &mut Saver) -> Result<Data>,
) -> Result<T> {
    let Keeper { offered, served, .. } = loader.shared();
    let offered = match owner {
        Owner::Component(id) => offered.components.remove(&id).inspect(|_| served.push(id)),
        Owner::Resource(name, _) => offered.resources.remove(name),
    };
    let mut log = FieldLog::default();
    let changed = match offered {
        None => migrate(info, version, fields, loader.tolerance)?,
        Some(offered) => {
            let mut before = fields.clone();
            offered.insert(&mut before);
            let migrated = migrate(info, version, &before, loader.tolerance)?;
            let mut data = migrated.unwrap_or_else(|| before.clone());
            offered.mark(&before, &mut data, &mut log, loader);
            Some(data)
        }
    };
    let fields = changed.as_ref().unwrap_or(fields);
    let outer = loader.field_log.replace(log);
    let loaded = load(fields, loader);
    let (log, loaded) = (std::mem::replace(&mut loader.field_log, outer), loaded?);
    if let Some(log) = log.filter(|it| !it.leftovers.is_empty()) {
        let now = present_form(loader, |saver| save(&loaded, saver));
        let found = Leftovers::find(&log, fields, &now, loader);
        let Keeper { components, resources, .. } = loader.shared();
        match owner {
            Owner::Component(id) => components.extend(found.map(|it| (id, it))),
            Owner::Resource(_, of) => resources.extend(found.map(|it| (of, it))),
        }
    }
    Ok(loaded)
}

impl KeptValue {
    /// What `load` makes of it, or else the value as the next save is to have it.
    fn recover<T>(
        self,
        loader: &mut Loader,
        load: impl FnOnce(&Data, &mut Loader) -> Option<T>,
    ) -> Result<T, Self> {
        let layers = self.layers(loader);
        let Some(value) = loader.with_layers(layers, |loader| load(&self.value, loader)) else {
            return Err(Self::new(&self.name, self.value, layers));
        };
        let message = format!("`{}` is recovered from an earlier save", self.name);
        loader.note(ChangeKind::Recovered, message);
        Ok(value)
    }
}

impl Keeper {
    /// Comes before anything of the game's is loaded.
    pub fn prepare(body: &Data, loader: &mut Loader) -> Result {
        if body.get(KEPT).is_some() {
            loader.shared::<Self>().offered = body.load_entry(KEPT, loader)?;
        }
        Ok(())
    }

    /// Keeps a resource whose type this build lacks.
    pub fn keep_resource(name: &str, saved: &Data, loader: &mut Loader) {
        let (mut value, layers) = (saved.clone(), *loader.shared());
        let keeper = loader.shared::<Self>();
        if let (Some(own), Data::Record(all)) = (keeper.offered.resources.remove(name), &mut value)
        {
            all.iter_mut().filter(|it| it.0 == "fields").for_each(|it| own.insert(&mut it.1));
        }
        keeper.whole_resources.push(KeptValue::new(name, value, layers));
    }

    /// Adds the kept resources whose types are back, unless the game has used those since.
    pub fn recover_resources(resources: &mut Vec<AnyValue>, loader: &mut Loader) {
        for kept in std::mem::take(&mut loader.shared::<Self>().offered.whole_resources) {
            let name = kept.name.clone();
            let recovered = kept.recover(loader, |data, loader| {
                let of =
                    loader.world.resource_named(&name).filter(|it| !it.info.survives_restore)?;
                let own = resources.iter().position(|it| it.value_type.rust_type == of.rust_type);
                let mut form =
                    |it: &AnyValue| present_form(loader, |saver| it.value.save_value(saver));
                if own.is_some_and(|own| form(&resources[own]) != form(&of.fresh())) {
                    return None;
                }
                let saved = SavedResource::read(data, loader).ok()?;
                let value = of.load_keeping(&name, saved, loader).ok()?;
                drop(own.map(|own| resources.remove(own)));
                resources.push(value);
                Some(())
            });
            loader.shared::<Self>().whole_resources.extend(recovered.err());
        }
    }

    /// Keeps the state of a subsystem that this build lacks, and says whether it could. One that
    /// may mirror components which have been dropped would no longer agree with the world.
    pub fn keep_part(name: &str, state: &Data, loader: &mut Loader) -> bool {
        let layers = *loader.shared();
        let Self { parts, has_dropped_components, .. } = loader.shared();
        parts.extend(
            (!*has_dropped_components).then(|| KeptValue::new(name, state.clone(), layers)),
        );
        !*has_dropped_components
    }

    /// The kept state of a subsystem that is back, if it fits.
    pub fn recover_part<T>(
        name: &str,
        loader: &mut Loader,
        load: impl FnOnce(&Data, &mut Loader) -> Result<T>,
    ) -> Option<T> {
        let offered = &mut loader.shared::<Self>().offered.parts;
        let kept = offered.remove(offered.iter().position(|it| it.name == name)?);
        let recovered = kept.recover(loader, |data, loader| load(data, loader).ok());
        recovered
            .map_err(|_| {
                let message = format!("the kept state of {name} does not fit, so that is dropped");
                loader.note(ChangeKind::TypeDropped, message);
            })
            .ok()
    }

    /// Adds to `kept` all that has found no place. Comes after the rest of `body` is loaded, since
    /// a connection is only loaded if something of the game's has its signal.
    pub fn finish(
        kept: &mut Rc<Kept>,
        body: &Data,
        connections: &mut SavedConnections,
        loader: &mut Loader,
    ) {
        let mut this = std::mem::take(loader.shared::<Self>());
        let offered = std::mem::take(&mut this.offered);
        let parts =
            offered.parts.into_iter().filter_map(|it| it.recover(loader, |_, _| None::<()>).err());
        this.parts.extend(parts);

        let signal_of = |connection: &Data| match reference_in(connection.get("source")?)? {
            (_, Reference::Signal(number)) => Some(number),
            (_, Reference::Asset(_)) => None,
        };
        let is_back = |it: &Data| signal_of(it).is_some_and(|it| is_signal_loaded(it, loader));
        let (back, waiting): (Vec<_>, Vec<_>) = offered.connections.into_iter().partition(is_back);
        back.iter().for_each(|it| connections.recover(it, loader));

        let mut references = References::default();
        let add = &mut |data: &mut Data| references.add(data, loader);
        let fields = this.components.iter_mut().map(|it| &mut it.1);
        fields
            .chain(this.resources.iter_mut().map(|it| &mut it.1))
            .for_each(|it| it.for_each_value(add));
        this.whole_resources.iter_mut().chain(&mut this.parts).for_each(|it| add(&mut it.value));
        await_saved(loader);

        // Within one process the connections stay where they are.
        let saved = body.get("connections").and_then(|it| it.get("all")?.items().ok());
        let saved = saved.filter(|_| loader.lent.is_empty()).unwrap_or_default();
        let is_waiting = |it: &&Data| {
            signal_of(it)
                .is_some_and(|it| references.has_signal(it) && !is_signal_loaded(it, loader))
        };
        let waiting = Vec::from_iter(waiting.iter().chain(saved).filter(is_waiting).cloned());

        fn held<T>(value: T, references: &Rc<References>) -> Held<T> {
            Rc::new((value, references.clone()))
        }
        let (kept, all) = (Rc::make_mut(kept), &Rc::new(references));
        this.served.iter().for_each(|id| _ = kept.components.remove(id));
        kept.components.extend(this.components.into_iter().map(|(id, it)| (id, held(it, all))));
        kept.resources.extend(this.resources.into_iter().map(|(of, it)| (of, held(it, all))));
        kept.whole_resources.extend(this.whole_resources.into_iter().map(|it| held(it, all)));
        kept.parts.extend(this.parts.into_iter().map(|it| held(it, all)));
        kept.connections.extend(waiting.into_iter().map(|it| held(it, all)));
    }
}
