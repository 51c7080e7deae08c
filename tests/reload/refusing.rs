use ignifx::ComponentType;
use ignifx::prelude::*;
use ignifx_tests::code;

use crate::cast::*;

mover! {
    Next(register = false) {}
}

#[component(type_id = "test/Tag")]
struct Tag;

#[component(type_id = "test/Tag", register = false)]
struct NextTag;

#[test]
fn a_refused_replacement_leaves_the_old_type_running_and_the_others_proceed() {
    mover! { Greedy(register = false, old_ids("test/Tag")) {} }
    mover! { Panicky(register = false) { #[init("no default".parse().expect("no default"))] pub _never: u8, } }
    #[component(type_id = "test/Mover", register = false)]
    struct NoScript;

    let cases = [
        (ComponentType::of::<Greedy>(), 203),
        (ComponentType::of::<Panicky>(), 2001),
        (ComponentType::of::<NoScript>(), 203),
    ];
    for (refused, number) in cases {
        let mut game = Game::new();
        let report = game.world().replace_types([refused, ComponentType::of::<NextTag>()]).unwrap();
        assert_eq!(
            (codes(&report.errors), report.type_ids),
            (vec![number], vec!["test/Tag".into()])
        );
        let notes = game.step();
        assert!(notes.len() == 1 && notes[0].contains(&format!("IGX-{number:04}")), "{notes:?}");
        assert_eq!(game.get::<Mover>().travelled, 9.0);
    }
}

#[test]
fn a_type_that_is_refused_after_its_last_callbacks_begins_again_in_the_old_code() {
    mover! { Fussy(register = false, schema_version = 2, migrate = migrate) {} }

    fn migrate(_: u32, props: &mut Props) -> Result {
        props.get("travelled").map(drop).ok_or(Error::new(Code::SAVE_MISMATCH, "no runtime fields"))
    }

    let mut game = Game::new();
    let report = game.swap_in::<Fussy>();
    assert_eq!((report.errors.len(), report.type_ids.len()), (1, 0), "{report:?}");
    let notes = game.step();
    assert_eq!(notes[2..4], ["Mover.on_detach", "Mover.on_attach"]);
    assert_eq!(notes[5..], ["Mover.awake", "Mover.on_enable", "Mover.start"]);
    assert_eq!(game.get::<Mover>().travelled, 9.0);
}

#[test]
fn inside_a_callback_it_fails_and_changes_nothing() {
    let mut game = Game::new();
    game.as_mover(|_, cx| {
        let scene = cx.active_scene();
        assert_eq!(code(cx.replace_types([ComponentType::of::<Next>()])), 208);
        assert_eq!(code(cx.reload_scene(scene)), 208);
        assert_eq!(code(cx.reload_file("a.json")), 208);
    });
    assert_eq!(game.step(), [""; 0]);
    assert_eq!(game.get::<Mover>().travelled, 9.0);
}

#[test]
fn a_system_may_apply_it_in_the_middle_of_a_frame() {
    let swap = |world: &mut World, _| world.replace_types([ComponentType::of::<Next>()]).map(drop);
    let mut app = App::builder().strict().system(Phase::Update, swap).build().unwrap();
    let hero = app.world_mut().spawn("Hero");
    app.world_mut().add(hero, Mover::default()).unwrap();
    ignifx_tests::run(&mut app, 2);
    assert!(
        take_notes().ends_with(&["Next.awake", "Next.on_enable", "Next.start"].map(String::from))
    );
}
