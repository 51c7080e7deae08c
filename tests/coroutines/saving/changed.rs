//! A save from another build. Each script here is one build of the same type, in its own module.

use ignifx::capture::ChangeKind;
use ignifx::prelude::*;
use ignifx::snapshot::{ChangedCoroutines, LoadPolicy};
use ignifx_tests::run;

#[resource(survives_restore)]
struct Transcript {
    lines: Vec<String>,
}

fn say(world: &mut World, line: impl std::fmt::Display) {
    world.resource_mut::<Transcript>().lines.push(line.to_string());
}

coroutine!(
    fn pause(frames: u32) {
        for _ in 0..frames {
            yield;
        }
    }
);

macro_rules! builds {
    ($($module:ident $(($($id:tt)*))? { $($members:tt)* })*) => {$(
        #[allow(dead_code, unused_imports, clippy::wildcard_imports)]
        mod $module {
            use super::*;

            builds!(@type $($($id)*)?);

            #[script]
            impl Guide {
                $($members)*
            }
        }
    )*};
    (@type) => { builds!(@type type_id = "test/Guide"); };
    (@type $($id:tt)+) => {
        #[script(register = false, $($id)+)]
        pub struct Guide;
    };
}

#[rustfmt::skip]
builds! {
    first {
        coroutine!(pub fn tour(&self, cx: &mut Ctx, from: u32, guest: String) {
            let room = from + 1;
            yield pause(1);
            yield pause(2);
            say(cx, format!("{guest} in {room}"));
        });
    }
    reworded(type_id = "test/Host", old_ids("test/Guide")) {
        coroutine!(pub fn tour(&self, cx: &mut Ctx, from: u32, guest: String) {
            let greeting = "welcome";
            say(cx, greeting);
            let room = f64::from(from);
            yield pause(1);
            yield pause(7,);
            say(cx, format!("{guest} went from {from} to {room:.1}"));
        });
    }
    longer {
        coroutine!(pub fn tour(&self, cx: &mut Ctx, from: u32, guest: String) {
            say(cx, format!("{guest} starts at {from}"));
            yield;
            yield pause(1);
            yield pause(2);
        });
    }
    swapped {
        coroutine!(pub fn tour(&self, cx: &mut Ctx, from: u32, guest: String) {
            let room = from + 1;
            say(cx, "again");
            yield pause(2);
            yield pause(1);
            say(cx, format!("{guest} in {room}"));
        });
    }
    with_a_new_local {
        coroutine!(pub fn tour(&self, cx: &mut Ctx, from: u32, guest: String) {
            let (room, floor) = (from + 1, 2);
            say(cx, "again");
            yield pause(1);
            yield pause(2);
            say(cx, format!("{guest} in {room} on {floor}"));
        });
    }
    retyped {
        coroutine!(pub fn tour(&self, cx: &mut Ctx, from: u32, guest: String) {
            let room = vec![from];
            say(cx, "again");
            yield pause(1);
            yield pause(2);
            say(cx, format!("{guest} in {room:?}"));
        });
    }
    with_a_new_argument {
        coroutine!(pub fn tour(&self, cx: &mut Ctx, room: u32, guest: String, fee: u32) {
            yield pause(1);
            yield pause(2);
            say(cx, format!("{guest} in {room} for {fee}"));
        });
    }
    without {}
}

/// The first build, in the middle of its second pause.
fn saved() -> Vec<u8> {
    let mut app = App::builder().register::<first::Guide>().build().unwrap();
    let entity = app.world_mut().spawn("Guide");
    let guide = app.world_mut().add(entity, first::Guide).unwrap();
    app.coroutines().start_on(guide, first::Guide::tour(4, "Ada".to_owned())).unwrap();
    run(&mut app, 2);
    app.save_to_bytes().unwrap()
}

/// What the load reports, and what is said in the frame after it.
fn load<T: Component>(policy: LoadPolicy) -> (Vec<(ChangeKind, String)>, Vec<String>) {
    let mut app = App::builder().strict().register::<T>().build().unwrap();
    let changes = app.load_from_bytes(&saved(), policy).unwrap().changes;
    assert_eq!(app.world().resource::<Transcript>().lines, [""; 0], "a load runs no game code");
    run(&mut app, 1);
    let changes = changes.into_iter().map(|change| (change.kind, change.message));
    (changes.collect(), app.world().resource::<Transcript>().lines.clone())
}

