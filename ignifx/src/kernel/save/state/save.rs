//! From a [`GameState`] to the data of a save game.

use super::entity_rows::{ComponentRow, ENTITIES, EntityRow, EntityWriter};
use super::in_process::Replaced;
use super::kept::{KEPT, KeptWriter};
use super::model::{
    ENTITY_FLAGS, STATUSES, SavedFailureCount, SavedResource, SavedScene, SavedType, SavedWorld,
    pack,
};
use super::packed_sections::packed;
use super::{ColumnCopy, GameState, Lenient, Obstacle, Tables};
use crate::capture::{Capture, Data, Saver};
use crate::kernel::handle::ComponentId;
use crate::kernel::save::coroutines::sources;
use crate::kernel::world::entity::SceneNode;
use crate::kernel::world::storage::Record;
use crate::kernel::world::{KindId, World};
use crate::{Result, TypeInfo};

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

    /// The form of one of this world's states that the state hash covers. Text in it does not begin
    /// with any of the `stripped` folders.
    pub(in crate::kernel) fn save_for_comparing(
        &mut self,
        state: &GameState,
        stripped: Vec<String>,
    ) -> Result<Data> {
        let mut saver = self.saver();
        saver.stripped = stripped;
        self.catch_panics(|world| state.save(world, Purpose::Comparing, &mut saver))
    }
}

impl GameState {
    /// It runs game code, so it needs a guard.
    pub fn save(&self, world: &World, purpose: Purpose, saver: &mut Saver) -> Result<Data> {
        saver.is_for_hashing = matches!(purpose, Purpose::Comparing);
        crate::kernel::world::signal::forget_held_signals(saver);
        let tables = &self.tables;
        let mut columns = vec![(None, None); world.kinds.ids().count()];
        self.columns.iter().for_each(|(kind, copy)| columns[kind.index()].0 = Some(&**copy));
        let kept = (!saver.is_for_hashing).then(|| KeptWriter::new(&tables.kept));
        let (types, rows) = Default::default();
        let mut writer = Writer { world, tables, columns, purpose, types, rows, kept };
        // A save that stays in this process keeps its tables as they are, beside it.
        let has_tables = saver.lent.is_none();
        let entities = has_tables.then(|| writer.entities(saver)).transpose()?;
        let scenes = match has_tables {
            true => writer.world().save(saver)?,
            false => writer.replaced(saver)?.save(saver)?,
        };
        let resources = writer.resources(self, saver)?;
        let coroutines = self.coroutines.save(saver)?;
        let deferred = self.deferred.iter().map(|it| it.save(saver)).collect::<Result<_>>()?;
        let deferred = packed(saver, |saver| Data::List(deferred).__pack(saver))?;
        let kept = writer.kept.map(|it| it.finish(has_tables, saver)).transpose()?.flatten();
        let parts = self.parts.save(saver)?;
        // Last, since it goes by the signals that the rest has named.
        let connections = packed(saver, |saver| self.connections.__pack(saver))?;
        let mut sections = vec![("layers", world.layers.all_names().to_vec().save(saver)?)];
        if has_tables {
            sections.extend([
                ("time", tables.clocks.save(saver)?),
                ("random", tables.random.save(saver)?),
                ("standing", tables.stack_status.save(saver)?),
                ("backlog", tables.backlog.save(saver)?),
                ("glides", packed(saver, |saver| tables.interpolations.__pack(saver))?),
                ("strikes", SavedFailureCount::list(&tables.failure_counts).save(saver)?),
            ]);
        }
        sections.extend([
            ("world", scenes),
            ("resources", resources),
            ("coroutines", coroutines),
            ("deferred", deferred),
            ("parts", parts),
            ("connections", connections),
        ]);
        sections.extend(entities.map(|it| (ENTITIES, it)));
        sections.extend(kept.map(|it| (KEPT, it)));
        sections.extend((!saver.is_for_hashing).then(|| ("sources", sources::take(saver))));
        Ok(Data::Record(sections.into_iter().map(|(key, data)| (key.into(), data)).collect()))
    }
}

