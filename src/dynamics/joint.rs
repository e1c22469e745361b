//! Joints as the user describes them.

use crate::geometry::shortest;
use crate::space::{
    Orientation, UPRIGHT, Vector, direction_of, into_frame, per_axis, relative_to, rotation_of, vector_setters,
};
use crate::{BodyId, Error, Result, range};

/// What a joint lets its first body do, relative to the second. That is measured by the joint's *position*.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum JointKind {
    /// Turn about the pivot, and in 3D about the axis. The position is the angle turned, anticlockwise and not wrapped.
    Hinge,
    /// Move along the axis, without turning. The position is the distance moved.
    Slider,
    /// Nothing.
    Weld,
    /// Move along the axis, and turn. The position, limits and spring are along the axis, and the motor turns it.
    #[cfg(dim2)]
    Wheel,
    /// Turn about the pivot in any way. It has no position.
    #[cfg(dim3)]
    Ball,
}

/// Where a joint is fixed to its bodies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Placement {
    /// At a point of the world, or else the first body's centre, as the bodies are when it is added.
    Present(Option<Vector>),
    Local(LocalFrames),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct LocalFrames {
    pub at_a: Vector,
    pub at_b: Vector,
    pub orientation: Orientation,
}

/// The description of a joint between the body `a` and the body `b`, or the world if that is `None`.
///
/// By default it is at `a`'s centre, with its position 0 as the bodies are when it is added. It has no limits, motor or
/// spring, never breaks, and its two bodies do not collide with each other.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Joint {
    pub(crate) kind: JointKind,
    pub(crate) a: BodyId,
    pub(crate) b: Option<BodyId>,
    pub(crate) placement: Placement,
    pub(crate) axis: Vector,
    pub(crate) limits: Option<[f32; 2]>,
    pub(crate) motor_speed: f32,
    pub(crate) motor_max: f32,
    pub(crate) frequency: f32,
    pub(crate) damping_ratio: f32,
    pub(crate) target: f32,
    pub(crate) break_force: Option<f32>,
    pub(crate) break_torque: Option<f32>,
    pub(crate) collides: bool,
}

impl Joint {
    /// A joint of this kind. Its [`axis`](Self::axis) is along x until it is set.
    pub fn new(kind: JointKind, a: BodyId, b: impl Into<Option<BodyId>>) -> Self {
        Self {
            kind,
            a,
            b: b.into(),
            placement: Placement::Present(None),
            axis: Vector::X,
            limits: None,
            motor_speed: 0.0,
            motor_max: 0.0,
            frequency: 0.0,
            damping_ratio: 0.0,
            target: 0.0,
            break_force: None,
            break_torque: None,
            collides: false,
        }
    }

    /// A [`Hinge`](JointKind::Hinge).
    #[cfg(dim2)]
    pub fn hinge(a: BodyId, b: impl Into<Option<BodyId>>) -> Self {
        Self::new(JointKind::Hinge, a, b)
    }

    /// A [`Hinge`](JointKind::Hinge) about this direction.
    #[cfg(dim3)]
    pub fn hinge(a: BodyId, b: impl Into<Option<BodyId>>, axis: Vector) -> Self {
        Self::new(JointKind::Hinge, a, b).axis(axis)
    }

    /// A [`Ball`](JointKind::Ball).
    #[cfg(dim3)]
    pub fn ball(a: BodyId, b: impl Into<Option<BodyId>>) -> Self {
        Self::new(JointKind::Ball, a, b)
    }

    /// A [`Slider`](JointKind::Slider) along this direction.
    pub fn slider(a: BodyId, b: impl Into<Option<BodyId>>, axis: Vector) -> Self {
        Self::new(JointKind::Slider, a, b).axis(axis)
    }

    /// A [`Weld`](JointKind::Weld).
    pub fn weld(a: BodyId, b: impl Into<Option<BodyId>>) -> Self {
        Self::new(JointKind::Weld, a, b)
    }

    /// The [`Wheel`](JointKind::Wheel) `a` on the chassis `b`, whose suspension moves along this direction.
    #[cfg(dim2)]
    pub fn wheel(a: BodyId, b: impl Into<Option<BodyId>>, axis: Vector) -> Self {
        Self::new(JointKind::Wheel, a, b).axis(axis)
    }

