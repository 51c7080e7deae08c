//! Checks values in const evaluation. `rules` validates; this walks containers and reports
//! problems.

use ignifx_format::code;
use ignifx_format::const_json::{ConstValue, Link, LiteralBuffer};
use ignifx_format::data::has_any_extension;
use ignifx_format::rules::{find_name, is_annotation, same_text};

use super::report::Report;
use super::support::Found;
use crate::TypeInfo;
use crate::assets::AssetType;
use crate::scene::Prefab;
use crate::scene::rules::{self, Accepted, Fault, Literal};
use crate::schema::{AssetKind, EnumKind, FieldInfo, Kind, Range, Schema, TupleKind};

/// Where a value goes: a field, or something inside one.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub field: &'static FieldInfo,
    pub kind: &'static Kind,
    pub range: Range,
}

impl Slot {
    pub const fn of(field: &'static FieldInfo) -> Self {
        Self { field, kind: &field.kind, range: field.options.range() }
    }

    /// The place of `part`, which is at `index` of the tuple that goes here.
    pub const fn part(self, tuple: TupleKind, index: usize, part: &'static FieldInfo) -> Self {
        Self { range: tuple.range_of(index, part, self.range), ..Self::of(part) }
    }
}

/// The fields that an object has given. Past this many, a repeat is left to the loader.
pub(super) struct Seen([bool; 512]);

impl Seen {
    pub const NONE: Self = Self([false; _]);

    pub const fn insert(&mut self, index: usize) -> bool {
        index >= self.0.len() || !std::mem::replace(&mut self.0[index], true)
    }
}

pub(super) struct Checker<'a> {
    pub report: Report,
    owner: &'static str,
    targets: &'a [Found],
    /// Whether every item of a list is looked at, or only a sample.
    is_full_pass: bool,
    /// The sample has left out strings that this type does not take as they come.
    is_sample_short: bool,
}

impl<'a> Checker<'a> {
    pub const fn new(owner: &TypeInfo, targets: &'a [Found]) -> Self {
        Self {
            report: Report::EMPTY,
            owner: owner.name,
            targets,
            is_full_pass: false,
            is_sample_short: false,
        }
    }

    /// Checks each of a list of values. One that is only a key is from an override that removes.
    pub const fn all(&mut self, slot: Slot, values: ConstValue<'_>) {
        let mut each = if self.is_full_pass { values.parts() } else { values.sample() };
        while let Some(value) = each.take() {
            if !value.is_absent() {
                self.value(slot, value);
            }
        }
    }

    /// If the sample had a problem, resets for a second pass over every value, and returns true.
    pub const fn needs_full_pass(&mut self) -> bool {
        let is_needed = (self.report.count() > 0 || self.is_sample_short) && !self.is_full_pass;
        if is_needed {
            (self.report, self.is_full_pass) = (Report::EMPTY, true);
        }
        is_needed
    }

    const fn value(&mut self, slot: Slot, value: ConstValue<'_>) {
        let (inner, mut buffer) =
            (Slot { kind: rules::unwrapped(slot.kind), ..slot }, LiteralBuffer::EMPTY);
        self.is_sample_short |= !matches!(inner.kind, Kind::Str) && value.stands_for_any_text();
        let literal = match inner.kind {
            Kind::F32 => value.literal(true),
            Kind::Int(_) | Kind::Duration if let Some(digits) = value.digits() => {
                Literal::Digits(digits)
            }
            // The rules do not look inside these.
            Kind::Str | Kind::Array { .. } | Kind::Record(_) | Kind::Map(_) => value.literal(false),
            _ => value.to_literal(&mut buffer),
        };
        match rules::accept(slot.kind, slot.range, &literal) {
            Ok(Accepted::Container) => self.container(inner, value),
            Ok(Accepted::Contents(variant)) => {
                if let (Some(field), Some(contents)) =
                    (variant.const_contents(), value.parts().take())
                {
                    self.value(Slot::of(field), contents);
                }
            }
            Ok(Accepted::Reference(_)) if !rules::fits_asset_type(inner.kind, &literal) => {
                self.begin(code::UNRESOLVED, value).push(&[rules::OTHER_ASSET_TYPE]);
            }
            Ok(Accepted::Reference(_)) => self.reference(inner, value),
            Ok(_) => {}
            Err(_) if self.report.count_if_full(1) => {}
            Err(fault) => self.report_fault(fault, inner, value),
        }
    }

