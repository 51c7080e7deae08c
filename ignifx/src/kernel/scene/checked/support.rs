//! What `scene!` expands to, as `ignifx::__private::scene`. No part of the API.
#![allow(missing_docs, missing_debug_implementations, clippy::exhaustive_structs)]

use std::marker::PhantomData;

use ignifx_format::code;
use ignifx_format::const_json::{ConstValue, Parts};
use ignifx_format::rules::{is_annotation, same_text};

use super::CheckedScene;
pub use super::report::Report;
use super::values::{Checker, Seen, Slot};
use crate::scene::rules::{self, Age, Inside};
use crate::schema::{Kind, Range, Schema};
use crate::{Code, TypeInfo};

/// The hash of a type id.
pub struct Id<const HASH: u64>;

/// Each component implements this for its ids, with a `Marker` of its own, which inference then
/// finds from the id alone. The marker is public even where the component is not.
///
/// With two types for one id, inference fails. That error cannot be reworded, but shows this name.
#[allow(non_camel_case_types)]
pub trait IGX_0203_each_type_needs_its_own_type_id<Marker> {
    const INFO: &'static TypeInfo;
}
pub use IGX_0203_each_type_needs_its_own_type_id as Names;

/// The type that has some id, if any does. Without one, only [`check_known`] objects.
pub type Found = Option<&'static TypeInfo>;

/// `Lookup::<Id<HASH>, _>::FOUND` is the inherent constant if that applies, and else the trait's.
pub struct Lookup<Id, Marker>(PhantomData<(Id, Marker)>);

impl<Id: Names<Marker>, Marker> Lookup<Id, Marker> {
    pub const FOUND: Found = Some(Id::INFO);
}

pub trait NotFound {
    const FOUND: Found = None;
}

impl<Id> NotFound for Lookup<Id, ()> {}

pub const fn checked(address: &'static str) -> CheckedScene {
    CheckedScene { address }
}

/// That some type has the `id` which is written at `places`.
pub const fn check_known(found: Found, id: &str, mut places: &[&str]) -> Report {
    let (mut report, None) = (Report::EMPTY, found) else { return Report::EMPTY };
    while let [place, rest @ ..] = places {
        report.begin(Code::UNKNOWN_TYPE.number(), place);
        report.push(&["no component type has the id `", id, "`"]);
        places = rest;
    }
    report.push(&[
        "\nhelp: correct the id, or give a `#[component]` or `#[script]` that `type_id`",
        "\nhelp: if it is in another crate, link that with `use that_crate as _;`",
        "\nhelp: if it is registered at run time, as generic types are, add `types(\"",
        id,
        "\" = TheType)` after the path",
    ]);
    report
}

/// The first of these types that exists.
pub const fn first_found(candidates: &[Found]) -> Found {
    match candidates {
        [] => None,
        [None, rest @ ..] => first_found(rest),
        [found, ..] => *found,
    }
}

/// That the files at `places` are not newer than the type.
pub const fn check_version(found: Found, version: u32, mut places: &[&str]) -> Report {
    let Some(info) = found else { return Report::EMPTY };
    let mut report = Report::EMPTY;
    while let ([place, rest @ ..], Age::TooNew) = (places, rules::age(info, version)) {
        report.begin(code::VERSION, place).push(&["this is for version "]).number(version as f64);
        report.push(&[" of `", info.name, "`, and this build has version "]);
        report.number(info.schema_version as f64);
        places = rest;
    }
    report
}

/// That two components may share an entity. Each of `uses` is a place and the entity's name.
pub const fn check_pair(first: Found, second: Found, mut uses: &[(&str, &str)]) -> Report {
    let (Some(first), Some(second)) = (first, second) else { return Report::EMPTY };
    let mut report = Report::EMPTY;
    let clash = !second.allow_multiple
        && match (first.type_id, second.type_id) {
            (Some(first), Some(second)) => same_text(first, second),
            _ => true,
        };
    while let ([(place, entity), rest @ ..], true) = (uses, clash) {
        report.begin(Code::DUPLICATE_COMPONENT.number(), place);
        report.push(&["`", entity, "` has a second `", second.name, "`, and may have only one"]);
        uses = rest;
    }
    report
}

