//! Files of each format version. Those of a released version are never made again.
//!
//! With `IGNIFX_NEW_FIXTURES` set, a test writes one that does not exist yet. So while a version is
//! unreleased, delete its files, and run the tests `saves` and `saveable` with that set: first with
//! `--no-default-features`, so that the files load in any build, and then with the default ones.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;

use ignifx::capture::Data;
use ignifx::host::save_contents;

/// The keys that later releases have added, by the end of their paths. Each needs a default.
const ADDED_SINCE: &[&str] = &[
    "checksVersion > ",
    "start > players > ",
    "start > backgroundFrom > ",
    "start > shrinks > ",
    "takenUids > ",
    "build > ",
];

pub fn folder() -> PathBuf {
    PathBuf::from(concat!(env!("CARGO_MANIFEST_DIR"), "/saves/fixtures"))
}

/// Where the contents of each section are. In version 1, that is the body, and then the entries of
/// an unfinished recording.
pub fn sections(file: &[u8]) -> Vec<Range<usize>> {
    let (mut at, header, length_at) = if file[8] == 1 { (0, 28, 12) } else { (28, 32, 8) };
    Vec::from_iter(std::iter::from_fn(|| {
        let length = u64::from_le_bytes(*file.get(at + length_at..)?.first_chunk()?);
        let start = at + header;
        at = start + length as usize;
        Some(start..at)
    }))
}

/// What each of the [`sections`] holds, with a record for each entity and coroutine.
pub fn contents(file: &[u8]) -> impl Iterator<Item = Data> {
    let plain = || sections(file).into_iter().map(|at| rmp_serde::from_slice(&file[at]).unwrap());
    let all = if file[8] == 1 { plain().collect() } else { save_contents(file).unwrap() };
    all.into_iter()
}

/// The [`contents`] without the label.
#[allow(dead_code, reason = "only one of the two test programs needs it")]
pub fn bodies(file: &[u8]) -> impl Iterator<Item = Data> {
    contents(file).skip(usize::from(file[8] > 1))
}

/// The save of this name in each format version. The last is [`written_like`] `now`.
#[track_caller]
pub fn each_version(name: &str, now: &[u8]) -> [Vec<u8>; 2] {
    let first = std::fs::read(folder().join(format!("{name}-1.save"))).unwrap();
    let both = [first, written_like(&format!("{name}-2.save"), now)];
    assert_eq!([both[0][8], both[1][8]], [1, 2], "the versions of {name}");
    both
}

/// The fixture of this name. `now` is the same game as this build writes it, and must have the same
/// keys, with the same sorts of value.
#[track_caller]
pub fn written_like(name: &str, now: &[u8]) -> Vec<u8> {
    let path = folder().join(name);
    if !path.exists() && std::env::var_os("IGNIFX_NEW_FIXTURES").is_some() {
        std::fs::write(&path, now).unwrap();
    }
    let fixture = std::fs::read(path).unwrap();
    let [old, new] = [&fixture[..], now].map(|file| {
        let mut shape = BTreeSet::new();
        contents(file).for_each(|body| outline(&body, "", &mut shape));
        shape
    });
    // Which resources there are depends on the features, and on the other tests in the program.
    let is_extra = |line: &str, other: &BTreeSet<String>| {
        let resource = line.split_inclusive(" > ").take(2).collect::<String>();
        line.starts_with("resources > ") && !other.iter().any(|it| it.starts_with(&resource))
    };
    let is_added = |line: &str| ADDED_SINCE.iter().any(|key| line.contains(key));
    let gone = Vec::from_iter(old.difference(&new).filter(|it| !is_extra(it, &new)));
    let added = new.difference(&old).filter(|it| !is_extra(it, &old) && !is_added(it));
    let added = Vec::from_iter(added);
    assert!(
        gone.is_empty() && added.is_empty(),
        "the format is frozen, and {name} would no longer have {gone:#?} but have {added:#?}"
    );
    fixture
}

/// A line for each leaf, such as `backlog > timers > [] > [] > f64`.
fn outline(data: &Data, path: &str, lines: &mut BTreeSet<String>) {
    let mut enter = |step: &str, inner| outline(inner, &format!("{path}{step} > "), lines);
    let sort = match data {
        _ if path == "parts > physics > exact > " => "no part of the format",
        _ if path == "versions > " => "the game's types",
        Data::Record(fields) => return fields.iter().for_each(|(key, it)| enter(key, it)),
        Data::List(items) => return items.iter().for_each(|it| enter("[]", it)),
        Data::Map(entries) => return entries.iter().for_each(|(_, it)| enter("{}", it)),
        Data::Null => "nil",
        Data::Bool(_) => "bool",
        Data::Int(_) => "integer",
        Data::F32(_) => "f32",
        Data::F64(_) => "f64",
        Data::Text(_) => "text",
        _ => "bytes",
    };
    lines.insert(format!("{path}{sort}"));
}
