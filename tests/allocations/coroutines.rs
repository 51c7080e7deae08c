//! Once its pool has room, a coroutine allocates neither at its start nor at a yield.

use allocation_counter::measure;
use ignifx::prelude::*;
use ignifx_tests::{DT, run};

#[script]
struct Dancer {
    rounds: u32,
}

#[script]
impl Dancer {
    coroutine!(
        fn dance(&mut self, cx: &mut Ctx) {
            let mut beat = cx.every(DT);
            loop {
                yield;
                yield wait_seconds(2.0 * DT);
                yield wait_fixed_update();
                yield beat.tick();
                yield first_of((Self::bow(), wait_until(|| cx.time().is_paused())));
                yield all_of((Self::bow(), wait_seconds_realtime(DT)));
                self.rounds += 1;
            }
        }
    );

    coroutine!(
        fn bow() {
            yield;
        }
    );
}

#[test]
fn neither_a_start_nor_a_yield_allocates() {
    let mut app = App::headless();
    let entity = app.world_mut().spawn("Dancer");
    let dancer = app.world_mut().add(entity, Dancer::default()).unwrap();
    let start_all = |app: &mut App| {
        for _ in 0..100 {
            app.coroutines().start_on(dancer, Dancer::dance()).unwrap();
        }
    };
    // The scheduler's own lists grow to size in the first round.
    start_all(&mut app);
    run(&mut app, 30);
    app.coroutines().stop_all();
    run(&mut app, 5);

    assert_eq!(measure(|| start_all(&mut app)).count_total, 0);
    let before = app.world().get::<Dancer>(entity).unwrap().rounds;
    assert_eq!(measure(|| run(&mut app, 60)).count_total, 0);
    assert!(app.world().get::<Dancer>(entity).unwrap().rounds >= before + 500);
}

const STEPS: &[u32] = &[1, 2];

coroutine!(
    fn count(dancer: &mut Dancer) {
        let pair = dancer.rounds.to_le_bytes();
        let doubled = |step: u32| step * 2;
        loop {
            for step in STEPS.iter().rev() {
                yield;
                dancer.rounds += step;
            }
            for step in (0..2).filter(|step| *step > 0).map(doubled) {
                yield;
                dancer.rounds += step;
            }
            for _ in pair {
                yield;
            }
        }
    }
);

#[test]
fn nor_does_a_loop_that_borrows_nothing_but_constants() {
    let mut app = App::headless();
    let entity = app.world_mut().spawn("Dancer");
    let dancer = app.world_mut().add(entity, Dancer::default()).unwrap();
    app.coroutines().start_on(dancer, count()).unwrap();
    run(&mut app, 7);
    assert_eq!(measure(|| run(&mut app, 14)).count_total, 0);
    assert!(app.world().get::<Dancer>(entity).unwrap().rounds >= 15);
}
