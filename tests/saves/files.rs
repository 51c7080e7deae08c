//! A bad file is refused, and leaves the running game as it was.

use std::fs;
use std::time::Duration;

use ignifx::capture::Data;
use ignifx::prelude::*;
use ignifx::snapshot::LoadPolicy;
use ignifx::{Code, Random};
use ignifx_tests::code;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::exactly::step;
use crate::fixture::{bodies, sections};
use crate::forging::resealed;
use crate::{chaos, child};

fn played(frames: usize) -> App {
    let mut app = chaos::game(1).build().unwrap();
    (0..frames).for_each(|_| step(&mut app));
    app
}

/// A file with the true header of version 1, as `docs/save-files.md` describes it.
pub fn sealed(version: u32, body: &[u8]) -> Vec<u8> {
    let (length, checksum) = (body.len() as u64, xxh3_64_with_seed(body, version.into()));
    let header = [&version.to_le_bytes()[..], &length.to_le_bytes(), &checksum.to_le_bytes()];
    [b"IGXSAVE\n", &header.concat()[..], body].concat()
}

fn load(app: &mut App, bytes: &[u8]) -> Result {
    app.load_from_bytes(bytes, LoadPolicy::default()).map(drop)
}

#[test]
fn every_truncation_and_every_flipped_bit_is_refused() {
    let (good, mut app) = (played(3).save_to_bytes().unwrap(), played(9));
    let hash = app.state_hash().unwrap();
    for at in 0..good.len() {
        assert_eq!(code(load(&mut app, &good[..at])), 2802, "cut at {at}");
        let mut flipped = good.clone();
        flipped[at] ^= 1 << (at % 8);
        assert_eq!(code(load(&mut app, &flipped)), 2802, "flipped at {at}");
    }
    assert_eq!(app.state_hash().unwrap(), hash);
}

#[test]
fn each_sort_of_bad_file_has_its_own_words() {
    let (folder, mut app) = (tempfile::tempdir().unwrap(), played(1));
    let good = app.save_to_bytes().unwrap();
    let cases: [(&[u8], &str); 8] = [
        (b"", "not an ignifx save game"),
        (br#"{"format": "ignifx.scene", "entities": []}"#, "not an ignifx save game"),
        (&good[..good.len() - 1], "cut short"),
        (&[&good[..], b"\n"].concat(), "runs on too far"),
        (&sealed(3, &good[28..]), "format version 3"),
        // A list that claims four billion items, and lists nested without end.
        (&sealed(1, &[0xdd, 0xff, 0xff, 0xff, 0xff]), "damaged"),
        (&sealed(1, &[0x91; 100_000]), "damaged"),
        (&sealed(1, &[0x80]), "damaged"),
    ];
    let path = folder.path().join("slot.save");
    for (bytes, words) in cases {
        fs::write(&path, bytes).unwrap();
        let error = app.load_game(&path).unwrap_err().to_string();
        assert!(error.contains(words) && error.contains("slot.save"), "{error}");
    }
    assert_eq!(code(app.load_game(folder.path())), 2807);
}

#[test]
fn a_later_release_may_add_sections_and_codecs() {
    let mut app = played(1);
    let good = app.save_to_bytes().unwrap();
    // All that a build of version 1 looks at before it refuses the file.
    assert_eq!(good[..12], *b"IGXSAVE\n\x02\0\0\0");

    let label = &good[28..sections(&good)[0].end];
    let mut longer = [&good[..], b"NEXT\x07", &label[5..]].concat();
    let length = (longer.len() as u64 - 28).to_le_bytes();
    let checksum = xxh3_64_with_seed(&length, 2).to_le_bytes();
    longer[12..28].copy_from_slice(&[length, checksum].concat());
    load(&mut app, &resealed(longer)).unwrap();

    let mut packed = good.clone();
    packed[sections(&good)[1].start - 28] = 7;
    assert_eq!(code(load(&mut app, &resealed(packed))), 2803);
}

pub fn nodes<'a>(data: &'a mut Data, found: &mut Vec<&'a mut Data>) {
    match data {
        Data::List(items) => items.iter_mut().for_each(|it| nodes(it, found)),
        Data::Record(fields) => fields.iter_mut().for_each(|it| nodes(&mut it.1, found)),
        Data::Map(entries) => entries.iter_mut().for_each(|it| nodes(&mut it.1, found)),
        leaf => found.push(leaf),
    }
}