struct Writer<'a, 'p> {
    world: &'a World,
    tables: &'a Tables,
    /// By kind: the state's copy of its values, and its place among `types` once it has one.
    columns: Vec<(Option<&'a dyn ColumnCopy>, Option<u32>)>,
    purpose: Purpose<'p>,
    /// In the order they were met.
    types: Vec<KindId>,
    rows: EntityWriter,
    /// `None` for the state hash, which leaves kept values out.
    kept: Option<KeptWriter<'a>>,
}

impl Writer<'_, '_> {
    /// Comes after [`entities`](Self::entities), which finds the types.
    fn world(&self) -> SavedWorld {
        let (Tables { tree, components, uids, next_serial, .. }, kinds) =
            (self.tables, &self.world.kinds);
        let scenes = tree.ordered_scenes().map(|id| {
            let &SceneNode { ref name, persistent, closing, is_hidden, depth, .. } =
                &tree.scenes[id.0.index];
            let (name, entities) = (name.clone(), Vec::new());
            SavedScene { id, name, persistent, closing, is_hidden, depth, entities }
        });
        let types = self.types.iter().map(|&id| &kinds[id]).map(|kind| {
            let requires = kind.requires.iter().map(|&it| kinds[it].sort_key().into()).collect();
            (kind.sort_key().into(), SavedType { version: kind.info.schema_version, requires })
        });
        SavedWorld {
            scenes: scenes.collect(),
            seed: uids.seed(),
            next_serial: next_serial.0,
            types: types.collect(),
            active_scene: tree.active_scene,
            spare_scenes: tree.scenes.free_slots(),
            spare_entities: tree.nodes.free_slots(),
            spare_components: components.free_slots(),
        }
    }

    fn replaced(&mut self, saver: &mut Saver) -> Result<Vec<Replaced>> {
        let (world, components) = (self.world, &self.tables.components);
        let kinds = world.catalog.replacement.into_iter().flatten();
        let mut all = Vec::from_iter(kinds.flat_map(|kind| world.all_of_kind(kind)));
        all.sort_by_key(|id| components[id.0.index].serial);
        let saved = all.into_iter().map(|id| {
            let record = &components[id.0.index];
            Ok((id, world.kinds[record.kind].info.schema_version, self.fields(id, record, saver)?))
        });
        saved.collect()
    }

    /// Scene by scene, parents first and siblings in order.
    fn entities(&mut self, saver: &mut Saver) -> Result<Data> {
        let (Tables { tree, components, .. }, kinds) = (self.tables, &self.world.kinds);
        self.rows = EntityWriter::with_capacity(tree.nodes.len());
        let fields = saver.packed(|saver| {
            saver.packer.reserve(components.len() * 8);
            for scene in tree.ordered_scenes() {
                for root in tree.siblings_from(tree.scenes[scene.0.index].first_root) {
                    tree.subtree(root).try_for_each(|index| self.entity(index, saver))?;
                }
                self.rows.end();
            }
            Ok(())
        })?;
        let types = self.types.iter().map(|&it| kinds[it].sort_key());
        Ok(std::mem::take(&mut self.rows).finish(types, fields))
    }

    #[inline]
    fn entity(&mut self, index: u32, saver: &mut Saver) -> Result {
        let Tables { tree, components, uids, tags, transforms, .. } = self.tables;
        let (id, node, name) = (tree.entity(index), &tree.nodes[index], tree.name(index));
        let uid = uids.adopted(id.into(), node.serial);
        let row = EntityRow {
            id,
            parent: node.parent.get().map(|parent| tree.entity(parent)),
            serial: node.serial.0,
            flags: pack(node.flags, &ENTITY_FLAGS),
            layer: node.layer,
            name,
            uid: uid.as_deref(),
        };
        self.rows.entity(&row, tags.of(id), &transforms[index as usize]);
        let mut next = node.first_component;
        while let Some(slot) = next.get() {
            self.component(slot, saver).map_err(|error| error.at(format_args!("{name:?}")))?;
            next = components[slot].next;
        }
        self.rows.end();
        Ok(())
    }