    vector_setters! {
        /// Puts the pivot at this point of the world.
        at(x, y, z) => |joint, pivot| Self { placement: Placement::Present(Some(pivot)), ..joint };
    }

    /// Places the joint in the bodies' own frames, wherever those are: the pivot in each, and `a`'s orientation from
    /// within `b`'s where it has not turned, which in 2D is the difference of their angles. The axis is then in `b`'s frame.
    pub fn local(self, at_a: Vector, at_b: Vector, orientation: Orientation) -> Self {
        Self { placement: Placement::Local(LocalFrames { at_a, at_b, orientation }), ..self }
    }

    /// Sets the direction that it slides along, or in 3D that a hinge turns about. It may have any length.
    pub fn axis(self, axis: Vector) -> Self {
        Self { axis, ..self }
    }

    /// Bounds the position.
    pub fn limits(self, low: f32, high: f32) -> Self {
        Self { limits: Some([low, high]), ..self }
    }

    /// Drives the joint toward a speed, with at most this torque, or force for a slider. At speed 0 it is a brake.
    pub fn motor(self, speed: f32, max: f32) -> Self {
        Self { motor_speed: speed, motor_max: max, ..self }
    }

    /// Draws the position toward its [`target`](Self::target), with the frequency in hertz and the damping ratio that
    /// the two bodies would have on this joint alone.
    pub fn spring(self, frequency: f32, damping_ratio: f32) -> Self {
        Self { frequency, damping_ratio, ..self }
    }

    /// Sets the position at which the spring rests.
    pub fn target(self, target: f32) -> Self {
        Self { target, ..self }
    }

    /// Breaks the joint when it would bear a greater force than this.
    pub fn break_force(self, force: f32) -> Self {
        Self { break_force: Some(force), ..self }
    }

    /// Breaks the joint when it would bear a greater torque than this.
    pub fn break_torque(self, torque: f32) -> Self {
        Self { break_torque: Some(torque), ..self }
    }

    /// Lets the two bodies collide with each other.
    pub fn collide(self) -> Self {
        Self { collides: true, ..self }
    }

    /// The kind.
    pub fn get_kind(&self) -> JointKind {
        self.kind
    }

    /// The first body.
    pub fn get_a(&self) -> BodyId {
        self.a
    }

    /// The second body, or `None` for the world.
    pub fn get_b(&self) -> Option<BodyId> {
        self.b
    }

    /// The arguments of [`local`](Self::local). A joint that is in a world always has them.
    pub fn get_local(&self) -> Option<(Vector, Vector, Orientation)> {
        if let Placement::Local(LocalFrames { at_a, at_b, orientation }) = self.placement {
            Some((at_a, at_b, orientation))
        } else {
            None
        }
    }

    /// The axis.
    pub fn get_axis(&self) -> Vector {
        self.axis
    }

    /// The least and the greatest position, if it has limits.
    pub fn get_limits(&self) -> Option<[f32; 2]> {
        self.limits
    }

    /// The motor's speed and its greatest torque or force, which is 0 if there is no motor.
    pub fn get_motor(&self) -> (f32, f32) {
        (self.motor_speed, self.motor_max)
    }

    /// The spring's frequency, which is 0 if there is no spring, and its damping ratio.
    pub fn get_spring(&self) -> (f32, f32) {
        (self.frequency, self.damping_ratio)
    }

    /// The position at which the spring rests.
    pub fn get_target(&self) -> f32 {
        self.target
    }

    /// The force that breaks it, if any does.
    pub fn get_break_force(&self) -> Option<f32> {
        self.break_force
    }

    /// The torque that breaks it, if any does.
    pub fn get_break_torque(&self) -> Option<f32> {
        self.break_torque
    }

    /// Whether the two bodies collide with each other.
    pub fn is_colliding(&self) -> bool {
        self.collides
    }

    /// The joint in its bodies' own frames, given each one's position and orientation.
    pub(crate) fn placed(self, period: Vector, pose_of: impl Fn(BodyId) -> (Vector, Orientation)) -> Self {
        let Placement::Present(pivot) = self.placement else { return self };
        let (a, b) = (pose_of(self.a), self.b.map(pose_of));
        let (pivot, frame_b) = (pivot.unwrap_or(a.0), b.map_or(UPRIGHT, |b| b.1));
        let local = |(origin, frame)| into_frame(rotation_of(frame), shortest(pivot - origin, period));
        let frames =
            LocalFrames { at_a: local(a), at_b: b.map_or(pivot, local), orientation: relative_to(frame_b, a.1) };
        let axis = into_frame(rotation_of(frame_b), direction_of(self.axis));
        Self { placement: Placement::Local(frames), axis, ..self }
    }

