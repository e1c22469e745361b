//! The two backends against each other.

use shingle::{Backend, Body, Result, Settings, World};

use super::catalogue::{SOLIDS, shape_of_kind};
use super::meshes::tiles;
use crate::dimension::*;
use crate::mechanisms::any_joint;
use crate::worlds::{Draw, builder, floor, world_with};

/// Lets a heap of the first few kinds of shape start to land on the CPU.
fn heap(ground: Body, kinds: usize, settings: Settings) -> Result<World> {
    let (mut world, mut draw) = (world_with(Backend::Cpu, settings)?, Draw::new(6));
    world.add(ground.friction(0.5))?;
    for k in 0..36 {
        let place = 1.1 * Vector::new((k % 3) as f32, (k / 9) as f32 + 0.7, (k / 3 % 3) as f32) + draw.vector(0.1);
        let body = Body::new(shape_of_kind(&mut draw, k % kinds, 0.5)).placed(place).turned(draw.orientation());
        let body =
            world.add(body.omega(draw.spin(2.0)).friction(0.5).rolling_friction(0.05).twisting_friction(0.05))?;
        if kinds > 1 && k % 7 == 0 {
            world.add_joint(any_joint(&mut draw, body, None, place))?;
        }
    }
    world.step_by(40).map(|()| world)
}

#[test]
fn gpu_takes_the_same_step_as_the_cpu_in_a_heap() -> Result<()> {
    let usual = Settings::default;
    for (case, mut cpu) in [
        heap(floor(), 1, usual())?,
        heap(floor(), 1, usual().islands(false))?,
        heap(tiles(6)?, SOLIDS, usual())?,
        heap(tiles(6)?.kinematic().omega(0.5 * Vector::Y), SOLIDS, usual().islands(false))?,
    ]
    .into_iter()
    .enumerate()
    {
        for _ in 0..4 {
            let mut gpu = builder(Backend::Gpu).restore(&cpu.snapshot()?)?;
            cpu.step().and(gpu.step())?;
            assert!(cpu.contacts()?.len() > 10);
            for ((id, got), (_, expected)) in gpu.states()?.iter().zip(cpu.states()?.iter()) {
                assert_near!(got.position, expected.position, 2e-4, "for {id} in case {case}");
                assert_near!(
                    got.orientation * Vector::ONE,
                    expected.orientation * Vector::ONE,
                    2e-3,
                    "for {id} in case {case}"
                );
            }
            cpu.step_by(10)?;
        }
    }
    Ok(())
}
