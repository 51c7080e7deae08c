use std::fmt;

use ignifx_format::Integer;

/// The `min` and `max` of a field, both inclusive. An end that was not given is infinite.
///
/// On a list, a set, a map, a tuple or an `Option`, it applies to each number inside.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(clippy::exhaustive_structs, reason = "a range is its two ends")]
pub struct Range {
    /// The lowest number allowed.
    pub min: f64,
    /// The highest number allowed.
    pub max: f64,
    /// `min`, where an `f64` may have rounded it.
    #[doc(hidden)]
    pub exact_min: Option<&'static Integer>,
    /// `max`, likewise.
    #[doc(hidden)]
    pub exact_max: Option<&'static Integer>,
}

impl Range {
    /// Allows every finite number.
    pub const ANY: Self = Self::new(f64::NEG_INFINITY, f64::INFINITY);

    /// Allows the numbers from `min` to `max`.
    pub const fn new(min: f64, max: f64) -> Self {
        Self { min, max, exact_min: None, exact_max: None }
    }

    /// The lowest and the highest integer that it allows.
    #[doc(hidden)]
    #[inline]
    pub const fn integers(self) -> [Integer; 2] {
        [
            if let Some(min) = self.exact_min {
                *min
            } else {
                Integer::saturating(self.min.ceil())
            },
            if let Some(max) = self.exact_max {
                *max
            } else {
                Integer::saturating(self.max.floor())
            },
        ]
    }

    /// As [`contains`](Self::contains), with no rounding.
    #[inline]
    pub(in crate::kernel) const fn contains_integer(self, number: Integer) -> bool {
        let [min, max] = self.integers();
        !number.is_below(min) && !max.is_below(number)
    }

    /// Whether `number` is finite and within the range.
    #[inline]
    pub const fn contains(self, number: f64) -> bool {
        number.is_finite() && self.min <= number && number <= self.max
    }

    /// As [`contains`](Self::contains), with the ends rounded as the number was: `0.1_f32` is
    /// above `0.1_f64`, yet satisfies `max = 0.1`.
    #[inline]
    pub(in crate::kernel) const fn contains_f32(self, number: f32) -> bool {
        number.is_finite() && self.min as f32 <= number && number <= self.max as f32
    }

    /// Whether `min` is above `max`, or either is NaN.
    pub const fn is_empty(self) -> bool {
        match (self.exact_min, self.exact_max) {
            (Some(min), Some(max)) if max.is_below(*min) => true,
            _ => self.min > self.max || self.min.is_nan() || self.max.is_nan(),
        }
    }

    /// The numbers that are in both ranges.
    #[must_use]
    pub(in crate::kernel) const fn intersect(self, other: Self) -> Self {
        let has_min = self.min > other.min
            || self.min == other.min && other.integers()[0].is_below(self.integers()[0]);
        let has_max = self.max < other.max
            || self.max == other.max && self.integers()[1].is_below(other.integers()[1]);
        let Self { min, exact_min, .. } = if has_min { self } else { other };
        Self { min, exact_min, ..if has_max { self } else { other } }
    }
}

/// Prints as `from 0 to 50`, `at least 0`, `at most 50` or `finite`.
impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [min, max] =
            [(self.min, self.exact_min), (self.max, self.exact_max)].map(|(end, exact)| {
                exact.map_or_else(|| ShortFloat(end).to_string(), Integer::to_string)
            });
        match (self.min.is_finite(), self.max.is_finite()) {
            (true, true) => write!(f, "from {min} to {max}"),
            (true, false) => write!(f, "at least {min}"),
            (false, true) => write!(f, "at most {max}"),
            (false, false) => f.write_str("finite"),
        }
    }
}

/// Prints a number that was widened from `f32` as its author wrote it: `0.1`, not `0.100000001…`.
pub(super) struct ShortFloat(pub(super) f64);

impl fmt::Display for ShortFloat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let narrow = self.0 as f32;
        if self.0.abs() >= 1e16 {
            write!(f, "{:e}", self.0)
        } else if f64::from(narrow) == self.0 && self.0.fract() != 0.0 {
            narrow.fmt(f)
        } else {
            self.0.fmt(f)
        }
    }
}
