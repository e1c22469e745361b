//! Shows which control has the keyboard.

use egui::{Context, Id, LayerId, Order, Response, Stroke, StrokeKind, Ui};

use super::theme;

fn focused(context: &Context) -> Option<Response> {
    context.read_response(context.memory(|memory| memory.focused())?)
}

/// Draws a ring around it. Call this after the controls.
pub fn mark(context: &Context) {
    if let Some(visible) = focused(context).map(|control| control.interact_rect).filter(|rect| rect.is_positive()) {
        let painter = context.layer_painter(LayerId::new(Order::Tooltip, Id::unique("focus")));
        painter.rect_stroke(visible, 4, Stroke::new(2.0, theme::FOCUS), StrokeKind::Outside);
    }
}

/// Scrolls to it, if it has just got the keyboard and is among this area's controls.
pub fn reveal(ui: &Ui) {
    let is_here = |control: &Response| control.layer_id == ui.layer_id() && ui.min_rect().intersects(control.rect);
    if let Some(control) = focused(ui.ctx()).filter(|control| control.gained_focus() && is_here(control)) {
        ui.scroll_to_rect(control.rect.expand(8.0), None);
    }
}
