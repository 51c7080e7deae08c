//! Saves that go on while the game does.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use ignifx::ComponentType;
use ignifx::prelude::*;
use ignifx::replay::{Checks, Recording};
use ignifx::snapshot::SaveEvent;
use ignifx_tests::{Log, run};
use tempfile::tempdir;

use crate::continues_exactly;

/// Enough frames for any one answer.
const LONG: u32 = 60;

type Plan = fn(u32, &mut Ctx) -> Result;

/// What is outside the game.
#[resource(survives_restore)]
struct Player {
    /// Is given the number of each frame.
    plan: Option<Plan>,
    heard: Log,
}

#[resource]
struct Laps {
    count: u32,
    /// When each event came.
    events: Vec<u32>,
}

#[resource]
struct Best {
    laps: u32,
}

#[script(type_id = "background/Runner")]
struct Runner;

#[script]
impl Runner {
    fn awake(&mut self, cx: &mut Ctx) {
        self.subscribe(cx, Self::on_save_event);
    }

    fn update(&mut self, cx: &mut Ctx) -> Result {
        cx.resource_mut::<Laps>().count += 1;
        let (count, plan) = (cx.resource::<Laps>().count, cx.resource::<Player>().plan);
        plan.map_or(Ok(()), |plan| plan(count, cx))
    }

    fn on_save_event(&mut self, cx: &mut Ctx, event: &SaveEvent) {
        let news = event.error().map_or(event.to_string(), |error| error.code().to_string());
        cx.resource::<Player>().heard.push(news);
        let laps = cx.resource_mut::<Laps>();
        laps.events.push(laps.count * if event.error().is_some() { 1000 } else { 1 });
    }
}

fn by_size(builder: AppBuilder, folder: &Path, plan: Plan) -> AppBuilder {
    builder.save_folder(folder).setup(move |world| {
        world.resource_mut::<Player>().plan = Some(plan);
        let runner = world.spawn("Runner");
        world.add(runner, Runner).map(drop)
    })
}

fn game(folder: &Path, plan: Plan) -> AppBuilder {
    by_size(App::builder().strict(), folder, plan).background_saves(true)
}

fn after(frames: u32, game: AppBuilder) -> App {
    let mut app = game.build().unwrap();
    run(&mut app, frames);
    app
}

fn saves_at_3(count: u32, cx: &mut Ctx) -> Result {
    if count == 3 {
        cx.save_game("a.save");
    }
    Ok(())
}

fn heard(app: &App) -> Vec<String> {
    app.world().resource::<Player>().heard.take()
}

fn laps(app: &App) -> u32 {
    app.world().resource::<Laps>().count
}

/// The laps in a file, as another process finds them.
fn laps_in(folder: &Path, file: &str) -> u32 {
    let mut other = App::builder().save_folder(folder).build().unwrap();
    other.load_game(file).unwrap();
    laps(&other)
}

/// A folder stands where `a.save` belongs.
fn block(folder: &Path) {
    fs::create_dir(folder.join("a.save")).unwrap();
}

#[test]
fn the_file_has_the_frame_that_asked_and_is_on_disk_by_the_event() {
    let folder = tempdir().unwrap();
    let mut app = after(3, game(folder.path(), saves_at_3).keep_history(1.0));
    let mut expected = after(3, game(folder.path(), |_, _| Ok(())).keep_history(1.0));
    assert!(!folder.path().join("a.save").exists());
    while heard(&app).is_empty() {
        app.world_mut().spawn("Later");
        run(&mut app, 1);
    }
    assert!((30..40).contains(&laps(&app)), "{}", laps(&app));
    assert!(fs::read(folder.path().join("a.save")).unwrap() == expected.save_to_bytes().unwrap());
}

#[test]
fn by_default_only_a_large_game_saves_in_the_background() {
    let is_done_at_once = |entities, history, frames| {
        let folder = tempdir().unwrap();
        let game = by_size(App::builder().keep_history(history), folder.path(), |_, _| Ok(()));
        let crowd = move |world: &mut World| (0..entities).for_each(|_| _ = world.spawn("Idle"));
        let mut app = after(frames, game.setup(crowd));
        app.world_mut().save_game("a.save");
        run(&mut app, 1);
        let is_done = heard(&app) == ["Saved"];
        app.finish_saves().unwrap();
        assert_eq!(heard(&app).len(), usize::from(!is_done));
        assert_eq!(laps_in(folder.path(), "a.save"), frames);
        is_done
    };
    assert!(is_done_at_once(3_000, 0.0, 1) && is_done_at_once(10, 9.0, 100));
    assert!(!is_done_at_once(4_000, 0.0, 1) && !is_done_at_once(2_000, 9.0, 30));
}

