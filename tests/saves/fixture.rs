//! The version 1 files, which are never made again. With `IGNIFX_NEW_FIXTURES` set, a test writes
//! one that does not exist yet.

use std::collections::BTreeSet;
use std::path::PathBuf;

use ignifx::capture::Data;

/// The keys that later releases have added, by the end of their paths. Each needs a default.
const ADDED_SINCE: &[&str] = &[
    "start > players > ",
    "takenUids > ",
    "scenes > levels > ",
    "defaults > ",
    "history > files > ",
];

pub fn folder() -> PathBuf {
    PathBuf::from(concat!(env!("CARGO_MANIFEST_DIR"), "/saves/fixtures"))
}

/// The file's body, and then the entries of an unfinished recording.
pub fn bodies(mut file: &[u8]) -> impl Iterator<Item = Data> {
    std::iter::from_fn(move || {
        let length = u64::from_le_bytes(file.split_off(..28)?[12..20].try_into().unwrap());
        Some(rmp_serde::from_slice(file.split_off(..length as usize).unwrap()).unwrap())
    })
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
        bodies(file).for_each(|body| outline(&body, "", &mut shape));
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
