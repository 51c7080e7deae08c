//! Every use that the kernel makes of the operating system: all that a browser would replace.

pub mod parallel;
