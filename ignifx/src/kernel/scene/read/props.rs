//! Reads one component's properties: migrates them, and applies the overrides of its fields.

use std::mem::take;
use std::panic::catch_unwind;

use ignifx_format::rules::same_name;
use ignifx_format::scene::{Component, Op, Patch};
use ignifx_format::{Data, Json, Node, Problem, Problems, Source, code, did_you_mean};
use serde_json::{Value as Serde, json};

use super::field_path::{FieldPath, Parent, edit, remove_repeats, value_at};
use super::preserved::PreservedValues;
use super::value::{Decoder, RefScope};
use crate::scene::json::{self, from_serde, to_props, to_serde};
use crate::scene::plan::{Extras, FieldOverride, PlannedValue, Reason};
use crate::scene::rules::{self, Age};
use crate::scene::write::Encoder;
use crate::schema::{Kind, Path, Range, Schema, Value};
use crate::{Code, ComponentType, TypeInfo};

/// Adds the values of one component to the end of a plan's.
pub(super) struct PropsReader<'r, 'c> {
    pub decoder: &'r mut Decoder<'c>,
    pub component_type: ComponentType,
    pub values: &'r mut Vec<PlannedValue>,
    /// Where this component's values begin.
    pub first: usize,
    pub extras: Extras,
    pub preserved: PreservedValues,
    /// Whether the current override is in the middle of its [batch](batches).
    pub is_mid_batch: bool,
}

impl PropsReader<'_, '_> {
    pub fn read(mut self, component: &Component<'_>) -> Extras {
        let (expansion, info) = (self.decoder.context.expansion, self.component_type.info());
        let (json, entry) =
            (&expansion.file(component.scope).json, expansion.component_entry(component));
        let (props, version) = (entry.props.map(|props| json.node(props)), entry.schema_version);
        let place = json.node(entry.type_id);
        let as_written = || props.map_or(Ok(json!({})), to_props).map_err(|_| not_finite(place));
        (self.decoder.owner, self.decoder.lookup) =
            (info.name, RefScope { scope: component.scope, instance: None });

        match self.decoder.problems.take(needs_migration(info, version, place)) {
            Some(false) => props.into_iter().for_each(|props| self.props(props)),
            Some(true) => {
                let migrated = as_written().and_then(|props| migrate(info, version, props, place));
                if let Some(props) = self.decoder.problems.take(migrated) {
                    self.read_text(props.to_string(), place, MIGRATED, Self::props);
                }
            }
            None => return self.extras,
        }

        // An old override is migrated among the old properties, which it may be combined with.
        let mut old_props = None;
        for batch in batches(&component.patches) {
            let patch = &batch[0];
            self.decoder.lookup = RefScope { scope: patch.scope, instance: Some(patch.instance) };
            let written_for = patch.schema_version;
            match self.decoder.problems.take(needs_migration(info, written_for, patch.path)) {
                Some(false) => {
                    for (at, patch) in batch.iter().enumerate() {
                        self.is_mid_batch = at > 0 && at + 1 < batch.len();
                        self.patch(patch, patch.op(), patch.keys, patch.value);
                    }
                }
                Some(true) if written_for == version => {
                    // If they are not finite, migrating them has failed already.
                    if let Ok(old_props) = old_props.get_or_insert_with(as_written) {
                        self.old_patches(batch, old_props);
                    }
                }
                Some(true) => {
                    for patch in batch.iter().filter(|it| it.source.schema_version.is_none()) {
                        self.decoder.problems.push(assumed_old(info, patch.path));
                    }
                    self.old_patches(batch, &mut json!({}));
                }
                None => {}
            }
        }
        self.extras.preserved = self.preserved.into_list();
        self.extras
    }

