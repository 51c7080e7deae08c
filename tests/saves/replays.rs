//! A recording plays again exactly, or says where it does not.

use ignifx::input::InputEvent;
use ignifx::prelude::*;
use ignifx::replay::{Checks, Recording};
use ignifx_tests::{code, run};

use crate::exactly::step;
use crate::forging::{edited, resealed};

/// What a changed build does otherwise, from frame 7 on.
#[derive(Clone, Copy, Default, PartialEq)]
enum Bug {
    #[default]
    None,
    Stamina,
    Drift,
    Litter,
    Vanish,
}

#[resource(survives_restore)]
struct Build {
    bug: Bug,
}

#[script(type_id = "saves/Runner")]
struct Runner {
    stamina: i32,
    heard: Vec<String>,
}

#[script]
impl Runner {
    fn awake(&mut self, cx: &mut Ctx) {
        self.heard.push(format!("awake in a world of {}", cx.entity_count()));
    }

    fn on_application_focus(&mut self, focused: bool) {
        self.heard.push(format!("focus {focused}"));
    }

    fn update(&mut self, cx: &mut Ctx, dt: f32) {
        cx.translate(cx.input().axis2("move").extend(0.0) * dt);
        if cx.input().pressed("jump") {
            self.stamina -= cx.random().range(1..1000);
            self.heard.push(format!("jump on a screen of {}", cx.input().screen_size()));
            cx.spawn("Dust");
        }
        match cx.resource::<Build>().bug {
            _ if cx.time().frame_count() < 7 => {}
            Bug::None => {}
            Bug::Stamina => self.stamina += 1,
            Bug::Drift => cx.transform_mut().local_position.z = 0.25,
            Bug::Litter => _ = cx.spawn("Litter"),
            Bug::Vanish => cx.destroy_entity(),
        }
    }
}

fn game() -> AppBuilder {
    App::builder().strict().setup(|world| {
        let hero = world.spawn("Hero");
        world.add(hero, Runner::default())?;
        world.load_scene_with(
            ignifx::scene::SceneSource::text("track", TRACK),
            LoadOptions::new().additive(),
        )?;
        world.spawn("Late");
        Ok::<_, ignifx::Error>(())
    })
}

const TRACK: &str =
    r#"{"format": "ignifx.scene", "formatVersion": 1, "entities": [{"name": "Track"}]}"#;

fn play(app: &mut App, frames: std::ops::Range<u32>) {
    for frame in frames {
        let mut input = app.world_mut().input_mut();
        match frame {
            0 => _ = input.send(InputEvent::Resized { width: 300.0, height: 200.0, scale: 1.0 }),
            1 => _ = input.press(Key::D),
            3 | 9 | 12 => _ = input.tap(Key::Space),
            8 => app.set_lifecycle(Lifecycle::Suspended),
            10 => app.set_lifecycle(Lifecycle::Foreground),
            _ => {}
        }
        step(app);
    }
}

/// Records 14 frames, less those before `from`. Also gives the app as it ended.
fn record(builder: AppBuilder, from: u32, checks: Checks) -> (Recording, App) {
    let mut app = builder.seed(41).build().unwrap();
    play(&mut app, 0..from);
    app.start_recording(checks).unwrap();
    play(&mut app, from..14);
    let bytes = app.stop_recording().unwrap().to_bytes().unwrap();
    (Recording::from_bytes(&bytes).unwrap(), app)
}

fn heard(app: &App) -> Vec<String> {
    app.world().query::<Runner>().flat_map(|(_, runner)| runner.heard.clone()).collect()
}

fn divergence(recording: Recording, bug: Bug) -> String {
    let mut app = game().resource(Build { bug }).replay(recording).build().unwrap();
    let error = app.finish_replay().unwrap_err().to_string();
    assert_eq!(app.replay_frames_left(), 0);
    error
}

#[test]
fn a_recording_replays_from_the_start_or_from_a_save() {
    for (from, checks) in
        [(0, Checks::Fields), (0, Checks::None), (2, Checks::Frames), (5, Checks::Fields)]
    {
        let (recording, mut played) = record(game(), from, checks);
        assert_eq!(recording.frames(), u64::from(14 - from));
        let mut app = game().replay(recording).build().unwrap();
        app.world_mut().input_mut().press(Key::A);
        app.finish_replay().unwrap();
        assert_eq!(app.state_hash().unwrap(), played.state_hash().unwrap());
        let jump = "jump on a screen of [300, 200]";
        assert_eq!(heard(&app)[1..], [jump, "focus false", "focus true", jump, jump]);
    }
}

