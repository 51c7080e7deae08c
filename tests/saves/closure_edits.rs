//! A saved closure is found in a later build, and never taken for another.

use ignifx::ComponentType;
use ignifx::prelude::*;
use ignifx::snapshot::LoadPolicy;
use ignifx_tests::run;

#[resource]
struct Bells {
    hurt: Signal<i32>,
    healed: Signal<i32>,
    poisoned: Signal<i32>,
    total: i32,
}

fn add(world: &mut World, amount: i32) {
    world.resource_mut::<Bells>().total += amount;
}

/// One build of a script, whose `$method` connects closures to the bells.
macro_rules! build {
    ($name:ident $method:ident: $($bell:ident |$cx:ident, $n:ident| $body:expr),*) => {
        #[script(type_id = "test/Listener", register = false)]
        struct $name;

        #[script]
        impl $name {
            fn awake(&mut self, cx: &mut Ctx) {
                self.$method(cx);
            }

            fn $method(&self, cx: &Ctx) {
                let bells = cx.resource::<Bells>();
                $(bells.$bell.connect(cx, |_: &mut Self, $cx, $n| $body);)*
            }
        }
    };
}

build!(First listen: hurt |cx, n| add(cx, -n), healed |cx, n| add(cx, n * 10));
build!(Swapped listen: healed |cx, n| add(cx, n * 10), hurt |cx, n| add(cx, -n));
build!(Moved hear: hurt |cx, n| add(cx, -n), healed |cx, n| add(cx, n * 10));
build!(Edited listen: healed |cx, n| add(cx, n * 100), hurt |cx, n| add(cx, n * -2));
build!(Grown listen: hurt |cx, n| add(cx, n * 7), hurt |cx, n| add(cx, -n), healed |cx, n| add(cx, n * 10));
build!(Replaced listen: poisoned |cx, n| add(cx, n * 7), healed |cx, n| add(cx, n * 10));
build!(Split listen: hurt |cx, n| add(cx, n * 7), hurt |cx, n| add(cx, n * 8), healed |cx, n| add(cx, n * 10));
build!(Shrunk listen: hurt |cx, n| add(cx, -n), healed |cx, n| add(cx, n * 10));

fn playing<T: Script>() -> App {
    let mut app = App::builder().strict().register::<T>().build().unwrap();
    let entity = app.world_mut().spawn("it");
    app.world_mut().add(entity, T::default()).unwrap();
    run(&mut app, 1);
    app
}

fn ring(app: &mut App) -> i32 {
    let Bells { hurt, healed, .. } = app.world().resource::<Bells>();
    for bell in [hurt.clone(), healed.clone()] {
        bell.emit(app.world_mut(), 1);
    }
    app.world().resource::<Bells>().total
}

fn loaded<Old: Script, New: Script>(policy: LoadPolicy) -> Result<(i32, usize)> {
    let mut app = App::builder().strict().register::<New>().build()?;
    let report = app.load_from_bytes(&playing::<Old>().save_to_bytes()?, policy)?;
    Ok((ring(&mut app), report.changes.len()))
}

#[test]
fn it_survives_a_move_an_edit_and_a_new_neighbour() {
    assert_eq!(loaded::<First, Swapped>(LoadPolicy::default()).unwrap(), (9, 0));
    assert_eq!(loaded::<First, Moved>(LoadPolicy::default()).unwrap(), (9, 0));
    assert_eq!(loaded::<First, Edited>(LoadPolicy::default()).unwrap(), (98, 0));
    assert_eq!(loaded::<First, Grown>(LoadPolicy::default()).unwrap(), (9, 0));
}

#[test]
fn one_that_is_gone_or_in_doubt_is_reported() {
    let loads = [loaded::<First, Replaced>, loaded::<First, Split>, loaded::<Grown, Shrunk>];
    for (load, total) in loads.into_iter().zip([10, 10, 9]) {
        let error = load(LoadPolicy::default()).unwrap_err().to_string();
        assert!(
            error.contains("IGX-2804") && error.contains("Listener::listen::{closure}`"),
            "{error}"
        );
        assert_eq!(load(LoadPolicy::default().drop_unknown()).unwrap(), (total, 1));
    }
}

#[test]
fn a_reload_runs_the_new_code() {
    let mut app = playing::<First>();
    app.world_mut().replace_types([ComponentType::of::<Edited>()]).unwrap();
    assert_eq!(ring(&mut app), 98);
}
