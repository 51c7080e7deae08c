//! Seeded random worlds go on exactly from any frame.

use std::fs;

use ignifx::prelude::*;

use crate::chaos::{Ledger, game};
use crate::exactly::step;
use crate::{child, continues_exactly};

const FRAMES: usize = 40;

#[test]
fn from_every_frame_after_a_restore_or_a_load() {
    for seed in 0..4 {
        let app = continues_exactly(|| game(seed), FRAMES);
        assert!(app.world().resource::<Ledger>().events > 100, "seed {seed} did little");
    }
}

fn ending(mut app: App) -> String {
    while app.time().frame_count() < FRAMES as u64 {
        step(&mut app);
    }
    let scene = app.world().scene_to_text(app.world().active_scene()).unwrap();
    format!("{:016x}\n{scene}", app.state_hash().unwrap())
}

#[test]
fn from_every_frame_in_a_new_process() {
    if let Some(folder) = child::folder() {
        for save in fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect::<Vec<_>>() {
            let mut app = game(0).build().unwrap();
            app.load_game(&save).unwrap();
            fs::write(save.with_extension("ending"), ending(app)).unwrap();
        }
        return;
    }
    let (folder, mut expected) = (tempfile::tempdir().unwrap(), Vec::new());
    for seed in 10..13 {
        let mut app = game(seed).build().unwrap();
        let straight = ending(game(seed).build().unwrap());
        for frame in 0..FRAMES {
            let save = folder.path().join(format!("{seed}-{frame}.save"));
            app.save_game(&save).unwrap();
            expected.push((save.with_extension("ending"), straight.clone()));
            step(&mut app);
        }
    }
    assert!(child::command(folder.path()).output().unwrap().status.success());
    for (path, straight) in expected {
        assert_eq!(fs::read_to_string(&path).unwrap(), straight, "{}", path.display());
    }
}
