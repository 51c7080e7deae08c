//! Edit mode and play mode.

use ignifx::prelude::*;
use ignifx_tests::{Log, noting, run};

use crate::cast::*;

#[script(run_in_edit_mode)]
struct Preview;

impl Preview {
    fn note(&self, cx: &Ctx, what: &str) {
        cx.resource::<Stage>().log.push(format!("preview.{what}"));
    }
}

noting!(#[script] Preview: awake fixed_update start update);

fn editor(log: &Log) -> AppBuilder {
    log.failures().resource(Stage { log: log.clone(), hook: None }).mode(Mode::Edit)
}

fn switch(app: &mut App, mode: Mode) {
    app.world_mut().set_mode(mode);
    run(app, 1);
}

#[test]
fn in_edit_mode_only_scripts_that_opt_in_get_more_than_attach_and_detach() {
    let log = Log::default();
    let mut app = editor(&log).build().unwrap();
    let (entity, _) = log.spawn(app.world_mut(), "probe");
    app.world_mut().add(entity, Actor { name: "actor".into() }).unwrap();
    app.world_mut().add(entity, Preview).unwrap();
    run(&mut app, 1);
    app.world_mut().set_static(entity, true).unwrap();
    app.world_mut().destroy_immediate(entity).unwrap();
    #[rustfmt::skip]
    assert_eq!(log.take(), [
        "probe.on_attach", "actor.on_attach", "preview.awake", "preview.start", "preview.update",
        "actor.on_detach", "probe.on_detach",
    ]);
}

#[script]
struct Eager;

#[script]
impl Eager {
    fn on_attach(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::idle());
    }

    coroutine!(
        fn idle(&mut self) {
            yield;
        }
    );
}

#[test]
fn a_script_that_has_not_opted_in_cannot_start_a_coroutine() {
    let log = Log::default();
    let mut app = editor(&log).build().unwrap();
    let entity = app.world_mut().spawn("Eager");
    app.world_mut().add(entity, Eager).unwrap();
    assert!(matches!(&log.take()[..], [report] if report.starts_with("IGX-0111")));
}

#[test]
fn systems_declare_their_modes() {
    let log = Log::default();
    let noting = |line: &'static str| {
        let log = log.clone();
        move |_: &mut World, _: f32| log.push(line)
    };
    let mut app = editor(&log)
        .system(Phase::FixedUpdate.in_edit_mode(), noting("fixed"))
        .system(Phase::Update, noting("play"))
        .system(Phase::Update.in_edit_mode(), noting("both"))
        .system(Phase::Update.only_in_edit_mode(), noting("edit"))
        .build()
        .unwrap();
    run(&mut app, 1);
    assert_eq!(log.take(), ["both", "edit"]);
    switch(&mut app, Mode::Play);
    assert_eq!(log.take(), ["fixed", "play", "both"]);
}

#[resource]
struct Score {
    #[field]
    points: u32,
}

/// Wrecks the scene, and then fails for good.
#[script(type_id = "states/Vandal")]
struct Vandal {
    #[field]
    target: EntityRef,
    #[field]
    blows: u32,
    has_played: bool,
}

#[script]
impl Vandal {
    fn start(&mut self, cx: &mut Ctx) -> Result {
        assert!(!std::mem::replace(&mut self.has_played, true));
        cx.destroy(self.target.get(cx).unwrap());
        cx.spawn("Rubble");
        cx.resource_mut::<Score>().points = cx.random().range(1..1000);
        cx.tween(tween!(Transform.local_position.y => 9.0, 60.0)).map(drop)
    }

    fn update(&mut self) -> Result<(), &'static str> {
        self.blows += 1;
        Err("spent")
    }
}

