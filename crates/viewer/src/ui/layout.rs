//! Where the controls go in a window of a given size.

/// Below either, in points, an open panel would leave too little of the scene.
const ROOMY: egui::Vec2 = egui::vec2(640.0, 480.0);

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// The panel is at the left, and starts open.
    Roomy,
    /// As on a phone on its side: the panel is at the left, and starts folded.
    Low,
    /// As on an upright phone: the panel is at the bottom, and starts folded.
    Narrow,
}

impl Layout {
    pub fn of(window: egui::Vec2) -> Self {
        if window.x >= ROOMY.x && window.y >= ROOMY.y {
            Self::Roomy
        } else if window.x > window.y {
            Self::Low
        } else {
            Self::Narrow
        }
    }

    /// The height of a control, in points. A small screen is likely to be worked by a finger.
    pub fn control_height(self) -> f32 {
        if self == Self::Roomy { 20.0 } else { 32.0 }
    }
}
