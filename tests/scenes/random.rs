//! Random worlds with nested prefabs survive a round trip, and mutated files never panic.

use ignifx::prelude::*;
use ignifx::scene::{SaveOptions, SceneSource};
use ignifx_format::{Source, fmt};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::fixture::*;

/// What to do, to which entity, with which other one, and a number to do it with.
type Edit = (u8, usize, usize, i8);

fn edits(most: usize) -> impl Strategy<Value = Vec<Edit>> {
    vec((0..24_u8, 0..1000_usize, 0..1000_usize, any::<i8>()), 0..most)
}

/// Edits the active scene. It may instantiate the prefabs numbered below `prefabs`.
fn apply(project: &mut Project, prefabs: usize, (what, first, second, number): Edit) {
    let alive = project.scene_entities(project.active_scene()).filter(|it| project.is_alive(*it));
    let all: Vec<Entity> = alive.collect();
    if all.is_empty() {
        project.spawn("First");
        return;
    }
    let (entity, other, key) =
        (all[first % all.len()], all[second % all.len()], (number % 3).to_string());
    let components: Vec<_> = project.component_ids(entity).collect();
    let component = components.get(second % components.len().max(1)).copied();
    let health = project.find::<Health>(other).unwrap_or_default();
    // An edit may be refused, such as a parent cycle or a second health. That is part of the test.
    match what {
        0 => _ = project.spawn(key),
        1 | 2 => _ = project.build_entity().parent(entity).spawn(),
        3..=5 if prefabs > 0 => {
            let prefab = project.asset(&(second % prefabs).to_string());
            let copy = project.instantiate(&prefab);
            if number < 0 { copy } else { copy.parent(entity) }.spawn().unwrap();
        }
        6 => _ = project.set_parent_keep_local(entity, (number > 0).then_some(other)),
        7 if number < 0 => project.destroy(entity),
        7 => _ = project.set_sibling_index(entity, second % 3),
        8 => _ = project.set_name(entity, key),
        9 => _ = project.set_active(entity, number > 0),
        10 => _ = project.remove_tag(entity, &key) || project.add_tag(entity, key).is_ok(),
        11 => {
            _ = (
                project.set_layer(entity, number as u8 % 12),
                project.set_static(entity, number > 0),
            )
        }
        12 => project.transform_mut(entity).unwrap().local_position.x = f32::from(number) / 7.0,
        13 => _ = project.add(entity, Health { hit_points: 1, armour: number.into() }),
        14 => {
            _ = project
                .add(entity, Link { target: other.into(), health, others: vec![entity.into()] })
        }
        15 => _ = project.add(entity, Bag::default()),
        16 => component.into_iter().for_each(|it| project.destroy_component(it)),
        17 => _ = component.map(|it| project.set_enabled(it, number > 0)),
        18 if number < 0 => _ = project.revert_entity(entity),
        18 => _ = component.map(|it| project.revert_component(it)),
        19 | 20 => {
            for (_, link) in project.query_mut::<Link>().skip(first % 3).take(1) {
                (link.target, link.health) = (other.into(), health);
            }
        }
        _ => {
            for (_, bag) in project.query_mut::<Bag>().skip(first % 3).take(1) {
                match second % 5 {
                    0 => bag.stats.max_mana = number as u8,
                    1 => bag.list.push(number.into()),
                    2 => {
                        bag.maybe =
                            (number > 0).then(|| Stats { lives: number.into(), max_mana: 0 })
                    }
                    _ if bag.table.remove(&key).is_some() => {}
                    _ => _ = bag.table.insert(key.clone(), number.into()),
                }
            }
        }
    }
    if number % 2 == 0 {
        project.step();
    }
}

