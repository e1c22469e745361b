//! `shingle bench`: how fast this machine steps the standard scenes, on both backends.

mod bandwidth;
mod plot;
mod table;

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;
use shingle::{Backend, World, interop};

use crate::output_file::OutputFile;
use crate::run::{builtin_names, dimensions_of_builtin};
use crate::{console, dim2, dim3, interrupt};

#[derive(clap::Args)]
pub struct Flags {
    /// Built-in scenes to time
    #[arg(long, value_delimiter = ',', default_value = "bed,gas,heap")]
    scenes: Vec<String>,
    /// Sizes to time. One that would take too long, or does not fit, is left out with a note
    #[arg(long, value_delimiter = ',', default_value = "1000,10000,100000,1000000,10000000")]
    bodies: Vec<usize>,
    /// Time the GPU alone
    #[arg(long)]
    pub gpu_only: bool,
    /// The GPU adapter, by its number in `shingle devices`
    #[arg(long, value_name = "N")]
    adapter: Option<usize>,
    /// Let the bodies turn, also in scenes that have rotation off
    #[arg(long)]
    pub rotation: bool,
    /// Let the bodies sleep. A pile needs a longer --warm-up to do so
    #[arg(long)]
    pub sleep: bool,
    /// Step this many copies of each scene as a batch. --bodies are those of one
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=shingle::MAX_WORLDS as i64))]
    pub worlds: u32,
    /// Steps before the timed ones [default: 480, or 60 with no gravity]
    #[arg(long, value_name = "STEPS")]
    pub warm_up: Option<u32>,
    /// Leave out a measurement that is expected to take longer than this
    #[arg(long, default_value_t = 45, value_parser = clap::value_parser!(u32).range(1..))]
    pub seconds: u32,
    /// Where to draw the plot
    #[arg(long, value_name = "F.svg", default_value = "shingle-bench.svg")]
    plot: PathBuf,
    /// Print one JSON object on stdout, and the table on stderr
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
pub struct Measurement {
    pub scene: String,
    pub bodies: usize,
    pub backend: &'static str,
    pub ms_per_step: f64,
    pub substeps: u32,
    /// A step at a time, with every state read back after each.
    pub ms_with_readback: f64,
    pub bytes_per_body: u64,
    pub dispatches_per_step: Option<u32>,
    /// Empty on a device without timestamp queries.
    pub stages: Vec<Stage>,
    /// The bytes that the solve cannot avoid reading and writing, over its time.
    pub solve_gb_per_second: Option<f64>,
}

#[derive(Serialize)]
pub struct Stage {
    pub name: &'static str,
    pub ms: f64,
}

#[derive(Serialize)]
struct Results {
    adapter: Option<String>,
    /// The adapter runs on the CPU, so its times say nothing about a GPU.
    software: bool,
    threads: usize,
    /// Rotation was turned on in every scene.
    rotation: bool,
    /// And so was sleep.
    sleep: bool,
    /// Copies of each scene, which share every step that is timed.
    worlds: u32,
    /// Bytes read and written by a plain copy on the adapter.
    copy_gb_per_second: Option<f64>,
    measurements: Vec<Measurement>,
    crossings: Vec<Crossing>,
}

/// The size above which the GPU is the faster, if the measured sizes show one.
#[derive(Serialize)]
struct Crossing {
    scene: String,
    bodies: Option<f64>,
}

impl Results {
    /// Bodies and milliseconds a step.
    fn curve(&self, scene: &str, backend: &str) -> Vec<(f64, f64)> {
        let chosen = self.measurements.iter().filter(|found| found.scene == scene && found.backend == backend);
        chosen.map(|found| (found.bodies as f64, found.ms_per_step)).collect()
    }

    fn gpu_label(&self) -> String {
        let name = self.adapter.as_deref().unwrap_or("none");
        if self.software { format!("{name}: software, not a GPU") } else { name.to_owned() }
    }
}