#[test]
fn the_event_comes_in_the_same_frame_after_a_restore_or_a_load() {
    let folder = tempdir().unwrap();
    let app = continues_exactly(|| game(folder.path(), saves_at_3), 50);
    assert_eq!(app.world().resource::<Laps>().events.len(), 1);

    let folder = tempdir().unwrap();
    block(folder.path());
    let app = continues_exactly(|| game(folder.path(), saves_at_3), 50);
    assert!(matches!(app.world().resource::<Laps>().events[..], [30_000..40_000]));
}

#[test]
fn the_event_waits_as_long_at_a_high_frame_rate_and_comes_in_a_pause() {
    let frames_to_event = |dt, is_paused| {
        let folder = tempdir().unwrap();
        let mut app = after(3, game(folder.path(), saves_at_3));
        if is_paused {
            app.pause();
        }
        (1..2_000).find(|_| app.step(dt).is_ok() && !heard(&app).is_empty()).unwrap()
    };
    assert!((120..130).contains(&frames_to_event(1.0 / 240.0, false)));
    assert_eq!(frames_to_event(1.0, true), frames_to_event(0.02, false));
    assert!(frames_to_event(0.0, false) < 600);
}

#[test]
fn saves_and_deletions_land_in_order() {
    let folder = tempdir().unwrap();
    let plan: Plan = |count, cx| {
        match count {
            1 | 3 | 5 => cx.save_slot("a", count),
            2 => cx.save_slot("b", count),
            4 => cx.delete_slot("b"),
            _ => {}
        }
        Ok(())
    };
    let app = after(5 * LONG, game(folder.path(), plan));
    assert_eq!(heard(&app), ["Saved", "Saved", "Saved", "Deleted", "Saved"]);
    assert_eq!(app.slots().unwrap().len(), 1);
    let files = ["slots/my-a.save", "slots/my-a.save.bak"];
    assert_eq!(files.map(|it| laps_in(folder.path(), it)), [5, 3]);
}

#[test]
fn whatever_looks_at_the_files_sees_the_save() {
    let looks: [fn(&mut App) -> bool; 7] = [
        |app| app.world().has_slot("a"),
        |app| app.world().slots().unwrap().len() == 1,
        |app| app.peek_slot("a").unwrap().is_some(),
        |app| app.world().save_folder().join("a.save").exists(),
        |app| app.load_slot("a").is_ok(),
        |app| app.load_game("a.save").is_ok(),
        |app| app.delete_slot("a").is_ok() && app.finish_saves().is_ok() && !app.has_slot("a"),
    ];
    for (at, look) in looks.into_iter().enumerate() {
        let folder = tempdir().unwrap();
        let plan: Plan = |count, cx| saves_at_3(count, cx).map(|()| cx.save_slot("a", ()));
        assert!(look(&mut after(3, game(folder.path(), plan))), "{at}");
    }
}

#[test]
fn a_script_that_loads_hears_of_its_save_first() {
    let folder = tempdir().unwrap();
    let mut app = after(4, game(folder.path(), saves_at_3));
    app.world_mut().load_game("a.save");
    run(&mut app, LONG);
    assert_eq!((heard(&app), laps(&app)), (vec!["Saved".into(), "Loaded".into()], 3 + LONG));
}

#[script(type_id = "background/Runner", register = false)]
struct Patched;

#[script]
impl Patched {}

#[test]
fn nothing_that_happens_to_the_game_loses_the_save() {
    let endings: [fn(App); 9] = [
        drop,
        |app| app.shut_down().unwrap(),
        |app| _ = catch_unwind(AssertUnwindSafe(move || panic!("with {app:?} in hand"))),
        ignifx::host::discard,
        |mut app| std::mem::swap(app.world_mut(), App::headless().world_mut()),
        |mut app| _ = app.rewind(9).unwrap(),
        |mut app| {
            let empty = App::headless().save_to_bytes().unwrap();
            app.load_from_bytes(&empty, Default::default()).unwrap();
        },
        |mut app| {
            app.world_mut().set_mode(Mode::Edit);
            run(&mut app, 1);
        },
        |mut app| _ = app.world_mut().replace_types([ComponentType::of::<Patched>()]).unwrap(),
    ];
    for (at, end) in endings.into_iter().enumerate() {
        let folder = tempdir().unwrap();
        end(after(3, game(folder.path(), saves_at_3).mode(Mode::Play).keep_history(1.0)));
        assert_eq!(laps_in(folder.path(), "a.save"), 3, "{at}");
    }
}

#[test]
fn a_game_that_is_suspended_or_quits_finishes_its_saves() {
    let stops: [fn(&mut App); 2] =
        [|app| app.set_lifecycle(Lifecycle::Suspended), |app| app.world_mut().quit()];
    for stop in stops {
        let folder = tempdir().unwrap();
        let mut app = after(3, game(folder.path(), saves_at_3));
        stop(&mut app);
        app.world_mut().save_game("b.save");
        run(&mut app, 1);
        assert_eq!(heard(&app), ["Saved", "Saved"]);
        assert_eq!(["a.save", "b.save"].map(|it| laps_in(folder.path(), it)), [3, 3]);
    }
}

