//! The `Err` of a member of `first_of` or `all_of` is reported, unless the coroutine looks at it.

use ignifx::coroutine::{Progress, Startable, Wait, WaitCtx, WaitSeconds};
use ignifx::prelude::*;
use ignifx::{Code, Error};
use ignifx_tests::DT;

use crate::stage::{Actor, NOTHING, Stage};

coroutine!(
    fn fall(code: u16) -> Result<u32> {
        yield;
        Err(Error::new(Code::new(code), "the bridge fell"))
    }
);

fn never() -> WaitSeconds {
    wait_seconds(60.0)
}

/// The codes of all that is reported in the life of `coroutine`, which must end.
#[track_caller]
fn reported(coroutine: impl Startable<Actor>) -> Vec<u16> {
    let mut stage = Stage::new();
    let handle = stage.start(coroutine);
    let lines = stage.run(8);
    assert!(handle.is_done(&stage));
    lines.iter().map(|line| line[4..8].parse().unwrap()).collect()
}

macro_rules! reports {
    ($codes:expr, $($body:tt)*) => {
        let expected: &[u16] = &$codes;
        assert_eq!(reported(coroutine!(|| -> () { $($body)* })), expected);
    };
}

#[test]
fn the_report_names_the_member_and_its_script_and_the_caller_goes_on() {
    let mut stage = Stage::new();
    stage.start(coroutine!(|this: &mut Actor, cx| {
        if let Winner::Second(()) = yield first_of((fall(9001), never())) {
            this.say(cx, "timeout");
        }
        this.say(cx, "on");
    }));
    let report = "IGX-9001: Actor::fall on \"Hero\" failed: the bridge fell";
    assert_eq!(stage.run(3), [report, "on@1"]);
}

#[test]
fn an_error_that_no_pattern_reaches_is_reported() {
    reports!([9001], let _ = yield first_of((fall(9001), never())););
    reports!([9001], _ = yield first_of((never(), fall(9001))););
    reports!(
        [9001],
        match yield first_of((fall(9001), never())) {
            Winner::First(_unused) => yield,
            Winner::Second(()) => panic!(),
        }
    );
    reports!([9001], let Winner::Second(()) = (yield first_of((fall(9001), never()))) else { return };);
    reports!([9001], let (index, _) = yield first_of([fall(9001)]); assert_eq!(index, 0););
    reports!([9001], let index = (yield first_of(vec![fall(9001)])).0; assert_eq!(index, 0););
    reports!([9001, 9002], let _all = yield all_of([fall(9001), fall(9002)]););
    reports!([9002], let (a, _) = yield all_of((fall(9001), fall(9002))); assert!(a.is_err()););
    reports!([9001], let race = first_of((fall(9001), never())); yield race;);
}

#[test]
fn variables_and_nested_groups_are_followed() {
    reports!([9001],
        let winner = yield first_of((fall(9001), never()));
        yield;
        assert!(!matches!(winner, Winner::Second(())));
        let winner = yield first_of((fall(9002), never()));
        assert!(matches!(winner, Winner::First(Err(_))));
    );
    reports!(
        [9002],
        match yield first_of((never(), all_of((fall(9001), first_of((fall(9002), never())))))) {
            Winner::First(()) => panic!(),
            Winner::Second((first, inner)) => {
                assert!(first.is_err());
                if let Winner::Second(()) = inner {
                    panic!();
                }
            }
        }
    );
}

#[test]
fn a_value_is_followed_through_assignments_and_branches() {
    reports!([9001],
        let winner;
        winner = yield first_of((fall(9001), never()));
        if let Winner::Second(()) = winner { panic!() }
    );
    reports!([9001],
        let winner = if DT > 0.0 { yield first_of((fall(9001), never())) } else { return };
        if let Winner::Second(()) = winner { panic!() }
    );
    reports!([9001], let mut winner = Winner::Second(());
        while let Winner::Second(()) = winner {
            winner = match DT > 0.0 {
                true => 'race: { break 'race yield first_of((fall(9001), never())) }
                false => return,
            };
        }
    );
    // What is looked at earlier in a loop counts too.
    reports!([], let mut winner = Winner::Second(());
        while !matches!(winner, Winner::First(Err(_))) {
            winner = if DT > 0.0 { yield first_of((fall(9001), never())) } else { return };
        }
    );
    // A yield that only decides the branch is not the variable's value.
    reports!([], let _unused = if (yield all_of([fall(9001)]))[0].is_err() { 1 } else { panic!() };);
}

