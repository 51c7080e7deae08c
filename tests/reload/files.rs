use ignifx::prelude::*;
use ignifx::reload::ReportKind;
use ignifx_tests::{code, run};
use serde_json::{Value as Json, json};
use tempfile::TempDir;

use crate::cast::*;

struct Project {
    app: App,
    folder: TempDir,
}

impl Project {
    /// A level with a mover and an instance of a cart, which nests a wheel.
    fn new(builder: AppBuilder) -> Self {
        let folder = TempDir::new().unwrap();
        let builder = builder.assets(AssetOptions::new().root(folder.path()));
        let project = Self { app: builder.on_error(|it| note(it)).build().unwrap(), folder };
        project.write("wheel.prefab.json", json!([{ "uid": "w", "name": "Round" }]));
        project
            .write("cart.prefab.json", json!([{ "uid": "c", "name": "Cart" }, nest("wheel", "c")]));
        project.write_level(1.0);
        project
    }

    fn write(&self, address: &str, entities: Json) {
        let file = json!({ "format": "ignifx.scene", "formatVersion": 1, "entities": entities });
        std::fs::write(self.folder.path().join(address), file.to_string()).unwrap();
    }

    fn write_level(&self, speed: f32) {
        let mover = json!({ "uid": "m", "type": "test/Mover", "props": { "speed": speed } });
        let hero = json!({ "uid": "h", "name": "Hero", "components": [mover] });
        self.write("level.scene.json", json!([hero, nest("cart", "h")]));
    }

    fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    fn speeds(&mut self) -> Vec<f32> {
        self.world().query::<Mover>().map(|(_, mover)| mover.speed).collect()
    }

    fn count_named(&self, name: &str) -> usize {
        let world = self.app.world();
        world.entities().filter(|&entity| world.name(entity) == Some(name)).count()
    }
}

fn nest(prefab: &str, parent: &str) -> Json {
    let scene = json!({ "$asset": format!("{prefab}.prefab.json") });
    json!({ "uid": "nested", "parent": parent, "instance": { "scene": scene } })
}

#[test]
fn a_reloaded_scene_takes_the_place_of_the_old_one() {
    for options in [LoadOptions::new(), LoadOptions::new().additive().persistent()] {
        let mut project = Project::new(App::builder());
        let old = project.world().load_scene_with("level.scene.json", options).unwrap();
        let later = project.world().create_scene("later");
        let standing = |world: &World, it| (world.active_scene() == it, world.is_persistent(it));
        let before = standing(project.world(), old);
        project.write_level(2.0);
        take_notes();

        let report = project.world().reload_scene(old).unwrap();
        let ReportKind::Scene(new) = report.kind else { panic!("{report:?}") };
        assert_eq!(take_notes()[2..5], ["Mover.on_detach", "Mover.on_attach", "Mover.awake"]);
        assert_eq!((project.speeds(), standing(project.world(), new)), (vec![2.0], before));
        let world = project.world();
        assert!(world.scenes().eq([world.default_scene(), new, later]));
        assert_eq!(report.instances, world.entities().count());
        assert_eq!(world.uid(world.roots(new).next().unwrap()).unwrap().to_string(), "h");
    }
}

#[test]
fn a_scene_under_another_state_stays_there() {
    #[state(scene = "level.scene.json")]
    struct Level;
    #[state]
    struct Menu;

    let mut project = Project::new(App::builder());
    project.world().push_state(Level);
    run(&mut project.app, 1);
    let old = project.world().active_scene();
    project.world().push_state(Menu);
    run(&mut project.app, 1);
    let menu = project.world().active_scene();

    let new = project.world().reload_scene(old).unwrap().kind;
    run(&mut project.app, 1);
    assert_eq!(project.world().active_scene(), menu);
    project.world().pop_state();
    run(&mut project.app, 1);
    assert_eq!(ReportKind::Scene(project.world().active_scene()), new);
    let (_, mover) = project.world().query::<Mover>().next().unwrap();
    assert_eq!(mover.travelled, 1.0);
}

