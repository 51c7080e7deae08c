use ignifx::Code;
use ignifx::prelude::*;
use proptest::prelude::*;

use crate::stage::*;

#[test]
fn by_default_a_tween_is_linear_starts_at_once_and_runs_once() {
    let mut stage = Stage::new();
    let tween = stage.start(slide(4.0, 0.5));
    assert_eq!(stage.x(), 0.0);
    assert_eq!(stage.track(6), [1.0, 2.0, 3.0, 4.0, 4.0, 4.0]);
    assert!(tween.is_done(stage.world()));
}

#[test]
fn a_bad_option_is_refused_and_named() {
    let mut stage = Stage::new();
    let entity = stage.entity;
    for (tween, named) in [
        (slide(1.0, 0.0), "duration"),
        (slide(1.0, -1.0), "duration"),
        (slide(1.0, f32::NAN), "duration"),
        (slide(1.0, f32::INFINITY), "duration"),
        (slide(1.0, 1.0).delay(-0.1), "delay"),
        (slide(1.0, 1.0).delay(f32::INFINITY), "delay"),
        (slide(f32::NAN, 1.0), "destination"),
        (slide(1.0, 1.0).starting_at(f32::INFINITY), "start"),
    ] {
        let error = stage.world().tween(tween.on(entity)).unwrap_err();
        assert_eq!(error.code(), Code::BAD_TWEEN_OPTION);
        assert!(error.message().contains(named), "{error}");
    }
    assert_eq!(stage.world().tween_count(), 0);
}

#[test]
fn tweens_advance_in_post_update_before_its_systems_and_late_update() {
    #[script]
    struct Watcher {
        seen: Vec<f32>,
    }

    #[script]
    impl Watcher {
        fn update(&mut self, cx: &mut Ctx) {
            self.seen.push(cx.position().x);
        }

        fn late_update(&mut self, cx: &mut Ctx) {
            self.seen.push(cx.position().x);
        }
    }

    fn look(world: &mut World, _: f32) -> Result {
        let x = world.world_position(world.find_by_name("Door"))?.x;
        world.single_mut::<Watcher>()?.seen.push(x);
        Ok(())
    }

    let mut stage = Stage::with(|app| {
        app.system(Phase::PostUpdate.order(-101), look).system(Phase::PostUpdate.order(-99), look)
    });
    let entity = stage.entity;
    stage.world().add(entity, Watcher::default()).unwrap();
    stage.start(slide(4.0, 0.5));
    stage.step(FRAME);
    assert_eq!(stage.world().single::<Watcher>().unwrap().seen, [0.0, 0.0, 1.0, 1.0]);
}

#[test]
fn an_ordinary_tween_follows_the_time_scale_and_halts_in_a_pause() {
    let mut stage = Stage::with(|app| app.time_scale(0.5));
    stage.start(slide(4.0, 0.5));
    assert_eq!(stage.track(2), [0.5, 1.0]);
    stage.app.pause();
    stage.transform().local_position.x = 9.0;
    assert_eq!(stage.track(2), [9.0, 9.0]);
    stage.app.resume();
    assert_eq!(stage.track(1), [1.5]);
}

#[test]
fn a_tween_that_updates_when_paused_always_uses_unscaled_time() {
    let mut stage = Stage::with(|app| app.time_scale(0.5));
    stage.start(slide(4.0, 0.5).update_when_paused());
    assert_eq!(stage.track(1), [1.0]);
    stage.app.pause();
    assert_eq!(stage.track(3), [2.0, 3.0, 4.0]);
}

#[test]
fn the_start_is_read_when_the_delay_ends_and_only_time_beyond_it_counts() {
    let mut stage = Stage::new();
    stage.start(slide(12.0, 1.0).delay(0.5625));
    stage.track(2);
    stage.transform().local_position.x = 4.0;
    assert_eq!(stage.track(4), [4.0, 4.0, 4.5, 5.5]);
}

#[test]
fn a_delayed_tween_carries_on_from_the_one_before() {
    let mut stage = Stage::new();
    stage.start(slide(2.0, 0.25));
    stage.start(slide(10.0, 0.25).delay(0.25));
    assert_eq!(stage.track(4), [1.0, 2.0, 6.0, 10.0]);
}

