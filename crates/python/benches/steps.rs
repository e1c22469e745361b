//! The Rust side of `overhead.py`. For each line on stdin, it steps a new scene and prints the seconds taken.

use std::error::Error;
use std::time::Instant;

use shingle::scene::Scene;
use shingle::{Backend, World};

fn main() -> Result<(), Box<dyn Error>> {
    for line in std::io::stdin().lines() {
        let line = line?;
        let [backend, bodies, calls, steps] = line.split(' ').collect::<Vec<_>>()[..] else {
            return Err("expected: BACKEND BODIES CALLS STEPS_PER_CALL".into());
        };
        let (calls, steps): (u32, u32) = (calls.parse()?, steps.parse()?);
        let scene = Scene::builtin("pile", Some(bodies.parse()?))?;
        let backend = if backend == "gpu" { Backend::Gpu } else { Backend::Cpu };
        let mut world = World::builder().backend(backend).settings(scene.settings().clone()).build()?;
        world.add_all(scene.bodies().iter().copied())?;
        world.step()?;
        world.wait()?;

        let start = Instant::now();
        (0..calls).try_for_each(|_| world.step_by(steps))?;
        world.wait()?;
        println!("{}", start.elapsed().as_secs_f64());
    }
    Ok(())
}
