//! A world's settings, under the names of a scene file's `[world]` table.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use super::library::{DIMENSIONS, Settings};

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
}

impl Overrides {
    pub fn over(&self, settings: &Settings) -> Settings {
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
        set(settings, self.hit_speed, Settings::hit_speed)
    }
}

pub fn describe<'py>(py: Python<'py>, settings: &Settings) -> PyResult<Bound<'py, PyDict>> {
    let described = PyDict::new(py);
    described.set_item("gravity", PyTuple::new(py, settings.get_gravity().to_array())?)?;
    described.set_item("dt", settings.get_dt())?;
    described.set_item("substeps", settings.get_substeps())?;
    described.set_item("restitution_threshold", settings.get_restitution_threshold())?;
    described.set_item("units_per_metre", settings.get_units_per_metre())?;
    described.set_item("periodic", PyTuple::new(py, settings.get_periodic().to_array())?)?;
    described.set_item("hit_speed", settings.get_hit_speed())?;
    described.set_item("sleep", settings.get_sleep())?;
    described.set_item("rotation", settings.get_rotation())?;
    described.set_item("passes", settings.get_passes())?;
    described.set_item("islands", settings.get_islands())?;
    Ok(described)
}
