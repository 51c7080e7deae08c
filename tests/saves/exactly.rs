//! The check that most tests here share.

use ignifx::prelude::*;
use ignifx::snapshot::LoadPolicy;

/// Frames of uneven length, so that the accumulator matters.
pub fn step(app: &mut App) {
    let dt = [0.016, 0.021, 0.009, 0.034][app.time().frame_count() as usize % 4];
    app.step(dt).unwrap();
}

/// A new app from `builder`, into which `app`'s game has been loaded.
pub fn reloaded(app: &mut App, builder: AppBuilder) -> App {
    let mut other = builder.strict().build().unwrap();
    let report = other.load_from_bytes(&app.save_to_bytes().unwrap(), LoadPolicy::default());
    assert_eq!(report.unwrap().changes, []);
    other
}

/// Runs a game straight through. Then, from every frame, it runs the rest again after a restore and
/// after a load into a new app, and compares the hash of each frame and the final scene file.
/// Returns the app, at the end.
#[track_caller]
pub fn continues_exactly(game: impl Fn() -> AppBuilder, frames: usize) -> App {
    let mut app = game().build().unwrap();
    let (mut hashes, mut marks) = (vec![app.state_hash().unwrap()], Vec::new());
    for _ in 0..frames {
        marks.push((app.snapshot().unwrap(), app.save_to_bytes().unwrap()));
        step(&mut app);
        hashes.push(app.state_hash().unwrap());
    }
    let scene_text = |app: &App| app.world().scene_to_text(app.world().active_scene()).ok();
    let scene = scene_text(&app);
    let finish = |app: &mut App, from: usize, how: &str| {
        assert_eq!(app.state_hash().unwrap(), hashes[from], "just {how} at frame {from}");
        for (frame, &hash) in hashes.iter().enumerate().skip(from + 1) {
            step(app);
            // A difference lasts, so looking at a few frames finds it.
            if frame < from + 3 || frame == frames {
                assert_eq!(app.state_hash().unwrap(), hash, "{how} at {from}, at {frame}");
            }
        }
        assert_eq!(scene_text(app), scene, "{how} at frame {from}");
    };
    for (frame, (snapshot, bytes)) in marks.iter().enumerate() {
        app.restore(snapshot).unwrap();
        finish(&mut app, frame, "restored");
        let mut other = game().build().unwrap();
        assert_eq!(other.load_from_bytes(bytes, LoadPolicy::default()).unwrap().changes, []);
        finish(&mut other, frame, "loaded");
    }
    app
}
