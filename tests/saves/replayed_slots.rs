//! What a game learns of its slots and saved resources comes again in a replay and a rollback.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use ignifx::prelude::*;
use ignifx::replay::{Checks, Recording};
use ignifx_tests::run;
use tempfile::{TempDir, tempdir};

use crate::fixture::written_like;

#[resource(survives_restore)]
struct Launches {
    count: u32,
}

/// A title screen that looks at the disk whenever it can.
#[game_system]
struct Title {
    coins: u32,
    launches: u32,
    slots: Vec<SaveSlot>,
    news: Vec<String>,
}

#[game_system]
impl Title {
    fn on_init(&mut self, cx: &mut Ctx) -> Result {
        self.subscribe(cx, Self::on_save_event);
        self.news.push(format!("{} at launch", cx.slots()?.len()));
        cx.load_resource::<Launches>("launches")?;
        cx.resource_mut::<Launches>().count += 1;
        cx.save_resource::<Launches>("launches")
    }

    fn update(&mut self, cx: &mut Ctx) -> Result {
        self.coins += 1;
        self.launches = cx.resource::<Launches>().count;
        self.slots = cx.slots()?;
        if cx.input().pressed(Key::S) {
            cx.save_slot("Mine", self.coins);
        } else if cx.input().pressed(Key::D) {
            cx.delete_slot("Mine");
        } else if cx.input().pressed(Key::C)
            && let Some(newest) = self.slots.iter().find(|it| it.can_load())
        {
            cx.load_slot(&newest.name);
        }
        Ok(())
    }

    fn on_save_event(&mut self, cx: &mut Ctx, event: &SaveEvent) -> Result {
        let coins = cx.peek_slot("Mine")?.and_then(|it| it.summary::<u32>(cx).ok());
        let changes =
            if let SaveEvent::Loaded { report, .. } = event { report.changes.len() } else { 0 };
        self.news.push(format!("{event} {coins:?} {changes} {}", cx.slots()?.len()));
        Ok(())
    }
}

fn game(folder: &Path) -> AppBuilder {
    App::builder().strict().game_system(Title::default()).save_folder(folder)
}

/// A frame for each letter: S saves, D deletes, and C continues the newest slot.
fn play(app: &mut App, keys: &str) {
    for letter in keys.chars() {
        let keys = [('S', Key::S), ('D', Key::D), ('C', Key::C)];
        keys.iter()
            .filter(|it| it.0 == letter)
            .for_each(|it| _ = app.world_mut().input_mut().tap(it.1));
        run(app, 1);
    }
}

fn title(app: &App) -> &Title {
    app.world().single().unwrap()
}

/// The folder of a player whose slot has 2 coins in its previous save, and a damaged newest.
fn players() -> TempDir {
    let folder = tempdir().unwrap();
    play(&mut game(folder.path()).build().unwrap(), ".S.S");
    fs::write(folder.path().join("slots/my-+mine.save"), "").unwrap();
    folder
}

fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let files =
        fs::read_dir(folder).unwrap().flat_map(|it| fs::read_dir(it.unwrap().path()).unwrap());
    files.map(|it| it.unwrap().path()).map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

#[test]
fn a_replay_learns_what_the_game_did_and_touches_no_real_file() {
    for frames_before in [0, 2] {
        let (folder, out) = (players(), tempdir().unwrap());
        let (mut app, path) = (game(folder.path()).build().unwrap(), out.path().join("run.replay"));
        run(&mut app, frames_before);
        app.start_recording_to(&path, Checks::Fields).unwrap();
        play(&mut app, ".C.S.C.D.S.");
        let news = &title(&app).news;
        assert_eq!(news[..2], ["0 at launch", "Loaded Some(2) 1 1"]);
        assert_eq!((news.len(), title(&app).launches), (5, 2));

        for elsewhere in [tempdir().unwrap(), players()] {
            let (before, recording) = (contents(elsewhere.path()), Recording::read(&path).unwrap());
            let mut again = game(elsewhere.path()).replay(recording).build().unwrap();
            play(&mut again, "....");
            let middle = again.snapshot().unwrap();
            for _ in 0..2 {
                again.restore(&middle).unwrap();
                again.finish_replay().unwrap();
                assert_eq!(again.state_hash().unwrap(), app.state_hash().unwrap());
            }
            drop(again);
            assert!(contents(elsewhere.path()) == before);
        }
    }
}

#[test]
fn a_slot_that_could_not_be_written_fails_again() {
    let folder = tempdir().unwrap();
    fs::create_dir_all(folder.path().join("slots/my-+mine.save")).unwrap();
    let mut app = game(folder.path()).build().unwrap();
    app.start_recording(Checks::Fields).unwrap();
    play(&mut app, "S.");
    let mut again =
        game(tempdir().unwrap().path()).replay(app.stop_recording().unwrap()).build().unwrap();
    again.finish_replay().unwrap();
    assert!(title(&again).news[1].contains("cannot write"), "{:?}", title(&again).news);
}

#[test]
fn the_fixture_plays() {
    let folder = players();
    let mut app = game(folder.path()).build().unwrap();
    app.start_recording(Checks::None).unwrap();
    play(&mut app, ".C.S.D");
    let file = written_like("slots-1.replay", &app.stop_recording().unwrap().to_bytes().unwrap());
    let mut again =
        game(folder.path()).replay(Recording::from_bytes(&file).unwrap()).build().unwrap();
    again.finish_replay().unwrap();
    assert_eq!(title(&again).news, title(&app).news);
}

#[test]
fn frames_that_are_rolled_back_read_the_same_until_they_save_something_else() {
    let folder = tempdir().unwrap();
    let mut app = game(folder.path()).build().unwrap();
    play(&mut app, ".");
    let start = app.snapshot().unwrap();
    let hashes = |app: &mut App| {
        Vec::from_iter([".", "S", ".", "D", "S", "."].map(|key| {
            play(app, key);
            app.state_hash().unwrap()
        }))
    };
    let first = hashes(&mut app);
    app.restore(&start).unwrap();
    assert_eq!(hashes(&mut app), first);

    app.restore(&start).unwrap();
    play(&mut app, "S.");
    assert_eq!(title(&app).news[1], "Saved Some(2) 0 1");
    assert_eq!(title(&app).slots[0].summary::<u32>(app.world()).unwrap(), 2);
}