    const fn container(&mut self, slot: Slot, value: ConstValue<'_>) {
        let mut parts = value.parts();
        match slot.kind {
            Kind::Array { item, len } => {
                let earlier = self.report.count();
                self.items(Slot { kind: item, ..slot }, value);
                if let (Some(len), false) = (len, rules::fits_length(slot.kind, parts.count()))
                    && self.report.count() == earlier
                {
                    self.wrong_length(*len, value);
                }
            }
            Kind::Set(item) => {
                self.items(Slot { kind: item, ..slot }, value);
                let mut repeats = value.repeats();
                while let Some(repeat) = repeats.take() {
                    if !self.report.count_if_full(1) {
                        self.begin(code::OUT_OF_RANGE, repeat)
                            .push(&[rules::REPEATED, "; keep one"]);
                    }
                }
            }
            Kind::Tuple(tuple) if let Some(Schema { fields, .. }) = tuple.record.const_schema() => {
                if parts.count() != fields.len() {
                    return self.wrong_length(fields.len(), value);
                }
                while let Some(part) = parts.take() {
                    let index = fields.len() - parts.count() - 1;
                    self.value(slot.part(*tuple, index, &fields[index]), part);
                }
            }
            kind if let Some((key, item)) = kind.as_map() => {
                while let Some(member) = parts.take() {
                    if !matches!(key, Kind::Str) {
                        self.key(key, member);
                    }
                    self.value(Slot { kind: item, ..slot }, member);
                }
            }
            Kind::Record(record) => {
                if let Some(schema) = record.const_schema() {
                    self.record(schema, value);
                }
            }
            Kind::LayerMask => self.items(Slot { kind: &Kind::Str, ..slot }, value),
            Kind::Curve => {
                if let Some(keys) = parts.take() {
                    self.items(Slot { kind: &Kind::Vec4, ..slot }, keys);
                }
            }
            // Only the loader can run serde.
            _ => {}
        }
    }

    const fn wrong_length(&mut self, expected: usize, list: ConstValue<'_>) {
        self.begin(code::WRONG_TYPE, list).push(&["must be a list of "]);
        self.report.number(expected as f64).push(&[", not ", list.found()]);
    }

    const fn key(&mut self, kind: &Kind, member: ConstValue<'_>) {
        let Err(fault) = rules::accept_key(kind, member.key()) else { return };
        if self.report.count_if_full(1) {
            return;
        }
        self.report.begin(fault.code(), member.key_place());
        self.report.push(&["the key of `", self.owner, ".", member.path(), "` must be "]);
        match (fault, kind) {
            (_, Kind::Enum(kind)) => list_variants(&mut self.report, kind),
            (Fault::Range, _) => {
                _ = self.report.push(&["whole, and "]).range(kind.narrow(Range::ANY))
            }
            _ => _ = self.report.push(&[kind.describe()]),
        }
    }

    const fn items(&mut self, slot: Slot, list: ConstValue<'_>) {
        let mut items = if self.is_full_pass { list.parts() } else { list.sample() };
        while let Some(item) = items.take() {
            self.value(slot, item);
        }
    }

    const fn record(&mut self, schema: &'static Schema, object: ConstValue<'_>) {
        let (mut seen, mut members) = (Seen::NONE, object.parts());
        while let Some(member) = members.take() {
            let Some(index) = rules::find_field(schema, member.key()) else {
                self.unknown_key(schema, member);
                continue;
            };
            let field = &schema.fields[index];
            if self.is_first(&mut seen, schema, index, member) && !field.options.transient {
                self.value(Slot::of(field), member);
            }
        }
    }

    /// Whether `member` is the first to give its field. A second is reported.
    pub const fn is_first(
        &mut self,
        seen: &mut Seen,
        schema: &Schema,
        index: usize,
        member: ConstValue<'_>,
    ) -> bool {
        let (is_first, field) = (seen.insert(index), schema.fields[index].key);
        if !is_first {
            self.report.begin(code::REPEATED_KEY, member.key_place()).push(&["`", member.key()]);
            self.report.push(&["` gives `", schema.name, ".", field, "` a second value; keep one"]);
        }
        is_first
    }

    pub const fn unknown_key(&mut self, schema: &Schema, member: ConstValue<'_>) {
        if is_annotation(member.key()) || self.report.count_if_full(1) {
            return;
        }
        self.report.begin(code::UNKNOWN_KEY, member.key_place());
        self.report.push(&["`", schema.name, "` has no `", member.key(), "`"]);
        self.list_fields(schema);
    }

    pub const fn unknown_override(&mut self, schema: Option<&Schema>, value: ConstValue<'_>) {
        self.report.begin(code::STALE_INSTANCE, value.key_place());
        self.report.push(&["`", self.owner, "` has no `", value.path(), "` to override"]);
        if let Some(schema) = schema {
            self.list_fields(schema);
        }
    }

    const fn list_fields(&mut self, schema: &Schema) {
        let (mut fields, mut before) = (schema.fields, "; the fields are `");
        while let [field, rest @ ..] = fields {
            self.report.push(&[before, field.key, "`"]);
            (fields, before) = (rest, ", `");
        }
    }

