//! A replay neither writes nor loads the player's saves, and goes as the recorded game did.

use std::fs;
use std::path::{Path, PathBuf};

use ignifx::prelude::*;
use ignifx::replay::{Checks, Recording};
use ignifx::snapshot::SaveEvent;
use ignifx_tests::{code, logged, run};
use tempfile::{TempDir, tempdir};

use crate::fixture::written_like;
use crate::forging::edited;

/// What is outside the game.
#[resource(survives_restore)]
struct Setup {
    slot: PathBuf,
    /// What a patch may change.
    wage: u32,
    has_settings: bool,
}

#[game_system]
struct Purse {
    coins: u32,
    news: Vec<String>,
    /// The settings file, and what it had at launch.
    settings: (PathBuf, Option<String>),
}

#[game_system]
impl Purse {
    fn on_init(&mut self, cx: &mut Ctx) {
        self.subscribe(cx, Self::on_save_event);
        if cx.resource::<Setup>().has_settings {
            let path = cx.save_folder().join("settings.txt");
            self.settings = (path.clone(), fs::read_to_string(&path).ok());
            fs::write(path, "launched").unwrap();
        }
    }

    fn update(&mut self, cx: &mut Ctx) {
        self.coins += cx.resource::<Setup>().wage;
        let slot = cx.resource::<Setup>().slot.clone();
        if cx.input().pressed(Key::S) {
            cx.save_game(slot);
        } else if cx.input().pressed(Key::L)
            || cx.input().pressed(Key::C) && cx.save_folder().join(&slot).exists()
        {
            cx.load_game(slot);
        }
    }

    fn on_suspended(&mut self, cx: &mut Ctx) {
        let slot = cx.resource::<Setup>().slot.clone();
        cx.save_game(slot);
    }

    fn on_save_event(&mut self, _: &mut Ctx, event: &SaveEvent) {
        self.news.push(event.to_string());
    }
}

const SLOT: &str = "slots/auto.save";

fn game(folder: &Path, wage: u32) -> AppBuilder {
    let game = App::builder().game_system(Purse::default()).save_folder(folder);
    game.resource(Setup { slot: SLOT.into(), wage, has_settings: false })
}

fn coins(app: &App) -> u32 {
    app.world().single::<Purse>().unwrap().coins
}

/// A frame for each letter: S saves, L loads, and C loads if there is a save.
fn play(app: &mut App, keys: &str) {
    for letter in keys.chars() {
        let key =
            [('S', Key::S), ('L', Key::L), ('C', Key::C)].into_iter().find(|it| it.0 == letter);
        key.into_iter().for_each(|(_, key)| _ = app.world_mut().input_mut().tap(key));
        run(app, 1);
    }
}

/// The recording, through its file, and the coins at its end.
fn record(builder: AppBuilder, keys: &str) -> (Recording, u32) {
    let mut app = builder.build().unwrap();
    app.start_recording(Checks::Fields).unwrap();
    play(&mut app, keys);
    let bytes = app.stop_recording().unwrap().to_bytes().unwrap();
    (Recording::from_bytes(&bytes).unwrap(), coins(&app))
}

fn replay(builder: AppBuilder, recording: Recording) -> u32 {
    let mut app = builder.replay(recording).build().unwrap();
    app.finish_replay().unwrap();
    coins(&app)
}

/// The folder of a player who has quit with 1,000 coins, and the save in it.
fn players() -> (TempDir, Vec<u8>) {
    let folder = tempdir().unwrap();
    play(&mut game(folder.path(), 1000).build().unwrap(), ".");
    let save = fs::read(folder.path().join(SLOT)).unwrap();
    (folder, save)
}

#[test]
fn a_replay_leaves_the_players_save_and_loads_its_own() {
    let (recording, recorded) = record(game(tempdir().unwrap().path(), 1), "LC.S..C.");
    let (folder, save) = players();
    assert_eq!((recorded, replay(game(folder.path(), 1), recording.clone())), (5, 5));
    assert_eq!(replay(game(folder.path(), 10), recording.without_checks()), 50);
    assert!(fs::read(folder.path().join(SLOT)).unwrap() == save);
}

