//! The process's log and entropy.

use std::hash::{BuildHasher, RandomState};

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;

/// Sends the log to stderr, filtered by `RUST_LOG`, unless the game has a subscriber of its own.
pub fn install_log() {
    let filter = std::env::var("RUST_LOG").ok().and_then(|text| text.parse().ok());
    // winit logs at every start, about things that no player can act on.
    let usual =
        Targets::new().with_default(LevelFilter::INFO).with_target("winit", LevelFilter::ERROR);
    let log = tracing_subscriber::fmt::layer().without_time().with_writer(std::io::stderr);
    let subscriber = tracing_subscriber::registry().with(log).with(filter.unwrap_or(usual));
    _ = tracing::subscriber::set_global_default(subscriber);
}

pub fn random_seed() -> u64 {
    // The standard library keys its hash maps from the system's entropy.
    RandomState::new().hash_one(())
}
