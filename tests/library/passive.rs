//! Random scenes that nothing drives: they gain no energy, keep their momentum, and come to rest.

use std::f32::consts::TAU;
use std::ops::Range;

use shingle::{Anchor, Backend, Body, BodyId, DIMENSIONS, Link, LinkKind, Result, Settings, States, World};

use crate::dimension::*;
use crate::worlds::{DT, Draw, G, effort, no_gravity, world_with};

/// Bodies start in cells this wide, which none of them can reach out of.
const CELL: f32 = 1.5;
const LONGEST_SIDE: f32 = if cfg!(dim3) { 0.75 } else { 0.9 };
const COLUMNS: usize = 4;

fn seeds(backend: Backend) -> Range<u64> {
    0..effort(backend, [120, 6], [12, 0])
}

pub struct Passive {
    pub world: World,
    pub bodies: Vec<(BodyId, Body)>,
    /// Each with its stiffness.
    springs: Vec<(Link, f32)>,
}

impl Passive {
    /// Balls and boxes of any substeps, with masses up to 1,000 to 1. Odd seeds turn.
    pub fn new(
        backend: Backend,
        seed: u64,
        settings: Settings,
        material: impl Fn(Body, &mut Draw) -> Body,
    ) -> Result<(Self, Draw)> {
        let (mut draw, turns) = (Draw::new(seed), seed % 2 == 1);
        let substeps = 33f32.powf(draw.between(0.0, 1.0)) as u32;
        let mut world = world_with(backend, settings.substeps(substeps).rotation(turns))?;
        let (ratio, speed) = ([1.0, 30.0, 1000.0f32][draw.below(3)], draw.between(0.0, 8.0));
        let mut bodies = Vec::new();
        for k in 0..2 + draw.below(19) {
            let shape = match draw.below(DIMENSIONS) {
                0 => Body::ball(draw.between(0.2, 0.6)),
                1 => Body::new(box_of(Vector::from(std::array::from_fn(|_| draw.between(0.3, LONGEST_SIDE))))),
                _ => Body::capsule(draw.between(0.15, 0.3), draw.between(0.1, 0.7)),
            };
            let place = CELL * xy((k % COLUMNS) as f32 + 0.5, (k / COLUMNS) as f32 + 0.5) + draw.vector(0.1);
            let (velocity, mass) = (draw.vector(speed), ratio.powf(draw.between(-0.2, 1.2).clamp(0.0, 1.0)));
            let mut body = shape.placed(place).moving(velocity).mass(mass);
            if turns {
                body = body.turned(about_z(draw.between(0.0, TAU))).omega(draw.spin(2.0) * speed);
            }
            body = material(body, &mut draw);
            bodies.push((world.add(body)?, body));
        }
        Ok((Self { world, bodies, springs: Vec::new() }, draw))
    }

    /// Puts a closed room around the bodies, whose floor is at y = 0.
    pub fn enclose(&mut self, friction: f32) -> Result<()> {
        let width = CELL * COLUMNS as f32;
        let [level, upright] =
            [Body::block(40.0, 2.0), Body::block(2.0, 40.0)].map(|wall| wall.fixed().friction(friction));
        let walls =
            [level.at_xy(0.0, -1.0), level.at_xy(0.0, 13.0), upright.at_xy(-1.0, 0.0), upright.at_xy(width + 1.0, 0.0)];
        let ends = Vector::AXES[2..].iter().flat_map(|&axis| {
            let wall = Body::new(box_of(40.0 - 38.0 * axis)).fixed().friction(friction);
            [-2.0, 2.0].map(|side| wall.placed(side * axis))
        });
        self.world.add_all(walls.into_iter().chain(ends)).map(drop)
    }