/// The active scene's state, told without uids and without the code that saves it.
fn describe(world: &World) -> Vec<String> {
    let all: Vec<_> =
        world.scene_entities(world.active_scene()).filter(|it| world.is_alive(*it)).collect();
    let place = |entity: Option<Entity>| all.iter().position(|it| Some(*it) == entity);
    let mut lines = Vec::new();
    for &it in &all {
        let mut tags: Vec<_> = world.tags(it).collect();
        tags.sort_unstable();
        let flags = (world.is_active(it), world.is_static(it), world.layer(it), tags);
        lines.push(format!(
            "{:?} {:?} {flags:?} {:?}",
            world.name(it),
            place(world.parent(it)),
            world.transform(it)
        ));
        for id in world.component_ids(it).filter(|id| !world.is_destroyed(*id)) {
            let fields = match world.downcast::<Link>(id).and_then(|link| link.get(world)) {
                Some(link) => {
                    let health =
                        link.health.entity(world).filter(|_| !world.is_destroyed(link.health));
                    let entities = link.others.iter().chain([&link.target]).map(|it| it.get(world));
                    format!("{:?}", entities.chain([health]).map(place).collect::<Vec<_>>())
                }
                None => format!("{:?}", world.reflect(id).unwrap().fields()),
            };
            lines.push(format!("  {} {fields}", world.is_enabled(id)));
        }
    }
    lines
}

/// Saves a prefab from each list of edits but the last, each able to nest those before it.
fn build(stages: &[Vec<Edit>]) -> Project {
    let mut project = Project::new();
    for (index, edits) in stages.iter().enumerate() {
        project.load(json!([]));
        edits.iter().for_each(|edit| apply(&mut project, index, *edit));
        project
            .save_scene(project.active_scene(), project.path(&format!("{index}.prefab.json")))
            .unwrap();
    }
    project
}

proptest! {
    #![proptest_config(ignifx_tests::seeded(60))]

    #[test]
    fn a_world_with_nested_prefabs_comes_back_the_same(stages in vec(edits(30), 4), later in vec(edits(20), 2)) {
        let mut project = build(&stages);
        for edits in later.iter().chain([&Vec::new()]) {
            let (before, scene) = (describe(&project), project.active_scene());
            let flat = project.scene_to_text_with(scene, SaveOptions::new().flatten()).unwrap();
            let mut bare = App::headless();
            let source = SceneSource::text("flat", flat.replace("\"Enemies\"", "\"8\"").replace("\"Props\"", "\"9\""));
            bare.world_mut().load_scene(source).unwrap();
            prop_assert_eq!(&describe(bare.world()), &before);

            let scene = project.reopen();
            prop_assert_eq!(describe(&project), before);
            prop_assert!(project.scene_warnings(scene).is_empty(), "{:?}", project.scene_warnings(scene));
            edits.iter().for_each(|edit| apply(&mut project, 3, *edit));
        }
    }
}

const SPLINTERS: [&str; 25] = [
    "",
    "null",
    "[]",
    "{}",
    "-1",
    "1e999",
    "\"\"",
    "\"a\"",
    "\"hull\"",
    "\"a/turret\"",
    "true",
    ",",
    "\"",
    "\\",
    "/*",
    "//",
    "é",
    "\u{0}",
    "\"remove\"",
    "\"add\"",
    "{\"$entity\": \"a\"}",
    "/0",
    "\"#0/x\"",
    "/* a */ null /* b */",
    "[ // c\n]",
];

fn specimen() -> String {
    let bag = "barrel/components/barrel.c/props";
    let overrides = json!([
        {"path": format!("{bag}/list/0"), "value": 9},
        {"op": "add", "path": format!("{bag}/table/k"), "value": 9},
        {"op": "remove", "path": "turret/components/turret.c"},
        {"op": "add", "path": "turret/components", "value": part("n", "Lamp", json!({"percent": 5}))},
        {"path": "turret/tags", "value": ["x"]},
    ]);
    let props = json!({"tint": "#fff", "mask": ["UI"], "curve": {"keys": [[0, 0, 0, 0]]}, "maybe": {"x": 1}});
    let link = json!({"target": {"$entity": "a/turret"}, "health": {"$component": "a/hull.c"}});
    let entities = json!([
        instance("A", "tank", overrides),
        under("a/barrel", holding("B", "Bag", props)),
        under("b", holding("C", "Link", link)),
        holding("D", "Alien", json!({"to": {"$entity": "c"}})),
    ]);
    file("Level", entities)
}