    fn schema(&self) -> &'static Schema {
        self.component_type.info().schema
    }

    #[inline]
    fn props(&mut self, props: Node<'_>) {
        self.decoder.fields(self.schema(), props, &Path::Root, |decoder, index, field, node| {
            decoder.has_references = false;
            let path = Path::Field(&Path::Root, field.key);
            if let Some(value) = decoder.value(&field.kind, field.options.range(), node, &path) {
                let has_references = decoder.has_references;
                self.values.push(PlannedValue { field: index as u32, has_references, value });
            }
        });
        self.preserved.add(take(&mut self.decoder.preserved));
    }

    /// Reads JSON that no file holds, and reports its problems at `place`. It goes through text so
    /// that one decoder, over nodes, serves both.
    fn read_text(
        &mut self,
        text: String,
        place: Node<'_>,
        context: &str,
        read: impl FnOnce(&mut Self, Node<'_>),
    ) {
        let earlier = take(&mut self.decoder.problems);
        if let Some(json) = Json::parse(Source::new("", text), &mut self.decoder.problems) {
            read(self, json.root());
        }
        let found: Problems = std::mem::replace(&mut self.decoder.problems, earlier);
        self.decoder.problems.adopt(found, place, context);
    }

    fn patch(&mut self, patch: &Patch<'_>, op: Op, keys: &[String], value: Option<Node<'_>>) {
        let (schema, is_outermost) = (self.schema(), patch.scope == 0);
        let skipped = || {
            let (name, keys) = (schema.name, keys.join("/"));
            let message = format!("the override is kept but skipped: `{name}` has no `{keys}`");
            patch.path.error(code::STALE_INSTANCE, message).warning()
        };
        match FieldPath::locate(schema, keys) {
            Some(target) if target.is_transient => {}
            Some(target) => {
                // It might still apply if the overrides of its field were in another order.
                let is_skipped = self.apply(patch, op, &target, value).is_none();
                if is_skipped {
                    self.decoder.problems.push(skipped());
                }
                let entry =
                    FieldOverride { keys: target.keys, op, source: patch.source.node, is_skipped };
                return self.extras.overrides.extend(is_outermost.then_some(entry));
            }
            None => {
                if let (Some(value), [_]) = (value, keys) {
                    self.decoder.preserve(keys.to_vec(), value.into(), Reason::UnknownKey);
                    self.preserved.add(take(&mut self.decoder.preserved));
                }
                let hint = did_you_mean(&keys[0], schema.fields.iter().map(|field| field.key))
                    .filter(|_| rules::find_field(schema, &keys[0]).is_none());
                self.decoder.problems.push(skipped().maybe_suggest(hint));
            }
        }
        self.extras.skipped.extend(is_outermost.then_some(patch.source.node));
    }

    /// Gives `None` if the field has no such place just now.
    fn apply(
        &mut self,
        patch: &Patch<'_>,
        op: Op,
        target: &FieldPath,
        node: Option<Node<'_>>,
    ) -> Option<()> {
        let FieldPath { index, field, keys, .. } = target;
        let value = node.zip(target.kind).map(|(node, (kind, range))| {
            with_path(keys, &Path::Root, &mut |path| self.decoder.value(kind, range, node, path))
        });
        let incoming = take(&mut self.decoder.preserved);
        let value = match value {
            // The error has been reported.
            Some(None) => return Some(()),
            value => value.flatten(),
        };
        let Some(parent) = target.parent else {
            self.preserved.apply_override(incoming, op, keys, None);
            self.set(*index, value);
            return Some(());
        };

        let (component_type, place) = (self.component_type, patch.value.unwrap_or(patch.path));
        let default = || component_type.make_default().field_at(*index);
        let mut whole = self.take(*index).or_else(default)?;
        let held = value_at(&mut whole, &field.kind, &keys[1..parent.depth], &default);
        let length = held.and_then(|held| match target.kind {
            Some(_) => self.edit_item(held, parent, op, keys, value, place),
            None => self.edit_json(held, parent, op, keys, node, place),
        });
        self.set(*index, Some(whole));
        self.preserved.apply_override(incoming, op, keys, length?);
        Some(())
    }

    /// Edits a value whose parts have kinds. Gives the length that it had, if it is a list.
    fn edit_item(
        &mut self,
        held: &mut Value,
        parent: Parent,
        op: Op,
        keys: &[String],
        value: Option<Value>,
        place: Node<'_>,
    ) -> Option<Option<usize>> {
        let length = if let Value::Array(items) = held { Some(items.len()) } else { None };
        edit(held, op, &keys[parent.depth], value)?;
        let fixed_length = match (parent.kind, held) {
            (Kind::Array { len, .. }, _) => *len,
            (Kind::Tuple(tuple), _) => Some(tuple.parts().len()),
            (Kind::Set(item), Value::Array(items)) if op != Op::Remove => {
                remove_repeats(items, item, &keys[parent.depth]);
                None
            }
            _ => None,
        };
        if let (Some(len), Op::Add | Op::Remove) = (fixed_length, op) {
            let list =
                with_path(&keys[..parent.depth], &Path::Root, &mut |path| self.decoder.place(path));
            let problem = place.error(code::WRONG_TYPE, format!("{list} must be a list of {len}"));
            self.decoder.problems.push(problem.suggest("replace its items"));
        }
        Some(length)
    }

    /// As [`edit_item`](Self::edit_item), within a value whose parts have no kinds of their own.
    fn edit_json(
        &mut self,
        held: &mut Value,
        Parent { kind, range, depth }: Parent,
        op: Op,
        keys: &[String],
        part: Option<Node<'_>>,
        place: Node<'_>,
    ) -> Option<Option<usize>> {
        if let (true, Value::Custom(json)) = (self.is_mid_batch, &mut *held)
            && let Ok(part) = part.map(to_serde).transpose()
            && let Some(length) = json::patch(json, op, &keys[depth..], part)
        {
            return Some(length);
        }
        let mut json = match (kind, &*held) {
            // With the defaults of what is left out.
            (Kind::Custom(custom), Value::Custom(json)) => from_serde(&custom.rewrite(json)?),
            _ => Encoder::new(self.decoder.context.world, &|_| None)
                .value(kind, Range::ANY, held, &Path::Root)
                .ok()?,
        };
        let length = match json.at_mut(&keys[depth..keys.len() - 1])? {
            Data::List(items) => Some(items.len()),
            _ => None,
        };
        json.patch(op, &keys[depth..], part.map(Data::from))?;
        self.read_text(json.to_text(), place, "", |this, node| {
            let mut read = |path: &Path<'_>| this.decoder.value(kind, range, node, path);
            if let Some(value) = with_path(&keys[..depth], &Path::Root, &mut read) {
                *held = value;
            }
        });
        self.decoder.preserved.clear();
        Some(length)
    }

    fn take(&mut self, index: usize) -> Option<Value> {
        let at = self.values[self.first..].iter().position(|it| it.field as usize == index)?;
        Some(self.values.remove(self.first + at).value)
    }

    /// With no value, the field goes back to its default.
    fn set(&mut self, index: usize, value: Option<Value>) {
        let field = index as u32;
        self.take(index);
        self.values.extend(value.map(|value| PlannedValue { field, has_references: true, value }));
    }

    /// Turns overrides of one of `old_props` into overrides of each field that they affect today.
    fn old_patches(&mut self, batch: &[Patch<'_>], old_props: &mut Serde) {
        let (unpatched, mut applied) = (old_props.clone(), Vec::new());
        for patch in batch {
            let mut keys = patch.keys.to_vec();
            let spelled =
                old_props.as_object().and_then(|all| all.keys().find(|it| same_name(it, &keys[0])));
            spelled.cloned().into_iter().for_each(|field| keys[0] = field);
            match patch.value.map(to_props).transpose() {
                Ok(value) => match json::patch(old_props, patch.op(), &keys, value) {
                    Some(_) => applied.push(patch),
                    None => self.patch(patch, patch.op(), patch.keys, patch.value),
                },
                Err(_) => self.decoder.problems.push(not_finite(patch.path)),
            }
        }
        let Some((patch, earlier)) = applied.split_last() else { return };
        let info = self.component_type.info();
        // As `Data`, 5 and 5.0 are equal.
        let migrated = |props| {
            migrate(info, patch.schema_version, props, patch.path).map(|it| from_serde(&it))
        };
        let mut without = unpatched.clone();
        if let Serde::Object(members) = &mut without {
            members.retain(|key, _| !same_name(key, &patch.keys[0]));
        }
        let before = [migrated(unpatched).ok(), migrated(without).ok()];
        let Some(after) = self.decoder.problems.take(migrated(old_props.clone())) else { return };
        let mut affected = std::collections::BTreeSet::new();
        for props in before.iter().flatten().chain([&after]) {
            let Data::Object(members) = props else { continue };
            let differs =
                |key: &&str| before.iter().flatten().any(|it| it.get(key) != after.get(key));
            affected.extend(members.iter().map(|(key, _)| &**key).filter(differs));
        }
        for key in affected {
            let keys = [key.to_owned()];
            match after.get(key) {
                Some(value) => {
                    self.read_text(value.to_text(), patch.path, MIGRATED, |this, value| {
                        this.patch(patch, Op::Replace, &keys, Some(value));
                    })
                }
                None => self.patch(patch, Op::Remove, &keys, None),
            }
        }
        // If the last one was skipped, so were all that were merged into it.
        if self.extras.skipped.last() == Some(&patch.source.node) {
            let last = self.extras.skipped.len() - 1;
            self.extras.skipped.splice(last..last, earlier.iter().map(|it| it.source.node));
        }
    }
}

/// Groups the overrides: one to a batch, except for long runs within one field. A migration or
/// serde processes the whole field, so doing that only at the ends of a run avoids quadratic time.
fn batches<'p, 'a>(patches: &'p [Patch<'a>]) -> impl Iterator<Item = &'p [Patch<'a>]> {
    const LONG: usize = 32;
    let is_run = |a: &Patch<'_>, b: &Patch<'_>| {
        (a.instance, a.schema_version, &a.keys[0]) == (b.instance, b.schema_version, &b.keys[0])
            && a.keys.len().min(b.keys.len()) > 1
    };
    patches
        .chunk_by(is_run)
        .flat_map(|run| run.chunks(if run.len() < LONG { 1 } else { run.len() }))
}