#[track_caller]
fn reported<T: Component>(policy: LoadPolicy, kind: ChangeKind, reason: &str) -> Vec<String> {
    let (changes, lines) = load::<T>(policy);
    let [(found, message)] = &changes[..] else { panic!("{changes:?}") };
    assert_eq!(*found, kind, "{message}");
    assert!(message.contains("`tour` of test/Guide") && message.contains(reason), "{message}");
    lines
}

#[track_caller]
fn restarted<T: Component>(reason: &str) -> Vec<String> {
    reported::<T>(LoadPolicy::default(), ChangeKind::CoroutineRestarted, reason)
}

#[test]
fn it_goes_on_in_new_code_under_a_new_id_if_only_numbers_and_the_code_between_have_changed() {
    assert_eq!(load::<first::Guide>(LoadPolicy::default()), (vec![], vec!["Ada in 5".to_owned()]));
    let (changes, lines) = load::<reworded::Guide>(LoadPolicy::default());
    assert_eq!(changes, []);
    assert_eq!(lines, ["Ada went from 4 to 5.0"]);
}

#[test]
fn it_starts_over_with_its_arguments_if_its_yields_or_locals_have_changed() {
    assert_eq!(restarted::<longer::Guide>("its yields have changed"), ["Ada starts at 4"]);
    assert_eq!(restarted::<swapped::Guide>("its yields have changed"), ["again"]);
    assert_eq!(restarted::<with_a_new_local::Guide>("it needs `floor`"), ["again"]);
    assert_eq!(restarted::<retyped::Guide>("`room`: expected a list"), ["again"]);
}

#[test]
fn it_ends_if_the_caller_says_so_or_it_cannot_start_over_or_it_is_gone() {
    let (restart, dropped) = (LoadPolicy::default(), ChangeKind::CoroutineDropped);
    let drop = restart.changed_coroutines(ChangedCoroutines::Drop);
    let said = [
        reported::<longer::Guide>(drop, dropped, "its yields have changed"),
        reported::<with_a_new_argument::Guide>(restart, dropped, "it cannot start over"),
        reported::<without::Guide>(restart, dropped, "no such coroutine"),
    ];
    assert_eq!(said.concat(), [""; 0]);
}

#[test]
fn it_ends_with_a_script_whose_type_the_load_drops() {
    let mut app = App::builder().strict().build().unwrap();
    let report = app.load_from_bytes(&saved(), LoadPolicy::default().drop_unknown()).unwrap();
    assert!(report.changes.iter().any(|change| change.kind == ChangeKind::TypeDropped));
    assert_eq!(app.world().running_coroutines().count(), 0);
    run(&mut app, 3);
}

#[rustfmt::skip]
builds! {
    endings {
        coroutine!(pub fn play(&self, cx: &mut Ctx, score: u32) {
            if score > 9 { yield; say(cx, "won") } else { yield; say(cx, "lost") }
        });
        coroutine!(pub fn pick(&self, cx: &mut Ctx, door: u32) {
            match door { 1 => yield, 2 => yield, _ => {} }
            say(cx, door);
        });
        coroutine!(pub fn talk(&self, cx: &mut Ctx) {
            say(cx, "hello");
            yield;
            say(cx, "goodbye");
            yield;
        });
    }
    endings_tuned {
        coroutine!(pub fn play(&self, cx: &mut Ctx, score: u32) {
            if score > 5 { yield; say(cx, "won at last") } else { yield; say(cx, "lost") }
        });
        coroutine!(pub fn pick(&self, cx: &mut Ctx, door: u32) {
            match door { 1 => { yield; } 2 => yield, _ => {} }
            say(cx, door);
        });
        coroutine!(pub fn talk(&self, cx: &mut Ctx) {
            say(cx, "good morning");
            yield;
            say(cx, "farewell");
            yield;
        });
    }
    endings_reordered {
        coroutine!(pub fn play(&self, cx: &mut Ctx, score: u32) {
            if score <= 9 { yield; say(cx, "lost") } else { yield; say(cx, "won") }
        });
        coroutine!(pub fn pick(&self, cx: &mut Ctx, door: u32) {
            match door { 2 => yield, 1 => yield, _ => {} }
            say(cx, door);
        });
        coroutine!(pub fn talk(&self, cx: &mut Ctx) {
            say(cx, "goodbye");
            yield;
            say(cx, "hello");
            yield;
        });
    }
}

