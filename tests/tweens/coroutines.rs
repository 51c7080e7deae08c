use ignifx::prelude::*;
use ignifx_tests::Log;

use crate::stage::*;

#[script]
struct Lift {
    log: Log,
    #[init(2.0)]
    top: f32,
    glow: f32,
}

#[script]
impl Lift {
    coroutine!(
        fn ride(&mut self, cx: &mut Ctx) {
            yield tween!(Transform.local_position.x => self.top, 0.25);
            self.log.push(cx.time().frame_count());
            yield slide(0.0, 0.25).then(tween!(Self.glow => 1.0, 0.25));
            self.log.push(self.glow);
        }
    );

    coroutine!(
        fn watch(&mut self, tween: TweenHandle) {
            yield tween;
            self.log.push("done");
        }
    );
}

fn stage_with_lift() -> (Stage, ComponentRef<Lift>) {
    let mut stage = Stage::new();
    let (entity, log) = (stage.entity, stage.log.clone());
    let lift = stage.world().add(entity, Lift { log, ..Default::default() }).unwrap();
    stage.step(0.0);
    (stage, lift)
}

#[test]
fn yielded_tweens_follow_one_another_with_no_frame_lost() {
    let (mut stage, lift) = stage_with_lift();
    lift.ask(stage.world(), |lift, cx| lift.start_coroutine(cx, Lift::ride())).unwrap();
    assert_eq!(stage.track(7), [1.0, 2.0, 1.0, 0.0, 0.0, 0.0, 0.0]);
    assert_eq!(stage.log.take(), ["4", "1"]);
}

#[test]
fn a_yielded_tween_stops_with_its_wait_but_a_yielded_handle_runs_on() {
    let (mut stage, lift) = stage_with_lift();
    let rise = stage.start(tween!(Transform.local_position.y => 8.0, 1.0));
    let race = coroutine!(move |_cx| {
        yield first_of((slide(8.0, 1.0), rise, wait_seconds(0.25)));
    });
    lift.ask(stage.world(), |lift, cx| lift.start_coroutine(cx, race)).unwrap();
    stage.track(4);
    assert_eq!(stage.transform().local_position, Vec3::new(1.0, 4.0, 0.0));
}

#[test]
fn a_waiter_sleeps_until_its_tween_is_done_in_any_way() {
    let ends: [fn(&mut World, TweenHandle, Entity); 5] = [
        |world, tween, _| tween.stop(world),
        |world, tween, _| tween.complete(world),
        |world, _, _| _ = world.stop_all_tweens(),
        |world, _, target| _ = world.stop_tweens_of(target),
        |world, _, target| world.destroy(target),
    ];
    for end in ends {
        let (mut stage, lift) = stage_with_lift();
        let target = stage.world().spawn("Target");
        let tween = stage.start(slide(1.0, 60.0).on(target));
        lift.ask(stage.world(), |lift, cx| lift.start_coroutine(cx, Lift::watch(tween))).unwrap();
        stage.track(3);
        assert!(stage.log.take().is_empty());
        end(stage.world(), tween, target);
        stage.track(2);
        assert_eq!(stage.log.take(), ["done"]);
    }
}

#[test]
fn yielding_a_bad_tween_fails_the_coroutine() {
    let (mut stage, lift) = stage_with_lift();
    let bad = coroutine!(|_cx| {
        yield slide(1.0, 0.0);
    });
    let handle = lift.ask(stage.world(), |lift, cx| lift.start_coroutine(cx, bad)).unwrap();
    assert!(handle.is_done(stage.world()));
    assert!(stage.log.take()[0].starts_with("IGX-0109"));
}
