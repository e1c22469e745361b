//! The section of bodies that steer.

use serde::{Deserialize, Serialize};

use super::base::Base;
use super::sections::{BySlot, Section, require};
use crate::space::Vector;
use crate::{Body, Shape};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Steerings(pub BySlot<BodySteering>);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct BodySteering {
    target_velocity: Vector,
    max_acceleration: f32,
}

impl BodySteering {
    pub fn new(body: &Body) -> Self {
        Self { target_velocity: body.target_velocity, max_acceleration: body.max_acceleration }
    }

    pub fn over(&self, body: Body) -> Body {
        Body { target_velocity: self.target_velocity, max_acceleration: self.max_acceleration, ..body }
    }
}

impl Section for Steerings {
    const TAG: [u8; 4] = *b"STER";

    fn validate(&self, base: &Base) -> Result<(), String> {
        require(base.has_slots(&self.0), "bodies")?;
        self.0
            .iter()
            .try_for_each(|(_, steering)| steering.over(Body::new(Shape::ball(1.0))).validate())
            .map_err(|error| error.to_string())
    }
}
