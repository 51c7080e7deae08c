//! Decodes one field's value. `rules` validates; this walks containers, resolves references and
//! reports problems.

use glam::{Quat, Vec2, Vec3, Vec4};
use ignifx_format::rules::is_annotation;
use ignifx_format::scene::keys;
use ignifx_format::{Data, Node, Problem, Problems, View, code, did_you_mean};

use super::references::InScene;
use crate::scene::json::to_serde;
use crate::scene::layers;
use crate::scene::plan::{Preserved, Reason};
use crate::scene::rules::{self, Accepted, Fault, Literal};
use crate::schema::{Color, Curve, FieldInfo, Kind, LayerMask, Path, Range, Schema, Value};
use crate::{Code, Layers};

/// Where references resolve: in `scope`, and failing that in `instance`.
#[derive(Clone, Copy, Default)]
pub(super) struct RefScope {
    pub scope: u32,
    pub instance: Option<u32>,
}

/// What differs between a scene and a data file.
pub(super) trait Context: Sized {
    /// The value of a reference to `target`, or `None` once an error has been reported.
    fn reference(
        decoder: &mut Decoder<'_, Self>,
        kind: &Kind,
        target: &str,
        node: Node<'_>,
        path: &Path<'_>,
    ) -> Option<Value>;

    /// Whether `keys` lead to a member that describes the file, and so is no field.
    fn is_header(_keys: &[String]) -> bool {
        false
    }
}

pub(super) struct Decoder<'c, C = InScene<'c>> {
    pub context: C,
    pub layers: &'c Layers,
    pub problems: Problems,
    pub lookup: RefScope,
    /// The type that is being read, for messages.
    pub owner: &'static str,
    /// The preserved values found since the caller last took them.
    pub preserved: Vec<Preserved>,
    pub has_references: bool,
    pub checks_ranges: bool,
}

