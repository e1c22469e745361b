//! Drops 1,000 ragdolls in Box2D and in Shingle, and prints how well their hinges hold in each second.
//! Shingle has its default substeps and passes, then more passes, then the scene's own. `--gpu` takes its GPU backend.

use anyhow::{Context, Result};
use shingle_peers::{Name, dim2};

const PARTS: usize = 11_000;
const SECONDS: u32 = 6;
const STEPS_PER_LOOK: u32 = 5;

fn main() -> Result<()> {
    let backend = if std::env::args().any(|argument| argument == "--gpu") { Name::Gpu } else { Name::Cpu };
    for (name, effort) in [(Name::Box2d, None), (backend, Some((8, 3))), (backend, Some((8, 17))), (backend, None)] {
        let mut scene = dim2::setup("ragdolls", PARTS)?;
        if let Some((substeps, passes)) = effort {
            scene.settings = scene.settings.substeps(substeps).passes(passes);
        }
        let mut engine = scene.start(name, 2)?.context("it has hinges")?;
        let effort = effort.map_or_else(String::new, |(substeps, passes)| format!("{substeps} substeps of {passes}"));
        print!("{:20} {effort:16}", engine.label());
        for _ in 0..SECONDS {
            let (mut gap, mut past) = (0.0f32, 0.0f32);
            for _ in 0..60 / STEPS_PER_LOOK {
                engine.run(STEPS_PER_LOOK)?;
                let now = dim2::joint_errors(&scene.joints, &engine.motion()?)?;
                (gap, past) = (gap.max(now[0]), past.max(now[1]));
            }
            print!(" {:5.1} mm {past:4.1}° |", 1e3 * gap);
        }
        println!();
    }
    Ok(())
}
