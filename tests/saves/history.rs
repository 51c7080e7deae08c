//! The history is measured in seconds, and goes with snapshots and saves.

use ignifx::capture::Data;
use ignifx::prelude::*;
use ignifx::replay::Checks;
use ignifx_tests::{DT, code, run};

use crate::files::{nodes, sealed};
use crate::fixture::bodies;
use crate::{chaos, continues_exactly, reloaded};

#[resource(survives_rewind)]
struct Timeless {
    frames: u32,
    gong: Signal,
    mask: Asset<Mask>,
}

#[asset]
#[derive(Capture)]
struct Mask(u8);

#[script]
struct Monk {
    strokes: u32,
    mask: Asset<Mask>,
}

#[script]
impl Monk {
    fn start(&mut self, cx: &mut Ctx) {
        let gong = cx.resource::<Timeless>().gong.clone();
        self.connect(cx, &gong, Self::hear);
        self.mask = cx.assets().add(Mask(3));
        cx.resource_mut::<Timeless>().mask = self.mask.clone();
    }

    fn hear(&mut self, cx: &mut Ctx, (): &()) {
        self.strokes += u32::from(self.mask == cx.resource::<Timeless>().mask);
    }
}

fn regret(world: &mut World, _: f32) {
    let timeless = world.resource_mut::<Timeless>();
    timeless.frames += 1;
    let (frames, gong) = (timeless.frames, timeless.gong.clone());
    gong.emit(world, ());
    match frames {
        8 => world.rewind(4),
        10 | 11 => world.rewind_seconds(0.02),
        _ => {}
    }
}

fn regretful(game: AppBuilder) -> AppBuilder {
    game.keep_history(0.12).system(Phase::PreRender, regret).setup(|world| {
        let monk = world.spawn("Monk");
        world.add(monk, Monk::default()).map(drop)
    })
}

fn monastery() -> AppBuilder {
    regretful(App::builder().strict())
}

#[test]
fn a_game_that_rewinds_to_before_its_save_or_snapshot_goes_on_exactly() {
    let app = continues_exactly(monastery, 13);
    let strokes = app.world().single::<Monk>().unwrap().strokes;
    assert_eq!((app.time().frame_count(), strokes), (3, 3));
    continues_exactly(|| regretful(chaos::game(3)), 13);
}

#[test]
fn frames_pass_from_save_to_save() {
    let [mut straight, mut relayed] = [(); 2].map(|()| monastery().build().unwrap());
    for _ in 0..13 {
        run(&mut straight, 1);
        run(&mut relayed, 1);
        relayed = reloaded(&mut relayed, monastery());
        assert_eq!(relayed.state_hash().unwrap(), straight.state_hash().unwrap());
        assert_eq!(relayed.world().history_seconds(), straight.world().history_seconds());
    }
}

#[test]
fn a_recording_that_starts_from_a_save_can_rewind_to_before_it() {
    let mut app = monastery().save_history(0.0).build().unwrap();
    run(&mut app, 7);
    app.start_recording(Checks::Fields).unwrap();
    run(&mut app, 2);
    let mut again = monastery().replay(app.stop_recording().unwrap()).build().unwrap();
    again.finish_replay().unwrap();
    assert_eq!(again.time().frame_count(), 4);
}

#[test]
fn it_keeps_the_same_seconds_at_any_frame_rate_and_time_scale() {
    for (dt, scale, frames) in [(0.1, 1.0, 5), (0.02, 0.1, 25), (0.0, 1.0, 500)] {
        let mut app = App::builder().time_scale(scale).keep_history(0.5).build().unwrap();
        (0..frames + 9).for_each(|_| app.step(dt).unwrap());
        assert_eq!(app.world().history_len(), frames);
        assert!((app.world().history_seconds() - 0.5).abs() < 1e-4);
    }
}

