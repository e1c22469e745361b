//! The figures that end a run, as JSON or for reading.

use std::fmt;
use std::time::Duration;

use serde::Serialize;

use super::super::twice_spin_energy;
use super::library::{Backend, Body, Kind, World};
use super::outputs::Ending;

#[derive(Serialize)]
pub struct Summary {
    backend: &'static str,
    adapter: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    worlds: Option<usize>,
    bodies: usize,
    steps: u64,
    substeps: u32,
    ms_per_step: f64,
    contacts: usize,
    kinetic_energy: f64,
    rms_speed: f64,
    overlap_mean: f64,
    overlap_max: f64,
    bytes_per_body: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    dispatches_per_step: Option<u32>,
}

impl Summary {
    /// `worlds` is their number in a sweep, whose figures are of them all together.
    pub fn new(worlds: Option<usize>, world: &World, ending: &Ending, steps: u64, elapsed: Duration) -> Self {
        let (mut dynamic, mut overlaps) = (Vec::new(), Vec::new());
        for (bodies, contacts) in ending.bodies.iter().zip(&ending.contacts) {
            let first = dynamic.len();
            dynamic.extend(bodies.iter().filter(|(_, body)| body.get_kind() == Kind::Dynamic));
            let is_dynamic = |id| dynamic[first..].binary_search_by_key(&id, |(id, _)| *id).is_ok();
            let overlapping = contacts.iter().filter(|row| row.depth > 0.0 && is_dynamic(row.a) && is_dynamic(row.b));
            overlaps.extend(overlapping.map(|row| f64::from(row.depth)));
        }
        let bodies = ending.bodies.iter().map(Vec::len).sum();

        let speed_squared =
            |body: &Body| body.get_velocity().to_array().map(|speed| f64::from(speed).powi(2)).iter().sum::<f64>();
        let energy = |body: &Body| 0.5 * (f64::from(body.get_mass()) * speed_squared(body) + twice_spin_energy(body));
        let usage = world.usage();
        Self {
            backend: if world.backend() == Backend::Gpu { "gpu" } else { "cpu" },
            adapter: world.adapter().map(|adapter| adapter.name().to_owned()),
            worlds,
            bodies,
            steps,
            substeps: world.substeps(),
            ms_per_step: per(1e3 * elapsed.as_secs_f64(), steps as usize),
            contacts: ending.contacts.iter().map(Vec::len).sum(),
            kinetic_energy: dynamic.iter().fold(0.0, |sum, (_, body)| sum + energy(body)),
            rms_speed: per(dynamic.iter().map(|(_, body)| speed_squared(body)).sum(), dynamic.len()).sqrt(),
            overlap_mean: per(overlaps.iter().sum(), overlaps.len()),
            overlap_max: overlaps.iter().copied().fold(0.0, f64::max),
            bytes_per_body: per(usage.bytes as f64, bodies),
            dispatches_per_step: usage.dispatches_per_step,
        }
    }
}

/// A mean that is 0, and not NaN, over nothing.
fn per(total: f64, count: usize) -> f64 {
    if count == 0 { 0.0 } else { total / count as f64 }
}

impl fmt::Display for Summary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let device = self.adapter.as_deref().unwrap_or("the CPU");
        let worlds =
            self.worlds.filter(|&worlds| worlds > 1).map(|worlds| format!(" in {worlds} worlds")).unwrap_or_default();
        writeln!(formatter, "{} bodies{worlds}, {} steps on {device}", self.bodies, self.steps)?;
        write!(formatter, "time            {:.3} ms a step", self.ms_per_step)?;
        if let Some(dispatches) = self.dispatches_per_step {
            write!(formatter, ", in {dispatches} dispatches")?;
        }
        writeln!(formatter, "\nsubsteps        {}", self.substeps)?;
        writeln!(formatter, "memory          {:.0} bytes a body", self.bytes_per_body)?;
        writeln!(formatter, "contacts        {}", self.contacts)?;
        // Exponents, because the units are the user's: grains of a millimetre would show as zeros.
        writeln!(formatter, "overlap         {:.2e} mean, {:.2e} at most", self.overlap_mean, self.overlap_max)?;
        writeln!(formatter, "kinetic energy  {:.4e}", self.kinetic_energy)?;
        write!(formatter, "rms speed       {:.4e}", self.rms_speed)
    }
}
