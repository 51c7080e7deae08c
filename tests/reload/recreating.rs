use ignifx::ComponentType;
use ignifx::prelude::*;
use ignifx::reload::ReportKind;

use crate::cast::*;

mover! {
    Reborn(register = false, hot_reload = "recreate") {
        #[field] pub speed: f32,
        #[field] pub target: EntityRef,
        #[field(transient, default = 2)] pub scratch: u32,
    }
}

mover! {
    Reshaped(register = false) {
        #[field(default = 7)] pub gear: u32,
        #[field] pub speed: f64,
    }
}

mover! {
    Plain(register = false) {
        #[field] pub speed: f32,
        #[field] pub target: EntityRef,
        #[field] pub scratch: u32,
    }

    coroutine!(
        fn count(&mut self, from: u32) {
            note(from);
        }
    );
}

#[component]
struct Follower {
    #[field]
    leader: ComponentRef<dyn Moves>,
}

#[test]
fn a_recreated_script_ends_at_once_and_begins_again_from_its_schema_fields() {
    let mut game = Game::new();
    let (hero, mover) = (game.hero, game.mover);
    game.as_mover(|mover, cx| {
        mover.subscribe(cx, Mover::on_bell);
        mover.start_coroutine(cx, Mover::count(0));
    });
    let (uid, leader) = (game.world().component_uid(mover), game.world().find(hero).unwrap());
    let follower = game.world().add(hero, Follower { leader }).unwrap();

    let report = game.swap_in::<Reborn>();
    assert_eq!((report.kind, report.instances), (ReportKind::Recreate, 1));
    assert!(report.warnings.is_empty(), "{report:?}");
    assert_eq!(
        take_notes(),
        ["Mover.on_disable", "Mover.on_destroy", "Mover.on_detach", "Reborn.on_attach"]
    );
    game.world().emit(Bell);
    assert_eq!(game.step(), ["Reborn.awake", "Reborn.on_enable", "Reborn.start"]);

    let &Reborn { speed, target, scratch, travelled } = game.get();
    assert_eq!((speed, target, scratch, travelled), (3.0, hero.into(), 2, 0.0));
    assert_eq!(game.world().component_uid(mover), uid);
    assert!(game.world().component_ids(hero).eq([mover, follower.id()]));
    assert_eq!(game.get::<Follower>().leader.require(game.world()).unwrap().travelled(), 0.0);
}

#[test]
fn a_disabled_script_stays_off_and_a_destroyed_one_is_not_counted() {
    let mut game = Game::new();
    let (mover, doomed) = (game.mover, game.world().spawn("Doomed"));
    game.world().add(doomed, Mover::default()).unwrap();
    game.step();
    game.world().set_enabled(mover, false).unwrap();
    game.world().destroy(doomed);
    take_notes();

    assert_eq!(game.swap_in::<Reborn>().instances, 1);
    let notes = game.step();
    let count = |line: &str| notes.iter().filter(|it| *it == line).count();
    let counts =
        ["Mover.on_destroy", "Reborn.on_attach", "Reborn.awake", "Reborn.on_destroy"].map(count);
    assert_eq!(counts, [2, 1, 0, 0], "{notes:?}");
    assert!(!game.world().is_enabled(mover));
}

#[test]
fn a_new_shape_turns_a_patch_into_a_recreate() {
    let mut game = Game::new();
    let other = game.world().spawn("Other");
    game.world().add(other, Mover::default()).unwrap();
    let report = game.swap_in::<Reshaped>();
    assert_eq!((report.kind, codes(&report.warnings)), (ReportKind::Recreate, vec![207, 607]));
    assert!(report.warnings[1].message().contains("target"), "{report:?}");
    let &Reshaped { gear, speed, travelled } = game.get();
    assert_eq!((gear, speed, travelled), (7, 3.0, 0.0));
}

#[test]
fn shape_goes_down_through_containers_and_records() {
    macro_rules! versions {
        ($($module:ident($($options:tt)*) { $($inner:tt)* })*) => {$(
            mod $module {
                use ignifx::prelude::*;

                #[derive(Default, Field)]
                pub struct Inner { $($inner)* }

                #[component(type_id = "test/Deep", $($options)*)]
                pub struct Deep {
                    #[field]
                    pub all: Vec<Option<Inner>>,
                }
            }
        )*};
    }
    versions! {
        first() { a: u32, b: f32 }
        tuned(register = false) { #[field(default = 3, max = 9)] a: u32, b: f32 }
        retyped(register = false) { a: f32, b: f32 }
        reordered(register = false) { b: f32, a: u32 }
        renamed(register = false) { c: u32, b: f32 }
    }
    let cases = [
        (ComponentType::of::<tuned::Deep>(), ReportKind::Patch),
        (ComponentType::of::<retyped::Deep>(), ReportKind::Recreate),
        (ComponentType::of::<reordered::Deep>(), ReportKind::Recreate),
        (ComponentType::of::<renamed::Deep>(), ReportKind::Recreate),
    ];
    for (next, kind) in cases {
        let mut game = Game::new();
        let hero = game.hero;
        let deep =
            game.world().add(hero, first::Deep { all: vec![None, Some(Default::default())] });
        assert_eq!(game.world().replace_types([next]).unwrap().kind, kind, "{next:?}");
        let all = game.world().reflect(deep.unwrap()).unwrap().field("all");
        assert!(matches!(all, Some(ignifx::schema::Value::Array(items)) if items.len() == 2));
    }
}

#[test]
fn what_cannot_be_carried_recreates_that_type_with_a_warning_that_names_it() {
    type Begin = fn(&mut Mover, &mut Ctx);
    let cases: [(Begin, &str); 3] = [
        (|mover, cx| _ = mover.subscribe(cx, |_, _, _: &Bell| note("closure")), "recreating.rs:"),
        (|mover, cx| _ = mover.subscribe(cx, Mover::on_bell), "on_bell"),
        (|mover, cx| _ = mover.start_coroutine(cx, Mover::count(0)), "count"),
    ];
    for (begin, culprit) in cases {
        let mut game = Game::new();
        game.as_mover(begin);
        let report = game.swap_in::<Plain>();
        assert_eq!((report.kind, codes(&report.warnings)), (ReportKind::Recreate, vec![2900]));
        let warning = report.warnings[0].message();
        assert!(warning.contains("Plain") && warning.contains(culprit), "{warning}");
        take_notes();
        game.world().emit(Bell);
        assert_eq!(game.step(), ["Plain.awake", "Plain.on_enable", "Plain.start"]);
    }
}

#[test]
fn a_field_that_is_not_capture_recreates_unless_it_is_transient() {
    mover! {
        Sharing(register = false) {
            #[field] pub speed: f32,
            #[field] pub target: EntityRef,
            #[field] pub scratch: u32,
            pub _shared: std::rc::Rc<u8>,
        }
    }
    mover! {
        Caching(register = false) {
            #[field] pub speed: f32,
            #[field] pub target: EntityRef,
            #[field] pub scratch: u32,
            #[transient] pub cache: std::rc::Rc<f32>,
        }

        fn on_restored(&mut self) {
            self.cache = self.travelled.into();
        }
    }

    let mut game = Game::new();
    assert_eq!(game.swap_in::<Caching>().kind, ReportKind::Patch);
    assert_eq!(*game.get::<Caching>().cache, 6.0);
    assert_eq!(game.swap_in::<Sharing>().kind, ReportKind::Patch);
    let report = game.swap_in::<Plain>();
    assert_eq!(report.kind, ReportKind::Recreate);
    assert!(report.warnings[0].message().contains("Sharing._shared"), "{report:?}");
}
