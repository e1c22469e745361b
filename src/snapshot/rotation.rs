//! The section of angles, spin and all that concerns turning.

use glam::vec2;
use serde::{Deserialize, Serialize};

use super::base::{Base, live_slots};
use super::sections::{BySlot, Section, require};
use super::shapes::ShapeReader;
use crate::layout::Motion;
use crate::{Body, range};

/// How far from 1 the length of a stored rotation may be.
const UNIT_TOLERANCE: f32 = 1e-3;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rotation {
    pub enabled: bool,
    pub bodies: BySlot<BodyRotation>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct BodyRotation {
    pub properties: AngularProperties,
    /// The omega that was last set.
    pub given_omega: f32,
    /// A torque for the next step, and whether it has waited through a frame.
    pub torque: Option<(f32, bool)>,
    /// Steps have changed its angle since that was last set.
    pub drifted: bool,
    /// It is kinematic, with the omega that it had as a dynamic body.
    pub coasting: bool,
    /// Cosine, sine, angle, previous angle, remainder and omega, unless it is upright and does not turn.
    pub motion: Option<[f32; 6]>,
}

/// What a description says of turning, but for the angle and the omega.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct AngularProperties {
    inertia: Option<f32>,
    rotation_locked: bool,
    angular_damping: f32,
    rolling_friction: f32,
}

impl AngularProperties {
    pub fn new(&Body { inertia, rotation_locked, angular_damping, rolling_friction, .. }: &Body) -> Self {
        Self { inertia, rotation_locked, angular_damping, rolling_friction }
    }

    pub fn over(&self, body: Body) -> Body {
        let Self { inertia, rotation_locked, angular_damping, rolling_friction } = *self;
        Body { inertia, rotation_locked, angular_damping, rolling_friction, ..body }
    }
}

const UPRIGHT: [f32; 6] = [1.0, 0.0, 0.0, 0.0, 0.0, 0.0];

impl BodyRotation {
    pub fn set_motion(&mut self, motion: &Motion) {
        let Motion { rotation, angle, previous_angle, angle_remainder, omega, .. } = *motion;
        let numbers = [rotation.x, rotation.y, angle, previous_angle, angle_remainder, omega];
        // By their bits, so that a zero keeps its sign.
        self.motion = (numbers.map(f32::to_bits) != UPRIGHT.map(f32::to_bits)).then_some(numbers);
    }

    pub fn over_motion(&self, motion: Motion) -> Motion {
        let [cosine, sine, angle, previous_angle, angle_remainder, omega] = self.motion.unwrap_or(UPRIGHT);
        Motion { rotation: vec2(cosine, sine), angle, previous_angle, angle_remainder, omega, ..motion }
    }

    pub fn over(&self, body: Body) -> Body {
        self.properties.over(body).angle(self.over_motion(Motion::default()).angle).omega(self.given_omega)
    }
}

impl Section for Rotation {
    const TAG: [u8; 4] = *b"TURN";

    fn validate(&self, base: &Base) -> Result<(), String> {
        require(base.has_slots(&self.bodies), "angles")
    }
}

impl Rotation {
    pub(super) fn validate_bodies(&self, base: &Base, shapes: &ShapeReader) -> Result<(), String> {
        let settings = base.settings.open().rotation(self.enabled);
        let mut living = live_slots(&base.generations).zip(&base.bodies);
        for (slot, rotation) in &self.bodies {
            let (_, stored) = living.find(|(found, _)| found == slot).ok_or("its angles are of other bodies")?;
            let (body, motion) = (rotation.over(stored.body(shapes)), rotation.over_motion(Motion::default()));
            body.validate_for(&settings).map_err(|error| error.to_string())?;
            let numbers = rotation.motion.iter().flatten().chain(rotation.torque.iter().map(|torque| &torque.0));
            let spins = body.can_spin(&settings) || motion.omega == 0.0;
            let is_unit = (motion.rotation.length() - 1.0).abs() < UNIT_TOLERANCE;
            let is_bounded = motion.angle_remainder.abs() <= range::LARGEST;
            require(numbers.into_iter().all(|number| number.is_finite()) && spins && is_unit && is_bounded, "angles")?;
        }
        Ok(())
    }
}
