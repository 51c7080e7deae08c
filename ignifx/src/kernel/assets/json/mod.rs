//! Reads a serde type from JSON as people write it, with errors that name the place.

mod probe;

use std::any::type_name;
use std::cell::Cell;
use std::fmt;
use std::sync::Arc;

use ignifx_format::rules::{find_name, is_annotation};
use ignifx_format::scene::keys;
use ignifx_format::{Json, Node, Problem, Problems, Source, View, code};
use probe::{Part, Pass};
use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};

/// A key that `T` passes over is added to `warnings`, even if the reading fails.
pub(super) fn read<T: DeserializeOwned>(
    source: Arc<Source>,
    warnings: &mut Problems,
) -> Result<T, Problem> {
    let mut problems = Problems::default();
    let json = Json::parse(source.clone(), &mut problems);
    if let Some(problem) = problems.into_sorted().into_iter().find(Problem::is_error) {
        return Err(problem);
    }
    let json =
        json.ok_or_else(|| Problem::error(code::SYNTAX, &source, 0..0, "this is not JSON"))?;
    let (root, first) = (json.root(), Pass::default());
    let value = T::deserialize(Reader::of(root, &first));
    let mut ignored = first.ignored.take();
    if value.is_ok() {
        let found = first.probe(root, &|pass| T::deserialize(Reader::of(root, pass)).is_ok());
        ignored.extend(found.into_iter().map(|key| (key, NO_STRUCT)));
    }
    for (key, (name, fields)) in ignored.into_iter().filter(|it| !is_annotation(it.0.text())) {
        let owner = if name.is_empty() { "this object".to_owned() } else { format!("`{name}`") };
        warnings.push(keys::unknown_key(key, &owner, fields.iter().copied()));
    }
    value.map_err(|fault| fault.at(root))
}

/// The name and fields of a struct.
type Struct = (&'static str, &'static [&'static str]);
/// For an object that serde reads without saying as what.
const NO_STRUCT: Struct = ("", &[]);

thread_local! {
    /// Counts even the faults that are swallowed, as by an untagged enum.
    static FAULTS: Cell<u64> = const { Cell::new(0) };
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
        FAULTS.set(FAULTS.get() + 1);
        Self::Unplaced(message.to_string())
    }
}

#[derive(Clone, Copy)]
struct Reader<'a, 'p> {
    node: Node<'a>,
    /// The fields or variants that a string, or the keys of an object, may be spelling.
    names: &'static [&'static str],
    is_key: bool,
    /// Its key, unless that is one of its struct's fields.
    unknown_key: Option<(Node<'a>, Struct)>,
    /// How many arrays and objects it is in.
    depth: usize,
    pass: &'p Pass<'a>,
}

impl<'a, 'p> Reader<'a, 'p> {
    fn of(node: Node<'a>, pass: &'p Pass<'a>) -> Self {
        Self { node, names: &[], is_key: false, unknown_key: None, depth: 0, pass }
    }

    /// The members or items, each with a reader of its value.
    fn parts(self) -> impl Iterator<Item = (Part<'a>, Self)> {
        let (depth, pass) = (self.depth, self.pass);
        let reader = move |node| Self { depth: depth + 1, ..Self::of(node, pass) };
        pass.parts(self.node, depth).map(move |part| (part, reader(part.value)))
    }

    fn spelled(self, text: &'a str) -> &'a str {
        find_name(text, self.names).map_or(text, |index| self.names[index])
    }

    /// The keys and values of an object. `owner` is the struct that it is read as, if any.
    fn entries(self, owner: Struct) -> impl Iterator<Item = (Self, Self)> {
        self.parts().filter_map(move |(Part { key, .. }, value)| {
            let unknown_key =
                key.filter(|it| find_name(it.text(), owner.1).is_none()).zip(Some(owner));
            Some((
                Self { node: key?, is_key: true, unknown_key: None, ..self },
                Self { unknown_key, ..value },
            ))
        })
    }

    fn visit<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.placed(match self.node.view() {
            View::Null => visitor.visit_unit(),
            View::Bool(value) => visitor.visit_bool(value),
            View::Number(text) => Self::number(text, visitor),
            View::Text(text) => visitor.visit_borrowed_str(self.spelled(text)),
            View::List(_) => {
                SeqDeserializer::new(self.parts().map(|it| it.1)).deserialize_any(visitor)
            }
            View::Object(_) => {
                MapDeserializer::new(self.entries(NO_STRUCT)).deserialize_any(visitor)
            }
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
                false => self.visit(visitor),
            }
        }
    )*};
}

