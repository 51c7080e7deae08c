//! A body must do the same as a coroutine and as an `async fn`: the same values, and the same drops
//! in the same frames, also when it is cancelled at any of its yields. `build.rs` writes the pairs.

mod harness;
mod hygiene;

// The bodies exist to be odd.
#[allow(unused, non_snake_case, non_upper_case_globals, clippy::all)]
mod written {
    use super::harness::*;
    include!(concat!(env!("OUT_DIR"), "/written_twins.rs"));
}

// Clippy would take a minute to read what it is told to ignore.
#[cfg(not(clippy))]
#[allow(unused)]
mod generated {
    use super::harness::*;
    include!(concat!(env!("OUT_DIR"), "/generated_twins.rs"));
}
