//! Every kind of wait ends in the same frame, and with the same value, after a restore or a load.

use ignifx::coroutine::{Progress, Wait, WaitCtx};
use ignifx::prelude::*;
use ignifx::{Source, register_coroutine};

use super::{Bard, notes, notes_of};

#[coroutines]
impl Bard {
    coroutine!(
        #[saved]
        fn timers(&mut self, cx: &mut Ctx) {
            yield wait_seconds(0.04);
            self.note(cx, "scaled");
            cx.time_mut().set_time_scale(0.5).unwrap();
            yield wait_seconds_realtime(0.05);
            self.note(cx, "real");
            yield wait_fixed_update();
            self.note(cx, "fixed");
            let mut beat = cx.every(0.025);
            for _ in 0..3 {
                yield beat.tick();
                self.note(cx, "beat");
            }
        }
    );

    coroutine!(
        #[saved]
        fn countdown(&mut self, cx: &mut Ctx, left: u32) -> u32 {
            yield;
            let sum = if left == 0 { 0 } else { left + yield Self::countdown(left - 1).boxed() };
            self.note(cx, sum);
            sum
        }
    );

    coroutine!(
        #[saved]
        fn strike(&mut self, cx: &mut Ctx, frames: u32) {
            for blow in 1.. {
                yield Self::count("strike", frames);
                self.struck.clone().emit(cx, blow);
            }
        }
    );
}

#[test]
fn timers_and_intervals() {
    let notes = notes_of!(18, Bard::timers());
    let kinds: Vec<_> = notes.iter().map(|note| note.split('@').next().unwrap()).collect();
    assert_eq!(kinds, ["scaled", "real", "fixed", "beat", "beat", "beat"]);
}

#[test]
fn conditions_over_locals() {
    coroutine!(
        #[saved]
        fn watch(bard: &mut Bard, cx: &mut Ctx) {
            let (goal, mut asked) = (cx.time().frame_count() + 2, 0);
            yield wait_until(|| cx.time().frame_count() >= goal);
            yield wait_while(|| {
                asked += 1;
                asked < 3
            });
            bard.note(cx, asked);
        }
    );
    assert_eq!(notes_of!(7, watch()), ["3@5"]);
}

#[test]
fn recursion_and_a_coroutine_kept_in_a_local() {
    coroutine!(
        #[saved]
        fn outer(bard: &mut Bard, cx: &mut Ctx) {
            let later = Bard::count("later", 1).boxed();
            let sum = yield Bard::countdown(3);
            let frames = yield later;
            bard.note(cx, sum + frames);
        }
    );
    assert_eq!(notes_of!(8, outer()), ["0@4", "1@4", "3@4", "6@4", "later@5", "7@5"]);
}

#[test]
fn first_of_and_all_of_keep_their_members_and_early_results() {
    coroutine!(
        #[saved]
        fn both(bard: &mut Bard, cx: &mut Ctx) {
            let race = first_of((Bard::count("slow", 9), Bard::count("quick", 2)));
            let all = yield all_of((Bard::count("one", 1), race, Bard::count("three", 3)));
            let first = yield first_of([Bard::count("b", 2), Bard::count("a", 1)]);
            let each = yield all_of(vec![Bard::count("c", 2), Bard::count("d", 1)]);
            bard.note(cx, format!("{all:?} {first:?} {each:?}"));
        }
    );
    assert_eq!(notes_of!(9, both()).last().unwrap(), "(1, Second(2), 3) (1, 1) [2, 1]@6");
}

#[test]
fn a_signal_wait_reconnects_and_keeps_a_value_that_it_has_heard() {
    coroutine!(
        #[saved]
        fn listen(bard: &mut Bard, cx: &mut Ctx) {
            let blow = yield bard.struck.next();
            bard.note(cx, blow);
            let blow = yield bard.struck.deferred().next();
            bard.note(cx, blow);
            let waiting = bard.struck.next();
            yield;
            let blow = yield waiting;
            bard.note(cx, blow);
        }
    );
    let mut notes = notes(12, |world, bard| {
        world.coroutines().start_on(bard, Bard::strike(3))?;
        world.coroutines().start_on(bard, listen()).map(drop)
    });
    notes.retain(|note| !note.starts_with("strike"));
    assert_eq!(notes, ["1@4", "2@7", "3@9"]);
}

#[test]
fn a_signal_wait_keeps_its_place_before_a_handler_that_emits_again() {
    #[saved]
    fn echo(world: &mut World, shout: &Shout) {
        if shout.0 > 0 {
            world.emit(Shout(-shout.0));
        }
    }

    #[derive(Capture, Clone)]
    struct Shout(i32);

    coroutine!(
        #[saved]
        fn listen(bard: &mut Bard, cx: &mut Ctx) {
            let shout = yield Source::<Shout>::event().next();
            bard.note(cx, shout.0);
        }
    );
    coroutine!(
        #[saved]
        fn shout(cx: &mut Ctx) {
            yield;
            cx.connect(Source::event(), echo);
            yield;
            cx.emit(Shout(5));
        }
    );
    let notes = notes(5, |world, bard| {
        world.coroutines().start_on(bard, listen())?;
        world.coroutines().start_on(bard, shout()).map(drop)
    });
    assert_eq!(notes, ["5@3"]);
}

#[test]
fn a_wait_of_the_games_own_and_a_generic_coroutine_on_the_app() {
    #[derive(Capture)]
    struct Polls(u32);

    impl Wait for Polls {
        type Output = ();

        fn poll(&mut self, _: &mut WaitCtx) -> Progress<()> {
            self.0 -= 1;
            if self.0 == 0 { Progress::Ready(()) } else { Progress::Pending }
        }
    }

    coroutine!(
        fn tell<T: Capture + ToString>(world: &mut World, news: T) {
            yield Polls(3);
            world.single_mut::<Bard>().unwrap().notes.push(news.to_string());
        }
    );
    register_coroutine!(tell(0_u8));
    register_coroutine!(tell(String::new()));

    let notes = notes(4, |world, _| {
        world.coroutines().start(tell(7_u8));
        world.coroutines().start(tell("late".to_owned()).boxed());
        Ok(())
    });
    assert_eq!(notes, ["7", "late"]);
}
