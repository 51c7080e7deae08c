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
    ($($constant:ident $name:literal,)*) => {
        #[expect(non_camel_case_types, clippy::upper_case_acronyms)]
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

// Save games hold these by position, so a new one goes at the end.
callbacks! {
    AWAKE "awake",
    ON_ENABLE "on_enable",
    START "start",
    FIXED_UPDATE "fixed_update",
    UPDATE "update",
    LATE_UPDATE "late_update",
    ON_DISABLE "on_disable",
    ON_DESTROY "on_destroy",
    ON_COLLISION_ENTER "on_collision_enter",
    ON_COLLISION_STAY "on_collision_stay",
    ON_COLLISION_EXIT "on_collision_exit",
    ON_TRIGGER_ENTER "on_trigger_enter",
    ON_TRIGGER_STAY "on_trigger_stay",
    ON_TRIGGER_EXIT "on_trigger_exit",
    ON_SCENE_LOADED "on_scene_loaded",
    ON_SCENE_UNLOADED "on_scene_unloaded",
    ON_APPLICATION_PAUSE "on_application_pause",
    ON_APPLICATION_FOCUS "on_application_focus",
    ON_ATTACH "on_attach",
    ON_ADDED_TO_SCENE "on_added_to_scene",
    ON_RESUMED "on_resumed",
    ON_FOREGROUNDED "on_foregrounded",
    ON_BACKGROUNDED "on_backgrounded",
    ON_SUSPENDED "on_suspended",
    ON_REMOVED_FROM_SCENE "on_removed_from_scene",
    ON_DETACH "on_detach",
    ON_RESTORED "on_restored",
    ON_HOT_RELOAD "on_hot_reload",
    ON_INIT "on_init",
    CREATE_SYSTEMS "create_systems",
    PUSH_INITIAL_STATE "push_initial_state",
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

    #[cfg(feature = "physics")]
    pub(crate) fn bits(self) -> u64 {
        self.0
    }

    #[cfg(feature = "physics")]
    pub(crate) fn from_bits(bits: u64) -> Option<Self> {
        Some(Self(bits)).filter(|&it| Self::ALL.contains(it))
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
