//! The history, and what scripts can ask for.

use std::path::PathBuf;

use ignifx::prelude::*;
use ignifx::snapshot::SaveEvent;
use ignifx_tests::{DT, Log, code, run};

enum Wish {
    Mark,
    Return,
    Rewind(usize),
    Save(PathBuf),
    Load(PathBuf),
}

/// The player, who is outside the game.
#[resource(survives_restore)]
struct Player {
    wish: Option<Wish>,
    checkpoint: Option<Snapshot>,
    heard: Log,
}

#[script]
struct Counter {
    count: u32,
}

#[script]
impl Counter {
    fn awake(&mut self, cx: &mut Ctx) {
        self.subscribe(cx, Self::on_save_event);
    }

    fn update(&mut self, cx: &mut Ctx) {
        match cx.resource_mut::<Player>().wish.take() {
            Some(Wish::Mark) => cx.resource_mut::<Player>().checkpoint = Some(cx.snapshot()),
            Some(Wish::Return) => {
                let checkpoint = cx.resource::<Player>().checkpoint.clone().unwrap();
                cx.restore(&checkpoint);
            }
            Some(Wish::Rewind(frames)) => cx.rewind(frames),
            Some(Wish::Save(path)) => cx.save_game(path),
            Some(Wish::Load(path)) => cx.load_game(path),
            None => {}
        }
        self.count += 1;
        if cx.is_resimulating() {
            cx.resource::<Player>().heard.push(format!("again {}", self.count));
        }
    }

    fn on_save_event(&mut self, cx: &mut Ctx, event: &SaveEvent) {
        let news = event.error().map_or(event.to_string(), |error| error.code().to_string());
        cx.resource::<Player>().heard.push(format!("{news} {}", self.count));
    }
}

fn game(builder: AppBuilder) -> App {
    let mut app = builder.build().unwrap();
    let entity = app.world_mut().spawn("it");
    app.world_mut().add(entity, Counter::default()).unwrap();
    app
}

fn count(app: &App) -> u32 {
    app.world().single::<Counter>().unwrap().count
}

fn wish(app: &mut App, wish: Wish) -> u32 {
    app.world_mut().resource_mut::<Player>().wish = Some(wish);
    run(app, 1);
    count(app)
}

fn heard(app: &App) -> Vec<String> {
    app.world().resource::<Player>().heard.take()
}

#[test]
fn the_history_is_bounded_and_a_new_frame_replaces_the_future() {
    let mut app = game(App::builder().strict().keep_history(4.0 * DT));
    run(&mut app, 10);
    assert_eq!((app.world().history_len(), app.rewind(1).unwrap(), count(&app)), (4, 1, 9));
    assert_eq!((app.rewind(1).unwrap(), count(&app)), (1, 8));
    run(&mut app, 1);
    assert_eq!((app.rewind(100).unwrap(), count(&app), app.time().frame_count()), (3, 6, 6));
    assert_eq!((app.rewind(1).unwrap(), count(&app)), (0, 6));
}

#[test]
fn paused_frames_do_not_push_the_past_out() {
    let mut app = game(App::builder().strict().keep_history(2.0 * DT));
    run(&mut app, 3);
    app.pause();
    run(&mut app, 10);
    assert_eq!((app.rewind(2).unwrap(), count(&app)), (2, 1));
}

#[test]
fn rewinding_needs_a_history() {
    let log = Log::default();
    let mut app = game(log.failures());
    assert_eq!((code(app.rewind(1)), wish(&mut app, Wish::Rewind(1))), (2806, 1));
    assert!(log.take()[0].starts_with("IGX-2806: rewind failed"));
}

#[test]
fn a_script_that_rewinds_every_frame_plays_the_game_backwards() {
    let mut app = game(App::builder().strict().keep_history(100.0 * DT));
    run(&mut app, 6);
    let counts = [1, 1, 3, 3, 3].map(|frames| wish(&mut app, Wish::Rewind(frames)));
    assert_eq!(counts, [5, 4, 1, 0, 0]);
    run(&mut app, 2);
    assert_eq!((count(&app), heard(&app).len()), (2, 0));
}

#[test]
fn frames_are_resimulated_until_the_host_has_caught_up() {
    let mut app = game(App::builder().strict().keep_history(10.0 * DT));
    run(&mut app, 5);
    app.rewind(3).unwrap();
    run(&mut app, 1);
    app.rewind(1).unwrap();
    run(&mut app, 5);
    assert_eq!(heard(&app), ["again 3", "again 3", "again 4", "again 5"]);
}

