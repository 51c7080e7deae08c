//! Finds the keys in a `#[field(serde)]` value that its type passes over without a word.

use std::collections::BTreeMap;

use ignifx_format::{Node, View};
use serde_json::{Map, Value as Json, json};

use super::value::Decoder;
use crate::scene::json::at;
use crate::schema::{CustomKind, Path};

/// A member that the type did not write back.
struct Suspect<'n> {
    /// Those that the type did write beside it.
    known: &'n Map<String, Json>,
    keys: Vec<String>,
    key: Node<'n>,
    value: Node<'n>,
}

/// By key, since a list of records tends to repeat one.
type Suspects<'n> = BTreeMap<&'n str, Vec<Suspect<'n>>>;

impl Decoder<'_> {
    /// Reports and keeps those keys of `node`, which reads as `json`.
    pub fn keep_ignored(&mut self, kind: CustomKind, json: &Json, node: Node<'_>, path: &Path<'_>) {
        if !json.is_object() && !json.is_array() {
            return;
        }
        let Some(written) = kind.rewrite(json) else { return };
        let mut suspects = Suspects::new();
        find_suspects(node, &written, &Path::Root, &mut suspects);
        for alike in suspects.into_values() {
            // An alias is not written back either, but the type minds what it holds.
            let mut spoilt = json.clone();
            for Suspect { keys, .. } in &alike {
                at(&mut spoilt, keys).into_iter().for_each(|it| *it = json!([{"": []}, true]));
            }
            if kind.rewrite(&spoilt).is_some_and(|it| it == written) {
                for Suspect { known, keys, key, value } in alike {
                    let (owner, known) = (self.place(path), known.keys().map(String::as_str));
                    self.unknown_key([path.keys(), keys].concat(), (key, value), &owner, known);
                }
            }
        }
    }
}

fn find_suspects<'n>(node: Node<'n>, written: &'n Json, path: &Path<'_>, found: &mut Suspects<'n>) {
    match (node.view(), written) {
        (View::List(items), Json::Array(written)) => {
            for (index, (item, written)) in items.zip(written).enumerate() {
                find_suspects(item, written, &Path::Index(path, index), found);
            }
        }
        (View::Object(members), Json::Object(written)) => {
            for (key, value) in members {
                let path = Path::Key(path, key.text());
                match written.get(key.text()) {
                    Some(written) => find_suspects(value, written, &path, found),
                    None => {
                        let suspect = Suspect { known: written, keys: path.keys(), key, value };
                        found.entry(key.text()).or_default().push(suspect);
                    }
                }
            }
        }
        _ => {}
    }
}