#[test]
fn ok_looks_at_the_error_only_if_no_other_member_ends_up_with_it() {
    macro_rules! arms {
        ($codes:expr, $($pattern:pat $(if $guard:expr)?),*) => {
            reports!($codes, match yield first_of((fall(9001), never())) {
                $($pattern $(if $guard)? => {})*
            });
        };
    }
    arms!([9001], Winner::First(Ok(_)), _);
    arms!([9001], Winner::First(Ok(_)), Winner::Second(()) if DT > 1.0, _);
    arms!([], Winner::First(Ok(_)), Winner::Second(()), _);
    arms!([], Winner::First(Ok(_)), Winner::First(_), _);
    arms!([], Winner::First(Ok(_)), Winner::First(Err(_)), _);
    reports!(
        [9001],
        if let Winner::First(Ok(_)) = yield first_of((fall(9001), never())) {
            panic!()
        }
    );
    reports!(
        [9001],
        match yield first_of((fall(9001), never(), never())) {
            Winner::First(Ok(_)) | Winner::Second(()) => panic!(),
            _ => {}
        }
    );
}

#[test]
fn an_error_that_the_caller_handles_is_not_reported() {
    reports!([], if let Winner::First(Err(_)) = yield first_of((fall(9001), never())) {});
    reports!([], let (Ok(_), ()) = (yield all_of((fall(9001), wait_next_frame()))) else { return };);
    reports!([], let winner = yield first_of((fall(9001), never())); assert!(format!("{winner:?}").contains("fell")););
    reports!([], let all = yield all_of(vec![fall(9001)]); assert!(all[0].is_err()););
    reports!([], let pair = yield first_of([fall(9001)]); assert!(pair.1.is_err()););
    let passes_it_on = coroutine!(|| {
        if let Winner::First(result) = yield first_of((fall(9001), never())) {
            result?;
        }
        Ok(())
    });
    assert_eq!(reported(passes_it_on), [9001]);
}

#[test]
fn a_member_that_fails_in_a_tie_is_reported_and_the_earlier_one_still_wins() {
    reports!(
        [9001],
        match yield first_of((wait_next_frame(), fall(9001))) {
            Winner::First(()) => {}
            Winner::Second(result) => panic!("{result:?}"),
        }
    );
    reports!([9002, 9003], let (index, result) = yield first_of([9001, 9002, 9003].map(fall));
        assert!(index == 0 && result.is_err());
    );
    reports!([9001], let (late, resolver) = promise::<u8>();
        resolver.settle(Err(Error::new(Code::new(9001), "no route")));
        let _ = yield first_of((wait_next_frame(), late));
    );
}

coroutine!(
    fn buy(this: &mut Actor, _cx: &mut Ctx) -> Result {
        yield;
        this.hp -= 10;
        Ok(())
    }
);

/// What is left of 100 when `buy` loses to `winner` in frame 1. `$this.hit` has been emitted.
macro_rules! left_after {
    (|$this:ident, $cx:ident| $winner:expr) => {{
        let mut stage = Stage::new();
        let race = stage.start(coroutine!(move |$this: &mut Actor, $cx| {
            let winner = yield first_of(($winner, buy()));
            assert!(matches!(winner, Winner::First(_)));
        }));
        stage.script().hit.clone().emit(&mut stage, 1);
        assert_eq!(stage.run(1), NOTHING);
        assert!(race.is_done(&stage));
        stage.script().hp
    }};
}

#[test]
fn what_came_true_before_the_resume_point_wins_outright() {
    coroutine!(
        fn hear(signal: Signal<i32>) {
            yield signal.next();
        }
    );
    let settled = || {
        let (promise, resolver) = promise();
        resolver.resolve(());
        promise
    };
    assert_eq!(left_after!(|this, _cx| this.hit.next()), 100);
    assert_eq!(left_after!(|this, _cx| hear(this.hit.clone())), 100);
    assert_eq!(left_after!(|this, _cx| all_of([this.hit.next()])), 100);
    assert_eq!(left_after!(|this, _cx| first_of((Actor::count(9), this.hit.next()))), 100);
    assert_eq!(left_after!(|_this, _cx| CoroutineHandle::default()), 100);
    assert_eq!(left_after!(|_this, _cx| settled()), 100);
    reports!([], let _ = yield first_of((wait_until(|| true), fall(9001))););
    // The clock that led up to the race does not count.
    reports!([], yield; let _ = yield first_of((wait_until(|| true), fall(9001))););
}

#[test]
fn what_ends_by_the_clock_ties() {
    assert_eq!(left_after!(|_this, _cx| wait_next_frame()), 90);
    assert_eq!(left_after!(|_this, _cx| wait_seconds(DT)), 90);
    assert_eq!(left_after!(|_this, cx| cx.every(DT).tick()), 90);
    assert_eq!(left_after!(|_this, _cx| coroutine!(|| yield)), 90);
    assert_eq!(left_after!(|_this, _cx| first_of((never(), wait_next_frame()))), 90);
    assert_eq!(left_after!(|this, _cx| all_of((wait_next_frame(), this.hit.next()))), 90);
    let slides = coroutine!(|cx| {
        let slide = tween!(Transform.local_position.x => 1.0, 0.5 * DT).on(cx.entity());
        let late = coroutine!(|| -> Result<u32> {
            yield;
            yield fall(9001)
        });
        let winner = yield first_of((slide, late));
        assert!(matches!(winner, Winner::First(())));
    });
    assert_eq!(reported(slides), [9001]);
    reports!([9001], let step = coroutine!(|| -> Result {
            yield wait_fixed_update();
            Err(Error::new(Code::new(9001), "slipped"))
        });
        let _ = yield first_of((wait_fixed_update(), step));
    );
}

