//! Slots have any name, are listed by their labels, and outlast damage and kills.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use ignifx::Random;
use ignifx::capture::{Bytes, ChangeKind};
use ignifx::prelude::*;
use ignifx::snapshot::SaveTime;
use ignifx_tests::{Log, code, logged, run};
use tempfile::{TempDir, tempdir};

use crate::child;
use crate::files::sealed;
use crate::fixture::{self, bodies, sections};
use crate::forging::{edited, in_version_1};

#[resource]
struct Stage {
    number: u32,
    ballast: String,
}

fn game(folder: &Path) -> App {
    App::builder().strict().save_folder(folder).build().unwrap()
}

fn save(app: &mut App, name: &str, number: u32) {
    app.world_mut().resource_mut::<Stage>().number = number;
    app.save_slot(name, number).unwrap();
}

/// The number that the slot has, and whether that came from its previous save.
fn load(app: &mut App, name: &str) -> Result<(u32, bool)> {
    let changes = app.load_slot(name)?.changes;
    let is_previous = changes.iter().any(|it| it.kind == ChangeKind::PreviousSaveUsed);
    Ok((app.world().resource::<Stage>().number, is_previous))
}

fn listed(app: &App) -> Vec<(String, SlotStatus)> {
    app.slots().unwrap().into_iter().map(|it| (it.name, it.status)).collect()
}

fn files(folder: &Path) -> BTreeSet<String> {
    let entries = fs::read_dir(folder).unwrap();
    entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect()
}

/// A game whose slot `a` has had 1 and then 2, and that slot's newest file.
fn saved_twice() -> (TempDir, App, PathBuf) {
    let folder = tempdir().unwrap();
    let (mut app, newest) = (game(folder.path()), folder.path().join("slots/my-a.save"));
    (1..=2).for_each(|number| save(&mut app, "a", number));
    (folder, app, newest)
}

#[test]
fn any_text_names_a_slot_of_its_own_with_a_file_that_any_system_takes() {
    let (long, longer) = ("語".repeat(10_000), "語".repeat(10_001));
    let names = [
        "",
        " ",
        ".",
        "..",
        "../x",
        "/etc/x",
        "a\\b",
        "CON",
        "con",
        "nul.txt",
        "a:b",
        "a.",
        "a ",
        "a",
        "A",
        "+a",
        "a_",
        "%61",
        "a.save",
        "a.save.bak",
        "é",
        "e\u{301}",
        "É",
        "K",
        "\u{212a}",
        "ß",
        "ss",
        "💾",
        "\0",
        "a\nb",
        "*?<>|\"",
        &long,
        &longer,
    ];
    let root = tempdir().unwrap();
    let mut app = game(&root.path().join("game"));
    for _ in 0..2 {
        (0..).zip(names).for_each(|(number, name)| save(&mut app, name, number));
    }
    let slots = app.slots().unwrap();
    assert!(slots.iter().rev().map(|it| &it.name).eq(names));
    for (number, name) in (0..).zip(names) {
        let slot = app.peek_slot(name).unwrap().unwrap();
        assert_eq!(slot.summary::<u32>(app.world()).unwrap(), number);
        assert_eq!(load(&mut app, name).unwrap(), (number, false));
    }

    let (folder, allowed) =
        (root.path().join("game/slots"), "abcdefghijklmnopqrstuvwxyz0123456789-_+%.");
    assert_eq!((files(root.path()).len(), files(&folder).len()), (1, names.len() * 2));
    for file in files(&folder) {
        assert!(file.len() < 140 && file.chars().all(|it| allowed.contains(it)), "{file}");
        fs::write(folder.join(file), [0; 99]).unwrap();
    }
    // With every label gone, the list still has a name for each, by which it can be deleted.
    let lost = listed(&app);
    assert!(lost.iter().all(|it| it.1 == SlotStatus::Damaged));
    assert_eq!(lost.iter().filter(|it| names.contains(&&*it.0)).count(), names.len() - 2);
    lost.iter().for_each(|it| app.delete_slot(&it.0).unwrap());
    assert_eq!(files(&folder).len(), 0);
}

