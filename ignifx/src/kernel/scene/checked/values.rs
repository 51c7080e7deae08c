//! Walks values in const evaluation. The rules decide; this enters containers and words problems.

use ignifx_format::code;
use ignifx_format::const_json::{ConstValue, Link, LiteralBuffer};
use ignifx_format::rules::{find_name, is_annotation, same_text};

use super::report::Report;
use super::support::Found;
use crate::TypeInfo;
use crate::assets::AssetType;
use crate::scene::Prefab;
use crate::scene::rules::{self, Accepted, Fault, Literal};
use crate::schema::{AssetKind, FieldInfo, Kind, Range, Schema};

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
    is_thorough: bool,
}

impl<'a> Checker<'a> {
    pub const fn new(owner: &TypeInfo, targets: &'a [Found]) -> Self {
        Self { report: Report::EMPTY, owner: owner.name, targets, is_thorough: false }
    }

    /// Checks each of a list of values. One that is only a key is from an override that removes.
    pub const fn all(&mut self, slot: Slot, values: ConstValue<'_>) {
        let mut each = if self.is_thorough { values.parts() } else { values.sample() };
        while let Some(value) = each.take() {
            if !value.is_absent() {
                self.value(slot, value);
            }
        }
    }

    /// Starts afresh on every value, if the sample has shown a problem.
    pub const fn looks_again(&mut self) -> bool {
        let is_needed = self.report.count() > 0 && !self.is_thorough;
        if is_needed {
            (self.report, self.is_thorough) = (Report::EMPTY, true);
        }
        is_needed
    }

    const fn value(&mut self, slot: Slot, value: ConstValue<'_>) {
        let (inner, mut buffer) =
            (Slot { kind: rules::unwrapped(slot.kind), ..slot }, LiteralBuffer::EMPTY);
        let literal = match inner.kind {
            Kind::F32 => value.literal(true),
            // The rules do not look inside these.
            Kind::Str | Kind::Array { .. } | Kind::Record(_) | Kind::Map(_) => value.literal(false),
            _ => value.to_literal(&mut buffer),
        };
        match rules::accept(slot.kind, slot.range, &literal) {
            Ok(Accepted::Container) => self.container(inner, value),
            Ok(Accepted::Reference(_)) if !rules::fits_asset_type(inner.kind, &literal) => {
                self.about(code::UNRESOLVED, value).say(&[rules::OTHER_ASSET_TYPE]);
            }
            Ok(Accepted::Reference(_)) => self.reference(inner, value),
            Ok(_) => {}
            Err(_) if self.report.only_counts(1) => {}
            Err(fault) => self.refuse(fault, inner, value),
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
                    self.about(code::WRONG_TYPE, value).say(&["must be a list of "]);
                    self.report.number(*len as f64).say(&[", not ", value.found()]);
                }
            }
            Kind::Map(item) => {
                while let Some(member) = parts.take() {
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

    const fn items(&mut self, slot: Slot, list: ConstValue<'_>) {
        let mut items = if self.is_thorough { list.parts() } else { list.sample() };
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
            self.report.begin(code::REPEATED_KEY, member.key_place()).say(&["`", member.key()]);
            self.report.say(&["` gives `", schema.name, ".", field, "` a second value; keep one"]);
        }
        is_first
    }

    pub const fn unknown_key(&mut self, schema: &Schema, member: ConstValue<'_>) {
        if is_annotation(member.key()) || self.report.only_counts(1) {
            return;
        }
        self.report.begin(code::UNKNOWN_KEY, member.key_place());
        self.report.say(&["`", schema.name, "` has no `", member.key(), "`"]);
        self.list_fields(schema);
    }

    pub const fn stray_override(&mut self, schema: Option<&Schema>, value: ConstValue<'_>) {
        self.report.begin(code::STALE_INSTANCE, value.key_place());
        self.report.say(&["`", self.owner, "` has no `", value.path(), "` to override"]);
        if let Some(schema) = schema {
            self.list_fields(schema);
        }
    }

    const fn list_fields(&mut self, schema: &Schema) {
        let (mut fields, mut before) = (schema.fields, "; the fields are `");
        while let [field, rest @ ..] = fields {
            self.report.say(&[before, field.key, "`"]);
            (fields, before) = (rest, ", `");
        }
    }

    const fn reference(&mut self, Slot { field, kind, .. }: Slot, value: ConstValue<'_>) {
        let (found, uid) = match value.link() {
            Link::NoScene(address)
                if let Kind::Asset(AssetKind { name, .. }) = kind
                    && same_text(name, Prefab::NAME) =>
            {
                let report = self.about(code::UNRESOLVED, value);
                report.say(&["must name a scene or prefab, and \"", address, "\" is not one"]);
                return;
            }
            Link::Valid | Link::NoScene(_) => return,
            Link::Broken(..) if self.report.only_counts(1) => return,
            Link::Broken(code, why) => {
                self.about(code, value).say(&[why]);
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
        let report = self.about(code::WRONG_TYPE, value).say(&["must refer to a `", wanted]);
        report.say(&["`, but `", uid, "` is a `", found.name, "`", fix]);
    }

    const fn refuse(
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
                self.about(fault.code(), item).say(&["must be a number"]);
                return self.instead(item);
            }
        }
        let report = self.about(fault.code(), value);
        match (fault, kind, value.literal(false)) {
            (Fault::NotFinite, ..) => {
                report.say(&[rules::NOT_FINITE]);
                return;
            }
            (Fault::Range, Kind::Color, _) => {
                report.say(&[rules::BAD_CHANNEL, "; ", rules::BAD_CHANNEL_FIX]);
                return;
            }
            (Fault::Range, _, Literal::Number(number))
                if let Some(range) = rules::missed_range(kind, range, number) =>
            {
                report.say(&["must be "]).range(range);
            }
            (_, Kind::Enum(kind), _) => {
                let (mut variants, mut before) = (kind.variants, "must be one of \"");
                while let [variant, rest @ ..] = variants {
                    report.say(&[before, variant.key, "\""]);
                    (variants, before) = (rest, ", \"");
                }
            }
            (_, Kind::Str, _) => {
                report.say(&["must be ", kind.describe(), ", not ", value.found()]);
                return;
            }
            _ => _ = report.say(&["must be ", rules::expected(kind)]),
        }
        self.instead(value);
    }

    const fn instead(&mut self, value: ConstValue<'_>) {
        let hint = value.hint();
        self.report.say(&[", not ", value.found(), if hint.is_empty() { "" } else { "; " }, hint]);
    }

    /// Begins a sentence whose subject is the value's field.
    const fn about(&mut self, code: u16, value: ConstValue<'_>) -> &mut Report {
        self.report.begin(code, value.place()).say(&["`", self.owner, ".", value.path(), "` "])
    }
}
