//! Reads a serde type from JSON as people write it, with errors that name the place.

use std::fmt;
use std::sync::Arc;

use ignifx_format::rules::find_name;
use ignifx_format::{Json, Node, Problem, Problems, Source, View, code};
use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, Deserializer, IntoDeserializer, Visitor};

pub(super) fn read<T: DeserializeOwned>(source: Arc<Source>) -> Result<T, Problem> {
    let mut problems = Problems::default();
    let json = Json::parse(source.clone(), &mut problems);
    if let Some(problem) = problems.into_sorted().into_iter().find(Problem::is_error) {
        return Err(problem);
    }
    let json =
        json.ok_or_else(|| Problem::error(code::SYNTAX, &source, 0..0, "this is not JSON"))?;
    T::deserialize(Reader::of(json.root())).map_err(|fault| fault.at(json.root()))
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
}

impl<'a> Reader<'a> {
    fn of(node: Node<'a>) -> Self {
        Self { node, names: &[], is_key: false }
    }

    fn spelled(self, text: &'a str) -> &'a str {
        find_name(text, self.names).map_or(text, |index| self.names[index])
    }

    fn entries(self) -> MapDeserializer<'a, impl Iterator<Item = (Self, Self)>, Fault> {
        let members = self.node.members().into_iter().flatten();
        MapDeserializer::new(
            members
                .map(move |(node, value)| (Self { node, is_key: true, ..self }, Self::of(value))),
        )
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
            View::List(items) => SeqDeserializer::new(items.map(Self::of)).deserialize_any(visitor),
            View::Object(_) => self.entries().deserialize_any(visitor),
        })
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
        _: &'static str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        Self { names, ..self }.deserialize_any(visitor)
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _: &'static str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let named = Self { names, ..self };
        self.placed(match self.node.view() {
            View::Text(text) => visitor.visit_enum(named.spelled(text).into_deserializer()),
            View::Object(_) if self.node.members().is_some_and(|all| all.count() == 1) => {
                visitor.visit_enum(MapAccessDeserializer::new(named.entries()))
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
        tuple_struct map identifier ignored_any
    }
}

impl<'a> IntoDeserializer<'a, Fault> for Reader<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
