//! Worker threads.

use std::thread::{Builder, JoinHandle};

/// As much as a main thread has, so that game code fits wherever it runs.
const STACK_SIZE: usize = 8 << 20;

/// `None` where there are no threads to be had.
pub fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> Option<JoinHandle<()>> {
    Builder::new().name(name.into()).stack_size(STACK_SIZE).spawn(work).ok()
}
