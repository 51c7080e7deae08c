use std::fmt;

/// The kind of an [`Error`](crate::Error), printed as `IGX-0306`.
///
/// `docs/errors.md` gives the cause and fix for each.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Code(u16);

impl Code {
    /// A code of your own. Numbers from 9000 up are left to games and extensions.
    pub const fn new(number: u16) -> Self {
        Self(number)
    }

    /// The number after `IGX-`.
    pub const fn number(self) -> u16 {
        self.0
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "IGX-{:04}", self.0)
    }
}

impl fmt::Debug for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