#[test]
fn a_failure_is_reported_once_if_no_event_can_tell_of_it() {
    let (folder, log) = (tempdir().unwrap(), Log::default());
    block(folder.path());
    let game = by_size(log.failures(), folder.path(), saves_at_3).background_saves(true);
    let mut app = after(2, game);
    let before = app.snapshot().unwrap();
    run(&mut app, 1);
    app.restore(&before).unwrap();
    app.world_mut().resource_mut::<Player>().plan = None;
    app.finish_saves().unwrap();
    run(&mut app, LONG);
    let reports = log.take();
    assert!(matches!(&reports[..], [one] if one.starts_with("IGX-2304: save_game")), "{reports:?}");
    assert_eq!(heard(&app), [""; 0]);
}

#[test]
fn after_its_own_rewind_the_game_still_hears_the_answer() {
    // Back to before it asked, to while it waited, and to there again after the answer.
    for (frames, back, answers) in [(10, 9, 1), (10, 2, 1), (LONG, LONG - 10, 2)] {
        let folder = tempdir().unwrap();
        let mut app = after(frames, game(folder.path(), saves_at_3).keep_history(9.0));
        app.world_mut().resource_mut::<Player>().plan = None;
        app.world_mut().rewind(back as usize);
        run(&mut app, 2 * LONG);
        assert_eq!(heard(&app), vec!["Saved"; answers]);
        assert_eq!(app.world().resource::<Laps>().events.len(), 1);
    }
}

static ALIVE: AtomicUsize = AtomicUsize::new(0);

/// Counts the copies of the game, since each makes one.
struct Tally;

impl Default for Tally {
    fn default() -> Self {
        ALIVE.fetch_add(1, Ordering::Relaxed);
        Self
    }
}

impl Drop for Tally {
    fn drop(&mut self) {
        ALIVE.fetch_sub(1, Ordering::Relaxed);
    }
}

#[component(register = false)]
struct Counted {
    #[transient]
    _tally: Tally,
}

#[test]
fn asking_in_every_frame_keeps_few_snapshots_and_answers_each_request() {
    let one: Plan = |_, cx| {
        cx.save_game("100.save");
        Ok(())
    };
    let many: Plan = |count, cx| {
        cx.save_game(format!("{count}.save"));
        Ok(())
    };
    for (plan, most) in [(one, 3), (many, 9)] {
        let folder = tempdir().unwrap();
        let mut app = after(0, game(folder.path(), plan).register::<Counted>());
        let entity = app.world_mut().spawn("Counted");
        app.world_mut().add(entity, Counted::default()).unwrap();
        for _ in 0..100 {
            run(&mut app, 1);
            assert!(ALIVE.load(Ordering::Relaxed) <= 1 + most);
        }
        app.world_mut().resource_mut::<Player>().plan = None;
        run(&mut app, 8 * LONG);
        assert_eq!(heard(&app), ["Saved"; 100]);
        app.load_game("100.save").unwrap();
        assert_eq!(laps(&app), 100);
    }
}

#[test]
fn a_resource_is_saved_as_it_was_and_only_a_failure_has_an_event() {
    let folder = tempdir().unwrap();
    let plan: Plan = |count, cx| {
        cx.resource_mut::<Best>().laps = count;
        match count {
            1..=3 => cx.save_resource::<Best>("best"),
            4 => cx.save_resource::<Laps>("best").and_then(|()| cx.save_resource::<Laps>("best")),
            _ => Ok(()),
        }
    };
    let mut app = after(3, game(folder.path(), plan));
    app.world_mut().resource_mut::<Best>().laps = 0;
    app.load_resource::<Best>("best").unwrap();
    assert_eq!(app.world().resource::<Best>().laps, 3);
    run(&mut app, LONG);
    assert_eq!(heard(&app), ["IGX-2819"; 2]);
    app.load_resource::<Best>("best").unwrap();
    assert_eq!(app.world().resource::<Best>().laps, 3);
}

#[test]
fn another_games_slot_is_left_alone() {
    let folder = tempdir().unwrap();
    let mut theirs = App::builder().save_folder(folder.path()).game_id("theirs").build().unwrap();
    theirs.save_slot("a", ()).unwrap();
    let mut app = after(1, game(folder.path(), |_, _| Ok(())).game_id("ours"));
    app.world_mut().save_slot("a", ());
    app.world_mut().delete_slot("a");
    run(&mut app, 2 * LONG);
    assert_eq!(heard(&app), ["IGX-2809"; 2]);
    theirs.load_slot("a").unwrap();
}

