//! The part of the window that shows the world: the pointer on it, the period's edge and the sensors' counts.

use egui::{Align2, Color32, CursorIcon, FontId, Painter, PointerButton, Pos2, Rect, Response, Sense, Stroke, Ui};
use shingle::Vector;

use super::pointer::{Action, Pointer};
use super::{Readings, figures, theme};
use crate::camera::Camera;
use crate::controls::Controls;
use crate::session::{Gesture, Tool};

/// Points of scrolling that double the scale.
const SCROLL_PER_DOUBLING: f32 = 160.0;

pub fn show(ui: &mut Ui, controls: &mut Controls, readings: &Readings, pointer: &mut Pointer) {
    // Not focusable, so that Tab goes only through the controls.
    let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::CLICK | Sense::DRAG);
    controls.camera.canvas = response.rect;
    #[cfg(dim3)]
    {
        controls.camera.sight.reach = controls.camera.subject.0.distance(controls.camera.subject.1);
    }
    follow(ui, response.rect, controls, pointer);
    if pointer.fingers() == 0 {
        steer(ui, &response, &mut controls.camera);
    }

    period(&painter, &controls.camera, readings.status.settings.get_periodic());
    if controls.shows_sensors {
        for &(centre, occupants) in &readings.status.occupancy {
            let (place, text) = (controls.camera.to_window(centre), figures::count(occupants as u64));
            painter.text(place, Align2::CENTER_CENTER, text, FontId::proportional(13.0), theme::TEXT);
        }
    }
    match (response.hover_pos().filter(|_| pointer.fingers() == 0 || pointer.is_stroking()), controls.tool) {
        (None, _) => {}
        (Some(_), Tool::Drag) if readings.status.held.is_some() => ui.ctx().set_cursor_icon(CursorIcon::Grabbing),
        (Some(_), tool) if !tool.has_brush() => {}
        (Some(pointer), _) => {
            let outline = Stroke::new(1.5, Color32::from_white_alpha(170));
            painter.circle(pointer, controls.brush, Color32::from_white_alpha(12), outline);
        }
    }
}

/// The left button and the fingers.
fn follow(ui: &Ui, canvas: Rect, controls: &mut Controls, pointer: &mut Pointer) {
    let (events, now) = ui.input(|input| (input.events.clone(), input.time));
    let is_uncovered = |point| ui.ctx().layer_id_at(point).is_none_or(|layer| layer == ui.layer_id());
    for action in pointer.read(&events, now, |point| canvas.contains(point) && is_uncovered(point)) {
        match action {
            #[cfg(dim3)]
            Action::Stroke { path, .. } if controls.tool == Tool::Orbit => {
                controls.camera.sight.orbit(path[path.len() - 1] - path[0]);
            }
            Action::Stroke { start, path } => {
                controls.gesture = Some(gesture(controls, start, &path).after(controls.gesture.take()));
            }
            Action::Pinch { from, to, factor } => {
                controls.camera.pan(to - from);
                controls.camera.zoom(factor, to);
            }
        }
    }
    if pointer.is_stroking() {
        // A finger at rest sends no event.
        ui.ctx().request_repaint();
    }
}

/// The other buttons, the wheel and a touchpad.
fn steer(ui: &Ui, response: &Response, camera: &mut Camera) {
    if response.dragged_by(PointerButton::Secondary) || response.dragged_by(PointerButton::Middle) {
        camera.pan(response.drag_delta());
    }
    if let Some(pointer) = response.hover_pos() {
        let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / SCROLL_PER_DOUBLING).exp2());
        camera.zoom(factor, pointer);
    }
}

fn gesture(controls: &Controls, start: Pos2, path: &[Pos2]) -> Gesture {
    let camera = &controls.camera;
    let mut gesture = Gesture {
        tool: controls.tool,
        start: camera.to_world(start),
        position: camera.to_world(path[0]),
        radius: controls.brush / camera.scale(),
        point: 1.0 / camera.scale(),
        trail: Vec::new(),
        sight: camera.sight,
    };
    path[1..].iter().for_each(|&point| gesture.move_to(camera.to_world(point)));
    gesture
}

/// Outlines the period, and veils what is beyond it.
#[cfg(dim2)]
fn period(painter: &Painter, camera: &Camera, period: Vector) {
    if period == Vector::ZERO {
        return;
    }
    // An open axis ends out of sight, as does an edge so far off that it would lose its precision.
    let beyond = camera.canvas.expand(4.0);
    let edges =
        Rect::from_two_pos(beyond.clamp(camera.to_window(Vector::ZERO)), beyond.clamp(camera.to_window(period)));
    let inside = Rect::from_x_y_ranges(
        if period.x > 0.0 { edges.x_range() } else { beyond.x_range() },
        if period.y > 0.0 { edges.y_range() } else { beyond.y_range() },
    );
    let sides = Rect::from_x_y_ranges(beyond.x_range(), inside.y_range());
    for outside in [
        beyond.with_max_y(inside.top()),
        beyond.with_min_y(inside.bottom()),
        sides.with_max_x(inside.left()),
        sides.with_min_x(inside.right()),
    ] {
        painter.rect_filled(outside, 0, Color32::from_black_alpha(110));
    }
    painter.rect_stroke(inside, 0, Stroke::new(1.0, theme::FAINT), egui::StrokeKind::Outside);
}

/// Draws the period's edges. Along an open axis they span the subject.
#[cfg(dim3)]
fn period(painter: &Painter, camera: &Camera, period: Vector) {
    if period == Vector::ZERO {
        return;
    }
    let (wraps, (low, high)) = (period.cmpgt(Vector::ZERO), camera.subject);
    let ends = [Vector::select(wraps, Vector::ZERO, low), Vector::select(wraps, period, high)];
    let corner = |bits: usize| camera.to_window(std::array::from_fn(|axis| ends[bits >> axis & 1][axis]).into());
    for (from, axis) in
        (0..8).flat_map(|from| [1, 2, 4].map(|axis| (from, axis))).filter(|(from, axis)| from & axis == 0)
    {
        painter.line_segment([corner(from), corner(from | axis)], Stroke::new(1.0, theme::FAINT.gamma_multiply(0.5)));
    }
}