#[test]
fn the_list_is_newest_first_and_has_no_foreign_file() {
    let folder = tempdir().unwrap();
    let named = |id| App::builder().save_folder(folder.path()).game_id(id).build().unwrap();
    let (mut app, mut other) = (named("ours"), named("theirs"));
    assert!(listed(&app).is_empty() && !app.has_slot("b") && files(folder.path()).is_empty());
    assert_eq!(code(app.load_slot("b")), 2817);

    let before = UNIX_EPOCH.elapsed().unwrap();
    ["b", "a", "c", "a"].into_iter().for_each(|name| save(&mut app, name, 1));
    save(&mut other, "d", 1);
    let slots = folder.path().join("slots");
    for name in ["notes.txt", "my-a (copy).save", "my-%zz.save", ".ignifx-1.tmp"] {
        fs::copy(slots.join("my-a.save"), slots.join(name)).unwrap();
    }
    fs::create_dir(slots.join("my-folder.save")).unwrap();
    assert_eq!(Vec::from_iter(listed(&app).into_iter().map(|it| it.0)), ["a", "c", "b"]);
    let time = app.peek_slot("b").unwrap().unwrap().time.since_epoch();
    assert!((before..UNIX_EPOCH.elapsed().unwrap()).contains(&time));

    assert_eq!([code(app.save_slot("d", ())), code(app.delete_slot("d"))], [2809; 2]);
    assert!(!app.has_slot("d") && other.has_slot("d"));
    app.delete_slot("a").unwrap();
    app.delete_slot("a").unwrap();
    assert!(!app.has_slot("a") && !slots.join("my-a.save.bak").exists());
}

#[test]
fn the_clock_is_no_part_of_the_game() {
    let (_folder, mut app, _) = saved_twice();
    let (hash, bytes) = (app.state_hash().unwrap(), app.save_to_bytes().unwrap());
    app.save_slot("a", ()).unwrap();
    app.load_slot("a").unwrap();
    assert!(app.state_hash().unwrap() == hash && app.save_to_bytes().unwrap() == bytes);
}

#[test]
fn a_time_prints_as_a_date() {
    let (_folder, mut app, _) = saved_twice();
    for (seconds, text) in [
        (0, "1970-01-01 00:00 UTC"),
        (951_868_799, "2000-02-29 23:59 UTC"),
        (1_798_761_599, "2026-12-31 23:59 UTC"),
        (4_107_542_400, "2100-03-01 00:00 UTC"),
    ] {
        app.save_slot("a", Duration::from_secs(seconds)).unwrap();
        let time: SaveTime = app.slots().unwrap()[0].summary(app.world()).unwrap();
        assert_eq!(time.to_string(), text);
    }
}

#[test]
fn a_summary_is_read_by_name_after_a_patch() {
    #[derive(Capture)]
    struct Old {
        level: String,
        minutes: u8,
        rank: String,
        gone: bool,
    }

    #[derive(Capture, Debug, PartialEq)]
    struct New {
        #[capture(alias = "level")]
        place: String,
        minutes: f32,
        rank: u32,
        deaths: u32,
    }

    let (_folder, mut app, _) = saved_twice();
    let old = Old { level: "Cellar".into(), minutes: 7, rank: "high".into(), gone: true };
    app.save_slot("a", old).unwrap();
    let slot = app.slots().unwrap().remove(0);
    let new = New { place: "Cellar".into(), minutes: 7.0, rank: 0, deaths: 0 };
    assert_eq!(slot.summary::<New>(app.world()).unwrap(), new);
    assert_eq!(code(slot.summary::<u32>(app.world())), 2801);

    assert_eq!(code(app.save_slot("a", Bytes(vec![0; 1 << 20]))), 2818);
    assert_eq!(load(&mut app, "a").unwrap(), (2, false));
}

