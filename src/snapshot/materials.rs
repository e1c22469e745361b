//! The section of the contact law, of what bodies are made of, and of the pairs of materials.

use serde::{Deserialize, Serialize};

use super::base::{Base, live_slots};
use super::sections::{BySlot, Section, require};
use crate::material::{ContactValues, DEFAULT_POISSON_RATIO, MaterialName};
use crate::settings::Substeps;
use crate::space::{SPIN_FRICTIONS, Vector};
use crate::{Body, ContactLaw, MaterialPair, Result, Settings, Shape};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Materials {
    /// Under Hertz's law, the substeps if they were given. Those of the base then mean nothing.
    hertz: Option<Option<u32>>,
    pairs: Vec<StoredPair>,
    pub bodies: BySlot<StoredMaterial>,
}

/// Two names; friction, restitution, cohesion, Young's modulus and Poisson's ratio; and rolling and twisting friction.
type StoredPair = ([String; 2], [Option<f32>; 5], [Option<f32>; SPIN_FRICTIONS]);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredMaterial {
    youngs_modulus: Option<f32>,
    /// Unless it is the default.
    poisson_ratio: Option<f32>,
    cohesion: f32,
    name: Option<String>,
    hold: Vector,
}

impl StoredMaterial {
    pub fn new(&Body { youngs_modulus, poisson_ratio, cohesion, material, hold, .. }: &Body) -> Self {
        let poisson_ratio = Some(poisson_ratio).filter(|&ratio| ratio != DEFAULT_POISSON_RATIO);
        Self { youngs_modulus, poisson_ratio, cohesion, name: material.map(|name| name.text().to_owned()), hold }
    }

    pub fn over(&self, body: Body) -> Result<Body> {
        let Self { youngs_modulus, poisson_ratio, cohesion, ref name, hold } = *self;
        let material = name.as_deref().map(MaterialName::new).transpose()?;
        let poisson_ratio = poisson_ratio.unwrap_or(DEFAULT_POISSON_RATIO);
        Ok(Body { youngs_modulus, poisson_ratio, cohesion, material, hold, ..body })
    }
}

fn store_pair(pair: &MaterialPair) -> StoredPair {
    let ContactValues { friction, restitution, rolling_friction, cohesion, youngs_modulus, poisson_ratio } =
        pair.values;
    (
        pair.names().map(str::to_owned),
        [friction, restitution, cohesion, youngs_modulus, poisson_ratio],
        rolling_friction,
    )
}

fn open_pair(&([ref a, ref b], numbers, rolling_friction): &StoredPair) -> Result<MaterialPair> {
    let [friction, restitution, cohesion, youngs_modulus, poisson_ratio] = numbers;
    let values = ContactValues { friction, restitution, rolling_friction, cohesion, youngs_modulus, poisson_ratio };
    Ok(MaterialPair { names: [MaterialName::new(a.min(b))?, MaterialName::new(a.max(b))?], values })
}

impl Materials {
    pub fn new(settings: &Settings, bodies: BySlot<StoredMaterial>) -> Self {
        let hertz = settings.is_hertz().then_some(settings.substeps.0);
        Self { hertz, pairs: settings.pairs.iter().map(store_pair).collect(), bodies }
    }

    pub fn over(&self, settings: Settings) -> Settings {
        // Opening the file has checked each name.
        let settings = settings.pairs(self.pairs.iter().flat_map(open_pair));
        let Some(substeps) = self.hertz else { return settings };
        Settings { contact: ContactLaw::Hertz, substeps: Substeps(substeps), ..settings }
    }
}

impl Section for Materials {
    const TAG: [u8; 4] = *b"MATL";

    fn validate(&self, base: &Base) -> Result<(), String> {
        let mut living = live_slots(&base.generations);
        require(self.bodies.iter().all(|(slot, _)| living.any(|found| found == *slot)), "materials")?;
        let check = || {
            self.pairs.iter().try_for_each(|stored| open_pair(stored).map(drop))?;
            self.bodies.iter().try_for_each(|(_, stored)| stored.over(Body::new(Shape::ball(1.0)))?.validate())?;
            self.over(base.settings.open()).validate()
        };
        check().map_err(|error| error.to_string())
    }
}