#[test]
fn the_games_own_setting_is_saved_and_the_builders_is_the_new_builds() {
    let kept_after_load = |mut old: App| {
        let mut new = reloaded(&mut old, App::builder().keep_history(0.2));
        (0..9).for_each(|_| new.step(0.1).unwrap());
        new.world().history_len()
    };
    let old = || App::builder().keep_history(0.5);
    assert_eq!(kept_after_load(old().build().unwrap()), 2);
    assert_eq!(kept_after_load(old().setup(|it| it.keep_history(0.3)).build().unwrap()), 3);
}

#[test]
fn a_save_carries_as_many_seconds_as_it_is_asked_to() {
    for (seconds, frames) in [(0.0, 0), (0.3, 3), (9.0, 5)] {
        let game = || App::builder().keep_history(0.5).save_history(seconds);
        let mut app = game().build().unwrap();
        (0..9).for_each(|_| app.step(0.1).unwrap());
        assert_eq!(reloaded(&mut app, game()).world().history_len(), frames);
    }
}

#[test]
fn a_frame_takes_the_room_of_what_changed_in_it() {
    let size = |frames| {
        let crowd = |world: &mut World| (0..100).for_each(|_| _ = world.spawn("Idle"));
        let mut app = App::builder().keep_history(9.0).setup(crowd).build().unwrap();
        run(&mut app, frames);
        app.save_to_bytes().unwrap().len()
    };
    let (short, long) = (size(2), size(12));
    assert!(short > 2000 && (long - short) / 10 < 100, "{short} and {long}");
}

#[component(register = false)]
struct Relic;

#[test]
fn a_frame_that_this_build_cannot_read_fails_one_rewind_and_is_forgotten() {
    let game = || App::builder().keep_history(1.0);
    let mut old = game().register::<Relic>().build().unwrap();
    let relic = old.world_mut().spawn("Relic");
    old.world_mut().add(relic, Relic).unwrap();
    run(&mut old, 2);
    old.world_mut().destroy(relic);
    run(&mut old, 3);

    let mut new = reloaded(&mut old, game());
    let hash = new.state_hash().unwrap();
    let error = new.rewind(3).unwrap_err().to_string();
    assert!(
        error.starts_with("IGX-2804: frame 2 of the history") && error.contains("Relic"),
        "{error}"
    );
    assert_eq!((new.state_hash().unwrap(), new.rewind(9).unwrap()), (hash, 2));
}

#[test]
fn a_forged_history_is_refused_or_rewinds_or_fails_to() {
    let mut app = monastery().build().unwrap();
    run(&mut app, 4);
    let Data::Record(good) = bodies(&app.save_to_bytes().unwrap()).next().unwrap() else {
        unreachable!("a save is a record")
    };
    let (random, mut refused) = (ignifx::Random::new(1), 0);
    for _ in 0..200 {
        let (mut forged, mut leaves) = (good.clone(), Vec::new());
        nodes(&mut forged.iter_mut().find(|it| it.0 == "history").unwrap().1, &mut leaves);
        let at = random.range(0..leaves.len());
        match &mut *leaves[at] {
            Data::Bytes(delta) => {
                let at = random.range(0..delta.len());
                delta[at] = random.range(0..=255);
            }
            leaf => *leaf = Data::Int(random.range(0..9_i64).into()),
        }
        let file = sealed(1, &rmp_serde::to_vec(&Data::Record(forged)).unwrap());
        let outcome = app.load_from_bytes(&file, Default::default()).and_then(|_| app.rewind(4));
        if outcome.is_err() {
            assert_ne!(code(outcome), ignifx::Code::PANIC.number());
            refused += 1;
        }
    }
    assert!((20..180).contains(&refused), "{refused}");
}

#[script]
struct Drifter {
    pace: f32,
    trail: Vec<u32>,
    rung: Signal,
}

#[script]
impl Drifter {
    fn start(&mut self, cx: &mut Ctx) {
        self.connect(cx, &self.rung, |this, _, ()| this.pace += 1.0);
        self.start_coroutine(cx, Self::ring());
    }

    fn update(&mut self, cx: &mut Ctx, dt: f32) {
        cx.transform_mut().local_position.x += self.pace * dt;
    }

