//! What the test binaries share.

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