impl<'c, C: Context> Decoder<'c, C> {
    pub fn new(context: C, layers: &'c Layers, problems: Problems) -> Self {
        let (lookup, owner, preserved, has_references) = Default::default();
        Self {
            context,
            layers,
            problems,
            lookup,
            owner,
            preserved,
            has_references,
            checks_ranges: true,
        }
    }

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
        if !is_annotation(key.text()) && !C::is_header(&keys) {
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
            Ok(Accepted::Contents(variant)) => {
                let (field, (_, node)) = (variant.contents()?, node.members()?.next()?);
                let path = Path::Field(path, variant.key);
                let contents = self.value(&field.kind, field.options.range(), node, &path)?;
                Some(Value::variant(variant.key, contents))
            }
            Ok(Accepted::Reference(_)) if !rules::fits_asset_type(inner, literal) => {
                self.unresolved(node, path, rules::OTHER_ASSET_TYPE, None)
            }
            Ok(Accepted::Reference(target)) => C::reference(self, inner, target, node, path),
            Ok(accepted) => Some(leaf(inner, accepted)),
            Err(fault) => self.fail(describe_fault(fault, inner, range, node, &self.place(path))),
        };
        match inner {
            Kind::F32 => read(&node.narrow_literal()),
            Kind::Int(_) | Kind::Duration if let View::Number(digits) = node.view() => {
                read(&Literal::Digits(digits))
            }
            _ => node.with_literal(read),
        }
    }

    fn container(&mut self, kind: &Kind, range: Range, node: Node, path: &Path) -> Option<Value> {
        match kind {
            Kind::Array { item, len } => {
                let items = self.items(item, range, node, path)?;
                if !rules::fits_length(kind, items.len()) {
                    return self.wrong_length(len.unwrap_or_default(), node, path);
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
            Kind::Tuple(tuple) => self.tuple(*tuple, range, node, path),
            Kind::Set(item) => self.set(item, range, node, path),
            Kind::Map(_) | Kind::KeyedMap { .. } => self.map(kind, range, node, path),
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
                    self.preserve(path.keys(), Data::List(unknown), Reason::LeftOut);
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

    pub fn wrong_length(&mut self, expected: usize, list: Node, path: &Path) -> Option<Value> {
        let expected = format!("a list of {expected}");
        self.fail(list.mismatch(code::WRONG_TYPE, &self.place(path), &expected))
    }

    fn items(&mut self, kind: &Kind, range: Range, list: Node, path: &Path) -> Option<Vec<Value>> {
        let read = |(index, item)| self.value(kind, range, item, &Path::Index(path, index));
        collect_all(list.items()?.enumerate().map(read))
    }

    /// The layer that `name` names, or else `None` with a warning.
    pub fn layer(&mut self, name: Node<'_>) -> Option<u8> {
        let layer = layers::number(self.layers, name.text());
        if layer.is_none() {
            let known = (0..32).filter_map(|layer| self.layers.name(layer));
            let message = format!("no layer is called `{}`", name.text());
            let problem = name.error(Code::UNKNOWN_LAYER.number(), message);
            let problem = problem.warning().suggest("declare it with `AppBuilder::layers`");
            self.problems.push(problem.maybe_suggest(did_you_mean(name.text(), known)));
        }
        layer
    }

    pub fn place(&self, path: &Path<'_>) -> String {
        format!("`{}.{path}`", self.owner)
    }

    #[cold]
    pub fn warn(&mut self, node: Node<'_>, path: &Path<'_>, why: &str, hint: Option<String>) {
        let problem = node.error(code::UNRESOLVED, format!("{} {why}", self.place(path)));
        self.problems.push(problem.warning().maybe_suggest(hint));
    }

    /// Leaves a reference empty, with a warning, and preserves its text for the next save.
    pub fn unresolved(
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

    pub fn fail<T>(&mut self, problem: Problem) -> Option<T> {
        self.problems.push(problem);
        None
    }
}

/// Unlike `collect`, it goes on after a failure, so that every problem is found.
pub(super) fn collect_all<T, C: Default + Extend<T>>(
    items: impl Iterator<Item = Option<T>>,
) -> Option<C> {
    let (mut all, mut failed) = (C::default(), false);
    all.extend(items.inspect(|item| failed |= item.is_none()).flatten());
    (!failed).then_some(all)
}

#[inline]
pub(super) fn leaf(kind: &Kind, accepted: Accepted<'_>) -> Value {
    match (accepted, kind) {
        (Accepted::Number(number), Kind::F32) => Value::F32(number as f32),
        (Accepted::Number(number), Kind::I32 { .. }) => Value::I32(number as i32),
        (Accepted::Number(number), Kind::U32 { .. }) => Value::U32(number as u32),
        (Accepted::Number(number), _) => Value::F64(number),
        (Accepted::Integer(number), _) => kind.integer_value(number).unwrap_or_default(),
        (Accepted::Duration(duration), _) => Value::Duration(duration),
        (Accepted::Bool(value), _) => Value::Bool(value),
        (Accepted::Text(text), _) => Value::Str(text.to_owned()),
        (Accepted::Floats(floats), Kind::Vec2) => Value::Vec2(Vec2::from_slice(&floats)),
        (Accepted::Floats(floats), Kind::Vec3) => Value::Vec3(Vec3::from_slice(&floats)),
        (Accepted::Floats(floats), Kind::Vec4) => Value::Vec4(Vec4::from_array(floats)),
        (Accepted::Floats(floats), Kind::Quat) => Value::Quat(Quat::from_array(floats)),
        (Accepted::Floats(floats), _) => Value::Color(Color::from_array(floats)),
        (Accepted::Variant(variant), _) if variant.holder.is_none() => Value::Enum(variant.key),
        (Accepted::Variant(variant), _) => Value::variant(variant.key, Value::Record(Vec::new())),
        _ => Value::None,
    }
}

#[cold]
pub(super) fn describe_fault(
    fault: Fault,
    kind: &Kind,
    range: Range,
    node: Node<'_>,
    place: &str,
) -> Problem {
    let expected = match (fault, kind) {
        (Fault::NotFinite, _) => {
            return node.error(fault.code(), format!("{place} {}", rules::NOT_FINITE));
        }
        (Fault::Range, Kind::Color) => {
            let problem = node.error(fault.code(), format!("{place} {}", rules::BAD_CHANNEL));
            return problem.suggest(rules::BAD_CHANNEL_FIX);
        }
        (Fault::Range, _) => (node.as_f64().or_else(|| node.text().parse().ok()))
            .and_then(|number| rules::missed_range(kind, range, number))
            .map_or_else(|| kind.describe().to_owned(), |range| range.to_string()),
        (_, Kind::Enum(kind))
            if let Some(form) = node.with_literal(|it| rules::variant_form(kind, it)) =>
        {
            form.concat()
        }
        (_, Kind::Enum(kind)) if fault == Fault::UnknownName || !kind.has_data() => {
            let key = node.members().and_then(|mut members| members.next());
            let node = key.filter(|_| fault == Fault::UnknownName).map_or(node, |(key, _)| key);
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