/// How many of the three a load restarts, and what is said in the frame after it.
fn endings_in<T: Component>() -> (usize, Vec<String>) {
    let mut app = App::builder().register::<endings::Guide>().build().unwrap();
    let entity = app.world_mut().spawn("Guide");
    let guide = app.world_mut().add(entity, endings::Guide).unwrap();
    app.coroutines().start_on(guide, endings::Guide::play(10)).unwrap();
    app.coroutines().start_on(guide, endings::Guide::pick(1)).unwrap();
    app.coroutines().start_on(guide, endings::Guide::talk()).unwrap();
    let mut other = App::builder().strict().register::<T>().build().unwrap();
    let report = other.load_from_bytes(&app.save_to_bytes().unwrap(), LoadPolicy::default());
    let changes = report.unwrap().changes;
    assert!(changes.iter().all(|it| it.kind == ChangeKind::CoroutineRestarted), "{changes:?}");
    run(&mut other, 1);
    (changes.len(), other.world().resource::<Transcript>().lines.clone())
}

#[test]
fn yields_that_look_alike_are_told_apart_by_their_branches_and_what_leads_up_to_them() {
    let (restarts, lines) = endings_in::<endings_tuned::Guide>();
    assert_eq!((restarts, lines.join(", ")), (0, "won at last, 1, farewell".to_owned()));
    let (restarts, lines) = endings_in::<endings_reordered::Guide>();
    assert_eq!((restarts, lines.join(", ")), (3, "goodbye".to_owned()));
}

#[rustfmt::skip]
builds! {
    counting {
        coroutine!(pub fn call(&self, cx: &mut Ctx) { for n in 0..5_u32 { say(cx, n); yield; } });
    }
    listing {
        coroutine!(pub fn call(&self, cx: &mut Ctx) { for n in [7, 8_u32] { say(cx, n); yield; } });
    }
}

#[test]
fn the_ends_of_a_range_are_not_taken_for_the_rest_of_a_list() {
    let mut app = App::builder().register::<counting::Guide>().build().unwrap();
    let entity = app.world_mut().spawn("Guide");
    let guide = app.world_mut().add(entity, counting::Guide).unwrap();
    app.coroutines().start_on(guide, counting::Guide::call()).unwrap();
    let mut other = App::builder().strict().register::<listing::Guide>().build().unwrap();
    let report = other.load_from_bytes(&app.save_to_bytes().unwrap(), LoadPolicy::default());
    assert_eq!(report.unwrap().changes[0].kind, ChangeKind::CoroutineRestarted);
    run(&mut other, 1);
    assert_eq!(other.world().resource::<Transcript>().lines, ["7"]);
}

/// A test that the coroutine `$old`, saved at its first wait, restarts or goes on in `$new`, and
/// says `$said` within two frames.
macro_rules! edits {
    ($($test:ident($cx:ident, $n:ident) $old:tt => $new:tt $restarts:literal $said:literal;)*) => {$(
        #[allow(clippy::pedantic, clippy::style, clippy::complexity, unused_variables)]
        mod $test {
            use super::*;

            builds! {
                old { coroutine!(pub fn act($cx: &mut Ctx, $n: u32) $old); }
                new { coroutine!(pub fn act($cx: &mut Ctx, $n: u32) $new); }
            }

            #[test]
            fn never_resumes_at_a_wrong_place() {
                let mut app = App::builder().register::<old::Guide>().build().unwrap();
                let entity = app.world_mut().spawn("Guide");
                let guide = app.world_mut().add(entity, old::Guide).unwrap();
                app.coroutines().start_on(guide, old::Guide::act(1)).unwrap();
                assert_eq!(carried::<new::Guide>(&mut app), ($restarts, $said.to_owned()));
            }
        }
    )*};
}

