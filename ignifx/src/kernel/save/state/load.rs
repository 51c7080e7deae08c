//! From the data of a save game to a [`GameState`].
//!
//! The tables are built by the operations that keep them sound, so no file can make a broken one.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use smol_str::SmolStr;

use super::entity_rows::{ComponentRow, ENTITIES, EntityRow, EntityTable};
use super::expanded::entities_as_rows;
use super::in_process::InProcess;
use super::kept::{Keeper, Owner, load_fields};
use super::model::{
    ENTITY_FLAGS, STATUSES, SavedFailureCount, SavedResource, SavedScene, SavedWorld, unpack,
};
use super::{AnyValue, ColumnCopy, GameState, Tables};
use crate::capture::{Capture, ChangeKind, Data, Loader, impossible, is_built_in};
use crate::kernel::handle::{ComponentId, Handle};
use crate::kernel::save::coroutines::sources;
use crate::kernel::save::state::sections::Sections;
use crate::kernel::scene::is_deleted_type;
use crate::kernel::world::deferred::SavedDeferred;
use crate::kernel::world::entity::{Flags, SceneNode, Tags, Tree, Uids};
use crate::kernel::world::lifecycle::StackStatus;
use crate::kernel::world::storage::cell::Label;
use crate::kernel::world::storage::{Link, Record, Serial, Slots};
use crate::kernel::world::{KindId, Status, Subject, World};
use crate::schema::LayerMap;
use crate::{Result, Transform};

fn section<'a>(data: &'a Data, key: &str) -> Result<&'a Data> {
    data.get(key).ok_or_else(|| impossible(format_args!("no `{key}`")))
}

/// One of the engine's own sections, none of which may be given up.
fn read<T: Capture>(data: &Data, key: &str, loader: &mut Loader) -> Result<T> {
    T::load(section(data, key)?, loader).map_err(|error| error.at(key))
}

impl GameState {
    /// The game that `data` describes, in this build's types. It runs game code, so needs a guard.
    pub(in crate::kernel) fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        let layers: Vec<SmolStr> = read(data, "layers", loader)?;
        *loader.shared() = LayerMap::between(&layers, loader.world.layers.all_names());
        sources::read(data.get("sources"), loader).map_err(|error| error.at("sources"))?;
        Sections::prepare(section(data, "parts")?, loader)?;
        Keeper::prepare(data, loader)?;
        let (mut loaded, mut resources) = match loader.lent::<InProcess>() {
            Some(kept) => (kept.load(section(data, "world")?, loader)?, kept.resources()?),
            None => (Loaded::read(data, loader)?, Vec::new()),
        };
        resources.extend(read_resources(section(data, "resources")?, loader)?);
        Keeper::recover_resources(&mut resources, loader);
        let coroutines = read(data, "coroutines", loader)?;
        let deferred = section(data, "deferred")?.items()?.iter();
        let deferred = deferred.filter_map(|it| SavedDeferred::load(it, loader).transpose());
        let deferred = deferred.collect::<Result<_>>()?;
        let parts = Sections::load(section(data, "parts")?, loader)?;
        let mut connections = read(data, "connections", loader)?;
        Keeper::finish(&mut loaded.tables.kept, data, &mut connections, loader);
        Ok(Self {
            columns: loaded.columns.into_iter().collect(),
            resources,
            coroutines,
            deferred,
            parts,
            connections,
            timetable: None,
            new_requirements: loaded.new_requirements,
            revived: loaded.revived,
            tables: loaded.tables,
        })
    }
}

/// A game's entities and components, as they are read.
pub(super) struct Loaded {
    tables: Tables,
    columns: BTreeMap<KindId, Box<dyn ColumnCopy>>,
    pub(super) new_requirements: Vec<(KindId, KindId)>,
    revived: Vec<ComponentId>,
}

impl Loaded {
    pub(super) fn of(tables: Tables) -> Self {
        Self { tables, columns: BTreeMap::new(), new_requirements: Vec::new(), revived: Vec::new() }
    }

