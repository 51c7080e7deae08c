//! The `entities` of a save: a row of a few bytes for each entity and component, the transforms side
//! by side, and all components' fields packed. `docs/save-files.md` gives the form.

use std::ops::Range;

use glam::{Quat, Vec3};

use crate::capture::{Data, RowReader, RowWriter, Unpacker, impossible};
use crate::kernel::handle::{ComponentId, Entity};
use crate::{Result, Transform};

pub(super) const ENTITIES: &str = "entities";

pub(super) struct EntityRow<'a> {
    pub id: Entity,
    pub parent: Option<Entity>,
    pub serial: u64,
    pub flags: u32,
    pub layer: u8,
    pub name: &'a str,
    pub uid: Option<&'a str>,
}

pub(super) struct ComponentRow<'a> {
    pub id: ComponentId,
    /// A place among the table's types.
    pub of_type: u32,
    pub serial: u64,
    pub status: u32,
    pub uid: Option<&'a str>,
    /// The words of its fields.
    pub fields: Range<usize>,
}

/// The last of each number that is stored as a step.
#[derive(Default)]
struct Last {
    entity: u64,
    parent: u64,
    component: u64,
    serial: u64,
}

type TransformBytes = [[u8; 4]; 10];

#[inline]
pub(super) fn bytes_of(transform: &Transform) -> TransformBytes {
    let Transform { local_position: p, local_rotation: r, local_scale: s } = *transform;
    let floats = [p.x, p.y, p.z, r.x, r.y, r.z, r.w, s.x, s.y, s.z];
    floats.map(|it| if it.is_nan() { f32::NAN } else { it }.to_le_bytes())
}

/// The section, from its `rows`, `transforms` and `fields`.
pub(super) fn section<'a>(
    types: impl IntoIterator<Item = &'a str>,
    (rows, transforms, fields): (Data, Vec<TransformBytes>, Data),
) -> Data {
    let types = types.into_iter().map(|name| Data::Text(name.to_owned().into()));
    Data::Record(Vec::new()).with([
        ("types", Data::List(types.collect())),
        ("rows", rows),
        ("transforms", Data::Bytes(transforms.into_flattened().into_flattened())),
        ("fields", fields),
    ])
}

#[derive(Default)]
pub(super) struct EntityWriter {
    rows: RowWriter,
    transforms: Vec<TransformBytes>,
    last: Last,
}

impl EntityWriter {
    pub fn with_capacity(entities: usize) -> Self {
        let rows = RowWriter(Vec::with_capacity(entities * 32));
        Self { rows, transforms: Vec::with_capacity(entities), last: Last::default() }
    }

    /// Its components follow, and then [`end`](Self::end).
    #[inline]
    pub fn entity(&mut self, row: &EntityRow, tags: &[impl AsRef<str>], transform: &Transform) {
        let Self { rows, transforms, last } = self;
        rows.handle(&mut last.entity, Some(row.id.0));
        rows.handle(&mut last.parent, row.parent.map(|it| it.0));
        rows.step(&mut last.serial, row.serial);
        rows.number(row.flags.into());
        rows.number(row.layer.into());
        rows.text(Some(row.name));
        rows.text(row.uid);
        tags.iter().for_each(|tag| rows.text(Some(tag.as_ref())));
        rows.text(None);
        transforms.push(bytes_of(transform));
    }

    /// Its fields are the next after those of the last one.
    #[inline]
    pub fn component(&mut self, row: &ComponentRow) {
        let Self { rows, last, .. } = self;
        rows.handle(&mut last.component, Some(row.id.0));
        rows.number(row.of_type.into());
        rows.step(&mut last.serial, row.serial);
        rows.number(row.status.into());
        rows.text(row.uid);
        rows.number(row.fields.len() as u64);
    }

    /// Ends the components of an entity, or the entities of a scene.
    #[inline]
    pub fn end(&mut self) {
        self.rows.number(0);
    }

    pub fn finish<'a>(self, types: impl IntoIterator<Item = &'a str>, fields: Vec<u8>) -> Data {
        section(types, (Data::Bytes(self.rows.0), self.transforms, Data::Bytes(fields)))
    }
}

/// What an [`EntityWriter`] wrote, in the same order.
pub(super) struct EntityTable<'a> {
    pub types: Vec<&'a str>,
    /// The places of each scene's entities.
    pub scenes: Vec<Range<usize>>,
    pub entities: Vec<EntityRow<'a>>,
    /// Each with the place of its entity.
    pub components: Vec<(usize, ComponentRow<'a>)>,
    /// The entities that have any, and the rows from the first of them on.
    tags: Vec<(usize, &'a [u8])>,
    pub fields: Unpacker<'a>,
    transforms: &'a [TransformBytes],
}

impl<'a> EntityTable<'a> {
    pub fn read(data: &'a Data, scenes: usize) -> Result<Self> {
        let types = data.get("types").unwrap_or(&Data::Null).items()?.iter().map(Data::text);
        let transforms = data.bytes_at("transforms")?.as_chunks().0.as_chunks().0;
        let mut table = Self {
            types: types.collect::<Result<_>>()?,
            scenes: Vec::new(),
            entities: Vec::with_capacity(transforms.len()),
            components: Vec::with_capacity(transforms.len()),
            tags: Vec::new(),
            fields: Unpacker::new(data.bytes_at("fields")?)?,
            transforms,
        };
        let read = table.read_rows(RowReader(data.bytes_at("rows")?), scenes);
        read.map(|()| table).ok_or_else(|| impossible("entities that cannot be read"))
    }

    fn read_rows(&mut self, mut rows: RowReader<'a>, scenes: usize) -> Option<()> {
        let (mut last, mut words) = (Last::default(), 0_usize);
        for _ in 0..scenes {
            let first = self.entities.len();
            while let Some(id) = rows.handle(&mut last.entity)? {
                let place = Some(self.entities.len()).filter(|&it| it < self.transforms.len())?;
                self.entities.push(EntityRow {
                    id: Entity(id),
                    parent: rows.handle(&mut last.parent)?.map(Entity),
                    serial: rows.step(&mut last.serial)?,
                    flags: rows.number()?,
                    layer: rows.number()?,
                    name: rows.text()??,
                    uid: rows.text()?,
                });
                let tags = rows.0;
                if rows.text()?.is_some() {
                    self.tags.push((place, tags));
                    while rows.text()?.is_some() {}
                }
                while let Some(id) = rows.handle(&mut last.component)? {
                    let row = ComponentRow {
                        id: ComponentId(id),
                        of_type: rows.number().filter(|&it| (it as usize) < self.types.len())?,
                        serial: rows.step(&mut last.serial)?,
                        status: rows.number()?,
                        uid: rows.text()?,
                        fields: self.fields.next_range(&mut words, rows.number()?)?,
                    };
                    self.components.push((place, row));
                }
            }
            self.scenes.push(first..self.entities.len());
        }
        rows.0.is_empty().then_some(())
    }

    /// Each with the place of its entity.
    pub fn tags(&self) -> impl Iterator<Item = (usize, &'a str)> {
        self.tags.iter().flat_map(|&(place, rows)| {
            let mut rows = RowReader(rows);
            std::iter::from_fn(move || Some((place, rows.text()??)))
        })
    }

    #[inline]
    pub fn transform(&self, place: usize) -> Transform {
        let floats = self.transforms[place].map(f32::from_le_bytes);
        Transform {
            local_position: Vec3::from_slice(&floats[..3]),
            local_rotation: Quat::from_slice(&floats[3..7]),
            local_scale: Vec3::from_slice(&floats[7..]),
        }
    }
}