#[test]
fn so_does_a_demo() {
    // `run` takes over the process's log, panics and signals.
    let Some(assets) = crate::child::folder() else {
        let assets = tempdir().unwrap();
        let output = crate::child::command(assets.path()).output().unwrap();
        return assert!(output.status.success(), "{output:?}");
    };
    let (recording, _) = record(game(tempdir().unwrap().path(), 1), ".S..L.");
    recording.write(assets.join("demo.replay")).unwrap();
    let (folder, save) = players();
    let demo = game(folder.path(), 1).assets(AssetOptions::new().root(assets)).demo("demo.replay");
    // No window opens outside the main thread.
    #[cfg(feature = "window")]
    let demo = demo.resource(Window { optional: true, ..Window::default() });
    assert_eq!(demo.run(), std::process::ExitCode::SUCCESS);
    assert!(fs::read(folder.path().join(SLOT)).unwrap() == save);
}

#[test]
fn so_does_a_game_with_no_save_folder() {
    let (folder, save) = players();
    let slot = folder.path().join(SLOT);
    let game = || {
        let setup = Setup { slot: slot.clone(), wage: 1, has_settings: false };
        App::builder().game_system(Purse::default()).resource(setup)
    };
    let (recording, _) = record(game(), ".S..L");
    fs::write(&slot, &save).unwrap();
    assert_eq!(replay(game(), recording), 2);
    assert!(fs::read(&slot).unwrap() == save);
}

#[test]
fn a_game_that_saves_in_the_working_folder_finds_its_slots_in_a_replay() {
    let Some(folder) = crate::child::folder() else {
        let folder = tempdir().unwrap();
        let output = crate::child::command(folder.path()).current_dir(&folder).output().unwrap();
        return assert!(output.status.success(), "{output:?}");
    };
    let game = || {
        let setup = Setup { slot: "auto.save".into(), wage: 1, has_settings: false };
        App::builder().game_system(Purse::default()).resource(setup)
    };
    // The first starts with no save, and the second with what the first left on quitting.
    let recorded = ["C.S..C", ".C."].map(|keys| record(game(), keys));
    fs::remove_file(folder.join("auto.save")).unwrap();
    let replayed = recorded.map(|(recording, coins)| [coins, replay(game(), recording)]);
    assert_eq!((replayed, fs::read_dir(folder).unwrap().count()), ([[3, 3], [4, 4]], 0));
}

#[test]
fn the_games_own_files_are_as_they_were_at_launch_and_their_paths_do_not_count() {
    let game = |folder: &Path| {
        game(folder, 1).resource(Setup { slot: SLOT.into(), wage: 1, has_settings: true })
    };
    let folder = tempdir().unwrap();
    let settings = folder.path().join("settings.txt");
    let (first_launch, _) = record(game(folder.path()), "..");
    fs::write(&settings, "chosen").unwrap();
    let (second_launch, _) = record(game(folder.path()), "..");
    fs::write(&settings, "chosen").unwrap();
    let read_in = |folder: &Path, recording| {
        let mut app = game(folder).replay(recording).build().unwrap();
        app.finish_replay().unwrap();
        app.world().single::<Purse>().unwrap().settings.1.clone()
    };
    assert_eq!(read_in(folder.path(), first_launch), None);
    assert_eq!(read_in(folder.path(), second_launch.clone()).unwrap(), "chosen");
    assert_eq!(read_in(tempdir().unwrap().path(), second_launch.without_checks()), None);
    assert_eq!(fs::read_to_string(settings).unwrap(), "chosen");
}

#[test]
fn a_level_that_the_game_saves_is_the_replays_own_too() {
    let folder = tempdir().unwrap();
    let level = folder.path().join("mine.scene.json");
    let game = || {
        let level = level.clone();
        App::builder().strict().system(Phase::Update, move |world: &mut World, _| {
            world.spawn("Brick");
            world.save_scene(world.default_scene(), &level)?;
            world.load_scene(&level).map(drop)
        })
    };
    let mut app = game().build().unwrap();
    app.start_recording(Checks::Fields).unwrap();
    run(&mut app, 3);
    fs::write(&level, "the player's").unwrap();
    let mut again = game().replay(app.stop_recording().unwrap()).build().unwrap();
    again.finish_replay().unwrap();
    assert_eq!(again.world().entity_count(), app.world().entity_count());
    assert_eq!(fs::read_to_string(&level).unwrap(), "the player's");
}

#[test]
fn a_recording_brings_the_save_that_the_game_went_on_from_and_once_only() {
    let (folder, save) = players();
    let (recording, recorded) = record(game(folder.path(), 1), ".C.L.L.");
    assert!(recording.clone().without_checks().to_bytes().unwrap().len() < save.len() * 2);
    let elsewhere = tempdir().unwrap();
    assert_eq!((recorded, replay(game(elsewhere.path(), 1), recording)), (1001, 1001));
    assert_eq!(fs::read_dir(elsewhere.path()).unwrap().count(), 0);
}

