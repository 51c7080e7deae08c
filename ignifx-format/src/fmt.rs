//! Rewrites a file in the canonical layout, keeping every value, unknown key and comment.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::json::{NodeId, Place, Writer};
use crate::rules::{self, find_name};
use crate::scene::{self, OverridePath, SceneFile, Target, keys};
use crate::{Data, Json, Node, Problem, Problems, Source, View};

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
    let mut problems = Problems::default();
    match format(source, &mut problems) {
        Some(text) if !problems.has_errors() => Ok(text),
        _ => Err(problems.into_sorted().into_iter().filter(Problem::is_error).collect()),
    }
}

fn format(source: Arc<Source>, problems: &mut Problems) -> Option<String> {
    let json = Json::parse(source, problems)?;
    let shape = [Shape::Scene, Shape::Mesh, Shape::Material];
    Some(match shape[problems.take(scene::check_header(json.root(), &FORMATS))?] {
        Shape::Scene => {
            Formatter::new(&SceneFile::from_json(json, problems)?.json).file(Shape::Scene)
        }
        shape => Formatter::new(&json).file(shape),
    })
}

/// The canonical text of a scene, less its comments.
pub(crate) fn without_comments(json: &Json) -> String {
    Formatter { json, comments: FxHashMap::default(), omits_uids: false }.file(Shape::Scene)
}

/// The canonical text of an entity or else a component, less its comments and uids.
pub(crate) fn entry_without_uids(json: &Json, entry: NodeId, is_entity: bool) -> String {
    let formatter = Formatter { json, comments: FxHashMap::default(), omits_uids: true };
    let shape = if is_entity { Shape::Entity } else { Shape::Component };
    let mut writer = Writer::default();
    formatter.value(&mut writer, json.node(entry), shape);
    writer.finish([])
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

enum Member<'a> {
    Written(Node<'a>),
    Filled(Data),
}

struct Formatter<'a> {
    json: &'a Json,
    comments: FxHashMap<(NodeId, Place), Vec<&'a str>>,
    omits_uids: bool,
}

impl<'a> Formatter<'a> {
    fn new(json: &'a Json) -> Self {
        let mut comments = FxHashMap::<_, Vec<_>>::default();
        for comment in &json.comments {
            let text = &json.source().text()[comment.span.clone()];
            comments.entry((comment.anchor, comment.place)).or_default().push(text);
        }
        Self { json, comments, omits_uids: false }
    }

    fn file(&self, shape: Shape) -> String {
        let (mut writer, root) = (Writer::default(), self.json.root());
        self.line(&mut writer, None, root, shape);
        writer.finish(self.comments(root, Place::Below))
    }

    fn comments(&self, node: Node<'_>, place: Place) -> impl Iterator<Item = &'a str> {
        self.comments.get(&(node.id(), place)).into_iter().flatten().copied()
    }

    /// A value on a line of its own, with its key and its comments.
    fn line(&self, writer: &mut Writer, key: Option<&str>, node: Node<'a>, shape: Shape) {
        self.comments(node, Place::Above).for_each(|comment| writer.comment_above(comment));
        key.into_iter().for_each(|key| writer.key(key));
        self.value(writer, node, shape);
        self.comments(node, Place::Beside).for_each(|comment| writer.comment_beside(comment));
    }

    fn value(&self, writer: &mut Writer, node: Node<'a>, shape: Shape) {
        let inside = || self.comments(node, Place::Inside);
        match node.view() {
            View::Text(address) if shape == Shape::Address => {
                writer.string(&address.replace('\\', "/"))
            }
            View::List(items) => {
                let fits_a_row = |item: Node<'_>| {
                    matches!(item.view(), View::Number(_) | View::Text(_))
                        && self.comments(item, Place::Above).next().is_none()
                        && self.comments(item, Place::Beside).next().is_none()
                };
                let each = |writer: &mut Writer, item| self.line(writer, None, item, shape);
                if inside().next().is_none() && items.clone().all(fits_a_row) {
                    writer.row(items, each);
                } else {
                    writer.block(['[', ']'], items, inside(), each);
                }
            }
            View::Object(_) => {
                let omits_uid =
                    self.omits_uids && matches!(shape, Shape::Entity | Shape::Component);
                writer.block(
                    ['{', '}'],
                    ordered(node, shape).into_iter().filter(|(key, _)| !omits_uid || *key != "uid"),
                    inside(),
                    |writer, (key, member)| match member {
                        Member::Written(value) => {
                            self.line(writer, Some(key), value, shape.of_member(node, key));
                        }
                        Member::Filled(value) => {
                            writer.key(key);
                            value.write(writer);
                        }
                    },
                );
            }
            _ => Data::from(node).write(writer),
        }
    }
}

/// The known keys in their order and spelling, then the others as they came.
fn ordered(object: Node<'_>, shape: Shape) -> Vec<(&str, Member<'_>)> {
    let known = shape.keys();
    let (mut slots, mut others) = (vec![None; known.len()], Vec::new());
    for (key, value) in object.members().into_iter().flatten() {
        let key = key.text();
        let free = |at: &usize| {
            slots[*at].is_none() && (known[*at] == key || object.get(known[*at]).is_none())
        };
        match find_name(key, known).filter(free) {
            Some(index) => slots[index] = Some(value),
            None => others.push((key, Member::Written(value))),
        }
    }
    let known = known.iter().zip(slots).filter_map(|(key, value)| {
        let filled = || shape.left_out(object, key).map(Member::Filled);
        Some((*key, value.map(Member::Written).or_else(filled)?))
    });
    known.chain(others).collect()
}
