//! Neighbours of one type are resumed in one loop, which whatever any of them does must not upset.

use ignifx::prelude::*;
use ignifx_tests::{Log, run};

/// More than a page of a pool holds.
const COUNT: usize = 700;
const MEDDLER: usize = 400;

type Deed = fn(&mut Ctx, &[(ComponentRef<Runner>, CoroutineHandle)]);

#[resource]
struct Track {
    runners: Vec<(ComponentRef<Runner>, CoroutineHandle)>,
    passed: Vec<usize>,
}

#[script]
struct Runner {
    number: usize,
}

#[script]
impl Runner {
    coroutine!(
        fn lap(&mut self, cx: &mut Ctx, mut deed: Option<Deed>) {
            loop {
                yield;
                cx.resource_mut::<Track>().passed.push(self.number);
                if let Some(deed) = deed.take() {
                    let runners = cx.resource::<Track>().runners.clone();
                    deed(cx, &runners);
                }
            }
        }
    );
}

/// Who is resumed in the frame of the deed and in the next, and what has failed.
fn race(deed: Deed) -> ([Vec<usize>; 2], Vec<String>) {
    let log = Log::default();
    let failures = log.clone();
    let builder = App::builder().on_error(move |failure| failures.push(failure.to_string()));
    let mut app = builder.build().unwrap();
    for number in 0..COUNT {
        let world = app.world_mut();
        let entity = world.spawn(format!("Runner {number}"));
        let runner = world.add(entity, Runner { number }).unwrap();
        let lap = Runner::lap((number == MEDDLER).then_some(deed));
        let handle = world.coroutines().start_on(runner, lap).unwrap();
        world.resource_mut::<Track>().runners.push((runner, handle));
    }
    let frames = [(); 2].map(|()| {
        run(&mut app, 1);
        let passed = std::mem::take(&mut app.world_mut().resource_mut::<Track>().passed);
        assert_eq!(app.world().frame_stats().coroutines_resumed as usize, passed.len());
        passed
    });
    (frames, log.take())
}

fn all_but(missing: &[usize]) -> Vec<usize> {
    (0..COUNT).filter(|number| !missing.contains(number)).collect()
}

#[test]
fn a_panic_ends_only_its_own_coroutine() {
    let (frames, failures) = race(|_, _| panic!("tripped"));
    assert_eq!(frames, [all_but(&[]), all_but(&[MEDDLER])]);
    assert!(matches!(&failures[..], [only] if only.contains("Runner 400")), "{failures:?}");
}

#[test]
fn neighbours_that_are_stopped_disabled_or_destroyed_miss_their_turn() {
    let (frames, _) = race(|cx, runners| {
        runners[399].1.stop(cx);
        runners[400].1.stop(cx);
        runners[401].1.stop(cx);
        cx.world_mut().set_enabled(runners[403].0, false).unwrap();
        let entity = cx.entity_of(runners[405].0).unwrap();
        cx.destroy(entity);
    });
    assert_eq!(frames, [all_but(&[401, 403, 405]), all_but(&[399, 400, 401, 403, 405])]);
}

#[test]
fn one_that_takes_over_a_stopped_neighbours_row_goes_last() {
    let (frames, _) = race(|cx, runners| {
        runners[401].1.stop(cx);
        cx.coroutines().start_on(runners[401].0, Runner::lap(None)).unwrap();
    });
    assert_eq!(frames, [all_but(&[401]), [all_but(&[401]), vec![401]].concat()]);
}

#[test]
fn pausing_the_app_holds_back_the_rest_at_once() {
    let (frames, _) = race(|cx, _| cx.time_mut().pause());
    assert_eq!(frames, [(0..=MEDDLER).collect(), Vec::new()]);
}
