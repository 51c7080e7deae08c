//! Code that resembles a refused mistake, and is none.

use ignifx::prelude::*;
use ignifx_tests::run;

trait Machine {
    fn update(&mut self) -> u32;
}

#[script]
struct Mill {
    turns: u32,
}

#[script]
impl Mill {
    fn late_update(&mut self) {
        self.start();
    }
}

impl Mill {
    fn start(&mut self) {
        self.turns += 1;
    }
}

impl Machine for Mill {
    fn update(&mut self) -> u32 {
        self.turns += 100;
        self.turns
    }
}

#[test]
fn a_called_helper_and_a_traits_method_may_have_a_callbacks_name() {
    let mut app = App::headless();
    let entity = app.world_mut().spawn("Mill");
    app.world_mut().add(entity, Mill::default()).unwrap();
    run(&mut app, 3);
    assert_eq!(Mill::update(app.world_mut().get_mut::<Mill>(entity).unwrap()), 103);
}

#[script]
struct Pool<T: 'static> {
    items: Vec<T>,
}

#[script]
impl<T> Pool<T> {}

impl<T> Machine for Pool<T> {
    fn update(&mut self) -> u32 {
        self.items.clear();
        7
    }
}

#[test]
fn a_generic_script_keeps_a_traits_method() {
    assert_eq!(Pool::<u8>::default().update(), 7);
}

macro_rules! each {
    ($wait:expr; $count:literal) => {
        Vec::from_iter((0..$count).map(|_| $wait))
    };
}

coroutine!(
    fn unusual(world: &mut World) {
        let (new, from) = (wait_next_frame(), wait_next_frame());
        yield new;
        yield from;
        yield all_of(each![wait_next_frame(); 2]);
        drop(async { std::future::ready(()).await });
        world.spawn("Done");
    }
);

#[test]
fn another_languages_words_can_be_plain_rust() {
    let mut app = App::headless();
    let handle = app.coroutines().start(unusual());
    run(&mut app, 2);
    assert!(handle.is_running(app.world()));
    run(&mut app, 2);
    assert!(app.world().find_by_name("Done").is_some());
}