#[test]
fn an_app_that_could_be_edited_replays_in_one_that_cannot() {
    let (recording, played) = record(game().mode(Mode::Play), 0, Checks::Fields);
    let mut app = game().replay(recording).build().unwrap();
    app.finish_replay().unwrap();
    assert_eq!(heard(&app), heard(&played));
    assert_ne!(heard(&app), heard(&record(game(), 0, Checks::None).1));
}

#[test]
fn the_app_is_live_once_the_replay_is_over() {
    let mut app = game().replay(record(game(), 0, Checks::Fields).0).build().unwrap();
    run(&mut app, 14);
    app.world_mut().input_mut().tap(Key::Q);
    app.step(0.05).unwrap();
    assert!(app.world().input().pressed(Key::Q));
    assert_eq!(app.time().delta_time(), 0.05);
}

#[test]
fn a_replay_goes_on_from_where_the_host_restores_or_loads_it() {
    let (recording, mut played) = record(game(), 0, Checks::Fields);
    let start = |bug| game().resource(Build { bug }).replay(recording.clone()).build().unwrap();
    let mut app = start(Bug::None);
    run(&mut app, 6);
    let (snapshot, save) = (app.snapshot().unwrap(), app.save_to_bytes().unwrap());
    app.finish_replay().unwrap();
    app.restore(&snapshot).unwrap();
    let [mut loaded, mut changed] = [Bug::None, Bug::Stamina].map(start);
    loaded.load_from_bytes(&save, Default::default()).unwrap();
    for app in [&mut app, &mut loaded] {
        assert_eq!(app.replay_frames_left(), 8);
        app.finish_replay().unwrap();
        assert_eq!(app.state_hash().unwrap(), played.state_hash().unwrap());
    }
    changed.load_from_bytes(&save, Default::default()).unwrap();
    let error = changed.finish_replay().unwrap_err().to_string();
    assert!(error.contains("frame 7 of 14: here `\"Hero\".saves/Runner.stamina`"), "{error}");
}

#[test]
fn a_game_that_is_put_anywhere_else_is_live() {
    let (recording, _) = record(game().keep_history(9.0), 4, Checks::Fields);
    let (other, _) = record(game(), 0, Checks::Fields);
    let mut elsewhere = game().replay(other).build().unwrap();
    run(&mut elsewhere, 3);
    let mut app = game().keep_history(9.0).replay(recording).build().unwrap();
    run(&mut app, 1);
    let within = app.snapshot().unwrap();

    assert_eq!((app.rewind(3).unwrap(), app.replay_frames_left()), (3, 0));
    run(&mut app, 1);
    app.restore(&within).unwrap();
    assert_eq!(app.replay_frames_left(), 9);
    app.load_from_bytes(&elsewhere.save_to_bytes().unwrap(), Default::default()).unwrap();
    assert_eq!(app.replay_frames_left(), 0);
}

#[test]
fn a_game_that_rewinds_itself_replays() {
    let rewinding = || {
        game().keep_history(0.1).system(Phase::Update, |world: &mut World, _| {
            if world.input().pressed("jump") {
                world.rewind(2);
            }
        })
    };
    let (recording, played) = record(rewinding(), 0, Checks::Fields);
    let mut app = rewinding().replay(recording).build().unwrap();
    app.finish_replay().unwrap();
    assert!(played.time().frame_count() < 10);
    assert_eq!(app.time().frame_count(), played.time().frame_count());
}

#[test]
fn a_divergence_names_the_first_frame_and_the_field() {
    let (recording, _) = record(game(), 0, Checks::Fields);
    let start = "IGX-2870: the replay differs at frame 7 of 14: here ";
    let stamina = divergence(recording.clone(), Bug::Stamina);
    assert!(
        stamina.starts_with(&format!("{start}`\"Hero\".saves/Runner.stamina` is -")),
        "{stamina}"
    );
    assert!(!stamina.contains(", and"), "{stamina}");
    for (bug, named) in [
        (Bug::Drift, "`\"Hero\".transform.localPosition` is ["),
        (Bug::Litter, "`\"Litter\"."),
        (Bug::Vanish, "`\"Hero\".id` is gone"),
    ] {
        let error = divergence(recording.clone(), bug);
        assert!(error.starts_with(start) && error.contains(named), "{error}");
    }
}

#[test]
fn fewer_checks_say_less() {
    let frames = divergence(record(game(), 0, Checks::Frames).0, Bug::Stamina);
    assert!(frames.contains("frame 7 of 14: the recording has no hashes of fields"), "{frames}");
    let unchecked = record(game(), 0, Checks::Fields).0.without_checks();
    let builder = game().resource(Build { bug: Bug::Stamina }).replay(unchecked);
    builder.build().unwrap().finish_replay().unwrap();
}

