//! Changes to a body, and what each makes of its description.

use super::{Body, Kind, Oscillation};
use crate::material::MaterialName;
use crate::space::{AngVector, NO_SPIN, ORIENTATION_FIELD, Orientation, Vector, per_axis};
use crate::{Result, Settings, Shape, range};

/// A change to one body. Those named after a method of [`Body`] mean what it does.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Edit {
    /// Puts its origin here, with nothing swept or interpolated on the way.
    Teleport(Vector),
    /// Sets the velocity. It has no effect on a static body.
    Velocity(Vector),
    /// Sets the velocity along x and leaves the rest, with no need to read it first.
    VelocityX(f32),
    /// The same along y.
    VelocityY(f32),
    /// The same along z.
    #[cfg(dim3)]
    VelocityZ(f32),
    /// Adds a force for the next step, or the next `advance`. It has an effect only on a dynamic body.
    Force(Vector),
    /// Adds an impulse now. It has an effect only on a dynamic body.
    Impulse(Vector),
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
    Acceleration(Vector),
    /// See [`Body::gravity_scale`].
    GravityScale(f32),
    /// See [`Body::damping`].
    Damping(f32),
    /// Sets or lifts the top speed.
    MaxSpeed(Option<f32>),
    /// Starts or stops an oscillation. The body goes on at the velocity that was last set.
    Oscillation(Option<Oscillation>),
    /// See [`Body::one_way`].
    OneWay(Vector),
    /// See [`Body::surface_speed`].
    SurfaceSpeed(f32),
    /// See [`Body::group`].
    Group(u32),
    /// Keeps the body awake, or lets it sleep. Like every edit, this wakes it.
    StayAwake(bool),
    /// Turns the body about its origin to this angle, with nothing swept or interpolated on the way.
    #[cfg(dim2)]
    Angle(f32),
    /// Turns the body about its origin to this orientation, with nothing swept or interpolated on the way.
    #[cfg(dim3)]
    Orientation(Orientation),
    /// Sets the angular velocity. It has no effect on a static body. A dynamic body that cannot turn takes only 0.
    Omega(AngVector),
    /// Adds a torque for the next step, or the next `advance`. It has an effect only on a body that can turn.
    Torque(AngVector),
    /// Adds an angular impulse now. It has an effect only on a body that can turn.
    AngularImpulse(AngVector),
    /// Adds a force, given first, at an offset from the centre of mass, along the world's axes: a `Force` and its `Torque`.
    ForceAt(Vector, Vector),
    /// Adds an impulse, given first, at an offset from the centre of mass, along the world's axes.
    ImpulseAt(Vector, Vector),
    /// Sets the moment of inertia, or goes back to that of the uniform shape.
    Inertia(Option<f32>),
    /// Locks or frees a dynamic body's rotation. Locking stops its spin.
    LockRotation(bool),
    /// See [`Body::angular_damping`].
    AngularDamping(f32),
    /// See [`Body::rolling_friction`].
    RollingFriction(f32),
    /// See [`Body::twisting_friction`].
    #[cfg(dim3)]
    TwistingFriction(f32),
    /// See [`Body::target_velocity`].
    TargetVelocity(Vector),
    /// See [`Body::max_acceleration`].
    MaxAcceleration(f32),
    /// Sets or takes away Young's modulus.
    YoungsModulus(Option<f32>),
    /// See [`Body::poisson_ratio`].
    PoissonRatio(f32),
    /// See [`Body::cohesion`].
    Cohesion(f32),
    /// See [`Body::hold`].
    Hold(Vector),
    /// Gives it a [material's name](crate::Material::name), which pairs go by, but none of that material's values. An empty
    /// one leaves it with none.
    MaterialName(&'static str),
}

impl Edit {
    /// The axis and the speed, if it sets one of the velocity's numbers.
    pub(crate) fn velocity_along_axis(self) -> Option<(usize, f32)> {
        match self {
            Self::VelocityX(speed) => Some((0, speed)),
            Self::VelocityY(speed) => Some((1, speed)),
            #[cfg(dim3)]
            Self::VelocityZ(speed) => Some((2, speed)),
            _ => None,
        }
    }

    /// What it turns the body to, if it does.
    pub(crate) fn orientation(self) -> Option<Orientation> {
        match self {
            #[cfg(dim2)]
            Self::Angle(angle) => Some(angle),
            #[cfg(dim3)]
            Self::Orientation(orientation) => Some(orientation),
            _ => None,
        }
    }

    /// Checks an edit that needs no body to be judged. `None` for the others.
    pub(crate) fn check_alone(self) -> Option<Result<()>> {
        let arm = |arm| range::vector(per_axis!("the offset's "), arm);
        match self {
            Self::Teleport(position) => Some(range::vector(per_axis!(""), position)),
            Self::Velocity(velocity) => Some(range::vector(per_axis!("v"), velocity)),

            Self::Force(vector) => Some(range::load(per_axis!("the force's "), vector)),
            Self::Impulse(vector) => Some(range::load(per_axis!("the impulse's "), vector)),
            Self::TargetVelocity(velocity) => Some(range::vector(per_axis!("target_v"), velocity)),

            Self::Torque(torque) => Some(range::moment("the torque", torque)),
            Self::AngularImpulse(impulse) => Some(range::moment("the angular impulse", impulse)),
            Self::ForceAt(force, offset) => Some(Self::Force(force).check_alone()?.and(arm(offset))),
            Self::ImpulseAt(impulse, offset) => Some(Self::Impulse(impulse).check_alone()?.and(arm(offset))),
            Self::MaterialName(name) if !name.is_empty() => MaterialName::new(name).err().map(Err),
            _ => (self.velocity_along_axis().map(|(axis, speed)| range::signed(per_axis!("v")[axis], speed)))
                .or_else(|| self.orientation().map(|orientation| range::orientation(ORIENTATION_FIELD, orientation))),
        }
    }

    /// The description after the edit, in a world with these settings. An omega that is asked for stays, to be judged.
    pub(crate) fn describe(self, body: &Body, settings: &Settings) -> Body {
        let body = self.set_in(body);
        if body.can_spin(settings) || matches!(self, Self::Omega(_)) { body } else { body.omega(NO_SPIN) }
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
            #[cfg(dim2)]
            Self::Angle(angle) => body.angle(angle),
            #[cfg(dim3)]
            Self::Orientation(orientation) => body.orientation(orientation),
            #[cfg(dim3)]
            Self::TwistingFriction(friction) => body.twisting_friction(friction),
            #[cfg(dim3)]
            Self::VelocityZ(_) => body,
            Self::Omega(omega) => body.omega(omega),
            Self::Inertia(inertia) => Body { inertia, ..body },
            Self::LockRotation(rotation_locked) => Body { rotation_locked, ..body },
            Self::AngularDamping(damping) => body.angular_damping(damping),
            Self::RollingFriction(friction) => body.rolling_friction(friction),
            Self::TargetVelocity(target_velocity) => Body { target_velocity, ..body },
            Self::MaxAcceleration(acceleration) => body.max_acceleration(acceleration),
            Self::YoungsModulus(youngs_modulus) => Body { youngs_modulus, ..body },
            Self::PoissonRatio(ratio) => body.poisson_ratio(ratio),
            Self::Cohesion(cohesion) => body.cohesion(cohesion),
            Self::Hold(hold) => Body { hold, ..body },
            Self::MaterialName(name) => Body { material: MaterialName::new(name).ok(), ..body },
        }
    }
}
