//! The fields in which two states of a game differ, by name.

use std::fmt::Write;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::capture::Data;

/// How many of the fields that differ a message names.
const MAX_NAMED: usize = 4;

#[derive(Clone, Copy)]
enum Step<'d> {
    Key(&'d str),
    Index(usize),
    /// An item that has an `id`, or an entry of a map by its key.
    Item(&'d Data),
}

/// Says how the replay's `own` state differs from the `recorded` one. Both are expanded.
pub(super) fn differences(own: &Data, recorded: &Data) -> String {
    let mut unmatched = FxHashMap::default();
    walk(recorded, 0, &mut Vec::new(), &mut |key, _, value| _ = unmatched.insert(key, value));
    let (mut lines, mut count) = (Vec::new(), 0);
    let mut add = |path: &[Step], how: &dyn Fn() -> String| {
        count += 1;
        lines.extend((count <= MAX_NAMED).then(|| format!("`{}` is {}", name(path), how())));
    };
    let mut changed = Vec::new();
    walk(own, 0, &mut Vec::new(), &mut |key, path, value| match unmatched.remove(&key) {
        Some(recorded) if recorded == value => {}
        recorded => changed.push((path.to_vec(), value, recorded)),
    });
    walk(recorded, 0, &mut Vec::new(), &mut |key, path, value| {
        if unmatched.contains_key(&key) {
            add(path, &|| format!("gone (recorded: {})", show(value)));
        }
    });
    // What the game has made comes before the engine's books.
    changed.sort_by_key(|it| {
        !it.0.iter().any(|step| matches!(step, Step::Key("entities" | "resources")))
    });
    for (path, value, recorded) in changed {
        let recorded = || recorded.map(|it| format!(" (recorded: {})", show(it)));
        add(&path, &|| show(value) + &recorded().unwrap_or_default());
    }
    match count {
        0 => return "here the same entities or values are in another order".to_owned(),
        1..=MAX_NAMED => {}
        _ => lines.push(format!("{} more fields differ", count - MAX_NAMED)),
    }
    format!("here {}", lines.join(", and "))
}

/// Visits each field with a hash of its path, which stays the same as other entities come and go.
fn walk<'d>(
    data: &'d Data,
    key: u64,
    path: &mut Vec<Step<'d>>,
    visit: &mut dyn FnMut(u64, &[Step<'d>], &'d Data),
) {
    if is_one_field(data) {
        return visit(key, path, data);
    }
    let mut enter = |step, bytes: &[u8], inner| {
        path.push(step);
        walk(inner, xxh3_64_with_seed(bytes, key), path, visit);
        path.pop();
    };
    match data {
        Data::Record(fields) => {
            fields.iter().for_each(|(name, it)| enter(Step::Key(name), name.as_bytes(), it));
        }
        Data::Map(entries) => {
            for (name, it) in entries {
                enter(Step::Item(name), &name.stable_hash().to_le_bytes(), it);
            }
        }
        Data::List(items) => {
            for (at, item) in items.iter().enumerate() {
                match item.get("id").filter(|id| is_handle(id)) {
                    Some(id) => enter(Step::Item(item), &id.stable_hash().to_le_bytes(), item),
                    None => enter(Step::Index(at), &(at as u64).to_le_bytes(), item),
                }
            }
        }
        _ => {}
    }
}

fn is_one_field(data: &Data) -> bool {
    let is_plain = |it: &Data| !matches!(it, Data::Record(_) | Data::List(_) | Data::Map(_));
    match data {
        Data::Record(fields) => fields.is_empty() || is_handle(data),
        Data::List(items) => items.iter().all(is_plain),
        Data::Map(entries) => entries.is_empty(),
        _ => true,
    }
}

fn is_handle(data: &Data) -> bool {
    ["$entity", "$component", "$scene"].iter().any(|tag| data.untag(tag).is_some())
}

/// Such as `"Hero".mygame/Mover.speed`.
fn name(path: &[Step]) -> String {
    let text = |item: &Data, key| item.get(key).and_then(|it| it.text().ok().map(str::to_owned));
    let mut name = String::new();
    let mut rest = path;
    while let [step, after @ ..] = rest {
        (rest, _) = match (*step, after) {
            (Step::Key("entities"), [Step::Item(entity), after @ ..]) => {
                name.clear();
                (after, write!(name, "{:?}", text(entity, "name").unwrap_or_default()))
            }
            (Step::Key("components"), [Step::Item(it), Step::Key("fields"), after @ ..])
            | (Step::Key("components"), [Step::Item(it), after @ ..]) => {
                (after, write!(name, ".{}", text(it, "type").unwrap_or_default()))
            }
            (Step::Key("resources"), [Step::Key(of), Step::Key("fields"), after @ ..]) => {
                (after, write!(name, ".{of}"))
            }
            (Step::Key("parts"), _) if name.is_empty() => (after, Ok(())),
            (Step::Key(key), _) => (after, write!(name, ".{key}")),
            (Step::Index(at), _) => (after, write!(name, "[{at}]")),
            (Step::Item(item), _) => {
                (after, write!(name, "[{}]", show(item.get("name").unwrap_or(item))))
            }
        };
    }
    name.trim_start_matches('.').to_owned()
}

fn show(value: &Data) -> String {
    match value {
        Data::List(items) if items.len() <= 4 => {
            format!("[{}]", items.iter().map(show).collect::<Vec<_>>().join(", "))
        }
        Data::Record(fields) if is_handle(value) => match fields[..] {
            [(ref tag, Data::Int(bits))] => format!("{} {}v{}", &tag[1..], bits as u32, bits >> 32),
            _ => value.to_string(),
        },
        _ => value.to_string(),
    }
}