#[test]
fn leaving_play_restores_the_authored_scene_and_gives_failed_scripts_a_fresh_start() {
    for first_mode in [Mode::Edit, Mode::Play] {
        let mut app = App::builder().mode(first_mode).build().unwrap();
        let world = app.world_mut();
        let level = world.create_scene("Level");
        world.set_active_scene(level).unwrap();
        let vandal = world.spawn("Vandal");
        let vase =
            world.build_entity().name("Vase").parent(vandal).position(Vec3::X).spawn().unwrap();
        world.add_tag(vase, "fragile").unwrap();
        let script = world.add_with(vandal, |it: &mut Vandal| it.target = vase.into()).unwrap();
        let authored = world.scene_to_text(level).unwrap();

        let scores = [(); 2].map(|()| {
            switch(&mut app, Mode::Play);
            run(&mut app, 5);
            let world = app.world();
            assert!(!world.is_alive(vase) && !world.is_enabled(script));
            assert_eq!(script.get(world).unwrap().blows, 3);
            let score = world.resource::<Score>().points;

            switch(&mut app, Mode::Edit);
            run(&mut app, 5);
            let world = app.world();
            assert_eq!(world.scene_to_text(level).unwrap(), authored);
            assert!(world.is_alive(vase) && world.is_enabled(script));
            assert_eq!(
                (world.active_scene(), world.entity_count(), world.resource::<Score>().points),
                (level, 2, 0)
            );
            score
        });
        assert!(scores[0] == scores[1] && scores[0] > 0);
    }
}

#[test]
fn states_begin_with_play_and_end_with_it() {
    let log = Log::default();
    let mut app = editor(&log).application(Game).build().unwrap();
    run(&mut app, 1);
    assert_eq!((app.world().state_depth(), log.take_only(&["update"]).len()), (0, 0));
    for _ in 0..2 {
        app.world_mut().set_mode(Mode::Play);
        assert_eq!(
            events(&mut app),
            [vec!["App.push_initial_state".into()], inits("A"), rises("A")].concat()
        );
        app.world_mut().set_mode(Mode::Edit);
        assert_eq!(events(&mut app), [sinks("A"), ends("A")].concat());
    }
}

#[test]
fn with_no_authored_copy_edit_mode_takes_what_the_top_state_shows() {
    let mut app = started(&Log::default());
    app.world_mut().push_state(room("B"));
    run(&mut app, 1);
    switch(&mut app, Mode::Edit);
    let world = app.world();
    assert!(
        world
            .query::<Actor>()
            .map(|(entity, it)| (&*it.name, world.is_covered(entity)))
            .eq([("BScript", false)])
    );
    assert_eq!(world.state_depth(), 0);
}

#[script(type_id = "states/Summoner")]
struct Summoner;

impl Summoner {
    fn note(&self, cx: &mut Ctx, what: &str) {
        if what == "awake" {
            cx.spawn("Minion");
        }
        cx.resource::<Stage>().log.push(what);
    }
}

noting!(#[script] Summoner: awake on_scene_loaded on_scene_unloaded);

fn with_lair(builder: AppBuilder) -> AppBuilder {
    let lair = br#"{"format": "ignifx.scene", "formatVersion": 1, "name": "Lair", "entities": [
        {"name": "Witch", /* hers */ "note": "kept", "components": [{"type": "states/Summoner"}]}]}"#;
    let files = Vec::leak(vec![("lair.scene.json", &lair[..])]);
    builder.assets(AssetOptions::new().root(ignifx::assets::AssetRoot::embedded(files)))
}

#[test]
fn a_loaded_scene_goes_back_to_before_it_woke_and_each_play_hears_of_its_load() {
    let log = Log::default();
    let builder = with_lair(editor(&log).mode(Mode::Play)).scene("lair.scene.json");
    let mut app = builder.build().unwrap();
    let authored = app.world().scene_to_text(app.world().active_scene()).unwrap();
    assert!(authored.contains("kept") && authored.contains("/* hers */"));
    for _ in 0..2 {
        switch(&mut app, Mode::Play);
        assert_eq!(app.world().entity_count(), 2);
        switch(&mut app, Mode::Edit);
        assert_eq!(log.take(), ["awake", "on_scene_loaded", "on_scene_unloaded"]);
        assert_eq!(app.world().scene_to_text(app.world().active_scene()).unwrap(), authored);
    }
}

