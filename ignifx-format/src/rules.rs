//! The shapes of values in files, and how names are matched.
//!
//! Every rule is a `const fn` over a [`Literal`], so that the compiler can apply to a constant the
//! very code that the loader applies at run time.

use crate::code;

/// A JSON value that a macro can emit as a constant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Literal<'a> {
    /// `null`
    Null,
    /// `true` or `false`
    Bool(bool),
    /// A number.
    Number(f64),
    /// A number as it is written, for the kinds that an `f64` would round.
    Digits(&'a str),
    /// A string.
    Text(&'a str),
    /// An array.
    List(&'a [Literal<'a>]),
    /// An object.
    Object(&'a [(&'a str, Literal<'a>)]),
}

/// Why a value is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// It has the wrong type or shape.
    Shape,
    /// It is too large to be finite.
    NotFinite,
    /// It is outside the range, or has a fraction where an integer is wanted.
    Range,
    /// It is none of the enum's names.
    UnknownName,
}

impl Fault {
    /// The number after `IGX-`.
    pub const fn code(self) -> u16 {
        match self {
            Self::Shape => code::WRONG_TYPE,
            Self::NotFinite => code::NOT_FINITE,
            _ => code::OUT_OF_RANGE,
        }
    }
}

/// Whether two strings are the same, byte for byte.
#[inline]
pub const fn same_text(a: &str, b: &str) -> bool {
    let (a, b, mut same) = (a.as_bytes(), b.as_bytes(), 0);
    while a.len() == b.len() && same < a.len() && a[same] == b[same] {
        same += 1;
    }
    same == a.len() && same == b.len()
}

/// Whether two names differ only in ASCII case and word separators, as `hitPoints`, `hit_points`
/// and `HitPoints` do. An exact match, where there is one, goes first.
pub const fn same_name(a: &str, b: &str) -> bool {
    let (mut a, mut b) = (a.as_bytes(), b.as_bytes());
    loop {
        match (a, b) {
            ([b'_' | b'-', rest @ ..], _) => a = rest,
            (_, [b'_' | b'-', rest @ ..]) => b = rest,
            ([x, a_rest @ ..], [y, b_rest @ ..]) if x.eq_ignore_ascii_case(y) => {
                (a, b) = (a_rest, b_rest);
            }
            _ => return a.is_empty() && b.is_empty(),
        }
    }
}

/// Which of `names` is meant: the exact one, or else the first that is the [`same_name`].
#[inline]
pub const fn find_name(written: &str, names: &[&str]) -> Option<usize> {
    let (mut index, mut loose) = (0, None);
    while index < names.len() {
        if same_text(written, names[index]) {
            return Some(index);
        }
        index += 1;
    }
    while index > 0 {
        index -= 1;
        if same_name(written, names[index]) {
            loose = Some(index);
        }
    }
    loose
}

/// An array of exactly `N` finite numbers.
#[inline]
pub const fn vector<const N: usize>(value: &Literal<'_>) -> Result<[f32; N], Fault> {
    let Literal::List(items) = *value else { return Err(Fault::Shape) };
    if items.len() != N {
        return Err(Fault::Shape);
    }
    let (mut vector, mut index) = ([0.0; N], 0);
    while index < N {
        let Literal::Number(number) = items[index] else { return Err(Fault::Shape) };
        vector[index] = number as f32;
        if !vector[index].is_finite() {
            return Err(Fault::NotFinite);
        }
        index += 1;
    }
    Ok(vector)
}

/// Four sRGB channels from 0 to 1, three for an opaque colour, or a [`hex_color`].
pub const fn color(value: &Literal<'_>) -> Result<[f32; 4], Fault> {
    let channels = match *value {
        Literal::Text(text) => return hex_color(text),
        Literal::List(&[r, g, b]) => vector(&Literal::List(&[r, g, b, Literal::Number(1.0)])),
        _ => vector(value),
    };
    match channels {
        Ok([r, g, b, a]) if r.min(g).min(b).min(a) < 0.0 => Err(Fault::Range),
        Ok([r, g, b, a]) if r.max(g).max(b).max(a) > 1.0 => Err(Fault::Range),
        other => other,
    }
}

/// `#rgb`, `#rgba`, `#rrggbb` or `#rrggbbaa`.
pub const fn hex_color(text: &str) -> Result<[f32; 4], Fault> {
    let [b'#', digits @ ..] = text.as_bytes() else { return Err(Fault::Shape) };
    let width = match digits.len() {
        3 | 4 => 1,
        6 | 8 => 2,
        _ => return Err(Fault::Shape),
    };
    let (mut channels, mut index) = ([1.0; 4], 0);
    while index * width < digits.len() {
        let (high, low) = (digits[index * width] as char, digits[(index + 1) * width - 1] as char);
        let (Some(high), Some(low)) = (high.to_digit(16), low.to_digit(16)) else {
            return Err(Fault::Shape);
        };
        channels[index] = (high * 16 + low) as f32 / 255.0;
        index += 1;
    }
    Ok(channels)
}

/// The key of a reference to an entity.
pub const ENTITY: &str = "$entity";
/// The key of a reference to a component.
pub const COMPONENT: &str = "$component";
/// The key of a reference to an asset.
pub const ASSET: &str = "$asset";

/// Whether a key is one such as `$comment`, which is meant for people or other tools.
pub const fn is_annotation(key: &str) -> bool {
    matches!(key.as_bytes(), [b'$', ..])
        && !(same_name(key, ENTITY) || same_name(key, COMPONENT) || same_name(key, ASSET))
}

/// `null`, or `{key: target}` where `key` is [`ENTITY`], [`COMPONENT`] or [`ASSET`]. The last may
/// have a `"type"` beside it.
pub const fn reference<'a>(value: &Literal<'a>, key: &str) -> Result<Option<&'a str>, Fault> {
    use Literal::{Null, Object, Text};
    match *value {
        Null => Ok(None),
        Object(&[(name, Text(target))]) if same_name(name, key) => Ok(Some(target)),
        Object(&[(a, Text(first)), (b, Text(second))]) if same_text(key, ASSET) => {
            if same_name(a, key) && same_name(b, "type") {
                Ok(Some(first))
            } else if same_name(b, key) && same_name(a, "type") {
                Ok(Some(second))
            } else {
                Err(Fault::Shape)
            }
        }
        _ => Err(Fault::Shape),
    }
}
