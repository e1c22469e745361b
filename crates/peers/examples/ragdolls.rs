//! Drops 1,000 ragdolls in Box2D and in Shingle, and prints how well their hinges hold in each second.
//! `--gpu` takes Shingle's GPU backend.

use anyhow::{Context, Result};
use shingle_peers::{Name, dim2};

const PARTS: usize = 11_000;
const SECONDS: u32 = 6;
const STEPS_PER_LOOK: u32 = 5;

fn main() -> Result<()> {
    let backend = if std::env::args().any(|argument| argument == "--gpu") { Name::Gpu } else { Name::Cpu };
    let scene = dim2::setup("ragdolls", PARTS)?;
    for name in [Name::Box2d, backend] {
        let mut engine = scene.start(name, 2)?.context("it has hinges")?;
        print!("{:20}", engine.label());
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
