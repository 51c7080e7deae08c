//! What the test binaries share.

#[cfg(doctest)]
mod docs;
mod logged;
mod model;
mod probe;

pub use logged::logged;
pub use model::{Step, play_with_restores, steps};
pub use probe::{DT, Log, Probe, code, run};
use proptest::test_runner::{Config, RngSeed};

/// A property-test configuration that tries the same `cases` inputs on every run.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(0x16F1),
        failure_persistence: None,
        ..Config::default()
    }
}
