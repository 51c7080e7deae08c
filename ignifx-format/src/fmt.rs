//! Rewrites a file in the canonical layout, keeping every value, unknown key and comment.

use std::borrow::Cow;
use std::sync::Arc;

use crate::data::DataFile;
use crate::json::NodeId;
use crate::rules::{self, find_name};
use crate::scene::{self, OverridePath, SceneFile, Target, keys};
use crate::{Comments, Data, Json, Node, Problem, Problems, Source, View};

const FORMATS: [&str; 3] = [scene::FORMAT, "ignifx.mesh", "ignifx.material"];
const MESH: [&str; 5] = ["format", "formatVersion", "name", "primitive", "options"];
const MATERIAL: [&str; 18] = [
    "format",
    "formatVersion",
    "type",
    "name",
    "baseColor",
    "metallic",
    "roughness",
    "emissive",
    "emissiveStrength",
    "alphaMode",
    "alphaCutoff",
    "doubleSided",
    "unlit",
    "baseColorTexture",
    "metallicRoughnessTexture",
    "normalTexture",
    "occlusionTexture",
    "emissiveTexture",
];

/// The canonical text of a scene, prefab, mesh or material file. It needs neither the types nor
/// the assets that the file names. A file that is broken or ambiguous is refused, with its errors.
pub fn fmt(source: Arc<Source>) -> Result<String, Vec<Problem>> {
    text_or_errors(|problems| format(source, problems))
}

/// As [`fmt`], for the file of a `#[data]` asset. Its keys keep their order and spelling.
pub fn fmt_data(source: Arc<Source>) -> Result<String, Vec<Problem>> {
    text_or_errors(|problems| {
        Some(with_comments(&DataFile::read(source, problems)?.json, Shape::Other))
    })
}

fn text_or_errors(
    format: impl FnOnce(&mut Problems) -> Option<String>,
) -> Result<String, Vec<Problem>> {
    let mut problems = Problems::default();
    match format(&mut problems) {
        Some(text) if !problems.has_errors() => Ok(text),
        _ => Err(problems.into_sorted().into_iter().filter(Problem::is_error).collect()),
    }
}

fn format(source: Arc<Source>, problems: &mut Problems) -> Option<String> {
    let json = Json::parse(source, problems)?;
    let shapes = [Shape::Scene, Shape::Mesh, Shape::Material];
    let shape = shapes[problems.take(scene::check_header(json.root(), &FORMATS))?];
    let json =
        if shape == Shape::Scene { SceneFile::from_json(json, problems)?.json } else { json };
    Some(with_comments(&json, shape))
}

fn with_comments(json: &Json, shape: Shape) -> String {
    let mut formatter = Formatter { comments: Comments::of(json.root()), omits_uids: false };
    formatter.value(json.root(), shape).to_text()
}

/// The canonical text of a scene, less its comments. Prefab hashes are of this, so it cannot change.
pub(crate) fn without_comments(json: &Json) -> String {
    Formatter::default().value(json.root(), Shape::Scene).to_text()
}

/// The canonical text of an entity or else a component, less its comments and uids.
pub(crate) fn entry_without_uids(json: &Json, entry: NodeId, is_entity: bool) -> String {
    let shape = if is_entity { Shape::Entity } else { Shape::Component };
    Formatter { omits_uids: true, ..Formatter::default() }.value(json.node(entry), shape).to_text()
}

/// What a value is to the format. An array has the shape of its items.
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Scene,
    Entity,
    /// `whole` is false in an instance, where what is left out comes from the prefab.
    Transform {
        whole: bool,
    },
    Component,
    Instance,
    Override,
    Mesh,
    Material,
    Address,
    Other,
}

impl Shape {
    fn keys(self) -> &'static [&'static str] {
        match self {
            Self::Scene => &keys::FILE,
            Self::Entity => &keys::ENTITY,
            Self::Transform { .. } => &keys::TRANSFORM,
            Self::Component => &keys::COMPONENT,
            Self::Instance => &keys::INSTANCE,
            Self::Override => &keys::OVERRIDE,
            Self::Mesh => &MESH,
            Self::Material => &MATERIAL,
            Self::Address | Self::Other => &[],
        }
    }

    fn of_member(self, object: Node<'_>, key: &str) -> Self {
        let adds_component = || {
            let path = keys::get(object, "path").and_then(|path| OverridePath::parse(path.text()));
            path.is_some_and(|path| path.target == Target::Components)
        };
        match (self, key) {
            (Self::Scene, "entities") => Self::Entity,
            (Self::Entity, "transform") => Self::Transform { whole: !is_instance(object) },
            (Self::Entity, "instance") => Self::Instance,
            (Self::Entity, "components") => Self::Component,
            (Self::Instance, "overrides") => Self::Override,
            (Self::Override, "value") if adds_component() => Self::Component,
            (_, rules::ASSET) => Self::Address,
            _ => Self::Other,
        }
    }

    /// What to write for a key that a saved file always has.
    fn left_out(self, object: Node<'_>, key: &str) -> Option<Data> {
        let channel = |key: &str| {
            let numbers: &[u8] = match key {
                "position" => &[0, 0, 0],
                "rotation" => &[0, 0, 0, 1],
                _ => &[1, 1, 1],
            };
            Data::List(numbers.iter().map(Data::number).collect())
        };
        match (self, key) {
            (Self::Entity, "parent") => Some(Data::Null),
            (Self::Entity, "transform") if !is_instance(object) => {
                Some(Data::Object(keys::TRANSFORM.map(|key| (key.into(), channel(key))).into()))
            }
            (Self::Transform { whole: true }, key) => Some(channel(key)),
            _ => None,
        }
    }
}

fn is_instance(entity: Node<'_>) -> bool {
    keys::get(entity, "instance").is_some_and(|instance| !instance.is_null())
}

#[derive(Default)]
struct Formatter {
    comments: Comments,
    omits_uids: bool,
}

impl Formatter {
    fn value(&mut self, node: Node<'_>, shape: Shape) -> Data {
        let mut data = match node.view() {
            View::Text(address) if shape == Shape::Address => {
                Data::text(address.replace('\\', "/"))
            }
            View::List(items) => Data::List(items.map(|item| self.value(item, shape)).collect()),
            View::Object(_) => Data::Object(self.members(node, shape)),
            _ => node.into(),
        };
        self.comments.attach(node, &mut data);
        data
    }

    /// The known keys in their order and spelling, then the others as they came.
    fn members(&mut self, object: Node<'_>, shape: Shape) -> Vec<(Cow<'static, str>, Data)> {
        let known = shape.keys();
        let (mut slots, mut others) = (vec![None; known.len()], Vec::new());
        for (key, value) in object.members().into_iter().flatten() {
            let key = key.text();
            let is_free = |at: &usize| {
                slots[*at].is_none() && (known[*at] == key || object.get(known[*at]).is_none())
            };
            match find_name(key, known).filter(is_free) {
                Some(index) => slots[index] = Some(value),
                None => others.push((Cow::from(key.to_owned()), Some(value))),
            }
        }
        let omits_uid = self.omits_uids && matches!(shape, Shape::Entity | Shape::Component);
        let all = known.iter().map(|key| Cow::from(*key)).zip(slots).chain(others);
        let members =
            all.filter(|(key, _)| !omits_uid || key != "uid").filter_map(|(key, value)| {
                let written = value.map(|value| self.value(value, shape.of_member(object, &key)));
                let value = written.or_else(|| shape.left_out(object, &key))?;
                Some((key, value))
            });
        members.collect()
    }
}