#[test]
fn a_save_that_failed_fails_again() {
    let folder = tempdir().unwrap();
    fs::create_dir_all(folder.path().join(SLOT)).unwrap();
    let (recording, _) = record(game(folder.path(), 1), "S.L");
    let mut app = game(tempdir().unwrap().path(), 1).replay(recording).build().unwrap();
    app.finish_replay().unwrap();
    let news = &app.world().single::<Purse>().unwrap().news;
    assert!(news[0].contains("cannot write") && news[1].contains("cannot read"), "{news:?}");
}

#[test]
fn a_replay_that_is_joined_or_gone_back_in_loads_the_save_of_that_time() {
    let (recording, recorded) = record(game(tempdir().unwrap().path(), 1), "S..L..S.");
    let folder = tempdir().unwrap();
    let [mut app, mut joined] =
        [0; 2].map(|_| game(folder.path(), 1).replay(recording.clone()).build().unwrap());
    run(&mut app, 2);
    let snapshot = app.snapshot().unwrap();
    joined.load_from_bytes(&app.save_to_bytes().unwrap(), Default::default()).unwrap();
    app.finish_replay().unwrap();
    app.restore(&snapshot).unwrap();
    for mut app in [app, joined] {
        app.finish_replay().unwrap();
        assert_eq!(coins(&app), recorded);
    }
}

#[test]
fn saves_are_real_in_a_game_that_goes_on_past_the_end_but_not_after_a_difference() {
    let (recording, _) = record(game(tempdir().unwrap().path(), 1), "..");
    for (wage, is_real) in [(1, true), (2, false)] {
        let folder = tempdir().unwrap();
        let mut app = game(folder.path(), wage).replay(recording.clone()).build().unwrap();
        assert_eq!(app.finish_replay().is_ok(), is_real);
        play(&mut app, "S");
        assert_eq!(folder.path().join(SLOT).exists(), is_real);
    }
}

#[test]
fn a_recording_can_name_no_file_outside_the_save_folder() {
    let (folder, _) = players();
    let bytes = record(game(folder.path(), 1), ".").0.to_bytes().unwrap();
    for name in ["../../auto.save", "/lots/auto.save"] {
        assert_eq!(code(Recording::from_bytes(&edited(&bytes, SLOT, name))), 2802);
    }
}

#[test]
fn an_unfinished_file_has_each_frame_that_has_begun_wherever_it_is_cut() {
    let ((folder, _), out) = (players(), tempdir().unwrap());
    let path = out.path().join("run.replay");
    let mut app = game(folder.path(), 1).build().unwrap();
    app.start_recording_to(&path, Checks::Fields).unwrap();
    let start = fs::metadata(&path).unwrap().len() as usize;
    play(&mut app, ".L.S");
    let file = fs::read(&path).unwrap();
    let whole = Recording::read(&path).unwrap();
    assert!(whole.to_bytes().unwrap() == app.stop_recording().unwrap().to_bytes().unwrap());
    assert_eq!(replay(game(out.path(), 1), whole), 1002);

    let read = |end: usize| Recording::from_bytes(&file[..end]).unwrap().frames();
    let mut frames = Vec::from_iter((start..file.len()).step_by(11).map(read));
    frames.dedup();
    assert_eq!(frames, [0, 1, 2, 3, 4]);
    assert!(logged(|| _ = read(file.len() - 1))[0].contains("the recording stops at frame 4"));
}

#[test]
fn the_version_1_fixtures_play() {
    let ((folder, _), out) = (players(), tempdir().unwrap());
    let path = out.path().join("run.replay");
    fs::write(folder.path().join("settings.txt"), "").unwrap();
    let mut app = game(folder.path(), 1).build().unwrap();
    app.start_recording_to(&path, Checks::Frames).unwrap();
    play(&mut app, ".L.");
    let unfinished = written_like("unfinished-1.replay", &fs::read(&path).unwrap());
    let slot = folder.path().join(SLOT);
    fs::remove_file(&slot).and_then(|()| fs::create_dir(&slot)).unwrap();
    play(&mut app, "SL");
    let now = app.stop_recording().unwrap().to_bytes().unwrap();
    let place = folder.path().to_str().unwrap();
    let finished = written_like("disk-1.replay", &edited(&now, place, &"-".repeat(place.len())));
    for (file, coins) in [(unfinished, 1001), (finished, 1003)] {
        let recording = Recording::from_bytes(&file).unwrap().without_checks();
        assert_eq!(replay(game(out.path(), 1), recording), coins);
    }
}
