//! Many scenes at once.

use ignifx::prelude::*;
use ignifx_tests::{Step, play_with_restores, steps};
use proptest::prelude::*;

use crate::fixture::*;

fn load_or_unload(app: &mut App, scenes: &mut Vec<Scene>, (what, a, _): Step) {
    let (world, name) = (app.world_mut(), a.to_string());
    let expected = if what < 10 || scenes.is_empty() {
        let source = level(json!([holding(&name, "Diarist", json!({}))]));
        scenes.push(world.load_scene_with(source, LoadOptions::new().additive()).unwrap());
        format!("{name} loaded")
    } else {
        let scene = scenes.remove(a % scenes.len());
        let line = format!("{} unloaded", world.name(world.roots(scene).next()).unwrap());
        world.unload_scene(scene).unwrap();
        line
    };
    let lines = std::mem::take(&mut world.resource_mut::<Journal>().lines);
    assert!(lines.iter().filter(|it| it.ends_with("loaded")).eq([&expected]));
    assert!(world.scenes().skip(1).eq(scenes.iter().copied()));
    assert_eq!(world.entity_count(), scenes.len());
}

proptest! {
    #![proptest_config(ignifx_tests::seeded(8))]

    #[test]
    fn scenes_stay_oldest_first_and_tell_only_their_own_scripts(steps in steps(150)) {
        play_with_restores(App::headless(), Vec::new(), steps, load_or_unload);
    }
}

#[test]
fn a_script_is_told_of_an_unload_if_it_is_in_the_scene_when_its_turn_comes() {
    #[script]
    struct Swapper;

    #[script]
    impl Swapper {
        fn on_scene_unloaded(&mut self, cx: &mut Ctx, scene: Scene) -> Result {
            let world = cx.world_mut();
            for (name, to) in [("Early", scene), ("Late", scene), ("Saved", world.default_scene())]
            {
                world.move_to_scene(world.find_by_name(name), to)?;
            }
            Ok(())
        }
    }

    let mut project = Project::new();
    let (doomed, default) = (project.create_scene("doomed"), project.default_scene());
    let cast =
        [("Early", default), ("", doomed), ("Late", default), ("Saved", doomed), ("Last", doomed)];
    for (name, scene) in cast {
        let entity = project.build_entity().name(name).scene(scene).spawn().unwrap();
        match name {
            "" => drop(project.add(entity, Swapper).unwrap()),
            _ => drop(project.add(entity, Diarist).unwrap()),
        }
    }
    project.step();
    project.journal();
    project.unload_scene(doomed).unwrap();
    let told = project.journal().into_iter().filter(|line| line.ends_with("unloaded"));
    assert!(told.eq(["Late unloaded", "Last unloaded"]));
}

#[test]
fn one_instance_has_the_overrides_and_references_that_saving_its_scene_gives() {
    let mut project = with_tank();
    project.load(json!([instance("A", "tank", json!([])), instance("B", "tank", json!([]))]));
    let [a, b] = ["A", "B"].map(|name| project.named(name));
    let [turret, neighbour] = [a, b].map(|it| project.find_path(it, "Turret").unwrap());
    let (elsewhere, link) = (project.default_scene(), project.find::<Link>(turret).unwrap());
    let stranger = project.build_entity().scene(elsewhere).spawn().unwrap();
    let doomed = project.spawn("Doomed");
    project.destroy(doomed);
    for (target, is_written) in [(neighbour, true), (b, true), (stranger, false), (doomed, false)] {
        project.get_mut::<Link>(turret).unwrap().others = vec![target.into()];
        let saved = project.saved()["entities"][0]["instance"]["overrides"][0].clone();
        assert_eq!(project.overrides(a).unwrap(), [saved["path"].as_str().unwrap()]);
        let alone: Json = serde_json::from_str(&project.component_to_text(link).unwrap()).unwrap();
        let uid = is_written.then(|| json!({"$entity": &*project.uid(target).unwrap()}));
        assert_eq!(alone["props"]["others"], json!([uid]));
    }
}
