//! Links and joints share one table, and the backends' chains of ends.

use std::f32::consts::TAU;

use super::joint::{LocalFrames, Placement};
use super::{Anchor, Joint, JointKind, Link, LinkKind};
#[cfg(dim2)]
use crate::layout::JOINT_ROLLS;
#[cfg(dim3)]
use crate::layout::JOINT_SWIVELS;
use crate::layout::{
    self, GenericJoint, JOINT_ALIVE, JOINT_COLLIDES, JOINT_GENERIC, JOINT_PIVOTS, JOINT_ROPE, JOINT_SLIDES,
    JOINT_SPRING,
};
#[cfg(dim3)]
use crate::space::rotation_of;
use crate::space::{UPRIGHT, Vector, direction_of};
use crate::tuning::{HUGE, NO_LIMIT};
use crate::{Body, BodyId, Error, Kind, Result};

/// The farthest, in a dynamic body's greater half extents, that something may be fixed from its centre. Past that,
/// rounding of the force would outweigh its torque.
const LONGEST_ARM: f32 = 1000.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Connection {
    Link(Link),
    /// It has been placed in its bodies' frames.
    Joint(Joint),
}

/// A spring's ω² and 2ζω.
fn rates(frequency: f32, damping_ratio: f32) -> (f32, f32) {
    let rate = TAU * frequency;
    (rate * rate, 2.0 * damping_ratio * rate)
}

impl Connection {
    pub fn as_link(&self) -> Option<&Link> {
        if let Self::Link(link) = self { Some(link) } else { None }
    }

    pub fn as_joint(&self) -> Option<&Joint> {
        if let Self::Joint(joint) = self { Some(joint) } else { None }
    }

    fn frames(&self) -> LocalFrames {
        match *self {
            Self::Link(Link { at_a, at_b, .. }) => LocalFrames { at_a, at_b, orientation: UPRIGHT },
            Self::Joint(Joint { placement: Placement::Local(frames), .. }) => frames,
            Self::Joint(_) => LocalFrames::default(),
        }
    }

    /// The first body, and what is at the other end.
    pub fn ends(&self) -> (BodyId, Anchor) {
        match self {
            Self::Link(link) => (link.a, link.b),
            Self::Joint(joint) => (joint.a, joint.b.map_or(Anchor::Point(self.frames().at_b), Anchor::Body)),
        }
    }

    /// The one or two bodies, each with its side.
    pub fn bodies(&self) -> impl Iterator<Item = (u32, BodyId)> + use<> {
        let (a, b) = self.ends();
        (0..).zip([Some(a), if let Anchor::Body(b) = b { Some(b) } else { None }].into_iter().flatten())
    }

    /// Where it is fixed in each body's frame. At an anchor that is 0.
    pub fn arms(&self) -> [Vector; 2] {
        [self.frames().at_a, if matches!(self.ends().1, Anchor::Body(_)) { self.frames().at_b } else { Vector::ZERO }]
    }

    pub fn collides(&self) -> bool {
        matches!(self, Self::Link(Link { collides: true, .. }) | Self::Joint(Joint { collides: true, .. }))
    }

    /// Whether it has a motor that runs, and so keeps its bodies awake however slowly they move.
    pub fn is_driven(&self) -> bool {
        self.as_joint().is_some_and(|joint| joint.motor_speed != 0.0 && joint.motor_max > 0.0)
    }

    /// Whether it is more than a link between its bodies' origins.
    pub fn is_generic(&self) -> bool {
        matches!(self, Self::Joint(_)) || self.arms() != [Vector::ZERO; 2]
    }

    /// The field and the value by which it needs a body to turn, if it does.
    pub fn need_of_rotation(&self, is_dynamic: impl Fn(BodyId) -> bool) -> Option<(&'static str, String)> {
        match self {
            Self::Joint(Joint { kind: JointKind::Hinge, .. }) => Some(("kind", "hinge".to_owned())),
            #[cfg(dim2)]
            Self::Joint(Joint { kind: JointKind::Wheel, .. }) => Some(("kind", "wheel".to_owned())),
            #[cfg(dim3)]
            Self::Joint(Joint { kind: JointKind::Ball, .. }) => Some(("kind", "ball".to_owned())),
            Self::Joint(_) => None,
            Self::Link(_) => {
                let mut ends = self.bodies().zip(["at_a", "at_b"]).zip(self.arms());
                let ((_, field), arm) = ends.find(|&(((_, body), _), arm)| arm != Vector::ZERO && is_dynamic(body))?;
                Some((field, arm.to_string()))
            }
        }
    }

