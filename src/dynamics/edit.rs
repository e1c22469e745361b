//! Changes to a body, and what each makes of its description.

use glam::Vec2;

use super::{Body, Kind, Oscillation};
use crate::{Result, Settings, Shape, range};

/// A change to one body. Those named after a method of [`Body`] mean what it does.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Edit {
    /// Puts its origin here, with nothing swept or interpolated on the way.
    Teleport(Vec2),
    /// Sets the velocity. It has no effect on a static body.
    Velocity(Vec2),
    /// Sets the velocity along x and leaves that along y, with no need to read it first.
    VelocityX(f32),
    /// Sets the velocity along y and leaves that along x.
    VelocityY(f32),
    /// Adds a force for the next step, or the next `advance`. It has an effect only on a dynamic body.
    Force(Vec2),
    /// Adds an impulse now. It has an effect only on a dynamic body.
    Impulse(Vec2),
    /// Changes the kind. A body that stops being kinematic stops oscillating, and one that can no longer turn stops
    /// spinning.
    Kind(Kind),
    /// Changes the shape, and the mass with it if that follows from a density.
    Shape(Shape),
    /// Sets the mass, in place of any density.
    Mass(f32),
    /// Sets the density, in place of any mass.
    Density(f32),
    /// See [`Body::friction`].
    Friction(f32),
    /// See [`Body::restitution`].
    Restitution(f32),
    /// See [`Body::layer`].
    Layer(u32),
    /// See [`Body::mask`].
    Mask(u32),
    /// See [`Body::static_for`].
    StaticFor(u32),
    /// Starts or stops events about the body's contacts. Those under way are reported as started or stopped.
    Listen(bool),
    /// See [`Body::tag`].
    Tag(u64),
    /// See [`Body::acceleration`].
    Acceleration(Vec2),
    /// See [`Body::gravity_scale`].
    GravityScale(f32),
    /// See [`Body::damping`].
    Damping(f32),
    /// Sets or lifts the top speed.
    MaxSpeed(Option<f32>),
    /// Starts or stops an oscillation. The body goes on at the velocity that was last set.
    Oscillation(Option<Oscillation>),
    /// See [`Body::one_way`].
    OneWay(Vec2),
    /// See [`Body::surface_speed`].
    SurfaceSpeed(f32),
    /// See [`Body::group`].
    Group(u32),
    /// Keeps the body awake, or lets it sleep. Like every edit, this wakes it.
    StayAwake(bool),
    /// Turns the body about its origin to this angle, with nothing swept or interpolated on the way.
    Angle(f32),
    /// Sets the angular velocity. It has no effect on a static body. A dynamic body that cannot turn takes only 0.
    Omega(f32),
    /// Adds a torque for the next step, or the next `advance`. It has an effect only on a body that can turn.
    Torque(f32),
    /// Adds an angular impulse now. It has an effect only on a body that can turn.
    AngularImpulse(f32),
    /// Adds a force, given first, at an offset from the centre of mass, along the world's axes: a `Force` and its `Torque`.
    ForceAt(Vec2, Vec2),
    /// Adds an impulse, given first, at an offset from the centre of mass, along the world's axes.
    ImpulseAt(Vec2, Vec2),
    /// Sets the moment of inertia, or goes back to that of the uniform shape.
    Inertia(Option<f32>),
    /// Locks or frees a dynamic body's rotation. Locking stops its spin.
    LockRotation(bool),
    /// See [`Body::angular_damping`].
    AngularDamping(f32),
    /// See [`Body::rolling_friction`].
    RollingFriction(f32),
    /// See [`Body::target_velocity`].
    TargetVelocity(Vec2),
    /// See [`Body::max_acceleration`].
    MaxAcceleration(f32),
}