fn carried<T: Component>(app: &mut App) -> (bool, String) {
    let mut other = App::builder().strict().register::<T>().build().unwrap();
    let report = other.load_from_bytes(&app.save_to_bytes().unwrap(), LoadPolicy::default());
    let changes = report.unwrap().changes;
    assert!(changes.iter().all(|it| it.kind == ChangeKind::CoroutineRestarted), "{changes:?}");
    run(&mut other, 2);
    (!changes.is_empty(), other.world().resource::<Transcript>().lines.join(", "))
}

#[rustfmt::skip]
edits! {
    nested_loops_swapped(cx, n)
        { for row in 0..2 { for col in 5..8 { yield; say(cx, row * 10 + col); } } } =>
        { for col in 5..8 { for row in 0..2 { yield; say(cx, row * 10 + col); } } } true "5";
    loops_in_a_row_swapped(cx, n)
        { for i in 0..n { yield; say(cx, "up"); } for i in n..3 { yield; say(cx, "down"); } } =>
        { for i in n..3 { yield; say(cx, "down"); } for i in 0..n { yield; say(cx, "up"); } } true "down";
    lists_in_a_row_swapped(cx, n)
        { for i in ["a"] { yield; say(cx, i); } for i in ["b"] { yield; say(cx, i); } } =>
        { for i in ["b"] { yield; say(cx, i); } for i in ["a"] { yield; say(cx, i); } } true "b";
    one_loop_split(cx, n)
        { for i in 0..2 { yield; say(cx, i); yield pause(1); } } =>
        { for i in 0..2 { yield; say(cx, i); } for i in 0..2 { yield pause(1); } } true "0";
    while_negated(cx, n)
        { while n > 0 { yield; say(cx, "some"); } } =>
        { while n < 1 { yield; say(cx, "none"); } } true "";
    branches_swapped(cx, n)
        { if n > 0 { yield pause(1); say(cx, "won") } else { yield; say(cx, "lost") } } =>
        { if n < 1 { yield pause(2); say(cx, "lost") } else { yield; say(cx, "won") } } true "won";
    early_exit_swapped(cx, n)
        { if n < 1 { yield pause(1); say(cx, "lost"); return; } yield; say(cx, "won") } =>
        { if n > 0 { yield pause(1); say(cx, "won"); return; } yield; say(cx, "lost") } true "won";
    case_renumbered(cx, n)
        { if n == 1 { yield pause(1); say(cx, "one") } else { yield; say(cx, "two") } } =>
        { if n == 2 { yield pause(1); say(cx, "two") } else { yield; say(cx, "one") } } true "one";
    earlier_arm_changed(cx, n)
        { match n { 2 => say(cx, "two"), _ => { yield; say(cx, "one") } } } =>
        { match n { 1 => say(cx, "one"), _ => { yield; say(cx, "two") } } } true "one";
    let_else_negated(cx, n)
        { let 0 = n else { yield; say(cx, "some"); return }; } =>
        { let 1.. = n else { yield; say(cx, "none"); return }; } true "";
    operands_swapped(cx, n)
        { let (a, b, ()) = (n + 1, n * 7, yield); say(cx, a * 10 + b); } =>
        { let (b, a, ()) = (n * 7, n + 1, yield); say(cx, a * 10 + b); } true "27";
    amounts_tuned(cx, n)
        { for i in 0..2 { if n < 5 { match n { 0..3 => { yield; say(cx, i); } _ => {} } } } } =>
        { for i in 0..9 { if n < 7 { match n { 0..4 => { yield; say(cx, i + 10); } _ => {} } } } } false "10, 11";
    lines_reworded(cx, n)
        { for line in ["a", "b"] { yield; say(cx, line); } } =>
        { for line in ["x", "y", "z"] { yield; if n > 0 { say(cx, line); } } } false "a, b";
}
