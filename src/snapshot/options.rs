//! The section of bodies that are one-way, conveyors, in a group or kept awake.

use serde::{Deserialize, Serialize};

use super::base::Base;
use super::sections::{BySlot, Section, require};
use crate::space::Vector;
use crate::{Body, Shape};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Options(pub BySlot<BodyOptions>);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct BodyOptions {
    one_way: Vector,
    surface_speed: f32,
    group: u32,
    stays_awake: bool,
}

impl BodyOptions {
    pub fn new(&Body { one_way, surface_speed, group, stays_awake, .. }: &Body) -> Self {
        Self { one_way, surface_speed, group, stays_awake }
    }

    pub fn over(&self, body: Body) -> Body {
        let Self { one_way, surface_speed, group, stays_awake } = *self;
        Body { one_way, surface_speed, group, stays_awake, ..body }
    }
}

impl Section for Options {
    const TAG: [u8; 4] = *b"OPTS";

    fn validate(&self, base: &Base) -> Result<(), String> {
        require(base.has_slots(&self.0), "bodies")?;
        let mut bodies = self.0.iter().map(|(_, options)| options.over(Body::new(Shape::ball(1.0))));
        bodies.try_for_each(|body| body.validate()).map_err(|error| error.to_string())
    }
}