    pub fn validate(&self) -> Result<()> {
        match self {
            Self::Link(link) => link.validate(),
            Self::Joint(joint) => joint.validate(),
        }
    }

    /// Checks that it is fixed near enough to each dynamic body.
    pub fn check_arms<'a>(&self, body_of: impl Fn(BodyId) -> &'a Body) -> Result<()> {
        let bodies = self.bodies().map(|(side, body)| (side as usize, body_of(body)));
        for (side, body) in bodies.filter(|(_, body)| body.get_kind() == Kind::Dynamic) {
            let arm = self.arms()[side].distance(body.centre());
            let longest = LONGEST_ARM * body.shape.half_extent().max_element();
            if arm > longest {
                let field = if self.as_joint().is_some() { "at" } else { ["at_a", "at_b"][side] };
                let value = format!("{arm} from the centre of {}", ["a", "b"][side]);
                return Err(Error::invalid(
                    field,
                    value,
                    format!("within {longest}, or {LONGEST_ARM} of its half extents"),
                ));
            }
        }
        Ok(())
    }

    /// The backend's form of it, but for its chains and generation. `solved` has what steps have written.
    pub fn record(&self, solved: layout::Joint, is_generic: bool) -> layout::Joint {
        let (kind, length, (stiffness, damping), break_force) = match *self {
            Self::Link(Link { kind, length, break_force, .. }) => match kind {
                _ if is_generic => (JOINT_GENERIC, length, (0.0, 0.0), break_force),
                LinkKind::Rod => (0, length, (0.0, 0.0), break_force),
                LinkKind::Rope => (JOINT_ROPE, length, (0.0, 0.0), break_force),
                LinkKind::Spring { frequency, damping_ratio } => {
                    (JOINT_SPRING, length, rates(frequency, damping_ratio), break_force)
                }
            },
            Self::Joint(Joint { kind, break_force, .. }) => {
                let rows = match kind {
                    JointKind::Hinge | JointKind::Weld => JOINT_PIVOTS,
                    JointKind::Slider => JOINT_SLIDES,
                    #[cfg(dim2)]
                    JointKind::Wheel => JOINT_SLIDES | JOINT_ROLLS,
                    #[cfg(dim3)]
                    JointKind::Ball => JOINT_PIVOTS | JOINT_SWIVELS,
                };
                (JOINT_GENERIC | rows, 0.0, (0.0, 0.0), break_force)
            }
        };
        let anchor = if let Anchor::Point(point) = self.ends().1 { point } else { Vector::ZERO };
        let flags = JOINT_ALIVE | kind | (JOINT_COLLIDES * u32::from(self.collides()));
        layout::Joint { anchor, flags, length, stiffness, damping, strength: break_force.unwrap_or(HUGE), ..solved }
    }

    /// The rest of the backend's form of a generic one, whose bodies have these centres in their own frames.
    pub fn generic_record(&self, solved: GenericJoint, centres: [Vector; 2]) -> GenericJoint {
        let [at_a, at_b] = [0, 1].map(|side| self.arms()[side] - centres[side]);
        let free = GenericJoint {
            at_a,
            at_b,
            axis: Vector::X,
            low: -NO_LIMIT,
            high: NO_LIMIT,
            torque_strength: HUGE,
            ..solved
        };
        match *self {
            Self::Link(Link { kind: LinkKind::Rod, length, .. }) => GenericJoint { low: length, high: length, ..free },
            Self::Link(Link { kind: LinkKind::Rope, length, .. }) => GenericJoint { high: length, ..free },
            Self::Link(Link { kind: LinkKind::Spring { frequency, damping_ratio }, length, .. }) => {
                let (stiffness, damping) = rates(frequency, damping_ratio);
                GenericJoint { stiffness, damping, rest_position: length, ..free }
            }
            Self::Joint(joint) => {
                let travel = if joint.kind == JointKind::Weld { 0.0 } else { NO_LIMIT };
                let ([low, high], (stiffness, damping)) =
                    (joint.limits.unwrap_or([-travel, travel]), rates(joint.frequency, joint.damping_ratio));
                GenericJoint {
                    axis: direction_of(joint.axis),
                    #[cfg(dim2)]
                    rest_orientation: self.frames().orientation,
                    #[cfg(dim3)]
                    rest_orientation: rotation_of(self.frames().orientation),
                    low,
                    high,
                    stiffness,
                    damping,
                    rest_position: joint.target,
                    motor_speed: joint.motor_speed,
                    motor_max: joint.motor_max,
                    torque_strength: joint.break_torque.unwrap_or(HUGE),
                    ..free
                }
            }
        }
    }
}
