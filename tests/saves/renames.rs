//! A renamed handler or type is found in a later build, and never taken for another.

use ignifx::ComponentType;
use ignifx::capture::ChangeKind::{self, FieldDropped, Renamed};
use ignifx::prelude::*;
use ignifx::snapshot::LoadPolicy;
use ignifx_tests::run;

use crate::forging::edited;
use crate::kept_fields::{build, hot_reloaded, one, patched, playing};

#[resource]
struct Gongs {
    hurt: Signal<i32>,
    healed: Signal<i32>,
    woken: Signal<bool>,
    total: i32,
}

fn add(world: &mut World, amount: i32) {
    world.resource_mut::<Gongs>().total += amount;
}

fn strike(app: &mut App) -> i32 {
    let Gongs { hurt, healed, .. } = app.world().resource::<Gongs>();
    for (gong, amount) in [(hurt.clone(), 1), (healed.clone(), 1000)] {
        gong.emit(app.world_mut(), amount);
    }
    app.world().resource::<Gongs>().total
}

/// One build of a script, whose handlers each add a multiple of what a gong sends.
macro_rules! listener {
    ($name:ident: $($(#[$attr:meta])* $($gong:ident)? => $handler:ident($type:ty) * $factor:literal),*) => {
        #[script(type_id = "renames/Listener", register = false)]
        struct $name;

        #[script]
        impl $name {
            fn awake(&mut self, cx: &mut Ctx) {
                $($(self.connect(cx, &cx.resource::<Gongs>().$gong, Self::$handler);)?)*
            }

            $($(#[$attr])*
            #[allow(dead_code)]
            fn $handler(&mut self, cx: &mut Ctx, amount: &$type) {
                add(cx, i32::from(*amount) * $factor);
            })*
        }
    };
}

listener!(First: hurt => wince(i32) * 2, healed => smile(i32) * 3);
listener!(OneRenamed: hurt => flinch(i32) * 2, healed => smile(i32) * 3);
listener!(BothRenamed: healed => grin(i32) * 3, hurt => flinch(i32) * 2);
listener!(Reworked: hurt => flinch(i32) * 5, healed => smile(i32) * 3, woken => yawn(bool) * 1);
listener!(Forked: hurt => flinch(i32) * 5, hurt => groan(i32) * 7, healed => smile(i32) * 3);
listener!(Replaced: healed => smile(i32) * 3, healed => thank(i32) * 9);
listener!(WithSpare: hurt => wince(i32) * 2, => spare(i32) * 2);
listener!(OnlySpare: hurt => spare(i32) * 2);
listener!(Aliased:
    hurt => flinch(i32) * 5,
    #[saved(alias = "cringe")] #[saved(alias = "wince")] hurt => groan(i32) * 7,
    healed => smile(i32) * 3
);

fn save_of<T: Component>() -> Vec<u8> {
    playing(build::<T>(), T::default()).save_to_bytes().unwrap()
}

/// The same with no manifest, as the first release wrote it.
fn without_manifest(save: &[u8]) -> Vec<u8> {
    let save = edited(save, "build", "other");
    crate::forging::in_version_1(&crate::fixture::bodies(&save).next().unwrap())
}

fn load(save: &[u8], builder: AppBuilder) -> Result<(App, Vec<ChangeKind>), String> {
    let mut app = builder.build().unwrap();
    let report = app.load_from_bytes(save, LoadPolicy::default()).map_err(|it| it.to_string())?;
    Ok((app, report.changes.iter().map(|it| it.kind).collect()))
}

fn struck<T: Component>(save: &[u8]) -> Result<(i32, Vec<ChangeKind>), String> {
    load(save, build::<T>()).map(|(mut app, changes)| (strike(&mut app), changes))
}

#[track_caller]
fn assert_refused<T>(outcome: Result<T, String>, words: &[&str]) {
    let error = outcome.err().expect("it loaded");
    assert!(error.contains("IGX-2804") && words.iter().all(|it| error.contains(it)), "{error}");
}

#[test]
fn a_handler_is_known_by_its_body_or_by_where_it_is_connected() {
    let save = save_of::<First>();
    assert_eq!(struck::<OneRenamed>(&save), Ok((3002, vec![Renamed])));
    assert_eq!(struck::<BothRenamed>(&save), Ok((3002, vec![Renamed; 2])));
    assert_eq!(struck::<Reworked>(&save), Ok((3005, vec![Renamed])));
}

#[test]
fn a_handler_in_doubt_takes_an_alias() {
    let (save, alias) = (save_of::<First>(), r#"#[saved(alias = "wince")]"#);
    assert_refused(struck::<Forked>(&save), &[alias, "`flinch` or `groan`"]);
    assert_refused(struck::<Replaced>(&save), &[alias]);
    assert_refused(struck::<OnlySpare>(&save_of::<WithSpare>()), &[alias]);
    assert_eq!(struck::<Aliased>(&save), Ok((3007, vec![])));
}

#[test]
fn a_save_with_no_manifest_goes_by_what_the_handler_is_sent() {
    let save = without_manifest(&save_of::<First>());
    assert_eq!(struck::<Reworked>(&save), Ok((3005, vec![Renamed])));
    assert_eq!(struck::<Aliased>(&save), Ok((3007, vec![])));
    assert_refused(struck::<Forked>(&save), &["`flinch` or `groan`"]);
    assert_refused(struck::<BothRenamed>(&save), &["wince"]);
}

#[test]
fn a_reload_follows_a_handler_and_recreates_nothing() {
    let mut app = playing(build::<First>(), First);
    assert_eq!(strike(&mut hot_reloaded(&mut app, build::<BothRenamed>())), 3002);

    let report = app.world_mut().replace_types([ComponentType::of::<Reworked>()]).unwrap();
    assert_eq!((report.kind, strike(&mut app)), (ignifx::reload::ReportKind::Patch, 3005));
    assert!(report.warnings[0].message().contains("renamed `flinch`"), "{report:?}");
}

#[saved]
fn pay_wages(world: &mut World) {
    add(world, 40);
}

#[saved(alias = "grant_tip", alias = "renames::give_gift")]
#[ignifx::saved(alias = "slip_note")]
fn pay_bonus(world: &mut World) {
    add(world, 2);
}

#[test]
fn a_free_function_is_matched_or_found_by_an_alias() {
    let mut app = App::headless();
    app.world_mut().defer(pay_wages);
    app.world_mut().defer(pay_bonus);
    let save = app.save_to_bytes().unwrap();
    let cases = [
        ("pay_wages", "hand_over", vec![Renamed]),
        ("pay_bonus", "grant_tip", vec![]),
        ("pay_bonus", "give_gift", vec![]),
        ("pay_bonus", "slip_note", vec![]),
    ];
    for (name, old_name, expected) in cases {
        let (mut app, changes) = load(&edited(&save, name, old_name), App::builder()).unwrap();
        run(&mut app, 1);
        assert_eq!((app.world().resource::<Gongs>().total, changes), (42, expected));
    }
}

/// One build of a script with no id, which has a handler, a closure, a coroutine and a tween.
macro_rules! door {
    ($(#[$above:meta])* $name:ident $(#[$beneath:meta])* { $($fields:tt)* } $($items:tt)*) => {
        $(#[$above])*
        #[script(register = false)]
        $(#[$beneath])*
        struct $name {
            angle: f32,
            knocks: i32,
            $($fields)*
        }

        #[script]
        impl $name {
            fn start(&mut self, cx: &mut Ctx) {
                let gongs = cx.resource::<Gongs>();
                self.connect(cx, &gongs.hurt, Self::knock);
                self.connect(cx, &gongs.healed, |this, _, amount| this.knocks += amount);
                self.start_coroutine(cx, Self::creak());
                let tween = tween!($name.angle => 90.0, 0.1).on_complete(Self::slam);
                cx.tween(tween).unwrap();
            }

            fn knock(&mut self, _: &mut Ctx, amount: &i32) {
                self.knocks += amount;
            }

            fn slam(world: &mut World) {
                add(world, 7);
            }

            coroutine!(
                fn creak(&mut self) {
                    yield wait_seconds(0.1);
                    self.knocks += 20;
                }
            );

            $($items)*
        }
    };
}

door!(Door {});
door!(Gate {});
door!(Hatch {});
door!(Portal { glow: f32, } fn on_destroy(&mut self) {});
door!(
    #[saved(alias = "Door")]
    Above {}
);
door!(Beneath #[ignifx::saved(alias = "Flap", alias = "renames::Door")] {});

fn opening(builder: AppBuilder) -> App {
    let mut app = playing(builder.register::<Door>(), Door::default());
    run(&mut app, 2);
    app
}

macro_rules! assert_opens {
    ($app:expr, $type:ty) => {{
        let app = &mut $app;
        run(app, 30);
        let (total, door) = (strike(app), one::<$type>(app));
        assert_eq!((total, door.angle, door.knocks), (7, 90.0, 1021));
    }};
}

#[test]
fn a_type_is_followed_by_its_handlers_closures_coroutines_and_tweens() {
    let mut old = opening(App::builder());
    let (mut app, changes) = patched(&mut old, build::<Gate>());
    assert_eq!(changes, [Renamed]);
    assert_opens!(app, Gate);
    assert_opens!(patched(&mut old, build::<Portal>()).0, Portal);
    assert_opens!(patched(&mut old, build::<Portal>().register::<Gate>()).0, Gate);
    let save = without_manifest(&old.save_to_bytes().unwrap());
    assert_opens!(load(&save, build::<Gate>()).unwrap().0, Gate);
    assert_opens!(hot_reloaded(&mut old, build::<Gate>()), Gate);
}

#[test]
fn a_type_in_doubt_takes_an_alias() {
    let (save, alias) =
        (opening(App::builder()).save_to_bytes().unwrap(), r#"#[saved(alias = "Door")]"#);
    for save in [without_manifest(&save), save] {
        assert_refused(
            load(&save, build::<Gate>().register::<Hatch>()),
            &[alias, "Gate` or", "Hatch"],
        );
        let (mut app, changes) = load(&save, build::<Gate>().register::<Above>()).unwrap();
        assert_eq!(changes, []);
        assert_opens!(app, Above);
        assert_opens!(load(&save, build::<Gate>().register::<Beneath>()).unwrap().0, Beneath);
    }
    let had_both = opening(build::<Gate>()).save_to_bytes().unwrap();
    assert_refused(load(&had_both, build::<Gate>()), &[alias]);
}

#[test]
fn the_history_keeps_its_old_names_through_later_saves() {
    let second = || build::<Gate>().keep_history(1.0);
    let mut app = patched(&mut opening(App::builder().keep_history(1.0)), second()).0;
    run(&mut app, 1);
    let (mut app, changes) = patched(&mut app, second());
    assert_eq!((app.rewind(2).unwrap(), changes), (2, vec![]));
    assert_opens!(app, Gate);
}

#[component(register = false)]
struct Frozen;

#[component(register = false)]
struct Burning;

#[test]
fn a_type_with_nothing_to_know_it_by_is_not_guessed() {
    assert_refused(load(&save_of::<Frozen>(), build::<Burning>()), &[r#"alias = "Frozen""#]);
}

#[resource(register = false)]
struct Score {
    best_lap: u32,
    laps: u32,
    crashes: u32,
}

#[resource(register = false)]
struct Tally {
    best_lap: u32,
    laps: u32,
}

#[state(register = false)]
struct Shop {
    visits: u32,
}

#[state]
impl Shop {}

#[state(register = false)]
struct Market {
    visits: u32,
}

#[state]
impl Market {}

#[test]
fn resources_and_states_are_matched_too() {
    let score = Score { best_lap: 61, laps: 3, crashes: 1 };
    let mut old = build::<Shop>().resource(score).build().unwrap();
    old.world_mut().push_state(Shop { visits: 1 });
    run(&mut old, 1);
    old.world_mut().push_state(Shop { visits: 2 });
    let (mut app, changes) = patched(&mut old, build::<Market>().resource(Tally::default()));
    assert_eq!(changes, [Renamed, Renamed, FieldDropped]);
    assert_eq!(one::<Market>(&app).visits, 1);
    run(&mut app, 1);
    assert_eq!(app.world().state_stack().count(), 2);
    assert_eq!(app.world().resource::<Tally>().best_lap, 61);
}
