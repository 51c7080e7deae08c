//! A game that saves hears of what cannot be saved when that is made, with no option set.

use std::rc::Rc;

use ignifx::prelude::*;
use ignifx_tests::{Log, run};

#[component(register = false)]
struct Brain {
    state: Option<Box<dyn Fn()>>,
}

coroutine!(
    fn hold() {
        let shared = Rc::new(1);
        yield;
        drop(shared);
    }
);

coroutine!(
    fn put_off() {
        yield;
        yield;
        yield hold();
    }
);

coroutine!(
    #[transient]
    fn on_the_side() {
        yield hold();
    }
);

/// The failures in each of four frames after `act`.
fn heard(game: fn(AppBuilder) -> AppBuilder, act: fn(&mut World)) -> [Vec<String>; 4] {
    let log = Log::default();
    let mut app = game(log.failures().register::<Brain>()).build().unwrap();
    act(app.world_mut());
    [(); 4].map(|()| {
        run(&mut app, 1);
        log.take()
    })
}

fn with_folder(game: AppBuilder) -> AppBuilder {
    game.save_folder(std::env::temp_dir())
}

fn add_brains(world: &mut World) {
    for name in ["one", "two"] {
        let entity = world.spawn(name);
        world.add(entity, Brain::default()).unwrap();
    }
}

#[test]
fn an_obstacle_is_reported_once_however_the_game_came_to_save() {
    let at_run_time = |game: AppBuilder| game.configure(|world| world.keep_history(1.0));
    let with_history = |game: AppBuilder| game.keep_history(1.0);
    for game in [with_folder, with_history, at_run_time, AppBuilder::expect_saves] {
        let [first, rest @ ..] = heard(game, add_brains);
        assert!(first.len() == 1 && rest.concat().is_empty(), "{first:?} {rest:?}");
        assert!(first[0].contains("`Brain.state`") && first[0].contains("an enum"), "{first:?}");
    }
}

#[test]
fn a_game_that_does_not_save_or_never_makes_one_hears_nothing() {
    assert_eq!(heard(|game| game, add_brains).concat(), [""; 0]);
    assert_eq!(heard(with_folder, |_| {}).concat(), [""; 0]);
    assert_eq!(heard(with_folder, |it| _ = it.coroutines().start(on_the_side())).concat(), [""; 0]);
}

#[test]
fn a_coroutine_is_reported_when_it_is_started_or_yielded() {
    let started = heard(with_folder, |world| _ = world.coroutines().start(hold()));
    assert_eq!(started.each_ref().map(Vec::len), [1, 0, 0, 0]);
    let yielded = heard(with_folder, |world| _ = world.coroutines().start(put_off()));
    assert_eq!(yielded.concat(), started[0]);
    assert!(yielded[0].is_empty() && started[0][0].contains("holds `shared`"), "{yielded:?}");
}

#[test]
fn a_closure_is_reported_with_its_fix_though_it_has_run_by_then() {
    let plain = heard(with_folder, |world| world.defer(|_| {})).concat();
    assert!(plain.len() == 1 && plain[0].contains("put `#[saved]` on the free"), "{plain:?}");
    let capturing = heard(with_folder, |world| {
        let entity = world.spawn("it");
        world.defer(move |world| world.destroy(entity));
    });
    assert!(capturing[0][0].contains("captures a variable"), "{capturing:?}");
}
