//! The code changes along with the files.

use super::*;

#[component(type_id = "patch/Light", register = false)]
struct Light {
    #[field(default = 100)]
    percent: i32,
    #[field]
    radius: f32,
    #[field(default = 10)]
    range: i32,
}

#[component(type_id = "patch/Torch", old_ids("patch/Light"), register = false, schema_version = 2, migrate = migrate)]
struct Torch {
    #[field(default = 0.8)]
    level: f32,
    #[field(alias = "radius", max = 5)]
    reach: f32,
    #[field(default = 20)]
    range: i32,
}

fn migrate(_from: u32, props: &mut Props) -> Result {
    if let Some(percent) = props.remove("percent").and_then(|it| it.as_f64()) {
        props.insert("level".into(), (percent / 100.0).into());
    }
    Ok(())
}

fn lit(name: &str, light: Json) -> Json {
    thing(name, json!({ "components": [light] }))
}

fn old_game(game: &Game, props: [Json; 2]) -> App {
    let [a, b] = props.map(|it| part("Light", it));
    game.level(json!([lit("a", a), lit("b", b)]));
    game.bare().register::<Light>().scene("level.scene.json").build().unwrap()
}

fn torches(game: &Game, mut old: App, policy: LoadPolicy) -> [(f32, f32, i32); 2] {
    let (mut app, _) =
        load_into(game.bare().register::<Torch>(), &old.save_to_bytes().unwrap(), policy);
    let values = |it: &mut Torch| (it.level, it.reach, it.range);
    ["a", "b"].map(|it| values(the(&mut app, it)))
}

#[test]
fn the_old_text_is_migrated_and_need_not_be_in_the_new_range() {
    let game = Game::new();
    let mut old =
        old_game(&game, [(); 2].map(|()| json!({ "percent": 50, "radius": 9, "range": 1 })));
    the::<Light>(&mut old, "b").percent = 25;
    let props = json!({ "level": 0.75, "reach": 4, "range": 1 });
    let torch = json!({ "type": "patch/Torch", "schemaVersion": 2, "props": props });
    game.level(json!([lit("a", torch.clone()), lit("b", torch)]));
    assert_eq!(torches(&game, old, LoadPolicy::default()), [(0.75, 4.0, 1), (0.25, 4.0, 1)]);
}

#[test]
fn a_changed_default_reaches_the_fields_that_the_file_leaves_out() {
    let game = Game::new();
    let old = || {
        let mut old = old_game(&game, [json!({}), json!({ "range": 10 })]);
        the::<Light>(&mut old, "b").percent = 25;
        old
    };
    assert_eq!(torches(&game, old(), LoadPolicy::default()), [(0.8, 0.0, 20), (0.25, 0.0, 10)]);
    let off = LoadPolicy::default().keep_saved_scenes();
    assert_eq!(torches(&game, old(), off), [(1.0, 0.0, 10), (0.25, 0.0, 10)]);
}

#[script(type_id = "patch/Trap", register = false)]
struct Trap {
    sprung: Signal<u32>,
}

#[script]
impl Trap {
    fn start(&mut self, cx: &mut Ctx) {
        self.sprung.connect(cx, Self::on_sprung);
        self.start_coroutine(cx, Self::rattle());
    }

    fn on_sprung(&mut self, cx: &mut Ctx, _: &u32) {
        cx.destroy_entity();
    }

    coroutine!(
        fn rattle(&mut self) {
            yield wait_seconds(100.0);
        }
    );
}

/// A game with traps in its level and in a prefab that code has instantiated.
fn trapped(game: &Game) -> App {
    let trap = || part("Trap", json!({}));
    game.write("pit.prefab.json", json!([lit("pit", trap())]));
    game.level(json!([lit("hall", trap()), lit("spikes", trap()), guard("ada", json!({}))]));
    let mut app = game.builder().register::<Trap>().scene("level.scene.json").build().unwrap();
    let pit = app.world().assets().load_now::<Prefab>("pit.prefab.json").unwrap();
    app.world_mut().instantiate(&pit).spawn().unwrap();
    run(&mut app, 2);
    game.write("pit.prefab.json", json!([thing("pit", json!({}))]));
    app
}

#[test]
fn a_type_that_is_deleted_from_the_code_and_the_files_goes() {
    let game = Game::new();
    let level = json!([thing("hall", json!({})), guard("ada", json!({}))]);
    let (mut app, changes) = game.patch(&mut trapped(&game), level);
    run(&mut app, 2);
    assert_eq!(names(&app), ["hall", "ada", "pit"]);
    assert!(kinds(&changes).contains(&ChangeKind::TypeDropped));
    assert_eq!(app.world().running_coroutines().count(), 0);
    assert_eq!(game.load(&app.save_to_bytes().unwrap()).1, []);
}

#[test]
fn a_missing_type_that_may_still_be_wanted_refuses_the_save() {
    let game = Game::new();
    let refusal = |mut old: App, level: Json| {
        let save = old.save_to_bytes().unwrap();
        game.level(level);
        let mut new = game.builder().register::<Light>().build().unwrap();
        new.load_from_bytes(&save, LoadPolicy::default()).unwrap_err().code()
    };
    let unknown = ignifx::Code::SAVE_NAMES_UNKNOWN;
    assert_eq!(refusal(trapped(&game), json!([lit("hall", part("Trap", json!({})))])), unknown);
    let renamed = json!([lit("hall", part("Light", json!({})))]);
    assert_eq!(refusal(trapped(&game), renamed), unknown);

    let mut added_by_code = trapped(&game);
    let ada = named(&added_by_code, "ada");
    added_by_code.world_mut().add(ada, Trap::default()).unwrap();
    assert_eq!(refusal(added_by_code, json!([])), unknown);
}
