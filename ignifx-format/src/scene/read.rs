//! The structural rules of a scene file.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::file::{Declared, Entry, Uids};
use super::{
    Action, ComponentEntry, EntityEntry, FORMAT, FORMAT_VERSION, Instance, Op, Override,
    OverridePath, Properties, Property, SceneFile, Target, keys,
};
use crate::json::NodeId;
use crate::rules::{self, Fault};
use crate::{Json, Node, Problem, Problems, Source, code, limits};

impl SceneFile {
    /// Parses and checks a file. It gives `None` if this is no scene at all. Otherwise it leaves
    /// out whatever is faulty, so that later steps can find their problems too.
    pub fn read(source: Arc<Source>, problems: &mut Problems) -> Option<Self> {
        Self::from_json(Json::parse(source, problems)?, problems)
    }

    /// As [`read`](Self::read), for text that is already parsed.
    pub fn from_json(json: Json, problems: &mut Problems) -> Option<Self> {
        let root = json.root();
        problems.take(check_header(root, &[FORMAT]))?;
        let ([_, _, _, name, settings, entities], _) =
            keys::sort(root, "a scene", &keys::FILE, problems)?;
        let Some(entities) = given(entities) else {
            let problem = root.error(code::STRUCTURE, "a scene needs `entities`");
            problems.push(problem.suggest("add `\"entities\": []`"));
            return None;
        };
        // Counting is a walk over the whole file, so a bound will do while it is small.
        let count = match json.longest_list {
            bound if bound as u64 <= limits::ENTITIES / 4 => bound,
            _ => entities.items().map_or(0, Iterator::count),
        };
        if count as u64 > limits::ENTITIES {
            let message = format!("{count} entities are past the limit of {}", limits::ENTITIES);
            problems.push(entities.error(code::LIMIT, message));
            return None;
        }
        let mut reader = Reader {
            json: &json,
            entities: Vec::with_capacity(count),
            components: Vec::with_capacity(count),
            instances: Vec::new(),
            uids: Vec::with_capacity(count * 2),
            type_ids: FxHashMap::default(),
            lineage: Vec::new(),
            has_unknown_keys: false,
            problems,
        };
        reader.object(settings, "`settings`");
        let name = reader.string(name, "`name`").map(|name| json.node(name).text());
        let file_name = json.source().name().rsplit(['/', '\\']).next();
        let name = name.or_else(|| file_name?.split('.').next()).unwrap_or_default().to_owned();
        for entity in reader.list(Some(entities), "`entities`") {
            reader.entity(entity);
        }
        let Reader { entities, components, instances, uids, has_unknown_keys, .. } = reader;
        let uids = Uids::new(&json, uids, problems);
        let (hash, fingerprints) = (OnceLock::new(), OnceLock::new());
        Some(Self {
            json,
            name,
            entities,
            components,
            instances,
            has_unknown_keys,
            uids,
            hash,
            fingerprints,
        })
    }
}

/// Checks `format` and `formatVersion`, and gives the index of the format among `formats`.
pub fn check_header(root: Node<'_>, formats: &[&str]) -> Result<usize, Problem> {
    let expected = || format!("\"{}\"", formats.join("\" or \""));
    let Some(format) = keys::get(root, "format") else {
        let header = format!("\"format\": \"{}\", \"formatVersion\": {FORMAT_VERSION}", formats[0]);
        return Err(root
            .error(code::HEADER, format!("the file has no `format`, which must be {}", expected()))
            .suggest(format!("begin it with `{{ {header},`")));
    };
    let Some(index) = formats.iter().position(|name| format.as_str() == Some(name)) else {
        return Err(format.mismatch(code::HEADER, "`format`", &expected()));
    };
    let Some(version) = keys::get(root, "formatVersion") else {
        let problem = root.error(code::VERSION, "the file has no `formatVersion`");
        return Err(problem.suggest(format!("add `\"formatVersion\": {FORMAT_VERSION}`")));
    };
    match version.as_f64() {
        Some(number) if number == f64::from(FORMAT_VERSION) => Ok(index),
        Some(number) if number.fract() == 0.0 && number > f64::from(FORMAT_VERSION) => {
            let message = format!(
                "the file has version {} of its format, and this build reads version {FORMAT_VERSION}",
                version.found()
            );
            let problem = version.error(code::VERSION, message);
            Err(problem.suggest("open it with a newer build of the game"))
        }
        _ => Err(version.mismatch(code::VERSION, "`formatVersion`", &FORMAT_VERSION.to_string())),
    }
}

