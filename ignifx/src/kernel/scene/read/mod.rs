//! Compiles scene files into a [`Plan`]. Nothing here changes the world.

mod collections;
mod custom;
mod data;
mod field_path;
mod preserved;
mod props;
mod references;
mod value;

use std::panic::catch_unwind;

pub(in crate::kernel) use data::read_data;
use glam::{Quat, Vec3};
use ignifx_format::json::NodeId;
use ignifx_format::scene::{Bundle, Component, Entity, Expansion};
use ignifx_format::{Node, Problems, code, did_you_mean};
use props::PropsReader;
use references::InScene;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use value::Decoder;

use super::Problem;
use super::plan::{Extras, Plan, PlannedComponent, PlannedEntity};
use crate::assets::AnyAsset;
use crate::kernel::world::{KindId, panic_error};
use crate::schema::Reflect;
use crate::{Code, Result, Transform, Uid, World};

/// Checks `bundle` against the world's types, and waits for the assets that it names. The plan can
/// be built if no error was reported, and while the returned asset handles are held.
pub(super) fn compile(
    world: &World,
    bundle: &Bundle,
    keep_unknown: bool,
    problems: &mut Problems,
) -> (Plan, Vec<AnyAsset>) {
    compile_with(world, bundle, (keep_unknown, true), problems)
}

/// For files that an earlier build has loaded. Their values need not be in today's ranges, and
/// those that no longer fit their fields are left out.
pub(super) fn compile_saved(world: &World, bundle: &Bundle) -> Result<(Plan, Vec<AnyAsset>)> {
    let mut found = Problems::default();
    let compiled = compile_with(world, bundle, (true, false), &mut found);
    let of_values = [code::WRONG_TYPE, code::OUT_OF_RANGE, Code::MIGRATION_FAILED.number()];
    let mut errors = found.into_sorted().into_iter().filter(|it| it.is_error());
    errors
        .find(|it| !of_values.contains(&it.code))
        .map_or(Ok(compiled), |it| Err(Problem(it).into()))
}

fn compile_with(
    world: &World,
    bundle: &Bundle,
    (keep_unknown, checks_ranges): (bool, bool),
    problems: &mut Problems,
) -> (Plan, Vec<AnyAsset>) {
    // Requested up front, so that they load in parallel.
    let addresses = bundle.asset_addresses().into_iter();
    let mut held: Vec<_> =
        addresses.filter_map(|it| world.assets().load_any_quietly(it).ok()).collect();

    let expansion = bundle.expand(problems);
    let kinds = find_kinds(world, &expansion, keep_unknown, problems);
    let context =
        InScene { world, expansion: &expansion, kinds: &kinds, assets: FxHashMap::default() };
    let mut decoder = Decoder::new(context, world.layers(), std::mem::take(problems));
    decoder.checks_ranges = checks_ranges;
    let mut plan = Plan {
        expanded: Default::default(),
        bundle: bundle.clone(),
        entities: Vec::with_capacity(expansion.entities.len()),
        components: Vec::with_capacity(expansion.components.len()),
        values: Vec::new(),
        extras: FxHashMap::default(),
        assets: Vec::new(),
        needed_for_saving: !bundle.root.instances.is_empty() || bundle.root.has_unknown_keys,
    };
    let mut scratch = FxHashMap::default();
    for entity in &expansion.entities {
        plan.add_entity(&mut decoder, entity);
        check_duplicates(&mut decoder, entity);
        for index in entity.components.clone().map(|index| index as usize) {
            let component = &expansion.components[index];
            plan.add_component(&mut decoder, component, kinds[index], &mut scratch);
        }
    }
    for (asset, _) in decoder.context.assets.into_values() {
        plan.assets.push(asset.uncounted());
        held.push(asset);
    }
    *problems = decoder.problems;
    (plan, held)
}

/// One component of each type, to try values on.
type Scratch = FxHashMap<KindId, Result<Box<dyn Reflect>>>;

impl Plan {
    fn own_uid(&self, scope: u32, uid: Option<NodeId>) -> Option<Uid> {
        uid.filter(|_| scope == 0).map(|uid| self.bundle.root.json.node(uid).text().into())
    }

