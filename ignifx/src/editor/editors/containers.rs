//! Lists, maps, records and `Option`s.

use std::collections::BTreeMap;

use egui::Ui;
use glam::{Quat, Vec2, Vec3, Vec4};

use super::{Caption, Editor, curve, numbers, widgets};
use crate::schema::{Color, Curve, FieldOptions, Kind, LayerMask, Value};
use crate::{Code, Error};

/// How many items are listed at a time.
const PAGE: usize = 50;

/// A value with more parts than this starts folded.
const SHORT: usize = 8;

pub(super) fn has_parts(value: &Value) -> bool {
    part_count(value) > 0
}

pub(super) fn is_long(value: &Value) -> bool {
    matches!(value, Value::Curve(_)) || part_count(value) > SHORT
}

fn part_count(value: &Value) -> usize {
    match value {
        Value::Array(items) => items.len(),
        Value::Map(entries) => entries.len(),
        Value::Record(fields) => fields.len(),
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

    pub fn map_controls(
        &mut self,
        ui: &mut Ui,
        item: &Kind,
        options: &FieldOptions,
        entries: &mut BTreeMap<String, Value>,
    ) -> bool {
        count(ui, entries.len());
        let Some(key) = widgets::text(ui, "key", "", "Add key") else { return false };
        if entries.contains_key(&key) {
            let message = format!("the map has the key {key:?} already");
            return self.accept::<()>(Err(Error::new(Code::EDIT_REFUSED, message))).is_some();
        }
        entries.insert(key, initial(item, options));
        true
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
            (Kind::Map(item), Value::Map(entries)) => {
                let named = entries.iter_mut().map(|(key, value)| (key.clone(), value));
                let (changed, removed) = self.items(ui, item, options, true, named);
                let key = removed.and_then(|index| entries.keys().nth(index).cloned());
                changed | key.and_then(|key| entries.remove(&key)).is_some()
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

fn count(ui: &mut Ui, len: usize) {
    ui.weak(if len == 1 { "1 item".to_owned() } else { format!("{len} items") });
}

/// What a new item starts as.
fn initial(kind: &Kind, options: &FieldOptions) -> Value {
    let range = kind.narrow(options.range());
    let zero = 0.0_f64.max(range.min).min(range.max);
    match *kind {
        _ if kind.is_number() => numbers::of_kind(kind, zero),
        Kind::Bool => Value::Bool(false),
        Kind::Str => Value::Str(String::new()),
        Kind::Vec2 => Value::Vec2(Vec2::splat(zero as f32)),
        Kind::Vec3 => Value::Vec3(Vec3::splat(zero as f32)),
        Kind::Vec4 => Value::Vec4(Vec4::splat(zero as f32)),
        Kind::Quat => Value::Quat(Quat::IDENTITY),
        Kind::Color => Value::Color(Color::WHITE),
        Kind::Enum(kind) => kind.variants.first().map(|it| Value::Enum(it.key)).unwrap_or_default(),
        Kind::Array { item, len } => {
            Value::Array((0..len.unwrap_or(0)).map(|_| initial(item, options)).collect())
        }
        Kind::Record(record) => record.initial(),
        Kind::Map(_) => Value::Map(BTreeMap::new()),
        Kind::LayerMask => Value::LayerMask(LayerMask::NOTHING),
        Kind::Curve => Value::Curve(Curve::linear(0.0, 1.0)),
        _ => Value::None,
    }
}
