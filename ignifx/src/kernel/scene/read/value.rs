//! Decodes one field's value. `rules` validates; this walks containers, resolves references and
//! reports problems.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::collections::hash_map::Entry;

use glam::{Quat, Vec2, Vec3, Vec4};
use ignifx_format::rules::is_annotation;
use ignifx_format::scene::{Expansion, address, keys};
use ignifx_format::{Data, Node, Problem, Problems, code, did_you_mean};
use rustc_hash::FxHashMap;

use crate::assets::AnyAsset;
use crate::kernel::handle::{ComponentId, Entity};
use crate::kernel::world::KindId;
use crate::scene::json::to_serde;
use crate::scene::layers;
use crate::scene::plan::{Preserved, Reason, placeholder};
use crate::scene::rules::{self, Accepted, Fault, Literal};
use crate::schema::{Color, Curve, FieldInfo, Kind, LayerMask, Path, Range, Schema, Value};
use crate::{Code, World};

/// Where references resolve: in `scope`, and failing that in `instance`.
#[derive(Clone, Copy, Default)]
pub(super) struct RefScope {
    pub scope: u32,
    pub instance: Option<u32>,
}

pub(super) struct Decoder<'c> {
    pub world: &'c World,
    pub expansion: &'c Expansion<'c>,
    /// The type of each of the expansion's components.
    pub kinds: &'c [Option<KindId>],
    /// Holds each asset until the scene is built, beside the value that fields get.
    pub assets: FxHashMap<(String, TypeId), (AnyAsset, Value)>,
    pub problems: Problems,
    pub lookup: RefScope,
    /// The type that is being read, for messages.
    pub owner: &'static str,
    /// The preserved values found since the caller last took them.
    pub preserved: Vec<Preserved>,
    pub has_references: bool,
    pub checks_ranges: bool,
}

