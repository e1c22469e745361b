//! Measures spheres in bulk: `cargo bench -p shingle3d --bench granular -- [packing] [silo] [scale] [hertz] [gpu]`.

extern crate shingle3d as shingle;

#[path = "../tests/library/dim3/experiments.rs"]
mod experiments;

use std::time::Instant;

use experiments::{Stepper, poured_packing, pouring, silo_rate};
use shingle::{Backend, ContactLaw, Result, World};

/// Each opening, and the mean of LAMMPS's two rates through it.
const SILOS: [(f32, f32); 3] = [(6.0, 101.5), (7.5, 192.0), (9.0, 341.5)];

const TURNS: usize = 5;

/// Times the steps of a settled bed that is repeated along x and z.
fn scale(stepper: &Stepper) -> Result<()> {
    let mut tile = pouring(stepper.clone(), 1, 0.5)?;
    tile.step_by(400)?;
    let bodies = tile.bodies()?;
    for tiles in [3_u16, 10, 22] {
        let settings = tile.settings().clone().periodic(tile.settings().get_periodic() * f32::from(tiles));
        let mut world = stepper.0.clone().settings(settings).build()?;
        let shifts = (0..tiles * tiles).map(|k| [k % tiles, k / tiles].map(|place| 10.0 * f32::from(place)));
        world.add_all(shifts.flat_map(|[x, z]| {
            bodies.iter().map(move |(_, body)| {
                let at = body.get_position();
                body.at(at.x + x, at.y, at.z + z)
            })
        }))?;
        world.step_by(5).and(world.wait())?;
        let mut times = Vec::new();
        for _ in 0..TURNS {
            let start = Instant::now();
            world.step().and(world.wait())?;
            times.push(start.elapsed().as_secs_f64());
        }
        let (spheres, substeps) = (2048 * u32::from(tiles * tiles), world.substeps());
        let median = *times.select_nth_unstable_by(TURNS / 2, f64::total_cmp).1;
        println!(
            "{spheres} spheres: {:.1} ms a step of {substeps} substeps, {:.0} ns each, {:.2e} sphere-substeps a second",
            1e3 * median,
            1e9 * median / f64::from(spheres),
            f64::from(spheres) * f64::from(substeps) / median
        );
    }
    Ok(())
}

fn main() -> Result<()> {
    let is_named = |name: &str| std::env::args().any(|argument| argument == name);
    let builder = World::builder().backend(if is_named("gpu") { Backend::Gpu } else { Backend::Cpu });
    let stepper = (builder, if is_named("hertz") { ContactLaw::Hertz } else { ContactLaw::Rigid });
    if is_named("packing") {
        for (friction, seed) in [0.0, 0.5].into_iter().flat_map(|friction| [1, 2, 3].map(|seed| (friction, seed))) {
            println!(
                "friction {friction}, seed {seed}: packs to {:.4}",
                poured_packing(stepper.clone(), seed, friction)?
            );
        }
    }
    if is_named("silo") {
        for (opening, expected) in SILOS {
            println!(
                "opening {opening}: {} spheres a second, and {expected} in LAMMPS",
                silo_rate(stepper.clone(), 1, opening)?
            );
        }
    }
    if is_named("scale") { scale(&stepper) } else { Ok(()) }
}