proptest! {
    #![proptest_config(ignifx_tests::seeded(1500))]

    #[test]
    fn a_mutated_file_is_refused_or_survives(cuts in vec((any::<usize>(), 0..SPLINTERS.len(), 0..8_usize), 1..3)) {
        let mut text = specimen();
        for (at, splinter, length) in cuts {
            // Most cuts replace a whole value, or hardly any would get past the syntax.
            let values: Vec<_> = text.match_indices("\": ").map(|(at, _)| at + 3).collect();
            let start = if length < 3 { text.floor_char_boundary(at % text.len()) } else { values[at % values.len()] };
            let end = if length < 3 { length } else { text[start..].find([',', '\n']).unwrap_or(0) };
            text.replace_range(start..text.ceil_char_boundary(start + end), SPLINTERS[splinter]);
        }
        let mut project = with_tank();
        project.set_keep_unknown(true);
        let problems = project.check_text(&text);
        for problem in &problems {
            prop_assert!(problem.file() != "level.scene.json" || text.contains(problem.excerpt()), "{}", problem);
        }
        let loaded = project.load_scene(SceneSource::text("mutant", &text));
        prop_assert_eq!(loaded.is_err(), problems.iter().any(|problem| problem.is_error()));
        let saved = loaded.is_ok().then(|| project.saved());
        prop_assert!(saved.is_some() || project.entity_count() == 0);
        match fmt(Source::new("mutant", &text)) {
            Ok(once) => {
                prop_assert_eq!(&fmt(Source::new("mutant", &once)).unwrap(), &once);
                project.restart();
                let again = project.load_scene_with(SceneSource::text("mutant", once), LoadOptions::new().keep_unknown());
                prop_assert_eq!(again.is_ok(), saved.is_some());
            }
            Err(_) => prop_assert!(saved.is_none()),
        }
    }
}

fn any_json() -> impl Strategy<Value = Json> {
    let text = || {
        vec(prop::sample::select(&['a', ' ', '"', '\\', '/', '\n', 'é', '😀', '1'][..]), 0..20)
            .prop_map(String::from_iter)
    };
    let leaf = prop_oneof![
        any::<Option<bool>>().prop_map(Json::from),
        any::<i32>().prop_map(Json::from),
        any::<f64>().prop_map(Json::from),
        (-999..999).prop_map(|it| Json::from(f64::from(it) / 8.0)),
        text().prop_map(Json::from),
    ];
    leaf.prop_recursive(4, 40, 6, move |inner| {
        prop_oneof![
            vec(inner.clone(), 0..6).prop_map(Json::from),
            vec((text(), inner), 0..6).prop_map(Json::from_iter)
        ]
    })
}

proptest! {
    #![proptest_config(ignifx_tests::seeded(500))]

    #[test]
    fn any_json_is_read_as_serde_json_reads_it(value in any_json()) {
        fn same(a: &Json, b: &Json) -> bool {
            match (a, b) {
                (Json::Number(a), Json::Number(b)) => a.as_f64() == b.as_f64(),
                (Json::Array(a), Json::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b)),
                (Json::Object(a), Json::Object(b)) => a.keys().eq(b.keys()) && a.values().zip(b.values()).all(|(a, b)| same(a, b)),
                _ => a == b,
            }
        }
        for text in [value.to_string(), format!("{value:#}")] {
            let json = ignifx_format::Json::parse(Source::new("any", text), &mut Default::default()).unwrap();
            let written = ignifx_format::Data::from(json.root()).to_text();
            prop_assert!(same(&serde_json::from_str(&written).unwrap(), &value), "{}", written);
        }
    }
}
