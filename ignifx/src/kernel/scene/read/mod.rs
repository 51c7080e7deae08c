//! From an expanded file to a [`Plan`]. Nothing here changes the world.

mod custom;
mod kept;
mod props;
mod spot;
mod value;

use std::panic::catch_unwind;

use glam::{Quat, Vec3};
use ignifx_format::json::NodeId;
use ignifx_format::scene::{Bundle, Component, Entity, Expansion};
use ignifx_format::{Node, Problem, Problems, did_you_mean};
use kept::KeptValues;
use props::PropsReader;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use value::{Decoder, Origin};

use super::plan::{Notes, Plan, PlannedComponent, PlannedEntity};
use crate::assets::AnyAsset;
use crate::kernel::world::{KindId, panic_error};
use crate::schema::Reflect;
use crate::{Code, Result, Transform, Uid, World};

/// Checks `bundle` against the world's types, and waits for the assets that it names. The plan is
/// fit to build if no error was added, and for as long as those assets' handles are held.
pub(super) fn compile(
    world: &World,
    bundle: &Bundle,
    keep_unknown: bool,
    problems: &mut Problems,
) -> (Plan, Vec<AnyAsset>) {
    // Asked for together, they load in parallel.
    let addresses = bundle.asset_addresses().into_iter();
    let mut held: Vec<_> =
        addresses.filter_map(|it| world.assets().load_any_quietly(it).ok()).collect();

    let expansion = bundle.expand(problems);
    let kinds = find_kinds(world, &expansion, keep_unknown, problems);
    let mut decoder = Decoder {
        world,
        expansion: &expansion,
        kinds: &kinds,
        assets: FxHashMap::default(),
        problems: std::mem::take(problems),
        origin: Origin::default(),
        owner: "",
        kept: Vec::new(),
        has_references: false,
    };
    let mut plan = Plan {
        expanded: Default::default(),
        bundle: bundle.clone(),
        entities: Vec::with_capacity(expansion.entities.len()),
        components: Vec::with_capacity(expansion.components.len()),
        values: Vec::new(),
        notes: FxHashMap::default(),
        assets: Vec::new(),
        needed_for_saving: !bundle.root.instances.is_empty() || bundle.root.has_unknown_keys,
    };
    let mut understudies = FxHashMap::default();
    for entity in &expansion.entities {
        plan.add_entity(&mut decoder, entity);
        refuse_duplicates(&mut decoder, entity);
        for index in entity.components.clone().map(|index| index as usize) {
            let component = &expansion.components[index];
            plan.add_component(&mut decoder, component, kinds[index], &mut understudies);
        }
    }
    for (asset, _) in decoder.assets.into_values() {
        plan.assets.push(asset.uncounted());
        held.push(asset);
    }
    *problems = decoder.problems;
    (plan, held)
}

impl Plan {
    fn own_uid(&self, scope: u32, uid: Option<NodeId>) -> Option<Uid> {
        uid.filter(|_| scope == 0).map(|uid| self.bundle.root.json.node(uid).text().into())
    }

    fn add_entity(&mut self, decoder: &mut Decoder<'_>, entity: &Entity<'_>) {
        let (given, entry) = (&entity.properties, decoder.expansion.entity_entry(entity));
        let layer = given.layer.map_or(Some(0), |name| decoder.layer(name));
        let has_lost_its_parent = entry.parent.is_some() && entity.parent.is_none();
        let has_comments =
            decoder.expansion.file(entity.scope).json.node(entry.node).has_comments();
        self.needed_for_saving |= layer.is_none() || has_lost_its_parent || has_comments;
        let tags = given.tags.and_then(Node::items).into_iter().flatten();
        self.entities.push(PlannedEntity {
            name: entity.name().into(),
            uid: self.own_uid(entity.scope, entry.uid),
            parent: entity.parent,
            active: given.active.unwrap_or(true),
            is_static: given.is_static.unwrap_or(false),
            layer: layer.unwrap_or(0),
            tags: tags.map(|tag| SmolStr::new(tag.text())).collect(),
            transform: Transform {
                local_position: given.position.map_or(Vec3::ZERO, Vec3::from),
                local_rotation: given.rotation.map_or(Quat::IDENTITY, Quat::from_array),
                local_scale: given.scale.map_or(Vec3::ONE, Vec3::from),
            },
            components: entity.components.clone(),
            instance: match entity.scope {
                0 => entry.instance.map(|instance| (self.entities.len() as u32, instance)),
                _ => entity.parent.and_then(|parent| self.entities[parent as usize].instance),
            },
        });
    }

