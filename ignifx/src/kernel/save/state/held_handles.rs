//! Which entities and components the game's own values refer to.

use super::expanded::expand_coroutines;
use crate::capture::Copier;
use crate::capture::{Capture, Data, Loader, Saver, Tolerance};
use crate::kernel::save::coroutines::rows::RUNNING;
use crate::kernel::world::signal::for_snapshot;
use crate::{ComponentId, Entity, Result, Subject, World};

/// Each handle, with the component that has it in a field or a coroutine. One in a resource, or in
/// a coroutine of no script, has none.
type Held = Vec<(Option<ComponentId>, Subject)>;

impl World {
    /// It finds them by saving the values, so it misses those in fields that cannot be saved.
    pub(in crate::kernel) fn held_handles(&mut self) -> Result<Held> {
        for_snapshot(|| self.catch_panics(Self::find_handles))
    }

    fn find_handles(&mut self) -> Result<Held> {
        let (resources, mut saver, mut held) = (self.resource_types(), self.saver(), Held::new());
        let loader = &mut Loader::new(self, Tolerance::default());
        for kind in self.kinds.ids() {
            let (column, pack) =
                (&*self.kinds[kind].column, self.kinds[kind].component_type.column.pack);
            for id in self.instances_of(kind) {
                let row = self.components[id.0.index].row;
                let pack = &mut |saver: &mut Saver| pack(column, &self.key, row, saver);
                let (fields, _) = saver.leniently(|saver| saver.__unpacked(pack))?;
                collect(&fields, Some(id), loader, &mut held);
            }
        }
        for resource in resources.into_iter().filter_map(|it| self.existing_resource(it)) {
            let (fields, _) = saver.leniently(|saver| resource.value.save_value(saver))?;
            collect(&fields, None, loader, &mut held);
        }
        let coroutines =
            self.copy_coroutines(None, &mut Vec::new(), &mut Copier::whole()).save(&mut saver)?;
        for coroutine in &expand_coroutines(coroutines.get(RUNNING).unwrap_or(&Data::Null))? {
            collect(coroutine, coroutine.load_entry("script", loader)?, loader, &mut held);
        }
        Ok(held)
    }
}

fn collect(data: &Data, holder: Option<ComponentId>, loader: &mut Loader, held: &mut Held) {
    let mut enter = |inner| collect(inner, holder, loader, held);
    match data {
        _ if data.untag("$entity").is_some() => {
            held.extend(Entity::load(data, loader).ok().map(|it| (holder, it.into())));
        }
        _ if data.untag("$component").is_some() => {
            held.extend(ComponentId::load(data, loader).ok().map(|it| (holder, it.into())));
        }
        Data::List(items) => items.iter().for_each(enter),
        Data::Record(fields) => fields.iter().for_each(|(_, value)| enter(value)),
        Data::Map(entries) => entries.iter().flat_map(|(key, value)| [key, value]).for_each(enter),
        _ => {}
    }
}
