//! Local scripts: batching them, spreading them over cores, and what neither may change.

mod order;
mod random;
#[cfg(feature = "parallel")]
mod threads;
mod upheaval;

use ignifx::LocalSchedule;

/// Every schedule, the plain one first.
const SCHEDULES: &[LocalSchedule] = &[
    LocalSchedule::InOrder,
    LocalSchedule::ByType,
    LocalSchedule::Auto,
    #[cfg(feature = "parallel")]
    LocalSchedule::Parallel,
];

#[cfg(not(feature = "parallel"))]
#[test]
#[ignore = "needs the feature `parallel`"]
fn threads() {
    panic!("build the tests with `--features parallel`");
}