    fn read(data: &Data, loader: &mut Loader) -> Result<Self> {
        let saved: SavedWorld = read(data, "world", loader)?;
        let rows = match data.get(ENTITIES) {
            Some(rows) => Cow::Borrowed(rows),
            None => Cow::Owned(entities_as_rows(&saved.scenes)?),
        };
        let table = EntityTable::read(&rows, saved.scenes.len())?;
        find_deleted_types(&table, section(data, "parts")?, loader);
        let mut reader = Reader::new(&saved, &table, read(data, "standing", loader)?, loader)?;
        reader.scenes(&saved.scenes, *loader.shared())?;
        reader.components(loader)?;
        reader.check(&saved)?;
        let mut loaded = Self::of(Tables {
            clocks: read::<crate::kernel::time::Clocks>(data, "time", loader)?.checked()?,
            random: read(data, "random", loader)?,
            next_serial: Serial(saved.next_serial),
            interpolations: read(data, "glides", loader)?,
            backlog: read(data, "backlog", loader)?,
            failure_counts: SavedFailureCount::table(read(data, "strikes", loader)?),
            tree: reader.tree,
            transforms: reader.transforms,
            tags: reader.tags,
            uids: reader.uids,
            components: reader.components,
            stack_status: reader.stack_status,
            kept: Default::default(),
        });
        // Columns are in creation order.
        reader.unfilled.sort_by_key(|(row, _)| row.serial);
        let mut last_fields = vec![Data::Null; table.types.len()];
        for (row, (kind, version)) in reader.unfilled {
            let fields = &mut last_fields[row.of_type as usize];
            table.fields.read_into(row.fields.clone(), fields)?;
            loaded.load_row(row.id.0.index, kind, (version, fields), loader)?;
        }
        loader.owner = None;
        let new_requirements = new_requirements(&saved, loader);
        Ok(Self { new_requirements, revived: reader.revived, ..loaded })
    }

    /// The column of `kind`, whose next row the component in `slot` is to have.
    pub(super) fn column(
        &mut self,
        slot: u32,
        kind: KindId,
        world: &World,
    ) -> (&mut dyn ColumnCopy, Label) {
        let column =
            self.columns.entry(kind).or_insert_with(world.kinds[kind].component_type.column.empty);
        let record = &mut self.tables.components[slot];
        (record.kind, record.row) = (kind, column.len());
        (&mut **column, Label::new(slot, record.entity))
    }

    /// It leaves the component's type as the loader's owner.
    pub(super) fn load_row(
        &mut self,
        slot: u32,
        id: KindId,
        (version, fields): (u32, &Data),
        loader: &mut Loader,
    ) -> Result {
        let kind = &loader.world.kinds[id];
        let owner = Owner::Component(ComponentId(self.tables.components.handle(slot)));
        let (column, label) = self.column(slot, id, loader.world);
        kind.sort_key().clone_into(loader.owner.get_or_insert_default());
        let loaded = load_fields(
            (owner, kind.info),
            (version, fields),
            loader,
            move |fields, loader| column.load(label, fields, loader).map(|()| column),
            |column, saver| saver.__unpacked(&mut |saver| column.pack(column.len() - 1, saver)),
        );
        let loaded = loaded.map(drop);
        let Tables { tree, components, .. } = &self.tables;
        loaded.map_err(|it| {
            it.at(format!("{} on {:?}", kind.info.name, tree.name(components[slot].entity)))
        })
    }
}

/// The component types that a patch has deleted along with their entries in levels and prefabs.
#[derive(Default)]
pub(super) struct DeletedTypes(pub BTreeSet<String>);

fn find_deleted_types(table: &EntityTable, parts: &Data, loader: &mut Loader) {
    for (place, &name) in (0..).zip(&table.types) {
        let own = table.components.iter().filter(|it| it.1.of_type == place).map(|it| it.1.id);
        if loader.kind_named(name).is_none() && is_deleted_type(name, own.collect(), parts, loader)
        {
            loader.shared::<DeletedTypes>().0.insert(name.to_owned());
        }
    }
}

pub(in crate::kernel) fn drop_unknown(name: &str, loader: &mut Loader) -> Result {
    let (refusal, is_deleted) =
        (loader.unknown_type(name), loader.shared::<DeletedTypes>().0.contains(name));
    if !loader.tolerance.drops_unknown && !is_deleted {
        return Err(refusal);
    }
    loader.owner = Some(name.to_owned());
    let message = format!("the type `{name}` is gone, so it is dropped");
    match is_deleted {
        true => loader.note(ChangeKind::TypeDropped, message),
        false => loader.waive(&refusal, ChangeKind::TypeDropped, message),
    }
    loader.owner = None;
    Ok(())
}

