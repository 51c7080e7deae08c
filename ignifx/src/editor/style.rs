//! How the inspector looks.

use egui::{Color32, Context, Frame, Margin, Stroke, TextStyle, vec2};

pub(super) const ACCENT: Color32 = Color32::from_rgb(255, 150, 70);
pub(super) const ERROR: Color32 = Color32::from_rgb(255, 120, 115);
pub(super) const AXES: [Color32; 4] = [
    Color32::from_rgb(235, 115, 110),
    Color32::from_rgb(135, 200, 115),
    Color32::from_rgb(110, 165, 245),
    Color32::from_rgb(175, 175, 185),
];

const PANEL: Color32 = Color32::from_rgb(27, 29, 34);
const CARD: Color32 = Color32::from_rgb(36, 39, 46);
const CONTROL: Color32 = Color32::from_rgb(53, 57, 67);
const TEXT: Color32 = Color32::from_rgb(214, 217, 224);

pub(super) fn apply(context: &Context) {
    context.all_styles_mut(|style| {
        style.animation_time = 0.0;
        style.scroll_animation = egui::style::ScrollAnimation::none();
        style.spacing.item_spacing = vec2(6.0, 4.0);
        style.spacing.button_padding = vec2(6.0, 2.0);
        style.spacing.interact_size = vec2(36.0, 20.0);
        style.spacing.indent = 12.0;
        style.drag_value_text_style = TextStyle::Body;
        let visuals = &mut style.visuals;
        visuals.window_fill = CARD;
        visuals.extreme_bg_color = Color32::from_rgb(18, 19, 23);
        visuals.selection.bg_fill = Color32::from_rgb(150, 78, 30);
        visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
        visuals.hyperlink_color = ACCENT;
        visuals.error_fg_color = ERROR;
        visuals.slider_trailing_fill = true;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.fg_stroke.color = TEXT;
        widgets.noninteractive.bg_stroke.color = CONTROL;
        widgets.inactive.fg_stroke.color = TEXT;
        (widgets.inactive.bg_fill, widgets.inactive.weak_bg_fill) = (CONTROL, CONTROL);
    });
}

pub(super) fn panel() -> Frame {
    Frame::new().fill(PANEL).inner_margin(Margin::symmetric(8, 6))
}

/// Around one component.
pub(super) fn card() -> Frame {
    Frame::new().fill(CARD).corner_radius(4).inner_margin(6)
}
