//! Numbers, vectors, ranges and rotations.

use std::cell::Cell;
use std::time::Duration;

use egui::{DragValue, Slider, SliderClamping, Ui, vec2};
use glam::{Quat, Vec3};
use ignifx_format::Integer;

use crate::Transform;
use crate::editor::style;
use crate::schema::{Field, FieldOptions, Kind, Range, TupleForm, TupleKind, Value};

const BOX_WIDTH: f32 = 56.0;

/// A box to drag or type in, and a slider too if the field has both a `min` and a `max`.
pub(super) fn number(
    ui: &mut Ui,
    kind: &Kind,
    options: &FieldOptions,
    value: &Value,
) -> Option<Value> {
    let mut number = value.as_number()?;
    let range = kind.narrow(options.range());
    let step = options.step.or(kind.is_integer().then_some(1.0));
    let mut changed = false;
    let slider_width = ui.available_width() - BOX_WIDTH - ui.spacing().item_spacing.x;
    if options.min.is_some() && options.max.is_some() && slider_width > 30.0 {
        ui.spacing_mut().slider_width = slider_width;
        let slider = Slider::new(&mut number, range.min..=range.max).show_value(false);
        let slider = slider.clamping(SliderClamping::Edits).step_by(step.unwrap_or(0.0));
        changed = ui.add(slider).changed();
    }
    let slid = changed.then(|| of_kind(kind, range, number));
    value_box(ui, kind, options, slid.as_ref().unwrap_or(value), ui.available_width()).0.or(slid)
}

/// The box of a value of a number kind.
fn value_box(
    ui: &mut Ui,
    kind: &Kind,
    options: &FieldOptions,
    value: &Value,
    width: f32,
) -> (Option<Value>, egui::Rect) {
    let (mut number, range) = (value.as_number().unwrap_or_default(), kind.narrow(options.range()));
    let speed = options.step.unwrap_or_else(|| match range.max - range.min {
        _ if kind.is_integer() => 0.25,
        span if span.is_finite() => span / 400.0,
        _ => 0.05,
    });
    let exact = value.as_integer().filter(|_| kind.is_integer());
    let (typed, suffix) = (Cell::new(None), if let Kind::Duration = kind { " s" } else { "" });
    let style = BoxStyle { width, range, speed, step: options.step, suffix };
    let (changed, rect) = number_box(ui, &mut number, style, exact.map(|it| (it, &typed)));
    let edited = match typed.get() {
        Some(typed) => Some(integer(kind, range, typed)),
        None => changed.then(|| of_kind(kind, range, number)),
    };
    (edited, rect)
}

/// Whether it is a few numbers with the same options, which are shown side by side.
pub(super) fn fits_a_row(kind: &Kind) -> bool {
    match kind {
        Kind::Optional(inner) => fits_a_row(inner),
        Kind::Tuple(tuple) if !matches!(tuple.form, TupleForm::Struct | TupleForm::Entry) => {
            tuple.parts().len() <= 4 && tuple.parts().iter().all(|part| part.kind.is_number())
        }
        _ => false,
    }
}

/// A tuple that [`fits_a_row`].
pub(super) fn tuple(
    ui: &mut Ui,
    kind: TupleKind,
    options: &FieldOptions,
    values: &mut [Value],
) -> bool {
    let (width, mut changed) = (share_row(ui, values.len()), false);
    for ((part, value), color) in kind.parts().iter().zip(values).zip(style::AXES) {
        let (edited, rect) = value_box(ui, &part.kind, options, value, width);
        if kind.form == TupleForm::Vector {
            mark_axis(ui, rect, color);
        }
        changed |= edited.is_some_and(|edited| std::mem::replace(value, edited) != *value);
    }
    changed
}

/// `number`, which is within `range` but for rounding, as a value of the number kind `kind`.
pub(super) fn of_kind(kind: &Kind, range: Range, number: f64) -> Value {
    match kind {
        Kind::F64 => Value::F64(number),
        Kind::Duration => {
            Duration::from_value(number.into()).map_or(number.into(), Value::Duration)
        }
        _ if kind.is_integer() => integer(kind, range, Integer::saturating(number.round())),
        _ => Value::F32(number as f32),
    }
}

/// The number in `range` that is nearest to `number`, as a value of the integer kind `kind`.
fn integer(kind: &Kind, range: Range, number: Integer) -> Value {
    let [min, max] = range.integers();
    kind.integer_value(number.max(min).min(max)).unwrap_or_default()
}

pub(super) fn vector(ui: &mut Ui, parts: &mut [f32], options: &FieldOptions) -> bool {
    boxes(ui, parts, options.range(), options.step.unwrap_or(0.05), options.step)
}

