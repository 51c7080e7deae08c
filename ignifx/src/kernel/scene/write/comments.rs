//! Carries the comments of a file over to the values that a save writes.
//!
//! A comment is dropped if the game has removed its value. Any other comment whose value is no
//! longer written goes to the end of the enclosing array or object.

use ignifx_format::rules::same_name;
use ignifx_format::scene::keys;
use ignifx_format::{Comments, Data, Node, View};

use super::Members;
use super::moves::moves;
use super::preserved::{members_by_key, places_by_key};
use crate::scene::rules::{find_field, find_variant, unwrapped};
use crate::schema::{Kind, Schema};

/// How a value in the file was loaded.
#[derive(Clone, Copy, Default)]
pub(super) struct Before<'a> {
    /// Its loaded value, as a save would write it.
    pub loaded: Option<&'a Data>,
    pub kind: Option<&'a Kind>,
}

/// Carries the comments of one of the format's own objects, such as an entity. The entries in its
/// lists have been handled already.
pub(super) fn carry_entry(comments: &mut Comments, node: Node<'_>, mut members: Members) -> Data {
    if comments.any_in(node) {
        for (key, value) in &mut members {
            match (keys::get(node, key), &**key) {
                (Some(list), "entities" | "components" | "overrides") => {
                    comments.attach(list, value)
                }
                (Some(written), _) => carry(comments, written, value, Before::default()),
                (None, _) => {}
            }
        }
    }
    let mut entry = Data::Object(members);
    comments.attach(node, &mut entry);
    entry
}

/// Carries the comments of a component's `props`.
pub(super) fn carry_props(
    comments: &mut Comments,
    node: Node<'_>,
    loaded: &Data,
    now: &mut Data,
    schema: &Schema,
) {
    if let Data::Object(members) = now {
        let before = Before { loaded: Some(loaded), kind: None };
        carry_members(comments, node, members, before, Some(schema));
    }
    comments.attach(node, now);
}

pub(super) fn carry(comments: &mut Comments, node: Node<'_>, now: &mut Data, before: Before<'_>) {
    if !comments.any_in(node) {
        return;
    }
    let before = Before { kind: before.kind.map(unwrapped), ..before };
    match (node.view(), &mut *now, before.kind) {
        (View::List(items), Data::List(new), _) => {
            carry_items(comments, items.collect(), new, before)
        }
        (View::Object(_), Data::Object(new), kind) => {
            let schema = if let Some(Kind::Record(it)) = kind { Some(it.schema()) } else { None };
            carry_members(comments, node, new, before, schema);
        }
        _ => {}
    }
    comments.attach(node, now);
}

fn carry_items(comments: &mut Comments, items: Vec<Node>, new: &mut [Data], before: Before) {
    let (kind, is_in_file_order) = match before.kind {
        Some(Kind::Array { item, .. }) => (Some(*item), true),
        Some(Kind::Set(item)) => (Some(*item), false),
        _ => (None, false),
    };
    let written = Vec::from_iter(items.iter().copied().map(Data::from));
    let old = match before.loaded {
        Some(Data::List(old)) if is_in_file_order && old.len() == items.len() => old,
        _ => &written,
    };
    // The parts of a vector or a tuple keep their positions, whatever their values.
    let is_vector = matches!(before.kind, Some(Kind::Tuple(_)))
        || kind.is_none() && old.iter().all(|it| matches!(it, Data::Number(_)));
    let places = match is_vector {
        true => (0..old.len()).map(|at| (at < new.len()).then_some(at)).collect(),
        false => moves(old, new),
    };
    for ((item, loaded), place) in items.into_iter().zip(old).zip(places) {
        match place {
            Some(at) => carry(comments, item, &mut new[at], Before { loaded: Some(loaded), kind }),
            None if kind.is_some() => comments.discard(item),
            None => {}
        }
    }
}

fn carry_members(
    comments: &mut Comments,
    node: Node<'_>,
    new: &mut Members,
    before: Before<'_>,
    schema: Option<&Schema>,
) {
    let item_kind = before.kind.and_then(Kind::as_map).map(|(_, item)| item);
    let (old, places) = (members_by_key(before.loaded), places_by_key(new));
    for (key, value) in node.members().into_iter().flatten() {
        if !comments.any_in(value) {
            continue;
        }
        let field = schema.and_then(|schema| Some(&schema.fields[find_field(schema, key.text())?]));
        let (key, field) = match before.kind {
            Some(Kind::Enum(kind)) if let Some(variant) = find_variant(kind, key.text()) => {
                (variant.key, variant.contents())
            }
            _ => (field.map_or(key.text(), |field| field.key), field),
        };
        let loaded = old.get(key).copied();
        let respelled =
            || loaded.is_none().then(|| new.iter().position(|(it, _)| same_name(it, key)))?;
        match places.get(key).copied().or_else(respelled) {
            Some(at) => {
                let kind = field.map(|field| &field.kind).or(item_kind);
                carry(comments, value, &mut new[at].1, Before { loaded, kind });
            }
            None if loaded.is_some() => comments.discard(value),
            None => {}
        }
    }
}
