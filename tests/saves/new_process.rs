//! The check that a save needs nothing of the process that made it.

use ignifx::prelude::*;

use crate::exactly::step;

/// Saves a game at each of the frames `at`, and has a process that has run none of it play the rest.
/// A test calls this once, before it plays anything else.
#[track_caller]
pub fn continues_in_a_new_process(game: impl Fn() -> AppBuilder, at: &[u64], frames: u64) {
    let finish = |app: &mut App| {
        (app.time().frame_count()..frames).for_each(|_| step(app));
        format!("{:?}", app.state_hash().unwrap())
    };
    let mut app = game().strict().build().unwrap();
    if let Some(folder) = crate::child::folder() {
        assert_eq!(app.load_game(folder.join("save")).unwrap().changes, []);
        std::fs::write(folder.join("hash"), finish(&mut app)).unwrap();
        std::process::exit(0);
    }
    let save = |&frame: &u64| {
        (app.time().frame_count()..frame).for_each(|_| step(&mut app));
        let folder = tempfile::tempdir().unwrap();
        app.save_game(folder.path().join("save")).unwrap();
        folder
    };
    let folders = Vec::from_iter(at.iter().map(save));
    let hash = finish(&mut app);
    for folder in folders {
        let output = crate::child::command(folder.path()).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
        assert_eq!(std::fs::read_to_string(folder.path().join("hash")).unwrap(), hash);
    }
}
