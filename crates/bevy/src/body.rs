//! The component that makes a collider solid, and says what moves it.

use bevy_ecs::prelude::*;
use shingle::{Body, Kind, Vector};

use crate::Velocity;
use crate::binding::describe_again;
use crate::space::by_axis;

/// Makes the entity's [`Collider`](crate::Collider) solid. It has no effect without one.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(on_remove = describe_again)]
#[require(Velocity)]
#[non_exhaustive]
#[must_use]
pub struct RigidBody {
    /// What moves it.
    pub kind: Kind,
    /// How heavy it is. The default is a total of 1.
    pub mass: Mass,
    /// The factor on [`Gravity`](crate::Gravity).
    pub gravity_scale: f32,
    /// Alone, a dynamic body's speed falls as `exp(−damping × t)`.
    pub damping: f32,
    /// The top speed.
    pub max_speed: Option<f32>,
    /// A standing acceleration, which kinematic bodies follow too.
    pub acceleration: Vector,
    /// The layers whose bodies cannot move it.
    pub static_for: u32,
    /// Whether it never sleeps.
    pub stay_awake: bool,
    /// The moment of inertia about its centre, in place of that of the uniform shape: see [`Body::inertia`].
    pub inertia: Option<f32>,
    /// Whether a dynamic body keeps its orientation with [rotation](shingle::Settings::rotation) on.
    pub lock_rotation: bool,
    /// Alone, a dynamic body's spin falls as `exp(−angular_damping × t)`.
    pub angular_damping: f32,
    /// The greatest acceleration with which a dynamic body steers toward `target_velocity`. At 0 it does not steer.
    pub max_acceleration: f32,
    /// The velocity that it steers toward.
    pub target_velocity: Vector,
}

/// How heavy a [`RigidBody`] is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Mass {
    /// This much, whatever its shape.
    Total(f32),
    /// This much for each unit of its area, or in 3D of its volume.
    Density(f32),
}

impl Default for RigidBody {
    fn default() -> Self {
        Self::dynamic()
    }
}

impl RigidBody {
    /// A body that feels gravity, forces and contacts.
    pub const fn dynamic() -> Self {
        Self {
            kind: Kind::Dynamic,
            mass: Mass::Total(1.0),
            gravity_scale: 1.0,
            damping: 0.0,
            max_speed: None,
            acceleration: Vector::ZERO,
            static_for: 0,
            stay_awake: false,
            inertia: None,
            lock_rotation: false,
            angular_damping: 0.0,
            max_acceleration: 0.0,
            target_velocity: Vector::ZERO,
        }
    }

    /// A body that follows its [`Velocity`] and [`AngularVelocity`](crate::AngularVelocity), pushes dynamic ones, and is
    /// never pushed.
    pub const fn kinematic() -> Self {
        Self { kind: Kind::Kinematic, ..Self::dynamic() }
    }

    /// A static body, which stays where its `Transform` puts it.
    pub const fn fixed() -> Self {
        Self { kind: Kind::Static, ..Self::dynamic() }
    }

    /// Sets the mass, in place of any density.
    pub const fn mass(self, mass: f32) -> Self {
        Self { mass: Mass::Total(mass), ..self }
    }

    /// Sets the mass per unit of area, or in 3D of volume, in place of any mass.
    pub const fn density(self, density: f32) -> Self {
        Self { mass: Mass::Density(density), ..self }
    }

    /// Multiplies gravity for this body.
    pub const fn gravity_scale(self, gravity_scale: f32) -> Self {
        Self { gravity_scale, ..self }
    }

    /// Slows a dynamic body, at this rate per second.
    pub const fn damping(self, damping: f32) -> Self {
        Self { damping, ..self }
    }

    /// Sets a top speed.
    pub const fn max_speed(self, max_speed: f32) -> Self {
        Self { max_speed: Some(max_speed), ..self }
    }

    /// Sets a standing acceleration.
    pub const fn acceleration(self, acceleration: Vector) -> Self {
        Self { acceleration, ..self }
    }

    /// Makes a dynamic body immovable for bodies on these layers.
    pub const fn static_for(self, layers: u32) -> Self {
        Self { static_for: layers, ..self }
    }

    /// Keeps a dynamic body from sleeping, and with it those that it is near or linked to.
    pub const fn stay_awake(self) -> Self {
        Self { stay_awake: true, ..self }
    }

    /// Sets the moment of inertia.
    pub const fn inertia(self, inertia: f32) -> Self {
        Self { inertia: Some(inertia), ..self }
    }

    /// Keeps contacts and torques from turning a dynamic body, as a player needs.
    pub const fn lock_rotation(self) -> Self {
        Self { lock_rotation: true, ..self }
    }

    /// Slows a dynamic body's spin, at this rate per second.
    pub const fn angular_damping(self, angular_damping: f32) -> Self {
        Self { angular_damping, ..self }
    }

    /// Makes a dynamic body steer toward its `target_velocity`, with at most this acceleration.
    pub const fn max_acceleration(self, max_acceleration: f32) -> Self {
        Self { max_acceleration, ..self }
    }

    pub(crate) fn describe(&self, body: Body) -> Body {
        let body = match self.mass {
            Mass::Total(mass) => body.mass(mass),
            Mass::Density(density) => body.density(density),
        };
        let body = if self.stay_awake { body.stay_awake() } else { body };
        let body = if self.lock_rotation { body.lock_rotation() } else { body };
        let body = self.inertia.map_or(body, |inertia| body.inertia(inertia));
        let body = by_axis!(body.acceleration(self.acceleration));
        let body = by_axis!(body.target_velocity(self.target_velocity));
        self.max_speed
            .map_or(body, |speed| body.max_speed(speed))
            .kind(self.kind)
            .gravity_scale(self.gravity_scale)
            .damping(self.damping)
            .angular_damping(self.angular_damping)
            .static_for(self.static_for)
            .max_acceleration(self.max_acceleration)
    }
}
