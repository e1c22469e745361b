//! A world's settings, under the names of a scene file's `[world]` table.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use super::library::scene::Simulation;
use super::library::{ContactLaw, DIMENSIONS, Material, Settings};
use super::materials::{self, NewMaterial, NewPair};
use crate::failure::Result;

/// The settings that the user gave.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Overrides {
    gravity: Option<[f32; DIMENSIONS]>,
    dt: Option<f32>,
    substeps: Option<u32>,
    restitution_threshold: Option<f32>,
    units_per_metre: Option<f32>,
    periodic: Option<[f32; DIMENSIONS]>,
    hit_speed: Option<f32>,
    sleep: Option<bool>,
    rotation: Option<bool>,
    passes: Option<u32>,
    islands: Option<bool>,
    /// One of the two names, in lower case.
    contact: Option<String>,
    materials: Option<Vec<NewMaterial>>,
    pairs: Option<Vec<NewPair>>,
}

impl Overrides {
    /// Changes the settings and the materials or, if one is refused, neither.
    pub fn apply(&self, simulation: &mut Simulation) -> Result<()> {
        let (settings, materials) = self.over(simulation.world().settings(), simulation.materials())?;
        simulation.set_settings(settings)?;
        simulation.set_materials(materials);
        Ok(())
    }

    pub fn over(&self, settings: &Settings, known: &[Material]) -> Result<(Settings, Vec<Material>)> {
        fn set<T>(settings: Settings, value: Option<T>, setter: fn(Settings, T) -> Settings) -> Settings {
            value.into_iter().fold(settings, setter)
        }
        let settings = set(settings.clone(), self.gravity.map(Into::into), Settings::gravity);
        let settings = set(settings, self.dt, Settings::dt);
        let settings = set(settings, self.substeps, Settings::substeps);
        let settings = set(settings, self.restitution_threshold, Settings::restitution_threshold);
        let settings = set(settings, self.units_per_metre, Settings::units_per_metre);
        let settings = set(settings, self.periodic.map(Into::into), Settings::periodic);
        let settings = set(settings, self.sleep, Settings::sleep);
        let settings = set(settings, self.rotation, Settings::rotation);
        let settings = set(settings, self.passes, Settings::passes);
        let settings = set(settings, self.islands, Settings::islands);
        let settings = set(settings, self.hit_speed, Settings::hit_speed);
        let law = |name: &str| if name == "hertz" { ContactLaw::Hertz } else { ContactLaw::Rigid };
        let settings = set(settings, self.contact.as_deref().map(law), Settings::contact);
        let all = materials::joined(known, self.materials.as_deref().unwrap_or_default())?;
        let pairs = self.pairs.as_ref().map(|pairs| pairs.iter().map(|pair| materials::pair(&all, pair)).collect());
        let pairs: Option<Vec<_>> = Option::<Result<_>>::transpose(pairs)?;
        Ok((set(settings, pairs, |settings, pairs| settings.pairs(pairs)), all))
    }
}

pub fn describe<'py>(py: Python<'py>, settings: &Settings, named: &[Material]) -> PyResult<Bound<'py, PyDict>> {
    let is_hertz = settings.get_contact() == ContactLaw::Hertz;
    let described = PyDict::new(py);
    described.set_item("gravity", PyTuple::new(py, settings.get_gravity().to_array())?)?;
    described.set_item("dt", settings.get_dt())?;
    // Automatic substeps have no number here, so that they stay automatic in a world that is given these settings.
    described.set_item("substeps", settings.get_given_substeps().or((!is_hertz).then(|| settings.get_substeps())))?;
    described.set_item("restitution_threshold", settings.get_restitution_threshold())?;
    described.set_item("units_per_metre", settings.get_units_per_metre())?;
    described.set_item("periodic", PyTuple::new(py, settings.get_periodic().to_array())?)?;
    described.set_item("hit_speed", settings.get_hit_speed())?;
    described.set_item("sleep", settings.get_sleep())?;
    described.set_item("rotation", settings.get_rotation())?;
    described.set_item("passes", settings.get_passes())?;
    described.set_item("islands", settings.get_islands())?;
    described.set_item("contact", if is_hertz { "hertz" } else { "rigid" })?;
    described.set_item("materials", materials::describe(py, named)?)?;
    described.set_item("pairs", materials::describe_pairs(py, settings.get_pairs())?)?;
    Ok(described)
}
