use ignifx::prelude::*;
use ignifx::reload::{Outline, Report, ReportKind};
use ignifx::{ComponentType, Source};
use ignifx_tests::DT;

use crate::cast::*;

mover! {
    Faster(register = false) {
        // Defaults and options are no part of the shape.
        #[field(default = 50.0, max = 99.0)]
        pub speed: f32,
        #[field]
        pub target: EntityRef,
        #[field(transient)]
        pub scratch: u32,
        #[init(4)]
        pub added: u8,
    }

    fn update(&mut self) {
        self.travelled += self.speed * 10.0;
    }

    fn on_bell(&mut self, _: &mut Ctx, _: &Bell) {
        note("new bell");
    }

    coroutine!(
        fn count(&mut self, from: u32) {
            let mut turns = from;
            loop {
                yield;
                turns += 100;
                note(format!("new turn {turns}"));
            }
        }
    );
}

mover! {
    Earlier(register = false, execution_order = -5) {
        #[field] pub speed: f32,
        #[field] pub target: EntityRef,
        #[field] pub scratch: u32,
    }

    fn late_update(&self) {
        note(format!("mover {}", self.speed));
    }

    fn on_hot_reload(world: &mut World, previous: &Outline) -> Result<(), &'static str> {
        note(format!("was {} {:?}; {} now", previous.name, previous.fields, world.query::<Self>().count()));
        Err("the hook fails")
    }
}

#[script]
struct Bystander;

#[script]
impl Bystander {
    fn late_update(&self) {
        note("bystander");
    }
}

#[test]
fn a_patch_keeps_the_instance_and_runs_the_new_code() {
    let mut game = Game::new();
    let (mover, hero) = (game.mover, game.hero);
    let uid = game.world().component_uid(mover);
    let report = game.swap_in::<Faster>();
    assert_eq!((report.kind, report.instances), (ReportKind::Patch, 1));
    assert_eq!(report.type_ids, ["test/Mover"]);
    assert!(report.warnings.is_empty() && report.errors.is_empty(), "{report:?}");

    assert_eq!(game.step(), [""; 0]);
    let &Faster { speed, target, scratch, added, travelled } = game.get();
    assert_eq!((speed, target, scratch, added, travelled), (3.0, hero.into(), 9, 4, 36.0));
    assert_eq!(game.world().find::<Faster>(hero).map(ComponentRef::id), Some(mover));
    assert_eq!(game.world().component_uid(mover), uid);
    assert_eq!(game.get::<dyn Moves>().travelled(), 36.0);
}

#[test]
fn connections_and_coroutines_go_on_in_the_new_code() {
    let mut game = Game::new();
    let mut handles = None;
    game.as_mover(|mover, cx| {
        handles =
            Some((mover.subscribe(cx, Mover::on_bell), mover.start_coroutine(cx, Mover::count(5))));
        mover.connect(cx, Source::event().deferred(), Mover::on_bell);
    });
    game.world().connect(Source::event(), |_: &mut World, _: &Bell| note("the app's bell"));
    assert_eq!(game.step(), ["old turn 6"]);
    game.world().emit(Bell);
    assert_eq!(take_notes(), ["old bell", "the app's bell"]);

    assert_eq!(game.swap_in::<Faster>().kind, ReportKind::Patch);
    assert_eq!(game.step(), ["new bell", "new turn 106"]);
    game.world().emit(Bell);
    assert_eq!(take_notes(), ["new bell", "the app's bell"]);

    let (connection, coroutine) = handles.unwrap();
    game.world().disconnect(connection);
    coroutine.stop(game.world());
    game.world().emit(Bell);
    assert_eq!(game.step(), ["the app's bell", "new bell", "new bell"], "two were queued");
}

