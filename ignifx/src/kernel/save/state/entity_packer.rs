//! From the entities and components of a [`GameState`] to their rows in a save.

use std::mem::take;
use std::ops::Range;

use super::entity_rows::{self, ComponentRow, EntityRow, EntityWriter};
use super::in_process::Replaced;
use super::kept::KeptWriter;
use super::model::{ENTITY_FLAGS, STATUSES, SavedScene, SavedType, SavedWorld, pack};
use super::{ColumnCopy, GameState, Purpose, Tables};
use crate::Result;
use crate::capture::{Data, Packer, Saver};
use crate::kernel::handle::ComponentId;
use crate::kernel::world::entity::SceneNode;
use crate::kernel::world::storage::Record;
use crate::kernel::world::{KindId, World};

/// How many entities are saved in one step.
const STEP: usize = 2048;
/// Stands among the entities where a scene ends.
const END_OF_SCENE: u32 = u32::MAX;

/// How far the entities have been saved.
#[derive(Default)]
pub(super) struct PackedEntities {
    /// Scene by scene, parents first and siblings in order.
    order: Vec<u32>,
    next: usize,
    /// In the order they were met, and by kind the place among them.
    types: Vec<KindId>,
    places: Vec<Option<u32>>,
    rows: EntityWriter,
    fields: Packer,
    /// If the next frame of a history may reuse them: each component's slot, and its words there.
    placed: Option<Vec<(u32, Range<usize>)>>,
}

impl PackedEntities {
    pub fn new(state: &GameState, is_reused: bool, saver: &Saver) -> Self {
        let Tables { tree, components, .. } = &state.tables;
        let (mut order, mut fields) =
            (Vec::with_capacity(tree.nodes.len() + 8), saver.new_packer());
        for scene in tree.ordered_scenes() {
            let roots = tree.siblings_from(tree.scenes[scene.0.index].first_root);
            roots.for_each(|root| tree.subtree(root).for_each(|index| order.push(index)));
            order.push(END_OF_SCENE);
        }
        fields.reserve(components.len() * 8);
        let rows = EntityWriter::with_capacity(tree.nodes.len());
        let placed = is_reused.then(|| Vec::with_capacity(components.len()));
        Self { order, rows, fields, placed, ..Self::default() }
    }

    pub fn steps_for(state: &GameState) -> usize {
        state.tables.tree.nodes.len() / STEP + 1
    }
}

/// What one step works with.
pub(super) struct EntityPacker<'a, 'p> {
    world: &'a World,
    tables: &'a Tables,
    /// By kind, the state's copy of its values.
    columns: Vec<Option<&'a dyn ColumnCopy>>,
    purpose: &'a mut Purpose<'p>,
    kept: &'a mut Option<KeptWriter>,
    done: &'a mut PackedEntities,
}

impl<'a, 'p> EntityPacker<'a, 'p> {
    pub fn new(
        (state, world): (&'a GameState, &'a World),
        purpose: &'a mut Purpose<'p>,
        kept: &'a mut Option<KeptWriter>,
        done: &'a mut PackedEntities,
    ) -> Self {
        let mut columns = vec![None; world.kinds.ids().count()];
        state.columns.iter().for_each(|(kind, copy)| columns[kind.index()] = Some(&**copy));
        done.places.resize(columns.len(), None);
        Self { world, tables: &state.tables, columns, purpose, kept, done }
    }

    /// The last step gives the section.
    pub fn step(&mut self, saver: &mut Saver) -> Result<Option<Data>> {
        let (mut fields, count) = (take(&mut self.done.fields), self.done.order.len());
        let end = count.min(self.done.next + STEP);
        saver.pack_into(&mut fields, |saver| -> Result {
            for at in std::mem::replace(&mut self.done.next, end)..end {
                match self.done.order[at] {
                    END_OF_SCENE => self.done.rows.end(),
                    index => self.entity(index, saver)?,
                }
            }
            Ok(())
        })?;
        self.done.fields = fields;
        if end < count {
            return Ok(None);
        }
        let fields = match self.done.placed {
            Some(_) => self.done.fields.to_bytes()?,
            None => take(&mut self.done.fields).finish()?,
        };
        Ok(Some(take(&mut self.done.rows).finish(self.type_names(), fields)))
    }