pub(super) fn not_finite(place: Node<'_>) -> Problem {
    place.error(code::NOT_FINITE, "a property has a number too large to be finite")
}

fn assumed_old(info: &TypeInfo, place: Node<'_>) -> Problem {
    let (name, version) = (info.name, info.schema_version);
    let message = format!(
        "the override is migrated from version 1 of `{name}`, since its prefab may be newer than it"
    );
    let fix = format!("save the scene again, or, if it is new, add `\"schemaVersion\": {version}`");
    place.error(code::STALE_INSTANCE, message).warning().suggest(fix)
}

pub(super) const MIGRATED: &str = "after migration, ";

#[inline]
pub(super) fn needs_migration(
    info: &TypeInfo,
    version: u32,
    place: Node<'_>,
) -> Result<bool, Problem> {
    match rules::age(info, version) {
        Age::Current => return Ok(false),
        Age::Old => return Ok(true),
        Age::TooNew => {}
    }
    let (name, known) = (info.name, info.schema_version);
    let message =
        format!("this is for version {version} of `{name}`, and this build has version {known}");
    Err(place.error(code::VERSION, message).suggest("open the file with a newer build of the game"))
}

pub(super) fn migrate(
    info: &TypeInfo,
    from: u32,
    props: Serde,
    place: Node<'_>,
) -> Result<Serde, Problem> {
    let (Some(migrate), Serde::Object(mut props)) = (info.migrate, props) else {
        return Err(not_finite(place));
    };
    let outcome = catch_unwind(move || migrate(from, &mut props).map(|()| props));
    let outcome =
        outcome.unwrap_or_else(|payload| Err(crate::kernel::world::panic_error(&*payload)));
    let mut props = outcome.map(Serde::Object).map_err(|error| {
        let (name, why) = (info.name, error.message());
        let message = format!("`{name}` could not be migrated from version {from}: {why}");
        place.error(Code::MIGRATION_FAILED.number(), message)
    })?;
    // A hash map gives its keys in another order each run.
    props.sort_all_objects();
    Ok(props)
}

fn with_path<R>(keys: &[String], path: &Path<'_>, run: &mut dyn FnMut(&Path<'_>) -> R) -> R {
    match keys {
        [] => run(path),
        [key, rest @ ..] => with_path(rest, &Path::Field(path, key), run),
    }
}
