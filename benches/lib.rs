//! What the benchmarks share.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// Prints how many times as long `ours` takes as `baseline`, and whether that is within `target`.
///
/// The two take turns for about a second, and each is judged by its fastest round, so that other
/// work on the machine counts against neither.
pub fn ratio(label: &str, target: f64, mut ours: impl FnMut(), mut baseline: impl FnMut()) {
    ratio_of_parts(label, target, || time(&mut ours), || time(&mut baseline));
}

/// How long `run` takes, not counting the dropping of what it gives.
pub fn time<R>(run: impl FnOnce() -> R) -> Duration {
    let start = Instant::now();
    let made = black_box(run());
    let taken = start.elapsed();
    drop(made);
    // glibc leaves small freed blocks for the next large request to tidy, on someone else's time.
    drop(black_box(Vec::<u8>::with_capacity(64 << 10)));
    taken
}

/// As [`ratio`], for rounds that need setting up or clearing away, and so [`time`] themselves.
pub fn ratio_of_parts(
    label: &str,
    target: f64,
    mut ours: impl FnMut() -> Duration,
    mut baseline: impl FnMut() -> Duration,
) {
    let (start, mut rounds) = (Instant::now(), 0);
    let (mut our_best, mut their_best) = (Duration::MAX, Duration::MAX);
    while rounds < 5 || start.elapsed() < Duration::from_secs(1) {
        our_best = our_best.min(ours());
        their_best = their_best.min(baseline());
        rounds += 1;
    }
    report(label, target, our_best, their_best);
}

/// Prints the ratio of two times, and whether it is within `target`.
pub fn report(label: &str, target: f64, our_best: Duration, their_best: Duration) {
    let ratio = our_best.div_duration_f64(their_best);
    let verdict = if ratio <= target { "met" } else { "MISSED" };
    println!(
        "{label}: {our_best:.1?} / {their_best:.1?} = {ratio:.2} (target {target}: {verdict})"
    );
}
