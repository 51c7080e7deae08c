//! Decodes tuples, sets and maps.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use ignifx_format::rules::same_name;
use ignifx_format::scene::keys;
use ignifx_format::{Data, Node, code};

use super::value::{Context, Decoder, collect_all, describe_fault, leaf};
use crate::scene::plan::Reason;
use crate::scene::rules;
use crate::schema::{Kind, Path, Range, TupleKind, Value};

impl<C: Context> Decoder<'_, C> {
    pub fn tuple(
        &mut self,
        kind: TupleKind,
        range: Range,
        node: Node,
        path: &Path,
    ) -> Option<Value> {
        let named = |key| Some(node.members()?.find(|it| same_name(it.0.text(), key))?.1);
        let items: Vec<_> = match node.items() {
            Some(items) => items.collect(),
            None => kind.parts().iter().filter_map(|part| named(part.key)).collect(),
        };
        if items.len() != kind.parts().len() {
            return self.wrong_length(kind.parts().len(), node, path);
        }
        let parts = kind.parts().iter().zip(items).enumerate().map(|(index, (part, item))| {
            let range = kind.range_of(index, part, range);
            self.value(&part.kind, range, item, &Path::Index(path, index))
        });
        collect_all(parts).map(Value::Array)
    }

    pub fn map(&mut self, kind: &Kind, range: Range, node: Node, path: &Path) -> Option<Value> {
        let (key_kind, item) = kind.as_map()?;
        let mut spellings = BTreeMap::new();
        let entries = node.members()?.map(|(written, node)| {
            let key = match rules::accept_key(key_kind, written.text()) {
                Ok(key) => leaf(key_kind, key).into_key(),
                Err(fault) => {
                    let place = format!("each key of {}", self.place(path));
                    let problem = describe_fault(fault, key_kind, Range::ANY, written, &place);
                    return self.fail(problem);
                }
            };
            // The parser has reported a key that is repeated letter for letter.
            if !matches!(key_kind, Kind::Str)
                && *spellings.entry(key.clone()).or_insert(written.text()) != written.text()
            {
                return self.fail(keys::given_twice(written, &key));
            }
            let value = self.value(item, range, node, &Path::Key(path, &key))?;
            Some((key, value))
        });
        collect_all::<_, BTreeMap<_, _>>(entries).map(Value::Map)
    }

    /// The items stay in the file's order, which is what an override's index goes by.
    pub fn set(&mut self, kind: &Kind, range: Range, list: Node, path: &Path) -> Option<Value> {
        let (mut by_key, mut unresolved) = (BTreeMap::new(), Vec::new());
        let items = list.items()?.enumerate().filter_map(|(index, node)| {
            let (path, earlier) = (&Path::Index(path, index), self.preserved.len());
            let Some(value) = self.value(kind, range, node, path) else { return Some(None) };
            let preserved = self.preserved.split_off(earlier);
            match by_key.entry(kind.sort_key(&value)) {
                Entry::Vacant(new) => {
                    new.insert((node, preserved));
                    Some(Some(value))
                }
                // Two references that lead nowhere are the same only until their targets are back.
                Entry::Occupied(first)
                    if first.key().has_nothing() && Data::from(first.get().0) != node.into() =>
                {
                    unresolved.extend((!preserved.is_empty()).then(|| node.into()));
                    None
                }
                Entry::Occupied(_) => {
                    let message = format!("{} {}", self.place(path), rules::REPEATED);
                    Some(self.fail(node.error(code::OUT_OF_RANGE, message).suggest("keep one")))
                }
            }
        });
        let items = collect_all(items)?;

        // A save looks for each preserved value where it writes the item.
        let depth = std::cell::LazyCell::new(|| path.keys().len());
        for (index, (_, preserved)) in by_key.into_values().enumerate() {
            for mut value in preserved {
                value.keys[*depth] = index.to_string();
                self.preserved.push(value);
            }
        }
        if !unresolved.is_empty() {
            self.preserve(path.keys(), Data::List(unresolved), Reason::LeftOut);
        }
        Some(Value::Array(items))
    }
}