fn read_resources(saved: &Data, loader: &mut Loader) -> Result<Vec<AnyValue>> {
    let Data::Record(saved) = saved else { return Err(saved.mismatch("a map").at("resources")) };
    let mut resources = Vec::new();
    for (name, data) in BTreeMap::from_iter(saved.iter().map(|(name, data)| (&**name, data))) {
        let saved = SavedResource::read(data, loader).map_err(|it| it.at(name).at("resources"))?;
        match loader.resource_named(name) {
            Some(resource)
                if resource.info.survives_restore && !loader.tolerance.takes_persistent => {}
            Some(resource) => resources.push(resource.load_keeping(name, saved, loader)?),
            // A built-in one has the settings of a feature that is off.
            None if is_built_in(name) || loader.tolerance.drops_unknown => {
                let message = format!("this build has no `{name}`, so that is set aside");
                loader.owner = Some(name.to_string());
                match (!is_built_in(name)).then(|| loader.unknown_type(name)) {
                    Some(refusal) => loader.waive(&refusal, ChangeKind::TypeDropped, message),
                    None => loader.note(ChangeKind::TypeDropped, message),
                }
                loader.owner = None;
                Keeper::keep_resource(name, data, loader);
            }
            None => return Err(loader.unknown_type(name)),
        }
    }
    Ok(resources)
}

fn new_requirements(saved: &SavedWorld, loader: &mut Loader) -> Vec<(KindId, KindId)> {
    let mut pairs = Vec::new();
    for (name, of) in &saved.types {
        let Some(kind) = loader.kind_named(name) else { continue };
        let old: Vec<_> = of.requires.iter().filter_map(|it| loader.kind_named(it)).collect();
        let new = loader.world.kinds[kind].requires.iter().filter(|it| !old.contains(it));
        pairs.extend(new.map(|&required| (kind, required)));
    }
    pairs
}

fn note_revival(kind: KindId, entity: &str, loader: &mut Loader) {
    let kind = &loader.world.kinds[kind];
    let message =
        format!("{} on {entity:?} was disabled for failing, and has a fresh start", kind.info.name);
    loader.owner = Some(kind.sort_key().to_owned());
    loader.note(ChangeKind::ScriptRevived, message);
    loader.owner = None;
}

/// A type's kind, and its version in the save.
type SavedKind = (KindId, u32);

struct Reader<'a> {
    table: &'a EntityTable<'a>,
    /// By their places in the table. `None` for one that is dropped.
    types: Vec<Option<SavedKind>>,
    tree: Tree,
    transforms: Vec<Transform>,
    tags: Tags,
    uids: Uids,
    components: Slots<Record>,
    stack_status: StackStatus,
    /// The components that have a record, and as yet no row.
    unfilled: Vec<(&'a ComponentRow<'a>, SavedKind)>,
    revived: Vec<ComponentId>,
}

impl<'a> Reader<'a> {
    fn new(
        saved: &SavedWorld,
        table: &'a EntityTable,
        stack_status: StackStatus,
        loader: &mut Loader,
    ) -> Result<Self> {
        for name in saved.types.keys() {
            if loader.kind_named(name).is_none() {
                drop_unknown(name, loader)?;
                loader.shared::<Keeper>().has_dropped_components = true;
            }
        }
        let types = table.types.iter().map(|&name| {
            let lacking = || impossible(format_args!("a `{name}` that its types lack"));
            let version = saved.types.get(name).ok_or_else(lacking)?.version;
            Ok(loader.kind_named(name).map(|kind| (kind, version)))
        });
        let types: Vec<_> = types.collect::<Result<_>>()?;
        let mut spare_components = saved.spare_components.clone();
        let mut kept = Vec::with_capacity(table.components.len());
        for (_, row) in &table.components {
            match types[row.of_type as usize] {
                Some(_) => kept.push(row.id.0),
                None => spare_components.release(row.id.0),
            }
        }
        let handles: Vec<Handle> = table.entities.iter().map(|it| it.id.0).collect();
        let scenes: Vec<Handle> = saved.scenes.iter().map(|it| it.id.0).collect();
        let tree = Tree::with_handles(
            (&handles, &saved.spare_entities),
            (&scenes, &saved.spare_scenes),
            saved.active_scene,
        )?;
        Ok(Self {
            table,
            types,
            transforms: vec![Transform::IDENTITY; tree.nodes.slot_count()],
            tree,
            tags: Tags::default(),
            uids: Uids::new(saved.seed),
            components: Slots::with_handles(&kept, &spare_components, Record::VACANT)?,
            stack_status,
            unfilled: Vec::with_capacity(kept.len()),
            revived: Vec::new(),
        })
    }