    const fn reference(&mut self, Slot { field, kind, .. }: Slot, value: ConstValue<'_>) {
        let (found, uid) = match value.link() {
            Link::NoScene(address)
                if let Kind::Asset(AssetKind { name, .. }) = kind
                    && same_text(name, Prefab::NAME) =>
            {
                let report = self.begin(code::UNRESOLVED, value);
                report.push(&["must name a scene or prefab, and \"", address, "\" is not one"]);
                return;
            }
            Link::NoScene(address) | Link::File(address)
                if let Kind::Asset(AssetKind { data_extensions: all @ [first, ..], .. }) = kind
                    && !has_any_extension(address, all) =>
            {
                let report = self.begin(code::UNRESOLVED, value);
                report.push(&[
                    "must name a file that ends in `.",
                    first,
                    "`, not \"",
                    address,
                    "\"",
                ]);
                return;
            }
            Link::Valid | Link::NoScene(_) | Link::File(_) => return,
            Link::Broken(..) if self.report.count_if_full(1) => return,
            Link::Broken(code, why) => {
                self.begin(code, value).push(&[why]);
                return;
            }
            Link::Component(index, uid) => (self.targets[index as usize], uid),
        };
        let Some(found) = found else { return };
        let (wanted, fix) = match (field.target_id, field.target_trait, found.type_id) {
            (Some(wanted), _, Some(id)) if same_text(wanted, id) => return,
            (Some(wanted), ..) => (wanted, ""),
            (_, Some(wanted), _) if find_name(wanted, found.implements).is_none() => {
                (wanted, ", which does not list that in `implements`")
            }
            _ => return,
        };
        let report = self.begin(code::WRONG_TYPE, value).push(&["must refer to a `", wanted]);
        report.push(&["`, but `", uid, "` is a `", found.name, "`", fix]);
    }

    const fn report_fault(
        &mut self,
        fault: Fault,
        Slot { kind, range, .. }: Slot,
        value: ConstValue<'_>,
    ) {
        let mut items = value.parts();
        let is_list = matches!(value.literal(false), Literal::List(_));
        while let (Fault::Shape, rules::Inside::Numbers(_), true) =
            (fault, rules::inside(kind), is_list)
            && let Some(item) = items.take()
        {
            if !matches!(item.literal(false), Literal::Number(_)) {
                self.begin(fault.code(), item).push(&["must be a number"]);
                return self.push_found(item);
            }
        }
        if let (Fault::UnknownName, Kind::Enum(kind), Some(member)) = (fault, kind, items.take()) {
            let report = self.report.begin(fault.code(), member.key_place());
            list_variants(report.push(&["`", self.owner, ".", value.path(), "` must be "]), kind);
            report.push(&[", not \"", member.key(), "\""]);
            return;
        }
        let (report, mut buffer) = (self.begin(fault.code(), value), LiteralBuffer::EMPTY);
        match (fault, kind, value.to_literal(&mut buffer)) {
            (Fault::NotFinite, ..) => {
                report.push(&[rules::NOT_FINITE]);
                return;
            }
            (Fault::Range, Kind::Color, _) => {
                report.push(&[rules::BAD_CHANNEL, "; ", rules::BAD_CHANNEL_FIX]);
                return;
            }
            (Fault::Range, _, Literal::Number(number))
                if let Some(range) = rules::missed_range(kind, range, number) =>
            {
                report.push(&["must be "]).range(range);
            }
            (Fault::Range, Kind::Int(_), Literal::Text(_)) => {
                report.push(&["must be whole, and "]).range(kind.narrow(range));
            }
            (_, Kind::Enum(kind), literal)
                if let Some(form) = rules::variant_form(kind, &literal) =>
            {
                report.push(&["must be "]).push(&form);
            }
            (_, Kind::Enum(kind), _) if matches!(fault, Fault::UnknownName) || !kind.has_data() => {
                list_variants(report.push(&["must be "]), kind);
            }
            (_, Kind::Str | Kind::Char, _) => {
                report.push(&["must be ", kind.describe(), ", not ", value.found()]);
                return;
            }
            _ => _ = report.push(&["must be ", rules::expected(kind)]),
        }
        self.push_found(value);
    }

    const fn push_found(&mut self, value: ConstValue<'_>) {
        let hint = value.hint();
        self.report.push(&[", not ", value.found(), if hint.is_empty() { "" } else { "; " }, hint]);
    }

    /// Starts a problem's line with the name of the value's field.
    const fn begin(&mut self, code: u16, value: ConstValue<'_>) -> &mut Report {
        self.report.begin(code, value.place()).push(&["`", self.owner, ".", value.path(), "` "])
    }
}

const fn list_variants(report: &mut Report, kind: &EnumKind) {
    let (mut variants, mut before) = (kind.variants, "one of \"");
    while let [variant, rest @ ..] = variants {
        report.push(&[before, variant.key, "\""]);
        (variants, before) = (rest, ", \"");
    }
}
