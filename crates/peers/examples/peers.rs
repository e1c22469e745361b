//! Times Shingle beside Box2D and Rapier on the standard scenes, with the quality of each result.

mod box2d;
mod quality;
mod rapier;
mod scenes;

use std::time::Instant;

use anyhow::Result;
use clap::{Parser, ValueEnum};
use shingle::glam::Vec2;
use shingle::scene::Scene;
use shingle::{Backend, World};

/// Engines take turns, so that a slow moment of the machine falls on all of them. Each one's median turn counts.
const TURNS: usize = 9;

#[derive(Parser)]
#[command(about)]
struct Flags {
    /// Built-in scenes, or `column`: 1,000 rows of the pile's discs between smooth walls
    #[arg(long, value_delimiter = ',', default_value = "bed,gas")]
    scenes: Vec<String>,
    #[arg(long, value_delimiter = ',', default_value = "10000,100000")]
    bodies: Vec<usize>,
    #[arg(long, value_delimiter = ',', default_value = "box2d,rapier,cpu,cpu-one-thread")]
    engines: Vec<Name>,
    /// Steps in all; the last ones are timed
    #[arg(long, default_value_t = 600)]
    steps: usize,
    /// Timed steps in each of the nine turns
    #[arg(long, default_value_t = 10)]
    steps_per_turn: usize,
    #[arg(long, default_value_t = 2)]
    threads: usize,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Name {
    Box2d,
    Rapier,
    Cpu,
    CpuOneThread,
    Gpu,
}

trait Engine {
    fn label(&self) -> String;
    /// Takes the steps and waits for them.
    fn run(&mut self, steps: usize) -> Result<()>;
    /// Each body's position and velocity, in the scene's order.
    fn motion(&mut self) -> Result<Vec<(Vec2, Vec2)>>;
}

struct Shingle {
    world: World,
    threads: usize,
}

impl Engine for Shingle {
    fn label(&self) -> String {
        match self.world.adapter() {
            Some(adapter) if adapter.is_software() => format!("Shingle, {} (software)", adapter.name()),
            Some(adapter) => format!("Shingle, {}", adapter.name()),
            None => format!("Shingle CPU ×{}", self.threads),
        }
    }

    fn run(&mut self, steps: usize) -> Result<()> {
        self.world.step_by(steps as u32)?;
        Ok(self.world.wait()?)
    }

    fn motion(&mut self) -> Result<Vec<(Vec2, Vec2)>> {
        Ok(self.world.states()?.iter().map(|(_, state)| (state.position, state.velocity)).collect())
    }
}

fn start(name: Name, scene: &scenes::Setup, threads: usize) -> Result<Box<dyn Engine>> {
    let shingle = |backend, threads| -> Result<Box<dyn Engine>> {
        let mut world = World::builder().settings(scene.settings.clone()).backend(backend).threads(threads).build()?;
        world.add_all(scene.bodies.iter().copied())?;
        Ok(Box::new(Shingle { world, threads }))
    };
    match name {
        Name::Box2d => Ok(Box::new(box2d::Box2d::new(scene, threads)?)),
        Name::Rapier => Ok(Box::new(rapier::Rapier::new(scene))),
        Name::Cpu => shingle(Backend::Cpu, threads),
        Name::CpuOneThread => shingle(Backend::Cpu, 1),
        Name::Gpu => shingle(Backend::Gpu, threads),
    }
}

fn compare(flags: &Flags, name: &str, count: usize) -> Result<()> {
    let scene = if name == "column" { scenes::column(count)? } else { Scene::builtin(name, Some(count))?.into() };
    let mut engines =
        flags.engines.iter().map(|&name| start(name, &scene, flags.threads)).collect::<Result<Vec<_>>>()?;
    for engine in &mut engines {
        engine.run(flags.steps.saturating_sub(TURNS * flags.steps_per_turn))?;
    }
    let mut turns = vec![Vec::new(); engines.len()];
    for _ in 0..TURNS {
        for (engine, times) in engines.iter_mut().zip(&mut turns) {
            let start = Instant::now();
            engine.run(flags.steps_per_turn)?;
            times.push(start.elapsed().as_secs_f64() * 1e3 / flags.steps_per_turn as f64);
        }
    }
    let medians: Vec<f64> =
        turns.iter_mut().map(|times| *times.select_nth_unstable_by(TURNS / 2, f64::total_cmp).1).collect();
    let box2d = flags.engines.iter().position(|&name| name == Name::Box2d).map(|index| medians[index]);
    for (engine, time) in engines.iter_mut().zip(&medians) {
        let ratio = box2d.map_or(String::new(), |box2d| format!("{:.2}", time / box2d));
        let quality = quality::Quality::of(&scene, &engine.motion()?);
        println!("| {name} | {count} | {} | {time:.2} | {ratio} | {quality} |", engine.label());
    }
    Ok(())
}

fn main() -> Result<()> {
    let flags = Flags::parse();
    anyhow::ensure!(flags.steps_per_turn > 0, "--steps-per-turn must be at least 1");
    rayon::ThreadPoolBuilder::new().num_threads(flags.threads).build_global()?;
    println!("| Scene | Bodies | Engine | ms a step | × Box2D | {} |", quality::HEADINGS);
    println!("|---|--:|---|--:|--:|--:|--:|--:|--:|");
    for name in &flags.scenes {
        flags.bodies.iter().try_for_each(|&count| compare(&flags, name, count))?;
    }
    Ok(())
}