impl Decoder<'_> {
    /// Calls `each` with the members of `object` that are fields, and preserves the others.
    #[inline]
    pub fn fields(
        &mut self,
        schema: &'static Schema,
        object: Node<'_>,
        path: &Path<'_>,
        mut each: impl FnMut(&mut Self, usize, &'static FieldInfo, Node<'_>),
    ) {
        let mut seen = smallvec::SmallVec::<[(usize, &str); 16]>::new();
        for (key, value) in object.members().into_iter().flatten() {
            let Some(index) = rules::find_field(schema, key.text()) else {
                let known = schema.fields.iter().map(|field| field.key);
                let (keys, owner) =
                    (Path::Field(path, key.text()).keys(), format!("`{}`", schema.name));
                self.unknown_key(keys, (key, value), &owner, known);
                continue;
            };
            let field = &schema.fields[index];
            match seen.iter().find(|(earlier, _)| *earlier == index) {
                // The parser has reported a key that is repeated letter for letter.
                Some((_, spelling)) if *spelling == key.text() => {}
                Some(_) => self.problems.push(keys::given_twice(key, field.key)),
                None if field.options.transient => {}
                None => each(self, index, field, value),
            }
            seen.push((index, key.text()));
        }
    }

    /// Reports and preserves a member that is not among the `known` keys.
    pub fn unknown_key<'k>(
        &mut self,
        keys: Vec<String>,
        (key, value): (Node<'_>, Node<'_>),
        owner: &str,
        known: impl IntoIterator<Item = &'k str>,
    ) {
        if !is_annotation(key.text()) {
            self.problems.push(keys::unknown_key(key, owner, known));
        }
        self.preserve(keys, value.into(), Reason::UnknownKey);
    }

    pub fn preserve(&mut self, keys: Vec<String>, value: Data, reason: Reason) {
        self.preserved.push(Preserved { keys, value, scope: self.lookup.scope, reason });
    }

    /// The value, or `None` once an error has been reported.
    pub fn value(&mut self, kind: &Kind, range: Range, node: Node, path: &Path) -> Option<Value> {
        let range = if self.checks_ranges { range } else { Range::ANY };
        let inner = rules::unwrapped(kind);
        let mut read = |literal: &Literal<'_>| match rules::accept(kind, range, literal) {
            Ok(Accepted::Container) => self.container(inner, range, node, path),
            Ok(Accepted::Reference(_)) if !rules::fits_asset_type(inner, literal) => {
                self.unresolved(node, path, rules::OTHER_ASSET_TYPE, None)
            }
            Ok(Accepted::Reference(target)) => self.reference(inner, target, node, path),
            Ok(accepted) => Some(leaf(inner, accepted)),
            Err(fault) => self.fail(describe_fault(fault, inner, range, node, &self.place(path))),
        };
        match inner {
            Kind::F32 => read(&node.narrow_literal()),
            _ => node.with_literal(read),
        }
    }

    fn container(&mut self, kind: &Kind, range: Range, node: Node, path: &Path) -> Option<Value> {
        match kind {
            Kind::Array { item, len } => {
                let items = self.items(item, range, node, path)?;
                if !rules::fits_length(kind, items.len()) {
                    let expected = format!("a list of {}", len.unwrap_or_default());
                    let place = self.place(path);
                    return self.fail(node.mismatch(code::WRONG_TYPE, &place, &expected));
                }
                Some(Value::Array(items))
            }
            Kind::Record(record) => {
                let mut fields = Vec::new();
                self.fields(record.schema(), node, path, |decoder, _, field, node| {
                    let (range, path) = (field.options.range(), Path::Field(path, field.key));
                    let value = decoder.value(&field.kind, range, node, &path);
                    fields.push(value.map(|value| (field.key.into(), value)));
                });
                fields.into_iter().collect::<Option<_>>().map(Value::Record)
            }
            Kind::Map(item) => {
                let entries = node.members()?.map(|(key, node)| {
                    let value = self.value(item, range, node, &Path::Key(path, key.text()))?;
                    Some((key.text().to_owned(), value))
                });
                collect_all::<_, BTreeMap<_, _>>(entries).map(Value::Map)
            }
            Kind::LayerMask => {
                self.items(&Kind::Str, range, node, path)?;
                let (mut mask, mut unknown) = (LayerMask::NOTHING, Vec::new());
                for name in node.items()? {
                    match self.layer(name) {
                        Some(layer) => mask = mask.with(layer),
                        None => unknown.push(name.into()),
                    }
                }
                if !unknown.is_empty() {
                    self.preserve(path.keys(), Data::List(unknown), Reason::UnknownLayers);
                }
                Some(Value::LayerMask(mask))
            }
            Kind::Curve => {
                let (_, keys) = node.members()?.next()?;
                let keys = self.items(&Kind::Vec4, range, keys, &Path::Field(path, "keys"))?;
                let keys = keys.iter().filter_map(|key| match key {
                    Value::Vec4(key) => Some(key.to_array()),
                    _ => None,
                });
                Some(Value::Curve(Curve::new(keys)))
            }
            Kind::Custom(custom) => {
                match to_serde(node).and_then(|json| custom.check(&json).map(|()| json)) {
                    Ok(json) => {
                        self.keep_ignored(*custom, &json, node, path);
                        Some(Value::Custom(json))
                    }
                    Err(why) => {
                        let (place, name) = (self.place(path), custom.name());
                        let message = format!("{place} is not a valid `{name}`: {why}");
                        self.fail(node.error(code::WRONG_TYPE, message))
                    }
                }
            }
            _ => None,
        }
    }

    fn items(&mut self, kind: &Kind, range: Range, list: Node, path: &Path) -> Option<Vec<Value>> {
        let read = |(index, item)| self.value(kind, range, item, &Path::Index(path, index));
        collect_all(list.items()?.enumerate().map(read))
    }

    /// The layer that `name` names, or else `None` with a warning.
    pub fn layer(&mut self, name: Node<'_>) -> Option<u8> {
        let layer = layers::number(self.world, name.text());
        if layer.is_none() {
            let known = (0..32).filter_map(|layer| self.world.layers().name(layer));
            let message = format!("no layer is called `{}`", name.text());
            let problem = name.error(Code::UNKNOWN_LAYER.number(), message);
            let problem = problem.warning().suggest("declare it with `AppBuilder::layers`");
            self.problems.push(problem.maybe_suggest(did_you_mean(name.text(), known)));
        }
        layer
    }

    fn reference(&mut self, kind: &Kind, target: &str, node: Node, path: &Path) -> Option<Value> {
        if let Kind::Asset(asset) = kind {
            return self.asset(asset.target.type_id(), target, node, path);
        }
        let (RefScope { scope, instance }, wants_entity) =
            (self.lookup, matches!(kind, Kind::EntityRef));
        let index = match self.expansion.resolve(scope, instance, target, wants_entity) {
            Ok(Some(index)) => index,
            Ok(None) => {
                // An override has removed the target, and may be taken out again.
                if scope == 0 {
                    self.preserve(path.keys(), node.into(), Reason::Unresolved);
                }
                return Some(Value::None);
            }
            Err((why, hint)) => {
                return self.unresolved(node, path, &format!("is left empty: {why}"), hint);
            }
        };
        if let Some((why, fix)) = self.expansion.unchecked_position(scope, instance, target) {
            let problem = node.error(code::STALE_INSTANCE, format!("{} {why}", self.place(path)));
            self.problems.push(problem.warning().suggest(fix));
        }
        self.has_references = true;
        let Kind::ComponentRef(wanted) = kind else {
            return Some(Value::Entity(Entity(placeholder(index))));
        };
        match self.kinds.get(index as usize)?.map(|kind| &self.world.kinds[kind]) {
            Some(found) if found.is_a(wanted.type_id()) => {
                Some(Value::Component(ComponentId(placeholder(index))))
            }
            Some(found) => {
                let (place, wanted, found) = (self.place(path), wanted.name(), found.info.name);
                let message =
                    format!("{place} must refer to a `{wanted}`, but `{target}` is a `{found}`");
                self.fail(node.error(code::WRONG_TYPE, message))
            }
            // The unknown type has been reported.
            None => {
                self.preserve(path.keys(), node.into(), Reason::Unresolved);
                Some(Value::None)
            }
        }
    }

    /// A handle that has failed stays in the field, so that its address is saved again.
    fn asset(&mut self, type_id: TypeId, written: &str, node: Node, path: &Path) -> Option<Value> {
        let (address, assets) = (self.problems.take(address(node, written))?, self.world.assets());
        let (held, value) = match self.assets.entry((address, type_id)) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => match assets.load_quietly(&new.key().0, type_id) {
                Ok(held) => {
                    _ = assets.wait(&held);
                    let value = held.uncounted().into();
                    new.insert((held, value)).clone()
                }
                Err(error) => {
                    return self.unresolved(node, path, &format!("is left empty: {error}"), None);
                }
            },
        };
        if let Some(error) = held.error() {
            self.warn(node, path, &format!("has no asset: {error}"), None);
        }
        Some(value)
    }

    pub fn place(&self, path: &Path<'_>) -> String {
        format!("`{}.{path}`", self.owner)
    }

    #[cold]
    fn warn(&mut self, node: Node<'_>, path: &Path<'_>, why: &str, hint: Option<String>) {
        let problem = node.error(code::UNRESOLVED, format!("{} {why}", self.place(path)));
        self.problems.push(problem.warning().maybe_suggest(hint));
    }

    /// Leaves a reference empty, with a warning, and preserves its text for the next save.
    fn unresolved(
        &mut self,
        node: Node<'_>,
        path: &Path<'_>,
        why: &str,
        hint: Option<String>,
    ) -> Option<Value> {
        self.warn(node, path, why, hint);
        self.preserve(path.keys(), node.into(), Reason::Unresolved);
        Some(Value::None)
    }

    fn fail(&mut self, problem: Problem) -> Option<Value> {
        self.problems.push(problem);
        None
    }
}

