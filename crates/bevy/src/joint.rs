//! The components that describe a joint, and say how it fares.

use bevy_ecs::prelude::*;
use shingle::{BodyId, JointEdit, JointId, JointKind, Orientation, Vector, World};

use crate::LinkEnd;
use crate::space::UPRIGHT;
use crate::tether::{Connector, LinkResults, Outcome, Status, Tether, untether};

/// A joint of any [`JointKind`] between two entities, or one and a fixed point. It goes on an entity of its own, and
/// holds whenever its ends have bodies. Its fields mean what the methods of [`shingle::Joint`] do.
///
/// Its limits, motor and spring change in place. Any other change replaces the joint, and writing it at all mends a
/// broken one.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(on_remove = untether::<Joint>)]
#[require(JointState, Tether<Joint>)]
#[non_exhaustive]
#[must_use]
pub struct Joint {
    /// What it lets `a` do.
    pub kind: JointKind,
    /// The entity that turns or slides.
    #[entities]
    pub a: Entity,
    /// What that is joined to.
    #[entities]
    pub b: LinkEnd,
    /// The pivot in `a`'s own frame.
    pub at_a: Vector,
    /// The pivot in `b`'s own frame, or its offset from a fixed point.
    pub at_b: Vector,
    /// `a`'s angle less `b`'s, where the joint has not turned.
    #[cfg(dim2)]
    pub angle: f32,
    /// `a`'s orientation from within `b`'s frame, where the joint has not turned.
    #[cfg(dim3)]
    pub orientation: Orientation,
    /// The direction that it slides along, or in 3D that a hinge turns about, in `b`'s frame.
    pub axis: Vector,
    /// The least and the greatest position.
    pub limits: Option<[f32; 2]>,
    /// The motor's speed.
    pub motor_speed: f32,
    /// The motor's greatest torque or force. At 0 there is no motor.
    pub motor_max: f32,
    /// The spring's frequency. At 0 there is no spring.
    pub frequency: f32,
    /// The spring's damping ratio.
    pub damping_ratio: f32,
    /// The position at which the spring rests.
    pub target: f32,
    /// The force above which it breaks.
    pub break_force: Option<f32>,
    /// The torque above which it breaks.
    pub break_torque: Option<f32>,
    /// Whether the two bodies collide with each other.
    pub collide: bool,
}

impl Joint {
    /// A joint of this kind, at the centres of both ends.
    pub fn new(kind: JointKind, a: Entity, b: impl Into<LinkEnd>) -> Self {
        Self {
            kind,
            a,
            b: b.into(),
            at_a: Vector::ZERO,
            at_b: Vector::ZERO,
            #[cfg(dim2)]
            angle: UPRIGHT,
            #[cfg(dim3)]
            orientation: UPRIGHT,
            axis: Vector::X,
            limits: None,
            motor_speed: 0.0,
            motor_max: 0.0,
            frequency: 0.0,
            damping_ratio: 0.0,
            target: 0.0,
            break_force: None,
            break_torque: None,
            collide: false,
        }
    }

    /// Lets `a` turn about the pivot.
    #[cfg(dim2)]
    pub fn hinge(a: Entity, b: impl Into<LinkEnd>) -> Self {
        Self::new(JointKind::Hinge, a, b)
    }

    /// Lets `a` turn about the axis through the pivot.
    #[cfg(dim3)]
    pub fn hinge(a: Entity, b: impl Into<LinkEnd>, axis: Vector) -> Self {
        Self { axis, ..Self::new(JointKind::Hinge, a, b) }
    }

    /// Lets `a` turn about the pivot in any way.
    #[cfg(dim3)]
    pub fn ball(a: Entity, b: impl Into<LinkEnd>) -> Self {
        Self::new(JointKind::Ball, a, b)
    }

    /// Lets `a` move along the axis.
    pub fn slider(a: Entity, b: impl Into<LinkEnd>, axis: Vector) -> Self {
        Self { axis, ..Self::new(JointKind::Slider, a, b) }
    }

    /// Holds `a` fast.
    pub fn weld(a: Entity, b: impl Into<LinkEnd>) -> Self {
        Self::new(JointKind::Weld, a, b)
    }

    /// Lets the wheel `a` turn, and move along the axis.
    #[cfg(dim2)]
    pub fn wheel(a: Entity, b: impl Into<LinkEnd>, axis: Vector) -> Self {
        Self { axis, ..Self::new(JointKind::Wheel, a, b) }
    }

    /// Puts the pivot at these points of the bodies' own frames.
    pub const fn at(self, at_a: Vector, at_b: Vector) -> Self {
        Self { at_a, at_b, ..self }
    }

    /// Sets `a`'s angle less `b`'s, where the joint has not turned.
    #[cfg(dim2)]
    pub const fn angle(self, angle: f32) -> Self {
        Self { angle, ..self }
    }

    /// Sets `a`'s orientation from within `b`'s frame, where the joint has not turned.
    #[cfg(dim3)]
    pub const fn orientation(self, orientation: Orientation) -> Self {
        Self { orientation, ..self }
    }