    /// In half of the scenes, joins bodies to their neighbours. No link starts stretched.
    pub fn link(&mut self, draw: &mut Draw) -> Result<()> {
        let (count, mut links, mut joints) = (self.bodies.len(), Vec::new(), vec![0.0; self.bodies.len()]);
        let share = draw.between(-1.0, 1.0);
        for (a, b) in (0..count).flat_map(|a| [(a, a + 1), (a, a + COLUMNS)]).filter(|&(_, b)| b < count) {
            if draw.between(0.0, 1.0) < share {
                let ((first, near), (second, far)) = (self.bodies[a], self.bodies[b]);
                let length = near.get_position().distance(far.get_position());
                let damping = draw.between(-1.0, 1.0).max(0.0);
                let link = match draw.below(3) {
                    0 => Link::rod(first, second, length),
                    1 => Link::rope(first, second, length * draw.between(1.0, 1.3)),
                    _ => Link::spring(first, second, length, 60f32.powf(draw.between(0.0, 1.0)), damping),
                };
                self.world.add_link(if draw.below(2) == 0 { link } else { link.collide() })?;
                (joints[a], joints[b]) = (joints[a] + 1.0, joints[b] + 1.0);
                links.push((link, [a, b]));
            }
        }
        for (link, ends) in links {
            if let LinkKind::Spring { frequency, .. } = link.get_kind() {
                // A spring is as stiff as it was asked to be, or else as the substep allows.
                let [a, b] = ends.map(|end| 1.0 / self.bodies[end].1.get_mass());
                let stiffest = 0.25 / (self.substep().powi(2) * (a * joints[ends[0]] + b * joints[ends[1]]));
                self.springs.push((link, ((TAU * frequency).powi(2) / (a + b)).min(stiffest)));
            }
        }
        Ok(())
    }

    fn substep(&self) -> f32 {
        DT / self.world.settings().get_substeps() as f32
    }

    /// A velocity is that of the last substep's middle, so heights and stretches are taken there too.
    pub fn energy(&self, states: &States) -> f64 {
        let (h, gravity, mut energy) = (self.substep(), self.world.settings().get_gravity(), 0.0);
        for &(id, body) in &self.bodies {
            let state = states.get(id).unwrap();
            let potential = -gravity.dot(state.position - 0.5 * h * state.velocity);
            let spin = 0.5 * spin_dot(spin_momentum(&posed(body, &state)), state.omega);
            energy += f64::from(body.get_mass() * (0.5 * state.velocity.length_squared() + potential) + spin);
        }
        for (link, stiffness) in &self.springs {
            let Anchor::Body(b) = link.get_b() else { unreachable!() };
            let [a, b] = [link.get_a(), b].map(|end| states.get(end).unwrap());
            let stretch =
                |ago: f32| (a.position - b.position - ago * (a.velocity - b.velocity)).length() - link.get_length();
            energy += f64::from(0.5 * stiffness * stretch(0.0) * stretch(h));
        }
        energy
    }

    /// The momentum, and the sum of its parts' sizes.
    pub fn momentum(&mut self) -> Result<(DVector, f64)> {
        let states = self.world.states()?;
        let parts = self.bodies.iter().map(|&(id, body)| (body.get_mass() * states.get(id).unwrap().velocity).wide());
        Ok((parts.clone().sum(), parts.map(DVector::length).sum()))
    }

    /// The greatest energy in these steps, over the first.
    pub fn peak_energy(&mut self, steps: u32) -> Result<f64> {
        let states = self.world.states()?;
        let (first, mut peak) = (self.energy(&states), 0.0f64);
        for _ in 0..steps {
            self.world.step()?;
            let states = self.world.states()?;
            let energy = self.energy(&states);
            assert!(energy.is_finite());
            peak = peak.max(energy);
        }
        Ok(peak / first)
    }

    /// The speed of the fastest point of any body.
    pub fn top_speed(&mut self) -> Result<f32> {
        let states = self.world.states()?;
        let speeds = self.bodies.iter().map(|&(id, body)| {
            let state = states.get(id).unwrap();
            state.velocity.length()
                + spin_dot(state.omega, state.omega).sqrt() * body.get_shape().half_extent().length()
        });
        Ok(speeds.fold(0.0, f32::max))
    }
}

/// Scenes in which nothing is lost show a gain soonest, so a third are elastic and a half are smooth.
pub fn any_material(seed: u64) -> impl Fn(Body, &mut Draw) -> Body {
    move |body, draw| {
        let body = body.restitution([1.0, draw.between(0.0, 1.0), 0.0][(seed / 2 % 3) as usize]);
        let rough = body.friction(draw.between(0.0, 1.0)).rolling_friction(draw.between(-0.3, 0.3).max(0.0));
        if (seed / 6).is_multiple_of(2) { body.friction(0.0) } else { rough }
    }
}

