//! An editor for every kind of field.
//!
//! Each changes a copy of the field's [`Value`] and says whether it did. A field has a row with its
//! label and controls, and, if it has parts, further rows beneath.

mod containers;
mod curve;
mod initial;
mod keyed;
mod numbers;
mod references;
pub(super) mod widgets;

use egui::{Align, Button, ComboBox, Label, Layout, RichText, Sense, Ui, vec2};

use super::custom::{CustomEditor, EditorKey};
use super::session::Requests;
use super::style;
use crate::schema::{Color, FieldOptions, Kind, LayerMask, Reflect, Schema, Value, Variant};
use crate::{Code, Error, Result, World};

pub(super) struct Editor<'a> {
    pub world: &'a World,
    pub requests: &'a mut Requests,
    /// Where the controls of every row begin, however deep it is.
    column: f32,
}

/// What is at the left of a row. For an item that can be removed, the flag says that it should be.
struct Caption<'a>(&'a str, Option<&'a mut bool>);

impl<'a> Editor<'a> {
    pub fn new(ui: &Ui, world: &'a World, requests: &'a mut Requests) -> Self {
        Self { world, requests, column: ui.cursor().left() + ui.available_width() * 0.32 }
    }

    /// Edits `values`, which are in the schema's order, and returns the positions that changed.
    pub fn fields(&mut self, ui: &mut Ui, schema: &Schema, values: &mut [Value]) -> Vec<usize> {
        let shown = || schema.fields.iter().enumerate().filter(|(_, it)| !it.options.hidden);
        let mut groups = vec![None];
        for (_, field) in shown() {
            if !groups.contains(&field.options.group) {
                groups.push(field.options.group);
            }
        }
        let mut changed = Vec::new();
        for group in groups {
            if let Some(heading) = group {
                ui.label(RichText::new(heading).color(style::ACCENT));
            }
            for (index, field) in shown().filter(|(_, it)| it.options.group == group) {
                let Some(value) = values.get_mut(index) else { continue };
                let caption = Caption(&title_case(field.name), None);
                let row = ui
                    .push_id(index, |ui| self.row(ui, caption, &field.kind, &field.options, value));
                changed.extend(row.inner.then_some(index));
            }
        }
        changed
    }

    fn row(
        &mut self,
        ui: &mut Ui,
        caption: Caption,
        kind: &Kind,
        options: &FieldOptions,
        value: &mut Value,
    ) -> bool {
        let folded_id = ui.make_persistent_id("folded");
        let mut folded = containers::has_parts(kind, value).then(|| {
            let at_first = || containers::is_long(value) || self.custom_editor(kind).is_some();
            ui.data(|data| data.get_temp(folded_id)).unwrap_or_else(at_first)
        });
        let was_folded = folded;
        let mut changed = false;
        ui.horizontal(|ui| {
            self.caption(ui, caption, options.tooltip, folded.as_mut());
            ui.add_enabled_ui(!options.readonly, |ui| {
                changed = self.controls(ui, kind, options, value)
            });
        });
        if let Some(folded) = folded.filter(|_| folded != was_folded) {
            ui.data_mut(|data| data.insert_temp(folded_id, folded));
        }
        if folded == Some(false) {
            let inner = FieldOptions { tooltip: None, ..*options };
            ui.indent("parts", |ui| {
                ui.add_enabled_ui(!options.readonly, |ui| {
                    changed |= self.parts(ui, kind, &inner, value)
                });
            });
        }
        changed
    }

