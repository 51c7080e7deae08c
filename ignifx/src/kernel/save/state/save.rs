//! From a [`GameState`] to the data of a save game.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::in_process::Replaced;
use super::kept::{KEPT, KeptWriter};
use super::model::{
    ENTITY_FLAGS, STATUSES, SavedComponent, SavedEntity, SavedFailureCount, SavedResource,
    SavedScene, SavedType, SavedWorld, pack,
};
use super::{ColumnCopy, GameState, Lenient, Obstacle, Tables};
use crate::capture::{Capture, Data, Saver};
use crate::kernel::handle::ComponentId;
use crate::kernel::save::coroutines::sources;
use crate::kernel::world::{KindId, World};
use crate::{Result, Scene, TypeInfo};

pub(in crate::kernel) enum Purpose<'a> {
    /// A new process must be able to find every type.
    Loading,
    /// Resources at their defaults are left out, since merely reading one makes it.
    Comparing,
    /// It takes what it can, and reads from the world the values that the state has no copy of.
    Lenient(&'a mut Lenient),
}

impl Purpose<'_> {
    fn save_fields(
        &mut self,
        (owner, info, kind): (&str, &TypeInfo, Option<KindId>),
        saver: &mut Saver,
        save: impl FnOnce(&mut Saver) -> Result<Data>,
    ) -> Result<Data> {
        let Self::Lenient(how) = self else { return save(saver).map_err(|it| it.at(info.name)) };
        let (mut fields, left_out) = saver.leniently(save).map_err(|it| it.at(info.name))?;
        how.obstacles.extend(left_out.into_iter().map(|error| Obstacle::of_field(owner, error)));
        how.trim(&mut fields, info.schema, kind);
        Ok(fields)
    }
}

impl World {
    pub(in crate::kernel) fn saver(&self) -> Saver {
        let kinds = self.kinds.ids().map(|kind| &self.kinds[kind]);
        let names = kinds.map(|it| (it.component_type.rust_type, it.sort_key().into()));
        Saver::new(names.collect(), self.function_index().by_item.clone())
    }

    /// The form of one of this world's states that the state hash covers.
    pub(in crate::kernel) fn save_for_comparing(&mut self, state: &GameState) -> Result<Data> {
        self.catch_panics(|world| state.save(world, Purpose::Comparing, &mut world.saver()))
    }
}

impl GameState {
    /// It runs game code, so it needs a guard.
    pub fn save(&self, world: &World, purpose: Purpose, saver: &mut Saver) -> Result<Data> {
        saver.is_for_hashing = matches!(purpose, Purpose::Comparing);
        crate::kernel::world::signal::forget_held_signals(saver);
        let tables = &self.tables;
        let columns = self.columns.iter().map(|(kind, copy)| (*kind, &**copy)).collect();
        let kept = (!saver.is_for_hashing).then(|| KeptWriter::new(&tables.kept));
        let mut writer = Writer { world, tables, columns, purpose, types: BTreeMap::new(), kept };
        // A save that stays in this process keeps its tables as they are, beside it.
        let has_tables = saver.lent.is_none();
        let entities = match has_tables {
            true => writer.world(saver)?.save(saver)?,
            false => writer.replaced(saver)?.save(saver)?,
        };
        let resources = writer.resources(self, saver)?;
        let coroutines = self.coroutines.save(saver)?;
        let deferred = self.deferred.iter().map(|it| it.save(saver)).collect::<Result<_>>()?;
        let kept = writer.kept.map(|it| it.finish(has_tables, saver)).transpose()?.flatten();
        let parts = self.parts.save(saver)?;
        // Last, since it goes by the signals that the rest has named.
        let connections = self.connections.save(saver)?;
        let mut sections = vec![("layers", world.layers.all_names().to_vec().save(saver)?)];
        if has_tables {
            sections.extend([
                ("time", tables.clocks.save(saver)?),
                ("random", tables.random.save(saver)?),
                ("standing", tables.stack_status.save(saver)?),
                ("backlog", tables.backlog.save(saver)?),
                ("glides", tables.interpolations.save(saver)?),
                ("strikes", SavedFailureCount::list(&tables.failure_counts).save(saver)?),
            ]);
        }
        sections.extend([
            ("world", entities),
            ("resources", resources.save(saver)?),
            ("coroutines", coroutines),
            ("deferred", Data::List(deferred)),
            ("parts", parts),
            ("connections", connections),
        ]);
        sections.extend(kept.map(|it| (KEPT, it)));
        sections.extend((!saver.is_for_hashing).then(|| ("sources", sources::take(saver))));
        Ok(Data::Record(sections.into_iter().map(|(key, data)| (key.into(), data)).collect()))
    }
}

struct Writer<'a, 'p> {
    world: &'a World,
    tables: &'a Tables,
    columns: FxHashMap<KindId, &'a dyn ColumnCopy>,
    purpose: Purpose<'p>,
    types: BTreeMap<SmolStr, SavedType>,
    /// `None` for the state hash, which leaves kept values out.
    kept: Option<KeptWriter<'a>>,
}

impl Writer<'_, '_> {
    fn world(&mut self, saver: &mut Saver) -> Result<SavedWorld> {
        let Tables { tree, components, uids, next_serial, .. } = self.tables;
        let scenes = tree.ordered_scenes().map(|scene| self.scene(scene, saver));
        Ok(SavedWorld {
            scenes: scenes.collect::<Result<_>>()?,
            seed: uids.seed(),
            next_serial: next_serial.0,
            types: std::mem::take(&mut self.types),
            active_scene: tree.active_scene,
            spare_scenes: tree.scenes.free_slots(),
            spare_entities: tree.nodes.free_slots(),
            spare_components: components.free_slots(),
        })
    }

