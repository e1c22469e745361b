//! The section of joints, and of links' ends that are off centre. It goes on from the section of links.

use serde::{Deserialize, Serialize};

use super::base::{Base, live_slots};
use super::links::{Links, StoredLink};
use super::sections::{BySlot, Section, require};
use crate::dynamics::Connection;
use crate::layout::{self, GenericJoint};
use crate::space::{JOINT_ROWS, Orientation, UPRIGHT, Vector};
use crate::tuning::HUGE;
use crate::{Anchor, Joint, JointKind, Link};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Joints(pub BySlot<StoredGeneric>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredGeneric {
    /// Where it is fixed in each body's frame.
    arms: [Vector; 2],
    joint: Option<StoredJoint>,
    /// Each row's force in the last substep, and its running mean.
    loads: [[f32; JOINT_ROWS]; 2],
    /// Its force, torque and position.
    state: [f32; 3],
    /// The direction of the first row across its axis.
    #[cfg(dim3)]
    across: Vector,
}

/// A kind is stored as its index here.
const KINDS: [JointKind; 4] = [
    JointKind::Hinge,
    JointKind::Slider,
    JointKind::Weld,
    #[cfg(dim2)]
    JointKind::Wheel,
    #[cfg(dim3)]
    JointKind::Ball,
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct StoredJoint {
    kind: u8,
    orientation: Orientation,
    axis: Vector,
    limits: Option<[f32; 2]>,
    /// Speed, and greatest torque or force.
    motor: (f32, f32),
    /// Frequency and damping ratio.
    spring: (f32, f32),
    target: f32,
    break_torque: Option<f32>,
}

impl StoredJoint {
    fn new(joint: &Joint) -> Self {
        Self {
            kind: KINDS.iter().take_while(|&&kind| kind != joint.kind).count() as u8,
            orientation: joint.get_local().map_or(UPRIGHT, |(.., orientation)| orientation),
            axis: joint.axis,
            limits: joint.limits,
            motor: joint.get_motor(),
            spring: joint.get_spring(),
            target: joint.target,
            break_torque: joint.break_torque,
        }
    }

    /// `link` has the ends, the strength and whether the bodies collide.
    fn open(&self, Link { a, b, at_a, at_b, break_force, collides, .. }: Link) -> Option<Joint> {
        let Self { kind, orientation, axis, limits, motor, spring, target, break_torque } = *self;
        let (b, at_b) = match b {
            Anchor::Body(b) => (Some(b), at_b),
            Anchor::Point(point) => (None, point),
        };
        let joint = Joint::new(*KINDS.get(usize::from(kind))?, a, b).local(at_a, at_b, orientation).axis(axis);
        let joint = joint.motor(motor.0, motor.1).spring(spring.0, spring.1);
        Some(Joint { limits, target, break_force, break_torque, collides, ..joint })
    }
}

impl StoredGeneric {
    pub fn new(connection: &Connection, solved: &GenericJoint) -> Self {
        Self {
            arms: connection.arms(),
            joint: connection.as_joint().map(StoredJoint::new),
            loads: [solved.loads, solved.mean_loads],
            state: [solved.force, solved.torque, solved.position],
            #[cfg(dim3)]
            across: solved.across,
        }
    }

    fn solved(&self) -> GenericJoint {
        let ([loads, mean_loads], [force, torque, position]) = (self.loads, self.state);
        GenericJoint {
            loads,
            mean_loads,
            force,
            torque,
            position,
            #[cfg(dim3)]
            across: self.across,
            ..GenericJoint::default()
        }
    }
}

/// `None` if the two sections disagree about it.
fn opened(link: &StoredLink, generic: Option<&StoredGeneric>) -> Option<Connection> {
    let [at_a, at_b] = generic.map(|generic| generic.arms).unwrap_or_default();
    let ends = Link { at_a, at_b, ..link.link() };
    match generic.and_then(|generic| generic.joint.as_ref()) {
        Some(joint) => joint.open(ends).filter(|_| link.is_joint()).map(Connection::Joint),
        None => (!link.is_joint()).then_some(Connection::Link(ends)),
    }
}

impl Joints {
    /// Every link and joint with its place, and with what steps have made of it.
    pub fn with<'a>(
        &'a self,
        links: &'a Links,
    ) -> impl Iterator<Item = (u32, Connection, (layout::Joint, Option<GenericJoint>))> + 'a {
        let mut generics = self.0.iter().peekable();
        live_slots(&links.generations).zip(&links.all).filter_map(move |(place, link)| {
            let generic = generics.next_if(|(found, _)| *found == place).map(|(_, generic)| generic);
            Some((place, opened(link, generic)?, (link.solved(), generic.map(StoredGeneric::solved))))
        })
    }

    pub(super) fn validate_with(&self, links: &Links) -> Result<(), String> {
        let (mut all, mut generic) = (0, 0);
        for (_, connection, solved) in self.with(links) {
            connection.validate().map_err(|error| error.to_string())?;
            (all, generic) = (all + 1, generic + usize::from(solved.1.is_some()));
        }
        require((all, generic) == (links.all.len(), self.0.len()), "joints")
    }
}

impl Section for Joints {
    const TAG: [u8; 4] = *b"JOIN";

    fn validate(&self, _: &Base) -> Result<(), String> {
        let mut numbers = self.0.iter().flat_map(|(_, generic)| generic.loads.iter().flatten().chain(&generic.state));
        #[cfg(dim3)]
        require(self.0.iter().all(|(_, generic)| generic.across.length() < 2.0), "joints")?;
        require(numbers.all(|number| number.abs() <= 2.0 * HUGE), "joints")
    }
}