    /// The section, if the entities are those of the last one but for their transforms and the fields
    /// of `kinds`. A column that is the same is `Null`. It is `None` if any fields have changed size.
    pub fn update(&mut self, kinds: &[KindId], saver: &mut Saver) -> Result<Option<Data>> {
        let (PackedEntities { order, fields, placed, .. }, world) = (&mut *self.done, self.world);
        let mut is_changed = vec![false; self.columns.len()];
        kinds.iter().for_each(|kind| is_changed[kind.index()] = true);
        let fits = saver.pack_into(fields, |saver| -> Result<bool> {
            for (slot, place) in placed.iter().filter(|_| !kinds.is_empty()).flatten() {
                let (record, mark) = (&self.tables.components[*slot], saver.packer.mark());
                if is_changed[record.kind.index()] {
                    pack_fields(world, self.columns[record.kind.index()], record, saver)
                        .map_err(|error| error.at(world.kinds[record.kind].info.name))?;
                    if !saver.packer.overwrite(place.clone(), mark) {
                        return Ok(false);
                    }
                }
            }
            Ok(true)
        });
        if !fits? {
            return Ok(None);
        }
        let fields = if kinds.is_empty() { Data::Null } else { Data::Bytes(fields.to_bytes()?) };
        let mut transforms = Vec::with_capacity(order.len());
        for of_scene in order.split(|&it| it == END_OF_SCENE) {
            let all = of_scene.iter().map(|&it| &self.tables.transforms[it as usize]);
            transforms.extend(all.map(entity_rows::bytes_of));
        }
        Ok(Some(entity_rows::section(self.type_names(), (Data::Null, transforms, fields))))
    }

    fn type_names(&self) -> impl Iterator<Item = &str> {
        self.done.types.iter().map(|&it| self.world.kinds[it].sort_key())
    }

    /// Comes after the [steps](Self::step), which find the types.
    pub fn world(&self) -> SavedWorld {
        let (Tables { tree, components, uids, next_serial, .. }, kinds) =
            (self.tables, &self.world.kinds);
        let scenes = tree.ordered_scenes().map(|id| {
            let &SceneNode { ref name, persistent, closing, is_hidden, depth, .. } =
                &tree.scenes[id.0.index];
            let (name, entities) = (name.clone(), Vec::new());
            SavedScene { id, name, persistent, closing, is_hidden, depth, entities }
        });
        let types = self.done.types.iter().map(|&id| &kinds[id]).map(|kind| {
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

    pub fn replaced(&mut self, saver: &mut Saver) -> Result<Vec<Replaced>> {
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
        self.done.rows.entity(&row, tags.of(id), &transforms[index as usize]);
        let mut next = node.first_component;
        while let Some(slot) = next.get() {
            self.component(slot, saver).map_err(|error| error.at(format_args!("{name:?}")))?;
            next = components[slot].next;
        }
        self.done.rows.end();
        Ok(())
    }

    #[inline]
    fn component(&mut self, slot: u32, saver: &mut Saver) -> Result {
        let Tables { components, uids, .. } = self.tables;
        let (id, record) = (ComponentId(components.handle(slot)), &components[slot]);
        let (start, kind) = (saver.packer.len(), record.kind.index());
        let (copy, of_type) = (self.columns[kind], self.done.places[kind]);
        if matches!(self.purpose, Purpose::Lenient(_))
            || self.kept.as_ref().is_some_and(|kept| kept.has(id))
        {
            let fields = self.fields(id, record, saver)?;
            saver.packer.data(&fields)?;
        } else if let Err(error) = pack_fields(self.world, copy, record, saver) {
            return Err(error.at(self.world.kinds[record.kind].info.name));
        }
        let of_type = of_type.map_or_else(|| self.add_type(record.kind), Ok)?;
        if let Some(placed) = &mut self.done.placed {
            placed.push((slot, start..saver.packer.len()));
        }
        let uid = uids.adopted(id.into(), record.serial);
        self.done.rows.component(&ComponentRow {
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
        let (world, copy) = (self.world, self.columns[record.kind.index()]);
        let kind = &world.kinds[record.kind];
        let save = |saver: &mut Saver| {
            saver.__unpacked(&mut |saver| pack_fields(world, copy, record, saver))
        };
        let owner = (kind.sort_key(), kind.info, Some(record.kind));
        let fields = self.purpose.save_fields(owner, saver, save)?;
        if let Some(kept) = self.kept {
            kept.component(id, &fields, saver);
            if matches!(&*self.purpose, Purpose::Lenient(how) if how.recreated.contains(&record.kind))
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
        self.done.types.push(id);
        Ok(*self.done.places[id.index()].insert(self.done.types.len() as u32 - 1))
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
