//! The part of a description that concerns turning. Angles are in radians, anticlockwise.

use super::{Body, Kind};
use crate::Settings;

impl Body {
    /// Turns the body anticlockwise by this many radians. It counts with [rotation](Settings::rotation) off too: a static
    /// box with an angle is a slope.
    pub fn angle(self, angle: f32) -> Self {
        Self { angle, ..self }
    }

    /// Sets the angular velocity, in radians per second. A kinematic body follows it, a static body has none, and on a
    /// dynamic body that cannot turn it is an error.
    pub fn omega(self, omega: f32) -> Self {
        Self { omega, ..self }
    }

    /// Sets the moment of inertia about the centre of mass, in place of that of the uniform shape.
    pub fn inertia(self, inertia: f32) -> Self {
        Self { inertia: Some(inertia), ..self }
    }

    /// Keeps a dynamic body at its angle in a world with rotation on.
    pub fn lock_rotation(self) -> Self {
        Self { rotation_locked: true, ..self }
    }

    /// Slows a dynamic body's spin: alone, its omega falls as `exp(−angular_damping × t)`.
    pub fn angular_damping(self, angular_damping: f32) -> Self {
        Self { angular_damping, ..self }
    }

    /// Resists rolling with a torque of up to `rolling_friction × R × N`, where N is the normal force and R is
    /// `r₁r₂ / (r₁ + r₂)`, or the radius against a flat face. A pair uses the greater of its two.
    pub fn rolling_friction(self, rolling_friction: f32) -> Self {
        Self { rolling_friction, ..self }
    }

    /// The angle. It is not wrapped.
    pub fn get_angle(&self) -> f32 {
        self.angle
    }

    /// The angular velocity.
    pub fn get_omega(&self) -> f32 {
        self.omega
    }

    /// The moment of inertia, given or that of the uniform shape.
    pub fn get_inertia(&self) -> f32 {
        self.inertia.unwrap_or_else(|| self.get_mass() * self.shape.unit_inertia())
    }

    /// The moment of inertia, if one was given.
    pub fn get_given_inertia(&self) -> Option<f32> {
        self.inertia
    }

    /// Whether the body keeps its angle in a world with rotation on.
    pub fn is_rotation_locked(&self) -> bool {
        self.rotation_locked
    }

    /// The angular damping, per second.
    pub fn get_angular_damping(&self) -> f32 {
        self.angular_damping
    }

    /// The coefficient of rolling friction.
    pub fn get_rolling_friction(&self) -> f32 {
        self.rolling_friction
    }

    /// Whether torques turn it, once rotation is on.
    pub(crate) fn is_free_to_turn(&self) -> bool {
        self.get_kind() == Kind::Dynamic && !self.rotation_locked
    }

    /// Whether torques turn it in a world with these settings.
    pub(crate) fn can_turn(&self, settings: &Settings) -> bool {
        settings.rotation && self.is_free_to_turn()
    }

    /// Whether it may have an omega in a world with these settings.
    pub(crate) fn can_spin(&self, settings: &Settings) -> bool {
        self.get_kind() == Kind::Kinematic || self.can_turn(settings)
    }
}
