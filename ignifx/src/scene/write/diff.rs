//! Works out the overrides of a component's fields.
//!
//! It compares the fields as they were loaded with the fields as they are, so it needs no copy of
//! the prefab's own values: what was overridden stays so, and what has changed since is added.

use std::collections::BTreeSet;

use ignifx_format::Data;
use ignifx_format::json::NodeId;
use ignifx_format::scene::Op;

use crate::scene::plan::Pin;
use crate::scene::rules::unwrapped;
use crate::schema::{Kind, Schema};

pub(super) enum Change<'d> {
    /// An override to write, and the one that it takes over from.
    Fresh { op: Op, keys: Vec<String>, value: Option<&'d Data>, was: Option<NodeId> },
    /// An override to copy as it is.
    Verbatim(NodeId),
}

pub(super) fn diff<'d>(
    schema: &Schema,
    loaded: &Data,
    now: &'d Data,
    pins: &[Pin],
) -> Vec<Change<'d>> {
    let mut differ = Differ { pins, keys: Vec::new(), changes: Vec::new() };
    differ.record(schema, loaded, now);
    differ.changes
}

struct Differ<'p, 'd> {
    pins: &'p [Pin],
    keys: Vec<String>,
    changes: Vec<Change<'d>>,
}

impl<'d> Differ<'_, 'd> {
    fn record(&mut self, schema: &Schema, loaded: &Data, now: &'d Data) {
        for field in schema.fields.iter().filter(|field| !field.options.transient) {
            self.member(field.key, &field.kind, loaded, now);
        }
    }

    fn member(&mut self, key: &str, kind: &Kind, loaded: &Data, now: &'d Data) {
        self.keys.push(key.to_owned());
        self.value(unwrapped(kind), loaded.get(key), now.get(key));
        self.keys.pop();
    }

    fn value(&mut self, kind: &Kind, loaded: Option<&Data>, now: Option<&'d Data>) {
        let within: Vec<&Pin> =
            self.pins.iter().filter(|pin| pin.keys.starts_with(&self.keys)).collect();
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
                self.record(record.schema(), loaded, now);
            }
            (
                None,
                Kind::Map(item),
                Some(loaded @ Data::Object(old)),
                Some(now @ Data::Object(new)),
            ) => {
                let pinned = within.iter().map(|pin| pin.keys[self.keys.len()].as_str());
                let keys: BTreeSet<&str> =
                    old.iter().chain(new).map(|(key, _)| &**key).chain(pinned).collect();
                keys.into_iter().for_each(|key| self.member(key, item, loaded, now));
            }
            // Edits to a list depend on their order, so they are kept or replaced as one.
            _ if is_unchanged && (here.is_none() || within.iter().any(|pin| pin.is_lossy)) => {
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
                let was = here.map(|pin| pin.source);
                self.changes.push(Change::Fresh { op, keys: self.keys.clone(), value: now, was });
            }
        }
    }
}
