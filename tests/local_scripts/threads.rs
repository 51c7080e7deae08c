//! Which thread makes each call.

use std::rc::Rc;
use std::thread::{self, ThreadId};
use std::time::Duration;

use ignifx::LocalSchedule;
use ignifx::prelude::*;
use ignifx_tests::{Log, run};

/// `Send` if `T` is.
#[script]
struct Worker<T: Default + 'static> {
    nap: Duration,
    panics: bool,
    thread: Option<ThreadId>,
    _cargo: T,
}

macro_rules! workers {
    ($($cargo:ty),*) => {$(
        #[script]
        impl Worker<$cargo> {
            fn update(&mut self, _: &mut Transform) {
                thread::sleep(self.nap);
                self.thread = Some(thread::current().id());
                assert!(!self.panics, "out of luck");
            }
        }
    )*};
}

workers!(u8, u16, Rc<u8>);

fn hire<T: Default>(world: &mut World, entity: Entity, micros: u64) -> ComponentRef<Worker<T>>
where
    Worker<T>: Component,
{
    world.add_with(entity, |it: &mut Worker<T>| it.nap = Duration::from_micros(micros)).unwrap()
}

fn thread_of<T: Default>(app: &App, worker: ComponentRef<Worker<T>>) -> ThreadId {
    worker.get(app.world()).unwrap().thread.unwrap()
}

#[test]
fn an_entity_keeps_to_one_thread_which_is_the_games_if_a_script_is_not_send() {
    let mut app = App::builder().local_schedule(LocalSchedule::Parallel).build().unwrap();
    let world = app.world_mut();
    let crews: Vec<_> = (0..60)
        .map(|number| {
            let entity = world.spawn("Crew");
            let first = hire::<u8>(world, entity, 20);
            let pinned = (number % 3 == 0).then(|| hire::<Rc<u8>>(world, entity, 0));
            (first, pinned, hire::<u16>(world, entity, 20))
        })
        .collect();
    run(&mut app, 1);
    let here = thread::current().id();
    for (first, pinned, last) in crews {
        assert_eq!(thread_of(&app, first), thread_of(&app, last));
        assert_eq!(thread_of(&app, first) == here, pinned.is_some());
        assert!(pinned.is_none_or(|pinned| thread_of(&app, pinned) == here));
    }
}

#[test]
fn slow_scripts_are_spread_unless_the_schedule_forbids_it() {
    let has_cores = thread::available_parallelism().is_ok_and(|cores| cores.get() > 1);
    for (schedule, spreads) in [(LocalSchedule::Auto, has_cores), (LocalSchedule::ByType, false)] {
        let mut app = App::builder().local_schedule(schedule).build().unwrap();
        let world = app.world_mut();
        let entities = [(); 10].map(|()| world.spawn("Sleeper"));
        let workers = entities.map(|entity| hire::<u8>(world, entity, 500));
        run(&mut app, 2);
        assert_eq!(thread_of(&app, workers[0]) != thread::current().id(), spreads, "{schedule:?}");
    }
}

#[test]
fn a_panic_on_another_thread_is_reported_and_stops_no_other_script() {
    let log = Log::default();
    let mut app = log.failures().local_schedule(LocalSchedule::Parallel).build().unwrap();
    let world = app.world_mut();
    let entities = ["Ann", "Bob", "Cy"].map(|name| world.spawn(name));
    let workers = entities.map(|entity| hire::<u8>(world, entity, 0));
    workers[1].get_mut(world).unwrap().panics = true;
    run(&mut app, 1);
    assert_eq!(log.take(), ["IGX-2001: Worker::update on \"Bob\" failed: panicked: out of luck"]);
    assert_ne!(thread_of(&app, workers[2]), thread::current().id());
}

macro_rules! porter {
    ($name:ident: $($bound:tt)*) => {
        #[script]
        struct $name<T: $($bound)*> {
            thread: Option<ThreadId>,
            _cargo: T,
        }

        #[script]
        impl<T: $($bound)*> $name<T> {
            fn update(&mut self, _: &mut Transform) {
                self.thread = Some(thread::current().id());
            }
        }
    };
}

porter!(Bound: Default + Send + 'static);
porter!(Unbound: Default + 'static);

#[test]
fn a_generic_script_leaves_the_games_thread_only_if_its_bounds_make_it_send() {
    let mut app = App::builder().local_schedule(LocalSchedule::Parallel).build().unwrap();
    let world = app.world_mut();
    let [first, second] = ["Ann", "Bob"].map(|name| world.spawn(name));
    let bound = world.add(first, Bound::<u8>::default()).unwrap();
    let unbound = world.add(second, Unbound::<u8>::default()).unwrap();
    run(&mut app, 1);
    let here = thread::current().id();
    assert_ne!(bound.get(app.world()).unwrap().thread.unwrap(), here);
    assert_eq!(unbound.get(app.world()).unwrap().thread, Some(here));
}