#[test]
fn every_truncation_and_flipped_bit_gives_the_previous_save_with_a_report() {
    let (_folder, mut app, newest) = saved_twice();
    let (good, random) = (fs::read(&newest).unwrap(), Random::new(19));
    let label_end = sections(&good)[0].end;
    let shown = |app: &App| {
        let slot = app.slots().unwrap().remove(0);
        (slot.status, slot.summary::<u32>(app.world()).unwrap())
    };
    for length in 0..good.len() {
        fs::write(&newest, &good[..length]).unwrap();
        assert_eq!(shown(&app), (SlotStatus::Recovered, 1), "cut at {length}");
        assert_eq!(load(&mut app, "a").unwrap(), (1, true), "cut at {length}");
    }
    for bit in (0..60 * 8).chain((0..300).map(|_| random.range(0..good.len() * 8))) {
        let mut flipped = good.clone();
        flipped[bit / 8] ^= 1 << (bit % 8);
        fs::write(&newest, flipped).unwrap();
        let peeked = app.peek_slot("a").unwrap().unwrap().status;
        assert_eq!(peeked == SlotStatus::Intact, bit / 8 >= label_end, "bit {bit}");
        assert_eq!(shown(&app), (SlotStatus::Recovered, 1), "bit {bit}");
        assert_eq!(load(&mut app, "a").unwrap(), (1, true), "bit {bit}");
    }
    let warnings = logged(|| _ = load(&mut app, "a"));
    assert!(warnings[0].contains("IGX-2808") && warnings[0].contains("previous"), "{warnings:?}");
}

#[test]
fn a_damaged_save_never_becomes_the_previous_one() {
    let (_folder, mut app, newest) = saved_twice();
    let damage = |path: &Path| {
        let mut bytes = fs::read(path).unwrap();
        *bytes.last_mut().unwrap() ^= 1;
        fs::write(path, bytes).unwrap();
    };
    for number in 3..6 {
        damage(&newest);
        assert_eq!(load(&mut app, "a").unwrap(), (1, true));
        save(&mut app, "a", number);
        assert_eq!(load(&mut app, "a").unwrap(), (number, false));
    }
    // As a kill between the two renames leaves it.
    fs::remove_file(&newest).unwrap();
    assert_eq!(listed(&app), [("a".into(), SlotStatus::Recovered)]);
    assert_eq!(load(&mut app, "a").unwrap(), (1, true));

    save(&mut app, "a", 6);
    [&newest, &newest.with_extension("save.bak")].into_iter().for_each(|it| damage(it));
    assert_eq!(code(load(&mut app, "a")), 2802);
    assert_eq!(listed(&app), [("a".into(), SlotStatus::Damaged)]);
    save(&mut app, "a", 7);
    assert_eq!(load(&mut app, "a").unwrap(), (7, false));
}

#[component(type_id = "slots/Lamp1")]
struct Lamp {}

#[component(type_id = "slots/Lamp2", schema_version = 2, migrate = unchanged)]
struct PatchedLamp {}

fn unchanged(_: u32, _: &mut Props) -> Result {
    Ok(())
}

#[test]
fn a_later_builds_save_is_neither_passed_over_nor_replaced() {
    let (folder, mut later, newest) = saved_twice();
    let lamp = later.world_mut().spawn("Lamp");
    later.world_mut().add(lamp, PatchedLamp {}).unwrap();
    save(&mut later, "a", 3);
    let later_type = edited(&fs::read(&newest).unwrap(), "slots/Lamp2", "slots/Lamp1");
    let mut app = game(folder.path());
    for file in [later_type, sealed(3, b"anything")] {
        fs::write(&newest, &file).unwrap();
        assert_eq!(listed(&app), [("a".into(), SlotStatus::TooNew)]);
        assert_eq!([code(app.load_slot("a")), code(app.save_slot("a", ()))], [2803; 2]);
        assert!(fs::read(&newest).unwrap() == file);
    }
    app.delete_slot("a").unwrap();
    save(&mut app, "a", 4);
}

#[test]
fn a_plain_save_of_either_version_can_be_moved_into_a_slot_and_keeps_no_previous_itself() {
    let (folder, mut app, newest) = saved_twice();
    (0..2).for_each(|_| app.save_game("plain.save").unwrap());
    assert!(files(folder.path()).iter().eq(["plain.save", "slots"]));
    let plain = fs::read(folder.path().join("plain.save")).unwrap();
    let body = bodies(&plain).next().unwrap();
    for file in [in_version_1(&body), plain] {
        fs::write(&newest, file).unwrap();
        assert_eq!(listed(&app), [("a".into(), SlotStatus::Intact)]);
        assert_eq!(load(&mut app, "a").unwrap(), (2, false));
    }
}