#[test]
fn an_error_that_exists_already_is_reported_after_an_outright_win() {
    fn rejected() -> ignifx::coroutine::Promise<u8> {
        let (promise, resolver) = promise();
        resolver.settle(Err(Error::new(Code::new(9002), "no route")));
        promise
    }
    reports!([9002], let _ = yield first_of((wait_until(|| true), rejected())););
    reports!([9002], let _ = yield first_of((coroutine!(|| {}), rejected())););
    reports!([9002], let _ = yield first_of((wait_until(|| true), all_of((fall(9001), rejected())))););
    reports!([9002], let fetch = coroutine!(|| -> Result { (yield rejected())?; Ok(()) });
        let _ = yield first_of((wait_until(|| true), fetch));
    );
}

#[test]
fn a_loser_that_panics_in_a_tie_is_reported_and_the_winner_stands() {
    coroutine!(
        fn trip() -> Result {
            yield;
            std::panic::resume_unwind(Box::new("tripped"))
        }
    );
    let mut stage = Stage::new();
    stage.start(coroutine!(|this: &mut Actor, cx| {
        let group = all_of((never(), buy(), trip()));
        if let Winner::First(()) = yield first_of((wait_next_frame(), trip(), group)) {
            this.say(cx, "won");
        }
    }));
    let report = "IGX-2001: Actor::trip on \"Hero\" failed: panicked: tripped";
    assert_eq!(stage.run(2), [report, report, "won@1"]);
}

#[test]
fn a_loser_that_would_go_on_is_not_run_again() {
    coroutine!(
        fn chase(this: &mut Actor, cx: &mut Ctx) -> Result {
            loop {
                this.say(cx, "chase");
                yield;
            }
        }
    );
    let mut stage = Stage::new();
    stage.start(coroutine!(
        |_this: &mut Actor, _cx| _ = yield first_of((wait_seconds(2.0 * DT), chase()))
    ));
    assert_eq!(stage.run(4), ["chase@0", "chase@1"]);
}

#[test]
fn any_type_of_error_is_reported_as_well_as_it_can_be_told() {
    #[derive(Debug)]
    struct Jammed;
    struct Mute;
    type Opened = std::result::Result<String, Jammed>;
    coroutine!(
        fn parse() -> Result<u8, std::num::ParseIntError> {
            "x".parse()
        }
    );
    coroutine!(
        fn jam() -> Opened {
            Err(Jammed)
        }
    );
    coroutine!(
        fn hush() -> Result<(), Mute> {
            Err(Mute)
        }
    );
    struct Broken;
    impl Wait for Broken {
        type Output = Result;

        fn poll(&mut self, _: &mut WaitCtx) -> Progress<Result> {
            Progress::Ready(Err(Error::new(Code::new(9001), "broken")))
        }
    }
    let mut stage = Stage::new();
    stage.start(coroutine!(|| {
        let inferred = coroutine!(|| Err::<(), _>("text"));
        let _ = yield all_of((parse(), jam().boxed(), hush(), Broken, inferred));
    }));
    let lines = stage.run(2);
    let endings = ["invalid digit found in string", "Jammed", "Mute`", "broken", "text"];
    assert_eq!(lines.len(), endings.len(), "{lines:?}");
    assert!(lines.iter().zip(endings).all(|(line, end)| line.ends_with(end)), "{lines:?}");
}

#[test]
fn an_error_that_is_held_when_its_group_loses_is_reported() {
    reports!(
        [9001],
        match yield first_of((all_of((first_of([fall(9001)]), never())), wait_seconds(3.0 * DT))) {
            Winner::First(both) => panic!("{both:?}"),
            Winner::Second(()) => {}
        }
    );
}

#[test]
fn a_sub_coroutine_that_ends_its_caller_and_fails_is_reported() {
    coroutine!(
        fn self_destruct(cx: &mut Ctx) -> Result {
            yield;
            cx.destroy_entity();
            Err(Error::new(Code::new(9001), "no way out"))
        }
    );
    assert_eq!(reported(coroutine!(|_cx| -> Result { yield self_destruct() })), [9001]);
}

#[test]
fn a_member_that_succeeds_is_not_reported() {
    let mut stage = Stage::new();
    stage.start(coroutine!(|| {
        let fine = coroutine!(|| -> Result<u8> { Ok(1) });
        let _ = yield first_of((fine, never()));
    }));
    assert_eq!(stage.run(2), NOTHING);
}
