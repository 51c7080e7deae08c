//! Works out the overrides of a component's fields.
//!
//! It compares the fields as they were loaded with the fields as they are, so it needs no copy of
//! the prefab's own values: what was overridden stays so, and what has changed since is added.

use std::collections::BTreeMap;

use ignifx_format::Data;
use ignifx_format::json::NodeId;
use ignifx_format::scene::Op;

use super::Members;
use super::comments::Before;
use crate::scene::plan::FieldOverride;
use crate::scene::rules::unwrapped;
use crate::schema::{Kind, Schema};

pub(super) enum Change<'d> {
    /// An override to write.
    New {
        op: Op,
        keys: Vec<String>,
        value: Option<&'d Data>,
        /// The override that it replaces, and how that was loaded.
        was: Option<(NodeId, Before<'d>)>,
        /// Every override that it makes redundant. It inherits their comments.
        supersedes: Vec<NodeId>,
    },
    /// An override to copy as it is.
    Verbatim(NodeId),
}

pub(super) fn diff<'d>(
    schema: &'d Schema,
    loaded: &'d Data,
    now: &'d Data,
    overrides: &[FieldOverride],
) -> Vec<Change<'d>> {
    let mut differ = Differ { keys: Vec::new(), changes: Vec::new() };
    differ.record(schema, loaded, now, &Vec::from_iter(overrides));
    differ.changes
}

struct Differ<'d> {
    keys: Vec<String>,
    changes: Vec<Change<'d>>,
}

/// The kind of the members of a map, or of the contents of a variant that has stayed the same.
fn member_kind(kind: &Kind, old: &Members, new: &Members) -> Option<&'static Kind> {
    match (kind, &old[..], &new[..]) {
        (Kind::Enum(kind), [(was, _)], [(is, _)]) if was == is => {
            Some(&kind.variant(is)?.contents()?.kind)
        }
        _ => kind.as_map().map(|(_, item)| item),
    }
}

/// One key of a record, a map or a variant.
#[derive(Default)]
struct Member<'l, 'd> {
    loaded: Option<&'d Data>,
    now: Option<&'d Data>,
    /// The overrides at it, or inside it.
    within: Vec<&'l FieldOverride>,
}

impl<'d> Differ<'d> {
    fn record(
        &mut self,
        schema: &'d Schema,
        loaded: &'d Data,
        now: &'d Data,
        within: &[&FieldOverride],
    ) {
        for field in schema.fields.iter().filter(|field| !field.options.transient) {
            let is_within = |it: &&FieldOverride| it.keys[self.keys.len()] == field.key;
            let within = within.iter().copied().filter(is_within).collect();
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
        let here = within.iter().rfind(|it| it.keys.len() == self.keys.len());
        let is_unchanged = loaded == now;
        match (here, kind, loaded, now) {
            _ if is_unchanged && within.is_empty() => {}
            (None, Kind::Record(it), Some(old @ Data::Object(_)), Some(new @ Data::Object(_))) => {
                self.record(it.schema(), old, new, &within);
            }
            (None, _, Some(Data::Object(old)), Some(Data::Object(new)))
                if let Some(item) = member_kind(kind, old, new) =>
            {
                let mut members = BTreeMap::<&str, Member<'_, 'd>>::new();
                old.iter().for_each(|(key, it)| members.entry(key).or_default().loaded = Some(it));
                new.iter().for_each(|(key, it)| members.entry(key).or_default().now = Some(it));
                for &it in &within {
                    members.entry(&it.keys[self.keys.len()]).or_default().within.push(it);
                }
                members.into_iter().for_each(|(key, member)| self.member(key, item, member));
            }
            // Edits to a list depend on their order, so they are kept or replaced as one.
            _ if is_unchanged && (here.is_none() || within.iter().any(|it| it.is_skipped)) => {
                self.changes.extend(within.iter().map(|it| Change::Verbatim(it.source)));
            }
            _ => {
                let is_reset = is_unchanged
                    && self.keys.len() == 1
                    && within.last().is_some_and(|it| it.op == Op::Remove && it.keys.len() == 1);
                // An override that resets a field stays a removal, so that it follows a changed
                // default.
                let now = now.filter(|_| !is_reset);
                let op = match (loaded, now) {
                    (_, None) => Op::Remove,
                    (None, _) => Op::Add,
                    _ if here.is_some_and(|it| it.op == Op::Add) => Op::Add,
                    _ => Op::Replace,
                };
                let was = here.map(|it| (it.source, Before { loaded, kind: Some(kind) }));
                let (keys, supersedes) =
                    (self.keys.clone(), within.iter().map(|it| it.source).collect());
                self.changes.push(Change::New { op, keys, value: now, was, supersedes });
            }
        }
    }
}
