//! What resuming a coroutine costs, and what leaving one asleep does.

use std::cell::Cell;
use std::hint::black_box;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use criterion::{Criterion, criterion_group, criterion_main};
use ignifx::prelude::*;
use ignifx_benches::ratio;

const COUNT: usize = 100_000;
const DT: f32 = 1.0 / 60.0;

#[script]
struct Walker {
    distance: u32,
}

#[script]
impl Walker {
    coroutine!(
        fn walk(&mut self, stride: u32) {
            loop {
                self.distance += stride;
                yield;
            }
        }
    );

    coroutine!(
        fn sleep() {
            yield wait_seconds(1e9);
        }
    );
}

/// Gives a frame something to do.
#[script]
struct Spinner {
    angle: f32,
}

#[script]
impl Spinner {
    fn update(&mut self, dt: f32) {
        self.angle += dt;
    }
}

fn with_walkers(
    app: &mut App,
    count: usize,
    mut start: impl FnMut(&mut World, ComponentRef<Walker>) -> Result,
) {
    for _ in 0..count {
        let entity = app.world_mut().spawn("Walker");
        let walker = app.world_mut().add(entity, Walker::default()).unwrap();
        start(app.world_mut(), walker).unwrap();
    }
    app.step(DT).unwrap();
}

fn walk(world: &mut World, walker: ComponentRef<Walker>) -> Result {
    world.coroutines().start_on(walker, Walker::walk(black_box(1))).map(drop)
}

/// Pending once.
struct Pause(bool);

impl Future for Pause {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, _: &mut Context) -> Poll<()> {
        if std::mem::replace(&mut self.0, true) { Poll::Ready(()) } else { Poll::Pending }
    }
}

/// The same walkers as futures, each of which shares its distance with the rest of the game.
fn futures(count: usize) -> Vec<Pin<Box<dyn Future<Output = ()>>>> {
    let future = |_| -> Pin<Box<dyn Future<Output = ()>>> {
        let (distance, stride) = black_box((Rc::new(Cell::new(0_u32)), 1));
        Box::pin(async move {
            loop {
                distance.set(distance.get() + stride);
                Pause(false).await;
            }
        })
    };
    (0..count).map(future).collect()
}

fn resuming(criterion: &mut Criterion) {
    for count in [2_000, COUNT] {
        resume(criterion, count);
    }
}

fn resume(criterion: &mut Criterion, count: usize) {
    let mut app = App::headless();
    with_walkers(&mut app, count, walk);
    let mut futures = futures(count);
    let mut poll_all = || {
        let mut context = Context::from_waker(Waker::noop());
        futures
            .iter_mut()
            .for_each(|future| assert!(future.as_mut().poll(&mut context).is_pending()));
    };
    let mut step = || app.step(DT).unwrap();
    ratio(&format!("{count} resumes / polls of boxed futures"), 2.0, &mut step, &mut poll_all);
    criterion
        .bench_function(&format!("resume {count} coroutines"), |bencher| bencher.iter(&mut step));
    assert_eq!(app.world().frame_stats().coroutines_resumed as usize, count);
}

fn sleeping(_: &mut Criterion) {
    let frames = |start: fn(&mut World, ComponentRef<Walker>) -> Result| {
        let mut app = App::headless();
        let entity = app.world_mut().spawn("Spinner");
        app.world_mut().add(entity, Spinner::default()).unwrap();
        with_walkers(&mut app, COUNT, start);
        move || (0..100).for_each(|_| app.step(DT).unwrap())
    };
    let mut without = frames(|_, _| Ok(()));
    let asleep =
        frames(|world, walker| world.coroutines().start_on(walker, Walker::sleep()).map(drop));
    ratio("100 frames with 100,000 asleep / with none", 1.1, asleep, &mut without);
    let disabled =
        frames(|world, walker| walk(world, walker).and(world.set_enabled(walker, false)));
    ratio("100 frames with 100,000 on disabled scripts / with none", 1.1, disabled, &mut without);
}

criterion_group!(benches, resuming, sleeping);
criterion_main!(benches);
