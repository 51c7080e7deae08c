//! Finds the keys in a `#[field(serde)]` value that its type ignores.
//!
//! serde buffers tagged and untagged enums and `flatten`ed structs, so `serde_ignored` does not
//! hear of their keys, and a save would drop them. Instead, each key that the type does not write
//! back is given an invalid value: if the result is the same, the key is ignored.

use std::collections::BTreeMap;

use ignifx_format::{Node, View};
use serde_json::{Map, Value as Json, json};

use super::value::{Context, Decoder};
use crate::scene::json::at;
use crate::schema::{CustomKind, Path};

/// A member that the type did not write back.
struct Candidate<'n> {
    /// Those that the type did write beside it.
    known: &'n Map<String, Json>,
    keys: Vec<String>,
    key: Node<'n>,
    value: Node<'n>,
}

/// By key, since a list of records tends to repeat one.
type Candidates<'n> = BTreeMap<&'n str, Vec<Candidate<'n>>>;

impl<C: Context> Decoder<'_, C> {
    /// Reports and keeps those keys of `node`, which reads as `json`.
    pub fn keep_ignored(&mut self, kind: CustomKind, json: &Json, node: Node<'_>, path: &Path<'_>) {
        if !json.is_object() && !json.is_array() {
            return;
        }
        let Some(written) = kind.rewrite(json) else { return };
        let mut candidates = Candidates::new();
        find_candidates(node, &written, &Path::Root, &mut candidates);
        for same_key in candidates.into_values() {
            // An alias is not written back either, but its value has an effect.
            let mut corrupted = json.clone();
            for Candidate { keys, .. } in &same_key {
                at(&mut corrupted, keys).into_iter().for_each(|it| *it = json!([{"": []}, true]));
            }
            if kind.rewrite(&corrupted).is_some_and(|it| it == written) {
                for Candidate { known, keys, key, value } in same_key {
                    let (owner, known) = (self.place(path), known.keys().map(String::as_str));
                    self.unknown_key([path.keys(), keys].concat(), (key, value), &owner, known);
                }
            }
        }
    }
}

fn find_candidates<'n>(node: Node<'n>, written: &'n Json, path: &Path, found: &mut Candidates<'n>) {
    match (node.view(), written) {
        (View::List(items), Json::Array(written)) => {
            for (index, (item, written)) in items.zip(written).enumerate() {
                find_candidates(item, written, &Path::Index(path, index), found);
            }
        }
        (View::Object(members), Json::Object(written)) => {
            for (key, value) in members {
                let path = Path::Key(path, key.text());
                match written.get(key.text()) {
                    Some(written) => find_candidates(value, written, &path, found),
                    None => {
                        let candidate = Candidate { known: written, keys: path.keys(), key, value };
                        found.entry(key.text()).or_default().push(candidate);
                    }
                }
            }
        }
        _ => {}
    }
}
