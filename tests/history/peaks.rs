//! After many entities have come and gone, the game is as small as if they had not.

use std::collections::HashSet;

use allocation_counter::measure;
use ignifx::prelude::*;
use ignifx_tests::run;

use crate::{hashes, loaded, rewinds_exactly};

const CROWD: usize = 1_500;

#[script]
struct Extra {
    laps: u32,
    follows: u32,
    bell: Signal,
}

#[script]
impl Extra {
    fn start(&mut self, cx: &mut Ctx) -> Result {
        self.start_coroutine(cx, Self::follow());
        self.start_coroutine(cx, Self::listen());
        cx.tween(tween!(Transform.local_position.y => 1.0, 1.0).forever()).map(drop)
    }

    coroutine!(
        fn lap(&mut self) {
            yield wait_seconds(0.1);
            yield;
            self.laps += 1;
        }
    );

    coroutine!(
        fn follow(&mut self, cx: &mut Ctx) {
            loop {
                let lap = self.start_coroutine(cx, Self::lap());
                yield lap;
                yield wait_seconds(0.03);
                self.follows += 1;
            }
        }
    );

    coroutine!(
        fn listen(&mut self) {
            yield self.bell.next();
            self.laps += 100;
        }
    );
}

fn populate(world: &mut World, count: usize) -> Vec<Entity> {
    Vec::from_iter((0..count).map(|_| {
        let entity = world.spawn("Extra");
        world.add(entity, Extra::default()).unwrap();
        world.add_tag(entity, "extra").unwrap();
        world.uid(entity);
        entity
    }))
}

/// Ten entities, after a crowd of which the last `survivors` stay.
fn after_peak(crowd: usize, survivors: usize) -> (App, Vec<Entity>) {
    let mut app = App::builder().strict().build().unwrap();
    populate(app.world_mut(), 10);
    let mut gone = populate(app.world_mut(), crowd);
    run(&mut app, 3);
    gone.truncate(crowd - survivors);
    gone.iter().for_each(|&it| app.world_mut().destroy(it));
    run(&mut app, 1);
    (app, gone)
}

fn sizes(app: &mut App) -> [i64; 2] {
    let mut snapshot = None;
    let held = measure(|| snapshot = app.snapshot().ok()).bytes_current;
    [held, app.save_to_bytes().unwrap().len() as i64]
}

#[track_caller]
fn assert_near(size: i64, small: i64) {
    assert!(size < small + small / 4, "{size} bytes, against {small}");
}

#[test]
fn snapshots_and_saves_shrink() {
    let [after, never] = [CROWD, 0].map(|crowd| sizes(&mut after_peak(crowd, 0).0));
    after.into_iter().zip(never).for_each(|(after, never)| assert_near(after, never));
}

#[test]
fn a_survivor_leaves_saves_small_and_the_rest_shrinks_when_it_goes() {
    let (mut app, never) = (after_peak(CROWD, 1).0, sizes(&mut after_peak(1, 1).0));
    assert_near(sizes(&mut app)[1], never[1]);
    let survivor = app.world().entities().max_by_key(|it| it.index()).unwrap();
    assert!(populate(app.world_mut(), 1)[0].index() < 20);
    app.world_mut().destroy(survivor);
    run(&mut app, 1);
    assert_near(sizes(&mut app)[0], never[0]);
}

#[test]
fn old_handles_stay_stale_and_new_ones_are_the_same_after_a_load() {
    for survivors in [0, 2] {
        let (mut app, gone) = after_peak(CROWD, survivors);
        let mut other = loaded(App::builder().strict(), &app.save_to_bytes().unwrap());
        let [new, same] = [&mut app, &mut other].map(|it| populate(it.world_mut(), CROWD + 10));
        assert_eq!(new, same);
        assert_eq!(HashSet::<_>::from_iter(new.iter().chain(&gone)).len(), new.len() + gone.len());
        assert!(!gone.iter().any(|&it| app.world().is_alive(it) || other.world().is_alive(it)));
        assert_eq!(hashes(&mut app, 1), hashes(&mut other, 1));
    }
}

#[test]
fn coroutines_go_on_as_if_there_had_been_no_peak() {
    let [after, never] = [CROWD, 2].map(|crowd| {
        let mut app = after_peak(crowd, 2).0;
        Vec::from_iter((0..40).map(|frame| {
            let world = app.world_mut();
            if frame == 20 {
                let bells = Vec::from_iter(world.query::<Extra>().map(|it| it.1.bell.clone()));
                bells.iter().for_each(|bell| bell.emit(world, ()));
            }
            run(&mut app, 1);
            Vec::from_iter(app.world().query::<Extra>().map(|it| (it.1.laps, it.1.follows)))
        }))
    });
    assert_eq!(after, never);
    assert!(after[39].iter().all(|&(laps, follows)| laps > 102 && follows > 2));
}

#[test]
fn a_game_rewinds_exactly_through_a_peak() {
    fn come_and_go(world: &mut World, _: f32) {
        match world.time().frame_count() {
            2 => populate(world, 600)
                .into_iter()
                .rev()
                .skip(1)
                .for_each(|it| world.destroy_in(it, 0.03)),
            _ => _ = populate(world, 1),
        }
    }

    let game = App::builder().strict().keep_history(1.0).system(Phase::PostUpdate, come_and_go);
    rewinds_exactly(&mut game.build().unwrap(), 9, 2);
}

#[test]
fn leaving_play_mode_gives_back_handles_whose_slots_were_cut_off() {
    let mut app = App::builder().strict().mode(Mode::Edit).build().unwrap();
    let authored = populate(app.world_mut(), 600);
    authored[..300].iter().for_each(|&it| app.world_mut().destroy(it));
    app.world_mut().set_mode(Mode::Play);
    run(&mut app, 2);
    authored.iter().for_each(|&it| app.world_mut().destroy(it));
    run(&mut app, 2);
    let snapshot = app.snapshot().unwrap();
    app.restore(&snapshot).unwrap();
    app.world_mut().set_mode(Mode::Edit);
    run(&mut app, 1);
    assert_eq!(Vec::from_iter(app.world().entities()), authored[300..]);
    assert!(authored[300..].iter().all(|&it| app.world().get::<Extra>(it).is_some()));
}