#[test]
fn a_scripts_snapshot_is_of_the_end_of_its_frame() {
    let mut app = game(App::builder().strict());
    assert_eq!(wish(&mut app, Wish::Mark), 1);
    run(&mut app, 3);
    assert_eq!((wish(&mut app, Wish::Return), wish(&mut app, Wish::Return)), (1, 1));
}

#[test]
fn a_script_saves_and_loads_and_hears_of_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/folder/quick.save");
    let mut app = game(App::builder().strict().keep_history(9.0 * DT));
    wish(&mut app, Wish::Save(path.clone()));
    run(&mut app, 3);
    assert_eq!((wish(&mut app, Wish::Load(path)), app.world().history_len()), (1, 1));
    assert_eq!(heard(&app), ["Saved 1", "Loaded 1"]);
}

#[test]
fn a_failed_load_is_an_event_if_anyone_listens_and_otherwise_a_failure() {
    let folder = tempfile::tempdir().unwrap();
    let missing = folder.path().join("missing.save");
    let mut unheard = App::builder().strict().build().unwrap();
    unheard.world_mut().load_game(&missing);
    assert_eq!(code(unheard.step(DT)), 2807);

    let mut app = game(App::builder().strict());
    assert_eq!((wish(&mut app, Wish::Load(missing)), heard(&app)), (1, vec!["IGX-2807 1".into()]));
}

#[test]
fn relative_paths_start_from_the_save_folder() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = game(App::builder().strict().save_folder(folder.path().join("saves")));
    wish(&mut app, Wish::Save("slot.save".into()));
    assert!(folder.path().join("saves/slot.save").is_file());
    run(&mut app, 2);
    app.load_game("slot.save").unwrap();
    assert_eq!(count(&app), 1);
}

#[cfg(target_os = "linux")]
#[test]
fn a_relative_save_folder_lies_in_the_players_data_folder() {
    if crate::child::folder().is_some() {
        return App::builder().save_folder("Game").build().unwrap().save_game("a.save").unwrap();
    }
    let data = tempfile::tempdir().unwrap();
    let child = crate::child::command(data.path()).env("XDG_DATA_HOME", data.path()).output();
    assert!(child.unwrap().status.success() && data.path().join("Game/a.save").is_file());
}

coroutine!(
    #[saved]
    fn save_and_wait(cx: &mut World) {
        cx.save_game("slot.save");
        let event: SaveEvent = yield ignifx::Source::<SaveEvent>::event().next();
        cx.resource::<Player>().heard.push(event);
    }
);

#[test]
fn a_coroutine_that_waits_for_its_save_is_saved_too() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = App::builder().strict().save_folder(folder.path()).build().unwrap();
    app.coroutines().start(save_and_wait());
    run(&mut app, 2);
    app.world_mut().load_game("slot.save");
    run(&mut app, 2);
    assert_eq!(heard(&app), ["Saved", "Loaded"]);
}

#[test]
fn a_name_cannot_lead_out_of_the_save_folder() {
    let data = tempfile::tempdir().unwrap();
    let (folder, other) = (data.path().join("saves"), data.path().join("other.cfg"));
    let mut app = game(App::builder().strict().save_folder(&folder));
    app.save_game(&other).unwrap();
    let before = std::fs::read(&other).unwrap();
    let relative = ["../other.cfg", "slots/../../other.cfg", "..", ".", ""].map(PathBuf::from);
    for name in relative.iter().chain([&other, &folder, &folder.join("../other.cfg")]) {
        wish(&mut app, Wish::Save(name.clone()));
        wish(&mut app, Wish::Load(name.clone()));
        let refused = heard(&app).iter().filter(|it| it.starts_with("IGX-2812")).count();
        assert_eq!(refused, 2, "{name:?}");
    }
    for name in &relative {
        assert_eq!([code(app.save_game(name)), code(app.load_game(name))], [2812; 2]);
    }
    assert!(std::fs::read(&other).unwrap() == before && !folder.exists());

    for name in ["./a..b".into(), "slots/1".into(), folder.join("listed")] {
        wish(&mut app, Wish::Save(name.clone()));
        assert!(folder.join(name).is_file());
    }
}

#[test]
fn the_save_folder_exists_once_the_game_asks_for_it() {
    let data = tempfile::tempdir().unwrap();
    let app = App::builder().save_folder(data.path().join("studio/game")).build().unwrap();
    assert_eq!(std::fs::read_dir(app.world().save_folder()).unwrap().count(), 0);
    assert!(data.path().join("studio/game").is_dir());
}
