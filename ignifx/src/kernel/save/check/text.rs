//! Writing a manifest: a line for each fact, of words. `docs/save-files.md` has the format.

use std::borrow::Cow;
use std::fmt::{self, Display, Formatter};

use xxhash_rust::xxh3::xxh3_64;

use super::manifest::{Coroutine, Fields, Manifest, Role};
use crate::capture::{Data, Shape};

pub(super) const HEADER: &str = "ignifx save manifest";
pub(super) const VERSION: u32 = 1;
/// In place of an owner or a shape.
pub(super) const NONE: &str = "-";
pub(super) const ROLES: [(Role, &str); 3] = [
    (Role::Component, "component"),
    (Role::Resource, "resource"),
    (Role::Persistent, "persistent"),
];

/// It tells an outline that has lost or gained a line, which would still parse.
pub(super) fn checksum(outline: &str) -> String {
    format!("{:08x}", xxh3_64(outline.as_bytes()) as u32)
}

/// The text as it is, or as a JSON string if it would not read back as one word.
fn word(text: &str) -> Cow<'_, str> {
    let is_odd = |letter: char| letter.is_whitespace() || letter.is_control();
    match text.is_empty() || text.starts_with('"') || text.contains(is_odd) {
        true => serde_json::Value::from(text).to_string().into(),
        false => text.into(),
    }
}

fn words<'a>(all: impl IntoIterator<Item = &'a str>) -> String {
    Vec::from_iter(all.into_iter().map(word)).join(" ")
}

fn name((owner, name): &(Option<String>, String)) -> String {
    words([owner.as_deref().unwrap_or(NONE), name])
}

fn examples(all: &[Data]) -> String {
    word(&serde_json::Value::from_iter(all.iter().map(Data::to_json)).to_string()).into_owned()
}

fn write_fields(f: &mut Formatter<'_>, start: &str, fields: &Fields) -> fmt::Result {
    fields.iter().try_for_each(|(key, shape)| writeln!(f, "{start} {} {shape}", word(key)))
}

impl Display for Manifest {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{HEADER} {VERSION}")?;
        self.game.iter().try_for_each(|id| writeln!(f, "game {}", word(id)))?;
        for (name, of) in &self.types {
            let role = ROLES.iter().find(|it| it.0 == of.role).map_or("", |it| it.1);
            writeln!(f, "\n{role} {} {}", word(name), of.version)?;
            write_fields(f, "  field", &of.fields)?;
        }
        writeln!(f)?;
        for (function, sort) in &self.functions {
            writeln!(f, "function {} {sort}", name(function))?;
        }
        for (name, subsystem) in &self.subsystems {
            writeln!(f, "\nsubsystem {}", word(name))?;
            subsystem.state.iter().try_for_each(|shape| writeln!(f, "  state {shape}"))?;
            for name in &subsystem.names {
                writeln!(f, "  names {}", words(name.iter().map(String::as_str)))?;
            }
        }
        for (function, coroutine) in &self.coroutines {
            write!(f, "\ncoroutine {} {coroutine}", name(function))?;
        }
        writeln!(f)?;
        for (name, shape) in &self.shapes {
            match &**shape {
                Shape::Record(fields) => {
                    writeln!(f, "struct {}", word(name))?;
                    write_fields(f, "  field", fields)?;
                }
                Shape::Enum(variants) => {
                    writeln!(f, "enum {}", word(name))?;
                    for (key, contents) in variants {
                        let contents = contents.as_ref().map(|it| format!(" {it}"));
                        writeln!(f, "  variant {}{}", word(key), contents.unwrap_or_default())?;
                    }
                }
                _ => writeln!(f, "value {} {shape}", word(name))?,
            }
        }
        writeln!(f)?;
        self.build.lines().try_for_each(|line| writeln!(f, "build {}", words(line.split('\t'))))?;
        writeln!(f, "end")
    }
}

impl Display for Coroutine {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let run = if self.can_start { "started" } else { "yielded" };
        writeln!(f, "{} {run} {}", word(&self.function), checksum(&self.outline))?;
        write_fields(f, "  argument", &self.arguments)?;
        self.outline.lines().try_for_each(|line| writeln!(f, "  outline {line}"))?;
        for (number, at) in &self.yields {
            match &at.wait {
                Some(wait) => writeln!(f, "  yield {number} {wait}")?,
                None => writeln!(f, "  checkpoint {number}")?,
            }
            write_fields(f, "    local", &at.locals)?;
        }
        Ok(())
    }
}

impl Display for Shape {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Named(name) => f.write_str(&word(name)),
            Self::Optional(item) => write!(f, "option {item}"),
            Self::List(item) => write!(f, "list {item}"),
            Self::Array(length, item) => write!(f, "array {length} {item}"),
            Self::Map(key, value) => write!(f, "map {key} {value}"),
            Self::Tuple(items) => {
                write!(f, "( {})", String::from_iter(items.iter().map(|it| format!("{it} "))))
            }
            Self::Record(fields) => {
                let fields = fields.iter().map(|(key, shape)| format!("{} {shape} ", word(key)));
                write!(f, "{{ {}}}", String::from_iter(fields))
            }
            Self::Scalar(all) => write!(f, "scalar {}", examples(all)),
            Self::Opaque(example) => write!(f, "opaque {}", examples(example.as_slice())),
            Self::Coroutine(owner, name) => {
                write!(f, "coroutine {}", words([owner.as_deref().unwrap_or(NONE), name]))
            }
            // An enum always has a name, and lines of its own.
            Self::Enum(_) => f.write_str("opaque []"),
        }
    }
}
