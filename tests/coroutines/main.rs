//! `coroutine!` and its scheduler. `twins/` compares the lowering with `async` blocks.

// What the macro writes must not trip a strict crate's lints.
#![forbid(unsafe_code)]
#![deny(warnings)]
#![warn(clippy::pedantic)]
#![allow(clippy::float_cmp, clippy::needless_pass_by_value, clippy::unused_self)]

mod calls;
mod combined;
mod endless;
mod everyday;
mod failures;
mod forms;
mod lifetime;
mod lookalikes;
mod member_errors;
mod natural;
mod other_scripts;
mod runs;
mod saving;
mod siblings;
mod stage;
mod timing;
mod waits;
mod watching;
