//! The mapping between the world, with y up, and the window's points, with y down.

use egui::{Pos2, Rect};
use shingle::Vector;
use shingle::glam::{Vec2, vec2};

use crate::space::Sight;

/// The share of the canvas that a fitted scene fills.
const FILL: f32 = 0.94;
/// How far the zoom goes either way from the fitted one.
const ZOOM_RANGE: f32 = 1e4;

pub struct Camera {
    /// The part of the window that shows the world.
    pub canvas: Rect,
    /// The low and high corner of the scene.
    pub subject: (Vector, Vector),
    pub sight: Sight,
    /// The centre and scale that the user has chosen. Until then the subject fills the canvas, at any size.
    chosen: Option<(Vector, f32)>,
}

impl Camera {
    pub fn new(subject: (Vector, Vector)) -> Self {
        Self {
            canvas: Rect::from_min_size(Pos2::ZERO, egui::Vec2::splat(1.0)),
            subject,
            sight: Sight::default(),
            chosen: None,
        }
    }

    /// Fills the canvas with this, whatever the user has chosen.
    pub fn fit(&mut self, subject: (Vector, Vector)) {
        (self.subject, self.chosen) = (subject, None);
    }

    /// Fills the canvas with this, unless the user has panned or zoomed.
    pub fn suggest(&mut self, subject: (Vector, Vector)) {
        self.subject = subject;
    }

    pub fn centre(&self) -> Vector {
        self.chosen.map_or(self.subject.0.midpoint(self.subject.1), |(centre, _)| centre)
    }

    /// Points to a unit of the world.
    pub fn scale(&self) -> f32 {
        self.chosen.map_or(self.fitted_scale(), |(_, scale)| scale)
    }

    fn fitted_scale(&self) -> f32 {
        let canvas = vec2(self.canvas.width(), self.canvas.height()).max(Vec2::ONE);
        FILL * (canvas / Sight::outline_of(self.subject.1 - self.subject.0)).min_element()
    }

    /// In 3D, the point that is as near to the viewer as the centre.
    pub fn to_world(&self, point: Pos2) -> Vector {
        let (offset, [right, up]) = (point - self.canvas.center(), self.sight.axes());
        self.centre() + (offset.x * right - offset.y * up) / self.scale()
    }

    pub fn to_window(&self, position: Vector) -> Pos2 {
        let [x, y] = self.sight.axes().map(|axis| axis.dot(position - self.centre()) * self.scale());
        self.canvas.center() + egui::vec2(x, -y)
    }

    /// Cuts through the middle of the subject, across an axis.
    #[cfg(dim3)]
    pub fn cut_across(&mut self, axis: Option<usize>) {
        self.sight.cut = axis.map(|axis| (axis, self.subject.0.midpoint(self.subject.1)[axis]));
    }

    /// Moves the world by this many points.
    pub fn pan(&mut self, by: egui::Vec2) {
        if by != egui::Vec2::ZERO {
            self.chosen = Some((self.to_world(self.canvas.center() - by), self.scale()));
        }
    }

    /// Magnifies the world around a point that stays in place.
    pub fn zoom(&mut self, factor: f32, around: Pos2) {
        if factor != 1.0 {
            let (anchor, fitted) = (self.to_world(around), self.fitted_scale());
            let scale = (factor * self.scale()).max(fitted / ZOOM_RANGE).min(fitted * ZOOM_RANGE);
            self.chosen = Some((anchor + (self.centre() - anchor) * (self.scale() / scale), scale));
        }
    }
}

#[cfg(test)]
mod tests {
    use egui::pos2;

    use super::*;

    #[test]
    fn world_stays_under_the_pointer_through_a_zoom_and_a_pan() {
        let mut camera = Camera::new((vec2(-10.0, 0.0), vec2(30.0, 20.0)));
        camera.canvas = Rect::from_min_max(pos2(200.0, 0.0), pos2(1000.0, 600.0));
        let held = camera.to_world(pos2(300.0, 100.0));
        assert!(held.x < 10.0 && held.y > 10.0);
        camera.zoom(3.0, pos2(300.0, 100.0));
        camera.pan(egui::vec2(50.0, 20.0));
        assert!(camera.to_window(held).distance(pos2(350.0, 120.0)) < 0.01);
    }
}
