//! A scene is refused, as `check` says and with the world untouched, or else it runs and saves to
//! text that loads and saves the same. `fmt` is idempotent, and changes nothing that a load sees.
//!
//! An input is a level, a form feed, and the prefab `tank.prefab.json`.
#![no_main]

#[allow(dead_code)]
mod game;

use std::path::PathBuf;
use std::sync::LazyLock;
use std::{env, fs, process};

use fastrand::Rng;
use ignifx::prelude::*;
use ignifx::scene::SceneSource;
use ignifx_format::{Data, Json, Source};
use ignifx_fuzz::tree::{Donors, deliver, mutated};
use ignifx_fuzz::{expansion, harness};

const LEVEL: &str = "level.scene.json";
const DIVIDER: u8 = 0x0c;
const WORDS: [&str; 16] = [
    "// a\n", "/* b */", "/*\n*/", ",", "\r\n", "\r", "\\u0000", "\\ud83d", "\\\\", "\u{feff}",
    "e-400", "~1", "~2", "/-", "#0", "/#c0",
];

fn seed(name: &str) -> Vec<u8> {
    fs::read(harness::path("seeds/scene").join(name)).unwrap()
}

static ROOT: LazyLock<PathBuf> = LazyLock::new(|| {
    let root = env::temp_dir().join(format!("ignifx-fuzz-{}", process::id()));
    fs::create_dir_all(&root).unwrap();
    fs::write(root.join("convoy.prefab.json"), seed("convoy.prefab.json")).unwrap();
    root
});

static SEEDS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let levels = harness::files(&harness::path("seeds/scene"), ".json").into_iter();
    levels.map(|level| [level, seed("tank.prefab.json")].join(&DIVIDER)).collect()
});

static DONORS: LazyLock<Donors> = LazyLock::new(|| {
    let files = harness::files(&harness::path("seeds/scene"), ".json");
    Donors::of(files.iter().map(|it| serde_json::from_slice(it).unwrap()))
});

libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], size: usize, most: usize, seed: u32| {
    let mut rng = Rng::with_seed(seed.into());
    let mut files = Vec::from_iter(buffer[..size].splitn(2, |&it| it == DIVIDER).map(Vec::from));
    let file = rng.choice(&mut files).unwrap();
    match (rng.u8(..16), serde_json::from_slice(file)) {
        (3.., Ok(mut tree)) => {
            DONORS.mutate(&mut tree, &mut rng);
            *file = serde_json::to_vec(&tree).unwrap();
        }
        (0 | 8.., _) => *file = mutated(file),
        _ => {
            let at = rng.usize(..=file.len());
            file.splice(at..at, rng.choice(WORDS).unwrap().bytes());
        }
    }
    deliver(Some(files.join(&DIVIDER)), buffer, size, most.min(size.max(8000)))
});

fn app() -> App {
    let mut app = game::equip(App::builder(), &ROOT).build().unwrap();
    app.world_mut().spawn("Bystander");
    app
}

fn load_and_save(app: &mut App, source: impl Into<SceneSource>) -> Result<String> {
    let scene = app.world_mut().load_scene(source)?;
    Ok(app.world().scene_to_text(scene).expect("what loads can be saved"))
}

/// The level's canonical text, unless it is refused.
fn formatted(level: &[u8]) -> Option<String> {
    let source = Source::decode(LEVEL, level).ok()?;
    let once = ignifx_format::fmt(source.clone()).ok()?;
    let again = Source::new(LEVEL, &once);
    assert_eq!(ignifx_format::fmt(again.clone()).expect("`fmt` reads its own text"), once);

    let [before, after] =
        [source, again].map(|it| Json::parse(it, &mut Default::default()).unwrap());
    assert_eq!(before.has_comments(), after.has_comments());
    let (before, after) = (leaves(&before.root().into()), leaves(&after.root().into()));
    assert!(before <= after, "`fmt` has lost a value");
    Some(once)
}

fn leaves(data: &Data) -> usize {
    match data {
        Data::List(items) => 1 + items.iter().map(leaves).sum::<usize>(),
        Data::Object(members) => 1 + members.iter().map(|it| leaves(&it.1)).sum::<usize>(),
        _ => 1,
    }
}

fn properties(input: &[u8]) {
    let mut files = input.splitn(2, |&it| it == DIVIDER);
    let [level, prefab] = [(); 2].map(|()| files.next().unwrap_or_default());
    fs::write(ROOT.join(LEVEL), level).unwrap();
    fs::write(ROOT.join("tank.prefab.json"), prefab).unwrap();
    let (canonical, mut first) = (formatted(level), app());

    let problems = first.world().check_scene(LEVEL, LoadOptions::new());
    problems.iter().for_each(|problem| _ = problem.to_string());
    let loaded = load_and_save(&mut first, LEVEL);
    assert_eq!(loaded.is_err(), problems.iter().any(|it| it.is_error()), "{loaded:?} {problems:?}");
    if input.len().is_multiple_of(4) {
        expansion::expand_scene(&ROOT, LEVEL);
    }
    let Ok(saved) = loaded else {
        let world = first.world();
        return assert_eq!((world.entity_count(), world.scenes().count()), (1, 1));
    };

    let reload = |text: &str| load_and_save(&mut app(), SceneSource::text(LEVEL, text));
    assert_eq!(reload(&saved).expect("a saved scene loads"), saved);
    let canonical = canonical.expect("what loads can be formatted");
    assert_eq!(reload(&canonical).expect("a formatted scene loads"), saved);

    first.step(0.03).unwrap();
    let (mut second, save) = (app(), first.save_to_bytes().expect("a level's game can be saved"));
    second.load_from_bytes(&save, Default::default()).expect("a level's saved game loads");
    let world = second.world_mut();
    for entity in Vec::from_iter(world.entities()) {
        _ = world.revert_entity(entity);
    }
    _ = world.scene_to_text(world.active_scene());
}

libfuzzer_sys::fuzz_target!(init: harness::begin("scene", &SEEDS), |input: &[u8]| {
    harness::check(input, properties);
});
