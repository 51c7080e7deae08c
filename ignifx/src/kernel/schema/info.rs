use ignifx_format::Integer;
use ignifx_format::rules::same_text;

use super::{Kind, Range};

/// A macro, since a `const fn` cannot be generic over fields and variants.
macro_rules! index_by_name {
    ($items:expr, $name:expr) => {{
        let (mut index, mut by_rust_name) = (0, None);
        while index < $items.len() {
            let item = &$items[index];
            if same_text(item.key, $name) || is_among($name, item.aliases) {
                return Some(index);
            }
            if same_text(item.name, $name) {
                by_rust_name = Some(index);
            }
            index += 1;
        }
        by_rust_name
    }};
}
pub(super) use index_by_name;

/// The fields of a component, resource or record, in declaration order.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Schema {
    /// The struct's name, for messages.
    pub name: &'static str,
    /// Its schema fields. Runtime fields are not listed.
    pub fields: &'static [FieldInfo],
}

impl Schema {
    /// A schema with these fields.
    #[doc(hidden)]
    pub const fn new(name: &'static str, fields: &'static [FieldInfo]) -> Self {
        Self { name, fields }
    }

    /// The position of the field that has `name` as its file key or alias, or else its Rust name.
    pub const fn index_of(&self, name: &str) -> Option<usize> {
        index_by_name!(self.fields, name)
    }

    /// The field that has `name` as its file key or alias, or else its Rust name.
    pub const fn field(&self, name: &str) -> Option<&'static FieldInfo> {
        match self.index_of(name) {
            Some(index) => Some(&self.fields[index]),
            None => None,
        }
    }
}

/// One schema field.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct FieldInfo {
    /// The name in Rust: `hit_points`.
    pub name: &'static str,
    /// The name in files: `hitPoints`, or what `rename` gave.
    pub key: &'static str,
    /// Further names that are read, but never written.
    pub aliases: &'static [&'static str],
    /// What it holds.
    pub kind: Kind,
    /// Its range, and hints for editors.
    pub options: FieldOptions,
    /// The type id of the component that its references point at, where that is a concrete type
    /// with an id. Unlike [`Target`](super::Target), `const` code can read it.
    #[doc(hidden)]
    pub target_id: Option<&'static str>,
    /// The name of the trait that they point at instead, where the field's type spells one out.
    #[doc(hidden)]
    pub target_trait: Option<&'static str>,
}

impl FieldInfo {
    /// A field with no aliases and no options.
    #[doc(hidden)]
    pub const fn new(name: &'static str, key: &'static str, kind: Kind) -> Self {
        let options = FieldOptions::NONE;
        Self { name, key, aliases: &[], kind, options, target_id: None, target_trait: None }
    }
}

/// What `#[field(..)]` and the doc comment say about a field.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FieldOptions {
    /// The lowest number allowed.
    pub min: Option<f64>,
    /// The highest number allowed.
    pub max: Option<f64>,
    /// `min`, where an `f64` may have rounded it.
    #[doc(hidden)]
    pub exact_min: Option<&'static Integer>,
    /// `max`, likewise.
    #[doc(hidden)]
    pub exact_max: Option<&'static Integer>,
    /// How far an editor's control moves the number at a time.
    pub step: Option<f64>,
    /// The field's doc comment, or what `tooltip` gave.
    pub tooltip: Option<&'static str>,
    /// The heading that an editor shows it under.
    pub group: Option<&'static str>,
    /// Editors do not show it.
    pub hidden: bool,
    /// Editors show it, but do not change it. Code and files still may.
    pub readonly: bool,
    /// It is never saved, and loads as its default.
    pub transient: bool,
}

impl FieldOptions {
    /// No option is set.
    pub const NONE: Self = Self {
        min: None,
        max: None,
        exact_min: None,
        exact_max: None,
        step: None,
        tooltip: None,
        group: None,
        hidden: false,
        readonly: false,
        transient: false,
    };

    /// `min` and `max` together.
    pub const fn range(&self) -> Range {
        let mut range =
            Range { exact_min: self.exact_min, exact_max: self.exact_max, ..Range::ANY };
        if let Some(min) = self.min {
            range.min = min;
        }
        if let Some(max) = self.max {
            range.max = max;
        }
        range
    }
}

pub(super) const fn is_among(name: &str, mut names: &[&str]) -> bool {
    while let [first, rest @ ..] = names {
        if same_text(first, name) {
            return true;
        }
        names = rest;
    }
    false
}
