//! Seeded random worlds against the all-pairs oracle, and the backends against each other.

use shingle::{Backend, Body, Kind, Result};

use crate::dimension::*;
use crate::oracle;
use crate::worlds::{Draw, builder, effort, no_gravity, pile, space, world_with};

/// Bodies of every shape, kind and layer. One in a hundred is up to `size_ratio` times the smallest.
fn jumble(draw: &mut Draw, centre: Vector, size_ratio: f32) -> Vec<Body> {
    let body = |k| {
        let size = 0.1 * if k % 100 == 0 { size_ratio } else { 10.0 }.powf(draw.between(0.0, 1.0).sqrt());
        let shape = match draw.below(2) {
            0 => Body::ball(size),
            _ => Body::block(2.0 * size, size * draw.between(0.2, 4.0)),
        };
        let (place, kind) = (centre + draw.vector(20.0 * ROOM), draw.below(6));
        let kind = [Kind::Static, Kind::Kinematic].get(kind).copied().unwrap_or(Kind::Dynamic);
        shape.placed(place).kind(kind).layer([1, 2, 1 << 31][draw.below(3)]).mask([!0, !0, !2][draw.below(3)])
    };
    (0..700).map(body).collect()
}

on_both_backends!(
    fn contacts_match_the_oracle(backend: Backend) -> Result<()> {
        let cases = [
            (Vector::ZERO, 10.0, Vector::ZERO),
            (Vector::ZERO, 500.0, Vector::ZERO),
            (xy(-30_000.0, 70_000.0), 100.0, Vector::ZERO),
            (Vector::splat(20.0), 30.0, Vector::splat(40.0 * ROOM)),
            (xy(-5.0, 0.0), 30.0, xy(37.3 * ROOM, 0.0)),
            (xy(0.0, 90.0), 10.0, xy(0.0, 17.0)),
        ];
        let mut world = space(backend)?;
        for (seed, (centre, size_ratio, period)) in (0..).zip(cases.repeat(effort(backend, [2, 2], [2, 1]))) {
            world.remove_all(&world.ids().collect::<Vec<_>>())?;
            // Only the start of the step counts, and in 3D the rest of it is slow in such a crush.
            let settings = if cfg!(dim3) { no_gravity().islands(false).substeps(1).passes(1) } else { no_gravity() };
            world.set_settings(settings.periodic(period))?;
            world.add_all(jumble(&mut Draw::new(seed), centre, size_ratio))?;
            let start = world.bodies()?;
            world.step()?;
            let overlaps = oracle::assert_contacts(&start, period, &world.contacts()?, 1e-4);
            assert!(overlaps > 200, "only {overlaps} overlaps with seed {seed}");
        }
        Ok(())
    }

    fn bodies_meet_across_a_period_of_few_cells(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, no_gravity().periodic(xy(2.3, 2.3)))?;
        world.add_all([(0.1, 0.1), (1.5, 0.2), (0.2, 1.6), (1.9, 1.9)].map(|(x, y)| Body::ball(0.5).at_xy(x, y)))?;
        let start = world.bodies()?;
        world.step()?;
        assert_eq!(oracle::assert_contacts(&start, xy(2.3, 2.3), &world.contacts()?, 1e-5), 5);
        Ok(())
    }

    fn layers_are_tested_both_ways(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let masks = [(4, 2, 1.5), (4, 4, 0.0), (2, 2, 0.0), (0, !0, 0.0)];
        for (lane, (mask_a, mask_b, expected)) in masks.into_iter().enumerate() {
            let disc = |x| Body::ball(0.5).at_xy(x, 5.0 * lane as f32);
            world.add(disc(-1.2).velocity_xy(3.0, 0.0).layer(2).mask(mask_a))?;
            let target = world.add(disc(0.0).layer(4).mask(mask_b))?;
            world.step_by(15)?;
            assert_near!(world.velocity(target)?.x, expected, 0.02, "for masks {mask_a} and {mask_b}");
        }
        Ok(())
    }
);

#[test]
fn gpu_follows_the_cpu_for_a_few_steps() -> Result<()> {
    let run = |backend| {
        let mut world = builder(backend).build()?;
        let mut draw = Draw::new(3);
        world.add_all(pile(20, 10).into_iter().map(|body| body.velocity_xy(draw.between(-2.0, 2.0), -2.0)))?;
        world.step_by(5)?;
        Ok::<_, shingle::Error>((world.states()?, world.contacts()?.len()))
    };
    let ((cpu, contacts), (gpu, _)) = (run(Backend::Cpu)?, run(Backend::Gpu)?);
    assert!(contacts > 20);
    for ((id, cpu), (_, gpu)) in cpu.iter().zip(gpu.iter()) {
        assert_near!(gpu.position, cpu.position, 1e-4, "for {id}");
    }
    Ok(())
}