/// An asset's address as it is `written` at `node`, with forward slashes.
pub fn address(node: Node<'_>, written: &str) -> Result<String, Problem> {
    if written.contains(char::is_control) {
        // `"props\tree.glb"` is valid JSON, with a tab in it.
        let message =
            format!("the address {written:?} has a backslash that JSON reads as an escape");
        return Err(node.error(code::WRONG_TYPE, message).suggest("write `/` between folders"));
    }
    Ok(written.replace('\\', "/"))
}

/// The number of a `schemaVersion`.
pub(crate) fn schema_version(node: Node<'_>) -> Result<u32, Problem> {
    let number = node.as_f64().filter(|it| *it >= 1.0 && f64::from(*it as u32) == *it);
    let refuse = || node.mismatch(code::STRUCTURE, "`schemaVersion`", "a whole number from 1");
    number.map(|it| it as u32).ok_or_else(refuse)
}

struct Reader<'a, 'p> {
    json: &'a Json,
    entities: Vec<EntityEntry>,
    components: Vec<ComponentEntry>,
    instances: Vec<Instance>,
    uids: Vec<Declared>,
    type_ids: FxHashMap<&'a str, NodeId>,
    /// The uids of the latest entity and of those of its ancestors that led to it.
    lineage: Vec<(&'a str, u32)>,
    has_unknown_keys: bool,
    problems: &'p mut Problems,
}

impl<'a> Reader<'a, '_> {
    fn entity(&mut self, node: Node<'a>) -> Option<()> {
        let [uid, name, parent, active, is_static, layer, tags, transform, instance, components] =
            self.sort(node, "an entity", &keys::ENTITY)?;
        let index = self.entities.len() as u32;
        let uid = self.uid(uid, Entry::Entity(index));
        let [position, rotation, scale] = given(transform)
            .and_then(|transform| self.sort(transform, "a transform", &keys::TRANSFORM))
            .unwrap_or_default();
        let mut properties = Properties::NONE;
        let values = [name, active, is_static, layer, tags, position, rotation, scale];
        for (property, value) in Property::ALL.into_iter().zip(values) {
            if let Some(value) = given(value) {
                self.property(&mut properties, property, value);
            }
        }
        let parent = self.string(parent, "`parent`");
        let text = |id| self.json.node(id).text();
        let parent_uid = parent.map(text);
        while self.lineage.pop_if(|(uid, _)| Some(*uid) != parent_uid).is_some() {}
        let parent_entry = self.lineage.last().map(|(_, entry)| *entry);
        self.lineage.extend(uid.map(|uid| (text(uid), index)));
        let instance = given(instance).and_then(|instance| self.instance(instance));
        let first = self.components.len() as u32;
        for component in self.list(components, "`components`") {
            self.component(component, Some(index));
        }
        let components = first..self.components.len() as u32;
        let node = node.id();
        let entry =
            EntityEntry { node, uid, parent, parent_entry, properties, components, instance };
        self.entities.push(entry);
        Some(())
    }

    fn property(&mut self, into: &mut Properties<NodeId>, property: Property, value: Node<'a>) {
        match property {
            Property::Name => into.name = self.string(Some(value), "`name`"),
            Property::Active => into.active = self.boolean(Some(value), "`active`"),
            Property::Static => into.is_static = self.boolean(Some(value), "`static`"),
            Property::Layer => into.layer = self.string(Some(value), "`layer`"),
            Property::Tags => {
                for tag in self.list(Some(value), "`tags`").filter(|tag| tag.as_str().is_none()) {
                    self.problems.push(tag.mismatch(code::STRUCTURE, "a tag", "a string"));
                }
                into.tags = Some(value.id());
            }
            Property::Position => into.position = self.channel(value, "`position`"),
            Property::Rotation => into.rotation = self.rotation(value),
            Property::Scale => into.scale = self.channel(value, "`scale`"),
        }
    }

