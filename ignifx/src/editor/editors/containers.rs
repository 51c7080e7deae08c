//! Lists, tuples, records, variants and `Option`s.

use egui::Ui;

use super::initial::initial;
use super::{Caption, Editor, curve, numbers, title_case};
use crate::schema::{FieldInfo, FieldOptions, Kind, TupleKind, Value, Variant};

/// How many items are listed at a time.
const PAGE: usize = 50;

/// A value with more parts than this starts folded.
const SHORT: usize = 8;

pub(super) fn has_parts(kind: &Kind, value: &Value) -> bool {
    part_count(value) > 0 && !numbers::fits_a_row(kind)
}

pub(super) fn is_long(value: &Value) -> bool {
    matches!(value, Value::Curve(_)) || part_count(value) > SHORT
}

fn part_count(value: &Value) -> usize {
    match value {
        Value::Array(items) => items.len(),
        Value::Map(entries) => entries.len(),
        Value::Record(fields) => fields.len(),
        Value::Variant(..) => 1,
        Value::Curve(curve) => curve.keys().len(),
        _ => 0,
    }
}

pub(super) fn list_controls(
    ui: &mut Ui,
    item: &Kind,
    can_grow: bool,
    options: &FieldOptions,
    items: &mut Vec<Value>,
) -> bool {
    count(ui, items.len());
    let added = can_grow && ui.button("Add").clicked();
    items.extend(added.then(|| initial(item, options)));
    added
}

impl Editor<'_> {
    pub fn optional(
        &mut self,
        ui: &mut Ui,
        inner: &Kind,
        options: &FieldOptions,
        value: &mut Value,
    ) -> bool {
        // These can be empty by themselves.
        if let Kind::EntityRef | Kind::ComponentRef(_) | Kind::Asset(_) | Kind::Optional(_) = inner
        {
            return self.controls(ui, inner, options, value);
        }
        let mut present = *value != Value::None;
        let label = if present { "" } else { "Not set" };
        let toggled = ui.checkbox(&mut present, label).changed();
        if toggled {
            *value = if present { initial(inner, options) } else { Value::None };
        }
        toggled | (present && self.controls(ui, inner, options, value))
    }

    /// The rows beneath a value.
    pub fn parts(
        &mut self,
        ui: &mut Ui,
        kind: &Kind,
        options: &FieldOptions,
        value: &mut Value,
    ) -> bool {
        match (kind, value) {
            (Kind::Optional(inner), value) => self.parts(ui, inner, options, value),
            (Kind::Array { item, len }, Value::Array(items)) => {
                let named = items.iter_mut().enumerate().map(|(index, it)| (index.to_string(), it));
                let (changed, removed) = self.items(ui, item, options, len.is_none(), named);
                changed | removed.map(|index| items.remove(index)).is_some()
            }
            (Kind::Set(item), Value::Array(items)) => self.set_items(ui, item, options, items),
            (_, Value::Map(entries)) if let Some(kinds) = kind.as_map() => {
                self.map_entries(ui, kinds, options, entries)
            }
            (Kind::Tuple(tuple), Value::Array(parts)) => self.tuple(ui, *tuple, options, parts),
            (Kind::Enum(kind), Value::Variant(key, contents))
                if let Some(field) = kind.variant(key).and_then(Variant::contents) =>
            {
                ui.push_id(key, |ui| self.contents(ui, field, contents)).inner
            }
            (Kind::Record(record), Value::Record(fields)) => {
                let mut values: Vec<_> =
                    fields.iter_mut().map(|it| std::mem::take(&mut it.1)).collect();
                let changed = self.fields(ui, record.schema(), &mut values);
                fields.iter_mut().zip(values).for_each(|(field, value)| field.1 = value);
                !changed.is_empty()
            }
            (_, Value::Curve(edited)) => curve::keys(self, ui, edited),
            _ => false,
        }
    }

    fn tuple(
        &mut self,
        ui: &mut Ui,
        tuple: TupleKind,
        outer: &FieldOptions,
        values: &mut [Value],
    ) -> bool {
        let mut changed = false;
        for (index, (part, value)) in tuple.parts().iter().zip(values).enumerate() {
            let options = if tuple.shares_options(index) { outer } else { &part.options };
            if !options.hidden {
                let caption = Caption(&title_case(part.name), None);
                let row = ui.push_id(index, |ui| self.row(ui, caption, &part.kind, options, value));
                changed |= row.inner;
            }
        }
        changed
    }

    /// A row for each field of a variant, or one for the value that it wraps.
    fn contents(&mut self, ui: &mut Ui, field: &FieldInfo, value: &mut Value) -> bool {
        let FieldInfo { kind, options, .. } = field;
        let is_fields = matches!(kind, Kind::Record(_) | Kind::Tuple(_))
            && has_parts(kind, value)
            && self.custom_editor(kind).is_none();
        match is_fields {
            _ if options.hidden => false,
            true if !options.readonly => self.parts(ui, kind, options, value),
            _ => self.row(ui, Caption("Value", None), kind, options, value),
        }
    }

    /// Returns whether an item changed, and the position of one to remove.
    pub fn items<'v>(
        &mut self,
        ui: &mut Ui,
        kind: &Kind,
        options: &FieldOptions,
        removable: bool,
        items: impl ExactSizeIterator<Item = (String, &'v mut Value)>,
    ) -> (bool, Option<usize>) {
        let first = first_shown(ui, items.len());
        let (mut changed, mut removed) = (false, None);
        for (index, (name, value)) in items.enumerate().skip(first).take(PAGE) {
            let mut remove = false;
            let caption = Caption(&name, removable.then_some(&mut remove));
            changed |= ui.push_id(&name, |ui| self.row(ui, caption, kind, options, value)).inner;
            removed = removed.or(remove.then_some(index));
        }
        (changed, removed)
    }
}

/// Lets the user page through a long list.
fn first_shown(ui: &mut Ui, len: usize) -> usize {
    if len <= PAGE {
        return 0;
    }
    let (id, pages) = (ui.make_persistent_id("page"), len.div_ceil(PAGE));
    let mut page: usize = ui.data(|data| data.get_temp(id)).unwrap_or(1);
    let drag = egui::DragValue::new(&mut page).range(1..=pages);
    ui.add(drag.prefix("Page ").suffix(format!(" of {pages}")));
    ui.data_mut(|data| data.insert_temp(id, page));
    (page - 1) * PAGE
}

pub(super) fn count(ui: &mut Ui, len: usize) {
    ui.weak(if len == 1 { "1 item".to_owned() } else { format!("{len} items") });
}