#[test]
fn the_fixture_is_listed_and_loads() {
    let folder = tempdir().unwrap();
    let mut app = App::builder().save_folder(folder.path()).game_id("slots").build().unwrap();
    let lamp = app.world_mut().spawn("Lamp");
    app.world_mut().add(lamp, PatchedLamp {}).unwrap();
    save(&mut app, "Zoë 1", 7);
    let path = folder.path().join("slots/my-+zo%c3%ab_1.save");
    fs::write(&path, fixture::written_like("slot-2.save", &fs::read(&path).unwrap())).unwrap();
    let mut app = game(folder.path());
    let slot = app.slots().unwrap().remove(0);
    assert_eq!((&*slot.name, slot.summary::<u32>(app.world()).unwrap()), ("Zoë 1", 7));
    assert_eq!(load(&mut app, "Zoë 1").unwrap(), (7, false));
}

#[test]
fn a_scripts_requests_are_served_in_order_and_on_quitting() {
    let (folder, log) = (tempdir().unwrap(), Log::default());
    let (mut app, heard) = (game(folder.path()), log.clone());
    app.world().connect(Source::event(), move |_, event: &SaveEvent| match event {
        SaveEvent::Saved { slot, .. } | SaveEvent::Loaded { slot, .. } => {
            heard.push(format!("{event} {slot:?}"))
        }
        other => heard.push(other),
    });
    let world = app.world_mut();
    world.save_slot("run", ());
    world.load_slot("run");
    world.delete_slot("run");
    world.load_slot("run");
    run(&mut app, 1);
    let missing = r#"nothing is saved in the slot "run""#;
    assert_eq!(log.take(), [r#"Saved Some("run")"#, r#"Loaded Some("run")"#, "Deleted", missing]);

    save(&mut app, "old", 1);
    app.world_mut().delete_slot("old");
    app.world_mut().save_slot("new", ());
    app.shut_down().unwrap();
    assert_eq!(listed(&game(folder.path())), [("new".into(), SlotStatus::Intact)]);
}

#[test]
fn a_game_with_no_save_folder_is_told_to_choose_one() {
    let log = Log::default();
    let mut app = log.failures().build().unwrap();
    let codes = [
        code(app.save_slot("a", ())),
        code(app.load_slot("a")),
        code(app.delete_slot("a")),
        code(app.world().slots()),
        code(app.save_resource::<Stage>("a")),
        code(app.load_resource::<Stage>("a")),
    ];
    assert_eq!(codes, [2816; 6]);
    app.world_mut().save_slot("a", ());
    run(&mut app, 1);
    assert!(log.take()[0].contains("save_folder"));
}

#[test]
fn a_kill_at_any_moment_leaves_a_slot_that_loads() {
    if let Some(folder) = child::folder() {
        let mut app = game(&folder);
        app.world_mut().resource_mut::<Stage>().ballast = "x".repeat(1 << 16);
        let first = load(&mut app, "a").map_or(0, |it| it.0);
        return (first + 1..first + 100_000).for_each(|number| save(&mut app, "a", number));
    }
    let (folder, random, mut last) = (tempdir().unwrap(), Random::new(3), 0);
    let mut app = game(folder.path());
    for _ in 0..12 {
        let mut child = child::command(folder.path()).spawn().unwrap();
        let mut reached = last;
        while reached <= last {
            assert_eq!(child.try_wait().unwrap(), None);
            let slot = app.peek_slot("a").unwrap();
            reached = slot.and_then(|it| it.summary(app.world()).ok()).unwrap_or(0);
        }
        std::thread::sleep(Duration::from_micros(random.range(0..5000)));
        child.kill().unwrap();
        child.wait().unwrap();
        (last, _) = load(&mut app, "a").unwrap();
        assert!(last >= reached && app.world().resource::<Stage>().ballast.len() == 1 << 16);
    }
}
