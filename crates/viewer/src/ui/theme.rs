//! The interface's colours and spacing, chosen to sit beside the palette of the pictures.

use egui::{Color32, CornerRadius, Stroke, vec2};

use super::layout::Layout;

pub const PANEL: Color32 = Color32::from_rgb(23, 27, 39);
pub const TEXT: Color32 = Color32::from_rgb(226, 232, 240);
pub const FAINT: Color32 = Color32::from_rgb(148, 158, 178);
pub const WARNING: Color32 = Color32::from_rgb(254, 190, 84);
pub const ERROR: Color32 = Color32::from_rgb(255, 130, 130);
pub const FOCUS: Color32 = Color32::from_rgb(125, 211, 252);
const ACCENT: Color32 = Color32::from_rgb(96, 84, 200);
const RULE: Color32 = Color32::from_rgb(42, 48, 66);

pub fn colour([red, green, blue]: [u8; 3]) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub fn apply(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.global_style_mut(|style| {
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(6.0, 5.0);
        style.spacing.interact_size = vec2(52.0, Layout::Roomy.control_height());
        style.spacing.slider_rail_height = 4.0;
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.window_stroke) = (PANEL, PANEL, Stroke::new(1.0, RULE));
        (visuals.selection.bg_fill, visuals.selection.stroke.color) = (ACCENT, Color32::WHITE);
        (visuals.slider_trailing_fill, visuals.handle_shape) = (true, egui::style::HandleShape::Circle);
        visuals.widgets.noninteractive.bg_stroke.color = RULE;
        visuals.widgets.noninteractive.fg_stroke.color = FAINT;
        let widgets = &mut visuals.widgets;
        let (resting, lit) = (Color32::from_rgb(40, 46, 64), Color32::from_rgb(58, 66, 92));
        for (widget, fill) in [
            (&mut widgets.inactive, resting),
            (&mut widgets.open, resting),
            (&mut widgets.hovered, lit),
            (&mut widgets.active, lit),
        ] {
            (widget.bg_fill, widget.weak_bg_fill, widget.fg_stroke.color) = (fill, fill, TEXT);
            (widget.corner_radius, widget.bg_stroke) = (CornerRadius::same(4), Stroke::NONE);
        }
    });
}
