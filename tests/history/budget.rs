//! The history drops its oldest frames rather than outgrow its budget.

use allocation_counter::measure;
use ignifx::capture::{Data, Loader, Saver, Serde};
use ignifx::prelude::*;
use ignifx::replay::Checks;
use ignifx_tests::{Log, run};

use crate::{hashes, loaded};

const BUDGET: usize = 1 << 20;
const LENGTH: usize = 8_000;

#[derive(Clone, Default)]
struct ByHand(Vec<f32>);

impl Capture for ByHand {
    fn copy(&self) -> Result<Self> {
        Ok(self.clone())
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        self.0.save(saver)
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        Vec::load(data, loader).map(Self)
    }
}

#[resource]
struct Smoke {
    cells: Vec<f32>,
    rows: Vec<Vec<f32>>,
    text: String,
    by_hand: ByHand,
    foreign: Serde<Vec<f32>>,
    /// What the game has seen of its history.
    lengths: u64,
}

type Stir = fn(&mut Smoke, f32);

const CELLS: Stir = |smoke, now| smoke.cells = vec![now; LENGTH];

fn game(stir: Stir, log: &Log) -> AppBuilder {
    let log = log.clone();
    let game = App::builder().keep_history(10.0).history_budget(BUDGET);
    game.on_error(move |it| log.push(it.error.code().number())).system(
        Phase::PostUpdate,
        move |world: &mut World, _: f32| {
            let (now, length) = (world.time().time() as f32, world.history_len());
            let smoke = world.resource_mut::<Smoke>();
            smoke.lengths += length as u64;
            stir(smoke, now);
        },
    )
}

#[test]
fn it_counts_what_values_hold_on_the_heap_and_reports_once() {
    let stirs: [Stir; 5] = [
        CELLS,
        |smoke, now| smoke.rows = vec![vec![now; 20]; LENGTH / 20],
        |smoke, now| smoke.text = format!("{now:.4}").repeat(LENGTH / 2),
        |smoke, now| smoke.by_hand.0 = vec![now; LENGTH],
        |smoke, now| smoke.foreign.0 = vec![now; LENGTH],
    ];
    for (number, stir) in stirs.into_iter().enumerate() {
        let log = Log::default();
        let mut app = game(stir, &log).build().unwrap();
        run(&mut app, 1);
        let bytes = measure(|| run(&mut app, 150)).bytes_current as usize;
        assert!((BUDGET / 2..BUDGET * 5 / 4).contains(&bytes), "{number} holds {bytes} bytes");
        assert_eq!(log.take(), ["2815"], "{number}");

        let length = app.world().history_len();
        assert_eq!(app.rewind(1_000).unwrap(), length);
        assert_eq!(app.time().frame_count(), 151 - length as u64);
    }
}

#[test]
fn a_game_larger_than_the_budget_keeps_all_its_seconds_if_little_changes() {
    let log = Log::default();
    let mut app = game(|_, _| {}, &log).build().unwrap();
    app.world_mut().resource_mut::<Smoke>().cells = vec![0.0; BUDGET];
    run(&mut app, 20);
    assert_eq!((app.world().history_len(), log.take().len()), (20, 0));
}

#[test]
fn the_same_frames_are_dropped_after_a_restore_and_after_each_load() {
    let game = || game(CELLS, &Log::default());
    let mut app = game().build().unwrap();
    run(&mut app, 20);
    let (snapshot, save) = (app.snapshot().unwrap(), app.save_to_bytes().unwrap());
    let first = hashes(&mut app, 40);
    assert!(app.world().history_len() < 40);
    app.restore(&snapshot).unwrap();
    assert_eq!(hashes(&mut app, 40), first);
    assert_eq!(hashes(&mut loaded(game(), &save), 40), hashes(&mut loaded(game(), &save), 40));
}

#[test]
fn a_replay_drops_the_frames_that_its_game_did() {
    for frames_before in [0, 20] {
        let log = Log::default();
        let mut app = game(CELLS, &log).build().unwrap();
        run(&mut app, frames_before);
        app.start_recording(Checks::Fields).unwrap();
        run(&mut app, 50);
        let recording = app.stop_recording().unwrap();

        let mut replay =
            game(CELLS, &log).history_budget(BUDGET / 4).replay(recording).build().unwrap();
        replay.finish_replay().unwrap();
        assert_eq!(replay.world().history_len(), app.world().history_len());
        assert_eq!(log.take(), ["2815", "2815"]);
    }
}

#[test]
fn an_empty_game_stays_within_its_budget() {
    let mut app = App::builder().keep_history(600.0).history_budget(2 << 20).build().unwrap();
    run(&mut app, 2);
    let held = measure(|| run(&mut app, 1_500)).bytes_current;
    assert!((1_500_000..2_400_000).contains(&held), "{held} bytes");
}