    /// Bounds the position.
    pub const fn limits(self, low: f32, high: f32) -> Self {
        Self { limits: Some([low, high]), ..self }
    }

    /// Drives the joint toward a speed, with at most this torque or force.
    pub const fn motor(self, speed: f32, max: f32) -> Self {
        Self { motor_speed: speed, motor_max: max, ..self }
    }

    /// Draws the position toward its target.
    pub const fn spring(self, frequency: f32, damping_ratio: f32) -> Self {
        Self { frequency, damping_ratio, ..self }
    }

    /// Sets the position at which the spring rests.
    pub const fn target(self, target: f32) -> Self {
        Self { target, ..self }
    }

    /// Breaks the joint when it would bear a greater force than this.
    pub const fn break_force(self, force: f32) -> Self {
        Self { break_force: Some(force), ..self }
    }

    /// Breaks the joint when it would bear a greater torque than this.
    pub const fn break_torque(self, torque: f32) -> Self {
        Self { break_torque: Some(torque), ..self }
    }

    /// Lets the two bodies collide with each other.
    pub const fn collide(self) -> Self {
        Self { collide: true, ..self }
    }

    fn rest_orientation(&self) -> Orientation {
        #[cfg(dim2)]
        return self.angle;
        #[cfg(dim3)]
        self.orientation
    }

    /// Without what can be changed in place.
    fn bare(self) -> Self {
        Self { limits: None, ..self.motor(0.0, 0.0).spring(0.0, 0.0).target(0.0) }
    }
}

impl Connector for Joint {
    type Id = JointId;
    type Described = shingle::Joint;
    /// Position, force and torque.
    type Reading = [f32; 3];
    type State = JointState;

    fn describe(&self, body_of: impl Fn(Entity) -> Option<BodyId>) -> Option<shingle::Joint> {
        let (b, at_b) = match self.b {
            LinkEnd::Entity(entity) => (Some(body_of(entity)?), self.at_b),
            LinkEnd::Point(point) => (None, point + self.at_b),
        };
        let joint = shingle::Joint::new(self.kind, body_of(self.a)?, b)
            .local(self.at_a, at_b, self.rest_orientation())
            .axis(self.axis);
        let joint = joint.motor(self.motor_speed, self.motor_max).spring(self.frequency, self.damping_ratio);
        let joint = self.limits.map_or(joint, |[low, high]| joint.limits(low, high)).target(self.target);
        let joint = self.break_force.map_or(joint, |force| joint.break_force(force));
        let joint = self.break_torque.map_or(joint, |torque| joint.break_torque(torque));
        Some(if self.collide { joint.collide() } else { joint })
    }

    fn validate(joint: &shingle::Joint) -> shingle::Result<()> {
        joint.validate()
    }

    fn add(world: &mut World, joint: shingle::Joint) -> shingle::Result<(JointId, usize)> {
        world.add_joint(joint).map(|id| (id, id.slot()))
    }

    fn is_in(world: &World, id: JointId) -> bool {
        world.joint(id).is_ok()
    }

    fn remove(world: &mut World, id: JointId) -> shingle::Result<()> {
        world.remove_joint(id)
    }

    fn outcome(results: &LinkResults) -> &Outcome<Self> {
        &results.joints
    }

    fn status(state: &JointState) -> Status<[f32; 3]> {
        let JointState { position, force, torque, attached, broken } = *state;
        Status { reading: [position, force, torque], attached, broken }
    }

    fn state(Status { reading: [position, force, torque], attached, broken }: Status<[f32; 3]>) -> JointState {
        JointState { position, force, torque, attached, broken }
    }

    fn edit(&self, before: &Self, world: &mut World, id: JointId) -> bool {
        let edits = [
            JointEdit::Limits(self.limits),
            JointEdit::MotorSpeed(self.motor_speed),
            JointEdit::MotorMax(self.motor_max),
            JointEdit::Frequency(self.frequency),
            JointEdit::DampingRatio(self.damping_ratio),
            JointEdit::Target(self.target),
        ];
        self.bare() == before.bare() && world.edit_joints(&edits.map(|edit| (id, edit))).is_ok()
    }
}

/// How a [`Joint`] fares. The plugin updates it. Its numbers are 0 unless the joint is attached.
#[derive(Component, Debug, Default, PartialEq)]
pub struct JointState {
    position: f32,
    force: f32,
    torque: f32,
    attached: bool,
    broken: bool,
}

impl JointState {
    /// How far it has turned or slid: see [`JointKind`].
    pub fn position(&self) -> f32 {
        self.position
    }

    /// The magnitude of its mean force over the latest step.
    pub fn force(&self) -> f32 {
        self.force
    }

    /// The same of its torque.
    pub fn torque(&self) -> f32 {
        self.torque
    }

    /// Whether it holds: both ends have bodies, and it is neither broken nor disabled.
    pub fn is_attached(&self) -> bool {
        self.attached
    }

    /// Whether it has broken since its `Joint` was last written.
    pub fn is_broken(&self) -> bool {
        self.broken
    }
}
