//! Times Shingle beside its peers on the standard scenes, with the quality of each result.

use std::time::Instant;

use anyhow::{Result, ensure};
use clap::Parser;
use shingle_peers::{Name, Options, QUALITY_HEADINGS, dim2, dim3};

/// Engines take turns, so that a slow moment of the machine falls on all of them. Each one's median turn counts.
const TURNS: u32 = 9;

#[derive(Parser)]
#[command(about)]
struct Flags {
    /// Built-in scenes; `pyramids` of 55 boxes; a `tumbler` of four shapes in a chain; or a `column` of 1,000 rows
    #[arg(long, value_delimiter = ',', default_value = "bed,gas")]
    scenes: Vec<String>,
    /// [default: each scene's standard sizes]
    #[arg(long, value_delimiter = ',')]
    bodies: Vec<usize>,
    /// Those that have no physics for a scene sit it out
    #[arg(long, value_delimiter = ',', default_value = "box2d,rapier,lammps,cpu")]
    engines: Vec<Name>,
    /// Steps in all; the last ones are timed
    #[arg(long, default_value_t = 600)]
    steps: u32,
    /// Timed steps in each of the nine turns
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    steps_per_turn: u32,
    #[arg(long, default_value_t = 2)]
    threads: usize,
    #[command(flatten)]
    options: Options,
}

fn standard_sizes(scene: &str) -> &'static [usize] {
    match scene {
        "pyramid" => &[5050],
        "pyramids" => &[5500],
        "tumbler" => &[8000],
        "ragdolls" => &[11_000],
        "bed3d" => &[30_000],
        "hertz" => &[32_768],
        _ => &[10_000, 100_000],
    }
}

fn compare(flags: &Flags, scene: &str, count: usize) -> Result<()> {
    let is_3d = shingle3d::scene::Scene::about(scene).is_some();
    let start = if is_3d { dim3::contenders } else { dim2::contenders };
    let mut engines = start((scene, count), &flags.options, (&flags.engines, flags.threads))?;
    for (_, engine) in &mut engines {
        engine.run(flags.steps.saturating_sub(TURNS * flags.steps_per_turn))?;
    }
    let mut turns = vec![Vec::new(); engines.len()];
    for _ in 0..TURNS {
        for ((_, engine), times) in engines.iter_mut().zip(&mut turns) {
            let start = Instant::now();
            engine.run(flags.steps_per_turn)?;
            times.push(start.elapsed().as_secs_f64() * 1e3 / f64::from(flags.steps_per_turn));
        }
    }
    let median = |times: &mut Vec<f64>| *times.select_nth_unstable_by(TURNS as usize / 2, f64::total_cmp).1;
    let medians: Vec<f64> = turns.iter_mut().map(median).collect();
    let first_peer = engines.iter().position(|(name, _)| name.is_peer()).map(|place| medians[place]);
    for ((_, engine), time) in engines.iter_mut().zip(&medians) {
        let ratio = first_peer.map_or(String::new(), |peer| format!("{:.3}", time / peer));
        println!("| {scene} | {count} | {} | {time:.2} | {ratio} | {} |", engine.label(), engine.quality()?);
    }
    Ok(())
}

fn main() -> Result<()> {
    let flags = Flags::parse();
    ensure!(flags.threads > 0 && !flags.bodies.contains(&0), "--threads and --bodies must be at least 1");
    rayon::ThreadPoolBuilder::new().num_threads(flags.threads).build_global()?;
    println!("| Scene | Bodies | Engine | ms a step | × first peer | {QUALITY_HEADINGS} |");
    println!("|---|--:|---|--:|--:|--:|--:|--:|---|");
    for scene in &flags.scenes {
        let sizes = if flags.bodies.is_empty() { standard_sizes(scene) } else { &flags.bodies };
        sizes.iter().try_for_each(|&count| compare(&flags, scene, count))?;
    }
    Ok(())
}