    fn scenes(&mut self, scenes: &[SavedScene], layers: LayerMap) -> Result {
        let EntityTable { scenes: places, entities, .. } = self.table;
        for (saved, places) in scenes.iter().zip(places) {
            let &SavedScene { id, ref name, persistent, closing, is_hidden, depth, .. } = saved;
            let node = SceneNode { closing, is_hidden, ..SceneNode::new(name, persistent, depth) };
            let is_covered = self.stack_status.covers(&node);
            self.tree.add_scene(node);
            places.clone().try_for_each(|it| self.entity(it, id.0.index, is_covered, &layers))?;
        }
        self.table.tags().for_each(|(place, tag)| self.tags.add(entities[place].id, tag.into()));
        Ok(())
    }

    fn entity(&mut self, place: usize, scene: u32, is_covered: bool, layers: &LayerMap) -> Result {
        let saved: &EntityRow = &self.table.entities[place];
        let is_here = |parent| self.tree.nodes.get(parent).is_some_and(|it| it.scene == scene);
        if saved.parent.is_some_and(|parent| !is_here(parent.0)) {
            return Err(impossible(format_args!("{:?} ahead of its parent", saved.name)));
        }
        let layer = layers.layer(saved.layer).ok_or_else(|| impossible("a layer above 31"))?;
        let parent = Link::from(saved.parent.map(|parent| parent.0.index));
        let index = self.tree.insert(saved.name, parent, scene, Serial(saved.serial)).0.index;
        let mut flags = unpack(saved.flags, &ENTITY_FLAGS);
        let is_active = flags.contains(Flags::ACTIVE) && self.tree.passes_on_activity(parent);
        flags.set(Flags::ACTIVE_IN_HIERARCHY, is_active);
        flags.set(Flags::COVERED, is_covered);
        let node = &mut self.tree.nodes[index];
        (node.flags, node.layer) = (flags, layer);
        self.transforms[index as usize] = self.table.transform(place);
        self.adopt(saved.id.into(), saved.uid)
    }

    fn components(&mut self, loader: &mut Loader) -> Result {
        let mut previous = None;
        for (place, row) in &self.table.components {
            let Some(saved_kind @ (kind, _)) = self.types[row.of_type as usize] else { continue };
            let (entity, serial) = (self.table.entities[*place].id.0.index, Serial(row.serial));
            let status: Status = unpack(row.status, &STATUSES);
            let record = Record { entity, kind, status, serial, ..Record::VACANT };
            let slot = self.components.insert(record).index;
            match previous.replace((entity, slot)) {
                Some((of, older)) if of == entity => self.components[older].next = Link::to(slot),
                _ => self.tree.nodes[entity].first_component = Link::to(slot),
            }
            self.adopt(row.id.into(), row.uid)?;
            self.unfilled.push((row, saved_kind));
            let has_failed = status & (Status::DISABLED_BY_FAILURE | Status::DESTROYED)
                == Status::DISABLED_BY_FAILURE;
            if has_failed && loader.tolerance.revives_scripts {
                self.revived.push(row.id);
                note_revival(kind, self.tree.name(entity), loader);
            }
        }
        Ok(())
    }

    #[inline]
    fn adopt(&mut self, holder: Subject, uid: Option<&str>) -> Result {
        match uid {
            Some(uid) if !self.uids.adopt(holder, uid.into()) => {
                Err(impossible(format_args!("the uid {uid:?} twice")))
            }
            _ => Ok(()),
        }
    }

    fn check(&self, saved: &SavedWorld) -> Result {
        let StackStatus { entries, uncovered, .. } = &self.stack_status;
        let is_open = |it: crate::Scene| self.tree.scenes.get(it.0).is_some_and(|it| !it.closing);
        let is_lasting = |it: &SavedScene| it.persistent && !it.closing && !it.is_hidden;
        let is_sound = saved.scenes.first().is_some_and(is_lasting)
            && is_open(saved.active_scene)
            && !entries.is_empty()
            && uncovered.is_none_or(|depth| depth < entries.len())
            && entries.iter().all(|stack_entry| is_open(stack_entry.home))
            && entries.iter().rev().skip(1).all(|covered| is_open(covered.active));
        if !is_sound {
            return Err(impossible("scenes and states that do not agree"));
        }
        let entities = self.table.entities.iter().map(|it| it.serial);
        let newest = entities.chain(self.unfilled.iter().map(|it| it.0.serial)).max();
        if newest >= Some(saved.next_serial) || saved.next_serial > u64::MAX / 2 {
            return Err(impossible("objects that are newer than the game"));
        }
        Ok(())
    }
}
