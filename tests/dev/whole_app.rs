//! Edits to what the builder gives the app, and edits that are taken back.

use crate::COUNTS;
use crate::session::Session;

#[test]
fn a_schema_version_can_be_taken_back() {
    let (first, second) = (
        "\"game/Counter\")",
        "\"game/Counter\", schema_version = 2, migrate = |_, _| Ok::<(), &str>(()))",
    );
    let mut game = Session::start_from(&[], &[(first, second)]);
    game.edit(&[(second, first)]).assert_continues(COUNTS);
}

#[test]
fn a_system_or_application_that_the_builder_gains_begins_once() {
    const MEMBERS: &str = r#"
        #[game_system] struct Tide { height: u32 }
        #[game_system] impl Tide {
            fn on_init(&mut self) { println!("init=Tide") }
            fn on_resumed(&mut self) { println!("resumed=Tide") }
            fn update(&mut self) { self.height += 1; println!("tide={}", self.height) }
        }
        #[game_system] struct Wind;
        #[game_system] impl Wind { fn on_init(&mut self) { println!("wind=") } }
        #[application] struct Weather;
        #[application] impl Weather {
            fn create_systems(&mut self, cx: &mut Ctx) -> Result { cx.create_system(Wind).map(drop) }
            fn on_init(&mut self) { println!("weather=") }
        }
        struct Ticked;"#;
    const BEGINNINGS: &[&str] = &["init", "wind", "weather", "resumed"];
    let mut game = Session::start(&[]);
    let builder = "App::builder().game_system(Tide { height: 40 }).application(Weather)";

    let seam = game.edit(&[("struct Ticked;", MEMBERS), ("App::builder()", builder)]);
    assert_eq!(seam.after.order(BEGINNINGS), BEGINNINGS);
    assert_eq!(seam.after.get("tide"), Some("41"));
    seam.assert_continues(COUNTS);

    let seam = game.edit(&[]);
    assert_eq!(seam.after.order(BEGINNINGS), [""; 0]);
    seam.assert_continues(&["tide"]);
}

#[test]
fn a_surviving_resource_keeps_the_transient_fields_that_setup_gives_it() {
    let changes = [
        ("    frames: u32,", "frames: u32, #[transient] device: Option<u32>,"),
        (
            "App::builder()",
            "App::builder().setup(|world| world.resource_mut::<Options>().device = Some(BUILD))",
        ),
        (
            "println!(\"end=",
            "println!(\"device={:?}\", world.resource::<Options>().device); println!(\"end=",
        ),
    ];
    let mut game = Session::start_from(&[], &changes);
    let seam = game.edit(&[]);
    assert_eq!(seam.after.get("device"), Some("Some(1)"));
    seam.assert_continues(COUNTS);
}
