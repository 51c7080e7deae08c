//! One resource is saved and loaded alone.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::rc::Rc;

use ignifx::capture::ChangeKind;
use ignifx::prelude::*;
use ignifx::snapshot::LoadPolicy;
use ignifx_tests::{Log, code};
use tempfile::tempdir;

use crate::fixture::written_like;
use crate::forging::edited;

const FILE: &str = "resources/my-progress.save";

#[resource(type_id = "alone/Progress1", survives_restore)]
struct Progress {
    best: u32,
    unlocked: Vec<String>,
}

/// The same after a patch.
#[resource(type_id = "alone/Progress2", survives_restore, schema_version = 2, migrate = tenfold)]
struct Patched {
    best: u32,
    #[capture(alias = "unlocked")]
    heroes: Vec<String>,
    runs: u32,
}

fn tenfold(_: u32, props: &mut Props) -> Result {
    props["best"] = (props["best"].as_u64().unwrap() * 10).into();
    Ok(())
}

fn game(folder: &Path) -> App {
    App::builder().strict().save_folder(folder).build().unwrap()
}

fn save(folder: &Path, best: u32) {
    let mut app = game(folder);
    *app.world_mut().resource_mut() = Progress { best, unlocked: vec!["Monk".into()] };
    app.save_resource::<Progress>("progress").unwrap();
}

fn rename_type(folder: &Path, old: &str, new: &str) {
    fs::write(folder.join(FILE), edited(&fs::read(folder.join(FILE)).unwrap(), old, new)).unwrap();
}

#[test]
fn a_first_run_has_nothing_and_a_later_one_has_the_last_or_else_the_one_before() {
    let folder = tempdir().unwrap();
    let (mut app, path) = (game(folder.path()), folder.path().join(FILE));
    let mut load = || {
        let changes = app.load_resource::<Progress>("progress")?.map(|it| it.changes);
        let kinds = changes.map(|all| Vec::from_iter(all.iter().map(|it| it.kind)));
        Ok((app.world().resource::<Progress>().best, kinds))
    };
    assert_eq!(load().unwrap(), (0, None));
    (1..=2).for_each(|best| save(folder.path(), best));
    assert_eq!(load().unwrap(), (2, Some(vec![])));

    let good = fs::read(&path).unwrap();
    for at in 0..good.len() {
        let mut flipped = good.clone();
        flipped[at] ^= 1 << (at % 8);
        for bad in [&good[..at], &flipped] {
            fs::write(&path, bad).unwrap();
            assert_eq!(load().unwrap(), (1, Some(vec![ChangeKind::PreviousSaveUsed])), "{at}");
        }
    }
    fs::write(path.with_extension("save.bak"), "").unwrap();
    assert_eq!(code(load()), 2802);
    assert_eq!(app.world().resource::<Progress>().best, 1);
}

#[test]
fn the_fixture_follows_aliases_and_migrations() {
    let folder = tempdir().unwrap();
    save(folder.path(), 7);
    let path = folder.path().join(FILE);
    fs::write(&path, written_like("resource-2.save", &fs::read(&path).unwrap())).unwrap();
    // No type has this name, as after a rename.
    rename_type(folder.path(), "Progress1", "Progress0");
    let mut app = game(folder.path());
    assert_eq!(app.load_resource::<Patched>("progress").unwrap().unwrap().changes, []);
    let Patched { best, heroes, runs } = app.world().resource();
    assert_eq!((*best, &heroes[..], *runs), (70, &["Monk".to_owned()][..], 0));
    assert_eq!(code(app.load_game(FILE)), 2802);
}

#[test]
fn what_a_later_build_or_another_resource_has_saved_stays() {
    let folder = tempdir().unwrap();
    let mut app = game(folder.path());
    app.save_resource::<Patched>("progress").unwrap();
    let mut refusals = || {
        let file = fs::read(folder.path().join(FILE)).unwrap();
        let saved = code(app.save_resource::<Progress>("progress"));
        assert!(fs::read(folder.path().join(FILE)).unwrap() == file);
        [saved, code(app.load_resource::<Progress>("progress"))]
    };
    assert_eq!(refusals(), [2819; 2]);
    rename_type(folder.path(), "Progress2", "Progress1");
    assert_eq!(refusals(), [2803; 2]);
}

#[test]
fn a_value_that_does_not_fit_follows_the_policy() {
    let folder = tempdir().unwrap();
    save(folder.path(), 7);
    // The word of the whole number 7 becomes that of `true`.
    let file =
        crate::forging::with_contents(&fs::read(folder.path().join(FILE)).unwrap(), |bytes| {
            let words = bytes.as_chunks_mut::<8>().0.iter_mut();
            words
                .filter(|word| matches!(word, [2, _, _, _, 7, 0, 0, 0]))
                .for_each(|word| word[0] = 1);
        });
    fs::write(folder.path().join(FILE), file).unwrap();
    let mut app = game(folder.path());
    let world = app.world_mut();
    assert_eq!(code(world.load_resource::<Progress>("progress")), 2801);
    let policy = LoadPolicy::default().reset_mismatched();
    let report = world.load_resource_with::<Progress>("progress", policy).unwrap().unwrap();
    assert_eq!(report.changes[0].kind, ChangeKind::FieldReset);
    assert_eq!(world.resource::<Progress>().unlocked, ["Monk"]);
}

#[resource]
struct Entangled {
    kills: HashMap<Entity, u32>,
    rival: EntityRef,
    errand: CoroutineHandle,
    connection: Connection,
    changed: Signal<u32>,
    mask: LayerMask,
}

coroutine!(
    fn errand() {
        yield wait_seconds(9.0);
    }
);

#[test]
fn handles_of_another_run_name_nothing_and_connections_stay() {
    let (folder, log) = (tempdir().unwrap(), Log::default());
    let [mut first, mut second] = [["Ice", "Fire"], ["Fire", "Ice"]].map(|layers| {
        let mut app = App::builder().save_folder(folder.path()).layers(layers).build().unwrap();
        let errand = app.coroutines().start(errand());
        let (world, heard) = (app.world_mut(), log.clone());
        let [a, b] = ["A", "B"].map(|name| world.spawn(name));
        let changed = Signal::new();
        let connection = world.connect(&changed, move |_, value: &u32| heard.push(value));
        let mask = world.layers().mask([layers[0]]).unwrap();
        let kills = [(a, 1), (b, 2)].into();
        *world.resource_mut() =
            Entangled { kills, rival: a.into(), errand, connection, changed, mask };
        app
    });
    first.save_resource::<Entangled>("it").unwrap();
    second.load_resource::<Entangled>("it").unwrap();
    let world = second.world_mut();
    let Entangled { kills, rival, errand, connection, changed, mask } = world.resource();
    assert!(kills.len() == 2 && !kills.keys().any(|&it| world.is_alive(it)));
    assert!(rival.get(world).is_none() && errand.info(world).is_none());
    assert_eq!(*connection, Connection::default());
    assert_eq!(*mask, world.layers().mask(["Ice"]).unwrap());
    changed.clone().emit(world, 5);
    assert_eq!(log.take(), ["5"]);
}

#[resource(survives_restore)]
struct Awkward {
    shared: Rc<u32>,
}

#[test]
fn a_field_that_cannot_be_captured_refuses_the_save() {
    let folder = tempdir().unwrap();
    let error = game(folder.path()).save_resource::<Awkward>("it").unwrap_err().to_string();
    assert!(error.contains("IGX-2800") && error.contains("Awkward.shared"), "{error}");
}