    /// Each value is tried on an understudy of its type. So a `Default` that panics, or a `Field`
    /// of the game's own that refuses a value, fails the load before the world is touched.
    fn add_component(
        &mut self,
        decoder: &mut Decoder<'_>,
        component: &Component<'_>,
        kind: Option<KindId>,
        understudies: &mut FxHashMap<KindId, Result<Box<dyn Reflect>>>,
    ) {
        let first = self.values.len();
        let notes = kind.and_then(|kind| {
            let component_type = decoder.world.kinds[kind].component_type;
            let understudy =
                understudies.entry(kind).or_insert_with(|| understudy(decoder.world, kind));
            let outcome =
                understudy.as_mut().map_err(|error| error.clone()).and_then(|understudy| {
                    let (values, notes, kept) =
                        (&mut self.values, Notes::default(), KeptValues::default());
                    let notes = PropsReader {
                        decoder,
                        component_type,
                        values,
                        first,
                        notes,
                        kept,
                        is_mid_batch: false,
                    }
                    .read(component);
                    for planned in &self.values[first..] {
                        let (field, schema) =
                            (planned.field as usize, component_type.info().schema);
                        let outcome = understudy.__assign(field, planned.value.clone());
                        outcome.map_err(|error| error.at(schema.fields[field].key))?;
                    }
                    Ok(notes)
                });
            let outcome = outcome.map_err(|error| {
                let message =
                    format!("`{}` cannot be made: {}", component_type.info().name, error.message());
                decoder.expansion.type_node(component).error(error.code().number(), message)
            });
            decoder.problems.take(outcome)
        });
        self.needed_for_saving |= kind.is_none();
        if let Some(notes) = notes.filter(|notes| !notes.is_empty()) {
            self.notes.insert(self.components.len() as u32, notes);
            self.needed_for_saving = true;
        }
        self.components.push(PlannedComponent {
            kind,
            entity: component.entity,
            is_inherited: component.scope != 0,
            uid: self.own_uid(component.scope, decoder.expansion.component_entry(component).uid),
            enabled: component.enabled,
            values: first as u32..self.values.len() as u32,
        });
    }
}

impl Notes {
    fn is_empty(&self) -> bool {
        self.kept.is_empty() && self.pins.is_empty() && self.skipped.is_empty()
    }
}

/// A value at its defaults. Those of the types that it requires are tried too.
fn understudy(world: &World, kind: KindId) -> Result<Box<dyn Reflect>> {
    let (component_type, requires) =
        (world.kinds[kind].component_type, &world.kinds[kind].requires);
    requires.iter().try_for_each(|required| understudy(world, *required).map(drop))?;
    catch_unwind(|| component_type.make_default()).map_err(|payload| panic_error(&*payload))
}

fn find_kinds(
    world: &World,
    expansion: &Expansion<'_>,
    keep_unknown: bool,
    problems: &mut Problems,
) -> Vec<Option<KindId>> {
    let mut suggestions = FxHashMap::default();
    let find = |component: &Component<'_>| {
        let first = expansion.component_entry(component).first_type_id;
        let kind = world.kinds.by_type_id(expansion.file(component.scope).json.node(first).text());
        if kind.is_none() {
            let node = expansion.type_node(component);
            let suggestion = suggestions
                .entry(node.text())
                .or_insert_with(|| how_to_register(world, node.text()));
            let problem = unknown_type(node, keep_unknown).suggest(suggestion.as_str());
            problems.push(problem);
        }
        kind
    };
    expansion.components.iter().map(find).collect()
}

fn unknown_type(node: Node<'_>, keep_unknown: bool) -> Problem {
    let (code, message) =
        (Code::UNKNOWN_TYPE.number(), format!("no component type has the id `{}`", node.text()));
    match keep_unknown {
        true => node.error(code, message + ", so this one is kept as data").warning(),
        false => node.error(code, message),
    }
}

fn how_to_register(world: &World, written: &str) -> String {
    let known = || {
        let ids = world.kinds.ids().filter_map(|kind| world.kinds[kind].type_id.as_deref());
        ids.filter(|id| world.kinds.by_type_id(id).is_some())
    };
    let same_name = known().find(|id| id.rsplit('/').next() == written.rsplit('/').next());
    let near = same_name
        .map(|id| format!("did you mean `{id}`?"))
        .or_else(|| did_you_mean(written, known()));
    let linking = "if it is in another crate, link that with `use that_crate as _;`";
    match near {
        Some(near) => format!("{near} Or, {linking}"),
        None => format!("give the struct that `type_id`, or, {linking}"),
    }
}

fn refuse_duplicates(decoder: &mut Decoder<'_>, entity: &Entity<'_>) {
    let (first, end) = (entity.components.start as usize, entity.components.end as usize);
    for index in first + 1..end {
        let Some(kind) = decoder.kinds[index] else { continue };
        let info = decoder.world.kinds[kind].info;
        if !info.allow_multiple && decoder.kinds[first..index].contains(&Some(kind)) {
            let (name, entity) = (info.name, entity.name());
            let message = format!("`{entity}` has a second `{name}`, and may have only one");
            let node = decoder.expansion.type_node(&decoder.expansion.components[index]);
            decoder.problems.push(node.error(Code::DUPLICATE_COMPONENT.number(), message));
        }
    }
}
