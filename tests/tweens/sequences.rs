use ignifx::Code;
use ignifx::prelude::*;

use crate::stage::*;

#[test]
fn a_step_gets_the_time_that_the_one_before_left_unused() {
    let mut stage = Stage::new();
    let first = slide(3.0, 0.1875).on_complete(stage.note("first"));
    let tween = stage.start(first.then(slide(11.0, 0.25).on_complete(stage.note("second"))));
    let (completed, log) = (tween.completed(stage.world()), stage.log.clone());
    stage.world().connect(completed, move |_, _| log.push("all"));
    assert_eq!(stage.track(3), [2.0, 5.0, 9.0]);
    assert_eq!(stage.log.take(), ["first"]);
    assert_eq!(stage.track(1), [11.0]);
    assert_eq!(stage.log.take(), ["second", "all"]);
}

#[test]
fn steps_may_move_different_fields_of_different_entities() {
    let mut stage = Stage::new();
    let other = stage.world().spawn("Other");
    stage.start(tween!(Transform.local_scale => Vec3::ZERO, 0.25).on(other).then(slide(2.0, 0.25)));
    assert_eq!(stage.track(4), [0.0, 0.0, 1.0, 2.0]);
    assert_eq!(stage.world().transform(other).unwrap().local_scale, Vec3::ZERO);
}

#[test]
fn completing_a_sequence_completes_every_step_left_however_many() {
    let mut stage = Stage::new();
    let rise = tween!(Transform.local_position.y => 5.0, 1.0).on_complete(stage.note("risen"));
    let steps = (0..20_000).map(|_| slide(7.0, 1.0));
    let tween = stage.start(steps.fold(rise.then(slide(1.0, 1.0)), |all, step| all.then(step)));
    stage.track(1);
    tween.complete(stage.world());
    assert_eq!(stage.transform().local_position, Vec3::new(7.0, 5.0, 0.0));
    assert_eq!((stage.log.take(), stage.world().tween_count()), (vec!["risen".to_owned()], 0));
}

#[test]
fn a_step_can_stop_its_own_sequence() {
    let mut stage = Stage::new();
    let first = slide(1.0, 0.1).on_complete(|world| _ = world.stop_all_tweens());
    stage.start(first.then(slide(9.0, 0.1)));
    assert_eq!(stage.track(3), [1.0; 3]);
}

#[test]
fn a_sequence_is_checked_whole_before_it_starts() {
    let mut stage = Stage::new();
    let entity = stage.entity;
    for bad in
        [slide(1.0, 1.0).then(slide(1.0, 0.0)), slide(1.0, 1.0).forever().then(slide(1.0, 1.0))]
    {
        assert_eq!(stage.world().tween(bad.on(entity)).unwrap_err().code(), Code::BAD_TWEEN_OPTION);
    }
    assert_eq!(stage.track(1), [0.0]);
}

#[test]
fn a_scaled_step_does_not_start_on_time_that_passed_in_a_pause() {
    let mut stage = Stage::new();
    stage.app.pause();
    stage.start(slide(1.0, 0.1).update_when_paused().then(slide(9.0, 0.25)));
    assert_eq!(stage.track(2), [1.0, 1.0]);
    stage.app.resume();
    assert_eq!(stage.track(1), [5.0]);
}
