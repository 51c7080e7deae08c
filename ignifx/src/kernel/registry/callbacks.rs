use std::fmt;
use std::ops::{BitAnd, BitOr, BitOrAssign};

/// A set of callbacks, such as those that a type has written. The scheduler never visits one that
/// is not written.
///
/// ```
/// use ignifx::prelude::*;
///
/// #[script]
/// struct Idle;
///
/// #[script]
/// impl Idle {
///     fn start(&mut self) {}
/// }
///
/// assert!(Idle::CALLBACKS.contains(Callbacks::START));
/// assert!(!Idle::CALLBACKS.intersects(Callbacks::UPDATE | Callbacks::LATE_UPDATE));
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Callbacks(u64);

macro_rules! callbacks {
    ($($name:literal $constant:ident for $roles:expr $(=> $variant:ident $(($($argument:tt)*))?)?;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Bit {
            $($constant,)*
        }

        impl Callbacks {
            $(
                #[doc = concat!("`", $name, "`")]
                pub const $constant: Self = Self(1 << Bit::$constant as u32);
            )*
        }

        const NAMES: &[(Callbacks, &str)] = &[$((Callbacks::$constant, $name),)*];
    };
}

ignifx_format::with_callbacks!(callbacks);

capture_as! {
    Callbacks => u64: |it| it.0, |read| Some(Self(read)).filter(|it| Self::ALL.contains(*it));
}

// Not `bitflags!`, which would make that crate's traits and the bits themselves a part of the API.
impl Callbacks {
    pub(in crate::kernel) const ALL: Self = Self((1 << NAMES.len()) - 1);

    /// No callbacks.
    #[inline]
    pub const fn empty() -> Self {
        Self(0)
    }

    /// Whether there are none.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether it has all of `other`.
    #[inline]
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// Whether it has any of `other`.
    #[inline]
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Those in either, as `|` gives, for a constant.
    #[inline]
    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOr for Callbacks {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        self.union(other)
    }
}

impl BitOrAssign for Callbacks {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for Callbacks {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl FromIterator<Self> for Callbacks {
    fn from_iter<I: IntoIterator<Item = Self>>(sets: I) -> Self {
        sets.into_iter().fold(Self::empty(), Self::union)
    }
}

impl fmt::Debug for Callbacks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let present = NAMES.iter().filter(|(callback, _)| self.contains(*callback));
        f.debug_set().entries(present.map(|(_, name)| name)).finish()
    }
}
