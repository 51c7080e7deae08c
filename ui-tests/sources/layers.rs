//! Modules import only from their own layer and those beneath it: see `docs/architecture.md`.

use std::collections::BTreeMap;
use std::fs;

use crate::{files, workspace};

/// Lowest first.
const LAYERS: [&[&str]; 6] = [
    &["capture", "error", "handle", "opaque", "registry", "schema", "time"],
    &["coroutine", "world"],
    &["assets", "input", "scene", "snapshot", "tween"],
    &["app", "driver", "reload", "replay"],
    &["cli", "dev", "physics", "window"],
    &["lib", "standard", "support"],
];

/// The files that may reach upwards, and where to.
const EXCEPTIONS: [(&str, &str); 6] = [
    // A `Loader` carries the world that has the types and the assets.
    ("capture/context.rs", "world"),
    // The world holds the history and the requests to save, which every frame looks at.
    ("world/mod.rs", "snapshot"),
    // Any saved value may refer to an asset that was made in code, so those travel with it.
    ("world/part.rs", "assets"),
    ("world/signal/surviving.rs", "assets"),
    ("world/snapshot/succession.rs", "assets"),
    ("world/snapshot/transplant.rs", "assets"),
];

fn layer(module: &str) -> Option<usize> {
    LAYERS.iter().position(|modules| modules.contains(&module))
}

fn code(text: &str) -> String {
    text.lines().filter(|line| !line.trim_start().starts_with("//")).collect()
}

/// The first name of each path in what follows a `::`, as `a` and `B` for `{a::{X, Y}, B}`.
fn first_names(rest: &str) -> Vec<&str> {
    fn name(text: &str) -> &str {
        let mut words = text.trim_start().split(|it: char| !it.is_alphanumeric() && it != '_');
        words.next().unwrap_or_default()
    }
    let (mut names, mut depth) = (vec![name(rest)], 0);
    for (at, character) in rest.char_indices() {
        depth += i32::from(character == '{') - i32::from(character == '}');
        if depth == 0 {
            break;
        }
        if depth == 1 && matches!(character, '{' | ',') {
            names.push(name(&rest[at + 1..]));
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

/// The module that each name at the crate's root comes from.
fn homes(root: &str) -> BTreeMap<&str, &str> {
    let exports = root.split("pub use ").skip(1).filter_map(|it| it.split_once("::"));
    let own = exports.filter(|(module, _)| layer(module).is_some());
    own.flat_map(|(module, rest)| first_names(rest).into_iter().map(move |name| (name, module)))
        .chain(LAYERS.into_iter().flatten().map(|module| (*module, *module)))
        .collect()
}

/// What the file at `path`, under `src`, may not import, and does.
fn upward(path: &str, text: &str, homes: &BTreeMap<&str, &str>) -> Vec<String> {
    let module = path.split(['/', '.']).next().unwrap();
    let own = layer(module).unwrap_or_else(|| panic!("give `{module}` a layer"));
    // A macro's `$crate` paths are resolved where it is used.
    let text = code(text).replace("$crate::", "");
    let names = text.split("crate::").skip(1).flat_map(first_names);
    let is_upward = |home: &str| layer(home) > Some(own) && !EXCEPTIONS.contains(&(path, home));
    names
        .filter(|name| homes.get(name).is_some_and(|home| is_upward(home)))
        .map(|name| format!("{path} imports {name}"))
        .collect()
}

#[test]
fn no_module_imports_from_a_layer_above_its_own() {
    let source = workspace().join("ignifx/src");
    let root = code(&fs::read_to_string(source.join("lib.rs")).unwrap());
    let homes = homes(&root);
    let planted = "use crate::{error::{Code}, App,\n World};\n// crate::cli\ncrate::scene::f();";
    assert_eq!(
        upward("world/x.rs", planted, &homes),
        ["world/x.rs imports App", "world/x.rs imports scene"]
    );

    let found = files(&source, "rs").into_iter().flat_map(|file| {
        let path = file.strip_prefix(&source).unwrap().to_str().unwrap().replace('\\', "/");
        upward(&path, &fs::read_to_string(&file).unwrap(), &homes)
    });
    assert_eq!(found.collect::<Vec<_>>(), [""; 0]);
}