/// Unlike `collect`, it goes on after a failure, so that every problem is found.
fn collect_all<T, C: Default + Extend<T>>(items: impl Iterator<Item = Option<T>>) -> Option<C> {
    let (mut all, mut failed) = (C::default(), false);
    all.extend(items.inspect(|item| failed |= item.is_none()).flatten());
    (!failed).then_some(all)
}

#[inline]
fn leaf(kind: &Kind, accepted: Accepted<'_>) -> Value {
    match (accepted, kind) {
        (Accepted::Number(number), Kind::F32) => Value::F32(number as f32),
        (Accepted::Number(number), Kind::I32 { .. }) => Value::I32(number as i32),
        (Accepted::Number(number), Kind::U32 { .. }) => Value::U32(number as u32),
        (Accepted::Number(number), _) => Value::F64(number),
        (Accepted::Bool(value), _) => Value::Bool(value),
        (Accepted::Text(text), _) => Value::Str(text.to_owned()),
        (Accepted::Floats(floats), Kind::Vec2) => Value::Vec2(Vec2::from_slice(&floats)),
        (Accepted::Floats(floats), Kind::Vec3) => Value::Vec3(Vec3::from_slice(&floats)),
        (Accepted::Floats(floats), Kind::Vec4) => Value::Vec4(Vec4::from_array(floats)),
        (Accepted::Floats(floats), Kind::Quat) => Value::Quat(Quat::from_array(floats)),
        (Accepted::Floats(floats), _) => Value::Color(Color::from_array(floats)),
        (Accepted::Variant(key), _) => Value::Enum(key),
        _ => Value::None,
    }
}

#[cold]
fn describe_fault(fault: Fault, kind: &Kind, range: Range, node: Node<'_>, place: &str) -> Problem {
    let expected = match (fault, kind) {
        (Fault::NotFinite, _) => {
            return node.error(fault.code(), format!("{place} {}", rules::NOT_FINITE));
        }
        (Fault::Range, Kind::Color) => {
            let problem = node.error(fault.code(), format!("{place} {}", rules::BAD_CHANNEL));
            return problem.suggest(rules::BAD_CHANNEL_FIX);
        }
        (Fault::Range, _) => (node.as_f64())
            .and_then(|number| rules::missed_range(kind, range, number))
            .map_or_else(|| kind.describe().to_owned(), |range| range.to_string()),
        (_, Kind::Enum(kind)) => {
            let names = kind.variants.iter().map(|variant| variant.key);
            let expected = format!("one of \"{}\"", Vec::from_iter(names.clone()).join("\", \""));
            let problem = node.mismatch(fault.code(), place, &expected);
            return problem.maybe_suggest(did_you_mean(node.text(), names));
        }
        _ => rules::expected(kind).to_owned(),
    };
    match kind {
        Kind::Vec2 | Kind::Vec3 | Kind::Vec4 | Kind::Quat | Kind::Color => {
            node.vector_mismatch(fault.code(), place, &expected)
        }
        _ => node.mismatch(fault.code(), place, &expected),
    }
}
