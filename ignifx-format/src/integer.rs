//! Whole numbers of up to 128 bits, read from text without passing through a float.

use std::fmt;

use crate::rules::Fault;

/// Any number that an `i128` or a `u128` holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Integer {
    /// One below zero.
    Negative(i128),
    /// Zero or more.
    Unsigned(u128),
}

impl Integer {
    /// From this size on, an `f64` no longer tells neighbours apart.
    pub const INEXACT_AS_F64: f64 = (1_u64 << 53) as f64;

    /// `number`, of either sign.
    #[inline]
    pub const fn signed(number: i128) -> Self {
        if number < 0 { Self::Negative(number) } else { Self::Unsigned(number as u128) }
    }

    /// `number` without its fraction, or the nearest that there is.
    #[inline]
    pub const fn saturating(number: f64) -> Self {
        if number < 0.0 { Self::signed(number as i128) } else { Self::Unsigned(number as u128) }
    }

    /// `number`, if it is whole and not too large.
    pub const fn from_f64(number: f64) -> Option<Self> {
        let fits = i128::MIN as f64 <= number && number < u128::MAX as f64;
        if fits && number.fract() == 0.0 { Some(Self::saturating(number)) } else { None }
    }

    /// The nearest float.
    pub const fn as_f64(self) -> f64 {
        match self {
            Self::Negative(number) => number as f64,
            Self::Unsigned(number) => number as f64,
        }
    }

    /// The same number as a `T`, if that holds it.
    pub fn to<T: TryFrom<i128> + TryFrom<u128>>(self) -> Option<T> {
        match self {
            Self::Negative(number) => T::try_from(number).ok(),
            Self::Unsigned(number) => T::try_from(number).ok(),
        }
    }

    /// `<`, for `const` code.
    #[inline]
    pub const fn is_below(self, other: Self) -> bool {
        match (self, other) {
            (Self::Negative(a), Self::Negative(b)) => a < b,
            (Self::Unsigned(a), Self::Unsigned(b)) => a < b,
            _ => matches!(self, Self::Negative(_)),
        }
    }

    /// Reads a whole number in any of JSON's spellings: `5`, `5.0` or `0.5e1`.
    pub const fn parse(text: &str) -> Result<Self, Fault> {
        match Self::parse_scaled(text, 0) {
            Ok((number, true)) => Ok(number),
            Ok(_) => Err(Fault::Range),
            Err(fault) => Err(fault),
        }
    }

    /// Reads a number and multiplies it by ten `decimals` times. Gives the nearest integer, and
    /// whether that is exact.
    pub const fn parse_scaled(text: &str, decimals: i64) -> Result<(Self, bool), Fault> {
        let is_negative = matches!(text.as_bytes(), [b'-', ..]);
        let text = if let [b'-' | b'+', ..] = text.as_bytes() { text.split_at(1).1 } else { text };
        let Some((mut digits, point)) = mantissa(text) else { return Err(Fault::Shape) };
        let (mut size, mut is_exact, mut rounding) = (0_u128, true, 0);
        // How many more digits stand before the point.
        let mut whole = point + decimals;
        while !digits.is_empty() || whole > 0 && size > 0 {
            let digit;
            (digit, digits) =
                if let [it, rest @ ..] = digits { (*it, rest) } else { (b'0', digits) };
            if digit == b'.' {
                continue;
            }
            let digit = (digit - b'0') as u128;
            if whole <= 0 {
                is_exact &= digit == 0;
                rounding |= (whole == 0 && digit >= 5) as u128;
            } else if size > (u128::MAX - digit) / 10 {
                return Err(Fault::Range);
            } else {
                size = size * 10 + digit;
            }
            whole -= 1;
        }
        let size = size.saturating_add(rounding);
        match (is_negative, 0_i128.checked_sub_unsigned(size)) {
            (false, _) => Ok((Self::Unsigned(size), is_exact)),
            (true, Some(number)) => Ok((Self::signed(number), is_exact)),
            (true, None) => Err(Fault::Range),
        }
    }
}

/// An unsigned number without its exponent, and how many digits that puts before the point.
const fn mantissa(text: &str) -> Option<(&[u8], i64)> {
    let (bytes, mut end, mut point) = (text.as_bytes(), 0, None);
    while end < bytes.len() {
        match bytes[end] {
            b'0'..=b'9' => {}
            b'.' if point.is_none() => point = Some(end),
            b'e' | b'E' => break,
            _ => return None,
        }
        end += 1;
    }
    let exponent = if end == bytes.len() { "0" } else { text.split_at(end + 1).1 };
    let Ok(exponent) = i32::from_str_radix(exponent, 10) else { return None };
    let (before, digits) = if let Some(point) = point { (point, end - 1) } else { (end, end) };
    if digits == 0 { None } else { Some((bytes.split_at(end).0, before as i64 + exponent as i64)) }
}

impl fmt::Display for Integer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Negative(number) => number.fmt(f),
            Self::Unsigned(number) => number.fmt(f),
        }
    }
}
