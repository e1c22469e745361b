//! The mass properties of uniform shapes.

use super::Shape;

impl Shape {
    /// The area, from which a density gives a mass.
    pub fn area(self) -> f32 {
        match self {
            Self::Circle { radius } => std::f32::consts::PI * radius * radius,
            Self::Rect { width, height } => width * height,
        }
    }

    /// The moment of inertia about the centre, for a mass of 1.
    pub(crate) fn unit_inertia(self) -> f32 {
        match self {
            Self::Circle { radius } => 0.5 * radius * radius,
            Self::Rect { width, height } => (width * width + height * height) / 12.0,
        }
    }
}
