//! The game with the patch in `build.rs`. Twenty saves of the release play to the end in it.

include!(concat!(env!("OUT_DIR"), "/game/lib.rs"));

mod story;

use std::fs;
use std::path::Path;
use std::process::Command;

use ignifx::capture::ChangeKind;
use ignifx::serde_json;
use ignifx::snapshot::PatchCheck;
use story::{PLACES, Place, Story, grains, running, step, warden};

const REMOVED: &str = "I have flattened you before.";
/// The Warden's lines, each as the release has it and as the patch does.
const LINES: [(Option<&str>, Option<&str>); 7] = [
    (
        Some("So. A thief with a pocketful of sand."),
        Some("So, a thief with a pocket full of sand."),
    ),
    (Some(REMOVED), None),
    (
        Some("Take this sand, and press F5. I can wait."),
        Some("Take this sand, and press F5. I can wait."),
    ),
    (None, Some("Ready?")),
    (Some("Not... again..."), Some("Not... again!")),
    (Some("Take it, then."), Some("Take it, then.")),
    (None, Some("It runs slow.")),
];

/// Long frames, since unoptimised physics is slow.
const DT: f32 = 0.2;
const ENTRANCE: Vec3 = Vec3::new(0.0, 0.1, 117.0);
const NEW_GRAIN: Vec3 = Vec3::new(5.0, 0.1, 129.0);
const PRIZE: Vec3 = Vec3::new(0.0, 0.1, 129.5);

fn patched() -> AppBuilder {
    let assets = AssetOptions::new().root(concat!(env!("OUT_DIR"), "/game/assets"));
    app().assets(assets).keep_history(0.0).strict()
}

/// The patch puts the demo out of step, so this thief is carried about, and no hit stops time.
fn play_to_the_end(app: &mut App, story: &mut Story) -> Result {
    let world = app.world_mut();
    world.set_enabled(world.single_ref::<rewind::Rewinder>()?, false)?;
    world.time_mut().set_maximum_delta_time(DT)?;
    let deadline = world.time().frame_count() + 1000;
    let mut errands = vec![PRIZE, PRIZE, PRIZE, NEW_GRAIN, NEW_GRAIN];
    while !app.world().is_in_state::<Ending>() {
        assert!(app.time().frame_count() < deadline, "stuck in {:?}", running(app.world()));
        let world = app.world_mut();
        let goal = match warden(world) {
            Some(it) if it.is_soft => {
                world.world_position(world.single_entity::<Warden>()?)?.with_y(1.0)
            }
            Some(_) => ENTRANCE,
            None if running(world).iter().any(|it| it.starts_with("play")) => ENTRANCE,
            None => errands.pop().expect("the prize is within reach"),
        };
        world.pose_mut(world.single_entity::<Player>()?)?.set_position(goal);
        // A whole long step would take him through the Warden, to the floor.
        let is_landing = warden(world).is_some_and(|it| it.is_soft);
        world.time_mut().set_fixed_delta_time(if is_landing { 0.02 } else { DT })?;
        for wave in world.find_all_by_name("Wave") {
            assert_eq!(world.get::<MeshRenderer>(wave).unwrap().tint, Color::rgb(0.0, 0.0, 1.0));
        }
        step(app, story)?;
    }
    assert!(app.world().single::<Ending>()?.is_won);
    Ok(())
}

/// The lines that were begun stay as they were, and those ahead are the patch's.
fn expected_lines((coroutine, begun, _): Place, so_far: &[String]) -> Vec<String> {
    let released = Vec::from_iter((0..LINES.len()).filter(|&at| LINES[at].0.is_some()));
    let ahead = if coroutine == "play/say" { released[begun - 1] + 1 } else { released[begun] };
    let old = LINES[..ahead].iter().filter_map(|it| it.0).zip(so_far);
    // One that is removed as it is being said breaks off.
    let old = old.map(|(whole, said)| if whole == REMOVED { said } else { whole });
    old.chain(LINES[ahead..].iter().filter_map(|it| it.1)).map(str::to_owned).collect()
}

fn go_on_from(save: &Path, place @ (coroutine, begun, round): Place) -> Result {
    let notes = fs::read(save.with_extension("json"))?;
    let (lines, rounds, was_running, all_grains, grains_left): (_, _, Vec<String>, usize, usize) =
        serde_json::from_slice(&notes)?;
    let mut story = Story { lines, rounds };
    let lines = expected_lines(place, &story.lines);
    let is_in_slams = coroutine.starts_with("fight/slam") && round.is_some_and(|it| it.1 <= 2);
    let old_rounds = story.rounds.len() - usize::from(is_in_slams);

    let mut app = patched().build()?;
    let changes = app.load_game(save)?.changes;
    let count = |kind| changes.iter().filter(|it| it.kind == kind).count();
    let is_line_removed = (coroutine, begun) == ("play/say", 2);
    let has_met_warden = round.is_some() && begun == 3;
    assert_eq!(count(ChangeKind::CoroutineAdjusted), usize::from(is_line_removed), "{changes:#?}");
    assert_eq!(count(ChangeKind::Renamed), 1 + usize::from(has_met_warden), "{changes:#?}");
    let harmless = [
        ChangeKind::CoroutineAdjusted,
        ChangeKind::Renamed,
        ChangeKind::ValueUpdated,
        ChangeKind::EntityAdded,
    ];
    assert!(changes.iter().all(|it| harmless.contains(&it.kind)), "{changes:#?}");
    let check = PatchCheck::new(patched())?.against(save)?;
    assert_eq!(check.passes(), !is_line_removed, "{check}");
    assert!(is_line_removed || running(app.world()) == was_running);
    assert_eq!(app.world().single::<Camera>()?.fov, 50.0);
    assert_eq!(grains(app.world()), grains_left + 1);

    play_to_the_end(&mut app, &mut story)?;
    assert_eq!(story.lines, lines);
    for (number, &(lives, waves)) in story.rounds.iter().enumerate() {
        let slams = if number < old_rounds { 2 } else { 3 };
        assert_eq!(waves, slams + u32::from(lives == 1), "round {number} of {:?}", story.rounds);
    }
    let (found_before, found_since) =
        (all_grains - grains_left, grains_left + 1 - grains(app.world()));
    let from_grains = 0.25 * found_before as f32 + 0.5 * found_since as f32;
    let (at_first, gift, spilt) = (6.0, 3.0, 3.0 * 1.0);
    assert!(found_since > 0);
    assert_eq!(app.world().single::<Player>()?.sand, at_first + from_grains + gift + spilt);
    Ok(())
}

#[test]
fn twenty_saves_of_the_release_play_to_the_end_with_each_reward_paid_once() {
    let folder = tempfile::tempdir().unwrap();
    let mut release = Command::new(env!("CARGO_BIN_EXE_hourglass-release"));
    assert!(release.current_dir(&folder).status().unwrap().success());

    let fails = |&(number, place): &(usize, Place)| {
        println!("from {place:?}");
        let save = folder.path().join(format!("{number}.save"));
        std::panic::catch_unwind(|| go_on_from(&save, place).unwrap()).is_err()
    };
    assert_eq!(Vec::from_iter(PLACES.into_iter().enumerate().filter(fails)), []);
}
