//! Requests that are made outside a frame: by one another, by the host, and at shutdown.

use std::fs::File;
use std::time::{Duration, SystemTime};

use ignifx::prelude::*;
use ignifx::snapshot::SaveEvent;
use ignifx_tests::{DT, code, run};

#[script]
struct Regretter;

#[script]
impl Regretter {
    fn awake(&mut self, cx: &mut Ctx) {
        self.subscribe(cx, Self::on_save_event);
    }

    fn update(&mut self, cx: &mut Ctx) {
        if cx.time().frame_count() == 5 {
            cx.save_game("slot.save");
        }
    }

    fn on_save_event(&mut self, cx: &mut Ctx, _: &SaveEvent) {
        cx.rewind(3);
    }
}

#[script]
struct Restless;

#[script]
impl Restless {
    fn on_restored(&mut self, cx: &mut Ctx) {
        cx.rewind(0);
    }
}

fn with<T: Component + Default>(game: AppBuilder) -> App {
    let mut app = game.strict().keep_history(1.0).build().unwrap();
    let entity = app.world_mut().spawn("it");
    app.world_mut().add(entity, T::default()).unwrap();
    app
}

#[test]
fn what_an_answer_asks_for_is_done_before_the_step_returns() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = with::<Regretter>(App::builder().save_folder(folder.path()));
    run(&mut app, 5);
    assert_eq!(app.time().frame_count(), 2);
}

#[test]
fn a_loop_of_requests_is_cut_and_reported() {
    let mut app = with::<Restless>(App::builder());
    run(&mut app, 1);
    app.world_mut().rewind(0);
    assert_eq!(code(app.step(DT)), 2811);
    run(&mut app, 1);
    assert_eq!(app.time().frame_count(), 3);
}

#[test]
fn a_restored_game_does_not_inherit_the_old_ones_requests() {
    let mut app = App::builder().strict().keep_history(1.0).build().unwrap();
    run(&mut app, 1);
    let early = app.snapshot().unwrap();
    run(&mut app, 9);
    app.world_mut().rewind(3);
    app.restore(&early).unwrap();
    run(&mut app, 1);
    assert_eq!(app.time().frame_count(), 2);
}

#[game_system]
struct Autosave {
    is_late: bool,
    updates: u32,
    resumes: u32,
}

#[game_system]
impl Autosave {
    fn on_resumed(&mut self) {
        self.resumes += 1;
    }

    fn update(&mut self) {
        self.updates += 1;
    }

    fn on_suspended(&mut self, cx: &mut Ctx) {
        cx.save_game("auto.save");
    }

    fn on_destroy(&mut self, cx: &mut Ctx) {
        if self.is_late {
            cx.save_game("late.save");
        }
    }
}

#[test]
fn a_game_can_save_as_it_quits_and_hears_if_it_is_too_late() {
    let folder = tempfile::tempdir().unwrap();
    let game = |is_late| {
        let autosave = Autosave { is_late, ..Default::default() };
        App::builder().strict().save_folder(folder.path()).game_system(autosave).build().unwrap()
    };
    let mut app = game(false);
    app.world_mut().spawn("Hero");
    run(&mut app, 3);
    app.shut_down().unwrap();

    let mut next = game(false);
    next.load_game("auto.save").unwrap();
    run(&mut next, 2);
    let autosave = next.world().single::<Autosave>().unwrap();
    assert_eq!((autosave.updates, autosave.resumes), (5, 2));
    assert!(next.world().find_by_name("Hero").is_some());

    assert_eq!(code(game(true).shut_down()), 2810);
    assert!(!folder.path().join("late.save").exists());
}

#[test]
fn a_save_sweeps_up_what_killed_ones_have_left() {
    let folder = tempfile::tempdir().unwrap();
    let files = [(".ignifx-1-0.tmp", 3600), (".ignifx-2-0.tmp", 0), ("notes.tmp", 3600)];
    for (name, age) in files {
        let file = File::create(folder.path().join(name)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(age)).unwrap();
    }
    App::headless().save_game(folder.path().join("slot.save")).unwrap();
    assert_eq!(files.map(|it| folder.path().join(it.0).exists()), [false, true, true]);
}
