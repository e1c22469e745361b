//! Random mechanisms that nothing drives gain no energy, keep their momentum and stay together.

use shingle::{AngVector, Backend, Body, BodyId, Joint, JointId, JointKind, Link, Result, Settings, World};

use crate::dimension::*;
use crate::worlds::{Draw, effort, no_gravity, world_with};

const KINDS: [JointKind; 5] = [
    JointKind::Hinge,
    JointKind::Hinge,
    JointKind::Slider,
    JointKind::Weld,
    #[cfg(dim2)]
    JointKind::Wheel,
    #[cfg(dim3)]
    JointKind::Ball,
];

/// Whether it takes limits, a motor and a spring.
pub fn has_position(kind: JointKind) -> bool {
    kind != JointKind::Weld && (cfg!(dim2) || kind != KINDS[4])
}

/// Where a point of a body's own frame is.
pub fn point_of(world: &mut World, body: Option<BodyId>, point: Vector) -> Result<Vector> {
    let Some(body) = body.map(|body| world.body(body)).transpose()? else { return Ok(point) };
    Ok(body.get_position() + out_of_frame(orientation_of(&body), point))
}

/// How far a joint's two pivots are apart.
pub fn opening(world: &mut World, joint: JointId) -> Result<f32> {
    let joint = *world.joint(joint)?;
    let (at_a, at_b, _) = joint.get_local().expect("it is in a world");
    Ok(point_of(world, Some(joint.get_a()), at_a)?.distance(point_of(world, joint.get_b(), at_b)?))
}

/// With limits and a brake now and then. Its pivot is near this point.
pub fn any_joint(draw: &mut Draw, a: BodyId, b: Option<BodyId>, near: Vector) -> Joint {
    let (kind, pivot) = (KINDS[draw.below(5)], near + draw.vector(0.4));
    let joint = Joint::new(kind, a, b).placed(pivot).axis(heading(draw.between(0.0, 6.0)) + draw.depth(2.0));
    let limited = joint.limits(draw.between(-1.0, 0.0), draw.between(0.0, 1.0));
    match kind {
        _ if !has_position(kind) => joint,
        JointKind::Hinge => [joint, limited, limited.motor(0.0, draw.between(0.0, 3.0))][draw.below(3)],
        _ => [limited, limited.motor(0.0, draw.between(0.0, 3.0))][draw.below(2)],
    }
}

/// A tree of up to twelve bodies that pass through each other, with masses up to 100 to 1.
fn mechanism(backend: Backend, seed: u64, settings: Settings) -> Result<World> {
    let mut draw = Draw::new(seed);
    let mut world = world_with(backend, settings.rotation(true).islands(!seed.is_multiple_of(3)))?;
    let (ratio, mut parts) = ([1.0, 10.0, 100.0f32][draw.below(3)], Vec::<(BodyId, Vector)>::new());
    for _ in 0..2 + draw.below(11) {
        let parent = (!parts.is_empty()).then(|| parts[draw.below(parts.len())]);
        let (from, velocity) = (parent.map_or(Vector::ZERO, |parent| parent.1), draw.vector(4.0));
        let (place, shape) = (from + draw.vector(1.0), Body::block(draw.between(0.2, 1.0), draw.between(0.1, 1.0)));
        let body = shape.placed(place).moving(velocity).mass(ratio.powf(draw.between(0.0, 1.0)));
        let body = world.add(body.turned(draw.orientation()).omega(draw.spin(5.0)).group(1))?;
        match parent {
            Some((parent, _)) if draw.below(5) == 0 => {
                let [at_a, at_b] = [draw.vector(0.3), draw.vector(0.3)];
                let ends = [(body, at_a), (parent, at_b)].map(|(id, at)| point_of(&mut world, Some(id), at).unwrap());
                let link = [Link::rod, Link::rope][draw.below(2)](body, parent, ends[0].distance(ends[1]).max(0.01));
                world.add_link(with_ends(link, at_a, at_b)).map(drop)?;
            }
            None if world.settings().get_gravity() == Vector::ZERO => {}
            _ => world
                .add_joint(any_joint(&mut draw, body, parent.map(|parent| parent.0), 0.5 * (from + place)))
                .map(drop)?,
        }
        parts.push((body, place));
    }
    Ok(world)
}

