//! The section of the solver's settings, and of what it keeps of a contact besides what the base has.

use serde::{Deserialize, Serialize};

use super::base::Base;
use super::sections::{Section, require};
use crate::Settings;
use crate::layout::CachedContact;
use crate::space::{AngVector, Each, OTHER_POINTS, TANGENTS};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Solver {
    pub passes: Option<u32>,
    pub islands: bool,
    /// The length of the last step, which turns its impulses into forces.
    pub stepped_dt: f32,
    /// One for each contact of the base, in its order.
    pub contacts: Vec<ContactLoads>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct ContactLoads {
    pub other_loads: [f32; OTHER_POINTS],
    pub rolling_load: AngVector,
    pub mean_load: f32,
    pub friction_impulse: [f32; TANGENTS],
    pub moment: AngVector,
}

impl ContactLoads {
    pub fn new(contact: &CachedContact) -> Self {
        // Every field is named, so that a new one cannot be left out of snapshots by mistake.
        let CachedContact {
            other_loads,
            rolling_load,
            mean_load,
            friction_impulse,
            moment,
            partner: _,
            normal_load: _,
            tangent_load: _,
            total_impulse: _,
            depth: _,
            normal: _,
            parts: _,
        } = *contact;
        Self { other_loads: other_loads.0, rolling_load, mean_load, friction_impulse: friction_impulse.0, moment }
    }

    pub fn over(&self, contact: CachedContact) -> CachedContact {
        let Self { other_loads, rolling_load, mean_load, friction_impulse, moment } = *self;
        let (other_loads, friction_impulse) = (Each(other_loads), Each(friction_impulse));
        CachedContact { other_loads, rolling_load, mean_load, friction_impulse, moment, ..contact }
    }
}

impl Section for Solver {
    const TAG: [u8; 4] = *b"SOLV";

    fn validate(&self, base: &Base) -> Result<(), String> {
        let settings = Settings { passes: self.passes, dt: self.stepped_dt, ..Settings::default() };
        settings.validate().map_err(|error| error.to_string())?;
        let is_finite = |&ContactLoads { other_loads, rolling_load, mean_load, friction_impulse, moment }: &_| {
            let mut numbers = other_loads.into_iter().chain(friction_impulse).chain([mean_load]);
            numbers.all(f32::is_finite) && rolling_load.is_finite() && moment.is_finite()
        };
        require(self.contacts.len() == base.contacts().count() && self.contacts.iter().all(is_finite), "contacts")
    }
}
