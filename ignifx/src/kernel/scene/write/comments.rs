//! Gives each comment of a file to the value that is written in place of the one that it was on.
//!
//! What the game has removed takes its comments with it. Any other comment whose value is no longer
//! written goes to the end of the array or object that held that value.

use ignifx_format::rules::same_name;
use ignifx_format::scene::keys;
use ignifx_format::{Comments, Data, Node, View};

use super::Members;
use super::kept::{members_by_key, places_by_key};
use super::moves::moves;
use crate::scene::rules::{find_field, unwrapped};
use crate::schema::{Kind, Schema};

/// What is known of a value besides its text.
#[derive(Clone, Copy, Default)]
pub(super) struct Reading<'a> {
    /// What it was read as, in the spelling of a save.
    pub loaded: Option<&'a Data>,
    pub kind: Option<&'a Kind>,
}

/// For one of the format's own objects. The entries in its lists have had their comments.
pub(super) fn carry_entry(comments: &mut Comments, node: Node<'_>, mut members: Members) -> Data {
    if comments.any_in(node) {
        for (key, value) in &mut members {
            match (keys::get(node, key), &**key) {
                (Some(list), "entities" | "components" | "overrides") => {
                    comments.attach(list, value)
                }
                (Some(written), _) => carry(comments, written, value, Reading::default()),
                (None, _) => {}
            }
        }
    }
    let mut entry = Data::Object(members);
    comments.attach(node, &mut entry);
    entry
}

/// For a component's `props`.
pub(super) fn carry_props(
    comments: &mut Comments,
    node: Node<'_>,
    loaded: &Data,
    now: &mut Data,
    schema: &Schema,
) {
    if let Data::Object(members) = now {
        carry_members(
            comments,
            node,
            members,
            Reading { loaded: Some(loaded), kind: None },
            Some(schema),
        );
    }
    comments.attach(node, now);
}

pub(super) fn carry(comments: &mut Comments, node: Node<'_>, now: &mut Data, reading: Reading<'_>) {
    if !comments.any_in(node) {
        return;
    }
    let reading = Reading { kind: reading.kind.map(unwrapped), ..reading };
    match (node.view(), &mut *now, reading.kind) {
        (View::List(items), Data::List(new), _) => {
            carry_items(comments, items.collect(), new, reading)
        }
        (View::Object(_), Data::Object(new), Some(Kind::Record(record))) => {
            carry_members(comments, node, new, reading, Some(record.schema()));
        }
        (View::Object(_), Data::Object(new), _) => {
            carry_members(comments, node, new, reading, None)
        }
        _ => {}
    }
    comments.attach(node, now);
}

fn carry_items(
    comments: &mut Comments,
    items: Vec<Node<'_>>,
    new: &mut [Data],
    reading: Reading<'_>,
) {
    let kind = if let Some(Kind::Array { item, .. }) = reading.kind { Some(*item) } else { None };
    let written = Vec::from_iter(items.iter().copied().map(Data::from));
    let old = match reading.loaded {
        Some(Data::List(old)) if kind.is_some() && old.len() == items.len() => old,
        _ => &written,
    };
    let is_vector = kind.is_none() && old.iter().all(|it| matches!(it, Data::Number(_)));
    let places = match is_vector {
        true => (0..old.len()).map(|at| (at < new.len()).then_some(at)).collect(),
        false => moves(old, new),
    };
    for ((item, loaded), place) in items.into_iter().zip(old).zip(places) {
        match place {
            Some(at) => carry(comments, item, &mut new[at], Reading { loaded: Some(loaded), kind }),
            None if kind.is_some() => comments.discard(item),
            None => {}
        }
    }
}

fn carry_members(
    comments: &mut Comments,
    node: Node<'_>,
    new: &mut Members,
    reading: Reading<'_>,
    schema: Option<&Schema>,
) {
    let item_kind = if let Some(Kind::Map(item)) = reading.kind { Some(*item) } else { None };
    let (old, places) = (members_by_key(reading.loaded), places_by_key(new));
    for (key, value) in node.members().into_iter().flatten() {
        if !comments.any_in(value) {
            continue;
        }
        let field = schema.and_then(|schema| Some(&schema.fields[find_field(schema, key.text())?]));
        let key = field.map_or(key.text(), |field| field.key);
        let loaded = old.get(key).copied();
        let respelled =
            || loaded.is_none().then(|| new.iter().position(|(it, _)| same_name(it, key)))?;
        match places.get(key).copied().or_else(respelled) {
            Some(at) => {
                let kind = field.map(|field| &field.kind).or(item_kind);
                carry(comments, value, &mut new[at].1, Reading { loaded, kind });
            }
            None if loaded.is_some() => comments.discard(value),
            None => {}
        }
    }
}
