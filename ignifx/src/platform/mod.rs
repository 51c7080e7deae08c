//! Every use that the kernel makes of the operating system: all that a browser would replace.
//!
//! It depends on nothing in the kernel but errors. `clippy.toml` keeps the kernel from going round it.

pub mod atomic;
pub mod clock;
pub mod files;
pub mod parallel;
pub mod process;
pub mod search;
pub mod signals;
pub mod source;
pub mod threads;