    #[inline]
    fn component(&mut self, slot: u32, saver: &mut Saver) -> Result {
        let Tables { components, uids, .. } = self.tables;
        let (id, record) = (ComponentId(components.handle(slot)), &components[slot]);
        let (start, (copy, of_type)) = (saver.packer.len(), self.columns[record.kind.index()]);
        if matches!(self.purpose, Purpose::Lenient(_))
            || self.kept.as_ref().is_some_and(|kept| kept.has(id))
        {
            let fields = self.fields(id, record, saver)?;
            saver.packer.data(&fields)?;
        } else if let Err(error) = pack_fields(self.world, copy, record, saver) {
            return Err(error.at(self.world.kinds[record.kind].info.name));
        }
        let of_type = of_type.map_or_else(|| self.add_type(record.kind), Ok)?;
        let uid = uids.adopted(id.into(), record.serial);
        self.rows.component(&ComponentRow {
            id,
            of_type,
            serial: record.serial.0,
            status: pack(record.status, &STATUSES),
            uid: uid.as_deref(),
            fields: start..saver.packer.len(),
        });
        Ok(())
    }

    /// The fields as a tree, for a save that leaves some out or adds kept ones.
    fn fields(&mut self, id: ComponentId, record: &Record, saver: &mut Saver) -> Result<Data> {
        let (world, copy) = (self.world, self.columns[record.kind.index()].0);
        let kind = &world.kinds[record.kind];
        let save = |saver: &mut Saver| {
            saver.__unpacked(&mut |saver| pack_fields(world, copy, record, saver))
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
        Ok(fields)
    }

    #[cold]
    fn add_type(&mut self, id: KindId) -> Result<u32> {
        if matches!(self.purpose, Purpose::Loading) {
            self.world.check_kind_is_found(id)?;
        }
        self.types.push(id);
        Ok(*self.columns[id.index()].1.insert(self.types.len() as u32 - 1))
    }

    fn resources(&mut self, state: &GameState, saver: &mut Saver) -> Result<Data> {
        let mut resources: Vec<_> = state.resources.iter().collect();
        if let Purpose::Lenient(how) = &self.purpose {
            resources
                .extend(how.resources.iter().filter_map(|&it| self.world.existing_resource(it)));
        }
        resources.sort_unstable_by_key(|resource| resource.value_type.saved_name());
        let mut saved = Vec::new();
        for resource in resources {
            let (of, name) = (resource.value_type, resource.value_type.saved_name());
            let fields = if matches!(self.purpose, Purpose::Lenient(_))
                || self.kept.as_ref().is_some_and(|kept| kept.has_resource(of))
            {
                let save = |saver: &mut Saver| resource.value.save_value(saver);
                let fields = self.purpose.save_fields((name, of.info, None), saver, save)?;
                self.kept.iter_mut().for_each(|kept| kept.resource(of, &fields, saver));
                packed(saver, |saver| fields.__pack(saver))?
            } else {
                packed(saver, |it| resource.value.pack_value(it))
                    .map_err(|it| it.at(of.info.name))?
            };
            if matches!(self.purpose, Purpose::Loading) {
                self.world.check_resource_is_found(of)?;
            }
            let is_left_out = matches!(self.purpose, Purpose::Comparing) && {
                let mut apart = saver.fork();
                (apart.is_for_hashing, apart.stripped) = (true, saver.stripped.clone());
                packed(&mut apart, |saver| of.fresh().value.pack_value(saver))? == fields
            };
            if !is_left_out {
                saved.push((name.into(), SavedResource::record(of.info.schema_version, fields)));
            }
        }
        Ok(Data::Record(saved))
    }
}

/// From the state's `copy` of the column, or else from the world.
#[inline]
fn pack_fields(
    world: &World,
    copy: Option<&dyn ColumnCopy>,
    record: &Record,
    saver: &mut Saver,
) -> Result {
    if let Some(copy) = copy {
        return copy.pack(record.row, saver);
    }
    let kind = &world.kinds[record.kind];
    (kind.component_type.column.pack)(&*kind.column, &world.key, record.row, saver)
}
