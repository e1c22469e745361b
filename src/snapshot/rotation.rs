//! The section of angles, spin and all that concerns turning.

use serde::{Deserialize, Serialize};

use super::base::{Base, live_slots};
use super::sections::{BySlot, Section, require};
use super::shapes::ShapeReader;
use crate::Body;
use crate::layout::Motion;
#[cfg(dim2)]
use crate::range;
use crate::space::{AngVector, Each, NO_SPIN, SPIN_FRICTIONS, UPRIGHT, Vector};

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
    pub given_omega: AngVector,
    /// A torque for the next step, and whether it has waited through a frame.
    pub torque: Option<(AngVector, bool)>,
    /// Steps have changed its angle since that was last set.
    pub drifted: bool,
    /// It is kinematic, with the omega that it had as a dynamic body.
    pub coasting: bool,
    /// Unless it is upright and does not turn.
    pub motion: Option<Numbers>,
}

/// What a description says of turning, but for the angle and the omega.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct AngularProperties {
    inertia: Option<f32>,
    rotation_locked: bool,
    angular_damping: f32,
    rolling_friction: [f32; SPIN_FRICTIONS],
}

impl AngularProperties {
    pub fn new(&Body { inertia, rotation_locked, angular_damping, rolling_friction, .. }: &Body) -> Self {
        Self { inertia, rotation_locked, angular_damping, rolling_friction: rolling_friction.0 }
    }

    pub fn over(&self, body: Body) -> Body {
        let Self { inertia, rotation_locked, angular_damping, rolling_friction } = *self;
        Body { inertia, rotation_locked, angular_damping, rolling_friction: Each(rolling_friction), ..body }
    }
}

/// Cosine, sine, angle, previous angle, remainder and omega.
#[cfg(dim2)]
type Numbers = [f32; 6];
/// The rotation, the last step's turn, and omega.
#[cfg(dim3)]
type Numbers = [f32; 11];

#[cfg(dim2)]
fn numbers_of(&Motion { rotation, angle, previous_angle, angle_remainder, omega, .. }: &Motion) -> Numbers {
    [rotation.x, rotation.y, angle, previous_angle, angle_remainder, omega]
}

#[cfg(dim2)]
fn with_numbers(motion: Motion, [cosine, sine, angle, previous_angle, angle_remainder, omega]: Numbers) -> Motion {
    Motion { rotation: glam::vec2(cosine, sine), angle, previous_angle, angle_remainder, omega, ..motion }
}

#[cfg(dim3)]
fn numbers_of(&Motion { rotation, turn_x, turn_y, turn_z, turn_w, omega, .. }: &Motion) -> Numbers {
    [rotation.x, rotation.y, rotation.z, rotation.w, turn_x, turn_y, turn_z, turn_w, omega.x, omega.y, omega.z]
}

#[cfg(dim3)]
fn with_numbers(motion: Motion, [x, y, z, w, turn_x, turn_y, turn_z, turn_w, omega @ ..]: Numbers) -> Motion {
    Motion { rotation: glam::quat(x, y, z, w), turn_x, turn_y, turn_z, turn_w, omega: omega.into(), ..motion }
}

static STILL: std::sync::LazyLock<Numbers> =
    std::sync::LazyLock::new(|| numbers_of(&Motion::at(Vector::ZERO, UPRIGHT)));

impl BodyRotation {
    pub fn set_motion(&mut self, motion: &Motion) {
        // By their bits, so that a zero keeps its sign.
        self.motion = Some(numbers_of(motion)).filter(|numbers| numbers.map(f32::to_bits) != STILL.map(f32::to_bits));
    }

    pub fn over_motion(&self, motion: Motion) -> Motion {
        with_numbers(motion, self.motion.unwrap_or(*STILL))
    }

    pub fn over(&self, body: Body) -> Body {
        let orientation = self.over_motion(Motion::default()).orientation();
        Body { orientation, omega: self.given_omega, ..self.properties.over(body) }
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
            let is_bounded = rotation.motion.iter().flatten().all(|number| number.is_finite());
            #[cfg(dim2)]
            let is_bounded = is_bounded && motion.angle_remainder.abs() <= range::LARGEST;
            let spins = body.can_spin(&settings) || motion.omega == NO_SPIN;
            let is_unit = (motion.rotation.length() - 1.0).abs() < UNIT_TOLERANCE;
            require(
                rotation.torque.is_none_or(|(torque, _)| torque.is_finite()) && spins && is_unit && is_bounded,
                "angles",
            )?;
        }
        Ok(())
    }
}
