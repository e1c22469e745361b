//! The part of a description that concerns turning. Angles are in radians, anticlockwise.

use super::{Body, Kind};
use crate::Settings;
use crate::space::AngVector;
#[cfg(dim3)]
use crate::space::{Orientation, into_frame, rotate, rotation_of, symmetric};

impl Body {
    /// Turns the body anticlockwise by this many radians. It counts with [rotation](Settings::rotation) off too: a static
    /// box with an angle is a slope.
    #[cfg(dim2)]
    pub fn angle(self, angle: f32) -> Self {
        Self { orientation: angle, ..self }
    }

    /// Turns the body about its origin. It counts with [rotation](Settings::rotation) off too: a static box that is turned
    /// is a slope.
    #[cfg(dim3)]
    pub fn orientation(self, orientation: Orientation) -> Self {
        Self { orientation, ..self }
    }

    /// Sets the angular velocity, in radians per second. A kinematic body follows it, a static body has none, and on a
    /// dynamic body that cannot turn it is an error.
    pub fn omega(self, omega: AngVector) -> Self {
        Self { omega, ..self }
    }

    /// Sets the moment of inertia about the centre of mass, in place of that of the uniform shape. In 3D it is the
    /// mean of the three principal moments, whose ratios and axes stay those of the shape.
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
    pub fn rolling_friction(mut self, rolling_friction: f32) -> Self {
        self.rolling_friction[0] = rolling_friction;
        self
    }

    /// Resists spin about a contact's normal, as [`rolling_friction`](Self::rolling_friction) does across it.
    #[cfg(dim3)]
    pub fn twisting_friction(mut self, twisting_friction: f32) -> Self {
        self.rolling_friction[1] = twisting_friction;
        self
    }

    /// The angle. It is not wrapped.
    #[cfg(dim2)]
    pub fn get_angle(&self) -> f32 {
        self.orientation
    }

    /// The orientation.
    #[cfg(dim3)]
    pub fn get_orientation(&self) -> Orientation {
        self.orientation
    }

    /// The angular velocity.
    pub fn get_omega(&self) -> AngVector {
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

    /// Its angular momentum about its centre of mass, at its orientation and omega.
    #[cfg(dim3)]
    pub fn get_angular_momentum(&self) -> AngVector {
        let ([diagonal, products], rotation) = (self.shape.anisotropy(), rotation_of(self.orientation));
        rotate(rotation, symmetric(diagonal, products).inverse() * into_frame(rotation, self.omega))
            * self.get_inertia()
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
        self.rolling_friction[0]
    }

    /// The coefficient of twisting friction.
    #[cfg(dim3)]
    pub fn get_twisting_friction(&self) -> f32 {
        self.rolling_friction[1]
    }

    /// Whether torques turn it, once rotation is on.
    pub(crate) fn is_free_to_turn(&self) -> bool {
        !self.is_wall() && !self.rotation_locked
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