    fn replaced(&mut self, saver: &mut Saver) -> Result<Vec<Replaced>> {
        let (world, components) = (self.world, &self.tables.components);
        let kinds = world.catalog.replacement.into_iter().flatten();
        let mut all = Vec::from_iter(kinds.flat_map(|kind| world.all_of_kind(kind)));
        all.sort_by_key(|id| components[id.0.index].serial);
        let saved = all.into_iter().map(|id| {
            let version = world.kinds[components[id.0.index].kind].info.schema_version;
            Ok((id, version, self.component(id.0.index, saver)?.fields))
        });
        saved.collect()
    }

    fn scene(&mut self, id: Scene, saver: &mut Saver) -> Result<SavedScene> {
        let tree = &self.tables.tree;
        let node = &tree.scenes[id.0.index];
        let entities = tree.siblings_from(node.first_root).flat_map(|root| tree.subtree(root));
        Ok(SavedScene {
            id,
            name: node.name.clone(),
            persistent: node.persistent,
            closing: node.closing,
            is_hidden: node.is_hidden,
            depth: node.depth,
            entities: entities.map(|index| self.entity(index, saver)).collect::<Result<_>>()?,
        })
    }

    fn entity(&mut self, index: u32, saver: &mut Saver) -> Result<SavedEntity> {
        let Tables { tree, components, uids, tags, transforms, .. } = self.tables;
        let (id, node, name) = (tree.entity(index), tree.nodes[index], tree.name(index));
        let slots =
            std::iter::successors(node.first_component.get(), |&slot| components[slot].next.get());
        let saved = slots.map(|slot| self.component(slot, saver)).collect::<Result<_>>();
        Ok(SavedEntity {
            id,
            name: name.into(),
            parent: node.parent.get().map(|parent| tree.entity(parent)),
            serial: node.serial.0,
            uid: uids.adopted(id.into(), node.serial).map(|uid| SmolStr::new(&*uid)),
            flags: pack(node.flags, &ENTITY_FLAGS),
            layer: node.layer,
            tags: tags.of(id).to_vec(),
            transform: transforms[index as usize],
            components: saved.map_err(|error| error.at(format_args!("{name:?}")))?,
        })
    }

    fn component(&mut self, slot: u32, saver: &mut Saver) -> Result<SavedComponent> {
        let Tables { components, uids, .. } = self.tables;
        let (id, record) = (ComponentId(components.handle(slot)), components[slot]);
        let (world, copy) = (self.world, self.columns.get(&record.kind));
        let kind = &world.kinds[record.kind];
        let save = |saver: &mut Saver| match copy {
            Some(copy) => copy.save(record.row, saver),
            None => (kind.component_type.column.save)(&*kind.column, &world.key, record.row, saver),
        };
        let owner = (kind.sort_key(), kind.info, Some(record.kind));
        let fields = self.purpose.save_fields(owner, saver, save)?;
        if let Some(kept) = &mut self.kept {
            kept.component(id, &fields, saver);
            if matches!(&self.purpose, Purpose::Lenient(how) if how.recreated.contains(&record.kind))
            {
                kept.recreate(id, saver);
            }
        }
        Ok(SavedComponent {
            id,
            type_name: self.name_type(record.kind)?,
            serial: record.serial.0,
            uid: uids.adopted(id.into(), record.serial).map(|uid| SmolStr::new(&*uid)),
            status: pack(record.status, &STATUSES),
            fields,
        })
    }

    fn name_type(&mut self, id: KindId) -> Result<SmolStr> {
        let kinds = &self.world.kinds;
        let (kind, name) = (&kinds[id], kinds[id].sort_key());
        if let Some((name, _)) = self.types.get_key_value(name) {
            return Ok(name.clone());
        }
        if matches!(self.purpose, Purpose::Loading) {
            self.world.check_kind_is_found(id)?;
        }
        let requires = kind.requires.iter().map(|&it| kinds[it].sort_key().into()).collect();
        self.types.insert(name.into(), SavedType { version: kind.info.schema_version, requires });
        Ok(name.into())
    }

    fn resources(
        &mut self,
        state: &GameState,
        saver: &mut Saver,
    ) -> Result<BTreeMap<&'static str, SavedResource>> {
        let mut resources: Vec<_> = state.resources.iter().collect();
        if let Purpose::Lenient(how) = &self.purpose {
            resources
                .extend(how.resources.iter().filter_map(|&it| self.world.existing_resource(it)));
        }
        resources.sort_unstable_by_key(|resource| resource.value_type.saved_name());
        let mut saved = BTreeMap::new();
        for resource in resources {
            let (of, name) = (resource.value_type, resource.value_type.saved_name());
            let save = |saver: &mut Saver| resource.value.save_value(saver);
            let fields = self.purpose.save_fields((name, of.info, None), saver, save)?;
            self.kept.iter_mut().for_each(|kept| kept.resource(of, &fields, saver));
            if matches!(self.purpose, Purpose::Loading) {
                self.world.check_resource_is_found(of)?;
            }
            let is_left_out = matches!(self.purpose, Purpose::Comparing)
                && of.fresh().value.save_value(&mut saver.fork())? == fields;
            if !is_left_out {
                saved.insert(name, SavedResource { version: of.info.schema_version, fields });
            }
        }
        Ok(saved)
    }
}