/// Changes one value, often to another that the file has under the same sort of key.
fn forge(data: &mut Data, random: &Random) {
    let mut leaves = Vec::new();
    nodes(data, &mut leaves);
    if random.chance(0.3) {
        leaves.retain(|leaf| matches!(leaf, Data::Int(_) | Data::Null | Data::Bool(_)));
    }
    let at = random.range(0..leaves.len());
    let alike = leaves.iter().filter(|it| {
        let is_handle = |data: &Data| matches!(data, Data::Int(4_294_967_296..));
        std::mem::discriminant::<Data>(it) == std::mem::discriminant(leaves[at])
            && is_handle(it) == is_handle(leaves[at])
    });
    let alike: Vec<Data> = alike.map(|it| (**it).clone()).collect();
    let odd =
        [Data::Null, Data::Int(0), Data::Int(u64::MAX.into()), Data::Int(63), Data::F64(f64::NAN)];
    *leaves[at] = random.pick(if random.chance(0.7) { &alike } else { &odd }).unwrap().clone();
}

#[test]
fn a_forged_file_with_a_true_checksum_is_refused_or_runs() {
    let good = bodies(&played(25).save_to_bytes().unwrap()).next().unwrap();
    let (random, mut refused) = (Random::new(5), 0);
    let cases = std::env::var("IGNIFX_FORGERIES").map_or(300, |it| it.parse().unwrap());
    for case in 0..cases {
        let mut forged = good.clone();
        (0..random.range(1..4)).for_each(|_| forge(&mut forged, &random));
        let panics = ignifx_tests::Log::default();
        let heard = panics.clone();
        let builder = chaos::game(2).on_error(move |failure| {
            if failure.error.code() == Code::PANIC {
                heard.push(failure);
            }
        });
        let mut app = builder.build().unwrap();
        let hash = app.state_hash().unwrap();
        if let Err(error) = load(&mut app, &sealed(1, &rmp_serde::to_vec(&forged).unwrap())) {
            assert_ne!(error.code(), Code::PANIC, "case {case}: {error}");
            assert_eq!(app.state_hash().unwrap(), hash, "case {case}");
            refused += 1;
        }
        (0..4).for_each(|_| step(&mut app));
        app.shut_down().unwrap();
        assert_eq!(panics.take(), [""; 0], "case {case}");
    }
    assert!((cases / 10..cases * 9 / 10).contains(&refused), "{refused} were refused");
}

#[component]
struct Ballast {
    text: String,
}

#[test]
fn killing_a_process_that_is_saving_leaves_a_whole_save() {
    if let Some(folder) = child::folder() {
        let mut app = App::headless();
        let entity = app.world_mut().spawn("it");
        app.world_mut().add(entity, Ballast { text: "x".repeat(4 << 20) }).unwrap();
        for _ in 0..2000 {
            app.save_game(folder.join("slot.save")).unwrap();
        }
        return;
    }
    for delay in [0, 3, 7, 13, 29] {
        let folder = tempfile::tempdir().unwrap();
        let (path, mut child) =
            (folder.path().join("slot.save"), child::command(folder.path()).spawn().unwrap());
        // Until the first save is there and another is on its way.
        while !(path.exists() && fs::read_dir(folder.path()).unwrap().count() > 1) {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::yield_now();
        }
        std::thread::sleep(Duration::from_millis(delay));
        child.kill().unwrap();
        child.wait().unwrap();
        let mut app = App::headless();
        app.load_game(&path).unwrap();
        assert_eq!(app.world().single::<Ballast>().unwrap().text.len(), 4 << 20);
    }
}