macro_rules! as_written {
    ($($method:ident($($hint:ty),*))*) => {$(
        fn $method<V: Visitor<'a>>(self, $(_: $hint,)* visitor: V) -> Result<V::Value, Fault> {
            self.visit(visitor)
        }
    )*};
}

impl<'a> Deserializer<'a> for Reader<'a, '_> {
    type Error = Fault;

    /// This is how serde buffers a value, to find out later whether anything wants it.
    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        let keeps_all = type_name::<V::Value>() == type_name::<serde_json::Value>();
        if self.unknown_key.is_some() && !keeps_all && self.pass.note_buffered(self.node) {
            // No type but serde's `IgnoredAny` takes this, not even a JSON value.
            let corrupted = SeqDeserializer::new([&[0xff_u8][..]; 5].into_iter());
            return corrupted.deserialize_any(visitor);
        }
        self.visit(visitor)
    }

    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.pass.ignored.borrow_mut().extend(self.unknown_key);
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
            return self.visit(visitor);
        }
        let entries = Self { names, ..self }.entries((name, names));
        self.placed(MapDeserializer::new(entries).deserialize_any(visitor))
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        name: &'static str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let named = Self { names, ..self };
        let mut entries = named.entries(NO_STRUCT);
        self.placed(match self.node.view() {
            View::Text(text) => visitor.visit_enum(named.spelled(text).into_deserializer()),
            View::Object(_)
                if let (Some((key, contents)), None) = (entries.next(), entries.next()) =>
            {
                let name = find_name(key.node.text(), names).map_or(name, |index| names[index]);
                let contents = Self { unknown_key: None, ..contents };
                visitor.visit_enum(Variant { name, key, contents })
            }
            _ => named.visit(visitor),
        })
    }

    integers! {
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64
    }

    as_written! {
        deserialize_bool() deserialize_i128() deserialize_u128() deserialize_f32() deserialize_f64()
        deserialize_char() deserialize_str() deserialize_string() deserialize_bytes()
        deserialize_byte_buf() deserialize_unit() deserialize_unit_struct(&'static str)
        deserialize_seq() deserialize_tuple(usize) deserialize_tuple_struct(&'static str, usize)
        deserialize_map() deserialize_identifier()
    }
}

/// `{key: contents}`. serde's own adapter would not pass on the names of a variant's fields.
struct Variant<'a, 'p> {
    name: &'static str,
    key: Reader<'a, 'p>,
    contents: Reader<'a, 'p>,
}

impl<'a> de::EnumAccess<'a> for Variant<'a, '_> {
    type Error = Fault;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'a>>(self, seed: S) -> Result<(S::Value, Self), Fault> {
        Ok((seed.deserialize(self.key)?, self))
    }
}

impl<'a> de::VariantAccess<'a> for Variant<'a, '_> {
    type Error = Fault;

    fn unit_variant(self) -> Result<(), Fault> {
        de::Deserialize::deserialize(self.contents)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'a>>(self, seed: S) -> Result<S::Value, Fault> {
        seed.deserialize(self.contents)
    }

    fn tuple_variant<V: Visitor<'a>>(self, _: usize, visitor: V) -> Result<V::Value, Fault> {
        self.contents.visit(visitor)
    }

    fn struct_variant<V: Visitor<'a>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.contents.deserialize_struct(self.name, fields, visitor)
    }
}

impl<'a> IntoDeserializer<'a, Fault> for Reader<'a, '_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
