//! The `dev` command, end to end: a real game, built by cargo, edited while it runs.

mod session;
mod surroundings;
mod whole_app;

use session::Session;

/// One for each kind of state: a runtime field, a nested one, a connection, a coroutine's local,
/// a resource that survives restores, and a subsystem's.
const COUNTS: &[&str] = &["ticks", "laps", "heard", "turns", "frames", "odometer"];

#[test]
fn edited_code_takes_over_between_two_frames() {
    let mut game = Session::start(&[]);

    let seam =
        game.edit(&[("self.heard += 1", "self.heard += 100"), ("turns += 1", "turns += 10")]);
    seam.assert_continues(&["ticks", "laps", "frames"]);
    seam.assert_no_lifecycle();
    assert_eq!((seam.after.get("restored"), seam.gain("odometer")), (Some("Reload"), 1.0));
    assert_eq!((seam.gain("heard"), seam.gain("turns")), (100.0, 10.0));
    assert_eq!(seam.after.get("counter"), seam.before.get("counter"));
    assert_eq!((seam.after.get("level"), seam.after.get("sign")), (Some("7"), Some("1")));
    assert!(!game.expect_log("reloaded in").contains("WARN"));

    let seam = game.edit(&[
        ("self.heard += 100", "self.heard += 1"),
        ("turns += 10", "turns += 1"),
        (
            "    fn on_destroy(",
            "fn late_update(&self) { println!(\"late={}\", self.ticks) }\n fn on_destroy(",
        ),
    ]);
    seam.assert_continues(COUNTS);
    assert_eq!((seam.before.get("late"), seam.after.get("late")), (None, seam.after.get("ticks")));

    let seam = game.edit(&[("\"game/Listener\")", "\"game/Listener\", execution_order = -1)")]);
    assert_eq!(seam.before.order(&["ticks", "heard"]), ["ticks", "heard"]);
    assert_eq!(seam.after.order(&["ticks", "heard"]), ["heard", "ticks"]);
    seam.assert_no_lifecycle();

    game.change("rules/lib.rs", &[("= 1", "= 100")]);
    let seam = game.until(|frame| frame.number("ticks") != frame.number("laps"));
    assert_eq!(seam.gain("ticks"), 100.0);
    seam.assert_continues(&["laps", "heard", "turns"]);

    assert_eq!(game.quit(), "on_destroy=Counter of build 3");
}

#[test]
fn fields_cross_by_name_whatever_happens_to_their_layout() {
    let mut game = Session::start(&[]);

    let seam = game.edit(&[("ticks: u32", "ticks: f32"), ("STRIDE as u32", "STRIDE as f32 / 2.0")]);
    assert_eq!(seam.gain("ticks"), 0.5);
    seam.assert_continues(&["laps", "heard", "turns"]);
    seam.assert_no_lifecycle();

    let seam = game.edit(&[
        ("    laps: u32,", "name: String, best: [f64; 2], laps: u32,"),
        ("    heard: u32,", "#[init(vec![4])] extra: Vec<u8>, heard: u32,"),
        ("println!(\"heard=", "println!(\"extra={:?}\", self.extra); println!(\"heard="),
    ]);
    seam.assert_continues(&["laps", "heard", "turns"]);
    seam.assert_no_lifecycle();
    let grown =
        format!("Stats {{ name: \"\", best: [0.0, 0.0], laps: {} }}", seam.after.number("laps"));
    assert_eq!((seam.after.get("stats"), seam.after.get("extra")), (Some(&*grown), Some("[4]")));

    // A schema field: that type alone starts again, from the values that its fields have now.
    let seam = game.edit(&[("level: u32", "level: f32"), ("self.level += 1", "self.level += 0.5")]);
    assert_eq!(seam.after.order(&["on_destroy", "awake", "start"]), ["on_destroy", "awake"]);
    assert_eq!(seam.after.get("on_destroy"), Some("Counter of build 2"));
    assert_eq!(["level", "laps", "sign"].map(|key| seam.after.number(key)), [7.5, 1.0, 1.0]);
    assert_eq!(seam.after.get("counter"), seam.before.get("counter"));
    seam.assert_continues(&["heard", "turns", "frames"]);
    assert!(game.expect_log("IGX-0207").contains("Counter"));

    // A value that cannot be converted.
    let seam =
        game.edit(&[("heard: u32", "heard: bool"), ("self.heard += 1", "self.heard = true")]);
    assert_eq!(seam.after.order(&["on_destroy", "awake", "start"]), ["start"]);
    seam.assert_continues(&["laps"]);
    assert!(game.expect_log("IGX-2900").contains("Listener.heard"));
}

