//! Completion, the handle's methods, and stopping in bulk.

use ignifx::prelude::*;

use crate::stage::*;

#[component]
struct Lamp {
    glow: f32,
}

/// Logs "callback" and "signal", each with X and whether the tween is done.
fn watched(stage: &mut Stage, tween: Tween<f32>) -> TweenHandle {
    let (entity, log) = (stage.entity, stage.log.clone());
    let note = move |world: &World, who: &str| {
        let x = world.world_position(entity).unwrap().x;
        log.push(format!("{who} {x} {}", world.tween_count()));
    };
    let from_callback = note.clone();
    let handle = stage.start(tween.on_complete(move |world| from_callback(world, "callback")));
    let completed = handle.completed(stage.world());
    stage.world().connect(completed, move |world, finished| {
        assert!(finished.is_done(world) && *finished == handle);
        note(world, "signal");
    });
    handle
}

#[test]
fn finishing_writes_the_last_value_then_calls_back_then_signals_once() {
    let mut stage = Stage::new();
    watched(&mut stage, slide(0.3, 0.2));
    stage.track(5);
    assert_eq!(stage.log.take(), ["callback 0.3 0", "signal 0.3 0"]);
}

#[test]
fn pause_holds_a_tween_and_resume_carries_on() {
    let mut stage = Stage::new();
    let tween = stage.start(slide(4.0, 0.5));
    let states =
        |world: &World| [tween.is_playing(world), tween.is_paused(world), tween.is_done(world)];
    stage.track(1);
    tween.pause(stage.world());
    assert_eq!(states(stage.world()), [false, true, false]);
    assert_eq!(stage.track(2), [1.0, 1.0]);
    tween.resume(stage.world());
    assert_eq!(states(stage.world()), [true, false, false]);
    assert_eq!(stage.track(3), [2.0, 3.0, 4.0]);
    tween.pause(stage.world());
    assert_eq!(states(stage.world()), [false, false, true]);
}

#[test]
fn stop_leaves_the_value_and_never_completes() {
    let mut stage = Stage::new();
    let tween = watched(&mut stage, slide(4.0, 0.5));
    stage.track(1);
    tween.stop(stage.world());
    tween.complete(stage.world());
    assert_eq!(stage.track(4), [1.0; 4]);
    assert!(tween.is_done(stage.world()) && stage.log.take().is_empty());
}

#[test]
fn complete_writes_the_last_value_at_once_and_only_once() {
    for (loops, last) in [(Some(0), 4.0), (Some(1), 1.0), (Some(2), 4.0), (None, 4.0)] {
        let mut stage = Stage::new();
        stage.transform().local_position.x = 1.0;
        let endless = slide(4.0, 0.5).delay(9.0).yoyo().forever();
        let tween = watched(&mut stage, loops.into_iter().fold(endless, Tween::loops));
        tween.pause(stage.world());
        tween.complete(stage.world());
        assert_eq!(stage.log.take(), [format!("callback {last} 0"), format!("signal {last} 0")]);
        tween.complete(stage.world());
        assert_eq!(stage.track(1), [last]);
        assert!(stage.log.take().is_empty());
    }
}

#[test]
fn a_script_that_completes_a_tween_of_its_own_field_sees_it_in_late_update() {
    #[script]
    struct Fader {
        alpha: f32,
        seen: f32,
    }

    #[script]
    impl Fader {
        fn start(&mut self, cx: &mut Ctx) -> Result {
            cx.tween(tween!(Self.alpha => 1.0, 60.0))?.complete(cx);
            Ok(())
        }

        fn late_update(&mut self) {
            self.seen = self.alpha;
        }
    }

    let mut stage = Stage::new();
    let entity = stage.entity;
    stage.world().add(entity, Fader::default()).unwrap();
    stage.step(FRAME);
    assert_eq!(stage.world().single::<Fader>().unwrap().seen, 1.0);
}

#[test]
fn stopping_all_and_ending_the_app_complete_nothing() {
    let mut stage = Stage::new();
    watched(&mut stage, slide(4.0, 0.5));
    watched(&mut stage, slide(4.0, 0.5)).pause(stage.world());
    assert_eq!(stage.world().stop_all_tweens(), 2);
    assert_eq!((stage.world().tween_count(), stage.track(5)), (0, vec![0.0; 5]));
    watched(&mut stage, slide(4.0, 0.5));
    stage.app.shut_down().unwrap();
    assert!(stage.log.take().is_empty());
}

#[test]
fn the_tweens_of_one_target_stop_and_are_counted() {
    let mut stage = Stage::new();
    let (door, other) = (stage.entity, stage.world().spawn("Other"));
    let lamp = stage.world().add(door, Lamp::default()).unwrap();
    stage.start(slide(4.0, 0.5));
    stage.start(tween!(Lamp.glow => 1.0, 1.0));
    stage.start(slide(4.0, 0.5).on(other).then(slide(1.0, 1.0)));
    let kept = stage.start(slide(4.0, 0.5).on(other));
    assert_eq!(stage.world().stop_tweens_of(lamp), 1);
    assert_eq!(stage.world().stop_tweens_of(door), 2);
    assert_eq!(stage.world().stop_tweens_of(door), 0);
    assert_eq!(stage.world().tween_count(), 1);
    assert!(kept.is_playing(stage.world()));
}

#[test]
fn a_tween_started_on_completion_first_advances_next_frame() {
    let mut stage = Stage::new();
    let entity = stage.entity;
    stage.start(
        slide(2.0, 0.1)
            .on_complete(move |world| world.tween(slide(4.0, 0.25).on(entity)).map(drop)),
    );
    assert_eq!(stage.track(3), [2.0, 3.0, 4.0]);
}

#[test]
fn a_callback_may_stop_or_complete_later_tweens_and_may_fail() {
    let mut stage = Stage::new();
    let rise = stage.start(tween!(Transform.local_position.y => 8.0, 1.0));
    stage.start(slide(1.0, 0.1).on_complete(move |world| {
        rise.complete(world);
        world.stop_all_tweens();
        Err("too late")
    }));
    stage.start(tween!(Transform.local_position.z => 8.0, 1.0));
    stage.track(2);
    assert_eq!(stage.transform().local_position, Vec3::new(1.0, 8.0, 0.0));
    assert_eq!(stage.log.take(), ["IGX-2000: a tween's `on_complete` failed: too late"]);
}

#[test]
fn handles_stay_right_while_others_come_and_go() {
    let mut stage = Stage::new();
    let handles: Vec<_> =
        (1..=40u8).map(|n| stage.start(slide(1.0, f32::from(n % 8 + 1) * FRAME))).collect();
    for frame in 1..=8u8 {
        stage.step(FRAME);
        for (n, handle) in (1..).zip(&handles) {
            let expected = f32::min(f32::from(frame) / f32::from(n % 8u8 + 1), 1.0);
            assert_eq!(handle.progress(stage.world()), expected);
        }
    }
    assert!(TweenHandle::default().is_done(stage.world()));
}