impl Edit {
    /// Checks an edit that needs no body to be judged. `None` for the others.
    pub(crate) fn check_alone(self) -> Option<Result<()>> {
        let arm = |arm| range::vector(["the offset's x", "the offset's y"], arm);
        match self {
            Self::Teleport(position) => Some(range::vector(["x", "y"], position)),
            Self::Velocity(velocity) => Some(range::vector(["vx", "vy"], velocity)),
            Self::VelocityX(vx) => Some(range::signed("vx", vx)),
            Self::VelocityY(vy) => Some(range::signed("vy", vy)),
            Self::Force(vector) => Some(range::load(["the force's x", "the force's y"], vector)),
            Self::Impulse(vector) => Some(range::load(["the impulse's x", "the impulse's y"], vector)),
            Self::TargetVelocity(velocity) => Some(range::vector(["target_vx", "target_vy"], velocity)),
            Self::Angle(angle) => Some(range::signed("angle", angle)),
            Self::Torque(torque) => Some(range::moment("the torque", torque)),
            Self::AngularImpulse(impulse) => Some(range::moment("the angular impulse", impulse)),
            Self::ForceAt(force, offset) => Some(Self::Force(force).check_alone()?.and(arm(offset))),
            Self::ImpulseAt(impulse, offset) => Some(Self::Impulse(impulse).check_alone()?.and(arm(offset))),
            _ => None,
        }
    }

    /// The description after the edit, in a world with these settings. An omega that is asked for stays, to be judged.
    pub(crate) fn describe(self, body: &Body, settings: &Settings) -> Body {
        let body = self.set_in(body);
        if body.can_spin(settings) || matches!(self, Self::Omega(_)) { body } else { body.omega(0.0) }
    }

    fn set_in(self, body: &Body) -> Body {
        // The kind is pinned, so that only `Kind` changes it.
        let body = body.kind(body.get_kind());
        match self {
            Self::Teleport(_) | Self::Force(_) | Self::Impulse(_) => body,
            Self::Velocity(_) | Self::VelocityX(_) | Self::VelocityY(_) => body,
            Self::Torque(_) | Self::AngularImpulse(_) | Self::ForceAt(..) | Self::ImpulseAt(..) => body,
            Self::Kind(kind) => {
                Body { oscillation: body.oscillation.filter(|_| kind == Kind::Kinematic), ..body.kind(kind) }
            }
            Self::Shape(shape) => body.shape(shape),
            Self::Mass(mass) => Body { density: None, ..body.mass(mass) },
            Self::Density(density) => Body { mass: None, ..body.density(density) },
            Self::Friction(friction) => body.friction(friction),
            Self::Restitution(restitution) => body.restitution(restitution),
            Self::Layer(layer) => body.layer(layer),
            Self::Mask(mask) => body.mask(mask),
            Self::StaticFor(layers) => body.static_for(layers),
            Self::Listen(listens) => Body { listens, ..body },
            Self::Tag(tag) => body.tag(tag),
            Self::Acceleration(acceleration) => Body { acceleration, ..body },
            Self::GravityScale(scale) => body.gravity_scale(scale),
            Self::Damping(damping) => body.damping(damping),
            Self::MaxSpeed(max_speed) => Body { max_speed, ..body },
            Self::Oscillation(oscillation) => Body { oscillation, ..body },
            Self::OneWay(one_way) => Body { one_way, ..body },
            Self::SurfaceSpeed(speed) => body.surface_speed(speed),
            Self::Group(group) => body.group(group),
            Self::StayAwake(stays_awake) => Body { stays_awake, ..body },
            Self::Angle(angle) => body.angle(angle),
            Self::Omega(omega) => body.omega(omega),
            Self::Inertia(inertia) => Body { inertia, ..body },
            Self::LockRotation(rotation_locked) => Body { rotation_locked, ..body },
            Self::AngularDamping(damping) => body.angular_damping(damping),
            Self::RollingFriction(friction) => body.rolling_friction(friction),
            Self::TargetVelocity(target_velocity) => Body { target_velocity, ..body },
            Self::MaxAcceleration(acceleration) => body.max_acceleration(acceleration),
        }
    }
}
