//! What the history and a past peak take in memory. This binary has its own, counting allocator.

mod budget;
mod peaks;
#[cfg(feature = "physics")]
mod physics;
mod values;

use allocation_counter::measure;
use ignifx::prelude::*;
use ignifx::snapshot::LoadPolicy;
use ignifx_tests::run;

/// What each of the next `frames` adds to a history that is not yet full.
fn bytes_per_frame(app: &mut App, frames: u32) -> i64 {
    measure(|| run(app, frames)).bytes_current / i64::from(frames)
}

fn hash(app: &mut App) -> u64 {
    app.state_hash().unwrap()
}

fn hashes(app: &mut App, frames: usize) -> Vec<u64> {
    Vec::from_iter((0..frames).map(|_| {
        run(app, 1);
        hash(app)
    }))
}

fn loaded(game: AppBuilder, save: &[u8]) -> App {
    let mut app = game.build().unwrap();
    assert_eq!(app.load_from_bytes(save, LoadPolicy::default()).unwrap().changes, []);
    app
}

/// Plays `frames`, and then goes back through them. From every `stride`th it plays the rest again.
#[track_caller]
fn rewinds_exactly(app: &mut App, frames: usize, stride: usize) {
    let first = hashes(app, frames);
    for frame in (0..frames - 1).rev() {
        assert_eq!(app.rewind(1).unwrap(), 1);
        assert_eq!(hash(app), first[frame], "rewound to {frame}");
        if frame % stride == 0 {
            let rest = frames - 1 - frame;
            assert_eq!(hashes(app, rest), first[frame + 1..], "played on from {frame}");
            app.rewind(rest).unwrap();
        }
    }
}