/// That no object in `encoded` gives one field under two names. `keys` are all that they use.
pub const fn check_keys(found: Found, version: u32, mut keys: &[&str], encoded: &[u8]) -> Report {
    let Some(info) = found else { return Report::EMPTY };
    let mut checker = Checker::new(info, &[]);
    let (mut seen, mut has_synonyms) = (Seen::NONE, false);
    while let ([key, rest @ ..], Age::Current) = (keys, rules::age(info, version)) {
        if let Some(index) = rules::find_field(info.schema, key) {
            has_synonyms |= !seen.insert(index);
        }
        keys = rest;
    }
    let mut objects = ConstValue::open(encoded).parts();
    while has_synonyms && let Some(object) = objects.take() {
        let (mut seen, mut members) = (Seen::NONE, object.parts());
        while let Some(member) = members.take() {
            if let Some(index) = rules::find_field(info.schema, member.key()) {
                checker.is_first(&mut seen, info.schema, index, member);
            }
        }
    }
    checker.report
}

/// That each value in `encoded` suits the place that the keys of its group lead to. `targets` are the
/// types of the components that those values refer to.
pub const fn check_values(
    found: Found,
    version: u32,
    is_override: bool,
    targets: &[Found],
    encoded: &[u8],
) -> Report {
    let Some(info) = found else { return Report::EMPTY };
    // Only the loader can run a migration.
    let Age::Current = rules::age(info, version) else { return Report::EMPTY };
    let mut checker = Checker::new(info, targets);
    loop {
        let mut groups = ConstValue::open(encoded).parts();
        while let (Some(keys), Some(values)) = (groups.take(), groups.take()) {
            let mut each = values.parts();
            match locate(info.schema, keys.parts()) {
                Ok(Some(slot)) => checker.all(slot, values),
                Ok(None) => {}
                Err(schema) => {
                    while let Some(value) = each.take() {
                        // A group has one key, so all the rest are the same problem.
                        let is_allowed =
                            !is_override && schema.is_some() && is_annotation(value.key());
                        if is_allowed || checker.report.count_if_full(each.count() + 1) {
                            break;
                        }
                        match (is_override, schema) {
                            (false, Some(schema)) => checker.unknown_key(schema, value),
                            _ => checker.unknown_override(schema, value),
                        }
                    }
                }
            }
        }
        if !checker.needs_full_pass() {
            return checker.report;
        }
    }
}

/// What `keys` lead to, if the compiler can tell. An error has the struct that lacks a key, if that
/// is what went wrong.
const fn locate(
    schema: &'static Schema,
    mut keys: Parts<'_>,
) -> Result<Option<Slot>, Option<&'static Schema>> {
    let Some(first) = keys.take() else { return Ok(None) };
    let Some(index) = rules::find_field(schema, first.key()) else { return Err(Some(schema)) };
    let mut slot = Slot::of(&schema.fields[index]);
    if slot.field.options.transient {
        return Ok(None);
    }
    while let Some(key) = keys.take() {
        match rules::inside(slot.kind) {
            Inside::Items(item) => slot.kind = item,
            Inside::Entries(kind, _) if rules::accept_key(kind, key.key()).is_err() => {
                return Err(None);
            }
            Inside::Entries(_, item) => slot.kind = item,
            Inside::Parts(tuple) => {
                let Some(schema) = tuple.record.const_schema() else { return Ok(None) };
                let Some(index) = rules::find_part(schema, key.key()) else { return Err(None) };
                slot = slot.part(tuple, index, &schema.fields[index]);
            }
            Inside::Contents(kind) => match rules::find_variant(kind, key.key()) {
                Some(variant) if let Some(field) = variant.const_contents() => {
                    slot = Slot::of(field)
                }
                Some(variant) if variant.holder.is_some() => return Ok(None),
                _ => return Err(None),
            },
            Inside::Fields(record) => {
                let Some(schema) = record.const_schema() else { return Ok(None) };
                let Some(index) = rules::find_field(schema, key.key()) else {
                    return Err(Some(schema));
                };
                slot = Slot::of(&schema.fields[index]);
            }
            Inside::Numbers(count) => {
                if !matches!(usize::from_str_radix(key.key(), 10), Ok(index) if index < count) {
                    return Err(None);
                }
                let is_color = matches!(rules::unwrapped(slot.kind), Kind::Color);
                slot.range = if is_color { Range::new(0.0, 1.0) } else { Range::ANY };
                slot.kind = &Kind::F32;
            }
            Inside::Data => return Ok(None),
            Inside::Nothing => return Err(None),
        }
    }
    Ok(Some(slot))
}