#[test]
fn a_start_can_be_given() {
    let mut stage = Stage::new();
    stage.start(slide(0.0, 0.25).starting_at(8.0));
    assert_eq!(stage.track(2), [4.0, 0.0]);
}

#[test]
fn loops_are_extra_cycles_from_the_same_start() {
    let mut stage = Stage::new();
    let tween = stage.start(slide(2.0, 0.25).loops(2));
    assert_eq!(stage.track(5), [1.0, 0.0, 1.0, 0.0, 1.0]);
    assert!(tween.is_playing(stage.world()));
    assert_eq!(stage.track(2), [2.0, 2.0]);
    assert!(tween.is_done(stage.world()));
}

#[test]
fn an_endless_tween_goes_on_however_many_loops_a_frame_spans() {
    let mut stage = Stage::new();
    let tween = stage.start(slide(2.0, 0.25).forever());
    let tiny = stage.start(tween!(Transform.local_position.y => 1.0, 1e-30).forever());
    for _ in 0..10 {
        stage.step(100.0);
    }
    assert_eq!(stage.track(1), [1.0]);
    assert!(tween.is_playing(stage.world()) && tiny.is_playing(stage.world()));
    assert!((0.0..=1.0).contains(&stage.transform().local_position.y));
}

#[test]
fn yoyo_runs_every_second_cycle_backwards() {
    let mut stage = Stage::new();
    let tween = stage.start(slide(4.0, 0.5).loops(1).yoyo());
    assert_eq!(stage.track(5), [1.0, 2.0, 3.0, 4.0, 3.0]);
    assert_eq!(tween.progress(stage.world()), 0.75);
    assert_eq!(stage.track(4), [2.0, 1.0, 0.0, 0.0]);
    stage.start(slide(2.0, 0.25).loops(2).yoyo());
    assert_eq!(stage.track(7), [1.0, 2.0, 1.0, 0.0, 1.0, 2.0, 2.0]);
}

#[test]
fn of_two_tweens_on_one_field_the_later_wins() {
    let mut stage = Stage::new();
    stage.start(slide(100.0, 1.0).starting_at(0.0));
    stage.start(tween!(Transform.local_position => Vec3::splat(8.0), 1.0).starting_at(Vec3::ZERO));
    stage.start(tween!(Transform.local_position.y => -8.0, 1.0).starting_at(0.0));
    stage.track(2);
    assert_eq!(stage.transform().local_position, Vec3::new(2.0, -2.0, 2.0));
}

proptest! {
    #![proptest_config(ignifx_tests::seeded(64))]

    #[test]
    fn a_tween_ends_exactly_on_the_frame_that_reaches_its_total(
        rate in prop::sample::select(&[10.0f32, 30.0, 50.0, 60.0, 144.0][..]),
        frames in 1..60u16, delay in 0..30u16, loops in 0..5u16, to in -9.0..9.0f32,
    ) {
        let mut stage = Stage::new();
        stage.transform().local_position.x = 0.1;
        let tween = slide(to, f32::from(frames) / rate).delay(f32::from(delay) / rate);
        let tween = stage.start(tween.loops(loops.into()).ease(Ease::ElasticOut));
        for _ in 0..delay + frames * (loops + 1) {
            prop_assert!(tween.is_playing(stage.world()));
            stage.step(1.0 / rate);
        }
        prop_assert!(tween.is_done(stage.world()));
        prop_assert_eq!(stage.x(), to);
    }

    #[test]
    fn how_time_is_cut_into_frames_does_not_matter(cuts in prop::collection::vec(1..40u8, 1..12)) {
        let x_after = |deltas: &[f32]| {
            let mut stage = Stage::new();
            let there_and_back = slide(4.0, 0.25).delay(0.125).loops(3).yoyo();
            stage.start(there_and_back.then(slide(-8.0, 1.0).delay(0.25)).then(slide(1.0, 2.0)));
            deltas.iter().for_each(|&dt| stage.step(dt));
            stage.x()
        };
        let deltas: Vec<f32> = cuts.iter().map(|&cut| f32::from(cut) / 64.0).collect();
        prop_assert_eq!(x_after(&deltas), x_after(&[deltas.iter().sum()]));
    }
}