#[test]
fn fields_that_stand_still_take_no_room() {
    let size = |idle: usize, frames| {
        let crowd = move |world: &mut World| (0..idle).for_each(|_| _ = world.spawn("Idle"));
        let mut app = game().setup(crowd).build().unwrap();
        app.start_recording(Checks::Fields).unwrap();
        run(&mut app, frames);
        app.stop_recording().unwrap().to_bytes().unwrap().len()
    };
    let per_frame = |idle| (size(idle, 22) - size(idle, 2)) / 20;
    assert!(per_frame(50) <= per_frame(0) + 2 && per_frame(0) < 40, "{}", per_frame(0));
}

#[test]
fn a_game_that_cannot_be_saved_can_still_be_recorded_from_its_start() {
    let awkward = || game().setup(|world| world.defer(|_| {}));
    let (recording, _) = record(awkward(), 0, Checks::Fields);
    awkward().replay(recording).build().unwrap().finish_replay().unwrap();

    let mut app = game().build().unwrap();
    run(&mut app, 1);
    app.world_mut().defer(|_| {});
    assert_eq!(code(app.start_recording(Checks::None)), 2800);
    run(&mut app, 1);
    app.start_recording(Checks::None).unwrap();
    assert_eq!(code(app.start_recording(Checks::None)), 2871);
}

#[test]
fn a_bad_file_is_refused() {
    let bytes = record(game(), 0, Checks::Fields).0.to_bytes().unwrap();
    for length in 0..bytes.len() {
        assert_eq!(code(Recording::from_bytes(&bytes[..length])), 2802);
    }
    let mut newer = bytes.clone();
    newer[8] = 2;
    assert_eq!(code(Recording::from_bytes(&newer)), 2803);
    assert_eq!(code(Recording::from_bytes(&edited(&bytes, "deltas", "dealts"))), 2802);
    assert_eq!(code(Recording::from_bytes(&App::headless().save_to_bytes().unwrap())), 2802);
    assert_eq!(code(Recording::read(tempfile::tempdir().unwrap().path().join("none"))), 2807);
}

#[test]
fn no_byte_of_a_file_with_a_good_checksum_makes_a_replay_panic() {
    let bytes = record(game(), 0, Checks::Fields).0.to_bytes().unwrap();
    let (mut refused, mut diverged) = (0, 0);
    for at in (28..bytes.len()).step_by(7) {
        let mut forged = bytes.clone();
        forged[at] ^= 1 << (at % 8);
        match Recording::from_bytes(&resealed(forged)).and_then(|it| game().replay(it).build()) {
            Ok(mut app) => diverged += u32::from(app.finish_replay().is_err()),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 0 && diverged > 0);
}

/// It has no checks that a later build must pass, but its save, deltas and input must play.
#[test]
fn the_version_1_fixture_plays() {
    let (now, played) = record(game(), 2, Checks::Fields);
    let file = crate::fixture::written_like("version-1.replay", &now.to_bytes().unwrap());
    let recording = Recording::from_bytes(&file).unwrap();
    assert_eq!(recording.frames(), 12);
    let mut app = game().replay(recording.without_checks()).build().unwrap();
    app.finish_replay().unwrap();
    let end = |app: &App| {
        let (hero, runner) = app.world().query::<Runner>().next().unwrap();
        (*app.world().transform(hero).unwrap(), runner.stamina, heard(app))
    };
    assert_eq!(end(&app), end(&played));
}

#[test]
fn a_recording_makes_its_folder() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bugs/first.replay");
    record(game(), 0, Checks::None).0.write(&path).unwrap();
    assert_eq!(Recording::read(path).unwrap().frames(), 14);
}

#[test]
fn a_recording_from_before_tables_shrank_gets_the_handles_that_it_had() {
    let game = || {
        App::builder().system(Phase::Update, |world: &mut World, _| {
            match world.time().frame_count() {
                1 => (0..1000).for_each(|_| _ = world.spawn("Crowd")),
                2 => Vec::from_iter(world.entities()).into_iter().for_each(|it| world.destroy(it)),
                _ => _ = world.spawn("Late"),
            }
        })
    };
    let mut app = game().build().unwrap();
    app.start_recording(Checks::None).unwrap();
    (0..3).for_each(|_| app.step(0.02).unwrap());
    let new = app.stop_recording().unwrap().to_bytes().unwrap();
    let indices = [edited(&new, "shrinks", "unknown"), new].map(|file| {
        let mut app = game().replay(Recording::from_bytes(&file).unwrap()).build().unwrap();
        app.finish_replay().unwrap();
        app.world().find_by_name("Late").unwrap().index()
    });
    assert!(indices[0] >= 999 && indices[1] < 10, "{indices:?}");
}