    fn caption(
        &self,
        ui: &mut Ui,
        Caption(text, removed): Caption,
        tooltip: Option<&str>,
        folded: Option<&mut bool>,
    ) {
        let size = vec2((self.column - ui.cursor().left()).max(36.0), ui.spacing().interact_size.y);
        ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_size(size);
            ui.spacing_mut().item_spacing.x = 3.0;
            if let Some(removed) = removed {
                let button = Button::new("×").small().frame_when_inactive(false);
                *removed = ui.add(button).on_hover_text("Remove").clicked();
            }
            let arrow = folded.as_ref().map(|folded| {
                let (_, response) = ui.allocate_exact_size(vec2(9.0, 9.0), Sense::CLICK);
                egui::collapsing_header::paint_default_icon(ui, f32::from(!**folded), &response);
                response
            });
            let sense = if arrow.is_some() { Sense::CLICK } else { Sense::hover() };
            let mut label = ui.add(Label::new(text).truncate().sense(sense));
            if let Some(tooltip) = tooltip {
                label = label.on_hover_text(tooltip);
            }
            if let Some((folded, arrow)) = folded.zip(arrow) {
                *folded ^= arrow.clicked() || label.clicked();
            }
        });
    }

    fn controls(
        &mut self,
        ui: &mut Ui,
        kind: &Kind,
        options: &FieldOptions,
        value: &mut Value,
    ) -> bool {
        let edited = match (kind, &mut *value) {
            (Kind::Optional(inner), _) => return self.optional(ui, inner, options, value),
            (Kind::Array { item, len }, Value::Array(items)) => {
                return containers::list_controls(ui, item, len.is_none(), options, items);
            }
            (Kind::Set(item), Value::Array(items)) => {
                return keyed::set_controls(ui, item, options, items);
            }
            (_, Value::Map(entries)) if let Some(kinds) = kind.as_map() => {
                return self.map_controls(ui, kinds, options, entries);
            }
            (Kind::Tuple(tuple), Value::Array(parts)) => {
                return numbers::fits_a_row(kind) && numbers::tuple(ui, *tuple, options, parts);
            }
            (_, value) if let Some(custom) = self.custom_editor(kind) => {
                return custom.edit(ui, self, kind, value);
            }
            (Kind::Record(record), _) => {
                ui.weak(record.schema().name);
                None
            }
            (_, Value::Bool(flag)) => return ui.checkbox(flag, "").changed(),
            (_, Value::Vec2(vector)) => return numbers::vector(ui, vector.as_mut(), options),
            (_, Value::Vec3(vector)) => return numbers::vector(ui, vector.as_mut(), options),
            (_, Value::Vec4(vector)) => return numbers::vector(ui, vector.as_mut(), options),
            (_, Value::Quat(rotation)) => return numbers::rotation(ui, rotation),
            (_, Value::Curve(curve)) => return curve::controls(ui, curve),
            (_, Value::Str(text)) => widgets::text(ui, "text", text, "").map(Value::Str),
            (_, Value::Color(color)) => self.color(ui, *color).map(Value::Color),
            (_, Value::LayerMask(mask)) => self.layers(ui, *mask).map(Value::LayerMask),
            (Kind::Enum(kind), Value::Enum(key) | Value::Variant(key, _)) => {
                let current = kind.variant(key).map_or(*key, |variant| variant.name);
                let chosen = variant(ui, current, kind.variants.iter());
                chosen.filter(|chosen| chosen.key != *key).map(Variant::initial)
            }
            (Kind::EntityRef, _) => self.entity(ui, value),
            (Kind::ComponentRef(target), _) => self.component(ui, *target, value),
            (Kind::Asset(asset), _) => self.asset(ui, asset, value),
            (_, Value::Custom(json)) => self.json(ui, json).map(Value::Custom),
            (_, Value::Unwritable(reason)) => {
                ui.colored_label(style::ERROR, reason);
                None
            }
            _ => numbers::number(ui, kind, options, value),
        };
        edited.is_some_and(|edited| std::mem::replace(value, edited) != *value)
    }

    fn custom_editor(&self, kind: &Kind) -> Option<&'a CustomEditor> {
        EditorKey::of_field(kind)?.editor(self.world)
    }

    fn color(&mut self, ui: &mut Ui, color: Color) -> Option<Color> {
        let mut bytes = color.to_bytes();
        let shown = if bytes[3] == u8::MAX { &bytes[..3] } else { &bytes[..] };
        let hex = shown.iter().fold("#".to_owned(), |text, byte| format!("{text}{byte:02x}"));
        let picked = ui.color_edit_button_srgba_unmultiplied(&mut bytes).changed();
        let typed =
            widgets::text(ui, "hex", &hex, "").and_then(|text| self.accept(text.trim().parse()));
        typed.or(picked.then(|| Color::from_bytes(bytes)))
    }

    fn layers(&self, ui: &mut Ui, before: LayerMask) -> Option<LayerMask> {
        let summary = match before {
            LayerMask::NOTHING => "Nothing".to_owned(),
            LayerMask::EVERYTHING => "Everything".to_owned(),
            _ => {
                let names =
                    (0..32).filter(|&it| before.has(it)).map(|it| layer_name(self.world, it));
                names.collect::<Vec<_>>().join(", ")
            }
        };
        let mut mask = before;
        widgets::persistent_menu(ui, &summary, |ui| {
            ui.horizontal(|ui| {
                ui.selectable_value(&mut mask, LayerMask::NOTHING, "None");
                ui.selectable_value(&mut mask, LayerMask::EVERYTHING, "All");
            });
            for (layer, name) in (0..32).filter_map(|it| Some((it, self.world.layers().name(it)?)))
            {
                let mut included = mask.has(layer);
                if ui.checkbox(&mut included, name).changed() {
                    mask = if included { mask.with(layer) } else { mask.without(layer) };
                }
            }
        });
        (mask != before).then_some(mask)
    }

    fn json(&mut self, ui: &mut Ui, json: &serde_json::Value) -> Option<serde_json::Value> {
        let text = widgets::text(ui, "json", &json.to_string(), "JSON")?;
        self.accept(serde_json::from_str(&text).map_err(|error| {
            Error::new(Code::EDIT_REFUSED, format!("`{text}` is not JSON: {error}"))
        }))
    }

    /// The value, or nothing and a message for the user.
    fn accept<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.requests.outcome = Some(Err(error))).ok()
    }
}

/// A drop-down that shows `label`.
fn variant(
    ui: &mut Ui,
    label: &str,
    choices: impl Iterator<Item = &'static Variant>,
) -> Option<&'static Variant> {
    let mut chosen = None;
    let menu = ComboBox::from_id_salt("variant").selected_text(label).truncate();
    menu.width(ui.available_width()).show_ui(ui, |ui| {
        for variant in choices {
            if ui.selectable_label(variant.name == label, variant.name).clicked() {
                chosen = Some(variant);
            }
        }
    });
    chosen
}

/// The values of the fields that are shown, in the schema's order.
pub(super) fn values_of(owner: &dyn Reflect) -> Vec<Value> {
    let fields = owner.schema().fields.iter().enumerate();
    let read = fields.map(|(index, it)| (!it.options.hidden).then(|| owner.field_at(index)));
    read.map(|value| value.flatten().unwrap_or_default()).collect()
}

pub(super) fn layer_name(world: &World, layer: u8) -> String {
    world.layers().name(layer).map_or_else(|| layer.to_string(), str::to_owned)
}

/// `hit_points` as `Hit points`.
fn title_case(name: &str) -> String {
    let words = name.trim_start_matches("r#").replace('_', " ");
    let mut letters = words.trim().chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