#[state(scene = "lair.scene.json")]
struct Lair;

#[test]
fn a_game_of_states_edits_and_then_plays_the_top_states_scene_file() {
    let builder = with_lair(editor(&Log::default()).mode(Mode::Play));
    let mut app = builder.initial_state::<Lair>().build().unwrap();
    for (mode, entities) in [(Mode::Play, 2), (Mode::Edit, 1), (Mode::Play, 2), (Mode::Edit, 1)] {
        switch(&mut app, mode);
        assert_eq!(app.world().entity_count(), entities);
    }
}

#[game_system]
struct Metronome {
    #[field]
    beats: u32,
}

#[game_system]
impl Metronome {
    fn on_init(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::beat());
    }

    coroutine!(
        fn beat(&mut self, cx: &mut Ctx) -> Result {
            loop {
                self.beats += 1;
                cx.time_mut().set_time_scale(0.5)?;
                yield;
            }
        }
    );
}

#[test]
fn an_app_system_lives_through_the_modes_with_its_fields_restored() {
    let log = Log::default();
    let mut app = editor(&log).game_system(Metronome::default()).build().unwrap();
    for (mode, expected) in [(Mode::Play, (1, 0.5)), (Mode::Edit, (0, 1.0)), (Mode::Play, (1, 0.5))]
    {
        switch(&mut app, mode);
        assert_eq!(
            (app.world().single::<Metronome>().unwrap().beats, app.time().time_scale()),
            expected
        );
    }
    assert_eq!(log.take(), [""; 0]);
}

#[state]
struct Campaign;

#[state]
impl Campaign {
    fn on_init(&mut self, cx: &mut Ctx) {
        cx.push_state(Chapter { number: 3 });
    }
}

#[state]
struct Chapter {
    number: u32,
}

#[state]
impl Chapter {
    fn on_init(&mut self, cx: &mut Ctx) -> Result {
        self.number += 10;
        cx.load_scene("lair.scene.json").map(drop)
    }
}

/// Edits the level that the game is in, and plays it twice.
fn play_the_edited_level(app: &mut App, log: &Log, depth: usize) {
    switch(app, Mode::Edit);
    let witch = app.world().find_by_name("Witch").unwrap();
    app.world_mut().set_name(witch, "Hag").unwrap();
    for _ in 0..2 {
        switch(app, Mode::Edit);
        assert_eq!((app.world().state_depth(), app.world().entity_count()), (0, 1));
        log.take();
        switch(app, Mode::Play);
        let world = app.world();
        assert_eq!(log.take(), ["awake", "on_scene_loaded"]);
        assert_eq!((world.state_depth(), world.state_depth_of(witch)), (depth, Some(depth)));
        assert_eq!((world.name(witch), world.entity_count()), (Some("Hag"), 2));
        assert_eq!(world.scene_of(witch), Some(world.active_scene()));
    }
}

#[test]
fn an_edited_level_plays_in_the_state_that_names_its_file_and_ends_with_it() {
    let log = Log::default();
    let mut app = with_lair(editor(&log).mode(Mode::Play)).initial_state::<Lair>().build().unwrap();
    run(&mut app, 1);
    play_the_edited_level(&mut app, &log, 1);
    assert!(app.world().is_in_state::<Lair>());
    app.world_mut().pop_state();
    run(&mut app, 1);
    assert_eq!(app.world().entity_count(), 0);
}

#[test]
fn an_edited_level_plays_on_the_stack_that_it_came_from_with_the_values_first_pushed() {
    let log = Log::default();
    let builder = with_lair(editor(&log).mode(Mode::Play));
    let mut app = builder.initial_state::<Campaign>().build().unwrap();
    run(&mut app, 1);
    app.world_mut().push_state(room("Pause"));
    run(&mut app, 1);
    play_the_edited_level(&mut app, &log, 2);
    assert_eq!(app.world().single::<Chapter>().unwrap().number, 13);
}