#[test]
fn the_new_callbacks_and_order_hold_and_a_failing_hook_undoes_nothing() {
    let mut game = Game::new();
    let other = game.world().spawn("Other");
    game.world().add(other, Bystander).unwrap();
    game.world().add(other, Mover::default()).unwrap();
    game.step();

    let report = game.swap_in::<Earlier>();
    assert_eq!((report.instances, codes(&report.errors)), (2, vec![2000]));
    let notes = take_notes();
    assert_eq!(notes[0], r#"was Mover ["speed", "target", "scratch"]; 2 now"#);
    assert!(notes.len() == 2 && notes[1].contains("Earlier::on_hot_reload"), "{notes:?}");
    assert_eq!(game.step(), ["mover 3", "mover 1", "bystander"]);
    assert_eq!(game.get::<Earlier>().travelled, 9.0);
}

#[test]
fn the_old_type_says_that_it_was_replaced_until_it_is_swapped_back() {
    let mut game = Game::new();
    let hero = game.hero;
    let reference = game.world().find::<Mover>(hero).unwrap();
    game.swap_in::<Faster>();
    let world = game.world();
    assert!(world.get::<Mover>(hero).is_none());
    let errors = [
        world.require::<Mover>(hero).map(drop),
        reference.require(world).map(drop),
        world.add(hero, Mover::default()).map(drop),
    ];
    for error in errors.map(Result::unwrap_err) {
        assert!(
            error.to_string().starts_with("IGX-2905") && error.message().contains("Faster"),
            "{error}"
        );
    }
    assert!(world.registered_types().contains(&("test/Mover", ComponentType::of::<Faster>())));

    game.step();
    assert_eq!(game.swap_in::<Mover>().kind, ReportKind::Patch);
    game.step();
    assert_eq!(reference.require(game.world()).unwrap().travelled, 39.0);
}

#[test]
fn only_true_replacements_are_reported_and_the_report_is_an_event() {
    #[component(type_id = "test/Newcomer", register = false)]
    struct Newcomer;

    let mut game = Game::new();
    game.world()
        .connect(Source::event(), |_: &mut World, it: &Report| note(format!("{:?}", it.type_ids)));
    let newcomer = ComponentType::of::<Newcomer>();
    let types = [newcomer, ComponentType::of::<Mover>(), ComponentType::of::<Bystander>()];
    let report = game.world().replace_types(types).unwrap();
    assert_eq!((report.type_ids.len(), report.instances), (0, 0));
    assert!(game.world().registered_types().contains(&("test/Newcomer", newcomer)));
    game.swap_in::<Faster>();
    assert_eq!(take_notes(), ["[]", "[\"test/Mover\"]"]);
}

#[test]
fn a_script_that_was_disabled_for_failing_gets_a_fresh_start() {
    mover! {
        Broken(register = false) {
            #[field] pub speed: f32,
            #[field] pub target: EntityRef,
            #[field] pub scratch: u32,
        }

        fn update(&self) -> Result<(), &'static str> {
            Err("broken")
        }
    }

    let mut game = Game::new();
    let (mover, other) = (game.mover, game.world().spawn("Off on purpose"));
    let off = game.world().add(other, Mover::default()).unwrap();
    game.world().set_enabled(off, false).unwrap();
    game.swap_in::<Broken>();
    (0..3).for_each(|_| _ = game.step());
    assert!(!game.world().is_enabled(mover));

    game.swap_in::<Faster>();
    assert_eq!(game.step(), ["Faster.on_enable"]);
    assert_eq!(game.get::<Faster>().travelled, 36.0);
    assert!(!game.world().is_enabled(off));
}

#[test]
fn what_requires_a_replaced_type_gets_the_new_one() {
    #[component(requires(Mover))]
    struct Rider;

    let mut game = Game::new();
    game.swap_in::<Faster>();
    let (hero, other) = (game.hero, game.world().spawn("Other"));
    for entity in [hero, other] {
        game.world().add(entity, Rider).unwrap();
        assert_eq!(game.world().components::<dyn Moves>(entity).count(), 1);
        assert!(game.world().has::<Faster>(entity));
    }
}

#[test]
fn a_tween_goes_on_if_the_new_type_has_one_for_its_field() {
    let _named_somewhere = || tween!(Faster.speed => 0.0, 1.0);
    let mut game = Game::new();
    let hero = game.hero;
    let kept = game.world().tween(tween!(Mover.speed => 13.0, 10.0 * DT).on(hero)).unwrap();
    let lost = game.world().tween(tween!(Mover.travelled => 0.0, 9.0).on(hero)).unwrap();
    (0..4).for_each(|_| _ = game.step());

    let report = game.swap_in::<Faster>();
    assert_eq!((report.kind, codes(&report.warnings)), (ReportKind::Patch, vec![2900]));
    assert!(report.warnings[0].message().contains("Mover.travelled"), "{report:?}");
    game.step();
    assert!((game.get::<Faster>().speed - 8.0).abs() < 1e-3);
    assert!(!kept.is_done(game.world()) && lost.is_done(game.world()));
}

#[test]
fn a_coroutine_still_hears_the_signal_that_it_waits_for() {
    macro_rules! door {
        ($name:ident $($option:tt)*) => {
            #[script(type_id = "test/Door", $($option)*)]
            struct $name {
                knocked: Signal<u32>,
            }

            #[script]
            impl $name {
                fn start(&mut self, cx: &mut Ctx) {
                    self.start_coroutine(cx, Self::answer());
                }

                coroutine!(
                    fn answer(&mut self) {
                        let knocks = yield self.knocked.next();
                        note(format!("{} heard {knocks}", Self::INFO.name));
                    }
                );
            }
        };
    }
    door!(Door);
    door!(Patched register = false);
    door!(Recreated register = false, hot_reload = "recreate");

    let mut game = Game::new();
    let hero = game.hero;
    game.world().add(hero, Door::default()).unwrap();
    let knocked = Source::from(&game.get::<Door>().knocked);
    game.world()
        .connect(knocked, |_: &mut World, knocks: &u32| note(format!("neighbour {knocks}")));
    game.step();

    assert_eq!(game.swap_in::<Patched>().kind, ReportKind::Patch);
    game.world().call(hero, |door: &mut Patched, cx| door.knocked.emit(cx, 2)).unwrap();
    assert_eq!(game.step(), ["neighbour 2", "Patched heard 2"]);
    game.swap_in::<Recreated>();
    game.world().call(hero, |door: &mut Recreated, cx| door.knocked.emit(cx, 3)).unwrap();
    assert_eq!(game.step(), ["neighbour 3"]);
}