    /// Checks every value. Adding the joint to a world also checks that it suits its bodies and the settings.
    pub fn validate(&self) -> Result<()> {
        if self.b == Some(self.a) {
            return Err(Error::invalid("b", "the same body as a", "another"));
        }
        match self.placement {
            Placement::Present(at) => range::vector(per_axis!("at's "), at.unwrap_or_default())?,
            Placement::Local(LocalFrames { at_a, at_b, orientation }) => {
                range::vector(per_axis!("at_a's "), at_a)?;
                range::vector(per_axis!("at_b's "), at_b)?;
                #[cfg(dim2)]
                range::between("angle", orientation, -2.0 * range::LARGEST, 2.0 * range::LARGEST)?;
                #[cfg(dim3)]
                range::orientation("orientation", orientation)?;
            }
        }
        range::vector(per_axis!("axis's "), self.axis)?;
        if self.axis == Vector::ZERO {
            return Err(Error::invalid("axis", self.axis, format!("a direction, such as {}", Vector::Y)));
        }
        self.validate_drive()?;
        self.break_force.map_or(Ok(()), |force| range::strength("break_force", force))?;
        self.break_torque.map_or(Ok(()), |torque| range::strength("break_torque", torque))
    }

    fn validate_drive(&self) -> Result<()> {
        if let Some([low, high]) = self.limits {
            range::signed("limits' low", low).and(range::signed("limits' high", high))?;
            if low > high {
                return Err(Error::invalid("limits", glam::vec2(low, high), "the lower one first"));
            }
        }
        range::signed("motor_speed", self.motor_speed)?;
        range::between("motor_max", self.motor_max, 0.0, range::LARGEST_MASS)?;
        range::between("frequency", self.frequency, 0.0, 1e6)?;
        range::between("damping_ratio", self.damping_ratio, 0.0, 1e3)?;
        range::signed("target", self.target)?;
        let moving = [
            ("limits", self.limits.is_some()),
            ("motor_max", self.motor_max > 0.0),
            ("frequency", self.frequency > 0.0),
        ];
        let why = match self.kind {
            JointKind::Weld => "left out for a weld, which does not move; use a hinge",
            #[cfg(dim3)]
            JointKind::Ball => "left out for a ball joint, which has no position; use a hinge",
            _ => return Ok(()),
        };
        moving
            .into_iter()
            .find(|&(_, is_given)| is_given)
            .map_or(Ok(()), |(field, _)| Err(Error::invalid(field, "given", why)))
    }
}

/// A change to a joint. Each means what the method of [`Joint`] does.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum JointEdit {
    /// Sets the motor's speed.
    MotorSpeed(f32),
    /// Sets the motor's greatest torque or force. At 0 the joint runs free.
    MotorMax(f32),
    /// Sets or lifts the least and the greatest position.
    Limits(Option<[f32; 2]>),
    /// Sets the spring's frequency. At 0 there is no spring.
    Frequency(f32),
    /// Sets the spring's damping ratio.
    DampingRatio(f32),
    /// Sets the position at which the spring rests.
    Target(f32),
}

impl JointEdit {
    pub(crate) fn set_in(self, joint: Joint) -> Joint {
        match self {
            Self::MotorSpeed(motor_speed) => Joint { motor_speed, ..joint },
            Self::MotorMax(motor_max) => Joint { motor_max, ..joint },
            Self::Limits(limits) => Joint { limits, ..joint },
            Self::Frequency(frequency) => Joint { frequency, ..joint },
            Self::DampingRatio(damping_ratio) => Joint { damping_ratio, ..joint },
            Self::Target(target) => Joint { target, ..joint },
        }
    }
}

/// What the last step did to a joint. Before its first, every number is 0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointState {
    /// How far it has turned or slid: see [`JointKind`].
    pub position: f32,
    /// The magnitude of its mean force over the step, with the motor's, the limits' and the spring's shares.
    pub force: f32,
    /// The same of its torque, about the pivot.
    pub torque: f32,
    /// A broken joint does nothing, and keeps its handle until it is removed.
    pub broken: bool,
}
