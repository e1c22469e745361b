//! Times one scene at each size, on every backend that can manage it.

use std::time::Instant;

use anyhow::Result;

use super::library::interop::SharedDevice;
use super::library::scene::{Batch, Scene, Simulation};
use super::library::{Backend, Error, World, WorldBuilder};
use crate::bench::{Flags, Measurement, Stage};
use crate::console;

/// Batches that are timed. The median counts.
const BATCHES: usize = 5;
const BATCH_MS: f64 = 150.0;
/// Steps, at the least, that timing one backend takes.
const TIMING_STEPS: f64 = 13.0;

struct Contender {
    name: &'static str,
    builder: WorldBuilder,
    /// For one body and step, at the last size that was timed.
    seconds_per_body: f64,
}

impl Contender {
    fn new(name: &'static str, builder: WorldBuilder) -> Self {
        Self { name, builder, seconds_per_body: 0.0 }
    }
}

/// Steps after which a scene is as it will stay: a gas mixes soon, and a pile has to fall and settle.
fn warm_up_steps(scene: &Scene) -> u32 {
    if scene.settings().get_gravity().length() == 0.0 { 60 } else { 480 }
}

/// The median of this many runs.
fn median_ms(runs: usize, mut work: impl FnMut() -> Result<(), Error>) -> Result<f64, Error> {
    let timed = |_| {
        let start = Instant::now();
        work().map(|()| 1e3 * start.elapsed().as_secs_f64())
    };
    Ok(*(0..runs).map(timed).collect::<Result<Vec<_>, _>>()?.select_nth_unstable_by(runs / 2, f64::total_cmp).1)
}

fn time(world: &mut Batch, scene: &str, bodies: usize, backend: &'static str) -> Result<Measurement, Error> {
    // The first step compiles shaders and sizes buffers.
    let mut take = |steps| world.step_by(steps).and_then(|()| world.wait());
    take(1)?;
    let steps = (BATCH_MS / median_ms(1, || take(1))?).clamp(1.0, 64.0) as u32;
    let ms_per_step = median_ms(BATCHES, || take(steps))? / f64::from(steps);
    let ms_with_readback =
        median_ms(steps.max(3) as usize, || world.step_by(1).and_then(|()| world.states().map(drop)))?;

    let times = match world.timed_step() {
        Err(Error::Invalid { .. }) => Vec::new(),
        times => times?,
    };
    let (usage, substeps) = (world.world().usage(), world.world().substeps());
    let solved = usage.substep_bytes as f64 * f64::from(substeps);
    let sweeps = times.iter().filter(|time| ["solve", "solve_grains", "solve_rest"].contains(&time.stage));
    let solving = sweeps.map(|time| time.time.as_secs_f64()).sum::<f64>();
    Ok(Measurement {
        scene: scene.to_owned(),
        bodies,
        backend,
        ms_per_step,
        substeps,
        ms_with_readback,
        bytes_per_body: usage.bytes / world.world().len().max(1) as u64,
        dispatches_per_step: usage.dispatches_per_step,
        solve_gb_per_second: (solving > 0.0).then(|| solved / solving / 1e9),
        stages: times.iter().map(|time| Stage { name: time.stage, ms: time.time.as_secs_f64() * 1e3 }).collect(),
    })
}

fn time_all(
    name: &str,
    bodies: usize,
    contenders: &mut [Contender],
    flags: &Flags,
    found: &mut Vec<Measurement>,
) -> Result<(), Error> {
    let budget = f64::from(flags.seconds);
    let skip = |what: &str| console::note(format_args!("{name}, {bodies} bodies: {what} would take over {budget} s"));
    let expected = |contender: &Contender, steps: f64| contender.seconds_per_body * bodies as f64 * steps;
    contenders.sort_by(|a, b| a.seconds_per_body.total_cmp(&b.seconds_per_body));
    let warm_up = match flags.warm_up {
        Some(steps) => steps,
        None => warm_up_steps(&Scene::builtin(name, Some(1))?),
    };
    if expected(&contenders[0], warm_up.into()) > budget {
        skip("warming up");
        return Ok(());
    }

    console::note(format_args!("timing {name} with {bodies} bodies"));
    let mut scene = Scene::builtin(name, Some(bodies))?;
    let settings = scene.settings().clone().rotation(flags.rotation || scene.settings().get_rotation());
    scene.set_settings(if flags.sleep { settings.sleep(true) } else { settings })?;
    let mut warm: Option<Simulation> = None;
    for (place, contender) in contenders.iter_mut().enumerate() {
        // The fastest backend warms a lone world up, and the others start from its snapshot. A batch has none.
        let steps = TIMING_STEPS + if flags.worlds > 1 { warm_up.into() } else { 0.0 };
        if place > 0 && expected(contender, steps) > budget {
            skip(&format!("the {}", contender.name));
            continue;
        }
        let (builder, is_cold) = (contender.builder.clone(), warm.is_none());
        let world = match warm.take() {
            Some(mut before) => warm.insert(Simulation::restore(&before.snapshot()?, builder)?).as_mut(),
            None if flags.worlds == 1 => warm.insert(Simulation::new(&scene, builder)?).as_mut(),
            None => &mut Batch::new(scene.copies(flags.worlds as usize)?, builder)?,
        };
        world.step_by(if is_cold { warm_up } else { 0 })?;
        let measurement = time(world, name, bodies, contender.name)?;
        contender.seconds_per_body = measurement.ms_per_step / 1e3 / bodies as f64;
        found.push(measurement);
    }
    Ok(())
}

/// `gpu` is a device to time too, and whether it is software.
pub fn scene(
    name: &str,
    sizes: &[usize],
    gpu: Option<(SharedDevice, bool)>,
    flags: &Flags,
) -> Result<Vec<Measurement>> {
    let mut contenders = vec![Contender::new("cpu", World::builder().backend(Backend::Cpu))];
    if let Some((device, is_software)) = gpu {
        // The first in line warms the smallest scene up.
        contenders.insert(usize::from(is_software), Contender::new("gpu", World::builder().device(device)));
    }
    contenders.retain(|contender| contender.name == "gpu" || !flags.gpu_only);
    let mut found = Vec::new();
    for &bodies in sizes {
        match time_all(name, bodies, &mut contenders, flags, &mut found) {
            Err(error @ (Error::Limit { .. } | Error::OutOfMemory { .. } | Error::Device(_))) => {
                console::note(format_args!("{name}, {bodies} bodies: {error}"))
            }
            finished => finished?,
        }
    }
    Ok(found)
}
