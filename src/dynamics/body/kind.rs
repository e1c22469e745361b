//! The ways in which a body can be moved.

use crate::space::Vector;

/// What moves a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// Feels gravity, forces and contacts.
    Dynamic,
    /// Follows its velocity and acceleration, pushes dynamic bodies, and is never pushed.
    Kinematic,
    /// Never moves.
    Static,
}

/// A kinematic body's shaking: it moves as `amplitude × sin(2π × frequency × t + phase)` does, on top of its
/// velocity, starting from where it is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Oscillation {
    /// Greatest distance from the middle of the swing, along each axis.
    pub amplitude: Vector,
    /// Swings per second.
    pub frequency: f32,
    /// Where in the swing the body is now, in radians.
    pub phase: f32,
}

impl Oscillation {
    /// An oscillation that starts in the middle of its swing.
    pub fn new(amplitude: Vector, frequency: f32) -> Self {
        Self { amplitude, frequency, phase: 0.0 }
    }

    /// Starts at this phase, in radians.
    #[must_use]
    pub fn phase(self, phase: f32) -> Self {
        Self { phase, ..self }
    }
}