#[test]
fn a_scene_with_no_file_or_a_bad_one_stays_as_it_is() {
    let mut project = Project::new(App::builder().reload_scenes());
    let made = project.world().create_scene("made");
    assert_eq!(code(project.world().reload_scene(made)), 1506);

    let level = project.world().load_scene("level.scene.json").unwrap();
    std::fs::write(project.folder.path().join("level.scene.json"), "{ \"format\": \"ign").unwrap();
    take_notes();
    assert_eq!(code(project.world().reload_scene(level)), 650);
    assert!(project.world().reload_file("level.scene.json").unwrap());
    let notes = take_notes();
    assert!(notes.len() == 1 && notes[0].contains("the last good version stays"), "{notes:?}");
    assert_eq!((project.world().active_scene(), project.speeds()), (level, vec![1.0]));
}

#[test]
fn a_changed_prefab_reaches_all_that_nest_it() {
    for (builder, restarts) in [(App::builder(), false), (App::builder().reload_scenes(), true)] {
        let mut project = Project::new(builder);
        let path = project.folder.path().join("level.scene.json");
        let level = project.world().load_scene(path).unwrap();
        let cart = project.world().assets().load_now::<Prefab>("cart.prefab.json").unwrap();
        let elsewhere = project.world().default_scene();
        project.world().instantiate(&cart).scene(elsewhere).spawn().unwrap();
        assert!(!project.world().reload_file("other.prefab.json").unwrap());

        project.write("wheel.prefab.json", json!([{ "uid": "w", "name": "Square" }]));
        assert!(project.world().reload_file("wheel.prefab.json").unwrap());
        run(&mut project.app, 1);
        project.world().instantiate(&cart).spawn().unwrap();
        assert_eq!([project.count_named("Round"), project.count_named("Square")], [0, 3]);
        assert_eq!(project.world().active_scene() != level, restarts);
    }
}

#[test]
fn an_edit_is_merged_into_the_running_game() {
    let mut project = Project::new(App::builder().keep_history(1.0));
    project.world().load_scene("level.scene.json").unwrap();
    project.world().connect(Source::event(), |_: &mut World, it: &ignifx::reload::Report| {
        let warnings = Vec::from_iter(it.warnings.iter().map(|it| it.code().number()));
        note(format!("{:?} {} {warnings:?}", it.kind, it.instances));
    });
    run(&mut project.app, 2);
    let edit = |project: &mut Project, speed| {
        project.write_level(speed);
        take_notes();
        assert!(project.world().reload_file("level.scene.json").unwrap());
        take_notes()
    };
    assert_eq!(edit(&mut project, 2.0), ["Merge 1 []"]);
    assert_eq!(project.world().history_len(), 0);
    run(&mut project.app, 1);
    assert_eq!(project.world().single::<Mover>().unwrap().travelled, 4.0);

    project.world().single_mut::<Mover>().unwrap().speed = 7.0;
    assert_eq!(edit(&mut project, 3.0), ["Merge 0 [2813]"]);
    assert_eq!(project.speeds(), [7.0]);

    std::fs::write(project.folder.path().join("level.scene.json"), "{").unwrap();
    assert!(project.world().reload_file("level.scene.json").unwrap());
    let notes = take_notes();
    assert!(notes.len() == 1 && notes[0].contains("the last good version stays"), "{notes:?}");
}

#[test]
fn an_edit_that_was_merged_during_play_outlasts_it() {
    let mut project = Project::new(App::builder().mode(Mode::Edit));
    project.world().load_scene("level.scene.json").unwrap();
    project.world().set_mode(Mode::Play);
    run(&mut project.app, 2);
    project.write_level(2.0);
    project.world().reload_file("level.scene.json").unwrap();
    project.world().set_mode(Mode::Edit);
    run(&mut project.app, 1);
    assert_eq!((project.world().mode(), project.speeds()), (Mode::Edit, vec![2.0]));
}

#[test]
fn a_prefab_used_before_a_swap_makes_the_new_type_after_it() {
    mover! {
        Next(register = false) {
            #[field] pub gear: u32,
            #[field] pub speed: f32,
        }
    }

    let mut project = Project::new(App::builder());
    let level = project.world().assets().load_now::<Prefab>("level.scene.json").unwrap();
    let scene = project.world().load_scene(&level).unwrap();
    project.world().instantiate(&level).spawn().unwrap();
    project.world().replace_types([ignifx::ComponentType::of::<Next>()]).unwrap();
    project.world().instantiate(&level).spawn().unwrap();
    assert!(project.world().query::<Next>().map(|(_, it)| it.speed).eq([1.0; 3]));
    let text = project.world().scene_to_text(scene).unwrap();
    assert!(text.contains("test/Mover") && !text.contains("overrides"), "{text}");
}
