//! What cannot be captured is named, with its line, both ahead of time and when it is in the way.

use std::rc::Rc;

use ignifx::coroutine::Startable;
use ignifx::prelude::*;
use ignifx_tests::run;

use super::{Bard, with_bard};

#[derive(Clone, Copy)]
struct Token;

const HOARD: u32 = line!() + 2;
coroutine!(
    fn hoard() {
        yield;
        {
            let _guard = Rc::new(1_u8);
            yield;
        }
        let token = Token;
        yield;
        std::hint::black_box(token);
        yield;
        let _ = yield promise::<u8>().0;
    }
);

const PLAIN: u32 = line!() + 3;
trait Sings {
    coroutine!(
        fn unlisted(&mut self) {
            yield;
        }
    );
}

impl Sings for Bard {}

const OTHERS: u32 = line!() + 2;
coroutine!(
    fn generic<T: Capture>(_value: T) {
        yield;
    }
);

coroutine!(
    fn peeking() {
        for _ in (0..9).peekable() {
            yield;
        }
    }
);

coroutine!(
    fn outer() {
        yield peeking();
    }
);

fn running(coroutine: impl Startable<Bard>) -> App {
    let mut app = with_bard(|_, _| Ok(())).build().unwrap();
    run(&mut app, 1);
    let world = app.world_mut();
    let bard = world.find::<Bard>(world.find_by_name("Bard")).unwrap();
    world.coroutines().start_on(bard, coroutine).unwrap();
    app
}

fn at(line: u32) -> String {
    format!("{}:{line}", file!())
}

#[track_caller]
fn assert_refused(app: &mut App, parts: &[&str]) {
    let error = app.snapshot().unwrap_err().to_string();
    assert!(error.starts_with("IGX-2800") && parts.iter().all(|it| error.contains(it)), "{error}");
    assert_eq!(app.save_to_bytes().unwrap_err().to_string(), error);
}

#[test]
fn a_local_or_a_wait_is_in_the_way_only_while_it_is_held() {
    let mut app = running(hoard());
    app.save_to_bytes().unwrap();
    run(&mut app, 1);
    let local = format!("`_guard` (line {}), a `Rc<u8>`", HOARD + 3);
    assert_refused(&mut app, &["`hoard`", &at(HOARD + 4), &local]);
    run(&mut app, 1);
    assert_refused(&mut app, &[&at(HOARD + 7), "`token`", "`Token`"]);
    run(&mut app, 1);
    app.save_to_bytes().unwrap();
    run(&mut app, 1);
    assert_refused(&mut app, &[&at(HOARD + 10), "`Promise<u8>`", "#[transient]"]);
    run(&mut app, 1);
    app.save_to_bytes().unwrap();
}

#[test]
fn one_that_a_load_could_not_find_says_how_to_give_it_a_name() {
    let (closure, line) = (coroutine!(|| yield), line!());
    assert_refused(&mut running(closure), &["closure", &at(line), "declare it as a function"]);
    assert_refused(&mut running(Bard::unlisted()), &[&at(PLAIN + 1), "register_coroutine!"]);
    assert_refused(&mut running(generic(1)), &[&at(OTHERS + 1), "register_coroutine!"]);
}

#[test]
fn a_sub_coroutine_is_named_after_the_one_that_waits_for_it() {
    let inner = format!("the coroutine `peeking` at {} holds the iterator", at(OTHERS + 8));
    assert_refused(&mut running(outer()), &["`outer`", &inner, "Peekable<Range<i32>"]);
}

#[test]
fn a_combined_wait_names_only_its_own_members() {
    coroutine!(
        fn timed() {
            let _ = yield first_of((hoard(), promise::<bool>().0, wait_seconds(1.0)));
        }
    );
    assert_refused(&mut running(timed()), &["a `first_of` in which a `Promise<bool>` is not"]);
}

#[test]
fn all_of_them_are_listed_before_anything_runs() {
    let listed = App::headless().save_obstacles();
    let lines_in = |file: &str| -> Vec<u32> {
        let places = listed.iter().filter_map(|error| error.message().split_once(file));
        places.map(|(_, rest)| rest[1..].split(' ').next().unwrap().parse().unwrap()).collect()
    };
    let lines = lines_in(file!());
    assert_eq!(lines[..6], [HOARD + 4, HOARD + 7, HOARD + 10, PLAIN, OTHERS, OTHERS + 8]);
    assert_eq!(lines.len(), 8, "the last two are declared inside tests");
    assert_eq!(
        ["waits.rs", "loops.rs", "borrows.rs"].map(|it| lines_in(&format!("saving/{it}"))).concat(),
        [0; 0]
    );

    let error = App::builder().require_saveable().build().err().unwrap();
    assert!(error.message().contains(&at(HOARD + 4)), "{error}");
}
