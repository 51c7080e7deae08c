//! Works out the overrides of a component's fields.
//!
//! It compares the fields as they were loaded with the fields as they are, so it needs no copy of
//! the prefab's own values: what was overridden stays so, and what has changed since is added.

use std::collections::BTreeMap;

use ignifx_format::Data;
use ignifx_format::json::NodeId;
use ignifx_format::scene::Op;

use super::comments::Reading;
use crate::scene::plan::Pin;
use crate::scene::rules::unwrapped;
use crate::schema::{Kind, Schema};

pub(super) enum Change<'d> {
    /// An override to write.
    Fresh {
        op: Op,
        keys: Vec<String>,
        value: Option<&'d Data>,
        /// The override that it takes over from, and how the value of that one was read.
        was: Option<(NodeId, Reading<'d>)>,
        /// Every override that it makes needless.
        covers: Vec<NodeId>,
    },
    /// An override to copy as it is.
    Verbatim(NodeId),
}

pub(super) fn diff<'d>(
    schema: &'d Schema,
    loaded: &'d Data,
    now: &'d Data,
    pins: &[Pin],
) -> Vec<Change<'d>> {
    let mut differ = Differ { keys: Vec::new(), changes: Vec::new() };
    differ.record(schema, loaded, now, &Vec::from_iter(pins));
    differ.changes
}

struct Differ<'d> {
    keys: Vec<String>,
    changes: Vec<Change<'d>>,
}

/// One key of a record or a map.
#[derive(Default)]
struct Member<'l, 'd> {
    loaded: Option<&'d Data>,
    now: Option<&'d Data>,
    /// The overrides at it, or inside it.
    within: Vec<&'l Pin>,
}

impl<'d> Differ<'d> {
    fn record(&mut self, schema: &'d Schema, loaded: &'d Data, now: &'d Data, pins: &[&Pin]) {
        for field in schema.fields.iter().filter(|field| !field.options.transient) {
            let within =
                pins.iter().filter(|pin| pin.keys[self.keys.len()] == field.key).copied().collect();
            let member = Member { loaded: loaded.get(field.key), now: now.get(field.key), within };
            self.member(field.key, &field.kind, member);
        }
    }

    fn member(&mut self, key: &str, kind: &'d Kind, member: Member<'_, 'd>) {
        self.keys.push(key.to_owned());
        self.value(unwrapped(kind), member);
        self.keys.pop();
    }

    fn value(&mut self, kind: &'d Kind, Member { loaded, now, within }: Member<'_, 'd>) {
        let here = within.iter().rfind(|pin| pin.keys.len() == self.keys.len());
        let is_unchanged = loaded == now;
        match (here, kind, loaded, now) {
            _ if is_unchanged && within.is_empty() => {}
            (
                None,
                Kind::Record(record),
                Some(loaded @ Data::Object(_)),
                Some(now @ Data::Object(_)),
            ) => {
                self.record(record.schema(), loaded, now, &within);
            }
            (None, Kind::Map(item), Some(Data::Object(old)), Some(Data::Object(new))) => {
                let mut members = BTreeMap::<&str, Member<'_, 'd>>::new();
                old.iter().for_each(|(key, it)| members.entry(key).or_default().loaded = Some(it));
                new.iter().for_each(|(key, it)| members.entry(key).or_default().now = Some(it));
                for &pin in &within {
                    members.entry(&pin.keys[self.keys.len()]).or_default().within.push(pin);
                }
                members.into_iter().for_each(|(key, member)| self.member(key, item, member));
            }
            // Edits to a list depend on their order, so they are kept or replaced as one.
            _ if is_unchanged && (here.is_none() || within.iter().any(|pin| pin.is_skipped)) => {
                self.changes.extend(within.iter().map(|pin| Change::Verbatim(pin.source)));
            }
            _ => {
                let is_reset = is_unchanged
                    && self.keys.len() == 1
                    && within.last().is_some_and(|pin| pin.op == Op::Remove && pin.keys.len() == 1);
                // A field that an override gives its default goes on following that default.
                let now = now.filter(|_| !is_reset);
                let op = match (loaded, now) {
                    (_, None) => Op::Remove,
                    (None, _) => Op::Add,
                    _ if here.is_some_and(|pin| pin.op == Op::Add) => Op::Add,
                    _ => Op::Replace,
                };
                let was = here.map(|pin| (pin.source, Reading { loaded, kind: Some(kind) }));
                let (keys, covers) =
                    (self.keys.clone(), within.iter().map(|pin| pin.source).collect());
                self.changes.push(Change::Fresh { op, keys, value: now, was, covers });
            }
        }
    }
}
