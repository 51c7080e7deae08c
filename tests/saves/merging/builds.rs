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