pub fn in_a_room(backend: Backend, seed: u64, settings: Settings) -> Result<Passive> {
    let (mut scene, mut draw) = Passive::new(backend, seed, settings, any_material(seed))?;
    scene.enclose(0.5)?;
    scene.link(&mut draw)?;
    Ok(scene)
}

/// Bodies in empty space, on their way toward each other.
pub fn free(backend: Backend, seed: u64, settings: Settings) -> Result<Passive> {
    let (mut scene, mut draw) = Passive::new(backend, seed, settings.restitution_threshold(0.0), |body, draw| {
        let velocity = body.get_velocity() + 2.0 * (xy(2.0 * CELL, 2.0 * CELL) - body.get_position());
        any_material(seed)(body.moving(velocity), draw)
    })?;
    scene.link(&mut draw)?;
    Ok(scene)
}

pub fn rough(backend: Backend, seed: u64, settings: Settings) -> Result<Passive> {
    let (mut scene, _) = Passive::new(backend, seed, settings, |body, draw| {
        let body = body.friction(draw.between(0.2, 1.0)).rolling_friction(draw.between(0.05, 0.3));
        #[cfg(dim3)]
        let body = body.twisting_friction(0.1);
        body.restitution(draw.between(-0.3, 0.9).max(0.0))
    })?;
    scene.enclose(0.5)?;
    Ok(scene)
}

on_both_backends!(
    #[long]
    fn energy_never_passes_its_first_value(backend: Backend) -> Result<()> {
        for seed in seeds(backend) {
            let settings = if seed % 5 == 4 { no_gravity() } else { Settings::default() };
            let peak = in_a_room(backend, seed, settings)?.peak_energy(180)?;
            assert!(peak <= 1.01, "the energy reached {peak} times its first value with seed {seed}");
        }
        Ok(())
    }

    // A box spins between two heavy discs, which turns its rows within a step; and stiff springs meet elastic impacts.
    #[long]
    fn hard_cases_gain_no_energy(backend: Backend) -> Result<()> {
        for seed in [2703, 805, 1713, 3168] {
            let peak = free(backend, seed, no_gravity())?.peak_energy(60)?;
            assert!(peak <= 1.01, "the energy reached {peak} times its first value with seed {seed}");
        }
        Ok(())
    }

    // Without islands every body is solved as in a large one, whose impacts must wait for what its links leave.
    #[long]
    fn linked_bodies_in_large_islands_gain_no_energy(backend: Backend) -> Result<()> {
        for seed in [1357, 1386].into_iter().chain(seeds(backend).step_by(6)) {
            let peak = in_a_room(backend, seed, Settings::default().islands(false))?.peak_energy(180)?;
            assert!(peak <= 1.01, "the energy reached {peak} times its first value with seed {seed}");
        }
        Ok(())
    }

    #[long]
    fn free_systems_keep_their_momentum(backend: Backend) -> Result<()> {
        for seed in seeds(backend) {
            let mut scene = free(backend, seed, no_gravity())?;
            let (before, scale) = scene.momentum()?;
            let peak = scene.peak_energy(90)?;
            assert!(peak <= 1.01, "the energy reached {peak} times its first value with seed {seed}");
            assert_near!(((scene.momentum()?.0 - before) / scale).narrow(), Vector::ZERO, 1e-4, "with seed {seed}");
        }
        Ok(())
    }

    #[long]
    fn rough_bodies_come_to_rest_with_their_weight_on_their_supports(backend: Backend) -> Result<()> {
        for seed in seeds(backend) {
            let mut scene = rough(backend, seed, Settings::default())?;
            // At rest is still for a second on end.
            let mut still = 0;
            while still < 4 {
                assert!(scene.world.steps() < 3600, "still moving after a minute with seed {seed}");
                scene.world.step_by(20)?;
                still = if scene.top_speed()? < 0.002 { still + 1 } else { 0 };
            }
            let weight: f32 = scene.bodies.iter().map(|(_, body)| G * body.get_mass()).sum();
            let load: Vector = scene.world.loads()?.iter().map(|load| load.force).sum();
            assert_near!(load / weight, Vector::NEG_Y, 0.01, "with seed {seed}");
        }
        Ok(())
    }
);