    fn rotation(&mut self, value: Node<'a>) -> Option<[f32; 4]> {
        let rotation = self.channel(value, "`rotation`")?;
        // Wide enough for one that was typed with a single decimal.
        if !(0.75..1.25).contains(&rotation.iter().map(|it| it * it).sum::<f32>()) {
            let message =
                "`rotation` is no quaternion of length 1, so it may not be the turn that was meant";
            let problem = value.error(code::OUT_OF_RANGE, message).warning();
            self.problems.push(problem.suggest("it does not hold angles; no turn is [0, 0, 0, 1]"));
        }
        Some(rotation)
    }

    fn channel<const N: usize>(&mut self, value: Node<'a>, what: &str) -> Option<[f32; N]> {
        let vector = value.as_vector().map_err(|fault| match fault {
            Fault::Shape if N == 4 => {
                value.vector_mismatch(code::STRUCTURE, what, "a quaternion [x, y, z, w]")
            }
            Fault::Shape => value.vector_mismatch(code::STRUCTURE, what, "three numbers [x, y, z]"),
            _ => value.error(fault.code(), format!("{what} holds a number too large for 32 bits")),
        });
        self.problems.take(vector)
    }

    fn component(&mut self, node: Node<'a>, owner: Option<u32>) -> Option<u32> {
        let [uid, type_id, version, enabled, props] =
            self.sort(node, "a component", &keys::COMPONENT)?;
        let schema_version = self.version(version).unwrap_or(1);
        let enabled = self.boolean(enabled, "`enabled`").unwrap_or(true);
        let props = self.object(props, "`props`");
        let type_id = self.required(given(type_id), node, "a component needs a `type`")?;
        let type_id = self.string(Some(type_id), "`type`")?;
        let index = self.components.len() as u32;
        let (node, uid) = (node.id(), self.uid(uid, Entry::Component(index)));
        let first_type_id = *self.type_ids.entry(self.json.node(type_id).text()).or_insert(type_id);
        let entry = ComponentEntry {
            node,
            uid,
            type_id,
            first_type_id,
            schema_version,
            enabled,
            props,
            owner,
        };
        self.components.push(entry);
        Some(index)
    }

    fn instance(&mut self, node: Node<'a>) -> Option<u32> {
        let [scene, hash, overrides, order] = self.sort(node, "an instance", &keys::INSTANCE)?;
        let hash = self.check(hash, "`hash`", "a string of `sha256:` and 64 hex digits", |hash| {
            let digits = hash.as_str()?.strip_prefix("sha256:")?;
            (digits.len() == 64 && digits.bytes().all(|b| b.is_ascii_hexdigit())).then(|| hash.id())
        });
        let overrides = self.list(overrides, "`overrides`");
        let overrides = overrides.filter_map(|item| self.override_(item)).collect();
        let order = self.list(order, "`order`").map(|siblings| {
            let siblings = self.list(Some(siblings), "an item of `order`");
            siblings.filter_map(|it| self.string(Some(it), "an entity in `order`")).collect()
        });
        let order = order.collect();
        let scene = self.required(given(scene), node, "an instance needs a `scene`")?;
        let written = self.check(Some(scene), "`scene`", "{\"$asset\": address}", |scene| {
            scene.as_reference(rules::ASSET).ok()?
        })?;
        let address = self.problems.take(address(scene, written))?;
        let (node, scene) = (node.id(), scene.id());
        self.instances.push(Instance { node, scene, address, hash, overrides, order });
        Some(self.instances.len() as u32 - 1)
    }

