//! A save's body with a record for each entity and coroutine, in place of their rows. Format version
//! 1 stores it so, and it is the form in which one value can be found by its names.

use std::collections::BTreeMap;

use smol_str::SmolStr;

use super::entity_rows::{ComponentRow, ENTITIES, EntityRow, EntityTable, EntityWriter};
use super::model::SavedScene;
use crate::capture::{Data, Loader, Packer, Saver, impossible};
use crate::kernel::save::coroutines::rows::{
    CoroutineReader, CoroutineRow, CoroutineWriter, RUNNING,
};
use crate::{Capture, ComponentId, Entity, Result, Transform};

#[derive(Capture)]
pub(super) struct SavedEntity {
    id: Entity,
    name: SmolStr,
    parent: Option<Entity>,
    serial: u64,
    uid: Option<SmolStr>,
    flags: u32,
    layer: u8,
    tags: Vec<SmolStr>,
    transform: Transform,
    components: Vec<SavedComponent>,
}

#[derive(Capture)]
struct SavedComponent {
    id: ComponentId,
    #[capture(rename = "type")]
    type_name: SmolStr,
    serial: u64,
    uid: Option<SmolStr>,
    status: u32,
    fields: Data,
}

#[derive(Capture)]
struct SavedCoroutine {
    number: u64,
    script: Option<ComponentId>,
    flags: Vec<SmolStr>,
    clocks: [f64; 2],
    alarms: [Option<f64>; 2],
    body: Data,
}

/// In the order of their bits in a row.
const COROUTINE_FLAGS: [&str; 6] = [
    "evenWhenDisabled",
    "evenWhenPaused",
    "standsStill",
    "dueAtUpdate",
    "dueAtFixedStep",
    "missedFixedStep",
];

/// The keys of a coroutine's body that say which code it is.
const NAME_KEYS: [&str; 4] = ["of", "name", "source", "fingerprint"];

/// Leaves a body as it is if it has no rows.
pub(in crate::kernel) fn expand(mut body: Data) -> Result<Data> {
    let Data::Record(sections) = &mut body else { return Ok(body) };
    let Some(at) = sections.iter().position(|it| it.0 == ENTITIES) else { return Ok(body) };
    let (_, entities) = sections.remove(at);
    let scenes = body.get_mut("world").and_then(|it| it.get_mut("scenes"));
    if let Some(Data::List(scenes)) = scenes {
        for (entities, scene) in expand_entities(&entities, scenes.len())?.into_iter().zip(scenes) {
            *scene = std::mem::take(scene).with([(ENTITIES, entities)]);
        }
    }
    if let Some(running) = body.get_mut("coroutines").and_then(|it| it.get_mut(RUNNING)) {
        *running = Data::List(expand_coroutines(running)?);
    }
    Ok(body)
}

/// A list for each scene.
fn expand_entities(data: &Data, scenes: usize) -> Result<Vec<Data>> {
    let table = EntityTable::read(data, scenes)?;
    let mut all = Vec::from_iter(table.entities.iter().enumerate().map(|(place, row)| {
        let EntityRow { id, parent, serial, flags, layer, .. } = *row;
        let (name, uid, transform) =
            (row.name.into(), row.uid.map(Into::into), table.transform(place));
        let (tags, components) = Default::default();
        SavedEntity { id, name, parent, serial, uid, flags, layer, tags, transform, components }
    }));
    table.tags().for_each(|(place, tag)| all[place].tags.push(tag.into()));
    for (place, row) in &table.components {
        let (&ComponentRow { id, serial, status, .. }, mut fields) = (row, Data::Null);
        table.fields.read_into(row.fields.clone(), &mut fields)?;
        let (type_name, uid) = (table.types[row.of_type as usize].into(), row.uid.map(Into::into));
        all[*place].components.push(SavedComponent { id, type_name, serial, uid, status, fields });
    }
    let saver = &mut Saver::of_no_game();
    let mut list = |all: &[SavedEntity]| all.iter().map(|it| it.save(saver)).collect::<Result<_>>();
    table.scenes.iter().map(|places| list(&all[places.clone()]).map(Data::List)).collect()
}

pub(super) fn expand_coroutines(running: &Data) -> Result<Vec<Data>> {
    let (mut reader, saver, mut all) =
        (CoroutineReader::new(running)?, &mut Saver::of_no_game(), vec![]);
    while let Some(row) = reader.next_row()? {
        let (&CoroutineRow { number, script, clocks, alarms, .. }, mut body) = (&row, Data::Null);
        reader.bodies.read_into(row.body, &mut body)?;
        if let (Data::Record(body), Data::Record(name)) = (&mut body, &reader.names[row.name]) {
            body.extend_from_slice(name);
        }
        let flags = (0..).zip(COROUTINE_FLAGS).filter(|(bit, _)| row.flags >> bit & 1 == 1);
        let flags = flags.map(|(_, name)| name.into()).collect();
        all.push(SavedCoroutine { number, script, flags, clocks, alarms, body }.save(saver)?);
    }
    Ok(all)
}

/// The rows of the entities that these scenes have as records.
pub(super) fn entities_as_rows(scenes: &[SavedScene]) -> Result<Data> {
    let (mut writer, mut packer) = (EntityWriter::default(), Packer::default());
    let (mut types, mut numbers) = (Vec::new(), BTreeMap::new());
    for scene in scenes {
        for saved @ &SavedEntity { id, parent, serial, flags, layer, .. } in &scene.entities {
            let (name, uid) = (&*saved.name, saved.uid.as_deref());
            let row = EntityRow { id, parent, serial, flags, layer, name, uid };
            writer.entity(&row, &saved.tags, &saved.transform);
            for saved @ &SavedComponent { id, serial, status, .. } in &saved.components {
                let of_type = *numbers.entry(&saved.type_name).or_insert_with(|| {
                    types.push(&*saved.type_name);
                    types.len() as u32 - 1
                });
                let (uid, start) = (saved.uid.as_deref(), packer.len());
                packer.data(&saved.fields)?;
                let fields = start..packer.len();
                writer.component(&ComponentRow { id, of_type, serial, status, uid, fields });
            }
            writer.end();
        }
        writer.end();
    }
    Ok(writer.finish(types, packer.finish()?))
}

pub(in crate::kernel) fn coroutines_as_rows(records: &[Data], loader: &mut Loader) -> Result<Data> {
    let (mut writer, mut packer) = (CoroutineWriter::default(), Packer::default());
    let (mut names, mut places) = (Vec::new(), BTreeMap::new());
    for record in records {
        let SavedCoroutine { number, script, flags, clocks, alarms, body } =
            SavedCoroutine::load(record, loader)?;
        let flags = flags.iter().try_fold(0, |flags, name| {
            Some(flags | 1 << COROUTINE_FLAGS.iter().position(|it| name == it)?)
        });
        let flags = flags.ok_or_else(|| impossible("coroutines with an impossible flag"))?;
        let Data::Record(body) = body else { return Err(body.mismatch("a coroutine")) };
        let (name, body) = body.into_iter().partition(|it| NAME_KEYS.contains(&&*it.0));
        let name = *places.entry(Data::Record(name)).or_insert_with_key(|name| {
            names.push(name.clone());
            names.len() - 1
        });
        let start = packer.len();
        packer.data(&Data::Record(body))?;
        let body = start..packer.len();
        writer.push(&CoroutineRow { number, script, flags, clocks, alarms, name, body });
    }
    Ok(writer.finish(names, packer.finish()?))
}