/// Where the GPU's curve last passes under the CPU's, by interpolation on logarithmic axes.
fn crossing(cpu: &[(f64, f64)], gpu: &[(f64, f64)]) -> Option<f64> {
    let lead =
        |&(bodies, time): &(f64, f64)| Some((bodies.ln(), (time / gpu.iter().find(|at| at.0 == bodies)?.1).ln()));
    let leads: Vec<(f64, f64)> = cpu.iter().filter_map(lead).collect();
    let &[(x0, behind), (x1, ahead)] = leads.windows(2).rfind(|pair| pair[0].1 <= 0.0 && pair[1].1 > 0.0)? else {
        return None;
    };
    Some((x0 + (x1 - x0) * behind / (behind - ahead)).exp().round())
}

pub fn bench(flags: &Flags) -> Result<()> {
    if let Some(name) = flags.scenes.iter().find(|name| !builtin_names().any(|known| known == *name)) {
        anyhow::bail!("scene is {name}; it must be one of {}", builtin_names().collect::<Vec<_>>().join(", "));
    }
    interrupt::watch()?;
    OutputFile::check(&flags.plot)?;
    let builder = World::builder().backend(Backend::Gpu);
    let probe = match flags.adapter {
        Some(index) => Some(builder.adapter(index).build()?),
        None if flags.gpu_only => Some(builder.build()?),
        None => builder.build().inspect_err(|error| console::note(error)).ok(),
    };
    let (device, adapter) = (probe.as_ref().and_then(interop::device), probe.as_ref().and_then(World::adapter));
    let mut results = Results {
        adapter: adapter.map(|adapter| adapter.name().to_owned()),
        software: adapter.is_some_and(shingle::Adapter::is_software),
        threads: std::thread::available_parallelism().map_or(1, usize::from),
        rotation: flags.rotation,
        sleep: flags.sleep,
        worlds: flags.worlds,
        copy_gb_per_second: device.as_ref().map(bandwidth::of_copy).transpose()?,
        measurements: Vec::new(),
        crossings: Vec::new(),
    };

    let mut sizes = flags.bodies.clone();
    sizes.sort_unstable();
    sizes.dedup();
    for scene in &flags.scenes {
        let gpu = device.clone().map(|device| (device, results.software));
        results.measurements.extend(if dimensions_of_builtin(scene) == 3 {
            let in_3d = |flat: interop::SharedDevice| {
                shingle3d::interop::SharedDevice::new(flat.device().clone(), flat.queue().clone())
            };
            dim3::drive::measure::scene(scene, &sizes, gpu.map(|(device, software)| (in_3d(device), software)), flags)?
        } else {
            dim2::drive::measure::scene(scene, &sizes, gpu, flags)?
        });
        let bodies = crossing(&results.curve(scene, "cpu"), &results.curve(scene, "gpu"));
        results.crossings.push(Crossing { scene: scene.clone(), bodies });
    }
    anyhow::ensure!(
        !results.measurements.is_empty(),
        "nothing could be measured; try fewer --bodies or more --seconds"
    );

    let plotted = OutputFile::save(&flags.plot, |file| Ok(file.write_all(plot::draw(&results)?.as_bytes())?));
    // The figures took minutes, so they are printed even if the plot has failed.
    let mut table = table::of(&results);
    if plotted.is_ok() {
        table += &format!("\nThe plot is in {}.", flags.plot.display());
    }
    if flags.json {
        console::note(table);
        console::print(serde_json::to_string(&results)?)?;
    } else {
        console::print(table)?;
    }
    plotted
}

#[cfg(test)]
mod tests {
    use super::crossing;

    #[test]
    fn curves_cross_where_their_times_are_equal() {
        let cpu = [(1e3, 1.0), (1e5, 100.0)];
        assert_eq!(crossing(&cpu, &[(1e3, 10.0), (1e5, 10.0), (1e6, 20.0)]), Some(1e4));
        assert_eq!(crossing(&cpu, &[(1e3, 10.0), (1e5, 1000.0)]), None);
        assert_eq!(crossing(&cpu, &[]), None);
    }
}
