//! A game's state as a flat list of fields, each with a hash and a name.

use std::fmt::Write;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::capture::Data;

/// Taken as one field: the physics engine's own tables, which name nothing that a game knows.
const OPAQUE: &str = "exact";

#[derive(Clone, Copy)]
pub(super) struct Field {
    /// A hash of its path, which stays the same as other entities come and go.
    pub(super) key: u64,
    pub(super) value: u64,
}

#[derive(Clone, Copy)]
enum Step<'d> {
    Key(&'d str),
    Index(usize),
    /// An item that has an `id`, or an entry of a map by its key.
    Item(&'d Data),
}

/// Every field, in the order of the data.
pub(super) fn flatten(state: &Data) -> Vec<Field> {
    let mut fields = Vec::new();
    walk(state, 0, &mut Vec::new(), &mut |key, _, value| {
        fields.push(Field { key, value: value.stable_hash() });
    });
    fields
}

/// The name and the value of the field that has this key, if the state has it.
pub(super) fn describe(state: &Data, wanted: u64) -> Option<(String, String)> {
    let mut found = None;
    walk(state, 0, &mut Vec::new(), &mut |key, path, value| {
        if key == wanted {
            found = Some((name(path), show(value)));
        }
    });
    found
}

fn walk<'d>(
    data: &'d Data,
    key: u64,
    path: &mut Vec<Step<'d>>,
    visit: &mut dyn FnMut(u64, &[Step<'d>], &'d Data),
) {
    if is_one_field(data, path) {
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

fn is_one_field(data: &Data, path: &[Step]) -> bool {
    let is_plain = |it: &Data| !matches!(it, Data::Record(_) | Data::List(_) | Data::Map(_));
    match (data, path) {
        (_, [.., Step::Key("parts"), _, Step::Key(OPAQUE)]) => true,
        (Data::Record(fields), _) => fields.is_empty() || is_handle(data),
        (Data::List(items), _) => items.iter().all(is_plain),
        (Data::Map(entries), _) => entries.is_empty(),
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