    coroutine!(
        fn ring(&mut self, cx: &mut Ctx) {
            loop {
                yield wait_seconds(13.0 * DT);
                self.rung.emit(cx, ());
            }
        }
    );
}

/// A save encodes once what frames have in common, and that must never hide a change.
#[test]
fn each_frame_comes_back_from_a_save_whatever_has_changed_in_it() {
    let game = || App::builder().strict().keep_history(9.0);
    // Small tables are compared, and large ones shared.
    for count in [3, 300] {
        let (mut app, random) = (game().build().unwrap(), ignifx::Random::new(count));
        let spawn = |world: &mut World| {
            let entity = world.spawn("Drifter");
            world.add(entity, Drifter::default()).map(|_| entity).unwrap()
        };
        let mut all = Vec::from_iter((0..count).map(|_| spawn(app.world_mut())));
        let mut hashes = Vec::new();
        for frame in 0..48_u32 {
            let (world, one) = (app.world_mut(), all[random.range(1..all.len())]);
            match frame % 12 {
                1 => world.get_mut::<Drifter>(one).unwrap().pace += 0.5,
                2 => world.get_mut::<Drifter>(one).unwrap().trail.push(frame),
                3 => world.set_name(one, format!("Drifter {frame}")).unwrap(),
                4 => _ = world.add_tag(one, format!("tag {frame}")),
                5 => _ = world.set_parent(one, Some(all[0])),
                6 => _ = world.set_active(one, false),
                7 => all.push(spawn(world)),
                9 => world.destroy(all.pop().unwrap()),
                10 if frame == 22 => app = reloaded(&mut app, game()),
                _ => {}
            }
            run(&mut app, 1);
            hashes.push(app.state_hash().unwrap());
        }
        let mut loaded = reloaded(&mut app, game());
        for (frame, &hash) in hashes.iter().enumerate().rev().skip(1) {
            loaded.rewind(1).unwrap();
            assert_eq!(loaded.state_hash().unwrap(), hash, "frame {frame} with {count}");
        }
    }
}

#[resource]
struct Terrain {
    tiles: ignifx::capture::Bytes,
}

#[test]
fn a_large_resource_that_seldom_changes_rewinds_after_a_load() {
    let game = || App::builder().keep_history(9.0);
    let (mut app, random) = (game().build().unwrap(), ignifx::Random::new(7));
    let motif = Vec::from_iter((0..20_000).map(|_| random.range(0..4_u8)));
    let mut hashes = Vec::new();
    for frame in 0..24 {
        let pieces = (0..if frame % 4 == 0 { 3_000 } else { 900 }).flat_map(|_| {
            let start = random.range(0..200);
            &motif[start..start + random.range(3..40)]
        });
        if frame % 4 < 2 {
            app.world_mut().resource_mut::<Terrain>().tiles.0 = pieces.copied().collect();
        }
        run(&mut app, 1);
        hashes.push(app.state_hash().unwrap());
    }
    let mut loaded = reloaded(&mut app, game());
    for hash in hashes.into_iter().rev().skip(1) {
        loaded.rewind(1).unwrap();
        assert_eq!(loaded.state_hash().unwrap(), hash);
    }
}

/// The runs of the delta leave too few bytes for another, where two places fit what follows.
#[test]
fn a_frame_that_repeats_all_of_the_next_is_saved() {
    let game = || App::builder().keep_history(9.0);
    let frames: [&[u8]; 2] =
        [include_bytes!("deltas/long.bin"), include_bytes!("deltas/short.bin")];
    let mut app = game().build().unwrap();
    for tiles in frames {
        app.world_mut().resource_mut::<Terrain>().tiles.0 = tiles.to_vec();
        run(&mut app, 1);
    }
    let mut loaded = reloaded(&mut app, game());
    loaded.rewind(1).unwrap();
    assert_eq!(loaded.world().resource::<Terrain>().tiles.0, frames[0]);
}