#[test]
fn types_come_and_go_and_what_cannot_be_carried_is_recreated() {
    const GUEST: &str = "
        #[script] struct Guest { age: u32 }
        #[script] impl Guest {
            fn update(&mut self) { self.age += 1; println!(\"age={}\", self.age) }
            fn on_destroy(&self) { println!(\"on_destroy=Guest\") }
        }
        struct Ticked;";
    const HOOK: &str = "
        fn on_hot_reload(world: &mut World, previous: &ignifx::reload::Outline) -> Result {
            println!(\"previous={} {:?}\", previous.name, previous.fields);
            let guest = world.spawn(\"Guest\");
            world.add(guest, Guest::default()).map(drop)
        }
        fn awake(";
    let mut game = Session::start(&[]);

    let seam = game.edit(&[("struct Ticked;", GUEST), ("fn awake(", HOOK)]);
    seam.assert_continues(COUNTS);
    assert_eq!(seam.after.get("previous"), Some("Counter [\"level\", \"sign\"]"));
    assert_eq!((seam.after.number("age"), seam.gain("entities")), (1.0, 1.0));

    let seam = game.edit(&[(GUEST, "struct Ticked;"), (HOOK, "fn awake(")]);
    seam.assert_continues(COUNTS);
    assert_eq!((seam.after.get("age"), seam.after.get("on_destroy")), (None, Some("Guest")));
    assert!(game.expect_log("IGX-2900").contains("Guest"));

    let seam = game.edit(&[("let mut turns = 0_u32;", "let mut turns = 1000_u32; yield;")]);
    seam.assert_continues(COUNTS);
    seam.assert_no_lifecycle();

    let seam = game.edit(&[
        ("1000_u32;", "std::hint::black_box((1000_u32,));"),
        ("turns += 1", "turns.0 += 1"),
        ("\"turns={turns}\"", "\"turns={}\", turns.0"),
    ]);
    assert_eq!((seam.after.get("start"), seam.after.number("heard")), (Some("Listener"), 1.0));
    seam.assert_continues(&["ticks", "laps"]);
    assert_eq!(game.until(|frame| frame.get("turns").is_some()).after.number("turns"), 1001.0);
    let warning = game.expect_log("IGX-2900");
    assert!(warning.contains("Listener") && warning.contains("count"), "{warning}");

    game.edit(&[("    ticks: u32,", "ticks: u32, _shared: std::rc::Rc<u8>,")])
        .assert_continues(COUNTS);
    let seam = game.edit(&[]);
    assert_eq!((seam.after.get("awake"), seam.after.number("ticks")), (Some("Counter"), 1.0));
    seam.assert_continues(&["heard", "turns"]);
    let warning = game.expect_log("IGX-2900");
    assert!(warning.contains("Counter._shared") && warning.contains("#[transient]"), "{warning}");
}

#[test]
fn the_game_outlives_mistakes_in_the_new_code() {
    let mut game = Session::start(&[]);
    let assert_untouched = |game: &mut Session| {
        let frame = game.fresh_frame();
        assert_eq!((frame.number("end"), frame.number("level")), (0.0, 7.0));
        assert_eq!(frame.number("ticks"), frame.number("frames"));
    };

    game.change("src/lib.rs", &[("self.level += 1", "self.levle += 1")]);
    let log = game.expect_log("IGX-2902");
    assert!(log.contains("no field `levle`") && log.contains("src/lib.rs:"), "{log}");
    assert_untouched(&mut game);

    game.change(
        "src/lib.rs",
        &[("levle", "level"), ("App::builder()", "panic!(\"no app\"); App::builder()")],
    );
    assert!(game.expect_log("the old code runs on").contains("no app"));
    assert_untouched(&mut game);

    // It fails halfway through the restore, in a type that would have been recreated.
    let failing = "\"game/Counter\", hot_reload = \"recreate\", schema_version = 2, migrate = |_, _| Err::<(), _>(\"no way\"))";
    game.change("src/lib.rs", &[("panic!(\"no app\"); ", ""), ("\"game/Counter\")", failing)]);
    assert!(game.expect_log("the old code runs on").contains("no way"));
    assert_untouched(&mut game);

    let mistake = "self.stats.laps += 1; assert!(self.ticks == 0);";
    game.edit(&[(failing, "\"game/Counter\")"), ("self.stats.laps += 1;", mistake)]);
    game.expect_log("Counter on \"Hero\" is disabled");
    game.fresh_frame();
    let seam = game.edit(&[(mistake, "self.stats.laps += 1;")]);
    assert_eq!(seam.before.get("ticks"), None);
    assert!(seam.after.number("ticks") > 3.0 && seam.gain("heard") == 1.0, "{seam:#?}");
}

#[test]
fn assets_and_scenes_reload_without_a_build() {
    let mut game = Session::start(&["--reload-scenes"]);
    game.expect_log("watching for changes");

    game.change("assets/door.sign.json", &[("1", "2")]);
    game.until(|frame| frame.get("sign") == Some("2")).assert_continues(COUNTS);

    game.change("assets/door.sign.json", &[("2", "[2")]);
    assert!(game.expect_log("the last good version stays").contains("door.sign.json"));
    assert_eq!(game.fresh_frame().get("sign"), Some("2"));

    game.change("assets/level.scene.json", &[("\"level\": 6,", "\"level\": 6")]);
    assert!(game.expect_log("the last good version stays").contains("level.scene.json"));
    let frame = game.fresh_frame();
    assert_eq!(frame.number("ticks"), frame.number("frames"));

    game.change("assets/door.sign.json", &[("[2", "3")]);
    game.until(|frame| frame.get("sign") == Some("3"));
    game.change("assets/level.scene.json", &[("\"level\": 6", "\"level\": 20,")]);
    let seam = game.until(|frame| frame.get("level") == Some("21"));
    assert_eq!((seam.after.number("ticks"), seam.gain("entities")), (1.0, 0.0));
    assert!(!game.expect_log("level.scene.json has changed").contains("Compiling"));
}

#[test]
fn leaving_play_mode_after_a_reload_goes_back_to_what_was_authored() {
    let editable = ("App::builder()", "App::builder().mode(Mode::Play)");
    let mut game = Session::start_from(&[], &[editable]);
    game.edit(&[("    level: u32,", "extra: bool, #[field] level: u32,")]);
    let stop = "world.set_mode(Mode::Edit); for (_, it) in world.query::<Counter>() { println!(\"level={}\", it.level) }";
    game.edit(&[
        ("Phase::PreRender", "Phase::PreRender.in_edit_mode()"),
        ("println!(\"end=", &format!("{stop} println!(\"end=")),
    ]);
    assert_eq!(game.until(|frame| frame.get("ticks").is_none()).gain("level"), -2.0);
}

#[test]
#[cfg(target_os = "linux")]
fn reloads_leak_no_threads_or_files() {
    let parallel =
        ("App::builder()", "App::builder().local_schedule(ignifx::LocalSchedule::Parallel)");
    let local = ("fn update(&mut self) {", "fn update(&mut self, _: &mut Transform) {");
    let mut game = Session::start_from(&[], &[parallel, local]);
    // The fewest over some frames, since a loader's thread may be on its way out.
    let in_use = |game: &mut Session| {
        ["task", "fd"].map(|kind| {
            let samples = (0..10).map(|_| {
                game.fresh_frame();
                std::fs::read_dir(format!("/proc/{}/{kind}", game.id())).unwrap().count()
            });
            samples.min()
        })
    };
    game.edit(&[]);
    let at_first = in_use(&mut game);
    // One thread or file for each reload shows at once. `.ci/release` looks for slower leaks.
    for _ in 0..std::env::var("IGNIFX_RELOADS").map_or(5, |it| it.parse().unwrap()) {
        game.edit(&[]).assert_continues(COUNTS);
    }
    assert_eq!(in_use(&mut game), at_first);
}