    fn add_entity(&mut self, decoder: &mut Decoder<'_>, entity: &Entity<'_>) {
        let (given, entry) = (&entity.properties, decoder.context.expansion.entity_entry(entity));
        let layer = given.layer.map_or(Some(0), |name| decoder.layer(name));
        let has_unresolved_parent = entry.parent.is_some() && entity.parent.is_none();
        let has_comments =
            decoder.context.expansion.file(entity.scope).json.node(entry.node).has_comments();
        let local_rotation = given.rotation.map_or(Quat::IDENTITY, unit_rotation);
        let was_scaled = given.rotation.is_some_and(|it| it != local_rotation.to_array());
        self.needed_for_saving |=
            layer.is_none() || has_unresolved_parent || has_comments || was_scaled;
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
                local_rotation,
                local_scale: given.scale.map_or(Vec3::ONE, Vec3::from),
            },
            components: entity.components.clone(),
            instance: match entity.scope {
                0 => entry.instance.map(|instance| (self.entities.len() as u32, instance)),
                _ => entity.parent.and_then(|parent| self.entities[parent as usize].instance),
            },
        });
    }

    fn add_component(
        &mut self,
        decoder: &mut Decoder<'_>,
        component: &Component<'_>,
        kind: Option<KindId>,
        scratch: &mut Scratch,
    ) {
        let first = self.values.len();
        let extras = kind.and_then(|kind| {
            let read = self.read_values(decoder, component, kind, scratch).map_err(|error| {
                let name = decoder.context.world.kinds[kind].info.name;
                let message = format!("`{name}` cannot be made: {}", error.message());
                decoder.context.expansion.type_node(component).error(error.code().number(), message)
            });
            decoder.problems.take(read)
        });
        self.needed_for_saving |= kind.is_none();
        let count = |it: &Extras| it.preserved.len() + it.overrides.len() + it.skipped.len();
        if let Some(extras) = extras.filter(|it| count(it) > 0) {
            self.extras.insert(self.components.len() as u32, extras);
            self.needed_for_saving = true;
        }
        self.components.push(PlannedComponent {
            kind,
            entity: component.entity,
            is_inherited: component.scope != 0,
            uid: self
                .own_uid(component.scope, decoder.context.expansion.component_entry(component).uid),
            enabled: component.enabled,
            values: first as u32..self.values.len() as u32,
        });
    }

    /// Each value is also assigned to a scratch component. So a `Default` that panics, or a `Field`
    /// of the game's own that refuses a value, fails the load before the world is touched.
    fn read_values(
        &mut self,
        decoder: &mut Decoder<'_>,
        component: &Component<'_>,
        kind: KindId,
        scratch: &mut Scratch,
    ) -> Result<Extras> {
        let component_type = decoder.context.world.kinds[kind].component_type;
        let scratch =
            scratch.entry(kind).or_insert_with(|| try_default(decoder.context.world, kind));
        let scratch = scratch.as_mut().map_err(|error| error.clone())?;
        let (first, values) = (self.values.len(), &mut self.values);
        let (extras, preserved, is_mid_batch) = Default::default();
        let reader =
            PropsReader { decoder, component_type, values, first, extras, preserved, is_mid_batch };
        let extras = reader.read(component);
        for planned in &self.values[first..] {
            let field = planned.field as usize;
            let assigned = scratch.__assign(field, planned.value.clone());
            assigned.map_err(|error| error.at(component_type.info().schema.fields[field].key))?;
        }
        Ok(extras)
    }
}

/// A default component. The defaults of the types that it requires are tried too.
fn try_default(world: &World, kind: KindId) -> Result<Box<dyn Reflect>> {
    let (component_type, requires) =
        (world.kinds[kind].component_type, &world.kinds[kind].requires);
    requires.iter().try_for_each(|required| try_default(world, *required).map(drop))?;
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
            let code = Code::UNKNOWN_TYPE.number();
            let message = format!("no component type has the id `{}`", node.text());
            let problem = match keep_unknown {
                true => node.error(code, message + ", so this one is kept as data").warning(),
                false => node.error(code, message),
            };
            problems.push(problem.suggest(suggestion.as_str()));
        }
        kind
    };
    expansion.components.iter().map(find).collect()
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

fn check_duplicates(decoder: &mut Decoder<'_>, entity: &Entity<'_>) {
    let (first, end) = (entity.components.start as usize, entity.components.end as usize);
    for index in first + 1..end {
        let Some(kind) = decoder.context.kinds[index] else { continue };
        let info = decoder.context.world.kinds[kind].info;
        if !info.allow_multiple && decoder.context.kinds[first..index].contains(&Some(kind)) {
            let (name, entity) = (info.name, entity.name());
            let message = format!("`{entity}` has a second `{name}`, and may have only one");
            let node =
                decoder.context.expansion.type_node(&decoder.context.expansion.components[index]);
            decoder.problems.push(node.error(Code::DUPLICATE_COMPONENT.number(), message));
        }
    }
}

/// A file's rotation at unit length, which one typed with a few decimals is not.
pub(in crate::kernel::scene) fn unit_rotation(written: [f32; 4]) -> Quat {
    let mut transform = Transform::IDENTITY;
    transform.set_local_rotation(Quat::from_array(written));
    transform.local_rotation
}