    fn override_(&mut self, node: Node<'a>) -> Option<Override> {
        let [op, path, version, value] = self.sort(node, "an override", &keys::OVERRIDE)?;
        let op = given(op).map_or(Some(Op::Replace), |op| {
            self.check(Some(op), "`op`", "\"replace\", \"add\" or \"remove\"", |op| {
                Some(Op::ALL[rules::find_name(op.as_str()?, &Op::NAMES)?])
            })
        })?;
        let path_node = self.required(given(path), node, "an override needs a `path`")?;
        self.string(Some(path_node), "`path`")?;
        let path = self.problems.take(parse_path(path_node, op))?;
        let action = match (&path.target, op) {
            (Target::Prop(..), Op::Remove) => Action::Patch(None),
            (_, Op::Remove) => Action::Remove,
            (target, _) => {
                let value =
                    value.filter(|value| !value.is_null() || matches!(target, Target::Prop(..)));
                let value = self.required(value, node, "this override needs a `value`")?;
                match target {
                    Target::Property(property) => {
                        let mut properties = Properties::NONE;
                        self.property(&mut properties, *property, value);
                        Action::Set(properties)
                    }
                    Target::Components => Action::AddComponent(self.component(value, None)?),
                    Target::Enabled(_) => Action::Enable(self.boolean(Some(value), "`enabled`")?),
                    _ => Action::Patch(Some(value.id())),
                }
            }
        };
        let schema_version = self.version(version);
        let (node, path_node) = (node.id(), path_node.id());
        Some(Override { node, path_node, path, op, schema_version, action })
    }

    fn uid(&mut self, uid: Option<Node<'a>>, entry: Entry) -> Option<NodeId> {
        let uid = self.json.node(self.string(uid, "`uid`")?);
        self.uids.push(Declared::new(uid, entry));
        Some(uid.id())
    }

    fn version(&mut self, node: Option<Node<'a>>) -> Option<u32> {
        self.problems.take(schema_version(given(node)?))
    }

    #[inline]
    fn sort<const N: usize>(
        &mut self,
        node: Node<'a>,
        owner: &str,
        known: &[&str; N],
    ) -> Option<[Option<Node<'a>>; N]> {
        let (values, others) = keys::sort(node, owner, known, self.problems)?;
        self.has_unknown_keys |= others;
        Some(values)
    }

    fn required<T>(&mut self, value: Option<T>, owner: Node<'a>, lack: &str) -> Option<T> {
        self.problems.take(value.ok_or_else(|| owner.error(code::STRUCTURE, lack)))
    }

    /// Reads an optional value, and reports one that `read` refuses.
    #[inline]
    fn check<T>(
        &mut self,
        node: Option<Node<'a>>,
        what: &str,
        expected: &str,
        read: impl FnOnce(Node<'a>) -> Option<T>,
    ) -> Option<T> {
        let node = given(node)?;
        let value = read(node);
        if value.is_none() {
            self.problems.push(node.mismatch(code::STRUCTURE, what, expected));
        }
        value
    }

    fn string(&mut self, node: Option<Node<'a>>, what: &str) -> Option<NodeId> {
        self.check(node, what, "a string", |node| node.as_str().map(|_| node.id()))
    }

    fn boolean(&mut self, node: Option<Node<'a>>, what: &str) -> Option<bool> {
        self.check(node, what, "true or false", Node::as_bool)
    }

    fn object(&mut self, node: Option<Node<'a>>, what: &str) -> Option<NodeId> {
        self.check(node, what, "an object", |node| node.members().map(|_| node.id()))
    }

    fn list(
        &mut self,
        node: Option<Node<'a>>,
        what: &str,
    ) -> impl Iterator<Item = Node<'a>> + use<'a> {
        self.check(node, what, "an array", Node::items).into_iter().flatten()
    }
}

/// `null` is as good as leaving a key out.
#[inline]
fn given(node: Option<Node<'_>>) -> Option<Node<'_>> {
    node.filter(|node| !node.is_null())
}

fn parse_path(node: Node<'_>, op: Op) -> Result<OverridePath, Problem> {
    let (text, op_name) = (node.text(), op.name());
    let refuse = |message: String| node.error(code::OVERRIDE_PATH, message);
    match OverridePath::parse(text) {
        Some(path) if path.allows(op) => Ok(path),
        Some(path) if path.target != Target::Entity || path.entity.len() == 1 => {
            let fitting = Op::ALL.into_iter().find(|op| path.allows(*op));
            Err(refuse(format!("`{op_name}` does not apply to the path `{text}`"))
                .maybe_suggest(fitting.map(|op| format!("it takes `\"op\": \"{}\"`", op.name()))))
        }
        _ => {
            Err(refuse(format!("`{text}` is not an override path")).suggest(OverridePath::GRAMMAR))
        }
    }
}
