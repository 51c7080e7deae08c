//! Files that are very large, very deep, or small and explosive.

use std::fmt::Write;

use ignifx::prelude::*;
use ignifx::scene::SceneSource;

use crate::fixture::*;

#[test]
fn a_chain_of_100_000_entities_loads_and_saves_on_a_small_stack() {
    let work = || {
        // Children first, which is the hard order.
        let mut entities = String::new();
        for index in (1..100_000).rev() {
            write!(entities, r#"{{"uid": "{index}", "parent": "{}"}},"#, index - 1).unwrap();
        }
        let mut project = Project::new();
        let scene = project
            .load_scene(SceneSource::text("chain", typed(&(entities + r#"{"uid": "0"}"#))))
            .unwrap();
        assert_eq!(project.ancestors(project.find_by_uid("99999").unwrap()).count(), 99_999);
        let saved = project.scene_to_text(scene).unwrap();
        assert_eq!(saved.matches("\"parent\": \"").count(), 99_999);
        project.unload_scene(scene).unwrap();
        assert_eq!(project.entity_count(), 0);
    };
    std::thread::Builder::new().stack_size(512 << 10).spawn(work).unwrap().join().unwrap();
}

/// Prefabs `0` to `depth`, each but the last holding `copies` of the next.
fn pyramid(project: &Project, depth: usize, copies: usize, last: Json) {
    for level in 0..depth {
        let copy = |index| instance(&format!("I{index}"), &(level + 1).to_string(), json!([]));
        project.prefab(&level.to_string(), (0..copies).map(copy).collect());
    }
    project.prefab(&depth.to_string(), last);
}

#[test]
fn prefabs_that_expand_past_the_limit_are_refused_without_being_expanded() {
    let mut project = Project::new();
    pyramid(&project, 10, 10, json!([{}]));
    assert_error(project.load_scene("0.prefab.json"), 2302, &["more than 2000000 entities"]);
    pyramid(&project, 4, 10, json!([holding("A", "Bag", json!({"text": "x".repeat(1 << 20)}))]));
    assert_error(project.load_scene("0.prefab.json"), 2302, &["2 GiB"]);
    pyramid(&project, 4, 10, json!([{"components": vec![json!({"type": "test/Link"}); 1000]}]));
    assert_error(project.load_scene("0.prefab.json"), 2302, &["more than 8000000 components"]);
    pyramid(&project, 4, 10, json!([]));
    let list = json!({"components": [{"type": "test/Bag", "props": {"list": vec![0; 20_000]}}]});
    project.write("4.prefab.json", typed(&list.to_string()));
    assert_error(project.load_scene("0.prefab.json"), 2302, &["keys and values"]);
}

#[test]
fn prefabs_nest_up_to_the_limit_and_no_further() {
    let mut project = Project::new();
    pyramid(&project, 128, 1, json!([holding("A", "Health", json!({}))]));
    project.load_scene("0.prefab.json").unwrap();
    project.on::<Health>("I0").hit_points = 1;
    project.reopen();
    assert_eq!(project.on::<Health>("I0").hit_points, 1);
    assert_error(project.try_load(json!([instance("I", "0", json!([]))])), 2302, &["128 deep"]);
    // The deep end is measured first here, and then found again from further out.
    let entities = json!([instance("I", "64", json!([])), instance("J", "0", json!([]))]);
    assert_error(project.try_load(entities), 2302, &["128 deep"]);
}

#[test]
fn json_nests_up_to_the_limit_and_no_further() {
    let nested = |depth: usize| {
        let text =
            typed(&format!("{{\"$x\": {}{}}}", "[".repeat(depth - 3), "]".repeat(depth - 3)));
        SceneSource::text("deep", text)
    };
    let mut project = Project::new();
    let scene = project.load_scene(nested(128)).unwrap();
    assert_eq!(project.scene_to_text(scene).unwrap().matches('[').count(), 125 + 4);
    assert_error(project.load_scene(nested(129)), 2302, &["128 deep"]);
    assert_error(project.load_scene(nested(1_000_000)), 2302, &["128 deep"]);
}

#[test]
fn a_file_past_the_size_limit_is_refused_unread() {
    let mut project = Project::new();
    let path = project.path("huge.scene.json");
    std::fs::File::create(&path).unwrap().set_len(600 << 20).unwrap();
    assert_error(project.load_scene(path), 2302, &["600 MiB"]);
    assert_error(project.load_scene("huge.scene.json"), 2302, &["600 MiB"]);
}

#[test]
fn a_flood_of_problems_is_cut_short() {
    let mut project = Project::new();
    let text = typed(&"1,".repeat(20_000));
    assert_eq!(project.check_text(&text).len(), 10_000);
    let error = project.load_scene(SceneSource::text("flood", text)).unwrap_err();
    assert_eq!(error.message().lines().count(), 9);
}

#[derive(Field)]
struct Branch {
    twigs: Vec<Branch>,
}

#[component(type_id = "test/Tree")]
struct Tree {
    #[field]
    trunk: Branch,
}

#[test]
fn a_value_too_deep_to_be_read_again_is_not_saved() {
    let mut project = Project::new();
    let trunk = (0..100).fold(Branch { twigs: vec![] }, |twig, _| Branch { twigs: vec![twig] });
    let entity = project.spawn("Oak");
    project.add(entity, Tree { trunk }).unwrap();
    assert_error(project.scene_to_text(project.default_scene()), 2302, &["Oak", "128"]);
}

#[derive(Field)]
struct Stall {
    place: Vec2,
    stats: Stats,
}

#[component(type_id = "test/Market")]
struct Market {
    #[field]
    stalls: std::collections::BTreeMap<String, Stall>,
    #[field]
    queue: Vec<u32>,
}

#[test]
fn thousands_of_overrides_in_one_field_load_and_save() {
    const COUNT: u32 = 3000;
    let mut project = Project::new();
    project.prefab("market", json!([holding("M", "Market", json!({}))]));
    let edit = |op, path: String, value| json!({"op": op, "path": format!("m/components/m.c/props/{path}"), "value": value});
    let overrides = (0..COUNT).flat_map(|at| {
        [
            edit("add", format!("stalls/{at}"), json!({})),
            edit("replace", format!("stalls/{at}/place/1"), json!(at)),
            edit("replace", format!("stalls/{at}/stats/lives"), json!(at)),
            edit("add", "queue/-".into(), json!(at)),
        ]
    });
    project.load(json!([instance("A", "market", overrides.collect())]));
    project.reopen();
    let market = project.on::<Market>("A");
    assert_eq!(market.queue, Vec::from_iter(0..COUNT));
    for at in 0..COUNT {
        let Stall { place, stats } = &market.stalls[&at.to_string()];
        assert_eq!(
            (*place, stats),
            (Vec2::Y * at as f32, &Stats { lives: at as i32, max_mana: 7 })
        );
    }
}

#[test]
fn columns_count_characters_all_along_a_long_line() {
    let entities = vec![r#"{"name": "é😀", "nmae": 1}"#; 100].join(",");
    let problems = Project::new().check_text(&typed(&entities));
    let places = Vec::from_iter(problems.iter().map(|problem| problem.line_column()));
    assert_eq!(places, Vec::from_iter((0..100).map(|index| (2, 16 + 26 * index))));
}
