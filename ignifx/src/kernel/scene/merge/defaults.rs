//! The defaults of the build that made a save: the values of the fields that its files left out.
//!
//! Each type's are saved as a scene file would have them, so that a load migrates them as it does
//! any other props.

use std::collections::BTreeMap;

use ignifx_format::scene::{FORMAT, FORMAT_VERSION};
use ignifx_format::{Data, Problems, Source};
use rustc_hash::FxHashMap;

use super::values::same;
use crate::assets::AnyAsset;
use crate::kernel::world::KindId;
use crate::scene::{Encoder, read};
use crate::schema::{Path, Range, Reflect, Value};
use crate::{Result, World};

/// A component's entry, by type id.
pub(in crate::kernel) type SavedDefaults = BTreeMap<String, String>;

/// The fields whose default has changed, by index, each with the one that it had.
#[derive(Default)]
pub(in crate::kernel) struct OldDefaults {
    fields: FxHashMap<KindId, Vec<(usize, Value)>>,
    _assets: Vec<AnyAsset>,
}

impl OldDefaults {
    /// It runs game code, so it needs a guard. What this build cannot read counts as unchanged.
    pub fn read(saved: &SavedDefaults, world: &World) -> Self {
        let is_changed = |(id, entry): &(&String, &String)| {
            let now = world.kinds.by_type_id(id).and_then(|kind| world.default_entry(kind));
            now.is_some_and(|now| now != **entry)
        };
        let mut old = Self::default();
        for (_, entry) in saved.iter().filter(is_changed) {
            _ = old.add(entry, world);
        }
        old
    }

    fn add(&mut self, entry: &str, world: &World) -> Option<()> {
        let text = format!(
            r#"{{"format": "{FORMAT}", "formatVersion": {FORMAT_VERSION},
                "entities": [{{"components": [{entry}]}}]}}"#
        );
        let bundle = world.read_bundle(Source::new("", text), &mut Problems::default())?;
        let (plan, assets) = read::compile_saved(world, &bundle).ok()?;
        let kind = plan.components.first()?.kind?;
        let [mut old, new] = [(); 2].map(|()| world.kinds[kind].component_type.make_default());
        plan.fill(0, &plan.empty_handles(), &mut *old).ok()?;
        let changed = (0..old.schema().fields.len()).filter_map(|at| {
            let (old, new) = (old.field_at(at)?, new.field_at(at)?);
            (!same(&old, &new)).then_some((at, old))
        });
        let changed = Some(Vec::from_iter(changed)).filter(|it| !it.is_empty())?;
        self.fields.insert(kind, changed);
        self._assets.extend(assets);
        Some(())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.fields.is_empty()
    }

    pub(super) fn make(&self, kind: KindId, world: &World) -> Result<Box<dyn Reflect>> {
        let mut made = world.kinds[kind].component_type.make_default();
        for (field, value) in self.fields.get(&kind).into_iter().flatten() {
            made.__assign(*field, value.clone())?;
        }
        Ok(made)
    }
}

impl World {
    /// Those of the types in use, if anything has come from a file. It needs a guard.
    pub(in crate::kernel) fn saved_defaults(&self) -> SavedDefaults {
        let state = &self.scene_state;
        let mut origins = state.origins.iter().flatten();
        let has_files = !state.levels.borrow().is_empty()
            || origins.any(|(build, at)| self.is_alive(build.handles.entities[*at as usize]));
        let in_use =
            self.kinds.ids().filter(|&it| has_files && self.all_of_kind(it).next().is_some());
        let entry =
            |kind| Some((self.kinds[kind].sort_key().to_owned(), self.default_entry(kind)?));
        in_use.filter_map(entry).collect()
    }

    fn default_entry(&self, kind: KindId) -> Option<String> {
        let kind = &self.kinds[kind];
        let (id, fields) = (kind.type_id.as_deref()?, kind.info.schema.fields);
        if fields.is_empty() || !kind.info.role.goes_on_entities() {
            return None;
        }
        let (value, mut encoder) =
            (kind.component_type.make_default(), Encoder::new(self, &|_| None));
        let saved = fields.iter().enumerate().filter(|(_, field)| !field.options.transient);
        let props = saved.filter_map(|(at, field)| {
            let data = encoder.value(&field.kind, Range::ANY, &value.field_at(at)?, &Path::Root);
            Some((field.key.into(), data.ok()?))
        });
        let entry = Data::Object(vec![
            ("type".into(), Data::text(id)),
            ("schemaVersion".into(), Data::number(kind.info.schema_version)),
            ("props".into(), Data::Object(props.collect())),
        ]);
        Some(entry.to_text())
    }
}
