//! Reads the file of a `#[data]` asset, by the rules for a component's properties.

use std::any::TypeId;
use std::mem::take;

use ignifx_format::data::{DataFile, is_version_key};
use ignifx_format::scene::address;
use ignifx_format::{Json, Node, Problems, Source, code};
use rustc_hash::FxHashMap;

use super::props::{MIGRATED, migrate, needs_migration, not_finite};
use super::value::{Context, Decoder};
use crate::TypeInfo;
use crate::assets::{AssetFile, LoadError};
use crate::scene::json::to_props;
use crate::scene::{FileErrors, Problem};
use crate::schema::{Kind, Path, Reflect, Value};

struct InDataFile<'f, 'a> {
    file: &'f mut AssetFile<'a>,
    /// What fields get for each asset that has been asked for.
    assets: FxHashMap<(String, TypeId), Value>,
    /// Where to point while reading migrated properties, whose text is in no file.
    migrated_at: Option<Node<'f>>,
}

/// Gives `target`, which is at its defaults, the values in `file`.
pub(in crate::kernel) fn read_data(
    file: &mut AssetFile<'_>,
    info: &TypeInfo,
    target: &mut dyn Reflect,
) -> Result<(), LoadError> {
    let (mut problems, layers) = (Problems::default(), file.layers());
    if let Some(data) = DataFile::read(file.source()?, &mut problems) {
        let context = InDataFile { file, assets: FxHashMap::default(), migrated_at: None };
        let mut decoder = Decoder::new(context, &layers, problems);
        decoder.owner = info.name;
        decoder.data_file(&data, info, target);
        problems = decoder.problems;
    }
    let (errors, warnings) = problems.into_sorted().into_iter().partition(|it| it.is_error());
    file.report(warnings);
    FileErrors(Vec::into_iter(errors).map(Problem).collect()).into_result()
}

impl<'f> Decoder<'_, InDataFile<'f, '_>> {
    fn data_file(
        &mut self,
        data: &'f DataFile,
        info: &TypeInfo,
        target: &mut dyn Reflect,
    ) -> Option<()> {
        let (root, version, place) = (data.json.root(), data.version, data.version_node());
        if !self.problems.take(needs_migration(info, version, place))? {
            self.assign(root, target);
            return Some(());
        }
        let mut props = self.problems.take(to_props(root).map_err(|_| not_finite(place)))?;
        props.as_object_mut()?.retain(|key, _| !is_version_key(key));
        let text = self.problems.take(migrate(info, version, props, place))?.to_string();
        let earlier = take(&mut self.problems);
        self.context.migrated_at = Some(place);
        if let Some(json) = Json::parse(Source::new("", text), &mut self.problems) {
            self.assign(json.root(), target);
        }
        let found = std::mem::replace(&mut self.problems, earlier);
        self.problems.adopt(found, place, MIGRATED);
        Some(())
    }

    fn assign(&mut self, object: Node<'_>, target: &mut dyn Reflect) {
        self.fields(target.schema(), object, &Path::Root, |decoder, index, field, node| {
            let path = Path::Field(&Path::Root, field.key);
            let value = decoder.value(&field.kind, field.options.range(), node, &path);
            // A `Field` of the game's own may refuse what its kind allows.
            if let Some(Err(error)) = value.map(|value| target.__assign(index, value)) {
                let message = format!("{}: {}", decoder.place(&path), error.message());
                decoder.problems.push(node.error(error.code().number(), message));
            }
        });
    }
}

impl Context for InDataFile<'_, '_> {
    fn reference(
        decoder: &mut Decoder<'_, Self>,
        kind: &Kind,
        target: &str,
        node: Node<'_>,
        path: &Path<'_>,
    ) -> Option<Value> {
        let Kind::Asset(asset) = kind else {
            let message =
                format!("{} must be null: a data file has no entities", decoder.place(path));
            return decoder.fail(node.error(code::WRONG_TYPE, message));
        };
        let key = (decoder.problems.take(address(node, target))?, asset.target.type_id());
        if let Some(known) = decoder.context.assets.get(&key) {
            return Some(known.clone());
        }
        let message = format!("{} has no asset", decoder.place(path));
        let if_failed =
            decoder.context.migrated_at.unwrap_or(node).error(code::UNRESOLVED, message);
        match decoder.context.file.field_dependency(&key.0, key.1, if_failed) {
            Ok(value) => Some(decoder.context.assets.entry(key).or_insert(value).clone()),
            Err(error) => decoder.unresolved(node, path, &format!("is left empty: {error}"), None),
        }
    }

    fn is_header(keys: &[String]) -> bool {
        matches!(keys, [key] if is_version_key(key))
    }
}
