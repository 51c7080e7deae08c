//! Curves: a plot, and a row for each key.

use egui::{Rangef, Sense, Stroke, Ui, pos2, remap, vec2};
use glam::Vec4;

use super::Editor;
use crate::editor::style;
use crate::schema::{Curve, CurveKey, FieldOptions, Kind, Value};

const SAMPLES: u16 = 64;

pub(super) fn controls(ui: &mut Ui, curve: &mut Curve) -> bool {
    let added = ui.button("Add key").clicked();
    if added {
        let last = curve.keys().last();
        let key = last.map_or_else(CurveKey::default, |it| CurveKey::flat(it.time + 1.0, it.value));
        *curve = Curve::new(curve.keys().iter().copied().chain([key]));
    }
    plot(ui, curve);
    added
}

pub(super) fn keys(editor: &mut Editor, ui: &mut Ui, curve: &mut Curve) -> bool {
    ui.weak("Time, value, slope in and slope out");
    let before = curve.keys();
    let mut rows: Vec<_> = before.iter().map(|key| Value::Vec4(key.to_array().into())).collect();
    let named = rows.iter_mut().enumerate().map(|(index, row)| (format!("Key {index}"), row));
    let (changed, removed) = editor.items(ui, &Kind::Vec4, &FieldOptions::NONE, true, named);
    if !changed && removed.is_none() {
        return false;
    }
    let kept = rows.into_iter().enumerate().filter(|&(index, _)| Some(index) != removed);
    *curve = Curve::new(kept.filter_map(|(index, row)| {
        let Value::Vec4(row) = row else { return None };
        // A key stays between its neighbours, or a drag would jump to the one it passed.
        let earliest = index.checked_sub(1).map_or(f32::MIN, |previous| before[previous].time);
        let latest = before.get(index + 1).map_or(f32::MAX, |next| next.time);
        Some(Vec4::with_x(row, row.x.max(earliest).min(latest)).to_array())
    }));
    true
}

fn plot(ui: &mut Ui, curve: &Curve) {
    let (frame, _) = ui.allocate_exact_size(vec2(ui.available_width(), 36.0), Sense::hover());
    ui.painter().rect_filled(frame, 3, ui.visuals().extreme_bg_color);
    let Some((first, last)) = curve.keys().first().zip(curve.keys().last()) else { return };
    let padded =
        |min: f32, max: f32| Rangef::new(min, max).expand(if max > min { 0.0 } else { 0.5 });
    let times = padded(first.time, last.time);
    let samples = (0..=SAMPLES).map(|step| {
        let time = egui::lerp(times, f32::from(step) / f32::from(SAMPLES));
        (time, curve.evaluate(time))
    });
    let heights =
        || samples.clone().map(|(_, value)| value).chain(curve.keys().iter().map(|it| it.value));
    let values = padded(heights().fold(f32::MAX, f32::min), heights().fold(f32::MIN, f32::max));
    if ![times, values].iter().all(|range| range.span().is_normal() && range.span() > 0.0) {
        return;
    }
    let area = frame.shrink(5.0);
    let place = |(time, value)| {
        pos2(remap(time, times, area.x_range()), remap(value, values, area.bottom()..=area.top()))
    };
    ui.painter().line(samples.map(place).collect(), Stroke::new(1.5, style::ACCENT));
    for key in curve.keys() {
        ui.painter().circle_filled(place((key.time, key.value)), 2.5, ui.visuals().text_color());
    }
}
