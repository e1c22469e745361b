//! The part of the window that shows the world: the mouse on it, the brush, and the sensors' counts.

use egui::{Align2, Color32, CursorIcon, FontId, PointerButton, Response, Sense, Stroke, Ui};

use super::{Readings, figures, theme};
use crate::controls::Controls;
use crate::session::{Gesture, Tool};

/// Points of scrolling that double the scale.
const SCROLL_PER_DOUBLING: f32 = 160.0;

pub fn show(ui: &mut Ui, controls: &mut Controls, readings: &Readings) {
    let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
    controls.camera.canvas = response.rect;
    steer(ui, &response, controls);
    controls.gesture = gesture(ui, &response, controls).or(controls.gesture);

    if controls.shows_sensors {
        for &(centre, occupants) in &readings.status.occupancy {
            let (place, text) = (controls.camera.to_window(centre), figures::count(occupants as u64));
            painter.text(place, Align2::CENTER_CENTER, text, FontId::proportional(13.0), theme::TEXT);
        }
    }
    match (response.hover_pos(), controls.tool) {
        (None, _) => {}
        (Some(_), Tool::Drag) if readings.status.held.is_some() => ui.ctx().set_cursor_icon(CursorIcon::Grabbing),
        (Some(_), Tool::Drag) => {}
        (Some(pointer), _) => {
            let outline = Stroke::new(1.5, Color32::from_white_alpha(170));
            painter.circle(pointer, controls.brush, Color32::from_white_alpha(12), outline);
        }
    }
}

fn steer(ui: &Ui, response: &Response, controls: &mut Controls) {
    if response.dragged_by(PointerButton::Secondary) || response.dragged_by(PointerButton::Middle) {
        controls.camera.pan(response.drag_delta());
    }
    if let Some(pointer) = response.hover_pos() {
        let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / SCROLL_PER_DOUBLING).exp2());
        controls.camera.zoom(factor, pointer);
    }
}

fn gesture(ui: &Ui, response: &Response, controls: &Controls) -> Option<Gesture> {
    let (down, origin) = ui.input(|input| (input.pointer.primary_down(), input.pointer.press_origin()));
    let in_use = (down && response.is_pointer_button_down_on()) || response.clicked();
    let (pointer, camera) = (response.interact_pointer_pos().filter(|_| in_use)?, &controls.camera);
    Some(Gesture {
        tool: controls.tool,
        start: camera.to_world(origin.unwrap_or(pointer)),
        position: camera.to_world(pointer),
        radius: controls.brush / camera.scale(),
        point: 1.0 / camera.scale(),
    })
}
