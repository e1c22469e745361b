//! Times a batch of small piles beside one world that has them all side by side, and beside a loop over lone worlds:
//! `cargo bench --bench worlds -- [gpu] [WORLDS]`.

use std::time::Instant;

use shingle::scene::{Batch, Scene, Simulation};
use shingle::{Backend, Result, World, WorldBuilder, interop};

const DISCS: usize = 100;
const TURNS: usize = 5;
/// From pile to pile, side by side. Their walls just clear each other.
const PITCH: [f32; 2] = [35.0, 47.0];

/// A pile that has just landed.
fn landed(rotation_and_islands: bool) -> Result<Scene> {
    let mut scene = Scene::builtin("pile", Some(DISCS))?;
    scene.set_settings(scene.settings().clone().rotation(rotation_and_islands).islands(rotation_and_islands))?;
    let mut simulation = Simulation::new(&scene, World::builder().backend(Backend::Cpu))?;
    simulation.step_by(120)?;
    simulation.to_scene()
}

fn side_by_side(scene: &Scene, count: usize, builder: WorldBuilder) -> Result<World> {
    let (mut world, columns) = (builder.settings(scene.settings().clone()).build()?, count.isqrt());
    world.add_all((0..count).flat_map(|copy| {
        let [x, y] = [PITCH[0] * (copy % columns) as f32, PITCH[1] * (copy / columns) as f32];
        scene.bodies().iter().map(move |body| body.at(body.get_position().x + x, body.get_position().y + y))
    }))?;
    Ok(world)
}

fn compare(scene: &Scene, count: usize, builder: &WorldBuilder) -> Result<()> {
    let mut batch = Batch::new(vec![scene.clone(); count], builder.clone())?;
    let mut whole = side_by_side(scene, count, builder.clone())?;
    let mut lone = (0..count).map(|_| Simulation::new(scene, builder.clone())).collect::<Result<Vec<_>>>()?;
    let steps = if whole.adapter().is_some_and(|adapter| !adapter.is_software()) { 8 } else { 1 };
    let contenders: [&mut dyn FnMut() -> Result<()>; 3] =
        [&mut || batch.step_by(steps).and(batch.wait()), &mut || whole.step_by(steps).and(whole.wait()), &mut || {
            lone.iter_mut().try_for_each(|world| world.step_by(steps))?;
            lone.iter_mut().try_for_each(Simulation::wait)
        }];
    let mut contenders = contenders.map(|contender| (contender, Vec::new()));
    // The first turn compiles passes and sizes buffers.
    for turn in 0..=TURNS {
        for (contender, times) in &mut contenders {
            let start = Instant::now();
            contender()?;
            times.extend((turn > 0).then(|| 1e3 * start.elapsed().as_secs_f64() / f64::from(steps)));
        }
    }
    let [batch, whole, looped] =
        contenders.map(|(_, mut times)| *times.select_nth_unstable_by(TURNS / 2, f64::total_cmp).1);
    println!(
        "batch {batch:.2} ms a step, side by side {whole:.2} (ratio {:.2}), loop {looped:.2} (gain {:.1})",
        batch / whole,
        looped / batch
    );
    Ok(())
}

fn main() -> Result<()> {
    let count = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(1000);
    let backend = if std::env::args().any(|argument| argument == "gpu") { Backend::Gpu } else { Backend::Cpu };
    let first = World::builder().backend(backend).build()?;
    let builder = interop::device(&first).into_iter().fold(World::builder().backend(backend), WorldBuilder::device);
    println!("{count} worlds of {DISCS} discs on {}", first.adapter().map_or("the CPU", |adapter| adapter.name()));
    for (name, rotation_and_islands) in [("plain", false), ("with rotation and islands", true)] {
        print!("{name}: ");
        compare(&landed(rotation_and_islands)?, count, &builder)?;
    }
    Ok(())
}
