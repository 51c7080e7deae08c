//! The compiler and the loader find the same problems in the same places.
//!
//! What the compiler says is in the snapshots under `fail/`, which the `ui` test holds it to.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use ignifx::prelude::*;

use crate::{game, here};

/// Each `IGX-0605: assets/level.scene.json:3:9: …`, as its code and its place under the root.
fn found_by_compiler(snapshot: &Path) -> BTreeSet<(u16, String)> {
    let problem = |line: &str| {
        let (code, rest) = line.split_once("IGX-")?.1.split_once(": ")?;
        let place = rest.split_once(": ")?.0.split_once("assets/")?.1;
        Some((code.parse().ok()?, place.to_owned()))
    };
    fs::read_to_string(snapshot).unwrap().lines().filter_map(problem).collect()
}

fn found_by_loader(address: &str) -> BTreeSet<(u16, String)> {
    let app = game("fail/scenes/assets").build().unwrap();
    let problems = app.world().check_scene(address, LoadOptions::new());
    let place = |problem: &ignifx::scene::Problem| {
        let (line, column) = problem.line_column();
        (problem.code().number(), format!("{}:{line}:{column}", problem.file()))
    };
    problems.iter().map(place).collect()
}

#[test]
fn each_single_mistake_has_the_loaders_code_and_place() {
    let mut count = 0;
    for entry in fs::read_dir(here("fail/scenes/assets")).unwrap() {
        let address = entry.unwrap().file_name().into_string().unwrap();
        let name = address.split('.').next().unwrap();
        let snapshot = here(&format!("fail/scenes/{name}.stderr"));
        if address.ends_with(".scene.json") && snapshot.exists() {
            // The loader checks a prefab in a field only once that is instantiated.
            let file = if name == "prefab_in_a_field" { "weak.prefab.json" } else { &address };
            let expected = found_by_loader(file);
            assert_eq!(expected.len(), 1, "{name}: {expected:?}");
            assert_eq!(found_by_compiler(&snapshot), expected, "{name}");
            count += 1;
        }
    }
    assert!(count >= 15, "only {count} cases were found");
}

#[test]
fn one_build_finds_all_that_the_loader_does() {
    for (case, address, at_least) in [
        ("scene_with_many_mistakes", "many.scene.json", 40),
        ("scene_with_mistakes_in_compound_kinds", "kinds.scene.json", 24),
    ] {
        let compiler = found_by_compiler(&here(&format!("fail/recovery/{case}.stderr")));
        let loader = found_by_loader(address);
        let differences: Vec<_> = compiler.symmetric_difference(&loader).collect();
        assert!(differences.is_empty(), "{differences:#?}\nthe loader has {loader:#?}");
        assert!(loader.len() >= at_least, "only {} problems were found", loader.len());
    }
}
