//! Reads a serde type from JSON as people write it, with errors that name the place.

use std::cell::RefCell;
use std::fmt;
use std::sync::Arc;

use ignifx_format::rules::{find_name, is_annotation};
use ignifx_format::scene::keys;
use ignifx_format::{Json, Node, Problem, Problems, Source, View, code};
use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};

/// A key that `T` passes over is added to `warnings`, even if the reading fails.
pub(super) fn read<T: DeserializeOwned>(
    source: Arc<Source>,
    warnings: &RefCell<Problems>,
) -> Result<T, Problem> {
    let mut problems = Problems::default();
    let json = Json::parse(source.clone(), &mut problems);
    if let Some(problem) = problems.into_sorted().into_iter().find(Problem::is_error) {
        return Err(problem);
    }
    let json =
        json.ok_or_else(|| Problem::error(code::SYNTAX, &source, 0..0, "this is not JSON"))?;
    T::deserialize(Reader::of(json.root(), warnings)).map_err(|fault| fault.at(json.root()))
}

#[derive(Debug)]
enum Fault {
    Unplaced(String),
    Placed(Problem),
}

impl Fault {
    fn at(self, node: Node<'_>) -> Problem {
        match self {
            Self::Unplaced(message) => node.error(code::WRONG_TYPE, message),
            Self::Placed(problem) => problem,
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unplaced(message) => message.fmt(f),
            Self::Placed(problem) => problem.fmt(f),
        }
    }
}

impl std::error::Error for Fault {}

impl de::Error for Fault {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::Unplaced(message.to_string())
    }
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    node: Node<'a>,
    /// The fields or variants that a string, or the keys of an object, may be spelling.
    names: &'static [&'static str],
    is_key: bool,
    /// Its key, if that is none of its struct's fields; and that struct's name and fields.
    stray: Option<(Node<'a>, &'static str, &'static [&'static str])>,
    warnings: &'a RefCell<Problems>,
}

impl<'a> Reader<'a> {
    fn of(node: Node<'a>, warnings: &'a RefCell<Problems>) -> Self {
        Self { node, names: &[], is_key: false, stray: None, warnings }
    }

    fn spelled(self, text: &'a str) -> &'a str {
        find_name(text, self.names).map_or(text, |index| self.names[index])
    }

    /// The keys and values of an object. `owner` is the struct that it is read as, if any.
    fn entries(self, owner: Option<&'static str>) -> impl Iterator<Item = (Self, Self)> {
        self.node.members().into_iter().flatten().map(move |(key, value)| {
            let owner = owner.filter(|_| find_name(key.text(), self.names).is_none());
            let stray = owner.map(|owner| (key, owner, self.names));
            (
                Self { node: key, is_key: true, ..self },
                Self { stray, ..Self::of(value, self.warnings) },
            )
        })
    }

    fn placed<T>(self, result: Result<T, Fault>) -> Result<T, Fault> {
        result.map_err(|fault| Fault::Placed(fault.at(self.node)))
    }

    fn number<V: Visitor<'a>>(text: &str, visitor: V) -> Result<V::Value, Fault> {
        match (text.parse(), text.parse(), text.parse::<f64>()) {
            (Ok(whole), ..) => visitor.visit_u64(whole),
            (_, Ok(whole), _) => visitor.visit_i64(whole),
            // `5.0` will do for an integer.
            (.., Ok(real)) if real.fract() == 0.0 && real.abs() < 1e15 => {
                visitor.visit_i64(real as i64)
            }
            (.., Ok(real)) if real.is_finite() => visitor.visit_f64(real),
            _ => Err(de::Error::custom(format_args!("`{text}` is not a finite number"))),
        }
    }
}

/// The keys of a map of integers are written as strings.
macro_rules! integers {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
            match self.is_key {
                true => self.placed(Self::number(self.node.text(), visitor)),
                false => self.deserialize_any(visitor),
            }
        }
    )*};
}

impl<'a> Deserializer<'a> for Reader<'a> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.placed(match self.node.view() {
            View::Null => visitor.visit_unit(),
            View::Bool(value) => visitor.visit_bool(value),
            View::Number(text) => Self::number(text, visitor),
            View::Text(text) => visitor.visit_borrowed_str(self.spelled(text)),
            View::List(items) => SeqDeserializer::new(items.map(|it| Self::of(it, self.warnings)))
                .deserialize_any(visitor),
            View::Object(_) => MapDeserializer::new(self.entries(None)).deserialize_any(visitor),
        })
    }

    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        if let Some((key, owner, known)) = self.stray.filter(|it| !is_annotation(it.0.text())) {
            let warning = keys::unknown_key(key, &format!("`{owner}`"), known.iter().copied());
            self.warnings.borrow_mut().push(warning);
        }
        visitor.visit_unit()
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        if self.node.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        name: &'static str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        if self.node.members().is_none() {
            return self.deserialize_any(visitor);
        }
        let entries = Self { names, ..self }.entries(Some(name));
        self.placed(MapDeserializer::new(entries).deserialize_any(visitor))
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        name: &'static str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let named = Self { names, ..self };
        let mut entries = named.entries(None);
        self.placed(match self.node.view() {
            View::Text(text) => visitor.visit_enum(named.spelled(text).into_deserializer()),
            View::Object(_)
                if let (Some((key, contents)), None) = (entries.next(), entries.next()) =>
            {
                let name = find_name(key.node.text(), names).map_or(name, |index| names[index]);
                visitor.visit_enum(Variant { name, key, contents })
            }
            _ => named.deserialize_any(visitor),
        })
    }

    integers! {
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'a>>
        bool i128 u128 f32 f64 char str string bytes byte_buf unit unit_struct seq tuple
        tuple_struct map identifier
    }
}

/// `{key: contents}`. serde's own adapter would not pass on the names of a variant's fields.
struct Variant<'a> {
    name: &'static str,
    key: Reader<'a>,
    contents: Reader<'a>,
}

impl<'a> de::EnumAccess<'a> for Variant<'a> {
    type Error = Fault;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'a>>(self, seed: S) -> Result<(S::Value, Self), Fault> {
        Ok((seed.deserialize(self.key)?, self))
    }
}

impl<'a> de::VariantAccess<'a> for Variant<'a> {
    type Error = Fault;

    fn unit_variant(self) -> Result<(), Fault> {
        de::Deserialize::deserialize(self.contents)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'a>>(self, seed: S) -> Result<S::Value, Fault> {
        seed.deserialize(self.contents)
    }

    fn tuple_variant<V: Visitor<'a>>(self, _: usize, visitor: V) -> Result<V::Value, Fault> {
        self.contents.deserialize_any(visitor)
    }

    fn struct_variant<V: Visitor<'a>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.contents.deserialize_struct(self.name, fields, visitor)
    }
}

impl<'a> IntoDeserializer<'a, Fault> for Reader<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