#[test]
fn a_rollback_reads_what_it_read_unless_it_has_saved_something_else() {
    let folder = tempdir().unwrap();
    let plan: Plan = |count, cx| {
        let best = cx.resource::<Best>().laps;
        match count {
            2 => cx.save_slot("a", best),
            4 => {
                let slot = cx.peek_slot("a")?.unwrap();
                let news = format!("{} {:?}", slot.summary::<u32>(cx)?, slot.time);
                cx.resource::<Player>().heard.push(news);
            }
            _ => {}
        }
        Ok(())
    };
    let mut app = after(1, game(folder.path(), plan));
    let start = app.snapshot().unwrap();
    let [first, same, other] = [0, 0, 7].map(|best| {
        app.restore(&start).unwrap();
        app.world_mut().resource_mut::<Best>().laps = best;
        run(&mut app, 4);
        heard(&app).remove(0)
    });
    assert!(first == same && other.starts_with("7 "), "{first}, {same}, {other}");
}

#[test]
fn a_replay_hears_what_the_recorded_game_heard_whatever_its_own_setting() {
    let plan: Plan = |count, cx| {
        match count {
            5 => cx.save_slot("a", ()),
            6 => cx.save_game("b.save"),
            120 if cx.resource::<Player>().heard.take().len() > 1 => {
                cx.load_game("b.save");
            }
            _ => {}
        }
        saves_at_3(count, cx)
    };
    // From the launch, and from a save that is still waiting for an answer.
    for (in_background, start) in [(true, 0), (true, 4), (false, 0)] {
        let [folder, other] = [(); 2].map(|()| tempdir().unwrap());
        block(folder.path());
        let mut app = after(start, game(folder.path(), plan).background_saves(in_background));
        app.start_recording(Checks::Fields).unwrap();
        run(&mut app, 200);
        let recording = app.stop_recording().unwrap().to_bytes().unwrap();
        assert!(app.world().resource::<Laps>().events.iter().any(|&it| it >= 1000));
        assert!(laps(&app) < 200);

        let recording = Recording::from_bytes(&recording).unwrap();
        let again = game(other.path(), plan).background_saves(!in_background).replay(recording);
        let mut again = again.build().unwrap();
        again.finish_replay().unwrap();
        assert_eq!(again.state_hash().unwrap(), app.state_hash().unwrap());
        drop(again);
        assert_eq!(fs::read_dir(other.path()).unwrap().count(), 0);
    }
}

#[test]
fn a_fixture_has_events_to_come_and_tables_that_have_shrunk() {
    let plan: Plan = |count, cx| {
        match count {
            1 => (0..1000).for_each(|_| {
                let extra = cx.spawn("Extra");
                cx.destroy(extra);
            }),
            3 => {
                cx.save_game("a.save");
                cx.save_slot("b", ());
                cx.save_resource::<Best>("best")?;
                cx.delete_slot("c");
            }
            _ => {}
        }
        Ok(())
    };
    let folder = tempdir().unwrap();
    let mut app = after(3, game(folder.path(), plan));
    let fixture = crate::fixture::written_like("pending-2.save", &app.save_to_bytes().unwrap());
    let mut old = game(folder.path(), plan).build().unwrap();
    old.load_from_bytes(&fixture, Default::default()).unwrap();
    [&mut app, &mut old].into_iter().for_each(|app| run(app, 4 * LONG));
    let events = heard(&app);
    assert_eq!((events.len(), heard(&old)), (3, events));
    assert_eq!(old.world_mut().spawn("Next"), app.world_mut().spawn("Next"));
}

#[test]
fn a_rewind_to_the_frame_that_asked_brings_the_event_again() {
    let folder = tempdir().unwrap();
    let mut app = after(LONG, game(folder.path(), saves_at_3).keep_history(5.0));
    let hash = app.state_hash().unwrap();
    assert_eq!(app.world().resource::<Laps>().events.len(), 1);
    app.rewind(LONG as usize - 3).unwrap();
    assert_eq!(laps(&app), 3);
    run(&mut app, LONG - 3);
    assert_eq!(app.state_hash().unwrap(), hash);
}

#[test]
fn a_game_that_keeps_rewinding_into_an_old_wait_still_saves() {
    let folder = tempdir().unwrap();
    let mut app = after(LONG, game(folder.path(), saves_at_3).keep_history(5.0));
    app.world_mut().rewind(LONG as usize - 5);
    run(&mut app, 1);
    app.world_mut().save_game("b.save");
    for _ in 0..LONG {
        run(&mut app, 2);
        app.world_mut().rewind(2);
    }
    assert_eq!(heard(&app), ["Saved"; 2]);
    assert!(folder.path().join("b.save").is_file());
}