/// As Euler angles in degrees.
pub(super) fn rotation(ui: &mut Ui, rotation: &mut Quat) -> bool {
    let mut transform = Transform { local_rotation: *rotation, ..Transform::IDENTITY };
    // Many angles give one rotation. Those that were entered are kept, or Y could not pass 90.
    let id = ui.make_persistent_id("angles");
    let entered = ui.data(|data| data.get_temp::<(Quat, Vec3)>(id)).filter(|it| it.0 == *rotation);
    let mut angles = entered.map_or_else(|| simplest_angles(&transform), |(_, angles)| angles);
    let changed = boxes(ui, angles.as_mut(), Range::ANY, 0.5, None);
    if changed {
        transform.set_local_euler_angles(angles);
        *rotation = transform.local_rotation;
        ui.data_mut(|data| data.insert_temp(id, (*rotation, angles)));
    }
    changed
}

/// Of the two sets of angles that give a rotation, the one that reads `0, 135, 0` rather than
/// `180, 45, 180`.
fn simplest_angles(transform: &Transform) -> Vec3 {
    let angles = transform.local_euler_angles();
    let opposite = angles - 180.0 * angles.signum();
    let other = opposite.with_y(-opposite.y);
    let size = |angles: Vec3| angles.abs().element_sum();
    let simplest = if size(other) < size(angles) { other } else { angles };
    (simplest * 1000.0).round() / 1000.0
}

fn boxes(ui: &mut Ui, parts: &mut [f32], range: Range, speed: f64, step: Option<f64>) -> bool {
    let style = BoxStyle { width: share_row(ui, parts.len()), range, speed, step, suffix: "" };
    let mut changed = false;
    for (part, color) in parts.iter_mut().zip(style::AXES) {
        let mut number = f64::from(*part);
        let (edited, rect) = number_box(ui, &mut number, style, None);
        mark_axis(ui, rect, color);
        if edited && (number as f32).is_finite() {
            (*part, changed) = (number as f32, true);
        }
    }
    changed
}

/// Makes room for `count` boxes, and gives the width of each.
fn share_row(ui: &mut Ui, count: usize) -> f32 {
    ui.spacing_mut().item_spacing.x = 3.0;
    ui.spacing_mut().button_padding.x = 3.0;
    ((ui.available_width() + 3.0) / count as f32 - 3.0).floor()
}

fn mark_axis(ui: &Ui, rect: egui::Rect, color: egui::Color32) {
    ui.painter().rect_filled(rect.with_max_x(rect.left() + 2.0), 1, color);
}

#[derive(Clone, Copy)]
struct BoxStyle {
    width: f32,
    range: Range,
    speed: f64,
    step: Option<f64>,
    suffix: &'static str,
}

/// Dragging moves by whole steps. A typed number is taken as it is, within the range.
///
/// egui knows only `f64`s. So for an integer, `exact` has the one to show and gets the one typed.
fn number_box(
    ui: &mut Ui,
    number: &mut f64,
    BoxStyle { width, range, speed, step, suffix }: BoxStyle,
    exact: Option<(Integer, &Cell<Option<Integer>>)>,
) -> (bool, egui::Rect) {
    let before = *number;
    let show = |number: f64| match exact {
        Some((exact, _)) if number == before => exact.to_string(),
        _ => shorten(number),
    };
    // egui ignores what is typed over a NaN.
    let mut edited = if before.is_nan() { f64::INFINITY } else { before };
    let drag = DragValue::new(&mut edited)
        .speed(speed)
        .range(range.min..=range.max)
        .clamp_existing_to_range(false)
        .update_while_editing(false)
        .min_size(vec2(width, ui.spacing().interact_size.y))
        .clip_text(true)
        .suffix(suffix)
        .custom_formatter(|number, _| show(if number.is_finite() { number } else { before }))
        // Clicking in and out again must not round the number to what is shown.
        .custom_parser(|text| match text.trim() {
            text if text == show(before) => None,
            text if let (Some((_, typed)), Ok(number)) = (exact, Integer::parse(text)) => {
                typed.set(Some(number));
                None
            }
            text => text.parse().ok().filter(|number: &f64| number.is_finite()),
        });
    let response = ui.add(drag);
    if !response.changed() || !edited.is_finite() {
        return (false, response.rect);
    }
    if let Some(step) = step.filter(|&step| step > 0.0 && response.dragged()) {
        let origin = if range.min.is_finite() { range.min } else { 0.0 };
        edited = (origin + ((edited - origin) / step).round() * step).min(range.max);
    }
    *number = edited;
    (edited != before, response.rect)
}

fn shorten(number: f64) -> String {
    match number.abs() {
        0.0 => "0".to_owned(),
        size if number.fract() == 0.0 && size < 1e10 => number.to_string(),
        0.001..1e7 => {
            let decimals = if number.abs() < 100.0 { 3 } else { 1 };
            format!("{number:.decimals$}").trim_end_matches('0').trim_end_matches('.').to_owned()
        }
        _ => format!("{number:.1e}"),
    }
}