/// A chain of small balls, each jointed at the centre of the one before, tens of radii away. Some are shot off.
fn whip(backend: Backend, seed: u64) -> Result<World> {
    let mut draw = Draw::new(seed);
    let settings = no_gravity().rotation(true).islands(false).passes([3, 3, 1, 8][draw.below(4)]);
    let (mut world, speed, mut last) = (world_with(backend, settings)?, [60.0, 300.0][draw.below(2)], None);
    for _ in 0..4 + draw.below(4) {
        let (place, velocity) =
            (draw.vector(6.0), draw.vector(speed) * f32::from(last.is_none() || draw.below(3) == 0));
        let body =
            world.add(Body::ball(draw.between(0.1, 0.5)).density(1.0).placed(place).moving(velocity).group(1))?;
        if let Some((before, pivot)) = last.replace((body, place)) {
            world.add_joint(any_joint(&mut draw, before, Some(body), pivot))?;
        }
    }
    Ok(world)
}

/// Energy, momentum; angular momentum; and the sum of the momenta's sizes.
fn totals(world: &mut World) -> Result<(f32, Vector, AngVector, f32)> {
    let (gravity, mut sums) = (world.settings().get_gravity(), (0.0, Vector::ZERO, spin_z(0.0), 0.0));
    for (_, body) in world.bodies()? {
        let (momentum, spin) = (body.get_mass() * body.get_velocity(), spin_momentum(&body));
        sums.0 += 0.5 * (momentum.dot(body.get_velocity()) + spin_dot(spin, body.get_omega()))
            - body.get_mass() * gravity.dot(body.get_position());
        sums.1 += momentum;
        sums.2 += moment(body.get_position(), momentum) + spin;
        sums.3 += momentum.length();
    }
    Ok(sums)
}

fn seeds(backend: Backend) -> std::ops::Range<u64> {
    0..effort(backend, [150, 4], [15, 2])
}

on_both_backends!(
    fn free_mechanisms_keep_their_momenta_and_gain_no_energy(backend: Backend) -> Result<()> {
        for seed in seeds(backend) {
            let mut world = mechanism(backend, seed, no_gravity())?;
            let (energy, momentum, spin, scale) = totals(&mut world)?;
            for _ in 0..30 {
                world.step_by(4)?;
                let now = totals(&mut world)?;
                assert!(now.0 <= 1.01 * energy, "the energy rose from {energy} to {} with seed {seed}", now.0);
                assert_near!((now.1 - momentum) / scale, Vector::ZERO, 1e-4, "with seed {seed}");
                assert_near!((now.2 - spin) / scale, spin_z(0.0), 0.02, "with seed {seed}");
            }
        }
        Ok(())
    }

    fn long_levers_gain_no_energy_in_a_large_island(backend: Backend) -> Result<()> {
        for seed in seeds(backend) {
            let mut world = whip(backend, seed)?;
            let energy = totals(&mut world)?.0;
            for _ in 0..10 {
                world.step_by(3)?;
                let now = totals(&mut world)?.0;
                assert!(now <= 1.01 * energy, "the energy rose from {energy} to {now} with seed {seed}");
            }
        }
        Ok(())
    }

    #[long]
    fn hanging_mechanisms_stay_together_and_gain_no_energy(backend: Backend) -> Result<()> {
        for seed in seeds(backend) {
            let mut world = mechanism(backend, seed, Settings::default())?;
            let (energy, weight) =
                (totals(&mut world)?.0, world.bodies()?.iter().map(|body| 9.8 * body.1.get_mass()).sum::<f32>());
            for _ in 0..30 {
                world.step_by(4)?;
                let gain = (totals(&mut world)?.0 - energy) / weight;
                assert!(gain <= 0.01, "it gained the energy of a fall of {gain} with seed {seed}");
            }
            let pivots = world
                .joints()
                .filter(|(_, joint)| joint.get_kind() == JointKind::Hinge || !has_position(joint.get_kind()));
            for joint in pivots.map(|(id, _)| id).collect::<Vec<_>>() {
                let widest = if world.settings().get_islands() { 0.005 } else { 0.1 };
                assert_near!(opening(&mut world, joint)?, 0.0, widest, "with seed {seed}");
            }
        }
        Ok(())
    }
);
